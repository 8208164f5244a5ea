"""Decides whether statements are an instance of a rule, by substitution into its patterns."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, combinations, permutations, product
from operator import itemgetter

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names
from semigraphoid.core.rules import COMPOSITIONAL_GRAPHOID, FUNCTION_RULES, InferenceRule
from semigraphoid.core.statement import Determination, Statement
lazy from semigraphoid.kernel.functions import is_function_step

# The `x`, `y` and `given` of the sources, and then of the conclusions.
type _Parts = tuple[Names, ...]
# Names that occur in the same parts, with the index of the first such part and of the others.
type _NameGroup = tuple[Names, int, tuple[int, ...]]
# A selector of each part's first occurrence, the indices of the parts to match, and their groups.
type _Template = tuple[Callable[[_Parts], _Parts], list[int], list[_NameGroup]]


def is_rule_instance(
    rule: InferenceRule,
    sources: Sequence[Statement],
    *conclusions: Statement,
    variables: Names | None = None,
) -> bool:
    """Return whether a substitution maps `rule` to `sources` and `conclusions`, in any order.

    `conclusions` are all alternatives of a disjunctive rule, or one conclusion of another.
    The names that only its other conclusions have take `variables`, or any variables if None.
    """
    if rule in FUNCTION_RULES:
        return len(conclusions) == 1 and is_function_step(rule, sources, conclusions[0])
    conclusion_count = len(rule.conclusions) if rule.is_disjunctive else 1
    if len(sources) != len(rule.premises) or len(conclusions) != conclusion_count:
        return False
    for get_originals, indices, groups in _compile_templates(rule):
        for ordered_sources in permutations(sources):
            for ordered_conclusions in permutations(conclusions):
                parts: _Parts = ()
                for statement in ordered_sources + ordered_conclusions:
                    if type(statement) is Determination:
                        return False  # Its sides overlap, and those of a pattern cannot.
                    parts += statement.x, statement.y, statement.given
                if parts != get_originals(parts):
                    continue
                values = _match_groups(groups, parts, indices)
                if values is not None and (
                    rule in COMPOSITIONAL_GRAPHOID.rules or _can_share(rule, values, variables)
                ):
                    return True
    return False


def _match_groups(
    groups: list[_NameGroup], parts: _Parts, indices: list[int]
) -> dict[Names, Names] | None:
    """Return values of `groups` that yield the `parts` at `indices`, or None if there are none.

    A group takes the unassigned variables common to all parts in which it occurs. The values are
    thus disjoint subsets of those parts, and fill them exactly when no variable is left over.
    """
    leftover_count = 0
    for index in indices:
        leftover_count += len(parts[index])
    values: dict[Names, Names] = {}
    for names, first_index, other_indices in groups:
        value = parts[first_index]
        for index in other_indices:
            value &= parts[index]
        for assigned in values.values():
            # The test only avoids copying large sets.
            if not value.isdisjoint(assigned):
                value -= assigned
        values[names] = value
        leftover_count -= len(value) * (1 + len(other_indices))
    return None if leftover_count else values


def _can_share(rule: InferenceRule, values: Mapping[Names, Names], variables: Names | None) -> bool:
    """Return whether each group can share its value among its names, as `rule` requires.

    A single name takes exactly one variable, and no side may be empty.
    """
    sizes = {names: len(value) for names, value in values.items()}
    if any(size > len(names) and names <= rule.single for names, size in sizes.items()):
        return False
    other_names = rule.pattern_names.difference(*values)
    sizes[other_names] = len(
        other_names if variables is None else variables.difference(*values.values())
    )
    sides = [side for s in rule.premises + rule.conclusions for side in (s.x, s.y)]
    for choice in product(*(combinations(n, min(len(n), size)) for n, size in sizes.items())):
        check_deadline()
        non_empty_names = set(chain(*choice))
        if rule.single <= non_empty_names and not any(map(non_empty_names.isdisjoint, sides)):
            return True
    return False


@lru_cache
def _compile_templates(rule: InferenceRule) -> list[_Template]:
    """Return a template for the premises with all alternatives, or one for each conclusion.

    Equal parts of the patterns must stay equal, so only the distinct ones need to be matched.
    Frequent names come first, since a name whose parts are among another's would take its value.
    """
    templates: list[_Template] = []
    for conclusions in [rule.conclusions] if rule.is_disjunctive else zip(rule.conclusions):
        patterns = rule.premises + conclusions
        parts = [part for s in patterns for part in (s.x, s.y, s.given)]
        originals = list(map(parts.index, parts))
        indices = sorted(set(originals))
        if rule in COMPOSITIONAL_GRAPHOID.rules:
            # A part of every statement is disjoint from all other parts, and may have any value.
            indices = [index for index in indices if originals.count(index) < len(patterns)]
        names_by_indices: dict[tuple[int, ...], Names] = {}
        for name in frozenset[str]().union(*(parts[index] for index in indices)):
            key = tuple(index for index in indices if name in parts[index])
            names_by_indices[key] = names_by_indices.get(key, frozenset()) | {name}
        keys = sorted(names_by_indices, key=len, reverse=True)
        groups = [(names_by_indices[key], key[0], key[1:]) for key in keys]
        templates.append((itemgetter(*originals), indices, groups))
    return templates

"""Converts a product of potentials to the separations of the graph that joins each scope.

The statements C ⊥ rest | S, for each minimal separator S and each component C that has all of S
as neighbours, derive every separation by the semigraphoid axioms. Conversely, the separations
imply the product, for every distribution, exactly when the scopes form a junction tree.
"""

from collections.abc import Iterator, Mapping, Sequence

from semigraphoid.core.errors import InputError
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names, sort_names
from semigraphoid.core.statement import Statement

MAX_SEPARATOR_COUNT = 2_000
MAX_VARIABLE_COUNT = 200


def list_separations(scopes: Sequence[Names]) -> list[Statement]:
    """Return statements that derive every separation; a trivial one if there is none."""
    variables = frozenset().union(*scopes)
    if len(variables) > MAX_VARIABLE_COUNT:
        raise InputError(
            f"A product of potentials may have {MAX_VARIABLE_COUNT} variables at most."
        )
    neighbourhoods = {
        name: frozenset().union(*(scope for scope in scopes if name in scope))
        for name in sort_names(variables)
    }
    statements: dict[frozenset[Names], Statement] = {}
    for separator in _list_minimal_separators(neighbourhoods):
        for component, boundary in _iter_components(neighbourhoods, separator):
            if boundary == separator:
                other_side = variables - component - separator
                statement = Statement(x=component, y=other_side, given=separator)
                statements.setdefault(frozenset([component, other_side]), statement)
    ordered_statements = sorted(
        statements.values(), key=lambda s: (len(s.given), sort_names(s.given))
    )
    return ordered_statements or [Statement(x=variables, y=frozenset(), given=frozenset())]


def has_junction_tree(scopes: Sequence[Names]) -> bool:
    """Return whether `scopes` is acyclic, by Tarjan and Yannakakis's maximum cardinality search."""
    remaining_scopes, visited_scopes = list(scopes), [frozenset[str]()]
    visited_names: set[str] = set()
    while remaining_scopes:
        check_deadline()
        scope = max(remaining_scopes, key=lambda candidate: len(candidate & visited_names))
        overlap = scope & visited_names
        if not any(overlap <= visited for visited in visited_scopes):
            return False
        remaining_scopes.remove(scope)
        visited_scopes.append(scope)
        visited_names |= scope
    return True


def _list_minimal_separators(neighbourhoods: Mapping[str, Names]) -> list[Names]:
    """Return every minimal separator, by the algorithm of Berry, Bordat and Cogis."""
    separators: dict[Names, None] = {}
    # Each entry stands for a separator joined with a neighbourhood. The union is built when used.
    pending = [(frozenset[str](), name) for name in neighbourhoods]
    while pending:
        check_deadline()
        separator, member = pending.pop()
        for _, boundary in _iter_components(neighbourhoods, separator | neighbourhoods[member]):
            if boundary not in separators:
                separators[boundary] = None
                pending += ((boundary, name) for name in boundary)
        if len(separators) > MAX_SEPARATOR_COUNT:
            raise InputError(
                f"The graph of this product has over {MAX_SEPARATOR_COUNT:,} minimal separators, "
                "which is the limit. Define `graph U = φ(…) φ(…)`, and ask `holds S in U`."
            )
    return list(separators)


def _iter_components(
    neighbourhoods: Mapping[str, Names], removed: Names
) -> Iterator[tuple[Names, Names]]:
    """Yield each component of the graph without `removed`, with its neighbours in `removed`."""
    visited = set(removed)
    for start in neighbourhoods:
        if start in visited:
            continue
        reached, frontier = {start}, {start}
        while frontier:
            adjacent = set[str]().union(*(neighbourhoods[name] for name in frontier)) - reached
            reached |= adjacent
            frontier = adjacent - removed
        visited |= reached
        yield frozenset(reached - removed), frozenset(reached & removed)

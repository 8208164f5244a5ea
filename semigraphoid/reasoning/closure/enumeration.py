"""Enumerates and counts the statements of a closure."""

from collections.abc import Iterator
from typing import Any

from semigraphoid.core.names import Names, get_name_sort_key, sort_names
from semigraphoid.core.statement import Statement
from semigraphoid.reasoning.closure.decision_procedure import PremiseGroup, Theory
from semigraphoid.reasoning.closure.representations.protocol import Families

# Above this node count, d-separations are listed from the DAG and not from its closure.
MAX_DAG_NODES_FOR_CLOSURE = 40
MAX_SORTED_FAMILY_SIZE = 4_096


def count_elementary(theory: Theory) -> int:
    """Return the number of elementary statements of `theory`, up to symmetry."""
    return sum(group.compute_families().count_statements() for group in theory.groups)


def iter_elementary(theory: Theory) -> Iterator[Statement]:
    """Yield the elementary statements of `theory`, grouped by pair."""
    for group in theory.groups:
        if group.basis and _is_large_dag(group):
            yield from group.basis.dag.iter_elementary_statements()
        else:
            yield from iter_family_statements(group.compute_families())


def iter_family_statements(families: Families[Any]) -> Iterator[Statement]:
    """Yield the statements in `families`, sorted within pairs up to `MAX_SORTED_FAMILY_SIZE`."""
    bit_index = families.bit_index
    for a in sort_names(bit_index.names):
        i = bit_index.index_by_name[a]
        for b in sort_names(bit_index.names[j] for j in families.by_pair[i]):
            if get_name_sort_key(a) < get_name_sort_key(b):
                j = bit_index.index_by_name[b]
                conditions = map(bit_index.to_names, families.iter_conditions(i, j))
                should_sort = families.count_conditions(i, j) <= MAX_SORTED_FAMILY_SIZE
                for given in (
                    sorted(conditions, key=_get_size_sort_key) if should_sort else conditions
                ):
                    yield Statement(x=a, y=b, given=given)


def iter_minimal_conditions(theory: Theory, a: str, b: str) -> Iterator[Names]:
    """Yield the inclusion-minimal conditions under which `a` and `b` are independent."""
    group = theory.find_group(frozenset((a, b)))
    if group is None or not group.index.get_pair_mask(a, b):
        return iter(())
    if group.basis and _is_large_dag(group):
        return group.basis.dag.iter_minimal_conditions(a, b)
    families = group.compute_families()
    position = families.bit_index.index_by_name
    return map(
        families.bit_index.to_names, families.iter_minimal_conditions(position[a], position[b])
    )


def _is_large_dag(group: PremiseGroup) -> bool:
    return len(group.variables) > MAX_DAG_NODES_FOR_CLOSURE and group.is_markov


def _get_size_sort_key(names: Names) -> tuple[int, list[str]]:
    return len(names), sorted(map(get_name_sort_key, names))


def iter_generators(theory: Theory) -> Iterator[Statement]:
    """Yield statements whose semigraphoid closure is the closure of `theory`."""
    # The premises come first, so that a reported violation is one of the user's statements.
    for group in theory.groups:
        yield from group.premises
    for group in theory.groups:
        if not group.is_markov:
            yield from iter_family_statements(group.compute_families())

"""Tests the definition of a maximal ancestral graph (Richardson and Spirtes)."""

from itertools import combinations

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Pair
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.separation.bidirectional_search import SeparationOracle
from semigraphoid.graphs.traversal import (
    build_adjacency,
    find_reachable,
    iter_components,
    symmetrize_pairs,
)


def find_almost_directed_cycle(graph: MixedGraph) -> Pair | None:
    """Return (a, b) such that a <-> b and a is an ancestor of b, if there is such a pair."""
    structure, spouses = graph.structure, _index_spouses(graph)
    bits = {node: 1 << index for index, node in enumerate(filter(spouses.get, spouses))}
    # Each mask has the bits of a node and of its ancestors.
    masks: dict[str, int] = {}
    for node in structure.order:
        check_deadline()
        masks[node] = bits.get(node, 0)
        for parent in structure.parents[node]:
            masks[node] |= masks[parent]
    for node in bits:
        for spouse in spouses[node]:
            if masks[node] & bits[spouse]:
                return spouse, node
    return None


def find_inseparable_pair(graph: MixedGraph) -> Pair | None:
    """Return two non-adjacent nodes of the ancestral `graph` that no set separates, if any.

    Their inducing path would have only bidirected edges, so they are in one district.
    """
    spouses = _index_spouses(graph)
    oracle = SeparationOracle(graph.structure)
    for district in iter_components(graph.nodes, spouses):
        # An end of an inducing path has an ancestor among its inner nodes.
        ends = [n for n in district if not graph.node_set.isdisjoint(graph.structure.parents[n])]
        for a, b in combinations(ends, 2):
            check_deadline()
            if b not in graph.adjacent[a]:
                ancestors = graph.node_set.intersection(
                    find_reachable((a, b), graph.structure.parents)
                )
                if not oracle.is_pair_separated(a, b, ancestors - {a, b}):
                    return a, b
    return None


def _index_spouses(graph: MixedGraph) -> dict[str, list[str]]:
    return build_adjacency(graph.nodes, symmetrize_pairs(graph.bidirected))

"""The parents, descendants and other relatives of a node."""

from semigraphoid.core.names import Names
from semigraphoid.graphs.equivalence.meek_rules import OrientationState
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.traversal import find_reachable


def collect_relatives(graph: MixedGraph, node: str) -> dict[str, Names]:
    """Return, by relation, the nodes related to `node` in every consistent extension."""
    if not graph.structure.directed:
        return {"neighbours": frozenset(graph.adjacent[node])}
    pattern = OrientationState.from_meek_closure(graph)
    relatives = {
        "parents": frozenset(pattern.parents[node]),
        "children": frozenset(pattern.children[node]),
        "ancestors": frozenset(find_reachable([node], pattern.parents)) - {node},
        "descendants": frozenset(find_reachable([node], pattern.children)) - {node},
        "non-descendants": frozenset(graph.nodes) - pattern.find_possible_descendants([node]),
    }
    if graph.edges:
        relatives["neighbours"] = frozenset(pattern.undecided[node])
        # Each extension can have a directed path of its own, so the shared arcs do not suffice.
        relatives["ancestors"] = frozenset(pattern.remove_sinks(kept=node)[1]) - {node}
        relatives["descendants"] = _find_definite_descendants(pattern, node)
    if graph.bidirected:
        spouses = (pair for pair in graph.bidirected if node in pair)
        relatives["spouses"] = frozenset().union(*spouses) - {node}
    return relatives


def _find_definite_descendants(pattern: OrientationState, node: str) -> Names:
    """Return the nodes that are descendants of `node` in every extension of `pattern`."""
    descendants = set(find_reachable([node], pattern.children))
    possible_descendants = pattern.find_possible_descendants([node])
    candidates = [name for name in pattern.find_extension_order() if name in possible_descendants]
    while candidates := [name for name in candidates if name not in descendants]:
        # Along a path in topological order, either outcome for the middle node settles one half.
        candidate = candidates[len(candidates) // 2]
        removed, remaining = pattern.remove_sinks(kept=candidate)
        if node in remaining:
            descendants.update(find_reachable([candidate], pattern.children))
        else:
            candidates = list(filter(set(removed[: removed.index(node)]).__contains__, candidates))
    return frozenset(descendants - {node})

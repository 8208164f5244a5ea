"""Directs the edges of a partly directed graph.

A consistent extension directs every edge without making a cycle or a new v-structure. All such
extensions are Markov equivalent, and Meek's four rules find the arcs that they all share. Once the
rules are exhausted, any edge that is left can be directed either way.
"""

from collections import deque
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, filterfalse
from typing import NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Pair, quote_name
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.traversal import build_adjacency, reverse_pairs, symmetrize_pairs
from semigraphoid.util.truncation import format_truncated


class OrientationReason(NamedTuple):
    """The `rule` that forces an arc (Meek's 1 to 4, or 0 for a v-structure), and its `nodes`."""

    rule: int
    nodes: tuple[str, ...]


def find_compelled_arcs(dag: MixedGraph) -> tuple[tuple[Pair, ...], tuple[Pair, ...]]:
    """Return the compelled and the reversible arcs of `dag` (Chickering's algorithm).

    Unless it is in a v-structure or the last parent's arcs force it, a node's family continues that
    of its last parent, and has the same compelled parents.
    """
    parents, order = dag.structure.parents, dag.structure.order
    get_index = dict(zip(order, range(len(order)), strict=True)).__getitem__
    # The compelled parents of each node that has others too.
    compelled_parents: dict[str, Collection[str]] = {}
    for node in order:
        node_parents = parents[node]
        if not node_parents:
            continue
        last_parent = (
            node_parents[0] if len(node_parents) == 1 else max(node_parents, key=get_index)
        )
        grandparents = parents[last_parent]
        if len(node_parents) <= len(grandparents) + 1:
            others = set(node_parents)
            compelled = compelled_parents.get(last_parent, grandparents)
            if others.issuperset(compelled) and len(others.difference(grandparents)) == 1:
                compelled_parents[node] = set(compelled)
    edges = tuple(
        arc
        for arc in dag.arcs
        if arc[1] in compelled_parents and arc[0] not in compelled_parents[arc[1]]
    )
    return tuple(filterfalse(set(edges).__contains__, dag.arcs)), edges


def compute_orientation_reasons(cpdag: MixedGraph) -> dict[Pair, OrientationReason]:
    """Return the reason for each arc of `cpdag`: v-structures first, then Meek's rules."""
    pattern = OrientationState(cpdag.nodes, (), (*cpdag.arcs, *cpdag.edges))
    for node, parents in build_adjacency(cpdag.nodes, reverse_pairs(cpdag.arcs)).items():
        check_deadline()
        for a in parents:
            for b in parents:
                if b != a and b not in pattern.adjacent[a]:
                    pattern.orient_edge(a, node, OrientationReason(0, (b,)))
                    break
    pattern.apply_meek_rules(cpdag.nodes)
    return {arc: reason for arc, reason in pattern.directed.items() if reason}


class OrientationState:
    """A mutable partly directed graph, with an undo log of oriented edges in `directed`."""

    def __init__(self, nodes: Sequence[str], arcs: Sequence[Pair], edges: Sequence[Pair]) -> None:
        # Dictionaries serve as sets that keep their order.
        self.parents: dict[str, dict[str, None]] = {node: {} for node in nodes}
        self.children: dict[str, dict[str, None]] = {node: {} for node in nodes}
        self.undecided: dict[str, dict[str, None]] = {node: {} for node in nodes}
        self.adjacent: dict[str, set[str]] = {node: set() for node in nodes}
        self.directed: dict[Pair, OrientationReason | None] = {}
        for a, b in arcs:
            self.children[a][b] = self.parents[b][a] = None
        for a, b in symmetrize_pairs(edges):
            self.undecided[a][b] = None
        for a, b in symmetrize_pairs([*arcs, *edges]):
            self.adjacent[a].add(b)

    @staticmethod
    def from_meek_closure(graph: MixedGraph) -> OrientationState:
        """Return `graph` closed under Meek's rules. It must have a consistent extension."""
        pattern = OrientationState(graph.nodes, graph.arcs, graph.edges)
        pattern.apply_meek_rules(graph.nodes)
        return pattern

    def get_oriented_arcs(self, links: Iterable[Pair]) -> tuple[Pair, ...]:
        """Return the arc that each of `links` has become."""
        return tuple(link if link[0] in self.parents[link[1]] else link[::-1] for link in links)

    def orient_edge(self, a: str, b: str, reason: OrientationReason | None = None) -> None:
        """Replace the edge `a` -- `b` with `a` -> `b`, and record `reason`."""
        del self.undecided[a][b], self.undecided[b][a]
        self.children[a][b] = self.parents[b][a] = None
        self.directed[a, b] = reason

    def restore_checkpoint(self, checkpoint: int) -> None:
        """Undo all orientations except the first `checkpoint` entries of `directed`."""
        while len(self.directed) > checkpoint:
            (a, b), _ = self.directed.popitem()
            del self.children[a][b], self.parents[b][a]
            self.undecided[a][b] = self.undecided[b][a] = None

    def apply_meek_rules(self, changed: Iterable[str]) -> None:
        """Apply Meek's rules to a fixpoint, starting at the `changed` nodes."""
        worklist = deque(changed)
        queued = set(worklist)
        while worklist:
            check_deadline()
            node = worklist.popleft()
            queued.discard(node)
            for other in list(self.undecided[node]):
                for a, b in ((node, other), (other, node)):
                    if reason := self._match_meek_rule(a, b):
                        self.orient_edge(a, b, reason)
                        affected_nodes = [
                            n for n in self._find_affected_nodes(b) if n not in queued
                        ]
                        queued.update(affected_nodes)
                        worklist += affected_nodes
                        break

    def orient_and_propagate(self, a: str, b: str) -> None:
        """Orient `a` -> `b`, and apply Meek's rules to a fixpoint."""
        self.orient_edge(a, b)
        self.apply_meek_rules(self._find_affected_nodes(b))

    def iter_orientations(self, edges: Sequence[Pair]) -> Iterator[None]:
        """Yield once in each state that orients all `edges`. Requires a Meek-closed state."""
        choices: list[tuple[int, int]] = []
        index = 0
        while True:
            while index < len(edges):
                a, b = edges[index]
                if b in self.undecided[a]:
                    choices.append((index, len(self.directed)))
                    self.orient_and_propagate(a, b)
                index += 1
            yield
            if not choices:
                return
            index, checkpoint = choices.pop()
            self.restore_checkpoint(checkpoint)
            self.orient_and_propagate(*reversed(edges[index]))

    def find_possible_descendants(
        self, start: Iterable[str], excluded: Container[str] = ()
    ) -> set[str]:
        """Return `start` and its descendants in any extension. Requires a Meek-closed state.

        A shortest directed path has no chord, and along such a path one arc forces the rest.
        """
        steps = [(node, node) for node in start]
        visited = set(steps)
        for before, node in steps:
            for after in (*self.children[node], *self.undecided[node]):
                chord = before != node and (after == before or after in self.adjacent[before])
                if not (chord or after in excluded or (node, after) in visited):
                    visited.add((node, after))
                    steps.append((node, after))
        return {node for _, node in steps}

    def find_extension_order(self) -> list[str]:
        """Return a topological order of a consistent extension (Dor and Tarsi's sink removal)."""
        removed, remaining = self.remove_sinks()
        if remaining:
            nodes = (
                quote_name(node)
                for node, neighbours in remaining.items()
                if not neighbours.isdisjoint(self.undecided[node])
            )
            raise InputError(
                "This graph has no consistent extension: however its edges among "
                f"{format_truncated(nodes, max_count=12)} are directed, "
                "they make a cycle or a new v-structure."
            )
        return removed[::-1]

    def remove_sinks(self, kept: str | None = None) -> tuple[list[str], dict[str, set[str]]]:
        """Remove nodes other than `kept` while one can be a sink of an extension.

        Return them in order, and the adjacency of the remaining nodes. If there is an extension,
        those are `kept` and the nodes that are its ancestors in every one.
        """
        remaining = {node: set(others) for node, others in self.adjacent.items()}
        removed = []
        worklist = deque(reversed(remaining))
        queued = set(remaining)
        while worklist:
            check_deadline()
            node = worklist.popleft()
            queued.discard(node)
            if node != kept and self._is_removable_sink(node, remaining):
                removed.append(node)
                del remaining[node]
                for other in (*self.undecided[node], *self.parents[node]):
                    if other in remaining:
                        remaining[other].remove(node)
                        if other not in queued:
                            queued.add(other)
                            worklist.append(other)
        return removed, remaining

    def _is_removable_sink(self, node: str, remaining: Mapping[str, set[str]]) -> bool:
        neighbours = remaining[node]
        return neighbours.isdisjoint(self.children[node]) and all(
            len(remaining[other]) >= len(neighbours) and len(neighbours - remaining[other]) == 1
            for other in self.undecided[node]
            if other in neighbours
        )

    def _find_affected_nodes(self, b: str) -> list[str]:
        """Return an endpoint of each edge that a new arc into `b` can force."""
        return [node for node in (b, *self.children[b]) if self.undecided[node]]

    def _match_meek_rule(self, a: str, b: str) -> OrientationReason | None:
        """Return the first of Meek's rules that forces `a` -> `b`, if any."""
        for c in self.parents[a]:
            if c not in self.adjacent[b]:
                return OrientationReason(1, (c,))
        for c in self.parents[b]:
            if c in self.children[a]:
                return OrientationReason(2, (c,))
        candidates = [c for c in self.parents[b] if c in self.undecided[a]]
        for c, d in combinations(candidates, 2):
            if d not in self.adjacent[c]:
                return OrientationReason(3, (c, d))
        for d in candidates:
            for c in self.parents[d]:
                if c in self.undecided[a] and c not in self.adjacent[b]:
                    return OrientationReason(4, (c, d))
        return None


def iter_extension_arcs(graph: MixedGraph) -> Iterator[tuple[Pair, ...]]:
    """Yield the arcs of each consistent extension of `graph`, which must have one."""
    state = OrientationState.from_meek_closure(graph)
    for _ in state.iter_orientations(graph.edges):
        yield graph.arcs + state.get_oriented_arcs(graph.edges)


def explain_extension(
    graph: MixedGraph, extension: MixedGraph
) -> dict[Pair, OrientationReason | None]:
    """Return each edge of `graph` as an arc of `extension`, with the rule that forces it.

    The arcs are in the order of their orientation. The reason is None for a free choice.
    """
    state = OrientationState.from_meek_closure(graph)
    position = {node: index for index, node in enumerate(extension.structure.order)}
    for a, b in sorted(extension.arcs, key=lambda arc: (position[arc[1]], position[arc[0]])):
        if b in state.undecided[a]:
            state.orient_and_propagate(a, b)
    return state.directed

"""Enumerates inclusion-minimal separators with polynomial delay.

A minimal d-separator of X and Y is a minimal vertex cut of the moral graph of their ancestors
(Tian, Paz and Pearl). Takata's algorithm lists the cuts: it takes the one nearest to X, then
branches by moving each of its nodes to X's side while the earlier ones are fixed in the cut.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names, sort_names
from semigraphoid.graphs.traversal import (
    SYNTHETIC_NODE_PREFIX,
    Adjacency,
    SeparationStructure,
    find_reachable,
)

_SearchTree = dict[str, str | None]


def iter_minimal_separators(
    structure: SeparationStructure, xs: Names, ys: Names
) -> Iterator[Names]:
    """Yield each minimal separator of `xs` and `ys` that has no hidden or selected node."""
    selected, neighbours = structure.selected, structure.parents
    if structure.directed:
        neighbours = _build_moral_ancestral_graph(structure, xs | ys | selected)
    if selected:
        neighbours = {
            node: [other for other in others if other not in selected]
            for node, others in neighbours.items()
            if node not in selected
        }
    allowed = {node for node in neighbours if not node.startswith(SYNTHETIC_NODE_PREFIX)}
    allowed -= structure.hidden | xs | ys
    component = _TargetComponent(neighbours, xs, ys, allowed)
    # Each frame: the remaining branches, their cut, and the tree entries that undo the frame.
    stack = [(iter([(xs, frozenset[str]())]), frozenset[str](), _SearchTree())]
    while stack:
        check_deadline()
        branches, cut, removed_entries = stack[-1]
        if (branch := next(branches, None)) is None:
            component.tree.update(removed_entries)
            stack.pop()
            continue
        moved_nodes, fixed_nodes = branch
        if (boundary := component.find_boundary(moved_nodes)) is None:
            continue
        removed_entries = component.remove_boundary(boundary)
        separator = frozenset(filter(component.is_adjacent, boundary | (cut - moved_nodes)))
        if fixed_nodes <= separator:
            yield separator
            stack.append((_iter_branches(separator, fixed_nodes), separator, removed_entries))
        else:
            component.tree.update(removed_entries)


def _iter_branches(cut: Names, fixed_nodes: Names) -> Iterator[tuple[Names, Names]]:
    """Yield each node of `cut` that may move to X's side, with the nodes that are then fixed."""
    for node in sort_names(cut - fixed_nodes):
        yield frozenset({node}), fixed_nodes
        fixed_nodes |= {node}


class _TargetComponent:
    """The component of `ys`, as a search tree that is updated incrementally."""

    def __init__(self, neighbours: Adjacency, xs: Names, ys: Names, allowed: Set[str]) -> None:
        self._neighbours, self._allowed = neighbours, allowed
        # No cut can separate these nodes from `ys`, so a search may stop at the first of them.
        self._inseparable_nodes = find_reachable(ys, neighbours, excluded=allowed | xs)
        self.tree = find_reachable(ys, neighbours, excluded=xs)

    def is_adjacent(self, node: str) -> bool:
        """Return whether `node` has a neighbour in the component."""
        return not self.tree.keys().isdisjoint(self._neighbours[node])

    def find_boundary(self, moved_nodes: Names) -> set[str] | None:
        """Return the first allowed node of each path from `moved_nodes` to `ys`.

        The result is None if some path has no such node.
        """
        allowed, visited, queue = self._allowed, set[str](), list(moved_nodes)
        for node in queue:
            for other in self._neighbours[node]:
                if other in self._inseparable_nodes:
                    return None
                if other in self.tree and other not in visited:
                    visited.add(other)
                    if other not in allowed:
                        queue.append(other)
        return visited & allowed

    def remove_boundary(self, boundary: Set[str]) -> _SearchTree:
        """Remove `boundary` and the nodes that it disconnects; return the entries for undo."""
        tree, neighbours = self.tree, self._neighbours
        removed_entries = {node: tree.pop(node) for node in boundary}
        orphans = list(boundary)
        for node in orphans:
            for other in neighbours[node]:
                if tree.get(other) == node:
                    removed_entries[other] = tree.pop(other)
                    orphans.append(other)
        detached_nodes = removed_entries.keys() - boundary
        queue = list(
            {other for node in detached_nodes for other in neighbours[node] if other in tree}
        )
        for node in queue:
            for other in neighbours[node]:
                if other in detached_nodes and other not in tree:
                    tree[other] = node
                    queue.append(other)
        return removed_entries


def _build_moral_ancestral_graph(
    structure: SeparationStructure, nodes: Iterable[str]
) -> Mapping[str, Sequence[str]]:
    """Return the moral graph of the ancestors of `nodes`.

    A synthetic hub node replaces the clique of each family, so the size is linear.
    """
    ancestors = find_reachable(nodes, structure.parents)
    neighbours: dict[str, list[str]] = {node: [] for node in ancestors}
    for node in ancestors:
        parents = structure.parents[node]
        hub = node
        if len(parents) > 1:
            hub = SYNTHETIC_NODE_PREFIX + node
            neighbours[hub] = [node]
            neighbours[node].append(hub)
        for parent in parents:
            neighbours[hub].append(parent)
            neighbours[parent].append(hub)
    return neighbours

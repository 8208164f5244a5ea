"""Adjacency lists and breadth-first search."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from semigraphoid.core.names import Names, Pair
from semigraphoid.util.topological_sort import sort_topologically

type Adjacency = Mapping[str, Iterable[str]]

# The prefix of the nodes that algorithms add. Constructors reject names that contain it.
SYNTHETIC_NODE_PREFIX = "\0"


@dataclass(frozen=True)
class SeparationStructure:
    """The adjacency lists on which every separation algorithm runs.

    `A <-> B` is a synthetic hidden parent of both. In an undirected graph each neighbour is a
    parent and there are no children, so no node is a collider. `order` lists all nodes,
    topologically if the graph is directed. Every algorithm adds `selected` to its condition.
    """

    parents: Mapping[str, Sequence[str]]
    children: Mapping[str, Sequence[str]]
    order: Sequence[str]
    hidden: Names
    directed: bool
    selected: Names = frozenset()
    #: The nodes that are functions of their parents, in topological order.
    deterministic: Sequence[str] = ()

    def find_determined_nodes(self, given: Names) -> Names:
        """Return `given`, `selected`, and each deterministic node that is a function of them."""
        if not self.deterministic:
            return given | self.selected
        determined = {*given, *self.selected}
        for node in self.deterministic:
            if determined.issuperset(self.parents[node]):
                determined.add(node)
        return frozenset(determined)


def build_adjacency(nodes: Iterable[str], pairs: Iterable[Pair]) -> dict[str, list[str]]:
    """Return, for each of `nodes`, the second items of the `pairs` that start with it."""
    lists: dict[str, list[str]] = {node: [] for node in nodes}
    for a, b in pairs:
        lists[a].append(b)
    return lists


def reverse_pairs(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """Yield (b, a) for each (a, b) in `pairs`."""
    return ((b, a) for a, b in pairs)


def symmetrize_pairs(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """Yield each of `pairs` in both directions."""
    return chain(reverse_pairs(pairs), pairs)


def find_reachable(
    start: Iterable[str], successors: Adjacency, excluded: Container[str] = ()
) -> dict[str, str | None]:
    """Return each node reachable from `start` outside `excluded`, with its predecessor.

    The order is breadth first. The predecessor of a node of `start` is None.
    """
    predecessors: dict[str, str | None] = dict.fromkeys(start)
    queue = list(predecessors)
    for node in queue:
        for successor in successors[node]:
            if successor not in predecessors and successor not in excluded:
                predecessors[successor] = node
                queue.append(successor)
    return predecessors


def trace_path(node: str, predecessors: Mapping[str, str | None]) -> list[str]:
    """Return the path from `node` back to the start, given the result of `find_reachable`."""
    path = [node]
    while (previous := predecessors[path[-1]]) is not None:
        path.append(previous)
    return path


def iter_components(
    nodes: Iterable[str], neighbours: Adjacency, excluded: Container[str] = ()
) -> Iterator[list[str]]:
    """Yield the connected components that contain `nodes`, after deleting `excluded`."""
    visited: set[str] = set()
    for node in nodes:
        if node not in visited and node not in excluded:
            component = list(find_reachable([node], neighbours, excluded))
            visited.update(component)
            yield component


def build_directed_structure(
    nodes: Sequence[str],
    arcs: Sequence[Pair],
    bidirected: Sequence[Pair],
    latent: Names,
    selected: Names,
    deterministic: Names = frozenset(),
) -> SeparationStructure:
    """Return the structure of a DAG, with a synthetic latent parent for each `bidirected` pair.

    Raises `CycleError` if `arcs` contain a cycle.
    """
    prefix = SYNTHETIC_NODE_PREFIX
    confounders = {f"{prefix}{a}{prefix}{b}": (a, b) for a, b in bidirected}
    nodes = (*nodes, *confounders)
    arcs = (*arcs, *((parent, end) for parent, ends in confounders.items() for end in ends))
    parents, children = build_adjacency(nodes, ()), build_adjacency(nodes, ())
    for parent, child in arcs:
        parents[child].append(parent)
        children[parent].append(child)
    order = sort_topologically(parents)
    hidden = latent.union(confounders)
    functions = tuple(filter(deterministic.__contains__, order)) if deterministic else ()
    return SeparationStructure(parents, children, order, hidden, True, selected, functions)

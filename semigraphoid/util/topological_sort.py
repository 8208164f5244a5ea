"""Topological sorting of a graph that is given as a mapping from each node to its parents."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from heapq import heappop, heappush
from typing import Any

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name

_MAX_FORMATTED_CYCLE_LENGTH = 200


class CycleError(InputError):
    """The arcs contain a directed cycle. `cycle` lists its nodes in the direction of the arcs."""

    def __init__(self, message: str, cycle: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.cycle = tuple(cycle)


def sort_topologically[Node: Hashable](
    parents: Mapping[Node, Collection[Node]],
) -> tuple[Node, ...]:
    """Return the keys of `parents` with each after its parents, by depth-first search.

    The result is the key order if that is topological. Raises `CycleError` if no order is.
    """
    sorted_nodes: dict[Node, None] = {}
    for start, node_parents in parents.items():
        if start in sorted_nodes:
            continue
        for parent in node_parents:
            if parent not in sorted_nodes:
                break
        else:
            sorted_nodes[start] = None
            continue
        stack = {start: None}
        iterators = [iter(node_parents)]
        while iterators:
            for parent in iterators[-1]:
                if parent not in sorted_nodes:
                    if parent in stack:
                        raise _build_cycle_error(list(stack), parent)
                    stack[parent] = None
                    iterators.append(iter(parents[parent]))
                    break
            else:
                iterators.pop()
                sorted_nodes[stack.popitem()[0]] = None
    return tuple(sorted_nodes)


def find_lexicographic_order[Node: Hashable](
    parents: Mapping[Node, Collection[Node]],
) -> list[Node]:
    """Return the topological order that is lexicographically least by key index (Kahn).

    `sort_topologically` moves the ancestors of an early key forward; this function postpones the
    key. Raises `CycleError` if there is no topological order.
    """
    nodes = list(parents)
    children: dict[Node, list[int]] = {node: [] for node in nodes}
    for index, node_parents in enumerate(parents.values()):
        for parent in node_parents:
            children[parent].append(index)
    in_degrees = list(map(len, parents.values()))
    heap = [index for index, degree in enumerate(in_degrees) if not degree]
    order = []
    while heap:
        order.append(node := nodes[heappop(heap)])
        for child in children[node]:
            in_degrees[child] -= 1
            if not in_degrees[child]:
                heappush(heap, child)
    if len(order) < len(nodes):
        sort_topologically(parents)  # Locates the cycle and raises.
    return order


def format_cycle(nodes: Sequence[object], arrow: str) -> str:
    """Return the cycle through `nodes` for an error message, abbreviated if it is very long."""
    names = [quote_name(str(node)) for node in (*nodes, nodes[0])]
    if len(nodes) > _MAX_FORMATTED_CYCLE_LENGTH:
        names[5:-5] = [f"… {len(names) - 10:,} nodes …"]
    return f" {arrow} ".join(names)


def _build_cycle_error[Node](stack: list[Node], repeated_node: Node) -> CycleError:
    cycle = [repeated_node, *reversed(stack[stack.index(repeated_node) + 1 :])]
    message = f"The arcs form a cycle: {format_cycle(cycle, '->')}. Remove or reverse one of them."
    return CycleError(message, cycle)

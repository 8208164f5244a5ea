"""Checks that a path of a graph is open, which shows that the graph lacks a separation."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.statement import Statement


def check_path(
    path: Sequence[str],
    statement: Statement,
    *,
    arcs: Iterable[Sequence[str]] = (),
    edges: Iterable[Sequence[str]] = (),
    bidirected: Iterable[Sequence[str]] = (),
    deterministic: Iterable[str] = (),
) -> None:
    """Check that `path` is simple, joins the sides of `statement`, and is open given its condition.

    Where two nodes have both an arc and a `<->`, the path may take either. A `deterministic` node
    whose parents are all given or determined is determined, and blocks unless it is a collider.
    """
    ends = {*path[:1], *path[-1:]}
    if ends.isdisjoint(statement.x) or ends.isdisjoint(statement.y):
        raise EvidenceError(f"The path does not join the two sides of {statement}.")
    links = {"arcs": arcs, "edges": edges, "bidirected": bidirected}
    check_open_paths([path], statement.given, deterministic=deterministic, **links)


def check_open_paths(
    paths: Iterable[Sequence[str]],
    given: Collection[str],
    *,
    arcs: Iterable[Sequence[str]] = (),
    edges: Iterable[Sequence[str]] = (),
    bidirected: Iterable[Sequence[str]] = (),
    deterministic: Iterable[str] = (),
) -> None:
    """Check that each of `paths` is simple and open under `given`. The links are indexed once."""
    directed = [(tail, head) for tail, head in arcs]
    links = _build_arrowhead_map(directed, edges, bidirected)
    open_colliders = _find_ancestors(given, directed)
    blockers = _find_determined(given, deterministic, links)
    for path in paths:
        if len(set(path)) != len(path):
            raise EvidenceError("The path repeats a node.")
        if path[-1] in blockers:
            raise EvidenceError(f"The path is blocked at {path[-1]}.")
        # Whether some open choice of links so far enters `node` by a tail, and by an arrowhead.
        by_tail, by_head = True, False
        for pair in pairwise(path):
            node = pair[0]
            if pair not in links:
                raise EvidenceError(f"The graph has no link between {node} and {pair[1]}.")
            leaves_by_tail = node not in blockers
            leaves_by_head = (by_tail and leaves_by_tail) or (by_head and node in open_colliders)
            by_tail = by_head = False
            for head_at_node, head_at_next in links[pair]:
                if leaves_by_head if head_at_node else leaves_by_tail:
                    by_tail, by_head = by_tail or not head_at_next, by_head or head_at_next
            if not (by_tail or by_head):
                raise EvidenceError(f"The path is blocked at {node}.")


def _build_arrowhead_map(
    arcs: Iterable[Sequence[str]],
    edges: Iterable[Sequence[str]],
    bidirected: Iterable[Sequence[str]],
) -> dict[tuple[str, str], set[tuple[bool, bool]]]:
    """Map each adjacent pair (a, b) to its links, as (arrowhead at a, arrowhead at b)."""
    links = defaultdict(set)
    for pairs, head_at_a, head_at_b in (
        (arcs, False, True),
        (edges, False, False),
        (bidirected, True, True),
    ):
        for a, b in pairs:
            links[a, b].add((head_at_a, head_at_b))
            links[b, a].add((head_at_b, head_at_a))
    return links


def _find_determined(
    given: Iterable[str],
    deterministic: Iterable[str],
    links: dict[tuple[str, str], set[tuple[bool, bool]]],
) -> set[str]:
    """Return `given` and the nodes that it determines. A `<->` is a parent that is never given."""
    determined = set(given)
    parents: dict[str, set[str | None]] = {node: set() for node in deterministic}
    for (a, b), arrowheads in links.items():
        if b in parents:
            parents[b] |= {
                None if head_at_a else a for head_at_a, head_at_b in arrowheads if head_at_b
            }
    while new_nodes := {n for n in parents.keys() - determined if parents[n] <= determined}:
        determined |= new_nodes
    return determined


def _find_ancestors(nodes: Iterable[str], arcs: Iterable[tuple[str, str]]) -> set[str]:
    parents = defaultdict(set)
    for tail, head in arcs:
        parents[head].add(tail)
    ancestors = set(nodes)
    worklist = list(ancestors)
    while worklist:
        new_ancestors = parents[worklist.pop()] - ancestors
        ancestors |= new_ancestors
        worklist += new_ancestors
    return ancestors

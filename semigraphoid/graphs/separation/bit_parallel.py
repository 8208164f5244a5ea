"""The bit-parallel Bayes ball, which decides many queries in one sweep.

Each node holds one value of a Boolean algebra: an integer with a bit for each query, or a function
of the condition. A pass in reverse topological order propagates to parents, and a forward pass to
children. The passes alternate until a fixpoint.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import chain
from typing import Protocol, Self

from semigraphoid.core.limits import check_deadline
from semigraphoid.graphs.traversal import SeparationStructure

type PairQuery = tuple[str, str, Set[str]]

# Bounds the memory of a sweep, which keeps a few bits for each node and query.
MAX_QUERIES_PER_SWEEP = 4096


class BooleanAlgebra(Protocol):
    """The operations that a sweep needs."""

    def __and__(self, other: Self, /) -> Self: ...
    def __or__(self, other: Self, /) -> Self: ...
    def __xor__(self, other: Self, /) -> Self: ...


def run_parallel_bayes_ball[Cases: BooleanAlgebra](
    structure: SeparationStructure,
    start: Mapping[str, Cases],
    given: Mapping[str, Cases],
    one: Cases,
    checkpoint: Callable[[], None] = lambda: None,
) -> dict[str, Cases]:
    """Return, for each node, the cases in which it is reached from `start`. `one` has all cases.

    `given` must include `structure.selected`. `checkpoint` is called between operations, for an
    algebra whose operations are slow and cannot be interrupted.
    """
    parents, children, order = structure.parents, structure.children, structure.order
    zeros = dict.fromkeys(order, zero := one ^ one)
    # On BDDs, conjunctions with a literal are much cheaper than differences by exclusive or.
    not_given = dict.fromkeys(order, one) | {node: one ^ cases for node, cases in given.items()}
    given = {**zeros, **given}
    from_below, from_above = {**zeros, **start}, dict(zeros)
    sent_up, sent_down = dict(zeros), dict(zeros)
    # The nodes whose inputs may have changed since their last upward or downward pass.
    pending_up, pending_down = set(start), set(start)
    while pending_up:
        check_deadline()
        for node in filter(pending_up.__contains__, reversed(order)):
            pending_up.remove(node)
            checkpoint()
            # A given node forwards what its parents sent; any other node, what its children sent.
            upward = from_below[node] & not_given[node] | from_above[node] & given[node]
            if upward != sent_up[node]:
                sent_up[node] = upward
                for parent in parents[node]:
                    checkpoint()
                    from_below[parent] |= upward
                pending_up.update(parents[node])
                pending_down.update(parents[node])
        changed_nodes: set[str] = set()
        for node in order if structure.directed else ():
            if not changed_nodes.isdisjoint(parents[node]):
                above = zero
                for parent in parents[node]:
                    checkpoint()
                    above |= sent_down[parent]
                if above != from_above[node]:
                    from_above[node] = above
                    pending_up.add(node)
                    pending_down.add(node)
            if node in pending_down and children[node]:
                checkpoint()
                pending_down.remove(node)
                downward = (from_above[node] | from_below[node]) & not_given[node]
                if downward != sent_down[node]:
                    sent_down[node] = downward
                    changed_nodes.add(node)
    return {node: from_below[node] | from_above[node] for node in order}


def compute_reachability_bits(
    structure: SeparationStructure, balls: Sequence[tuple[str, Iterable[str]]]
) -> dict[str, int]:
    """Return, for each node, a bit for each (source, condition) in `balls` that connects it."""
    start, given = defaultdict[str, int](int), defaultdict[str, int](int)
    for index, (source, condition) in enumerate(balls):
        bit = 1 << index
        start[source] |= bit
        for node in chain(condition, structure.selected):
            given[node] |= bit
    arrived = run_parallel_bayes_ball(structure, start, given, (1 << len(balls)) - 1)
    return {
        node: bits & ~(start.get(node, 0) | given.get(node, 0)) for node, bits in arrived.items()
    }


def decide_pairs_in_parallel(
    structure: SeparationStructure, queries: Sequence[PairQuery]
) -> list[bool]:
    """Return whether each (x, y, given) in `queries` is a separation."""
    reached = compute_reachability_bits(structure, [(x, given) for x, _, given in queries])
    return [not reached[y] >> index & 1 for index, (_, y, _) in enumerate(queries)]

"""Finds the Markov statements of a DAG among premises.

The closure of a DAG's ordered Markov statements is d-separation (Verma and Pearl), with or without
intersection and composition. So premises that contain them derive every d-separation, and derive
nothing else if each premise is itself a d-separation.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import sort_names
from semigraphoid.core.statement import Statement
from semigraphoid.reasoning.closure.premise_set import PremiseSet
from semigraphoid.reasoning.closure.variable_order import collect_variables
from semigraphoid.util.bitset import BitIndex, iter_bit_indices
lazy from semigraphoid.graphs.model import DAG

MAX_IMPLIED_ARCS = 50_000


@dataclass(frozen=True)
class MarkovBasis:
    """A DAG whose ordered Markov statements, for `order`, are contained in premises.

    `sources` gives a node's premise as it was assumed: the node is one side, its parents are the
    condition, and the other side has at least its other predecessors. A node without a source has
    all its predecessors as parents.
    """

    order: tuple[str, ...]
    sources: Mapping[str, Statement]

    @cached_property
    def dag(self) -> DAG:
        """The DAG on the variables of the premises."""
        arcs = [
            (parent, node)
            for index, node in enumerate(self.order)
            for parent in (
                sort_names(self.sources[node].given) if node in self.sources else self.order[:index]
            )
        ]
        return DAG(arcs, nodes=self.order)

    def is_separated(self, statement: Statement) -> bool:
        """Return whether `statement` is a d-separation of `dag`."""
        check_deadline()
        return statement.variables <= self.dag.variable_set and self.dag.satisfies(statement)


def recognise_markov_basis(premises: Iterable[Statement]) -> MarkovBasis | None:
    """Return the DAG whose local or ordered Markov statements are `premises`, or `None`.

    Either symmetric form serves, and further premises may come along if they are d-separations.
    """
    if not isinstance(premises, PremiseSet):
        premises = PremiseSet([premise for premise in premises if premise.x and premise.y])
    # The Markov statement of the last node that has one mentions all that are ever on a side. A
    # bound on its size rejects most long lists without a scan.
    if _has_more_side_variables(premises, premises.statement_size_bound):
        return None
    sizes = [len(s.x) + len(s.y) + len(s.given) for s in premises if _has_singleton_side(s)]
    if _has_more_side_variables(premises, max(sizes, default=0)):
        return None
    basis = find_markov_basis(premises)
    return basis if basis and all(map(basis.is_separated, premises)) else None


def _has_singleton_side(premise: Statement) -> bool:
    return len(premise.x) == 1 or len(premise.y) == 1


def _has_more_side_variables(premises: PremiseSet, max_count: int) -> bool:
    """Return whether more than `max_count` variables occur on the sides of `premises`."""
    if len(premises.variables) <= max_count:
        return False
    side_variables: set[str] = set()
    for premise in premises:
        side_variables.update(premise.x, premise.y)
        if len(side_variables) > max_count:
            return True
    return False


class _Candidate(NamedTuple):
    """A premise interpreted as the Markov statement of `node`. The sets are bit masks."""

    node: int
    others: int
    parents: int
    premise_index: int


def find_markov_basis(premises: Collection[Statement]) -> MarkovBasis | None:
    """Return a DAG whose d-separations all follow from `premises`, by eliminating sinks.

    The result is `None` if no premise is a Markov statement, or if nodes without one would have
    more than `MAX_IMPLIED_ARCS` arcs.
    """
    bit_index = BitIndex(sort_names(collect_variables(premises)))
    premises = list(filter(_has_singleton_side, premises))
    candidates = sorted(
        _Candidate(node, others, given, premise_index)
        for premise_index, (x, y, given) in enumerate(map(bit_index.to_triplet, premises))
        for node, others in ((x, y), (y, x))
        if node.bit_count() == 1 and others
    )
    remaining_mask = (1 << len(bit_index.names)) - 1
    removed_nodes: list[int] = []
    sources = {}
    while candidates:
        check_deadline()
        if sink := _select_sink(candidates, remaining_mask):
            sources[bit_index.names[sink.node.bit_length() - 1]] = premises[sink.premise_index]
            removed_mask = sink.node
        else:
            spans = [(c.node | c.others | c.parents) & remaining_mask for c in candidates]
            removed_mask = remaining_mask ^ max(spans, key=int.bit_count)
        removed_nodes += iter_bit_indices(removed_mask)
        remaining_mask ^= removed_mask
        candidates = [
            c
            for c in candidates
            if c.others & remaining_mask and not (c.node | c.parents) & removed_mask
        ]
    order = tuple(
        bit_index.names[index]
        for index in [*iter_bit_indices(remaining_mask), *reversed(removed_nodes)]
    )
    implied_arcs = sum(index for index, node in enumerate(order) if node not in sources)
    # A few short premises on many variables would give a nearly complete, useless graph.
    return MarkovBasis(order, sources) if sources and implied_arcs <= MAX_IMPLIED_ARCS else None


def _select_sink(candidates: list[_Candidate], remaining_mask: int) -> _Candidate | None:
    """Return the best candidate that separates one node from all in `remaining_mask`.

    `a ⊥ b | rest` matches both a and b. A node that is no candidate's parent is preferred, then the
    one that the fewest candidates mention.
    """
    covering = [
        c for c in candidates if c.node | c.others & remaining_mask | c.parents == remaining_mask
    ]
    parents = reduce(or_, (c.parents for c in candidates))

    def compute_rank(candidate: _Candidate) -> tuple[bool, int]:
        return bool(candidate.node & parents), candidate.parents.bit_count()

    def count_mentions(candidate: _Candidate) -> int:
        return sum(1 for c in candidates if (c.node | c.others) & candidate.node)

    best = min(map(compute_rank, covering), default=None)
    tied = {c.node: c for c in covering if compute_rank(c) == best}.values()
    unambiguous = next((c for c in tied if c.others.bit_count() > 1), None)
    return unambiguous or min(tied, key=count_mentions, default=None)

"""Proof reconstruction: turns elementary inferences into a proof with compound statements.

Each inference is replayed on known statements that contain its sources, with sets as large as the
rule allows. The result often contains the conclusions of many later inferences, which are then
skipped.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import permutations, product

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names, sort_names
from semigraphoid.core.rules import InferenceRule, Rule
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.proof import Proof
from semigraphoid.kernel.substitution import is_rule_instance
from semigraphoid.reasoning.proofs.proof_builder import (
    ProofBuilder,
    compute_weakening_steps,
    contains_statement,
    join_statements,
)
lazy from semigraphoid.reasoning.closure.trace import Inference

# Computing the weakening steps for every containing lemma would dominate the running time.
_MAX_CANDIDATE_LEMMAS = 4


def reconstruct_proof(
    premises: Sequence[Statement], inferences: Iterable[Inference], goal: Statement
) -> Proof:
    """Return a proof of `goal` from the `inferences` that give its elementary chain."""
    lemmas = _LemmaStore(premises)
    for inference in inferences:
        check_deadline()
        rule = inference.rule
        if rule != Rule.PREMISE and not lemmas.is_covered(inference.conclusion):
            lemmas.apply_rule(rule, *_orient_sources(rule, inference.sources))
    prefix: Names = frozenset()
    for a in sort_names(goal.x):
        lemmas.contract_chain(frozenset({a}), goal.y, goal.given | prefix)
        prefix |= {a}
    lemmas.contract_chain(goal.y, goal.x, goal.given)
    return lemmas.build_proof(goal)


class _LemmaStore:
    """The premises and the derived lemmas, with an inverted index by variable."""

    def __init__(self, premises: Sequence[Statement]) -> None:
        self._builder = ProofBuilder()
        self._lemmas: list[Statement] = []
        # Each name has one bit for each lemma that has it on that side, or anywhere.
        self._in_x: defaultdict[str, int] = defaultdict(int)
        self._in_y: defaultdict[str, int] = defaultdict(int)
        self._in_any_part: defaultdict[str, int] = defaultdict(int)
        for premise in premises:
            check_deadline()
            self._add_lemma(self._builder.add_premise(premise))

    def is_covered(self, statement: Statement) -> bool:
        """Return whether some lemma contains `statement`."""
        return any(self._iter_containing(statement))

    def apply_rule(self, rule: InferenceRule, first: Statement, second: Statement) -> None:
        """Add a lemma that contains the conclusion of `rule` from two covered statements."""
        one, other = self._find_cheapest_lemma(first), self._find_cheapest_lemma(second)
        first, second = _maximise_sources(
            rule, _align_statement(one, first), _align_statement(other, second)
        )
        builder = self._builder
        self._add_lemma(
            builder.add_binary_step(
                rule, builder.add_weakening(one, first), builder.add_weakening(other, second)
            )
        )

    def contract_chain(self, x: Names, y: Names, given: Names) -> None:
        """Cover x ⊥ y | given. Each name of `y` must be covered given its predecessors."""
        if self.is_covered(Statement(x=x, y=y, given=given)):
            return
        prefix: Names = frozenset()
        for name in sort_names(y):
            check_deadline()
            if not self.is_covered(Statement(x=x, y=prefix | {name}, given=given)):
                first = Statement(x=x, y=prefix, given=given)
                self.apply_rule(
                    Rule.CONTRACTION, first, Statement(x=x, y=name, given=given | prefix)
                )
            prefix |= {name}

    def build_proof(self, goal: Statement) -> Proof:
        """Return the proof of `goal`, which must be covered."""
        return self._builder.build_proof(
            self._builder.add_weakening(self._find_cheapest_lemma(goal), goal)
        )

    def _add_lemma(self, lemma: Statement) -> None:
        bit = 1 << len(self._lemmas)
        self._lemmas.append(lemma)
        indexed_parts = (
            (self._in_x, lemma.x),
            (self._in_y, lemma.y),
            (self._in_any_part, lemma.variables),
        )
        for index, names in indexed_parts:
            for name in names:
                index[name] |= bit

    def _iter_containing(self, part: Statement) -> Iterator[Statement]:
        a, b = next(iter(part.x)), next(iter(part.y))
        bits = self._in_x[a] & self._in_y[b] | self._in_x[b] & self._in_y[a]
        for name in part.given:
            bits &= self._in_any_part[name]
        while bits:
            last = bits.bit_length() - 1
            bits ^= 1 << last
            if contains_statement(self._lemmas[last], part):
                yield self._lemmas[last]

    def _find_cheapest_lemma(self, part: Statement) -> Statement:
        cost = self._builder.get_cost
        candidates = nsmallest(_MAX_CANDIDATE_LEMMAS, self._iter_containing(part), key=cost)
        return min(
            candidates, key=lambda lemma: cost(lemma) + len(compute_weakening_steps(lemma, part))
        )


def _orient_sources(
    rule: InferenceRule, sources: Sequence[Statement]
) -> tuple[Statement, Statement]:
    """Return the two `sources` in the symmetric forms and the order that match `rule`."""
    return next(
        (first, second)
        for one, other in permutations(sources)
        for first, second in product((one, one.swapped()), (other, other.swapped()))
        if first.x == second.x
        and len(first.given) <= len(second.given)
        and is_rule_instance(rule, (first, second), join_statements(first, second))
    )


def _align_statement(whole: Statement, part: Statement) -> Statement:
    return whole if part.x <= whole.x else whole.swapped()


def _maximise_sources(
    rule: InferenceRule, one: Statement, other: Statement
) -> tuple[Statement, Statement]:
    """Return the weakenings of `one` and `other` from which `rule` concludes the most."""
    x, shared = one.x & other.x, one.variables & other.variables
    if rule == Rule.CONTRACTION:
        y, z = one.y & shared, one.given | (one.x & other.given)
        return Statement(x=x, y=y, given=z), Statement(x=x, y=other.y, given=z | y)
    if rule == Rule.INTERSECTION:
        y = one.y & shared
        w = (other.y & shared) - y
        return Statement(x=x, y=y, given=shared - x - y), Statement(x=x, y=w, given=shared - x - w)
    z = one.given | other.given
    return Statement(x=x, y=one.y, given=z), Statement(x=x, y=other.y - one.y, given=z)

"""Replays written steps, and completes them into a proof that the kernel can check."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, starmap
from typing import NamedTuple, Self

from semigraphoid.core.claim import Claim
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names
from semigraphoid.core.rules import COMPOSITIONAL_GRAPHOID, FUNCTION_RULES, InferenceRule, Rule
from semigraphoid.core.statement import Statement
from semigraphoid.coursework.proof_steps import ResolvedStep
from semigraphoid.kernel.proof import Proof, Step
from semigraphoid.kernel.substitution import is_rule_instance
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.obligations import get_proof_obligation, iter_simple_claims
lazy from semigraphoid.reasoning.proofs.function_proofs import select_function_sources


class ProofReplay:
    """The steps accepted so far, as a proof from the premises of `assumptions`."""

    def __init__(self, assumptions: Assumptions) -> None:
        self.assumptions = assumptions
        self.premises = frozenset(assumptions.stated_premises)
        self.rules = assumptions.axioms.sorted_rules
        if assumptions.functions:
            self.rules += sorted(FUNCTION_RULES)
        self.line_by_statement: dict[Statement, int] = {}
        self.steps: list[Step] = []
        self.case: tuple[int, ...] = ()
        self.rule_variables = (
            assumptions.variable_set if assumptions.axioms.has_further_rules else None
        )
        self._statements_by_first_side: defaultdict[Names, list[Statement]] = defaultdict(list)
        for premise in assumptions.stated_premises:
            self._statements_by_first_side[premise.x].append(premise)

    def accept_step(self, step: ResolvedStep) -> bool:
        """Return whether `step` is valid; if so, append it with any omitted rule or source."""
        check_deadline()
        statement, named_rule, cited = step.statement, step.rule, step.cited
        if step.is_negated:
            # A dependence is assumed, or is the conclusion of a proof by contradiction.
            dependences = self.assumptions.dependences
            has_contradiction = any(other in self.line_by_statement for other in dependences)
            return statement in dependences or (has_contradiction and statement in self.premises)
        if step.unresolved_rule or step.unresolved_sources or not self.is_in_range(statement):
            return False
        if cited and not self.contains_all(cited):
            return False
        if (named_rule == Rule.PREMISE if named_rule else not cited) and statement in self.premises:
            self._append_step(statement, Rule.PREMISE, ())
            return True
        if named_rule is None and statement in self.line_by_statement and set(cited) <= {statement}:
            return True
        if named_rule is not None and named_rule not in self.rules:
            return False
        for rule in self.rules if named_rule is None else [named_rule]:
            if sources := self.find_sources(rule, statement, cited):
                self._append_step(statement, rule, sources)
                return True
        return False

    def is_in_range(self, statement: Statement) -> bool:
        """Return whether the rules range over the variables of `statement`."""
        return self.rule_variables is None or statement.variables <= self.rule_variables

    def open_case(
        self, number: int, assumed: Statement, rule: InferenceRule, sources: Sequence[Statement]
    ) -> Self:
        """Return the replay of subcase `number`, which appends to the same `steps`."""
        subcase = copy(self)
        subcase.case, subcase.line_by_statement = (*self.case, number), {**self.line_by_statement}
        subcase._statements_by_first_side = defaultdict(
            list, {side: [*group] for side, group in self._statements_by_first_side.items()}
        )
        subcase._append_step(assumed, rule, sources)
        return subcase

    def find_split_sources(
        self, rule: InferenceRule, alternatives: Sequence[Statement], cited: Sequence[Statement]
    ) -> tuple[Statement, ...]:
        """Return `cited`, extended to sources from which `rule` gives `alternatives`, or ()."""
        candidates = [s for group in self._statements_by_first_side.values() for s in group]
        return _complete_sources(rule, cited, candidates, alternatives, self.rule_variables)

    def append_premises(self, statements: Sequence[Statement]) -> None:
        """Append a step for each of `statements` that has none, which must be a premise."""
        for statement in statements:
            self._require_line(statement)

    def contains_all(self, statements: Sequence[Statement]) -> bool:
        """Return whether each of `statements` is an accepted step."""
        return all(map(self.line_by_statement.__contains__, statements))

    def find_sources(
        self, rule: InferenceRule, statement: Statement, cited: Sequence[Statement]
    ) -> tuple[Statement, ...]:
        """Return `cited`, extended to sources from which `rule` gives `statement`; otherwise ().

        Further sources are premises or accepted steps, and the latest are preferred.
        """
        if rule in FUNCTION_RULES:
            known = [*self.assumptions.stated_premises, *self.line_by_statement]
            return select_function_sources(rule, statement, cited, known)
        missing_count = len(rule.premises) - len(cited)
        if missing_count < 0 or rule.is_disjunctive:
            return ()
        candidates = self._list_candidates(rule, statement) if missing_count else []
        if missing_count and not candidates:
            return ()
        return _complete_sources(rule, cited, candidates, (statement,), self.rule_variables)

    def extract_proof(self, goal: Statement) -> Proof | None:
        """Return the steps up to `goal`, or None if it has not been reached."""
        if line := self.line_by_statement.get(goal):
            return tuple(self.steps[:line])
        return () if goal.trivial else None

    def _list_candidates(self, rule: InferenceRule, conclusion: Statement) -> list[Statement]:
        """Return the possible sources of `conclusion`, pruned by the patterns of `rule`."""
        first_side, is_growing, is_shrinking = _analyze_patterns(rule)
        if first_side:
            candidates = self._statements_by_first_side[getattr(conclusion, first_side)]
        else:
            candidates = [s for group in self._statements_by_first_side.values() for s in group]
        if is_growing:
            return [s for s in candidates if s.y < conclusion.y and conclusion.given <= s.given]
        if is_shrinking:
            return [s for s in candidates if conclusion.y <= s.y and s.given <= conclusion.given]
        return candidates

    def _append_step(
        self, statement: Statement, rule: InferenceRule, sources: Sequence[Statement]
    ) -> None:
        numbers = tuple(map(self._require_line, sources))
        self.steps.append(Step(statement, rule, numbers, self.case))
        self.line_by_statement[statement] = len(self.steps)
        self._statements_by_first_side[statement.x].append(statement)

    def _require_line(self, statement: Statement) -> int:
        """Return the line of `statement`. If it has none, it must be a premise, and gets one."""
        if line := self.line_by_statement.get(statement):
            return line
        self._append_step(statement, Rule.PREMISE, ())
        return len(self.steps)


@lru_cache
def _analyze_patterns(rule: InferenceRule) -> tuple[str | None, bool, bool]:
    """Return the side of a conclusion that is `x` of each source, and if `y` grows or shrinks."""
    pairs = [(p, c) for p in rule.premises for c in rule.conclusions]
    sides = (side for side in "xy" if all(p.x == getattr(c, side) for p, c in pairs))
    is_growing = all(p.y < c.y and c.given <= p.given for p, c in pairs)
    is_shrinking = all(c.y <= p.y and p.given <= c.given for p, c in pairs)
    # In a further rule, the names by which `y` grows may be empty.
    return next(sides, None), is_growing and rule in COMPOSITIONAL_GRAPHOID, is_shrinking


def _complete_sources(
    rule: InferenceRule,
    cited: Sequence[Statement],
    candidates: list[Statement],
    conclusions: Sequence[Statement],
    variables: Names | None,
) -> tuple[Statement, ...]:
    """Extend `cited` by the latest of `candidates` with which `rule` gives `conclusions`."""
    # Two patterns of a further rule can become the same statement.
    select = combinations if rule in COMPOSITIONAL_GRAPHOID.rules else combinations_with_replacement
    for extra_sources in select(reversed(candidates), max(0, len(rule.premises) - len(cited))):
        check_deadline()
        sources = (*cited, *extra_sources)
        if is_rule_instance(rule, sources, *conclusions, variables=variables):
            return sources
    return ()


class ProofObligation(NamedTuple):
    """A `replay` that is complete when it reaches any one of `goals`."""

    replay: ProofReplay
    goals: tuple[Statement, ...]

    def find_result(self) -> tuple[Statement, Proof] | None:
        """Return the first goal that has been reached, with its proof, or None."""
        for goal in self.goals:
            if (proof := self.replay.extract_proof(goal)) is not None:
                return goal, proof
        return None


def iter_obligations(
    assumptions: Assumptions, claim: Claim, replay_type: type[ProofReplay] = ProofReplay
) -> Iterator[ProofObligation]:
    """Yield one obligation for each simple claim in `claim`."""
    for premises, goals in starmap(get_proof_obligation, iter_simple_claims(assumptions, claim)):
        yield ProofObligation(replay_type(premises), goals)

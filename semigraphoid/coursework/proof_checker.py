"""Checks a written proof with the same kernel as the proofs that the program finds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from semigraphoid.answers.answer import Decision
from semigraphoid.core.claim import AllOf, Claim, claim_to_json
from semigraphoid.core.statement import Statement
from semigraphoid.coursework.case_checker import replay_cases
from semigraphoid.coursework.mistakes import Mistake
from semigraphoid.coursework.proof_replay import ProofObligation, ProofReplay, iter_obligations
from semigraphoid.coursework.proof_steps import ResolvedStep, WrittenSteps, resolve_steps
from semigraphoid.coursework.step_diagnosis import replay_steps
from semigraphoid.document import (
    Document,
    InlineContent,
    Paragraph,
    ProofSteps,
    Strong,
    join_series,
)
from semigraphoid.document.text import format_case
from semigraphoid.kernel.proof import Proof, check_proof
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.obligations import (
    unfold_claim,
)
from semigraphoid.reasoning.proofs.step_order import find_common_conclusion
from semigraphoid.reasoning.prover import resolve_claim
from semigraphoid.reasoning.results.judgement import Judgement
from semigraphoid.reasoning.verdict import Verdict
from semigraphoid.util.arguments import explain_wrong_arguments


@dataclass(frozen=True)
class ProofCheck(Decision):
    """The result of checking a written proof of `claim`.

    If it is valid, `completed` holds it with all rules and references. Otherwise `mistake` is its
    first invalid step, or `gap` describes the goal that it does not reach.
    """

    claim: Claim
    completed: Judgement | None = None
    mistake: Mistake | None = None
    gap: InlineContent = ""
    abridged: bool = False

    @property
    def answer(self) -> bool:
        return self.completed is not None

    @property
    def step(self) -> int | None:
        """The number of the first invalid step, or None."""
        return self.mistake.step if self.mistake else None

    def get_evidence(self) -> Mapping[str, object]:
        if self.completed is not None:
            return self.completed.get_evidence()
        evidence = {"step": self.step, "claim": claim_to_json(self.claim)}
        if self.mistake and self.mistake.judgement is not None:
            evidence["judgement"] = self.mistake.judgement.record()
        return evidence

    def document(self) -> Document:
        if self.mistake:
            return [self.mistake.format_headline(), *self.mistake.explanation]
        if self.completed is None:
            return [Paragraph(Strong("The proof is not finished", "no"), ": ", self.gap)]
        right = Strong("The proof is right", "yes"), ": it derives ", self.claim, "."
        if self.abridged and self.completed.proof:
            return [Paragraph(right, " In full:"), ProofSteps(self.completed.proof)]
        return [Paragraph(right)]


@explain_wrong_arguments
def check_written_proof(
    relation: Assumptions,
    goal: Claim | str,
    steps: WrittenSteps,
    *,
    replay_type: type[ProofReplay] = ProofReplay,
) -> ProofCheck:
    """Check that `steps` prove `goal` from `relation`. `goal` is any claim that `prove` takes.

    If a step cites too few lines, the others are inferred from earlier lines and the premises.
    """
    relation, claim = resolve_claim(relation, goal)
    splitting_relation = relation.with_case_rules()
    resolved_steps = resolve_steps(steps, relation.variable_set, splitting_relation.axioms)
    has_cases = any(step.is_case_step for step in resolved_steps)
    relation = splitting_relation if has_cases else relation
    obligations = list(iter_obligations(relation, claim, replay_type))
    if has_cases:
        return _check_cases(relation, claim, resolved_steps, obligations)
    if diagnosis := replay_steps(resolved_steps, [replay for replay, _ in obligations]):
        return ProofCheck(claim, mistake=Mistake.from_diagnosis(diagnosis, relation.axioms))
    results = []
    for obligation in obligations:
        if (result := obligation.find_result()) is None:
            return ProofCheck(claim, gap=_describe_gap(*obligation))
        check_proof(result[1], result[0], obligation.replay.premises, relation.axioms)
        results.append(result)
    completed = _build_judgement(relation, claim, iter(results))
    written_shape = [(step.rule, len(step.cited)) for step in resolved_steps]
    completed_shape = [(step.rule, len(step.sources)) for step in completed.proof or ()]
    return ProofCheck(claim, completed, abridged=written_shape != completed_shape)


def _check_cases(
    relation: Assumptions,
    claim: Claim,
    steps: Sequence[ResolvedStep],
    obligations: Sequence[ProofObligation],
) -> ProofCheck:
    outcomes = replay_cases(steps, obligations)
    if isinstance(outcomes, Mistake):
        return ProofCheck(claim, mistake=outcomes)
    results = []
    for outcome, (replay, goals) in zip(outcomes, obligations, strict=True):
        if outcome.open_case == ():
            return ProofCheck(claim, gap=_describe_gap(replay, goals))
        if outcome.open_case:
            gap = f"no step is wrong, but case {format_case(outcome.open_case)} does not reach "
            return ProofCheck(claim, gap=(gap, join_series(outcome.goals, "or"), "."))
        check_proof(outcome.proof, outcome.goals, replay.premises, relation.axioms)
        results.append((find_common_conclusion(outcome.proof, goals), outcome.proof))
    return ProofCheck(claim, _build_judgement(relation, claim, iter(results)))


def _describe_gap(replay: ProofReplay, goals: Sequence[Statement]) -> InlineContent:
    if not goals:
        return "a dependence follows only by contradicting an assumed one, and none is assumed."
    has_symmetric_goal = any(goal.swapped() in replay.line_by_statement for goal in goals)
    advice = " Finish with symmetry." if has_symmetric_goal else ""
    return "no step is wrong, but none of them is ", join_series(goals, "or"), ".", advice


def _build_judgement(
    relation: Assumptions, claim: Claim, results: Iterator[tuple[Statement | None, Proof]]
) -> Judgement:
    """Return the judgement of `claim` from `results`, in the order of `iter_simple_claims`."""
    setting, core = unfold_claim(relation, claim)
    if isinstance(core, AllOf):
        parts = tuple(_build_judgement(setting, part, results) for part in core.parts)
        return Judgement.from_parts(relation, claim, parts)
    return Judgement(relation, claim, Verdict.DERIVABLE, *next(results))

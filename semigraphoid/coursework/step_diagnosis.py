"""Finds the first invalid step of a written proof, and classifies its error."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

from semigraphoid.core.rules import COMPOSITIONAL_GRAPHOID, FUNCTION_RULES, InferenceRule, Rule
from semigraphoid.core.statement import Statement
from semigraphoid.coursework.proof_replay import ProofReplay
from semigraphoid.coursework.proof_steps import ResolvedStep
from semigraphoid.kernel.substitution import is_rule_instance
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.prover import decide_derivability, prove_claim, resolve_claim
from semigraphoid.reasoning.results.judgement import Judgement
from semigraphoid.reasoning.verdict import Verdict


class ErrorKind(Enum):
    """The ways in which a step can be invalid."""

    # The step is malformed.
    UNRESOLVED_RULE = auto()
    UNRESOLVED_SOURCE = auto()
    UNSUPPORTED_DEPENDENCE = auto()
    MIXED_ASSUMPTIONS = auto()
    SOURCE_IN_OTHER_CASE = auto()
    VARIABLE_OUT_OF_RANGE = auto()
    MISSING_CASE_SPLIT = auto()
    # The statement is a premise or follows in one step, but its justification is wrong.
    WRONG_RULE = auto()
    UNLABELLED_PREMISE = auto()
    WRONG_SOURCES = auto()
    WRONG_RULE_AND_SOURCES = auto()
    # The statement does not follow in one step.
    NOT_A_PREMISE = auto()
    NAMED_RULE_NOT_IN_FORCE = auto()
    REQUIRED_RULE_NOT_IN_FORCE = auto()
    TOO_MANY_SOURCES = auto()
    MISSING_SYMMETRY = auto()
    NO_RULE_APPLIES = auto()
    NAMED_RULE_DOES_NOT_APPLY = auto()


class StepError(NamedTuple):
    """The `kind` of an error, with the `rule` and the `sources` that it concerns."""

    kind: ErrorKind
    rule: InferenceRule | None = None
    sources: tuple[Statement, ...] = ()


@dataclass(frozen=True)
class Diagnosis:
    """An invalid `step` and its `error`."""

    step: ResolvedStep
    error: StepError
    #: The numbers of the valid steps before it.
    number_by_statement: Mapping[Statement, int]
    #: The verdict on its statement, if that does not follow in one step.
    judgement: Judgement | None


def replay_steps(
    steps: Sequence[ResolvedStep],
    replays: Sequence[ProofReplay],
    earlier_steps: Sequence[ResolvedStep] = (),
) -> Diagnosis | None:
    """Feed `steps` to each of `replays`, and diagnose the first step that none accepts."""
    for index, step in enumerate(steps):
        # `any` would short-circuit, and withhold the step from the later replays.
        if True not in [replay.accept_step(step) for replay in replays]:
            closest_replay = max(
                replays, key=lambda replay: sum(s in replay.line_by_statement for s in step.cited)
            )
            return _diagnose_step(step, [*earlier_steps, *steps[:index]], closest_replay)
    return None


def _diagnose_step(
    step: ResolvedStep, earlier_steps: Sequence[ResolvedStep], replay: ProofReplay
) -> Diagnosis:
    number_by_statement = {
        s.statement: s.number for s in earlier_steps if s.statement in replay.line_by_statement
    }
    if error := _find_structural_error(step, replay) or _find_justification_error(step, replay):
        return Diagnosis(step, error, number_by_statement, None)
    error = _find_inference_error(step, replay)
    return Diagnosis(step, error, number_by_statement, _judge_statement(step, replay))


def _find_structural_error(step: ResolvedStep, replay: ProofReplay) -> StepError | None:
    if step.unresolved_rule:
        return StepError(ErrorKind.UNRESOLVED_RULE)
    if step.unresolved_sources:
        return StepError(ErrorKind.UNRESOLVED_SOURCE)
    if step.is_negated:
        return StepError(ErrorKind.UNSUPPORTED_DEPENDENCE)
    if not replay.is_in_range(step.statement):
        return StepError(ErrorKind.VARIABLE_OUT_OF_RANGE)
    if replay.contains_all(step.cited):
        return None
    return StepError(ErrorKind.SOURCE_IN_OTHER_CASE if replay.case else ErrorKind.MIXED_ASSUMPTIONS)


def _find_justification_error(step: ResolvedStep, replay: ProofReplay) -> StepError | None:
    """Return the correct justification, if `step.statement` is a premise or follows in one step."""
    rules = sorted(replay.rules, key=lambda rule: rule != step.rule)
    for rule in rules:
        if is_rule_instance(rule, step.cited, step.statement, variables=replay.rule_variables):
            return StepError(ErrorKind.WRONG_RULE, rule)
    if step.statement in replay.premises:
        return StepError(ErrorKind.UNLABELLED_PREMISE)
    for rule in rules:
        if sources := replay.find_sources(rule, step.statement, ()):
            if step.rule in (rule, None):
                return StepError(ErrorKind.WRONG_SOURCES, rule, sources)
            return StepError(ErrorKind.WRONG_RULE_AND_SOURCES, rule, sources)
    return None


def _find_inference_error(step: ResolvedStep, replay: ProofReplay) -> StepError:
    named_rule, axioms = step.rule, replay.assumptions.axioms
    if named_rule == Rule.PREMISE:
        return StepError(ErrorKind.NOT_A_PREMISE)
    if named_rule in FUNCTION_RULES:
        return StepError(ErrorKind.NAMED_RULE_DOES_NOT_APPLY, named_rule)
    if named_rule and named_rule not in axioms:
        return StepError(ErrorKind.NAMED_RULE_NOT_IN_FORCE, named_rule)
    if named_rule and named_rule.is_disjunctive:
        return StepError(ErrorKind.MISSING_CASE_SPLIT, named_rule)
    for rule in COMPOSITIONAL_GRAPHOID.sorted_rules:
        if rule not in axioms and replay.find_sources(rule, step.statement, step.cited):
            return StepError(ErrorKind.REQUIRED_RULE_NOT_IN_FORCE, rule)
    if named_rule and len(step.cited) > len(named_rule.premises):
        return StepError(ErrorKind.TOO_MANY_SOURCES, named_rule)
    for rule in [named_rule] if named_rule else replay.rules:
        if _applies_after_symmetry(rule, step, replay):
            return StepError(ErrorKind.MISSING_SYMMETRY, rule)
    kind = ErrorKind.NAMED_RULE_DOES_NOT_APPLY if named_rule else ErrorKind.NO_RULE_APPLIES
    return StepError(kind, named_rule)


def _applies_after_symmetry(rule: InferenceRule, step: ResolvedStep, replay: ProofReplay) -> bool:
    if rule == Rule.SYMMETRY or len(step.cited) > len(rule.premises):
        return False
    forms = product(*((s, s.swapped()) for s in (step.statement, *step.cited)))
    return any(replay.find_sources(rule, conclusion, sources) for conclusion, *sources in forms)


def _judge_statement(step: ResolvedStep, replay: ProofReplay) -> Judgement:
    """Return the verdict on `step.statement`, preferring a proof from `step.cited` alone."""
    assumptions = replay.assumptions
    cited_assumptions = Assumptions(step.cited, assumptions.axioms)
    judgement = decide_derivability(*resolve_claim(cited_assumptions, step.statement))
    if judgement.verdict == Verdict.DERIVABLE:
        return judgement
    # A proof by contradiction contradicts the dependences on purpose, so they are omitted.
    premises = [*assumptions.stated_premises, *replay.line_by_statement]
    return prove_claim(
        Assumptions(
            premises, assumptions.axioms, assumptions.variable_set, assumptions.model_class
        ),
        step.statement,
    )

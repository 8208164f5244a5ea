"""Replays a written proof that splits into cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from semigraphoid.core.errors import InputError
from semigraphoid.core.rules import InferenceRule
from semigraphoid.core.statement import Statement
from semigraphoid.coursework.mistakes import Mistake, describe_failed_split
from semigraphoid.coursework.proof_replay import ProofObligation, ProofReplay
from semigraphoid.coursework.proof_steps import ResolvedStep
from semigraphoid.coursework.step_diagnosis import replay_steps
from semigraphoid.document.text import format_case
from semigraphoid.kernel.proof import Proof


@dataclass
class CaseOutcome:
    """The progress of one obligation. `open_case` is the first case that reaches no goal."""

    replay: ProofReplay
    goals: Sequence[Statement]
    open_case: tuple[int, ...] | None = None

    @property
    def proof(self) -> Proof:
        """The steps of every case."""
        return tuple(self.replay.steps)


def replay_cases(
    steps: Sequence[ResolvedStep], obligations: Sequence[ProofObligation]
) -> Mistake | list[CaseOutcome]:
    """Return the first invalid step of `steps`, or else the outcome of each of `obligations`."""
    outcomes = [
        CaseOutcome(replay, replay.assumptions.list_closing_statements(goals))
        for replay, goals in obligations
    ]
    return _replay_case(steps, [], outcomes, ()) or outcomes


def _replay_case(
    steps: Sequence[ResolvedStep],
    earlier_steps: list[ResolvedStep],
    outcomes: list[CaseOutcome],
    case: tuple[int, ...],
) -> Mistake | None:
    """Replay `steps`, which are all of `case` after its assumption, and update `outcomes`."""
    own_steps = list(takewhile(lambda step: step.opened_case is None, steps))
    replays, announcement = [outcome.replay for outcome in outcomes], None
    for step in own_steps:
        if step.is_summary or step.alternatives:
            if _is_restated_claim(step, outcomes):
                announcement = step if step.alternatives and not step.is_summary else announcement
                continue
            if not any(_find_split(replay, step, step.alternatives) for replay in replays):
                return describe_failed_split(step, step.alternatives, replays[0].assumptions.axioms)
            announcement = step
        elif diagnosis := replay_steps([step], replays, earlier_steps):
            return Mistake.from_diagnosis(diagnosis, replays[0].assumptions.axioms)
        earlier_steps = [*earlier_steps, step]
    lengths = [_find_closing_length(outcome, case) for outcome in outcomes]
    for outcome in outcomes:
        outcome.open_case = case
    subcases = _group_subcases(steps[len(own_steps) :], case)
    if announcement and not subcases:
        # Each alternative is a case without further steps, which may be a goal already.
        alternatives = announcement.alternatives
        if any(_find_split(replay, announcement, alternatives) for replay in replays):
            subcases = [[announcement._replace(statement=s)] for s in alternatives]
    if subcases and (mistake := _replay_split(subcases, announcement, earlier_steps, outcomes)):
        return mistake
    for outcome, length in zip(outcomes, lengths, strict=True):
        if length is not None:
            del outcome.replay.steps[length:]
            outcome.open_case = None
    return None


def _replay_split(
    subcases: list[list[ResolvedStep]],
    announcement: ResolvedStep | None,
    earlier_steps: list[ResolvedStep],
    outcomes: list[CaseOutcome],
) -> Mistake | None:
    heads = [subcase[0] for subcase in subcases]
    alternatives = tuple(head.statement for head in heads)
    if announcement and set(announcement.alternatives) == set(alternatives):
        heads = [head if head.cited or head.rule else announcement for head in heads]
    for head in heads:
        splits = [
            (outcome, split)
            for outcome in outcomes
            if (split := _find_split(outcome.replay, head, alternatives))
        ]
        if not splits:
            return describe_failed_split(head, alternatives, outcomes[0].replay.assumptions.axioms)
    for outcome, (_, sources) in splits:
        outcome.replay.append_premises(sources)
        outcome.open_case = None
    for number, (head, *body) in enumerate(subcases, 1):
        forks = [
            CaseOutcome(outcome.replay.open_case(number, head.statement, *split), outcome.goals)
            for outcome, split in splits
        ]
        if mistake := _replay_case(body, [*earlier_steps, head], forks, forks[0].replay.case):
            return mistake
        for (outcome, _), fork in zip(splits, forks, strict=True):
            outcome.open_case = outcome.open_case or fork.open_case
    return None


def _group_subcases(
    steps: Sequence[ResolvedStep], case: tuple[int, ...]
) -> list[list[ResolvedStep]]:
    """Split `steps` at the label of each direct subcase of `case`, which must be in order."""
    labels: list[tuple[int, ...]] = []
    for step in steps:
        label = step.opened_case
        expected = (*case, labels[-1][-1] + 1 if labels else 1)
        if label is None or (labels and len(label) > len(expected)):
            labels.append(labels[-1])
        elif label == expected:
            labels.append(label)
        else:
            raise InputError(
                f"Step {step.number} opens case {format_case(label)}, where case "
                f"{format_case(expected)} is next. The cases inside case 1 are 1.1, 1.2, …"
            )
    runs = groupby(zip(labels, steps, strict=True), key=lambda pair: pair[0])
    return [[step for _, step in run] for _, run in runs]


def _find_split(
    replay: ProofReplay, step: ResolvedStep, alternatives: tuple[Statement, ...]
) -> tuple[InferenceRule, tuple[Statement, ...]] | None:
    """Return the rule and the sources that give `alternatives` and agree with those of `step`."""
    if step.unresolved_rule or step.unresolved_sources or not replay.contains_all(step.cited):
        return None
    if not alternatives or not all(map(replay.is_in_range, alternatives)):
        return None
    for rule in replay.rules:
        is_applicable = rule.is_disjunctive and step.rule in (rule, None)
        if is_applicable and (sources := replay.find_split_sources(rule, alternatives, step.cited)):
            return rule, sources
    return None


def _is_restated_claim(step: ResolvedStep, outcomes: Sequence[CaseOutcome]) -> bool:
    """Return whether `step` only states the claim, as a closing line does."""
    statements = set(step.alternatives or [step.statement])
    return (step.is_summary or step.rule is None) and any(
        statements <= set(outcome.goals) for outcome in outcomes
    )


def _find_closing_length(outcome: CaseOutcome, case: tuple[int, ...]) -> int | None:
    """Return the step count at which `case` reaches a goal, or None if it reaches none."""
    replay = outcome.replay
    lines = [replay.line_by_statement.get(goal) for goal in outcome.goals]
    return min((n for n in lines if n and replay.steps[n - 1].case == case), default=None)

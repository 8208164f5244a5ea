"""Marks a student's answer to a `prove` question: a verdict, a proof or a counterexample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from semigraphoid.answers.answer import Decision
from semigraphoid.core.claim import claim_to_json
from semigraphoid.core.errors import EvidenceError
from semigraphoid.coursework.implicit_symmetry import SymmetricReplay
from semigraphoid.coursework.proof_checker import check_written_proof
from semigraphoid.coursework.proof_replay import ProofReplay
from semigraphoid.coursework.proof_steps import WrittenSteps
from semigraphoid.document import Document, Indented, InlineContent, Paragraph, Strong
from semigraphoid.kernel.distribution import Distribution
from semigraphoid.model import Model
from semigraphoid.reasoning.model_classes import Counterexample
from semigraphoid.reasoning.results.judgement import Judgement, serialize_assumptions
from semigraphoid.reasoning.verdict import Verdict
from semigraphoid.util.arguments import explain_wrong_arguments
from semigraphoid.verification.certificates import check_refutation
lazy from semigraphoid.distributions.model.table import Table
lazy from semigraphoid.reasoning.results.counterexample_models import convert_model

RIGHT_LABEL, WRONG_LABEL = Strong("Right", "yes"), Strong("Wrong", "no")


@dataclass(frozen=True)
class Mark(Decision):
    """The mark for one answer. `reason` explains it, and `details` is its JSON evidence."""

    right: bool
    reason: Document
    details: Mapping[str, object] = field(default_factory=dict)

    @property
    def answer(self) -> bool:
        return self.right

    def get_evidence(self) -> Mapping[str, object]:
        return self.details

    def document(self) -> Document:
        return self.reason


@explain_wrong_arguments
def mark(
    judgement: Judgement,
    proposed: str | bool | Model | WrittenSteps,
    *,
    implicit_symmetry: bool = False,
) -> Mark:
    """Mark `proposed`, which is a verdict, a counterexample or the steps of a proof.

    A counterexample is a `Table`, or for a claim about their class a `Gaussian` or a graph. Any
    valid proof or counterexample is accepted, even if `judgement` has none of its own. With
    `implicit_symmetry`, a step may apply its rule to either side.
    """
    if isinstance(proposed, (str, bool)):
        return _mark_verdict(judgement, proposed)
    if isinstance(proposed, Model):
        if isinstance(proposed, Table):
            return _mark_table(judgement, proposed)
        return mark_counterexample(judgement, convert_model(proposed))
    replay_type = SymmetricReplay if implicit_symmetry else ProofReplay
    check = check_written_proof(
        judgement.relation, judgement.claim, proposed, replay_type=replay_type
    )
    return Mark(check.answer, check.document(), check.get_evidence())


def _mark_verdict(judgement: Judgement, words: str | bool) -> Mark:
    if judgement.verdict.matches_expectation(words):
        return Mark(True, [Paragraph(RIGHT_LABEL, f": the verdict is {judgement.verdict}.")])
    reason = Paragraph(WRONG_LABEL, f": the verdict is {judgement.verdict}.")
    return Mark(False, [reason, Indented(judgement.document())])


def _mark_table(judgement: Judgement, table: Table) -> Mark:
    if table.symbolic:
        return _reject_counterexample("A counterexample needs numbers, not symbols.")
    distribution = _add_constant_variables(table, judgement.relation.variables)
    has_omitted_variables = len(distribution.variables) > len(table.variables)
    constant_note = " Each variable that it leaves out is taken as constant."
    return mark_counterexample(judgement, distribution, constant_note * has_omitted_variables)


def mark_counterexample(judgement: Judgement, model: Counterexample, note: str = "") -> Mark:
    """Mark `model` as a counterexample. `note` follows the reason for a rejection."""
    relation = judgement.relation
    noun = relation.model_class.counterexample_noun.removeprefix("a ")
    try:
        check_refutation(model, judgement.claim, relation)
    except EvidenceError as error:
        if judgement.verdict.matches_expectation(Verdict.VALID):
            note += f" No {noun} will do, for the claim is {judgement.verdict}."
        return _reject_counterexample(error.message + note)
    details = {"claim": claim_to_json(judgement.claim), "counterexample": model}
    reason = Paragraph(RIGHT_LABEL, f": the assumptions hold in the {noun}, and the claim fails.")
    return Mark(True, [reason], {**details, **serialize_assumptions(relation)})


def _add_constant_variables(table: Table, variables: Sequence[str]) -> Distribution:
    """Return `table` with each missing member of `variables` constant, as `prove` assumes."""
    written: dict[str, Any] = table.to_json()
    constants = [name for name in variables if name not in table.variable_set]
    rows = [[*row, *[0] * len(constants)] for row in written["rows"]]
    names = [*table.variables, *constants]
    return Distribution.from_json({**written, "variables": names, "rows": rows})


def _reject_counterexample(reason: InlineContent) -> Mark:
    return Mark(False, [Paragraph(Strong("This is no counterexample", "no"), ". ", reason)])

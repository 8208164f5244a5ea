"""The answer to `check`: whether a model obeys some rules."""

from collections.abc import Mapping
from dataclasses import dataclass

from semigraphoid.answers.answer import Decision
from semigraphoid.core.rules import Axioms
from semigraphoid.document import Document, InlineContent, Paragraph, Strong, join_series
from semigraphoid.kernel.instances import RuleInstance


@dataclass(frozen=True)
class RuleCheck(Decision):
    """Whether a model obeys `axioms`. If not, `instance` has true premises and fails."""

    axioms: Axioms
    instance: RuleInstance | None

    @property
    def answer(self) -> bool:
        return self.instance is None

    def get_evidence(self) -> Mapping[str, object]:
        return {"axioms": str(self.axioms)} | ({"instance": self.instance} if self.instance else {})

    def document(self) -> Document:
        if (instance := self.instance) is None:
            subject = str(self.axioms) if len(self.axioms.rules) == 1 else self.axioms.phrase
            heading = Strong(f"The model obeys {subject}", "yes")
            return [Paragraph(heading, ": no instance fails.")]
        conclusions = instance.conclusions
        failure: InlineContent
        if len(conclusions) == 1:
            failure = conclusions[0], " does not."
        elif instance.rule.is_disjunctive:
            failure = "none of the alternatives ", join_series(conclusions), " does."
        else:
            failure = "not all of ", join_series(conclusions), " do."
        verb = " holds" if len(instance.sources) == 1 else " hold"
        heading = Strong(f"The model breaks {instance.rule}", "no")
        reason = join_series(instance.sources), verb, ", but ", failure
        return [Paragraph(heading, ": ", reason)]

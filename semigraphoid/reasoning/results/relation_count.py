"""The answer to `count relations`."""

from collections.abc import Mapping
from dataclasses import dataclass

from semigraphoid.answers.answer import Answer
from semigraphoid.core.errors import InputError
from semigraphoid.core.statement import Determination, Statement
from semigraphoid.document import Document, Paragraph, Strong, format_count
from semigraphoid.reasoning.assumptions import Assumptions
lazy from semigraphoid.reasoning.closure.relation_counting import count_closed_sets


@dataclass(frozen=True)
class RelationCount(Answer):
    """How many relations satisfy the axioms and the assumptions."""

    relation: Assumptions
    number: int
    up_to_symmetry: bool = False

    @staticmethod
    def from_relation(relation: Assumptions, up_to_symmetry: bool = False) -> RelationCount:
        """Count the relations on the variables of this one."""
        # The formula has the dependences, so the atoms that the premises derive alone suffice.
        premises = relation.with_only_premises(relation.premises).extend_variables(
            relation.variable_set
        )
        number = count_closed_sets(
            relation.axioms,
            relation.variables,
            lambda atom: (
                premises.theory.is_derivable(atom)
                if relation.axioms.includes_semigraphoid
                else atom in relation.log.premises
            ),
            _get_denied_independences(relation),
            up_to_symmetry=up_to_symmetry,
        )
        return RelationCount(relation, number, up_to_symmetry)

    @property
    def answer(self) -> int:
        return self.number

    def get_evidence(self) -> Mapping[str, object]:
        return {"variables": self.relation.variables, "axioms": self.relation.axioms}

    def document(self) -> Document:
        relation = self.relation
        verb = "satisfies" if self.number == 1 else "satisfy"
        constraints = relation.axioms.phrase + (" and the assumptions" if relation.facts else "")
        suffix = f" on {format_count(len(relation.variables), 'variable')} {verb} {constraints}"
        suffix += ", up to renaming the variables." if self.up_to_symmetry else "."
        return [Paragraph(Strong(format_count(self.number, "relation")), suffix)]


def _get_denied_independences(relation: Assumptions) -> tuple[Statement, ...]:
    for statement in relation.dependences:
        if isinstance(statement, Determination):
            raise InputError(
                f"A relation has only independences, so the count cannot honour `not {statement}`."
            )
    return relation.dependences

"""The results of `independences`, `closure` and `count`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from semigraphoid.answers.answer import Answer
from semigraphoid.answers.listing import Listing
from semigraphoid.answers.statement_list import describe_statements
from semigraphoid.core.errors import InputError
from semigraphoid.core.statement import Statement
from semigraphoid.document import (
    Document,
    Paragraph,
    Strong,
    format_count,
    format_integer,
)
from semigraphoid.model import enumeration
from semigraphoid.model.coercion import to_statement
from semigraphoid.model.protocol import IndependenceModel

type ListingKind = Literal["all", "elementary", "minimal"]

MAX_VARIABLES_FOR_FULL_COUNT = 6


class Independences(Listing[Statement]):
    """The statements that hold in a model."""

    def __init__(self, model: IndependenceModel, kind: ListingKind, symmetric: bool) -> None:
        enumerator_by_kind = {
            "all": enumeration.iter_all_statements,
            "elementary": type(model.search_model).iter_elementary_statements,
            "minimal": enumeration.iter_minimal_statements,
        }
        if kind not in enumerator_by_kind:
            raise InputError(f"The kinds of listing are all, elementary and minimal, not {kind!r}.")
        statements: Iterable[Statement] = enumerator_by_kind[kind](model.search_model)
        if symmetric:
            statements = (form for s in statements for form in (s, s.swapped()))
        super().__init__(statements)
        self._model, self._kind, self._symmetric = model, kind, symmetric

    def __contains__(self, statement: object) -> bool:
        """Return whether `statement`, which may be text, is listed in either symmetric form."""
        if not isinstance(statement, (Statement, str)):
            return False
        expected = to_statement(statement, self._model.variable_set)
        forms = expected, expected.swapped()
        return any(listed in forms for listed in self)

    def get_extra_evidence(self) -> Mapping[str, object]:
        return self._model.get_scope_evidence()

    def describe_items(self) -> Document:
        scope = _describe_scope(self._model)
        if not self:
            verdict = f"No statement is{scope}" if scope else "No statement holds"
            return [Paragraph(Strong(verdict), "."), *self._model.get_caveat()]
        noun = "elementary statement" if self._kind == "elementary" else "statement"
        qualifier = ", each with a minimal condition" if self._kind == "minimal" else ""
        forms = "in both symmetric forms" if self._symmetric else "up to symmetry"
        count_text = self.format_total_count(noun)
        heading = Paragraph(Strong(count_text), f"{scope}{qualifier}, {forms}:")
        advice = (
            "For shorter statements, ask `independences minimal`; `holds` decides a single one."
        )
        return [heading, *describe_statements(list(self), advice), *self._model.get_caveat()]


@dataclass(frozen=True)
class StatementCount(Answer):
    """Statement counts up to symmetry. `statements` is None for a large model."""

    model: IndependenceModel
    elementary: int
    statements: int | None

    @property
    def answer(self) -> int:
        return self.elementary

    def get_evidence(self) -> Mapping[str, object]:
        scope = self.model.get_scope_evidence()
        if self.statements is None:
            return scope
        return {"statements": self.statements, "with_symmetry": 2 * self.statements, **scope}

    def document(self) -> Document:
        count_text = Strong(format_count(self.elementary, "elementary statement"))
        variables = format_count(len(self.model.variables), "variable")
        scope = _describe_scope(self.model)
        blocks = [Paragraph(count_text, f"{scope} on {variables}, up to symmetry.")]
        if self.statements:
            total, symmetric_total = (
                format_count(self.statements, "statement"),
                format_integer(2 * self.statements, ","),
            )
            blocks.append(
                Paragraph(f"With sets as sides: {total}, or {symmetric_total} in both forms.")
            )
        return [*blocks, *self.model.get_caveat()]


def _describe_scope(model: IndependenceModel) -> str:
    return " guaranteed by the graph" if model.has_graph_scope else ""

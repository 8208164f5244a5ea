"""Markov blankets in any model.

S is a blanket of A when A is independent of all other variables given S. By weak union a superset
of a blanket is one too, so dropping variables while it stays one ends in a minimal blanket.
Under intersection there is only one.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

from semigraphoid.answers.answer import ComparableAnswer, OpenEnded
from semigraphoid.core.errors import require_known_names
from semigraphoid.core.names import Names, NamesLike, sort_names, to_name_set
from semigraphoid.core.rules import Rule
from semigraphoid.core.statement import Statement
from semigraphoid.document import (
    Block,
    Document,
    Grid,
    InlineContent,
    Name,
    Paragraph,
    Strong,
    join_series,
)
from semigraphoid.model.protocol import IndependenceModel
from semigraphoid.util.minimal_sets import iter_minimal_subsets

MAX_ALTERNATIVE_BLANKET_COUNT = 20


@dataclass(frozen=True)
class Blanket(ComparableAnswer, OpenEnded, Collection[str]):
    """An inclusion-minimal Markov blanket, which can be used as a collection of names."""

    model: IndependenceModel
    variable: str
    members: Names

    @staticmethod
    def from_model(model: IndependenceModel, variable: str) -> Blanket:
        """Return one minimal blanket of `variable` in `model`."""
        require_known_names([variable], model.variable_set)
        other_variables = model.variable_set - {variable}
        return Blanket(
            model, variable, next(_iter_minimal_blankets(model, variable, other_variables))
        )

    @property
    def answer(self) -> Names:
        return self.members

    def describe_member(self, member: str) -> InlineContent:
        """Return the reason why the blanket must contain `member`."""
        return (
            "without it, ",
            self._build_statement(self.members - {member}),
            " would have to hold",
        )

    @cached_property
    def others(self) -> list[Names]:
        """Up to `MAX_ALTERNATIVE_BLANKET_COUNT` further minimal blankets."""
        if Rule.INTERSECTION in self.model.search_model.known_axioms:
            return []
        blankets = _iter_minimal_blankets(
            self.model, self.variable, self.model.variable_set - {self.variable}
        )
        return list(islice(blankets, 1, 1 + MAX_ALTERNATIVE_BLANKET_COUNT))

    def get_evidence(self) -> Mapping[str, object]:
        return {
            "statement": self._build_statement(self.members),
            "others": self.others,
        } | self.model.get_scope_evidence()

    def document(self) -> Document:
        article = "A minimal" if self.others else "The"
        subject = (Name(self.variable), " in the graph" * self.model.has_graph_scope)
        title = (f"{article} Markov blanket of ", subject, " is ", self.members, ".")
        blocks: list[Block] = [Paragraph(title)]
        blocks.append(Grid([], [[Name(member), self.describe_member(member)] for member in self]))
        statement = self._build_statement(self.members)
        if not statement.trivial:
            blocks.append(Paragraph("It shields the rest: ", statement, " holds."))
        if self.others:
            separator = " include " if len(self.others) == MAX_ALTERNATIVE_BLANKET_COUNT else ": "
            blocks.append(
                Paragraph(Strong("Other minimal blankets"), separator, join_series(self.others))
            )
        return [*blocks, *self.model.get_caveat()]

    def find_violation(self, proposed: NamesLike) -> Document | None:
        members = to_name_set(proposed)
        require_known_names(members, self.model.variable_set)
        if self.variable in members:
            return [Paragraph("A variable is not part of its own blanket.")]
        statement = self._build_statement(members)
        if not _is_blanket(model := self.model.search_model, self.variable, members):
            return [Paragraph("It is no blanket."), *model.justify(statement).document()]
        if redundant_members := members - next(
            _iter_minimal_blankets(self.model, self.variable, members)
        ):
            return [
                Paragraph(
                    "It is a blanket, but not minimal: it can do without ", redundant_members, "."
                )
            ]
        return None

    def _build_statement(self, members: Names) -> Statement:
        return _build_blanket_statement(self.model, self.variable, members)

    def __iter__(self) -> Iterator[str]:
        return iter(sort_names(self.members))

    def __len__(self) -> int:
        return len(self.members)

    def __contains__(self, name: object) -> bool:
        return name in self.members


def _build_blanket_statement(model: IndependenceModel, variable: str, members: Names) -> Statement:
    return Statement(x=variable, y=model.variable_set - members - {variable}, given=members)


def _is_blanket(model: IndependenceModel, variable: str, members: Names) -> bool:
    statement = _build_blanket_statement(model, variable, members)
    return statement.trivial or model.satisfies(statement)


def _iter_minimal_blankets(
    model: IndependenceModel, variable: str, names: Names
) -> Iterator[Names]:
    return iter_minimal_subsets(
        sort_names(names), partial(_is_blanket, model.search_model, variable)
    )

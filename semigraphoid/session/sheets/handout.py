"""Builds the entries of a handout: its texts, models and questions, and optionally solutions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from semigraphoid.answers.answer import Answer
from semigraphoid.answers.listing import Listing
from semigraphoid.core.statement import Fact
from semigraphoid.document import (
    Block,
    Document,
    Figure,
    Grid,
    Indented,
    InlineContent,
    ItemList,
    Name,
    Paragraph,
    Strong,
)
from semigraphoid.document.text import TextWriter
from semigraphoid.language.command import WrittenMatrix
from semigraphoid.language.question_options import format_points
from semigraphoid.model import Model
from semigraphoid.notation.printing import Notation
from semigraphoid.session.context import Context
from semigraphoid.session.exercises import ExerciseQuestion, SheetItem
from semigraphoid.session.marks import points_to_json
from semigraphoid.session.sheets.prompts import format_prompt
from semigraphoid.session.sheets.questions import build_question_context, solve_question
from semigraphoid.session.sheets.typed_text import format_typed_claim, format_typed_text
from semigraphoid.session.state import Definition, State, is_relation, is_trivial
lazy from semigraphoid.graphs.model import Graph
lazy from semigraphoid.session.rule_descriptions import format_rule


@dataclass(frozen=True)
class HandoutEntry:
    """One part of a handout, whose `document` prints in `notation`.

    `label` is the label of a question or a solution, or the name of a model.
    """

    kind: Literal["text", "assumptions", "model", "question", "solution", "key"]
    document: Document
    notation: Notation
    label: str | None = None
    #: Further keys of the JSON record.
    details: Mapping[str, object] = field(default_factory=dict)

    def to_record(self) -> dict[str, object]:
        """Return the JSON object of this entry."""
        label = {} if self.label is None else {"label": self.label}
        return {"command": self.kind, **label, "text": str(self), "answer": None, **self.details}

    def __str__(self) -> str:
        return TextWriter(self.notation).format_document(self.document)


def iter_handout_entries(context: Context, *, with_solutions: bool) -> Iterator[HandoutEntry]:
    """Yield the handout of the sheet in `context`.

    A model appears where it is defined. One that `let` computes may be an answer, so it appears
    only before a question that reads it.
    """
    sheet = context.snapshot.sheet
    shown_definitions: set[Definition] = set()
    shown_assumptions = describe_assumptions(State())
    for item in sheet.items or [SheetItem(context.state)]:
        state = item.state
        question = None if item.label is None else sheet.questions[item.label]
        if (assumptions := describe_assumptions(state)) != shown_assumptions:
            heading = "From here on, assume only:" if shown_assumptions else "Assume:"
            shown_assumptions = assumptions
            document = describe_assumptions(state, heading) or [
                Paragraph("From here on, nothing is assumed.")
            ]
            yield HandoutEntry("assumptions", document, state.notation)
        model_names = question.model_names if question and not question.generator else ()
        for name, definition in state.definitions.items():
            is_visible = not definition.is_computed or name in model_names
            if is_visible and definition not in shown_definitions:
                shown_definitions.add(definition)
                if document := describe_model(definition):
                    yield HandoutEntry("model", document, state.notation, name)
        if item.text:
            yield HandoutEntry("text", list(map(Paragraph, item.text)), state.notation)
        if question and item.label is not None:
            yield from _iter_question_entries(item.label, question, context, with_solutions)


def _iter_question_entries(
    label: str, question: ExerciseQuestion, context: Context, with_solutions: bool
) -> Iterator[HandoutEntry]:
    question_context = build_question_context(question, context)
    # Resolving the statements of the prompt selects the notation in which they were typed.
    format_prompt(question, question_context)
    notation = question_context.notation
    document = describe_question(
        label, question, context, shows_points=context.snapshot.sheet.is_weighted
    )
    points = points_to_json(question.options.points)
    yield HandoutEntry("question", document, notation, label, {"points": points})
    if with_solutions:
        solution = solve_question(question, context)
        if isinstance(solution, Listing):
            solution = solution.cut(context.settings.limit)
        document = [Paragraph(Strong("Solution.")), Indented(solution.document())]
        yield HandoutEntry("solution", document, notation, label, solution.record())


def describe_question(
    label: str, question: ExerciseQuestion, context: Context, *, shows_points: bool = False
) -> Document:
    """Return `question` as a printed exercise. A generated question includes its models."""
    points = question.options.points
    weight = f" ({format_points(points)} point{'s' * (points != 1)})" if shows_points else ""
    body: list[Block] = list(map(Paragraph, question.text))
    if question.generator:
        body += describe_assumptions(question.state, "For this question, assume only:")
        for definition in question.state.definitions.values():
            body += describe_model(
                definition, "For this question, let " if definition.name == "G" else "Let "
            )
    body.append(Paragraph(format_prompt(question, build_question_context(question, context))))
    first, *others = body
    assert isinstance(first, Paragraph)
    return [Paragraph(Strong(f"Question {label}"), weight, ". ", first.content), *others]


def describe_assumptions(state: State, heading: str = "Assume:") -> Document:
    """Return the variables, facts, class and axioms of `state`, omitting each default."""
    blocks: list[Block] = []
    if state.is_declared:
        blocks.append(Paragraph("The variables are ", frozenset(state.names), "."))
    if items := _list_assumptions(state):
        blocks += [Paragraph(heading), ItemList(items)]
    if state.model_class.keywords:
        blocks.append(Paragraph(f"Consider only {state.model_class.noun}s."))
    if state.rules:
        rules = ItemList(list(map(format_rule, state.rules.values())))
        blocks += [Paragraph("These rules are defined:"), rules]
    if state.axioms != State().axioms:
        blocks.append(Paragraph(f"Derivations may use {state.axioms.phrase}."))
    return blocks


def _list_assumptions(state: State) -> list[InlineContent]:
    """Return the facts of `state`, with each equation as typed unless a part was retracted.

    Deriving the independences from a product can be the exercise itself.
    """
    text_by_fact: dict[Fact, InlineContent] = {}
    equations = []
    for text, facts in state.facts_by_equation.items():
        if all(fact in state.facts or is_trivial(fact) for fact in facts):
            equations.append(format_typed_claim(text))
            text_by_fact |= dict.fromkeys(facts, equations[-1])
    # An equation that implies no independence has no fact in `state`.
    return list(
        dict.fromkeys([*(text_by_fact.get(fact, fact) for fact in state.facts), *equations])
    )


def describe_model(definition: Definition, prefix: str = "Let ") -> Document:
    """Return the picture, table or statements of `definition`; nothing if it is data."""
    name, model = Name(definition.name), definition.value
    if not isinstance(model, Model):
        return []
    if is_relation(model):
        return [Paragraph(prefix, name, " consist of these statements:"), ItemList(model.facts)]
    if model.is_graph and isinstance(model, Graph):
        noun = model.noun.partition(" ")[2]
        marks: list[InlineContent] = [
            (" ", frozenset(nodes), f" is marked {mark}.")
            for mark, nodes in model.marks.items()
            if nodes
        ]
        return [Paragraph(prefix, name, f" be this {noun}.", *marks), Figure(model)]
    if matrix := definition.matrix:
        introduction = f" be the Gaussian with mean zero and this {matrix.kind} matrix."
        return [Paragraph(prefix, name, introduction), _build_matrix_grid(matrix)]
    assert isinstance(model, Answer)
    return [Paragraph(prefix, name, " be this distribution."), *model.document()]


def _build_matrix_grid(matrix: WrittenMatrix) -> Grid:
    """Return `matrix` with its variables as headings. A lower triangle is filled by symmetry."""
    names, rows = list(map(Name, matrix.variables or ())), matrix.rows
    indices = range(len(names))
    return Grid(
        ["", *names],
        [
            [names[i], *(format_typed_text(rows[max(i, j)][min(i, j)]) for j in indices)]
            for i in indices
        ],
    )

"""Writes a solution as the value of an `answer` command."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from semigraphoid.answers.listing import Listing
from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name
from semigraphoid.core.statement import Statement
from semigraphoid.coursework.hints import Hint
from semigraphoid.distributions.algebra.scalars import format_scalar
from semigraphoid.distributions.discrete.events import format_row
from semigraphoid.distributions.results.conditional_table import ConditionalTable
from semigraphoid.distributions.results.factorisation import Factorisation
from semigraphoid.distributions.results.queries import Conditions, Covariance, Probability
from semigraphoid.document import Name, Walk, format_integer
from semigraphoid.document.text import TextWriter, iter_proof_lines
from semigraphoid.graphs.model import Graph
from semigraphoid.graphs.results.paths import Blocking
from semigraphoid.graphs.results.separation import BallReach, GraphExplanation
from semigraphoid.kernel.covariance import CovarianceMatrix
from semigraphoid.kernel.graph import LinkGraph
from semigraphoid.kernel.proof import Step
from semigraphoid.language.recovery import ParseFailure, parse_with_recovery
from semigraphoid.notation.printing import Form
from semigraphoid.reasoning.model_classes import Counterexample
from semigraphoid.reasoning.results.judgement import Judgement
from semigraphoid.reasoning.verdict import Verdict
from semigraphoid.session.context import Context
from semigraphoid.session.exercises import ExerciseQuestion
from semigraphoid.session.sheets.questions import grade_value, solve_question


def format_key_line(label: str, question: ExerciseQuestion, context: Context) -> str:
    """Return an `answer` command for `question`, after checking that it earns the mark."""
    line = f"answer {quote_name(label)}: {format_key_value(question, context)}"
    (command,) = parse_with_recovery(line, question.state.notation.letters, answers_only=False)
    value = command.arguments[1]
    if isinstance(value, ParseFailure) or grade_value(value, question, context).mismatch:
        raise InputError(f"No answer to question {label} could be written for the answer key.")
    return line


def format_key_value(question: ExerciseQuestion, context: Context) -> str:
    """Return a right answer to `question`, as it is typed after `answer a:`."""
    solution = solve_question(question, context)
    # Dawid's form reads the same under every setting of the condition's position.
    writer = TextWriter(replace(question.state.notation, form=Form.DAWID))
    match solution:
        case Judgement() if question.options.evidence:
            return _format_evidence(solution, writer)
        case GraphExplanation() if question.options.evidence and not solution.holds:
            blocking = Blocking.from_path(solution.graph, solution.path, solution.statement.given)
            return _format_block([writer.format_inline(blocking.trail.walk)])
        case Listing():
            items = solution[:1] if question.options.any else list(solution)
            if len(items) == 1 and isinstance(items[0], Graph):
                return _format_value(items[0], writer)
            return _format_value(items, writer) if items else "none"
        case BallReach():
            return _format_value(frozenset(solution.reached), writer)
        case Hint():
            return _format_value([solution.move.statement], writer) if solution.move else "none"
        case Factorisation():
            return _format_value(bool(solution), writer)
        case ConditionalTable(variables=variables, given=given, rows=rows):
            entries = (f"{format_row(key)}: {_format_quantity(p)}" for key, p in rows.items())
            return _format_table(variables + given, entries, writer)
        case Probability() | Covariance() | Conditions():
            return _format_quantity(solution.answer)
    return _format_value(solution.answer, writer)


def _format_value(value: Any, writer: TextWriter) -> str:
    match value:
        case bool() | Verdict():
            return str(value).lower()
        case int():
            return format_integer(value)
        case str():
            return writer.format_inline(Name(value))
        case Graph():
            return writer.format_graph(value).replace("\n ", "")
        case Mapping():
            return ", ".join(("" if flag else "not ") + key for key, flag in value.items())
        case frozenset():
            return writer.format_inline(value) if value else "{}"
        case Statement():
            return writer.format_inline(value)
        case [Statement(), *_]:
            return _format_block(_format_value(item, writer) for item in value)
        case [*items]:
            return "{" + ", ".join(_format_value(item, writer) for item in items) + "}"
    return str(value)


def _format_quantity(value: Any) -> str:
    if isinstance(value, list):
        return "{" + ", ".join(map(_format_quantity, value)) + "}"
    return repr(value) if isinstance(value, float) else format_scalar(value)


def _format_block(entries: Iterable[str]) -> str:
    return "{ " + "; ".join(entries) + " }"


def _format_table(variables: Iterable[str], entries: Iterable[str], writer: TextWriter) -> str:
    header = ", ".join(_format_value(name, writer) for name in variables)
    return f"table ({header}) {_format_block(entries)}"


def _format_evidence(judgement: Judgement, writer: TextWriter) -> str:
    """Return the counterexample of a refuted part of `judgement`, or the proofs of all parts."""
    parts = list(_iter_leaf_judgements(judgement))
    for part in parts:
        if part.refutation:
            return _format_counterexample(part.refutation.model, writer)
    steps: list[Step] = []
    for part in parts:
        offset = len(steps)
        for step in part.proof or ():
            steps.append(replace(step, sources=tuple([offset + n for n in step.sources])))
    lines = (
        f"{number}. {writer.format_inline(line)} by {justification.removeprefix('by ')}"
        for number, line, justification in iter_proof_lines(tuple(steps), "")
    )
    return f"proof {_format_block(lines)}"


def _format_counterexample(model: Counterexample, writer: TextWriter) -> str:
    if isinstance(model, CovarianceMatrix):
        return _format_quantity(list(map(list, model.rows)))
    if isinstance(model, LinkGraph):
        links = (Walk((a, b), (arrow,)) for a, arrow, b in model.links)
        return _format_block(map(writer.format_inline, links))
    rows = zip(model.rows, model.probabilities, strict=True)
    entries = (f"{' '.join(map(str, row))}: {probability}" for row, probability in rows)
    return _format_table(model.variables, entries, writer)


def _iter_leaf_judgements(judgement: Judgement) -> Iterator[Judgement]:
    if not judgement.parts:
        yield judgement
    for part in judgement.parts:
        yield from _iter_leaf_judgements(part)

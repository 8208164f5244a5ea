"""Formats a counterexample: its generative description, its table and the violating cells."""

from collections.abc import Iterator

from semigraphoid.core.statement import Statement
from semigraphoid.distributions.model.table import Table
from semigraphoid.document import (
    Block,
    Grid,
    InlineContent,
    Name,
    Paragraph,
    format_count,
    join_series,
)
from semigraphoid.reasoning.counterexamples.refutation import Refutation
from semigraphoid.reasoning.results.generative_description import describe_generative_process
from semigraphoid.reasoning.results.premise_text import (
    MAX_DISPLAYED_DEPENDENCES,
    describe_premises,
    summarize_dependences,
)

_MAX_DISPLAYED_ROWS = 64
# Above this limit, constants are counted instead of listed.
_MAX_LISTED_CONSTANTS = 6


def describe_counterexample(refutation: Refutation) -> Iterator[Block]:
    """Yield the text of `refutation`. Constant variables are named, and omitted from the table."""
    distribution = refutation.distribution
    variables, rows, probabilities = (
        distribution.variables,
        distribution.rows,
        distribution.probabilities,
    )
    non_constant_indices = [
        index for index in range(len(variables)) if any(row[index] for row in rows)
    ]
    if not non_constant_indices:
        yield Paragraph("If every variable is constant, then every independence holds.")
        return
    failing = [*refutation.failing, *refutation.dependences]
    clauses = describe_generative_process(
        distribution,
        _sort_by_role([variables[index] for index in non_constant_indices], failing[0]),
    )
    if constants := [
        Name(name) for index, name in enumerate(variables) if index not in non_constant_indices
    ]:
        clauses.append(_describe_constants(constants))
    if clauses:
        yield Paragraph(tuple(part for clause in clauses for part in ("; ", clause))[1:], ".")
    displayed_rows = zip(rows[:_MAX_DISPLAYED_ROWS], probabilities, strict=False)
    yield Grid(
        [*(Name(variables[index]) for index in non_constant_indices), "probability"],
        [
            [*(str(row[index]) for index in non_constant_indices), str(probability)]
            for row, probability in displayed_rows
        ],
    )
    if (omitted_row_count := len(rows) - _MAX_DISPLAYED_ROWS) > 0:
        yield Paragraph(
            f"The JSON output has the other {format_count(omitted_row_count, 'row')} too."
        )
    if refutation.premises:
        yield Paragraph("In this table, ", describe_premises(refutation.premises), ".")
    table = Table(variables, dict(zip(rows, probabilities, strict=True)))
    for statement in refutation.failing:
        yield from table.explain(statement).document()
    if len(refutation.dependences) > MAX_DISPLAYED_DEPENDENCES:
        yield summarize_dependences(refutation.dependences)
    elif refutation.dependences:
        yield Paragraph("What was assumed to be dependent is so:")
        for statement in refutation.dependences:
            yield from table.explain(statement).document()


def _sort_by_role(names: list[str], goal: Statement) -> list[str]:
    """Sort `names` into the sides of `goal`, then other variables, then its condition."""
    return sorted(names, key=lambda n: (n not in goal.x, n not in goal.y, n in goal.given))


def _describe_constants(names: list[Name]) -> InlineContent:
    if len(names) > _MAX_LISTED_CONSTANTS:
        return f"{len(names):,} further variables are always 0"
    return join_series(names), " are always 0" if len(names) > 1 else " is always 0"

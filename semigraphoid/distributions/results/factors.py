"""The JSON, document and script text of conditional tables, equations and clique potentials."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from semigraphoid.answers.answer import to_json_value
from semigraphoid.core.limits import DEFAULT_MAX_LIST_LENGTH
from semigraphoid.core.names import quote_name
from semigraphoid.distributions.algebra.polynomials import format_symbol
from semigraphoid.distributions.algebra.scalars import Value, format_scalar
from semigraphoid.distributions.discrete.events import format_row
from semigraphoid.distributions.discrete.factor import Factor
from semigraphoid.distributions.linear.equation import Equation
from semigraphoid.distributions.results.formatting import (
    build_truncation_note,
    format_assignment,
    format_probability,
    format_scalar_inline,
    format_variables,
)
from semigraphoid.document import Document, Grid, InlineContent, Name, Paragraph
from semigraphoid.document.text import TextWriter
lazy from semigraphoid.distributions.discrete.potentials import Potential
lazy from semigraphoid.distributions.linear.potentials import GaussianPotential

type FactorLike = Factor | Equation | Potential | GaussianPotential


def encode_factor(factor: FactorLike) -> dict[str, Any]:
    """Return the numbers of `factor` as a JSON object."""
    fields: dict[str, object]
    match factor:
        case Factor():
            rows = [
                {"given": list(key), "probabilities": to_json_value(row)}
                for key, row in factor.rows.items()
            ]
            return {"parents": list(factor.parents), "states": list(factor.states), "rows": rows}
        case Equation():
            fields = {
                "intercept": factor.intercept,
                "coefficients": factor.coefficients,
                "variance": factor.variance,
            }
        case Potential():
            fields = {"rows": list(factor.rows), "values": list(factor.rows.values())}
        case GaussianPotential():
            fields = {"precision": factor.precision, "linear": factor.linear}
    return {key: to_json_value(value) for key, value in fields.items()}


def format_factor_heading(factor: FactorLike) -> InlineContent:
    """Return the term that stands for `factor` in a product: `P(B | A)` or `φ(A, B)`."""
    if isinstance(factor, (Factor, Equation)):
        return format_probability(Name(factor.variable), format_variables(factor.parents))
    return ("φ(", format_variables(factor.variables), ")")


def describe_factor(factor: FactorLike) -> Document:
    """Return the blocks that show the numbers of `factor`."""
    heading = format_factor_heading(factor)
    match factor:
        case Factor():
            return [Paragraph(heading), *_build_conditional_grid(factor)]
        case Equation():
            return [Paragraph(format_equation(factor))]
        case Potential():
            rows = [[*row, format_scalar_inline(value)] for row, value in factor.rows.items()]
            return [Paragraph(heading), Grid([*map(Name, factor.variables), "φ"], rows)]
        case GaussianPotential():
            return [Paragraph(heading, " ∝ exp(h·x − x·Kx/2)"), _build_precision_grid(factor)]


def _build_conditional_grid(factor: Factor) -> Document:
    outcomes = (format_assignment({factor.variable: state}) for state in factor.states)
    rows = [
        [*key, *map(format_scalar_inline, row)]
        for key, row in islice(factor.rows.items(), DEFAULT_MAX_LIST_LENGTH)
    ]
    grid = Grid([*map(Name, factor.parents), *outcomes], rows)
    return [grid, *build_truncation_note(len(rows), len(factor.rows))]


def _build_precision_grid(potential: GaussianPotential) -> Grid:
    names = list(map(Name, potential.variables))
    rows = [
        [name, *map(format_scalar_inline, (*row, h))]
        for name, row, h in zip(names, potential.precision, potential.linear, strict=True)
    ]
    return Grid(["K", *names, "h"], rows)


def iter_factor_script_lines(factor: Factor) -> Iterator[str]:
    """Yield the lines that define `factor` inside a `network` block."""
    bar = " | " * bool(factor.parents)
    yield f"P({quote_name(factor.variable)}{bar}{', '.join(map(quote_name, factor.parents))}) {{"
    for key, row in factor.rows.items():
        yield "  " + "; ".join(
            f"{quote_name(state)}{bar}{format_row(key)}: {format_scalar(probability)}"
            for state, probability in zip(factor.states, row, strict=True)
        )
    yield "}"


def format_equation_script(equation: Equation) -> str:
    """Return the line that defines `equation` inside a `gaussian` block."""
    return TextWriter().format_inline(format_equation(equation, format_symbol, format_scalar))


def format_equation(
    equation: Equation,
    format_name: Callable[[str], InlineContent] = Name,
    format_number: Callable[[Value], InlineContent] = format_scalar_inline,
) -> InlineContent:
    """Return `equation` in script syntax, with these formatters for names and numbers."""
    terms: list[InlineContent] = []
    weights = [(None, equation.intercept)] * bool(equation.intercept)
    for parent, weight in [*weights, *equation.coefficients.items()]:
        bracketed = " " in format_scalar(weight)
        negative = format_scalar(weight).startswith("-") and not bracketed
        magnitude = -weight if negative else weight
        term: InlineContent = (
            ("(", format_number(magnitude), ")") if bracketed else format_number(magnitude)
        )
        if parent is not None:
            term = format_name(parent) if magnitude == 1 else (term, "*", format_name(parent))
        terms += ((" - " if negative else " + ") if terms else "-" * negative), term
    noise = (" + " * bool(terms), "noise(var=", format_number(equation.variance), ")")
    return (format_name(equation.variable), " = ", *terms, noise)

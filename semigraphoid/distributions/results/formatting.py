"""Scalars, events and probability terms as the inline content of a document."""

from collections.abc import Iterable, Mapping

from semigraphoid.core.event import Event
from semigraphoid.distributions.algebra.polynomials import Polynomial, format_polynomial
from semigraphoid.distributions.algebra.scalars import Value, format_scalar, is_symbolic
from semigraphoid.distributions.discrete.events import CERTAIN, build_event, tokenise_event
from semigraphoid.document import (
    Document,
    Formula,
    InlineContent,
    Name,
    Note,
    Paragraph,
    format_count,
    join_items,
)
lazy from semigraphoid.document.tex import format_tex_name


def format_scalar_inline(value: Value) -> str | Formula:
    """Return `value` as text or, if it is symbolic, as a formula with its LaTeX."""
    if not is_symbolic(value):
        return format_scalar(value)
    if value.denom == 1:
        return Formula(str(value), _format_tex_polynomial(value.numer))
    numerator, denominator = map(_format_tex_polynomial, value.get_display_polynomials())
    return Formula(str(value), rf"\frac{{{numerator}}}{{{denominator}}}")


def _format_tex_polynomial(polynomial: Polynomial) -> str:
    return format_polynomial(polynomial, _format_tex_power, r"\,")


def _format_tex_power(name: str, exponent: int) -> str:
    base = format_tex_name(name)
    return f"{{{base}}}^{{{exponent}}}" if exponent > 1 else base


def format_event(event: Event) -> InlineContent:
    """Return `event` as inline content, which is empty for the certain event."""
    return tuple(tokenise_event(event, Name))


def format_intervention(do: Event) -> InlineContent:
    """Return `do` in the form `do(A = 1)`, which is empty for the certain event."""
    return ("do(", format_event(do), ")") if do != CERTAIN else ()


def format_assignment(values: Mapping[str, str]) -> InlineContent:
    """Return `values` in the form `A = 1, B = 0`."""
    return format_event(build_event(values))


def format_probability(event: InlineContent, *conditions: InlineContent) -> InlineContent:
    """Return `P(event | conditions)`. Empty `conditions` are omitted."""
    given = join_items(filter(None, conditions))
    return ("P(", event or "true", (" | ", *given) if given else "", ")")


def format_variables(names: Iterable[str]) -> InlineContent:
    """Return `names` in the form `A, B, C`."""
    return join_items(map(Name, names))


def build_truncation_note(displayed_count: int, row_count: int) -> Document:
    """Return a note if `displayed_count` is less than `row_count`, and otherwise no block."""
    note = Note(f"only the first {format_count(displayed_count, 'row')} are shown.")
    return [note] if displayed_count < row_count else []


def format_symbolic_qualifier(holds: bool) -> str:
    """Return the words that qualify the verdict `holds` in a symbolic distribution."""
    return " for all values of the symbols" if holds else " in general"


def describe_difference(difference: str | None) -> Document:
    """Return the sentence for two unequal numbers that print alike. None gives no sentence."""
    return [Paragraph(f"They differ by {difference}.")] if difference else []


def format_product(first: Value, second: Value) -> InlineContent:
    """Return the product of `first` and `second` in the form `1/2 · 1/3 = 1/6`."""
    bracketed = [
        ("(", format_scalar_inline(v), ")") if " " in format_scalar(v) else format_scalar_inline(v)
        for v in (first, second)
    ]
    return (bracketed[0], " · ", bracketed[1], " = ", format_scalar_inline(first * second))

"""The text of the arithmetic behind a probability or an independence in a small model."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from math import prod

from semigraphoid.core.event import And, Equals, Event
from semigraphoid.core.statement import Statement
from semigraphoid.distributions.algebra.scalars import Value, format_scalar
from semigraphoid.distributions.discrete.events import (
    CERTAIN,
    collect_event_variables,
    split_conjuncts,
)
from semigraphoid.distributions.discrete.expansions import EventSum
from semigraphoid.distributions.discrete.witnesses import Cell
from semigraphoid.distributions.results.formatting import (
    format_event,
    format_intervention,
    format_probability,
    format_scalar_inline,
    format_variables,
)
from semigraphoid.document import (
    Block,
    Formula,
    Grid,
    Indented,
    InlineContent,
    ItemList,
    Name,
    Paragraph,
    join_items,
)
from semigraphoid.document.summation import format_summation

_MAX_DISPLAYED_NUMBER_COUNT = 48
_MAX_NUMBERS_PER_LINE = 8
_DECIMAL_SCALE = 10**12


class NumberFormatter:
    """Formats decimals if all `inputs` terminate and one has fifths, as typed decimals do."""

    def __init__(self, inputs: Iterable[Value]) -> None:
        values = list(inputs)
        self._uses_decimals = all(map(_is_short_decimal, values)) and any(
            isinstance(value, Fraction) and value.denominator % 5 == 0 for value in values
        )

    def format_value(self, value: Value) -> str | Formula:
        """Return `value` without rounding, unless it is a float."""
        if self._uses_decimals and isinstance(value, Fraction) and _is_short_decimal(value):
            return f"{Decimal(value.numerator) / value.denominator:f}"
        return format_scalar_inline(value)

    def format_product(self, values: Sequence[Value]) -> InlineContent:
        """Return `values` in the form `1/2 · (1 - p)`."""
        return join_items((self._format_operand(value, " ") for value in values), " · ") or "1"

    def format_sum(self, products: Sequence[Sequence[Value]]) -> InlineContent:
        """Return `products` in the form `1/2 · 1/3 + 1/2 · 1/4`."""
        return join_items(map(self.format_product, products), " + ") or "0"

    def format_quotient(self, numerator: Value, denominator: Value) -> InlineContent:
        """Return the two values in the form `(1/4) / (1/2)`."""
        operands = (self._format_operand(value, " /*") for value in (numerator, denominator))
        return join_items(operands, " / ")

    def _format_operand(self, value: Value, operators: str) -> InlineContent:
        content = self.format_value(value)
        text = content if isinstance(content, str) else format_scalar(value)
        return ("(", content, ")") if any(sign in text for sign in operators) else content


def _is_short_decimal(value: Value) -> bool:
    return isinstance(value, (int, Fraction)) and _DECIMAL_SCALE % value.denominator == 0


def build_cell_grid(statement: Statement, cells: Sequence[Cell]) -> Grid:
    """Return both sides of the equation of `statement` in each of `cells`."""
    formatter = NumberFormatter(cell.xyz for cell in cells)
    names = list(cells[0].values)
    xyz, z, xz, yz = (
        format_probability(format_variables(name for name in names if name not in omitted_names))
        for omitted_names in ((), statement.x | statement.y, statement.y, statement.x)
    )

    def format_side(*values: Value) -> InlineContent:
        result = formatter.format_value(prod(values))
        return (formatter.format_product(values), " = ", result) if len(values) > 1 else result

    rows = [
        [
            *cell.values.values(),
            format_side(cell.xyz, cell.z) if statement.given else format_side(cell.xyz),
            format_side(cell.xz, cell.yz),
        ]
        for cell in cells
    ]
    return Grid([*map(Name, names), (xyz, " ", z) if statement.given else xyz, (xz, " ", yz)], rows)


def describe_probability(
    event: Event, given: Event, do: Event, sums: Sequence[EventSum]
) -> Iterator[Block]:
    """Yield the calculation of P(`event` | `given`, do(`do`)).

    `sums` expand the conjunction of `event` and `given` and, unless it is certain, `given`.
    """
    joint_sum = sums[0]
    formatter = NumberFormatter(chain.from_iterable(p for s in sums for p in s.products))
    has_arithmetic = sum(map(len, joint_sum.products)) > 1 and event != CERTAIN
    if given == CERTAIN and not has_arithmetic:
        return
    if isinstance(event, Equals) and _is_table_entry(event, given, joint_sum):
        yield Paragraph("This is an entry of the table of ", Name(event.variable), ".")
        return
    conjunction = And(tuple(dict.fromkeys(split_conjuncts(And((event, given))))))
    events = [event] if given == CERTAIN else [conjunction, given]
    terms = [format_probability(format_event(part), format_intervention(do)) for part in events]
    if given != CERTAIN:
        is_inverse = _has_descendant_in_condition(event, given, joint_sum)
        rule = "Bayes' rule" if is_inverse else "the definition of conditional probability"
        quotient = formatter.format_quotient(joint_sum.total, sums[1].total)
        yield Paragraph(f"By {rule}, it is ", join_items(terms, " / "), " = ", quotient, ".")
    if any(sum(map(len, s.products)) > _MAX_DISPLAYED_NUMBER_COUNT for s in sums):
        return
    if not joint_sum.factors:
        if do == CERTAIN and any(len(s.products) > 1 for s in sums):
            yield Paragraph("Adding the rows of the table:")
            yield ItemList(
                [
                    (term, " = ", _format_row_sum(event_sum, formatter))
                    for term, event_sum in zip(terms, sums, strict=True)
                ]
            )
        return
    omission = ", without the tables of the variables that are set" * (do != CERTAIN)
    yield Paragraph(f"By the factorisation of the network{omission}:")
    for term, part, event_sum in zip(terms, events, sums, strict=True):
        formula = Paragraph(term, " = ", _format_factorisation(part, event_sum))
        yield Indented([formula, ItemList(list(_iter_product_lines(event_sum, formatter)))])


def _is_table_entry(event: Equals, given: Event, joint_sum: EventSum) -> bool:
    """Return whether `given` assigns exactly the parents of the variable of `event`."""
    names = collect_event_variables(given)
    return names <= joint_sum.fixed.keys() and any(
        factor.variable == event.variable and names == set(factor.parents)
        for factor in joint_sum.factors
    )


def _has_descendant_in_condition(event: Event, given: Event, joint_sum: EventSum) -> bool:
    names, descendants = collect_event_variables(event), set[str]()
    for factor in joint_sum.factors:
        if not (names | descendants).isdisjoint(factor.parents):
            descendants.add(factor.variable)
    return not descendants.isdisjoint(collect_event_variables(given))


def _format_row_sum(event_sum: EventSum, formatter: NumberFormatter) -> InlineContent:
    total = formatter.format_value(event_sum.total)
    if len(event_sum.products) < 2:
        return total
    return formatter.format_sum(event_sum.products), " = ", total


def _format_factorisation(event: Event, event_sum: EventSum) -> InlineContent:
    def format_names(names: Iterable[str]) -> InlineContent:
        return join_items(
            (Name(name), f" = {event_sum.fixed[name]}" if name in event_sum.fixed else "")
            for name in names
        )

    terms = [
        format_probability(format_names([factor.variable]), format_names(factor.parents))
        for factor in event_sum.factors
    ]
    if event_sum.summed:
        terms.insert(0, format_summation(event_sum.summed))
    restriction = (", restricted to ", format_event(event)) if event_sum.is_restricted else ""
    return join_items(terms, " ") or "1", restriction


def _iter_product_lines(event_sum: EventSum, formatter: NumberFormatter) -> Iterator[InlineContent]:
    products, total = event_sum.products, formatter.format_value(event_sum.total)
    number_count = sum(map(len, products))
    if number_count < 2:
        yield "= ", total
    elif number_count <= _MAX_NUMBERS_PER_LINE:
        yield "= ", formatter.format_sum(products), " = ", total
    else:
        for index, values in enumerate(products):
            yield "+ " if index else "= ", formatter.format_product(values)
        yield "= ", total

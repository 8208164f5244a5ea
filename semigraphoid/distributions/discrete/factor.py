"""The conditional probability table of one variable."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from math import prod
from operator import getitem

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name
from semigraphoid.distributions.algebra.evaluation import Weight, evaluate_weights
from semigraphoid.distributions.algebra.floats import format_sum_advice
from semigraphoid.distributions.algebra.scalars import (
    Value,
    divide_values,
    format_scalar,
    is_negative,
)
from semigraphoid.distributions.discrete.complements import are_synonyms, complete_binary_states
from semigraphoid.distributions.discrete.events import (
    States,
    build_event,
    format_event_text,
    format_row,
)
from semigraphoid.distributions.validation import require_distinct
from semigraphoid.util.arguments import require_ordered
from semigraphoid.util.truncation import format_truncated

RowSpec = tuple[object, Sequence[object], Weight]
FactorSpec = tuple[str, Sequence[str], Iterable[RowSpec]]


@dataclass(frozen=True)
class Factor:
    """P(variable | parents). `rows` maps the parents' values to one probability for each state."""

    variable: str
    parents: tuple[str, ...]
    states: tuple[str, ...]
    rows: Mapping[tuple[str, ...], tuple[Value, ...]]

    @staticmethod
    def from_joint(
        variable: str,
        parents: Sequence[str],
        states: States,
        joint: Mapping[tuple[str, ...], Value],
    ) -> Factor:
        """Return P(`variable` | `parents`). A key of `joint` has the parents' values first."""
        rows = {}
        positions = [{state: index for index, state in enumerate(states[p])} for p in parents]
        keys = {row[:-1] for row in joint}
        for key in sorted(keys, key=lambda key: list(map(getitem, positions, key, strict=False))):
            weights = [joint.get((*key, state), 0) for state in states[variable]]
            total = sum(weights)
            rows[key] = tuple(divide_values(weight, total) for weight in weights)
        return Factor(variable, tuple(parents), tuple(states[variable]), rows)

    def get_entry(self, values: Mapping[str, str]) -> Value:
        """Return the probability for `values`, which assigns the variable and its parents."""
        row = self.rows[tuple(values[parent] for parent in self.parents)]
        return row[self.states.index(values[self.variable])]

    def count_missing_rows(self, states: States) -> int:
        """Return the number of combinations of the parents' `states` that have no row."""
        return prod(len(states[parent]) for parent in self.parents) - len(self.rows)

    def format_row_name(self, key: Sequence[str]) -> str:
        """Return the row `key` in the form `P(B | A = 0)`, for an error message."""
        values = dict(zip(self.parents, key, strict=True))
        condition = format_event_text(build_event(values))
        return f"P({quote_name(self.variable)}{' | ' * bool(condition)}{condition})"


def build_factors(blocks: Iterable[FactorSpec]) -> list[Factor]:
    """Return a factor for each (variable, parents, rows) in `blocks`.

    A missing entry is zero, except that of a binary variable it is the other's complement.
    """
    blocks = [
        (variable, tuple(require_ordered(parents, "parents")), list(rows))
        for variable, parents, rows in blocks
    ]
    weights = (weight for _, _, rows in blocks for _, _, weight in rows)
    values = iter(evaluate_weights(weights, {variable for variable, _, _ in blocks}))
    states_as_parent: dict[str, dict[str, None]] = {}
    for _, parents, rows in blocks:
        for _, key, _ in rows:
            for parent, state in zip(parents, key, strict=False):
                states_as_parent.setdefault(parent, {})[str(state)] = None
    factors = []
    for variable, parents, rows in blocks:
        cells: dict[tuple[str, ...], Value] = {}
        for state, key, _ in rows:
            cell = (*map(str, require_ordered(key, "parents' values")), str(state))
            if cell in cells:
                row_label = format_row([state]) + f" | {format_row(key)}" * bool(key)
                raise InputError(f"The row {row_label} of {quote_name(variable)} is given twice.")
            cells[cell] = next(values)
        states = tuple(dict.fromkeys(cell[-1] for cell in cells))
        keys = dict.fromkeys(cell[:-1] for cell in cells)
        if len(states) == 1 and any(weight - 1 for weight in cells.values()):
            states = complete_binary_states(states[0], states_as_parent.get(variable, ()))
        if len(states) == 2:
            _reject_synonyms(variable, states, cells)
            for (*key, state), weight in list(cells.items()):
                if not is_negative(1 - weight):
                    cells.setdefault((*key, states[state == states[0]]), 1 - weight)
        table = {key: tuple(cells.get((*key, state), 0) for state in states) for key in keys}
        factors.append(Factor(variable, tuple(parents), states, table))
    return factors


def _reject_synonyms(
    variable: str, states: Sequence[str], cells: Mapping[tuple[str, ...], Value]
) -> None:
    """Raise `InputError` if one of the two `states` would be the complement of its synonym."""
    if are_synonyms(*states) and any(
        weight != 1 and (*key, states[state == states[0]]) not in cells
        for (*key, state), weight in cells.items()
    ):
        first, second = map(quote_name, states)
        raise InputError(
            f"The values {first} and {second} of {quote_name(variable)} are synonyms. For one "
            "value, use one spelling; for two values, write the entries of both."
        )


def validate_factor_shape(factor: Factor, states: States) -> None:
    """Raise `InputError` if the parents, states or rows of `factor` do not match `states`."""
    name = quote_name(factor.variable)
    parent_count, state_count = len(factor.parents), len(factor.states)
    if len(set(factor.parents)) < parent_count or len(set(factor.states)) < state_count:
        require_distinct(factor.parents, f"{name} has the parent {{}} twice.")
        require_distinct(factor.states, f"{name} has the value {{}} twice.")
    if not factor.states:
        raise InputError(f"The table of {name} is empty.")
    for parent in factor.parents:
        if parent not in states:
            raise InputError(
                f"{quote_name(parent)} is a parent of {name}, but has no table of its own."
            )
    for key, row in factor.rows.items():
        if len(key) != parent_count:
            raise InputError(
                f"A row of the table of {name} needs one value for each parent: "
                f"expected {parent_count}, got {len(key)}."
            )
        if len(row) != state_count:
            raise InputError(f"{factor.format_row_name(key)} needs one probability for each value.")
    for parent, column in zip(factor.parents, zip(*factor.rows, strict=True), strict=False):
        if unknown := set(column).difference(states[parent]):
            raise InputError(
                f"The table of {name} has {quote_name(parent)} = {min(map(str, unknown))}, but the "
                f"values of {quote_name(parent)} are "
                f"{format_truncated(map(quote_name, states[parent]))}."
            )


def validate_rounded_factor(factor: Factor) -> None:
    """Raise `InputError` if a row of `factor` is no distribution, even allowing for rounding."""
    for key, row in factor.rows.items():
        if not (0 < float(sum(row)) < 2 and min(map(float, row)) >= 0):
            raise InputError(
                f"{factor.format_row_name(key)} is no distribution, even when rounded."
            )


def convert_to_exact_factors(factors: Sequence[Factor], states: States) -> list[Factor]:
    """Return `factors` with exact entries. Each row must be present, and be a distribution."""
    weights = (p for factor in factors for row in factor.rows.values() for p in row)
    values = iter(evaluate_weights(weights, states))
    exact = [
        replace(f, rows={key: tuple(islice(values, len(row))) for key, row in f.rows.items()})
        for f in factors
    ]
    for factor in exact:
        for key in product(*(states[parent] for parent in factor.parents)):
            if key not in factor.rows:
                raise InputError(
                    f"{factor.format_row_name(key)} is missing; its entries must sum to 1."
                )
            if any(map(is_negative, factor.rows[key])):
                raise InputError(f"{factor.format_row_name(key)} has a negative entry.")
            if (total := sum(factor.rows[key])) != 1:
                raise _build_row_sum_error(factor, key, total)
    return exact


def _build_row_sum_error(factor: Factor, key: Sequence[str], total: Value) -> InputError:
    row_name = factor.format_row_name(key)
    if len(factor.states) > 1 or is_negative(1 - total):
        return InputError(
            f"{row_name} sums to {format_scalar(total)}, not to 1.{format_sum_advice(total)}"
        )
    name = quote_name(factor.variable)
    entry = f"P({name} = VALUE{row_name.removeprefix(f'P({name}')}"
    return InputError(
        f"{row_name} has only the value {quote_name(factor.states[0])}, and the other value of "
        f"{name} is unknown. Name it in one more entry: {entry} = {format_scalar(1 - total)}."
    )

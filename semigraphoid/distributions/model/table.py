"""A joint table of exact probabilities."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import isfinite
from typing import Any

from semigraphoid.answers.answer import to_json_value
from semigraphoid.core.errors import InputError
from semigraphoid.core.event import And, Event
from semigraphoid.core.limits import DEFAULT_MAX_LIST_LENGTH
from semigraphoid.core.names import quote_name
from semigraphoid.core.rules import GRAPHOID, SEMIGRAPHOID, Axioms
from semigraphoid.core.statement import Determination, Statement
from semigraphoid.distributions.algebra.evaluation import Weight, evaluate_weights
from semigraphoid.distributions.algebra.floats import format_sum_advice, recover_exact_value
from semigraphoid.distributions.algebra.scalars import (
    Value,
    clear_denominators,
    divide_values,
    format_scalar,
    is_negative,
    is_symbolic,
)
from semigraphoid.distributions.discrete.complements import complete_binary_states
from semigraphoid.distributions.discrete.events import (
    CERTAIN,
    EventLike,
    build_zero_probability_error,
    format_row,
    resolve_event,
)
from semigraphoid.distributions.discrete.joint_weights import JointWeights, RowLayout
from semigraphoid.distributions.model.distribution import DiscreteDistribution
from semigraphoid.distributions.results.explanations import CellExplanation
from semigraphoid.distributions.results.formatting import (
    build_truncation_note,
    format_scalar_inline,
)
from semigraphoid.distributions.validation import match_labels, require_distinct
from semigraphoid.document import Document, Grid, Name, Paragraph, format_count
from semigraphoid.util.arguments import explain_wrong_arguments, require_ordered
lazy from semigraphoid.distributions.discrete.expansions import EventSum, expand_table_event
lazy from semigraphoid.distributions.results.determination import DiscreteDetermination

type Row = Sequence[object]

_MAX_EVIDENCE_CELL_COUNT = 20_000
_BINARY_STATE_PAIRS = (("0", "1"), ("true", "false"))
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")


class Table(DiscreteDistribution):
    """A joint table, from each row of values to its weight. Missing rows are zero.

    Weights that are all whole numbers are counts. Others are exact, may hold symbols, and must sum
    to 1. With symbols, a statement holds if it does for all their values. A float stands for the
    short decimal or fraction that it rounds, so `0.1 * 0.7` is 7/100; any other is refused.
    `rows` may be a pandas Series, such as `frame.value_counts()`.

    >>> table = Table(["A", "B"], {(0, 0): "p*q", (0, 1): "p*(1-q)", (1, 0): "1-p"})
    >>> print(table.probability("B = 1", given="A = 0").value)
    1 - q
    """

    @explain_wrong_arguments
    def __init__(
        self, variables: Iterable[str], rows: Mapping[Any, Weight] | Iterable[tuple[Any, Weight]]
    ) -> None:
        require_ordered(variables, "variables")
        names = [variables] if isinstance(variables, str) else list(map(str, variables))
        require_distinct(names, "The variable {} is listed twice.")
        pairs = _list_weighted_rows(names, rows)
        if not (names and pairs):
            raise InputError("A table needs at least one variable and one row.")
        # A scalar key is a row of length 1.
        keys = [key if isinstance(key, (tuple, list)) else (key,) for key, _ in pairs]
        entries = evaluate_weights((_recover_exact_weight(weight) for _, weight in pairs), names)
        if len(names) == len(keys) == len(keys[0]) == 1 and _is_proper_probability(entries[0]):
            state = str(keys[0][0])
            for other_state in set(complete_binary_states(state)) - {state}:
                keys.append((other_state,))
                entries.append(1 - entries[0])
        layout, packed = _pack_rows(names, keys)
        weights = _convert_to_weights(keys, entries)
        self.states = layout.states
        self.joint_weights = JointWeights(
            layout, {r: w for r, w in zip(packed, weights, strict=True) if w}
        )

    @classmethod
    def from_joint_weights(cls, joint: JointWeights) -> Table:
        """Return the table of `joint`, without validation."""
        table = cls.__new__(cls)
        table.states, table.joint_weights = joint.layout.states, joint
        return table

    @cached_property
    def rows(self) -> Mapping[tuple[str, ...], Value]:
        """The probability of each row, unless it is zero."""
        return self.joint_weights.compute_probabilities(self.variables)

    @cached_property
    def symbolic(self) -> bool:
        return any(map(is_symbolic, self.joint_weights.weights.values()))

    @property
    def known_axioms(self) -> Axioms:
        return GRAPHOID if self.joint_weights.is_positive else SEMIGRAPHOID

    def satisfies(self, statement: Statement) -> bool:
        return next(self.joint_weights.iter_failing_cells(statement), None) is None

    def justify(self, statement: Statement) -> CellExplanation:
        cell = self.joint_weights.find_failing_cell(statement)
        table = self._get_evidence_table() if cell else None
        determined_side = None if cell else self.joint_weights.find_determined_side(statement)
        return CellExplanation(
            statement,
            cell is None,
            statement,
            self.symbolic,
            cell,
            table,
            determined_side,
            self.joint_weights,
        )

    def justify_determination(self, function: Determination) -> DiscreteDetermination:
        explanation = super().justify_determination(function)
        return (
            explanation if explanation else replace(explanation, table=self._get_evidence_table())
        )

    def _get_evidence_table(self) -> Table | None:
        """Return this table if it is small and numeric, so that a JSON record can include it."""
        is_small = len(self.joint_weights.weights) * len(self.states) <= _MAX_EVIDENCE_CELL_COUNT
        return self if is_small and not self.symbolic else None

    def given(self, event: EventLike) -> Table:
        condition = resolve_event(event, self.states)
        joint = self.joint_weights.restrict_to_event(condition)
        if not joint.total:
            raise build_zero_probability_error(condition)
        return Table.from_joint_weights(joint)

    def compute_joint(self, variables: Sequence[str]) -> JointWeights:
        return self.joint_weights

    def _compute_probability(self, event: Event, given: Event, do: Event) -> Value:
        if do != CERTAIN:
            raise InputError(
                "`do` needs a network: a table, which is also what `let … given` makes, does not "
                "say which variable causes which. Ask a network, or condition with `given`."
            )
        if not (condition := self.joint_weights.compute_event_weight(given)):
            raise build_zero_probability_error(given)
        return divide_values(
            self.joint_weights.compute_event_weight(And((event, given))), condition
        )

    def _expand_event(self, event: Event, do: Event = CERTAIN) -> EventSum | None:
        return expand_table_event(self.joint_weights, event)

    def _iter_parameters(self) -> Iterable[Value]:
        return self.rows.values()

    def to_json(self) -> dict[str, Any]:
        distinct = {value for values in self.states.values() for value in values}
        typed = {value: int(value) if _INTEGER.fullmatch(value) else value for value in distinct}
        return {
            "variables": list(self.variables),
            "rows": [list(map(typed.__getitem__, row)) for row in self.rows],
            "probabilities": list(map(to_json_value, self.rows.values())),
        }

    def document(self) -> Document:
        rows = [
            [*row, format_scalar_inline(p)]
            for row, p in list(self.rows.items())[:DEFAULT_MAX_LIST_LENGTH]
        ]
        return [
            Paragraph(f"A table with {format_count(len(self.rows), 'row')} above zero:"),
            Grid([*map(Name, self.variables), "probability"], rows),
            *build_truncation_note(len(rows), len(self.rows)),
        ]

    def _format_script(self, name: str) -> tuple[str, Iterable[str]]:
        rows, first = dict(self.rows), next(iter(self.rows))
        # A state of probability zero needs a row, or the definition would lose it.
        for index, column in enumerate(map(set, zip(*self.rows, strict=True))):
            absent_values = (
                value for value in self.states[self.variables[index]] if value not in column
            )
            rows |= {(*first[:index], value, *first[index + 1 :]): 0 for value in absent_values}
        head = f"table {name} ({', '.join(map(quote_name, self.variables))})"
        return head, (f"{format_row(row)}: {format_scalar(p)}" for row, p in rows.items())


def _list_weighted_rows(names: Sequence[str], rows: Any) -> list[tuple[Any, Weight]]:
    """Return the pairs (row, weight) of `rows`. The levels of a Series are matched with `names`."""
    if hasattr(rows, "columns"):
        raise InputError(
            "`rows` must map each row to its weight, and cannot be a frame. For observations, pass "
            "`frame.value_counts()`; for a column of weights, `frame.set_index(variables)[column]`."
        )
    if hasattr(rows, "iloc") and rows.index.nlevels == len(names) > 1:
        rows = rows.reorder_levels(match_labels(names, rows.index.names, "index levels"))
    return list(rows.items() if hasattr(rows, "items") else rows)


def _is_proper_probability(entry: Value) -> bool:
    """Return whether `entry` can lie strictly between 0 and 1, and so is no count."""
    return all(value and not is_negative(value) for value in (entry, 1 - entry))


def _pack_rows(names: Sequence[str], keys: Sequence[Row]) -> tuple[RowLayout, list[int]]:
    for key in keys:
        if len(key) != len(names):
            raise InputError(
                f"The row {format_row(key)} has {format_count(len(key), 'value')}, "
                f"but the table has {format_count(len(names), 'variable')}."
            )
    columns = dict(zip(names, zip(*keys, strict=True), strict=True))
    labels = {name: {v: str(v) for v in dict.fromkeys(columns[name])} for name in names}
    layout = RowLayout({name: _infer_states(labels[name].values()) for name in names})
    fields = []
    for name, column in columns.items():
        codes = layout.get_codes(name)
        fields.append(
            map({v: codes[label] for v, label in labels[name].items()}.__getitem__, column)
        )
    packed = list(map(sum, zip(*fields, strict=True)))
    if len(set(packed)) < len(packed):
        repeated = Counter(packed).most_common(1)[0][0]
        raise InputError(f"The row {format_row(keys[packed.index(repeated)])} is given twice.")
    return layout, packed


def _infer_states(values: Iterable[str]) -> tuple[str, ...]:
    """Return the distinct `values`: sorted if all are integers, and otherwise in row order.

    Missing rows are zero, so a variable that is always 0 or always true has the other value too.
    """
    states = tuple(dict.fromkeys(values))
    if len(states) == 1:
        return next((pair for pair in _BINARY_STATE_PAIRS if states[0] in pair), states)
    return tuple(sorted(states, key=int)) if all(map(_INTEGER.fullmatch, states)) else states


def _recover_exact_weight(weight: Weight) -> Weight:
    """Return the number that a float `weight` was computed from, and any other weight as it is."""
    if not isinstance(weight, float) or not isfinite(weight):
        return weight
    if (fraction := recover_exact_value(weight)) is None:
        raise InputError(
            f"The entry {float(weight)!r} is a rounded float, and a table decides independence "
            "exactly, so rounding error would look like dependence. Pass counts, Fractions, or "
            "strings such as '1/3'. To take its digits as exact, pass it as a string."
        )
    return fraction


def _convert_to_weights(keys: Sequence[Row], entries: Sequence[Value]) -> list[Value]:
    weights, denominator = clear_denominators(entries)
    for key, entry in zip(keys, weights if isinstance(denominator, int) else entries, strict=True):
        if is_negative(entry):
            raise InputError(f"The row {format_row(key)} has a negative entry.")
    total = sum(weights)
    if denominator == 1 and all(isinstance(weight, int) for weight in weights):
        if not total:
            raise InputError("The counts of a table cannot all be zero.")
    elif total != denominator:
        entry_sum = divide_values(total, denominator)
        raise InputError(
            f"The entries sum to {format_scalar(entry_sum)}, not to 1."
            + (
                format_sum_advice(entry_sum)
                or " Only entries that are all whole numbers are taken as counts."
            )
        )
    return weights

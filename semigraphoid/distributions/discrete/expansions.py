"""Expands probabilities of a small model into the numbers of a calculation by hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod

from semigraphoid.core.event import Equals, Event
from semigraphoid.core.statement import Statement
from semigraphoid.distributions.algebra.scalars import Value, divide_values
from semigraphoid.distributions.discrete.events import (
    States,
    collect_event_variables,
    split_conjuncts,
    split_restrictions,
)
from semigraphoid.distributions.discrete.factor import Factor
from semigraphoid.distributions.discrete.joint_weights import JointWeights, RowLayout
from semigraphoid.distributions.discrete.witnesses import Cell

_MAX_ROW_COUNT = 64
_MAX_FACTOR_COUNT = 8
_MAX_CELL_COUNT = 32


@dataclass(frozen=True)
class EventSum:
    """The probability of an event as a sum of nonzero `products`.

    In a table, a product is the entry of one row. In a network, it has one entry of each of
    `factors`, at the `fixed` values and at one combination of values of the `summed` variables.
    `is_restricted` says that the event excludes some of those combinations.
    """

    products: Sequence[tuple[Value, ...]]
    factors: Sequence[Factor] = ()
    fixed: Mapping[str, str] = field(default_factory=dict)
    summed: Sequence[str] = ()
    is_restricted: bool = False

    @property
    def total(self) -> Value:
        """The probability of the event."""
        return sum(map(prod, self.products))


def expand_table_event(joint: JointWeights, event: Event) -> EventSum | None:
    """Return the rows of `joint` in which `event` occurs, or None if `joint` is large."""
    if len(joint.weights) > _MAX_ROW_COUNT:
        return None
    weights = joint.restrict_to_event(event).weights.values()
    return EventSum([(divide_values(weight, joint.total),) for weight in weights])


def expand_network_event(
    factors: Sequence[Factor], states: States, event: Event, do: Event
) -> EventSum | None:
    """Return the truncated factorisation of P(`event` | do(`do`)) over the ancestors of `event`.

    `factors` are in topological order. The result is None if the sum is large or lacks a row.
    """
    if len(factors) > _MAX_FACTOR_COUNT:
        return None
    interventions = {
        name: states[name][index] for name, (index,) in split_restrictions(do, states)[0].items()
    }
    names = set(collect_event_variables(event))
    for factor in reversed(factors):
        if factor.variable in names and factor.variable not in interventions:
            names.update(factor.parents)
    ancestral_factors = [factor for factor in factors if factor.variable in names]
    used_factors = [f for f in ancestral_factors if f.variable not in interventions]
    equalities = (part for part in split_conjuncts(event) if isinstance(part, Equals))
    fixed = {part.variable: str(part.value) for part in equalities} | interventions
    summed = [factor.variable for factor in used_factors if factor.variable not in fixed]
    if prod(len(states[name]) for name in summed) > _MAX_ROW_COUNT or any(
        factor.count_missing_rows(states) for factor in used_factors
    ):
        return None
    layout = RowLayout({f.variable: tuple(states[f.variable]) for f in ancestral_factors})
    fixed_row = sum(layout.get_codes(name)[fixed[name]] for name in names if name in fixed)
    rows = [fixed_row + row for row in _list_rows(layout, summed)]
    selected_rows = JointWeights(layout, dict.fromkeys(rows, 1)).restrict_to_event(event).weights
    assignments = (layout.decode_row(row, names) for row in selected_rows)
    products = (tuple(f.get_entry(values) for f in used_factors) for values in assignments)
    is_restricted = len(selected_rows) < len(rows)
    return EventSum(list(filter(all, products)), used_factors, fixed, summed, is_restricted)


def list_cells(joint: JointWeights, statement: Statement) -> list[Cell]:
    """Return each cell of `statement` whose condition is possible, or none if there are many."""
    layout, sides = joint.layout, (statement.x, statement.y, statement.given)
    x, y, z = ([name for name in layout.states if name in side] for side in sides)
    cell_count = prod(len(layout.states[name]) for name in x + y + z)
    if statement.trivial or cell_count > _MAX_CELL_COUNT or len(joint.weights) > _MAX_ROW_COUNT:
        return []
    masks = [layout.get_mask(names) for names in (x + y + z, z, x + z, y + z)]
    cells = []
    for row in _list_rows(layout, z + x + y):
        weights = (joint.compute_marginal(mask).get(row & mask, 0) for mask in masks)
        probabilities = (divide_values(weight, joint.total) for weight in weights)
        cells.append(Cell(layout.decode_row(row, x + y + z), *probabilities))
    return [cell for cell in cells if cell.z]


def _list_rows(layout: RowLayout, names: Sequence[str]) -> list[int]:
    """Return the packed row of each combination of values of `names`; the last varies fastest."""
    return list(map(sum, product(*(layout.get_codes(name).values() for name in names))))

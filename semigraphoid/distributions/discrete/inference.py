"""Exact inference in a discrete network, by variable elimination.

Barren nodes are pruned: only the ancestors of a query's variables matter, since the other tables
sum to 1. An event on one variable restricts its axis. Any other event becomes a circuit of
auxiliary binary variables, so that no table over all of its variables is built. `do` replaces a
variable's table by its forced value. Exact tables are scaled to integers, and the scale cancels in
the result.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import filterfalse, product
from math import prod
from typing import Any

import numpy as np

from semigraphoid.core.errors import InputError
from semigraphoid.core.event import And, Comparison, Equals, Event, Not, fold_event
from semigraphoid.distributions.algebra.scalars import Value, clear_denominators, divide_values
from semigraphoid.distributions.discrete.elimination_order import CliqueTree
from semigraphoid.distributions.discrete.events import (
    CERTAIN,
    States,
    build_zero_probability_error,
    collect_event_variables,
    format_event_text,
    split_restrictions,
)
from semigraphoid.distributions.discrete.factor import Factor
from semigraphoid.distributions.discrete.joint_weights import JointWeights, RowLayout
from semigraphoid.distributions.discrete.variable_elimination import (
    Array,
    Term,
    check_cell_count,
    contract_terms,
    get_axis_id,
)

# Floats underflow below 1e-308, so a smaller sum is recomputed with `Decimal`.
_UNDERFLOW_THRESHOLD = 1e-250
_WHOLE_AXIS = slice(None)
# Up to this many variables, all queries share one elimination order.
_MAX_VARIABLES_FOR_SHARED_ORDER = 2_000


class MissingRowError(InputError):
    """The answer depends on a row that a loaded or fitted table does not have."""


@dataclass(frozen=True)
class _FactorArray:
    """A factor as an array. A missing row is uniform, and flagged in `missing_rows`.

    `always_possible_states` holds the indices of the states that are positive in every row.
    """

    term: Term
    missing_rows: Array
    always_possible_states: frozenset[int]


class Inference:
    """Answers probability queries on the network with these `factors` and `states`."""

    def __init__(self, factors: Sequence[Factor], states: States, exact: bool) -> None:
        self.states = states
        self.dtype: type = object if exact else float
        self.axes = {name: get_axis_id(index) for index, name in enumerate(states)}
        self.factors = {self.axes[factor.variable]: factor for factor in factors}
        self.sizes = {axis_id: len(factor.states) for axis_id, factor in self.factors.items()}
        self.families = {
            axis_id: self.get_scope(f.parents) + axis_id for axis_id, f in self.factors.items()
        }
        factor_axes: dict[str, list[str]] = {axis_id: [] for axis_id in self.factors}
        for axis_id, family in self.families.items():
            for member in family:
                factor_axes[member].append(axis_id)
        self.factor_axes_by_axis = {
            member: "".join(owners) for member, owners in factor_axes.items()
        }
        families = list(self.families.values())
        self.tree = (
            CliqueTree(families, self.sizes)
            if len(families) <= _MAX_VARIABLES_FOR_SHARED_ORDER
            else None
        )
        self.incomplete_axes = {
            axis_id for axis_id, factor in self.factors.items() if factor.count_missing_rows(states)
        }
        self.constant_axes = {axis_id for axis_id, size in self.sizes.items() if size == 1}
        self._factor_arrays: dict[str, _FactorArray] = {}

    def get_scope(self, names: Iterable[str]) -> str:
        """Return the axes of the variables `names`."""
        return "".join(map(self.axes.__getitem__, names))

    def find_ancestors(self, start: str, intervened_axes: Iterable[str]) -> set[str]:
        """Return `start` and its ancestors, without passing through `intervened_axes`."""
        visited, frontier = set(intervened_axes), set(start)
        while frontier := frontier - visited:
            visited |= frontier
            frontier = set("".join(map(self.families.__getitem__, frontier)))
        return visited.difference(intervened_axes)

    def compute_probability(self, event: Event, given: Event, do: Event) -> Value:
        """Return P(`event` | `given`, do(`do`))."""
        interventions = {} if do is CERTAIN else self._resolve_interventions(do)
        allowed_states, compound = split_restrictions(event, self.states)
        if len(allowed_states) == 1 and not compound:
            weights = _Query(self, allowed_states, given, interventions).compute_weights()
            return divide_values(
                sum(map(weights.__getitem__, *allowed_states.values(), strict=False)), sum(weights)
            )
        names = collect_event_variables(event)
        # Both sums run over the same tables, so that their scales cancel.
        if not (total := _Query(self, names, given, interventions).compute_total()):
            raise build_zero_probability_error(given, bool(interventions))
        probability = divide_values(
            _Query(self, names, And((given, event)), interventions).compute_total(), total
        )
        return probability if self.dtype is object else min(float(probability), 1.0)

    def compute_joint_weights(self, names: Sequence[str], given: Event = CERTAIN) -> JointWeights:
        """Return weights proportional to the joint distribution of `names` given `given`."""
        check_cell_count(prod(len(self.states[name]) for name in names), object)
        layout = RowLayout({name: tuple(self.states[name]) for name in names})
        weights = _Query(self, names, given, {}).compute_weights()
        return JointWeights(
            layout, {r: w for r, w in zip(layout.iter_rows(), weights, strict=True) if w}
        )

    def _resolve_interventions(self, do: Event) -> dict[str, int]:
        allowed, compound_events = split_restrictions(do, self.states)
        if compound_events or any(len(positions) != 1 for positions in allowed.values()):
            raise InputError(
                f"`do` sets each of its variables to one value, and "
                f"{format_event_text(do)} does not."
            )
        return {self.axes[name]: positions[0] for name, positions in allowed.items()}

    def get_factor_array(self, axis_id: str) -> _FactorArray:
        """Return the factor of `axis_id` as an array, which is built on first use."""
        if axis_id not in self._factor_arrays:
            factor = self.factors[axis_id]
            shape = [self.sizes[other] for other in self.families[axis_id]]
            check_cell_count(prod(shape), object)
            keys = list(product(*(self.states[parent] for parent in factor.parents)))
            uniform = (1 / shape[-1],) * shape[-1]
            entries = [p for key in keys for p in factor.rows.get(key, uniform)]
            if self.dtype is object:
                entries = clear_denominators(entries)[0]
            missing_rows = np.array([key not in factor.rows for key in keys]).reshape(shape[:-1])
            always_possible_states = frozenset(
                index for index in range(shape[-1]) if all(entries[index :: shape[-1]])
            )
            array: Array = np.array(entries, self.dtype).reshape(shape)
            self._factor_arrays[axis_id] = _FactorArray(
                (self.families[axis_id], array), missing_rows, always_possible_states
            )
        return self._factor_arrays[axis_id]


class _Query:
    """The terms relevant to the variables `names`, restricted to the event `given`."""

    def __init__(
        self,
        network: Inference,
        names: Iterable[str],
        given: Event,
        interventions: Mapping[str, int],
    ) -> None:
        self.network, self.query_scope, self.given = network, network.get_scope(names), given
        allowed, compound = split_restrictions(given, network.states)
        self.allowed = {network.axes[name]: positions for name, positions in allowed.items()}
        for axis_id, index in interventions.items():
            self.allowed[axis_id] = [index] if index in self.allowed.get(axis_id, [index]) else []
        self.is_possible = all(self.allowed.values())
        self.intervened = bool(interventions)
        self.observed = self.allowed.keys() - interventions
        compound_scope = "".join(
            network.get_scope(collect_event_variables(event)) for event in compound
        )
        self.relevant_axes = network.find_ancestors(
            self.query_scope + compound_scope + "".join(self.allowed), interventions
        )
        self.sizes = {axis_id: network.sizes[axis_id] for axis_id in self.relevant_axes}
        self.fixed = dict.fromkeys(network.constant_axes & self.relevant_axes, 0)
        for axis_id, positions in self.allowed.items():
            self.sizes[axis_id] = len(positions)
            if len(positions) == 1:
                self.fixed[axis_id] = positions[0]
        self.gates: list[Term] = []
        for event in compound if self.is_possible else ():
            axis_id, truth = fold_event(event, self._build_gate)
            self._add_gate(axis_id, truth)

    def compute_total(self) -> Value:
        """Return the sum over all axes of the product of the terms."""
        if not self.is_possible:
            return 0
        terms = self._build_terms(self.relevant_axes) + self.gates
        self._reject_missing_rows(self.relevant_axes, terms)
        total: Any = self._sum_terms(terms, "").item()
        return Fraction(total) if isinstance(total, (float, Decimal)) else total

    def compute_weights(self) -> list[Value]:
        """Return weights proportional to the query's joint distribution, in row-major order."""
        if not self.is_possible:
            raise build_zero_probability_error(self.given, self.intervened)
        # Factors disconnected from the query only scale the result, unless they are zero.
        get_factor_array, families = self.network.get_factor_array, self.network.families
        possibly_zero_axes = {
            axis_id
            for axis_id in self.observed
            if get_factor_array(axis_id).always_possible_states.isdisjoint(self.allowed[axis_id])
        }
        start = self.query_scope + "".join([scope for scope, _ in self.gates])
        connected_axes = possibly_zero_axes | self._find_connected_factors(
            start + "".join(map(families.__getitem__, possibly_zero_axes))
        )
        terms = self._build_terms(connected_axes) + self.gates
        weights = self._sum_terms(
            terms, "".join(filterfalse(self.fixed.__contains__, self.query_scope))
        )
        if not any(weights.flat):
            raise build_zero_probability_error(self.given, self.intervened)
        if self.network.incomplete_axes:
            self._reject_missing_rows(self._find_connected_factors(start), terms)
        if weights.dtype != self.network.dtype:
            weights = np.asarray(weights / weights.max(), float)
        if not self.allowed.keys().isdisjoint(self.query_scope):
            positions = list(map(self._get_allowed_indices, self.query_scope))
            shape = [self.network.sizes[axis_id] for axis_id in self.query_scope]
            restricted_weights, weights = weights, np.zeros(shape, self.network.dtype)
            weights[np.ix_(*positions)] = restricted_weights.reshape(list(map(len, positions)))
        return list(weights.ravel().tolist())

    def _find_connected_factors(self, start: str) -> set[str]:
        """Return the axes of the factors that are connected to `start` through unfixed axes."""
        if not self.fixed:
            return self.relevant_axes
        families, factor_axes = self.network.families, self.network.factor_axes_by_axis
        unreached_factors, visited, frontier = set(self.relevant_axes), set(self.fixed), set(start)
        while frontier := frontier - visited:
            visited |= frontier
            tables = unreached_factors.intersection(
                "".join(filter(None, map(factor_axes.get, frontier)))
            )
            unreached_factors -= tables
            frontier = set("".join(map(families.__getitem__, tables)))
        return self.relevant_axes - unreached_factors

    def _build_terms(self, owners: set[str]) -> list[Term]:
        network = self.network
        touched = set(
            "".join(map(network.factor_axes_by_axis.__getitem__, [*self.allowed, *self.fixed]))
        )
        return [
            self._restrict_term(*network.get_factor_array(axis_id).term)
            if axis_id in touched
            else network.get_factor_array(axis_id).term
            for axis_id in sorted(owners)
        ]

    def _sum_terms(self, terms: list[Term], keep: str) -> Array:
        weights = self._contract_terms(terms, keep, self.network.dtype)
        if (
            weights.dtype == float
            and max(weights.flat) < _UNDERFLOW_THRESHOLD
            and self._compute_support(terms, "")
        ):
            decimals = np.vectorize(Decimal, [object])
            return self._contract_terms([(s, decimals(array)) for s, array in terms], keep, object)
        return weights

    def _compute_support(self, terms: list[Term], keep: str) -> Array:
        """Return the boolean array of the cells over `keep` whose sum is positive."""
        return self._contract_terms([(s, array.astype(bool)) for s, array in terms], keep, bool)

    def _contract_terms(self, terms: list[Term], keep: str, dtype: type) -> Array:
        # The shared order does not include the auxiliary axes of gates.
        return contract_terms(
            terms, keep, self.sizes, dtype, None if self.gates else self.network.tree
        )

    def _reject_missing_rows(self, factor_axes: set[str], terms: list[Term]) -> None:
        """Raise `MissingRowError` if a missing row in `factor_axes` has positive weight."""
        network = self.network
        for axis_id in sorted(factor_axes & network.incomplete_axes):
            parents = network.families[axis_id][:-1]
            scope, missing_rows = self._restrict_term(
                parents, network.get_factor_array(axis_id).missing_rows
            )
            if (
                missing_rows.any()
                and (reachable_rows := missing_rows & self._compute_support(terms, scope)).any()
            ):
                index_by_axis = dict(zip(scope, np.argwhere(reachable_rows)[0], strict=True))
                key = [
                    network.factors[p].states[
                        self._get_allowed_indices(p)[int(index_by_axis.get(p, 0))]
                    ]
                    for p in parents
                ]
                raise MissingRowError(
                    f"The answer depends on {network.factors[axis_id].format_row_name(key)}, which "
                    "is absent: those values of the parents have no row in the file, or were "
                    "never seen in the data. Add the row, or fit with `prior 1`."
                )

    def _get_allowed_indices(self, axis_id: str) -> Sequence[int]:
        return self.allowed.get(axis_id, range(self.network.sizes[axis_id]))

    def _restrict_term(self, scope: str, array: Array) -> Term:
        """Return `array` restricted to the allowed states, without its fixed axes."""
        free_scope, selectors = "", []
        for axis_id in scope:
            selectors.append(selector := self.fixed.get(axis_id, _WHOLE_AXIS))
            if selector is _WHOLE_AXIS:
                free_scope += axis_id
                if axis_id in self.allowed:
                    array = array.take(self.allowed[axis_id], len(selectors) - 1)
        return free_scope, array[(*selectors, ...)]

    def _build_gate(self, event: Event, inputs: list[Term]) -> Term:
        """Return an axis, and the mask of its states for which `event` occurs."""
        if isinstance(event, Equals):
            truth = [value == event.value for value in self.network.states[event.variable]]
            return self.network.axes[event.variable], np.array(truth)
        if isinstance(event, Comparison):
            states = [self.network.states[name] for name in event.variables]
            occurs = np.array([row in event.rows for row in product(*states)])
            axis_id, outputs = self._allocate_axis(), np.array([False, True])
            scope = "".join(self.network.axes[name] for name in event.variables)
            self._add_gate(scope + axis_id, occurs.reshape([*map(len, states), 1]) == outputs)
            return axis_id, outputs
        if isinstance(event, Not):
            return inputs[0][0], ~inputs[0][1]
        combine = np.logical_and if isinstance(event, And) else np.logical_or
        # A chain of gates with two inputs each, which starts from a constant.
        axis_id, outputs = self._allocate_axis(), np.array([False, True])
        self._add_gate(axis_id, outputs == combine.identity)
        for other, values in inputs:
            earlier, axis_id = axis_id, self._allocate_axis()
            self._add_gate(
                earlier + other + axis_id, combine.outer(outputs, values)[..., None] == outputs
            )
        return axis_id, outputs

    def _allocate_axis(self) -> str:
        axis_id = get_axis_id(len(self.network.axes) + len(self.gates))
        self.sizes[axis_id] = 2
        return axis_id

    def _add_gate(self, scope: str, truth: Array) -> None:
        self.gates.append(self._restrict_term(scope, truth.astype(int).astype(self.network.dtype)))

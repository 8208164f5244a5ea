"""A discrete Bayesian network: one conditional probability table for each variable."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from math import prod
from random import Random
from typing import Any

from semigraphoid.core.errors import InputError
from semigraphoid.core.event import Event
from semigraphoid.core.names import sort_names
from semigraphoid.core.rules import GRAPHOID, SEMIGRAPHOID, Axioms
from semigraphoid.core.statement import Statement
from semigraphoid.distributions.algebra.polynomial_systems import ParameterConstraints
from semigraphoid.distributions.algebra.scalars import Value
from semigraphoid.distributions.discrete.events import CERTAIN, EventLike, resolve_event
from semigraphoid.distributions.discrete.factor import (
    Factor,
    FactorSpec,
    build_factors,
    convert_to_exact_factors,
    validate_factor_shape,
    validate_rounded_factor,
)
from semigraphoid.distributions.discrete.joint_weights import JointWeights
from semigraphoid.distributions.discrete.witnesses import Cell
from semigraphoid.distributions.model.conditioned_network import ConditionedNetwork
from semigraphoid.distributions.model.directed import build_dag
from semigraphoid.distributions.model.distribution import DiscreteDistribution
from semigraphoid.distributions.model.factored import FactoredDistribution
from semigraphoid.distributions.model.table import Table
from semigraphoid.distributions.results.explanations import (
    CellExplanation,
    NumericExplanation,
    explain_witness,
)
from semigraphoid.distributions.results.queries import EventIndependence
from semigraphoid.distributions.validation import require_distinct
from semigraphoid.document import Block, Document, Figure, Note, Paragraph, format_count
from semigraphoid.util.arguments import explain_wrong_arguments
lazy from semigraphoid.distributions.discrete.expansions import EventSum, expand_network_event
lazy from semigraphoid.distributions.discrete.subset_marginals import iter_subset_marginals
lazy from semigraphoid.distributions.model.unfaithfulness import SetFunction
lazy from semigraphoid.distributions.results.factors import (
    describe_factor,
    encode_factor,
    iter_factor_script_lines,
)

# Up to this size, one cached joint table is faster than an elimination for each statement.
_MAX_CELLS_FOR_CACHED_JOINT = 2**13
_SAMPLED_CELL_COUNT = 4


class Network(FactoredDistribution):
    """A discrete network. Pass `exact=False` for floats that were loaded or fitted.

    In such a rounded network, a combination of the parents' values that has no row was never seen.
    """

    @explain_wrong_arguments
    def __init__(self, factors: Iterable[Factor], exact: bool = True) -> None:
        factors = list(factors)
        if not factors:
            raise InputError("A network needs at least one table, such as P(A) { 0: 0.7; 1: 0.3 }.")
        require_distinct((factor.variable for factor in factors), "{} has two tables.")
        self.states = {factor.variable: tuple(factor.states) for factor in factors}
        self.graph = build_dag({factor.variable: factor.parents for factor in factors})
        for factor in factors:
            validate_factor_shape(factor, self.states)
            if not exact:
                validate_rounded_factor(factor)
        self.exact = exact
        self.factors = tuple(convert_to_exact_factors(factors, self.states) if exact else factors)

    @classmethod
    @explain_wrong_arguments
    def written(cls, factors: Iterable[FactorSpec]) -> Network:
        """A network from (variable, parents, rows), with rows of (value, parents' values, weight).

        >>> rain = ("R", [], [(0, [], 0.7), (1, [], 0.3)])
        >>> wet = ("W", ["R"], [(0, [0], 0.9), (1, [0], 0.1), (1, [1], 1)])
        >>> Network.written([rain, wet]).probability("R", given="W") == "30/37"
        True
        """
        return cls(build_factors(factors))

    def list_incomplete_variables(self) -> list[str]:
        """Return the variables whose tables lack a row."""
        return [f.variable for f in self.factors if f.count_missing_rows(self.states)]

    def _sort_factors_topologically(self) -> list[Factor]:
        return [self._factor_by_name[name] for name in self.graph.topological_order]

    @cached_property
    def known_axioms(self) -> Axioms:
        is_complete = not self.list_incomplete_variables()
        return GRAPHOID if is_complete and all(self._iter_parameters()) else SEMIGRAPHOID

    def given(self, event: EventLike) -> DiscreteDistribution:
        condition = resolve_event(event, self.states)
        if self.exact and self._has_small_joint(self.variables):
            return Table.from_joint_weights(
                self.inference.compute_joint_weights(self.variables, condition)
            )
        return ConditionedNetwork(self, condition)

    def compute_joint(self, variables: Sequence[str]) -> JointWeights:
        return self._cached_joint or self.inference.compute_joint_weights(variables)

    def compute_conditional(self, variable: str, parents: Sequence[str]) -> Factor:
        factor = self._factor_by_name.get(variable)
        if factor is not None and set(factor.parents) == set(parents):
            return factor
        return super().compute_conditional(variable, parents)

    def _compute_probability(self, event: Event, given: Event, do: Event) -> Value:
        return self.inference.compute_probability(event, given, do)

    def _expand_event(self, event: Event, do: Event = CERTAIN) -> EventSum | None:
        return expand_network_event(self._sort_factors_topologically(), self.states, event, do)

    def _decide_events(self, first: Event, second: Event, given: Event) -> EventIndependence:
        if self.exact:
            return super()._decide_events(first, second, given)
        is_separated = ConditionedNetwork(self, given).separates_events(first, second)
        tests = self.numeric_independence
        comparison = tests.compare_events(first, second, given, CERTAIN, is_separated)
        return EventIndependence.from_comparison((first, second), given, comparison)

    def _iter_set_functions(self, names: Sequence[str]) -> Iterator[SetFunction]:
        return iter_subset_marginals(self._sort_factors_topologically(), self.states, names)

    def _holds_numerically(self, statement: Statement) -> bool:
        if self._cached_joint is not None:
            return next(self._cached_joint.iter_failing_cells(statement), None) is None
        return self._explain_numerically(statement).holds

    def _explain_numerically(self, statement: Statement) -> NumericExplanation:
        if self._cached_joint is not None:
            return Table.from_joint_weights(self._cached_joint).justify(statement)
        tested = self._reduce_statement(statement)
        if not self.exact:
            witness = self.numeric_independence.find_dependence(tested)
            return explain_witness(statement, tested, witness)
        cell = (
            None if self._has_small_joint(tested.variables) else self._sample_failing_cell(tested)
        )
        joint = None if cell else self.compute_joint(sort_names(tested.variables))
        cell = joint.find_failing_cell(tested) if joint else cell
        return CellExplanation(statement, cell is None, tested, self.symbolic, cell, joint=joint)

    def _sample_failing_cell(self, statement: Statement) -> Cell | None:
        """Return a randomly sampled cell in which `statement` fails, or None.

        Nearly any cell refutes a false statement, so this avoids building a large table.
        """
        generator, x, y, z = Random(0), statement.x, statement.y, statement.given
        for _ in range(_SAMPLED_CELL_COUNT):
            sample: dict[str, str] = {}
            for factor in map(self._factor_by_name.__getitem__, self.graph.topological_order):
                row = factor.rows[tuple(map(sample.__getitem__, factor.parents))]
                sample[factor.variable] = generator.choice(list(compress(factor.states, row)))
            events = [
                {n: sample[n] for n in sort_names(side)} for side in (x | y | z, z, x | z, y | z)
            ]
            cell = Cell(events[0], *(self.probability(event).value for event in events))
            if cell.xyz * cell.z != cell.xz * cell.yz:
                return cell
        return None

    def _compute_conditions(self, statement: Statement) -> tuple[list[Value], ParameterConstraints]:
        return super()._compute_conditions(self._reduce_statement(statement))

    def _map_parameters(self, transform: Callable[[Value], Value]) -> Network:
        return Network(
            replace(f, rows={key: tuple(map(transform, row)) for key, row in f.rows.items()})
            for f in self.factors
        )

    def _has_small_joint(self, variables: Iterable[str]) -> bool:
        return prod(len(self.states[name]) for name in variables) <= _MAX_CELLS_FOR_CACHED_JOINT

    @cached_property
    def _cached_joint(self) -> JointWeights | None:
        is_small = self.exact and self._has_small_joint(self.variables) and not self.symbolic
        return self.inference.compute_joint_weights(self.variables) if is_small else None

    def _format_script(self, name: str) -> tuple[str, Iterable[str]]:
        return f"network {name}", (
            line for factor in self.factors for line in iter_factor_script_lines(factor)
        )

    def to_json(self) -> dict[str, Any]:
        return {factor.variable: encode_factor(factor) for factor in self.factors}

    def document(self) -> Document:
        numbers = "exact" if self.exact else "rounded"
        size = format_count(len(self.factors), "variable")
        blocks: list[Block] = [
            Paragraph(f"A network of {size}, with {numbers} numbers:"),
            Figure(self.graph),
        ]
        for factor in self.factors:
            blocks += describe_factor(factor)
            if unseen := factor.count_missing_rows(self.states):
                absent = format_count(unseen, "combination")
                blocks.append(Note(f"missing or never seen: {absent} of the parents."))
        return blocks

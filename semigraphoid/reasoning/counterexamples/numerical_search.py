"""Counterexamples with few rows and unequal weights, found in floating point and made exact.

Each trial solves the premises from a random start, removes as many outcomes as it can, and rounds
the rest. Rounding errors differ between machines, and so may the trials that succeed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np
from threadpoolctl import threadpool_limits

from semigraphoid.reasoning.counterexamples.backtracking import StepBudget
from semigraphoid.reasoning.counterexamples.least_squares import (
    FloatArray,
    IntArray,
    ResidualSystem,
    list_strata,
)
from semigraphoid.reasoning.counterexamples.rationalisation import find_exact_weights
from semigraphoid.reasoning.counterexamples.table_builder import TableBuilder
from semigraphoid.reasoning.triplets import VariableIndex
from semigraphoid.util.bitset import Triplet

# A step is an iteration of the solver on a small table.
MAX_STEPS = 24_000
# The limit once a trial has converged, which shows that a table very likely exists.
MAX_STEPS_AFTER_CONVERGENCE = 60_000
# The search ends at this many tables, of which the simplest is proposed first.
MAX_TABLES = 4
# The limit once there is a table, when further trials can only give a simpler one.
_MAX_STEPS_AFTER_TABLE = 10_000

# Each trial draws the goal's minimum Hellinger distance, and the number of three-valued variables.
_MIN_DEPENDENCES = (0.03, 0.015, 0.005)
_TERNARY_COUNTS = (0, 0, 1, 2, 2, 3)
# Starts are uniform numbers to one of these powers, so that a few outcomes dominate.
_START_EXPONENTS = (4, 10)
_MAX_FAILED_REMOVALS = 12


@dataclass(frozen=True)
class _Trial:
    """A floating-point table, and the constraints on it."""

    premises: Sequence[Triplet]
    goal: Triplet
    min_dependence: float
    budget: StepBudget
    outcomes: IntArray
    amplitudes: FloatArray

    def solve(self) -> _Trial | None:
        """Return a solution near this table, with the same outcomes."""
        strata = list_strata(self.outcomes, self.premises), list_strata(self.outcomes, [self.goal])
        system = ResidualSystem(len(self.outcomes), *strata, {})
        solution = system.solve(self.amplitudes, self.min_dependence, self.budget)
        return None if solution is None else replace(self, amplitudes=solution)

    def remove_outcomes(self, ranks: int | slice) -> _Trial:
        """Return the table without the outcomes at `ranks`, in ascending order of probability."""
        indices = np.delete(np.argsort(self.amplitudes), ranks)
        return replace(self, outcomes=self.outcomes[indices], amplitudes=self.amplitudes[indices])


def find_numerical_tables(
    variable_index: VariableIndex, hold: Sequence[Triplet], goal: Triplet
) -> list[TableBuilder]:
    """Return tables that satisfy `hold` and violate `goal`, in ascending order of total weight."""
    tables = islice(_iter_tables(variable_index, hold, goal), MAX_TABLES)
    # The matrices are small. On a busy machine, BLAS threads that wait for each other cost 40x.
    with threadpool_limits(1, "blas"):
        return sorted(tables, key=lambda table: sum(table.weights))


def _iter_tables(
    variable_index: VariableIndex, hold: Sequence[Triplet], goal: Triplet
) -> Iterator[TableBuilder]:
    variable_count = len(variable_index)
    names = [block[0] for block in variable_index.blocks]
    # `RandomState`, because numpy keeps its stream stable across versions.
    rng, budget = np.random.RandomState(0), StepBudget(MAX_STEPS_AFTER_CONVERGENCE)
    step_limit, max_ternary_count = MAX_STEPS, variable_count
    has_table = False
    while MAX_STEPS_AFTER_CONVERGENCE - budget.steps < step_limit:
        budget.steps -= 1
        ternary_count = min(rng.choice(_TERNARY_COUNTS), max_ternary_count)
        cardinalities = 2 + (rng.permutation(variable_count) < ternary_count)
        outcomes = np.array(list(product(*map(range, cardinalities))))
        start = rng.rand(len(outcomes)) ** rng.choice(_START_EXPONENTS)
        trial = _Trial(hold, goal, rng.choice(_MIN_DEPENDENCES), budget, outcomes, start).solve()
        if trial:
            # Tables with fewer values are cheaper, and more often have a rational solution.
            max_ternary_count = ternary_count
            if table := _build_exact_table(_minimise_support(trial), names):
                has_table = True
                yield table
            step_limit = _MAX_STEPS_AFTER_TABLE if has_table else MAX_STEPS_AFTER_CONVERGENCE


def _minimise_support(trial: _Trial) -> _Trial:
    """Remove outcomes, the least probable first, while the constraints can still be solved."""
    trial = replace(trial, min_dependence=trial.min_dependence / 2)
    batch_size = len(trial.outcomes) // 4
    while batch_size > 1:
        if smaller := trial.remove_outcomes(slice(batch_size)).solve():
            trial, batch_size = smaller, min(batch_size, len(smaller.outcomes) // 4)
        else:
            batch_size //= 2
    failure_count = 0
    while failure_count < min(_MAX_FAILED_REMOVALS, len(trial.outcomes)):
        if smaller := trial.remove_outcomes(failure_count).solve():
            trial, failure_count = smaller, 0
        else:
            failure_count += 1
    return trial


def _build_exact_table(trial: _Trial, names: Sequence[str]) -> TableBuilder | None:
    premises = sorted(trial.premises, key=lambda premise: premise[2].bit_count())
    weights = find_exact_weights(
        trial.amplitudes,
        list_strata(trial.outcomes, premises),
        list_strata(trial.outcomes, [trial.goal]),
        trial.min_dependence / 2,
        trial.budget,
    )
    if weights is None:
        return None
    outcomes = trial.outcomes[[weight > 0 for weight in weights]]
    # The values of each variable are renumbered without gaps.
    columns = (tuple(np.unique(column, return_inverse=True)[1].tolist()) for column in outcomes.T)
    return TableBuilder(list(filter(None, weights)), dict(zip(names, columns, strict=True)))

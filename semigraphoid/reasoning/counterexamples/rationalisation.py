"""Rounds a floating-point table to an exact one that has the same independences.

Once P(a | z) is fixed, a ⊥ b | z is linear in the probabilities. So these conditional probabilities
are fixed to simple fractions one at a time, and the table is solved again after each. A choice is
kept only if each conditional probability that it determines is rational too.
The remaining linear system is then solved in exact arithmetic.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice, permutations
from math import gcd, lcm

import numpy as np

from semigraphoid.core.limits import check_deadline
from semigraphoid.reasoning.counterexamples.backtracking import StepBudget
from semigraphoid.reasoning.counterexamples.least_squares import (
    Conditionals,
    Event,
    FloatArray,
    ResidualSystem,
    Stratum,
    build_indicators,
)
from semigraphoid.util.bitset import iter_bit_indices

# A conditional probability that the constraints determine is recognised up to this denominator.
MAX_DENOMINATOR = 100_000

_RECOGNITION_TOLERANCE = 1e-13
# A conditional probability is determined if its gradient in the tangent space is shorter.
_GRADIENT_TOLERANCE = 1e-6
# With a smaller amplitude, a conditional probability may be undefined.
_MIN_AMPLITUDE = 1e-6
# The denominator limits for a conditional probability that is free to change.
_ROUNDING_DENOMINATORS = (2, 5, 12, 60, 500)
# The roundings that are tried for each degree of freedom.
_MAX_CANDIDATES = 30
# The weights to which the smallest free probability is scaled before rounding.
_ROUNDING_SCALES = (1, 2, 4, 16, 256)


@dataclass(frozen=True)
class _PartialSolution:
    """A floating-point solution, and the conditional probabilities that can no longer change."""

    amplitudes: FloatArray
    conditionals: Conditionals


def find_exact_weights(
    amplitudes: FloatArray,
    premises: Sequence[Stratum],
    goal: Sequence[Stratum],
    min_dependence: float,
    budget: StepBudget,
) -> list[int] | None:
    """Return weights near `amplitudes` squared, with independence in `premises` and not `goal`."""
    search = _ConditionalSearch(len(amplitudes), premises, goal, min_dependence, budget)
    solution = search.solve(amplitudes, {})
    while solution and (pending := _list_nonlinear_strata(premises, solution.conditionals)):
        solution = search.fix_conditional(solution, pending)
    if solution is None:
        return None
    equations = [
        _build_equation(event & given, given, value, len(amplitudes))
        for stratum in premises
        for partition, other in permutations(stratum.partitions)
        for event in partition
        if (value := solution.conditionals.get((event, stratum.condition))) is not None
        for given in other
    ]
    for weights in _iter_integer_solutions(equations, solution.amplitudes**2):
        if min(weights) >= 0 and any(_is_dependent(stratum, weights) for stratum in goal):
            return weights
    return None


class _ConditionalSearch:
    """Fixes conditional probabilities, such that those that they determine are rational too."""

    def __init__(
        self,
        outcome_count: int,
        premises: Sequence[Stratum],
        goal: Sequence[Stratum],
        min_dependence: float,
        budget: StepBudget,
    ) -> None:
        self._build_system = partial(ResidualSystem, outcome_count, premises, goal)
        self._min_dependence, self._budget = min_dependence, budget
        self._keys = _list_conditional_keys(premises)
        self._events = build_indicators([event for event, _ in self._keys], outcome_count)
        self._conditions = build_indicators([given for _, given in self._keys], outcome_count)

    def fix_conditional(
        self, solution: _PartialSolution, strata: Sequence[Stratum]
    ) -> _PartialSolution | None:
        """Return `solution` with one more conditional probability of `strata` fixed."""
        values = dict(zip(self._keys, self._compute_values(solution.amplitudes), strict=True))
        free_keys = [k for k in _list_conditional_keys(strata) if k not in solution.conditionals]
        candidates = dict.fromkeys(
            (key, Fraction(values[key]).limit_denominator(denominator))
            for denominator in _ROUNDING_DENOMINATORS
            for key in free_keys
        )
        for key, value in islice((c for c in candidates if 0 < c[1] < 1), _MAX_CANDIDATES):
            if extended := self.solve(solution.amplitudes, {**solution.conditionals, key: value}):
                return extended
        return None

    def solve(self, start: FloatArray, fixed: Conditionals) -> _PartialSolution | None:
        """Return a solution with the values `fixed`, unless they determine an irrational one."""
        system = self._build_system(fixed)
        amplitudes = system.solve(start, self._min_dependence, self._budget)
        if amplitudes is None or amplitudes.min() < _MIN_AMPLITUDE:
            return None
        amplitudes, tangents = system.refine_solution(amplitudes)
        values = self._compute_values(amplitudes)
        gradients = (self._events - values[:, None] * self._conditions) * amplitudes
        slopes = np.linalg.norm(gradients @ tangents.T, axis=1) / (self._conditions @ amplitudes**2)
        conditionals = dict(fixed)
        for key, value, slope in zip(self._keys, values, slopes, strict=True):
            if slope < _GRADIENT_TOLERANCE and key not in fixed:
                conditionals[key] = Fraction(value).limit_denominator(MAX_DENOMINATOR)
                if abs(conditionals[key] - value) > _RECOGNITION_TOLERANCE:
                    return None
        return _PartialSolution(amplitudes, conditionals)

    def _compute_values(self, amplitudes: FloatArray) -> FloatArray:
        values: FloatArray = self._events @ amplitudes**2 / (self._conditions @ amplitudes**2)
        return values


def _list_conditional_keys(strata: Sequence[Stratum]) -> list[tuple[Event, Event]]:
    """Return (event, condition) for each value but the last, on both sides of `strata`."""
    return list(
        dict.fromkeys(
            (event, stratum.condition)
            for stratum in strata
            for partition in stratum.partitions
            for event in partition[:-1]
        )
    )


def _list_nonlinear_strata(strata: Sequence[Stratum], fixed: Conditionals) -> list[Stratum]:
    """Return those of `strata` in which neither side has its distribution in `fixed`."""
    return [
        stratum
        for stratum in strata
        if not any(
            all((event, stratum.condition) in fixed for event in partition[:-1])
            for partition in stratum.partitions
        )
    ]


def _build_equation(event: Event, given: Event, value: Fraction, count: int) -> list[int]:
    """Return the coefficients of the homogeneous equation P(event | given) = `value`."""
    return [
        (event >> index & 1) * value.denominator - (given >> index & 1) * value.numerator
        for index in range(count)
    ]


def _iter_integer_solutions(
    equations: Sequence[list[int]], probabilities: FloatArray
) -> Iterator[list[int]]:
    """Yield solutions of `equations` that approximate the ratios of `probabilities`."""
    pivot_rows = _compute_reduced_echelon_form(equations, probabilities)
    free_indices = [index for index in range(len(probabilities)) if index not in pivot_rows]
    if not free_indices:
        return
    unit = max(probabilities[free_indices].min(), 1e-6)
    multiplier = lcm(*(row[pivot] for pivot, row in pivot_rows.items()))
    for scale in _ROUNDING_SCALES:
        weights = [0] * len(probabilities)
        for index in free_indices:
            weights[index] = round(probabilities[index] / unit * scale) * multiplier
        for pivot, row in pivot_rows.items():
            weights[pivot] = -sum(row[i] * weights[i] for i in free_indices) // row[pivot]
        divisor = gcd(*weights) or 1
        yield [weight // divisor for weight in weights]


def _compute_reduced_echelon_form(
    equations: Sequence[list[int]], probabilities: FloatArray
) -> dict[int, list[int]]:
    """Return the rows by pivot. Large probabilities are pivots, as they absorb rounding errors."""
    order = np.argsort(-probabilities).tolist()
    pivot_rows: dict[int, list[int]] = {}
    for equation in equations:
        check_deadline()
        for pivot, row in pivot_rows.items():
            equation = _eliminate_column(equation, row, pivot)
        if any(equation):
            pivot = next(index for index in order if equation[index])
            pivot_rows = {i: _eliminate_column(r, equation, pivot) for i, r in pivot_rows.items()}
            pivot_rows[pivot] = equation
    return pivot_rows


def _eliminate_column(row: list[int], pivot_row: list[int], pivot: int) -> list[int]:
    if not row[pivot]:
        return row
    combined = [a * pivot_row[pivot] - b * row[pivot] for a, b in zip(row, pivot_row, strict=True)]
    divisor = gcd(*combined) or 1
    return [coefficient // divisor for coefficient in combined]


def _is_dependent(stratum: Stratum, weights: Sequence[int]) -> bool:
    def sum_weights(event: Event) -> int:
        return sum(weights[index] for index in iter_bit_indices(event))

    return any(
        sum_weights(first & second) * sum_weights(stratum.condition)
        != sum_weights(first) * sum_weights(second)
        for first in stratum.partitions[0]
        for second in stratum.partitions[1]
    )

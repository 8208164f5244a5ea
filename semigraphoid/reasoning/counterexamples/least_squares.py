"""Floating-point tables that satisfy independences, by the Levenberg-Marquardt method.

The unknowns are the square roots of the probabilities, called amplitudes. A statement a ⊥ b | z
has the residuals √p(abz) - √(p(az) p(bz) / p(z)), whose norm is a Hellinger distance. Unlike
polynomial residuals, these let the method converge quickly to a table that has zeros.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from semigraphoid.core.limits import check_deadline
from semigraphoid.reasoning.counterexamples.backtracking import StepBudget
from semigraphoid.util.bitset import Triplet

MAX_ITERATIONS = 120

_CONVERGED_COST = 1e-22
# A run ends if its cost falls by less than this factor in this many iterations.
_STALL_FACTOR = 0.9
_STALL_ITERATIONS = 8
# An iteration costs one step, and one more for each this many entries of the Jacobian.
_JACOBIAN_ENTRIES_PER_STEP = 10_000
_EPSILON = 1e-40
# Smaller singular values of the Jacobian count as zero.
_RANK_TOLERANCE = 1e-7

type FloatArray = NDArray[np.float64]
type IntArray = NDArray[np.intp]
#: A set of outcomes, as a bit mask of their indices.
type Event = int
#: The value of P(event | condition), keyed by an event and a condition that contains it.
type Conditionals = Mapping[tuple[Event, Event], Fraction]


@dataclass(frozen=True)
class Stratum:
    """The outcomes with one value of z, partitioned by the value of a and by the value of b."""

    condition: Event
    partitions: tuple[Sequence[Event], Sequence[Event]]


def list_strata(outcomes: IntArray, triplets: Sequence[Triplet]) -> list[Stratum]:
    """Return the strata of `triplets` in which neither side is constant.

    `outcomes` has a row for each outcome and a column for each variable.
    """
    partitions = {0: [(1 << len(outcomes)) - 1]}
    for variable, column in enumerate(outcomes.T.tolist()):
        events = [0] * (max(column) + 1)
        for index, value in enumerate(column):
            events[value] |= 1 << index
        for subset, blocks in list(partitions.items()):
            partitions[subset | 1 << variable] = [b & e for b in blocks for e in events if b & e]
    strata = []
    for a, b, z in triplets:
        for condition in partitions[z]:
            first = [event & condition for event in partitions[a] if event & condition]
            second = [event & condition for event in partitions[b] if event & condition]
            if len(first) > 1 and len(second) > 1:
                strata.append(Stratum(condition, (first, second)))
    return strata


def build_indicators(events: Sequence[Event], outcome_count: int) -> FloatArray:
    """Return the 0/1 matrix with a row for each of `events` and a column for each outcome."""
    byte_count = (outcome_count + 7) // 8
    data = b"".join(event.to_bytes(byte_count, "little") for event in events)
    packed = np.frombuffer(data, np.uint8).reshape(len(events), byte_count)
    return np.unpackbits(packed, axis=1, count=outcome_count, bitorder="little").astype(np.float64)


class ResidualSystem:
    """Requires independence in `premises`, the values `conditionals`, and dependence in `goal`.

    Each residual is √p(e0) - √(c p(e1) p(e2) / p(e3)) for four events and a constant c.
    """

    def __init__(
        self,
        outcome_count: int,
        premises: Sequence[Stratum],
        goal: Sequence[Stratum],
        conditionals: Conditionals,
    ) -> None:
        rows = _list_residual_events(goal)
        self._goal_row_count = len(rows)
        rows += _list_residual_events(premises)
        self._constants = np.array([1.0] * len(rows) + list(map(float, conditionals.values())))
        rows += [(event, given, given, given) for event, given in conditionals]
        indices: dict[Event, int] = {}
        flat = [indices.setdefault(event, len(indices)) for row in rows for event in row]
        self._event_indices = np.array(flat, np.intp).reshape(-1, 4)
        self._indicators = build_indicators(list(indices), outcome_count)
        self._row_indicators = self._indicators[self._event_indices]

    def solve(
        self, amplitudes: FloatArray, min_dependence: float, budget: StepBudget
    ) -> FloatArray | None:
        """Return a solution from the start `amplitudes`, or None if the method does not converge.

        The norm of the goal's residuals is at least `min_dependence` in a solution.
        """
        if not self._goal_row_count:
            return None
        amplitudes = amplitudes / np.linalg.norm(amplitudes)
        residuals, jacobian = self._linearise(amplitudes, min_dependence)
        costs, damping = [residuals @ residuals], 1.0
        while costs[-1] > _CONVERGED_COST:
            check_deadline()
            budget.steps -= 1 + jacobian.size // _JACOBIAN_ENTRIES_PER_STEP
            if budget.steps < 0 or len(costs) > MAX_ITERATIONS or _has_stalled(costs):
                return None
            normal_matrix = jacobian.T @ jacobian
            normal_matrix.flat[:: len(amplitudes) + 1] += damping * costs[-1] ** 0.5 + 1e-13
            trial = np.abs(amplitudes - np.linalg.solve(normal_matrix, residuals @ jacobian))
            trial /= np.linalg.norm(trial)
            trial_residuals, trial_jacobian = self._linearise(trial, min_dependence)
            if (cost := trial_residuals @ trial_residuals) < costs[-1]:
                amplitudes, residuals, jacobian = trial, trial_residuals, trial_jacobian
                damping /= 3
            else:
                damping *= 5
            costs.append(min(cost, costs[-1]))
        return amplitudes

    def refine_solution(self, amplitudes: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the solution `amplitudes` at full precision, and a basis of its tangent space.

        The rows of the basis are the directions in which the equations stay satisfied.
        """
        residuals, jacobian = self._linearise(amplitudes, 0.0)
        left, singular_values, right = np.linalg.svd(jacobian)
        rank = np.count_nonzero(singular_values > _RANK_TOLERANCE)
        newton_step = residuals @ left[:, :rank] / singular_values[:rank] @ right[:rank]
        return amplitudes - newton_step, right[rank:]

    def _linearise(
        self, amplitudes: FloatArray, min_dependence: float
    ) -> tuple[FloatArray, FloatArray]:
        """Return the residuals and their Jacobian. The goal's rows are combined into the first."""
        masses = (self._indicators @ amplitudes**2 + _EPSILON)[self._event_indices]
        actual = np.sqrt(masses[:, 0])
        expected = np.sqrt(self._constants * masses[:, 1] * masses[:, 2] / masses[:, 3])
        slopes = np.stack([actual, -expected, -expected, expected], axis=1) / masses
        residuals = actual - expected
        jacobian = (slopes[:, None] @ self._row_indicators)[:, 0] * amplitudes
        count = self._goal_row_count
        dependence = np.linalg.norm(residuals[:count]) + _EPSILON
        gradient = residuals[:count] @ jacobian[:count] / dependence
        residuals[count - 1] = min(0.0, dependence - min_dependence)
        jacobian[count - 1] = gradient * (dependence < min_dependence)
        residuals, jacobian = residuals[count - 1 :], jacobian[count - 1 :]
        # Amplitudes are normalised, so their scale has no effect on the residuals.
        return residuals, jacobian - np.outer(jacobian @ amplitudes, amplitudes)


def _list_residual_events(strata: Sequence[Stratum]) -> list[tuple[Event, Event, Event, Event]]:
    return list(
        dict.fromkeys(
            (first & second, first, second, stratum.condition)
            for stratum in strata
            for first in stratum.partitions[0]
            for second in stratum.partitions[1]
        )
    )


def _has_stalled(costs: Sequence[float]) -> bool:
    return (
        len(costs) > _STALL_ITERATIONS and costs[-1] > _STALL_FACTOR * costs[-1 - _STALL_ITERATIONS]
    )

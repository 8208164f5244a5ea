"""Bounds how far the rounding error of a matrix's entries can move each partial covariance.

To first order, errors E in a matrix move the partial covariances by at most |U| E |U|ᵀ. For a
covariance matrix, a row of U holds the weights of a variable's regression residual. For a precision
matrix, U is the conditional covariance. So only the entries on which a statement depends count.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain, combinations, islice, product
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names, Pair, sort_names
from semigraphoid.core.statement import Statement
from semigraphoid.distributions.algebra.floats import DOUBLE_PRECISION
from semigraphoid.distributions.linear.moments import MatrixKind

type FloatArray = NDArray[np.float64]

MAX_VARIABLES_FOR_EXHAUSTIVE_PROBE = 10
# With more variables, this limits the number of probed conditions times the size of the matrix.
_MAX_PROBED_ENTRY_COUNT = 50_000
_MAX_CACHED_ENTRY_COUNT = 2_000_000


def propagate_errors(weights: FloatArray, errors: FloatArray) -> FloatArray:
    """Return the error bound of `weights` · M · `weights`ᵀ, for a matrix M with `errors`."""
    magnitudes = np.abs(weights)
    bound: FloatArray = magnitudes @ errors @ magnitudes.T
    return bound


class _PartialErrors(NamedTuple):
    """For each pair, the error bound of its partial covariance, and whether floats exceed it."""

    errors: FloatArray
    is_dependent: NDArray[np.bool_]


@dataclass(frozen=True, eq=False, repr=False)
class RoundingBound:
    """A `matrix` with a unit diagonal, and bounds on the `errors` of its entries.

    Dividing a variable by its entry in `scales` converts it to the unit of `matrix`.
    """

    index_by_name: dict[str, int]
    kind: MatrixKind
    matrix: FloatArray
    errors: FloatArray
    scales: FloatArray
    _cache: dict[Names, _PartialErrors] = field(default_factory=dict)

    def find_dependent_pair(self, statement: Statement) -> Pair | None:
        """Return a variable of each side that float arithmetic shows to be dependent, or None."""
        is_dependent = self._get_partial_errors(statement.given).is_dependent
        for x, y in product(sort_names(statement.x), sort_names(statement.y)):
            if is_dependent[self.index_by_name[x], self.index_by_name[y]]:
                return x, y
        return None

    def exceeds_error(self, pair: Pair, given: Names, covariance: Fraction) -> bool:
        """Return whether the exact partial `covariance` of `pair` exceeds its error bound."""
        i, j = map(self.index_by_name.__getitem__, pair)
        scale = Fraction(self.scales[i]) * Fraction(self.scales[j])
        return abs(covariance) / scale > float(self._get_partial_errors(given).errors[i, j])

    def iter_near_independences(self) -> Iterator[Statement]:
        """Yield the elementary statements within their error bound, for a sample of conditions.

        The sample has the condition sizes with the fewest conditions.
        """
        names = list(self.index_by_name)
        sizes = sorted(range(len(names) - 1), key=lambda size: comb(len(names), size))
        conditions = chain.from_iterable(combinations(names, size) for size in sizes)
        is_exhaustive = len(names) <= MAX_VARIABLES_FOR_EXHAUSTIVE_PROBE
        count = None if is_exhaustive else _MAX_PROBED_ENTRY_COUNT // self.matrix.size
        for given in map(frozenset, islice(conditions, count)):
            errors, is_dependent = self._get_partial_errors(given)
            for i, j in zip(*np.nonzero((errors > 0) & ~is_dependent), strict=True):
                if i < j:
                    yield Statement(x=names[i], y=names[j], given=given)

    def _get_partial_errors(self, given: Names) -> _PartialErrors:
        if given not in self._cache:
            if len(self._cache) * self.matrix.size > _MAX_CACHED_ENTRY_COUNT:
                self._cache.clear()
            self._cache[given] = self._compute_partial_errors(given)
        return self._cache[given]

    def _compute_partial_errors(self, given: Names) -> _PartialErrors:
        check_deadline()
        matrix, is_covariance = self.matrix, self.kind == "covariance"
        is_free = np.array([name not in given for name in self.index_by_name])
        indices = np.flatnonzero(~is_free if is_covariance else is_free)
        block, inverse = (indices[:, None], indices), np.zeros_like(matrix)
        try:
            inverse[block] = np.linalg.inv(matrix[block])
        except np.linalg.LinAlgError:
            return _PartialErrors(np.outer(is_free, is_free) * 1.0, np.zeros(matrix.shape, bool))
        weights, covariances, inverse_errors = inverse, inverse, np.zeros_like(matrix)
        if is_covariance:
            weights = (np.eye(len(matrix)) - matrix @ inverse) * is_free[:, None]
            residuals = weights @ matrix
            covariances = residuals @ weights.T
            # With an inexact `inverse`, a residual is still correlated with the condition.
            inverse_errors = 2 * propagate_errors(residuals, np.abs(inverse))
        # The weights have errors too, which count where two of them should cancel to zero.
        weights = np.abs(weights)
        errors = propagate_errors(weights + weights @ self.errors @ np.abs(inverse), self.errors)
        epsilon = 4 * len(matrix) * DOUBLE_PRECISION.epsilon
        arithmetic_errors = inverse_errors + epsilon * propagate_errors(weights, np.abs(matrix))
        return _PartialErrors(errors, np.abs(covariances) > errors + arithmetic_errors)

"""Removes the rounding error from a matrix of computed floats, and bounds the error that remains.

An exact test would find every statement of such a matrix false. Independences are zeros of the
matrix, of its inverse or of its regression weights, so each of the three is cleared of entries
within their error bound. If only short numbers remain in one of the matrices, it is the exact
source of the floats. Otherwise the sparsest is used, with a `RoundingBound`.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semigraphoid.core.limits import check_deadline
from semigraphoid.distributions.algebra.floats import find_short_fraction
from semigraphoid.distributions.algebra.scalars import Value
from semigraphoid.distributions.linear.moments import ExactMatrix, MatrixKind
from semigraphoid.distributions.linear.rounding_bound import (
    FloatArray,
    RoundingBound,
    propagate_errors,
)

type _Mask = NDArray[np.bool_]

# The error of a computed entry, in machine epsilons, before an inversion amplifies it.
_ERROR_FACTOR = 8
# No larger correlation is set to zero, or attributed to an earlier inversion.
_MAX_DISCARDED_CORRELATION = 1e-9
# If inversion could cause the first error, the matrix is nearly singular, and the second applies.
_MIN_SINGULAR_ERROR, _MAX_SINGULAR_ERROR = 0.1, 1e-6
# The inverse and the regression weights are used only if their errors are below this.
_MAX_DERIVED_ERROR = 1e-5
# A product of two retained entries must exceed each discarded entry by this factor.
_MIN_GAP_FACTOR = 100


class _Form(NamedTuple):
    """A matrix with a unit diagonal, its error bounds, and the square roots of its diagonal."""

    kind: MatrixKind
    unit: FloatArray
    errors: FloatArray
    scales: FloatArray

    def discard_noise(self) -> _Form:
        """Return the form with exact zeros for the entries that are rounding error."""
        unit = _discard_noise(self.unit, self.errors)
        return self._replace(unit=unit, errors=self.errors * (unit != 0))

    def compute_entries(self) -> FloatArray:
        return self.unit * np.outer(self.scales, self.scales)

    def build_bound(self, names: Sequence[str]) -> RoundingBound:
        index_by_name = {name: index for index, name in enumerate(names)}
        scales = self.scales if self.kind == "covariance" else 1 / self.scales
        return RoundingBound(index_by_name, self.kind, self.unit, self.errors, scales)


@np.errstate(over="raise", divide="raise", invalid="raise")
def remove_rounding_error(
    matrix: ExactMatrix,
    floats: Sequence[Sequence[float]],
    is_typed: Sequence[Sequence[bool]],
    epsilon: float,
    allow_derived_forms: bool,
) -> tuple[ExactMatrix, RoundingBound | None]:
    """Return the matrix that `floats` approximates, and a bound unless it is exact.

    An entry with `is_typed` has no error, and is taken from `matrix`. With `allow_derived_forms`,
    the result may instead come from the inverse or the regression weights. Raise `ArithmeticError`
    or `LinAlgError` if floats cannot represent the matrix or its inverse.
    """
    names, typed, entries = matrix.names, np.array(is_typed), np.array(floats)
    scales = np.sqrt(entries.diagonal())
    unit = entries / np.outer(scales, scales)
    try:
        inverse = np.linalg.inv(unit)
    except np.linalg.LinAlgError:
        # The decimals can be positive definite although the floats are singular.
        inverse = np.linalg.inv(unit + _ERROR_FACTOR * epsilon * np.eye(len(unit)))
    inverse = (inverse + inverse.T) / 2
    base_errors = _ERROR_FACTOR * epsilon * (unit != 0)
    # The floats may themselves be the result of an inversion.
    inverse_base_errors = _ERROR_FACTOR * epsilon * np.abs(inverse)
    inversion_errors = propagate_errors(unit, inverse_base_errors)
    is_singular = inversion_errors.max() > _MIN_SINGULAR_ERROR
    max_error = _MAX_SINGULAR_ERROR if is_singular else _MAX_DISCARDED_CORRELATION
    errors = base_errors + np.minimum(inversion_errors, max_error)
    form = _Form(matrix.kind, unit, errors * ~typed, scales)
    if not is_singular:
        form = form.discard_noise()
        entries[form.unit == 0] = 0
    if rows := _find_short_rows(form, matrix.rows, ~typed, epsilon):
        return matrix._replace(rows=rows), None

    # A derived form would lose a small entry that was typed.
    has_small_entry = (typed & (unit != 0) & (np.abs(unit) <= errors)).any()
    if allow_derived_forms and not has_small_entry and (inverse.diagonal() > 0).all():
        inverse_errors = inverse_base_errors + propagate_errors(inverse, base_errors)
        inverse_kind: MatrixKind = "precision" if form.kind == "covariance" else "covariance"
        inverse_form = _build_form(inverse_kind, inverse, inverse_errors, 1 / scales)
        if inverse_form.errors.max() <= _MAX_DERIVED_ERROR:
            factor = _compute_precision_factor(form.kind, unit, base_errors, inverse_base_errors)
            if result := _select_derived_form(names, form, inverse_form, factor, epsilon):
                return result
    rows = _replace_rows(matrix.rows, entries, ~typed)
    return matrix._replace(rows=rows), form.build_bound(names)


def _select_derived_form(
    names: list[str], form: _Form, inverse: _Form, factor: FloatArray, epsilon: float
) -> tuple[ExactMatrix, RoundingBound | None] | None:
    """Return `inverse` if it is exact, or else it or `factor` if sparser than `form`, or None.

    A sparser form must imply the zeros of `form`.
    """
    is_covariance, cleared = form.kind == "covariance", inverse.discard_noise()
    zero_rows: list[list[Value]] = [[0] * len(names) for _ in names]
    is_nonzero, is_weight = cleared.unit != 0, factor != 0
    if rows := _find_short_rows(cleared, zero_rows, is_nonzero, epsilon):
        return ExactMatrix(cleared.kind, names, rows), None
    is_zero = form.unit == 0
    count, inverse_count = (np.count_nonzero(np.tril(m)) for m in (form.unit, is_nonzero))
    if inverse_count < count and not (is_zero & _compute_reachability(is_nonzero)).any():
        count = inverse_count
        rows = _replace_rows(zero_rows, cleared.compute_entries(), is_nonzero)
    if np.count_nonzero(factor) < count:
        is_effect = _compute_reachability(is_weight) if is_covariance else is_weight.T
        if not (is_zero & (is_effect @ is_effect.T)).any():
            precision = inverse if is_covariance else form
            is_moral_edge = is_weight.T @ is_weight
            precision = precision._replace(
                unit=precision.unit * is_moral_edge, errors=precision.errors * is_moral_edge
            )
            factor = factor / form.scales if is_covariance else factor * form.scales
            rows = _multiply_factor(_replace_rows(zero_rows, factor, is_weight))
            return ExactMatrix("precision", names, rows), precision.build_bound(names)
    return (ExactMatrix(cleared.kind, names, rows), cleared.build_bound(names)) if rows else None


def _build_form(
    kind: MatrixKind, matrix: FloatArray, errors: FloatArray, scales: FloatArray
) -> _Form:
    roots = np.sqrt(matrix.diagonal())
    divisors = np.outer(roots, roots)
    return _Form(kind, matrix / divisors, errors / divisors, scales * roots)


def _compute_reachability(is_adjacent: _Mask) -> _Mask:
    """Return the transitive closure of `is_adjacent`, whose diagonal is true."""
    return np.linalg.matrix_power(is_adjacent, len(is_adjacent))


def _discard_noise(correlations: FloatArray, errors: FloatArray) -> FloatArray:
    """Return `correlations` with zeros for those within `errors`, if a gap separates the rest.

    Without a gap, a small entry may be the product of two weak dependences.
    """
    sizes = np.abs(correlations)
    is_noise = sizes <= np.minimum(errors, _MAX_DISCARDED_CORRELATION)
    has_gap = sizes[~is_noise].min() ** 2 > _MIN_GAP_FACTOR * sizes[is_noise].max(initial=0)
    return np.where(is_noise, 0, correlations) if has_gap else correlations


def _replace_rows(rows: list[list[Value]], floats: FloatArray, mask: _Mask) -> list[list[Value]]:
    """Return a copy of `rows` with the decimals of `floats` where `mask` is true."""
    rows = list(map(list, rows))
    for (i, j), value in zip(np.argwhere(mask).tolist(), floats[mask].tolist(), strict=True):
        rows[i][j] = Fraction(repr(value))
    return rows


def _find_short_rows(
    form: _Form, rows: list[list[Value]], mask: _Mask, epsilon: float
) -> list[list[Value]] | None:
    """Return a copy of `rows` with the short numbers of `form` where `mask` is true, or None."""
    rows, values = list(map(list, rows)), form.compute_entries()
    errors = np.minimum(form.errors, _MAX_DISCARDED_CORRELATION)
    for i, j in np.argwhere(np.triu(mask)):
        check_deadline()
        error = float(errors[i, j] * form.scales[i] * form.scales[j])
        fraction = find_short_fraction(float(values[i, j]), error, epsilon)
        if fraction is None or (values[i, j] and not fraction):
            return None
        rows[i][j] = rows[j][i] = fraction
    return rows


def _compute_precision_factor(
    kind: MatrixKind, matrix: FloatArray, errors: FloatArray, inverse_errors: FloatArray
) -> FloatArray:
    """Return the lower triangular F for which FᵀF is the precision, without its rounding error.

    Row i is proportional to the regression of variable i on those before it.
    """
    if kind == "covariance":
        effects = np.linalg.cholesky(matrix)
        factor = np.tril(np.linalg.inv(effects))
        covariance_errors, precision_errors = errors, inverse_errors
    else:
        factor = np.linalg.cholesky(matrix[::-1, ::-1]).T[::-1, ::-1]
        effects = np.linalg.inv(factor)
        covariance_errors, precision_errors = inverse_errors, errors
    relative_errors = propagate_errors(factor, covariance_errors)
    relative_errors += propagate_errors(effects.T, precision_errors)
    # An entry over the norm of its column so far is a partial correlation.
    norms = np.tril(np.sqrt((factor**2).cumsum(axis=0))) + np.tri(len(factor), k=-1).T
    factor_errors = np.tril(relative_errors) @ np.abs(factor)
    return np.where(_discard_noise(factor / norms, factor_errors / norms) != 0, factor, 0)


def _multiply_factor(factor: list[list[Value]]) -> list[list[Value]]:
    """Return the exact product of the transpose of `factor` and `factor`."""
    rows: list[list[Value]] = [[0] * len(factor) for _ in factor]
    for factor_row in factor:
        check_deadline()
        entries = [(index, entry) for index, entry in enumerate(factor_row) if entry]
        for (i, first), (j, second) in product(entries, repeat=2):
            rows[i][j] += first * second
    return rows

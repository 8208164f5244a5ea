"""Converts a covariance or precision matrix to the equations of a linear Gaussian network.

Each variable is regressed on the variables before it, so the graph is the minimal I-map for that
order. The noise variances are the pivots of a symmetric elimination, and by Sylvester's criterion
the matrix is positive definite exactly when all of them are positive.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import batched, combinations
from math import gcd, isfinite, sqrt
from numbers import Rational, Real
from typing import Any, NamedTuple, cast

lazy import numpy as np

from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import quote_name
from semigraphoid.distributions.algebra.evaluation import evaluate_weights
from semigraphoid.distributions.algebra.floats import (
    DOUBLE_PRECISION,
    SINGLE_PRECISION,
    FloatFormat,
    convert_to_fraction,
    count_significant_digits,
)
from semigraphoid.distributions.algebra.scalars import (
    Value,
    check_digit_count,
    clear_denominators,
    divide_values,
    format_scalar,
    is_negative,
    is_symbolic,
)
from semigraphoid.distributions.linear.equation import Equation
from semigraphoid.distributions.linear.moments import ExactMatrix, MatrixKind
from semigraphoid.distributions.validation import match_labels, require_distinct
from semigraphoid.util.truncation import format_truncated
lazy from semigraphoid.distributions.linear.rounded_matrices import remove_rounding_error
lazy from semigraphoid.distributions.linear.rounding_bound import RoundingBound

#: Rows of numbers, or of expressions such as "1/2" and "rho".
type MatrixLike = Iterable[Iterable[Any]]

MAX_MATRIX_SIZE = 200
_MAX_LISTED_NAME_COUNT = 8


def read_matrix(
    variables: Iterable[str], matrix: MatrixLike, kind: MatrixKind
) -> tuple[ExactMatrix, RoundingBound | None]:
    """Return `matrix` with exact entries, and a bound on any rounding error that remains in it."""
    names = _validate_variables(variables)
    raw_rows = _read_square_rows(names, _convert_array(names, matrix, kind), kind)
    entry_by_type = {type(entry): entry for row in raw_rows for entry in row}
    is_single = any(map(_is_single_precision, entry_by_type.values()))
    float_format = SINGLE_PRECISION if is_single else DOUBLE_PRECISION
    rows = [list(map(_read_entry, row)) for row in raw_rows]
    digit_counts = [list(map(_count_float_digits, row)) for row in rows]
    max_count = float_format.max_typed_digit_count
    is_typed = [
        [a <= max_count >= b for a, b in zip(row, column, strict=True)]
        for row, column in zip(digit_counts, zip(*digit_counts, strict=True), strict=True)
    ]
    _restore_symmetry(rows, is_typed, float_format)
    exact_matrix = _evaluate_matrix(names, rows, kind)
    if max(map(max, digit_counts)) < float_format.min_computed_digit_count:
        return exact_matrix, None
    exact_entries = [
        (i == j, raw, exact_matrix.rows[i][j])
        for i, row in enumerate(rows)
        for j, raw in enumerate(row)
        if not isinstance(raw, float)
    ]
    if any(is_symbolic(entry) for _, _, entry in exact_entries):
        return exact_matrix, None
    allow_derived_forms = all(
        not entry or (is_diagonal and isinstance(raw, Fraction) and raw.is_integer())
        for is_diagonal, raw, entry in exact_entries
    )
    # If floats cannot represent the matrix or its inverse, all entries are taken as exact.
    with suppress(ArithmeticError, np.linalg.LinAlgError):
        floats = [
            [raw if isinstance(raw, float) else float(e) for raw, e in zip(*pair, strict=True)]
            for pair in zip(rows, exact_matrix.rows, strict=True)
        ]
        return remove_rounding_error(
            exact_matrix, floats, is_typed, float_format.epsilon, allow_derived_forms
        )
    return exact_matrix, None


def _evaluate_matrix(names: list[str], rows: list[list[Any]], kind: MatrixKind) -> ExactMatrix:
    """Return `rows` with exact entries, once they are symmetric with a positive diagonal."""
    entries = evaluate_weights((_convert_float(entry) for row in rows for entry in row), names)
    values = [list(row) for row in batched(entries, len(names), strict=True)]
    for row, column in combinations(range(len(names)), 2):
        if (upper := values[row][column]) is not (lower := values[column][row]) and upper - lower:
            first, second = quote_name(names[row]), quote_name(names[column])
            raise InputError(
                f"The {kind} matrix is not symmetric: its entry for {first}, {second} is "
                f"{format_scalar(upper)}, and for {second}, {first} it is {format_scalar(lower)}."
            )
    for index, name in enumerate(names):
        if not _is_positive(diagonal := values[index][index]):
            raise InputError(
                f"The {kind} matrix is not positive definite: its diagonal entry for "
                f"{quote_name(name)} is {format_scalar(diagonal)}, and must be positive."
            )
    return ExactMatrix(kind, names, values)


def convert_matrix(matrix: ExactMatrix) -> list[Equation]:
    """Return the equations of the zero-mean Gaussian that has `matrix`."""
    factorise = _factorise_covariance if matrix.kind == "covariance" else _factorise_precision
    return factorise(matrix.names, matrix.rows)


def _validate_variables(variables: Iterable[str]) -> list[str]:
    is_collection = isinstance(variables, Iterable) and not isinstance(variables, str)
    names = list(variables) if is_collection else [variables]
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"`variables` must be a list of names, not {variables!r}.")
    if isinstance(variables, (set, frozenset)):
        raise InputError("`variables` must be a list in the order of the rows, not a set.")
    if not names:
        raise InputError("A gaussian needs at least one variable.")
    if len(names) > MAX_MATRIX_SIZE:
        raise LimitError(
            f"A matrix may have {MAX_MATRIX_SIZE} variables at most; this one has {len(names):,}."
        )
    require_distinct(map(str, names), "The variable {} is listed twice.")
    return list(map(str, names))


def _convert_array(names: Sequence[str], matrix: Any, kind: str) -> Any:
    """Return an array or a frame as a plain array, with a frame's labels matched with `names`."""
    if not hasattr(matrix, "__array__"):
        return matrix
    array = np.asarray(matrix)
    if hasattr(matrix, "columns"):
        columns = match_labels(names, matrix.columns, f"columns of the {kind} matrix")
        array = array[:, columns]
        row_labels = list(map(str, getattr(matrix, "index", ())))
        if not set(names).isdisjoint(row_labels):
            return array[match_labels(names, row_labels, f"rows of the {kind} matrix")]
        if len(array) == len(columns):
            return array[columns]
    return array


def _read_square_rows(names: Sequence[str], matrix: MatrixLike, kind: str) -> list[list[Any]]:
    """Return the rows of `matrix`. A lower triangle is completed by symmetry."""
    size = len(names)
    rows = [_list_items(row, kind) for row in _list_items(matrix, kind)]
    if len(rows) != size:
        raise InputError(
            f"The {kind} matrix needs one row for each variable, {size} in all, "
            f"and has {len(rows)}."
        )
    if all(len(row) == index + 1 for index, row in enumerate(rows)):
        return [[rows[max(i, j)][min(i, j)] for j in range(size)] for i in range(size)]
    for name, row in zip(names, rows, strict=True):
        if len(row) != size:
            raise InputError(
                f"The {kind} matrix is not square: the row of {quote_name(name)} needs one entry "
                f"for each variable, {size} in all, and has {len(row)}."
            )
    return rows


def _list_items(items: Any, kind: str) -> list[Any]:
    is_scalar_array = getattr(items, "ndim", None) == 0
    if isinstance(items, (str, Mapping, set)) or not isinstance(items, Iterable) or is_scalar_array:
        raise InputError(
            f"The {kind} matrix must be a list of rows of numbers, or a two-dimensional array; "
            f"found {items!r} in place of a list."
        )
    return list(items)


def _read_entry(entry: Any) -> Any:
    """Return `entry` with a numpy scalar converted to a `Fraction` or a finite `float`."""
    if isinstance(entry, float) and isfinite(entry):
        return float(entry)
    if isinstance(entry, Rational):
        return Fraction(int(entry.numerator), int(entry.denominator))
    if not isinstance(entry, Real):
        return entry
    if not isfinite(entry):
        raise InputError(f"An entry of the matrix is {entry}, and must be a finite number.")
    # The text of a 32-bit float omits the digits that widening it would add.
    return float(str(entry))


def _convert_float(entry: Any) -> Any:
    return convert_to_fraction(entry) if isinstance(entry, float) else entry


def _is_single_precision(entry: Any) -> bool:
    return hasattr(entry, "dtype") and entry.dtype.kind == "f" and entry.dtype.itemsize <= 4


def _count_float_digits(entry: Any) -> int:
    return count_significant_digits(entry) if isinstance(entry, float) and entry else 0


def _restore_symmetry(
    rows: list[list[Any]], is_typed: list[list[bool]], float_format: FloatFormat
) -> None:
    """Average in place the mirrored floats that differ by rounding error."""
    for row, column in combinations(range(len(rows)), 2):
        entries = rows[row][column], rows[column][row], rows[row][row], rows[column][column]
        if is_typed[row][column] or not all(isinstance(e, (float, Fraction)) for e in entries):
            continue
        with suppress(OverflowError):
            upper, lower, first_diagonal, second_diagonal = map(float, entries)
            scale = sqrt(abs(first_diagonal)) * sqrt(abs(second_diagonal))
            if 0 < abs(upper - lower) <= float_format.max_asymmetry * scale:
                rows[row][column] = rows[column][row] = upper / 2 + lower / 2


def _factorise_covariance(names: Sequence[str], matrix: list[list[Value]]) -> list[Equation]:
    """Sweep each pivot. Above the diagonal, a column then holds its regression coefficients."""
    equations, rows = [], _build_rows(matrix)
    for index, name in enumerate(names):
        pivot_row = rows[index]
        if not _is_positive(variance := pivot_row.get_entry(0)):
            raise _build_pivot_error("covariance", name, names[:index], variance)
        weights = {names[i]: rows[i].get_entry(0) for i in range(index) if rows[i].numerators[0]}
        equations.append(Equation(name, 0, weights, variance))
        ratios = pivot_row.divide_by_pivot()
        rows = [ratios if row is pivot_row else row.eliminate_pivot(ratios) for row in rows]
    return equations


def _factorise_precision(names: Sequence[str], matrix: list[list[Value]]) -> list[Equation]:
    """Marginalise the last variable repeatedly. Its row is its regression on the others."""
    equations, rows = [], _build_rows([row[::-1] for row in matrix])
    for index, name in reversed(list(enumerate(names))):
        pivot_row = rows.pop()
        if not _is_positive(precision := pivot_row.get_entry(0)):
            raise _build_pivot_error("precision", name, names[index + 1 :], precision)
        ratios = pivot_row.divide_by_pivot()
        weights = {
            names[i]: -ratio for i in range(index) if (ratio := ratios.get_entry(index - 1 - i))
        }
        equations.append(Equation(name, 0, weights, divide_values(1, precision)))
        rows = [row.eliminate_pivot(ratios) for row in rows]
    return equations[::-1]


class _RationalRow(NamedTuple):
    """The columns that remain of a row, pivot first, over a common denominator.

    Reducing the whole row by one divisor is far cheaper than reducing each `Fraction`.
    """

    numerators: list[int]
    denominator: int

    def get_entry(self, column: int) -> Value:
        return Fraction(self.numerators[column], self.denominator)

    def divide_by_pivot(self) -> _RationalRow:
        pivot, *others = self.numerators
        row = _reduce_row(others, pivot)
        check_digit_count(max(row.denominator, self.denominator).bit_length())
        return row

    def eliminate_pivot(self, ratios: _RationalRow) -> _RationalRow:
        multiplier, *others = self.numerators
        if not multiplier:
            return _RationalRow(others, self.denominator)
        check_deadline()
        scale, pairs = ratios.denominator, zip(others, ratios.numerators, strict=True)
        numerators = [scale * entry - multiplier * ratio for entry, ratio in pairs]
        return _reduce_row(numerators, scale * self.denominator)


def _reduce_row(numerators: list[int], denominator: int) -> _RationalRow:
    divisor = gcd(denominator, *numerators)
    return _RationalRow([entry // divisor for entry in numerators], denominator // divisor)


class _SymbolicRow(NamedTuple):
    """The columns that remain of a row, pivot first. Each entry has its own denominator."""

    numerators: list[Value]

    def get_entry(self, column: int) -> Value:
        return self.numerators[column]

    def divide_by_pivot(self) -> _SymbolicRow:
        pivot, *others = self.numerators
        if isinstance(pivot, Fraction):
            check_digit_count(max(pivot.numerator, pivot.denominator).bit_length())
        return _SymbolicRow([entry and divide_values(entry, pivot) for entry in others])

    def eliminate_pivot(self, ratios: _SymbolicRow) -> _SymbolicRow:
        check_deadline()
        multiplier, *others = self.numerators
        pairs = zip(others, ratios.numerators, strict=True)
        return _SymbolicRow([a - multiplier * b if multiplier and b else a for a, b in pairs])


def _build_rows(matrix: list[list[Value]]) -> list[Any]:
    if any(is_symbolic(entry) for row in matrix for entry in row):
        return list(map(_SymbolicRow, matrix))
    return [_RationalRow(*cast("tuple[list[int], int]", clear_denominators(row))) for row in matrix]


def _is_positive(value: Value) -> bool:
    return bool(value) and not is_negative(value)


def _build_pivot_error(kind: str, name: str, others: Sequence[str], pivot: Value) -> InputError:
    variable = quote_name(name)
    other_names = format_truncated(map(quote_name, others), _MAX_LISTED_NAME_COUNT)
    if kind == "precision":
        cause = (
            f"with {other_names} integrated out, the precision of {variable} would be "
            f"{format_scalar(pivot)}"
        )
    elif pivot:
        cause = f"the variance of {variable} given {other_names} would be {format_scalar(pivot)}"
    else:
        cause = f"it is singular, as {variable} would be a linear function of {other_names}"
    return InputError(f"The {kind} matrix is not positive definite: {cause}.")

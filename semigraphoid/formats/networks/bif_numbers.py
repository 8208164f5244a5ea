"""Parses and formats rows of probabilities, which sum to 1 within the precision of their digits."""

from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from itertools import batched, chain
from math import isfinite

from semigraphoid.core.errors import InputError
from semigraphoid.document import InlineContent, join_names
from semigraphoid.util.truncation import format_truncated

type Probabilities = tuple[float, ...]

# Many files print more digits than the single-precision numbers behind them had.
_FLOAT32_TOLERANCE = 1e-6
# With one decimal, a typing error can pass for rounding. A sum this far from 1 is reported.
_REPORTED_SUM_ERROR = 0.045


def split_numbers(text: str) -> list[str]:
    """Return the items of `text`, which are separated by commas, bars or spaces."""
    return _replace_separators(text).split()


def parse_normalized_rows(texts: Sequence[str], row_length: int) -> list[Probabilities] | None:
    """Return the rows in `texts`, parsed in bulk, or None if one needs `parse_probabilities`."""
    cells = list(map(str.split, _replace_separators(";".join(texts)).split(";")))
    if set(map(len, cells)) != {row_length}:
        return None
    return parse_normalized_cells(chain.from_iterable(cells), row_length)


def parse_normalized_cells(cells: Iterable[str], row_length: int) -> list[Probabilities] | None:
    """As `parse_normalized_rows`, for the concatenated `cells` of one or more complete rows."""
    try:
        numbers = list(map(float, cells))
    except ValueError:
        return None
    rows = list(batched(numbers, row_length, strict=True))
    totals = list(map(sum, rows))
    is_normalized = max(max(totals) - 1, 1 - min(totals)) <= _FLOAT32_TOLERANCE
    return rows if is_normalized and isfinite(sum(totals)) and min(numbers) >= 0 else None


def reject_transposed_table(cells: Sequence[str], state_count: int, *, is_row_major: bool) -> None:
    """Raise `InputError` if the rows of `cells` sum to 1 only in the opposite order.

    In a table that `is_row_major`, the variable's own state varies fastest. Without this check,
    the wrong rows could be accepted as rounded or as weights.
    """
    row_count = len(cells) // state_count
    if row_count < 2:
        return
    strided_cells = [cell for start in range(row_count) for cell in cells[start::row_count]]
    standard, opposite = (cells, strided_cells) if is_row_major else (strided_cells, cells)
    if parse_normalized_cells(opposite, state_count) and not parse_normalized_cells(
        standard, state_count
    ):
        actual, expected = ("slowest", "fastest") if is_row_major else ("fastest", "slowest")
        raise InputError(
            f"the rows sum to 1 only if the variable's own state changes {actual}, but in this "
            f"format it changes {expected}. Reorder the numbers."
        )


def has_large_sum_error(rows: Iterable[Probabilities]) -> bool:
    """Return whether a known row among `rows` is further from 1 than `_REPORTED_SUM_ERROR`."""
    return any(abs(sum(row) - 1) > _REPORTED_SUM_ERROR for row in rows if row)


def describe_sum_errors(names: Collection[str]) -> list[InlineContent]:
    """Return a message on the tables `names`, for which `has_large_sum_error` holds, if any."""
    prefix = "Rows whose sum is far from 1 were taken to be rounded. Check the tables of "
    return [(prefix, join_names(names), ".")] if names else []


def _replace_separators(text: str) -> str:
    return text.replace(",", " ").replace("|", " ")


def parse_probabilities(cells: Sequence[str]) -> Probabilities:
    """Return `cells` as numbers, or () if all are NaN or NA, as for unobserved parent values."""
    if cells and all(cell.lstrip("+-").lower() in ("nan", "na") for cell in cells):
        return ()
    try:
        row = tuple(map(float, cells))
    except ValueError:
        raise InputError(f"{_format_cells(cells)} is not a list of numbers.") from None
    total = sum(row)
    if abs(total - 1) <= _FLOAT32_TOLERANCE and min(row) >= 0:
        return row
    if row and not (min(row) >= 0 and total < len(row) + 1 and max(row) <= 1 + _FLOAT32_TOLERANCE):
        raise InputError(f"{_format_cells(cells)} are not all between 0 and 1.")
    if abs(total - 1) >= _compute_rounding_tolerance(cells) * (1 - 1e-9):
        raise InputError(f"the row {_format_cells(cells)} sums to {total:.7g}, not to 1.")
    return row


def format_probabilities(row: Probabilities) -> list[str]:
    """Return cells that `parse_probabilities` reads as `row`, or raise its `InputError`."""
    cells = list(map(repr, row))
    if abs(sum(row) - 1) <= _FLOAT32_TOLERANCE:
        return cells
    try:
        parse_probabilities(cells)
    except InputError:
        # `repr` drops the trailing zeros that showed the precision of a row such as 1.00, 0.004.
        cells = [f"{p:#.3g}" if float(f"{p:.3g}") == p else repr(p) for p in row]
        parse_probabilities(cells)
    return cells


def _compute_rounding_tolerance(cells: Sequence[str]) -> float:
    """Return the maximum rounding error of the sum of `cells`: half a last digit for each.

    Writers drop trailing zeros, so the longest number of the row shows how many places were kept,
    or, from three on, how many significant digits.
    """
    numbers = [Decimal(cell) for cell in cells if float(cell)]
    min_exponent = min((int(number.as_tuple().exponent) for number in numbers), default=0)
    if min_exponent >= 0:
        return 0.0
    digit_count = max(len(number.as_tuple().digits) for number in numbers)
    significant_digit_error = sum(
        10.0 ** (number.adjusted() + 1 - digit_count) for number in numbers
    )
    return (
        max(len(cells) * 10.0**min_exponent, significant_digit_error if digit_count >= 3 else 0.0)
        / 2
    )


def _format_cells(cells: Sequence[str]) -> str:
    return f"({format_truncated(cells)})"

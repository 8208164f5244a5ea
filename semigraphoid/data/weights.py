"""Validates a column of weights, and detects one that the caller did not declare."""

import re
from collections.abc import Sequence
from math import prod

import numpy as np

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name
from semigraphoid.data.column_types import Column
from semigraphoid.data.dataset import Data

MAX_TOTAL_WEIGHT = 1e100

# Probabilities are often rounded to two decimals.
_SUM_TOLERANCE = 0.025
# Longer columns are not summed, since that would slow fits to wide tables of observations.
_MAX_NAMED_ROW_COUNT = 2**16
_MAX_UNNAMED_ROW_COUNT = 2**10

_COUNT_NAME = re.compile(
    r"(?i)freq(?:s|uency|uencies)?|counts?(?:\(\*\))?|häufigkeit|anzahl|effectifs?|weights"
    r"|(?:sampl(?:e|ing)|case|survey|freq|f)[ _.]?weight"
)
# These also name measurements, so they are suspected only if no two rows are otherwise equal.
_POSSIBLE_COUNT_NAME = re.compile(
    r"(?i)(?:n|num|number|count)(?:[ _.].*)?|.*[ _.]count|nobs|cases|size|len|total|weight|wt|w"
    r"|prop|proportion|percent|percentage|pct|tally|(?-i:f)|#.*"
    r"|(?:n|num|number|count|total|cases|weight) ?[(\[].*|(?:no|nr)\.? of .*|%|occurrences"
    r"|(?:.*[ _.])?(?:freq|frequency|frequencies|counts)(?:[ _.(].*)?|observations"
    r"|fr[eé][qc]uen(?:ces?|cias?|za|tie)|frequência|nombre|aantal|anteil|prozent|.*häufigkeit"
)
_PROBABILITY_NAME = re.compile(
    r"(?i)\$?(?:p|pr|prob|ℙ|\\pr|\\mathbb\{p\}|f)(?:_\{?[\w,]+\}?)? ?[(\[{].*|p|pr|joint"
    r"|(?:.*[ _.]|joint)?(?:probs?|proba|probabili[td]\w+|pmf|wahrscheinlichkeit)(?:[ _.(].*)?"
    r"|joint[ _.]?(?:p|pr|dist|distribution)"
)


def sum_weights(data: Data, column: Column) -> float:
    """Return the sum of the numeric `column`, whose values must be valid weights."""
    weights = data.decode_column(column, column.decode_numbers)
    if (is_negative := weights < 0).any():
        row_index = int(is_negative.argmax())
        raise InputError(
            f"Column {quote_name(column.name)} has the negative weight {weights[row_index]:g} in "
            f"{data.source.format_row_location(row_index + 1)}."
        )
    if weights.max() > MAX_TOTAL_WEIGHT or not 0 < weights.sum() <= MAX_TOTAL_WEIGHT:
        raise InputError(
            f"The weights in column {quote_name(column.name)} must have a sum above 0 and at most "
            f"{MAX_TOTAL_WEIGHT:g}."
        )
    return float(weights.sum())


def reject_undeclared_weights(data: Data, fitted_columns: Sequence[Column]) -> None:
    """Raise an `InputError` if a column outside `fitted_columns` seems to count its rows."""
    fitted_names = {column.name for column in fitted_columns}
    for column in data.columns:
        if column.name not in fitted_names and _holds_counts(
            data, column.convert_fractions(), fitted_columns
        ):
            name = quote_name(column.name)
            raise InputError(
                f"Column {name} may say how often each row was observed. If so, add "
                f"`weights {name}`; if each row is one observation, add `weights none`. In Python, "
                f"pass weights={column.name!r} or weights=False."
            )


def _holds_counts(data: Data, column: Column, fitted_columns: Sequence[Column]) -> bool:
    is_categorical = all(other.kind != "numbers" and other.states for other in fitted_columns)
    if _holds_probabilities(data, column, fitted_columns, is_categorical=is_categorical):
        return True
    if not column.has_numbers or column.states == ("1",):
        return False
    if _COUNT_NAME.fullmatch(column.name):
        return is_categorical or column.kind != "numbers" or "weight" in column.name.lower()
    if column.kind == "labels" or (column.name == "#" and _is_row_numbering(data, column)):
        return False
    # pandas names the counts of `groupby(…).size().reset_index()` 0.
    if column.name == "0" and not any(other.name.isdigit() for other in fitted_columns):
        return is_categorical and _is_aggregated(data, column, fitted_columns, allow_sparse=True)
    if _POSSIBLE_COUNT_NAME.fullmatch(column.name) or _PROBABILITY_NAME.fullmatch(column.name):
        return is_categorical and _is_aggregated(data, column, fitted_columns)
    # Under any name: one row for each combination of states, which would fit as uniform.
    # Serial numbers span less than the number of rows.
    other_columns = [other for other in data.columns if other is not column]
    return (
        is_categorical
        and column.kind == "whole numbers"
        and data.rows == prod(len(other.states or ()) for other in other_columns)
        and _is_aggregated(data, column, fitted_columns)
        and np.ptp(data.decode_column(column, column.decode_numbers)) >= data.rows
    )


def _is_row_numbering(data: Data, column: Column) -> bool:
    return bool((np.diff(data.decode_column(column, column.decode_numbers)) == 1).all())


def _holds_probabilities(
    data: Data, column: Column, fitted_columns: Sequence[Column], *, is_categorical: bool
) -> bool:
    """Return whether `column` is a non-uniform distribution over the rows, perhaps in percent."""
    is_named = _PROBABILITY_NAME.fullmatch(column.name) is not None
    max_row_count = _MAX_NAMED_ROW_COUNT if is_named else _MAX_UNNAMED_ROW_COUNT
    if column.kind == "whole numbers":
        max_row_count = 100  # Positive whole percentages have at most this many rows.
    if not (is_named or is_categorical) or data.rows > max_row_count:
        return False
    if column.kind == "labels":
        # Cells such as `1-p` cannot be summed, but a heading such as P(A, B) is evidence enough.
        return is_named and "(" in column.name and _is_aggregated(data, column, fitted_columns)
    numbers = np.nan_to_num(data.decode_column(column, column.decode_numbers), posinf=-1)
    if not 0 <= numbers.min() < numbers.max() <= 100:
        return False
    total = float(numbers.sum())
    is_normalized = abs(total - 1) <= _SUM_TOLERANCE and int(np.count_nonzero(numbers)) > 1
    # Measurements can have a sum near 100 by chance, so percentages get a smaller tolerance.
    return (is_normalized or abs(total - 100) <= 10 * _SUM_TOLERANCE) and (
        is_named or _is_aggregated(data, column, fitted_columns, allow_sparse=is_normalized)
    )


def _is_aggregated(
    data: Data,
    count_column: Column,
    fitted_columns: Sequence[Column],
    *,
    allow_sparse: bool = False,
) -> bool:
    """Return whether the categorical columns, without `count_column`, identify each row.

    Unless `allow_sparse`, the rows must also cover a large part of the combinations of states.
    """
    fitted_names = {column.name for column in fitted_columns}
    keys = [
        column
        for column in data.columns
        if column.name != count_column.name
        and column.states
        and (
            column.name in fitted_names
            or (column.kind != "numbers" and 2 * len(column.states) <= data.rows)
        )
    ]
    # Few rows of many columns are distinct by chance, and fill few of the combinations.
    combination_count = prod(len(column.states or ()) for column in keys)
    if (
        not keys
        or combination_count < data.rows
        or (combination_count > 16 * data.rows and not allow_sparse)
    ):
        return False
    indices = [data.decode_column(column, column.decode_indices) for column in keys]
    return len(np.unique(indices, axis=1).T) == data.rows

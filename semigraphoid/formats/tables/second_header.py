"""Detects a second header row above the observations: units, or further column names."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import takewhile
from math import prod

from semigraphoid.data.cells import MISSING_TEXTS, NUMBER_PATTERN
from semigraphoid.data.labels import is_missing_marker

type Cells = Sequence[str]

_MAX_HEADER_ROW_COUNT = 5
_MAX_DISCRETE_VALUE_COUNT = 10
_MIN_NUMERIC_SHARE = 0.75
_MAX_COINCIDENCE_PROBABILITY = 0.02
# Above this, most labels of a column are unique, as personal names are.
_MAX_INFORMATIVE_PROBABILITY = 0.5
_MIN_ROW_COUNT_FOR_ONE_COLUMN = 100
_DIGITS = re.compile(r"\d+")
# A question, a prompt, a text in brackets or a sentence is rarely a label among short ones.
_CAPTION = re.compile(r"(?s).+[?:]|[(\[{].+[)\]}]|\S++(?:\s++\S++){3,}")
_CAPTION_LIKELIHOOD_RATIO = 0.05
_DASHES = ("-", "–", "—")
_PLACEHOLDERS = frozenset({"", *_DASHES, *MISSING_TEXTS})
_NUMBER_OR_DATE = re.compile(rf"{NUMBER_PATTERN}|\d+[-./]\d+[-./]\d+(?:[ T][\d:.]+)?")
# Labels that commonly share a column with numbers, such as "<5", "3+" and "none".
_QUANTITY_LABEL = re.compile(r"(?i)\W*\d.*|no|none|never|zero|nil|other|unknown|control|n\.?d\.?")
_COMMON_STATE = re.compile(
    r"(?i)yes|true|false|[ynft]|low|medium|high|(?:fe)?male|absent|present|neither .+ nor .+"
)
_UNIT_SYMBOL = (
    r"(?:[kcdmµμunM]?(?:m|g|s|L|l|mol|Hz|Pa|V|W|J)|h|hr|d|min|sec|yrs?|K|°[CF]?|%|[$€£]|USD|EUR"
    r"|mmHg|bpm|ppm|kcal|lbs?|ft|in|I?U|(?:year|month|week|day|hour|minute|second)s)(?:\^?[23]|[²³])?"
)
_UNIT = re.compile(rf"\([^(),]+\)|\[[^\[\],]+\]|(?:1/)?{_UNIT_SYMBOL}(?:[/·*]{_UNIT_SYMBOL})*")


def is_units_row(cells: Cells, body: Sequence[Cells]) -> bool:
    """Return whether `cells` has only units, one of them above a numeric column of `body`."""
    if not all(cell in _PLACEHOLDERS or _UNIT.fullmatch(cell) for cell in cells):
        return False
    # A row of dashes says that no column has a unit.
    placeholders = {""} if {*cells} <= {"", *_DASHES} else _PLACEHOLDERS
    return bool(_select_numeric_columns(cells, body, placeholders))


def find_second_header(rows: Sequence[Cells]) -> int | None:
    """Return the index of a leading row of `rows` that has names above numeric columns, if any."""
    text_rows = takewhile(
        lambda cells: not any(map(_NUMBER_OR_DATE.fullmatch, cells)), rows[:_MAX_HEADER_ROW_COUNT]
    )
    for index, cells in reversed(list(enumerate(text_rows))):
        names = ["" if _QUANTITY_LABEL.fullmatch(cell) else cell for cell in cells]
        columns = _select_numeric_columns(names, rows[index + 1 :])
        # One label above a few integers may be a rare state of a discrete variable.
        if len(columns) > 1 or any(map(_is_continuous, columns)):
            return index
    return None


def is_header_above_labels(rows: Sequence[Cells]) -> bool:
    """Return whether the first of `rows` has only labels that are too rare for an observation."""
    first_row, *body = rows
    names = {index: cell for index, cell in enumerate(first_row) if cell not in _PLACEHOLDERS}
    body_labels = {_fold_label(cell) for row in body for cell in row}
    if any(_fold_label(n) in body_labels or _NUMBER_OR_DATE.fullmatch(n) for n in names.values()):
        return False
    probabilities, has_form_mismatch = [], False
    for index, name in names.items():
        column = [row[index] for row in body if index < len(row)]
        if len({*column}) < 2 or _is_state(name):
            continue
        # The Good-Turing estimate of the probability that a row has a label of its own.
        singleton_count = sum(count == 1 for count in Counter(map(_fold_label, column)).values())
        probability = (singleton_count + 1) / (len(column) + 1)
        if _CAPTION.fullmatch(name) and not any(map(_CAPTION.fullmatch, column)):
            probability *= _CAPTION_LIKELIHOOD_RATIO
            has_form_mismatch = True
        if probability <= _MAX_INFORMATIVE_PROBABILITY:
            probabilities.append(probability)
            has_form_mismatch |= all(map(_NUMBER_OR_DATE.fullmatch, column))
    if len(probabilities) == 1:
        # One rare label is ordinary, unless its form also differs from the rest of its column.
        return has_form_mismatch and probabilities[0] * _MIN_ROW_COUNT_FOR_ONE_COLUMN <= 1
    return prod(probabilities) <= _MAX_COINCIDENCE_PROBABILITY


def _fold_label(cell: str) -> str:
    """Return `cell` without case and numbering, so that identifiers such as `P001` recur."""
    return _DIGITS.sub("0", cell.casefold())


def _is_state(cell: str) -> bool:
    """Return whether `cell` is evidently a value, and no column name."""
    patterns = _QUANTITY_LABEL, _COMMON_STATE
    return any(p.fullmatch(cell) for p in patterns) or is_missing_marker(cell, among_numbers=True)


def _select_numeric_columns(
    cells: Cells, body: Sequence[Cells], placeholders: Container[str] = _PLACEHOLDERS
) -> list[list[str]]:
    """Return the numbers of each numeric column under a filled cell, or [] if a cell recurs."""
    columns = []
    for index, cell in enumerate(cells):
        if cell in placeholders:
            continue
        values = [row[index] for row in body if index < len(row)]
        if cell in values:
            return []
        values = [value for value in values if value not in _PLACEHOLDERS]
        numbers = list(filter(_NUMBER_OR_DATE.fullmatch, values))
        if len(numbers) >= max(2, _MIN_NUMERIC_SHARE * len(values)):
            columns.append(numbers)
    return columns


def _is_continuous(numbers: Cells) -> bool:
    return len(set(numbers)) > _MAX_DISCRETE_VALUE_COUNT or not all(map(str.isdigit, numbers))

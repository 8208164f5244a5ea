"""Detects the dialect of delimited text: its delimiter and its header row."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from typing import NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.core.limits import check_deadline
from semigraphoid.data.cells import MISSING_TEXTS, NUMBER_PATTERN, normalise_cell
from semigraphoid.document import InlineContent
from semigraphoid.formats.tables.second_header import is_units_row

#: The start of every edge list that `save` writes.
SAVED_EDGE_LIST_HEADER = '"from","to"'
# In order of preference: a comma may also be a decimal mark, and a space part of a label.
DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}

_SAMPLE_ROW_COUNT = 200
_NUMBER = re.compile(NUMBER_PATTERN)
_PADDING = re.compile(r"^ |  | $")
_DATE = re.compile(r"\d+[-./]\d+[-./]\d+")
# A name without a delimiter, and then a number on each line, some with a comma.
_ONE_COLUMN_OF_DECIMAL_COMMAS = re.compile(
    rf"\s*+[^#\d,;|\s][^,;|\t\n]*+(?=[^,]*+,)(?:\n\s*+(?>{NUMBER_PATTERN}|NA))++\s*+"
)


class Row(NamedTuple):
    """A row's stripped `cells` without trailing empty ones, and its original `width`."""

    line: int
    cells: list[str]
    width: int


@dataclass(frozen=True)
class CsvSample:
    """The first rows of a table, from its header on if it has one."""

    delimiter: str
    rows: Sequence[Row]
    has_title: bool
    is_aligned: bool = False
    """Whether cells are padded with spaces, with no other delimiter."""

    @property
    def width(self) -> int:
        """The number of cells in most rows."""
        return _compute_modal_width(self.rows)

    @property
    def missing_heading_count(self) -> int:
        """1 if the header has no cell above the row names, as R writes it, and otherwise 0."""
        return int(max(len(row.cells) for row in self.rows) == self.width == self.rows[0].width + 1)

    def parse_all_rows(self, text: str) -> list[Row]:
        """Return all rows of the complete `text`, starting at the first row of the sample."""
        start = self.rows[0].line
        return [row for row in iter_rows(StringIO(text), self.delimiter) if row.line >= start]

    def format_messages(self) -> list[InlineContent]:
        """Return messages on an unusual delimiter and a skipped title."""
        messages: list[InlineContent] = []
        if self.delimiter != "," and self.width > 1:
            messages.append(f"Cells are separated by {DELIMITERS[self.delimiter]}.")
        if self.has_title:
            messages.append(f"What stands above line {self.rows[0].line} was taken for a title.")
        return messages


def is_number(cell: str) -> bool:
    """Return whether `cell` is a number, with a decimal point or comma."""
    return _NUMBER.fullmatch(cell) is not None


def is_numbering(cells: list[str]) -> bool:
    """Return whether `cells` are consecutive integers from 0 or 1, as in a default header."""
    numbers = [str(number) for number in range(len(cells) + 1)]
    return cells in (numbers[:-1], numbers[1:])


def iter_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """Yield the non-blank rows of `lines`. A multi-line row has the number of its last line."""
    if delimiter == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for record in reader:
            check_deadline()
            cells = list(map(normalise_cell, record))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(reader.line_num, cells, len(record))
    except csv.Error as error:
        message = f"This cannot be split into cells: {error}. Is a quote left open?"
        raise InputError(message, line=reader.line_num) from None


def sniff_table(text: str, *, is_version_1: bool = False) -> CsvSample:
    """Return the delimiter and the first rows of the table in `text`.

    If `is_version_1`, the header is the row that sessions of format version 1 took for it.
    """
    if _ONE_COLUMN_OF_DECIMAL_COMMAS.fullmatch(text):
        return CsvSample(";", _sample_rows(text, ";"), has_title=False)
    samples = {
        candidate: _sample_rows(text, candidate) for candidate in DELIMITERS if candidate in text
    }
    viable_delimiters = [
        candidate for candidate, rows in samples.items() if _compute_modal_width(rows) > 1
    ]
    candidates = [
        candidate for candidate in viable_delimiters if candidate != " "
    ] or viable_delimiters
    delimiter = max(
        candidates, key=lambda candidate: _compute_regularity(samples[candidate]), default=","
    )
    return sample_table(text, delimiter, is_version_1=is_version_1)


def sample_table(text: str, delimiter: str, *, is_version_1: bool = False) -> CsvSample:
    """Return the first rows of the table in `text`, whose `delimiter` is known."""
    rows = list(islice(iter_rows(StringIO(text), delimiter), _SAMPLE_ROW_COUNT))
    if not rows:
        raise InputError("The file has no filled cells.")
    lines = text.split("\n", rows[-1].line)[: rows[-1].line]
    header_index = _find_header_index(rows, lines, delimiter, is_version_1)
    is_aligned = delimiter == " " and any(map(_PADDING.search, lines[rows[header_index].line :]))
    return CsvSample(
        delimiter, rows[header_index:], has_title=header_index > 0, is_aligned=is_aligned
    )


def _sample_rows(text: str, delimiter: str) -> list[Row]:
    try:
        return list(islice(iter_rows(StringIO(text), delimiter), _SAMPLE_ROW_COUNT))
    except InputError:
        return []


def _compute_modal_width(rows: Sequence[Row]) -> int:
    counts = Counter(row.width for row in rows)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _compute_regularity(rows: Sequence[Row]) -> float:
    width = _compute_modal_width(rows)
    return sum(row.width == width for row in rows) / len(rows)


def _find_header_index(
    rows: Sequence[Row], lines: Sequence[str], delimiter: str, is_version_1: bool
) -> int:
    width = _compute_modal_width(rows)
    used_width = max(len(row.cells) for row in rows if row.width == width)
    for index, row in enumerate(rows):
        filled_count = sum(map(bool, row.cells))
        # R leaves out the cell above its row names, and pandas leaves it empty.
        fits = len(row.cells) <= width and (row.width >= width or filled_count == width - 1 > 1)
        if fits and (2 * filled_count > used_width or not row.cells[0]):
            # A title can have as many commas as the header has.
            is_title = _starts_with_header(rows[index + 1 :], width) and (
                is_version_1 or _is_title(rows[index:], lines, delimiter)
            )
            return index + is_title
    return 0


def _is_title(rows: Sequence[Row], lines: Sequence[str], delimiter: str) -> bool:
    """Return whether the first row is evidently no header. The second may just be rare labels."""
    first, second, third = rows[:3]
    if lines[first.line - 1].startswith(SAVED_EDGE_LIST_HEADER):
        return False
    is_prose, is_next_prose = (f"{delimiter} " in lines[row.line - 1] for row in (first, second))
    first_text, second_text = "".join(first.cells), "".join(second.cells)
    # Above numbers, a row of units or of words such as "none" is usually in lower case.
    has_long_text = len(first_text) > len(second_text) and not second_text.islower()
    has_units = is_units_row(second.cells, [row.cells for row in rows[2:]])
    return (
        (is_prose and not is_next_prose)
        or len(first.cells) < len(second.cells)
        or not all(first.cells[1:])
        or any(is_number(cell) or _DATE.search(cell) for cell in first.cells)
        or (all(map(is_number, third.cells)) and has_long_text and not has_units)
        or (not lines[first.line].strip(f"{delimiter} ") and third.line == second.line + 1)
    )


def _starts_with_header(rows: Sequence[Row], width: int) -> bool:
    """Return whether `rows` start with distinct names above numbers or repeated labels."""
    if len(rows) < 5 or rows[0].width != width:
        return False
    body_cells = {cell for row in rows[1:] for cell in row.cells} | set(MISSING_TEXTS)
    names = [cell for cell in rows[0].cells if cell]
    if len(set(names)) < max(len(names), 2) or any(is_number(c) or c in body_cells for c in names):
        return False
    columns = zip(*(row.cells for row in rows[1:]), strict=False)
    return all(
        not name or all(map(is_number, column)) or 4 * len(set(column)) <= len(column)
        for name, column in zip(rows[0].cells, columns, strict=False)
    )

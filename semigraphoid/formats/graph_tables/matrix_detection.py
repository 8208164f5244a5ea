"""Distinguishes an adjacency matrix, even a damaged one, from a table of data."""

import re
from collections.abc import Callable, Sequence

from semigraphoid.core.errors import InputError
from semigraphoid.formats.graph_tables.edge_columns import has_leading_endpoint_columns
from semigraphoid.formats.graph_tables.matrix_layout import (
    MatrixLayout,
    is_entry,
    parse_bit,
    parse_entry,
)
from semigraphoid.formats.tables.csv_dialect import CsvSample, Row, is_number

_TOTAL_LABEL = re.compile(r"(?i)(?:total|sum|all|(?:in|out)?[-_ ]?degree):?")
_MAX_EXTRA_COUNT = 3
# A smaller table of binary observations has a zero diagonal too often.
_MIN_EMBEDDED_SIZE = 3
_MAX_CORRUPT_CELL_COUNT = 3
_ENDPOINT_CODES = (-1, 0, 1, 2, 3)


def is_matrix(sample: CsvSample, get_text: Callable[[], str]) -> bool:
    """Return whether the table is a matrix. `get_text` is called only if `sample` could start one.

    Raises `InputError` if it is a matrix apart from an extra row or column, or a corrupt cell.
    """
    # A few links between numbered nodes can form a square with a zero diagonal.
    if has_leading_endpoint_columns(sample):
        return False
    if _may_be_matrix(sample) and _is_complete_matrix(sample, get_text()):
        return True
    if _contains_matrix(sample):
        raise InputError(
            "This looks like an adjacency matrix with an extra row or column, such as units, "
            "totals or notes. Keep only the entries, with the node names above and to the left "
            "of them. If this is a table of data, add `as data`.",
            line=sample.rows[0].line,
        )
    if any(_find_corrupt_cells(layout) is not None for layout in _list_layouts(sample.rows)):
        _reject_corrupt_matrix(sample.parse_all_rows(get_text()))
    return False


def _reject_corrupt_matrix(rows: Sequence[Row]) -> None:
    """Raise `InputError` if `rows` are a square matrix apart from a few cells."""
    for layout in _list_layouts(rows):
        if len(layout.rows) == layout.size and (positions := _find_corrupt_cells(layout)):
            row_index, column_index = positions[0]
            row = layout.rows[row_index]
            cell = row.cells[column_index] if column_index < len(row.cells) else ""
            raise InputError(
                f"This looks like an adjacency matrix, but entry {column_index + 1} of this row "
                f"is {cell[:40]!r}. Entries are 0, 1 or endpoint codes, with 0 on the diagonal. "
                "If this is a table of data, add `as data`.",
                line=row.line,
            )


def _find_corrupt_cells(layout: MatrixLayout) -> list[tuple[int, int]] | None:
    """Return the (row, column) indices of invalid entries, or None if `layout` is no matrix.

    `layout` may have only the first rows of the table.
    """
    size = layout.size
    if not _MIN_EMBEDDED_SIZE <= len(layout.rows) <= size:
        return None
    positions: list[tuple[int, int]] = []
    codes: dict[tuple[int, int], float] = {}
    for row_index, row in enumerate(layout.rows):
        if len(row.cells) > size:
            return None
        entries = [*map(parse_entry, row.cells), *[None] * (size - len(row.cells))]
        for index, entry in enumerate(entries):
            if entry not in _ENDPOINT_CODES or (entry and index == row_index):
                positions.append((row_index, index))
            elif entry:
                codes[row_index, index] = entry
        if len(positions) > min(size // 2, _MAX_CORRUPT_CELL_COUNT):
            return None
    if set(codes.values()) <= {1}:
        # A few binary observations can have a single 1 on the diagonal.
        cells = (cell for row in layout.rows for cell in row.cells)
        return None if all(map(is_entry, cells)) else positions
    has_both_endpoints = all(
        (b, a) in codes or (b, a) in positions or b >= len(layout.rows) for a, b in codes
    )
    return positions if has_both_endpoints else None


def _list_layouts(rows: Sequence[Row]) -> list[MatrixLayout]:
    """Return the inferred layout of `rows`, then those without labels and with only a header."""
    return [
        MatrixLayout.from_rows(rows),
        MatrixLayout(None, None, rows),
        MatrixLayout(rows[0].cells, None, rows[1:]),
    ]


def _contains_matrix(sample: CsvSample) -> bool:
    """Return whether removing a few rows or columns leaves 0, 1 and -1, with a zero diagonal."""
    headings = [""] * sample.missing_heading_count + sample.rows[0].cells
    if abs(len(sample.rows) - 1 - len(headings)) > _MAX_EXTRA_COUNT:
        return False
    rows = [row.cells + [""] * (len(headings) - len(row.cells)) for row in sample.rows[1:]]
    if rows and not any(cell and is_entry(cell) for cell in rows[0]):
        del rows[0]
    if rows and _is_total_row(rows[-1], rows[:-1]):
        del rows[-1]
    columns = [
        bits
        for heading, *cells in zip(headings, *rows, strict=False)
        if heading and not _TOTAL_LABEL.fullmatch(heading)
        if None not in (bits := [1 if cell == "-1" else parse_bit(cell) for cell in cells])
    ]
    return (
        len(columns) == len(rows) >= _MIN_EMBEDDED_SIZE
        and any(map(any, columns))
        and not any(column[index] for index, column in enumerate(columns))
    )


def _is_total_row(cells: list[str], rows: list[list[str]]) -> bool:
    """Return whether `cells` are labelled as totals, or are the column sums of `rows`."""
    sums = [str(column.count("1")) for column in zip(*rows, strict=False)]
    return bool(_TOTAL_LABEL.fullmatch(cells[0])) or cells[1:] == sums[1:]


def _may_be_matrix(sample: CsvSample) -> bool:
    """Return whether the rows of `sample` could start a matrix."""
    layouts = _list_layouts(sample.rows)
    return layouts[0].has_matching_labels or any(layout.has_zero_diagonal for layout in layouts)


def _is_complete_matrix(sample: CsvSample, text: str) -> bool:
    """Return whether `text` has equal labels on both axes, or is square with a zero diagonal."""
    layout = MatrixLayout.from_rows(sample.parse_all_rows(text))
    if (
        layout.has_matching_labels
        and len(layout.rows) > 1
        and not all(map(is_number, layout.columns or ()))
    ):
        entries = [cell for row in layout.rows for cell in row.cells]
        return 2 * sum(map(is_entry, entries)) >= len(entries) > 0
    return len(layout.rows) == layout.size > 0 and layout.has_zero_diagonal

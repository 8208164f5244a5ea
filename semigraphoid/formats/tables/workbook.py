"""Converts a worksheet of an `.xlsx` workbook to CSV, so that both give the same result."""

import csv
import re
import zlib
from collections.abc import Sequence
from functools import lru_cache, partial
from io import BytesIO, StringIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.core.limits import check_deadline
from semigraphoid.document import InlineContent, Name, join_names
from semigraphoid.util.file_io import MAX_TEXT_BYTES, PathLike, open_binary

MAX_WORKBOOK_BYTES = 256 * 2**20
MAX_CELL_COUNT = 20_000_000

# The reference of a cell that has content. A cell that is only formatted closes its own tag.
_CELL_REFERENCE = re.compile(
    rb"""<(?:\w++:)?c\s(?:[^<>]*?\s)??r\s*+=\s*+["']([A-Za-z]++)([0-9]++)["'][^<>]*+(?<!/)>"""
)
_MAX_REFERENCE_LENGTH = 8
_MAX_EXACT_INTEGER = 2**53
# zipfile raises `ValueError` for a corrupt offset or name.
_ARCHIVE_ERRORS = (BadZipFile, CalamineError, EOFError, NotImplementedError, ValueError, zlib.error)


class Worksheet(NamedTuple):
    """The cells of one worksheet as comma-separated `text`, and `messages` on its selection."""

    text: str
    messages: Sequence[InlineContent]


def read_worksheet(path: PathLike) -> Worksheet:
    """Return the first visible worksheet of `path` that holds a table. Formulas are not run."""
    with open_binary(path) as stream:
        content = stream.read(MAX_WORKBOOK_BYTES + 1)
    _check_size(len(content))
    try:
        _validate_archive(content)
        workbook = CalamineWorkbook.from_filelike(BytesIO(content))
        names = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        get_sheet = lru_cache(1)(partial(workbook.get_sheet_by_name, load_merged_cells=False))
        ranks = {name: _rank_sheet(get_sheet(name)) for name in names}
        if not any(ranks.values()):
            raise InputError("The workbook has no visible worksheet with filled cells.")
        name = max(ranks, key=ranks.__getitem__)
        text = _format_csv(get_sheet(name))
    except InputError:
        raise
    except _ARCHIVE_ERRORS as error:
        raise InputError(f"This zip archive or workbook is damaged: {error}.") from None
    other_names = [other for other, rank in ranks.items() if rank and other != name]
    message = "The worksheet ", Name(name), " was read, and not ", join_names(other_names), "."
    return Worksheet(text, [message] if other_names else [])


def _rank_sheet(sheet: CalamineSheet) -> int:
    """Return 0 if `sheet` is empty, 1 for one row or column such as notes, and 2 for a table."""
    return min(sheet.height, sheet.width, 2)


def _check_size(byte_count: int) -> None:
    if byte_count > MAX_WORKBOOK_BYTES:
        raise LimitError(
            f"The workbook unzips to more than the limit of {MAX_WORKBOOK_BYTES >> 20} MiB. "
            "Save its table as CSV."
        )


def _validate_archive(content: bytes) -> None:
    """Check the limits before calamine runs, since it allocates each sheet's bounding rectangle."""
    with ZipFile(BytesIO(content)) as archive:
        members = archive.infolist()
        is_readable = all(
            member.compress_type in (ZIP_STORED, ZIP_DEFLATED) and not member.flag_bits & 1
            for member in members
        )
        if "xl/workbook.xml" not in archive.namelist() or not is_readable:
            raise InputError(
                "This is a zip archive, but no .xlsx workbook. Unzip it, or save its table as "
                ".xlsx or CSV."
            )
        _check_size(sum(member.file_size for member in members))
        for member in members:
            check_deadline()
            if _count_cells(archive.read(member)) > MAX_CELL_COUNT:
                raise LimitError(
                    f"A worksheet spans more than the limit of {MAX_CELL_COUNT:,} cells. Remove "
                    "cells far from the table, or save it as CSV."
                )


def _count_cells(markup: bytes) -> int:
    """Return the area from A1 to the last filled row and column of the worksheet `markup`."""
    columns, rows = set(), set()
    for match in _CELL_REFERENCE.finditer(markup):
        columns.add(match[1][:_MAX_REFERENCE_LENGTH])
        rows.add(match[2].lstrip(b"0")[:_MAX_REFERENCE_LENGTH] or b"0")
    column_numbers = (
        sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(name.upper()[::-1]))
        for name in columns
    )
    return max(column_numbers, default=0) * max(map(int, rows), default=0)


def _format_csv(sheet: CalamineSheet) -> str:
    output = StringIO()
    writer = csv.writer(output, lineterminator="\n")
    # Blank rows keep line numbers equal to the worksheet's row numbers.
    output.write("\n" * (sheet.start or (0, 0))[0])
    for row in sheet.to_python(preserve_errors=True):
        check_deadline()
        writer.writerow(map(_format_cell, row))
        # A shared string is stored once, however many cells repeat it.
        if output.tell() > MAX_TEXT_BYTES:
            limit = f"the limit of {MAX_TEXT_BYTES >> 20} MiB of text"
            raise LimitError(f"The worksheet holds more than {limit}. Save it as CSV.")
    return output.getvalue()


def _format_cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer() and abs(value) <= _MAX_EXACT_INTEGER:
        return str(int(value))
    if isinstance(value, CellError):
        return value.value
    return str(value).replace("\r\n", "\n").replace("\r", "\n")

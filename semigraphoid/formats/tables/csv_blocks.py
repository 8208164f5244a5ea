"""Parses delimited UTF-8 text with Arrow: as one stream, or as blocks that threads can share.

A block ends at a line break, which may be inside a quoted cell. Its parser detects that.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from semigraphoid.data.arrow_arrays import to_arrow_array, to_bool_array, to_float_array
from semigraphoid.data.cells import MISSING_TEXTS
from semigraphoid.data.column_batch import CellArray, EncodedArray
from semigraphoid.data.dataset import Batch
from semigraphoid.formats.tables.cell_spans import IrregularTextError
from semigraphoid.formats.tables.regular_blocks import parse_regular_block
from semigraphoid.util.invisible_characters import remove_invisible_characters

# Arrow converts text to floats faster while it is in the CPU cache.
_FLOAT_BLOCK_BYTES = 2**19
_SMALL_BLOCK_COUNT, _MAX_WIDTH_FOR_SMALL_BLOCKS = 6, 64


class BlockBoundaryError(Exception):
    """The text cannot be cut into blocks, and must be parsed as one stream."""


class Block(NamedTuple):
    """Whole lines of `text`. `decimal_marks` has the columns that may be parsed as floats."""

    is_first: bool
    text: pa.Buffer
    decimal_marks: dict[int, str]


@dataclass(frozen=True)
class CsvParser:
    """Splits the lines after `header_line` into `width` cells each."""

    delimiter: str
    header_line: int
    width: int

    def parse_stream(self, stream: pa.NativeFile, block_bytes: int) -> Iterable[pa.RecordBatch]:
        """Return the rows of `stream` as batches of text, including blank rows."""
        options = self._build_options(block_bytes, self.header_line, {})
        return pyarrow.csv.open_csv(stream, *options)  # type: ignore[no-any-return]

    def parse_block(self, block: Block) -> Batch:
        """Return the non-blank rows of `block`, or raise `BlockBoundaryError` or Arrow's error."""
        # A row of nulls may have been blank, or a row of `NA`.
        if (columns := self._convert_block(block)) and not _find_blank_rows(columns).any():
            return columns
        return remove_blank_rows(self._read_block(block, block.text.size, {}))

    def _convert_block(self, block: Block) -> Batch | None:
        """Return the columns of `block` mostly as codes or floats, if that loses nothing."""
        if block.is_first:
            return None
        decimal_mark, float_indices = _select_float_columns(block.decimal_marks)
        with suppress(IrregularTextError):
            return parse_regular_block(
                block.text, self.delimiter, self.width, float_indices, decimal_mark
            )
        if len(float_indices) <= self.width // 4:
            return None
        try:
            columns = self._read_block(block, _FLOAT_BLOCK_BYTES, block.decimal_marks).columns
        except pa.ArrowInvalid:
            return None
        # `nan` and `inf` are labels.
        return columns if all(map(_is_finite, columns)) else None

    def _read_block(
        self, block: Block, block_bytes: int, decimal_marks: dict[int, str]
    ) -> pa.RecordBatch:
        skipped_count = self.header_line if block.is_first else 0
        options = self._build_options(block_bytes, skipped_count, decimal_marks)
        table = pyarrow.csv.read_csv(pa.BufferReader(block.text), *options)
        if not len(table) or has_line_break(str(table.columns[-1][-1].as_py())):
            raise BlockBoundaryError
        return table.combine_chunks().to_batches()[0]

    def _build_options(
        self, block_bytes: int, skipped_count: int, decimal_marks: dict[int, str]
    ) -> tuple[pyarrow.csv.ReadOptions, pyarrow.csv.ParseOptions, pyarrow.csv.ConvertOptions]:
        decimal_mark, float_indices = _select_float_columns(decimal_marks)
        # Other cells stay text, so that Arrow makes no guesses such as that `no` is false.
        types = {str(index): pa.string() for index in range(self.width)}
        types |= {str(index): pa.float64() for index in float_indices}
        return (
            pyarrow.csv.ReadOptions(
                use_threads=False,
                block_size=block_bytes,
                skip_rows=skipped_count,
                column_names=list(types),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.delimiter,
                newlines_in_values=True,
                invalid_row_handler=self._skip_if_blank,
            ),
            # The detection of the encoding has validated UTF-8 already.
            pyarrow.csv.ConvertOptions(
                column_types=types,
                check_utf8=False,
                decimal_point=decimal_mark,
                null_values=MISSING_TEXTS,
            ),
        )

    def _skip_if_blank(self, row: pyarrow.csv.InvalidRow) -> str:
        text = remove_invisible_characters(row.text)
        return "error" if text.replace(self.delimiter, "").strip() else "skip"


def _select_float_columns(decimal_marks: dict[int, str]) -> tuple[str, list[int]]:
    """Return one of `decimal_marks`, and the ascending indices of the columns that use it."""
    decimal_mark = max(decimal_marks.values(), default=".")
    return decimal_mark, sorted(i for i, mark in decimal_marks.items() if mark == decimal_mark)


def iter_blocks(
    stream: pa.NativeFile,
    block_bytes: int,
    width: int,
    get_decimal_marks: Callable[[], dict[int, str]],
) -> Iterator[Block]:
    """Yield the blocks of `stream`. The last two stay text, since totals are quoted as written."""
    # The first blocks are parsed before the types of the columns are known, which is slow. So they
    # are small, unless `width` would leave them too few rows to show those types.
    small_block_count = _SMALL_BLOCK_COUNT if width <= _MAX_WIDTH_FOR_SMALL_BLOCKS else 0
    byte_counts = chain([block_bytes // 8] * small_block_count, repeat(block_bytes))
    pending: deque[tuple[bool, pa.Buffer]] = deque()
    for index, text in enumerate(_split_at_line_breaks(stream, byte_counts)):
        pending.append((index == 0, text))
        if len(pending) > 2:
            yield Block(*pending.popleft(), get_decimal_marks())
    yield from (Block(is_first, text, {}) for is_first, text in pending)


def _split_at_line_breaks(stream: pa.NativeFile, byte_counts: Iterable[int]) -> Iterator[pa.Buffer]:
    remainder = b""
    for byte_count in byte_counts:
        # Arrow's threads release the buffer, so Python must not own it.
        buffer = pa.allocate_buffer(len(remainder) + byte_count)
        view = memoryview(buffer).cast("B")
        view[: len(remainder)] = remainder
        size = len(remainder) + stream.readinto(view[len(remainder) :])
        if size < buffer.size:
            if size > 1 or not remainder:
                yield buffer[:size]
            return
        end = next((index for index in range(size - 1, 0, -1) if view[index] == ord("\n")), None)
        if end is None:
            raise BlockBoundaryError
        # The next block repeats the line break, or Arrow would drop a leading byte order mark.
        remainder = bytes(view[end:])
        yield buffer[: end + 1]


def is_plain_ascii(text: bytes | pa.Buffer) -> bool:
    """Return whether `text` is ASCII without null bytes, and so valid UTF-8."""
    return bool(np.frombuffer(text, np.int8).min(initial=1) > 0)


def has_line_break(cell: str) -> bool:
    """Return whether `cell` spans lines, as it does if its quote is not closed."""
    return "\n" in cell or "\r" in cell


def remove_blank_rows(batch: pa.RecordBatch) -> Batch:
    """Return the columns of `batch` without the rows of empty cells that spreadsheets write."""
    if (is_blank := _find_blank_rows(batch.columns)).any():
        batch = batch.take(to_arrow_array(np.flatnonzero(~is_blank)))
    return list(batch.columns)


def _find_blank_rows(columns: Batch) -> NDArray[np.bool_]:
    is_blank = np.ones(len(columns[0]), np.bool_)
    for column in columns:
        is_blank &= _find_blank_cells(column)
        if not is_blank.any():
            break
    return is_blank


def _find_blank_cells(column: CellArray) -> NDArray[np.bool_]:
    """Return the mask of the cells that are white space, null or NaN."""
    if isinstance(column, EncodedArray):
        return np.asarray(_find_blank_cells(column.dictionary).take(column.indices))
    if pa.types.is_string(column.type):
        return ~to_bool_array(pc.binary_length(pc.utf8_trim_whitespace(column)).cast(pa.bool_()))
    return to_bool_array(column.is_null(nan_is_null=True))


def _is_finite(column: pa.Array) -> bool:
    """Return whether `column` has no infinity and no NaN. It may have nulls or text."""
    if pa.types.is_string(column.type):
        return True
    return bool(
        np.isfinite(to_float_array(column.drop_null() if column.null_count else column)).all()
    )

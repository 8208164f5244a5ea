"""Locates the cells of regular delimited text with numpy, without copying them.

Regular text has no blank or ragged line, no null byte, and no delimiter, line break or quote within
a cell. Its cells are those that Arrow finds.
"""

from collections.abc import Buffer, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

#: Cells are compared and converted as integers of this size.
WORD_BYTES = 8
# The arrays of a larger segment leave the CPU cache. On a smaller one, threads wait for the GIL.
_SEGMENT_BYTES = 2**20
_LINE_FEED, _CARRIAGE_RETURN, _QUOTE = b'\n\r"'


class IrregularTextError(Exception):
    """The text needs Arrow's parser."""


class Spans(NamedTuple):
    """The offset in `text` and the length of each cell, by row and column, without its quotes.

    `text` is at `offset` in its block.
    """

    offset: int
    text: bytes
    starts: NDArray[np.intp]
    lengths: NDArray[np.intp]

    def select_columns(self, indices: list[int]) -> Spans:
        """Return the spans of the columns with the ascending `indices`."""
        if len(indices) == self.starts.shape[1]:
            return self
        starts, lengths = self.starts.take(indices, 1), self.lengths.take(indices, 1)
        return Spans(self.offset, self.text, starts, lengths)

    def get_cell(self, row: int, column: int) -> bytes:
        """Return the text of one cell."""
        start = self.starts[row, column]
        return self.text[start : start + self.lengths[row, column]]


def iter_segments(buffer: pa.Buffer, delimiter: str, width: int) -> Iterator[Spans]:
    """Yield the spans of each run of rows. `buffer` starts with a line feed."""
    # Freeing this raises glibc's dynamic mmap and trim thresholds, so segments reuse their memory.
    np.empty(16 * _SEGMENT_BYTES, np.uint8)
    offset = 0
    while offset < buffer.size - 1:
        text = buffer[offset : offset + _SEGMENT_BYTES].to_pybytes()
        if (end := text.rfind(b"\n")) <= 0:
            raise IrregularTextError
        yield Spans(offset, text, *_find_cells(text, end + 1, delimiter, width))
        offset += end


def _find_cells(
    text: bytes, size: int, delimiter: str, width: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the starts and lengths of the cells in `text[:size]`, which has LF at both ends."""
    content = np.frombuffer(text, np.uint8, size)
    mask = np.empty(size + size // 9 + 1, np.bool_)
    row_count = int(np.count_nonzero(np.equal(content, _LINE_FEED, out=mask[:size]))) - 1
    mask[:size] |= content == ord(delimiter)
    # `flatnonzero` is three times slower if under a tenth is true, so true values are appended.
    padding_count = max(size - 10 * row_count * width, 0) // 9 + 1
    mask[size : size + padding_count] = True
    separators = np.flatnonzero(mask[: size + padding_count])[:-padding_count]
    line_ends = separators[width::width].copy()
    is_rectangular = len(separators) == row_count * width + 1
    if not is_rectangular or (content[line_ends] != _LINE_FEED).any() or 0 in text:
        raise IrregularTextError
    starts = (separators[:-1] + 1).reshape(row_count, width)
    lengths = separators[1:].reshape(row_count, width)
    lengths -= starts
    if _CARRIAGE_RETURN in text:
        has_return = content[line_ends - 1] == _CARRIAGE_RETURN
        if np.count_nonzero(content == _CARRIAGE_RETURN) != np.count_nonzero(has_return):
            raise IrregularTextError
        lengths[:, -1] -= has_return
    if _QUOTE in text:
        is_quote = content == _QUOTE
        is_quoted = (lengths > 1) & is_quote.take(starts) & is_quote.take(starts + lengths - 1)
        if np.count_nonzero(is_quote) != 2 * np.count_nonzero(is_quoted):
            raise IrregularTextError
        starts += is_quoted
        lengths -= 2 * is_quoted.view(np.uint8)
    return starts, lengths


def view_cells(text: Buffer, starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> pa.Array:
    """Return the cells of `text` at the ascending offsets `starts`, with a null between each two.

    Arrow's texts are adjacent, so the nulls cover the bytes between two cells.
    """
    offsets = np.empty((len(starts), 2), np.int32)
    offsets[:, 0], offsets[:, 1] = starts, starts + lengths
    validity = bytes([0b01010101]) * (len(starts) // 4 + 1)
    buffers = list(map(pa.py_buffer, (validity, offsets, text)))
    return pa.Array.from_buffers(pa.string(), offsets.size - 1, buffers)

"""Converts the columns of regular delimited text whose cells are decimals.

Short cells are converted as words. Arrow's cast reads the others in place, whereas its CSV reader
would copy them first.
"""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from semigraphoid.data.arrow_arrays import to_arrow_array
from semigraphoid.data.cells import MISSING_TEXTS
from semigraphoid.data.column_batch import CellArray
from semigraphoid.formats.tables.cell_spans import IrregularTextError, Spans, view_cells
from semigraphoid.formats.tables.short_decimals import MAX_SHORT_LENGTH, parse_short_decimals

type _Indices = NDArray[np.intp]

_POINT, _COMMA, _SPACE = b"., "
_SAMPLE_SIZE = 256
_MIN_SHORT_SHARE = 0.7


class DecimalParser:
    """Converts several columns of `buffer` to floats, with NaN for each of `MISSING_TEXTS`."""

    def __init__(self, buffer: pa.Buffer, decimal_mark: str) -> None:
        self._buffer, self._decimal_mark = buffer, decimal_mark
        self._has_short_cells = True
        self._segments: list[NDArray[np.float64]] = []
        # For each segment, the flat indices, offsets in `buffer` and lengths of the other cells.
        self._pending_cells: list[tuple[_Indices | slice, _Indices, _Indices]] = []

    def add_rows(self, spans: Spans) -> None:
        """Convert the short cells of `spans`, and keep the others for `build_arrays`."""
        starts, lengths = spans.starts.ravel(), spans.lengths.ravel()
        if _SPACE in spans.text:
            has_space = (np.frombuffer(spans.text, np.uint8).take(starts) == _SPACE) & (lengths > 0)
            starts, lengths = starts + has_space, lengths - has_space
        if not self._segments:
            # A cast is slow on each cell that it rejects, so a sample shows first if many are.
            self._convert_cells(starts[:_SAMPLE_SIZE] + spans.offset, lengths[:_SAMPLE_SIZE])
            short_share = (lengths[:_SAMPLE_SIZE] <= MAX_SHORT_LENGTH).mean()
            self._has_short_cells = bool(short_share > _MIN_SHORT_SHARE)
        indices: _Indices | slice
        if self._has_short_cells:
            numbers, is_valid = parse_short_decimals(
                spans.text, starts, lengths, self._decimal_mark
            )
            indices = np.flatnonzero(~is_valid)
        else:
            numbers, indices = np.empty(len(starts)), slice(None)
        self._segments.append(numbers.reshape(spans.starts.shape))
        self._pending_cells.append((indices, starts[indices] + spans.offset, lengths[indices]))

    def build_arrays(self) -> list[CellArray]:
        """Return all rows of each column, or raise `IrregularTextError` if a cell is a label."""
        indices, starts, lengths = zip(*self._pending_cells, strict=True)
        numbers = self._convert_cells(np.concatenate(starts), np.concatenate(lengths))
        parts = np.split(numbers, np.cumsum(list(map(len, starts[:-1]))))
        for segment, segment_indices, part in zip(self._segments, indices, parts, strict=True):
            segment.reshape(-1)[segment_indices] = part
        # Arrow's allocator has far fewer page faults than numpy's on arrays of this size.
        buffer = pa.allocate_buffer(sum(segment.nbytes for segment in self._segments))
        columns = np.frombuffer(buffer, np.float64).reshape(self._segments[0].shape[1], -1)
        np.concatenate(self._segments, out=columns.T)
        return list(map(to_arrow_array, columns))

    def _convert_cells(self, starts: _Indices, lengths: _Indices) -> NDArray[np.float64]:
        content = np.frombuffer(self._buffer, np.uint8)
        if not len(missing_indices := _find_missing_cells(content, starts, lengths)):
            return self._cast_cells(content, starts, lengths)
        is_present = np.ones(len(starts), np.bool)
        is_present[missing_indices] = False
        numbers = np.full(len(starts), np.nan)
        numbers[is_present] = self._cast_cells(content, starts[is_present], lengths[is_present])
        return numbers

    def _cast_cells(
        self, content: NDArray[np.uint8], starts: _Indices, lengths: _Indices
    ) -> NDArray[np.float64]:
        if not len(starts):
            return np.empty(0)
        if self._decimal_mark != ".":
            # The two marks are swapped, so that a point fails the cast.
            content = content[: starts[-1] + lengths[-1]]
            is_mark = (content == _POINT) | (content == _COMMA)
            content = content ^ is_mark.view(np.uint8) * np.uint8(_POINT ^ _COMMA)
        try:
            values = view_cells(content, starts, lengths).cast(pa.float64())
        except pa.ArrowInvalid:
            raise IrregularTextError from None
        numbers = np.frombuffer(values.buffers()[1], np.float64, len(values))[::2]
        # `nan` and `inf` are labels.
        if not np.isfinite(numbers).all():
            raise IrregularTextError
        return numbers


def _find_missing_cells(
    content: NDArray[np.uint8], starts: _Indices, lengths: _Indices
) -> _Indices:
    """Return the indices of the cells that are one of `MISSING_TEXTS`."""
    matches = []
    for missing_text in MISSING_TEXTS:
        indices = np.flatnonzero(lengths == len(missing_text))
        for offset, byte in enumerate(missing_text.encode()):
            indices = indices[content[starts[indices] + offset] == byte]
        matches.append(indices)
    return np.concatenate(matches)

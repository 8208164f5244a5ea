"""Dictionary-encodes the columns of regular delimited text whose cells are short labels.

Arrow copies each cell twice and then hashes it, which takes about twice as long.
"""

from itertools import accumulate
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from semigraphoid.data.column_batch import CellArray, EncodedArray
from semigraphoid.formats.tables.cell_spans import WORD_BYTES, IrregularTextError, Spans

_MAX_LABEL_BYTES = 3 * WORD_BYTES
# Each label costs one comparison for each cell. Beyond this many, a hash table is faster.
_MAX_LABEL_COUNT = 64
_SAMPLE_ROW_COUNT = 32
_MAX_SAMPLE_LABEL_COUNT = 12


def has_few_labels(spans: Spans, column: int) -> bool:
    """Return whether the first cells of `column` are short, and have few distinct values."""
    starts, lengths = (
        array[:_SAMPLE_ROW_COUNT, column].tolist() for array in (spans.starts, spans.lengths)
    )
    cells = {spans.text[start : start + size] for start, size in zip(starts, lengths, strict=True)}
    return len(cells) <= _MAX_SAMPLE_LABEL_COUNT and max(map(len, cells)) <= _MAX_LABEL_BYTES


class LabelEncoder:
    """Dictionary-encodes several columns at once, by comparing their cells as integers."""

    def __init__(self, column_count: int) -> None:
        self._labels = np.zeros((_MAX_LABEL_COUNT, column_count, 1), f"S{_MAX_LABEL_BYTES}")
        self._label_counts = np.zeros(column_count, np.intp)
        self._max_length = 1
        self._indices = [np.empty((column_count, 0), np.uint8)]

    def add_rows(self, spans: Spans) -> None:
        """Encode the cells of `spans`, or raise `IrregularTextError` if they exceed a limit."""
        self._max_length = max(self._max_length, int(spans.lengths.max()))
        if self._max_length > _MAX_LABEL_BYTES:
            raise IrregularTextError
        words = _pack_words(spans, self._max_length)
        label_words = self._labels.view(words.dtype)
        indices = np.zeros(words[0].shape, np.uint8)
        is_unmatched = np.ones(words[0].shape, np.bool_)
        for code in range(_MAX_LABEL_COUNT):
            if not (has_unmatched := is_unmatched.any(axis=1)).any():
                self._indices.append(indices)
                return
            for column in np.flatnonzero(has_unmatched & (self._label_counts == code)).tolist():
                row = int(is_unmatched[column].argmax())
                self._labels[code, column] = spans.get_cell(row, column)
                self._label_counts[column] += 1
            differs = words[0] != label_words[code, :, :1]
            for position, word in enumerate(words[1:], 1):
                differs |= word != label_words[code, :, position, None]
            is_unmatched &= differs
            indices += is_unmatched.view(np.uint8)
        raise IrregularTextError

    def build_arrays(self) -> list[CellArray]:
        """Return all rows of each column."""
        return [
            EncodedArray(_build_text_array(self._labels[:count, column, 0].tolist()), indices)
            for column, (count, indices) in enumerate(
                zip(self._label_counts, np.concatenate(self._indices, axis=1), strict=True)
            )
        ]


def _pack_words(spans: Spans, max_length: int) -> NDArray[Any]:
    """Return the cells as integers, padded with null bytes, by word, column and row."""
    word_size = min(1 << (max_length - 1).bit_length(), WORD_BYTES)
    size, word_type = -(-max_length // word_size) * word_size, f"u{word_size}"
    windows = np.ndarray(len(spans.text), f"V{size}", spans.text + bytes(size), strides=1)
    words = windows[spans.starts].view(word_type).reshape(*spans.starts.shape, -1)
    mask_by_length = (255 * np.tri(size + 1, size, -1, np.uint8)).view(word_type)
    words &= mask_by_length.take(spans.lengths, axis=0)
    return np.ascontiguousarray(words.T)


def _build_text_array(texts: list[bytes]) -> pa.Array:
    offsets = np.array([0, *accumulate(map(len, texts))], np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(texts))]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)

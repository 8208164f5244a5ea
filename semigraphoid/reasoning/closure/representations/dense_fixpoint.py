"""Closes a dense table: by sweeps of whole pivots while many words change, then word by word."""

from collections.abc import Iterator
from contextvars import copy_context

import numpy as np
from numpy.typing import NDArray

from semigraphoid.core.limits import check_deadline
from semigraphoid.reasoning.closure.representations.dense_layout import (
    WORD_VARIABLE_COUNT,
    Indices,
    Row,
)
from semigraphoid.reasoning.closure.representations.dense_pivot import PivotHypercube
from semigraphoid.reasoning.closure.representations.dense_words import WordSquares
from semigraphoid.reasoning.closure.representations.protocol import SquareRule

# A pivot is swept if more than this fraction of its words is dirty.
_MAX_VISITED_FRACTION = 1 / 48
# The temporary arrays of a larger batch do not fit in the L2 cache.
_WORD_BATCH_SIZE = 256
_MIN_BUFFER_SIZE = 16
_HALF_OFFSETS = np.array([[0], [1]])


class DenseFixpoint:
    """A run on `table`, in which `row_by_pair[i, j]` is the row of the pair (i, j).

    Each incomplete square must have a corner in a word that `is_dirty` marks.
    """

    def __init__(
        self, table: Row, is_dirty: NDArray[np.bool], row_by_pair: Indices, square_rule: SquareRule
    ) -> None:
        self._table = table
        self._variable_count = size = len(row_by_pair)
        i, j = (~np.tri(size, dtype=np.bool)).nonzero()
        self._first_by_row = i
        # From the flat index of a word in each row to its two flat indices in `_dirty`.
        self._dirty_offsets = ([i * size + j, j * size + i] - np.arange(len(i))) * table.shape[1]
        self._cube = PivotHypercube(size - 1, square_rule)
        # With small buffers, numpy operates on broadcast rows in place.
        self._unbuffered_context = copy_context()
        self._unbuffered_context.run(np.setbufsize, _MIN_BUFFER_SIZE)
        # In the hypercube of a pivot, the last variable takes the index of the pivot.
        self._partners = np.tile(np.arange(size - 1), (size, 1))
        np.fill_diagonal(self._partners[:-1], size - 1)
        partner_rows = np.take_along_axis(row_by_pair, self._partners, 1)
        self._half_rows = 2 * partner_rows[:, None] + _HALF_OFFSETS
        self._word_squares = WordSquares(table, row_by_pair, square_rule)
        # Each incomplete square of pivot i has a corner in a word that `_dirty[i]` marks.
        self._dirty = is_dirty[row_by_pair]
        self._dirty[range(size), range(size)] = False
        self._max_visited_words = _MAX_VISITED_FRACTION * self._dirty[0].size
        # An empty family stays empty, and has no edge to propagate along.
        is_nonempty = table.max(axis=1).astype(np.bool)[partner_rows]
        self._nonempty_partners = [flags.nonzero()[0].tolist() for flags in is_nonempty]

    def complete_squares(self) -> Iterator[int]:
        """Complete all squares, and yield one variable of each pair that a step changes."""
        dirty = self._dirty
        # Pivots with few statements go first, which converges fastest. A pivot beyond the word has
        # its statements in half as many words.
        pivots = sorted(
            range(self._variable_count),
            key=lambda i: np.count_nonzero(dirty[i]) << (i >= WORD_VARIABLE_COUNT),
        )
        while dirty.any():
            has_swept = False
            for i in pivots:
                if np.count_nonzero(dirty[i]) > self._max_visited_words:
                    check_deadline()
                    has_swept = True
                    if self._unbuffered_context.run(self._sweep_pivot, i):
                        yield i
            if not has_swept:
                words = np.flatnonzero(dirty)
                for start in range(0, len(words), _WORD_BATCH_SIZE):
                    check_deadline()
                    batch = words[start : start + _WORD_BATCH_SIZE]
                    yield from self._unbuffered_context.run(self._visit_words, batch)

    def _sweep_pivot(self, i: int) -> bool:
        """Propagate once in each direction for pivot `i`, and return whether a word changed."""
        cube, halves = self._cube, self._table.reshape(2 * len(self._table), -1)
        before = halves.take(self._half_rows[i], 0)
        cube.write_edges(i, before)
        partners = self._nonempty_partners[i]
        has_empty_family = len(partners) < len(before[0])
        # For a pivot within the word, each word of the hypercube is two of the table.
        max_word_count = self._max_visited_words / (1 + (i < WORD_VARIABLE_COUNT))
        if not has_empty_family and cube.count_incomplete_words() <= max_word_count:
            # An incomplete square lacks a corner, so the few incomplete words cover them all.
            cube.invert_edges()
            self._set_dirty_words(i, cube.read_edges(i) != 0)
            return False
        cube.complete_squares(partners)
        after = cube.read_edges(i)
        self._set_dirty_words(i, is_changed := after != before)
        if not is_changed.any():
            return False
        halves[self._half_rows[i]] = after
        self._dirty[:, i] |= self._dirty[i]
        return True

    def _set_dirty_words(self, i: int, flags: NDArray[np.bool]) -> None:
        """Replace the marks of pivot `i` by `flags`, which has the shape of its halves."""
        dirty_halves = self._dirty[i].reshape(self._variable_count, 2, -1)
        dirty_halves[self._partners[i], _HALF_OFFSETS] = flags

    def _visit_words(self, words: Indices) -> list[int]:
        """Complete the squares of `words`, which are flat indices of `_dirty`.

        Return one variable of each pair that changed.
        """
        dirty = self._dirty
        dirty.put(words, False)
        indices, bits = self._word_squares.find_missing_bits(*np.unravel_index(words, dirty.shape))
        np.bitwise_or.at(self._table.reshape(-1), indices, bits)
        rows = indices >> self._variable_count - WORD_VARIABLE_COUNT
        dirty.put(self._dirty_offsets.take(rows, axis=1) + indices, True)
        return np.flatnonzero(np.bincount(self._first_by_row.take(rows))).tolist()

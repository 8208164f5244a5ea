"""Completes the squares that contain given 64-bit words of a dense table, for all pivots at once.

This is semi-naive evaluation: its cost depends on the number of words, and not on the table size.
"""

import numpy as np

from semigraphoid.reasoning.closure.representations.dense_layout import (
    LOW_MASK,
    SUBSET_WORDS,
    WORD_DTYPE,
    WORD_VARIABLE_COUNT,
    Indices,
    Row,
)
from semigraphoid.reasoning.closure.representations.protocol import SquareRule


class WordSquares:
    """The squares of `table`, in which `row_by_pair[i, j]` is the row of the pair (i, j)."""

    def __init__(self, table: Row, row_by_pair: Indices, square_rule: SquareRule) -> None:
        self._words, self._square_rule = table.reshape(-1), square_rule
        self._row_starts = row_by_pair * table.shape[1]
        # Adding a variable to a condition either offsets the word index or shifts the word.
        bits = 1 << np.arange(len(row_by_pair))
        self._offsets = bits >> WORD_VARIABLE_COUNT
        self._shifts = (bits & LOW_MASK).astype(WORD_DTYPE)
        # For two distinct partners, the bits of a word whose conditions contain neither.
        absence_words = SUBSET_WORDS[LOW_MASK & ~bits]
        self._partner_masks = absence_words[:, None] & absence_words
        np.fill_diagonal(self._partner_masks, 0)

    def find_missing_bits(self, i: Indices, j: Indices, columns: Indices) -> tuple[Indices, Row]:
        """Return flat word indices, which may repeat, and the implied bits that those words lack.

        Each entry of the arguments is a pivot, a partner, and a column in the row of that pair.
        """
        # The axes are the corner of the square, the other partner k, and the entry.
        offset_k, shift_k = self._offsets[:, None], self._shifts[:, None]
        base_columns = columns & ~offset_k
        indices = np.empty((4, *base_columns.shape), np.intp)
        np.add(base_columns, self._row_starts[i, j], indices[0])
        np.add(indices[0], offset_k, indices[1])
        np.add(base_columns, self._row_starts.take(i, axis=1), indices[2])
        np.add(indices[2], self._offsets[j], indices[3])
        corners = self._words.take(indices)
        corners[1] >>= shift_k
        corners[3] >>= (shift_j := self._shifts[j])
        incomplete = self._square_rule.find_incomplete(*corners)
        incomplete &= self._partner_masks.take(j, axis=1)
        incomplete[i, np.arange(len(i))] = 0  # The pivot is not its own partner.

        squares = np.flatnonzero(incomplete != 0)
        k, entries = np.divmod(squares, len(i))
        missing = incomplete.take(squares) & ~corners.reshape(4, -1).take(squares, axis=1)
        missing[1] <<= self._shifts.take(k)
        missing[3] <<= shift_j.take(entries)
        nonzero = np.flatnonzero(missing != 0)
        return indices.reshape(4, -1).take(squares, axis=1).take(nonzero), missing.take(nonzero)

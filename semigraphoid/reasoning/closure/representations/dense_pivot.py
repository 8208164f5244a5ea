"""Completes all squares of one pivot i at once, on rows of 64-bit words.

The conditions are the vertices of a hypercube, and (i, j | K) is its edge from K to jK. Each edge
is stored as one bit at its lower vertex and one at its upper vertex, in the row of partner j. By
the semigraphoid axioms, lower bits propagate down along any other edge, and upper bits propagate
up. With intersection upper bits also propagate down, and with composition lower bits also propagate
up. One vector operation updates the rows of all partners.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semigraphoid.reasoning.closure.representations.dense_layout import (
    WORD_DTYPE,
    WORD_VARIABLE_COUNT,
    Row,
    build_absence_masks,
)
from semigraphoid.reasoning.closure.representations.protocol import SquareRule

type _Bytes = NDArray[np.uint8]
# A ufunc, its operands and its output. Views that are prepared once save a tenth of the time.
type _Step = tuple[np.ufunc, NDArray[Any], NDArray[Any], NDArray[Any]]

# Adding one of the first three variables to a condition takes a shift. For any other it takes an
# offset of whole bytes, which a view applies without a copy.
_BYTE_VARIABLE_COUNT = 3
# As arrays, since numpy would convert a Python integer on every call.
_SHIFTS = [np.array(1 << variable, WORD_DTYPE) for variable in range(WORD_VARIABLE_COUNT)]
_CACHE_LINE_BYTES = 64


class _Rows:
    """`size` zero rows of `word_count` words, as `words` and as `bytes`, with offset views."""

    def __init__(self, size: int, word_count: int) -> None:
        self._row_bytes = word_count * WORD_DTYPE.itemsize
        self._size = size
        # A row of padding at the end leaves space for the offset views.
        self._memory = np.zeros((size + 1) * self._row_bytes + _CACHE_LINE_BYTES, np.uint8)
        # Aligned to a cache line, no vector load spans two.
        self._start = -self._memory.ctypes.data % _CACHE_LINE_BYTES
        self.bytes = self.view_offset(0)
        self.words: Row = self.bytes.view(WORD_DTYPE)

    def view_offset(self, byte_count: int) -> _Bytes:
        """Return a view of the rows that is offset by `byte_count` bytes."""
        start = self._start + byte_count
        return self._memory[start : start + self._size * self._row_bytes].reshape(self._size, -1)


class _EdgeBitsets(_Rows):
    """One row for each partner, with a bit at the lower or, if `is_upper`, the upper vertices.

    `buffer` has the shape of the rows, and holds intermediate results.
    """

    def __init__(self, buffer: _Rows, *, is_upper: bool) -> None:
        size, word_count = buffer.words.shape
        super().__init__(size, word_count)
        self._buffer, self._is_upper = buffer, is_upper
        # For each variable beyond a byte, the rows shifted from K with it to K.
        self._given = {
            j: self.view_offset(1 << j - _BYTE_VARIABLE_COUNT)
            for j in range(_BYTE_VARIABLE_COUNT, size)
        }
        self._own_rows = list(self.words[:_BYTE_VARIABLE_COUNT])
        # For each partner beyond a byte, its row as indexed by the lower vertices.
        self._edges = {j: (view if is_upper else self.bytes)[j] for j, view in self._given.items()}
        self._edge_memory = [edges.data for edges in self._edges.values()]

    def read_given(self, variable: int) -> Row:
        """Return the rows shifted from K ∪ {`variable`} to K. The caller masks the other bits."""
        if variable < WORD_VARIABLE_COUNT:
            return np.right_shift(self.words, _SHIFTS[variable], self._buffer.words)
        return self._given[variable].view(WORD_DTYPE)

    def build_steps(self, *, is_upward: bool) -> list[list[_Step]]:
        """Return, for each variable, the steps that propagate all bits along its edges."""
        return [list(self._iter_steps(j, is_upward)) for j in range(len(self.bytes))]

    def _iter_steps(self, j: int, is_upward: bool) -> Iterator[_Step]:
        rows, bits, words = self.bytes, self._buffer.bytes, self._buffer.words
        if j >= _BYTE_VARIABLE_COUNT:
            source, target = (rows, self._given[j]) if is_upward else (self._given[j], rows)
            yield np.bitwise_and, source, self._edges[j], bits
        else:
            edges, target = self._own_rows[j], rows
            if self._is_upper:
                edges = np.empty_like(edges)
                yield np.right_shift, self._own_rows[j], _SHIFTS[j], edges
            if is_upward:
                yield np.bitwise_and, rows, edges.view(np.uint8), bits
                yield np.left_shift, words, _SHIFTS[j], words
            else:
                yield np.right_shift, self.words, _SHIFTS[j], words
                yield np.bitwise_and, bits, edges.view(np.uint8), bits
        if is_upward != self._is_upper:
            # A bit does not propagate along its own edge.
            yield np.bitwise_xor, bits[j], bits[j], bits[j]
        yield np.bitwise_or, target, bits, target

    def copy_edges(self, source: _EdgeBitsets) -> None:
        """Set the rows to the edges of `source`, which has its bits at the opposite vertices."""
        shift = np.left_shift if self._is_upper else np.right_shift
        for row, source_row, offset in zip(self._own_rows, source._own_rows, _SHIFTS, strict=False):
            shift(source_row, offset, row)
        for edges, source_edges in zip(self._edge_memory, source._edge_memory, strict=True):
            edges[:] = source_edges


class PivotHypercube:
    """The edges of one pivot, indexed by their lower and by their upper vertices.

    No condition contains the pivot, so the table's last variable reuses its bit, which halves the
    rows and leaves `size` variables.
    """

    def __init__(self, size: int, squares: SquareRule) -> None:
        self._size = size
        self._absence_masks = build_absence_masks(size)
        self._buffer = _Rows(*self._absence_masks.shape)
        self._lower = _EdgeBitsets(self._buffer, is_upper=False)
        self._upper = _EdgeBitsets(self._buffer, is_upper=True)
        # For the lower and the upper bits, whether each pass goes upward.
        lower_directions = [True] * squares.composition + [False]
        upper_directions = [False] * squares.intersection + [True]
        self._lower_passes = [self._lower.build_steps(is_upward=up) for up in lower_directions]
        self._upper_passes = [self._upper.build_steps(is_upward=up) for up in upper_directions]
        self._halves = np.empty((2, *self._absence_masks.shape), WORD_DTYPE)

    def complete_squares(self, variables: list[int]) -> None:
        """Propagate once in each direction along each of `variables`."""
        _run_steps(self._lower_passes, variables)
        self._upper.copy_edges(self._lower)
        _run_steps(self._upper_passes, variables)
        self._lower.copy_edges(self._upper)

    def count_incomplete_words(self) -> int:
        """Return the number of words that lack an edge."""
        return int(np.count_nonzero(self._lower.words != self._absence_masks))

    def invert_edges(self) -> None:
        """Replace the edges by those that are absent."""
        self._lower.words ^= self._absence_masks

    def write_edges(self, pivot: int, halves: Row) -> None:
        """Set the edges to those of `pivot`.

        `halves` holds the partners' conditions without the last variable, then those with it.
        """
        rows = self._lower.words
        if pivot == self._size:
            rows[...] = halves[0]
        elif pivot < WORD_VARIABLE_COUNT:
            np.bitwise_or(halves[0], np.left_shift(halves[1], _SHIFTS[pivot], rows), rows)
        else:
            # The words that this takes from the end of the first half contain the pivot: all zero.
            offset = 1 << pivot - WORD_VARIABLE_COUNT
            shifted = halves.reshape(-1)[rows.size - offset : -offset].reshape(rows.shape)
            np.bitwise_or(halves[0], shifted, rows)

    def read_edges(self, pivot: int) -> Row:
        """Return the edges in the form that `write_edges` takes. The next call overwrites them."""
        rows, (first, second) = self._lower.words, self._halves
        if pivot == self._size:
            first[...], second[...] = rows, 0
            return self._halves
        np.bitwise_and(rows, self._absence_masks[pivot], first)
        np.bitwise_and(self._lower.read_given(pivot), self._absence_masks[pivot], second)
        return self._halves


def _run_steps(passes: list[list[list[_Step]]], variables: list[int]) -> None:
    """Run the steps of each of `variables`, in each of `passes`."""
    for steps_by_variable in passes:
        for variable in variables:
            for ufunc, left, right, output in steps_by_variable[variable]:
                ufunc(left, right, output)

"""Families as numpy bitsets with one bit for each condition: the fastest for dense closures.

The first six variables of a condition select the bit, and the others select the 64-bit word.
"""

from array import array
from collections.abc import Collection, Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.rules import Axioms
from semigraphoid.core.statement import Statement
from semigraphoid.reasoning.closure.premise_set import PremiseSet
from semigraphoid.reasoning.closure.representations.dense_fixpoint import DenseFixpoint
from semigraphoid.reasoning.closure.representations.dense_layout import (
    LOW_MASK,
    SUBSET_WORDS,
    WORD_DTYPE,
    WORD_VARIABLE_COUNT,
    Indices,
    Row,
    build_absence_masks,
    expand_submasks,
)
from semigraphoid.reasoning.closure.representations.independent_sets import (
    IndependentSets,
    has_many_short_premises,
)
from semigraphoid.reasoning.closure.representations.protocol import Families
from semigraphoid.util.bitset import BitIndex, iter_bit_indices

# Premises that write at most `_MAX_BATCHED_WORDS` words are added in batches.
_MAX_BATCHED_WORDS, _BATCH_SIZE = 2_048, 1_000
# One premise writes each word at most once, so it is always added in full.
_MAX_WRITES_PER_WORD = 4
# A larger premise is written by slices, whose words are this many times cheaper.
_SLICE_SPEEDUP = 8


class DenseBitsetFamilies(Families[Row]):
    """A matrix with one row for each pair. It requires at least seven variables."""

    def __init__(self, bit_index: BitIndex, axioms: Axioms) -> None:
        super().__init__(bit_index, axioms)
        self._variable_count = size = len(bit_index.names)
        self._high_variables = range(WORD_VARIABLE_COUNT, size)
        pair_count = size * (size - 1) // 2
        self._row_by_pair = np.zeros((size, size), np.intp)
        self._row_by_pair[~np.tri(size, dtype=np.bool)] = range(pair_count)
        self._row_by_pair += self._row_by_pair.T
        # Unlike `np.zeros`, this takes one page fault per page: not one to read and one to write.
        self._table: Row = np.full((pair_count, 1 << len(self._high_variables)), 0, WORD_DTYPE)
        # The words that hold a statement outside a part of the table that is known to be closed.
        self._is_dirty = np.empty(self._table.shape, np.bool)

    def add_premises(self, premises: PremiseSet) -> None:
        part_masks, indices = premises.encode_parts(self.bit_index)
        # An `array` converts the list in half the time that numpy takes.
        masks = np.take(part_masks, array("I", indices)).reshape(3, -1)
        independent_sets = None
        if has_many_short_premises(masks):
            independent_sets = IndependentSets(self._variable_count)
            masks = independent_sets.absorb_premises(masks)
        x, y, _ = masks
        pair_counts = np.bitwise_count(x).astype(np.intp) * np.bitwise_count(y)
        word_counts = pair_counts << np.bitwise_count((x | y) >> WORD_VARIABLE_COUNT)
        # Many long premises overwrite each other. The fixpoint derives the rest from their chains.
        write_costs = np.minimum(word_counts, _MAX_BATCHED_WORDS + word_counts // _SLICE_SPEEDUP)
        uses_chains = write_costs.sum() > _MAX_WRITES_PER_WORD * self._table.size
        if not uses_chains:
            for premise in masks[:, word_counts > _MAX_BATCHED_WORDS].T.tolist():
                self._add_large_premise(*premise)
            masks = masks[:, word_counts <= _MAX_BATCHED_WORDS]
        for start in range(0, masks.shape[1], _BATCH_SIZE):
            self._add_premise_batch(*masks[:, start : start + _BATCH_SIZE], uses_chains=uses_chains)
        self._finish_rows(independent_sets)

    def _finish_rows(self, independent_sets: IndependentSets | None) -> None:
        """Add the statements of `independent_sets`, and fill `by_pair` and `_is_dirty`."""
        absence_masks = build_absence_masks(self._variable_count)
        for i in range(self._variable_count - 1):
            first_row = self._row_by_pair[i, i + 1]
            row_range = slice(first_row, first_row + self._variable_count - i - 1)
            rows = self._table[row_range]
            # Conditions that contain the pair itself may be set, and are removed here.
            is_valid = absence_masks[i + 1 :] & absence_masks[i]
            rows &= is_valid
            closed_rows: Row | int = 0
            if independent_sets:
                rows |= (seed_rows := independent_sets.read_conditions(i) & is_valid)
                closed_rows = 0 if self.square_rule.composition else seed_rows
            np.not_equal(rows, closed_rows, self._is_dirty[row_range])
            for j, row, is_nonempty in zip(count(i + 1), rows, rows.max(axis=1)):
                if is_nonempty:
                    self.by_pair[i][j] = self.by_pair[j][i] = row

    def _add_large_premise(self, x: int, y: int, given: int) -> None:
        check_deadline()
        cube, free = self._table.reshape(-1, *[2] * len(self._high_variables)), x | y
        axes = [
            slice(None) if free >> v & 1 else given >> v & 1 for v in reversed(self._high_variables)
        ]
        right = list(iter_bit_indices(y))
        rows = self._row_by_pair.take(list(iter_bit_indices(x)), 0).take(right, 1).ravel()
        cube[(slice(None), *axes)][rows] |= SUBSET_WORDS.item(free & LOW_MASK) << (given & LOW_MASK)

    def _add_premise_batch(
        self, x: Indices, y: Indices, given: Indices, *, uses_chains: bool
    ) -> None:
        """Add the words of the premises or, if `uses_chains`, those of their elementary chains."""
        check_deadline()
        premise_indices, i = _find_set_bits(x)
        entries, j = _find_set_bits(y[premise_indices])
        premise_indices, i = premise_indices[entries], i[entries]
        rows = self._row_by_pair[i, j]
        x, y, given = x[premise_indices], y[premise_indices], given[premise_indices]
        free = (x | y) ^ 1 << i ^ 1 << j
        words = SUBSET_WORDS[free & LOW_MASK] << (given & LOW_MASK).astype(WORD_DTYPE)
        word_indices = rows * self._table.shape[1] + (given >> WORD_VARIABLE_COUNT)
        if uses_chains:
            word_indices |= (x & (1 << i) - 1 | y & (1 << j) - 1) >> WORD_VARIABLE_COUNT
        else:
            entries, offsets = expand_submasks(free >> WORD_VARIABLE_COUNT)
            word_indices, words = word_indices[entries] | offsets, words[entries]
        np.bitwise_or.at(self._table.reshape(-1), word_indices, words)

    def run_fixpoint(self, premises: Collection[Statement]) -> Iterator[int]:
        if not self._is_dirty.any():
            return iter(())
        fixpoint = DenseFixpoint(self._table, self._is_dirty, self._row_by_pair, self.square_rule)
        return fixpoint.complete_squares()

    def has_condition(self, family: Row, condition: int) -> bool:
        return bool(int(family[condition >> WORD_VARIABLE_COUNT]) >> (condition & LOW_MASK) & 1)

    def count_conditions(self, i: int, j: int) -> int:
        return int(np.bitwise_count(self.by_pair[i][j]).sum())

    def count_statements(self) -> int:
        return int(np.bitwise_count(self._table).sum(axis=1, dtype=np.uint32).sum())

    def iter_conditions(self, i: int, j: int) -> Iterator[int]:
        return map(int, np.flatnonzero(self._unpack_family(i, j)))

    def iter_minimal_conditions(self, i: int, j: int) -> Iterator[int]:
        family = self._unpack_family(i, j)
        supersets = np.zeros_like(family)
        for variable in range(len(self.by_pair)):
            check_deadline()
            family_view, superset_view = (
                flags.reshape(-1, 2, 1 << variable) for flags in (family, supersets)
            )
            superset_view[:, 1] |= family_view[:, 0] | superset_view[:, 0]
        return map(int, np.flatnonzero(family & ~supersets))

    def _unpack_family(self, i: int, j: int) -> NDArray[np.uint8]:
        return np.unpackbits(self.by_pair[i][j].view(np.uint8), bitorder="little")

    @property
    def memory_bytes(self) -> int:
        return self._table.nbytes


def _find_set_bits(masks: Indices) -> tuple[Indices, Indices]:
    """Return the index in `masks` and the bit index of each set bit."""
    bits = np.unpackbits(masks.astype("<u4").view(np.uint8), bitorder="little")
    flat_indices = np.flatnonzero(bits.view(np.bool))
    return np.divmod(flat_indices, 32)

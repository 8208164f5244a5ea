"""Finds sets of mutually independent variables, in which most of many short premises are contained.

Let X ⊥ Y | Z, and let AZ be mutually independent for a subset A of X. Then A ⊥ YZ by contraction,
so AW is mutually independent for each subset W of YZ that is. These sets take one bit each, so the
rule is far cheaper than the fixpoint. The statements within them form a graphoid.
"""

import numpy as np
from numpy.typing import NDArray

from semigraphoid.core.limits import check_deadline
from semigraphoid.reasoning.closure.representations.dense_layout import (
    LOW_MASK,
    SUBSET_WORDS,
    WORD_DTYPE,
    WORD_VARIABLE_COUNT,
    Indices,
    Row,
    expand_submasks,
)

# Longer premises have many subsets, which are seldom independent.
_MAX_SHORT_PREMISE_SIZE, _MIN_SHORT_PREMISE_COUNT = 9, 100
# With more long premises, most of the closure lies outside the sets.
_MIN_SHORT_PREMISE_SHARE = 0.95
_MAX_INSTANCE_COUNT = 2**20


def has_many_short_premises(masks: Indices) -> bool:
    """Return whether the rule is worth applying to the columns (x, y, given) of `masks`."""
    min_count = max(_MIN_SHORT_PREMISE_COUNT, _MIN_SHORT_PREMISE_SHARE * masks.shape[1])
    return bool(np.count_nonzero(_flag_short_premises(masks)) >= min_count)


def _flag_short_premises(masks: Indices) -> NDArray[np.bool]:
    return np.bitwise_count(np.bitwise_or.reduce(masks)) <= _MAX_SHORT_PREMISE_SIZE


class IndependentSets:
    """A bitset over the subsets of `variable_count` variables. It starts with the single ones."""

    def __init__(self, variable_count: int) -> None:
        self._variable_count = variable_count
        self._words = np.zeros(1 << variable_count - WORD_VARIABLE_COUNT, WORD_DTYPE)
        # For each variable beyond the word, the index of each word's sets with that variable added.
        offsets = 1 << np.arange(variable_count - WORD_VARIABLE_COUNT)
        self._superset_indices = np.arange(len(self._words)) | offsets[:, None]
        self._add_sets(1 << np.arange(variable_count))

    def absorb_premises(self, masks: Indices) -> Indices:
        """Apply the rule to the columns (x, y, given) of `masks`; return those in no known set."""
        masks = self._absorb_whole_premises(masks)
        self._apply_to_subsets(masks[:, _flag_short_premises(masks)])
        return masks[:, ~self._contains_sets(np.bitwise_or.reduce(masks))]

    def _absorb_whole_premises(self, masks: Indices) -> Indices:
        """Apply the rule with A = X and W = YZ, which takes three lookups for a premise."""
        x, y, given = masks
        sets = np.array([x | given, y | given, x | y | given, np.arange(len(x))])
        while True:
            check_deadline()
            has_left, has_right, has_union = self._contains_sets(sets[:3])
            if not (is_new := has_left & has_right & ~has_union).any():
                return masks[:, sets[3, ~has_union]]
            self._add_sets(sets[2, is_new])
            sets = sets.compress(~(has_union | is_new), axis=1)

    def _apply_to_subsets(self, masks: Indices) -> None:
        """Apply the rule with every A and W, in both directions, to the cheapest of `masks`."""
        side, other, given = np.hstack((masks, masks[[1, 0, 2]]))
        other |= given
        costs = 1 << np.bitwise_count(side | other & ~LOW_MASK).astype(np.intp)
        order = np.argsort(costs)
        order = order[costs[order].cumsum() <= min(2**self._variable_count, _MAX_INSTANCE_COUNT)]
        entries, subsets = expand_submasks(side[order])
        entries, subsets = order[entries[subsets != 0]], subsets[subsets != 0]
        required_sets, other = subsets | given[entries], other[entries]
        # One instance for each A and each word that holds subsets of YZ.
        entries, sources = expand_submasks(other >> WORD_VARIABLE_COUNT)
        targets = sources | (subsets >> WORD_VARIABLE_COUNT)[entries]
        shifts = (subsets & LOW_MASK).astype(WORD_DTYPE)[entries]
        missing = SUBSET_WORDS[other & LOW_MASK][entries] << shifts
        while True:
            check_deadline()
            missing &= ~self._words.take(targets)
            incomplete = np.flatnonzero(missing != 0)
            entries, shifts, missing = entries[incomplete], shifts[incomplete], missing[incomplete]
            sources, targets = sources[incomplete], targets[incomplete]
            implied = self._words.take(sources) << shifts & missing
            implied *= self._contains_sets(required_sets).take(entries)
            if not implied.any():
                return
            np.bitwise_or.at(self._words, targets, implied)

    def read_conditions(self, i: int) -> Row:
        """Return, for each j > `i`, the row of each K for which ijK is mutually independent.

        The bits of conditions that contain i or j are arbitrary.
        """
        pairs = (1 << i | 1 << np.arange(i + 1, self._variable_count))[:, None]
        rows: Row = self._words.take(np.arange(len(self._words)) | pairs >> WORD_VARIABLE_COUNT)
        rows >>= (pairs & LOW_MASK).astype(WORD_DTYPE)
        return rows

    def _contains_sets(self, sets: Indices) -> NDArray[np.bool]:
        words = self._words.take(sets >> WORD_VARIABLE_COUNT)
        return (words >> (sets & LOW_MASK).view(WORD_DTYPE) & 1).astype(np.bool)

    def _add_sets(self, sets: Indices) -> None:
        """Add `sets` and their subsets."""
        np.bitwise_or.at(self._words, sets >> WORD_VARIABLE_COUNT, SUBSET_WORDS[sets & LOW_MASK])
        for superset_indices in self._superset_indices:
            self._words |= self._words.take(superset_indices)

"""The layout of a dense row: six variables select the bit, and the others the 64-bit word."""

import numpy as np
from numpy.typing import NDArray

from semigraphoid.util.bitset import build_subset_bitmap

type Row = NDArray[np.uint64]
type Indices = NDArray[np.intp]

WORD_VARIABLE_COUNT = 6
WORD_DTYPE = np.dtype("<u8")
LOW_MASK = (1 << WORD_VARIABLE_COUNT) - 1
SUBSET_WORDS = np.array([build_subset_bitmap(mask) for mask in range(LOW_MASK + 1)], WORD_DTYPE)


def build_absence_masks(size: int) -> Row:
    """Return, for each of `size` variables, the row of the conditions that lack it."""
    masks = np.empty((size, 1 << size - WORD_VARIABLE_COUNT), WORD_DTYPE)
    for variable, row in enumerate(masks):
        row[:] = SUBSET_WORDS[LOW_MASK & ~(1 << variable)]
        if variable >= WORD_VARIABLE_COUNT:
            row.reshape(-1, 2, 1 << variable - WORD_VARIABLE_COUNT)[:, 1] = 0
    return masks


def expand_submasks(masks: Indices) -> tuple[Indices, Indices]:
    """Return the index in `masks` and the value of each submask of each mask."""
    bit_counts = np.bitwise_count(masks)
    order = np.argsort(bit_counts, kind="stable")
    remaining, submasks = masks[order], np.zeros((1, len(masks)), np.intp)
    index_groups, submask_groups = [], []
    # The columns are sorted by bit count. Each further bit doubles the rows of those that have it.
    for mask_count in np.bincount(bit_counts, minlength=1).tolist():
        index_groups.append(np.tile(order[:mask_count], len(submasks)))
        submask_groups.append(submasks[:, :mask_count].ravel())
        order, remaining = order[mask_count:], remaining[mask_count:]
        submasks = submasks[:, mask_count:]
        bits = remaining & -remaining
        remaining ^= bits
        submasks = np.concatenate((submasks, submasks | bits))
    return np.concatenate(index_groups), np.concatenate(submask_groups)

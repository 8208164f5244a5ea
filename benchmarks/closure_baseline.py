"""The baseline for closures: compiled sweeps over one byte for each elementary statement."""

from collections.abc import Sequence

import numpy as np
from numba import njit


def count_by_sweeps(premises: Sequence[Sequence[Sequence[str]]], variables: Sequence[str]) -> int:
    """Return the number of elementary statements in the closure of `premises`, up to symmetry."""
    size = len(variables)
    bit = {name: 1 << index for index, name in enumerate(variables)}
    masks = [[sum(map(bit.get, part)) for part in triple] for triple in premises]
    table = np.zeros((size * (size - 1) // 2, 1 << size - 2), np.uint8)
    _add_premises(table, np.array(masks, np.int64), size)
    while _run_sweep(table, size):
        pass
    return int(np.count_nonzero(table))


@njit(inline="always")
def _get_row_index(i, j):
    return max(i, j) * (max(i, j) - 1) // 2 + min(i, j)


@njit(inline="always")
def _remove_bit(mask, index):
    """Return `mask` with bit `index` deleted and the higher bits shifted down."""
    return (mask >> index + 1 << index) | (mask & (1 << index) - 1)


@njit(cache=True)
def _add_premises(table, premises, size):
    for x, y, z in premises:
        for i in range(size):
            for j in range(size):
                if x >> i & 1 and y >> j & 1:
                    row, low, high = table[_get_row_index(i, j)], min(i, j), max(i, j)
                    given = _remove_bit(_remove_bit(z, high), low)
                    free = submask = _remove_bit(_remove_bit(x | y, high), low)
                    row[given] = 1
                    while submask:
                        row[given | submask] = 1
                        submask = (submask - 1) & free


@njit(cache=True)
def _run_sweep(table, size):
    """Apply (i, j | K), (i, k | jK) <=> (i, k | K), (i, j | kK) everywhere; report any change."""
    changed = False
    for i in range(size):
        for j in range(size):
            for k in range(j + 1, size):
                if i != j and i != k:
                    k_bit, j_bit = 1 << k - 1 - (k > i), 1 << j - (j > i)
                    changed |= _apply_exchange_rule(
                        table[_get_row_index(i, j)], table[_get_row_index(i, k)], j_bit, k_bit
                    )
    return changed


@njit(cache=True)
def _apply_exchange_rule(with_j, with_k, j_bit, k_bit):
    changed = False
    # Unsigned indices avoid numba's check for negative ones.
    j_bit, k_bit, one = np.uint64(j_bit), np.uint64(k_bit), np.uint64(1)
    above_j, above_k = ~(j_bit - one), ~(k_bit - one)
    for counter in range(np.uint64(len(with_j) // 2)):
        a, b = counter + (counter & above_k), counter + (counter & above_j)
        if with_j[a] & with_k[b + j_bit] != with_k[b] & with_j[a + k_bit]:
            with_j[a] = with_j[a + k_bit] = with_k[b] = with_k[b + j_bit] = 1
            changed = True
    return changed

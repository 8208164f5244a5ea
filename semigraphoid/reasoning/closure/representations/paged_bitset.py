"""Families as paged bitsets: Python integers with one bit for each condition.

The first `width` variables of a condition select the bit, and the others select the page. Empty
pages are not stored, so memory depends on the contents and not on the variable count. With at most
`width` variables, a family is a single integer.
"""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.rules import Axioms
from semigraphoid.reasoning.closure.premise_set import PremiseSet
from semigraphoid.reasoning.closure.representations.fixpoint import SweepingFamilies
from semigraphoid.reasoning.closure.representations.protocol import CapacityError
from semigraphoid.util.bitset import (
    BitIndex,
    build_subset_bitmap,
    iter_bit_indices,
    iter_pair_intervals,
    iter_submasks,
)

type PageMap = dict[int, int]


def estimate_page_bytes(width: int) -> int:
    """Return the estimated size of a page of 2 ** `width` bits, with its dictionary entry."""
    return 130 + (1 << width) // 8


class PagedBitsetFamilies(SweepingFamilies[PageMap]):
    """Families that map the high bits of a condition to a page, indexed by its low bits."""

    def __init__(self, bit_index: BitIndex, axioms: Axioms, width: int, memory_budget: int) -> None:
        super().__init__(bit_index, axioms)
        self._width = width
        self._low_mask = low_mask = (1 << width) - 1
        self._memory_budget = memory_budget
        self._page_count = 0
        # Adding a variable to every condition either changes the page key or shifts the page.
        bits = [1 << variable for variable in range(len(bit_index.names))]
        self._bit_offsets = [(bit & ~low_mask, bit & low_mask) for bit in bits]
        # For each pair, all the variables that may be in one of its conditions.
        self._condition_masks: list[dict[int, int]] = [{} for _ in bits]
        self._absence_masks = [build_subset_bitmap(low_mask & ~bit) for bit in bits]

    def add_premises(self, premises: PremiseSet) -> None:
        low_mask = self._low_mask
        for premise in premises.iter_triplets(self.bit_index):
            check_deadline()
            x, y, given = premise
            # All pairs share one page. The conditions that contain the pair are removed last.
            page = build_subset_bitmap((x | y) & low_mask) << (given & low_mask)
            for i, j, free in iter_pair_intervals(premise):
                if free | given <= low_mask and 0 in self.by_pair[i].get(j, ()):
                    self.by_pair[i][j][0] |= page
                else:
                    self._add_pages(i, j, page, free & ~low_mask, given & ~low_mask)
        for i, row in enumerate(self.by_pair[: self._width]):
            check_deadline()
            for page_map in row.values():
                for key in page_map:
                    page_map[key] &= self._absence_masks[i]

    def _add_pages(self, i: int, j: int, page: int, free: int, base: int) -> None:
        """Add `page` to the pair (i, j), under each key that is `base` and a submask of `free`."""
        check_deadline()
        page_map = self.by_pair[i][j] = self.by_pair[j][i] = self.by_pair[i].get(j, {})
        self._extend_condition_mask(i, j, self._low_mask | free | base)
        # Check the budget before allocating, as the page count is exponential.
        old_page_count, max_new_pages = len(page_map), 1 << free.bit_count()
        self._update_page_count(max_new_pages)
        for key_bits in iter_submasks(free):
            key = base | key_bits
            page_map[key] = page_map[key] | page if key in page_map else page
        self._update_page_count(len(page_map) - old_page_count - max_new_pages)

    def complete_squares(self, i: int, j: int, k: int) -> bool:
        condition_masks = self._condition_masks[i]
        # Only composition can start from statements that have neither partner as a condition.
        if not (
            condition_masks[j] >> k & 1
            or condition_masks[k] >> j & 1
            or self.square_rule.composition
        ):
            return False
        with_j, with_k = self.by_pair[i][j], self.by_pair[i][k]
        (key_bit_j, shift_j), (key_bit_k, shift_k) = self._bit_offsets[j], self._bit_offsets[k]
        added = {}
        for key in _clear_key_bit(with_j, key_bit_k) & _clear_key_bit(with_k, key_bit_j):
            j_alone, k_alone = with_j.get(key, 0), with_k.get(key, 0)
            j_given_k = j_alone >> shift_k if shift_k else with_j.get(key | key_bit_k, 0)
            k_given_j = k_alone >> shift_j if shift_j else with_k.get(key | key_bit_j, 0)
            # A shift also moves conditions that lack the variable. A conjunction with an unshifted
            # page removes those, so only intersection, whose two pages are shifted, needs a mask.
            if self.square_rule.intersection and (shift_j or shift_k):
                j_given_k &= self._absence_masks[j] & self._absence_masks[k]
            if incomplete := self.square_rule.find_incomplete(
                j_alone, j_given_k, k_alone, k_given_j
            ):
                added[key] = incomplete
        if not added:
            return False
        self._add_conditions(i, j, added, k)
        self._add_conditions(i, k, added, j)
        self._log_step((i, j, k, added), len(added) * estimate_page_bytes(self._width))
        return True

    def _extend_condition_mask(self, i: int, j: int, variables: int) -> None:
        self._condition_masks[i][j] = self._condition_masks[j][i] = (
            self._condition_masks[i].get(j, 0) | variables
        )

    def _add_conditions(self, i: int, j: int, added: PageMap, variable: int) -> None:
        """Add the conditions in `added` to the pair (i, j), with and without `variable`."""
        page_map, (key_bits, shift) = self.by_pair[i][j], self._bit_offsets[variable]
        self._extend_condition_mask(i, j, reduce(or_, added, key_bits))
        old_page_count = len(page_map)
        for key, page in added.items():
            if shift:
                page_map[key] |= page | page << shift
            else:
                page_map[key] = page_map.get(key, 0) | page
                page_map[key | key_bits] = page_map.get(key | key_bits, 0) | page
        self._update_page_count(len(page_map) - old_page_count)

    def _update_page_count(self, page_delta: int) -> None:
        self._page_count += page_delta
        if self.memory_bytes > self._memory_budget:
            raise CapacityError

    def has_condition(self, family: PageMap, condition: int) -> bool:
        return bool(family.get(condition & ~self._low_mask, 0) >> (condition & self._low_mask) & 1)

    def count_conditions(self, i: int, j: int) -> int:
        return sum(page.bit_count() for page in self.by_pair[i][j].values())

    def iter_conditions(self, i: int, j: int) -> Iterator[int]:
        for key, page in sorted(self.by_pair[i][j].items()):
            yield from (key | bit for bit in iter_bit_indices(page))

    def iter_minimal_conditions(self, i: int, j: int) -> Iterator[int]:
        supersets: PageMap = {}
        # A subset has a smaller key, so its page comes first.
        for key, page in sorted(self.by_pair[i][j].items()):
            check_deadline()
            for earlier_key, covered in supersets.items():
                if not earlier_key & ~key:
                    page &= ~covered
            if page:
                proper_supersets = self._compute_proper_supersets(page)
                supersets[key] = page | proper_supersets
                yield from (key | bit for bit in iter_bit_indices(page & ~proper_supersets))

    def _compute_proper_supersets(self, page: int) -> int:
        proper_supersets = 0
        for variable, absence_mask in enumerate(self._absence_masks[: self._width]):
            proper_supersets |= ((page | proper_supersets) & absence_mask) << (1 << variable)
        return proper_supersets

    @property
    def memory_bytes(self) -> int:
        return self._page_count * estimate_page_bytes(self._width)


def _clear_key_bit(page_map: PageMap, key_bits: int) -> set[int]:
    return {key & ~key_bits for key in page_map} if key_bits else set(page_map)

"""A set of premises that is cheap to scan repeatedly."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import batched, count
from typing import Self

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names
from semigraphoid.core.statement import Statement
from semigraphoid.util.bitset import BitIndex, Triplet

_PARTS_PER_DEADLINE_CHECK = 64


class PremiseSet(frozenset[Statement]):
    """The distinct statements of `premises`. Those of a `dict` or a set are not hashed again.

    It iterates in input order, which for thousands of premises has half the cache misses of hash
    order. Long lists also repeat their parts, the sides and conditions, so each is read once.
    """

    ordered_premises: list[Statement]

    def __new__(cls, premises: Collection[Statement]) -> Self:
        self = super().__new__(cls, premises)
        self.ordered_premises = list(
            premises if len(premises) == len(self) else dict.fromkeys(premises)
        )
        return self

    def __iter__(self) -> Iterator[Statement]:
        return iter(self.ordered_premises)

    @cached_property
    def _part_table(self) -> tuple[list[Names], list[int]]:
        """The distinct parts, and the index among them of each `x`, then each `y` and `given`."""
        index_by_part: dict[Names, int] = defaultdict(count().__next__)
        indices = [index_by_part[premise.x] for premise in self.ordered_premises]
        indices += [index_by_part[premise.y] for premise in self.ordered_premises]
        indices += [index_by_part[premise.given] for premise in self.ordered_premises]
        return list(index_by_part), indices

    @cached_property
    def variables(self) -> Names:
        """The union of the variables of the premises."""
        return frozenset().union(*self._part_table[0])

    @property
    def statement_size_bound(self) -> int:
        """An upper bound on the number of variables of one premise."""
        return 3 * max(map(len, self._part_table[0]), default=0)

    def encode_parts(self, bit_index: BitIndex) -> tuple[list[int], list[int]]:
        """Return the masks of the distinct parts, and three indices into them for each premise.

        The indices of all `x` come first, then those of all `y`, then those of all `given`.
        """
        parts, indices = self._part_table
        masks: list[int] = []
        for batch in batched(parts, _PARTS_PER_DEADLINE_CHECK, strict=False):
            check_deadline()
            masks += map(bit_index.to_mask, batch)
        return masks, indices

    def iter_triplets(self, bit_index: BitIndex) -> Iterator[Triplet]:
        """Return an iterator over the masks of each premise."""
        part_masks, indices = self.encode_parts(bit_index)
        masks, size = [part_masks[index] for index in indices], len(self)
        return zip(masks[:size], masks[size : 2 * size], masks[2 * size :], strict=True)

"""Searches for a chase, breadth first. The kernel's module of this name has the mathematics.

An outcome is an integer with one byte for each variable. The byte is the number of the first
outcome that is known to have the same value of that variable.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from semigraphoid.core.limits import check_deadline
from semigraphoid.util.bitset import Triplet, iter_bit_indices

# The number of an outcome must fit into a byte.
MAX_OUTCOMES = 100


class TripletJoin(NamedTuple):
    """The outcome that `triplet` combines from the outcomes numbered `first` and `second`."""

    triplet: Triplet
    first: int
    second: int


class Tableau:
    """The outcomes that `triplets` give from two that agree on the variables in `shared_mask`."""

    def __init__(self, full_mask: int, triplets: Sequence[Triplet], shared_mask: int) -> None:
        self._ones = _to_byte_mask(full_mask) // 0xFF
        second = 2 * self._ones - _to_byte_mask(shared_mask) // 0xFF
        self._outcomes = {1: self._ones, 2: second}
        self._joins = dict(enumerate(islice(self._iter_joins(triplets), MAX_OUTCOMES - 2), 3))

    def find_path(self, conditions: Collection[int]) -> tuple[list[TripletJoin], list[int]] | None:
        """Return a path from outcome 1 to 2 whose neighbours agree on one of `conditions`.

        The path follows the joins that it needs, which are renumbered from 3.
        """
        masks = sorted(map(_to_byte_mask, conditions))
        numbers_by_values = defaultdict(list)
        for number, outcome in self._outcomes.items():
            for mask in masks:
                numbers_by_values[mask, outcome & mask].append(number)
        paths, queue = {1: [1]}, [1]
        for number in queue:
            for mask in masks:
                for neighbour in numbers_by_values.pop((mask, self._outcomes[number] & mask), ()):
                    if neighbour not in paths:
                        paths[neighbour] = [*paths[number], neighbour]
                        queue.append(neighbour)
        return self._remove_unused_joins(paths[2]) if 2 in paths else None

    def _remove_unused_joins(self, path: list[int]) -> tuple[list[TripletJoin], list[int]]:
        used = set(path)
        for number, join in reversed(self._joins.items()):
            if number in used:
                used |= {join.first, join.second}
        numbers = {old: new for new, old in enumerate(sorted(used), 1)}
        joins = [
            TripletJoin(triplet, numbers[first], numbers[second])
            for number, (triplet, first, second) in self._joins.items()
            if number in used
        ]
        return joins, [numbers[number] for number in path]

    def _iter_joins(self, triplets: Sequence[Triplet]) -> Iterator[TripletJoin]:
        """Add each outcome whose values no earlier one has, and yield its join."""
        outcomes, queue = self._outcomes, [1, 2]
        masks = {triplet: tuple(map(_to_byte_mask, triplet)) for triplet in triplets}
        scopes = {sum(parts) for parts in masks.values()}
        # Bytes are not zero, so a projection also identifies its scope.
        projections = {outcome & scope for outcome in outcomes.values() for scope in scopes}
        numbers_by_condition: defaultdict[tuple[Triplet, int], list[int]] = defaultdict(list)
        for number in queue:
            check_deadline()
            for triplet, (x, y, z) in masks.items():
                earlier_numbers = numbers_by_condition[triplet, outcomes[number] & z]
                for earlier in earlier_numbers:
                    for first, second in ((earlier, number), (number, earlier)):
                        values = outcomes[first] & (x | z) | outcomes[second] & y
                        if values not in projections:
                            queue.append(len(queue) + 1)
                            outcome = values | len(queue) * self._ones & ~(x | y | z)
                            outcomes[len(queue)] = outcome
                            projections.update(outcome & scope for scope in scopes)
                            yield TripletJoin(triplet, first, second)
                earlier_numbers.append(number)


@cache
def _to_byte_mask(mask: int) -> int:
    return sum(0xFF << 8 * index for index in iter_bit_indices(mask))

"""The statements of a semigraphoid that no other contains, found without listing the rest.

Studený ("Complexity of structural models", 1998) shows that they arise from the generators by one
product, which is the strongest contraction of a part of one statement with a part of another.
"""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.statement import Statement
from semigraphoid.util.bitset import BitIndex, Triplet, iter_bit_indices


def find_maximal_statements(
    variables: Sequence[str], generators: Iterable[Statement], *, is_closed: bool = False
) -> list[Statement]:
    """Return the maximal statements of the semigraphoid of `generators`, one of each pair.

    If `is_closed`, they are selected from `generators`, and nothing is derived.
    """
    index = BitIndex(variables)
    maximal = _MaximalTriplets(len(variables))
    visited: set[Triplet] = set()
    for generator in generators:
        heap = [(0, index.to_triplet(generator))]
        while heap:
            check_deadline()
            _, (x, y, z) = heappop(heap)
            if maximal.contains_triplet((x, y, z)):
                continue
            maximal.add_statement((x, y, z))
            if is_closed:
                continue
            products = _list_products((x, y, z), maximal) | _list_products((y, x, z), maximal)
            for product in products - visited:
                # The largest statements are taken first, since they make many others redundant.
                heappush(heap, (-(product[0] | product[1]).bit_count(), product))
            visited |= products
    return [
        Statement(x=index.to_names(x), y=index.to_names(y), given=index.to_names(z)).canonical()
        for x, y, z in maximal
        if x < y
    ]


class _MaximalTriplets:
    """Triplets of which none contains another, in both symmetric forms.

    Each triplet has one bit. For each variable, a mask per role has the triplets that use it so,
    which makes a containment test one operation per variable.
    """

    def __init__(self, variable_count: int) -> None:
        self._triplet_by_index: dict[int, Triplet] = {}
        self._masks_by_role = [[0] * variable_count for _ in range(3)]
        self._member_mask = 0
        self._next_index = 0

    def __iter__(self) -> Iterator[Triplet]:
        return iter(self._triplet_by_index.values())

    def contains_triplet(self, part: Triplet) -> bool:
        """Return whether a member gives `part` by decomposition and weak union."""
        a, b, c = part
        candidates = self._member_mask
        for in_x, in_y, in_z in zip(*self._masks_by_role, strict=True):
            if a & 1:
                candidates &= in_x
            elif b & 1:
                candidates &= in_y
            else:
                candidates &= in_x | in_y | in_z if c & 1 else ~in_z
            if not candidates:
                return False
            a, b, c = a >> 1, b >> 1, c >> 1
        return True

    def add_statement(self, triplet: Triplet) -> None:
        """Add both forms of `triplet`, and remove the members that they contain."""
        for form in triplet, (triplet[1], triplet[0], triplet[2]):
            for index, (a, b, c) in list(self._triplet_by_index.items()):
                x, y, z = form
                if not (a & ~x or b & ~y or z & ~c or c & ~(x | y | z)):
                    del self._triplet_by_index[index]
                    self._member_mask ^= 1 << index
            bit = 1 << self._next_index
            self._triplet_by_index[self._next_index] = form
            self._member_mask |= bit
            self._next_index += 1
            for masks, variables in zip(self._masks_by_role, form, strict=True):
                for variable in iter_bit_indices(variables):
                    masks[variable] |= bit


def _list_products(triplet: Triplet, others: Iterable[Triplet]) -> set[Triplet]:
    """Return the products of `triplet` with each of `others`, in both orders."""
    a, b, c = triplet
    scope = a | b | c
    products = set()
    for i, j, k in others:
        if (shared := a & i) and not k & ~scope and not c & ~(other_scope := i | j | k):
            if side := j & ~c | b & other_scope:
                products.add((shared, side, c | a & k))
            if side := b & ~k | j & scope:
                products.add((shared, side, k | i & c))
    return products

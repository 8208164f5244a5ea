"""Sets of variables as the bits of an integer."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from semigraphoid.core.names import Names
from semigraphoid.core.statement import Statement

type Triplet = tuple[int, int, int]
type HashKey = tuple[int, int]


def to_hash_key(mask: int) -> HashKey:
    """Return a dictionary key for `mask`. Powers of two have only 61 distinct hashes."""
    return mask.bit_length(), mask


def iter_bit_indices(mask: int) -> Iterator[int]:
    """Yield the indices of the set bits of `mask`, in ascending order."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def split_bits(mask: int) -> list[int]:
    """Return a single-bit mask for each set bit of `mask`."""
    return [1 << index for index in iter_bit_indices(mask)]


def iter_submasks(mask: int) -> Iterator[int]:
    """Yield every submask of `mask`, in ascending order."""
    subset = 0
    yield subset
    while subset := (subset - mask) & mask:
        yield subset


@lru_cache(maxsize=1024)
def build_subset_bitmap(mask: int) -> int:
    """Return the integer in which bit `s` is set for each submask `s` of `mask`."""
    bitmap = 1
    for variable in iter_bit_indices(mask):
        bitmap |= bitmap << (1 << variable)
    return bitmap


def build_truth_table(index: int, variable_count: int) -> int:
    """Return the truth table of variable `index`: bit `s` is set if the mask `s` contains it."""
    table = ((1 << (1 << index)) - 1) << (1 << index)
    for variable in range(index + 1, variable_count):
        table |= table << (1 << variable)
    return table


def iter_pair_intervals(triplet: Triplet) -> Iterator[tuple[int, int, int]]:
    """Yield each pair across `triplet`, with the mask of the other variables on its sides."""
    x, y, _ = triplet
    right = list(iter_bit_indices(y))
    for i in iter_bit_indices(x):
        for j in right:
            yield i, j, (x | y) ^ (1 << i) ^ (1 << j)


class BitIndex:
    """Assigns one bit to each of `names`. An unknown name raises `KeyError`."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        self.index_by_name = {name: index for index, name in enumerate(self.names)}
        self._bit_by_name = {name: 1 << index for index, name in enumerate(self.names)}

    def to_mask(self, names: Iterable[str]) -> int:
        """Return the mask of `names`, which must be distinct."""
        return sum(map(self._bit_by_name.__getitem__, names))

    def to_names(self, mask: int) -> Names:
        """Return the names in `mask`."""
        return frozenset(self.names[index] for index in iter_bit_indices(mask))

    def to_triplet(self, statement: Statement) -> Triplet:
        """Return the masks of `x`, `y` and `given`."""
        # Plain loops are quicker than `to_mask` on the usual parts of a few names.
        bit_by_name, x, y, given = self._bit_by_name, 0, 0, 0
        for name in statement.x:
            x |= bit_by_name[name]
        for name in statement.y:
            y |= bit_by_name[name]
        for name in statement.given:
            given |= bit_by_name[name]
        return x, y, given


class BlockIndex[Block: Collection[str] = Sequence[str]]:
    """Assigns one bit to each of several disjoint blocks of names. Other names are ignored."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self._bit_by_name = {name: 1 << i for i, block in enumerate(blocks) for name in block}
        self._names_by_mask: dict[int, Names] = {}

    def __len__(self) -> int:
        return len(self.blocks)

    def to_mask(self, names: Iterable[str]) -> int:
        """Return the mask of the blocks that contain one of `names`."""
        mask, get_bit = 0, self._bit_by_name.get
        for name in names:
            mask |= get_bit(name, 0)
        return mask

    def to_names(self, mask: int) -> Names:
        """Return the union of the blocks in `mask`."""
        if mask.bit_count() == 1:
            return frozenset(self.blocks[mask.bit_length() - 1])
        if (names := self._names_by_mask.get(mask)) is None:
            blocks = [self.blocks[index] for index in iter_bit_indices(mask)]
            names = self._names_by_mask[mask] = frozenset().union(*blocks)
        return names

    def to_triplet(self, statement: Statement) -> Triplet:
        """Return the masks of `x`, `y` and `given`."""
        return self.to_mask(statement.x), self.to_mask(statement.y), self.to_mask(statement.given)

    def to_statement(self, triplet: Triplet) -> Statement:
        """Return the statement about the whole blocks in `triplet`."""
        x, y, given = triplet
        return Statement(x=self.to_names(x), y=self.to_names(y), given=self.to_names(given))

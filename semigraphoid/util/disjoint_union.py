"""A read-only view of several disjoint collections as one."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain


class DisjointUnion[Item](Collection[Item]):
    """The items of `parts`, in order. Nothing is copied, so changes to a part show through."""

    def __init__(self, parts: Sequence[Collection[Item]]) -> None:
        self._parts = parts

    def __contains__(self, item: object) -> bool:
        return any(item in part for part in self._parts)

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(self._parts)

    def __len__(self) -> int:
        return sum(map(len, self._parts))

"""Immutable premises and variables, which grow in time that depends on the additions alone.

A log is a linked list of segments whose sizes at least double (Bentley and Saxe's logarithmic
method). Versions share their earlier segments, and with them each segment's indexes.
"""

from collections import ChainMap, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from semigraphoid.core.names import Names, fold_name
from semigraphoid.core.statement import Statement
from semigraphoid.util.disjoint_union import DisjointUnion

# A smaller segment is copied and scanned, which is quicker than linking and indexing it.
_MIN_SEGMENT_SIZE = 128
# Building an index costs about as much as this many scans.
_MAX_SCAN_COUNT = 8

type _SideIndex = dict[str, list[int]]


class PremiseLog:
    """The segment of `premises` and `variables`, which are all absent from the log `earlier`."""

    def __init__(
        self, premises: dict[Statement, None], variables: Names, earlier: PremiseLog | None = None
    ) -> None:
        self._premises, self._variables, self._earlier = premises, variables, earlier
        self._scan_count = 0

    @property
    def premises(self) -> Collection[Statement]:
        """All premises, in order."""
        if self._earlier is None:
            return self._premises
        return DisjointUnion([segment._premises for segment in self._list_segments()])

    @property
    def variables(self) -> Collection[str]:
        """All variables."""
        if self._earlier is None:
            return self._variables
        return DisjointUnion([segment._variables for segment in self._list_segments()])

    @property
    def name_by_folded_name(self) -> Mapping[str, str]:
        """Each variable under its `fold_name`."""
        return ChainMap(*(segment._name_by_folded_name for segment in self._list_segments()))

    def concatenate(self, other: PremiseLog) -> PremiseLog:
        """Return this log, followed by the new premises and variables of `other`."""
        if self._earlier is None and self._size < _MIN_SEGMENT_SIZE and other._earlier is None:
            return self._merge(other)
        premises, variables = self.premises, self.variables
        return PremiseLog(
            {premise: None for premise in other.premises if premise not in premises},
            frozenset([name for name in other.variables if name not in variables]),
            # The merges are cached here, so that all extensions of one version share them.
            self._compacted_log or self,
        )

    def select_premises(self, names: Names) -> list[Statement]:
        """Return, in order, the premises in which both sides intersect `names`."""
        selected_premises = [] if self._earlier is None else self._earlier.select_premises(names)
        for premise in self._find_candidates(names):
            if not (names.isdisjoint(premise.x) or names.isdisjoint(premise.y)):
                selected_premises.append(premise)
        return selected_premises

    def _find_candidates(self, names: Names) -> Iterable[Statement]:
        """Return a superset of this segment's part of `select_premises`, in order."""
        self._scan_count += 1
        if self._scan_count <= _MAX_SCAN_COUNT or len(self._premises) < _MIN_SEGMENT_SIZE:
            return self._premises
        premises, *side_indexes = self._index
        # One variable may be on the same side of every premise, so the rarer side is used.
        matches = [[index.get(name, ()) for name in names] for index in side_indexes]
        rarer_matches = min(matches, key=lambda lists: sum(map(len, lists)))
        return map(premises.__getitem__, sorted(set[int]().union(*rarer_matches)))

    @cached_property
    def _index(self) -> tuple[list[Statement], _SideIndex, _SideIndex]:
        """This segment's premises, and their indices by each name in `x` and in `y`."""
        indices_by_x: _SideIndex = defaultdict(list)
        indices_by_y: _SideIndex = defaultdict(list)
        for index, premise in enumerate(self._premises):
            for name in premise.x:
                indices_by_x[name].append(index)
            for name in premise.y:
                indices_by_y[name].append(index)
        return list(self._premises), indices_by_x, indices_by_y

    @cached_property
    def _name_by_folded_name(self) -> dict[str, str]:
        return {fold_name(name): name for name in sorted(self._variables)}

    @cached_property
    def _compacted_log(self) -> PremiseLog | None:
        """An equal log whose last segment is under half of the one before; None if this one is."""
        log = self
        while log._earlier and log._earlier._size <= max(2 * log._size, _MIN_SEGMENT_SIZE):
            log = log._earlier._merge(log)
        return None if log is self else log

    @property
    def _size(self) -> int:
        return len(self._premises) + len(self._variables)

    def _merge(self, later: PremiseLog) -> PremiseLog:
        """Return this log with the last segment of `later` copied into its own last segment."""
        premises, variables = self._premises | later._premises, self._variables | later._variables
        return PremiseLog(premises, variables, self._earlier)

    def _list_segments(self) -> list[PremiseLog]:
        return [self] if self._earlier is None else [*self._earlier._list_segments(), self]

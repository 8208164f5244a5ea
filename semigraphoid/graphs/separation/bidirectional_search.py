"""Decides d-separation by a bidirectional search that follows only parent links.

Z separates X from Y when it does so in the moral graph of the ancestors of X, Y and Z. Give each
of X, Y and the nodes of Z a region: whatever it reaches by going to parents outside Z. A region is
connected in that moral graph, and each moral edge lies within a region. So X and Y are connected
exactly when a chain of overlapping regions joins them, and no child is ever looked at.
"""

from collections.abc import Collection, Mapping, Sequence, Set
from itertools import product

from semigraphoid.core.limits import check_deadline
from semigraphoid.graphs.separation.bit_parallel import (
    MAX_QUERIES_PER_SWEEP,
    PairQuery,
    decide_pairs_in_parallel,
)
from semigraphoid.graphs.separation.forest import ForestIndex
from semigraphoid.graphs.separation.index import SeparationIndex, build_separation_index
from semigraphoid.graphs.separation.root_masks import RootMasks
from semigraphoid.graphs.traversal import SYNTHETIC_NODE_PREFIX, SeparationStructure

_X, _Y = f"{SYNTHETIC_NODE_PREFIX}x", f"{SYNTHETIC_NODE_PREFIX}y"

# The costs of the index and of one sweep, in traversals of the whole graph.
_INDEX_COST = 8
_SWEEP_COST = 20
# If the mean search visits this fraction of the nodes, the index is built earlier.
_WIDE_SEARCH_FRACTION = 0.1
# Below this total of visited nodes, an index is not amortised.
_MIN_VISITS_FOR_INDEX = 500
# The cost of a batch is estimated from a sample with this stride and maximum size.
_SAMPLE_STRIDE, _MAX_SAMPLE_SIZE = 16, 8
# A query on sets with at most this many pairs is first tried on the index, pair by pair.
_MAX_PAIRS_FOR_INDEX = 16


class SeparationOracle:
    """Decides separations in one graph, and builds an index once its cost is amortised."""

    def __init__(self, structure: SeparationStructure) -> None:
        self._structure = structure
        self._selected = structure.selected
        self._node_count = len(structure.order)
        self._index: SeparationIndex | ForestIndex | None = None
        self._search_count = self._visit_count = 0
        self._root_masks: RootMasks | None = None

    def build_root_masks(self) -> None:
        """Build the cheapest part of the index now. Only a directed graph has one."""
        if self._root_masks is None and self._structure.directed:
            self._root_masks = RootMasks(self._structure)

    def build_index(self) -> None:
        """Build the index now. Only a directed graph has one."""
        if self._index is None and self._structure.directed:
            self._index = build_separation_index(self._structure, self._root_masks)

    def is_pair_separated(self, x: str, y: str, given: Set[str]) -> bool:
        """Return whether `given` separates the nodes `x` and `y`, neither of which is in it."""
        if self._selected:
            given = self._selected.union(given)
        if self._index is None:
            if self._root_masks and self._root_masks.proves_separation(x, y, given):
                return True
            self._build_index_if_amortized()
        if self._index is not None and (answer := self._index.decide_pair(x, y, given)) is not None:
            return answer
        if isinstance(self._index, SeparationIndex):
            high, ancestor, low = self._index.find_search_start(x, y, given)
            return self._search_regions((high,), (ancestor,), given, low)
        return self._search_regions((x,), (y,), given)

    def are_sets_separated(self, xs: Collection[str], ys: Collection[str], given: Set[str]) -> bool:
        """Return whether `given` separates `xs` from `ys`. The three must be disjoint."""
        if self._selected:
            given = self._selected.union(given)
        self._build_index_if_amortized()
        if self._index is not None and len(xs) * len(ys) <= _MAX_PAIRS_FOR_INDEX:
            answers = {self._index.decide_pair(x, y, given) for x, y in product(xs, ys)}
            if False in answers or None not in answers:
                return False not in answers
        return self._search_regions(xs, ys, given)

    def decide_pairs(
        self, xs: Sequence[str], ys: Sequence[str], givens: Sequence[Collection[str]]
    ) -> list[bool]:
        """Return `is_pair_separated` for each query, by index, search or bit-parallel sweep."""
        if self._selected:
            givens = list(map(self._selected.union, givens))
        if self._index is None:
            sample = slice(_SAMPLE_STRIDE - 1, _SAMPLE_STRIDE * _MAX_SAMPLE_SIZE, _SAMPLE_STRIDE)
            queries = list(zip(xs[sample], ys[sample], map(set, givens[sample]), strict=True))
            if self._is_search_costlier(queries, len(xs), _INDEX_COST):
                self.build_index()
        answers: list[bool | None] = [None] * len(xs)
        if self._index is not None:
            answers = list(map(self._index.decide_pair, xs, ys, givens, strict=False))
        undecided = [index for index, answer in enumerate(answers) if answer is None]
        for start in range(0, len(undecided), MAX_QUERIES_PER_SWEEP):
            indices = undecided[start : start + MAX_QUERIES_PER_SWEEP]
            batch = self._decide_batch(
                [(xs[index], ys[index], set(givens[index])) for index in indices]
            )
            for index, answer in zip(indices, batch, strict=True):
                answers[index] = answer
        return list(map(bool, answers))

    def _decide_batch(self, queries: Sequence[PairQuery]) -> list[bool]:
        check_deadline()
        sample = queries[_SAMPLE_STRIDE - 1 : _SAMPLE_STRIDE * _MAX_SAMPLE_SIZE : _SAMPLE_STRIDE]
        if self._structure.directed and self._is_search_costlier(sample, len(queries), _SWEEP_COST):
            return decide_pairs_in_parallel(self._structure, queries)
        return [self._search_regions((x,), (y,), given) for x, y, given in queries]

    def _is_search_costlier(self, sample: Sequence[PairQuery], query_count: int, cost: int) -> bool:
        """Return whether `query_count` searches like `sample` exceed `cost` full traversals."""
        initial_visit_count = self._visit_count
        for x, y, given in sample:
            self._search_regions((x,), (y,), given)
        visit_count = self._visit_count - initial_visit_count
        return visit_count * query_count > len(sample) * cost * self._node_count

    def _build_index_if_amortized(self) -> None:
        node_count = self._node_count
        is_wide = self._visit_count > _WIDE_SEARCH_FRACTION * node_count * self._search_count
        if self._visit_count > _MIN_VISITS_FOR_INDEX + node_count * (1 if is_wide else _INDEX_COST):
            self.build_index()
        elif self._visit_count > _MIN_VISITS_FOR_INDEX + node_count:
            self.build_root_masks()

    def _search_regions(
        self,
        xs: Collection[str],
        ys: Collection[str],
        given: Set[str],
        deferred_node: str | None = None,
    ) -> bool:
        """Return whether `given` separates `xs` from `ys`.

        `deferred_node` is a further node of `ys`, expanded only if the others do not reach `xs`.
        """
        parents = self._structure.parents
        region: dict[str, str | None] = dict.fromkeys(given)
        for node in xs:
            region[node] = _X
        for node in ys:
            region[node] = _Y
        is_connected = _grow_side_regions(parents, region, [*xs, *ys])
        if not is_connected and deferred_node is not None and deferred_node not in region:
            region[deferred_node] = _Y
            is_connected = _grow_side_regions(parents, region, [deferred_node])
        if not is_connected and self._structure.directed:
            is_connected = _merge_collider_regions(parents, region, given)
        self._search_count += 1
        self._visit_count += len(region)
        return not is_connected


def are_back_door_paths_blocked(
    parents: Mapping[str, Sequence[str]], exposures: Set[str], outcomes: Set[str], given: Set[str]
) -> bool:
    """Return whether `given` separates the sides in the proper back-door graph.

    No node of `given` may descend from a proper causal path. The deleted arcs are then
    exactly those by which the region of `outcomes` would enter `exposures`.
    """
    region: dict[str, str | None] = dict.fromkeys(given)
    for node in outcomes:
        region[node] = _Y
    region |= (exposure_labels := dict.fromkeys(exposures, _X))
    if _grow_side_regions(parents, region, [*exposures]):
        return False
    region |= dict.fromkeys(exposures)
    if _grow_side_regions(parents, region, [*outcomes]):
        return False
    region |= exposure_labels
    return not _merge_collider_regions(parents, region, given)


def _grow_side_regions(
    parents: Mapping[str, Sequence[str]], region: dict[str, str | None], queue: list[str]
) -> bool:
    """Grow the regions of both sides breadth first, and return whether they meet."""
    for node in queue:
        label = region[node]
        for parent in parents[node]:
            if parent not in region:
                region[parent] = label
                queue.append(parent)
            elif (other := region[parent]) is not label and other is not None:
                return True
    return False


def _merge_collider_regions(
    parents: Mapping[str, Sequence[str]], region: dict[str, str | None], given: Set[str]
) -> bool:
    """Grow and merge the regions of `given` (union-find); return whether the sides meet."""
    merged_into: dict[str, str] = {}
    for collider in given:
        label = collider
        queue = [collider]
        for node in queue:
            for parent in parents[node]:
                if parent not in region:
                    region[parent] = label
                    queue.append(parent)
                elif (other := region[parent]) is not label and other is not None:
                    while other in merged_into:
                        other = region[parent] = merged_into[other]
                    if other is label:
                        continue
                    # The labels of the two sides stay roots, so that their meeting is detected at
                    # once.
                    if label is not _X and label is not _Y:
                        merged_into[label] = label = other
                    elif other is _X or other is _Y:
                        return True
                    else:
                        merged_into[other] = label
    return False

"""Decides most queries on a large DAG in a few steps, from tables of linear size.

Each test is sufficient for one answer. A query that no test decides goes to the full search.

- An open path needs a chain of shared roots.
- A shared root from which no given node descends opens a path.
- Keeping one parent of each node gives a forest. A path in it without a given node is open.
- The nodes above a level that have a child below it separate the two parts.
- A Bayes ball from a node whose parents are all given often terminates in a few steps.
"""

from collections.abc import Collection, Mapping, Sequence, Set
from itertools import accumulate, count

from semigraphoid.graphs.separation.forest import ForestIndex
from semigraphoid.graphs.separation.root_masks import RootMasks
from semigraphoid.graphs.traversal import SeparationStructure

# With fewer levels, a search is about as fast as the tests for deep graphs.
_MIN_DEEP_LEVEL_COUNT = 32
_MAX_BALL_STEP_COUNT = 64


def build_separation_index(
    structure: SeparationStructure, root_masks: RootMasks | None = None
) -> SeparationIndex | ForestIndex:
    """Return the index of a directed `structure`; a complete one if the graph is a forest."""
    # Indices into `order` are faster to process than names.
    order = structure.order
    get_index = dict(zip(order, count())).__getitem__
    parents = list(map(structure.parents.__getitem__, order))
    if max(map(len, parents), default=0) < 2:
        return ForestIndex(
            order, [get_index(node_parents[0]) if node_parents else -1 for node_parents in parents]
        )
    parent_indices = [tuple(map(get_index, node_parents)) for node_parents in parents]
    return SeparationIndex(structure, parent_indices, root_masks or RootMasks(structure))


class SeparationIndex:
    """The tables of a directed graph. `parents` has indices into `structure.order`."""

    def __init__(
        self,
        structure: SeparationStructure,
        parents: Sequence[Sequence[int]],
        root_masks: RootMasks,
    ) -> None:
        self._parents, self._children = structure.parents, structure.children
        order = structure.order
        levels: list[int] = []
        forest_parents: list[int] = []
        for node_parents in parents:
            if node_parents:
                top = node_parents[0]
                level = levels[top]
                for parent in node_parents[1:]:
                    if levels[parent] > level:
                        level = levels[parent]
                    # A fixed ranking of parents makes the branches of the forest merge early.
                    elif (levels[parent], parent) < (levels[top], top):
                        top = parent
            else:
                top = level = -1
            forest_parents.append(top)
            levels.append(level + 1)
        self._level = dict(zip(order, levels, strict=True))
        self._root_masks = root_masks
        is_deep = max(levels) >= _MIN_DEEP_LEVEL_COUNT
        self._forest = ForestIndex(order, forest_parents) if is_deep else None
        self._cuts = _LevelCuts(self._level, levels, parents) if is_deep else None

    def decide_pair(self, x: str, y: str, given: Collection[str]) -> bool | None:
        """Return whether `given` separates `x` and `y`, or None if no test decides it."""
        if self._root_masks.proves_separation(x, y, given):
            return True
        if self._forest and not self._forest.decide_pair(x, y, given):
            return False
        if self._root_masks.has_distinct_bits and self._is_connected_by_roots(x, y, given):
            return False
        given = set(given)
        if self._cuts and self._cuts.has_separating_level(x, y, given):
            return True
        answer = self._run_bounded_ball(y, x, given)
        return self._run_bounded_ball(x, y, given) if answer is None else answer

    def find_search_start(self, x: str, y: str, given: Set[str]) -> tuple[str, str, str]:
        """Return the higher node, an ancestor of the lower near that level, and the lower node.

        No node of `given` lies between the last two. A search from the first two meets early, if at
        all.
        """
        level = self._level
        high, low = (x, y) if level[x] < level[y] else (y, x)
        node, goal = low, level[high]
        while level[node] > goal:
            for parent in self._parents[node]:
                if parent not in given and parent != high:
                    node = parent
                    break
            else:
                break
        return high, node, low

    def _is_connected_by_roots(self, a: str, b: str, given: Collection[str]) -> bool:
        """Return whether the roots of `a` and `b` prove an open path with at most one collider."""
        masks = self._root_masks.by_node
        x, y, given_roots = masks[a], masks[b], [masks[node] for node in given]
        all_roots = repeated_roots = 0
        for z in given_roots:
            repeated_roots |= all_roots & z
            all_roots |= z
        if (shared := x & y) & all_roots != shared:
            return True
        for z in given_roots:
            exclusive_roots = z ^ (z & repeated_roots)
            # A node with a root that x lacks is not an ancestor of x.
            if exclusive_roots & x and exclusive_roots & y and z & x != z and z & y != z:
                return True
        return False

    def _run_bounded_ball(self, start: str, goal: str, given: Set[str]) -> bool | None:
        """Return whether `start` is separated from `goal`, or None if the step budget ends.

        Levels below all nodes of the query are pruned, because no collider there is open.
        """
        parents = self._parents[start]
        is_promising = parents[0] in given if parents else self._forest is not None
        if not (is_promising and given and all(map(given.__contains__, parents))):
            return None
        level = self._level
        bottom = max(level[goal], *map(level.__getitem__, given))
        step_budget = _MAX_BALL_STEP_COUNT + 4 * len(given)
        queue = [(start, False)]
        visited = set(queue)
        for node, via_arrowhead in queue:
            if node == goal:
                return False
            moves = []
            if node not in given and level[node] < bottom:
                step_budget -= len(children := self._children[node])
                if step_budget < 0:
                    return None
                moves += [(child, True) for child in children if level[child] <= bottom]
            if via_arrowhead == (node in given):
                moves += [(parent, False) for parent in self._parents[node] if parent not in given]
                step_budget -= len(moves)
            for state in moves:
                if state not in visited:
                    visited.add(state)
                    queue.append(state)
        return True


class _LevelCuts:
    """For each level, the number of nodes at or above it that have a child below it."""

    def __init__(
        self, level: Mapping[str, int], levels: list[int], parents: Sequence[Sequence[int]]
    ) -> None:
        last_child_levels = levels.copy()
        for below, node_parents in zip(levels, parents, strict=True):
            for parent in node_parents:
                if below > last_child_levels[parent]:
                    last_child_levels[parent] = below
        width_deltas = [0] * (max(levels) + 1)
        for first, last in zip(levels, last_child_levels, strict=True):
            width_deltas[first] += 1
            width_deltas[last] -= 1
        self._level, self._last = level, dict(zip(level, last_child_levels, strict=True))
        self._width = list(accumulate(width_deltas))

    def has_separating_level(self, x: str, y: str, given: Set[str]) -> bool:
        """Return whether `given` contains the whole cut of some level between `x` and `y`."""
        level, last = self._level, self._last
        top, bottom = sorted((level[x], level[y]))
        cuts = [
            cut
            for cut in set(map(level.__getitem__, given))
            if top <= cut < bottom and self._width[cut] <= len(given)
        ]
        # Each count reads the whole condition, so only the narrowest levels are tried.
        return any(
            self._width[cut] == len([node for node in given if level[node] <= cut < last[node]])
            for cut in sorted(cuts, key=self._width.__getitem__)[:3]
        )

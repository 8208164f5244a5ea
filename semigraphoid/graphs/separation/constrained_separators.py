"""Enumerates the separators that contain some nodes and avoid others.

A required node acts as a selected one, and an excluded node as a hidden one (van der Zander,
Liśkiewicz and Textor). All separators are listed by Lawler's partition, at the cost of at most one
search for each node and each result. Most parts need none: a separator remains one with any further
node that it separates from either side, by composition and weak union.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names, sort_names
from semigraphoid.graphs.separation.bayes_ball import BayesBall
from semigraphoid.graphs.separation.bidirectional_search import SeparationOracle
from semigraphoid.graphs.separation.minimal_separators import iter_minimal_separators
from semigraphoid.graphs.traversal import SeparationStructure, find_reachable


@dataclass(frozen=True)
class SetConstraints:
    """The nodes that each set must contain and must avoid. `lists_all` drops minimality."""

    required: Names = frozenset()
    excluded: Names = frozenset()
    lists_all: bool = False

    def apply_to(self, structure: SeparationStructure) -> SeparationStructure:
        """Return `structure` with the required nodes selected and the excluded ones hidden."""
        return replace(
            structure,
            selected=structure.selected | self.required,
            hidden=structure.hidden | self.excluded,
        )


def iter_separators(
    structure: SeparationStructure, xs: Names, ys: Names, constraints: SetConstraints
) -> Iterator[Names]:
    """Yield each separator of `xs` and `ys` that satisfies `constraints`."""
    constrained = constraints.apply_to(structure)
    iter_sets = _iter_all_separators if constraints.lists_all else iter_minimal_separators
    return (members | constraints.required for members in iter_sets(constrained, xs, ys))


def _iter_all_separators(structure: SeparationStructure, xs: Names, ys: Names) -> Iterator[Names]:
    candidates = sort_names(set(structure.order) - structure.hidden - structure.selected - xs - ys)
    if (first := next(iter_minimal_separators(structure, xs, ys), None)) is None:
        return
    yield first
    oracle, parents = SeparationOracle(structure), structure.parents
    ends = xs | ys | structure.selected
    ancestors = frozenset(find_reachable(ends, parents) if structure.directed else parents)
    last_non_ancestor_index = max(
        (index for index, node in enumerate(candidates) if node not in ancestors), default=-1
    )

    def find_separator(separator: Names, index: int) -> Names | None:
        """Return a separator that first differs from `separator` at `index`, if there is one."""
        if oracle.are_sets_separated(xs, ys, toggled := separator ^ {candidates[index]}):
            return toggled
        prefix = frozenset(candidates[: index + 1])
        required = toggled & prefix
        # If any allowed set separates, then the allowed ancestors do.
        relevant = ancestors.union(
            find_reachable(required - ancestors, parents, excluded=ancestors)
        )
        largest = required | relevant.intersection(candidates[index + 1 :])
        if not oracle.are_sets_separated(xs, ys, largest):
            return None
        constraints = SetConstraints(required, prefix - required)
        return next(iter_separators(structure, xs, ys, constraints))

    # Each entry: a separator, and the length of the prefix of `candidates` that its part fixes.
    queue = deque([(first, 0)])
    while queue:
        separator, prefix_length = queue.popleft()
        # An ancestor of the sides never opens a path.
        connected_nodes = (
            _find_nodes_connected_to_both(structure, xs, ys, separator) - ancestors
            if prefix_length <= last_non_ancestor_index
            else set()
        )
        for index, node in enumerate(candidates[prefix_length:], prefix_length):
            check_deadline()
            needs_search = node in separator or node in connected_nodes
            other = find_separator(separator, index) if needs_search else separator | {node}
            if other is not None:
                yield other
                if index + 1 < len(candidates):
                    queue.append((other, index + 1))


def _find_nodes_connected_to_both(
    structure: SeparationStructure, xs: Names, ys: Names, separator: Names
) -> set[str]:
    """Return the nodes that have open paths to both `xs` and `ys`, given `separator`."""
    from_x, from_y = (BayesBall(structure, side, separator).arrivals for side in (xs, ys))
    return from_x.keys() & from_y.keys()

"""Proves separation from the roots that each node descends from, in a few steps.

Overlapping sets of ancestors share a root, so an open path needs a chain of shared roots. In a
graph of small components, that decides most queries.
"""

from collections.abc import Collection

from semigraphoid.graphs.traversal import SeparationStructure

# The total over all nodes. With more roots than bits, roots share bits.
_MAX_TOTAL_BIT_COUNT = 2**27
# A pass may add only one collider to the chain, so unlimited passes would take quadratic time.
_MAX_PASS_COUNT = 8


class RootMasks:
    """For each node of the directed `structure`, the mask of its ancestors that have no parent."""

    def __init__(self, structure: SeparationStructure) -> None:
        parents, masks = structure.parents, dict[str, int]()
        root_count, width = 0, 1 + _MAX_TOTAL_BIT_COUNT // max(len(structure.order), 1)
        for node in structure.order:
            mask = 0
            for parent in parents[node]:
                # A node with one parent shares its integer.
                mask = mask | masks[parent] if mask else masks[parent]
            if not mask:
                mask = 1 << root_count % width
                root_count += 1
            masks[node] = mask
        self.by_node = masks
        self.has_distinct_bits = 1 < root_count <= width

    def proves_separation(self, x: str, y: str, given: Collection[str]) -> bool:
        """Return True only if `given` separates `x` and `y`. False leaves the query undecided."""
        masks = self.by_node
        x_mask, y_mask = masks[x], masks[y]
        for _ in range(_MAX_PASS_COUNT):
            if x_mask & y_mask:
                break
            previous_mask = x_mask
            for node in given:
                if x_mask & masks[node]:
                    x_mask |= masks[node]
            if x_mask == previous_mask:
                return True
        return False

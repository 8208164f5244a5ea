"""Families as binary decision diagrams (BDDs), which are compact for structured statements.

A BDD has one Boolean variable for each possible member of the condition. The BDD of the pair (i, j)
does not depend on i or j.
"""

from collections.abc import Iterator

from semigraphoid.core.limits import build_memory_error, check_deadline
from semigraphoid.core.rules import Axioms
from semigraphoid.reasoning.closure.premise_set import PremiseSet
from semigraphoid.reasoning.closure.representations.fixpoint import SweepingFamilies
from semigraphoid.reasoning.closure.representations.protocol import CapacityError
from semigraphoid.solvers.bdd import Bdd, compute_relational_product, create_manager
from semigraphoid.util.bitset import BitIndex, iter_pair_intervals

NODE_BYTES = 32
CACHE_ENTRIES = 2**16
# Capacity for queries on a closure that nearly fills its budget.
RESERVED_NODE_COUNT = 2**21


class BddFamilies(SweepingFamilies[Bdd]):
    """Families that share one BDD manager."""

    def __init__(self, bit_index: BitIndex, axioms: Axioms, memory_budget: int) -> None:
        super().__init__(bit_index, axioms)
        self._max_node_count = memory_budget // NODE_BYTES
        self._manager = create_manager(
            2 * self._max_node_count + RESERVED_NODE_COUNT, CACHE_ENTRIES
        )
        self._present = [self._manager.var(v) for v in self._manager.add_vars(len(self.by_pair))]
        self._absent = [~literal for literal in self._present]
        self._empty = self._manager.false()

    def _restrict_absent(self, family: Bdd, variable: int) -> Bdd:
        """Return the negative cofactor of `family` with respect to `variable`."""
        return compute_relational_product(family, self._absent[variable], self._present[variable])

    def add_premises(self, premises: PremiseSet) -> None:
        for premise in sorted(premises.iter_triplets(self.bit_index)):
            x, y, given = premise
            interval = ~self._empty
            for v in reversed(range(len(self.by_pair))):
                if not (x | y) >> v & 1:
                    interval &= self._present[v] if given >> v & 1 else self._absent[v]
            for i, j, _ in iter_pair_intervals(premise):
                check_deadline()
                self.by_pair[i][j] = self.by_pair[j][i] = (
                    self.by_pair[i].get(j, self._empty) | interval
                )
            self._check_capacity()

    def complete_squares(self, i: int, j: int, k: int) -> bool:
        check_deadline()
        with_j, with_k = self.by_pair[i][j], self.by_pair[i][k]
        present, absent = self._present, self._absent
        # Neither family depends on its own partner, so each assignment of j and k in their
        # conjunction is one pair of corners. The rule selects the pairs that suffice.
        sufficient_corners = self.square_rule.find_incomplete(
            absent[k], present[k], absent[j], present[j]
        )
        implied = compute_relational_product(
            with_j & with_k, sufficient_corners, present[j] & present[k]
        )
        updated = with_j | implied, with_k | implied
        if updated == (with_j, with_k):
            return False
        self.by_pair[i][j], self.by_pair[i][k] = self.by_pair[j][i], self.by_pair[k][i] = updated
        # The logged BDD is already counted among the manager's nodes.
        self._log_step((i, j, k, implied), byte_count=0)
        self._check_capacity()
        return True

    def _check_capacity(self) -> None:
        if self._collect_garbage() and self._manager.num_inner_nodes() > self._max_node_count // 2:
            raise CapacityError

    def _collect_garbage(self) -> bool:
        """Free unused nodes if the node budget is exceeded, and return whether it was."""
        if is_full := self._manager.approx_num_inner_nodes() > self._max_node_count:
            self._manager.gc()
        return is_full

    def has_condition(self, family: Bdd, condition: int) -> bool:
        return family.eval([(v, bool(condition >> v & 1)) for v in range(len(self.by_pair))])

    def count_conditions(self, i: int, j: int) -> int:
        check_deadline()
        return self.by_pair[i][j].sat_count(len(self.by_pair)) // 4

    def iter_conditions(self, i: int, j: int) -> Iterator[int]:
        return self._iter_assignments(self.by_pair[i][j] & self._absent[i] & self._absent[j])

    def iter_minimal_conditions(self, i: int, j: int) -> Iterator[int]:
        family, supersets = self.by_pair[i][j], self._empty
        try:
            for v in reversed(range(len(self.by_pair))):
                check_deadline()
                supersets |= self._present[v] & self._restrict_absent(family | supersets, v)
                self._collect_garbage()
            return self._iter_assignments(family & ~supersets)
        except MemoryError:
            raise build_memory_error() from None

    def _iter_assignments(self, family: Bdd) -> Iterator[int]:
        stack = [(family, 0, 0)]
        while stack:
            node, v, condition = stack.pop()
            if node == self._empty:
                continue
            if v == len(self.by_pair):
                yield condition
                continue
            high, low = (node.node_var() == v and node.cofactors()) or (node, node)
            stack += [(high, v + 1, condition | 1 << v), (low, v + 1, condition)]

    @property
    def memory_bytes(self) -> int:
        return (self._manager.approx_num_inner_nodes() + CACHE_ENTRIES) * NODE_BYTES

"""Families as hash sets, for closures with few statements on any number of variables.

This is a worklist algorithm (semi-naive evaluation): each new statement looks up the squares that
it may complete, so triples of variables without statements cost nothing.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.rules import Axioms
from semigraphoid.core.statement import Statement
from semigraphoid.reasoning.closure.premise_set import PremiseSet
from semigraphoid.reasoning.closure.representations.protocol import CapacityError, Families
from semigraphoid.util.bitset import (
    BitIndex,
    HashKey,
    iter_bit_indices,
    iter_pair_intervals,
    iter_submasks,
    to_hash_key,
)


def estimate_statement_bytes(variable_count: int) -> int:
    """Return the estimated size of one statement, including its index entries."""
    return 600 + variable_count // 8


class SparseSetFamilies(Families[set[int]]):
    """Families with at most `max_statements` statements in total."""

    def __init__(self, bit_index: BitIndex, axioms: Axioms, max_statements: int) -> None:
        super().__init__(bit_index, axioms)
        self._max_statements, self._statement_count = max_statements, 0
        # For each pivot and condition, the partners.
        self._partners: list[dict[HashKey, list[int]]] = [defaultdict(list) for _ in self.by_pair]
        self._worklist: deque[tuple[int, int, int]] = deque()

    def add_premises(self, premises: PremiseSet) -> None:
        for premise in sorted(premises.iter_triplets(self.bit_index)):
            check_deadline()
            for i, j, free in iter_pair_intervals(premise):
                for extra_condition in iter_submasks(free):
                    self._add_statement(i, j, premise[2] | extra_condition)

    def run_fixpoint(self, premises: Collection[Statement]) -> Iterator[int]:
        while self._worklist:
            check_deadline()
            a, b, given = self._worklist.popleft()
            for i, j in ((a, b), (b, a)):
                for k, base_condition in self._find_implied_squares(i, j, given):
                    old_count = self._statement_count
                    for partner, other in ((j, k), (k, j)):
                        self._add_statement(i, partner, base_condition)
                        self._add_statement(i, partner, base_condition | 1 << other)
                    if self._statement_count > old_count:
                        self._log_step((i, j, k, {base_condition}), estimate_statement_bytes(0))
                        yield i

    def _find_implied_squares(self, i: int, j: int, given: int) -> list[tuple[int, int]]:
        """Return the other partner and the set K of each square implied with (i, j | given)."""
        partners, row = self._partners[i], self.by_pair[i]
        implied_squares = [(k, given) for k in partners.get(to_hash_key(given | 1 << j), ())]
        if self.square_rule.composition:
            implied_squares += [(k, given) for k in partners[to_hash_key(given)] if k != j]
        for k in iter_bit_indices(given):
            if k in row:
                base_condition = given ^ 1 << k
                if base_condition in row[k] or (
                    self.square_rule.intersection and base_condition | 1 << j in row[k]
                ):
                    implied_squares.append((k, base_condition))
        return implied_squares

    def _add_statement(self, i: int, j: int, given: int) -> None:
        if j not in self.by_pair[i]:
            self.by_pair[i][j] = self.by_pair[j][i] = set()
        if given not in self.by_pair[i][j]:
            self.by_pair[i][j].add(given)
            self._partners[i][to_hash_key(given)].append(j)
            self._partners[j][to_hash_key(given)].append(i)
            self._worklist.append((i, j, given))
            self._statement_count += 1
            if self._statement_count > self._max_statements:
                raise CapacityError

    def has_condition(self, family: set[int], condition: int) -> bool:
        return condition in family

    def count_conditions(self, i: int, j: int) -> int:
        return len(self.by_pair[i][j])

    def iter_conditions(self, i: int, j: int) -> Iterator[int]:
        return iter(sorted(self.by_pair[i][j]))

    def iter_minimal_conditions(self, i: int, j: int) -> Iterator[int]:
        minimal_conditions: list[int] = []
        for condition in self.iter_conditions(i, j):
            check_deadline()
            if all(smaller & ~condition for smaller in minimal_conditions):
                minimal_conditions.append(condition)
                yield condition

    @property
    def memory_bytes(self) -> int:
        return self._statement_count * estimate_statement_bytes(len(self.by_pair))

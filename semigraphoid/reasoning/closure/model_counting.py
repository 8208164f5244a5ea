"""Counts and lists the solutions of a conjunction, as a BDD or as a truth table."""

import re
from collections.abc import Callable, Iterator, Sequence, Sized
from operator import and_, itemgetter, or_, xor
from typing import Protocol

from semigraphoid.core.limits import check_deadline
from semigraphoid.reasoning.closure.representations.protocol import SetLike
from semigraphoid.solvers.bdd import Bdd, BddManager, create_manager

MAX_BDD_NODE_COUNT = 500_000
_MAX_COMPACTED_ROW_COUNT = 10_000


class Conjunction(Protocol):
    """A Boolean formula over `free_atoms`. Bit i of a solution's mask is `free_atoms[i]`."""

    @property
    def free_atoms(self) -> Sized: ...

    def iter_constraints[Function: SetLike](
        self, literals: Sequence[Function], true: Function
    ) -> Iterator[Function]:
        """Yield the conjuncts, given one of `literals` for each of `free_atoms`."""


class _Expression:
    """A Boolean function of the atoms up to `last_index`, which `evaluate` maps over columns."""

    def __init__(self, last_index: int, evaluate: Callable[[list[int]], int]) -> None:
        self.last_index, self.evaluate = last_index, evaluate

    def _combine(self, operation: Callable[[int, int], int], other: _Expression) -> _Expression:
        return _Expression(
            max(self.last_index, other.last_index),
            lambda columns: operation(self.evaluate(columns), other.evaluate(columns)),
        )

    def __and__(self, other: _Expression) -> _Expression:
        return self._combine(and_, other)

    def __or__(self, other: _Expression) -> _Expression:
        return self._combine(or_, other)

    def __xor__(self, other: _Expression) -> _Expression:
        return self._combine(xor, other)


def solve_by_truth_table(formula: Conjunction) -> tuple[int, Iterator[int]]:
    """Return the number of solutions, and a lazy iterator of their masks.

    The table grows by one atom at a time, and a sparse table is reduced to its satisfying rows.
    Column 0 is the constant true, and column i is `free_atoms[i - 1]`.
    """
    true, *literals = (_Expression(i, itemgetter(i)) for i in range(len(formula.free_atoms) + 1))
    constraints = list(formula.iter_constraints(literals, true))
    # The rows are `base_masks`, repeated for each assignment of the atoms from `base_atom_count`.
    base_masks, base_atom_count = [0], 0
    columns, table = [1], 1

    def iter_solutions() -> Iterator[int]:
        for match in re.finditer("1", f"{table:b}"[::-1]):
            high_bits, base_index = divmod(match.start(), len(base_masks))
            yield high_bits << base_atom_count | base_masks[base_index]

    for atom_count in range(len(literals) + 1):
        row_count = columns[0].bit_length()
        if 0 < table.bit_count() <= min(row_count // 8, _MAX_COMPACTED_ROW_COUNT):
            base_masks, base_atom_count = list(iter_solutions()), atom_count - 1
            row_count = len(base_masks)
            table = (1 << row_count) - 1
            rows = (f"{mask:0{base_atom_count}b}" for mask in reversed(base_masks))
            transposed = [int("".join(bits), 2) for bits in zip(*rows, strict=True)]
            columns = [table, *reversed(transposed)]
        if atom_count:
            new_column = columns[0] << row_count
            columns = [*(column | column << row_count for column in columns), new_column]
            table |= table << row_count
        for constraint in constraints:
            if constraint.last_index == atom_count:
                check_deadline()
                table &= constraint.evaluate(columns)
    return table.bit_count(), iter_solutions()


def solve_by_bdd(formula: Conjunction) -> tuple[int, Iterator[int]]:
    """Return the number of solutions, and a lazy iterator of their masks."""
    # The extra capacity holds garbage, and the one conjunction that exceeds the limit.
    manager = create_manager(8 * MAX_BDD_NODE_COUNT, MAX_BDD_NODE_COUNT // 2)
    literals = [manager.var(index) for index in manager.add_vars(len(formula.free_atoms))]
    constraints = list(dict.fromkeys(formula.iter_constraints(literals, manager.true())))
    solutions = _conjoin_constraints(constraints, manager)
    return solutions.sat_count(len(literals)), _iter_bdd_solutions(solutions, len(literals))


def _iter_bdd_solutions(solutions: Bdd, atom_count: int) -> Iterator[int]:
    stack = [(solutions, 0, 0)] if solutions.satisfiable() else []
    while stack:
        node, index, mask = stack.pop()
        if index == atom_count:
            yield mask
            continue
        high, low = (node.node_var() == index and node.cofactors()) or (node, node)
        for child, child_mask in ((high, mask | 1 << index), (low, mask)):
            if child.satisfiable():
                stack.append((child, index + 1, child_mask))


def _conjoin_constraints(constraints: list[Bdd], manager: BddManager) -> Bdd:
    solutions = manager.true()
    # Working up from the last variables keeps the intermediate diagrams small.
    for constraint in sorted(constraints, key=lambda c: (c.satisfiable(), -(c.node_var() or 0))):
        check_deadline()
        solutions &= constraint
        if manager.approx_num_inner_nodes() > 2 * MAX_BDD_NODE_COUNT:
            manager.gc()
            if manager.num_inner_nodes() > MAX_BDD_NODE_COUNT:
                raise MemoryError
    return solutions

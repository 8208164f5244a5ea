"""The interface of a representation of families, and the rule that closes them."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from typing import Protocol, Self

from semigraphoid.core.limits import MAX_MEMORY_BYTES
from semigraphoid.core.rules import Axioms, Rule
from semigraphoid.core.statement import Statement
from semigraphoid.reasoning.closure.premise_set import PremiseSet
from semigraphoid.util.bitset import BitIndex


class SetLike(Protocol):
    """A set with bitwise operators: an integer or a BDD."""

    def __and__(self, other: Self, /) -> Self: ...
    def __or__(self, other: Self, /) -> Self: ...
    def __xor__(self, other: Self, /) -> Self: ...


# A pivot, two partners, and the sets K whose squares one step completed.
type Completion[Family] = tuple[int, int, int, Family]

MAX_CLOSURE_BYTES = MAX_MEMORY_BYTES // 2


class CapacityError(Exception):
    """The families exceed the capacity of their representation."""


class SquareRule:
    """The axioms in force, specialised to the squares of one pivot and two partners."""

    def __init__(self, axioms: Axioms) -> None:
        self.intersection = Rule.INTERSECTION in axioms
        self.composition = Rule.COMPOSITION in axioms

    def find_incomplete[Sets: SetLike](
        self, j_alone: Sets, j_given_k: Sets, k_alone: Sets, k_given_j: Sets
    ) -> Sets:
        """Return the sets K whose square the axioms imply, but which lack one of its corners."""
        main_diagonal, antidiagonal = j_alone & k_given_j, k_alone & j_given_k
        if not (self.intersection or self.composition):
            return main_diagonal ^ antidiagonal
        implied = main_diagonal | antidiagonal
        if self.intersection:
            implied |= j_given_k & k_given_j
        if self.composition:
            implied |= j_alone & k_alone
        return implied ^ (main_diagonal & antidiagonal)


class Families[Family](ABC):
    """The family of conditions of each pair of variables. Sets of variables are bit masks."""

    def __init__(self, bit_index: BitIndex, axioms: Axioms) -> None:
        self.bit_index = bit_index
        # `by_pair[i][j]` is `by_pair[j][i]`. An empty family is absent, and stays empty.
        self.by_pair: list[dict[int, Family]] = [{} for _ in bit_index.names]
        self.square_rule = SquareRule(axioms)
        # If set to a list, it receives the steps, unless the representation cannot log.
        self.log: list[Completion[Family]] | None = None
        self._log_bytes = 0

    @abstractmethod
    def add_premises(self, premises: PremiseSet) -> None:
        """Add all elementary statements of one premise; of several, enough to derive the rest."""

    @abstractmethod
    def run_fixpoint(self, premises: Collection[Statement]) -> Iterator[int]:
        """Complete all squares, and yield the pivot of each step that adds a statement.

        `premises` must have been added already; they only determine the iteration order.
        """

    @abstractmethod
    def has_condition(self, family: Family, condition: int) -> bool:
        """Return whether `family` contains the mask `condition`."""

    @abstractmethod
    def count_conditions(self, i: int, j: int) -> int:
        """Return the number of conditions of the pair (i, j)."""

    def count_statements(self) -> int:
        """Return the number of elementary statements, up to symmetry."""
        return sum(
            self.count_conditions(i, j) for i, row in enumerate(self.by_pair) for j in row if i < j
        )

    @abstractmethod
    def iter_conditions(self, i: int, j: int) -> Iterator[int]:
        """Yield the conditions of the pair (i, j)."""

    @abstractmethod
    def iter_minimal_conditions(self, i: int, j: int) -> Iterator[int]:
        """Yield the inclusion-minimal conditions of the pair (i, j)."""

    @property
    @abstractmethod
    def memory_bytes(self) -> int:
        """The estimated size of the families."""

    def _log_step(self, step: Completion[Family], byte_count: int) -> None:
        """Append `step`, which retains `byte_count` bytes, to `log` if logging is enabled."""
        if self.log is not None:
            self.log.append(step)
            self._log_bytes += byte_count
            if self._log_bytes > MAX_CLOSURE_BYTES // 2:
                raise CapacityError

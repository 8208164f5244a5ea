"""Counts the relations that obey some rules, by model counting.

The formula has a Boolean variable for each atom that the assumptions leave undecided. An atom is
an elementary statement or, without the semigraphoid rules, any statement.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import combinations, permutations
from operator import and_, or_

from semigraphoid.core.errors import LimitError
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.rules import Axioms
from semigraphoid.core.statement import Statement
from semigraphoid.reasoning.closure.model_counting import (
    MAX_BDD_NODE_COUNT,
    solve_by_bdd,
    solve_by_truth_table,
)
from semigraphoid.reasoning.closure.representations.protocol import SetLike, SquareRule
from semigraphoid.reasoning.ground_instances import iter_rule_instances
from semigraphoid.reasoning.triplets import iter_elementary_triplets
from semigraphoid.solvers.availability import is_available, require_library
from semigraphoid.util.bitset import BitIndex, Triplet, iter_bit_indices, iter_submasks

MAX_VARIABLE_COUNT = 8
# All elementary statements on four variables. A truth table then takes 2 MiB.
MAX_TRUTH_TABLE_VARIABLES = 24
MAX_RELATIONS_FOR_ORBIT_COUNT = 2_000_000


def count_closed_sets(
    axioms: Axioms,
    variables: Sequence[str],
    is_derivable: Callable[[Statement], bool],
    dependences: Sequence[Statement],
    *,
    up_to_symmetry: bool = False,
) -> int:
    """Return the number of relations with each atom that `is_derivable`, and no dependence.

    If `up_to_symmetry`, relations that differ by a permutation of `variables` count once.
    """
    if len(variables) > MAX_VARIABLE_COUNT:
        raise LimitError(
            f"Counting relations supports at most {MAX_VARIABLE_COUNT} variables, "
            f"not {len(variables)}."
        )
    formula = _ClosednessFormula(axioms, BitIndex(variables), is_derivable, dependences)
    if not is_available("oxidd") and len(formula.free_atoms) <= MAX_TRUTH_TABLE_VARIABLES:
        count, solutions = solve_by_truth_table(formula)
    else:
        require_library("oxidd", f"Counting the relations on {len(variables)} variables")
        try:
            count, solutions = solve_by_bdd(formula)
        except MemoryError:
            advice = "Four" if axioms.includes_semigraphoid else "Three"
            raise LimitError(
                f"Counting the relations on {len(variables)} variables needs a decision diagram of "
                f"over {MAX_BDD_NODE_COUNT:,} nodes. {advice} variables always fit; more need "
                "assumptions that settle most statements."
            ) from None
    if up_to_symmetry and count > MAX_RELATIONS_FOR_ORBIT_COUNT:
        raise LimitError(
            f"Counting up to symmetry supports at most {MAX_RELATIONS_FOR_ORBIT_COUNT:,} "
            f"relations, not {count:,}."
        )
    return formula.count_orbits(solutions) if up_to_symmetry else count


class _ClosednessFormula:
    """The constraints on a closed set, independent of how Boolean functions are represented."""

    def __init__(
        self,
        axioms: Axioms,
        index: BitIndex,
        is_derivable: Callable[[Statement], bool],
        dependences: Sequence[Statement],
    ) -> None:
        self._axioms, self._variable_count = axioms, len(index.names)
        self._is_elementary = axioms.includes_semigraphoid
        self._dependences = list(map(index.to_triplet, dependences))
        self._constants: dict[Triplet, bool] = {}
        self.free_atoms: list[Triplet] = []
        denied_chains = list(map(self._list_chain, self._dependences))
        for atom in (_list_atoms if self._is_elementary else _list_triplets)(len(index.names)):
            x, y, given = map(index.to_names, atom)
            if is_derivable(Statement(x=x, y=y, given=given)):
                self._constants[atom] = True
            elif [atom] in denied_chains:
                self._constants[atom] = False
            else:
                self.free_atoms.append(atom)

    def iter_constraints[Function: SetLike](
        self, literals: Sequence[Function], true: Function
    ) -> Iterator[Function]:
        """Yield the conjuncts, given one of `literals` for each of `free_atoms`."""
        false, axioms = true ^ true, self._axioms
        functions = {atom: true if value else false for atom, value in self._constants.items()}
        functions.update(zip(self.free_atoms, literals, strict=True))

        @cache
        def get_function(triplet: Triplet) -> Function:
            return reduce(and_, map(functions.__getitem__, self._list_chain(triplet)), true)

        square_rule = SquareRule(axioms)
        for corners in _iter_squares(self._variable_count) if self._is_elementary else ():
            check_deadline()
            yield true ^ square_rule.find_incomplete(*map(get_function, corners))
        for rule in axioms.further_rules if self._is_elementary else axioms.sorted_rules:
            for instance in iter_rule_instances(rule, self._variable_count):
                terms, count = list(map(get_function, instance)), len(rule.premises)
                conclusion = reduce(or_ if rule.is_disjunctive else and_, terms[count:])
                yield true ^ reduce(and_, terms[:count]) | conclusion
        for dependence in self._dependences:
            yield true ^ get_function(dependence)

    def count_orbits(self, solutions: Iterable[int]) -> int:
        """Return the number of `solutions`, masks of `free_atoms`, up to renaming the variables."""
        # With a bit for every atom, the image of a solution need not be a solution.
        atoms = [*self.free_atoms, *self._constants]
        bits = {atom: 1 << index for index, atom in enumerate(atoms)}
        fixed_mask = sum(bits[atom] for atom, value in self._constants.items() if value)
        tables = []
        for order in permutations(range(self._variable_count)):
            check_deadline()
            images = [0]
            for index in order:
                images += [image | 1 << index for image in images]
            renamed = ((images[x], images[y], images[z]) for x, y, z in atoms)
            tables.append([bits[self._list_chain(atom)[0]] for atom in renamed])
        seen: set[int] = set()
        orbit_count = 0
        for solution in solutions:
            check_deadline()
            if solution | fixed_mask not in seen:
                orbit_count += 1
                indices = list(iter_bit_indices(solution | fixed_mask))
                seen.update(sum(map(table.__getitem__, indices)) for table in tables)
        return orbit_count

    def _list_chain(self, triplet: Triplet) -> list[Triplet]:
        if self._is_elementary or not (triplet[0] and triplet[1]):
            return list(iter_elementary_triplets(triplet))
        return [triplet]


def _list_atoms(variable_count: int) -> list[Triplet]:
    pairs = combinations([1 << index for index in range(variable_count)], 2)
    full_mask = (1 << variable_count) - 1
    atoms = [(a, b, given) for a, b in pairs for given in iter_submasks(full_mask ^ a ^ b)]
    # A square spans two sizes of condition, so this order keeps its corners close in a BDD.
    return sorted(atoms, key=lambda atom: atom[2].bit_count())


def _list_triplets(variable_count: int) -> list[Triplet]:
    full_mask = (1 << variable_count) - 1
    triplets = [
        (x, y, z)
        for z in iter_submasks(full_mask)
        for x in filter(None, iter_submasks(full_mask ^ z))
        for y in filter(None, iter_submasks(full_mask ^ z ^ x))
    ]
    # Symmetric forms are adjacent, which keeps a BDD small.
    return sorted(triplets, key=lambda t: (t[2], sorted(t[:2])))


def _iter_squares(variable_count: int) -> Iterator[tuple[Triplet, ...]]:
    for i, j, k in permutations([1 << index for index in range(variable_count)], 3):
        if j < k:
            for given in iter_submasks((1 << variable_count) - 1 ^ i ^ j ^ k):
                yield (i, j, given), (i, j, given | k), (i, k, given), (i, k, given | j)

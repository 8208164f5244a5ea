"""The d-separations of a DAG as BDDs, by one symbolic Bayes-ball run for each node."""

from collections.abc import Collection, Iterator

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.rules import Axioms
from semigraphoid.core.statement import Statement
from semigraphoid.graphs.separation.bit_parallel import run_parallel_bayes_ball
from semigraphoid.reasoning.closure.markov_basis import MarkovBasis
from semigraphoid.reasoning.closure.premise_set import PremiseSet
from semigraphoid.reasoning.closure.representations.bdd import BddFamilies
from semigraphoid.solvers.bdd import Bdd
from semigraphoid.util.bitset import BitIndex


class DagBddFamilies(BddFamilies):
    """The closure of premises that `recognise_markov_basis` accepts. It needs no fixpoint."""

    def __init__(
        self, bit_index: BitIndex, axioms: Axioms, memory_budget: int, basis: MarkovBasis
    ) -> None:
        super().__init__(bit_index, axioms, memory_budget)
        self._structure = basis.dag.structure

    def add_premises(self, premises: PremiseSet) -> None:
        for i, source in enumerate(self.bit_index.names):
            reached = self._compute_reachability(source)
            for j, target in enumerate(self.bit_index.names[i + 1 :], i + 1):
                check_deadline()
                if (family := ~self._restrict_absent(reached[target], j)).satisfiable():
                    self.by_pair[i][j] = self.by_pair[j][i] = family

    def run_fixpoint(self, premises: Collection[Statement]) -> Iterator[int]:
        return iter(())

    def _compute_reachability(self, source: str) -> dict[str, Bdd]:
        """Return, for each node, the conditions under which a ball from `source` reaches it."""
        given = dict(zip(self.bit_index.names, self._present, strict=True))
        del given[source]
        true = ~self._empty
        return run_parallel_bayes_ball(
            self._structure, {source: true}, given, true, self._check_limits
        )

    def _check_limits(self) -> None:
        check_deadline()
        self._check_capacity()

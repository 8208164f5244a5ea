"""Counterexamples and entropy certificates for claims with functions of variables.

U ⊥ (all others) | X is weaker than U = f(X), so a table that satisfies it may refute a true claim.
The search therefore gets each function as the statement U ⊥ U | X, which the kernel checks.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from semigraphoid.core.rules import SEMIGRAPHOID
from semigraphoid.core.statement import Dependence, Determination, Statement
from semigraphoid.kernel.distribution import Distribution
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.closure.markov_basis import MarkovBasis
from semigraphoid.reasoning.closure.variable_order import collect_variables
from semigraphoid.reasoning.counterexamples.problem import SearchProblem
from semigraphoid.reasoning.counterexamples.refutation import (
    Refutation,
    allows_thorough_search,
    search_surviving_cases,
)
from semigraphoid.reasoning.counterexamples.search import find_table
from semigraphoid.reasoning.counterexamples.table_builder import TableBuilder
from semigraphoid.reasoning.triplets import VariableIndex
from semigraphoid.util.bitset import Triplet
lazy from semigraphoid.reasoning.entropy.certification import Certificate, find_certificate

# No parsed name contains the null character.
_WITNESS_PREFIX = "\0"


@dataclass(frozen=True)
class _FunctionProblem(SearchProblem):
    """A problem whose tables must also respect `functions`."""

    functions: Sequence[Determination] = ()

    @cached_property
    def premise_triplets(self) -> list[Triplet]:
        # Some thorough strategies need disjoint sides. There the kernel alone enforces functions.
        functions = () if self.is_thorough else self.functions
        return self.variable_index.to_triplets([*functions, *self.premises])

    @cached_property
    def markov_basis(self) -> MarkovBasis | None:
        # A witness is in the premises, and its name is not valid for a node of a DAG.
        has_witness = any(name.startswith(_WITNESS_PREFIX) for name in self.variables)
        return None if has_witness else super().markov_basis

    def check_table(self, table: TableBuilder, goals: Sequence[Statement]) -> Distribution:
        """Return `table` without the witness variables, to which the axioms do not apply."""
        check = self.model_class.check_counterexample
        distribution = table.to_distribution(self.variables)
        check(distribution, [*self.functions, *self.premises], goals, SEMIGRAPHOID)
        variables = [name for name in self.variables if not name.startswith(_WITNESS_PREFIX)]
        marginal = table.to_distribution(variables)
        check(marginal, (), (), self.axioms)
        return marginal


def find_function_certificate(assumptions: Assumptions, goal: Statement) -> Certificate | None:
    """Return a certificate of `goal`, or of the one independence that is equivalent to it."""
    match assumptions.reduce_goal(goal):
        case [independence]:
            return find_certificate(assumptions, independence)
    return None


def find_function_counterexample(
    assumptions: Assumptions, fail: Sequence[Statement]
) -> Refutation | None:
    """Return a checked table that respects the functions, and in which all of `fail` fail."""
    goals = list(dict.fromkeys([*fail, *assumptions.dependences]))
    if any(goal.trivial for goal in goals):
        return None
    search_goals = [_to_independence(goal, index) for index, goal in enumerate(goals)]
    goal_variables = collect_variables(search_goals)
    extended, model_class = assumptions.extend_variables(goal_variables), assumptions.model_class
    premises = extended.stated_premises

    def build_problem(case: Sequence[Statement]) -> _FunctionProblem:
        stated = [*premises, *case]
        index = VariableIndex.from_statements(
            [*search_goals, *stated], grouped=not model_class.is_binary
        )
        return _FunctionProblem(
            extended.variables,
            index.restrict_to_relevant(stated, goal_variables),
            [*extended.premises, *case],
            assumptions.axioms,
            model_class,
            functions=assumptions.functions,
        )

    problem = build_problem(())
    table = None
    if assumptions.axioms.has_further_rules:
        reduced = assumptions.assuming(map(Dependence, goals)).replace_functions()
        table = search_surviving_cases(
            reduced, (), lambda case: find_table(build_problem(case), search_goals)
        )
    table = table or find_table(problem, search_goals)
    if (
        table is None
        and allows_thorough_search(problem)
        and not any(find_function_certificate(assumptions, goal) for goal in goals)
    ):
        table = find_table(replace(problem, is_thorough=True), search_goals)
    if table is None:
        return None
    variables = [name for name in problem.variables if not name.startswith(_WITNESS_PREFIX)]
    distribution = replace(problem, variables=variables, premises=premises).check_table(
        table, goals
    )
    return Refutation(distribution, tuple(fail), premises, assumptions.dependences)


def _to_independence(goal: Statement, index: int) -> Statement:
    """Return an independence that fails only if `goal` does.

    Z fails to determine U exactly when U can depend, given Z, on some further variable.
    """
    if isinstance(goal, Determination):
        return Statement(x=goal.x, y=f"{_WITNESS_PREFIX}{index}", given=goal.given)
    return goal

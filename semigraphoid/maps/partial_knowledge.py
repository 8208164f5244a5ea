"""Finds a graph that satisfies partial knowledge, or an unsatisfiable core.

Local search finds a graph quickly. If it fails, the facts that it violated most often are the most
likely to be in a core, so the SAT solver receives those first.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache

from semigraphoid.core.limits import suppress_size_limit_error
from semigraphoid.core.rules import COMPOSITIONAL_GRAPHOID
from semigraphoid.core.statement import Fact
from semigraphoid.maps.links import Links
from semigraphoid.maps.local_search import LocalSearch
from semigraphoid.maps.problem import MAX_SMALL_NODE_COUNT, MapProblem, MapType, Requirement
from semigraphoid.reasoning.model import Relation
from semigraphoid.util.minimal_sets import find_minimal_subset
lazy from semigraphoid.maps.sat.cegar import MAX_SAT_NODE_COUNT, CegarSearch, iter_sat_solutions
lazy from semigraphoid.solvers.sat import ConflictLimitError

# Budgets count local search steps. The ratios give the SAT solver about the same time.
_INITIAL_STEP_BUDGET, _STEPS_PER_CONFLICT, _STEPS_PER_ROUND = 2_500, 2, 1_000


def is_large_model_problem(problem: MapProblem) -> bool:
    """Return whether `problem` asks for a model on enough nodes to benefit from local search."""
    is_large = len(problem.names) > MAX_SMALL_NODE_COUNT
    return problem.map_type == MapType.MODEL and is_large and not problem.kind.has_bidirected_search


def iter_models(problem: MapProblem) -> Iterator[Links]:
    """Yield the models of `problem`. The first may occur twice."""
    if is_large_model_problem(problem):
        if isinstance(result := find_model_or_core(problem), list):
            return
        yield result
    yield from iter_sat_solutions(problem)


def search_locally(problem: MapProblem) -> Links | None:
    """Return a model that a short local search finds, or None."""
    links = problem.build_required_links()
    if links is None or not problem.names:
        return None
    return LocalSearch(problem, links).run_steps(_INITIAL_STEP_BUDGET)


# `explain_infeasibility` repeats the call that `iter_solutions` has just made.
@lru_cache(maxsize=1)
def find_model_or_core(problem: MapProblem) -> Links | list[Requirement]:
    """Return a model or an unsatisfiable core, alternating both searches with doubling budgets."""
    step_budget, initial_links = _INITIAL_STEP_BUDGET, problem.build_required_links()
    local_search = None if initial_links is None else LocalSearch(problem, initial_links)
    if local_search and (links := local_search.run_steps(step_budget)) is not None:
        return links

    if len(problem.names) > MAX_SAT_NODE_COUNT and (
        unsat_core := _find_derivable_contradiction(problem)
    ):
        return unsat_core
    search = CegarSearch(problem, local_search.rank_facts_by_difficulty() if local_search else ())
    while True:
        with suppress(ConflictLimitError):
            links = search.find_candidate(
                step_budget // _STEPS_PER_CONFLICT, 1 + step_budget // _STEPS_PER_ROUND
            )
            return search.get_unsat_core() if links is None else links
        step_budget *= 2
        if local_search and (links := local_search.run_steps(step_budget)) is not None:
            return links


def _find_derivable_contradiction(problem: MapProblem) -> list[Requirement]:
    """Return facts that no compositional graphoid satisfies, or [] if none are found."""

    def is_contradictory(facts: Collection[Fact]) -> bool:
        relation = Relation(axioms=COMPOSITIONAL_GRAPHOID).assuming(
            [f for f in problem.target.facts if f in facts]
        )
        return any(map(relation.holds, relation.dependences))

    with suppress_size_limit_error():
        if is_contradictory(set(problem.target.facts)):
            return list(find_minimal_subset(problem.target.facts, is_contradictory))
    return []

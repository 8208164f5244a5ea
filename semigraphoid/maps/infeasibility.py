"""Explains an infeasible problem by a small unsatisfiable core of facts and constraints."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from semigraphoid.core.errors import LimitError
from semigraphoid.core.limits import get_remaining_seconds, suppress_size_limit_error, time_limit
from semigraphoid.core.statement import Dependence, Statement
from semigraphoid.maps.constraints import Constraint, LinkConstraint, OrderConstraint
from semigraphoid.maps.kinds import STRATEGIES_BY_KIND
from semigraphoid.maps.links import Links
from semigraphoid.maps.partial_knowledge import find_model_or_core, is_large_model_problem
from semigraphoid.maps.perfect_map_cores import find_intersection_violation
from semigraphoid.maps.problem import MAX_SMALL_NODE_COUNT, MapProblem, MapType, Requirement
from semigraphoid.maps.separability import Inseparable
from semigraphoid.maps.strategy_selection import iter_solutions
from semigraphoid.util.minimal_sets import find_minimal_subset
lazy from semigraphoid.maps.sat.cegar import MAX_SAT_NODE_COUNT, CegarSearch
lazy from semigraphoid.maps.sat.guarded_clauses import minimize_unsat_core

# Infeasibility is already known, so the core search has a budget of (conflicts, rounds).
_MAX_NODES_FOR_UNSAT_CORE = 40
_UNSAT_CORE_BUDGET = (1_000, 40)
# The rest of the remaining time is reserved for reporting that there is no solution.
_CORE_SEARCH_TIME_FRACTION = 0.9

_DISPLAY_ORDER = (Statement, Dependence, Inseparable, LinkConstraint, OrderConstraint)
_RELAXED_MAP_TYPE = {
    MapType.MINIMAL: MapType.IMAP,
    MapType.SMALLEST: MapType.IMAP,
    MapType.MAXIMAL: MapType.DMAP,
}


@dataclass(frozen=True)
class Infeasibility:
    """An unsatisfiable core, `reasons`.

    If `absolute` is true, no graph of the kind satisfies `reasons`. Otherwise they are constraints
    that no map of the requested type satisfies, or empty if no such map exists at all, and
    `nearest` solves a relaxed problem. If `is_timed_out`, no reason was found in time.
    """

    reasons: Sequence[Requirement]
    absolute: bool = True
    nearest: Links | None = None
    is_timed_out: bool = False


def explain_infeasibility(problem: MapProblem) -> Infeasibility:
    """Return an unsatisfiable core of `problem`, which must have no solution."""
    try:
        with time_limit(_CORE_SEARCH_TIME_FRACTION * get_remaining_seconds()):
            return _find_core(problem)
    except LimitError as error:
        if error.limit != "time":
            raise
        return Infeasibility((), is_timed_out=True)


def _find_core(problem: MapProblem) -> Infeasibility:
    strategies = STRATEGIES_BY_KIND[problem.kind]
    if problem.map_type == MapType.PMAP and (
        unsat_core := strategies.find_perfect_map_core(problem)
        or find_intersection_violation(problem)
    ):
        return Infeasibility(_sort_for_display(unsat_core))
    if is_large_model_problem(problem) and isinstance(result := find_model_or_core(problem), list):
        return _minimize_core(problem, result)
    nearest = None
    with suppress_size_limit_error():
        relaxed_problem = problem.with_map_type(
            _RELAXED_MAP_TYPE.get(problem.map_type, problem.map_type)
        )
        if relaxed_problem.map_type != problem.map_type:
            nearest = next(iter_solutions(relaxed_problem), None)
        if nearest is None and (
            len(problem.names) <= _MAX_NODES_FOR_UNSAT_CORE or problem.map_type != MapType.PMAP
        ):
            search = CegarSearch(relaxed_problem)
            budget = () if len(problem.names) <= MAX_SMALL_NODE_COUNT else _UNSAT_CORE_BUDGET
            if search.find_candidate(*budget) is None:
                return _minimize_core(problem, search.get_unsat_core())
    conflicting_constraints = find_minimal_subset(
        list(problem.constraints), lambda subset: _is_infeasible(problem, subset)
    )
    if not conflicting_constraints:
        nearest = next(strategies.iter_perfect_map_candidates(problem.with_constraints(())), None)
    return Infeasibility(conflicting_constraints, False, nearest)


def _minimize_core(problem: MapProblem, reasons: Sequence[Requirement]) -> Infeasibility:
    if len(problem.names) <= MAX_SAT_NODE_COUNT:
        reasons = minimize_unsat_core(problem.names, problem.kind, reasons)
    return Infeasibility(_sort_for_display(reasons))


def _sort_for_display(reasons: Iterable[Requirement]) -> list[Requirement]:
    return sorted(reasons, key=lambda reason: _DISPLAY_ORDER.index(type(reason)))


def _is_infeasible(problem: MapProblem, constraints: frozenset[Constraint]) -> bool:
    relaxed_problem = problem.with_constraints(c for c in problem.constraints if c in constraints)
    with suppress_size_limit_error():
        return next(iter_solutions(relaxed_problem), None) is None
    return False

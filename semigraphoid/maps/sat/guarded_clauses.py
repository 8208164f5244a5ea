"""Requirements on an unknown graph as guarded clauses, and minimization of their cores.

Each requirement has its own assumption literal, so an unsatisfiable core of literals identifies the
conflicting requirements.
"""

from collections.abc import Sequence
from contextlib import suppress

from semigraphoid.core.statement import Dependence, Fact, Statement
from semigraphoid.graphs.kinds import GraphKind
from semigraphoid.maps.constraints import Constraint, LinkConstraint, OrderConstraint
from semigraphoid.maps.links import iter_arcs
from semigraphoid.maps.problem import MAX_SMALL_NODE_COUNT, Requirement
from semigraphoid.maps.sat.graph_encoding import GraphEncoding
from semigraphoid.maps.sat.reachability import ReachabilityEncoding
from semigraphoid.maps.separability import Inseparable
from semigraphoid.solvers.sat import ConflictLimitError, SatSolver
from semigraphoid.util.minimal_sets import find_minimal_subset

_MAX_CONFLICTS_TO_CONFIRM_CORE = 3_000
# The total for all deletion attempts.
_MAX_CONFLICTS_TO_MINIMIZE_CORE = 6_000


class GuardedClauses:
    """Requirements as clauses. If `shared`, facts use the `ReachabilityEncoding`."""

    def __init__(self, names: Sequence[str], kind: GraphKind, shared: bool) -> None:
        self.solver = SatSolver()
        self.graph = GraphEncoding(self.solver, names, kind)
        self.guards: dict[Requirement, int] = {}
        self._reachability = ReachabilityEncoding(self.solver, self.graph) if shared else None

    def add_requirement(self, requirement: Requirement) -> None:
        """Encode `requirement`. A shared fact is relaxed on the first call, and exact on the
        second.
        """
        is_new = requirement not in self.guards
        if is_new:
            self.guards[requirement] = self.solver.create_variable()
        if isinstance(requirement, (Statement, Dependence)):
            self._encode_fact(requirement, is_new)
        elif is_new:
            for clause in self._build_clauses(requirement):
                self.solver.add_clause(-self.guards[requirement], *clause)

    def find_minimal_core(self) -> list[Requirement]:
        """Return a core of the requirements, minimized by deletion within a conflict budget."""
        core_guards = list(self.guards.values())
        conflicts_per_attempt = 1 + _MAX_CONFLICTS_TO_MINIMIZE_CORE // len(core_guards)

        def try_refute(guards: list[int], max_conflicts: int) -> bool:
            with suppress(ConflictLimitError):
                if not self.solver.solve(guards, max_conflicts):
                    core_guards[:] = self.solver.get_unsat_core()
                    return True
            return False

        def is_unsatisfiable(subset: frozenset[int]) -> bool:
            return subset.issuperset(core_guards) or try_refute(
                [g for g in core_guards if g in subset], conflicts_per_attempt
            )

        if try_refute(core_guards.copy(), _MAX_CONFLICTS_TO_CONFIRM_CORE):
            find_minimal_subset(core_guards.copy(), is_unsatisfiable)
        return [requirement for requirement, guard in self.guards.items() if guard in core_guards]

    def _encode_fact(self, fact: Fact, is_new: bool) -> None:
        guard, holds = self.guards[fact], isinstance(fact, Statement)
        statement = fact if isinstance(fact, Statement) else fact.statement
        if self._reachability and is_new:
            connected = self._reachability.encode_connection(statement)
            self.solver.add_clause(-guard, -connected if holds else connected)
        elif self._reachability and self.graph.kind.is_directed:
            self._reachability.ground_statement(statement)
        else:
            (self.graph.require_separation if holds else self.graph.require_connection)(
                statement, guard
            )

    def _build_clauses(self, requirement: Inseparable | Constraint) -> Sequence[Sequence[int]]:
        link = self.graph.link
        match requirement:
            case Inseparable(pair):
                return [[self.graph.adjacent[pair]]]
            case LinkConstraint(orientations=orientations, present=True):
                return [[link[orientation] for orientation in orientations]]
            case OrderConstraint():
                return [[-link[arc]] for arc in iter_arcs(link) if not requirement.allows_arc(*arc)]
        return [[-link[orientation]] for orientation in requirement.orientations]


def minimize_unsat_core(
    names: Sequence[str], kind: GraphKind, requirements: Sequence[Requirement]
) -> list[Requirement]:
    """Return a small unsatisfiable subset of the unsatisfiable `requirements`.

    Each pass uses a new solver. The first has only the relaxed encoding of facts, which is faster.
    """
    shared = len(names) > MAX_SMALL_NODE_COUNT and not kind.has_bidirected_search
    unsat_core = list(requirements)
    for pass_count in (1, 2) if shared else (1,):
        clauses = GuardedClauses(names, kind, shared)
        for requirement in unsat_core * pass_count:
            clauses.add_requirement(requirement)
        unsat_core = clauses.find_minimal_core()
    return unsat_core

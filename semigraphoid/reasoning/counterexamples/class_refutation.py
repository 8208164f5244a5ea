"""Finds a graph or a covariance matrix that refutes a claim about its class."""

# Without this, the annotations of fields would trigger the lazy imports.
from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import cast

from semigraphoid.core.errors import EvidenceError, LimitError
from semigraphoid.core.names import Arrow, sort_names
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.graph import Link, LinkGraph, restrict_statements
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.closure.variable_order import collect_variables
from semigraphoid.reasoning.counterexamples.graph_search import GraphProblem
from semigraphoid.reasoning.model_classes import DAG, UNDIRECTED
from semigraphoid.reasoning.triplets import VariableIndex
from semigraphoid.util.bitset import Triplet
lazy from semigraphoid.kernel.class_member import check_class_counterexample
lazy from semigraphoid.kernel.covariance import CovarianceMatrix
lazy from semigraphoid.reasoning.counterexamples.matrices import (
    Matrix,
    iter_graph_matrices,
    iter_solved_matrices,
)
lazy from semigraphoid.reasoning.rule_engine.api import get_max_variable_count

# The limit on the variables that affect a claim, and on all variables of a covariance matrix.
MAX_RELEVANT_VARIABLES = 60
MAX_MATRIX_VARIABLES = 300
# On more variables, only those that affect the claim get links.
MAX_VARIABLES_FOR_SMALLEST_GRAPH = 20
MAX_MINIMIZATION_STEPS = 1_000_000
_MAX_STEPS_FOR_GAUSSIAN_GRAPH = 100_000
_MATRIX_COUNT_PER_GRAPH = 8
_FURTHER_MATRIX_COUNT = 40


@dataclass(frozen=True)
class ClassRefutation:
    """A `model` that satisfies the assumptions, and in which each statement of `failing` fails.

    `is_smallest` says that no such graph has fewer links, among those with `<->` if it has one.
    `needs_hidden_nodes` says that no DAG on the variables alone refutes the claim.
    """

    model: CovarianceMatrix | LinkGraph
    failing: tuple[Statement, ...]
    premises: tuple[Statement, ...]
    dependences: tuple[Statement, ...]
    is_smallest: bool = False
    needs_hidden_nodes: bool = False

    def to_json(self) -> dict[str, object]:
        """Return the value of the JSON key `covariance` or `graph`."""
        return self.model.to_json()


class ClassSearch:
    """A search for a model of `assumptions` in which all of `failing` fail."""

    def __init__(self, assumptions: Assumptions, failing: Sequence[Statement]) -> None:
        self.goals = list(dict.fromkeys([*failing, *assumptions.dependences]))
        self._failing = tuple(failing)
        goal_variables = collect_variables(self.goals)
        self._assumptions = assumptions.extend_variables(goal_variables)
        index = VariableIndex.from_statements([*self.goals, *assumptions.premises], grouped=False)
        blocks = index.restrict_to_relevant(assumptions.premises, goal_variables).blocks
        #: The variables that affect the claim. The others can be independent of everything.
        self.scope = [name for (name,) in blocks]
        if len(self.scope) > MAX_RELEVANT_VARIABLES:
            raise LimitError(
                f"The search for a graph or a matrix supports at most {MAX_RELEVANT_VARIABLES} "
                f"variables; the claim depends on {len(self.scope):,}."
            )

    @cached_property
    def _scope_premises(self) -> list[Statement]:
        return restrict_statements(self._assumptions.premises, frozenset(self.scope))

    def build_graph_problem(self, arrows: Sequence[Arrow]) -> GraphProblem:
        """Return the problem on `scope`, which ignores rules that a graph can violate."""
        return GraphProblem(self.scope, arrows, self._scope_premises, self.goals)

    def minimize_graph(self, links: frozenset[Link]) -> ClassRefutation | None:
        """Return the smallest refuting graph, given `links` that solve the problem on `scope`.

        A graph without `<->` is preferred. The result is None if none obeys the rules in force.
        """
        assumptions, arrows = self._assumptions, self._assumptions.model_class.arrows
        problem = self.build_graph_problem(arrows)
        has_all_nodes = len(assumptions.variables) <= MAX_VARIABLES_FOR_SMALLEST_GRAPH
        if has_all_nodes:
            problem = replace(problem, nodes=assumptions.variables, hold=assumptions.premises)
        if rules := assumptions.model_class.list_unimplied_rules(assumptions.axioms):
            if len(assumptions.variables) > get_max_variable_count(assumptions.axioms):
                return None
            problem = replace(problem, rules=rules)
        needs_hidden_nodes = False
        for arrow_count in range(1, len(arrows) + 1):
            best = links if arrow_count == len(arrows) else self._replace_bidirected_links(links)
            if best is not None and not self._is_counterexample(self._to_graph(best)):
                best = None
            subproblem = replace(problem, arrows=arrows[:arrow_count])
            result = subproblem.solve(MAX_MINIMIZATION_STEPS, best=best)
            is_complete = result.is_complete and has_all_nodes
            if result.links is not None:
                refutation = self._build_refutation(self._to_graph(result.links))
                return replace(
                    refutation, is_smallest=is_complete, needs_hidden_nodes=needs_hidden_nodes
                )
            needs_hidden_nodes = is_complete
        return None

    def find_matrix_from_graph(self) -> ClassRefutation | None:
        """Return a Gaussian that has the separations of a refuting graph."""
        for arrows in (DAG.arrows, UNDIRECTED.arrows):
            problem = self.build_graph_problem(arrows)
            links = problem.solve(_MAX_STEPS_FOR_GAUSSIAN_GRAPH, minimize=False).links
            if links is not None:
                index = self.scope.index
                indexed_links = [(index(a), arrow, index(b)) for a, arrow, b in sorted(links)]
                matrices = iter_graph_matrices(len(self.scope), indexed_links)
                if refutation := self._select_matrix(islice(matrices, _MATRIX_COUNT_PER_GRAPH)):
                    return refutation
        return None

    def solve_matrix(self, triplets: Iterable[Triplet], max_steps: int) -> ClassRefutation | None:
        """Return a refuting Gaussian that satisfies the elementary `triplets` over `scope`."""
        matrices = iter_solved_matrices(len(self.scope), sorted(triplets), max_steps)
        if (refutation := self._select_matrix(matrices)) is None:
            return None
        # Small entries are easier to check by hand.
        max_entry = _compute_max_entry(cast(CovarianceMatrix, refutation.model).rows)
        further_matrices = sorted(islice(matrices, _FURTHER_MATRIX_COUNT), key=_compute_max_entry)
        smaller_matrices = (m for m in further_matrices if _compute_max_entry(m) < max_entry)
        return self._select_matrix(smaller_matrices) or refutation

    def _select_matrix(self, matrices: Iterator[Matrix]) -> ClassRefutation | None:
        for matrix in matrices:
            with suppress(EvidenceError):
                model = CovarianceMatrix(tuple(self.scope), tuple(map(tuple, matrix)))
                check_class_counterexample(model, (), self.goals)
                return self._build_refutation(self._add_independent_variables(matrix))
        return None

    def _add_independent_variables(self, matrix: Matrix) -> CovarianceMatrix:
        names = self._assumptions.variables
        if len(names) > MAX_MATRIX_VARIABLES:
            raise LimitError(
                f"A covariance matrix has at most {MAX_MATRIX_VARIABLES} variables; "
                f"the assumptions have {len(names):,}."
            )
        entries = {
            (a, b): value
            for a, row in zip(self.scope, matrix, strict=True)
            for b, value in zip(self.scope, row, strict=True)
        }
        rows = (tuple(entries.get((a, b), Fraction(a == b)) for b in names) for a in names)
        return CovarianceMatrix(names, tuple(rows))

    def _replace_bidirected_links(self, links: frozenset[Link]) -> frozenset[Link] | None:
        """Replace each `<->` by a common cause that no statement mentions, if there are enough."""
        mentioned_names = collect_variables([*self.goals, *self._assumptions.premises])
        unused_names = sort_names(self._assumptions.variable_set - mentioned_names)
        bidirected = sorted(link for link in links if link[1] == "<->")
        if len(bidirected) > len(unused_names):
            return None
        causes = zip(unused_names, bidirected, strict=False)
        arcs: list[Link] = [(cause, "->", end) for cause, (a, _, b) in causes for end in (a, b)]
        return links.difference(bidirected).union(arcs)

    def _to_graph(self, links: frozenset[Link]) -> LinkGraph:
        return LinkGraph(self._assumptions.variables, tuple(sorted(links)))

    def _is_counterexample(self, model: LinkGraph) -> bool:
        with suppress(EvidenceError):
            self._build_refutation(model)
            return True
        return False

    def _build_refutation(self, model: CovarianceMatrix | LinkGraph) -> ClassRefutation:
        """Raise `EvidenceError` unless the kernel accepts `model`."""
        assumed = self._assumptions
        assumed.model_class.check_counterexample(
            model, assumed.premises, self.goals, assumed.axioms
        )
        return ClassRefutation(model, self._failing, assumed.premises, assumed.dependences)


def _compute_max_entry(rows: Sequence[Sequence[Fraction]]) -> Fraction:
    return max((abs(value) for row in rows for value in row), default=Fraction())

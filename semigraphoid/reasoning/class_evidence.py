"""Orders the searches for evidence about Gaussians and graphs, from the cheapest to the last."""

from collections.abc import Sequence
from functools import cached_property

from semigraphoid.core.statement import Statement
from semigraphoid.kernel.entropy import Lemma
from semigraphoid.kernel.entropy_cases import Argument
from semigraphoid.kernel.graph import LinkAnalysis
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.counterexamples.class_refutation import ClassRefutation, ClassSearch
from semigraphoid.reasoning.entropy.case_analysis import MAX_VARIABLES_FOR_CASES, CaseAnalysis
from semigraphoid.reasoning.triplets import iter_elementary_triplets
lazy from semigraphoid.reasoning.entropy.certification import find_certificate

MAX_QUICK_GRAPH_STEPS = 50_000
MAX_GRAPH_STEPS = 3_000_000
MAX_QUICK_MATRIX_STEPS = 4_000
MAX_MATRIX_STEPS_PER_CASE = 20_000
# After the case analysis, this many steps are shared among the open cases.
MAX_MATRIX_STEPS = 400_000
MAX_OPEN_CASES = 24

type ClassEvidence = ClassRefutation | Argument | LinkAnalysis


class EvidenceSearch:
    """Decides whether one of `alternatives` holds in every model of `assumptions` in its class."""

    def __init__(self, assumptions: Assumptions, alternatives: Sequence[Statement]) -> None:
        self._assumptions, self._alternatives = assumptions, alternatives

    @cached_property
    def _search(self) -> ClassSearch:
        return ClassSearch(self._assumptions, self._alternatives)

    def find_quick_refutation(self) -> ClassRefutation | None:
        """Return a counterexample that takes few steps to find."""
        model_class = self._assumptions.model_class
        if model_class.arrows:
            if model_class.list_unimplied_rules(self._assumptions.axioms):
                # Under such rules, `find_evidence` would repeat the whole search.
                return None
            evidence = self._search_graphs(MAX_QUICK_GRAPH_STEPS)
            return evidence if isinstance(evidence, ClassRefutation) else None
        return self._search.find_matrix_from_graph()

    def find_evidence(self) -> ClassEvidence | None:
        """Return checked evidence for or against the claim. None means that a budget ran out."""
        if not self._assumptions.model_class.arrows:
            return self._search_gaussians()
        evidence = self._search_graphs(MAX_GRAPH_STEPS)
        if isinstance(evidence, LinkAnalysis):
            arrows = self._assumptions.model_class.arrows
            evidence.check(self._assumptions.premises, self._search.goals, arrows)
        return evidence

    def _search_graphs(self, max_steps: int) -> ClassRefutation | LinkAnalysis | None:
        problem = self._search.build_graph_problem(self._assumptions.model_class.arrows)
        result = problem.solve(max_steps, minimize=False)
        return (
            result.analysis if result.links is None else self._search.minimize_graph(result.links)
        )

    def _search_gaussians(self) -> ClassRefutation | Argument | None:
        if refutation := self._solve_premises(MAX_QUICK_MATRIX_STEPS):
            return refutation
        if len(self._search.scope) > MAX_VARIABLES_FOR_CASES:
            for goal in self._search.goals:
                if certificate := find_certificate(self._assumptions, goal):
                    return Lemma(goal, certificate.identity)
            return self._solve_premises(MAX_MATRIX_STEPS)
        analysis = CaseAnalysis(self._assumptions, self._search.goals)
        open_cases = []
        for case in analysis.iter_open_cases():
            if refutation := self._search.solve_matrix(case, MAX_MATRIX_STEPS_PER_CASE):
                return refutation
            open_cases.append(case)
            if len(open_cases) == MAX_OPEN_CASES:
                break
        for case in open_cases:
            if refutation := self._search.solve_matrix(case, MAX_MATRIX_STEPS // len(open_cases)):
                return refutation
        return analysis.build_argument()

    def _solve_premises(self, max_steps: int) -> ClassRefutation | None:
        triplets = CaseAnalysis(self._assumptions, self._search.goals).premise_triplets
        equations = {part for triplet in triplets for part in iter_elementary_triplets(triplet)}
        return self._search.solve_matrix(equations, max_steps)

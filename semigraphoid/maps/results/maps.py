"""The result of `find`: the graphs, or the reason why there is none."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Self

from semigraphoid.answers.answer import OpenEnded
from semigraphoid.answers.listing import Listing
from semigraphoid.core.errors import EvidenceError
from semigraphoid.document import (
    Block,
    Document,
    Figure,
    Indented,
    InlineContent,
    ItemList,
    Note,
    Paragraph,
    Strong,
)
from semigraphoid.graphs.model import Graph
from semigraphoid.maps.boundary_tests import BoundaryTest, list_boundary_tests
from semigraphoid.maps.infeasibility import Infeasibility, explain_infeasibility
from semigraphoid.maps.kinds import STRATEGIES_BY_KIND
from semigraphoid.maps.links import Links
from semigraphoid.maps.problem import MapProblem, MapType
from semigraphoid.maps.results.boundary_text import describe_boundary_tests
from semigraphoid.maps.results.violation_text import (
    describe_graph_violation,
    describe_list_violation,
    describe_requirement,
)
from semigraphoid.maps.strategy_selection import is_uniqueness_check_cheap, iter_solutions
from semigraphoid.maps.validation import (
    find_definition_violation,
    find_graph_violation,
    find_list_violation,
)
from semigraphoid.maps.violations import GraphViolation

_MAX_NODES_FOR_BOUNDARY_TESTS = 12
NOUN_BY_MAP_TYPE = {"imap": "I-map", "dmap": "D-map", "pmap": "perfect map", "model": "model"}


class Maps(Listing[Graph], OpenEnded):
    """The graphs that `find` returns, each validated against the definition of its map type."""

    def __init__(
        self,
        problem: MapProblem,
        lists_all: bool,
        caveat: Document,
        scope_evidence: Mapping[str, object],
    ) -> None:
        self.scope_evidence = scope_evidence
        self.problem, self.caveat, self._lists_all = problem, caveat, lists_all
        self._is_unique: bool | None = None
        self.with_labels("the model")
        super().__init__(self._iter_graphs())

    def with_labels(self, subject: InlineContent) -> Self:
        """Set `subject` as the label of the model, and return this result."""
        self._subject: InlineContent = (
            ("the graph of ", subject) if self.scope_evidence else subject
        )
        return self

    @property
    def unique(self) -> bool | None:
        """Whether exactly one graph, or class, is a solution; None if too costly to decide."""
        is_single = len(self[:2]) == 1 and self.complete
        return self._is_unique if is_single and not self._lists_all else is_single

    @cached_property
    def obstacle(self) -> Infeasibility | None:
        """The unsatisfiable core if there is no solution, and otherwise None."""
        return None if self or not self.complete else explain_infeasibility(self.problem)

    @cached_property
    def boundary_tests(self) -> list[BoundaryTest]:
        """The test of each node, if the result is one small minimal I-map for a total order."""
        problem, order = self.problem, self.problem.constraints.order.names
        if (
            problem.map_type == MapType.MINIMAL
            and problem.has_total_order
            and len(order) <= _MAX_NODES_FOR_BOUNDARY_TESTS
            and len(graphs := self[:2]) == 1
        ):
            return list_boundary_tests(problem.model, graphs[0], order)
        return []

    def find_violation(self, proposed: Graph | Sequence[Graph]) -> Document | None:
        """Return why `proposed` is incorrect, or None. For `all`, it must list every solution."""
        graphs = [proposed] if isinstance(proposed, Graph) else list(proposed)
        if self._lists_all and graphs:
            if (violation := find_list_violation(self.problem, graphs)) is None:
                return None
            return describe_list_violation(violation, self.problem, self._subject)
        if len(graphs) > 1:
            return [Paragraph(f"One graph is asked for, and here are {len(graphs)}.")]
        if graphs:
            return self._describe_violation(find_graph_violation(self.problem, graphs[0]))
        return [Paragraph("There is such a graph.")] if self or not self.complete else None

    def get_extra_evidence(self) -> Mapping[str, object]:
        if self.obstacle:
            return {"core": self.obstacle.reasons, **self.scope_evidence}
        uniqueness = {} if self.unique is None else {"unique": self.unique}
        tests = {"tests": self.boundary_tests} if self.boundary_tests else {}
        return {**uniqueness, **tests, **self.scope_evidence}

    def describe_items(self) -> Document:
        return [*self.describe_result(), *self.caveat]

    def describe_result(self) -> Document:
        """Return the graphs, or the reason why there is none, without the caveat."""
        if self.obstacle:
            return list(self._describe_infeasibility(self.obstacle))
        return [
            Paragraph(self._build_heading(), ":"),
            *map(Figure, self),
            *self._describe_uniqueness(),
            *(describe_boundary_tests(self.boundary_tests) if self.boundary_tests else ()),
        ]

    def _iter_graphs(self) -> Iterator[Graph]:
        solutions = iter_solutions(self.problem)
        yield from map(
            self._build_checked_graph, solutions if self._lists_all else islice(solutions, 1)
        )
        if not self._lists_all and is_uniqueness_check_cheap(self.problem):
            self._is_unique = next(solutions, None) is None

    def _build_checked_graph(self, links: Links) -> Graph:
        graph = self.problem.build_graph(links)
        if find_definition_violation(self.problem, graph) is not None:
            raise EvidenceError(f"The search found a graph that is no {self._format_noun()}.")
        return graph

    def _describe_violation(self, violation: GraphViolation | None) -> Document | None:
        if violation is None:
            return None
        return describe_graph_violation(violation, self.problem, self._subject)

    def _format_noun(self) -> str:
        *quality, noun = self.problem.map_type.split()
        adjective = STRATEGIES_BY_KIND[self.problem.kind].adjective
        return " ".join([*quality, adjective, NOUN_BY_MAP_TYPE[noun]])

    def _describe_scope(self) -> InlineContent:
        qualifier = " under the constraints" if self.problem.constraints else ""
        return (" of ", self._subject, qualifier)

    def _build_heading(self) -> InlineContent:
        noun = self._format_noun()
        if not self._lists_all:
            return (
                Strong(f"{'An' if noun[0] == 'u' else 'A'} {noun}", "yes"),
                self._describe_scope(),
            )
        count_text = self.format_total_count(noun)
        classes = ", one of each equivalence class" if self.problem.up_to_equivalence else ""
        return (Strong(count_text, "yes"), self._describe_scope(), classes)

    def _describe_uniqueness(self) -> Document:
        if self._lists_all or self.unique is None:
            return []
        if self.unique:
            classes = ", up to equivalence" if self.problem.up_to_equivalence else ""
            return [Paragraph(f"It is the only one{classes}.")]
        if self.problem.map_type == MapType.PMAP:
            return [Paragraph("There are others, all equivalent to this one.")]
        return [Paragraph("There are others.")]

    def _describe_infeasibility(self, obstacle: Infeasibility) -> Iterator[Block]:
        problem, noun = self.problem, self._format_noun()
        yield Paragraph(Strong(f"There is no {noun}", "no"), self._describe_scope(), ".")
        if obstacle.is_timed_out:
            yield Note("that is decided, but the search for a short reason reached the time limit.")
        elif obstacle.reasons:
            predicate = "meet this" if len(obstacle.reasons) == 1 else "combine these"
            yield Paragraph(
                f"No {problem.kind.noun if obstacle.absolute else noun} can {predicate}:"
            )
            yield ItemList(list(map(describe_requirement, obstacle.reasons)))
        else:
            if problem.kind.has_bidirected_search:
                yield Paragraph("If there were one, an ancestral graph would be one too.")
            yield Paragraph("It would link exactly the pairs that no condition separates.")
            if problem.kind.is_directed:
                yield Paragraph("The conditions that separate the others fix its v-structures.")
            if problem.kind.has_bidirected_search and obstacle.nearest is None:
                yield Paragraph("No ancestral graph has those links and the forced arrowheads.")
        if obstacle.nearest is not None:
            nearest = problem.build_graph(obstacle.nearest)
            introduction = "This graph, for example, meets the constraints:"
            yield Paragraph(
                introduction if obstacle.reasons else "That leaves only this, up to equivalence:"
            )
            yield Figure(nearest)
            checked_problem = problem if obstacle.reasons else problem.with_constraints(())
            violation = find_definition_violation(checked_problem, nearest)
            yield Indented(self._describe_violation(violation) or [])

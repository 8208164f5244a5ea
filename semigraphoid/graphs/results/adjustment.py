"""The answers to `adjust` and `adjust … by`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from semigraphoid.answers.answer import Decision
from semigraphoid.core.names import Names, sort_names
from semigraphoid.core.statement import Statement
from semigraphoid.document import (
    Block,
    Document,
    InlineContent,
    ItemList,
    Name,
    Note,
    Paragraph,
    Strong,
)
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.results import layout, wording
from semigraphoid.graphs.results.path_status import PathClassifier, PathStatus
from semigraphoid.graphs.results.separators import SeparatingSets
from semigraphoid.graphs.separation.adjustment import AdjustmentProblem
from semigraphoid.graphs.separation.bayes_ball import find_open_path
from semigraphoid.graphs.separation.constrained_separators import SetConstraints


class _Violation(NamedTuple):
    """A failed condition of the criterion: its text, its JSON keys, and what to highlight."""

    lines: list[InlineContent]
    evidence: Mapping[str, object]
    path: tuple[str, ...] = ()
    nodes: tuple[str, ...] = ()


class AdjustmentSets(SeparatingSets):
    """The sets that meet the adjustment criterion, for the exposures jointly.

    In a partly directed graph or a MAG, a set must meet it in every DAG that the graph represents.
    """

    def __init__(self, problem: AdjustmentProblem, constraints: SetConstraints) -> None:
        self._problem = problem
        sets = problem.iter_valid_sets(constraints)
        super().__init__(problem.graph, problem.exposures, problem.outcomes, constraints, sets)

    @property
    def forbidden(self) -> Names:
        """The nodes that are on a proper causal path, or descend from one."""
        return self._problem.forbidden

    def get_extra_evidence(self) -> Mapping[str, object]:
        violation = _find_precondition_violation(self._problem, self.constraints.required)
        return violation.evidence if violation else {"forbidden": self.forbidden}

    def describe_items(self) -> Document:
        problem = self._problem
        effect = _describe_effect(problem)
        headline = Paragraph(Strong("No adjustment set"), effect, self._describe_constraints(), ".")
        if violation := _find_precondition_violation(problem, self.constraints.required):
            return [headline, ItemList(violation.lines), self._build_figure()]
        if self:
            blocks = self._describe_sets("adjustment set", effect, "No non-causal path is open.")
        else:
            search_graph = problem.build_back_door_graph(latent=self.graph.latent | self.forbidden)
            prefix = "No allowed set blocks the non-causal path "
            blocks = [headline, self._describe_unblockable_path(search_graph, prefix)]
        if self.forbidden:
            rule = "Not allowed, being on a causal path or descended from one"
            blocks += layout.build_labelled_list(
                rule, wording.format_names(sort_names(self.forbidden))
            )
        return [*blocks, *_build_notes(problem), self._build_figure()]


@dataclass(frozen=True)
class AdjustmentCheck(Decision):
    """Whether `members` meets the adjustment criterion. The reason is computed on first access."""

    problem: AdjustmentProblem
    members: Names
    holds: bool

    @property
    def answer(self) -> bool:
        return self.holds

    @cached_property
    def _violation(self) -> _Violation | None:
        if self.holds:
            return None
        return _find_precondition_violation(self.problem, self.members) or self._build_open_path()

    def get_evidence(self) -> Mapping[str, object]:
        problem = self.problem
        question = {"exposures": problem.exposures, "outcomes": problem.outcomes}
        evidence = self._violation.evidence if self._violation else {}
        return {**question, "set": self.members, **evidence}

    def document(self) -> Document:
        problem, violation = self.problem, self._violation
        reason = "It has no node on or below a causal path, and it blocks every non-causal path."
        verdict = (
            Strong("is not an adjustment set", "no")
            if violation
            else Strong("is an adjustment set", "yes")
        )
        figure = wording.build_figure(
            problem.graph,
            violation.path if violation else (),
            focus=problem.exposures | problem.outcomes,
            given=self.members | problem.graph.selected,
            blocker=violation.nodes if violation else (),
        )
        return [
            Paragraph(
                self.members or "The empty set", " ", verdict, _describe_effect(problem), "."
            ),
            ItemList(violation.lines if violation else [reason]),
            *([] if problem.is_infeasible else _build_notes(problem)),
            *([] if problem.non_amenable_link else wording.build_extension_note(problem.graph)),
            figure,
        ]

    def _build_open_path(self) -> _Violation:
        problem = self.problem
        statement = Statement(x=problem.exposures, y=problem.outcomes, given=self.members)
        status = _find_path_status(problem.build_back_door_graph(), statement)
        path = ("The non-causal path ", layout.abbreviate_walk(status.walk), " is open: ")
        line = (path, wording.describe_open_path(status), ".")
        return _Violation([line], {"open_path": status}, status.walk.nodes)


def _describe_effect(problem: AdjustmentProblem) -> InlineContent:
    exposures, outcomes = map(wording.format_side, (problem.exposures, problem.outcomes))
    return (" for the effect of ", exposures, " on ", outcomes)


def _build_notes(problem: AdjustmentProblem) -> list[Block]:
    notes = wording.build_selection_note(problem.graph)
    if notes:
        notes.append(Note("the effect is that in the whole population, from selected units only."))
    if not problem.first_arcs:
        return [Paragraph("There is no causal path, so the effect is nil."), *notes]
    return notes


def _find_path_status(graph: MixedGraph, statement: Statement) -> PathStatus:
    """Return a path that is open for `statement`, checked by the kernel."""
    classifier = PathClassifier(graph, statement.given)
    return classifier.classify_open_path(find_open_path(graph, statement))


def _find_precondition_violation(problem: AdjustmentProblem, members: Names) -> _Violation | None:
    """Return why no superset of `members` is valid, unless the only cause is an open path."""
    if link := problem.non_amenable_link:
        return _Violation([_describe_non_amenable_link(problem.graph, *link)], {"edge": link}, link)
    if nodes := sort_names(problem.find_disallowed_nodes(members)):
        line = _describe_disallowed_node(problem, nodes[0])
        return _Violation([line], {"forbidden": nodes}, nodes=tuple(nodes))
    if not problem.has_selection_bias:
        return None
    statement = Statement(x=problem.graph.selected, y=problem.outcomes)
    status = _find_path_status(problem.build_back_door_graph(selected=frozenset()), statement)
    node, walk = Name(status.walk.nodes[0]), layout.abbreviate_walk(status.walk)
    lines: list[InlineContent] = [
        ("Selection on ", node, " is related to the outcome by the path ", walk, "."),
        "So no adjustment within the selected units gives the effect in the whole population.",
    ]
    return _Violation(lines, {"selection_path": status}, status.walk.nodes)


def _describe_non_amenable_link(graph: MixedGraph, tail: str, head: str) -> InlineContent:
    if not graph.graph_type:
        reason = " starts a causal path in some consistent extensions, and not in others."
        return ("The edge ", wording.build_walk("--", tail, head), reason)
    return (
        ("The arc ", wording.build_walk("->", tail, head), " starts a causal path and is not "),
        f"visible: in a {graph.graph_type.upper()} it may hide a confounder.",
    )


def _describe_disallowed_node(problem: AdjustmentProblem, node: str) -> InlineContent:
    if node not in problem.forbidden:
        return (Name(node), " is an exposure." if node in problem.exposures else " is an outcome.")
    causal_path, descent = (
        layout.abbreviate_walk(wording.build_walk("->", *path)) if len(path) > 1 else None
        for path in problem.trace_forbidden_node(node)
    )
    relation = ("descends by ", descent, " from") if descent else "lies on"
    return (Name(node), " is forbidden: it ", relation, " the causal path ", causal_path or "", ".")

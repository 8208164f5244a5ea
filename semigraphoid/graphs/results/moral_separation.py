"""The answer to `holds … by moral`: the method of Lauritzen, Dawid, Larsen and Leimer.

Z d-separates X from Y exactly when it separates them in the moral graph of the ancestors of all
three. With `<->` the same holds for Richardson's augmented graph.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.names import Names, Pair, sort_names
from semigraphoid.document import (
    Block,
    Document,
    Figure,
    Indented,
    InlineContent,
    Paragraph,
    Strong,
    join_names,
)
from semigraphoid.graphs.kinds import UNDIRECTED_KIND
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.moral_graph import find_moral_edges
from semigraphoid.graphs.results import layout, wording
from semigraphoid.graphs.results.moral import describe_added_edges
from semigraphoid.graphs.results.separation import GraphExplanation
from semigraphoid.graphs.subgraphs import build_ancestral_subgraph
from semigraphoid.graphs.traversal import find_reachable, trace_path
from semigraphoid.model import Explanation
from semigraphoid.model.results.evaluation import Evaluation


@dataclass(frozen=True)
class MoralExplanation(GraphExplanation):
    """The three steps that decide a separation: ancestors, moralisation, and deletion."""

    @cached_property
    def ancestral_graph(self) -> MixedGraph:
        """The subgraph on the nodes of the statement and their ancestors."""
        return build_ancestral_subgraph(self.graph.extension, self.statement.variables)

    @cached_property
    def _added_edges(self) -> dict[Pair, tuple[str, ...]]:
        return find_moral_edges(self.ancestral_graph)

    @cached_property
    def moral_graph(self) -> MixedGraph:
        """The moral graph of `ancestral_graph`."""
        edges = (*self.ancestral_graph.skeleton_edges, *self._added_edges)
        return self.ancestral_graph.derive(UNDIRECTED_KIND, edges=edges)

    @property
    def _condition(self) -> Names:
        return self.statement.given | self.graph.selected

    @cached_property
    def moral_path(self) -> tuple[str, ...]:
        """A shortest path of `moral_graph` that avoids the condition; empty if there is none."""
        sources = sort_names(self.statement.x)
        predecessors = find_reachable(sources, self.moral_graph.adjacent, self._condition)
        end = next(filter(self.statement.y.__contains__, predecessors), None)
        if (end is None) != self.holds:
            raise EvidenceError(f"The moral graph contradicts the verdict on {self.statement}.")
        return () if end is None else tuple(reversed(trace_path(end, predecessors)))

    def get_evidence(self) -> Mapping[str, object]:
        steps = {"ancestral_graph": self.ancestral_graph, "moral_graph": self.moral_graph}
        return {**super().get_evidence(), **steps, "moral_path": self.moral_path}

    def document(self) -> Document:
        verdict: InlineContent = (
            (Strong("holds", "yes"), ": the moral graph of the ancestors separates the sides.")
            if self.holds
            else (Strong("does not hold", "no"), " in the graph: independence is not guaranteed.")
        )
        return [
            Paragraph(self.statement, " ", verdict),
            *self._describe_ancestors(),
            *self._describe_moralisation(),
            *self._describe_deletion(),
            *wording.build_selection_note(self.graph),
            *wording.build_extension_note(self.graph),
        ]

    def _describe_ancestors(self) -> list[Block]:
        removed = sort_names(self.graph.node_set - self.ancestral_graph.node_set)
        effect = ("removes ", join_names(removed)) if removed else "removes no node"
        kept_nodes = join_names(sort_names(self.statement.variables | self.graph.selected))
        return [
            Paragraph("1. Keep ", kept_nodes, ", with their ancestors. That ", effect, "."),
            Indented([self._build_figure(self.ancestral_graph, "1. Ancestral graph")]),
        ]

    def _describe_moralisation(self) -> list[Block]:
        pairs = "the ends of each path of colliders"
        pairs = pairs if self.ancestral_graph.bidirected else "the parents of each node"
        figure = self._build_figure(self.moral_graph, "2. Moral graph")
        figure = replace(figure, links=dict.fromkeys(self._added_edges, "added"))
        return [
            Paragraph(f"2. Join {pairs}, and drop the directions."),
            Indented([figure, *describe_added_edges(self._added_edges)]),
        ]

    def _describe_deletion(self) -> list[Block]:
        condition = self._condition
        edges = tuple(filter(condition.isdisjoint, self.moral_graph.edges))
        remainder = self.moral_graph.derive(UNDIRECTED_KIND, edges=edges)
        action: InlineContent = (
            ("Delete the edges at ", join_names(sort_names(condition)), ". ")
            if condition
            else "No node is given. "
        )
        result: InlineContent = "No path joins the two sides."
        if self.moral_path:
            walk = layout.abbreviate_walk(wording.build_walk("--", *self.moral_path))
            result = ("The path ", walk, " joins the two sides.")
        caption = "3. Separated" if self.holds else "3. Connected"
        figure = self._build_figure(remainder, caption, self.moral_path)
        return [Paragraph("3. ", action, result), replace(figure, illustration=True)]

    def _build_figure(self, graph: MixedGraph, caption: str, path: tuple[str, ...] = ()) -> Figure:
        ends = self.statement.x | self.statement.y
        figure = wording.build_figure(graph, path, focus=ends, given=self._condition)
        return replace(figure, illustration=False, panel_caption=caption)


def explain_by_moral_graph(answer: Explanation | Evaluation) -> Explanation | Evaluation:
    """Return `answer` with a `MoralExplanation` for each separation statement in it."""
    if isinstance(answer, Explanation):
        return _convert_explanation(answer)
    return replace(answer, parts={s: _convert_explanation(e) for s, e in answer.parts.items()})


def _convert_explanation(explanation: Explanation) -> Explanation:
    if not isinstance(explanation, GraphExplanation):
        return explanation
    return MoralExplanation(explanation.statement, explanation.holds, explanation.graph)

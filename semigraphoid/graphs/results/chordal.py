"""The answer to `chordal`."""

from collections.abc import Mapping
from dataclasses import dataclass

from semigraphoid.answers.answer import Decision
from semigraphoid.document import Block, Document, Note, Paragraph, Strong
from semigraphoid.graphs.chordality import (
    find_chordless_cycle,
    run_maximum_cardinality_search,
)
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.results import layout, wording


@dataclass(frozen=True)
class Chordality(Decision):
    """Whether a graph is chordal: with an elimination `order` if so, and else with a `cycle`."""

    graph: MixedGraph
    order: tuple[str, ...]
    cycle: tuple[str, ...]

    @staticmethod
    def from_graph(graph: MixedGraph) -> Chordality:
        """Return whether the skeleton of `graph` is chordal."""
        graph.require_consistent()
        neighbours = graph.adjacent
        visits = run_maximum_cardinality_search(neighbours)
        cycle = find_chordless_cycle(neighbours, visits) or ()
        return Chordality(graph, () if cycle else tuple(reversed(visits)), cycle)

    @property
    def answer(self) -> bool:
        return not self.cycle

    def get_evidence(self) -> Mapping[str, object]:
        return {"cycle": self.cycle} if self.cycle else {"order": self.order}

    def document(self) -> Document:
        closed_cycle = self.cycle + self.cycle[:1]
        blocks: list[Block]
        if self.cycle:
            cycle = layout.abbreviate_walk(wording.build_walk("--", *closed_cycle))
            verdict = Strong("Not chordal", "no")
            blocks = [Paragraph(verdict, ": the cycle ", cycle, " has no chord.")]
        else:
            verdict = Strong("Chordal", "yes")
            prefix = (
                verdict,
                ". In this elimination order, a node's later neighbours form a clique",
            )
            blocks = layout.build_labelled_list(prefix, wording.format_names(self.order) or ["∅"])
        if self.graph.arcs or self.graph.bidirected:
            blocks.append(Note("this is about the skeleton; directions are ignored."))
        return [*blocks, wording.build_figure(self.graph, closed_cycle)]

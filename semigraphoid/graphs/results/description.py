"""The answer to `describe`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from semigraphoid.answers.answer import Answer
from semigraphoid.core.limits import suppress_size_limit_error
from semigraphoid.core.names import sort_names
from semigraphoid.document import (
    Document,
    Grid,
    InlineContent,
    Name,
    Paragraph,
    format_integer,
)
from semigraphoid.graphs.chordality import is_chordal
from semigraphoid.graphs.cliques import find_maximal_cliques
from semigraphoid.graphs.equivalence.v_structures import iter_v_structures
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.moral_graph import build_moral_graph
from semigraphoid.graphs.parameter_count import count_log_linear_parameters, count_table_parameters
from semigraphoid.graphs.relatives import collect_relatives
from semigraphoid.graphs.results import layout, wording

MAX_V_STRUCTURE_COUNT = 1_000_000
_MARGIN_COLUMNS = 4
_OVER_LIMIT_PLACEHOLDER = ["too many to list"]


@dataclass(frozen=True)
class Description(Answer):
    """Facts about a graph or one of its nodes, by name: `description["parents"]`."""

    graph: MixedGraph
    node: str | None
    facts: Mapping[str, object]
    lines: Mapping[str, Sequence[InlineContent]]

    def __getitem__(self, fact: str) -> object:
        return self.facts[fact]

    @property
    def answer(self) -> Mapping[str, object]:
        return self.facts

    def document(self) -> Document:
        width = layout.MAX_LINE_WIDTH - _MARGIN_COLUMNS - max(map(len, self.lines))
        rows = [
            ["" if index else label, line]
            for label, items in self.lines.items()
            for index, line in enumerate(layout.wrap_items(items or ["none"], width=width))
        ]
        grid = Grid([], rows)
        if self.node is None:
            notes = wording.build_extension_note(self.graph)
            return [
                wording.build_heading(self.graph),
                grid,
                *notes,
                wording.build_figure(self.graph),
            ]
        marks = [mark for mark, nodes in self.graph.marks.items() if self.node in nodes]
        kind = " ".join([*marks, "node"])
        figure = wording.build_figure(self.graph, focus=[self.node])
        scope = ", with the relatives that all consistent extensions share"
        heading = f"The {kind} ", Name(self.node), scope * self.graph.is_partly_directed, ":"
        return [Paragraph(heading), grid, figure]


def build_description(
    graph: MixedGraph, node: str | None, states: Mapping[str, int]
) -> Description:
    """Return the description of `node`, or of `graph` if `node` is None."""
    if node is None:
        return _describe_graph(graph, states)
    facts = collect_relatives(graph, node)
    lines = {label: wording.format_names(sort_names(names)) for label, names in facts.items()}
    return Description(graph, node, facts, lines)


def _describe_graph(graph: MixedGraph, states: Mapping[str, int]) -> Description:
    facts: dict[str, object] = {}
    lines: dict[str, Sequence[InlineContent]] = {}
    directed = graph.structure.directed
    for mark, nodes in graph.marks.items():
        if nodes:
            facts[mark], lines[mark] = nodes, wording.format_names(sort_names(nodes))
    if directed:
        dag = graph.extension
        nodes_by_label = {
            "roots": sort_names(set(dag.nodes).difference(head for _, head in dag.arcs)),
            "leaves": sort_names(set(dag.nodes).difference(tail for tail, _ in dag.arcs)),
            "order": list(dag.filter_declared_nodes(dag.structure.order)),
        }
        facts |= nodes_by_label
        lines |= {label: wording.format_names(names) for label, names in nodes_by_label.items()}
        lines["v-structures"] = _OVER_LIMIT_PLACEHOLDER
        colliders = list(islice(iter_v_structures(dag), MAX_V_STRUCTURE_COUNT + 1))
        if len(colliders) <= MAX_V_STRUCTURE_COUNT:
            facts["v-structures"] = colliders
            lines["v-structures"] = [wording.build_v_structure(*triple) for triple in colliders]
    label = "cliques of the moral graph" if directed else "cliques"
    lines[label] = _OVER_LIMIT_PLACEHOLDER
    with suppress_size_limit_error():
        facts["cliques"] = lines[label] = find_maximal_cliques(build_moral_graph(graph))
    if not directed:
        facts["chordal"] = chordal = is_chordal(graph.adjacent)
        lines["chordal"] = ["yes" if chordal else "no"]
    if not (graph.bidirected or graph.deterministic):
        state_counts = {node: states.get(node, 2) for node in graph.nodes}
        count = (
            count_table_parameters(graph, state_counts)
            if directed
            else count_log_linear_parameters(graph, state_counts)
        )
        # Each node has a mean and a variance, and each link a weight.
        gaussian = 2 * len(graph.nodes) + len(graph.arcs) + len(graph.edges)
        facts |= {"parameters": count, "gaussian parameters": gaussian}
        qualifier = "" if states else " if every node is binary"
        lines["parameters"] = [
            f"{_format_large_integer(count)}{qualifier}; {gaussian:,} if Gaussian"
        ]
    return Description(graph, None, facts, lines)


def _format_large_integer(number: int) -> str:
    return format_integer(number, ",") if number < 10**30 else f"about {Decimal(number):.3e}"

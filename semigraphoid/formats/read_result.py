"""The result type of all readers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from semigraphoid.core.names import sort_names
from semigraphoid.document import InlineContent, format_count, join_names, join_series
lazy from semigraphoid.data.dataset import Data
lazy from semigraphoid.distributions.model.network import Network
lazy from semigraphoid.formats.graph_builder import GraphBuilder
lazy from semigraphoid.graphs.model import Graph

type Content = Graph | Network | Data


@dataclass(frozen=True)
class ReadResult:
    """The `model` in a file, a description of its `size`, and `messages` on how it was read."""

    model: Content
    size: InlineContent
    messages: Sequence[InlineContent] = ()
    line_by_node: Mapping[str, int | None] = frozendict()
    """For a graph file, the line on which each node first occurs."""

    @classmethod
    def from_builder(
        cls, builder: GraphBuilder, messages: Sequence[InlineContent] = ()
    ) -> ReadResult:
        """Return the result for the graph of `builder`, adding messages on its type and marks."""
        graph = builder.build_graph()
        messages = [*messages, *_describe_marks(graph)]
        return cls(graph, format_graph_size(graph), messages, builder.nodes)


def describe_ignored_attributes(keys: Collection[str]) -> list[InlineContent]:
    """Return a message that lists the `keys` of ignored node attributes, if there are any."""
    return [("These node attributes were ignored: ", join_names(keys), ".")] if keys else []


def _describe_marks(graph: Graph) -> list[InlineContent]:
    messages: list[InlineContent] = []
    if graph.graph_type:
        messages.append(f"It is a {graph.graph_type.upper()}, so an arc may hide a confounder.")
    if graph.selected:
        names = join_names(sort_names(graph.selected))
        messages.append(("Selected, and so given in every question: ", names, "."))
    return messages


def format_graph_size(graph: Graph) -> InlineContent:
    """Return the counts of the nodes and of each link type of `graph`."""
    parts = {
        "node": graph.nodes,
        "arc": graph.arcs,
        "undirected edge": graph.edges,
        "bidirected edge": graph.bidirected,
        "latent node": graph.latent,
        "selected node": graph.selected,
        "deterministic node": graph.deterministic,
    }
    return join_series(
        [format_count(len(part), noun) for noun, part in parts.items() if part] or ["no nodes"]
    )

"""The answer to `moral`."""

from collections.abc import Mapping

from semigraphoid.core.names import Pair
from semigraphoid.document import Document, Figure, InlineContent, Paragraph, join_names
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.results import layout, wording


def describe_moral_graph(graph: MixedGraph, added: Mapping[Pair, tuple[str, ...]]) -> Document:
    """Return `graph` with the colliders that require each of the `added` edges."""
    return [
        wording.build_heading(graph),
        Figure(graph, links=dict.fromkeys(added, "added")),
        *describe_added_edges(added),
    ]


def describe_added_edges(added: Mapping[Pair, tuple[str, ...]]) -> Document:
    """Return each of the `added` edges with the colliders that require it."""
    rows = (
        (wording.build_walk("--", *edge), _describe_colliders(colliders))
        for edge, colliders in added.items()
    )
    reasons = layout.build_reason_table("Added:", rows, len(added))
    return reasons or [Paragraph("No edge had to be added.")]


def _describe_colliders(colliders: tuple[str, ...]) -> InlineContent:
    if len(colliders) == 1:
        return ("both are parents of ", join_names(colliders))
    return ("a path of colliders among ", join_names(colliders), " joins them")

"""The text of `triangulate`, and the check of a proposed triangulation."""

from collections.abc import Sequence

from semigraphoid.core.names import Pair
from semigraphoid.document import Document, Figure, Note, Paragraph
from semigraphoid.graphs.chordality import iter_chorded_squares
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.results import layout, wording
from semigraphoid.graphs.results.chordal import Chordality
from semigraphoid.graphs.traversal import symmetrize_pairs


def describe_triangulation(
    graph: MixedGraph, added: Sequence[Pair], is_moralised: bool
) -> Document:
    """Return `graph` with the 4-cycle that requires each of the `added` edges."""
    rows = (
        (
            wording.build_walk("--", *edge),
            ("the only chord of ", wording.build_walk("--", *square, square[0])),
        )
        for edge, square in iter_chorded_squares(graph.adjacent, added)
        if square
    )
    reasons = layout.build_reason_table("Added, and none can be spared:", rows, len(added))
    return [
        wording.build_heading(graph),
        Figure(graph, links=dict.fromkeys(added, "added")),
        *(reasons or [Paragraph("No chord had to be added.")]),
        *[Note("the graph was moralised first, so that it stays an I-map.")] * is_moralised,
    ]


def find_triangulation_violation(base: MixedGraph, proposed: MixedGraph) -> Document | None:
    """Return why `proposed` is not a minimal triangulation of `base`, or None if it is one."""
    if proposed.arcs or proposed.bidirected:
        return [Paragraph("A triangulation is undirected.")]
    if violation := wording.describe_missing_link(base, proposed):
        return violation
    if not (chordality := Chordality.from_graph(proposed)):
        return chordality.document()
    base_edges = set(symmetrize_pairs(base.edges))
    added = tuple(edge for edge in proposed.edges if edge not in base_edges)
    for edge, cycle in iter_chorded_squares(proposed.adjacent, added):
        if not cycle:
            return [Paragraph("It is chordal without ", wording.build_walk("--", *edge), " too.")]
    return None

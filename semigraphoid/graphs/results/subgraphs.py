"""The text of `mutilate` and `project`."""

from itertools import chain

from semigraphoid.document import Document, Figure, InlineContent, Paragraph, Walk, iter_links
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.results import layout, wording
from semigraphoid.graphs.subgraphs import ProjectedLinks
from semigraphoid.graphs.traversal import SYNTHETIC_NODE_PREFIX


def list_missing_links(source: MixedGraph, other: MixedGraph) -> list[Walk]:
    """Return the links of `source` that `other` lacks."""
    other_links = set(iter_links(other))
    return [
        wording.build_walk(arrow, *pair)
        for pair, arrow in iter_links(source)
        if (pair, arrow) not in other_links
    ]


def describe_mutilation(source: MixedGraph, result: MixedGraph) -> Document:
    """Return the links in which the mutilated graph `result` differs from `source`."""
    if not (removed := list_missing_links(source, result)):
        return [Paragraph("The mutilation removes no link.")]
    blocks = layout.build_labelled_list("The mutilation removes", removed)
    if added := list_missing_links(result, source):
        blocks += layout.build_labelled_list("An invisible arc may hide a confounder", added)
    return blocks


def describe_projection(graph: MixedGraph, links: ProjectedLinks) -> Document:
    """Return the projection `graph`, with the path for which each of its new `links` stands."""
    rows = chain(
        (
            (wording.build_walk("->", *arc), _describe_path(wording.build_walk("->", *path)))
            for arc, path in links.arcs.items()
        ),
        (
            (wording.build_walk("<->", *edge), _describe_path(_build_trek(*paths)))
            for edge, paths in links.bidirected.items()
        ),
    )
    added = [*links.arcs, *links.bidirected]
    reasons = layout.build_reason_table("Added:", rows, len(added))
    return [
        wording.build_heading(graph),
        Figure(graph, links=dict.fromkeys(added, "added")),
        *(reasons or [Paragraph("No link had to be added.")]),
    ]


def _describe_path(walk: Walk) -> InlineContent:
    return ("for the path ", layout.abbreviate_walk(walk))


def _build_trek(left: list[str], right: list[str]) -> Walk:
    """Return the walk up the directed path `left` to its source, and down `right`."""
    if left[0].startswith(SYNTHETIC_NODE_PREFIX):
        up, down = wording.build_walk("<-", *left[:0:-1]), wording.build_walk("->", *right[1:])
        return Walk(up.nodes + down.nodes, (*up.arrows, "<->", *down.arrows))
    up, down = wording.build_walk("<-", *left[::-1]), wording.build_walk("->", *right)
    return Walk(up.nodes + down.nodes[1:], up.arrows + down.arrows)

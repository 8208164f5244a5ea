"""The text and evidence of `orient`, and the check of a proposed extension."""

from collections.abc import Mapping

from semigraphoid.core.names import Pair
from semigraphoid.document import Document, Figure, Paragraph
from semigraphoid.graphs.equivalence.meek_rules import OrientationReason
from semigraphoid.graphs.equivalence.v_structures import find_new_v_structure
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.results import layout, wording
from semigraphoid.graphs.results.equivalence_class import describe_reason, serialize_reasons
from semigraphoid.graphs.traversal import symmetrize_pairs

type Reasons = Mapping[Pair, OrientationReason | None]


def serialize_orientation(reasons: Reasons) -> dict[str, object]:
    """Return the JSON evidence: the freely chosen arcs, and the forced ones with their rules."""
    forced = {arc: reason for arc, reason in reasons.items() if reason}
    chosen = [arc for arc in reasons if arc not in forced]
    return {"chosen": chosen, "forced": serialize_reasons(forced)}


def describe_orientation(dag: MixedGraph, reasons: Reasons) -> Document:
    """Return `dag` with the reason for the direction of each former edge."""
    rows = (
        (
            wording.build_walk("->", *arc),
            describe_reason(arc, reason) if reason else "a free choice",
        )
        for arc, reason in reasons.items()
    )
    forced = [arc for arc, reason in reasons.items() if reason]
    heading = "Directed in turn, with no cycle and no new v-structure:"
    table = layout.build_reason_table(heading, rows, len(reasons))
    return [
        wording.build_heading(dag),
        Figure(dag, links=dict.fromkeys(forced, "forced")),
        *(table or [Paragraph("It had no edge to direct.")]),
    ]


def find_extension_violation(source: MixedGraph, proposed: MixedGraph) -> Document | None:
    """Return why `proposed` is not a consistent extension of `source`, or None if it is one."""
    if proposed.edges or proposed.bidirected:
        return [Paragraph("Every link must be an arc.")]
    if violation := wording.describe_missing_link(source, proposed):
        return violation
    allowed_arcs = {*source.arcs, *symmetrize_pairs(source.edges)}
    for arc in proposed.arcs:
        if arc not in allowed_arcs:
            link = wording.build_walk("->", *arc)
            return [Paragraph("The graph has no link that gives ", link, ".")]
    if triple := find_new_v_structure(proposed.extension, source.arcs):
        v_structure = wording.build_v_structure(*triple)
        return [Paragraph("It makes the new v-structure ", v_structure, ".")]
    return None

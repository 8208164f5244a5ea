"""The answers to `cpdag`, `members` and `count members`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from semigraphoid.answers.answer import Answer
from semigraphoid.core.names import Pair
from semigraphoid.document import Document, Figure, InlineContent, Paragraph, Strong, format_count
from semigraphoid.graphs.equivalence.meek_rules import (
    OrientationReason,
)
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.results import layout, wording
from semigraphoid.graphs.results.listing import SizeLimitedListing


def describe_cpdag(cpdag: MixedGraph, reasons: Mapping[Pair, OrientationReason]) -> Document:
    """Return `cpdag` with the rule that forces each arc."""
    rows = (
        (wording.build_walk("->", *arc), describe_reason(arc, reason))
        for arc, reason in reasons.items()
    )
    blocks = [
        wording.build_heading(cpdag),
        Figure(cpdag, links=dict.fromkeys(cpdag.arcs, "forced")),
        *layout.build_reason_table("Each arc is forced:", rows, len(cpdag.arcs)),
    ]
    if cpdag.edges:
        blocks.append(
            Paragraph("Each edge points one way in some members, and the other way in others.")
        )
    return blocks


def serialize_reasons(reasons: Mapping[Pair, OrientationReason]) -> list[dict[str, object]]:
    """Return the JSON evidence for the forced arcs in `reasons`."""
    return [
        {"arc": arc, "rule": f"Meek {rule}" if rule else "v-structure", "with": nodes}
        for arc, (rule, nodes) in reasons.items()
    ]


def describe_reason(arc: Pair, reason: OrientationReason) -> InlineContent:
    """Return a phrase that explains how `reason` forces `arc`."""
    a, b = arc
    c, d = reason.nodes[0], reason.nodes[-1]
    if not reason.rule:
        return ("in the v-structure ", wording.build_v_structure(a, b, c))
    prefix = "a cycle or the v-structure "
    consequences: dict[int, InlineContent] = {
        1: ("the v-structure ", wording.build_v_structure(c, a, b)),
        2: ("a cycle with ", wording.build_walk("->", a, c, b)),
        3: (prefix, wording.build_v_structure(c, a, d)),
        4: (prefix, wording.build_v_structure(c, a, b), ", as ", wording.build_walk("->", c, d, b)),
    }
    return ("the reverse makes ", consequences[reason.rule], f" (Meek's rule {reason.rule})")


class Members[Member: MixedGraph](SizeLimitedListing[Member]):
    """The consistent extensions of a graph."""

    def __init__(self, members: Iterable[Member], is_markov_class: bool) -> None:
        super().__init__(members)
        self._is_markov_class = is_markov_class

    def get_item_size(self, item: Member) -> int:
        return len(item.nodes) + len(item.arcs)

    def describe_items(self) -> Document:
        membership = _describe_membership(self._is_markov_class)
        return [Paragraph(self.format_item_count("DAG"), membership, ":"), *map(Figure, self)]


@dataclass(frozen=True)
class ClassSize(Answer):
    """The number of consistent extensions of `pattern`."""

    pattern: MixedGraph
    size: int
    is_markov_class: bool

    @property
    def answer(self) -> int:
        return self.size

    def document(self) -> Document:
        membership = _describe_membership(self.is_markov_class)
        return [Paragraph(Strong(format_count(self.size, "DAG")), membership, ".")]


def _describe_membership(is_markov_class: bool) -> str:
    if is_markov_class:
        return " in the Markov equivalence class"
    return " with the links of this graph and no new v-structure"

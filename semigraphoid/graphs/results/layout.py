"""Limits the length and line width of text about large graphs. JSON is never truncated."""

from collections.abc import Iterable, Sequence

from semigraphoid.document import (
    Block,
    Grid,
    Indented,
    InlineContent,
    ItemList,
    Paragraph,
    Walk,
    join_items,
)
from semigraphoid.document.text import TextWriter
from semigraphoid.util.truncation import truncate_items

MAX_FORMULA_ITEM_COUNT = 60
MAX_LIST_ITEM_COUNT = 1_000
MAX_LINE_WIDTH = 100


def is_within_width(*parts: InlineContent, width: int = MAX_LINE_WIDTH) -> bool:
    """Return whether the concatenation of `parts` has at most `width` characters."""
    return _measure_width(parts) <= width


def _measure_width(line: InlineContent) -> int:
    return len(TextWriter().format_inline(line))


def wrap_items(
    items: Sequence[InlineContent], separator: str = ", ", width: int = MAX_LINE_WIDTH - 4
) -> list[InlineContent]:
    """Return the first `MAX_LIST_ITEM_COUNT` of `items`, wrapped into lines of `width`."""
    lines: list[list[InlineContent]] = []
    remaining_width = 0
    for item in truncate_items(items, MAX_LIST_ITEM_COUNT):
        item_width = _measure_width(item) + len(separator)
        if item_width > remaining_width:
            lines.append([])
            remaining_width = width
        lines[-1].append(item)
        remaining_width -= item_width
    line_endings = [separator.rstrip()] * (len(lines) - 1) + [""]
    return [
        (join_items(line, separator), end) for line, end in zip(lines, line_endings, strict=False)
    ]


def build_labelled_list(label: InlineContent, items: Sequence[InlineContent]) -> list[Block]:
    """Return `label`, a colon and `items`: on one line if they fit, and otherwise wrapped."""
    if len(items) < MAX_LINE_WIDTH and is_within_width(label, ": ", join_items(items), "."):
        return [Paragraph(label, ": ", join_items(items), ".")]
    return [Paragraph(label, ":"), ItemList(wrap_items(items))]


def abbreviate_walk(walk: Walk) -> InlineContent:
    """Return `walk`, reduced to its ends if it exceeds `MAX_FORMULA_ITEM_COUNT` nodes."""
    nodes, arrows = walk.nodes, walk.arrows
    if len(nodes) <= MAX_FORMULA_ITEM_COUNT:
        return walk
    middle = f" {arrows[2]} … {len(nodes) - 6:,} nodes … {arrows[-3]} "
    return (Walk(nodes[:3], arrows[:2]), middle, Walk(nodes[-3:], arrows[-2:]))


def build_annotated_list(rows: Sequence[tuple[InlineContent, InlineContent]]) -> Block:
    """Return (item, annotation) `rows` in two columns if they fit, and otherwise stacked."""
    max_width = max((_measure_width(item) for item, _ in rows), default=0)
    if all(is_within_width(annotation, width=MAX_LINE_WIDTH - max_width) for _, annotation in rows):
        return Grid([], rows)
    return Indented(
        [part for item, annotation in rows for part in (Paragraph(item), ItemList([annotation]))]
    )


def build_reason_table(
    heading: InlineContent, rows: Iterable[Sequence[InlineContent]], count: int
) -> list[Block]:
    """Return `heading` and a truncated table of the `count` `rows`; empty if there are none."""
    visible_rows = [row for _, row in zip(range(MAX_LIST_ITEM_COUNT), rows, strict=False)]
    footer = (
        [ItemList([f"… and {count - len(visible_rows):,} more"])]
        if count > len(visible_rows)
        else []
    )
    return [Paragraph(heading), Grid([], visible_rows), *footer] if visible_rows else []

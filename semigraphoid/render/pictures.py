"""Lays out graphs and proofs with Graphviz, and saves them as SVG, PNG or PDF."""

import re
import warnings
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import combinations
from math import hypot, sqrt
from pathlib import Path
from typing import Any

lazy from pygraphviz import AGraph

from semigraphoid.answers.answer import Answer
from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.document import Document, Drawable, Figure, Indented, ProofSteps, iter_links
from semigraphoid.document.text import TextWriter, format_case
from semigraphoid.document.typesetting import typeset_distinct_names, typeset_formula
from semigraphoid.graphs.attributes import Position
from semigraphoid.kernel.proof import Proof
from semigraphoid.notation.printing import Notation
from semigraphoid.reasoning.proofs.step_order import list_final_step_numbers
from semigraphoid.solvers.availability import is_available, require_library
from semigraphoid.util.arguments import explain_wrong_arguments
lazy from semigraphoid.formats.overwriting import PICTURE_SIGNATURE, write_output

IMAGE_FORMATS = ("svg", "png", "pdf")
MAX_ELEMENT_COUNT = 5_000
MAX_INLINE_ELEMENT_COUNT = 250
# Beyond this many links the layered layout takes minutes, and a force-directed one is used.
_MAX_LINKS_FOR_LAYERED_LAYOUT = 700
# Stress majorization takes quadratic time, so larger graphs use the multilevel `sfdp`.
_MAX_NODES_FOR_STRESS_LAYOUT = 1_000
_MAX_LAYOUT_WIDTH_POINTS, _MAX_ASPECT_RATIO = 2_000, 5
# The maximum extent of a layout from `pos`, divided by the square root of the node count.
_MAX_PINNED_INCHES = 4
_INCHES_PER_CHARACTER = 0.12
_MIN_PANEL_WIDTH_POINTS, _PANEL_GAP_POINTS = 130, 50
_PNG_DPI = 144
_MAX_PNG_INCHES = 50

RED, BLUE, GREEN, GREY, YELLOW = "#cf222e", "#0969da", "#1a7f37", "#c9ced4", "#fff1b8"

_NODE_STYLES: dict[str, dict[str, str]] = {
    "member": {"fillcolor": YELLOW},
    "given": {"fillcolor": GREY},
    "focus": {"color": BLUE, "penwidth": "2.5"},
    "blocker": {"color": RED, "penwidth": "2.5", "shape": "octagon"},
}
_LINK_STYLES: dict[str, dict[str, str]] = {
    "path": {"color": RED, "penwidth": "2.5"},
    "added": {"color": BLUE, "penwidth": "2", "style": "dashed"},
    "forced": {"color": GREEN, "penwidth": "2"},
}
_DIRECTION_BY_ARROW = {"->": "forward", "--": "none", "<->": "both"}


def is_drawable_inline(graph: Drawable) -> bool:
    """Return whether `graph` can be drawn, and is small enough to be legible in a document."""
    return 0 < _count_elements(graph) <= MAX_INLINE_ELEMENT_COUNT and is_available("pygraphviz")


@explain_wrong_arguments
def draw(
    answer: Answer,
    path: str | Path,
    notation: Notation | None = None,
    *,
    replace: bool = False,
    input_paths: Iterable[str | Path] = (),
) -> bool:
    """Save a graph, or the picture that goes with an answer. The suffix gives the format.

    Unless `replace` is true, an existing file is replaced only if `draw` wrote it and it is none
    of `input_paths`. Returns whether a file was replaced.
    """
    file_format = Path(path).suffix.lower().removeprefix(".")
    if file_format not in IMAGE_FORMATS:
        raise InputError(f"Cannot draw {Path(path).name}: the name must end in .svg, .png or .pdf.")
    blocks = _iter_drawable_blocks(answer.document())
    match next(blocks, None):
        case Figure() as figure if figure.panel_caption:
            others = (block for block in blocks if isinstance(block, Figure))
            picture = lay_out_panels([figure, *others])
        case Figure() as figure:
            picture = lay_out_graph(figure)
        case ProofSteps(proof):
            picture = lay_out_proof(proof, notation or Notation())
        case None:
            raise InputError("There is nothing to draw: this answer has no graph and no proof.")
    if file_format == "png":
        picture.graph_attr.update(dpi=_PNG_DPI, size=_MAX_PNG_INCHES)
    data = _insert_comment(picture.draw(format=file_format), file_format, PICTURE_SIGNATURE)
    return write_output(path, data, "picture", input_paths=input_paths, replace=replace)


def _insert_comment(data: bytes, file_format: str, comment: bytes) -> bytes:
    """Insert `comment` near the end of an image, where it moves no offset that the file records."""
    if file_format == "svg":
        position, inserted = data.rindex(b"</svg>"), b"<!-- %b -->\n" % comment
    elif file_format == "pdf":
        position, inserted = data.rindex(b"startxref"), b"%% %b\n" % comment
    else:
        content = b"Comment\0" + comment
        chunk = b"tEXt" + content
        position = data.rindex(b"\0\0\0\0IEND")
        inserted = len(content).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    return data[:position] + inserted + data[position:]


def lay_out_graph(figure: Figure) -> Any:
    """Return a laid-out `pygraphviz.AGraph` whose node IDs index `figure.graph.nodes`."""
    graph = figure.graph
    if graph.positions:
        return _lay_out_pinned(figure)
    if graph.arcs and _count_elements(graph) - len(graph.nodes) <= _MAX_LINKS_FOR_LAYERED_LAYOUT:
        return _lay_out_layered(figure)
    if len(graph.nodes) > _MAX_NODES_FOR_STRESS_LAYOUT:
        return _run_layout(_build_picture(figure), "sfdp", overlap="scale", splines="line")
    # In its default mode, neato draws even a 4-cycle with a crossing.
    routing = "true" if is_drawable_inline(graph) else "line"
    return _run_layout(_build_picture(figure), "neato", mode="sgd", overlap="vpsc", splines=routing)


def lay_out_panels(figures: Sequence[Figure]) -> Any:
    """Return `figures` in a row with their captions. Those with equal nodes share one layout."""
    picture = _create_empty_picture(sum(_count_elements(figure.graph) for figure in figures))
    layout_by_nodes: dict[tuple[str, ...], Any] = {}
    left = 0.0
    for panel_index, figure in enumerate(figures):
        if (nodes := tuple(figure.graph.nodes)) not in layout_by_nodes:
            layout_by_nodes[nodes] = lay_out_graph(figure)
        layout, prefix = layout_by_nodes[nodes], f"{panel_index}_"
        width, height = get_picture_size(layout)
        centre = left + max(width, _MIN_PANEL_WIDTH_POINTS) / 2
        _add_figure(picture, figure, prefix)
        for node in layout.nodes():
            x, y = map(float, node.attr["pos"].rstrip("!").split(","))
            picture.get_node(prefix + node).attr["pos"] = f"{centre + x - width / 2},{y - height}"
        caption = _escape_label(figure.panel_caption)
        picture.add_node(prefix, label=caption, shape="plaintext", pos=f"{centre},30")
        left += 2 * (centre - left) + _PANEL_GAP_POINTS
    # The `nop` engine keeps the positions, and only routes the links.
    return _run_layout(picture, "nop", splines="true")


def _lay_out_pinned(figure: Figure) -> Any:
    """Return a layout that keeps `figure.graph.positions`, up to scale, and adds missing ones."""
    graph, picture = figure.graph, _build_picture(figure)
    # Coordinates within [-1, 1] and rounded cannot overflow in the computation of the scale.
    unit = max(abs(value) for position in graph.positions.values() for value in position) or 1
    # Of several nodes at one position, only the first is pinned, so that none is hidden.
    node_by_position = {
        (round(x / unit, 9), round(y / unit, 9)): node
        for node, (x, y) in reversed([*graph.positions.items()])
    }
    positions = {node: position for position, node in node_by_position.items()}
    scale = _compute_inches_per_unit(positions)
    origin_x, origin_y = min(positions.values())
    for index, node in enumerate(graph.nodes):
        if node in positions:
            x, y = (positions[node][0] - origin_x) * scale, (origin_y - positions[node][1]) * scale
            picture.get_node(index).attr["pos"] = f"{x:.4f},{y:.4f}!"
    routing = "true" if is_drawable_inline(graph) else "line"
    return _run_layout(picture, "neato", overlap="true", splines=routing)


def _compute_inches_per_unit(positions: Mapping[str, Position]) -> float:
    """Return the least scale that keeps the nodes of `positions` apart, within a size limit."""
    extent = max(max(axis) - min(axis) for axis in zip(*positions.values(), strict=True))
    max_scale = _MAX_PINNED_INCHES * sqrt(len(positions)) / (extent or 1)
    if len(positions) > MAX_INLINE_ELEMENT_COUNT:
        return max_scale / 2
    scales = (
        1 / hypot((ax - bx) / (1 + _INCHES_PER_CHARACTER * len(a + b) / 2), ay - by)
        for (a, (ax, ay)), (b, (bx, by)) in combinations(positions.items(), 2)
    )
    return min(max_scale, max(scales, default=1))


def _lay_out_layered(figure: Figure) -> Any:
    """Return a top-to-bottom layout, or a left-to-right one if that would be too wide and flat."""
    picture = _run_layout(_build_picture(figure), "dot")
    width, height = get_picture_size(picture)
    if width <= max(_MAX_LAYOUT_WIDTH_POINTS, _MAX_ASPECT_RATIO * height):
        return picture
    gap = width / _MAX_LAYOUT_WIDTH_POINTS / 2
    return _run_layout(_build_picture(figure), "dot", rankdir="LR", ranksep=gap, nodesep=0.05)


def get_picture_size(picture: Any) -> tuple[float, float]:
    """Return the width and height of the laid-out `picture`, in points."""
    width, height = map(float, picture.graph_attr["bb"].split(",")[2:])
    return width, height


def lay_out_proof(proof: Proof, notation: Notation) -> Any:
    """Return `proof` laid out as a tree, with the premises at the top and the goal at the root."""
    picture = _create_empty_picture(len(proof) + sum(len(step.sources) for step in proof))
    picture.node_attr.update(shape="box", style="filled,rounded", margin="0.15,0.07")
    writer = TextWriter(notation)
    last_numbers = set(list_final_step_numbers(proof))
    for number, step in enumerate(proof, 1):
        case = f", case {format_case(step.case)}" if step.case else ""
        style = {} if step.sources else _NODE_STYLES["given"]
        style = style | (_NODE_STYLES["focus"] if number in last_numbers else {})
        statement = typeset_formula(_replace_unprintable(writer.format_inline(step.statement)))
        label = _format_html_label(f"{statement}<br/>{number}. {escape(step.rule)}{case}")
        picture.add_node(number, label=label, **style)
        picture.add_edges_from((source, number) for source in step.sources)
    return _run_layout(picture, "dot")


def _build_picture(figure: Figure) -> Any:
    picture = _create_empty_picture(_count_elements(figure.graph))
    _add_figure(picture, figure)
    return picture


def _add_figure(picture: Any, figure: Figure, id_prefix: str = "") -> None:
    graph = figure.graph
    labels = _format_node_labels(graph.nodes)
    id_by_name = {name: f"{id_prefix}{index}" for index, name in enumerate(graph.nodes)}
    for name in graph.nodes:
        style = {"style": "filled,dashed" if name in graph.latent else "filled"}
        if name in graph.selected:
            style["peripheries"] = "2"
        if name in graph.marks.get("deterministic", ()):
            style["shape"] = "box"
        for mark, attributes in _NODE_STYLES.items():
            if mark in figure.nodes.get(name, ()):
                style |= attributes
        picture.add_node(id_by_name[name], label=labels[name], **style)
    for (a, b), arrow in iter_links(graph):
        style = _LINK_STYLES.get(figure.links.get((a, b)) or figure.links.get((b, a)) or "", {})
        constrains_rank = str(arrow != "<->").lower()
        picture.add_edge(
            id_by_name[a],
            id_by_name[b],
            dir=_DIRECTION_BY_ARROW[arrow],
            constraint=constrains_rank,
            **style,
        )


def _count_elements(graph: Drawable) -> int:
    return len(graph.nodes) + len(graph.arcs) + len(graph.edges) + len(graph.bidirected)


def _iter_drawable_blocks(document: Document) -> Iterator[Figure | ProofSteps]:
    for block in document:
        if isinstance(block, Indented):
            yield from _iter_drawable_blocks(block.blocks)
        elif isinstance(block, Figure) or (isinstance(block, ProofSteps) and block.proof):
            yield block


def _create_empty_picture(element_count: int) -> Any:
    if element_count > MAX_ELEMENT_COUNT:
        raise LimitError(
            f"The picture has {element_count:,} nodes and links; "
            f"the limit is {MAX_ELEMENT_COUNT:,}."
        )
    require_library("pygraphviz", "Drawing a picture")
    picture = AGraph(directed=True, strict=False, name="figure")
    picture.graph_attr.update(pad=0.1, ranksep=0.4, sep="+8", outputorder="edgesfirst")
    picture.node_attr.update(fontname="Helvetica", fillcolor="white", width=0.5, height=0.5)
    picture.edge_attr.update(arrowsize=0.8, len=max(1.1, element_count**0.5 / 5))
    return picture


def _run_layout(picture: Any, engine: str, **settings: str | float) -> Any:
    picture.graph_attr.update(settings)
    # Users cannot act on Graphviz's warnings about fonts and splines.
    with warnings.catch_warnings(action="ignore"):
        picture.layout(prog=engine)
    return picture


def _format_node_labels(names: Sequence[str]) -> dict[str, str]:
    """Return a label for each name: typeset, unless it would then look like another."""
    return {
        name: _format_html_label(markup)
        if markup != escape(name) and name.isprintable() and "\\" not in markup
        else _escape_label(name)
        for name, markup in typeset_distinct_names(names).items()
    }


def _format_html_label(markup: str) -> str:
    """Return an HTML-like label. Graphviz's SVG would set subscripts at full size."""
    sized = re.sub(r"<(su[bp])>(.*?)</\1>", r'<\1><font point-size="11">\2</font></\1>', markup)
    return "<" + sized.replace("\\", "\\\\") + ">"


def _replace_unprintable(text: str) -> str:
    return "".join(c if c.isprintable() else "\N{REPLACEMENT CHARACTER}" for c in text)


def _escape_label(text: str) -> str:
    """Escape `text`, since Graphviz reads `<…>` as HTML and expands entities and backslashes."""
    return escape(_replace_unprintable(text)).replace("\\", "\\\\")

"""Writes a graph as dagitty, DOT, GraphML or an edge list."""

import csv
import re
from io import StringIO

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name, sort_names
from semigraphoid.data.cells import normalise_cell
from semigraphoid.document import format_position, iter_links, join_names
from semigraphoid.formats.formula_escaping import escape_formula
from semigraphoid.formats.serializers.serialization import (
    Serialization,
    format_block,
    require_printable,
)
from semigraphoid.formats.xml_document import XML_DECLARATION, escape_xml
from semigraphoid.graphs.kinds import (
    DAG_KIND,
    PDAG_KIND,
)
from semigraphoid.graphs.model import Graph

_DOT_KEYWORDS = (
    "node",
    "edge",
    "graph",
    "digraph",
    "subgraph",
    "strict",
    "dag",
    "pdag",
    "mag",
    "pag",
)
_DOT_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_ODD_BACKSLASHES = re.compile(r'(?<!\\)\\(?:\\\\)*(?:"|\Z)')


def serialize_dagitty(graph: Graph) -> Serialization:
    """Return `graph` as dagitty model code."""
    identifiers, marks = _quote_dot_names(graph, "dagitty"), _get_marks_by_node(graph)
    for node, position in graph.positions.items():
        marks.setdefault(node, []).append(format_position(*position))
    lines = [
        identifiers[node] + _format_attributes(marks.get(node, []), ",") for node in graph.nodes
    ]
    lines += (
        f"{identifiers[a]} {operator} {identifiers[b]}" for (a, b), operator in iter_links(graph)
    )
    keyword: str = graph.kind.keyword
    if graph.graph_type and graph.kind is DAG_KIND:
        keyword = graph.graph_type
    elif graph.graph_type:
        lines.insert(0, f'type="{graph.graph_type}"')
    reserved = [node for node in ("graph", "node") if node in identifiers]
    message = "dagitty itself will refuse a node named ", join_names(reserved), "."
    return Serialization(format_block(keyword, lines), (message,) if reserved else ())


def serialize_dot(graph: Graph) -> Serialization:
    """Return `graph` as DOT. Arrowheads encode link types, and `MARK=true` marks a node."""
    is_directed = graph.kind.is_directed
    identifiers, marks = _quote_dot_names(graph, "DOT"), _get_marks_by_node(graph)
    graph_class = _format_graph_class(graph)
    class_value = f'"{graph_class}"' if " " in graph_class else graph_class
    lines = [f"class={class_value};"] if graph_class else []
    for node in graph.nodes:
        attributes = [f"{mark}=true" for mark in marks.get(node, [])]
        attributes += ["style=dashed"] * (node in graph.latent)
        if position := graph.positions.get(node):
            attributes.append(format_position(position[0], -position[1]))
        lines.append(f"{identifiers[node]}{_format_attributes(attributes, ', ')};")
    arrowhead_attributes = {"--": " [dir=none]", "<->": " [dir=both]"} if is_directed else {}
    edge_operator = "->" if is_directed else "--"
    for (a, b), operator in iter_links(graph):
        suffix = arrowhead_attributes.get(operator, "")
        lines.append(f"{identifiers[a]} {edge_operator} {identifiers[b]}{suffix};")
    return Serialization(format_block("digraph" if is_directed else "graph", lines))


def serialize_edge_list(graph: Graph) -> Serialization:
    """Return `graph` as CSV with the columns from and to, and type unless all links are arcs."""
    if graph.graph_type:
        raise InputError(
            f"An edge list cannot record that this graph is a {graph.graph_type.upper()}. "
            "Save as .dagitty or .dot."
        )
    if marks := _get_marks_by_node(graph):
        node = sort_names(marks)[0]
        raise InputError(
            f"An edge list cannot mark {quote_name(node)} as {marks[node][0]}. "
            "Save as .dagitty or .dot."
        )
    require_printable(graph.nodes, "An edge list")
    for node in graph.nodes:
        if node != normalise_cell(node):
            raise InputError(
                f"An edge list cannot hold the name {quote_name(node)}: cells are stripped "
                "of outer spaces and normalized to NFC."
            )
    kinds = {"->": "directed", "--": "undirected", "<->": "bidirected"}
    rows = [
        ("from", "to", "type"),
        *((a, b, kinds[operator]) for (a, b), operator in iter_links(graph)),
    ]
    rows += ((node, "", "") for node in graph.nodes if not graph.adjacent[node])
    width = 3 if graph.edges or graph.bidirected else 2
    text = StringIO()
    # In a spreadsheet that splits at semicolons, an unquoted one would start a new cell.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows(map(escape_formula, row[:width]) for row in rows)
    if graph.kind is PDAG_KIND and graph.edges and not graph.arcs:
        return Serialization(
            text.getvalue(), ("It has no arcs, so it will load as an undirected graph.",)
        )
    return Serialization(text.getvalue())


def serialize_graphml(graph: Graph) -> Serialization:
    """Return `graph` as GraphML. Marks, positions, `<->` and the graph's class are attributes."""
    require_printable(graph.nodes, "GraphML")
    marks, graph_class = _get_marks_by_node(graph), _format_graph_class(graph)
    keys = [(mark, "node", "boolean") for mark, nodes in graph.marks.items() if nodes]
    keys += [(axis, "node", "double") for axis in "xy" if graph.positions]
    keys += [("type", "edge", "string")] * bool(graph.bidirected)
    keys += [("class", "graph", "string")] * bool(graph_class)
    lines = [XML_DECLARATION, '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">']
    lines += (
        f'  <key id="{key}" for="{domain}" attr.name="{key}" attr.type="{value_type}"/>'
        for key, domain, value_type in keys
    )
    default_operator = "->" if graph.kind.is_directed else "--"
    lines.append(
        f'  <graph edgedefault="{"directed" if graph.kind.is_directed else "undirected"}">'
    )
    lines += ["    " + _format_data({"class": graph_class})] * bool(graph_class)
    for node in graph.nodes:
        values = dict.fromkeys(marks.get(node, ()), "true")
        values.update(zip("xy", map(repr, graph.positions.get(node, ())), strict=False))
        lines.append(f'    <node id="{escape_xml(node)}">{_format_data(values)}</node>')
    for (a, b), operator in iter_links(graph):
        ends = f'source="{escape_xml(a)}" target="{escape_xml(b)}"'
        direction = "" if operator == default_operator else ' directed="false"'
        data = _format_data({"type": "bidirected"}) if operator == "<->" else ""
        lines.append(f"    <edge {ends}{direction}>{data}</edge>")
    is_mixed = graph.kind.is_directed and (graph.edges or graph.bidirected)
    message = 'networkx will refuse this file, because some of its edges have directed="false".'
    content = "\n".join([*lines, "  </graph>", "</graphml>", ""])
    return Serialization(content, (message,) if is_mixed else ())


GRAPH_SERIALIZERS = frozendict(
    dagitty=serialize_dagitty,
    dot=serialize_dot,
    edges=serialize_edge_list,
    graphml=serialize_graphml,
)


def _format_data(values: dict[str, str]) -> str:
    return "".join(f'<data key="{key}">{value}</data>' for key, value in values.items())


def _format_graph_class(graph: Graph) -> str:
    return " ".join(filter(None, ["pdag" * (graph.kind is PDAG_KIND), graph.graph_type]))


def _get_marks_by_node(graph: Graph) -> dict[str, list[str]]:
    marks_by_node: dict[str, list[str]] = {}
    for mark, nodes in graph.marks.items():
        for node in nodes:
            marks_by_node.setdefault(node, []).append(mark)
    return marks_by_node


def _format_attributes(attributes: list[str], separator: str) -> str:
    return f" [{separator.join(attributes)}]" if attributes else ""


def _quote_dot_names(graph: Graph, format: str) -> dict[str, str]:
    require_printable(graph.nodes, format)
    names = {}
    for node in graph.nodes:
        if _ODD_BACKSLASHES.search(node):
            raise InputError(
                f"{format} cannot hold the name {quote_name(node)}: it has no escape for a "
                "backslash before a quote or at the end."
            )
        is_identifier = _DOT_NAME.fullmatch(node) and node.lower() not in _DOT_KEYWORDS
        names[node] = node if is_identifier else '"' + node.replace('"', '\\"') + '"'
    return names

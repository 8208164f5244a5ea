"""Reads Graphviz's DOT.

Graphviz's own reader is not used: it cannot say on which line an edge stands, and it silently
drops whatever follows the first closing brace.
"""

import html
import re

from semigraphoid.core.errors import InputError
from semigraphoid.document import InlineContent
from semigraphoid.formats.graph_builder import (
    OPERATOR_BY_ARROWHEADS,
    GraphBuilder,
    find_intended_keyword,
)
from semigraphoid.formats.graph_text.dot_syntax import DotEdge, DotGraph, HtmlString
from semigraphoid.formats.read_result import ReadResult, describe_ignored_attributes
from semigraphoid.graphs.attributes import GRAPH_TYPES
from semigraphoid.graphs.kinds import (
    PDAG_KIND,
    UNDIRECTED_KIND,
)

_LABEL_ESCAPE = re.compile(r"\\(.)")
_ENTITY = re.compile(r"&#?\w{1,32};")
_HTML_SEPARATOR = re.compile(r"<(?:br|/td)\b[^<>]*>", re.IGNORECASE)
_HTML_MARKUP = re.compile(r"<!--.*?-->|<[^<>]*>", re.DOTALL)
_LINE_BREAK = re.compile(r"(?<! ) *+[\n\t]\s*")
_SERIAL_NUMBER = re.compile(r"(?:n|node_?)?[0-9]+")
_ARROW_KEYS = ("dir", "arrowhead", "arrowtail")
# Common causes of a syntax error, by the text at the position of the error.
_SYNTAX_HINTS = {
    r'"(?:[^"\\]|\\.)*+\Z': "This string has no closing quote.",
    r"/\*": "This comment has no closing */.",
    r"(?:strict\s+)?(?:di)?graph\b[^{};=]*\{": "A file must contain exactly one graph.",
    r"(?<=\w)[-/'(&?%$]\w?": "A name that contains punctuation needs double quotes.",
    "[“”„]": 'Replace typographic quotes with ".',
    "[←-⇿⟵-⟿–—]": "Write an edge operator in ASCII, as -> or --.",
}


def read_dot(text: str, *, is_y_upward: bool = True) -> ReadResult:
    """Return the graph of `text`. The arrowheads that Graphviz draws determine each link type.

    `is_y_upward` holds for the positions of Graphviz, and not for those of dagitty.
    """
    dot_graph = _parse_dot_graph(text)
    names, messages = _resolve_node_names(dot_graph)
    # An undirected dagitty graph is also DOT, and has its type in `type`.
    classes = [*dot_graph.settings.get("class", "").split(), dot_graph.settings.get("type")]
    builder = GraphBuilder(graph_type=next((name for name in GRAPH_TYPES if name in classes), None))
    if "pdag" in classes:
        builder.kind = PDAG_KIND
    elif dot_graph.keyword == "graph":
        builder.kind = UNDIRECTED_KIND
    for node, attributes in dot_graph.nodes.items():
        builder.add_node(names[node], dot_graph.lines[node])
        builder.add_known_attributes(names[node], attributes, dot_graph.lines[node])
    if is_y_upward:
        builder.positions = {node: (x, -y) for node, (x, y) in builder.positions.items()}
    messages += describe_ignored_attributes(builder.ignored_keys)
    for link in dot_graph.links:
        if "invis" in link.attributes.get("style", ""):
            messages.append(f"The invisible edge on line {link.line} was left out.")
        else:
            operator = _resolve_operator(link, dot_graph.keyword)
            builder.add_link(names[link.tail], operator, names[link.head], link.line)
    if builder.arcs and builder.kind is UNDIRECTED_KIND:
        builder.kind = PDAG_KIND
    return ReadResult.from_builder(builder, list(dict.fromkeys(messages)))


def _parse_dot_graph(text: str) -> DotGraph:
    try:
        return DotGraph.from_text(text)
    except InputError as error:
        if error.line and error.column:
            preceding_lines = text.split("\n")[: error.line - 1]
            offset = sum(len(line) + 1 for line in preceding_lines) + error.column - 1
            for pattern, hint in _SYNTAX_HINTS.items():
                if re.compile(pattern, re.IGNORECASE | re.DOTALL).match(text, offset):
                    message = f"{error.message} {hint}"
                    raise InputError(message, line=error.line, column=error.column) from None
        raise


def _resolve_node_names(dot_graph: DotGraph) -> tuple[dict[str, str], list[InlineContent]]:
    """Return each node's name, and messages: its label if identifiers are serial numbers."""
    identifiers = {node: _render_identifier(node) for node in dot_graph.nodes}
    if not _has_distinct_values(identifiers):
        identifiers = {node: str(node) for node in dot_graph.nodes}
    labels = {
        node: _render_label(attributes["label"], node) or identifiers[node]
        for node, attributes in dot_graph.nodes.items()
        if "label" in attributes and "record" not in attributes.get("shape", "")
    }
    if (names := identifiers | labels) == identifiers:
        return identifiers, []
    if all(map(_SERIAL_NUMBER.fullmatch, names)) and _has_distinct_values(names):
        return names, ["The nodes are only numbered, so they are named by their labels."]
    return identifiers, ["The nodes are named by their identifiers, not by their labels."]


def _has_distinct_values(names: dict[str, str]) -> bool:
    return len(set(names.values())) == len(names)


def _render_identifier(node: str) -> str:
    """Return the identifier `node` on one line, without HTML markup."""
    return _render_label(node, node) if isinstance(node, HtmlString) else _LINE_BREAK.sub(" ", node)


def _render_label(label: str, node: str) -> str:
    """Return the text that Graphviz displays for `label` on `node`, on one line."""
    if isinstance(label, HtmlString):
        text = _HTML_MARKUP.sub("", _HTML_SEPARATOR.sub(" ", label)).replace(r"\N", node)
    else:
        escapes = {"N": node, "n": " ", "l": " ", "r": " ", "\\": "\\"}
        text = _LABEL_ESCAPE.sub(lambda escape: escapes.get(escape[1], escape[0]), label)
    return " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text).split())


def _reject_misspelt_arrow_keys(link: DotEdge) -> None:
    """Raise `InputError` if Graphviz ignores an attribute that is meant to change the arrows."""
    for key, value in link.attributes.items():
        if value in ("back", "both", "none") and (
            keyword := "dir" if key == "direction" else find_intended_keyword(key, _ARROW_KEYS)
        ):
            message = f"An edge has no attribute {key}. Did you mean {keyword}={value}?"
            raise InputError(message, line=link.line)


def _resolve_operator(link: DotEdge, keyword: str) -> str:
    if link.operator not in ("->", "--"):
        return link.operator
    if (link.operator == "->") != (keyword == "digraph"):
        raise InputError(
            f"A {keyword} cannot hold {link.operator}. Write digraph, with -> for an arc and "
            "-> with [dir=none] for an undirected edge.",
            line=link.line,
        )
    if not link.attributes:
        return link.operator
    _reject_misspelt_arrow_keys(link)
    if "dir" not in link.attributes and link.attributes.get("arrowtail") in ("normal", "odot"):
        message = "Graphviz draws no arrowtail without dir. Add dir=both, or else dir=forward."
        raise InputError(message, line=link.line)
    direction = link.attributes.get("dir") or ("forward" if link.operator == "->" else "none")
    if direction not in ("forward", "back", "both", "none"):
        message = f"dir={direction} is not one of forward, back, both and none."
        raise InputError(message, line=link.line)
    tail = link.attributes.get("arrowtail", "") if direction in ("back", "both") else "none"
    head = link.attributes.get("arrowhead", "") if direction in ("forward", "both") else "none"
    if "odot" in (tail, head):
        return "o-o" if tail == head else "o->" if tail == "odot" else "<-o"
    return OPERATOR_BY_ARROWHEADS[tail != "none", head != "none"]

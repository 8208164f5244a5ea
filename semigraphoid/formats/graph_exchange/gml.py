"""Reads the Graph Modelling Language through networkx."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from networkx import NetworkXError, parse_gml

from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.core.limits import check_deadline
from semigraphoid.formats.graph_builder import find_intended_keyword
from semigraphoid.formats.graph_exchange.attributed_graph import (
    Link,
    Node,
    build_result,
    resolve_arrowheads,
)
from semigraphoid.formats.read_result import ReadResult
from semigraphoid.formats.xml_document import MAX_NESTING_DEPTH

_DIRECTED_KEY = "declared_directed"
_ENDS = ("source", "target")
_TOKEN = re.compile(
    r'"[^"]*+"|#.*|[\[\]]|\b(?:directed|multigraph)\b|(?<![\w.])[0-9]++(?=[eE][-+]?[0-9])'
)
_OPERATOR_BY_ARROW = {"last": "->", "first": "<-", "both": "<->", "none": "--"}


def read_gml(text: str, *, allow_ambiguity: bool) -> ReadResult:
    """Return the graph of `text`, which is undirected unless it has `directed 1`."""
    try:
        graph = parse_gml(_iter_normalized_lines(text), label="id")
    except NetworkXError as error:
        location = re.search(r" at \(([0-9]+), [0-9]+\)\Z", str(error))
        cause = str(error)[: location.start() if location else None][:200]
        line = int(location[1]) if location else None
        raise InputError(f"This is not valid GML: {cause}.", line=line) from None
    except InputError:
        raise
    except AttributeError, IndexError, TypeError, ValueError:
        # networkx does not validate the types of values.
        raise InputError(
            "This is not valid GML: graph, node and edge must be lists in brackets, with one "
            "number or string for each id, source and target."
        ) from None
    _validate_graph_keys(graph.graph)
    is_directed = _parse_directed(graph.graph, default=False)
    is_yed = re.match(r'\s*+Creator\s++"yFiles"', text) is not None
    nodes = [
        Node(str(node), _get_node_attributes(values), None, bool(values.get("isGroup")))
        for node, values in graph.nodes(data=True)
    ]
    links = []
    for source, target, values in graph.edges(data=True):
        operator = _get_operator(values, is_directed=is_directed, is_yed=is_yed)
        links.append(Link(str(source), operator, str(target), _get_scalars(values), None))
    graph_class = str(graph.graph.get("class", ""))
    return build_result(
        nodes, links, graph_class, is_directed=is_directed, allow_ambiguity=allow_ambiguity
    )


def _iter_normalized_lines(text: str) -> Iterator[str]:
    """Yield the lines of `text` as a directed multigraph, without what networkx cannot tokenize.

    networkx then keeps repeated edges, and the source and target of each undirected one.
    """
    depth = 0

    def replace_token(match: re.Match[str]) -> str:
        nonlocal depth
        token = match[0]
        depth += (token == "[") - (token == "]")
        if depth > MAX_NESTING_DEPTH:
            raise LimitError(f"GML lists are nested more than {MAX_NESTING_DEPTH} deep, the limit.")
        if token == "[" and depth == 1:
            return "[ directed 1 multigraph 1 "
        if token[0] == '"':
            return token.replace("\n", " ") + "\n" * token.count("\n")
        if token[0] == "#":
            return ""
        if token.isdigit():
            return f"{token}.0"
        return f"declared_{token}" if token.isalpha() else token

    for line in _TOKEN.sub(replace_token, text).split("\n"):
        check_deadline()
        yield line


def _validate_graph_keys(values: Mapping[str, Any]) -> None:
    """Raise `InputError` if a custom key of the graph misspells `directed`, `node` or `edge`."""
    for key, value in values.items():
        # networkx collects the values of a repeated key in a list.
        first_value = value[0] if isinstance(value, list) and value else value
        if isinstance(first_value, dict):
            is_edge = first_value.keys() >= {*_ENDS}
            keyword = "edge" if is_edge else "node" if "id" in first_value else None
        else:
            keyword = find_intended_keyword(key, ("directed",))
        if keyword:
            raise InputError(f"GML has no key {key} in a graph. Did you mean {keyword}?")


def _parse_directed(values: Mapping[str, Any], *, default: bool) -> bool:
    value = values.get(_DIRECTED_KEY, default)
    if value not in (0, 1):
        raise InputError(f"directed must be 0 or 1, not {value!r}.")
    return bool(value)


def _get_scalars(values: object) -> dict[str, str]:
    items = values.items() if isinstance(values, dict) else ()
    return {key: str(value) for key, value in items if isinstance(value, (str, int, float))}


def _get_node_attributes(values: Mapping[str, Any]) -> dict[str, str]:
    graphics = _get_scalars(values.get("graphics"))
    label = _get_scalars(values.get("LabelGraphics")).get("text", "")
    position = {axis: graphics[axis] for axis in "xy" if axis in graphics}
    return {"label": label} | position | _get_scalars(values)


def _get_operator(values: Mapping[str, Any], *, is_directed: bool, is_yed: bool) -> str:
    graphics = _get_scalars(values.get("graphics"))
    if operator := _OPERATOR_BY_ARROW.get(graphics.get("arrow", "")):
        return operator
    # yEd omits the key of an end without an arrow.
    if (is_yed and graphics) or "sourceArrow" in graphics or "targetArrow" in graphics:
        return resolve_arrowheads(*(graphics.get(f"{end}Arrow", "none") for end in _ENDS))
    return "->" if _parse_directed(values, default=is_directed) else "--"

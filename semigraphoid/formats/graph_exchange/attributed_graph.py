"""Interprets the attributes of the nodes and links of GraphML and GML."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.document import InlineContent
from semigraphoid.formats.graph_builder import (
    OPERATOR_BY_ARROWHEADS,
    GraphBuilder,
    is_link_operator,
    is_other_link_kind,
    is_zero,
)
from semigraphoid.formats.read_result import ReadResult, describe_ignored_attributes
from semigraphoid.graphs.attributes import GRAPH_TYPES
from semigraphoid.graphs.kinds import PDAG_KIND, UNDIRECTED_KIND

type Attributes = Mapping[str, str]

_SERIAL_NUMBER = re.compile(r"(?:-|n|node_?)?[0-9]++(?:::n[0-9]++)*+")
_LINK_TYPE_KEYS = ("type", "kind", "edge_type", "edgetype", "link_type", "arrow_type")
_OPERATOR_BY_DIRECTION = {"forward": "->", "back": "<-", "both": "<->", "none": "--"}


class Node(NamedTuple):
    """A node. A group only contains other nodes, and is no variable."""

    identifier: str
    attributes: Attributes
    line: int | None
    is_group: bool


class Link(NamedTuple):
    """A link between identifiers. Its `attributes` can override `operator`."""

    source: str
    operator: str
    target: str
    attributes: Attributes
    line: int | None


def resolve_arrowheads(source_shape: str, target_shape: str) -> str:
    """Return the operator that yEd draws with these arrow shapes."""
    if "circle" in source_shape or "circle" in target_shape:
        return "o-o"
    return OPERATOR_BY_ARROWHEADS[source_shape != "none", target_shape != "none"]


def build_result(
    nodes: Sequence[Node],
    links: Sequence[Link],
    graph_class: str,
    *,
    is_directed: bool,
    allow_ambiguity: bool,
) -> ReadResult:
    """Return the graph. `graph_class` may list `pdag`, `mag` and `pag`, as in DOT."""
    classes = graph_class.split()
    builder = GraphBuilder(graph_type=next((name for name in GRAPH_TYPES if name in classes), None))
    variables = [node for node in nodes if not node.is_group]
    names, messages = _resolve_names(variables)
    if len(variables) < len(nodes):
        messages.append("Groups only contain nodes, and were left out.")
    for node in variables:
        if (name := names[node.identifier]) in builder.nodes:
            raise InputError(f"The node {node.identifier} is declared twice.", line=node.line)
        builder.add_node(name, node.line)
        position = f"{node.attributes.get('x')},{node.attributes.get('y')}"
        builder.add_known_attributes(name, {"pos": position, **node.attributes}, node.line)
    builder.ignored_keys.pop("shape_type", None)
    messages += describe_ignored_attributes(builder.ignored_keys)
    for link in links:
        _validate_link(link, names, allow_ambiguity=allow_ambiguity)
        builder.add_link(names[link.source], _get_operator(link), names[link.target], link.line)
    if "pdag" in classes:
        builder.kind = PDAG_KIND
    elif not (is_directed or builder.arcs or builder.bidirected):
        builder.kind = UNDIRECTED_KIND
    return ReadResult.from_builder(builder, messages)


def _resolve_names(nodes: Sequence[Node]) -> tuple[dict[str, str], list[InlineContent]]:
    """Return each node's name, and messages: its label if identifiers are serial numbers."""
    identifiers = {node.identifier: node.identifier for node in nodes}
    is_numbered = all(map(_SERIAL_NUMBER.fullmatch, identifiers))
    messages: list[InlineContent] = []
    for key in ("name", "label", "Label"):
        names = {
            node.identifier: " ".join(node.attributes.get(key, "").split()) or node.identifier
            for node in nodes
        }
        if names == identifiers:
            continue
        if is_numbered and len(set(names.values())) == len(names):
            return names, [f"The nodes are only numbered, so they are named by their {key}s."]
        cause = f", because two have the same {key}" if is_numbered else f", not by their {key}s"
        messages = [f"The nodes are named by their identifiers{cause}."]
    return identifiers, messages


def _validate_link(link: Link, names: Mapping[str, str], *, allow_ambiguity: bool) -> None:
    for identifier in (link.source, link.target):
        if identifier not in names:
            message = f"A link ends at {identifier!r}, which is a group or is not declared."
            raise InputError(message, line=link.line)
    if allow_ambiguity or not link.attributes:
        return
    subject = f"The link from {names[link.source]} to {names[link.target]}"
    if is_zero(link.attributes.get("weight", "")):
        raise InputError(
            f"{subject} has the weight 0, which may mean that it is absent. Remove it, or name "
            "the format with `as` to keep it.",
            line=link.line,
        )
    for key, value in link.attributes.items():
        if key.lower() in _LINK_TYPE_KEYS and is_other_link_kind(value):
            raise InputError(
                f"{subject} has the {key} {value}. Write directed, undirected or bidirected, or "
                "name the format with `as` to ignore it.",
                line=link.line,
            )


def _get_operator(link: Link) -> str:
    attributes = {key.lower(): value.strip().lower() for key, value in link.attributes.items()}
    if attributes.get("bidirected") in ("true", "1"):
        return "<->"
    for key in _LINK_TYPE_KEYS:
        # A lone dash or angle bracket is more likely the sign of an effect.
        if len(value := attributes.get(key, "")) > 1 and is_link_operator(value):
            return value
    if is_zero(attributes.get("directed", "")):
        return "--"
    return _OPERATOR_BY_DIRECTION.get(attributes.get("dir", ""), link.operator)

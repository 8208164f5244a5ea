"""The part of pygraphviz's interface that `render` uses, on the JavaScript build of Graphviz."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from semigraphoid.workbench.browser.host import call_library
from semigraphoid.workbench.capabilities import BINARY_FILES, UnsupportedError


class Element(str):
    """A node or an edge. A node equals its name, and an unset attribute in `attr` is empty."""

    attr: defaultdict[str, Any]

    @staticmethod
    def from_attributes(name: object, attributes: dict[str, Any]) -> Element:
        """Return the element `name` with `attributes`."""
        element = Element(name)
        element.attr = defaultdict(str, attributes)
        return element


class AGraph:
    """A graph that `layout` lays out and renders in one call."""

    def __init__(self, **options: object) -> None:
        self._options = options
        self.graph_attr: dict[str, Any] = {}
        self.node_attr: dict[str, Any] = {}
        self.edge_attr: dict[str, Any] = {}
        self._nodes: dict[str, Element] = {}
        self._edges: list[tuple[str, str, Element]] = []
        self._svg = ""

    def add_node(self, name: object, **attributes: object) -> None:
        self._nodes[str(name)] = Element.from_attributes(name, attributes)

    def add_edge(self, tail: object, head: object, **attributes: object) -> None:
        self._edges.append((str(tail), str(head), Element.from_attributes("", attributes)))

    def add_edges_from(self, pairs: Iterable[tuple[object, object]]) -> None:
        for tail, head in pairs:
            self.add_edge(tail, head)

    def get_node(self, name: object) -> Element:
        return self._nodes[str(name)]

    def nodes(self) -> list[Element]:
        return list(self._nodes.values())

    def edges(self) -> list[Element]:
        return [edge for _, _, edge in self._edges]

    def layout(self, prog: str) -> None:
        graph = {
            **self._options,
            "graphAttributes": self.graph_attr,
            "nodeAttributes": self.node_attr,
            "edgeAttributes": self.edge_attr,
            "nodes": [
                {"name": node, "attributes": _encode_label(node.attr)} for node in self.nodes()
            ],
            "edges": [
                {"tail": tail, "head": head, "attributes": edge.attr}
                for tail, head, edge in self._edges
            ],
        }
        output = call_library("graphviz", {"graph": graph, "engine": prog})
        self._svg, layout = output["svg"], output["layout"]
        self.graph_attr["bb"] = layout["bb"]
        for attributes in layout.get("objects", ()):
            self._nodes[attributes["name"]].attr.update(attributes)
        self._edges = [
            (str(edge["tail"]), str(edge["head"]), Element.from_attributes("", edge))
            for edge in layout.get("edges", ())
        ]

    def draw(self, format: str) -> bytes:
        if format != "svg":
            raise UnsupportedError(BINARY_FILES)
        return self._svg.encode()


def _encode_label(attributes: dict[str, Any]) -> dict[str, Any]:
    """Return `attributes` with a label `<…>`, pygraphviz's HTML-like form, as viz.js takes it."""
    label = attributes.get("label", "")
    return {**attributes, "label": {"html": label[1:-1]}} if label[:1] == "<" else attributes

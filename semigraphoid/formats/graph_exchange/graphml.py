"""Reads GraphML, with yEd's labels, arrows and groups.

networkx decodes the attributes. Its graph is not used: it refuses a mix of directed and undirected
edges, ignores yEd's arrows, and silently drops nested graphs.
"""

from typing import Any, cast
from xml.etree.ElementTree import Element

from networkx import NetworkXError
from networkx.readwrite.graphml import GraphMLReader

from semigraphoid.core.limits import check_deadline
from semigraphoid.formats.graph_exchange.attributed_graph import (
    Link,
    Node,
    build_result,
    resolve_arrowheads,
)
from semigraphoid.formats.read_result import ReadResult
from semigraphoid.formats.xml_document import XmlDocument

_NAMESPACE = "{http://graphml.graphdrawing.org/xmlns}"
_OPERATOR_BY_DIRECTED = {"true": "->", "1": "->", "false": "--", "0": "--"}
_OPERATOR_BY_EDGE_DEFAULT = {"directed": "->", "undirected": "--"}


def read_graphml(text: str, *, allow_ambiguity: bool) -> ReadResult:
    """Return the graph of `text`, with nested graphs flattened."""
    document = XmlDocument(text, "graphml")
    # Old files have another namespace, and handwritten ones have none.
    namespace = "".join(document.root.tag.rpartition("}")[:2])
    for element in document.root.iter() if namespace != _NAMESPACE else ():
        if "}" not in (name := element.tag.removeprefix(namespace)):
            element.tag = _NAMESPACE + name
    graphs = document.root.findall(f"{_NAMESPACE}graph")
    if len(graphs) != 1:
        message = f"Expected one <graph>, but found {len(graphs)}."
        raise document.create_error(message, document.root)
    collector = _GraphCollector(document)
    collector.add_graph(graphs[0], None)
    return build_result(
        collector.nodes,
        collector.links,
        collector.decode_attributes(graphs[0], "graph").get("class", ""),
        is_directed=graphs[0].get("edgedefault") != "undirected",
        allow_ambiguity=allow_ambiguity,
    )


class _GraphCollector:
    def __init__(self, document: XmlDocument) -> None:
        self.document = document
        self.nodes: list[Node] = []
        self.links: list[Link] = []
        for key in document.root.findall(f"{_NAMESPACE}key"):
            key.set("attr.type", "string")
            key.attrib.setdefault("attr.name", key.get("id", ""))
            for default in key:
                default.text = default.text or ""
        # These methods of networkx have no type annotations.
        self._reader = cast("Any", GraphMLReader())
        self._keys, defaults = self._reader.find_graphml_keys(document.root)
        self._defaults = {
            domain: {
                self._keys[key]["name"]: value.strip()
                for key, value in defaults.items()
                if self._keys[key]["for"] in (domain, "all", None)
            }
            for domain in ("graph", "node", "edge")
        }

    def add_graph(self, graph: Element, inherited_operator: str | None) -> None:
        operator = _OPERATOR_BY_EDGE_DEFAULT.get(graph.get("edgedefault", ""), inherited_operator)
        for element in graph:
            check_deadline()
            tag = element.tag.removeprefix(_NAMESPACE)
            if tag == "node":
                self._add_node(element, operator)
            elif tag == "edge":
                self._add_link(element, operator)
            elif tag not in ("data", "desc"):
                raise self.document.create_error(f"<{tag}> is not supported in a graph.", element)

    def decode_attributes(self, element: Element, domain: str) -> dict[str, str]:
        try:
            values = self._reader.decode_data_elements(self._keys, element)
        except NetworkXError as error:
            raise self.document.create_error(f"{error}.", element) from None
        return self._defaults[domain] | {key: (text or "").strip() for key, text in values.items()}

    def _add_node(self, element: Element, operator: str | None) -> None:
        attributes = self.decode_attributes(element, "node")
        if len(element) and not attributes.get("label"):
            attributes["label"] = _find_label(element)
        subgraphs = element.findall(f"{_NAMESPACE}graph")
        line = self.document.get_line(element)
        self.nodes.append(Node(element.get("id", ""), attributes, line, bool(subgraphs)))
        for subgraph in subgraphs:
            self.add_graph(subgraph, operator)

    def _add_link(self, element: Element, operator: str | None) -> None:
        if "directed" in element.attrib:
            operator = _OPERATOR_BY_DIRECTED.get(element.attrib["directed"].lower())
        if len(element) and (arrows := element.find(".//{*}Arrows")) is not None:
            operator = resolve_arrowheads(*(arrows.get(k, "none") for k in ("source", "target")))
        if operator is None:
            raise self.document.create_error(
                'This edge has no direction. Set edgedefault="directed" or "undirected" on the '
                'graph, or directed="true" or "false" on the edge.',
                element,
            )
        source, target = element.get("source", ""), element.get("target", "")
        attributes, line = self.decode_attributes(element, "edge"), self.document.get_line(element)
        self.links.append(Link(source, operator, target, attributes, line))


def _find_label(node: Element) -> str:
    """Return the first non-blank label in yEd's other node styles, or in yEd Live's markup."""
    for element in node.iterfind(f"{_NAMESPACE}data//*"):
        is_label = element.tag.endswith(("}NodeLabel", "}Label", "}Label.Text"))
        if is_label and (label := element.get("Text") or (element.text or "").strip()):
            return label
    return ""

"""Graphs from and to networkx.

An undirected graph is a `Graph`, and a DAG a `DiGraph`. A partly directed graph is a `DiGraph` with
each edge as two opposite arcs. A marked node has an attribute such as `latent=True` or
`selected=True`. The graph's attribute `graph_type` declares a MAG or a PAG, and `bidirected` lists
the pairs that `<->` joins. Each such pair also gets the latent parent `("<->", a, b)`, so that
networkx's d-separation agrees with ours.
"""

from collections import Counter
from typing import Any

lazy import networkx as nx

from semigraphoid.core.errors import ArgumentTypeError, InputError
from semigraphoid.graphs.attributes import NODE_MARKS
from semigraphoid.graphs.kinds import DAG_KIND, UNDIRECTED_KIND, GraphKind
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.traversal import reverse_pairs


def to_networkx(graph: MixedGraph) -> Any:
    """Return `graph` as a networkx `Graph` or `DiGraph`."""
    directed = graph.kind.is_directed
    result: Any = nx.DiGraph() if directed else nx.Graph()
    result.add_nodes_from(graph.nodes)
    for mark, nodes in graph.marks.items():
        nx.set_node_attributes(result, dict.fromkeys(nodes, True), mark)
    result.add_edges_from(
        (*graph.arcs, *graph.edges, *(reverse_pairs(graph.edges) if directed else ()))
    )
    if graph.bidirected:
        result.graph["bidirected"] = list(graph.bidirected)
        for pair in graph.bidirected:
            result.add_node(parent := ("<->", *pair), latent=True)
            result.add_edges_from((parent, node) for node in pair)
    if graph.graph_type:
        result.graph["graph_type"] = graph.graph_type
    return result


def parse_networkx(source: Any, kind: GraphKind | None) -> dict[str, Any]:
    """Return the arguments of `build_graph` for the networkx graph `source`.

    If `kind` is None, it is a DAG or an undirected graph according to `source.is_directed()`.
    """
    if not isinstance(source, nx.Graph):
        raise ArgumentTypeError(f"Expected a networkx graph, not a {type(source).__name__}.")
    kind = kind or (DAG_KIND if source.is_directed() else UNDIRECTED_KIND)
    bidirected = source.graph.get("bidirected", ())
    if bidirected:
        source = nx.restricted_view(source, [("<->", *pair) for pair in bidirected], [])
    nodes = list(map(str, source))
    if duplicates := [name for name, count in Counter(nodes).items() if count > 1]:
        raise InputError(f"Two different nodes would both be named {duplicates[0]}. Relabel one.")
    marks: dict[str, Any] = {
        mark: [node for node, is_marked in source.nodes(data=mark) if is_marked]
        for mark in NODE_MARKS
    }
    links = list(source.edges())
    named_links = [(str(a), str(b)) for a, b in links]
    has_arcs, has_edges = "arcs" in kind.link_types, "edges" in kind.link_types
    if not (has_edges or source.is_directed()):
        raise InputError("A DAG needs a directed graph. Use UndirectedGraph.from_networkx.")
    if bidirected and "bidirected" not in kind.link_types:
        raise InputError("Only a DAG can hold <->. Use DAG.from_networkx.")
    if source.is_directed() and not has_arcs:
        raise InputError(
            "This graph is directed. Use DAG.from_networkx, then skeleton() or moral()."
        )
    arguments = {"kind": kind, "nodes": nodes, "bidirected": bidirected, **marks}
    arguments["graph_type"] = source.graph.get("graph_type")
    if not has_edges:
        return arguments | {"arcs": named_links}
    links_by_type: dict[str, list[tuple[str, str]]] = {"arcs": [], "edges": []}
    for (a, b), named_link in zip(links, named_links, strict=True):
        links_by_type["edges" if source.has_edge(b, a) else "arcs"].append(named_link)
    return arguments | links_by_type

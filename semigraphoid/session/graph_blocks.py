"""Builds the graph that a block in a script describes."""

from collections.abc import Container
from itertools import filterfalse

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import fold_name, quote_name
from semigraphoid.graphs.kinds import (
    ARROW_BY_LINK_TYPE,
    KIND_BY_KEYWORD,
    PDAG_KIND,
    GraphKind,
    infer_graph_kind,
)
from semigraphoid.graphs.model import Graph, build_graph
from semigraphoid.language.command import GraphBlock
from semigraphoid.language.script import parse_script
from semigraphoid.notation.related_names import describe_variation

_LINK_NOUNS = {"arcs": "arc", "edges": "undirected edge", "bidirected": "bidirected edge"}


def build_block_graph(kind: GraphKind, block: GraphBlock) -> Graph:
    """Return the graph of `block`. Raise `InputError` for a link that `kind` does not allow."""
    if link_type := kind.find_unsupported_link_type(block):
        endpoints = map(quote_name, getattr(block, link_type)[0])
        link = f" {ARROW_BY_LINK_TYPE[link_type]} ".join(endpoints)
        keywords = sorted(
            f"`{keyword}`"
            for keyword, other_kind in KIND_BY_KEYWORD.items()
            if link_type in other_kind.link_types
        )
        raise InputError(
            f"A {kind.keyword} has no {_LINK_NOUNS[link_type]} such as {link}. "
            f"Use {' or '.join(keywords)}."
        )
    return build_graph(
        kind,
        block.nodes,
        arcs=block.arcs,
        edges=block.edges,
        bidirected=block.bidirected,
        graph_type=block.graph_type,
        positions=dict(block.positions),
        **block.marks,
    )


def reject_variant_names(block: GraphBlock, known_names: Container[str] = ()) -> None:
    """Raise `InputError` for unquoted nodes with one `fold_name`, unless both are known."""
    node_by_folded_name: dict[str, str] = {}
    for node in filterfalse(set(block.quoted_nodes).__contains__, block.nodes):
        other = node_by_folded_name.setdefault(fold_name(node), node)
        if other != node and not (other in known_names and node in known_names):
            raise InputError(
                f"The nodes {other} and {node} differ only in {describe_variation(other, node)}. "
                f'For one node, use one spelling; for two nodes, write "{other}" and "{node}" in '
                "quotes."
            )


def parse_graph(text: str, kind: GraphKind | None) -> Graph:
    """Parse `text`, the inside of a graph block. Without `kind`, its links decide the kind."""
    try:
        commands = parse_script(f"{(kind or PDAG_KIND).keyword} G {{\n" + text + "\n}")
    except InputError as error:
        error.line = error.line and error.line - 1
        raise
    if len(commands) != 1:
        raise InputError("Write only what stands between a graph's braces, such as A -> B <- C.")
    _, block = commands[0].arguments
    reject_variant_names(block)
    return build_block_graph(kind or infer_graph_kind(block), block)

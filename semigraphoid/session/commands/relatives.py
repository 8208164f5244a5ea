"""Relatives of a node"""

from semigraphoid.answers.answer import Answer
from semigraphoid.session.context import Context
from semigraphoid.session.registry import command
from semigraphoid.session.statements import resolve_variable_name

_EXAMPLE_DAG = "dag G { A -> B -> C <- D; C -> E }\n"


@command("parents", "parents X in G", _EXAMPLE_DAG + "parents C in G")
def handle_parents(context: Context, node: str, name: str | None) -> Answer:
    """The nodes with an arc into X."""
    return _get_relatives(context, node, name, "parents")


@command("children", "children X in G", _EXAMPLE_DAG + "children C in G")
def handle_children(context: Context, node: str, name: str | None) -> Answer:
    """The nodes with an arc from X."""
    return _get_relatives(context, node, name, "children")


@command("ancestors", "ancestors X in G", _EXAMPLE_DAG + "ancestors C in G")
def handle_ancestors(context: Context, node: str, name: str | None) -> Answer:
    """The other nodes with a directed path to X."""
    return _get_relatives(context, node, name, "ancestors")


@command("descendants", "descendants X in G", _EXAMPLE_DAG + "descendants B in G")
def handle_descendants(context: Context, node: str, name: str | None) -> Answer:
    """The other nodes with a directed path from X."""
    return _get_relatives(context, node, name, "descendants")


@command("nondescendants", "nondescendants X in G", _EXAMPLE_DAG + "nondescendants B in G")
def handle_nondescendants(context: Context, node: str, name: str | None) -> Answer:
    """The other nodes without a directed path from X. They include its parents."""
    return _get_relatives(context, node, name, "non-descendants")


@command("neighbours", "neighbours X in G", _EXAMPLE_DAG + "neighbours C in G")
def handle_neighbours(context: Context, node: str, name: str | None) -> Answer:
    """The nodes that a link of any kind joins to X."""
    return _get_relatives(context, node, name, "neighbours")


def _get_relatives(context: Context, node: str, name: str | None, relation: str) -> Answer:
    graph = context.models.get_graph(name)
    return graph.relatives(resolve_variable_name(node, graph), relation)

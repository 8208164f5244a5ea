"""Validates the arguments of questions about a graph. Every failure is an `InputError`."""

from semigraphoid.core.errors import InputError, require_known_names
from semigraphoid.core.names import Names, NamesLike, quote_name, sort_names, to_name_set
from semigraphoid.core.statement import Statement
from semigraphoid.graphs.mixed_graph import MixedGraph
lazy from semigraphoid.graphs.separation.constrained_separators import SetConstraints
lazy from semigraphoid.graphs.separation.maximal_ancestral import (
    find_almost_directed_cycle,
    find_inseparable_pair,
)


def require_nodes(graph: MixedGraph, names: NamesLike) -> Names:
    """Return `names` as a set, provided that each is a node of `graph`."""
    if not (names := to_name_set(names)) <= graph.node_set:
        require_known_names(names, graph.node_set, "node")
    return names


def require_observed(graph: MixedGraph, names: NamesLike) -> Names:
    """Return `names` as a set, provided that each is a node that is not latent."""
    if latent := (names := require_nodes(graph, names)) & graph.latent:
        raise InputError(
            f"{_quote_first(latent)} is latent, and only observed nodes can be used here."
        )
    return names


def require_unselected(graph: MixedGraph, names: NamesLike) -> Names:
    """Return `names` as a set, provided that each is a node that is not selected."""
    if selected := (names := require_nodes(graph, names)) & graph.selected:
        raise InputError(
            f"{_quote_first(selected)} is selected, so it is given in every question "
            "and can appear only in the condition."
        )
    return names


def build_condition(graph: MixedGraph, given: NamesLike) -> Names:
    """Return the observed nodes `given` together with the selected nodes of `graph`."""
    return require_observed(graph, given) | graph.selected


def validate_sides(graph: MixedGraph, x: NamesLike, y: NamesLike) -> tuple[Names, Names]:
    """Return `x` and `y` as disjoint, non-empty sets of variables of `graph`."""
    x, y = require_observed(graph, x), require_observed(graph, y)
    if graph.selected or not x.isdisjoint(y):
        # `Statement` rejects sides that overlap.
        require_unselected(graph, Statement(x=x, y=y).variables)
    if not (x and y):
        raise InputError("Each side needs at least one node.")
    return x, y


def validate_adjustment_query(
    graph: MixedGraph, exposures: NamesLike | None, outcomes: NamesLike | None
) -> tuple[Names, Names]:
    """Return `exposures` and `outcomes`, by default the marked nodes, if the criterion applies."""
    require_directed(graph, "adjust")
    graph.require_consistent()
    reject_deterministic_nodes(
        graph, "adjust", "a set that determines the exposure leaves no effect to estimate"
    )
    if graph.graph_type:
        _require_maximal_ancestral(graph, graph.graph_type.upper())
    if (exposures is None and not graph.exposure) or (outcomes is None and not graph.outcome):
        raise InputError(
            "`adjust` needs an exposure and an outcome. Write `adjust X -> Y`, or mark the "
            "nodes in the graph: `X [exposure]; Y [outcome]`."
        )
    exposures = graph.exposure if exposures is None else exposures
    outcomes = graph.outcome if outcomes is None else outcomes
    return validate_sides(graph, exposures, outcomes)


def _require_maximal_ancestral(graph: MixedGraph, type_name: str) -> None:
    """Raise `InputError` unless the criterion for MAGs applies to `graph`."""
    if graph.selected or graph.edges:
        raise InputError(
            f"`adjust` does not support a {type_name} with a selected node or an undirected edge: "
            f"the criterion for a {type_name} assumes that there is no selection."
        )
    if pair := find_almost_directed_cycle(graph):
        cause = "{0} <-> {1}, although {0} is an ancestor of {1}"
    elif pair := find_inseparable_pair(graph):
        cause = "no set separates {0} and {1}, although they are not adjacent"
    else:
        return
    raise InputError(
        f"The graph is declared a {type_name} and is not one: "
        f"{cause.format(*map(quote_name, pair))}. If every confounder is drawn, call it a dag."
    )


def build_set_constraints(
    graph: MixedGraph, ends: Names, required: NamesLike, excluded: NamesLike, lists_all: bool
) -> SetConstraints:
    """Validate the `required` and `excluded` nodes of a search for sets that separate `ends`."""
    required, excluded = require_observed(graph, required), require_unselected(graph, excluded)
    if overlap := required & ends:
        raise InputError(
            f"{_quote_first(overlap)} is on a side of the question, so no set can contain it."
        )
    if overlap := required & excluded:
        raise InputError(f"{_quote_first(overlap)} cannot be both required and excluded.")
    return SetConstraints(required, excluded, lists_all)


def require_directed(graph: MixedGraph, command: str) -> None:
    """Raise an error that names `command` if `graph` is an undirected graph."""
    if not graph.kind.is_directed:
        raise InputError(f"`{command}` needs arcs: an undirected graph tells no cause from effect.")


def require_oriented(graph: MixedGraph, command: str) -> None:
    """Raise an error that names `command` if `graph` has an undirected edge, or no arcs at all."""
    require_directed(graph, command)
    if graph.edges:
        edge = " -- ".join(map(quote_name, graph.edges[0]))
        raise InputError(
            f"`{command}` depends on the direction of {edge}, which this graph leaves open. "
            "`members` lists the DAGs that it stands for."
        )


def reject_selection(graph: MixedGraph, command: str, reason: str) -> None:
    """Raise an error that names `command` and `reason` if `graph` has a selected node."""
    if graph.selected:
        name = _quote_first(graph.selected)
        raise InputError(
            f"`{command}` does not support selection, and {name} is selected: {reason}."
        )


def reject_hidden_nodes(graph: MixedGraph, command: str, reason: str) -> None:
    """Raise an error that names `command` and `reason` if `graph.has_hidden`."""
    reject_selection(graph, command, reason)
    if graph.latent:
        cause = f"{_quote_first(graph.latent)} is latent"
    elif graph.bidirected:
        cause = " <-> ".join(map(quote_name, graph.bidirected[0])) + " stands for a latent cause"
    else:
        return
    raise InputError(f"`{command}` needs every node to be observed, but {cause}: {reason}.")


def reject_deterministic_nodes(graph: MixedGraph, command: str, reason: str) -> None:
    """Raise an error that names `command` and `reason` if `graph` has a deterministic node."""
    if graph.deterministic:
        raise InputError(
            f"`{command}` does not support the deterministic node "
            f"{_quote_first(graph.deterministic)}: {reason}."
        )


def _quote_first(names: Names) -> str:
    return quote_name(sort_names(names)[0])

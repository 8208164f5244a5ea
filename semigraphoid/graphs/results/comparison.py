"""The answers to `classify` and `equivalent` for a graph, with fast paths for two graphs."""

from typing import TypeGuard

from semigraphoid.document import Walk
from semigraphoid.graphs.comparison import (
    are_markov_equivalent,
    find_graph_containment_violation,
    find_markov_difference,
    find_removable_link,
)
from semigraphoid.graphs.separation_model import SeparationModel
from semigraphoid.model import Backend, IndependenceModel, Model, RedundantLink
from semigraphoid.model.containment import require_same_variables
from semigraphoid.model.results.comparison import Classification, Equivalence
lazy from semigraphoid.graphs.results.equivalence_criterion import (
    GraphEquivalence,
    has_textbook_criterion,
)


def classify_graph(graph: SeparationModel, model: Model, backend: Backend | None) -> Classification:
    """Return which kinds of map `graph` is of `model`."""
    if backend is not None or not _are_fully_observed_graphs(model, graph):
        return Classification.from_models(graph, model, backend)
    only_in_graph = only_in_model = redundant_link = None
    require_same_variables(graph, model)
    if not are_markov_equivalent(graph, model):
        only_in_graph = find_graph_containment_violation(graph, model)
        only_in_model = find_graph_containment_violation(model, graph)
        redundant_link = None if only_in_graph else find_redundant_link(graph, model)
    names = ("the graph", "the model")
    return Classification(graph, model, only_in_graph, only_in_model, names, redundant_link)


def decide_equivalence(first: SeparationModel, second: Model) -> Equivalence:
    """Return whether both have the same statements; in near-linear time for observed graphs."""
    if not _are_fully_observed_graphs(second, first):
        return Equivalence.from_models(first, second)
    require_same_variables(first, second)
    result_type = GraphEquivalence if has_textbook_criterion(first, second) else Equivalence
    return result_type(first, second, *find_markov_difference(first, second))


def find_redundant_link(graph: SeparationModel, model: IndependenceModel) -> RedundantLink | None:
    """Return a link without which `graph` is still an I-map of `model`, if there is one."""
    if (link := find_removable_link(graph, model)) is None:
        return None
    return RedundantLink(Walk(link.nodes, (link.arrow,)), link.statement)


def _are_fully_observed_graphs(model: Model, graph: SeparationModel) -> TypeGuard[SeparationModel]:
    return (
        isinstance(model, SeparationModel)
        and graph.has_only_ordinary_nodes
        and model.has_only_ordinary_nodes
    )

"""The public functions `find`, `isomorph` and `isomorphic`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from semigraphoid.core.errors import EvidenceError, InputError, format_suggestion
from semigraphoid.core.limits import suppress_size_limit_error
from semigraphoid.core.names import to_name_tuple
from semigraphoid.graphs.kinds import ADMG_KIND, GraphKind
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.model import Backend, Model
from semigraphoid.util.arguments import explain_wrong_arguments, require_ordered
lazy from semigraphoid.graphs.isomorphism import find_isomorphism
lazy from semigraphoid.maps.constraints import (
    Constraint,
    ConstraintSet,
    Link,
    LinkConstraint,
    OrderConstraint,
)
lazy from semigraphoid.maps.kinds import STRATEGIES_BY_KIND
lazy from semigraphoid.maps.problem import MAX_SMALL_NODE_COUNT, MapProblem, MapType
lazy from semigraphoid.maps.results.isomorph import Isomorph
lazy from semigraphoid.maps.results.isomorphism import Isomorphism
lazy from semigraphoid.maps.results.maps import Maps
lazy from semigraphoid.maps.target import MapTarget
lazy from semigraphoid.reasoning.closure.markov_basis import recognise_markov_basis
lazy from semigraphoid.reasoning.model import Relation

MAX_VARIABLES_FOR_MIXED_MAP_HINT = 100


@explain_wrong_arguments
def find(
    model: Model,
    what: str,
    kind: str,
    *,
    all: bool = False,
    order: Iterable[str] | None = None,
    required: Iterable[Link] = (),
    forbidden: Iterable[Link] = (),
    up_to_equivalence: bool = False,
    backend: Backend | None = None,
) -> Maps:
    """Return one graph of the type `what`, or lazily `all` of them, always in the same order.

    `what` is "imap", "dmap", "pmap", "minimal imap", "smallest imap", "maximal dmap" or "model".
    A model honours a relation's assumed independences and dependences, and is free otherwise.
    Anything but a relation leaves nothing open, so its models are its perfect maps.

    `kind` is "dag", "undirected" or, for "pmap" and "model", "admg": a DAG that may have `<->`.

    A link is `(a, "->", b)`, `(a, "<->", b)`, `(a, "<-", b)`, or `(a, "--", b)` for adjacent.
    `order` forbids backward arcs between the variables that it names, and leaves the others free.

    Constraints do not change what minimal and maximal mean: no proper subgraph is an I-map, and
    no proper supergraph a D-map, whether or not it would meet them. The smallest I-maps have the
    fewest links among those that meet them.

    With a `backend` the solver does the search even where a theorem gives the answer.
    """
    graph_kind, variables = _parse_kind(kind), model.variable_set
    constraints: list[Constraint] = [
        LinkConstraint.from_link(link, present, variables, graph_kind)
        for links, present in ((required, True), (forbidden, False))
        for link in links
    ]
    if order is not None and (order := to_name_tuple(require_ordered(order, "order"))):
        constraints.append(OrderConstraint.from_names(order, variables, graph_kind))
    map_type, search_model = _parse_map_type(what, model), model.search_model
    if not STRATEGIES_BY_KIND[graph_kind].iter_imaps and what not in (MapType.PMAP, MapType.MODEL):
        raise InputError(f"For `{kind}`, `find` supports `pmap` and `model`, not `{what}`.")
    is_partial, forces_solver = map_type == MapType.MODEL, backend is not None
    if not (is_partial or forces_solver):
        search_model = _replace_markov_basis(search_model)
    target = MapTarget(search_model, is_partial)
    problem = MapProblem(
        target, map_type, graph_kind, ConstraintSet(constraints), up_to_equivalence, forces_solver
    )
    caveat = () if is_partial else model.get_caveat()
    return Maps(problem, all, caveat, model.get_scope_evidence())


@explain_wrong_arguments
def isomorph(model: Model, backend: Backend | None = None) -> Isomorph:
    """Return a perfect map of each kind, or facts that no graph of that kind can satisfy.

    If there is none of either kind, `admg` of the result is a perfect map with `<->`, if any.
    """
    dag, undirected = (
        find(model, "pmap", kind, backend=backend).cut(1) for kind in ("dag", "undirected")
    )
    mixed = None
    if not (dag or undirected) and len(model.variables) <= MAX_VARIABLES_FOR_MIXED_MAP_HINT:
        with suppress_size_limit_error():
            problem = replace(dag.problem, kind=ADMG_KIND, forces_solver=False)
            mixed = next(iter(Maps(problem, False, (), {})), None)
    return Isomorph(dag, undirected, mixed)


@explain_wrong_arguments
def isomorphic(first: MixedGraph, second: MixedGraph) -> Isomorphism:
    """Find a relabelling that keeps every link, its kind, and the marks that affect separation."""
    mapping = find_isomorphism(first, second)
    if mapping is not None:
        identity = {name: name for name in second.nodes}
        if _relabel_structure(first, mapping) != _relabel_structure(second, identity):
            raise EvidenceError("The relabelling does not turn one graph into the other.")
    return Isomorphism(first, second, mapping)


def _parse_kind(name: str) -> GraphKind:
    for kind in STRATEGIES_BY_KIND:
        if kind.name == name:
            return kind
    *names, last_name = (kind.name for kind in STRATEGIES_BY_KIND)
    raise InputError(f"The kinds of graph are {', '.join(names)} and {last_name}, not {name!r}.")


def _replace_markov_basis(model: Model) -> Model:
    """Return the DAG whose Markov statements `model` consists of, or else `model`."""
    if isinstance(model, Relation) and len(model.variables) > MAX_SMALL_NODE_COUNT:
        basis = recognise_markov_basis(model.premises)
        if basis and basis.dag.variable_set == model.variable_set:
            return basis.dag
    return model


def _parse_map_type(what: str, model: Model) -> MapType:
    map_type_names = [map_type.value for map_type in MapType]
    if what not in map_type_names:
        suggestion, choices = format_suggestion(what, map_type_names), ", ".join(map_type_names)
        raise InputError(f"Cannot find {what!r}.{suggestion} Choose one of: {choices}.")
    if what == MapType.MODEL:
        return MapType.MODEL if isinstance(model, Relation) else MapType.PMAP
    if not model.search_model.known_axioms.includes_semigraphoid:
        raise InputError("Maps need all the semigraphoid axioms. Use `axioms semigraphoid`.")
    return MapType(what)


def _relabel_structure(graph: MixedGraph, new_by_old: Mapping[str, str]) -> list[object]:
    """Return the nodes, marks and links of `graph` under the mapping `new_by_old`."""
    return [
        sorted(new_by_old[name] for name in graph.nodes),
        {new_by_old[name] for name in graph.latent},
        {new_by_old[name] for name in graph.selected},
        {new_by_old[name] for name in graph.deterministic},
        {(new_by_old[a], new_by_old[b]) for a, b in graph.arcs},
        {frozenset((new_by_old[a], new_by_old[b])) for a, b in graph.edges},
        {frozenset((new_by_old[a], new_by_old[b])) for a, b in graph.bidirected},
    ]

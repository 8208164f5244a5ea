"""Compares a graph with another model without listing statements.

Two DAGs are equivalent exactly when they have the same skeleton and v-structures (Verma and Pearl).
An I-map can lose the arc a -> b exactly when a is independent of b given b's other parents, and the
edge a -- b exactly when they are independent given each minimal separator that its loss creates.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import filterfalse, islice, product
from typing import NamedTuple

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Arrow, Pair
from semigraphoid.core.rules import Rule
from semigraphoid.core.statement import Statement
from semigraphoid.graphs.kinds import ARROW_BY_LINK_TYPE
from semigraphoid.graphs.separation.bit_parallel import (
    MAX_QUERIES_PER_SWEEP,
    compute_reachability_bits,
)
from semigraphoid.graphs.separation.minimal_separators import iter_minimal_separators
from semigraphoid.graphs.separation_model import SeparationModel
from semigraphoid.model import IndependenceModel
from semigraphoid.model.containment import find_containment_violation
lazy from semigraphoid.graphs.markov_properties import find_markov_blanket


class RemovableLink(NamedTuple):
    """A link that an I-map does not need, and the statement that justifies its removal."""

    nodes: Pair
    arrow: Arrow
    statement: Statement


def find_graph_containment_violation(
    inner: SeparationModel, outer: SeparationModel
) -> Statement | None:
    """Return a statement of `inner` that fails in `outer`. Neither may have hidden nodes.

    It runs one bit-parallel Bayes ball for each Markov statement of `inner`.
    """
    if pair := _find_skeleton_difference(inner, outer):
        return _find_pair_separation(inner, *pair)
    structure = inner.structure
    directed, parents, order = structure.directed, structure.parents, structure.order
    if not outer.structure.directed:
        return find_containment_violation(inner, outer) if directed else None
    if not (inner.edges or outer.edges) and outer.arc_and_edge_set <= inner.arc_and_edge_set:
        return None  # Deleting arcs keeps every separation.
    for first in range(0, len(order), MAX_QUERIES_PER_SWEEP):
        sources = order[first : first + MAX_QUERIES_PER_SWEEP]
        reached_bits = compute_reachability_bits(
            outer.structure, [(node, parents[node]) for node in sources]
        )
        for index, node in enumerate(order):
            # In a DAG, only the ordered statements of later nodes mention `node`.
            earlier = max(0, index + 1 - first) if directed else 0
            if violation_bits := reached_bits[node] >> earlier:
                source = sources[earlier + violation_bits.bit_length() - 1]
                return Statement(x=node, y=source, given=parents[source])
    return None


def find_markov_difference(
    first: SeparationModel, second: SeparationModel
) -> tuple[Statement | None, Statement | None]:
    """Return a statement of `first` alone and one of `second` alone; at most one is not None.

    Both are None if the graphs are Markov equivalent. Neither graph may have hidden nodes.
    """
    if (difference := _find_markov_difference_pair(first, second)) is None:
        return None, None
    graph, pair = difference
    statement = _find_pair_separation(graph, *pair)
    return (statement, None) if graph is first else (None, statement)


def are_markov_equivalent(first: SeparationModel, second: SeparationModel) -> bool:
    """Return whether `find_markov_difference` finds nothing, without computing a separator."""
    return _find_markov_difference_pair(first, second) is None


def _find_markov_difference_pair(
    first: SeparationModel, second: SeparationModel
) -> tuple[SeparationModel, Pair] | None:
    """Return one of the graphs, and two nodes that some set separates in it alone."""
    first.require_consistent()
    second.require_consistent()
    for find_difference in (_find_skeleton_difference, _find_v_structure_difference):
        for inner, outer in ((first, second), (second, first)):
            if pair := find_difference(inner, outer):
                return inner, pair
    return None


def _find_skeleton_difference(inner: SeparationModel, outer: SeparationModel) -> Pair | None:
    """Return two nodes that are adjacent only in `outer`."""
    return next(_filter_non_adjacent_pairs(outer.arcs + outer.edges, inner), None)


def _filter_non_adjacent_pairs(pairs: Iterable[Pair], model: IndependenceModel) -> Iterator[Pair]:
    """Yield `pairs`, except those that are inseparable because `model` is a graph linking them."""
    links = frozenset[Pair]()
    if isinstance(model, SeparationModel) and not model.deterministic:
        links = model.arc_and_edge_set
    return ((a, b) for a, b in filterfalse(links.__contains__, pairs) if (b, a) not in links)


def _find_v_structure_difference(inner: SeparationModel, outer: SeparationModel) -> Pair | None:
    """Return the ends of a v-structure that only `outer` has."""
    if not outer.structure.directed:
        return None
    for node, parents in outer.structure.parents.items():
        if len(parents) > 1:
            check_deadline()
            inner_parents = set(inner.structure.parents[node] if inner.structure.directed else ())
            for a in parents:
                if a not in inner_parents:
                    adjacent = {a, *outer.adjacent[a]}
                    for b in parents:
                        if b not in adjacent:
                            return a, b
    return None


def _find_pair_separation(graph: SeparationModel, a: str, b: str) -> Statement:
    return Statement(x=a, y=b, given=next(graph.iter_minimal_conditions(a, b)))


def find_removable_link(graph: SeparationModel, other: IndependenceModel) -> RemovableLink | None:
    """Return a link without which `graph` is still an I-map of `other`, if there is one."""
    if not graph.has_only_ordinary_nodes:
        candidates = _iter_redundant_links_with_hidden_nodes(graph, other)
    elif other is graph:
        return None
    elif graph.structure.directed:
        candidates = _iter_redundant_arcs(graph, other)
    else:
        candidates = _iter_redundant_edges(graph, other)
    return next(candidates, None)


def _iter_redundant_arcs(
    graph: SeparationModel, other: IndependenceModel
) -> Iterator[RemovableLink]:
    parents = graph.structure.parents
    arcs = ((parent, node) for node in parents for parent in parents[node])
    for parent, node in _filter_non_adjacent_pairs(arcs, other):
        check_deadline()
        statement = Statement(x=parent, y=node, given=frozenset(parents[node]) - {parent})
        if other.satisfies(statement):
            arrow: Arrow = "->" if (parent, node) in graph.arcs else "--"
            yield RemovableLink((parent, node), arrow, statement)


def _iter_redundant_edges(
    graph: SeparationModel, other: IndependenceModel
) -> Iterator[RemovableLink]:
    for a, b in _filter_non_adjacent_pairs(graph.edges, other):
        check_deadline()
        # Without the edge, a's other neighbours separate; under intersection no other set matters.
        statement = Statement(x=a, y=b, given=find_markov_blanket(graph.structure, a) - {b})
        if other.satisfies(statement) and (
            Rule.INTERSECTION in other.known_axioms
            or all(map(other.satisfies, _iter_separations_without_edge(graph, a, b)))
        ):
            yield RemovableLink((a, b), "--", statement)


def _iter_separations_without_edge(graph: SeparationModel, a: str, b: str) -> Iterator[Statement]:
    ends = {end: [node for node in graph.adjacent[end] if node not in (a, b)] for end in (a, b)}
    cut = replace(graph.structure, parents={**graph.adjacent, **ends})
    x, y = frozenset({a}), frozenset({b})
    return (Statement(x=x, y=y, given=given) for given in iter_minimal_separators(cut, x, y))


def _iter_redundant_links_with_hidden_nodes(
    graph: SeparationModel, other: IndependenceModel
) -> Iterator[RemovableLink]:
    """Yield each link whose deletion leaves an I-map of `other`.

    The statement is trivial if the deletion changes no separation.
    """
    representative = graph.representative
    links: dict[str, tuple[Pair, ...]] = {
        link_type: getattr(representative, link_type) for link_type in ARROW_BY_LINK_TYPE
    }
    for link_type, arrow in ARROW_BY_LINK_TYPE.items():
        pairs = links[link_type]
        for index, pair in enumerate(pairs):
            check_deadline()
            remaining_links = links | {link_type: pairs[:index] + pairs[index + 1 :]}
            subgraph = graph.derive(
                representative.kind, deterministic=graph.deterministic, **remaining_links
            )
            if (
                not _has_false_separation_at_link(subgraph, pair, other)
                and find_containment_violation(subgraph, other) is None
            ):
                statement = find_containment_violation(subgraph, graph) or Statement(x=(), y=())
                yield RemovableLink(pair, arrow, statement)


def _has_false_separation_at_link(
    graph: SeparationModel, pair: Pair, other: IndependenceModel
) -> bool:
    """Return whether `graph` separates variables at the deleted `pair` against `other`.

    This is a fast sufficient test that `graph` is not an I-map.
    """
    ends = (
        graph.variable_set.intersection(graph.adjacent[end] if end in graph.latent else [end])
        for end in pair
    )
    return any(
        not other.satisfies(Statement(x=a, y=b, given=given))
        for a, b in product(*ends)
        if a != b
        for given in islice(graph.iter_minimal_conditions(a, b), 1)
    )

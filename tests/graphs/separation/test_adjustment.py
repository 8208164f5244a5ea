"""Adjustment sets and constrained separators, against their definitions and against numbers."""

from fractions import Fraction
from itertools import combinations, product
from math import prod

import networkx as nx
import pytest
from hypothesis import given, settings

from semigraphoid import DAG, InputError
from tests.graphs.samples import (
    build_dag,
    build_reference,
    build_selected_pdag,
    enumerate_extensions,
    filter_minimal_sets,
    randoms,
    sample_dag,
    sample_graph,
    sample_pairs,
    sample_pdag,
    sample_query,
)
from tests.graphs.separation.test_minimal_separators import enumerate_adjustment_sets
from tests.oracles import is_separated, list_subsets, make_statement


def assert_listings_match(rng, ask, candidates, valid_sets):
    """Compare `ask` with `valid_sets`, without constraints and with random ones."""
    shuffled = rng.sample(sorted(candidates), len(candidates))
    for required, excluded in (([], []), (shuffled[:1], shuffled[1:2]), ([], shuffled[:2])):
        expected = {z for z in valid_sets if z.issuperset(required) and z.isdisjoint(excluded)}
        for lists_all, sets in ((True, expected), (False, filter_minimal_sets(expected))):
            actual = ask(all=lists_all, required=required, excluded=excluded)
            assert (set(actual), len(actual)) == (sets, len(sets))
            assert str(actual).startswith("No ") == (not sets)


def assert_adjustment_matches(rng, graph, x, y, valid_sets):
    candidates = graph.variable_set - x - y
    assert_listings_match(rng, lambda **o: graph.adjust(x, y, **o), candidates, valid_sets)
    for members in list_subsets(candidates):
        check = graph.check_adjustment(x, y, by=members)
        assert check.record()["answer"] == (members in valid_sets)
        assert ("is not an" in str(check)) != bool(check)


@given(randoms)
def test_constrained_separators(rng):
    graph = sample_graph(rng, 6)
    query, reference = sample_query(rng, graph), build_reference(graph)
    candidates = graph.variable_set - query.x - query.y
    valid_sets = {
        z
        for z in list_subsets(candidates)
        if is_separated(reference, make_statement(query.x, query.y, z))
    }
    assert_listings_match(
        rng, lambda **options: graph.separators(query.x, query.y, **options), candidates, valid_sets
    )


@given(randoms)
def test_adjustment_in_a_dag(rng):
    graph = sample_dag(rng, 6, hidden=True)
    query = sample_query(rng, graph)
    valid = enumerate_adjustment_sets(build_reference(graph), query.x, query.y, graph.variable_set)
    assert_adjustment_matches(rng, graph, query.x, query.y, valid)


@settings(max_examples=150)
@given(randoms)
def test_check_equals_listing_for_joint_effects_under_selection(rng):
    dag = sample_dag(rng, 8)
    names = rng.sample(dag.nodes, 8)
    x, y = names[: rng.randint(1, 3)], names[3 : rng.randint(4, 5)]
    graph = DAG(dag.arcs, dag.nodes, selected=names[5 : rng.randint(5, 6)])
    valid_sets = set(graph.adjust(x, y, all=True))
    for members in list_subsets(graph.variable_set - {*x, *y}):
        assert bool(graph.check_adjustment(x, y, by=members)) == (members in valid_sets)


@settings(max_examples=150)
@given(randoms)
def test_adjustment_in_a_pdag_is_valid_in_every_extension(rng):
    graph = sample_pdag(rng, 5)
    query = sample_query(rng, graph)
    members = (DAG(arcs, graph.nodes).to_networkx() for arcs in enumerate_extensions(graph))
    valid = (enumerate_adjustment_sets(m, query.x, query.y, graph.variable_set) for m in members)
    assert_adjustment_matches(rng, graph, query.x, query.y, set.intersection(*valid))


@settings(max_examples=150)
@given(randoms)
def test_selection_in_a_pdag_is_handled_as_in_every_extension(rng):
    graph = build_selected_pdag(rng)
    query = sample_query(rng, graph)
    members = (DAG(arcs, graph.nodes, selected="S") for arcs in enumerate_extensions(graph))
    valid = (set(member.adjust(query.x, query.y, all=True)) for member in members)
    assert_adjustment_matches(rng, graph, query.x, query.y, set.intersection(*valid))


def compute_weights(graph, tables, intervened=()):
    """Return the probability of each row of binary values, without the factors of `intervened`."""
    rows = (
        dict(zip(graph.nodes, v, strict=True)) for v in product((0, 1), repeat=len(graph.nodes))
    )
    factors = {node: sorted(graph.parents(node)) for node in graph.nodes if node not in intervened}
    return [
        (
            row,
            prod(abs(row[n] - tables[n, *map(row.get, parents)]) for n, parents in factors.items()),
        )
        for row in rows
    ]


def sum_weights(weights, event):
    return sum(weight for row, weight in weights if event.items() <= row.items())


@settings(max_examples=100)
@given(randoms)
def test_adjustment_under_selection_gives_the_population_effect(rng):
    nodes = list("ABCDS")
    graph = DAG(sample_pairs(rng, rng.sample(nodes, 5), 0.4), nodes, selected="S")
    tables = {
        (node, *values): Fraction(rng.randrange(1, 10**6), 10**6)
        for node in nodes
        for values in product((0, 1), repeat=len(graph.parents(node)))
    }
    x, y = frozenset(rng.choice(["A", "A", "AB"])), frozenset("D")
    observed = [(row, w) for row, w in compute_weights(graph, tables) if row["S"]]
    treatment = dict.fromkeys(x, 1)
    effect = sum_weights(compute_weights(graph, tables, x), {**treatment, "D": 1})

    def compute_adjusted_effect(members):
        strata = (dict(zip(members, v, strict=True)) for v in product((0, 1), repeat=len(members)))
        return sum(
            sum_weights(observed, {**z, **treatment, "D": 1})
            / sum_weights(observed, z | treatment)
            * sum_weights(observed, z)
            for z in strata
        ) / sum_weights(observed, {})

    subsets = list_subsets(graph.variable_set - x - y)
    valid_sets = {members for members in subsets if compute_adjusted_effect(members) == effect}
    assert_adjustment_matches(rng, graph, x, y, valid_sets)


def build_mag(dag):
    """Return the MAG of `dag` on its variables, by the definition."""
    reference = build_reference(dag)
    arcs, bidirected = set(), set()
    for a, b in combinations(dag.variables, 2):
        conditions = list_subsets(dag.variable_set - {a, b})
        if not any(is_separated(reference, make_statement(a, b, z)) for z in conditions):
            directed = {arc for arc in ((a, b), (b, a)) if nx.has_path(reference, *arc)}
            arcs |= directed
            bidirected |= set() if directed else {(a, b)}
    return DAG(arcs, dag.variables, bidirected, graph_type="mag")


@settings(max_examples=100)
@given(randoms)
def test_adjustment_in_a_mag_is_valid_in_every_dag_that_it_represents(rng):
    source = sample_dag(rng, 5, hidden=True)
    mag = build_mag(source)
    query = sample_query(rng, mag)
    # One hidden confounder of an arc suffices to invalidate a set (Zhang 2008).
    confounded = (DAG(mag.arcs, mag.nodes, [*mag.bidirected, arc]) for arc in mag.arcs)
    dags = [source, mag, *(dag for dag in confounded if build_mag(dag) == mag)]
    valid = (
        enumerate_adjustment_sets(build_reference(dag), query.x, query.y, mag.variable_set)
        for dag in dags
    )
    assert_adjustment_matches(rng, mag, query.x, query.y, set.intersection(*valid))


def test_arc_is_visible_through_a_collider_path():
    options = {"bidirected": [("B", "X")], "graph_type": "mag"}
    assert build_dag("AB BY XY", **options).adjust("X", "Y") == [{"B"}]
    assert "X -> Y starts a causal path and is not visible" in str(
        build_dag("BY XY", **options).adjust("X", "Y")
    )


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (build_dag("AB BD", bidirected=[("A", "D")], graph_type="mag"), "A is an ancestor of D"),
        (
            build_dag("BD CA", bidirected=[("A", "B"), ("B", "C"), ("C", "D")], graph_type="mag"),
            "no set separates",
        ),
        (build_dag("AD AS", selected="S", graph_type="pag"), "PAG with a selected node"),
        (build_dag("AD", deterministic="D"), "deterministic"),
    ],
)
def test_graph_outside_the_criterion_is_refused(graph, message):
    with pytest.raises(InputError, match=message):
        graph.check_adjustment("A", "D", by=())


@pytest.mark.parametrize(
    ("members", "reason", "key"),
    [
        ("M", "M is forbidden: it lies on the causal path X -> M -> Y.", "forbidden"),
        ("D", "D is forbidden: it descends by M -> D from the causal path", "forbidden"),
        ("X", "X is an exposure.", "forbidden"),
        ((), "The non-causal path X <- Z -> Y is open", "open_path"),
    ],
)
def test_check_names_its_reason(members, reason, key):
    graph = build_dag("ZX ZY XM MY MD", exposure="X", outcome="Y")
    check = graph.check_adjustment(by=members)
    assert reason in str(check)
    assert key in check.record()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"required": "X"}, "side of the question"),
        ({"required": "Z", "excluded": "Z"}, "both required and excluded"),
        ({"required": "U"}, "latent"),
        ({"excluded": "Q"}, "no node named Q"),
    ],
)
def test_invalid_constraints_are_rejected(options, message):
    with pytest.raises(InputError, match=message):
        build_dag("ZX ZY XY UY", latent="U").adjust("X", "Y", **options)

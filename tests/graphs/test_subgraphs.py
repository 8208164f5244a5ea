"""Mutilation, ancestral subgraphs, projection, the moral method and ordered Markov statements."""

from itertools import combinations, permutations

import networkx as nx
import pytest
from hypothesis import given

from semigraphoid import DAG, InputError, Relation, draw
from tests.graphs.samples import (
    build_dag,
    build_pdag,
    build_reference,
    build_selected_latent_dag,
    build_selected_pdag,
    build_undirected,
    enumerate_elementary,
    randoms,
    sample_dag,
    sample_pairs,
    sample_query,
)
from tests.oracles import is_separated, make_statement


def sample_hidden_dag(rng):
    return sample_dag(rng, 6, hidden=True) if rng.random() < 0.7 else build_selected_latent_dag(rng)


def sample_mixed_graph(rng):
    names = list("ABCDEF")
    return DAG(sample_pairs(rng, rng.sample(names, 6), 0.25), names, sample_pairs(rng, names, 0.3))


@given(randoms)
def test_mutilation_equals_arc_deletion_in_the_canonical_dag(rng):
    graph = sample_hidden_dag(rng)
    into, out_of = rng.sample(graph.nodes, 2), rng.sample(graph.nodes, 1)
    reference, mutilated = build_reference(graph), graph.mutilate(into, out_of)
    reference.remove_edges_from([*reference.in_edges(into), *reference.out_edges(out_of)])
    assert set(mutilated.arcs) == set(reference.subgraph(graph.nodes).edges)
    for query in (sample_query(rng, graph) for _ in range(10)):
        selected_query = make_statement(query.x, query.y, query.given | graph.selected)
        assert mutilated.holds(query) == is_separated(reference, selected_query)


def test_mutilation_keeps_only_intact_functions():
    graph = build_dag("AB BC CD", deterministic=["B", "C", "D"])
    assert graph.mutilate(into="B", out_of="C").deterministic == {"C"}


def test_mutilation_of_a_mag_keeps_a_possible_confounder():
    assert build_dag("XY", graph_type="mag").mutilate(out_of="X").bidirected == (("X", "Y"),)
    assert build_dag("ZX XY", graph_type="mag").mutilate(out_of="X").holds("X ⊥ Y")


@given(randoms)
def test_ancestral_subgraph_is_induced_by_the_ancestors(rng):
    graph = sample_hidden_dag(rng)
    names, reference = rng.sample(graph.nodes, 2), build_reference(graph)
    expected = {a for n in (*names, *graph.selected) for a in (n, *nx.ancestors(reference, n))}
    subgraph = graph.ancestral(names)
    assert subgraph.node_set == expected & graph.node_set
    assert enumerate_elementary(subgraph) == {
        (a, b, z) for a, b, z in enumerate_elementary(graph) if z | {a, b} <= expected
    }


@given(randoms)
def test_projection_has_the_links_of_the_definition(rng):
    graph = sample_hidden_dag(rng)
    onto = set(rng.sample(graph.variables, rng.randint(2, len(graph.variables))))
    projection, reference = graph.project(onto), build_reference(graph)
    retained = onto | graph.selected
    hidden = set(reference) - retained

    def has_hidden_path(a, b):
        return nx.has_path(reference.subgraph(hidden | {a, b}), a, b)

    assert set(projection.arcs) == {p for p in permutations(retained, 2) if has_hidden_path(*p)}
    assert sorted(map(sorted, projection.bidirected)) == [
        [a, b]
        for a, b in combinations(sorted(retained), 2)
        if any(has_hidden_path(u, a) and has_hidden_path(u, b) for u in hidden)
    ]
    assert all(set(a) & set(b) == {a[0]} for a, b in projection.added.bidirected.values())
    assert enumerate_elementary(projection) == {
        (a, b, z) for a, b, z in enumerate_elementary(graph) if z | {a, b} <= onto
    }
    assert graph.project().equivalent(graph)


def test_projection_shows_the_path_of_each_link():
    graph = build_dag("UA VB AW WC", bidirected=[("U", "V")], latent=["U", "V", "W"])
    text = str(graph.project())
    assert "for the path A <- U <-> V -> B" in text
    assert "for the path A -> W -> C" in text


@pytest.mark.parametrize("method", ["mutilate", "ancestral", "project"])
@pytest.mark.parametrize(
    ("graph", "message"),
    [(build_undirected("AB"), "needs arcs"), (build_pdag("", "AB"), "direction of A -- B")],
)
def test_unoriented_graph_is_refused(method, graph, message):
    with pytest.raises(InputError, match=message):
        getattr(graph, method)("A")


@pytest.mark.parametrize(
    ("method", "argument"), [("project", "A"), ("explain_by_moral_graph", "A ⊥ B")]
)
def test_deterministic_node_is_refused(method, argument):
    with pytest.raises(InputError, match="deterministic"):
        getattr(build_dag("AB", deterministic="B"), method)(argument)


@given(randoms)
def test_moral_method_equals_d_separation(rng):
    graph = rng.choice([sample_hidden_dag, sample_mixed_graph, build_selected_pdag])(rng)
    reference = build_reference(graph)
    for query in (sample_query(rng, graph) for _ in range(5)):
        answer = graph.explain_by_moral_graph(query)
        expected = is_separated(
            reference, make_statement(query.x, query.y, query.given | graph.selected)
        )
        assert (not answer.record()["moral_path"]) == expected
        assert ("No path joins the two sides" in str(answer)) == expected


def test_moral_method_is_drawn_in_three_panels(tmp_path):
    draw(build_dag("AC BC CD DE").explain_by_moral_graph("A ⊥ B | D"), tmp_path / "steps.svg")
    picture = (tmp_path / "steps.svg").read_text()
    assert all(caption in picture for caption in ("1. Ancestral", "2. Moral", "3. Connected"))
    assert (picture.count(">D<"), picture.count(">E<")) == (3, 0)


@given(randoms)
def test_ordered_markov_statements_generate_the_separations(rng):
    graph = sample_mixed_graph(rng)
    order = list(nx.lexicographical_topological_sort(build_reference(graph).subgraph(graph.nodes)))
    statements = list(graph.markov("ordered", order))
    closure = Relation(statements, variables=graph.nodes).iter_elementary_statements()
    assert {(*sorted(s.x | s.y), s.given) for s in closure} == enumerate_elementary(graph)
    assert graph.markov("ordered").find_violation(statements) is None
    assert not statements or graph.markov("ordered").find_violation([])

import random
from itertools import combinations, pairwise

import networkx as nx
import pytest
from hypothesis import given

from semigraphoid.core.errors import InputError
from semigraphoid.core.statement import Statement
from semigraphoid.graphs.model import DAG
from semigraphoid.graphs.separation import root_masks
from semigraphoid.graphs.separation.bit_parallel import decide_pairs_in_parallel
from semigraphoid.graphs.separation.index import build_separation_index
from semigraphoid.kernel.path import check_path
from tests.graphs import samples
from tests.graphs.samples import (
    build_dag,
    build_reference,
    parse_pairs,
    randoms,
    sample_graph,
    sample_query,
)
from tests.oracles import (
    is_separated,
    iter_all_dags,
    list_all_statements,
    list_subsets,
    make_statement,
)

EXAMPLE = build_dag("AC BC BE CF AD")


@given(randoms)
def test_separation_equals_networkx_and_shows_its_evidence(rng):
    graph = sample_graph(rng, rng.randint(2, 7))
    model = build_reference(graph)
    for statement in (sample_query(rng, graph) for _ in range(12)):
        explanation = graph.explain(statement)
        assert explanation.holds == is_separated(model, statement)
        assert graph.separated(statement.x, statement.y, statement.given) == explanation.holds
        record = explanation.record()
        if explanation.holds:
            trails = graph.paths(statement.x, statement.y, statement.given).iter_statuses()
            assert all(trail.blockers.keys() & set(record["blockers"]) for trail in trails)
        else:
            links = {kind: record["graph"][kind] for kind in ("arcs", "edges", "bidirected")}
            check_path(record["path"], statement, **links)
            assert "is open" in str(explanation)


@pytest.mark.slow
def test_every_statement_in_every_dag_on_four_nodes():
    for digraph in iter_all_dags("ABCD"):
        graph = DAG.from_networkx(digraph)
        assert all(graph.holds(s) == is_separated(digraph, s) for s in list_all_statements("ABCD"))


def sample_banded_dag(rng, size, span, max_parent_count):
    """Return a DAG in which each node's parents are among the `span` nodes before it."""
    arcs = [
        (f"V{parent}", f"V{node}")
        for node in range(1, size)
        for parent in rng.choices(
            range(max(0, node - span), node), k=rng.randint(1, max_parent_count)
        )
        if rng.random() < 0.98
    ]
    return DAG(arcs, rng.sample([f"V{node}" for node in range(size)], size))


def iter_mixed_queries(rng, graph, count):
    """Yield queries whose conditions are random sets, parents, blankets or consecutive nodes."""
    for _ in range(count):
        x, y, *condition = rng.sample(graph.nodes, rng.randint(2, 6))
        start = rng.randrange(len(graph.nodes) - 4)
        run = [f"V{node}" for node in range(start, start + 4)]
        extra_nodes = rng.choice([(), graph.parents(x), run, graph.blanket(y)])
        yield x, y, {*condition[: rng.randint(0, 4)], *extra_nodes} - {x, y}


def is_separated_in_moral_graph(digraph, x, y, condition):
    """Return Lauritzen's criterion, which is faster than `is_d_separator` on deep graphs."""
    ancestors = set().union(*nx.bfs_layers(digraph.reverse(copy=False), [x, y, *condition]))
    moral = nx.moral_graph(nx.DiGraph(digraph.subgraph(ancestors)))
    moral.remove_nodes_from(condition)
    return not nx.has_path(moral, x, y)


@pytest.mark.parametrize(("span", "most_parents"), [(1, 1), (3, 1), (2, 2), (4, 3), (90, 2)])
def test_index_search_and_sweep_equal_networkx(span, most_parents):
    rng = random.Random(span)
    graph = sample_banded_dag(rng, 110, span, most_parents)
    queries = list(iter_mixed_queries(rng, graph, 200))
    digraph = graph.to_networkx()
    expected = [is_separated_in_moral_graph(digraph, *query) for query in queries]
    index = build_separation_index(graph.structure)
    index_answers = [index.decide_pair(*query) for query in queries]
    assert all(
        actual in (None, expected_answer)
        for actual, expected_answer in zip(index_answers, expected, strict=True)
    )
    assert index_answers.count(None) < len(queries)
    assert decide_pairs_in_parallel(graph.structure, queries) == expected
    assert graph.separated_many(queries) == expected
    assert [graph.separated(*query) for query in queries] == expected


@pytest.mark.parametrize(("size", "width"), [(150, 150), (150, 16), (2_100, 2_100)])
def test_root_masks_in_small_components_agree_with_networkx(monkeypatch, size, width):
    monkeypatch.setattr(root_masks, "_MAX_TOTAL_BIT_COUNT", size * width)
    rng = random.Random(size)
    names = [f"V{node}" for node in range(size)]
    arcs = [(a, b) for i, b in enumerate(names) for a in names[i // 12 * 12 : i]]
    graph = DAG(rng.sample(arcs, size), names)
    reference, masks = graph.to_networkx(), root_masks.RootMasks(graph.structure)
    proof_count = 0
    for _ in range(200):
        start = rng.randrange(size - 30)
        x, y, *condition = rng.sample(names[start : start + 30], rng.randint(2, 5))
        part = reference.subgraph(names[max(0, start - 12) : start + 42]).copy()
        expected = is_separated(part, make_statement([x], [y], condition))
        is_proved = masks.proves_separation(x, y, set(condition))
        assert expected or not is_proved
        assert graph.separated(x, y, condition) == expected
        proof_count += is_proved
    assert proof_count > 100


def test_root_masks_leave_a_long_chain_of_colliders_to_the_search():
    colliders = [f"C{index}" for index in range(100)]
    graph = DAG([(f"R{i + step}", name) for i, name in enumerate(colliders) for step in (0, 1)])
    masks = root_masks.RootMasks(graph.structure)
    assert not masks.proves_separation("R0", "R100", colliders[-2::-1])
    assert graph.separated("R0", "R100", colliders[:-1])
    assert not graph.separated("R0", "R100", colliders)


@given(randoms)
def test_an_index_changes_no_answer_on_small_graphs(rng):
    graph = samples.sample_dag(rng, 6, hidden=True)
    graph.build_index()
    names, expected = set(graph.variables), samples.enumerate_elementary(graph)
    for a, b in combinations(sorted(names), 2):
        for condition in list_subsets(names - {a, b}):
            assert graph.separated(b, a, condition) == ((a, b, condition) in expected)


@given(randoms)
def test_many_queries_of_any_form_equal_single_ones(rng):
    graph = sample_graph(rng, 6)
    statements = [sample_query(rng, graph) for _ in range(20)]
    queries = [
        (min(s.x) if len(s.x) == 1 else s.x, min(s.y) if len(s.y) == 1 else s.y, iter(s.given))
        for s in statements
    ]
    model = build_reference(graph)
    assert graph.separated_many(queries) == [is_separated(model, s) for s in statements]


@pytest.mark.parametrize("most_parents", [1, 2])
def test_an_index_changes_no_answer_about_sets(most_parents):
    rng = random.Random(most_parents)
    graph = sample_banded_dag(rng, 60, 3, most_parents)
    node_samples = (rng.sample(graph.nodes, rng.randint(4, 12)) for _ in range(40))
    queries = [(names[:2], names[2:4], names[4:]) for names in node_samples]
    expected = [is_separated(graph.to_networkx(), make_statement(*query)) for query in queries]
    graph.build_index()
    assert graph.separated_many(queries) == expected
    assert set(expected) == {False, True}


def test_batch_accepts_empty_list_and_rejects_missing_condition():
    assert EXAMPLE.separated_many([]) == []
    with pytest.raises(InputError, match="Each query is"):
        EXAMPLE.separated_many([("A", "B", []), ("A", "B")])


def test_open_path_avoids_arcs_parallel_to_bidirected_edges():
    doubled = {"bidirected": parse_pairs("BC")}
    assert build_dag("AB BC AD DE EC", **doubled).explain(make_statement("A", "C")).path == tuple(
        "ADEC"
    )
    assert build_dag("AB BC", **doubled).explain(make_statement("A", "C")).path == tuple("ABC")


def test_a_name_is_never_split_into_letters():
    graph = DAG([("rain", "wet"), ("hose", "wet")])
    assert graph.separated("rain", "hose")
    assert not graph.separated("rain", "hose", "wet")
    assert graph.separated_many([("rain", "hose", "wet"), ("rain", "hose", [])]) == [False, True]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (("A", "A", ()), "both sides"),
        (("A", "B", "A"), "in the condition"),
        (("A", "b", ()), "Did you mean B"),
        (("A", "B", "U"), "U is latent"),
    ],
)
def test_bad_queries_are_refused(query, message):
    graph = build_dag("UA UB", latent="U")
    for run_query in (lambda: graph.separated(*query), lambda: graph.separated_many([query])):
        with pytest.raises(InputError, match=message):
            run_query()


def test_open_path_text_names_openers_without_claiming_dependence():
    explanation = EXAMPLE.explain(make_statement("A", "E", "F"))
    assert explanation.path == ("A", "C", "B", "E")
    text = str(explanation)
    assert "independence is not guaranteed" in text
    assert "A -> C <- B -> E is open:" in text
    assert "the collider C has a given descendant, F" in text


def test_many_blocked_paths_are_explained_by_their_blockers():
    arcs = [*combinations("ABCDEF", 2), *parse_pairs("FG GH AZ YZ")]
    explanation = DAG(arcs).explain(make_statement("A", "H", "G"))
    assert explanation.blockers == {"G": False}
    assert "blocked at the given node G" in str(explanation)


def test_a_long_chain_needs_no_recursion():
    names = [f"V{node}" for node in range(5_000)]
    graph = DAG(pairwise(names), names[::-1])
    assert graph.explain(Statement(x="V0", y="V4999")).path == tuple(names)
    assert graph.explain(Statement(x="V0", y="V4999", given="V70")).blockers == {"V70": False}
    assert list(graph.paths("V0", "V4999")) == [tuple(names)]
    assert graph.count_members() == 5_000
    assert graph.cpdag().orient().cpdag() == graph.cpdag()


@given(randoms)
def test_elementary_statements_and_their_number(rng):
    graph = sample_graph(rng, rng.randint(2, 6))
    listed = [(min(s.x), min(s.y), s.given) for s in graph.iter_elementary_statements()]
    assert set(listed) == samples.enumerate_elementary(graph)
    assert graph.count() == len(listed) == len(set(listed))


def test_statements_are_counted_where_they_cannot_be_listed():
    size = 40
    graph = DAG((f"V{node}", f"V{node + 1}") for node in range(size - 1))
    # A pair is separated unless all the nodes between it are left out of the condition.
    pairs_apart = ((size - gap, gap - 1) for gap in range(1, size))
    expected = sum(count * (2 ** (size - 2) - 2 ** (size - 2 - k)) for count, k in pairs_apart)
    assert graph.count() == graph.skeleton().count() == expected

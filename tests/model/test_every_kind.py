"""The generic queries on each kind of model and each pair, against exhaustive enumeration."""

from itertools import pairwise, product
from random import Random

import pytest

from semigraphoid import DAG, LimitError, isomorph
from semigraphoid.distributions.model.gaussian import Gaussian
from semigraphoid.maps.api import find
from semigraphoid.reasoning.z3_backend import Z3Backend
from tests.maps import oracles as brute
from tests.model.kinds import GRAPHS, KINDS, NAMES, STATEMENTS
from tests.oracles import list_subsets, make_statement

SAMPLE_COUNTS = [1, pytest.param(12, marks=pytest.mark.slow)]


def collect_true_statements(model):
    return frozenset(filter(model.holds, STATEMENTS))


def iter_single_link_removals(graph):
    graph = graph.extension if graph.structure.directed else graph
    links = {"arcs": graph.arcs, "edges": graph.edges, "bidirected": graph.bidirected}
    for kind, pairs in links.items():
        for removed_link in pairs:
            remaining_links = links | {kind: tuple(pair for pair in pairs if pair != removed_link)}
            yield graph.build_unchecked(graph.nodes, latent=graph.latent, **remaining_links)


@pytest.mark.parametrize("sample_count", SAMPLE_COUNTS)
def test_every_pair_of_kinds_is_compared_by_its_statements(sample_count):
    random = Random(sample_count)
    models = [
        (kind, model, collect_true_statements(model.search_model))
        for kind in KINDS * sample_count
        for model in [kind(random)]
    ]
    for (kind, first, first_statements), (_, second, second_statements) in product(
        models, repeat=2
    ):
        backend = Z3Backend() if random.random() < 0.05 else None
        result, same = first.classify(second, backend), first.equivalent(second)
        true_in_second = (
            collect_true_statements(second) if second.has_graph_scope else second_statements
        )
        assert (result.imap, result.dmap) == (
            first_statements <= true_in_second,
            second_statements <= first_statements,
        )
        assert result.imap or result.only_in_first in first_statements - true_in_second
        assert result.dmap or result.only_in_second in second_statements - first_statements
        assert bool(same) == (first_statements == second_statements)
        assert same or same.statement in first_statements ^ second_statements
        if kind in GRAPHS and result.imap:
            assert result.minimal != any(
                collect_true_statements(g) <= true_in_second
                for g in iter_single_link_removals(first)
            )
        assert str(result) and str(same)


@pytest.mark.parametrize("sample_count", SAMPLE_COUNTS)
@pytest.mark.parametrize("build_model", KINDS)
def test_every_kind_lists_its_statements_blankets_and_maps(build_model, sample_count):
    random = Random(sample_count)
    for model in (build_model(random) for _ in range(sample_count)):
        closure = collect_true_statements(model.search_model)
        assert sorted(map(str, model.independences(symmetric=True))) == sorted(map(str, closure))
        assert 2 * model.count() == sum(len(s.x) == len(s.y) == 1 for s in closure)
        blankets = [
            z
            for z in list_subsets("BCD")
            if model.search_model.holds(make_statement("A", set("BCD") - z, z))
        ]
        assert not any(z < model.blanket("A").answer for z in blankets)
        assert model.blanket("A").answer in blankets
        perfect = {
            kind: closure in brute.compute_statements_by_graph(NAMES, kind).values()
            for kind in brute.KINDS
        }
        assert isomorph(model).answer == perfect
        for what, kind in product(["minimal imap", "smallest imap", "maximal dmap"], brute.KINDS):
            actual = set(map(brute.extract_links, find(model, what, kind, all=True)))
            assert actual == brute.compute_expected_maps(NAMES, closure, what, kind)


def build_long_chain(**extra_equations):
    names = [f"V{index}" for index in range(30)]
    return Gaussian.written(names, {b: f"2*{a}" for a, b in pairwise(names)} | extra_equations)


def test_probing_finds_difference_in_large_distribution():
    chain = build_long_chain()
    result = DAG([*chain.graph.arcs, ("V3", "V20")]).classify(chain)
    assert result.answer == {"imap": True, "dmap": False, "pmap": False, "minimal": False}
    cancelling = build_long_chain(V2="2*V1 - 4*V0")
    assert cancelling.graph.classify(cancelling).only_in_second == make_statement(["V0"], ["V2"])


def test_enumeration_of_large_distribution_raises_limit_error():
    distribution = build_long_chain(V2="2*V1 + 3*V0")
    with pytest.raises(LimitError, match="up to 22 variables"):
        _ = distribution.graph.classify(distribution).dmap
    with pytest.raises(LimitError, match="up to 17 variables"):
        isomorph(distribution)

"""Queries whose results on large graphs are abridged, refused or computed incrementally."""

from itertools import combinations, pairwise
from random import Random

import pytest

from semigraphoid import DAG, Gaussian, LimitError, Relation, Statement, UndirectedGraph, isomorph
from semigraphoid.graphs.separation import counting
from semigraphoid.graphs.separation.incremental import IncrementalSeparation

NAMES = [f"V{index}" for index in range(60)]


@pytest.mark.parametrize("seed", range(10))
def test_incremental_separation_agrees_with_separation(seed):
    random, names, edges = Random(seed), NAMES[:8], []
    samples = (random.sample(names, random.randint(4, 7)) for _ in range(3))
    statements = [Statement(x=sample[0], y=sample[1:3], given=sample[3:]) for sample in samples]
    separation = IncrementalSeparation(statements, [])
    for edge in random.sample(list(combinations(names, 2)), 28):
        expected = all(map(UndirectedGraph([*edges, edge], names).holds, statements))
        assert separation.allows_edge(edge) == expected
        if expected:
            separation.add_edge(edge)
            edges.append(edge)


def test_long_statements_are_abridged_only_in_the_document():
    listing = DAG([], NAMES).independences().cut(3_000)
    assert len(str(listing)) < 10_000
    assert "--format json" in str(listing)
    assert len(listing.record()["answer"]) == 3_000


def test_pairwise_and_missing_statements_are_abridged_only_in_the_document():
    pairwise_statements = DAG([], NAMES).markov("pairwise")
    closedness = Relation(DAG([], NAMES).markov("local")).closed(limit=1_770)
    assert len(pairwise_statements.record()["answer"]) == 60 * 59 // 2
    assert len(closedness.record()["missing"]) == 1_770
    for answer in (pairwise_statements, closedness):
        assert "of 1,770, which average" in str(answer)
        assert len(str(answer)) < 10_000


def test_count_is_refused_beyond_the_node_budget(monkeypatch):
    monkeypatch.setattr(counting, "MAX_CREATED_NODE_COUNT", 30)
    with pytest.raises(LimitError, match="decision diagram"):
        DAG(
            [(a, b) for i, b in enumerate(NAMES) for a in Random(i).sample(NAMES[:i], i // 20)]
        ).count()


def test_pairwise_statements_of_a_long_chain_violate_intersection():
    relation = Relation(DAG(pairwise(NAMES[:14])).markov("pairwise"))
    first, second, dependence = isomorph(relation).dag.obstacle.reasons
    assert relation.holds(first)
    assert relation.holds(second)
    assert not relation.holds(dependence.statement)
    assert Relation([first, second], "graphoid").holds(dependence.statement)


def test_imap_part_is_decided_beyond_the_enumeration_limit():
    equations = {
        name: f"{index + 2}*{NAMES[index]} + {NAMES[index + 1]}"
        for index, name in enumerate(NAMES[2:24])
    }
    model = Gaussian.written(NAMES[:24], equations)
    result = model.graph.classify(model)
    assert result.answer == {"imap": True, "minimal": True}
    assert "unknown" in str(result)
    with pytest.raises(LimitError, match=r"undecided.* up to 22 variables; the model has 24"):
        _ = result.pmap

"""Compares the fixpoint, in every representation, with a naive closure under the axioms."""

from functools import partial
from random import Random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semigraphoid.core.errors import LimitError
from semigraphoid.core.limits import time_limit
from semigraphoid.core.rules import SEMIGRAPHOID
from semigraphoid.core.statement import Statement
from semigraphoid.reasoning.closure import engine
from semigraphoid.reasoning.closure.decision_procedure import get_theory
from semigraphoid.reasoning.closure.engine import Closure
from semigraphoid.reasoning.closure.enumeration import iter_family_statements
from semigraphoid.reasoning.closure.premise_set import PremiseSet
from semigraphoid.reasoning.closure.representation_selection import (
    create_bdds,
    create_dense_bitsets,
    create_paged_bitsets,
    create_sparse_sets,
    select_representations,
)
from semigraphoid.reasoning.closure.representations import (
    dense_bitset,
    dense_fixpoint,
    independent_sets,
)
from semigraphoid.reasoning.model import Relation
from tests.oracles import (
    FULL_AXIOMS,
    compute_naive_closure,
    is_separated,
    iter_all_dags,
    list_all_statements,
    make_statement,
)
from tests.reasoning.closure.inputs import (
    axiom_sets,
    build_chain_premises,
    build_local_markov,
    build_premise_strategy,
    count_chain_separations,
    generate_statement,
)

REPRESENTATIONS = [
    create_paged_bitsets,
    partial(create_paged_bitsets, width=0),
    partial(create_paged_bitsets, width=3),
    create_dense_bitsets,
    create_bdds,
    create_sparse_sets,
]
# A dense bitset needs more than six variables to span several words.
EIGHT_VARIABLE_PREMISE = make_statement("A", "H", "BCDEFG")


def compute_elementary(premises, axioms, representation):
    return set(
        iter_family_statements(
            Closure(frozenset(premises), axioms, [representation]).compute_families()
        )
    )


def is_elementary(statement):
    return len(statement.x) == len(statement.y) == 1 and statement == statement.canonical()


@pytest.mark.parametrize("axioms", FULL_AXIOMS, ids=str)
@settings(max_examples=25)
@given(premises=build_premise_strategy("ABCDE", 5))
def test_closure_equals_naive_fixpoint(premises, axioms):
    expected = compute_naive_closure(premises, axioms)
    relation = Relation(premises, axioms, variables=list("ABCDE"))
    assert set(relation.closure(symmetric=True)) == expected
    assert set(filter(relation.holds, list_all_statements("ABCDE"))) == expected
    assert relation.count() == sum(map(is_elementary, expected))


@settings(max_examples=25)
@given(build_premise_strategy("ABCDEFGH", 12), axiom_sets)
def test_representations_agree(premises, axioms):
    premises = [*premises, EIGHT_VARIABLE_PREMISE]
    first, *others = (compute_elementary(premises, axioms, kind) for kind in REPRESENTATIONS)
    assert all(other == first for other in others)


@pytest.mark.parametrize("axioms", FULL_AXIOMS, ids=str)
@pytest.mark.parametrize("visited_fraction", [1, 1 / 4, 0], ids=["words", "both", "sweeps"])
def test_dense_steps_agree_with_sparse_sets(monkeypatch, visited_fraction, axioms):
    monkeypatch.setattr(dense_fixpoint, "_MAX_VISITED_FRACTION", visited_fraction)
    monkeypatch.setattr(dense_fixpoint, "_WORD_BATCH_SIZE", 50)
    monkeypatch.setattr(dense_bitset, "_BATCH_SIZE", 7)
    monkeypatch.setattr(dense_bitset, "_MAX_BATCHED_WORDS", 12)
    random = Random(visited_fraction)
    for premise_count in (5, 10, 20, 40):
        premises = [generate_statement(random, "ABCDEFGHI", 3, 3) for _ in range(premise_count)]
        premises.append(EIGHT_VARIABLE_PREMISE)
        expected = compute_elementary(premises, axioms, create_sparse_sets)
        assert compute_elementary(premises, axioms, create_dense_bitsets) == expected


@pytest.mark.parametrize("axioms", FULL_AXIOMS, ids=str)
@pytest.mark.parametrize("visited_fraction", [1, 0], ids=["words", "sweeps"])
def test_independent_sets_do_not_change_the_closure(monkeypatch, visited_fraction, axioms):
    monkeypatch.setattr(independent_sets, "_MIN_SHORT_PREMISE_COUNT", 0)
    monkeypatch.setattr(dense_fixpoint, "_MAX_VISITED_FRACTION", visited_fraction)
    random = Random(visited_fraction)
    # Under composition, these are all absorbed and are not closed.
    pairs = [make_statement("A", name) for name in "BCDEFGHI"]
    for premise_count in (0, 15, 60, 250):
        premises = [generate_statement(random, "ABCDEFGHI", 2, 2) for _ in range(premise_count)]
        expected = compute_elementary(premises + pairs, axioms, create_paged_bitsets)
        assert compute_elementary(premises + pairs, axioms, create_dense_bitsets) == expected


@pytest.mark.parametrize("max_instance_count", [0, 40, 2**20])
@pytest.mark.parametrize("seed", range(4))
def test_independent_sets_beyond_one_word_do_not_change_the_closure(
    monkeypatch, seed, max_instance_count
):
    monkeypatch.setattr(independent_sets, "_MAX_INSTANCE_COUNT", max_instance_count)
    random = Random(seed)
    premises = [generate_statement(random, "ABCDEFGHIJKL", 3, 3) for _ in range(110 + 60 * seed)]
    expected = compute_elementary(premises, SEMIGRAPHOID, create_paged_bitsets)
    assert compute_elementary(premises, SEMIGRAPHOID, create_dense_bitsets) == expected


def test_independent_sets_use_subsets_of_a_premise():
    # A ⊥ C and A ⊥ B, D | C give A ⊥ B, C, D. With B ⊥ D, the set ABD is mutually independent.
    a, b, c, d = 1, 2, 64, 128
    premises = np.array([[a, c, 0], [b, d, 0], [a, b | d, c]]).T
    sets = independent_sets.IndependentSets(8)
    assert sets.absorb_premises(premises).T.tolist() == [[a, b | d, c]]
    conditions_of_a_and_b = np.unpackbits(sets.read_conditions(0)[0].view("u1"), bitorder="little")
    assert conditions_of_a_and_b[[0, c, d, c | d]].tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("axioms", FULL_AXIOMS, ids=str)
@pytest.mark.parametrize("premise_count", [2, 6, 20])
def test_dense_closure_of_elementary_chains_equals_pages(monkeypatch, premise_count, axioms):
    monkeypatch.setattr(dense_bitset, "_MAX_WRITES_PER_WORD", 0)
    random = Random(premise_count)
    premises = [
        Statement(x=chosen[:4], y=chosen[4:8], given=chosen[8 : 8 + random.randint(0, 2)])
        for chosen in (random.sample("ABCDEFGHIJ", 10) for _ in range(premise_count))
    ]
    expected = compute_elementary(premises, axioms, create_paged_bitsets)
    assert compute_elementary(premises, axioms, create_dense_bitsets) == expected


@pytest.mark.parametrize("visited_fraction", [1, 0], ids=["words", "sweeps"])
def test_dense_fixpoint_pauses_at_goal_and_resumes(monkeypatch, visited_fraction):
    monkeypatch.setattr(dense_fixpoint, "_MAX_VISITED_FRACTION", visited_fraction)
    closure = Closure(frozenset(build_chain_premises(10)), SEMIGRAPHOID, [create_dense_bitsets])
    assert closure.is_derivable(Statement(x="V0", y="V3", given="V1"))
    assert not closure.is_finished
    assert closure.compute_families().count_statements() == count_chain_separations(10)


@pytest.mark.parametrize("axioms", FULL_AXIOMS, ids=str)
@pytest.mark.parametrize("seed", range(6))
def test_nearly_complete_dense_closure_equals_pages(seed, axioms):
    # Such pivots have few incomplete words, which are visited in place of a sweep.
    random, names = Random(seed), [f"V{number}" for number in range(13)]
    premises = frozenset(
        Statement(x=chosen[:4], y=chosen[4:8], given=chosen[8 : 8 + random.randint(0, 5)])
        for chosen in (random.sample(names, 13) for _ in range(20 + 4 * seed))
    )
    dense, paged = (
        Closure(premises, axioms, [kind]).compute_families()
        for kind in (create_dense_bitsets, create_paged_bitsets)
    )
    assert dense.count_statements() == paged.count_statements()


def test_listings_on_one_page_do_not_depend_on_the_representation():
    random = Random(0)
    premises = frozenset(generate_statement(random, "ABCDEFGHIJKLMN", 3, 3) for _ in range(90))
    assert next(select_representations(premises, 14)) is create_dense_bitsets
    dense, paged = (
        Closure(premises, SEMIGRAPHOID, [kind]).compute_families()
        for kind in (create_dense_bitsets, create_paged_bitsets)
    )
    assert dense.bit_index.names == paged.bit_index.names
    for j in paged.by_pair[0]:
        assert list(dense.iter_conditions(0, j)) == list(paged.iter_conditions(0, j))
        assert [*dense.iter_minimal_conditions(0, j)] == [*paged.iter_minimal_conditions(0, j)]


def test_cached_theory_keeps_the_order_of_the_premises():
    premises = build_chain_premises(6)
    assert get_theory(premises, SEMIGRAPHOID) is get_theory(tuple(premises), SEMIGRAPHOID)
    assert get_theory(premises[::-1], SEMIGRAPHOID).groups[0].premises == premises[::-1]
    assert get_theory(premises[::-1], SEMIGRAPHOID) is get_theory(premises[::-1], SEMIGRAPHOID)


def test_premise_set_equals_frozenset_and_iterates_in_input_order():
    premises = build_chain_premises(6)
    premise_set = PremiseSet(premises + premises[:2])
    assert list(premise_set) == premises
    assert engine.get_closure(premise_set, SEMIGRAPHOID) is engine.get_closure(
        frozenset(premises), SEMIGRAPHOID
    )


@given(build_premise_strategy("ABCDEFGH", 8), axiom_sets, st.sampled_from(REPRESENTATIONS))
def test_sizes_and_minimal_sets_match_the_members(premises, axioms, representation):
    families = Closure(
        frozenset([*premises, EIGHT_VARIABLE_PREMISE]), axioms, [representation]
    ).compute_families()
    for i, row in enumerate(families.by_pair):
        for j in row:
            sets = set(families.iter_conditions(i, j))
            minimal = [s for s in sets if not any(t & s == t != s for t in sets)]
            assert families.count_conditions(i, j) == len(sets)
            assert sorted(families.iter_minimal_conditions(i, j)) == sorted(minimal)


@given(build_premise_strategy("ABCDEF", 8), axiom_sets, st.permutations("UVWXYZ"), st.randoms())
def test_closure_is_invariant_under_renaming_and_reordering(premises, axioms, names, random):
    def rename_statement(statement):
        new = dict(zip("ABCDEF", names, strict=True)).get
        x, y, z = (set(map(new, part)) for part in (statement.x, statement.y, statement.given))
        return Statement(x=x, y=y, given=z).canonical()

    others = random.sample([rename_statement(premise) for premise in premises], len(premises))
    expected = set(map(rename_statement, Relation(premises, axioms).iter_elementary_statements()))
    assert set(Relation(others, axioms).iter_elementary_statements()) == expected


def test_local_markov_statements_close_to_d_separation_on_four_nodes():
    dags, candidates = (
        list(iter_all_dags("ABCD")),
        [s for s in list_all_statements("ABCD") if s == s.canonical()],
    )
    assert len(dags) == 543
    for dag in dags:
        closure = Closure(frozenset(build_local_markov(dag)), SEMIGRAPHOID)
        names = set(closure.compute_families().bit_index.names)
        for statement in candidates:
            derived = statement.variables <= names and closure.is_derivable(statement)
            assert derived == is_separated(dag, statement), (dag.edges, statement)


@pytest.mark.parametrize(
    ("size", "representation"),
    [(16, create_paged_bitsets), (17, create_dense_bitsets), (24, create_bdds)],
)
def test_chain_count_matches_closed_form(size, representation):
    closure = Closure(frozenset(build_chain_premises(size)), SEMIGRAPHOID, [representation])
    assert closure.compute_families().count_statements() == count_chain_separations(size)


def test_fixpoint_pauses_at_goal_and_resumes_for_count():
    closure = Closure(frozenset(build_chain_premises(10)), SEMIGRAPHOID)
    assert closure.is_derivable(Statement(x="V0", y="V3", given="V1"))
    assert not closure.is_finished
    assert closure.compute_families().count_statements() == count_chain_separations(10)


def test_timeout_does_not_mark_closure_finished():
    closure = Closure(frozenset(build_chain_premises(10)), SEMIGRAPHOID)
    closure.is_derivable(Statement(x="V0", y="V3", given="V1"))
    with pytest.raises(LimitError, match="time limit"), time_limit(-1):
        closure.compute_families()
    assert closure.compute_families().count_statements() == count_chain_separations(10)


@pytest.mark.parametrize("kind", [create_paged_bitsets, create_bdds])
def test_capacity_error_selects_next_representation_or_raises_limit_error(kind):
    premises, undersized = frozenset(build_chain_premises(15)), partial(kind, memory_budget=4_000)
    assert Closure(
        premises, SEMIGRAPHOID, [undersized, create_paged_bitsets]
    ).compute_families().count_statements() == count_chain_separations(15)
    with pytest.raises(LimitError, match="memory limit"):
        Closure(premises, SEMIGRAPHOID, [undersized]).compute_families()


def test_cache_reuses_and_evicts_closures(monkeypatch):
    first = engine.get_closure(frozenset(build_chain_premises(9)), SEMIGRAPHOID)
    first.compute_families()
    assert engine.get_closure(frozenset(build_chain_premises(9)), SEMIGRAPHOID) is first
    monkeypatch.setattr(engine, "MAX_CACHE_BYTES", 0)
    engine.get_closure(frozenset(build_local_markov(nx.DiGraph(["ab", "bc"]))), SEMIGRAPHOID)
    assert engine.get_closure(frozenset(build_chain_premises(9)), SEMIGRAPHOID) is not first


def test_many_irregular_premises_skip_the_diagrams():
    random, names = Random(0), [f"V{number}" for number in range(21)]
    premises = frozenset(generate_statement(random, names, 3, 3) for _ in range(2_000))
    assert next(select_representations(premises, len(names))) is create_dense_bitsets

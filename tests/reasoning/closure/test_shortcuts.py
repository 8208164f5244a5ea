"""Each shortcut agrees with the full closure."""

from functools import partial
from itertools import combinations
from random import Random

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semigraphoid.core.rules import COMPOSITIONAL_GRAPHOID, GRAPHOID, SEMIGRAPHOID, Rule
from semigraphoid.core.statement import Statement
from semigraphoid.reasoning.closure import decision_procedure
from semigraphoid.reasoning.closure.engine import Closure
from semigraphoid.reasoning.closure.markov_basis import recognise_markov_basis
from semigraphoid.reasoning.closure.premise_index import PremiseIndex
from semigraphoid.reasoning.closure.premise_set import PremiseSet
from semigraphoid.reasoning.closure.representation_selection import create_paged_bitsets
from semigraphoid.reasoning.closure.shortcuts import variable_windows as windows
from semigraphoid.reasoning.closure.shortcuts.countermodel import (
    has_copy_model,
    has_parity_model,
    has_path_model,
)
from semigraphoid.reasoning.model import Relation
from tests.oracles import is_separated, iter_all_dags, make_statement
from tests.reasoning.closure.inputs import (
    axiom_sets,
    build_chain_premises,
    build_local_markov,
    build_ordered_markov,
    build_pairwise_markov,
    count_chain_separations,
    generate_dag,
    generate_statement,
)

randoms = st.integers(0, 10**6).map(Random)
NAMES = [f"V{n}" for n in range(8)]


def generate_mixed_premises(random):
    """Return random statements, optionally with most Markov statements of a random graph."""
    dag = generate_dag(random, 8)
    markov = random.choice(
        [[], build_local_markov(dag), build_pairwise_markov(nx.moral_graph(dag))]
    )
    retained = [premise for premise in markov if random.random() < 0.9]
    extra = random.choice([1, 2] if retained else [6, 15, 30])
    return retained + [generate_statement(random, NAMES) for _ in range(extra)]


@given(randoms, axiom_sets, st.sampled_from([0, 4, 16]))
def test_large_group_strategies_agree_with_closure(random, axioms, max_window_size):
    premises = generate_mixed_premises(random)
    closure = Closure(frozenset(premises), axioms, [create_paged_bitsets])
    group = decision_procedure.PremiseGroup(PremiseSet(premises), axioms)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decision_procedure, "MAX_VARIABLES_FOR_FULL_CLOSURE", 0)
        patch.setattr(decision_procedure, "MAX_VARIABLES_FOR_CACHED_CLOSURE", 0)
        patch.setattr(windows, "MAX_TRIAL_WINDOW_SIZE", max_window_size)
        for _ in range(25):
            goal = generate_statement(random, NAMES, 2, 4)
            if goal.variables <= group.variables:
                assert (
                    group.is_derivable(goal)
                    == bool(group.find_support(goal))
                    == closure.is_derivable(goal)
                )


@pytest.mark.parametrize(
    ("refutes", "axioms"),
    [
        (partial(has_path_model, extra_variables=frozenset(NAMES)), COMPOSITIONAL_GRAPHOID),
        (
            partial(has_copy_model, extra_variables=frozenset(NAMES)),
            SEMIGRAPHOID.with_rules(Rule.COMPOSITION),
        ),
        (has_parity_model, GRAPHOID),
    ],
)
@given(random=randoms)
def test_countermodels_are_sound(refutes, axioms, random):
    premises = generate_mixed_premises(random)
    index, closure = PremiseIndex(premises), Closure(frozenset(premises), axioms)
    for _ in range(25):
        goal = generate_statement(random, NAMES, 2, 4)
        assert not (refutes(index, index.full_mask, goal) and closure.is_derivable(goal))


@given(randoms, axiom_sets)
def test_a_relation_obeys_further_axioms_only_if_they_add_nothing(random, axioms):
    premises = generate_mixed_premises(random)[: random.choice([1, 2, 7, 50])]
    relation = Relation(premises, axioms)
    assert relation.known_axioms >= axioms
    assert Relation(premises, relation.known_axioms).count() == relation.count()


def test_markov_statements_obey_every_axiom_and_are_still_counted_among_semigraphoids():
    assert Relation(build_chain_premises(6)).known_axioms == COMPOSITIONAL_GRAPHOID
    assert (
        Relation([make_statement("A", "B"), make_statement("A", "C")]).known_axioms == SEMIGRAPHOID
    )
    assert Relation(variables=list("ABC")).count_relations().number == 22


def has_same_separations(basis, dag):
    actual = nx.DiGraph(basis.dag.arcs)
    actual.add_nodes_from(basis.order)
    return all(is_separated(actual, s) for s in build_local_markov(dag)) and all(
        is_separated(dag, s) for s in build_local_markov(actual)
    )


@pytest.mark.parametrize("markov", [build_local_markov, build_ordered_markov])
def test_the_markov_statements_of_every_dag_on_four_nodes_are_recognised(markov):
    for dag in iter_all_dags("ABCD"):
        if premises := markov(dag):
            assert has_same_separations(recognise_markov_basis(premises), dag), dag.edges


@given(randoms, st.sampled_from([build_local_markov, build_ordered_markov]), st.integers(5, 12))
def test_recognition_ignores_order_and_symmetry(random, markov, size):
    dag = generate_dag(random, size, random.randint(1, size))
    premises = [random.choice([s, s.swapped()]) for s in markov(dag)]
    random.shuffle(premises)
    assert not premises or has_same_separations(recognise_markov_basis(premises), dag)


def test_recognition_rejects_non_markov_premises():
    assert (
        recognise_markov_basis([make_statement("A", "C", "BD"), make_statement("B", "D", "AC")])
        is None
    )
    assert recognise_markov_basis([make_statement("A", "B"), make_statement("A", "B", "C")]) is None


@pytest.mark.parametrize("seed", range(4))
def test_dag_bdd_count_matches_fixpoint(seed):
    premises = build_local_markov(generate_dag(Random(seed), 16, 3))
    fixpoint = Closure(frozenset(premises), SEMIGRAPHOID, [create_paged_bitsets]).compute_families()
    assert Relation(premises).count() == fixpoint.count_statements()


@pytest.mark.parametrize("size", [24, 45])
def test_the_minimal_conditions_on_a_long_chain_are_the_nodes_between(size):
    actual = Relation(build_chain_premises(size)).iter_minimal_conditions("V2", "V20")
    assert set(actual) == {frozenset({f"V{n}"}) for n in range(3, 20)}


def test_a_chain_of_fifty_is_counted():
    assert Relation(build_chain_premises(50)).count() == count_chain_separations(50)


def test_markov_premises_on_200_nodes_agree_with_networkx():
    random = Random(0)
    dag = generate_dag(random, 200, 3)
    relation = Relation(build_local_markov(dag))
    goals = [generate_statement(random, dag, 2, 5) for _ in range(60)]
    answers = list(map(relation.holds, goals))
    assert answers == [is_separated(dag, goal) for goal in goals]
    assert set(answers) == {True, False}


def test_chain_with_extra_premise_decides_derivable_and_underivable_goals():
    relation = Relation([*build_chain_premises(200), Statement(x="V0", y="V2")])
    assert relation.holds(Statement(x="V0", y="V199", given="V100"))
    assert relation.holds(Statement(x="V0", y="V5"))
    assert not relation.holds(Statement(x="V1", y="V199"))


def test_copy_model_refutes_goal_that_requires_intersection():
    premises = [*build_chain_premises(200), Statement(x="V50", y="V120", given="V130")]
    assert not Relation(premises).holds(Statement(x="V0", y="V199"))
    assert Relation(premises, GRAPHOID).holds(Statement(x="V0", y="V199"))


def test_ten_thousand_connected_premises_are_counted_and_found_irredundant():
    links = [Statement(x="A", y=f"B{n + 1}", given=f"B{n}") for n in range(10_000)]
    relation = Relation([Statement(x="A", y="B0"), *links])
    assert relation.count() == 1 + 3 * 10_000
    assert len(relation.basis()) == 10_001


def test_pairwise_statements_give_separation_with_intersection_only():
    graph = nx.cycle_graph([f"V{n}" for n in range(40)])
    premises, cut = build_pairwise_markov(graph), Statement(x="V0", y="V20", given=["V10", "V30"])
    assert Relation(premises, "graphoid").holds(cut)
    assert not Relation(premises, "graphoid").holds(Statement(x="V0", y="V20", given="V10"))
    assert not Relation(premises).holds(cut)


def test_cooccurring_variables_are_merged_into_blocks():
    x, y, w = ([f"{letter}{n}" for n in range(100)] for letter in "XYW")
    relation = Relation([Statement(x=x, y=y), Statement(x=x, y=w, given=y)])
    assert relation.holds(Statement(x=x, y=w))
    assert not relation.holds(Statement(x=y, y=w))


def test_ten_thousand_premises_in_unconnected_groups_are_counted():
    lemmas = ((f"A{n}", f"B{n}", f"C{n}") for n in range(5_000))
    premises = [
        s for a, b, c in lemmas for s in (make_statement([a], [b]), make_statement([a], [c], [b]))
    ]
    assert Relation(premises).count() == 4 * 5_000


def test_sparse_closure_on_many_variables_is_counted():
    names = [f"V{n}" for n in range(60)]
    # Two statements that share a pivot and one partner do not combine.
    premises = [Statement(x=a, y=b) for a, b in combinations(names, 2)]
    assert Relation(premises).count() == len(premises)


@pytest.mark.parametrize("strategy", decision_procedure.STRATEGIES)
@settings(max_examples=10)
@given(random=randoms, axioms=axiom_sets)
def test_each_strategy_is_undecided_or_agrees_with_closure(strategy, random, axioms):
    premises = generate_mixed_premises(random)
    closure = Closure(frozenset(premises), axioms, [create_paged_bitsets])
    group = decision_procedure.PremiseGroup(PremiseSet(premises), axioms)
    for goal in (generate_statement(random, NAMES, 2, 4) for _ in range(10)):
        if goal.variables <= group.variables:
            assert strategy(group, goal) in (None, closure.is_derivable(goal))

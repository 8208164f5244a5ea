"""Claims with functions, against brute force on tables, a naive closure and D-separation."""

import json
import pickle

from hypothesis import given, settings
from hypothesis import strategies as st

import semigraphoid as sg
from semigraphoid.core.claim import AnyOf
from semigraphoid.core.statement import Dependence
from tests.function_oracles import holds_in_rows, list_functions, make_function, outcome_rows
from tests.graphs.test_deterministic_nodes import deterministic_dags
from tests.oracles import compute_naive_closure, list_all_statements, statements

NAMES = "ABCD"
INDEPENDENCES, FUNCTIONS = list_all_statements(NAMES), list_functions(NAMES)
functions = st.sampled_from(FUNCTIONS)
claims = statements(NAMES) | functions
KACED_ROMASHCHENKO = ["A ⊥ B | C", "A ⊥ B | D", "C ⊥ D | A", "C ⊥ D | B"]


def to_record(answer):
    return json.loads(json.dumps({"version": 1, "command": "prove", **answer.record()}))


def count_verified(record):
    result = sg.verify([record])
    return result.verified if result.answer else -1


def holds_in_counterexample(judgement, statement):
    table = judgement.refutation.distribution
    rows = [dict(zip(table.variables, row, strict=True)) for row in table.rows]
    return holds_in_rows(rows, statement, table.probabilities)


@given(outcome_rows(NAMES), st.randoms(), claims)
def test_what_fails_in_a_table_is_refuted_from_its_true_facts(rows, random, goal):
    facts = []
    for candidates, count in ((FUNCTIONS, 2), (INDEPENDENCES, 3)):
        true_facts = [s for s in candidates if holds_in_rows(rows, s)]
        facts += random.sample(true_facts, min(count, len(true_facts)))
    verdict = sg.Relation(facts).prove(goal).verdict
    assert holds_in_rows(rows, goal) or verdict == "refuted"


@given(
    st.lists(functions, min_size=1, max_size=2),
    st.lists(statements(NAMES), max_size=3),
    st.lists(claims, min_size=1, max_size=2),
    st.sampled_from([{}, {"positive": True}, {"binary": True}, {"axioms": "gaussoid"}]),
)
def test_evidence_is_verified(assumed, premises, goals, options):
    relation = sg.Relation([*assumed, *premises], **options)
    judgement = relation.prove(AnyOf(tuple(goals)) if len(goals) > 1 else goals[0])
    assert count_verified(to_record(judgement)) == (judgement.verdict != "underivable")
    if judgement.verdict == "refuted":
        assert all(holds_in_counterexample(judgement, s) for s in [*assumed, *premises])
        assert not any(holds_in_counterexample(judgement, goal) for goal in goals)


@settings(max_examples=25)
@given(st.lists(functions, min_size=1, max_size=2), st.lists(statements(NAMES), max_size=2), claims)
def test_closure_matches_naive_closure(assumed, premises, goal):
    instances = [
        s for s in INDEPENDENCES if any(s.x <= f.x and f.given <= s.given for f in assumed)
    ]
    relation = sg.Relation([*assumed, *premises], variables=list(NAMES))
    assert set(relation.closure(symmetric=True)) == compute_naive_closure([*premises, *instances])
    is_derivable = relation.prove(goal, sg.Z3Backend()).verdict == "derivable"
    assert is_derivable == relation.holds(goal)
    basis = sg.Relation(relation.basis(), variables=list(NAMES))
    assert all(map(basis.holds, relation.facts))


@settings(max_examples=30)
@given(deterministic_dags(allow_hidden=False))
def test_markov_statements_and_functions_derive_exactly_the_separations(dag):
    relation = sg.Relation([*dag.markov("ordered"), *dag.functions], variables=dag.nodes)
    assert set(relation.independences("elementary")) == set(dag.independences("elementary"))
    assert all(relation.holds(f) == dag.holds(f) for f in list_functions(dag.nodes)[::5])


@given(st.lists(functions, min_size=1, max_size=2), st.lists(statements(NAMES), max_size=3))
@settings(max_examples=20)
def test_printed_proofs_are_accepted(assumed, premises):
    relation = sg.Relation([*assumed, *premises], variables=list(NAMES))
    session = sg.Session()
    session.run("\n".join(f"assume {fact}" for fact in relation.facts))
    for goal in list(filter(relation.holds, [*FUNCTIONS, *INDEPENDENCES]))[::7]:
        steps = str(relation.prove(goal)).partition("\n")[2]
        (check,) = session.run(f"proof {goal} {{\n{steps}\n}}")
        assert check.answer, str(check)


def test_a_function_is_stronger_than_its_independences():
    goal = "C ⊥ D | A, B"
    judgement = sg.Relation([*KACED_ROMASHCHENKO, "A ⊥ B | C, D"]).prove(goal)
    assert judgement.verdict == "refuted"
    assert sg.Relation([*KACED_ROMASHCHENKO, "A = f(C, D)"]).prove(goal).verdict != "refuted"
    forged = to_record(judgement)
    forged["premises"].append(make_function("A", "CD").to_json())
    assert count_verified(forged) == -1


def test_a_certificate_names_its_function():
    relation = sg.Relation(["A ⊥ B | C", "A ⊥ C | D", "A ⊥ D | B", "U = f(A)"], variables="Z")
    judgement = relation.prove("U ⊥ C | B")
    assert judgement.verdict == "valid"
    assert "because A determines U" in str(judgement)
    assert count_verified(to_record(judgement)) == 1


def test_mutually_defined_variables_are_determined_one_at_a_time():
    relation = sg.Relation(["U = f(V, A)", "V = f(U, B)", "U, V ⊥ A, B"])
    assert relation.prove("∅ determines U, V").verdict == "refuted"
    judgement = relation.assuming("U ⊥ V | A").prove("∅ determines U, V")
    assert (judgement.verdict, count_verified(to_record(judgement))) == ("derivable", 1)


def test_a_function_is_proved_by_cases():
    relation = sg.Relation(["U = f(X)", "U ⊥ Y", "not X ⊥ Y"], "semigraphoid + transitivity")
    judgement = relation.prove("∅ determines U")
    assert judgement.verdict == "derivable"
    assert any(step.case for step in judgement.proof)
    assert count_verified(to_record(judgement)) == 1


def test_a_denied_function_is_a_dependence():
    relation = sg.Relation(["U = f(X)", Dependence(make_function("U", ""))])
    assert relation.prove("not U ⊥ X").verdict == "derivable"
    assert not relation.assuming("U ⊥ X").consistent()
    assert pickle.loads(pickle.dumps(relation)) == relation


@given(outcome_rows("ABC"))
def test_table_decides_functions(rows):
    weights = {}
    for row in rows:
        weights[tuple(row.values())] = weights.get(tuple(row.values()), 0) + 1
    table = sg.Table(list("ABC"), weights)
    for function in list_functions("ABC"):
        assert table.holds(function) == holds_in_rows(rows, function)
        assert ("does not hold" in str(table.explain(function))) != table.holds(function)


def test_long_chain_of_functions_has_no_inverse():
    relation = sg.Relation([f"V{index} determines V{index + 1}" for index in range(12)])
    judgement = relation.prove("V12 determines V0")
    assert judgement.answer == "refuted"
    assert count_verified(to_record(judgement)) == 1

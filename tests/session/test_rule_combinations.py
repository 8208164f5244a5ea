"""Further rules, classes of models and functions in combination."""

import json
from functools import cache
from random import Random

import pytest

from semigraphoid import DAG, InputError, Relation, Session, Statement, verify
from tests.oracles import iter_all_dags
from tests.session.helpers import get_json_answers, render_text

BINARY_SETUP = "assume binary; assume A ⊥ B and A ⊥ B | C\n"
SPLIT_CLAIM = "A ⊥ C or B ⊥ C"


def count_verified(script):
    records = [answer.record() for answer in Session().run(script)]
    return verify(json.loads(json.dumps(records))).verified


@pytest.mark.parametrize("reason", ["", "by weak transitivity", "by binary weak transitivity"])
def test_written_proof_may_split_binary_variables(reason):
    script = f"proof {SPLIT_CLAIM} {{ Case 1: A ⊥ C {reason}; Case 2: C ⊥ B; B ⊥ C }}"
    assert get_json_answers(BINARY_SETUP + script) == [True]
    assert count_verified(BINARY_SETUP + script) == 1
    assert get_json_answers(f"assume A ⊥ B and A ⊥ B | C\n{script}") == [False]


def test_binary_split_needs_an_empty_condition():
    setup = "assume binary; assume A ⊥ B | D and A ⊥ B | C, D\n"
    steps = "Case 1: A ⊥ C | D by weak transitivity; Case 2: C ⊥ B | D"
    assert get_json_answers(f"{setup}proof A ⊥ C | D or C ⊥ B | D {{ {steps} }}") == [False]


def test_hint_splits_binary_variables():
    assert "Apply binary weak transitivity" in render_text(f"{BINARY_SETUP}hint {SPLIT_CLAIM}")
    assert "No step leads to A ⊥ C" in render_text(f"{BINARY_SETUP}hint A ⊥ C")


def test_inconsistency_of_binary_variables_is_reported_by_every_command():
    setup = f"{BINARY_SETUP}assume not A ⊥ C and not B ⊥ C\n"
    assert get_json_answers(f"{setup}consistent") == [False]
    assert count_verified(f"{setup}consistent") == 1
    for claim in ("A ⊥ B", "A ⊥ D"):
        with pytest.raises(InputError, match="inconsistent"):
            Session().run(f"{setup}prove {claim}")


def test_written_step_needs_an_instance_on_the_variables():
    setup = "rule pair: if X ⊥ Y | Z then X ⊥ Y | Z, W and V ⊥ Y\naxioms pair; assume A ⊥ B\n"
    proof = "proof A ⊥ B | C { A ⊥ B | C by pair }"
    assert get_json_answers(f"{setup}variables A, B, C\n{proof}") == [False]
    assert get_json_answers(f"{setup}variables A, B, C, D\n{proof}") == [True]


def test_rule_with_a_function_is_rejected():
    with pytest.raises(InputError, match="cannot use `X determines Y`"):
        Session().run("rule copying: if X determines Y then X ⊥ Y")


@pytest.mark.parametrize("name", ["graphoid", "semigraphoid"])
def test_compositional_axioms_have_a_name(name):
    scripts = (f"axioms compositional {name}", f"axioms {name} + composition")
    first, second = (get_json_answers(f"{s}; variables A, B, C; count relations") for s in scripts)
    assert first == second


def test_rules_do_not_apply_to_the_witness_of_a_failing_function():
    script = (
        "rule dropping: if X ⊥ Y | Z, W then X ⊥ Y | Z\n"
        "axioms semigraphoid + dropping; assume U = f(X); prove ∅ determines U"
    )
    assert get_json_answers(script) == ["refuted"]
    assert count_verified(script) == 1


def test_violation_on_constant_variables_does_not_stop_the_search():
    script = (
        "rule R (single W): if Z ⊥ X | Y and X ⊥ W then W, Y ⊥ Z | X\n"
        "axioms semigraphoid + R; assume A ⊥ D | B and A, B determine C; prove B ⊥ A, C"
    )
    assert get_json_answers(script) in (["underivable"], ["refuted"])


@pytest.mark.parametrize("suffix", ["", " for binary", " for positive"])
def test_claim_of_kaced_and_romashchenko_is_not_refuted(suffix):
    premises = "A = f(C, D) and A ⊥ B | C and A ⊥ B | D and C ⊥ D | A and C ⊥ D | B"
    [verdict] = get_json_answers(f"assume {premises}; prove C ⊥ D | A, B{suffix}")
    assert verdict in ("derivable", "valid", "underivable")


@pytest.mark.parametrize("name", ["gaussian", "binary", "all DAGs", "undirected"])
def test_printed_proof_for_a_class_is_accepted(name):
    claim = f"if A ⊥ B and A ⊥ B | C then {SPLIT_CLAIM} for {name}"
    steps = "\n".join(s for s in render_text(f"prove {claim}").split("\n") if s.startswith("  "))
    assert get_json_answers(f"proof {claim} {{\n{steps}\n}}") == [True]
    assert count_verified(f"proof {claim} {{\n{steps}\n}}") == 1
    assert "Open a case for each" in render_text(f"hint {claim}")


def test_derivation_precedes_the_search_for_a_graph_that_obeys_further_rules():
    setup = "axioms semigraphoid + strong union; variables A, B, C, D, E, F, G, H\n"
    assert get_json_answers(f"{setup}prove if A ⊥ B then A ⊥ B | C for dag") == ["derivable"]


@pytest.mark.parametrize("backend", ["native", "z3"])
def test_closure_of_binary_variables_agrees_with_prove(backend):
    script = BINARY_SETUP + "assume not A ⊥ C; dag G { A -> C; B }\n"
    questions = "prove B ⊥ C; holds B ⊥ C; count; blanket B; classify G; closure maximal"
    verdict, holds, count, blanket, flags, maximal = Session(backend=backend).run(
        script + questions
    )
    assert (verdict.answer, holds.answer, count.answer) == ("derivable", True, 4)
    assert blanket.answer == frozenset() and flags.pmap
    assert [statement.variables for statement in maximal] == [{"A", "B", "C"}]
    assert count_verified(script + "holds B ⊥ C") == 1


def test_binary_closure_names_weak_transitivity_only_where_it_derives_more():
    assert "transitivity" not in render_text(BINARY_SETUP + "closure")
    assert "transitivity" in render_text(BINARY_SETUP + "assume not A ⊥ C; closure")


@pytest.mark.parametrize(
    "denied",
    ["not A ⊥ C | B", "not B ⊥ C and not A ⊥ C | B", "not A ⊥ B; assume gaussian"],
)
def test_consistent_finds_a_contradiction_that_is_only_valid(denied):
    setup = "assume A ⊥ B | C and A ⊥ C | D and A ⊥ D | B"
    script = f"{setup} and {denied}; consistent"
    assert get_json_answers(script) == [False]
    assert "Inconsistent" in render_text(script)
    record = json.loads(json.dumps(Session().run(script)[0].record()))
    assert verify([record]).verified == 1
    assert not verify([record | {"dependences": []}])
    assert not verify([record | {"answer": True}])
    assert get_json_answers(f"{setup} and not A ⊥ B; consistent") == [True]


@pytest.mark.parametrize("rule", ["strong union", "transitivity"])
@pytest.mark.parametrize("seed", range(12))
def test_dag_counterexample_under_a_rule_has_the_fewest_arcs(rule, seed):
    random = Random(seed)
    statements = []
    for _ in range(3):
        x, y, *others = random.sample("ABCD", 4)
        statements.append(Statement(x=x, y=y, given=others[: random.randrange(3)]))
    *premises, goal = statements
    relation = Relation(premises, ["semigraphoid", rule], variables=list("ABCD"))
    counterexample = relation.prove(goal, model_class="dag").counterexample
    arc_counts = [
        len(dag.arcs)
        for dag in list_dags_with_rule(rule)
        if all(map(dag.holds, premises)) and not dag.holds(goal)
    ]
    is_dag = counterexample is not None and not counterexample.bidirected
    assert (len(counterexample.arcs) if is_dag else None) == min(arc_counts, default=None)


@cache
def list_dags_with_rule(rule):
    dags = map(DAG.from_networkx, iter_all_dags("ABCD"))
    return [dag for dag in dags if dag.check_rule(rule)]


def test_dag_counterexample_under_strong_union_on_eight_variables():
    facts = ["F ⊥ E | G, D, B", "A ⊥ C | D", "G ⊥ H | A, D, E", "not H ⊥ D | B, G"]
    judgement = Relation(facts, "semigraphoid + strong union").prove("F ⊥ E | A", model_class="dag")
    assert len(judgement.counterexample.arcs) == 3

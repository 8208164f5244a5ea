"""The kernel's check of further rules and of case splits."""

from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semigraphoid import InferenceRule, Relation
from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.rules import BUILTIN_RULES, GAUSSOID, Axioms, Rule
from semigraphoid.kernel.proof import Step, check_proof, read_proof
from semigraphoid.kernel.substitution import is_rule_instance
from semigraphoid.reasoning.proofs.derivation import find_proof_of_any
from tests.oracles import list_all_statements, make_statement, statements
from tests.reasoning.rule_engine.oracle import has_model, list_clauses, list_instances, rules

NAMES = "ABCD"
PREMISES = [make_statement("A", "B"), make_statement("A", "B", "C")]
GOALS = [make_statement("A", "C"), make_statement("B", "C")]
FIRST, SECOND, LAST = (
    Step(GOALS[0], Rule.WEAK_TRANSITIVITY, (1, 2), (1,)),
    Step(GOALS[1].swapped(), Rule.WEAK_TRANSITIVITY, (1, 2), (2,)),
    Step(GOALS[1], Rule.SYMMETRY, (4,), (2,)),
)
PREFIX = tuple(Step(premise, Rule.PREMISE) for premise in PREMISES)
seeded = settings(max_examples=100, deadline=None, derandomize=True)


def test_split_is_accepted_after_json_round_trip():
    proof = (*PREFIX, FIRST, SECOND, LAST)
    assert read_proof([step.to_json() for step in proof]) == proof
    check_proof(proof, GOALS, PREMISES, GAUSSOID, frozenset("ABC"))
    with pytest.raises(EvidenceError, match="Step 2 mentions a variable outside"):
        check_proof(proof, GOALS, PREMISES, GAUSSOID, frozenset("AB"))


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([FIRST], "Step 3 does not follow"),
        ([replace(FIRST, case=())], "Step 3 does not follow"),
        ([FIRST, replace(FIRST, case=(2,))], "Step 3 does not follow"),
        ([FIRST, replace(SECOND, sources=(1, 1)), LAST], "Step 3 does not follow"),
        ([FIRST, SECOND], "does not end in"),
        ([FIRST, SECOND, replace(LAST, case=())], "Step 5 cites a step of another case"),
        ([FIRST, SECOND, replace(LAST, sources=(3,))], "Step 5 cites a step of another case"),
        ([replace(FIRST, case=(1, 1)), SECOND, LAST], "Step 3 does not open a case"),
        ([replace(SECOND, case=(3,)), FIRST], "Step 3 does not open a case"),
    ],
)
def test_corrupted_split_is_rejected(steps, message):
    with pytest.raises(EvidenceError, match=message):
        check_proof((*PREFIX, *steps), GOALS, PREMISES, GAUSSOID)


@seeded
@given(st.data())
def test_accepted_mutant_is_sound(data):
    premises = [make_statement("A", "B", "C")]
    goals = [make_statement("A", "D", "BC"), make_statement("B", "D", "AC")]
    relation = Relation(premises, "graphoid + strong union + transitivity", list(NAMES))
    proof = list(find_proof_of_any(relation, goals)[1])
    index = data.draw(st.integers(0, len(proof) - 1))
    change = st.one_of(
        st.fixed_dictionaries({"statement": statements(NAMES)}),
        st.fixed_dictionaries({"case": st.lists(st.integers(1, 2), max_size=2).map(tuple)}),
        st.fixed_dictionaries({"sources": st.tuples(st.integers(1, len(proof)))}),
    )
    proof[index] = replace(proof[index], **data.draw(change))
    # Neither goal is derivable alone, so no mutant may prove one.
    for goal in goals:
        assert has_model(list_clauses(relation.axioms.rules, NAMES), premises, [goal])
        for length in range(1, len(proof) + 1):
            with pytest.raises(EvidenceError):
                check_proof(proof[:length], goal, premises, relation.axioms)


@seeded
@given(st.one_of(rules(), st.sampled_from(BUILTIN_RULES[6:])), st.data())
def test_rule_accepts_exactly_its_instances(rule, data):
    rule = rule if rule.is_disjunctive else replace(rule, conclusions=rule.conclusions[:1])
    rule = replace(rule, single=rule.single & rule.pattern_names)
    instances = sorted(list_instances(rule, NAMES), key=str)
    if not instances:
        return
    sources, conclusions = data.draw(st.sampled_from(instances))
    for candidate in [make_statement("A", ""), *list_all_statements(NAMES)]:
        changed = (candidate, *conclusions[1:])
        expected = any(
            (ordered_sources, ordered) in list_instances(rule, NAMES)
            for ordered_sources in permutations(sources)
            for ordered in permutations(changed)
        )
        assert is_rule_instance(rule, sources, *changed) == expected


@seeded
@given(rules(), st.sampled_from(["ABC", NAMES]))
def test_step_needs_variables_for_the_other_conclusions(rule, names):
    rule = replace(rule, is_disjunctive=False)
    expected = {
        (ordered_sources, conclusion)
        for sources, conclusions in list_instances(rule, names)
        for ordered_sources in permutations(sources)
        for conclusion in conclusions
    }
    # Each conclusion alone has further instances, in which another would have an empty side.
    for pattern in rule.conclusions:
        part = replace(rule, conclusions=(pattern,))
        part = replace(part, single=rule.single & part.pattern_names)
        for sources, [conclusion] in sorted(list_instances(part, names), key=str)[::7]:
            is_accepted = is_rule_instance(rule, sources, conclusion, variables=frozenset(names))
            assert is_accepted == ((sources, conclusion) in expected)


def test_proof_rejects_a_step_whose_instance_has_an_empty_side():
    rule = InferenceRule.parse("pair", "if X ⊥ Y | Z then X ⊥ Y | Z, W and V ⊥ Y")
    proof, axioms = (PREFIX[0], Step(PREMISES[1], rule, (1,))), Axioms.parse(rule)
    check_proof(proof, PREMISES[1], PREMISES[:1], axioms, frozenset("ABCD"))
    with pytest.raises(EvidenceError, match="Step 2 does not follow by pair") as error:
        check_proof(proof, PREMISES[1], PREMISES[:1], axioms, frozenset("ABC"))
    assert error.value.step == 2


def test_premise_cannot_open_a_case():
    step = Step(PREMISES[0], Rule.PREMISE, (99,), (1,))
    with pytest.raises(EvidenceError, match="Step 3 does not follow by one split"):
        check_proof((*PREFIX, step), PREMISES[0], PREMISES, GAUSSOID)


@pytest.mark.parametrize(
    ("steps", "message", "number"),
    [
        ([replace(FIRST, case=(1, 1)), SECOND, LAST], "does not open a case", 3),
        ([FIRST, replace(SECOND, sources=(1, 1)), LAST], "does not follow by one split", 3),
        ([FIRST, SECOND], "does not end in A ⊥ C or B ⊥ C", 4),
    ],
)
def test_error_has_the_number_of_its_step(steps, message, number):
    with pytest.raises(EvidenceError, match=message) as error:
        check_proof((*PREFIX, *steps), GOALS, PREMISES, GAUSSOID)
    assert error.value.step == number


def test_case_may_split_again():
    inner = [
        replace(FIRST, case=(1, 1)),
        replace(SECOND, case=(1, 2)),
        replace(LAST, sources=(5,), case=(1, 2)),
    ]
    proof = (*PREFIX, FIRST, *inner, SECOND, replace(LAST, sources=(7,)))
    check_proof(proof, GOALS, PREMISES, GAUSSOID)
    assert ["case" in step.to_json() for step in proof[1:3]] == [False, True]

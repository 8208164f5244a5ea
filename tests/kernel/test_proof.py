from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.rules import (
    COMPOSITIONAL_GRAPHOID,
    GRAPHOID,
    SEMIGRAPHOID,
    Rule,
)
from semigraphoid.kernel.proof import Step, check_proof, read_proof
from semigraphoid.kernel.substitution import is_rule_instance
from tests.oracles import list_all_statements, make_statement
from tests.reasoning.proofs.oracle import find_first_invalid_step, iter_conclusions
from tests.reasoning.proofs.strategies import draw_mutated_proof, draw_proof

PREMISES = [make_statement("A", "B", "C"), make_statement("A", "C", "B")]
GOAL = make_statement("A", "BC")
PROOF = (*(Step(s, Rule.PREMISE) for s in PREMISES), Step(GOAL, Rule.INTERSECTION, (1, 2)))


@pytest.mark.parametrize("rule", [Rule.PREMISE, *COMPOSITIONAL_GRAPHOID.sorted_rules])
def test_each_rule_accepts_exactly_its_instances(rule):
    candidates = [s for s in list_all_statements("ABCD") if s.x == {"A"} or s.y == {"A"}]
    for sources in [(), *zip(candidates), *product(candidates, repeat=2), tuple(candidates[:3])]:
        expected = {s for s in iter_conclusions(rule, sources) if not s.trivial}
        assert {s for s in candidates if is_rule_instance(rule, sources, s)} == expected & set(
            candidates
        )


@settings(max_examples=200)
@given(draw_proof(), st.data())
def test_a_mutated_proof_is_rejected_exactly_when_it_is_wrong(case, data):
    relation, proof = case
    goal, mutant = proof[-1].statement, data.draw(draw_mutated_proof(proof))
    invalid_step = find_first_invalid_step(mutant, relation.premises, relation.axioms)
    if invalid_step is None and mutant[-1].statement == goal:
        check_proof(mutant, goal, relation.premises, relation.axioms)
    else:
        with pytest.raises(EvidenceError) as exception_info:
            check_proof(mutant, goal, relation.premises, relation.axioms)
        assert exception_info.value.step == (invalid_step or len(mutant))


@pytest.mark.parametrize(
    ("proof", "premises", "axioms", "step", "words"),
    [
        (PROOF, PREMISES, SEMIGRAPHOID, 3, "not in force"),
        (PROOF, PREMISES[:1], GRAPHOID, 2, "not a premise"),
        (PROOF[:2], PREMISES, GRAPHOID, 2, "does not end"),
        ((), PREMISES, GRAPHOID, None, "does not end"),
        ((*PROOF[:2], Step(GOAL, Rule.DECOMPOSITION, (3,))), PREMISES, GRAPHOID, 3, "not before"),
        ((*PROOF[:2], Step(GOAL, Rule.DECOMPOSITION, (0,))), PREMISES, GRAPHOID, 3, "not before"),
        ((*PROOF[:2], Step(GOAL, Rule.CONTRACTION, (1, 2))), PREMISES, GRAPHOID, 3, "not follow"),
    ],
)
def test_the_error_names_the_step_and_the_cause(proof, premises, axioms, step, words):
    with pytest.raises(EvidenceError, match=words) as exception_info:
        check_proof(proof, GOAL, premises, axioms)
    assert exception_info.value.step == step


def test_an_empty_side_needs_no_steps():
    check_proof((), make_statement("A", ""), [], SEMIGRAPHOID)


def test_a_proof_reads_back_from_json():
    assert read_proof([step.to_json() for step in PROOF]) == PROOF


def test_a_premise_needs_no_list_of_sources():
    assert read_proof([{"statement": PREMISES[0].to_json(), "rule": "premise"}]) == PROOF[:1]


@pytest.mark.parametrize(
    "change", [{"rule": "magic"}, {"from": [True]}, {"from": 1}, {"statement": {"x": "A"}}]
)
def test_a_malformed_step_is_rejected(change):
    with pytest.raises(EvidenceError, match=r"^The proof "):
        read_proof([PROOF[2].to_json() | change])

"""Rules as values, and a further rule in each engine."""

import pickle
from dataclasses import replace

import pytest

from semigraphoid import Relation, Z3Backend
from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.rules import (
    COMPOSITIONAL_GRAPHOID,
    RULES_BY_NAME,
    SEMIGRAPHOID,
    Axioms,
    InferenceRule,
    Rule,
)
from semigraphoid.kernel.distribution import check_counterexample
from semigraphoid.kernel.proof import Step, check_proof
from semigraphoid.kernel.substitution import is_rule_instance
from tests.oracles import list_all_statements, make_statement

STRONG_UNION = InferenceRule(
    "strong union", (make_statement("X", "Y", "Z"),), (make_statement("X", "Y", "ZW"),)
)
EXTENDED = SEMIGRAPHOID.with_rules(STRONG_UNION)
PREMISE, GOAL = make_statement("A", "B"), make_statement("A", "B", "C")


@pytest.mark.parametrize("name", RULES_BY_NAME)
def test_rule_is_interchangeable_with_its_name(name):
    rule = pickle.loads(pickle.dumps(RULES_BY_NAME[name]))
    assert rule == RULES_BY_NAME[name]
    assert rule == name == str(rule) == f"{rule}"
    assert name in {rule}


def test_rules_with_one_name_and_different_patterns_are_unequal():
    other = replace(STRONG_UNION, conclusions=(make_statement("Y", "X", "Z"),))
    assert other != STRONG_UNION
    assert SEMIGRAPHOID.with_rules(other) != EXTENDED


@pytest.mark.parametrize(
    ("axioms", "includes_semigraphoid", "is_supported"),
    [
        (SEMIGRAPHOID, True, True),
        (COMPOSITIONAL_GRAPHOID, True, True),
        (EXTENDED, True, False),
        (Axioms.parse("symmetry, intersection"), False, False),
    ],
)
def test_closure_engine_supports_only_its_rule_sets(axioms, includes_semigraphoid, is_supported):
    assert axioms.includes_semigraphoid == includes_semigraphoid
    assert axioms.is_supported_by_closure_engine == is_supported


def test_further_rule_appears_in_text():
    axioms = EXTENDED.with_rules(Rule.COMPOSITION)
    assert str(axioms) == "semigraphoid + composition + strong union"
    assert axioms.phrase == "the semigraphoid axioms with composition and strong union"


def test_kernel_accepts_exactly_the_instances_of_further_rule():
    statements = list_all_statements("ABCD")
    for source in statements:
        accepted = {s for s in statements if is_rule_instance(STRONG_UNION, [source], s)}
        same_sides = [s for s in statements if (s.x, s.y) == (source.x, source.y)]
        assert accepted == {s for s in same_sides if s.given >= source.given}


def test_kernel_accepts_further_rule_only_when_in_force():
    proof = [Step(PREMISE, Rule.PREMISE), Step(GOAL, STRONG_UNION, (1,))]
    check_proof(proof, GOAL, [PREMISE], EXTENDED)
    with pytest.raises(EvidenceError, match="not in force"):
        check_proof(proof, GOAL, [PREMISE], SEMIGRAPHOID)


@pytest.mark.parametrize("backend", [None, Z3Backend()])
def test_further_rule_is_applied(backend):
    assert Relation([PREMISE], EXTENDED).prove(GOAL, backend).verdict == "derivable"


def test_closure_applies_further_rule():
    assert GOAL in Relation([PREMISE], EXTENDED, GOAL.variables).closure()


def test_kernel_rejects_counterexample_that_violates_further_rule():
    table = Relation([PREMISE]).prove(GOAL).refutation.distribution
    with pytest.raises(EvidenceError, match="breaks strong union"):
        check_counterexample(table, [PREMISE], [GOAL], EXTENDED)

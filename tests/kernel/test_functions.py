"""The two rules for functions are sound in tables, and a forged step or table is rejected."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.rules import DETERMINATION_RULE, FUNCTION_RULE, SEMIGRAPHOID, Rule
from semigraphoid.core.statement import Determination
from semigraphoid.kernel.deserialization import read_independence, read_statement
from semigraphoid.kernel.functions import (
    find_determined_variables,
    is_function_step,
    list_equivalent_independences,
    list_function_consequences,
)
from semigraphoid.kernel.proof import Step, check_proof
from semigraphoid.kernel.substitution import is_rule_instance
from tests.function_oracles import holds_in_rows, list_functions, make_function, outcome_rows
from tests.oracles import list_all_statements, list_subsets, make_statement

NAMES = "ABCD"
INDEPENDENCES = list_all_statements(NAMES)


@settings(max_examples=40)
@given(outcome_rows(NAMES))
def test_determined_variables_are_functions_in_every_table(rows):
    true_functions = [f for f in list_functions(NAMES) if holds_in_rows(rows, f)]
    # Only the widest functions are cited, so that the independences have to do the work.
    sources = [f for f in true_functions if len(f.given) == 3]
    sources += [s for s in INDEPENDENCES if holds_in_rows(rows, s)]
    for condition in list_subsets(NAMES):
        expected = {n for n in NAMES if holds_in_rows(rows, Determination(x=n, given=condition))}
        assert find_determined_variables(condition, sources) == expected
    for consequence in list_function_consequences(true_functions, frozenset(NAMES)):
        assert holds_in_rows(rows, consequence)


@given(outcome_rows(NAMES), st.randoms())
def test_a_function_is_equivalent_to_its_independences(rows, random):
    functions = list_functions(NAMES)
    true_functions = [f for f in functions if holds_in_rows(rows, f)]
    assumed = random.sample(true_functions, min(3, len(true_functions)))
    for goal in functions:
        if (parts := list_equivalent_independences(goal, assumed)) is not None:
            assert all(holds_in_rows(rows, s) for s in parts) == holds_in_rows(rows, goal)
            assert is_function_step(DETERMINATION_RULE, [*assumed, *parts], goal)


U_OF_X, V_OF_U = make_function("U", "X"), make_function("V", "U")


@pytest.mark.parametrize(
    ("rule", "sources", "conclusion", "expected"),
    [
        (FUNCTION_RULE, [U_OF_X], make_statement("U", "Y", "XZ"), True),
        (FUNCTION_RULE, [U_OF_X], make_statement("Y", "U", "X"), True),
        (FUNCTION_RULE, [V_OF_U, U_OF_X], make_statement("UV", "Y", "X"), True),
        (FUNCTION_RULE, [U_OF_X], make_statement("U", "Y", "Z"), False),
        (FUNCTION_RULE, [U_OF_X], make_statement("UW", "Y", "X"), False),
        (FUNCTION_RULE, [U_OF_X], make_statement("X", "Y", "U"), False),
        (FUNCTION_RULE, [U_OF_X], make_function("U", "XZ"), False),
        (FUNCTION_RULE, [U_OF_X, make_statement("U", "X")], make_statement("U", "Y"), False),
        (FUNCTION_RULE, [make_statement("U", "Y", "X")], make_statement("U", "Z", "X"), False),
        (DETERMINATION_RULE, [U_OF_X, V_OF_U], make_function("V", "X"), True),
        (
            DETERMINATION_RULE,
            [U_OF_X, make_statement("X", "U", "Z")],
            make_function("U", "Z"),
            True,
        ),
        (DETERMINATION_RULE, [U_OF_X, make_statement("X", "U")], make_function("U", "Z"), False),
        (DETERMINATION_RULE, [U_OF_X, make_statement("X", "Y")], make_function("U", ""), False),
        (DETERMINATION_RULE, [U_OF_X, make_statement("U", "Y")], make_function("U", ""), False),
        (DETERMINATION_RULE, [U_OF_X], make_function("X", "U"), False),
        (DETERMINATION_RULE, [U_OF_X], make_statement("U", "Y", "X"), False),
        (Rule.SYMMETRY, [U_OF_X], U_OF_X, False),
        (Rule.DECOMPOSITION, [make_function("UV", "X")], make_statement("U", "V", "X"), False),
    ],
)
def test_rule_instances(rule, sources, conclusion, expected):
    assert is_rule_instance(rule, sources, conclusion) == expected


def test_a_proof_needs_its_function_as_a_premise():
    goal = make_statement("U", "Y", "X")
    proof = [Step(U_OF_X, Rule.PREMISE), Step(goal, FUNCTION_RULE, (1,))]
    check_proof(proof, goal, [U_OF_X], SEMIGRAPHOID)
    with pytest.raises(EvidenceError, match="Step 1 is not a premise"):
        check_proof(proof, goal, [goal], SEMIGRAPHOID)
    with pytest.raises(EvidenceError, match="Step 1 does not follow by function"):
        check_proof([Step(goal, FUNCTION_RULE)], goal, [U_OF_X], SEMIGRAPHOID)


def test_only_read_statement_accepts_a_function():
    assert read_statement(U_OF_X.to_json()) == U_OF_X
    with pytest.raises(ValueError, match="both sides"):
        read_independence(U_OF_X.to_json())


def test_constant_is_independent_on_either_side():
    for conclusion in (make_statement("A", "B"), make_statement("B", "A")):
        assert is_function_step(FUNCTION_RULE, [Determination(x="A")], conclusion)


def test_equivalent_independence_uses_the_function_with_fewest_arguments():
    functions = [Determination(x="A", given=["B", "C"]), Determination(x="A", given="D")]
    independences = list_equivalent_independences(Determination(x="A"), functions)
    assert independences == [make_statement("A", "D")]
    assert list_equivalent_independences(Determination(x="B"), functions) is None


@pytest.mark.parametrize("rule", [Rule.SYMMETRY, Rule.DECOMPOSITION, Rule.WEAK_UNION])
def test_function_matches_no_pattern(rule):
    function = Determination(x="U", given="X")
    assert not is_rule_instance(rule, [function], function)

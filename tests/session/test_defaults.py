"""What a command reads where its text leaves something out."""

import pytest

from semigraphoid import InputError, Session
from tests.session.helpers import get_json_answers, render_text

TABLE = "table T (A, B) { 0 0: 1; 0 1: 1; 1 1: 2 }\n"


def test_question_about_numbers_uses_the_only_distribution():
    setup = f"{TABLE}dag G {{ A -> B }}; assume A ⊥ B\n"
    assert get_json_answers(setup + "P(B = 1); independent A of B") == ["3/4", False]
    with pytest.raises(InputError, match="G has none"):
        Session().run(setup + "use G; P(B = 1)")
    with pytest.raises(InputError, match="none is named"):
        Session().run(setup + "let Q = T given A = 0; P(B = 1)")


@pytest.mark.parametrize("command", ["P(B = 1)", "independent A of B", "when A ⊥ B"])
def test_prompt_names_the_only_distribution(command):
    assert " in T" in render_text(f"{TABLE}question a (2 points): {command}")


@pytest.mark.parametrize(
    ("options", "answer", "expected"),
    [
        ("(evidence)", "no: A -> B <- C", True),
        ("(evidence)", "false (A -> B <- C)", True),
        ("(evidence)", "false, A -> B <- C", True),
        ("(evidence)", "no: A -> D <- C", False),
        ("(evidence)", "yes: A -> B <- C", False),
        ("(evidence)", "no: the path is open", False),
        ("(evidence)", "false because A -> B <- C", False),
        ("", "no: A -> D <- C", True),
    ],
)
def test_path_after_a_verdict_is_evidence(options, answer, expected):
    setup = f"dag G {{ {{A C}} -> {{B D}} }}\nquestion a {options}: holds A ⊥ C | B in G\n"
    assert get_json_answers(f"{setup}answer a: {answer}") == [expected]


@pytest.mark.parametrize(
    ("factors", "is_weakened"),
    [
        ("f(A, B) g(B, C) h(C, D)", False),
        ("f(A, B) g(B, C) h(C, D) k(D, A)", True),
        ("f(A, B, D) g(B, C, D) h(A, C, D)", True),
    ],
)
def test_product_that_says_more_than_its_separations_has_a_note(factors, is_weakened):
    text = render_text(f"assume p(A, B, C, D) ∝ {factors}")
    assert ("need not have these factors" in text) == is_weakened

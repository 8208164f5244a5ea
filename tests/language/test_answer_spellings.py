"""Informal spellings of an answer that have one interpretation."""

import pytest

from semigraphoid import InputError, Session
from semigraphoid.language.script import parse_script

SHEET = """
dag G { A -> B -> C }
table T (A) { 0: 3; 1: 11 }
table U (A) { 0: 1; 1: 2 }
assume X ⊥ Y, W
question 1: holds A ⊥ C in G
question p: probability A = 1 in T
question q: probability A = 1 in U
question c: classify G for G
question d: prove X ⊥ Y
"""


def is_correct(text):
    return Session().run(f"{SHEET}answer {text}")[-1].answer


@pytest.mark.parametrize(
    ("template", "correct", "incorrect"),
    [
        ("1: {}, the path is open", "No", "Yes"),
        ("1: {} (open path)", "false", "true"),
        ("1: {} - B is not given", "false", "true"),
        ("1: {}. There is no collider", "not true", "not false"),
        ("1) {}", "false", "true"),
        ("1. {}", "false", "true"),
        ("(1) {}", "false", "true"),
        ("p - {}", "0.79", "-0.79"),
        ("1 {}", "false", "true"),
        ("1:\n\n  # my answer\n  {}", "false", "true"),
        ("p: {} %", "78.6", "78.5"),
        ("p: {} % because 11 of 14", "78,6", "78,5"),
        ("p: ≈ {}", "0.79", "0.78"),
        ("p: about {}", "0.79", "-0.79"),
        ("p: {}", "0,79", "0,78"),
        ("p: {}", "0,786", "1,786"),
        ("p: {}...", "0.785714", "0.785713"),
        ("q: {}…", "0.666", "0.665"),
        ("q: {}...", "0.667", "0.668"),
        ("q: {}", "66.6...%", "66.6%"),
        ("p: 11/14 ≈ {}", "0.79", "0.78"),
        ("p: 11/14 ≈ {}", "0.8", "0.7"),
        ("p: {} ≈ 0.79", "11/14", "15/19"),
        ("p: 22/28 = 11/14 = {} %", "78,6", "78,5"),
        ("p: 11/14 ({})", "0.786", "0.785"),
        ("p: 11/14 ({})", "0,786", "0,785"),
        ("p: 11/14 (≈ {}%)", "79", "21"),
        ("p: 0.79 ({}) because of the rows", "11/14", "3/14"),
        ("p: ≈ {} (11/14)", "0.79", "0.78"),
        ("p: ≈ 0.79 ({})", "11/14", "3/14"),
        ("p: 78,6 % = {}", "11/14", "3/14"),
        ("p: 11/14 ~ {}", "0.79", "0.78"),
        ("p: 11/14~{}", "0.8", "0.7"),
        ("p: 11/14 ~{}", "0,79", "0,78"),
        ("p: 11/14 ~ {}", "0.79", "-0"),
        ("p: 11/14 \\sim {}", "0.79", "0.78"),
        ("p: 11/14 (~{})", "0.79", "0.78"),
        ("p: ~{}", "0.79", "0.78"),
        ("p: 1~-~{}", "3/14", "11/14"),
        ("p: P(A = 1) ~ {}", "0.79", "0.21"),
        ("p: P(A = 1) = {}", "0.79", "0.21"),
        ("p: P(A = 1) ≈ {}", "0.79", "0.8"),
        ("p: P({}) = 11/14 ≈ 0.785714", "A", "A = 0"),
        ("p: P({}) = 11/14", "A ≠ 0", "A = 1 | A = 1"),
        ("1: {} (true if B is given)", "false", "true"),
        ("1: {}, but true given B", "false", "true"),
        ("c: I-map, {}", "D-map", "not D-map"),
        ("d:\nproof {{\nX ⊥ Y, W\n{}\n}}", "X ⊥ Y", "Y ⊥ X"),
    ],
)
def test_informal_answer_is_marked_by_its_value(template, correct, incorrect):
    assert is_correct(template.format(correct)) is True
    assert is_correct(template.format(incorrect)) is False


@pytest.mark.parametrize(
    "value",
    [
        "false (or true)",
        "yes (no)",
        "false, or maybe true",
        "false (or not)",
        "false (maybe not)",
        "false (true if I am wrong)",
        "false (no if I am wrong)",
        "false (true if B is not given)",
        "false (true if nothing is given)",
        "false (or true if B is given)",
    ],
)
def test_two_verdicts_are_rejected(value):
    with pytest.raises(InputError):
        is_correct(f"1: {value}")


@pytest.mark.parametrize("value", ["11/14 (11/14)", "0.79 (0.79)", "11/14 (or 3/14)"])
def test_product_or_second_number_is_rejected(value):
    with pytest.raises(InputError):
        is_correct(f"p: {value}")


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("P(B = 0 | A = 0, C = 1)", True),
        ("Pr(¬B | C, A ≠ 1)", True),
        ("P(A = 0 | B = 0, C = 1)", False),
        ("P(B = 0 | A = 0)", False),
        ("P(B = 0 | do(A = 0), C = 1)", False),
    ],
)
def test_label_must_name_the_probability_of_the_question(label, expected):
    script = f"""
    network N {{ P(A) {{ 1: 1/2 }}; P(B) {{ 1: 1/2 }}; P(C) {{ 1: 1/2 }} }}
    question a: probability B = 0 given A = 0, C = 1 in N
    answer a: {label} = 1/2
    """
    assert Session().run(script)[-1].answer is expected


@pytest.mark.parametrize(("value", "expected"), [("a = b = 0", True), ("a = b = 1", False)])
def test_chain_of_equations_answers_when(value, expected):
    script = "gaussian N (X, Y, Z) { Y = a*X; Z = b*X }; question a: when X ⊥ Y, Z in N"
    assert Session().run(f"{script}; answer a: {value}")[-1].answer is expected


def test_feedback_on_a_blocked_path_does_not_say_yes():
    script = "dag G { A -> B -> C }; question a (evidence): holds A ⊥ C | B in G"
    feedback = str(Session().run(f"{script}; answer a: no: A -> B -> C")[-1])
    assert "That path is blocked, given {B}." in feedback
    assert "Yes" not in feedback


def test_comment_is_kept_and_ends_at_semicolon():
    first, second = parse_script("answer a: false (open path); answer b: no, B is a fork # note")
    assert (first.arguments[2], second.arguments[2]) == ("open path", "B is a fork")


@pytest.mark.parametrize("command", ["answer b: true", "proof A ⊥ B { A ⊥ B }", "marks", ""])
def test_empty_answer_does_not_consume_next_command(command):
    with pytest.raises(InputError) as caught:
        parse_script(f"answer a:\n{command}")
    assert caught.value.line == 1

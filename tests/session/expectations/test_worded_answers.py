"""Answers that restate the question, or write links as pairs or plain dashes."""

import pytest

from semigraphoid import InputError, Session

MODELS = "dag G { A -> B -> C }; dag V { A -> B <- C }\n"
SEPARATED, CONNECTED = "holds A ⊥ C | B in G", "holds A ⊥ C | B in V"


def mark_answer(question, answer):
    return Session().run(f"{MODELS}question a: {question}\nanswer a: {answer}")[-1].answer


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (SEPARATED, "yes, not independent"),
        (SEPARATED, "True, they are d-connected"),
        (SEPARATED, "true (A and C are dependent given B)"),
        (SEPARATED, "yes: A is not independent of C because of B"),
        (SEPARATED, "true, it does not hold"),
        (SEPARATED, "true (d-connected via B)"),
        (CONNECTED, "false, they are not connected through B"),
        (CONNECTED, "No, they're independent"),
        (CONNECTED, "false, they aren't dependent"),
        ("equivalent G, G", "yes, not equivalent"),
    ],
)
def test_comment_that_contradicts_the_verdict_is_an_error(question, answer):
    with pytest.raises(InputError, match="two verdicts"):
        mark_answer(question, answer)


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        (SEPARATED, "yes, they are independent", True),
        (SEPARATED, "yes, independent", True),
        (SEPARATED, "yes, dependent", False),
        (SEPARATED, "true (A and B are dependent)", True),
        (SEPARATED, "true, they are marginally dependent", True),
        (SEPARATED, "true (dependent given nothing)", True),
        (SEPARATED, "true (A and C are connected through B only)", True),
        (SEPARATED, "true (A and C are connected by B)", True),
        (SEPARATED, "yes, they are dependent through B only", True),
        ("holds A ⊥ C in V", "yes, they are connected through a collider", True),
        ("holds A ⊥ C in V", "true (A and C are connected via the collider B, which blocks)", True),
        (CONNECTED, "no, they are not independent", True),
        ("holds not A ⊥ C in G", "yes, not independent", True),
        (SEPARATED, "A ⊥ C | B", True),
        (SEPARATED, "I(C, B, A)", True),
        (SEPARATED, "not A ⊥ C | B", False),
        (SEPARATED, "A ⊥ C", False),
        (CONNECTED, "A ⊥ C | B", False),
        (CONNECTED, "not C ⊥ A | B", True),
        ("moral G", "{(A,B),(B,C)}", True),
        ("moral G", "{{B, A}, {B, C}}", True),
        ("moral V", "{(A,B),(B,C)}", False),
        ("cpdag V", "{(A,B),(C,B)}", True),
        ("cpdag V", "{(A,B),(B,C)}", False),
        ("cpdag G", "{{A,B},{C,B}}", True),
        ("find pmap dag for V", "{(A,B),(C,B)}", True),
        ("members V", "{ {(A,B),(C,B)} }", True),
        ("paths A, C in G", "{A - B - C}", True),
        ("paths A, C in G", "{A - C}", False),
        ("paths A, C in G", "{A <- B - C}", False),
        (CONNECTED, "{A - B - C}", True),
        (SEPARATED, "{A - B - C}", False),
    ],
)
def test_answer_gets_expected_mark(question, answer, expected):
    assert mark_answer(question, answer) is expected

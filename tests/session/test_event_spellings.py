"""Events with commas, bare values and negated values."""

from fractions import Fraction

import pytest

from semigraphoid import InputError, Session
from semigraphoid.notation.parsing import parse_event

NUMBERS = "table T (X, Y) { 1 0: 1; 2 0: 2; 3 0: 3; 1 1: 4; 2 1: 5; 3 1: 6 }\n"
FLAGS = "table T (A, B) { true true: 1; true false: 2; false true: 3; false false: 4 }\n"
SIGNS = "table T (A, B) { +a +b 0.1; +a -b 0.2; -a +b 0.3; -a -b 0.4 }\n"
NEGATIONS = "table T (A, B) { a b 0.1; a ¬b 0.2; ¬a b 0.3; ¬a ¬b 0.4 }\n"


def get_answer(script):
    return Session().run(script)[-1].answer


@pytest.mark.parametrize(
    "command",
    [
        "P(X = 1 or X = 2, Y = 1)",
        "P(X = 1 ∪ X = 2, Y = 1)",
        "P(Y = 1, X = 1 ∨ X = 2)",
        "P(Y = 1 | not (X = 1 or X = 2, Y = 0))",
        "distribution X given Y, X = 1 or X = 2",
        "let Q = T given X = 1 or X = 2, Y = 1",
        "independent X = 1 of Y = 1 given X = 1 or X > 2, Y < 2",
    ],
)
def test_comma_beside_or_needs_brackets(command):
    with pytest.raises(InputError, match="comma beside `or`"):
        Session().run(NUMBERS + command)


def test_comma_beside_or_needs_brackets_in_python():
    with pytest.raises(InputError, match="comma beside `or`"):
        parse_event("A or B, C")


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (NUMBERS + "P((X = 1 or X = 2), Y = 1)", Fraction(9, 21)),
        (NUMBERS + "P(X = 1 or (X = 2, Y = 1))", Fraction(10, 21)),
        (NUMBERS + "P(X = 1 or X = 2 and Y = 1)", Fraction(10, 21)),
        (NUMBERS + "P(X = 1 or X = 2 | Y = 1, X > 1)", Fraction(5, 11)),
        (FLAGS + "P(A = true, B)", Fraction(1, 10)),
        (SIGNS + "probability +a given -b", Fraction(1, 3)),
        (SIGNS + "P(+a | -b)", Fraction(1, 3)),
        (SIGNS + "P(+a | −b)", Fraction(1, 3)),
        (SIGNS.replace("-", "−") + "P(+a | -b)", Fraction(1, 3)),
        (NUMBERS + "probability X = 1 and true", Fraction(5, 21)),
        (SIGNS + "P(-a, +b)", Fraction(3, 10)),
        (SIGNS + "P(A = +a, -b)", Fraction(1, 5)),
        (SIGNS + "let Q = T given -b; P(+a) in Q", Fraction(1, 3)),
        (SIGNS + "let Q = distribution A given -b; P(+a) in Q", Fraction(1, 3)),
        (NEGATIONS + "P(A = ¬a)", Fraction(7, 10)),
        (NEGATIONS + "probability a given ¬b", Fraction(1, 3)),
        ("network N { P(R) { rain: 0.3; ¬rain: 0.7 } }; P(¬rain)", Fraction(7, 10)),
        ("table T (true, A) { 0 1: 1; 1 1: 3 }; P(A = 1, true)", Fraction(3, 4)),
        ('table T ("x₁") { 0: 1; 1: 3 }; P(x₁ = 1)', Fraction(3, 4)),
    ],
)
def test_event_has_expected_probability(script, expected):
    assert get_answer(script) == expected


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (FLAGS + "P(A, B = true, false)", "false after B = true has no variable"),
        (FLAGS + "P(A, B = false, true)", "true after B = false has no variable"),
        (FLAGS + "P(A = true or false)", "`A = true or A = false`"),
        (FLAGS + "P(B | A != true or FALSE)", "FALSE after A = true has no variable"),
        (NUMBERS + "P(X = 1 or 2)", "`X = 1 or X = 2`"),
        (NUMBERS + "probability 3", "no variable named 3"),
        (SIGNS + "P(A = +a or -a)", "-a after A = +a has no variable"),
        ("table T (A, B) { yes yes: 1; no no: 1 }; probability yes", "several variables"),
        ("table T (A, B) { 0 a: 1; 1 b: 1 }; probability a", "several variables"),
        (FLAGS + "distribution B given do(A = true)", "is an intervention"),
        (FLAGS + "distribution B do A = true", "needs `probability`"),
        (FLAGS + "let Q = T given do(A = true)", "is an intervention"),
        (r"table T (A) { a: 0.5; \bar{a}: 0.5 }", "as ¬a"),
        (r"table T (A) { a: 0.5; \neg a: 0.5 }", "as ¬a"),
    ],
)
def test_error_names_the_cause(script, message):
    with pytest.raises(InputError) as exception_info:
        Session().run(script)
    assert message in exception_info.value.message

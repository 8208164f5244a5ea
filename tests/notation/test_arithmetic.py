from fractions import Fraction

import pytest

from semigraphoid.core.errors import InputError
from semigraphoid.core.event import And, Equals, Not, Or
from semigraphoid.core.expression import (
    Negation,
    Noise,
    Number,
    Operation,
    Symbol,
    iter_subexpressions,
)
from semigraphoid.notation.parsing import parse_event, parse_expression


def evaluate_expression(expression):
    match expression:
        case Number(number):
            return number
        case Negation(operand):
            return -evaluate_expression(operand)
    a, b = evaluate_expression(expression.left), evaluate_expression(expression.right)
    return {"+": a.__add__, "-": a.__sub__, "*": a.__mul__, "/": a.__truediv__, "^": a.__pow__}[
        expression.operator
    ](b)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.42", Fraction(21, 50)),
        ("1e-3 + .5", Fraction(501, 1000)),
        ("1 - 2 - 3", -4),
        ("1--2", 3),
        ("8 / 4 / 2 · 3", 3),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1", Fraction(1, 2)),
        ("(1 + 2) * −3", -9),
        ("-".join(map(str, range(5000))), -sum(range(5000))),
    ],
    ids=lambda x: str(x)[:20],
)
def test_arithmetic_is_exact(text, expected):
    assert evaluate_expression(parse_expression(text)) == expected


def test_symbols_and_noise():
    two = Number(Fraction(2))
    assert parse_expression("p^2") == Operation("^", Symbol("p"), two)
    assert parse_expression("noise(sd=2)") == Noise("sd", two)
    assert parse_expression("noise(var = s)") == Noise("var", Symbol("s"))
    assert parse_expression("noise()") == Noise()
    found = iter_subexpressions(parse_expression(r'\beta_{1} * "a b" + noisey'))
    assert [p.name for p in found if isinstance(p, Symbol)] == ["beta_1", "a b", "noisey"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2X", r"2\*X"),
        ("p(1-p)", r"p\*"),
        ("1e999999999", "digits"),
        ("9" * 20_000, "digits"),
        ("2^" * 1000 + "2", "nested"),
        ("2*" * 1000 + "2", "deep"),
        ("noise(mean=1)", "var"),
        ("__import__('os')", "Expected"),
    ],
    ids=lambda x: x[:20],
)
def test_refused_expressions(text, words):
    with pytest.raises(InputError, match=words):
        parse_expression(text)


def test_events():
    a, b, c = Equals("A", "1"), Equals("B"), Equals("C", "-0.5")
    assert parse_event("(A = 1, ¬B) or C=-0.5") == Or((And((a, Not(b))), c))
    assert parse_event("A=1 ∧ (B ∨ C ≠ -0.5)") == And((a, Or((b, Not(c)))))
    assert parse_event('not = "a b" and X = Asy/Patch') == And(
        (Equals("not", "a b"), Equals("X", "Asy/Patch"))
    )

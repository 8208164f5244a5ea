"""Equations with unions, values, quotients and densities, and other textbook forms."""

from fractions import Fraction
from itertools import product
from math import prod

import pytest

from semigraphoid import InputError, Session
from semigraphoid.notation.parsing import parse_claim
from tests.session.helpers import get_json_answers, render_text

COINS = "table T (A, B) { 0 0: 1; 0 1: 1; 1 0: 1; 1 1: 1 }\n"
MEANING_BY_TEXT = {
    "P(X | Y ∪ Z) = P(X | Z)": "X ⊥ Y | Z",
    "P(X ∪ W | Y ∪ Z) = P(X ∪ W | Z)": "X, W ⊥ Y | Z",
    "P(X ∪ Y | Z) = P(X | Z) P(Y | Z)": "X ⊥ Y | Z",
    "P({X} ∪ {Y}) = P(X) P(Y)": "X ⊥ Y",
    r"P(\mathbf{X} \cup \mathbf{Y}) = P(\mathbf{X}) P(\mathbf{Y})": "X ⊥ Y",
    "P(X ∪ Y ∪ Z) = g(X ∪ Z) h(Y ∪ Z)": "X ⊥ Y | Z",
    "P(x_1, …, x_3) = P(x_1) P(x_2, x_3)": "x_1 ⊥ x_2, x_3",
    "P(X = x, Y = y) = P(X = x) P(Y = y) for all x, y": "X ⊥ Y",
    "P(X=x ∩ Y=y) = P(X=x) P(Y=y), ∀ x, y": "X ⊥ Y",
    "P(X = x, Y = y | Z = z) = P(X = x | Z = z) P(Y = y | Z = z) for all x, y and z": "X ⊥ Y | Z",
    "P(X = x, Y = y | Z) = P(X = x | Z) P(Y = y | Z) for all x, y": "X ⊥ Y | Z",
    "P(X = a | Y = b, Z = c) = P(X = a | Z = c) for all a, b, c with P(Y = b, Z = c) > 0": (
        "X ⊥ Y | Z"
    ),
    r"P(X_1 = x_{1} \mid X_2 = x_2) = P(X_1 = x_1) \; \forall x_1, x_2": "X_1 ⊥ X_2",
    "if P(X = x | Y = y) = P(X = x) for all x, y then Y ⊥ X": "X ⊥ Y ⇒ Y ⊥ X",
    "P(X = x | Y = y) = P(X = x) for all x, y iff Y ⊥ X": "X ⊥ Y iff Y ⊥ X",
    "Y ⊥ X iff P(X = x | Y = y) = P(X = x) for all x, y": "Y ⊥ X iff X ⊥ Y",
    "p(x,y,z) = p(x,z)p(y,z)/p(z)": "x ⊥ y | z",
    r"p(x,y,z) = \frac{p(x,z)\,p(y,z)}{p(z)}": "x ⊥ y | z",
    "p(x,y,z | w) = p(x,z | w) p(y,z | w) / p(z | w)": "x ⊥ y | z, w",
    "p(x,y,z)/p(y,z) = p(x,z)/p(z)": "x ⊥ y | z",
    "p(x,y,z) ≠ p(x,z)p(y,z)/p(z)": "not x ⊥ y | z",
    "f(x, y | z) = f(x | z) f(y | z)": "x ⊥ y | z",
    "f_{X|YZ}(x | y, z) = f_{X|Z}(x | z)": "x ⊥ y | z",
    "f(x, y) = f(x) f(y)": "x ⊥ y",
    r"f(x, y) = f_X(x) \cdot f_Y(y)": "x ⊥ y",
    "f(x, y, z) f(z) = f(x, z) f(y, z)": "x ⊥ y | z",
    "f(x, y, z) = f(x, z) f(y, z) / f(z)": "x ⊥ y | z",
    "f(x, y, z) = h(x, z) k(y, z)": "x ⊥ y | z",
    "f(x, y, z) = f_1(x, z) f_2(y, z)": "x ⊥ y | z",
    r"f(x, y, z) ∝ \phi(x, z) \psi(y, z)": "x ⊥ y | z",
    r"f(x, y, z) = \phi(x, z) \psi(y, z)": "x ⊥ y | z",
    "f(X) = g(Y) and (A ⊥ B)": "Y determines f(X) and A ⊥ B",
    "P ⊨ (X ⊥ Y | Z)": "X ⊥ Y | Z",
    r"P \models X \perp Y": "X ⊥ Y",
    "P ⊭ (X ⊥ Y | Z)": "not X ⊥ Y | Z",
    r"P \not\models (X \perp Y)": "not X ⊥ Y",
    "d-sep_G(D; I | L)": "D ⊥ I | L",
    r"\text{d-sep}_{\mathcal{G}}(D; I, S \mid L)": "D ⊥ I, S | L",
    "dsep(D, I | L)": "D ⊥ I | L",
    "X ⊤⊤ Y | Z": "not X ⊥ Y | Z",
    r"X \top\!\!\top Y": "not X ⊥ Y",
    "A and B are d-separated by C, D": "A ⊥ B | C, D",
    "A is not d-separated from B by {C}": "not A ⊥ B | C",
}
MESSAGE_BY_TEXT = {
    "P(A ∪ B) = P(A) P(B)": "`probability A or B`",
    r"P((A \cup B)) = P(A) P(B)": "two readings",
    "P(A ∪ B | C) = P(A ∪ B)": "two readings",
    "P(X = x, Y = y) = P(X = x) P(Y = y)": "`for all x`",
    "P(X = x, Y = y) = P(X = x) P(Y = y) for all x": "Y = y has one fixed value",
    "P(X = x, Y = 1) = P(X = x) P(Y = 1) for all x": "Y = 1 has one fixed value",
    "P(X = x, Y = x) = P(X = x) P(Y = x) for all x": "shares its value",
    "P(X = x, Y = y) = P(X = y) P(Y = x) for all x, y": "not written in every factor",
    "P(X = x, Y = y) = P(X) P(Y = y) for all x, y": "not written in every factor",
    "P(X = Y, Y) = P(X = Y) P(Y) for all Y": "compares two variables",
    "P(X = x | Y) = P(X = x) and (P(X = x | Z) = P(X = x) for all x)": "one fixed value",
    "P(X = x | Y = y) ≠ P(X = x) for all x, y": "`not X ⊥ Y`",
    "P(X ≤ x, Y ≤ y) = P(X ≤ x) P(Y ≤ y) for all x, y": "by values",
    "p(x, y, z) = p(x, z) p(y, z) / p(w)": "no marginal",
    "p(x, y, z) = p(x, z) p(y, z) / p(x)": "before the bar in two factors",
    "p(x, y, z) = g(x, z) h(y, z) / k(z)": "no marginal",
    "p(a, b, c, d) = p(a, b) p(b, c) p(c, d) / p(b) p(c)": "divisors last and in brackets",
    "P(X, Y | Z) = g(X | Z) h(Y | Z)": "same symbol",
    "for all X, Y, X ⊥ Y": "needs its colon",
    "if for all x, y: P(x, y) = P(x) P(y) then x ⊥ y": "must open the whole claim",
    "P(x, y) = P(x) P(y) for all x ∈ X, y ∈ Y": "only the names",
    "f(x | y) = f(x) whenever f(y) > 0": "omit this condition",
    "P(A = 1, B = 1) = P(A = 1) P(B = 1)": "`independent E of F in M`",
    "P(¬A, B) = P(¬A) P(B)": "about events",
    "P(A ∪ B) = P(A) + P(B)": "about events",
    "X ⊤ Y": "X ⊤⊤ Y",
    "A ⊥ B ⊨ B ⊥ A": "entailment",
    "A is independent of B by C": "`given`",
    "C separates A and B": "d-separated by C",
    "if X ⊥ Y then Cov(X, Y) = 0": "Cov(…) is a moment",
    "if X ⊥ Y then E[XY] = E[X] E[Y]": "E(…) is a moment",
    "if X ⊥ Y then E(XY) = E(X) E(Y)": "E(…) is a moment",
    "if H(X | Y) = 0 then X ⊥ Z | Y": "entropy",
    "if Z = X + Y and X ⊥ Y then X ⊥ Y | Z": "Z = f(X, Y)",
    "if Z = X xor Y then X ⊥ Z": "Z = f(X, Y)",
    "if U = 2X then U ⊥ Y": "U = f(…)",
    "if Z = X and X ⊥ Y then Z ⊥ Y": "Z = f(X) and X = g(Z)",
    "if Z = f(X) + Y then Z ⊥ Y": "no arithmetic",
    "X + Y ⊥ Z": "U = f(X, Y)",
    "X ⊥ Y | Z = -1": "given Z = -1`",
    "X ⊥ Y | Z ≠ 0": "given Z ≠ 0`",
}


@pytest.mark.parametrize(("text", "meaning"), MEANING_BY_TEXT.items())
def test_form_has_its_meaning(text, meaning):
    assert parse_claim(text) == parse_claim(meaning)


@pytest.mark.parametrize(("text", "message"), MESSAGE_BY_TEXT.items())
def test_error_names_the_cause(text, message):
    for parse in (parse_claim, lambda claim: Session().run(f"prove {claim}")):
        with pytest.raises(InputError) as caught:
            parse(text)
        assert message in caught.value.message


@pytest.mark.parametrize("direct_effect", [0, 1])
def test_junction_tree_quotient_agrees_with_arithmetic(direct_effect):
    weights = {
        (a, b, c, d): (1 + a * b) * (1 + 2 * b * c) * (1 + 3 * c * d) * (1 + direct_effect * a * d)
        for a, b, c, d in product((0, 1), repeat=4)
    }

    def compute_marginal(cell, indices):
        total = sum(w for key, w in weights.items() if all(key[i] == cell[i] for i in indices))
        return Fraction(total, sum(weights.values()))

    expected = all(
        compute_marginal(cell, range(4)) * compute_marginal(cell, [1]) * compute_marginal(cell, [2])
        == prod(compute_marginal(cell, clique) for clique in ([0, 1], [1, 2], [2, 3]))
        for cell in weights
    )
    rows = "; ".join(f"{' '.join(map(str, cell))}: {weight}" for cell, weight in weights.items())
    script = (
        f"table T (a, b, c, d) {{ {rows} }}\n"
        "holds p(a, b, c, d) = p(a, b) p(c, d) p(b, c) / (p(c) p(b)) in T"
    )
    assert get_json_answers(script) == [expected] == [not direct_effect]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("holds P(A, B) = P(B) P(A) in T", "P(A, B) = P(B) P(A)   read as  B ⊥ A"),
        ("assume P(A, B) ≠ P(A) P(B)", "Assumed P(A, B) ≠ P(A) P(B)   read as  not A ⊥ B"),
        ("assume P(A | B) = P(A, B) / P(B)", "P(A | B) = P(A, B) / P(B)   read as"),
        ("prove if P(A, B) = P(A) P(B) then B ⊥ A", "Read as  if A ⊥ B then B ⊥ A"),
    ],
)
def test_echo_quotes_the_typed_equation(command, expected):
    assert expected in render_text(COINS + command)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("P(A ≠ 0)", "1/2"),
        (r"$\Pr(A \neq 0)$", "1/2"),
        (r"P(A + B \geq 1)", "3/4"),
        ("P(¬A | B) in T", "1/2"),
        ("P(A | not B)?", "1/2"),
        ("P(A or B)", "3/4"),
        ("P((A or B) and A = 0)", "1/4"),
        ("P(A=0∪B=0)", "3/4"),
        ("probability A ∪ B", "3/4"),
        (r"probability A given A \cup B", "2/3"),
    ],
)
def test_event_query_has_its_probability(query, expected):
    assert Session().run(COINS + query)[-1].answer == Fraction(expected)


def test_union_of_names_in_the_condition_of_a_table_is_refused():
    with pytest.raises(InputError, match="two readings"):
        Session().run(COINS + "distribution A given A ∪ B")


def test_separation_forms_select_the_graph():
    script = """
    dag G { A -> C -> B }; dag H { A -> C <- B }
    holds d-sep_G(A; B | C); holds D-Sep_H(A; B | C)
    holds G ⊨ (A ⊥ B | C); holds H ⊨ (A ⊥ B | C)
    holds A and B are d-separated by C in G; holds A is d-separated from B by C in H by moral
    """
    assert get_json_answers(script) == [True, False] * 3


def test_by_starts_the_reason_in_a_proof():
    script = "assume A ⊥ B; proof B ⊥ A { A ⊥ B; B is d-separated from A by symm }"
    assert Session().run(script)[-1].answer is True

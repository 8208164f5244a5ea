"""Input with one reading is read that way, and input with two is an error that names the cause."""

import json
from fractions import Fraction
from itertools import product

import pytest

from semigraphoid import InputError, Session, load
from semigraphoid.session.practice import generate_exercise
from semigraphoid.util.single_edits import find_single_edit
from tests.session.helpers import render_text

COINS = "table T (A, B) { 0 0: 1; 0 1: 2; 1 0: 3; 1 1: 4 }\n"
EQUATION = "P(X = x, Y = y) = P(X = x) P(Y = y)"


def get_answer(script, directory="."):
    return Session().run(script, directory)[-1].answer


def get_answer_after_reopening(script, question, directory):
    Session().run(f'{script}\nsave "saved.sg"', directory)
    return get_answer(f'run "saved.sg"\n{question}', directory)


def test_single_edit_agrees_with_enumeration():
    words = ["".join(letters) for size in range(5) for letters in product("ab", repeat=size)]
    for word in words:
        splits = [(word[:index], word[index:]) for index in range(len(word) + 1)]
        neighbours = {h + c + t[n:] for h, t in splits for c in ("a", "b", "") for n in (0, 1)}
        neighbours |= {head + tail[1::-1] + tail[2:] for head, tail in splits}
        actual = {other for other in words if find_single_edit(word, other)}
        assert actual == neighbours.intersection(words) - {word}


@pytest.mark.parametrize(
    ("variables", "symbol", "advice"),
    [
        ("X", "abX", "a*b*X"),
        ("X", "acX", "a*c*X"),
        ("X", "abcX", "a*b*c*X"),
        ("X", "a1b_2X", "a1*b_2*X"),
        ("X", "αβX", "α*β*X"),
        ("X", "alphabetaX", "alpha*beta*X"),
        ("X", "Xab", "a*b*X"),
        ("X", "aXb", "a*b*X"),
        ("x", "abx", "a*b*x"),
        ("X_1", "abX1", "a*b*X_1"),
        ("Rain", "abRain", "a*b*Rain"),
        ("X, Z", "aXZ", "*"),
        ("X", "rkqX", "r*k*q*X"),
    ],
)
def test_constant_with_several_coefficients_needs_quotes(variables, symbol, advice, tmp_path):
    template = f"gaussian N ({variables}, W, Y) {{ Y = @ + r*k*q*W + noise() }}"
    with pytest.raises(InputError, match="A product needs its") as exception_info:
        Session().run(template.replace("@", symbol))
    assert advice in exception_info.value.message
    script = template.replace("@", f'"{symbol}"')
    assert get_answer_after_reopening(script, f"holds {variables} ⊥ Y in N", tmp_path) is True


@pytest.mark.parametrize("symbol", ["meanX", "Xbar", "max", "tax", "std", "noRain", "const", "abY"])
def test_word_that_contains_a_variable_is_a_constant(symbol):
    script = f"gaussian N (X, d, Rain, Y) {{ Y = {symbol} + noise() }}; holds X, d, Rain ⊥ Y in N"
    assert get_answer(script) is True
    assert get_answer(script.replace("X, d,", "x, d,")) is True


@pytest.mark.parametrize("symbol", ["TAX", "MAX", "sdX", "GDP", "BMI"])
def test_acronym_that_ends_in_a_variable_is_a_constant(symbol):
    script = f"gaussian N (X, P, I, Y) {{ Y = {symbol} + noise() }}; holds X, P, I ⊥ Y in N"
    assert get_answer(script) is True


@pytest.mark.parametrize(
    ("first", "second"),
    [("X1", "X_1"), ("θ", "\\theta"), ("A", "А"), ("X_B", "X_{B,D}"), ("X_2", "X_1^3")],
)
def test_notation_letters_refuses_related_names(first, second):
    for script in (
        f"assume {first} ⊥ {second}",
        f"assume {first} ⊥ W; prove {second} ⊥ W",
        f"assume {second} ⊥ W; prove {first} ⊥ W",
    ):
        with pytest.raises(InputError, match=r"only in spelling|look the same|two readings"):
            Session().run(f"notation letters; {script}")
    script = f"notation letters; variables {first}, {second}; prove {first} ⊥ {second}"
    assert get_answer(script) == "refuted"


def test_notation_letters_distinguishes_case_and_splits_subscripts():
    script = "notation letters; assume x1 ⊥ X1; assume X_A ⊥ X_BY\n"
    assert get_answer(script + "prove X_A ⊥ Y") == "derivable"
    with pytest.raises(InputError, match="X_1 and X1 differ"):
        Session().run(script + "prove X_1 ⊥ Y")
    with pytest.raises(InputError, match="X_CD has two readings: X_C ∪ D, or X_C ∪ X_D"):
        Session().run(script + "prove X_A ⊥ X_CD => X_A ⊥ X_D")


@pytest.mark.parametrize(
    "template",
    [
        "network N { P(A) { 1: 0.5 }; P(B | A) { @ | 0: 0.2; # | 1: 0.4 } }",
        "network N { P(A = 1) = 0.5; P(B = @ | A = 0) = 0.2; P(B = # | A = 1) = 0.4 }",
        "network N { P(A) { 1: 0.5 }; P(B | A) { @ | 0: 0.2; z | 0: 0.8; # | 1: 0.4; z | 1: 0.6 }}",
        "table N (A, B) { 0 @: 1; 0 z: 4; 1 #: 2; 1 z: 3 }",
    ],
)
@pytest.mark.parametrize(
    ("value", "typo"),
    [("yes", "yse"), ("no", "on"), ("TRUE", "TRUR"), ("High", "Hgih"), ("very_low", "very_lw")],
)
def test_mistyped_value_needs_quotes(template, value, typo, tmp_path):
    with pytest.raises(InputError, match=f"{value} and {typo} of B differ only slightly"):
        Session().run(template.replace("@", value).replace("#", typo))
    script = template.replace("@", f'"{value}"').replace("#", f'"{typo}"')
    actual = get_answer_after_reopening(script, f"probability B = {typo}, A = 1 in N", tmp_path)
    assert actual == Fraction(1, 5)


@pytest.mark.parametrize(
    "script",
    [
        "table N (A, B) { 0 cat: 1; 1 bat: 1 }",
        "table N (A, B) { 0 yes: 1; 0 yet: 1; 1 yes: 2 }",
        *(
            f"table N (A, B) {{ 0 {a}: 1; 1 {b}: 1 }}"
            for a, b in map(str.split, ["go no", "on no", "now no"])
        ),
        "table N (A, B) { 0 cat: 1; 1 bat: 1; 0 bird: 1; 1 bird: 1 }",
        "table N (A, B) { 0 aac: 1; 1 aag: 1; 0 aat: 1; 1 aat: 1 }",
        *(
            "network N { P(A) { 1: 0.5 }; P(B | A) "
            f"{{ {a} | 0: 0.6; {b} | 0: 0.4; {c} | 1: 0.7; {d} | 1: 0.3 }} }}"
            for a, b, c, d in map(str.split, ["cat dog cats dogs", "hold buy sold buy"])
        ),
        "network N { P(A) { 1: 0.5 }; P(B | A) { cold | 0: 1; mold | 1: 1 } }",
        *(
            f"network N {{ P(A) {{ 1: 0.5 }}; P(B | A) {{ {a} | 0: 0.2; {b} | 1: 0.4 }} }}"
            for a, b in map(str.split, ["yes no", "b0 b1", "typical atypical", "typeA typeB"])
        ),
        "network N { P(A) { 1: 0.5 }; P(B | A) { HHT | 0: 0.2; HTH | 1: 0.4 } }",
    ],
)
def test_similar_values_that_are_deliberate(script):
    assert get_answer(f"{script}; probability A = 1 in N") == Fraction(1, 2)


@pytest.mark.parametrize(
    "definition",
    [
        "(X, Y) { x0 10 20; x1 30 40 }",
        "(X, Y) { 0 1 2; 1 3 4 }",
        "(X, Y) { x0 & 0.1 & 0.2 \\\\ x1 & 0.3 & 0.4 }",
        "(X, Y) { x0 0.3 0.7; x1 0.7 0.3 }",
        "(X, Y) { x0 10% 20%; x1 30% 40% }",
        "(X, Z, Y) { 0 0 5 6; 0 1 7 8; 1 0 9 3; 1 1 2 4 }",
        "(X, Y) { x0 10 20 5; x1 30 40 5 }",
        "(X, Y) { y0 y1\n x0 10 20\n x1 30 40 }",
        "(X, Y) { x0: 10 20; x1: 30 40 }",
    ],
)
def test_contingency_table_is_refused(definition):
    with pytest.raises(InputError, match=r"contingency table.* one row for each cell"):
        Session().run(f"table T {definition}")


@pytest.mark.parametrize(
    ("rows", "value", "expected"),
    [
        ("x0 10: 20; x1 30: 40", 10, "1/3"),
        ("X Y count\n x0 10 20\n x1 30 40", 10, "1/3"),
        ("x0 10 20; x0 30 20; x1 30 20", 10, "1/3"),
        ("x0 10 0.25; x1 30 0.75", 10, "1/4"),
        ("0 1 5; 1 0 15", 1, "1/4"),
        ("1 1 5; 2 2 15", 1, "1/4"),
        ("1 2 1; 2 4 1", 2, "1/2"),
        ("a 0 3; b 1 2; c 1 2; d 2 3", 1, "2/5"),
    ],
)
def test_rows_with_one_reading_need_no_colon(rows, value, expected):
    script = f"table T (X, Y) {{ {rows} }}; probability Y = {value} in T"
    assert get_answer(script) == Fraction(expected)


@pytest.mark.parametrize(
    "definition",
    [
        "graph U = φ(AB) φ(BC)",
        "graph U = φ(AB) φ(C, D)",
        "graph U = φ(SR) φ(RW)",
        "graph U = φ(S, R) φ(RW)",
        "graph U = φ(ab) φ(bc)",
        "graph U = φ(x1x2) φ(x2x3)",
        "graph U = φ(12) φ(23)",
        "graph U = P(A) P(B) P(C | AB)",
        "dag U = P(A) P(B) P(C | AB)",
    ],
)
def test_joined_names_in_a_product_are_refused(definition):
    with pytest.raises(InputError, match=r"two readings: one node.*notation letters"):
        Session().run(definition)
    session = Session()
    session.run(f"notation letters; {definition}")
    assert len(session["U"].nodes) == (4 if "D" in definition else 3)


@pytest.mark.parametrize(
    ("script", "nodes"),
    [
        ('graph U = φ("AB") φ("BC")', "AB BC"),
        ("variables AB, BC; graph U = φ(AB) φ(BC)", "AB BC"),
        ("graph U = φ(BP, HR) φ(HR) φ(CO)", "BP HR CO"),
        ("graph U = φ(age) φ(sex) φ(mu)", "age sex mu"),
        ("graph U = φ(A, B) φ(B, C) φ(BMI)", "A B C BMI"),
        ("graph U = φ(BMI) φ(Age)", "BMI Age"),
        ("dag U = P(Age) P(ED | Age) P(Death | ED)", "Age ED Death"),
        ("dag U = P(Cause) P(ST | Cause)", "Cause ST"),
        ("dag U = P(TS) P(MI | TS)", "TS MI"),
        ("dag U = P(A) P(B) P(AB | A, B)", "A B AB"),
    ],
)
def test_whole_names_in_a_product_are_nodes(script, nodes):
    session = Session()
    session.run(script)
    assert set(session["U"].nodes) == set(nodes.split())


def build_restore_command(row):
    factor = {"variable": "A", "parents": [], "states": ["a", "b", "c"], "rows": [[[], row]]}
    return f"restore N {json.dumps({'factors': [factor]})}"


@pytest.mark.parametrize("row", ["0.3, 0.3, 0.3", "1.00, 0.004, 0", "0.500, 0.500, 0.0004"])
def test_row_that_loads_is_restored(row, tmp_path):
    (tmp_path / "n.bif").write_text(
        f"variable A {{ type discrete [3] {{ a, b, c }}; }} probability (A) {{ table {row}; }}"
    )
    session = Session()
    script = 'load N "n.bif"; save "saved.sg"; reset; run "saved.sg"'
    session.run(script, tmp_path)
    assert session["N"].factors == load(tmp_path / "n.bif").factors


def test_restore_reports_a_large_rounding_error():
    assert "far from 1" in render_text(build_restore_command([0.3, 0.3, 0.3]))


@pytest.mark.parametrize(
    "quantifier",
    [
        "for all x, y: ",
        "For every x and y, ",
        "for all values of x, y ",
        "∀x,y. ",
        "\\forall x, y \\quad ",
    ],
)
def test_leading_quantifier(quantifier):
    assert get_answer(f"assume {quantifier}{EQUATION}; prove Y ⊥ X") == "derivable"
    sheet = "assume X ⊥ Y; question a: closure\n"
    assert get_answer(f"{sheet}answer a: {{ {quantifier}{EQUATION} }}") is True


def test_leading_quantifier_over_sets():
    claim = "for all disjoint sets X, Y, W, Z: X ⊥ Y, W | Z ⇒ X ⊥ Y | Z"
    assert get_answer(f"prove {claim}") == "derivable"


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (f"for all x: {EQUATION}", "Y = y has one fixed value"),
        ("for all Z: X ⊥ Y | Z ⇒ X ⊥ Y", "only its first part"),
        ("for all i, j: X_i ⊥ X_j", "An index is not expanded"),
        (f"for all x, y: not {EQUATION}", "after a dependence"),
    ],
)
def test_leading_quantifier_that_changes_the_claim_is_refused(claim, message):
    with pytest.raises(InputError, match=message):
        Session().run(f"prove {claim}")


@pytest.mark.parametrize(
    ("query", "expected"),
    [("P(A ∪ B)", "9/10"), ("P(A \\cup B | A) in T", "1"), ("P(A ∩ B)?", "2/5")],
)
def test_bare_query_with_a_set_operation(query, expected):
    assert get_answer(COINS + query) == Fraction(expected)


def test_quiz_and_exercise_refuse_a_second_verdict():
    answer = "true (false given nothing)"
    session = Session(seed=1)
    session.run("quiz equivalence")
    with pytest.raises(InputError, match="two verdicts"):
        session.run(f"answer quiz1: {answer}")
    assert session.snapshot.sheet.quiz.number == 1
    with pytest.raises(InputError, match="two verdicts"):
        generate_exercise("separation", seed=1).mark(answer)

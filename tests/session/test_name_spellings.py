"""Names that could be lists or unions, names as files spell them, and questions in words."""

import pytest

from semigraphoid import DAG, InputError, Session

STUDENT = "dag N { D -> G <- I; I -> S; G -> L }; use N\n"
CONTRACTION = "notation letters; prove I(X, Z, Y) & I(X, Z@Y, W) => I(X, Z, Y@W)"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        *((CONTRACTION.replace("@", sign), "the union sign") for sign in (" U ", " u ", "U")),
        ("notation letters; assume X ⊥ Y U W", "the union sign"),
        ("prove I(X, Z, Y U W)", "For a union, write ∪"),
        ("prove X ⊥ YW | Z ⇒ X ⊥ WY | Z", "two readings"),
        ("assume X ⊥ YW | Z; prove X ⊥ WY | Z", "as YW is a variable too"),
        ("prove Y ⊥ X1X2 ⇒ Y ⊥ X2X1", "two readings"),
        ("prove 1 ⊥ 23 ⇒ 1 ⊥ 32", "two readings"),
        ("graph U { AB, BC, CD }", "`A -- B`"),
        ("graph U { SR, RW }", "`S -- R`"),
        ("graph U { ABC, BCD }", "`A -- B`"),
        ("graph U { 12, 23, 34 }", "`1 -- 2`"),
        ("dag G { ab, bc, d }", "`a -> b`"),
        ("graph U { V = {A, B, C}; AB, BC }", "`A -- B`"),
        ("dag G = P(AB) P(C|AB)", "P(A) P(B | A)"),
        ("dag G = P(Y) P(XZ|Y)", "P(X) P(Z | X)"),
        ("dag G = P(X1X2) P(Y|X1X2)", "P(X1) P(X2 | X1)"),
        (STUDENT + "is N an I-map for N?", "`classify G for M`"),
        (STUDENT + "N is a perfect map of N?", "`classify G for M`"),
        ('dag G { "x₁" -> y }; find imap dag for G with x₁ -> y', 'Did you mean "x₁"?'),
    ],
)
def test_error_names_the_cause(script, message):
    with pytest.raises(InputError) as exception_info:
        Session().run(script)
    assert message in exception_info.value.message


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (CONTRACTION.replace("@", " ∪ "), "derivable"),
        ("notation letters; prove X ⊥ Y U W ⇒ X ⊥ U", "derivable"),
        ("notation letters; variables X, Y, U, W; prove X ⊥ Y U W ⇒ X ⊥ Y", "derivable"),
        ("notation letters; prove X ⊥ Y W U ⇒ X ⊥ Y", "derivable"),
        ("notation letters; prove X ⊥ TUV ⇒ TUV ⊥ X", "derivable"),
        ("notation letters; prove X ⊥ YW | Z ⇒ X ⊥ WY | Z", "derivable"),
        ('prove X ⊥ "YW" ⇒ X ⊥ "WY"', "refuted"),
        ("prove AL ⊥ LA ⇒ LA ⊥ AL", "derivable"),
        ("prove 10 ⊥ 23 ⇒ 10 ⊥ 32", "refuted"),
        ("graph U { AB; BC; CD }; holds AB ⊥ BC in U", True),
        ("graph U { BP, HR, CO }; holds BP ⊥ HR in U", True),
        ("dag G { SBP, DBP }; holds SBP ⊥ DBP in G", True),
        ("dag G { HDL, LDL, TG }; holds HDL ⊥ LDL in G", True),
        ("graph U { BRAF, KRAS, EGFR }; holds BRAF ⊥ KRAS in U", True),
        ("graph U { WA, NT, SA }; holds WA ⊥ SA in U", True),
        ("graph U { AB, BC; AB -- BC }; holds AB ⊥ BC in U", False),
        ('dag G = P("AB") P(C | "AB"); holds AB ⊥ C in G', False),
        ("dag G = P(I) P(SAT | I); holds SAT ⊥ I in G", False),
        ("dag G = P(BP) P(HR | BP); holds BP ⊥ HR in G", False),
        (STUDENT + "D is independent of S given G and I?", True),
        (STUDENT + "is D independent of S given G and L in N?", False),
        (STUDENT + "holds D and S are d-separated by G and L and I", True),
        (STUDENT + "holds D is independent of L given G and D and S are independent", True),
        (STUDENT + "G d-separates D from L?", True),
        (STUDENT + "does G d-separate D from I?", False),
        (STUDENT + "holds G, L does not d-separate D and I", True),
    ],
)
def test_input_with_one_reading_is_accepted(script, expected):
    assert Session().run(script)[-1].answer == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("holds x₁ ⊥ x₃ | x₂ in G", True),
        ("holds x_1 ⊥ x_{3} in G", False),
        ("notation letters; holds x₁ ⊥ x₃x₄ | x₂ in G", True),
        ("blanket x₁ in G", {"x₂"}),
        ("question a: parents x₂ in G; answer a: x₁", True),
        ("question a: holds x₁ ⊥ x₃ | x₂ in G; answer a: x₃ ⊥ x₁ | x₂", True),
        ("question a: separators x₁, x₃ in G; answer a: {x₂}", True),
        ("question a: separators x₁, x₃ in G; answer a: {x₄}", False),
        ("question a: moral G; answer a: {x₁ -- x₂ -- x₃ -- x₄}", True),
        ("question a: paths x₁, x₃ in G; answer a: x₁ - x₂ - x₃", True),
    ],
)
def test_subscripted_node_of_a_file_needs_no_quotes(question, expected, tmp_path):
    (tmp_path / "chain.txt").write_text("x₁ -> x₂\nx₂ -> x₃\nx₃ -> x₄\n", encoding="utf-8")
    assert Session().run(f'load G "chain.txt"; {question}', tmp_path)[-1].answer == expected


def test_exact_name_takes_precedence_over_another_spelling():
    assert not DAG([("x₁", "x₂")]).holds("x₁ ⊥ x₂")
    assert DAG([("x₁", "y")], nodes=["x_1"]).holds("x_1 ⊥ y")

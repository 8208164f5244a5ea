"""A textbook's spelling answers like the canonical one, and its terms lead to commands."""

import pytest

from semigraphoid.core.errors import InputError
from semigraphoid.language.keywords import get_command_words
from semigraphoid.language.latex_symbols import list_symbol_completions
from semigraphoid.language.script import parse_script
from semigraphoid.notation.parsing import parse_claim
from semigraphoid.parser.textbook_terms import ADVICE_BY_TERM, match_leading_term
from tests.session.helpers import get_json_answers, render_text

GRAPH = "dag G { A -> B -> C <- D; C -> E }\n"
IMPLICATION = "if X ⊥ Y | Z then Y ⊥ X"
EQUIVALENT_CLAIMS = {
    r"X ⊥ Y | Z \rightarrow Y ⊥ X": IMPLICATION,
    "X ⊥ Y | Z -> Y ⊥ X": IMPLICATION,
    "X ⊥ Y | Z only if Y ⊥ X": IMPLICATION,
    "Y ⊥ X ⇐ X ⊥ Y | Z": IMPLICATION,
    "Y ⊥ X if X ⊥ Y | Z": IMPLICATION,
    f"{IMPLICATION}, for all disjoint sets X, Y and Z.": IMPLICATION,
    rf"{IMPLICATION} \quad \forall X, Y": IMPLICATION,
    "X ⊥ Y ↔ Y ⊥ X": "X ⊥ Y iff Y ⊥ X",
    "X ⊥ Y ⇐⇒ Y ⊥ X": "X ⊥ Y iff Y ⊥ X",
    "P(X | Y, Z) = P(X | Z) for all x, y, z with P(y, z) > 0": "X ⊥ Y | Z",
    "(X, Z, Y) ∉ I": "not X ⊥ Y | Z",
    r"(X, \emptyset, Y \cup W) \in \mathcal{I}": "X ⊥ Y, W",
    "(X, Y | Z) ∈ I": "X ⊥ Y | Z",
    "X is not independent of Y conditional on Z": "not X ⊥ Y | Z",
    "X and Y are dependent": "not X ⊥ Y",
    "X, W are marginally independent of Y": "X, W ⊥ Y",
    "if X is independent of Y given Z then Y and X are independent": IMPLICATION,
}
EQUIVALENT_SCRIPTS = {
    "paths from A to D given E in G": "paths A, D given E in G",
    "paths between {A, B} and D in G": "paths {A, B}, D in G",
    "prove that A ⊥ B => B ⊥ A; prove that ⊥ B => B ⊥ that": (
        "prove A ⊥ B => B ⊥ A; prove A ⊥ B => B ⊥ A"
    ),
    "table T (A, B) { 0 0: 1; 1 0: 3 }; distribution P(A | B) in T": (
        "table T (A, B) { 0 0: 1; 1 0: 3 }; distribution A given B in T"
    ),
    "independencies of G": "independences in G",
    "markov blanket of B in G": "blanket B in G",
    "moral graph of G": "moral G",
    "let H = moralize G; show H": "moral G",
    "Ordered Markov property in G order D, A, B, C, E": "markov ordered in G order D, A, B, C, E",
    "separators between A and {D, E} without {C} in G": "separators A, {D, E} without {C} in G",
    "minimal adjustment sets B -> E in G": "adjust B -> E in G",
    "adjust B -> E given {} in G": "adjust B -> E by {} in G",
    "mutilate G do(B, D) out of C": "mutilate G into B, D out of C",
    "find minimal imap of G for the ordering E, D, C, B, A": (
        "find minimal imap dag for G order E, D, C, B, A"
    ),
    "minimal ⊥ local, latent; show ⊥ essential; prove local ⊥ minimal": "prove A ⊥ B => B ⊥ A",
    "table T (A, B) { A B p\n 0 0: 1; 1 1: 3 }; P(A = 1 | (B = 0 or B = 1)) in T?": (
        "table T (A) { 0: 1; 1: 3 }; probability A = 1 in T"
    ),
    "network N { P(A = 1) = p, P(B = 1 | A = 0) = q; P(B = 1 | A = 1) = 1\n"
    "P(C = 1 | A = 0, B = 0) = 0; P(C = 1 | B = 0, A = 1) = 0\n"
    "P(C = 1 | B = 1, A = 0) = 1/3; P(C = 1 | A = 1, B = 1) = 0 }\n"
    "P(C = 1 | do(A = 0, B = 1)) in N": "table T (C) { 1: 1/3 }; probability C = 1 in T",
    "markov equivalent G and G": "equivalent G, G",
    "find minimal I-map undirected for G": "find minimal imap undirected for G",
    "find perfect map dag for G": "find pmap dag for G",
    "Is A independent of D given E in G?": "holds A ⊥ D | E in G",
    "Are A and D independent in G?": "holds A ⊥ D in G",
    "holds A is d-connected to D given C in G": "holds not A ⊥ D | C in G",
    "(A ⊥ D) ∈ I(G)?": "holds A ⊥ D in G",
    "Marks is independent of Fit; prove Fit ⊥ Marks": "prove A ⊥ B => B ⊥ A",
    "dag H = P(A) P(B | A) P(D) P(C | B, D) P(E | C); equivalent G, H": "equivalent G, G",
    "notation letters; graph U = φ(AB) ψ(BCD); show U": (
        "graph U { A -- B -- C; B -- D; C -- D }; show U"
    ),
    "table T (A, B) { 0 0 0.25; 0, 1, 1/4\n 1 1 = 50% }; show T": (
        "table T (A, B) { 0 0: 0.25; 0 1: 0.25; 1 1: 0.5 }; show T"
    ),
    "table T (A, B) { 0 0\n : 1; 1 & 1 & 3 \\\\ (1, 0) 4 }; show T": (
        "table T (A, B) { 0 0: 1; 1 1: 3; 1 0: 4 }; show T"
    ),
    "table T (A) { yes: p }; show T": "table T (A) { yes: p; no: 1 - p }; show T",
    "network N { P(A) { 1: 0.3 }; P(B | A) { T | 0 0.9; T | 1 0.2 } }; show N": (
        "network N { P(A) { 0: 0.7; 1: 0.3 }\n"
        "P(B | A) { T | 0: 0.9; F | 0: 0.1; T | 1: 0.2; F | 1: 0.8 } }; show N"
    ),
    "network N { P(A) { wet: 0.3 }; P(B | A) { 0 | wet: 0.9; 1 | dry: 0.2 } }; show N": (
        "network N { P(A) { wet: 0.3; dry: 0.7 }\n"
        "P(B | A) { 0 | wet: 0.9; 1 | wet: 0.1; 0 | dry: 0.8; 1 | dry: 0.2 } }; show N"
    ),
}
MESSAGE_BY_REJECTED_SCRIPT = {
    "assume X ⊥ Y | Z for all Z": "two readings",
    "assume X ⊥ W; prove X ⊥ Y => X ⊥ W for all X, W": "two readings",
    "prove (X ⊥ Y | Z for all Z) => X ⊥ Y": "two readings",
    "prove X ⊥ Y if X ⊥ Y | Z for all Z": "two readings",
    "assume P(X, Y) ≠ P(X) P(Y) for all x, y": "says more",
    "(X, Y) ∈ I": "three sets",
    "X is independent of Y and Z": "comma",
    "table T (A, B) { 0 1; 1 1 }": "one value for each variable",
    "network N { P(A) { wet: 0.3 } }": "other value of A is unknown",
    "network N { P(A) { 0: 0.3; 1: 0.3 } }": "sums to 3/5",
    "network N { P(B = 1 | A = 0) = 0.3; P(B = 1) = 0.2 }": "same variables after the bar",
    "network N { P(B = 1 | A = 0, A = 1) = 0.3 }": "listed twice",
    "network N { P(B = 1) = 0.3; P(B = 1) = 0.2 }": "given twice",
    "dag G { A }; find minimal imap for G": "kind of graph is missing",
    "table S (A) { 1: 0.5 }; table T (A) { 1: 0.3 }; P(A = 1)": "`in T`",
    "P(A | B) in T": "start with `distribution`",
    "gaussian N (X) { X ~ N(0, 1) }": "noise",
    "dag G = P(A, B) P(C | B)": "two readings",
    "dag G = P(B | A)": "A is a condition, but has no factor",
    "dag G = P(A) P(A | B) P(B)": "in two factors",
    "dag G = P(A | B) P(B | A)": "cycle",
    "dag G = φ(A, B)": "no directions",
    "graph U { A -- B }; parents A in U": "no parents",
}


@pytest.mark.parametrize(("text", "expected"), EQUIVALENT_CLAIMS.items())
def test_claim_spellings_are_equivalent(text, expected):
    assert parse_claim(text) == parse_claim(expected)


@pytest.mark.parametrize(("script", "expected"), EQUIVALENT_SCRIPTS.items())
def test_script_spellings_are_equivalent(script, expected):
    assert get_json_answers(GRAPH + script) == get_json_answers(GRAPH + expected) != []


@pytest.mark.parametrize(("script", "message"), MESSAGE_BY_REJECTED_SCRIPT.items())
def test_ambiguous_or_invalid_script_is_rejected(script, message):
    with pytest.raises(InputError, match=message):
        get_json_answers(script)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("parents C", "BD"),
        ("children of C", "E"),
        ("ancestors(C)", "ABD"),
        ("descendants B", "CE"),
        ("non-descendants B", "AD"),
        ("neighbors C", "BDE"),
    ],
)
def test_relatives_are_listed_and_compared(question, expected):
    assert get_json_answers(f"{GRAPH}{question} in G") == [list(expected)]
    assert "As expected" in render_text(f"{GRAPH}{question} in G expect {{{', '.join(expected)}}}")
    assert "As expected" not in render_text(f"{GRAPH}{question} in G expect {{}}")


def test_new_keywords_remain_names():
    script = (
        "dag parents { of -> from -> to; children }; blanket of in parents\n"
        "paths from, to in parents; children ⊥ of? in parents"
    )
    blanket, paths, is_separated = get_json_answers(script)
    assert (blanket, len(paths), is_separated) == (["from"], 1, True)
    assert parse_script('draw parents "graph.svg"')[0].arguments[0] == "parents"


@pytest.mark.parametrize(
    ("script", "command"),
    [
        ("dsep A, B given C in G", "holds"),
        ("dsep(A, B, C)", "holds"),
        ("d-separation A B", "holds"),
        ("Backdoor X -> Y in G", "adjust"),
        ("cliques G", "describe"),
        ("faithful", "classify"),
        ("marginal A in T", "distribution"),
        ("let H = moralisation G", "moral"),
        ("markov random field U { A -- B }", "graph"),
    ],
)
def test_error_names_the_command_for_a_term(script, command):
    with pytest.raises(InputError, match=f"`{command} "):
        parse_script(script)


@pytest.mark.parametrize("script", ["Path ⊥ B C", "Root, A B ⊥ C", "Joint is independent of"])
def test_variable_named_like_a_term_is_no_command(script):
    with pytest.raises(InputError, match="Expected"):
        parse_script(script)


def test_every_term_has_help_that_names_commands():
    for term in ADVICE_BY_TERM:
        match = match_leading_term(term)
        assert match.term == term
        assert set(match.command_words) <= get_command_words()
        assert "Error" not in render_text(f"help {term}")
    assert "`holds A ⊥ B | C in G`" in render_text("help d-separation")


@pytest.mark.parametrize(
    ("text", "expected"),
    [(r"A \perp", ["⊥"]), (r"A\pe", ["⊥"]), (r"\in", ["∈"]), (r"\ps", ["ψ"]), (r"\zz", [])],
)
def test_latex_command_completes_to_its_symbol(text, expected):
    assert [completion.symbol for completion in list_symbol_completions(text)] == expected

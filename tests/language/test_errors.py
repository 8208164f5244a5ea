"""Any text gives commands, or an error with a cause and a position."""

import pickle
import re
from contextlib import suppress
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semigraphoid.core.errors import InputError
from semigraphoid.language.script import parse_script
from semigraphoid.notation.name_resolution import NameResolver
from semigraphoid.notation.printing import Notation
from semigraphoid.notation.syntax_tree import Written
from tests.language.test_commands import COMMANDS
from tests.notation.test_forms import A_BC_D, DEPENDENT, split_lines

# ‸ marks where the error must point.
ERRORS = {
    "count\n‸porve A ⊥ B": "no command named porve. Did you mean prove?",
    "‸asume I(A, B)": "Did you mean assume?",
    "‸asume Rain ⊥ Wet": "Did you mean assume?",
    "‸closur": "Did you mean closure?",
    "‸dga G { A -> B }": "Did you mean dag?",
    "‸frobnicate G": "`help` lists",
    "find ‸minimum imap dag": "Did you mean minimal?",
    "find ‸pmap": "`dag`, `undirected` or `admg`",
    "assume ‸I(A, B\nprove A ⊥ B": "'(' is never closed",
    "dag G ‸{ A -> B\nholds A ⊥ B in G": "'{' is never closed",
    "dag G {\n A -> B\n B -> ‸-> C\n}": "a name",
    "assume I(<A>,<B>,<C‸)": "'<' at column 18 is not closed",
    "assume A ⊥ B‸)": "found ')'",
    "assume A ⊥‸\nB": "the end of the line",
    "dag G { laws -> income‸-gap }": '"income-gap"',
    "graph G { A‸-B }": "A -- B",
    "dag G { A -> B ‸C }": "semicolon",
    "dag G { A -> B, ‸C }": "A -> {B, C}",
    "dag G { U [‸latnet] }": "latent",
    "dag G { x_{1:2000} ‸-> y_{1:2000} }": "2,000,000",
    "gaussian N (X, Y) { Y = 2‸X }": "2*X",
    'dag G { ‸U = "latent" }': "bb",
    "probability A,‸~B in T": "negation",
    "question a: ‸assume A ⊥ B": "`assume` is not one",
    "graph G { A ‸-B }": "both spaces",
    "let H = ‸|": "a question",
    "blood ‸pressure ⊥ A": "quotes",
    "table T (A, ‸A) { }": "twice",
    "table T (A, B) { 0‸: 1 }": "one value for each",
    "table T (A) { 0: 1; 0‸: 2 }": "given twice",
    "network N { P(B | A) { 0‸: 1 } }": "B | A",
    "load G ‸asia.bif": "double quotes",
    "prove A ⊥ B ‸in G": "holds",
    "A ⊥ B in G‸": "holds",
    "A ‸-> B": "dag G",
    "assume A ⊥ B ‸expect true": "question",
    'count ‸"x" y': "found '\"x\"'.",
    "prove A ⊥ B\n‸expect derivable": "same line",
    "prove ‸- A ⊥ B": "after `prove`",
    "dag G { blood ‸type -> A }": "quotes",
    "dag G { A -> blood ‸type -> B }": "quotes",
    "dag G { {blood ‸type, age} -> A }": "quotes",
    "dag G { A, B ‸-> C }": "{A, B} -> C",
    "dag G { ‸U(latent) }": "square brackets",
    "table T (A) { 0: 0,25‸; 1: 0,75 }": "decimal point",
    "table T (A) { 0 p‸; 1 q }": "0 1: 0.25",
    "table T (A) { 0: ‸½ }": "a number",
    "P(A‸=1) = 0.3": "network N { P(A = 1) = 0.3",
    "gaussian N (X, Y) { Y = X + 2*noise ‸}": "noise()",
    "classify G ‸in T": "`for`",
    "count ‸\0": "U+0000",
    "holds dsep(A, B, C) ‸in G": "two readings",
    "assume \\mathbf{X} ⊥ Y\nprove ‸\\mathcal{X} ⊥ Y": "two fonts",
}


@pytest.mark.parametrize(("marked", "words"), ERRORS.items())
def test_syntax_error_has_position_and_hint(marked, words):
    before = marked.partition("‸")[0].split("\n")
    with pytest.raises(InputError) as caught:
        parse_script(marked.replace("‸", ""))
    assert words in caught.value.message
    assert (caught.value.line, caught.value.column) == (len(before), len(before[-1]) + 1)


SAMPLES = [
    *COMMANDS,
    *split_lines(A_BC_D + DEPENDENT.lstrip()),
    *(text.replace("‸", "") for text in ERRORS),
    "proof A ⊥ B { 1. A ⊥ B ⇒symm B ⊥ A by symmetry 1\n 2. I(A, B) }",
    "answer a: { {A -> B; C [latent]}, {x_1, …, x_3} } expect not true, 1/0",
]
FRAGMENTS = sorted({piece for text in SAMPLES for piece in re.findall(r"\\?\w+|\W", text)})


@st.composite
def draw_mutant(draw):
    pieces = re.findall(r"\\?\w+|\W", draw(st.sampled_from(SAMPLES)))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(pieces)))
        pieces[at : at + draw(st.integers(0, 2))] = draw(
            st.lists(st.sampled_from(FRAGMENTS), max_size=2)
        )
    return "".join(pieces)


def check_any_text(text):
    try:
        commands = parse_script(text, letters=True)
    except InputError as error:
        assert 1 <= error.column <= len(text.split("\n")[error.line - 1]) + 1
        internal = re.findall(r"\b_[A-Z]{3}|\$END|anon", error.message)
        assert [word for word in internal if word not in text] == []
        return
    for argument in (argument for command in commands for argument in command.arguments):
        for letters in (False, True):
            if isinstance(argument, Written):
                with suppress(InputError):
                    NameResolver(Notation(letters=letters), (), declared=False).resolve_claim(
                        argument
                    )


@settings(max_examples=600)
@given(draw_mutant() | st.text(max_size=20))
def test_any_text_gives_commands_or_a_located_error(text):
    check_any_text(text)


@pytest.mark.parametrize(
    "text",
    ["{" * 100_000, "I" + "_a" * 200 + "^", "A ⊥_{" + "\\mathbf{x}" * 30_000 + "} B", "a" * 501],
    ids=["braces", "subscripts", "sign", "name"],
)
def test_input_past_limits_is_rejected(text):
    with pytest.raises(InputError):
        parse_script(text)


@pytest.mark.parametrize(
    "pattern", ["{not }A ⊥ B", "count expect {-}1", "probability {not }A", "{if A ⊥ B then }A ⊥ C"]
)
def test_the_deepest_nesting_that_parses_can_be_pickled(pattern):
    before, level, after = re.split("[{}]", pattern)
    with pytest.raises(InputError, match="nested too deeply") as caught:
        for depth in count(50, 4):
            commands = parse_script(before + level * depth + after)
            assert pickle.loads(pickle.dumps(commands))[0].text == commands[0].text
    assert depth > 50
    assert caught.value.line == 1


def test_large_input_needs_no_deep_stack():
    names = [f"v{i}" for i in range(3000)]
    script = f"dag G {{ {' -> '.join(names)} }}\nA ⊥ {' ∪ '.join(names)}\n" + "I(A, B) " * 3000
    graph, union, listed = (command.arguments[-1] for command in parse_script(script))
    assert (len(graph.arcs), len(union.y), len(listed.parts)) == (2999, 3000, 3000)

"""Each command yields its name and its arguments."""

import pickle
from fractions import Fraction

import pytest

from semigraphoid.core.errors import InputError
from semigraphoid.core.event import And, Equals
from semigraphoid.language.command import Command, GraphBlock, SearchOptions
from semigraphoid.language.keywords import get_command_words, get_keywords, highlight_line
from semigraphoid.language.script import is_unfinished, parse_script
from semigraphoid.notation.name_resolution import NameResolver
from semigraphoid.notation.printing import Notation
from semigraphoid.notation.syntax_tree import Written, WrittenNames

READER = NameResolver(Notation(), (), declared=False)


def to_plain_value(value):
    """Statements and sets as text, and commands as tuples."""
    if isinstance(value, Command):
        return (value.name, *map(to_plain_value, value.arguments))
    if isinstance(value, Written):
        return str(READER.resolve_claim(value).claim)
    if isinstance(value, WrittenNames):
        return " ".join(READER.resolve_names(value))
    return tuple(map(to_plain_value, value)) if isinstance(value, tuple) else value


A1, B1 = Equals("A", "1"), Equals("B", "1")
COMMANDS = {
    "A ⊥ B": ("assume", "A ⊥ B"),
    "ASSUME not A ⊥ B.": ("assume", "not A ⊥ B"),
    "Marks ⊥ Fit | Order": ("assume", "Marks ⊥ Fit | Order"),
    "help, quit ⊥ in": ("assume", "help, quit ⊥ in"),
    "assume Positive ⊥ markov": ("assume", "Positive ⊥ markov"),
    "assume positive": ("assume_property", "positive"),
    "assume markov ordered in G order B, A": ("assume_markov", "ordered", "G", "B A"),
    "retract not A ⊥ B": ("retract", "not A ⊥ B"),
    "prove(A ⊥ B)?": ("prove", "A ⊥ B", None, None),
    "prove $$\nA \\perp B\n$$": ("prove", "A ⊥ B", None, None),
    "prove I(A,\n  {C,\n D}, B)": ("prove", "A ⊥ B | C, D", None, None),
    "A ⊥ B?": ("ask", "A ⊥ B", None),
    "A ⊥ B? in G": ("ask", "A ⊥ B", "G"),
    "holds A ⊥ in in in": ("holds", "A ⊥ in", "in"),
    "holds $A ⊥ B$. in G": ("holds", "A ⊥ B", "G"),
    "closure symmetric": ("closure", "symmetric", None),
    "independences minimal in G symmetric": ("independences", "minimal", "G", "symmetric"),
    "count": ("count", None),
    "count relations": ("count_relations",),
    "count members members": ("count_members", "members"),
    "classify G for assumptions": ("classify", "G", "assumptions"),
    "isomorph": ("isomorph", None),
    "equivalent G, H": ("equivalent", "G", "H"),
    "find pmap undirected": ("find", None, "pmap", "undirected", to_plain_value(SearchOptions())),
    "paths A, {B, C} given D, E in G": ("paths", "A", "B C", "D E", "G"),
    "ball A": ("ball", "A", None, None),
    "blocked A, B, C by {} in G": ("blocked", "A B C", "", "G"),
    "blanket Y(0) in G": ("blanket", "Y(0)", "G"),
    "separators {A, B}, C in G": ("separators", None, "A B", "C", None, None, "G"),
    "adjust {A, B} → C in G": ("adjust", None, "A B", "C", None, None, "G"),
    "markov local in G": ("markov", "local", "G", None),
    "describe G": ("describe", None, "G"),
    "describe A in G": ("describe", "A", "G"),
    "factorize G for T": ("factorise", "G", "T"),
    "probability A = 1 given B, C do B = 1 in N": (
        "probability",
        A1,
        And((Equals("B"), Equals("C"))),
        B1,
        "N",
    ),
    "probability A=1 | do(B=1) in N": ("probability", A1, None, B1, "N"),
    "probability P(A = 1 | B = 1) in N": ("probability", A1, B1, None, "N"),
    "independent A = 1 of B = 1 in T": ("independent", A1, B1, None, "T"),
    "when A ⊥ B in N": ("when", "A ⊥ B", "N"),
    "fit G to D prior 1/2 as discrete": ("fit", "G", "D", Fraction(1, 2), "discrete", None, False),
    'verify "a.json"': ("verify", "a.json"),
    "variables x_1, …, x_3": ("variables", "x_1 x_2 x_3"),
    "axioms graphoid + composition # all": ("axioms", "graphoid + composition"),
    "notation Condition Last": ("notation", "condition last"),
    "relation R\n{ A ⊥ B; I(A; C) = 0\n\n}": ("relation", "R", ("A ⊥ B", "A ⊥ C")),
    r'load "my net" "C:\new\a#1.bif" as BIF': ("load", "my net", r"C:\new\a#1.bif", "bif"),
    "let H = moral G": ("let", "H", ("moral", "G")),
    "let Q = T given B = 1": ("let_given", "Q", "T", B1),
    "question 1a: A ⊥ B? in G": ("question", "1a", None, None, ("ask", "A ⊥ B", "G")),
    'save "a.sg"': ("save", None, "a.sg", None, None),
    "save G “a.dot”": ("save", "G", "a.dot", None, None),
    'save G "a" as dot replace': ("save", "G", "a", "dot", "replace"),
    'save "a.sg" replace': ("save", None, "a.sg", None, "replace"),
    'draw G "g.svg" replace': ("draw", "G", "g.svg", "replace"),
    'draw G "g.svg"': ("draw", "G", "g.svg", None),
    'draw moral "g.svg"': ("draw", "moral", "g.svg", None),
    'draw moral G "g.svg"': ("draw", ("moral", "G"), "g.svg", None),
    'draw A ⊥ "B" in G "g.svg"': ("draw", ("ask", "A ⊥ B", "G"), "g.svg", None),
    "help count members ": ("help", "count members"),
    "exit": ("quit",),
}


@pytest.mark.parametrize(("text", "expected"), COMMANDS.items())
def test_command(text, expected):
    [command] = parse_script(text)
    assert to_plain_value(command) == expected
    assert pickle.loads(pickle.dumps(command)) == command


def test_the_clauses_of_find_come_in_any_order():
    [command] = parse_script(
        "find all minimal imap dag with A -> B, C <- B for T without A -- C with A -> D "
        "up to equivalence order A, B"
    )
    required = GraphBlock(tuple("ABCD"), (("A", "B"), ("B", "C"), ("A", "D")))
    forbidden = GraphBlock(("A", "C"), edges=(("A", "C"),))
    assert to_plain_value(command)[1:] == (
        "all",
        "minimal imap",
        "dag",
        ("T", "A B", required, forbidden, True),
    )


def test_commands_record_position_and_source_text():
    script = "\ufeff# é\r\n\r\n  count;  A ⊥ B # why\r\ndag G {\n A\n}\nlet H =  moral G"
    commands = parse_script(script)
    assert [(c.line, c.column, c.text) for c in (*commands, commands[-1].arguments[1])] == [
        (3, 3, "count"),
        (3, 11, "A ⊥ B"),
        (4, 1, "dag G {\n A\n}"),
        (7, 1, "let H =  moral G"),
        (7, 10, "moral G"),
    ]


def test_a_command_keeps_the_dollar_that_closes_its_formula():
    assert parse_script("prove $A ⊥ B$  # why")[0].text == "prove $A ⊥ B$"


@pytest.mark.parametrize(
    "text", ["dag G {", "dag G { A -> B\n", "prove I(A,", "proof A ⊥ B {\n1. "]
)
def test_open_bracket_is_incomplete_input(text):
    assert is_unfinished(text)


BRACKETED_QUERIES = [
    "probability P(A = 1 | B = 1)",
    "probability A = 1 do(B = 1)",
    "distribution P(A | B)",
    r"distribution \Pr(A | B)",
    "mutilate G do(A, B)",
]


@pytest.mark.parametrize("query", [*BRACKETED_QUERIES, "P(A = 1 | B = 1) in T"])
def test_text_after_a_closed_query_is_a_syntax_error(query):
    with pytest.raises(InputError, match="extra"):
        parse_script(f"{query} extra")


@pytest.mark.parametrize("query", BRACKETED_QUERIES)
def test_query_continues_after_a_line_break_in_its_brackets(query):
    assert is_unfinished(query.removesuffix(")"))
    (command,) = parse_script(query.replace(")", "\n)"))
    assert command.arguments == parse_script(query)[0].arguments


@pytest.mark.parametrize(
    "text", ["", "dag G { A }", "prove A ⊥", "dag G { -> ", "count # {", 'run "{']
)
def test_other_input_is_complete(text):
    assert not is_unfinished(text)


def test_keywords_and_highlighting():
    assert {"prove", "factorize", "exit", "assume"} <= get_command_words() < get_keywords()
    assert "in" in get_keywords() - get_command_words()
    pieces = [piece for piece in highlight_line('holds A ⊥ "x" in G # why') if piece[0] != "plain"]
    assert pieces == [
        ("command", "holds"),
        ("sign", "⊥"),
        ("string", '"x"'),
        ("keyword", "in"),
        ("comment", "# why"),
    ]


@pytest.mark.parametrize(
    "conditions",
    [
        "do B = 1 given C = 1",
        "do (B = 1) given C = 1",
        "| do(B = 1), C = 1",
        "| C = 1, do(B = 1)",
        "given do (B = 1) and C = 1",
        "given C = 1 and do(B = 1)",
        r"\mid \mathrm{do}(B = 1), C = 1",
    ],
)
def test_interventions_and_observations_parse_in_any_order(conditions):
    for text in (f"probability A = 1 {conditions} in N", f"probability P(A = 1 {conditions}) in N"):
        assert parse_script(text)[0].arguments == (A1, Equals("C", "1"), B1, "N")


def test_several_interventions_are_joined():
    (command,) = parse_script("probability C | do(A = 1), D, do(B = 1)")
    assert command.arguments == (Equals("C"), Equals("D"), And((A1, B1)), None)


def test_an_event_after_do_in_brackets_needs_a_bar():
    with pytest.raises(InputError):
        parse_script("probability A do(B = 1), C = 1 in N")

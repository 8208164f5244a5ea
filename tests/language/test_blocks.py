"""Graphs, tables, proofs and answers."""

from fractions import Fraction
from itertools import pairwise

import pytest

from semigraphoid.core.rules import Rule
from semigraphoid.core.statement import Statement
from semigraphoid.document import ProofSteps
from semigraphoid.document.text import TextWriter
from semigraphoid.graphs.model import PDAG
from semigraphoid.kernel.proof import Step
from semigraphoid.language.command import Flag, Flags, GraphBlock
from semigraphoid.language.script import parse_script
from semigraphoid.notation.parsing import parse_expression
from semigraphoid.notation.printing import Form, Notation
from tests.language.test_commands import to_plain_value
from tests.notation.test_printing import SPECIAL_NAMES


def parse_last_argument(text):
    [command] = parse_script(text)
    return command.arguments[1 if command.name == "answer" else -1]


def parse_pairs(text):
    return tuple(map(tuple, text.split()))


def test_graph_block_is_parsed():
    graph = parse_last_argument(
        r"dag { A -> B <- C; B → {D, E}; F; A <-> F; U [latent]; E \to F - G -- A }"
    )
    assert graph == GraphBlock(
        tuple("ABCDEFUG"),
        parse_pairs("AB CB BD BE EF"),
        parse_pairs("FG GA"),
        parse_pairs("AF"),
        ("U",),
    )


def test_plain_links_may_end_in_any_entry():
    graph = parse_last_argument("pdag G { A->B; B -- C\n C -> D; D -> E -> F; F -> G; G -> H' }")
    assert graph.arcs == (*parse_pairs("AB CD DE EF FG"), ("G", "H'"))
    assert graph.edges == parse_pairs("BC")


def test_dagitty_block_is_parsed():
    graph = parse_last_argument(
        'dag {\nbb="0,0,1,1"\nU [latent,pos="0.1,-2"] X [exposure]\n"a b" [pos="1,1"]\n'
        'U -> X [pos="0,0"]\nX -> "a b"\n}'
    )
    assert graph == GraphBlock(
        ("U", "X", "a b"),
        (("U", "X"), ("X", "a b")),
        latent=("U",),
        exposure=("X",),
        quoted_nodes=("a b",),
        positions=(("U", (0.1, -2)), ("a b", (1, 1))),
    )


def test_printed_graph_round_trips():
    nodes = (*SPECIAL_NAMES, "latent", "bb", "proof", "table", "not", "expect")
    links = tuple(pairwise(nodes[:-3]))
    graph = GraphBlock(nodes, links[::3], links[1::3], links[2::3], nodes[::7])
    text = TextWriter().format_graph(PDAG.build_unchecked(**graph._asdict()))
    for read in (
        parse_last_argument(f"pdag G {text}"),
        parse_last_argument(f"answer a: {text}").to_graph_block("pdag"),
    ):
        assert list(map(set, read._replace(quoted_nodes=()))) == list(map(set, graph))


def test_tables_networks_and_equations():
    e = parse_expression
    table = parse_last_argument('table P(A, B) {\n 0 yes: 1/4; 1, "a b": p*(1-q)\n -1 0.5: 3 }')
    rows = ((("0", "yes"), e("1/4")), (("1", "a b"), e("p*(1-q)")), (("-1", "0.5"), e("3")))
    assert table == (("A", "B"), rows)
    assert parse_last_argument(
        "network N { P(A) { 0: 0.7, 1: 0.3 }\n P(B | A, C) { 1 | 0 1: 1 } }"
    ) == (
        ("A", (), (("0", (), e("0.7")), ("1", (), e("0.3")))),
        ("B", ("A", "C"), (("1", ("0", "1"), e("1")),)),
    )
    equations = parse_last_argument("gaussian N (X, Y) { X = noise(sd=2); Y = -2 + a*X }")
    assert equations == (("X", e("noise(sd=2)")), ("Y", e("-2 + a*X")))


@pytest.mark.parametrize(
    ("line", "number", "rule", "sources"),
    [
        ("3. A ⊥ B | C by weak union 2", 3, "weak union", (2,)),
        ("3) I(A, C, B)   contraction 5, 4", 3, "contraction", (5, 4)),
        ("(3) A ⊥ B | C (contraction, 5, 4)", 3, "contraction", (5, 4)),
        ("3: A ⊥ B | C by contraction (5, 4).", 3, "contraction", (5, 4)),
        ("3 A ⊥ B | C from 5 and 4 by Contraction", 3, "Contraction", (5, 4)),
        ("3.A ⊥ B | C, by weak-union on line 2 # why", 3, "weak union", (2,)),
        ("A ⊥ B | C (5, 4)", None, None, (5, 4)),
        ("I(A, C, B), symmetry 1", None, "symmetry", (1,)),
        ("Step 3: A ⊥ B | C -- symmetry 1 ∎", 3, "symmetry", (1,)),
        ("A ⊥ B | C [premise]", None, "premise", ()),
        ("A ⊥ B | C given", None, "given", ()),
        ("P(A | B, C) = P(A | C) symm 1", None, "symm", (1,)),
        ("⟨A | C | B⟩_G premise", None, "premise", ()),
        ("A ⊥ B given C", None, None, ()),
    ],
)
def test_proof_step_spellings_are_parsed(line, number, rule, sources):
    proof = parse_last_argument(f"proof A ⊥ B {{\n{line}\n}}")
    (step,) = to_plain_value(proof.steps)
    assert step[:-1] == ("A ⊥ B | C", number, rule, sources, False, None)


def test_a_chain_of_steps():
    proof = parse_last_argument(
        "proof I(A, B) { I(A, {B, C}) ⇒symm I({B, C}, A) ⇒weakunion\n"
        r"⇒ B ⊥ A | C \Rightarrow_{\text{symmetry}} A ⊥ B | C => symm ⊥ B }"
    )
    assert [(to_plain_value(s.statement), s.rule, s.chained) for s in proof.steps] == [
        ("A ⊥ B, C", None, False),
        ("B, C ⊥ A", "symm", True),
        ("B ⊥ A | C", "weakunion", True),
        ("A ⊥ B | C", "symmetry", True),
        ("symm ⊥ B", None, True),
    ]


def test_an_arrow_may_follow_two_statements():
    proof = parse_last_argument("proof A ⊥ B, C { I(A, B), I(A, B, C) ⇒contraction I(A, {B, C}) }")
    assert [step.chained for step in proof.steps] == [False, False, True]


@pytest.mark.parametrize("form", Form)
@pytest.mark.parametrize("names", ["A B C", "1 2 3", "by premise from", "I P in", "x_1 Y(0) T'"])
def test_printed_proof_round_trips(form, names):
    x, y, z = names.split()
    proof = (
        Step(Statement(x=x, y=[y, z]), Rule.PREMISE),
        Step(Statement(x=x, y=y, given=z), Rule.WEAK_UNION, (1,)),
        Step(Statement(x=[y, z], y=x), Rule.CONTRACTION, (2, 1)),
    )
    text = TextWriter(Notation(form)).format_document([ProofSteps(proof)])
    steps = to_plain_value(parse_last_argument(f"proof A ⊥ B {{\n{text}\n}}").steps)
    assert tuple(step[:-1] for step in steps) == tuple(
        (str(step.statement), number, step.rule, step.sources, False, None)
        for number, step in enumerate(proof, 1)
    )


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("not derivable", Flags((Flag("derivable", False),))),
        ("imap, not dmap", Flags((Flag("imap"), Flag("dmap", False)))),
        ("6", 6),
        ("26,424", 26424),
        ("-1/4", Fraction(-1, 4)),
        ("0.25.", parse_expression("0.25")),
        ("p*q", parse_expression("p*q")),
        ("{a + b*c}", ((parse_expression("a + b*c"),),)),
        ("{}", ((),)),
        ("∅", ((),)),
        ("{A, B}", (("A", "B"),)),
        ('{Y^*, "a/b"}', (("Y^*", "a/b"),)),
        ("{x_{1:2}}", (("x_1", "x_2"),)),
        ("{{A}, {B, C}, ∅}", (((("A",),), (("B", "C"),), ((),)),)),
        ("{ {A, B} ⊥ C; I(A, B) }", (("A, B ⊥ C", "A ⊥ B"),)),
        ("table (A) { 0: 1 }", (("A",), ((("0",), parse_expression("1")),))),
        ("proof { A ⊥ B }", ((("A ⊥ B", None, None, (), False, None, ""),),)),
    ],
)
def test_answer_values_are_parsed(text, value):
    assert to_plain_value(parse_last_argument(f"answer a: {text}")) == value
    assert to_plain_value(parse_script(f"isomorph expect {text}")[0].expectation) == value


def test_a_list_of_graphs():
    graphs = parse_last_argument("answer a: { {A -> B; C}, {C; B -> A}\n {A; B; C} }").items
    assert [
        (set(g.to_graph_block("pdag").nodes), g.to_graph_block("pdag").arcs) for g in graphs
    ] == [
        (set("ABC"), parse_pairs("AB")),
        (set("ABC"), parse_pairs("BA")),
        (set("ABC"), ()),
    ]

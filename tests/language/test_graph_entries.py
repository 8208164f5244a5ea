"""Graphs written as pairs, with tildes and with dots, and the signs that the lexer skips."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semigraphoid import DAG, InputError, Session, UndirectedGraph
from semigraphoid.language.script import parse_script
from semigraphoid.workbench.graph_operations import rename_node
from semigraphoid.workbench.graph_source import GraphSource, Link

EQUIVALENT_BLOCKS = [
    ("dag", "(A, B), (B, C)", "A -> B -> C"),
    ("dag", '("A","B"),\n("B","C")', "A -> B -> C"),
    ("dag", "⟨A, B⟩; <B, C>; D", "A -> B -> C; D"),
    ("dag", "(A, B); B -> C", "A -> B -> C"),
    ("dag", r"\{(A, B), (B, C)\}", "A -> B -> C"),
    ("dag", "({A, B}, {(A, B)})", "A -> B"),
    ("dag", "V = {A, B, C}, E = {(B, A)}", "B -> A; C"),
    ("graph", "{1, 2}, {2, 3}", "1 -- 2 -- 3"),
    ("graph", "(1, 2), (2, 3)", "1 -- 2 -- 3"),
    ("graph", "{1, 2, 3, 4}; {1, 2}; {2, 3}", "1 -- 2 -- 3; 4"),
    ("graph", "{1, 2}, ∅", "1; 2"),
    ("graph", "V = {1, 2}; E = {}", "1; 2"),
    ("pdag", "(A, B), {B, C}", "A -> B -- C"),
    ("dag", "(A, B) -> C; (A, B) [latent]", "A -> C <- B; A [latent]; B [latent]"),
    ("dag", "A B C; A -> B", "A -> B; C"),
    ("dag", "{A, B}; A -> C", "A -> C; B"),
    ("dag", "A, B; C, D", "A; B; C; D"),
    ("dag", "X -> Y; X ~~ Y", "X -> Y; X <-> Y"),
    ("dag", "y ~ x + z, x~w", "x -> y <- z; w -> x"),
    ("dag", "Y ~ 1 + X; Z ~ 1; 2 ~ 1", "X -> Y; Z; 1 -> 2"),
    ("dag", 'X -> e(X) -> T; Y(X) -> Y; "f(X)"', '"f(X)"; X -> "e(X)" -> T; "Y(X)" -> Y'),
    ("graph", "rain ~ wet; wet ~ slip ~ fall", "rain -- wet -- slip -- fall"),
    ("graph", r'"a~b" ∼ \theta \sim x_{1}', '"a~b" -- theta -- x_1'),
    ("dag", r"\alpha~\to~\beta,~B~->~C # a ~ b •" + "\n", "alpha -> beta; B -> C"),
    ("dag", "• $A$ -> $B$\n • B -> C", "A -> B -> C"),
    ("dag", "A <--> B ⟷ C", "A <-> B <-> C"),
    ("dag", "θ -> x_1, …, x_3", "θ -> {x_1, x_2, x_3}"),
    ("dag", "a -> b, θ -> x_1, x_2, …, x_4", "a -> b; θ -> {x_1, x_2, x_3, x_4}"),
    ("dag", "x_1 -> x_2 -> … -> x_5", "x_1 -> x_2 -> x_3 -> x_4 -> x_5"),
    ("dag", r"y -> x_3 \gets \cdots \gets x_1", "y -> x_3 <- x_2 <- x_1"),
    ("dag", "x_1 -> … -> x_2", "x_1 -> x_2"),
    ("graph", "1 -- ... -- 4 -- 1", "1 -- 2 -- 3 -- 4 -- 1"),
    ("dag", "x1 -> y1, …, x3 -> y3", "x1 -> y1; x2 -> y2; x3 -> y3"),
    ("dag", "x1 -> x2, x2 -> x3, …, x4 -> x5", "x1 -> x2 -> x3 -> x4 -> x5"),
    ("dag", "t -> x1, …, t -> x3", "t -> {x1, x2, x3}"),
]
ERRORS = {
    "graph { A B; B C }": "Write `A -- B` for a link, or `A; B` for nodes",
    "graph { A B; C D }": "two readings",
    "dag { A, B; B, C }": "Write `A -> B` for a link",
    "dag { {A, B}, {B, C} }": "Write `A -> B` for a link",
    "dag { (A, B, C) }": "two readings",
    "dag { (A, {B, C}) }": "A pair holds two nodes",
    "graph { {1, 2, 3}, {3, 4} }": "Cliques are written",
    "graph { {1, 2, 3}; {3, 4} }": "Cliques are written",
    "graph { {A, B}; A -- C }": "two readings",
    "graph { E = {AB} }": "A link is a pair",
    "dag { B = {C, D} }": "V = {A, B}",
    "pdag { A ~ B }": "the edge A -- B and the arc A <- B",
    "dag { A ~ B ~ C }": "two readings",
    r"dag { A \sim B }": "two readings",
    "dag { Y ~ X - Z }": "joined by +",
    "dag { A -> B ~~ C -> D }": "a LaTeX space and a link",
    "dag { A -> {B ~ C} }": "a LaTeX space and a link",
    "dag { Z -> X; Y <- f(X, Z) }": "a function of X",
    "dag { A •-> B }": "• has two readings",
    "dag { {d$x} -> B }": "$ has two readings",
    "dag { x_1 -> … }": "a last node",
    "dag { x_1 -> … <- x_4 }": "the same link on each side",
    "dag { x_1 -> … -> x_n }": "must be numbers",
    "dag { x_1 -> x_3 -> … -> x_7 }": "steps of one",
    "dag { x1 -> y1, x3 -> y3, …, x7 -> y7 }": "steps of one",
    "dag { x1 -> y1, …, x3 -> y4 }": "by the same amount",
    "dag { θ -> y, x_2, …, x_4 }": "After a comma, x_2",
    "table T (A, B) { a,b: 1; c,~b: 2 }": "a LaTeX space and a negation",
    "table T (A, B) { a b: 1; ~ c d: 2 }": "a LaTeX space and a negation",
    "network N { P(A) {~a: 0.3; b: 0.7} }": "a LaTeX space and a negation",
    "network N { P(A=1) = 0.3; P(B=1|~A=1) = 0.2 }": "a LaTeX space and a negation",
    "network N { P(A~=1) = 0.3 }": "~",
    "gaussian N (X, Y) { Y =~ X }": "~",
    "gaussian N (X, Y) { Y = 2 • -X }": "Write * for a product",
    "probability X~= 1": "~ has two readings",
}


def parse_block(keyword, body):
    block = parse_script(f"{keyword} G {{ {body} }}")[0].arguments[1]
    undirected = (set(map(frozenset, links)) for links in (block.edges, block.bidirected))
    return set(block.nodes), set(block.arcs), *undirected, block.marks


@pytest.mark.parametrize(("keyword", "body", "expected_body"), EQUIVALENT_BLOCKS)
def test_block_equals_its_arrow_form(keyword, body, expected_body):
    assert parse_block(keyword, body) == parse_block(keyword, expected_body)


@pytest.mark.parametrize(("script", "message"), ERRORS.items())
def test_ambiguous_block_is_an_error(script, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_script(script)


@given(st.sets(st.tuples(st.integers(1, 4), st.integers(5, 8)), min_size=1))
def test_parse_reads_a_printed_set_of_pairs(pairs):
    assert DAG.parse(str(pairs)) == DAG(pairs)
    text = "; ".join(f"{{{a}, {b}}}" for a, b in pairs)
    assert UndirectedGraph.parse(text) == UndirectedGraph(pairs)


@pytest.mark.parametrize(
    "script",
    [
        r"table T (A, B) { 0~&~1: 1; 1~5 ~b: 3 }",
        r"network N { P(A) { 1: 0.3 }; P(B | A) { 1~|~0: 0.1; 1~|~1: 0.2 } }",
        "network N { P(A=a) = 0.3; P(A=~a) = 0.7; P(B~=~1) = 0.2 }",
        "gaussian N (A, B) {\n • B~=~2*A\n}",
    ],
)
def test_latex_tie_is_a_space(script):
    assert Session().run(f"{script}\nholds A ⊥ B in {script.split()[1]}")


def test_editor_reads_pairs_by_the_keyword_of_the_block():
    source = GraphSource("graph U { (A, B); B ~ C; {C, D} [latent] }")
    expected = [(Link("A", "B", "--"),), (Link("B", "C", "--"),), ()]
    assert [entry.links for entry in source.entries] == expected
    assert rename_node(source, "B", "E").text == "graph U { (A, E); E ~ C; {C, D} [latent] }"

"""Semantic actions for the block of a graph."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name, to_quoted_literal
from semigraphoid.graphs.attributes import (
    GRAPH_TYPES,
    parse_node_attribute,
    parse_position,
    validate_link_attribute,
)
from semigraphoid.language.chains import Chain, build_chain_block, expand_chain, expand_chain_list
from semigraphoid.language.command import GraphBlock
from semigraphoid.language.ignored_signs import Block, reject_ignored_signs
from semigraphoid.language.node_lists import (
    NodeList,
    RoundGroup,
    build_node_block,
    resolve_node_lists,
)
from semigraphoid.notation.name_normalization import extract_arguments
from semigraphoid.notation.set_builder import Group, SetBuilder, Term, flatten_terms
from semigraphoid.notation.syntax_tree import Word
from semigraphoid.parser.actions import builds
from semigraphoid.parser.lalr_table import Node
from semigraphoid.parser.tokens import Token

# The name of an attribute, and its value if it has one.
type _Attribute = tuple[Token, str | None]


class _Formula(NamedTuple):
    """`A ~ B ~ C`, `X ~~ Y` or `Y ~ X + Z`. One of `tildes` stands between each two `terms`."""

    terms: list[Term]
    tildes: list[Token]
    has_sum: bool


class GraphBuilder(SetBuilder):
    """The semantic actions of the graphs in blocks.lark."""

    @builds("dag")
    def build_dag(self, children: list[Any]) -> Node:
        return _build_graph_node("dag", *children)

    @builds("graph")
    def build_undirected_graph(self, children: list[Any]) -> Node:
        return _build_graph_node("graph", *children)

    @builds("pdag")
    def build_pdag(self, children: list[Any]) -> Node:
        return _build_graph_node("pdag", *children)

    @builds("group")
    def build_graph_group(self, children: list[Any]) -> Group:
        # Only a round bracket is kept among the children.
        return RoundGroup(children[0], "{") if len(children) == 2 else self.build_group(children)

    @builds("chain")
    def build_chain(self, children: list[Any]) -> Chain:
        return expand_chain(children)

    @builds("chains")
    def build_chains(self, children: list[Any]) -> GraphBlock:
        blocks = [build_chain_block(chain) for chain in expand_chain_list(children)]
        if len(blocks) == 1:
            return blocks[0]
        return GraphBlock.union(blocks)._replace(chains=tuple(blocks))

    @builds("plain_links")
    def build_plain_links(self, tokens: list[Token]) -> GraphBlock:
        text = tokens[0].text
        arcs, edges = (re.findall(rf"\b(\w++) *{sign} *(?=(\w+))", text) for sign in ("->", "--"))
        return GraphBlock(tuple(re.findall(r"\w+", text)), tuple(arcs), tuple(edges))

    @builds("nodes")
    def build_nodes(self, children: list[Any]) -> GraphBlock | NodeList:
        terms = children[0]
        is_one_node = len(terms) == 1 and isinstance(terms[0], Word)
        return build_node_block(terms) if is_one_node else NodeList(terms)

    @builds("named_set")
    def build_named_set(self, children: list[Any]) -> GraphBlock | NodeList:
        name, _, terms = children
        if name.text not in ("V", "E", "A"):
            raise name.build_error("The sets of a graph are written V = {A, B}; E = {(A, B)}.")
        if name.text == "V" or not terms:
            return build_node_block(terms or ())
        return NodeList(terms, is_link_set=True)

    @builds("tilde_links")
    def build_tilde_links(self, children: list[Any]) -> _Formula:
        terms, tildes, summands = [], [], []
        for child in children:
            if not isinstance(child, Token):
                summands.append(child)
            elif child.type == "TILDE_NODE":
                name, sign, _ = re.split(r"(~+|∼|\\sim)\Z", child.text)
                token_type = "QUOTED" if name[0] in '"“„' else "NAME"
                terms.append(self.build_word([child._replace(type=token_type, text=name.strip())]))
                tildes.append(child._replace(text=sign, start=child.start + len(name)))
            elif child.text != "+":
                raise child.build_error("The parents in a formula are joined by +: Y ~ X + Z.")
        has_sum = len(summands) > 1
        return _Formula([*terms, Group(summands) if has_sum else summands[0]], tildes, has_sum)

    @builds("node_attributes")
    def build_node_attributes(self, children: list[Any]) -> GraphBlock:
        block = build_node_block(children[:1])
        marks = _apply_to_attributes(parse_node_attribute, children[1])
        nodes_by_mark: dict[str, Any] = {mark: block.nodes for mark in marks if mark}
        if position := parse_position({token.text: value for token, value in children[1]}):
            block = block._replace(positions=tuple([(node, position) for node in block.nodes]))
        return block._replace(**nodes_by_mark)

    @builds("link_attributes")
    def build_link_attributes(self, children: list[Any]) -> Any:
        _apply_to_attributes(lambda name, _: validate_link_attribute(name), children[1])
        return build_chain_block(children[0])

    @builds("graph_attribute")
    def build_graph_attribute(self, children: list[Any]) -> GraphBlock:
        name, value = children[0].text, children[-1].text.strip('"').lower()
        if name == "type" and value in GRAPH_TYPES:
            return GraphBlock(graph_types=(value,))
        if name != "bb":
            raise children[0].build_error(
                'A whole graph can have type="mag", type="pag" or bb="…".'
            )
        return GraphBlock()

    @builds("attributes")
    def build_attributes(self, attributes: list[_Attribute]) -> list[_Attribute]:
        return attributes

    @builds("attribute")
    def build_attribute(self, children: list[Any]) -> _Attribute:
        token, _, value = children
        return token, value


def _build_graph_node(keyword: str, name: str | None, block: Block) -> Node:
    """Return the command `keyword`, which decides what the pairs and tildes of `block` mean."""
    formulas = [entry for entry in block.entries if isinstance(entry, _Formula)]
    link_ends = {tilde.start + len(tilde.text) for entry in formulas for tilde in entry.tildes}
    reject_ignored_signs(block, "graph", link_ends)
    entries = [
        _resolve_formula(entry, keyword) if isinstance(entry, _Formula) else entry
        for entry in block.entries
    ]
    graph = resolve_node_lists(entries, keyword)
    _reject_unlinked_functions(graph, block)
    return Node(keyword, [name, graph])


def _reject_unlinked_functions(graph: GraphBlock, block: Block) -> None:
    """Raise `InputError` for a node such as f(X, Z) that has no link from any other node."""
    if block.opening.source.text.find("(", block.opening.start, block.closing.start) < 0:
        return
    nodes = set(graph.nodes)
    exempt_nodes = set(graph.quoted_nodes).union(
        (child for _, child in graph.arcs), *graph.edges, *graph.bidirected
    )
    for node in graph.nodes:
        # A capital, as in Y(x), marks a potential outcome.
        if node in exempt_nodes or not node[:1].islower():
            continue
        if variable := next(filter(nodes.__contains__, extract_arguments(node)), None):
            raise block.opening.build_error(
                f"{node} has two readings: a function of {variable}, or a node that has no link "
                f"from it. Write the links from {variable}, or write {to_quoted_literal(node)} in "
                "quotes."
            )


def _resolve_formula(formula: _Formula, keyword: str) -> GraphBlock:
    """Return the links of `formula`: ~~ is lavaan's covariance, and ~ adjacency or regression."""
    signs = [tilde.text for tilde in formula.tildes]
    is_regression = signs == ["~"] and (keyword == "dag" or formula.has_sum)
    arrows = []
    for index, tilde in enumerate(formula.tildes):
        if tilde.text != "~~" and keyword != "graph" and not is_regression:
            left, right = (
                ", ".join(quote_name(word.name) for word in flatten_terms([term]))
                for term in formula.terms[index : index + 2]
            )
            raise tilde.build_error(
                f"{tilde.text} has two readings here, the edge {left} -- {right} and the arc "
                f"{left} <- {right}. Write the one that you mean."
            )
        sign = "<->" if tilde.text == "~~" else "--" if keyword == "graph" else "<-"
        arrows.append(tilde._replace(text=sign))
    terms = _drop_intercept(*formula.terms) if is_regression else formula.terms
    return build_chain_block(Chain(terms, arrows))


def _drop_intercept(response: Term, predictors: Term) -> list[Term]:
    """Return both sides without the 0 or 1 of `Y ~ 1 + X`, unless the nodes are numbered."""
    if isinstance(response, Word) and response.name.isdecimal():
        return [response, predictors]
    words = [word for word in flatten_terms([predictors]) if word.spelling not in ("0", "1")]
    return [response, Group(words, "{")]


def _apply_to_attributes[T](
    function: Callable[[str, str | None], T], attributes: Iterable[_Attribute]
) -> list[T]:
    """Call `function` with each name and value, and give its errors the attribute's position."""
    results = []
    for token, value in attributes:
        try:
            results.append(function(token.text, value))
        except InputError as error:
            raise token.build_error(error.message) from None
    return results

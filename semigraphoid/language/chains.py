"""The links of a chain such as `A -> {B, C} <- D`, and of chains that an ellipsis abbreviates."""

from collections.abc import Sequence
from itertools import chain, product
from typing import Any, NamedTuple

from semigraphoid.core.names import Pair, quote_name
from semigraphoid.language.command import GraphBlock
from semigraphoid.language.node_lists import build_node_block
from semigraphoid.notation.set_builder import SetBuilder, Term, flatten_terms
from semigraphoid.parser.tokens import Token

MAX_LINK_COUNT = 2_000_000
_BIDIRECTED_ARROWS = ("<->", "↔", "⟷", "<-->", "\\leftrightarrow", "\\longleftrightarrow")
_REVERSED_ARROWS = (
    "<-",
    "<--",
    "<−",
    "<–",
    "<—",
    "←",
    "⟵",
    "\\gets",
    "\\leftarrow",
    "\\longleftarrow",
)
_UNDIRECTED_ARROWS = ("--", "---", "-", "−", "–", "—")


class Chain(NamedTuple):
    """The `terms` of a chain, with one of `arrows` between each two."""

    terms: list[Term]
    arrows: list[Token]


def expand_chain(parts: Sequence[Any]) -> Chain:
    """Return the chain of `parts`, which alternate with arrows. A part may be an ellipsis."""
    terms: list[Term] = []
    arrows: list[Token] = []
    for index in range(0, len(parts), 2):
        part = parts[index]
        if isinstance(part, Token):
            last = parts[index + 2] if index + 2 < len(parts) else part
            if isinstance(last, Token) or _get_link_type(arrows[-1]) != _get_link_type(
                parts[index + 1]
            ):
                raise part.build_error(
                    "The dots need the same link on each side, and a last node: x_1 -> … -> x_5."
                )
            inner_nodes = _expand_range(terms, part, last)[1:-1]
            terms += inner_nodes
            arrows += arrows[-1:] * len(inner_nodes)
        else:
            terms.append(part)
            arrows += parts[index + 1 : index + 2]
    return Chain(terms, arrows)


def expand_chain_list(parts: Sequence[Chain | Term | Token]) -> list[Chain]:
    """Return the chains in `parts`, which also holds the ellipses and the terms between commas."""
    chains: list[Chain] = []
    pending_terms: list[Term] = []
    dots = None
    for part in parts:
        if isinstance(part, Token):
            dots = part
        elif isinstance(part, Chain):
            _reject_unlinked_terms(pending_terms)
            chains += _interpolate_chains(chains, dots, part) if dots else [part]
            dots = None
        elif dots:
            terms = chains[-1].terms
            members = SetBuilder().build_name_range([[terms[-1], *pending_terms], dots, part])
            _reject_unlinked_terms(members[1:])
            terms[-1] = members[0]
            pending_terms, dots = [], None
        else:
            pending_terms.append(part)
    _reject_unlinked_terms(pending_terms)
    return chains


def build_chain_block(written: Chain) -> GraphBlock:
    """Return the nodes and links of the chain `written`."""
    blocks = [build_node_block([term]) for term in written.terms]
    groups = [block.nodes for block in blocks]
    links: dict[str, list[Pair]] = {"->": [], "--": [], "<->": []}
    for left_nodes, arrow, right_nodes in zip(groups, written.arrows, groups[1:], strict=False):
        arrow.count_expansion(len(left_nodes) * len(right_nodes), "links", MAX_LINK_COUNT)
        if (link_type := _get_link_type(arrow)) == "<-":
            links["->"] += product(right_nodes, left_nodes)
        else:
            links[link_type] += product(left_nodes, right_nodes)
    return GraphBlock(
        tuple(chain(*groups)),
        tuple(links["->"]),
        tuple(links["--"]),
        tuple(links["<->"]),
        quoted_nodes=tuple([node for block in blocks for node in block.quoted_nodes]),
    )


def _get_link_type(arrow: Token) -> str:
    if arrow.text in _UNDIRECTED_ARROWS:
        return "--"
    if arrow.text in _BIDIRECTED_ARROWS:
        return "<->"
    return "<-" if arrow.text in _REVERSED_ARROWS else "->"


def _expand_range(terms: Sequence[Term], dots: Token, last: Term) -> list[Term]:
    """Return the names from the end of `terms` to `last`. The earlier `terms` show the step."""
    # Two names show the step, so a long chain is not copied for each ellipsis.
    *_, group = SetBuilder().build_name_range([list(terms[-2:]), dots, last])
    if len(words := group.items[group.lead :]) < 2:
        raise dots.build_error("The ends of a range must differ, as in x_1, …, x_3.")
    return list(words)


def _interpolate_chains(earlier: Sequence[Chain], dots: Token, last: Chain) -> list[Chain]:
    """Return the chains after `earlier` up to `last`, as in `x_1 -> y_1, …, x_4 -> y_4`."""
    first, link_types = earlier[-1], list(map(_get_link_type, last.arrows))
    error = dots.build_error(
        "The links on both sides of the dots must differ only in their numbers, by the same "
        "amount: x_1 -> y_1, …, x_4 -> y_4. A range inside a chain goes in braces."
    )
    if list(map(_get_link_type, first.arrows)) != link_types:
        raise error
    pattern = [other for other in earlier[-2:] if len(other.terms) == len(last.terms)]
    columns = {
        index: _expand_range([other.terms[index] for other in pattern], dots, term)
        for index, term in enumerate(last.terms)
        if _list_names(term) != _list_names(first.terms[index])
    }
    if len(lengths := set(map(len, columns.values()))) != 1:
        raise error
    return [
        Chain(
            [columns[i][row] if i in columns else term for i, term in enumerate(last.terms)],
            last.arrows,
        )
        for row in range(1, lengths.pop())
    ]


def _list_names(term: Term) -> list[str]:
    return [word.name for word in flatten_terms([term])]


def _reject_unlinked_terms(terms: Sequence[Term]) -> None:
    if words := flatten_terms(terms):
        raise words[0].build_error(
            f"After a comma, {quote_name(words[0].name)} has two readings: a further end of the "
            "link, or a node without links. Write A -> {B, C}, or A -> B; C."
        )

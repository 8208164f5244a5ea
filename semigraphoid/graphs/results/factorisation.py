"""The answer to `factorise` in a graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from semigraphoid.answers.answer import Answer
from semigraphoid.core.names import sort_names
from semigraphoid.document import (
    Block,
    Document,
    InlineContent,
    ItemList,
    Note,
    Paragraph,
    join_items,
)
from semigraphoid.graphs.chordality import is_chordal
from semigraphoid.graphs.cliques import find_maximal_cliques
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.results import layout, wording
from semigraphoid.util.truncation import truncate_items


@dataclass(frozen=True)
class Term:
    """One factor: P(`variables` | `given`), or a clique's potential in an undirected graph."""

    variables: tuple[str, ...]
    given: tuple[str, ...] = ()

    def to_json(self) -> dict[str, list[str]]:
        """Return the JSON value of the factor."""
        return {"variables": list(self.variables), "given": list(self.given)}


@dataclass(frozen=True)
class Factorisation(Answer):
    """The factors of a distribution that follows a graph."""

    graph: MixedGraph

    def __post_init__(self) -> None:
        self.graph.require_consistent()

    @cached_property
    def factors(self) -> tuple[Term, ...]:
        """One for each node of a directed graph, parents first, or for each maximal clique."""
        structure = self.graph.structure
        if not structure.directed:
            return tuple(Term(tuple(sort_names(c))) for c in find_maximal_cliques(self.graph))
        parents = structure.parents
        return tuple(Term((node,), tuple(sort_names(parents[node]))) for node in structure.order)

    @property
    def answer(self) -> Sequence[Term]:
        return self.factors

    def document(self) -> Document:
        directed = self.graph.structure.directed
        terms = [_format_term("P" if directed else "φ", factor) for factor in self.factors]
        joint = (
            _format_term("P", Term(tuple(sort_names(self.graph.nodes)))),
            " =" if directed else " ∝",
        )
        # Further terms would only make the line longer.
        equation = (joint, " ", join_items(terms[: layout.MAX_LINE_WIDTH], " ") or "1")
        blocks: list[Block] = [Paragraph(equation)]
        if not layout.is_within_width(equation):
            blocks = [Paragraph(joint), ItemList(layout.wrap_items(terms, " "))]
        if not (directed or is_chordal(self.graph.adjacent)):
            limit = "only a positive distribution is sure to have these potentials."
            blocks.append(Note("the graph is not chordal, so ", limit))
        return [*blocks, *wording.build_extension_note(self.graph)]


def _format_term(symbol: str, factor: Term) -> InlineContent:
    variables, given = map(_format_arguments, (factor.variables, factor.given))
    return (f"{symbol}(", variables, (" | ", given) if given else "", ")")


def _format_arguments(names: Sequence[str]) -> InlineContent:
    if len(names) <= layout.MAX_FORMULA_ITEM_COUNT:
        return join_items(wording.format_names(names))
    return join_items(truncate_items(wording.format_names(names)))

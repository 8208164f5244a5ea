"""The answer to `markov`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from semigraphoid.answers.answer import OpenEnded
from semigraphoid.answers.statement_list import count_names, describe_statements
from semigraphoid.core.errors import InputError, LimitError, require_known_names
from semigraphoid.core.names import quote_name
from semigraphoid.core.statement import Statement
from semigraphoid.document import Block, Document, ItemList, Paragraph, Strong
from semigraphoid.graphs.equivalence.v_structures import find_new_v_structure
from semigraphoid.graphs.markov_properties import (
    find_generating_order,
    iter_local_statements,
    iter_ordered_statements,
    iter_pairwise_statements,
)
from semigraphoid.graphs.ordered_markov import OrderedMarkovProperty
from semigraphoid.graphs.results import layout, wording
from semigraphoid.graphs.results.listing import SizeLimitedListing
from semigraphoid.graphs.separation_model import SeparationModel

type MarkovKind = Literal["local", "ordered", "pairwise"]

# The total over all statements of one listing, which bounds its memory.
MAX_MARKOV_NAME_COUNT = 20_000_000

# By the kind of statement, and whether the graph is directed.
_DESCRIPTION_BY_PROPERTY = {
    ("local", True): "Each node is independent of its non-descendants, given its parents",
    ("local", False): "Each node is independent of all others, given its neighbours",
    ("pairwise", True): "Each node is independent of an unjoined non-descendant, given the others",
    ("pairwise", False): "Two unjoined nodes are independent, given all others",
    ("ordered", True): "Each node is independent of those before it, given its parents",
    ("ordered", False): "Each node is independent of those before it, given its neighbours there",
}
_DISTRICT_DESCRIPTION = (
    "The last node of each ancestral set is independent of the others, given its district (the "
    "nodes joined to it by <->) and the district's parents."
)


class MarkovStatements(SizeLimitedListing[Statement]):
    """A graph's Markov statements of one kind. Only the ordered ones have an `order`."""

    def __init__(self, graph: SeparationModel, kind: MarkovKind, order: Sequence[str] = ()) -> None:
        self.graph, self.kind, self.order = graph, kind, tuple(order)
        if graph.bidirected:
            statements = OrderedMarkovProperty(graph).iter_statements(order)
        elif kind == "ordered":
            statements = iter_ordered_statements(graph.orient_by_order(order).structure, order)
        else:
            statements = (iter_local_statements if kind == "local" else iter_pairwise_statements)(
                graph
            )
        super().__init__(_enforce_name_limit(statements))

    def get_item_size(self, item: Statement) -> int:
        # A statement about non-descendants takes a pass over the graph, however short it is.
        return count_names(item) if self.kind == "ordered" else len(self.graph.nodes)

    def get_extra_evidence(self) -> Mapping[str, object]:
        return {"order": self.order} if self.order else {}

    def describe_items(self) -> Document:
        noun = f"{self.kind} Markov statement"
        if not self:
            reason = (
                "no set separates two nodes"
                if self.graph.bidirected
                else "every two nodes are joined"
            )
            return [Paragraph(Strong(f"No {noun}"), f": {reason}.")]
        blocks: list[Block] = [Paragraph(self.format_item_count(noun), ":")]
        if self.order:
            prefix = (self.format_item_count(noun), ", for this order")
            blocks = layout.build_labelled_list(prefix, wording.format_names(self.order))
        description = Paragraph(
            _DESCRIPTION_BY_PROPERTY[self.kind, self.graph.structure.directed], "."
        )
        description = Paragraph(_DISTRICT_DESCRIPTION) if self.graph.bidirected else description
        # The other kinds have about one statement for each node, and are printed in full.
        items = (
            describe_statements(list(self)) if self.kind == "pairwise" else [ItemList(list(self))]
        )
        return [*blocks, *items, description, *wording.build_extension_note(self.graph)]


def _enforce_name_limit(statements: Iterable[Statement]) -> Iterator[Statement]:
    name_budget = MAX_MARKOV_NAME_COUNT
    for statement in statements:
        name_budget -= count_names(statement)
        if name_budget < 0:
            raise LimitError(
                f"These Markov statements exceed the limit of {MAX_MARKOV_NAME_COUNT:,} names "
                "in total. Ask the graph itself, with `holds … in G`."
            )
        yield statement


class AnyOrderStatements(MarkovStatements, OpenEnded):
    """The ordered Markov statements for a default order. Any topological order is accepted."""

    def find_violation(self, proposed: Iterable[Statement]) -> Document | None:
        statements = [statement for statement in proposed if not statement.trivial]
        for statement in statements:
            if not self.graph.holds(statement):
                return self.graph.explain(statement).document()
        if self.graph.bidirected:
            has_order = OrderedMarkovProperty(self.graph).is_generated_by_one_order(statements)
        else:
            order = find_generating_order(self.graph, statements)
            has_order = order is not None and not _find_order_violation(self.graph, order)
        if not has_order:
            return [Paragraph("They hold, but are the ordered Markov statements of no one order.")]
        return None


def build_markov_statements(
    graph: SeparationModel, kind: MarkovKind, order: Sequence[str] | None
) -> MarkovStatements:
    """Validate `kind` and `order`, and return the Markov statements of `graph`."""
    if (kind, graph.structure.directed) not in _DESCRIPTION_BY_PROPERTY:
        raise InputError(f"Markov statements are local, ordered or pairwise, not {kind!r}.")
    if kind != "ordered":
        if order is not None:
            raise InputError(f"The {kind} Markov statements need no order; `ordered` ones do.")
        return MarkovStatements(graph, kind)
    if order is None:
        return AnyOrderStatements(
            graph, kind, [*graph.filter_declared_nodes(graph.extension.structure.order)]
        )
    require_known_names(order, graph.variable_set, "node")
    if violation := _find_order_violation(graph, order):
        raise InputError(violation)
    return MarkovStatements(graph, kind, order)


def _find_order_violation(graph: SeparationModel, order: Sequence[str]) -> str | None:
    occurrences = Counter(order)
    for node in graph.nodes:
        if occurrences[node] != 1:
            violation = "repeats" if occurrences[node] else "leaves out"
            return f"The order must name each node once, but {violation} {quote_name(node)}."
    position = {node: index for index, node in enumerate(order)}
    for a, b in graph.arcs:
        if position[a] > position[b]:
            arc = f"{quote_name(a)} -> {quote_name(b)}"
            return f"The order is not topological: {arc} points backwards."
    if graph.edges and (triple := find_new_v_structure(graph.orient_by_order(order), graph.arcs)):
        v_structure = "{} -> {} <- {}".format(*map(quote_name, triple))
        return f"Directing the edges along this order makes the new v-structure {v_structure}."
    return None

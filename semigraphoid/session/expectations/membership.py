"""Marks the option `any`, under which one member of a list is a right answer."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from semigraphoid.answers.listing import Listing
from semigraphoid.core.statement import Statement
from semigraphoid.document import Document, InlineContent, Name, Paragraph, join_items
from semigraphoid.graphs.kinds import DAG_KIND
from semigraphoid.graphs.model import Graph
from semigraphoid.graphs.results.adjustment import AdjustmentSets
from semigraphoid.graphs.results.equivalence_class import Members
from semigraphoid.graphs.results.paths import Paths
from semigraphoid.graphs.results.separators import Separators
from semigraphoid.language.command import Value
from semigraphoid.maps.results.maps import Maps
from semigraphoid.maps.results.violation_text import describe_graph_violation
from semigraphoid.maps.validation import find_graph_violation
from semigraphoid.session.context import Context
from semigraphoid.session.expectations import value_parsing as values
from semigraphoid.session.expectations.normalization import normalize_edge_chain, normalize_sets

_NO_MEMBER = (Paragraph("The list is not empty. Give one of its members."),)


def check_members(value: Value, listing: Listing[Any], context: Context) -> Document | None:
    """Return why `value` is not one or more members of the non-empty `listing`, or None."""
    match listing:
        case Maps(problem=problem):
            nodes = problem.model.variables
            graphs = values.parse_graphs(normalize_edge_chain(value), nodes, problem.kind)
            for graph in graphs:
                if (violation := find_graph_violation(problem, graph)) is not None:
                    return describe_graph_violation(violation, problem, "the model")
            return None if graphs else _NO_MEMBER
        case Members():
            graphs = values.parse_graphs(value, listing[0].nodes, DAG_KIND)
            return _check_items(graphs, listing, _collect_links, _format_links)
        case Paths():
            paths = values.parse_paths(normalize_edge_chain(value), listing.graph)
            return _check_items(
                paths,
                listing,
                lambda path: frozenset((path, path[::-1])),
                lambda path: ("The path ", join_items(map(Name, path))),
            )
        case Separators() | AdjustmentSets():
            letters = context.state.notation.letters
            value = normalize_sets(
                value, listing.graph.nodes, splits_letters=letters, is_strict=True
            )
            sets = values.parse_sets(value)
            return _check_items(sets, listing, frozenset, lambda names: ("The set ", names))
    statements = values.parse_statements(value, context)
    return _check_items(statements, listing, Statement.canonical, lambda s: ("The statement ", s))


def _check_items[Item](
    proposed: Iterable[Item],
    members: Iterable[Item],
    get_key: Callable[[Item], Hashable],
    format_item: Callable[[Item], InlineContent],
) -> Document | None:
    """Compare by `get_key`, and consume the lazy `members` until all of `proposed` are found."""
    if not (unmatched := {get_key(item): item for item in proposed}):
        return _NO_MEMBER
    for member in members:
        unmatched.pop(get_key(member), None)
        if not unmatched:
            return None
    return [Paragraph(format_item(next(iter(unmatched.values()))), " does not belong.")]


def _collect_links(graph: Graph) -> Hashable:
    return frozenset(values.iter_canonical_links(graph))


def _format_links(graph: Graph) -> InlineContent:
    return "The DAG with ", join_items(values.iter_canonical_links(graph)) or "no arcs"

"""Phrases and figures that several results share."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Literal

from semigraphoid.core.names import Arrow, Names, sort_names
from semigraphoid.document import (
    Block,
    Document,
    Figure,
    InlineContent,
    Name,
    Note,
    Paragraph,
    Strong,
    Walk,
    format_count,
    join_items,
    join_names,
    join_series,
)
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.results.layout import (
    abbreviate_walk,
    build_annotated_list,
)
from semigraphoid.graphs.traversal import symmetrize_pairs
from semigraphoid.util.truncation import truncate_items
lazy from semigraphoid.graphs.results.path_status import PathStatus, Role

type Mark = Literal["given", "focus", "blocker", "member"]

_BLOCKER_LABELS: Mapping[Role, str] = {
    "end": "given end",
    "chain": "given chain node",
    "fork": "given fork",
    "inner": "given node",
    "collider": "collider",
    "determined": "determined node",
}


def format_names(nodes: Iterable[str]) -> list[InlineContent]:
    """Return `nodes` as list items."""
    return list(map(Name, nodes))


def _format_labelled_nodes(noun: str, node_names: Sequence[str]) -> InlineContent:
    return (f"the {noun}{'s' * (len(node_names) > 1)} ", join_names(node_names))


def format_side(members: Names) -> InlineContent:
    """Return the name of a single member, or else `members` as a set."""
    return Name(*members) if len(members) == 1 else members


def format_given_clause(given: Names) -> InlineContent:
    """Return the clause " given C", or "" if `given` is empty."""
    return (" given ", format_side(given)) if given else ""


def build_walk(arrow: Arrow, *path: str) -> Walk:
    """Return the walk that joins the nodes of `path` with `arrow`."""
    return Walk(path, (arrow,) * (len(path) - 1))


def build_v_structure(a: str, collider: str, b: str) -> Walk:
    """Return the walk `a` -> `collider` <- `b`."""
    return Walk((a, collider, b), ("->", "<-"))


def describe_blockers(blockers: Mapping[str, Role]) -> list[InlineContent]:
    """Return one phrase for each role in `blockers`: "at the given forks A and B"."""
    by_role: dict[Role, list[str]] = {}
    for node, role in blockers.items():
        by_role.setdefault(role, []).append(node)
    suffix_by_role = {
        "collider": " (not given, nor is any descendant)",
        "determined": " (a function of what is given)",
    }
    return [
        (
            "at ",
            _format_labelled_nodes(_BLOCKER_LABELS[role], role_nodes),
            suffix_by_role.get(role, ""),
        )
        for role, role_nodes in by_role.items()
    ]


def describe_open_colliders(openers: Mapping[str, str]) -> list[InlineContent]:
    """Return clauses that explain why each collider in `openers` is open."""
    given = [collider for collider, opener in openers.items() if opener == collider]
    verb = " are given" if len(given) > 1 else " is given"
    clauses: list[InlineContent] = (
        [(_format_labelled_nodes("collider", given), verb)] if given else []
    )
    clauses += [
        ("the collider ", Name(collider), " has a given descendant, ", Name(opener))
        for collider, opener in openers.items()
        if opener != collider
    ]
    return truncate_items(clauses)


def describe_status(status: PathStatus) -> InlineContent:
    """Return "open" or "blocked", with the reason."""
    if status.blockers:
        return (Strong("blocked"), " ", join_items(describe_blockers(status.blockers), "; "))
    return (Strong("open"), ": ", describe_open_path(status))


def describe_open_path(status: PathStatus) -> InlineContent:
    """Return the reason why no node blocks the path."""
    inner_count = len(status.walk.nodes) - 2
    if not inner_count:
        return "no node lies between its ends"
    if not status.openers:
        colliders = "" if "--" in status.walk.arrows else "it has no collider, and "
        return f"{colliders}none of its nodes is given"
    non_collider_clauses = (
        ["no chain or fork is given"] if inner_count > len(status.openers) else []
    )
    return join_items([*describe_open_colliders(status.openers), *non_collider_clauses], "; ")


def build_status_table(statuses: Iterable[PathStatus]) -> Block:
    """Return a table of paths with their statuses."""
    return build_annotated_list(
        [(abbreviate_walk(status.walk), describe_status(status)) for status in statuses]
    )


def build_heading(graph: MixedGraph) -> Paragraph:
    """Return a heading with the kind of `graph` and its node and link counts."""
    parts = {"node": graph.nodes, "arc": graph.arcs, "edge": graph.edges}
    parts["bidirected edge"] = graph.bidirected
    sizes = [format_count(len(part), noun) for noun, part in parts.items() if part]
    return Paragraph(f"{graph.noun} with ", join_series(sizes or ["no nodes"]), ":")


def build_extension_note(graph: MixedGraph) -> list[Block]:
    """Return a note that one consistent extension is shown, if `graph` is partly directed."""
    if not graph.is_partly_directed:
        return []
    return [Note("the edges are directed as in one consistent extension; all are equivalent.")]


def build_selection_note(graph: MixedGraph) -> list[Block]:
    """Return a note that names the selected nodes, if there are any."""
    if not graph.selected:
        return []
    verb = " are" if len(graph.selected) > 1 else " is"
    return [Note(join_names(sort_names(graph.selected)), verb, " selected, and so always given.")]


def build_figure(graph: MixedGraph, path: Sequence[str] = (), **marked: Iterable[str]) -> Figure:
    """Return a figure that highlights `path`, and the `marked` nodes for each `Mark`."""
    marks: dict[str, list[Mark]] = {}
    kinds: tuple[Mark, ...] = ("given", "focus", "blocker", "member")
    for mark in kinds:
        for node in sort_names(marked.get(mark, ())):
            marks.setdefault(node, []).append(mark)
    return Figure(graph, marks, dict.fromkeys(pairwise(path), "path"), illustration=True)


def describe_missing_link(source: MixedGraph, proposed: MixedGraph) -> Document:
    """Return an unknown node of `proposed`, or a link of `source` that it lacks; else empty."""
    if unknown_nodes := set(proposed.nodes).difference(source.nodes):
        return [Paragraph("The graph does not have ", join_names(sort_names(unknown_nodes)), ".")]
    proposed_links = set(symmetrize_pairs(proposed.arcs + proposed.edges))
    missing_links = (link for link in source.arcs + source.edges if link not in proposed_links)
    return [
        Paragraph("It lacks the link between ", join_names(link), ".") for link in missing_links
    ][:1]

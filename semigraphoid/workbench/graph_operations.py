"""The operations of the graph editor, as transformations of a block's source text."""

import re
from collections.abc import Callable, Mapping, Sequence

from semigraphoid.core.names import quote_name
from semigraphoid.document import format_position
from semigraphoid.graphs.attributes import Position, parse_node_attribute
from semigraphoid.workbench.graph_source import (
    COMMENT_PATTERN,
    QUOTED_PATTERN,
    Entry,
    GraphSource,
    Link,
    format_entries,
)

type AttributePredicate = Callable[[str, str | None], bool]

_TOKEN = re.compile(rf"{QUOTED_PATTERN}|{COMMENT_PATTERN}|\[[^\]]*\]|\\?\w+(?:\.\w+)*'*")


def add_link(source: GraphSource, link: Link) -> GraphSource:
    """Return `source` with `link` appended, unless it is present."""
    if any(link.matches(other) for entry in source.entries for other in entry.links):
        return source
    source = source.append_entries(format_entries(link[:2], [link]))
    # A declaration of an isolated node becomes redundant.
    return source.replace_entries(
        [
            (entry, [])
            for entry in source.entries
            if entry.nodes in ((link.source,), (link.target,)) and not entry.attributes
        ]
    )


def replace_link(source: GraphSource, link: Link, new_link: Link | None) -> GraphSource:
    """Return `source` with `new_link`, or nothing, instead of `link`. All nodes remain."""
    replacements = []
    for entry in source.entries:
        if any(map(link.matches, entry.links)):
            links = [new_link if link.matches(other) else other for other in entry.links]
            replacements.append((entry, _format_remainder(source, entry, entry.nodes, links)))
    return _declare_missing_nodes(source.replace_entries(replacements), link[:2])


def delete_node(source: GraphSource, name: str) -> GraphSource:
    """Return `source` without the node `name` and its links."""
    replacements, neighbours = [], []
    for entry in source.entries:
        if name in entry.nodes:
            nodes = [node for node in entry.nodes if node != name]
            links = [link for link in entry.links if name not in link[:2]]
            replacements.append((entry, _format_remainder(source, entry, nodes, links)))
            neighbours += nodes
    return _declare_missing_nodes(source.replace_entries(replacements), neighbours)


def rename_node(source: GraphSource, name: str, new_name: str) -> GraphSource:
    """Return `source` with `new_name` for each occurrence of the node `name`."""
    replacements = []
    for entry in source.entries:
        if name not in entry.nodes:
            continue
        nodes = tuple(new_name if node == name else node for node in entry.nodes)
        rename = dict(zip(entry.nodes, nodes, strict=True))
        links = [Link(rename[a], rename[b], kind) for a, b, kind in entry.links]
        # Replacing tokens keeps the entry's layout, but misses a name that is spelt in LaTeX.
        text = replace_name(source.text[entry.start : entry.end], name, new_name)
        new_entries = GraphSource(source.wrap_body(text)).entries
        is_equivalent = [other.nodes for other in new_entries] == [nodes]
        is_reusable = is_equivalent and "#" not in text
        parts = [text] if is_reusable else format_entries(nodes, links, entry.attributes)
        replacements.append((entry, parts))
    return source.replace_entries(replacements)


def replace_name(text: str, name: str, new_name: str) -> str:
    """Return `text` with `new_name` for each token that spells `name`."""
    spellings = {name, quote_name(name), f'"{name}"'}
    return _TOKEN.sub(
        lambda match: quote_name(new_name) if match[0] in spellings else match[0], text
    )


def set_mark(source: GraphSource, name: str, mark: str, is_set: bool) -> GraphSource:
    """Return `source` in which the node `name` has `mark` if and only if `is_set`."""
    return _set_attributes(
        source,
        {name: mark if is_set else None},
        lambda key, value: parse_node_attribute(key, value) == mark,
    )


def set_positions(source: GraphSource, positions: Mapping[str, Position | None]) -> GraphSource:
    """Return `source` with the `pos` attribute of each node set, or removed if it is None."""
    attributes = {
        name: position and format_position(*(round(value, 2) for value in position))
        for name, position in positions.items()
    }
    return _set_attributes(source, attributes, lambda key, _: key.lower() == "pos")


def _set_attributes(
    source: GraphSource, new_attributes: Mapping[str, str | None], is_replaced: AttributePredicate
) -> GraphSource:
    """Remove the matching attributes of each node in `new_attributes`, and add its new one."""
    pending = {name: attribute for name, attribute in new_attributes.items() if attribute}
    linked_nodes = {node for entry in source.entries if entry.links for node in entry.nodes}
    replacements = []
    for entry in source.entries:
        if entry.links or new_attributes.keys().isdisjoint(entry.nodes):
            continue
        retained_attributes = [
            text for text in entry.attributes if not is_replaced(*_split_attribute(text))
        ]
        parts = []
        for node in entry.nodes:
            attributes = list(retained_attributes if node in new_attributes else entry.attributes)
            attributes += [pending.pop(node)] if node in pending else []
            if attributes or node not in linked_nodes:
                parts += format_entries([node], attributes=attributes)
        replacements.append((entry, parts))
    parts = [f"{quote_name(name)} [{attribute}]" for name, attribute in pending.items()]
    return source.replace_entries(replacements).append_entries(parts, on_new_line=len(parts) > 1)


def _split_attribute(text: str) -> tuple[str, str | None]:
    key, equals_sign, value = text.partition("=")
    return key.strip(), value.strip(' "') if equals_sign else None


def _format_remainder(
    source: GraphSource, entry: Entry, nodes: Sequence[str], links: Sequence[Link | None]
) -> list[str]:
    """Return the text of `entry` reduced to `nodes` and `links`."""
    if not entry.links:
        return format_entries(nodes, attributes=entry.attributes)
    remaining_links = [link for link in links if link]
    linked_nodes = [node for link in remaining_links for node in link[:2]]
    other_nodes = {node for other in source.entries if other != entry for node in other.nodes}
    required_nodes = dict.fromkeys(
        [
            *(node for node in nodes if node in linked_nodes or node not in other_nodes),
            *linked_nodes,
        ]
    )
    attributes = entry.attributes if remaining_links else ()
    return format_entries(list(required_nodes), remaining_links, attributes)


def _declare_missing_nodes(source: GraphSource, nodes: Sequence[str]) -> GraphSource:
    """Return `source` with a declaration for each of `nodes` that it no longer mentions."""
    mentioned_nodes = {node for entry in source.entries for node in entry.nodes}
    missing_nodes = [node for node in dict.fromkeys(nodes) if node not in mentioned_nodes]
    return source.append_entries(format_entries(missing_nodes))

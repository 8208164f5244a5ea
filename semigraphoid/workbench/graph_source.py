"""The source text of a graph block as entries, which can be rewritten one by one.

The parser reads each entry. Comments and the entries that are not rewritten keep their text.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name
from semigraphoid.document import HasLinks, iter_links
from semigraphoid.language.command import GraphBlock
from semigraphoid.language.script import parse_script

QUOTED_PATTERN = r'"(?:[^"\\\n]|\\.)*+"|[“„][^“”\n]*+[”“]'
COMMENT_PATTERN = r"#[^\n]*+"
_DELIMITER = re.compile(rf"{QUOTED_PATTERN}|{COMMENT_PATTERN}|[{{}}()\[\];\n]")
_ATTRIBUTE = re.compile(rf"\w+(?:\s*=\s*(?:{QUOTED_PATTERN}|[^\s,\]]+))?")
_SEPARATORS = re.compile(rf"(?:[\s;]|{COMMENT_PATTERN})*+")


class Link(NamedTuple):
    """An edge from `source` to `target`, whose `kind` is "->", "--" or "<->"."""

    source: str
    target: str
    kind: str

    def matches(self, other: Link) -> bool:
        """Return whether `other` is the same edge. Only "->" has a direction."""
        return other == self or (
            self.kind != "->" and other == (self.target, self.source, self.kind)
        )


class Entry(NamedTuple):
    """The part of a block at `text[start:end]`: nodes or links, and the text of each attribute."""

    start: int
    end: int
    nodes: tuple[str, ...]
    links: tuple[Link, ...]
    attributes: tuple[str, ...]


def list_links(graph: HasLinks) -> list[Link]:
    """Return the links of `graph`, which may be a block."""
    return [Link(*ends, arrow) for ends, arrow in iter_links(graph)]


def format_entries(
    nodes: Sequence[str], links: Iterable[Link] = (), attributes: Sequence[str] = ()
) -> list[str]:
    """Return `links` as chains, then the other `nodes`.

    `attributes` belong to the links if there are any, and otherwise to the nodes.
    """
    links = list(links)
    suffix = f" [{', '.join(attributes)}]" if attributes else ""
    linked_nodes = {node for link in links for node in link[:2]}
    return [
        *(chain + suffix for chain in _iter_chains(nodes, links)),
        *(
            quote_name(node) + ("" if links else suffix)
            for node in nodes
            if node not in linked_nodes
        ),
    ]


def _iter_chains(nodes: Sequence[str], links: Sequence[Link]) -> Iterator[str]:
    remaining = list(links)
    while remaining:
        node = next(node for node in nodes if any(node in link[:2] for link in remaining))
        chain = quote_name(node)
        while link := next((link for link in remaining if node in link[:2]), None):
            remaining.remove(link)
            is_forward = link.source == node
            arrow = "<-" if link.kind == "->" and not is_forward else link.kind
            node = link.target if is_forward else link.source
            chain += f" {arrow} {quote_name(node)}"
        yield chain


class GraphSource:
    """The `text` of a command that defines a graph by a block, and its `entries`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._body_start = _find_body_start(text)
        self.entries = list(self._iter_entries())

    def replace_entries(self, replacements: Sequence[tuple[Entry, list[str]]]) -> GraphSource:
        """Return this block with each entry replaced by its list of entry texts."""
        text = self.text
        for entry, parts in sorted(replacements, reverse=True):
            before, after = text[: entry.start], text[entry.end :]
            indentation = before.rpartition("\n")[2]
            # A comment inside a multi-line entry moves before it.
            for match in _DELIMITER.finditer(text, entry.start, entry.end):
                before += f"{match[0]}\n  " if match[0].startswith("#") else ""
            if parts:
                # An entry that ends in a bracket needs no separator, but its replacement may.
                separator = "" if re.match(r"[^\S\n]*[;#}\n]", after) else ";"
                text = before + "; ".join(parts) + separator + after
            elif not indentation.strip() and (line_end := re.match(r"[ \t;]*\n", after)):
                text = before.removesuffix(indentation) + after[line_end.end() :]
            elif re.match(r"[^\S\n]*[#}\n]", after):
                text = before.rstrip(" \t;") + after
            else:
                text = before + after.lstrip(" \t;")
        return GraphSource(text) if replacements else self

    def append_entries(self, parts: Sequence[str], *, on_new_line: bool = False) -> GraphSource:
        """Return this block with `parts` at its end, on their own lines if it has several."""
        if not parts:
            return self
        head, body = self.text[: self._body_start], self.text[self._body_start : -1].rstrip()
        if "\n" not in self.text[self._body_start :]:
            if not on_new_line:
                entries = filter(None, [body.strip(" ;"), *parts])
                return GraphSource(f"{head} {'; '.join(entries)} }}")
            body = f"\n  {body.strip()}".rstrip()
        indentation = next(iter(re.findall(r"\n([ \t]*)\S", body)), "  ")
        return GraphSource(
            head + body + "".join(f"\n{indentation}{part}" for part in parts) + "\n}"
        )

    def wrap_body(self, body: str) -> str:
        """Return the text of this command with `body` between its braces."""
        return f"{self.text[: self._body_start]}{body}}}"

    def _iter_entries(self) -> Iterator[Entry]:
        text, start, depth, bracket_start = self.text, self._body_start, 0, None
        for match in _DELIMITER.finditer(text, start):
            sign = match[0][0]
            depth += (sign in "{([") - (sign in "})]")
            if sign == "[" and depth == 1:
                bracket_start = match.start()
            if depth > 0 or (depth == 0 and sign not in ";\n#]"):
                continue
            end = match.end() if sign == "]" else match.start()
            start = _SEPARATORS.match(text, start).end()  # type: ignore[union-attr]
            # An entry that fails to parse continues on the next line.
            if start < end and (entry := self._parse_entry(start, end, bracket_start)):
                yield entry
                start, bracket_start = end, None

    def _parse_entry(self, start: int, end: int, bracket_start: int | None) -> Entry | None:
        end = start + len(self.text[start:end].rstrip())
        body_end = end if bracket_start is None else bracket_start
        attribute_text = _DELIMITER.sub(
            lambda match: "" if match[0].startswith("#") else match[0], self.text[body_end:end]
        )
        with suppress(InputError):
            command = parse_script(self.wrap_body(self.text[start:end]))[0]
            block: GraphBlock = command.arguments[1]
            attributes = tuple(_ATTRIBUTE.findall(attribute_text))
            return Entry(start, end, block.nodes, tuple(list_links(block)), attributes)
        return None


def _find_body_start(text: str) -> int:
    """Return the offset after the brace that the last character of `text` closes."""
    depth = body_start = 0
    for match in _DELIMITER.finditer(text):
        if match[0] == "{" and depth == 0:
            body_start = match.end()
        depth += (match[0] == "{") - (match[0] == "}")
    return body_start

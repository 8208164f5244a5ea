"""Reads dagitty's older text: a list of nodes, a blank line, and adjacency lists or a matrix.

smoking E @0.1,0.5
genes U

genes smoking @0.3,0.2
"""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from semigraphoid.core.errors import InputError
from semigraphoid.formats.graph_builder import GraphBuilder
from semigraphoid.formats.read_result import ReadResult

type _NumberedLine = tuple[int, list[str]]

_DECLARATION = re.compile(r"([^@,;<>]+?) ([0-9EOAUS]++)( @\S++)?")
_FIRST_DECLARATION = re.compile(
    r"\s*+[^@,;<>\n]+?[ \t][0-9EOAUS]++(?:[ \t]++@\S++)?[ \t]*+(?:\n|\Z)"
)
_MARK_BY_STATUS = {"E": "exposure", "O": "outcome", "U": "latent", "S": "selected"}
_MAX_NAME_WORD_COUNT = 20


def is_dagitty_lists(text: str) -> bool:
    """Return whether `text` starts with nodes that have positions or occur in a second section.

    Statuses alone are no evidence: `A E` is also a link to the node E.
    """
    if not _FIRST_DECLARATION.match(text):
        return False
    node_lines, link_lines = _split_sections(text)
    declarations = [_DECLARATION.fullmatch(" ".join(words)) for _, words in node_lines]
    declared = [match for match in declarations if match]
    if len(declared) < len(declarations):
        return False
    if any(match[3] for match in declared):
        return True
    if not link_lines or all(match[1].replace(" ", "").isdigit() for match in declared):
        return False
    first_words = {match[1].split()[0] for match in declared}
    is_declared = [words[0] in first_words for _, words in link_lines]
    # Beside longer names, a letter is a status, so an undeclared name is an error of this format.
    has_statuses = min(map(len, first_words)) > 1 and any(match[2].isalpha() for match in declared)
    return len({match[1] for match in declared}) == len(declared) and (
        _is_matrix(link_lines) or all(is_declared) or (has_statuses and any(is_declared))
    )


def read_dagitty_lists(text: str) -> ReadResult:
    """Return the DAG. Two nodes that list each other are joined by `<->`, as in dagitty."""
    node_lines, link_lines = _split_sections(text)
    builder = GraphBuilder()
    for line, words in node_lines:
        declaration = _DECLARATION.fullmatch(" ".join(words))
        if declaration is None:
            raise InputError("Expected a node and its status, such as smoking E.", line=line)
        builder.add_node(name := unquote(declaration[1]), line)
        marks = [mark for status, mark in _MARK_BY_STATUS.items() if status in declaration[2]]
        builder.add_attributes(name, dict.fromkeys(marks), line)
    if link_lines and _is_matrix(link_lines):
        _add_matrix(builder, link_lines)
    else:
        _add_adjacency_lists(builder, link_lines)
    return ReadResult.from_builder(builder)


def _split_sections(text: str) -> tuple[list[_NumberedLine], list[_NumberedLine]]:
    sections: tuple[list[_NumberedLine], list[_NumberedLine]] = [], []
    is_past_nodes = False
    for number, line in enumerate(text.split("\n"), 1):
        if words := line.split():
            sections[is_past_nodes].append((number, words))
        elif sections[0]:
            is_past_nodes = True
    return sections


def _is_matrix(lines: list[_NumberedLine]) -> bool:
    return all(word in ("0", "1") for _, words in lines for word in words)


def _add_matrix(builder: GraphBuilder, rows: list[_NumberedLine]) -> None:
    nodes = list(builder.nodes)
    for line, entries in rows:
        if not len(rows) == len(entries) == len(nodes):
            message = f"The matrix needs one row and one column for each of {len(nodes)} nodes."
            raise InputError(message, line=line)
    for tail, (line, entries) in zip(nodes, rows, strict=True):
        for head, entry in zip(nodes, entries, strict=True):
            if entry == "1":
                builder.add_link(tail, "->", head, line)


def _add_adjacency_lists(builder: GraphBuilder, lines: list[_NumberedLine]) -> None:
    line_by_arc: dict[tuple[str, str], int] = {}
    for line, words in lines:
        names = list(_match_names(builder, [word for word in words if word[0] != "@"], line))
        line_by_arc.update({(names[0], child): line for child in names[1:]})
    for (parent, child), line in line_by_arc.items():
        builder.add_link(parent, "<->" if (child, parent) in line_by_arc else "->", child, line)


def _match_names(builder: GraphBuilder, words: list[str], line: int) -> Iterator[str]:
    """Yield the declared nodes that `words` spell, taking the fewest words for each."""
    start = 0
    while start < len(words):
        for end in range(start + 1, min(start + _MAX_NAME_WORD_COUNT, len(words)) + 1):
            if (name := unquote(" ".join(words[start:end]))) in builder.nodes:
                break
        else:
            name = unquote(words[start])
        builder.require_node(name, "is not in the list of nodes", line)
        yield name
        start = end

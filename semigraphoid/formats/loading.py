"""Loads a graph, a network or data from a file, detecting the format from the content."""

# Without this, the annotations of fields would trigger the lazy imports.
from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from semigraphoid.core.errors import InputError
from semigraphoid.document import Document, InlineContent, ItemList, Name, Paragraph
from semigraphoid.formats.detection.input_file import InputFile
from semigraphoid.formats.detection.registry import Format, require_format_name, select_format
from semigraphoid.util.arguments import explain_wrong_arguments
from semigraphoid.util.file_io import FileError, PathLike
lazy from semigraphoid.formats.graph_builder import find_placeholder_name, find_similar_names
lazy from semigraphoid.formats.read_result import Content, ReadResult
lazy from semigraphoid.formats.saved_content import has_saved_layout
lazy from semigraphoid.formats.tables.csv_dialect import SAVED_EDGE_LIST_HEADER

_MAX_SIMILAR_NAME_MESSAGE_COUNT = 5


@dataclass(frozen=True)
class Loaded:
    """The content of a file, and how it was read."""

    model: Content
    path: str
    format: str
    size: InlineContent
    messages: Sequence[InlineContent]
    format_description: str

    def document(self) -> Document:
        """Return the report: the format, the size of the model, and the reader's decisions."""
        summary = Paragraph(f"Read {self.path} as {self.format_description}: ", self.size, ".")
        return [summary, ItemList(self.messages)] if self.messages else [summary]


@explain_wrong_arguments
def load(path: PathLike, format: str | None = None) -> Content:
    """Return the graph, network or data in the local file `path`, which may be gzipped.

    `format` is one of "bif", "xmlbif", "xdsl", "net", "dagitty", "dot", "graphml", "gml",
    "modelstring", "tetrad", "edges", "matrix", "transposed matrix" and "data". Without it the
    content decides.
    """
    return read(path, format).model


def read(path: PathLike, format: str | None = None, *, is_version_1: bool = False) -> Loaded:
    """Return what `load` returns, together with a report on how the file was read.

    If `is_version_1`, data keep the header and the rows that they had in that session format,
    and names keep their invisible characters.
    """
    if format is not None:
        require_format_name(format := " ".join(format.lower().split()))
    try:
        file = InputFile(
            path,
            is_format_explicit=format is not None,
            is_version_1=is_version_1 and format == "data",
            keep_invisible=is_version_1,
        )
        entry = select_format(file, format)
        if entry.name != "data" and file.has_invisible_characters():
            file = _reopen_if_saved(file, entry)
        result = entry.read(file)
        sheet_messages = file.worksheet.messages if file.worksheet else ()
        messages = (
            *sheet_messages,
            *result.messages,
            *_validate_placeholder_names(file, entry.name, result),
            *_validate_node_names(file, entry.name, result),
        )
    except FileError:
        raise
    except InputError as error:
        raise FileError.from_location(path, error.line, error.message) from None
    return Loaded(result.model, str(path), entry.name, result.size, messages, entry.description)


def _reopen_if_saved(file: InputFile, entry: Format) -> InputFile:
    """Return `file` with its invisible characters if `save` wrote it, and otherwise `file`."""
    original = InputFile(file.path, is_format_explicit=file.is_format_explicit, keep_invisible=True)
    try:
        is_saved = has_saved_layout(original.text, entry.read(original).model, entry.name)
    except InputError:
        return file
    return original if is_saved else file


def _validate_placeholder_names(
    file: InputFile, format: str, result: ReadResult
) -> list[InlineContent]:
    """Raise `InputError` for a node of an edge list, such as `none`, that could mean no node.

    Return a message instead if the format is explicit, or if `save` may have written the file.
    """
    if format != "edges" or (name := find_placeholder_name(result.line_by_node)) is None:
        return []
    if file.is_format_explicit or file.text.startswith(SAVED_EDGE_LIST_HEADER):
        return [(Name(name), " is a node, and does not stand for a missing end.")]
    raise InputError(
        f"{name} could be a node, or stand for a missing end of a link. Write only the other node "
        f"there, or add `as edges` to keep {name} as a node.",
        line=result.line_by_node[name],
    )


def _validate_node_names(file: InputFile, format: str, result: ReadResult) -> list[InlineContent]:
    """Raise `InputError` if two nodes have similar names, or return messages if that is intended.

    Such names are usually one node, whose paths would be cut. They are intended if the format is
    explicit, or if `save` wrote the file.
    """
    if not result.line_by_node:
        return []
    pairs = list(islice(find_similar_names(result.line_by_node), _MAX_SIMILAR_NAME_MESSAGE_COUNT))
    if pairs and not (file.is_format_explicit or has_saved_layout(file.text, result.model, format)):
        earlier_name, name = pairs[0]
        raise InputError(
            f"{name!r} and {earlier_name!r} differ only in case, spacing or punctuation. "
            f"Spell one node in one way, or add `as {format}` to keep them as two nodes.",
            line=result.line_by_node[name],
        )
    return [
        (Name(a), " and ", Name(b), " are two nodes: case and spacing matter.") for a, b in pairs
    ]

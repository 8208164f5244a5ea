"""Converts documents and errors to the HTML fragments of the protocol."""

import re
from collections.abc import Sequence
from html import unescape

from semigraphoid.core.errors import SemigraphoidError
from semigraphoid.document import Document, InlineContent, Paragraph, Strong
from semigraphoid.document.typesetting import typeset_distinct_names
from semigraphoid.notation.printing import Notation
from semigraphoid.render.html import HtmlWriter
from semigraphoid.session.help import parse_inline_code
from semigraphoid.workbench.capabilities import classify_error

_LABEL_PART = re.compile(r"(?:<(su[bp])>)?([^<]+)(?:</su[bp]>)?")
_TITLE_BY_ERROR_KIND = frozendict(
    input=Strong("Error", "no"),
    limit=Strong("Limit reached", "open"),
    unsupported=Strong("Command line only", "open"),
)


def format_html(document: Document, notation: Notation | None = None) -> str:
    """Return `document` as escaped HTML, with inline pictures."""
    return HtmlWriter(notation or Notation()).format_document(document)


def build_node_labels(names: Sequence[str]) -> dict[str, list[dict[str, str]]]:
    """Return the protocol's `LabelPart`s of each name, typeset unless two labels would be equal."""
    return {
        name: [
            {"text": unescape(text), "position": tag or "baseline"}
            for tag, text in _LABEL_PART.findall(markup)
        ]
        for name, markup in typeset_distinct_names(names).items()
    }


def build_error_document(error: SemigraphoidError) -> Document:
    """Return the message of `error`, without the location that the editor shows."""
    first_line, *other_lines = map(parse_inline_code, error.message.split("\n"))
    title = _TITLE_BY_ERROR_KIND[classify_error(error)]
    return [Paragraph(title, ": ", first_line), *map(Paragraph, other_lines)]


def find_tone(document: Document) -> str:
    """Return the tone of the first emphasized verdict in `document`, or "plain"."""
    lines = (block.content for block in document if isinstance(block, Paragraph))
    return next(filter(None, map(_find_inline_tone, lines)), "plain")


def _find_inline_tone(content: InlineContent) -> str | None:
    if isinstance(content, Strong):
        return None if content.tone == "plain" else content.tone
    if isinstance(content, tuple):
        return next(filter(None, map(_find_inline_tone, content)), None)
    return None

"""Formats the results of commands in one output format, for any front end."""

import re
from typing import Literal
lazy import json

from semigraphoid.answers.answer import JSON_VERSION, Answer
from semigraphoid.document import Document, Paragraph, Strong, Verbatim
from semigraphoid.document.text import TextWriter
from semigraphoid.notation.printing import Notation
from semigraphoid.session.outcome import Failure, Outcome
from semigraphoid.session.output import OutputChunk
lazy from semigraphoid.render.html import HtmlWriter
lazy from semigraphoid.render.latex import LatexWriter
lazy from semigraphoid.render.markdown import MarkdownWriter
lazy from semigraphoid.render.markup import MarkupWriter

_COLOURS = {"yes": "1;32", "no": "1;31", "open": "1;33", "plain": "1"}
# Control characters in a name must not reach the terminal. Until they are replaced, colour codes
# start with a lone surrogate. JSON can spell one too, so it becomes ESC only before a colour.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_ESCAPE_PLACEHOLDER = "\ud800"
_COLOUR_PREFIX = re.compile(rf"{_ESCAPE_PLACEHOLDER}(?=\[[0-9;]+m)")


class OutputFormatter:
    """Formats results. Errors go to standard error, except in JSON, where they are records."""

    def __init__(self, output_format: str = "text", *, use_colour: bool = False) -> None:
        self._format, self._use_colour = output_format, use_colour
        #: Whether the user typed each command, so that it need not be echoed.
        self.is_interactive = False
        self._previous_kind: Literal["nothing", "message", "answer"] = "nothing"

    def format_result(self, result: Outcome | Failure) -> list[OutputChunk]:
        """Return the output of the command that gave `result`."""
        if self._format == "json":
            return self._format_json(result.to_record())
        if isinstance(result, Outcome):
            is_question = result.answer is not None and not self.is_interactive
            return self.format_document(
                result.to_document(), result.notation, result.command.text if is_question else ""
            )
        error = OutputChunk(self._format_text(result.to_document(), result.notation), is_error=True)
        page_chunks = [] if self._format == "text" else self.format_document(result.to_document())
        return [*page_chunks, error]

    def format_marks(self, marks: Answer) -> list[OutputChunk]:
        """Return the table of `marks` that ends `--each`."""
        if self._format == "json":
            return self._format_json(
                {"version": JSON_VERSION, "command": "marks", **marks.record()}
            )
        return self.format_section(marks.document())

    def format_status_line(self, text: str) -> list[OutputChunk]:
        """Return `text` as a chunk for standard error, so that it is no part of the report."""
        return [OutputChunk(_replace_control_characters(text), is_error=True)]

    def format_section(self, document: Document) -> list[OutputChunk]:
        """Return `document`, separated from the preceding output."""
        self._previous_kind = "answer"
        return self.format_document(document)

    def _format_json(self, record: object) -> list[OutputChunk]:
        """Return `record` as one line of JSON; nothing if it is None."""
        return [] if record is None else [OutputChunk(json.dumps(record))]

    def format_document(
        self, document: Document, notation: Notation | None = None, question: str = ""
    ) -> list[OutputChunk]:
        """Return `document` in `notation`, below the text of its `question`."""
        if not document or self._format == "json":
            return []
        notation = notation or Notation()
        if self._format != "text":
            question_blocks = [Verbatim(question)] if question else []
            writer = _get_markup_writer(self._format)(notation)
            return [
                OutputChunk(
                    _replace_control_characters(writer.format_entry([*question_blocks, *document]))
                )
            ]
        # A blank line separates each question from its neighbours.
        previous_kind, self._previous_kind = (
            self._previous_kind,
            "answer" if question else "message",
        )
        gap = (
            [Paragraph()]
            if previous_kind == "answer" or (question and previous_kind == "message")
            else []
        )
        first_line, *other_lines = question.split("\n")
        echo = (
            [Paragraph(Strong(f"> {first_line}{' …' if other_lines else ''}"))] if question else []
        )
        return [OutputChunk(self._format_text([*gap, *echo, *document], notation))]

    def format_page_boundary(self, boundary: Literal["opening", "closing"]) -> list[OutputChunk]:
        """Return the preamble or the end of a page, according to `boundary`."""
        if self._format in ("text", "json"):
            return []
        writer = _get_markup_writer(self._format)
        text = writer.page_header if boundary == "opening" else writer.page_footer
        return [OutputChunk(text)] if text else []

    def _format_text(self, document: Document, notation: Notation) -> str:
        writer = TextWriter(notation, _apply_colour) if self._use_colour else TextWriter(notation)
        text = _replace_control_characters(writer.format_document(document))
        return _COLOUR_PREFIX.sub("\x1b", text) if self._use_colour else text


def _get_markup_writer(name: str) -> type[MarkupWriter]:
    """Return the writer of the format `name`, importing no other writer."""
    match name:
        case "html":
            return HtmlWriter
        case "latex":
            return LatexWriter
        case "markdown":
            return MarkdownWriter
    raise ValueError(f"Unknown output format: {name!r}.")


def _apply_colour(strong: Strong) -> str:
    return f"{_ESCAPE_PLACEHOLDER}[{_COLOURS[strong.tone]}m{strong.text}{_ESCAPE_PLACEHOLDER}[0m"


def _replace_control_characters(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", text)

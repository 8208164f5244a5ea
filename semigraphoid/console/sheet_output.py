"""The page that `--handout`, `--solutions` or `--answer-key` prints or saves for one student."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from semigraphoid.answers.answer import JSON_VERSION
from semigraphoid.console.protocol import SheetOptions
from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.core.names import to_quoted_literal
from semigraphoid.document import Code, Paragraph, Strong, Verbatim
from semigraphoid.notation.printing import Notation
from semigraphoid.session.output_formatter import OutputFormatter
from semigraphoid.session.practice import Sheet
from semigraphoid.session.sheets.handout import HandoutEntry
from semigraphoid.session.sheets.sheet_code import format_code_line
from semigraphoid.util.file_io import FileError, read_text, write_atomically

_TITLES = {"handout": "Exercises", "solutions": "Solutions", "answer key": "Answer key"}
_SUFFIXES = {"text": ".txt", "json": ".jsonl", "latex": ".tex", "markdown": ".md", "html": ".html"}
_COMMENT_TEMPLATES = {
    "text": "\n# {}",
    "json": f'{{{{"version": {JSON_VERSION}, "command": "checksum", "answer": "{{}}"}}}}',
    "latex": "% {}",
    "markdown": "<!-- {} -->",
    "html": "<!-- {} -->",
}


class SheetPublisher:
    """Formats the pages that `options` ask for in `output_format`, and saves them."""

    def __init__(self, options: SheetOptions, output_format: str) -> None:
        self._kind, self._format = options.kind, output_format
        self._directory = Path(options.output_directory or "")
        self._is_script = self._kind == "answer key" and output_format == "text"

    def format_page(self, sheet: Sheet, student: str) -> str:
        """Return the page of `sheet`, without a final line break.

        A student's page ends in a checksum, by which a later run knows that it is unedited.
        """
        title = _TITLES[self._kind] + (f" for {student}" if student else "")
        code = sheet.code if student else None
        if self._is_script:
            heading = [f"# Answer key for {to_quoted_literal(student)}"] if student else []
            heading += [format_code_line(code)] if code else []
            body = "\n".join([*heading, sheet.format_answer_key()])
        elif self._format == "json":
            entries = self._list_entries(sheet, code)
            records = ({"version": JSON_VERSION, **entry.to_record()} for entry in entries)
            body = "\n".join(map(json.dumps, records))
        else:
            body = "\n".join(self._iter_markup(title, self._list_entries(sheet, code)))
        return self._append_checksum(body) if student else body

    def _list_entries(self, sheet: Sheet, code: str | None) -> list[HandoutEntry]:
        if self._kind == "handout" and code:
            request = Paragraph("Start your answers with the line ", Code(format_code_line(code)))
            return [HandoutEntry("text", [request], Notation()), *sheet.build_handout()]
        if self._kind != "answer key":
            return sheet.build_handout(solutions=self._kind == "solutions")
        lines = zip(sheet.labels, sheet.format_answer_key().split("\n"), strict=True)
        return [
            HandoutEntry("key", [Verbatim(line)], Notation(), label, {"answer": line})
            for label, line in lines
        ]

    def _iter_markup(self, title: str, entries: Iterable[HandoutEntry]) -> Iterator[str]:
        formatter = OutputFormatter(self._format)
        chunks = formatter.format_page_boundary("opening")
        chunks += formatter.format_document([Paragraph(Strong(title))])
        yield from (chunk.text for chunk in chunks)
        previous_kind = "text"
        for entry in entries:
            # \filbreak moves an entry to the next page instead of splitting it.
            can_break = previous_kind != "text" and entry.kind != "solution"
            yield r"\filbreak" if self._format == "latex" and can_break else ""
            previous_kind = entry.kind
            yield from (
                chunk.text for chunk in formatter.format_document(entry.document, entry.notation)
            )
        yield from (chunk.text for chunk in formatter.format_page_boundary("closing"))

    def _append_checksum(self, body: str) -> str:
        digest = sha256(body.encode()).hexdigest()[:12]
        comment = _COMMENT_TEMPLATES[self._format].format(f"semigraphoid {self._kind} {digest}")
        return f"{body}\n{comment}"

    def _get_path(self, student: str) -> Path:
        return self._directory / (student + (".sg" if self._is_script else _SUFFIXES[self._format]))

    def check_paths(self, students: Iterable[str], input_paths: Iterable[Path]) -> None:
        """Raise `FileError` unless each file of `students` is new, or an unedited earlier page."""
        inputs = {path.resolve() for path in input_paths}
        for path in map(self._get_path, students):
            if path.resolve() in inputs:
                cause = "is an input of this run"
            elif path.exists(follow_symlinks=False) and not self._is_unedited(path):
                cause = f"exists and does not hold the unedited output of {self._option_name}"
            else:
                continue
            raise FileError(f"{path} {cause}, so nothing was written. Choose another --output.")

    @property
    def _option_name(self) -> str:
        return "--" + self._kind.replace(" ", "-")

    def _is_unedited(self, path: Path) -> bool:
        with suppress(InputError, LimitError):
            text = read_text(path).removesuffix("\n")
            return text == self._append_checksum(text[: -len(self._append_checksum(""))])
        return False

    def save_page(self, student: str, page: str) -> bool:
        """Write `page` to the file of `student`, and return whether it replaced one."""
        try:
            self._directory.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"Cannot create {self._directory}: {error.strerror}.") from None
        path = self._get_path(student)
        existed = path.exists()
        write_atomically(path, page + "\n")
        return existed

"""Cached views of one input file, shared by format detection and the readers."""

import re
from functools import cached_property

from semigraphoid.core.errors import InputError
from semigraphoid.formats.tables.csv_dialect import CsvSample, is_number, sample_table, sniff_table
from semigraphoid.solvers.availability import require_library
from semigraphoid.util.file_io import (
    PathLike,
    build_encoding_error,
    decode_text,
    open_binary,
    read_text,
)
from semigraphoid.util.invisible_characters import remove_invisible_characters
lazy from semigraphoid.formats.tables.workbook import read_worksheet

_ZIP_MAGIC = b"PK\x03\x04"
_OLE_MAGIC = b"\xd0\xcf\x11\xe0"
_HEAD_BYTES = 2**20
_PLAIN_TABLE_SAMPLE_LENGTH = 2**16
_OPENING_FENCE = re.compile(r"\A(\s*+)```[ \t]*+(?:[\w-]++|\{[^{}\n]*+\})?[ \t]*+(?=\n)")


class InputFile:
    """A file being loaded. `is_format_explicit` is true if the user named its format.

    If `is_version_1`, data are read as they were when a session of format version 1 was saved.
    Unless `keep_invisible`, all views omit invisible characters such as a zero-width space.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        is_format_explicit: bool,
        is_version_1: bool = False,
        keep_invisible: bool = False,
    ) -> None:
        self._keep_invisible = keep_invisible
        self._has_removed_characters = False
        self.is_version_1 = is_version_1
        self.path = path
        self.is_format_explicit = is_format_explicit
        with open_binary(path) as stream:
            self.head_bytes = stream.read(_HEAD_BYTES)
        if self.head_bytes.startswith(_OLE_MAGIC):
            raise InputError(
                "This is a binary Office file, such as an .xls or password-protected workbook. "
                "Save its table as .xlsx without a password, or as CSV."
            )
        self.worksheet = None
        if self.head_bytes.startswith(_ZIP_MAGIC):
            require_library("python_calamine", "Reading a workbook")
            self.worksheet = read_worksheet(path)

    @cached_property
    def head(self) -> str:
        """The complete lines within `head_bytes`, or the whole text of a short file."""
        return self._decoded_head if self.extracted_text is None else self.extracted_text

    @cached_property
    def extracted_text(self) -> str | None:
        """The whole text, if the file wraps it in a workbook or a Markdown code fence."""
        if self.worksheet:
            return self._remove_invisible(self.worksheet.text)
        if len(self.head_bytes) >= _HEAD_BYTES:
            return None
        text = _strip_code_fence(self._decoded_head)
        return None if text == self._decoded_head else text

    @cached_property
    def _decoded_head(self) -> str:
        is_complete = len(self.head_bytes) < _HEAD_BYTES
        head = decode_text(self.head_bytes, self.path, is_complete=is_complete)
        head = self._remove_invisible(head)
        if "\0" in head:
            raise build_encoding_error(self.path, None)
        if not head.strip():
            raise InputError("The file is empty.")
        return head if is_complete else head[: head.rfind("\n") + 1] or head

    @cached_property
    def text(self) -> str:
        """The whole text."""
        is_complete = self.worksheet or len(self.head_bytes) < _HEAD_BYTES
        return self.head if is_complete else self._remove_invisible(read_text(self.path))

    def has_invisible_characters(self) -> bool:
        """Return whether `text` omits any. This reads the whole file."""
        return bool(self.text) and self._has_removed_characters

    def _remove_invisible(self, text: str) -> str:
        visible_text = text if self._keep_invisible else remove_invisible_characters(text)
        self._has_removed_characters |= len(visible_text) < len(text)
        return visible_text

    @property
    def starts_with_plain_table(self) -> bool:
        """Whether the first lines have equally many delimiters, and the first has only names."""
        lines = self.head[:_PLAIN_TABLE_SAMPLE_LENGTH].strip("\n").split("\n", 4)[:4]
        if len(lines) < 2 or not re.fullmatch(r'[\w ."/,;\t]*[\w"]', lines[0]):
            return False
        delimiter = max(",;\t", key=lines[0].count)
        counts = {re.sub(r'"[^"]*+"', "", line).count(delimiter) for line in lines}
        return len(counts) == 1 and counts != {0}

    @cached_property
    def csv_sample(self) -> CsvSample:
        """The first rows, split into cells."""
        if self.worksheet:
            return sample_table(self.head, ",")
        return sniff_table(self.head, is_version_1=self.is_version_1)

    @cached_property
    def uncommented_csv_sample(self) -> CsvSample:
        """`csv_sample` without comment lines, which edge lists and matrices may have anywhere."""
        if self.worksheet:
            return self.csv_sample
        head = _strip_comments(self.head)
        return self.csv_sample if head == self.head or not head.strip() else sniff_table(head)

    @cached_property
    def uncommented_text(self) -> str:
        """As `text`, with each comment line left empty."""
        return self.text if self.worksheet else _strip_comments(self.text)


def _strip_comments(text: str) -> str:
    if not any(marker in text for marker in ("#", "//", "% ")):
        return text
    first_row = re.search(r"(?m)^(?!#|//|% ).*\S", text)
    if first_row is None:
        return text
    delimiter = max(",;\t", key=first_row[0].count)
    delimiter_count = first_row[0].count(delimiter)
    cells = first_row[0].split()

    def replace_comment(comment: re.Match[str]) -> str:
        if delimiter_count:
            # A line with all the cells of a row is one: its name may be "# of children".
            is_row = comment[0].count(delimiter) == delimiter_count
            return comment[0] if is_row else ""
        # numpy.savetxt writes the header of a matrix as a comment.
        is_header = (
            comment.end() + 1 == first_row.start()
            and len(comment[0].split()) - 1 == len(cells) > 2
            and all(map(is_number, cells))
        )
        return comment[0][1:] if is_header else ""

    return re.sub(r"(?m)^(?:#|//|% ).*", replace_comment, text)


def _strip_code_fence(text: str) -> str:
    """Remove one Markdown code fence around all of `text`, preserving line numbers."""
    if _OPENING_FENCE.match(text) and text.count("```") == 2 and text.rstrip().endswith("\n```"):
        return _OPENING_FENCE.sub(r"\1", text).rstrip().removesuffix("```")
    return text

"""Reads data from delimited text and from Parquet, through Arrow and in batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from gzip import GzipFile
from io import StringIO, TextIOWrapper
from itertools import batched, islice
from pathlib import Path
from typing import TextIO

import pyarrow as pa
lazy from pyarrow.parquet import ParquetFile

from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.data.dataset import BATCH_ROW_COUNT, ArrowSource, Batch, Data, Source
from semigraphoid.data.threads import map_in_threads
from semigraphoid.document import InlineContent, format_count, join_names
from semigraphoid.formats.read_result import ReadResult
from semigraphoid.formats.tables.csv_blocks import (
    Block,
    BlockBoundaryError,
    CsvParser,
    has_line_break,
    is_plain_ascii,
    iter_blocks,
    remove_blank_rows,
)
from semigraphoid.formats.tables.csv_dialect import (
    CsvSample,
    Row,
    is_number,
    is_numbering,
    iter_rows,
)
from semigraphoid.formats.tables.second_header import (
    find_second_header,
    is_header_above_labels,
    is_units_row,
)
from semigraphoid.util.file_io import (
    FileError,
    PathLike,
    build_encoding_error,
    detect_file_encoding,
    open_binary,
    stat_regular_file,
)
from semigraphoid.util.text_encoding import UTF8

MAX_UNZIPPED_BYTES = 4 * 2**30

_BLOCK_BYTES = 2**22
# Arrow does not count lines, so an error finds its own. That is slow, and stops here.
_MAX_SEARCHED_ROW_COUNT = 200_000


@dataclass(frozen=True)
class _FileSource(Source):
    """The file `path`, whose `version` is its size and modification time when it was loaded."""

    path: Path
    display_path: str
    version: tuple[int, int]
    is_version_1: bool = field()

    def check_unchanged(self) -> None:
        if _get_file_version(self.path) != self.version:
            raise FileError(f"{self.display_path} has changed since it was loaded. Load it again.")


@dataclass(frozen=True)
class _ParquetSource(_FileSource, ArrowSource):
    schema: pa.Schema = field(compare=False)

    @property
    def notes(self) -> Sequence[InlineContent]:
        names = self.unsupported_types
        return [("Columns that were ignored: ", join_names(names), ".")] if names else []

    def iter_batches(self) -> Iterator[Batch]:
        try:
            with _open_parquet_file(self.path) as file:
                yield from map(self.select_arrays, file.iter_batches(self.batch_row_count))
        except (pa.ArrowException, OSError) as error:
            raise FileError.from_location(
                self.display_path, None, f"This Parquet file is damaged: {error}"
            ) from None

    def format_row_location(self, row: int) -> str:
        return f"row {row} of {self.display_path}"


@dataclass(frozen=True)
class _CsvSource(_FileSource):
    columns: tuple[tuple[int, str], ...]
    delimiter: str
    is_aligned: bool
    header_line: int
    width: int
    layout_notes: Sequence[InlineContent] = field(compare=False)

    @property
    def names(self) -> Sequence[str]:
        return [name for _, name in self.columns]

    @property
    def notes(self) -> Sequence[InlineContent]:
        return self.layout_notes

    @property
    def likely_decimal_comma(self) -> bool:
        return self.delimiter == ";"

    @cached_property
    def encoding(self) -> str:
        """The codec of the file. Detecting it reads the whole file."""
        return detect_file_encoding(self.path, self.display_path)

    @property
    def _parser(self) -> CsvParser:
        return CsvParser(self.delimiter, self.header_line, self.width)

    def iter_batches(self) -> Iterator[Batch]:
        last_cell = ""
        for batch in self._split_aligned() if self.is_aligned else self._split_with_arrow():
            if len(batch):
                last_cell = batch.columns[-1][-1].as_py()
            yield self._select_arrays(remove_blank_rows(batch))
        if has_line_break(last_cell):
            self._require_closing_quote(last_cell)

    def map_batches[Result](
        self, function: Callable[[Batch], Result], get_decimal_marks: Callable[[], dict[int, str]]
    ) -> Iterator[Result]:
        def process_block(block: Block) -> tuple[int, Result]:
            batch = self._parser.parse_block(block)
            return len(batch[0]), function(self._select_arrays(batch))

        def get_marks_by_position() -> dict[int, str]:
            return {self.columns[index][0]: mark for index, mark in get_decimal_marks().items()}

        row_count = 0
        if not self.is_aligned:
            # `iter_batches` takes over at the first block that fails, and diagnoses any error.
            with suppress(BlockBoundaryError, pa.ArrowException, OSError, UnicodeError):
                for count, result in map_in_threads(
                    process_block, self._iter_blocks(get_marks_by_position)
                ):
                    row_count += count
                    yield result
                return
        yield from map_in_threads(function, _skip_rows(self.iter_batches(), row_count))

    def _iter_blocks(self, get_decimal_marks: Callable[[], dict[int, str]]) -> Iterator[Block]:
        """Yield the blocks of the file. Its encoding is detected only once a byte needs that."""
        with self._open_utf8(UTF8) as stream:
            assumed_encoding = UTF8 if is_plain_ascii(stream.read(_BLOCK_BYTES)) else self.encoding
        with self._open_utf8(assumed_encoding) as stream:
            blocks = iter_blocks(stream, _BLOCK_BYTES, self.width, get_decimal_marks)
            for block in self._limit_size(blocks, lambda block: block.text.size):
                if not is_plain_ascii(block.text) and self.encoding != assumed_encoding:
                    raise BlockBoundaryError
                yield block

    def _select_arrays(self, batch: Batch) -> Batch:
        indices = [index for index, _ in self.columns]
        return [batch[index] for index in indices + [0] * (0 not in indices)]

    def _split_aligned(self) -> Iterator[pa.RecordBatch]:
        """Split at runs of spaces, which Arrow cannot do."""
        for rows in batched(self._iter_rows(), BATCH_ROW_COUNT, strict=False):
            if ragged_row := next((row for row in rows if row.width != self.width), None):
                raise self._make_width_error(ragged_row)
            columns = zip(
                *(row.cells + [""] * (row.width - len(row.cells)) for row in rows), strict=True
            )
            yield pa.record_batch({str(index): cells for index, cells in enumerate(columns)})

    def _split_with_arrow(self) -> Iterator[pa.RecordBatch]:
        try:
            with self._open_utf8(self.encoding) as stream:
                batches = self._parser.parse_stream(stream, _BLOCK_BYTES)
                yield from self._limit_size(batches, lambda _: _BLOCK_BYTES)
        except UnicodeError:
            raise build_encoding_error(self.display_path, None) from None
        except (pa.ArrowException, OSError) as error:
            raise self._diagnose_error(error) from None

    @cached_property
    def _is_compressed(self) -> bool:
        with open_binary(self.path) as stream:
            return isinstance(stream, GzipFile)

    def _open_utf8(self, encoding: str) -> pa.NativeFile:
        stream = pa.input_stream(pa.OSFile(str(self.path)), "gzip" if self._is_compressed else None)
        return pa.transcoding_input_stream(
            stream, "utf-8" if encoding == UTF8 else encoding, "utf-8"
        )

    def _limit_size[Item](
        self, blocks: Iterable[Item], get_byte_count: Callable[[Item], int]
    ) -> Iterator[Item]:
        """Yield `blocks` until the bytes of their text exceed `MAX_UNZIPPED_BYTES`."""
        byte_count = 0
        for block in blocks:
            if self._is_compressed and byte_count > MAX_UNZIPPED_BYTES:
                limit = f"the limit of {MAX_UNZIPPED_BYTES / 2**30:g} GiB"
                raise LimitError(f"{self.display_path} unzips to more than {limit}.")
            byte_count += get_byte_count(block)
            yield block

    def _require_closing_quote(self, last_cell: str) -> None:
        """Raise `FileError` if `last_cell` has an unclosed quote, which extends it to the end."""
        ending = ""
        with self._open_text() as stream:
            while block := stream.read(_BLOCK_BYTES):
                ending = ending[-_BLOCK_BYTES:] + block
        ending = ending.rstrip(f"{self.delimiter} \t\n")
        # Inside a quoted cell, two quotes stand for one.
        if (len(ending) - len(ending.rstrip('"'))) % 2 == 0:
            start = last_cell.splitlines()[0][:40]
            raise FileError.from_location(
                self.display_path, None, f"The quote before {start!r} is never closed."
            )

    def _make_width_error(self, row: Row) -> InputError:
        message = (
            f"This row has {format_count(row.width, 'cell')}, where the others have {self.width}."
        )
        return FileError.from_location(self.display_path, row.line, message)

    def _diagnose_error(self, error: Exception) -> InputError:
        if row := self._find_row(lambda _, row: row.width != self.width):
            return self._make_width_error(row)
        advice = "Put exactly one delimiter between cells, and no space before a quote"
        return FileError.from_location(
            self.display_path, None, f"This cannot be split. {advice}. {error}"
        )

    def format_row_location(self, row: int) -> str:
        matching_row = (
            self._find_row(lambda number, _: number == row)
            if row <= _MAX_SEARCHED_ROW_COUNT
            else None
        )
        return (
            f"row {row} (line {matching_row.line} of {self.display_path})"
            if matching_row
            else f"row {row}"
        )

    def _find_row(self, predicate: Callable[[int, Row], bool]) -> Row | None:
        numbered = enumerate(islice(self._iter_rows(), _MAX_SEARCHED_ROW_COUNT), 1)
        return next((row for number, row in numbered if predicate(number, row)), None)

    def _iter_rows(self) -> Iterator[Row]:
        with self._open_text() as lines:
            yield from (
                row for row in iter_rows(lines, self.delimiter) if row.line > self.header_line
            )

    @contextmanager
    def _open_text(self) -> Iterator[TextIO]:
        with open_binary(self.path) as stream:
            yield TextIOWrapper(stream, self.encoding, errors="replace")  # type: ignore[type-var]


@dataclass(frozen=True)
class _TextSource(_CsvSource):
    """A worksheet or the content of a code fence, held in memory as delimited `text`."""

    text: str = field(compare=False, repr=False)
    encoding = UTF8

    def _open_utf8(self, encoding: str) -> pa.NativeFile:
        return pa.BufferReader(self.text.encode())

    @contextmanager
    def _open_text(self) -> Iterator[TextIO]:
        yield StringIO(self.text)


def read_parquet(path: PathLike, *, is_version_1: bool) -> ReadResult:
    """Return the data of the Parquet file `path`."""
    try:
        with _open_parquet_file(Path(path)) as file:
            schema = file.schema_arrow
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"This Parquet file is damaged: {error}") from None
    file_fields = Path(path).absolute(), str(path), _get_file_version(path), is_version_1
    data = Data(_ParquetSource(*file_fields, schema))
    return ReadResult(data, data.size_description, data.notes)


def read_delimited(
    path: PathLike,
    sample: CsvSample,
    extracted_text: str | None,
    *,
    allow_text_rows: bool,
    is_version_1: bool,
) -> ReadResult:
    """Return the data of the delimited file `path`, whose header starts `sample`.

    If `path` wraps the table, as a workbook does, `extracted_text` has its lines.
    If `allow_text_rows`, a row that resembles a second header is an observation.
    If `is_version_1`, so is a row of units.
    """
    header, body = sample.rows[0], sample.rows[1:]
    if not body:
        raise InputError(
            "There are no rows of data under this header. If it is no header, name the file's "
            "format with `as`.",
            line=header.line,
        )
    messages, header_line = sample.format_messages(), header.line
    if not is_version_1 and is_units_row(body[0].cells, [row.cells for row in body[1:]]):
        header_line, body = body[0].line, body[1:]
        messages.append(f"Line {header_line} holds units, and was skipped.")
    if not allow_text_rows:
        _reject_second_header(header, body)
    width = CsvSample(sample.delimiter, body, sample.has_title).width
    names = [""] * sample.missing_heading_count + header.cells
    # A header may be one name short only if the first column can be row names.
    has_repeated_row_names = sample.missing_heading_count and len(
        {row.cells[0] for row in body}
    ) < len(body)
    if has_repeated_row_names or not len(names) <= width <= header.width + 1:
        name_count_text, cell_count_text = (
            format_count(len(header.cells), "name"),
            format_count(width, "cell"),
        )
        message = f"The header has {name_count_text}, but the rows have {cell_count_text}."
        raise InputError(message, line=header.line)
    _reject_numeric_header(header)
    columns = tuple((index, name) for index, name in enumerate(names) if name)
    if not names[0]:
        messages.append("The first column has no name, and was taken for row names.")
    filled_indices = {
        index for row in body for index, cell in enumerate(row.cells) if cell and index
    }
    for index in sorted(filled_indices - {index for index, _ in columns}):
        messages.append(f"Column {index + 1} has no name, and was ignored.")
    file = Path(path).absolute(), str(path), _get_file_version(path), is_version_1, columns
    fields = *file, sample.delimiter, sample.is_aligned, header_line, width, messages
    data = Data(
        _CsvSource(*fields) if extracted_text is None else _TextSource(*fields, extracted_text)
    )
    if not is_version_1 and _is_header_repeated(data):
        message = (
            "Each name in this header is also a value below. Is the header missing or repeated?"
        )
        raise InputError(message, line=header.line)
    if not allow_text_rows and _starts_with_unique_names(data, body):
        raise _build_second_header_error(header, body[0], "has only labels that never recur")
    return ReadResult(data, data.size_description, data.notes)


def _starts_with_unique_names(data: Data, body: Sequence[Row]) -> bool:
    """Return whether `body` starts with a second header, whose cells recur nowhere in `data`."""
    if not is_header_above_labels([row.cells for row in body]):
        return False
    columns = (column for column in data.columns if column.states and column.first_missing != 1)
    return not any(
        codes[0] in codes[1:]
        for codes in (data.decode_column(column, lambda cells: cells) for column in columns)
    )


def _is_header_repeated(data: Data) -> bool:
    """Return whether each column also holds its name, as far as its labels were kept."""
    matches = [
        column.name in column.states
        if column.states is not None
        else column.first_label is not None
        for column in data.columns
    ]
    known_count = sum(column.states is not None for column in data.columns)
    return all(matches) and known_count >= min(2, len(matches))


def _reject_second_header(header: Row, body: Sequence[Row]) -> None:
    """Raise `InputError` if a leading row of `body` has names above numeric columns."""
    if (index := find_second_header([row.cells for row in body])) is not None:
        raise _build_second_header_error(header, body[index], "has text above columns of numbers")


def _build_second_header_error(header: Row, row: Row, evidence: str) -> InputError:
    return InputError(
        f"This row {evidence}, so it looks like a second header or a row of units after line "
        f"{header.line}. Keep one row of column names. If this row is an observation, add "
        "`as data`.",
        line=row.line,
    )


def _reject_numeric_header(header: Row) -> None:
    """Raise `InputError` if `header` is numeric, unless it is pandas' default numbering."""
    names = [cell for cell in header.cells if cell]
    if all(map(is_number, names)) and not is_numbering(names):
        raise InputError(
            "This row holds numbers. Data need a header with the names of the columns, and an "
            "adjacency matrix is square, of 0 and 1, with a zero diagonal.",
            line=header.line,
        )


def _skip_rows(batches: Iterable[Batch], row_count: int) -> Iterator[Batch]:
    for batch in batches:
        if row_count < len(batch[0]):
            yield [array[row_count:] for array in batch]
        row_count = max(row_count - len(batch[0]), 0)


def _open_parquet_file(path: Path) -> ParquetFile:
    # Given a string, Arrow would also accept the address of a remote file.
    return ParquetFile(pa.OSFile(str(path)), pre_buffer=False)


def _get_file_version(path: PathLike) -> tuple[int, int]:
    result = stat_regular_file(path)
    return result.st_size, result.st_mtime_ns

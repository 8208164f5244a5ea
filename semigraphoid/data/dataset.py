"""Observations in named columns, from a file or from any Arrow-compatible frame."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from semigraphoid.answers.answer import Answer
from semigraphoid.core.errors import InputError
from semigraphoid.core.limits import check_deadline, report_progress
from semigraphoid.core.names import quote_name
from semigraphoid.data.column_batch import CellArray, ColumnBatch, to_primitive_array
from semigraphoid.data.column_types import (
    MAX_STATE_COUNT,
    Cells,
    Column,
    ColumnReader,
    build_columns,
)
from semigraphoid.data.frames import ROW_NAME_PREFIX, convert_frame
from semigraphoid.data.threads import map_in_threads
from semigraphoid.data.total_rows import count_summary_rows
from semigraphoid.document import (
    Document,
    Grid,
    InlineContent,
    ItemList,
    Name,
    Paragraph,
    format_count,
)
from semigraphoid.document.text import TextWriter
from semigraphoid.util.arguments import explain_wrong_arguments
from semigraphoid.util.invisible_characters import remove_invisible_characters

BATCH_ROW_COUNT = 2**16

type Batch = Sequence[CellArray]
type Chunk = Sequence[Cells]

_MAX_BATCH_CELL_COUNT = 2**22
_MIN_BATCH_ROW_COUNT = 2**10
_MAX_DISPLAYED_STATE_COUNT = 6
_MAX_SUMMARY_ROW_COUNT = 8
_MAX_CACHE_BYTES = 512 * 2**20
# The encoded cells of the last source that was read, if they fit in `_MAX_CACHE_BYTES`.
_cache: dict[tuple[Source, int | None, bool], list[Chunk]] = {}


class Source(ABC):
    """A source of rows that can be read repeatedly. It is picklable and hashable."""

    is_version_1 = False
    """Whether a session of format version 1 refers to it. That version read totals as rows,
    and kept invisible characters."""

    @property
    @abstractmethod
    def names(self) -> Sequence[str]:
        """The names of the columns."""

    @abstractmethod
    def iter_batches(self) -> Iterator[Batch]:
        """Yield batches of rows: an Arrow array for each column, and then for any row names."""

    def map_batches[Result](
        self, function: Callable[[Batch], Result], get_decimal_marks: Callable[[], dict[int, str]]
    ) -> Iterator[Result]:
        """Yield `function` of each batch, which runs in other threads.

        `get_decimal_marks` returns the decimal mark of each column, by index, whose numbers may
        from now on be floats instead of text.
        """
        return map_in_threads(function, self.iter_batches())

    @property
    def notes(self) -> Sequence[InlineContent]:
        """The decisions that were made in finding the table."""
        return ()

    @property
    def unsupported_types(self) -> dict[str, str]:
        """The type of each column that holds neither numbers nor text, and is not in `names`."""
        return {}

    @property
    def likely_decimal_comma(self) -> bool:
        """Whether the comma in 1,234 is a decimal mark when no other cell decides it."""
        return False

    def check_unchanged(self) -> None:
        """Raise an error if the rows have changed since they were first read."""
        return

    def format_row_location(self, row: int) -> str:
        """Return the location of the 1-based `row`, for an error message."""
        return f"row {row}"


class ArrowSource(Source):
    """A source whose columns have Arrow types."""

    schema: pa.Schema

    @property
    def names(self) -> Sequence[str]:
        return [field.name for field in self.schema if _is_column(field)]

    @property
    def unsupported_types(self) -> dict[str, str]:
        return {field.name: str(field.type) for field in self.schema if not _is_scalar(field.type)}

    @property
    def batch_row_count(self) -> int:
        """The number of rows in a batch. Threads hold several batches, so wide ones are short."""
        row_count = _MAX_BATCH_CELL_COUNT // max(len(self.schema), 1)
        return max(min(row_count, BATCH_ROW_COUNT), _MIN_BATCH_ROW_COUNT)

    def select_arrays(self, batch: pa.RecordBatch) -> Batch:
        """Return the columns of `batch` that have `names`, and then its row names."""
        indices = [index for index, field in enumerate(self.schema) if _is_scalar(field.type)]
        indices.sort(key=lambda index: not _is_column(self.schema.field(index)))
        return [batch.column(index) for index in indices]


class _FrameSource(ArrowSource):
    def __init__(self, frame: object) -> None:
        self.table = convert_frame(frame)
        self.schema = self.table.schema

    def iter_batches(self) -> Iterator[Batch]:
        return map(self.select_arrays, self.table.to_batches(self.batch_row_count))


def _is_column(field: pa.Field) -> bool:
    return _is_scalar(field.type) and not field.name.startswith(ROW_NAME_PREFIX)


def _is_scalar(data_type: pa.DataType) -> bool:
    """Return whether every value of `data_type` can be cast to text."""
    if pa.types.is_dictionary(data_type):
        return _is_scalar(data_type.value_type)
    return not (
        pa.types.is_nested(data_type)
        or pa.types.is_interval(data_type)
        or isinstance(data_type, pa.BaseExtensionType)
    )


class Data(Answer):
    """A table of observations, to which a graph can be fitted.

    `frame` is a pandas or polars frame, an Arrow table or a dict of columns. Data from `load` keeps
    only a summary of its file, and reads the cells again when they are needed. With `verbatim`,
    every row is an observation, and `?`, `5%` and `Yes` beside `yes` are labels as written.
    """

    @explain_wrong_arguments
    def __init__(self, frame: object, *, verbatim: bool = False) -> None:
        self.source = frame if isinstance(frame, Source) else _FrameSource(frame)
        self.verbatim = verbatim
        for name, name_count in Counter(self.source.names).items():
            if name_count > 1:
                raise InputError(f"Two columns are named {quote_name(name)}.")
        self._row_limit: int | None = None
        self.notes = list(self.source.notes)
        self._scan_columns()
        if not (verbatim or self.source.is_version_1) and (
            count := count_summary_rows(self.columns, self.last_rows, self.rows, self.decode_column)
        ):
            cells = ", ".join(filter(None, self.last_rows[-count][:_MAX_DISPLAYED_STATE_COUNT]))
            subject = (
                "The last row summarises" if count == 1 else f"The last {count} rows summarise"
            )
            self.notes.append(f"{subject} the others, and will not be fitted: {cells}.")
            self._row_limit = self.rows - count
            self._scan_columns()

    def _scan_columns(self) -> None:
        readers = self._create_readers()
        last_batches: list[Batch] = []
        for batch, _ in self._read_chunks(readers):
            last_batches = [*last_batches[-1:], batch]
        self.rows = readers[0].row_count if readers else 0
        if not self.rows:
            raise InputError("The table has no rows of data.")
        self.columns: tuple[Column, ...] = build_columns(readers, self.source.likely_decimal_comma)
        self.last_rows = [row for batch in last_batches for row in _format_last_rows(batch)]

    def iter_chunks(self) -> Iterator[Chunk]:
        """Yield chunks of rows: the encoded cells of each column, which its `Column` decodes."""
        self.source.check_unchanged()
        cached_chunks = _cache.get((self.source, self._row_limit, self.verbatim))
        yield from cached_chunks or (
            chunk for _, chunk in self._read_chunks(self._create_readers())
        )

    def decode_column(self, column: Column, decode: Callable[[Cells], Cells]) -> Cells:
        """Return all rows of `column`, where `decode` is its method `indices` or `numbers`."""
        index = [other.name for other in self.columns].index(column.name)
        return np.concatenate([decode(chunk[index]) for chunk in self.iter_chunks()])

    def _create_readers(self) -> list[ColumnReader]:
        return [
            ColumnReader(name, verbatim=self.verbatim, keep_invisible=self.source.is_version_1)
            for name in self.source.names
        ]

    def _read_chunks(self, readers: list[ColumnReader]) -> Iterator[tuple[Batch, Chunk]]:
        _cache.clear()
        cached_chunks: list[Chunk] = []
        byte_count = 0

        def prepare_batch(batch: Batch) -> tuple[Batch, list[ColumnBatch]]:
            pairs = zip(readers, batch, strict=False)
            return batch, [reader.prepare_batch(array) for reader, array in pairs]

        def get_decimal_marks() -> dict[int, str]:
            marks = (reader.get_settled_decimal_mark() for reader in readers)
            return {index: mark for index, mark in enumerate(marks) if mark}

        results = self.source.map_batches(prepare_batch, get_decimal_marks) if readers else ()
        for batch, prepared in results:
            check_deadline()
            remaining_count = self._row_limit and self._row_limit - readers[0].row_count
            if remaining_count == 0:
                break
            if not len(batch[0]):
                continue
            if remaining_count and remaining_count < len(batch[0]):
                batch, prepared = prepare_batch([array[:remaining_count] for array in batch])
            chunk = list(map(ColumnReader.encode_batch, readers, prepared, strict=True))
            byte_count += sum(cells.nbytes for cells in chunk)
            cached_chunks.append(chunk)
            if byte_count > _MAX_CACHE_BYTES:
                cached_chunks.clear()
            report_progress(f"read {readers[0].row_count:,} rows")
            yield batch, chunk
        self.source.check_unchanged()
        _cache[self.source, self._row_limit, self.verbatim] = cached_chunks

    def get_evidence(self) -> dict[str, object]:
        return {"notes": format_notes(self.notes)}

    @property
    def answer(self) -> dict[str, object]:
        return {"rows": self.rows, "columns": {column.name: column.kind for column in self.columns}}

    @property
    def size_description(self) -> str:
        """The numbers of rows and columns, in words."""
        return f"{format_count(self.rows, 'row')} and {format_count(len(self.columns), 'column')}"

    def document(self) -> Document:
        rows = [
            [Name(column.name), column.kind, _describe_values(column)] for column in self.columns
        ]
        grid = Grid(["column", "holds", "values"], rows)
        return [
            Paragraph(f"Data with {self.size_description}:"),
            grid,
            *([ItemList(self.notes)] * bool(self.notes)),
        ]

    def __repr__(self) -> str:
        return f"<Data with {self.size_description}>"


def format_notes(notes: Sequence[InlineContent]) -> list[str]:
    """Return `notes` as plain text, for JSON."""
    return [TextWriter().format_inline(note) for note in notes]


def _format_last_rows(batch: Batch) -> Iterator[tuple[str, ...]]:
    arrays = (
        to_primitive_array(array[-_MAX_SUMMARY_ROW_COUNT - 1 :]).cast(pa.string())
        for array in batch
    )
    columns = (
        [remove_invisible_characters(text or "").strip() for text in array.to_pylist()]
        for array in arrays
    )
    return zip(*columns, strict=True)


def _describe_values(column: Column) -> InlineContent:
    if column.states is None:
        values = f"over {MAX_STATE_COUNT:,} different"
    elif len(column.states) > _MAX_DISPLAYED_STATE_COUNT:
        values = f"{len(column.states)} different, from {column.states[0]} to {column.states[-1]}"
    else:
        values = ", ".join(column.states) or "none"
    return (
        f"{values}; first missing in row {column.first_missing}" if column.first_missing else values
    )

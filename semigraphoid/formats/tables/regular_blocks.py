"""Parses a block of regular delimited text whose columns are mostly decimals or short labels."""

from itertools import chain

import numpy as np
import pyarrow as pa

from semigraphoid.data.column_batch import CellArray
from semigraphoid.formats.tables.cell_spans import IrregularTextError, iter_segments, view_cells
from semigraphoid.formats.tables.decimal_parser import DecimalParser
from semigraphoid.formats.tables.label_encoder import LabelEncoder, has_few_labels

# Arrow's CSV reader is quicker on columns that stay text.
_MAX_TEXT_COLUMN_SHARE = 0.25


def parse_regular_block(
    buffer: pa.Buffer, delimiter: str, width: int, float_indices: list[int], decimal_mark: str
) -> list[CellArray]:
    """Return the columns of `buffer`, which starts with LF, or raise `IrregularTextError`.

    The columns with the ascending `float_indices` become floats, and the others codes or text.
    """
    segments = iter_segments(buffer, delimiter, width)
    if not (first_segment := next(segments, None)):
        raise IrregularTextError
    other_indices = sorted({*range(width)} - {*float_indices})
    label_indices = [index for index in other_indices if has_few_labels(first_segment, index)]
    text_indices = sorted({*other_indices} - {*label_indices})
    if len(text_indices) > _MAX_TEXT_COLUMN_SHARE * width:
        raise IrregularTextError
    converters: list[tuple[list[int], DecimalParser | LabelEncoder]] = []
    if float_indices:
        converters.append((float_indices, DecimalParser(buffer, decimal_mark)))
    if label_indices:
        converters.append((label_indices, LabelEncoder(len(label_indices))))
    starts, lengths = [], []
    for spans in chain([first_segment], segments):
        for indices, converter in converters:
            converter.add_rows(spans.select_columns(indices))
        starts.append(spans.starts.take(text_indices, 1) + spans.offset)
        lengths.append(spans.lengths.take(text_indices, 1))
    columns: dict[int, CellArray] = {}
    for indices, converter in converters:
        columns.update(zip(indices, converter.build_arrays(), strict=True))
    for index, column_starts, column_lengths in zip(
        text_indices, np.concatenate(starts).T, np.concatenate(lengths).T, strict=True
    ):
        columns[index] = view_cells(buffer, column_starts, column_lengths).drop_null()
    return [columns[index] for index in range(width)]

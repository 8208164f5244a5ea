"""Converts a frame or a dict of columns to an Arrow table, whatever its columns hold."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

import pyarrow as pa

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name

ROW_NAME_PREFIX = "__index_level_"

_CONVERSION_ERRORS = (TypeError, ValueError, OverflowError, pa.ArrowException)


def convert_frame(frame: Any) -> pa.Table:
    """Return `frame` as a table. The name of a column of row names starts with `ROW_NAMES`."""
    try:
        if not isinstance(frame, Mapping) and not hasattr(frame, "iloc"):
            return pa.table(frame)
        columns = list(_iterate_columns(frame))
        return pa.table(
            [_convert_column(values) for _, values in columns], [str(name) for name, _ in columns]
        )
    except InputError:
        raise
    except _CONVERSION_ERRORS as error:
        raise InputError(
            "Data needs a table that Arrow can read, such as a pandas or polars frame or a "
            f"dict of columns; for a file use load(). Arrow says: {error}"
        ) from None


def _iterate_columns(frame: Any) -> Iterator[tuple[object, Any]]:
    if isinstance(frame, Mapping):
        yield from _align_columns(frame).items()
        return
    if not hasattr(frame, "columns"):
        raise InputError(
            "Data needs a frame, and this is a Series. For observations, pass `.to_frame()`; for "
            "counts, pass `.reset_index(name='count')` and fit with weights='count'."
        )
    yield from frame.items()
    for level, name in enumerate(frame.index.names):
        if name not in frame.columns:
            values = frame.index.get_level_values(level)
            yield (f"{ROW_NAME_PREFIX}{level}__" if name is None else name), values


def _align_columns(columns: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """Return `columns`, with those that map row names to cells aligned on the row names."""
    has_row_names = any(isinstance(values, Mapping) for values in columns.values())
    for name, values in columns.items():
        if isinstance(values, (str, set, frozenset)) or (
            has_row_names and not isinstance(values, Mapping)
        ):
            expected = "map row names to cells, like the others" if has_row_names else "be a list"
            raise InputError(
                f"Column {quote_name(str(name))} must {expected}, and is a {type(values).__name__}."
            )
    if not has_row_names:
        return columns
    rows = list(dict.fromkeys(chain.from_iterable(columns.values())))
    cells_by_name = {name: list(map(values.get, rows)) for name, values in columns.items()}
    return {**cells_by_name, f"{ROW_NAME_PREFIX}0__": rows}


def _convert_column(values: Any) -> pa.ChunkedArray:
    """Convert one column. Objects without an Arrow scalar type become their text."""
    if hasattr(values, "cat"):
        # The categories may be objects, such as the intervals of `pandas.cut`.
        categories = _convert_column(values.cat.categories).combine_chunks()
        codes = values.cat.codes.to_numpy()
        return pa.chunked_array([categories.take(pa.array(codes, mask=codes < 0))])
    try:
        column = pa.table({"values": values}).column(0)
    except _CONVERSION_ERRORS:
        return _convert_to_text(values)
    is_pandas_type = getattr(column.type, "extension_name", "").startswith("pandas.")
    return _convert_to_text(values) if is_pandas_type else column


def _convert_to_text(values: Any) -> pa.ChunkedArray:
    texts = [None if value is None else str(value) for value in values]
    return pa.chunked_array([pa.array(texts, pa.string())])

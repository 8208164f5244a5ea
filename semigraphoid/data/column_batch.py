"""The costly conversions of one batch of one column, which any thread can compute in advance."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from semigraphoid.data.arrow_arrays import to_arrow_array, to_float_array

_PRIMITIVE_TYPE_IDS = {pa.string().id, pa.bool_().id, pa.float64().id}


@dataclass(frozen=True)
class EncodedArray:
    """The distinct values in order of first occurrence, and the index of each cell among them."""

    dictionary: pa.Array
    indices: NDArray[Any]

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, rows: slice) -> pa.Array:
        return self.dictionary.take(to_arrow_array(self.indices[rows]))


type CellArray = pa.Array | EncodedArray


class ColumnBatch:
    """Consecutive cells of one column."""

    def __init__(self, array: CellArray) -> None:
        self.array = array

    @cached_property
    def values(self) -> pa.Array:
        """The cells as text, booleans, integers or doubles."""
        return to_primitive_array(
            self.array[:] if isinstance(self.array, EncodedArray) else self.array
        )

    @cached_property
    def encoded(self) -> EncodedArray:
        """The dictionary encoding of `values`, in which null is a value."""
        if isinstance(self.array, EncodedArray):
            return self.array
        encoded = self.values.dictionary_encode("encode")
        return EncodedArray(encoded.dictionary, np.from_dlpack(encoded.indices))

    @cached_property
    def numbers(self) -> NDArray[np.float64] | None:
        """`values` as floats, or None if Arrow cannot cast one of them."""
        try:
            return to_float_array(self.values)
        except pa.ArrowInvalid:
            return None


def to_primitive_array(array: pa.Array) -> pa.Array:
    """Return `array` as text, booleans, integers or doubles."""
    if array.type.id in _PRIMITIVE_TYPE_IDS or pa.types.is_integer(array.type):
        return array
    if pa.types.is_dictionary(array.type):
        return to_primitive_array(array.dictionary).take(array.indices)
    try:
        text = array.cast(pa.string())
    except pa.ArrowException:
        # Bytes that are not UTF-8, or a timestamp in an unknown zone.
        values = array.cast(pa.int64()) if pa.types.is_timestamp(array.type) else array
        return pa.array([None if item is None else repr(item) for item in values.to_pylist()])
    # By way of its text, a single-precision 0.1 becomes the double 0.1.
    return text.cast(pa.float64()) if pa.types.is_floating(array.type) else text

"""Tests and conversions of the cells of an Arrow array, which return numpy arrays.

Nothing here calls `to_numpy` or hands Arrow a Python value. Either makes Arrow import pandas if it
is installed, which takes longer than reading most files.
"""

from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from semigraphoid.data.cells import MISSING_TEXTS
from semigraphoid.util.invisible_characters import IGNORABLE_CHARACTERS, JOINER_SUBSTITUTIONS


def to_bool_array(mask: pa.Array) -> NDArray[np.bool_]:
    """Return the Arrow `mask`, which has no nulls, as a numpy array."""
    return np.from_dlpack(mask.cast(pa.uint8())).view(np.bool_)


def to_arrow_array(numbers: NDArray[np.number]) -> pa.Array:
    """Return the contiguous `numbers` as an Arrow array."""
    data_type = pa.from_numpy_dtype(numbers.dtype)
    return pa.Array.from_buffers(data_type, len(numbers), [None, pa.py_buffer(numbers)])


def to_float_array(values: pa.Array) -> NDArray[np.float64]:
    """Return `values`, numbers or texts with a decimal point or comma, as floats; null is NaN."""
    if pa.types.is_float64(values.type) and not values.null_count:
        return np.from_dlpack(values)
    if values.null_count:
        return scatter_numbers(to_float_array(values.drop_null()), values.is_valid())
    for sign, replacement in ((",", "."), ("−", "-")):
        if may_contain(values, sign):
            values = pc.replace_substring(values, sign, replacement)
    return np.asarray(np.from_dlpack(values.cast(pa.float64(), safe=False)), np.float64)


def scatter_numbers(numbers: NDArray[np.float64], mask: pa.Array) -> NDArray[np.float64]:
    """Return an array with `numbers` at the indices where `mask` is true, and NaN elsewhere."""
    result = np.full(len(mask), np.nan)
    result[to_bool_array(mask)] = numbers
    return result


def may_contain(values: pa.Array, character: str) -> bool:
    """Return False only if no cell contains `character`, by a fast search for its first byte."""
    return pa.types.is_string(values.type) and character.encode()[0] in bytes(
        values.buffers()[2] or b""
    )


def trim_texts(texts: pa.Array) -> pa.Array:
    """Return `texts` without outer spaces, or the quotes that Arrow keeps after a space."""
    if may_contain(texts, '"'):
        texts = pc.replace_substring_regex(texts, r'^ +"(.*)" *$', r"\1")
    return pc.utf8_trim_whitespace(texts)


def remove_invisible_from_cells(values: pa.Array) -> pa.Array:
    """Return `values` with `remove_invisible_characters` applied to each text."""
    if not pa.types.is_string(values.type) or bytes(values.buffers()[2] or b"").isascii():
        return values
    ignorable = f"[{IGNORABLE_CHARACTERS}]+"
    # Arrow keeps the quotes of a cell that starts with another character.
    substitutions = (f'^{ignorable}"(.*)"$', r"\1"), (ignorable, ""), *JOINER_SUBSTITUTIONS
    if pc.match_substring_regex(values, r"\p{Cf}").true_count:
        for pattern, replacement in substitutions:
            values = pc.replace_substring_regex(values, pattern, replacement)
    return values


def normalise_digits(texts: pa.Array) -> pa.Array:
    """Return `texts` with full-width digits, signs and decimal marks replaced by ASCII."""
    if may_contain(texts, "０"):
        for character in "０１２３４５６７８９＋－．，":
            texts = pc.replace_substring(texts, character, normalize("NFKC", character))
    return texts


def match_pattern(texts: pa.Array, pattern: str) -> pa.Array:
    """Return the mask of the `texts` that match `pattern` in full."""
    return pc.and_kleene(texts.is_valid(), pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def find_missing_values(values: pa.Array) -> NDArray[np.bool_]:
    """Return the mask of the `values` that are null, NaN or one of `MISSING_TEXTS`."""
    mask = values.is_null(nan_is_null=True)
    if pa.types.is_string(values.type):
        mask = pc.or_(mask, match_pattern(trim_texts(values), "|".join(MISSING_TEXTS)))
    return to_bool_array(mask)

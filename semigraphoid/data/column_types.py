"""Infers whether each column holds numbers or labels, one batch of rows at a time.

A column with few distinct cells is held as small codes, and any other as floats.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from semigraphoid.core.names import sort_names
from semigraphoid.data.arrow_arrays import (
    find_missing_values,
    match_pattern,
    may_contain,
    normalise_digits,
    remove_invisible_from_cells,
    scatter_numbers,
    to_bool_array,
    to_float_array,
    trim_texts,
)
from semigraphoid.data.cells import MISSING_TEXTS, NUMBER_PATTERN
from semigraphoid.data.column_batch import CellArray, ColumnBatch, EncodedArray
from semigraphoid.data.labels import (
    find_equal_codes,
    is_missing_marker,
    name_label_states,
    name_number_states,
    normalise_label,
    parse_fraction,
)

MAX_STATE_COUNT = 1000

_AMBIGUOUS_THOUSANDS_PATTERN = "[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}"
_PERCENT_SIGN = r"[\s\x{a0}\x{202f}]?%"

type Cells = NDArray[Any]
type Kind = Literal["labels", "whole numbers", "numbers"]


@dataclass(frozen=True)
class Column:
    """The type and states of one column. Row numbers start at 1, without header and blank rows."""

    name: str
    kind: Kind
    first_missing: int | None
    first_label: tuple[int, str] | None
    has_numbers: bool
    ambiguity: str | None
    """Why its numbers have two readings, if they do."""
    missing_marker: str | None
    """The text in row `first_missing`, if it is a marker such as `?`."""
    is_percentage: bool
    verbatim: bool
    _text_of_code: Sequence[str] | None = field(repr=False)
    _number_of_code: NDArray[np.float64] = field(repr=False, compare=False)

    @cached_property
    def states(self) -> tuple[str, ...] | None:
        """The sorted distinct values, or None if there are more than `MAX_STATE_COUNT`."""
        if self._text_of_code is None:
            return None
        states = sort_names(set(self._value_of_code) - {""})
        if not self.first_label:
            number_by_state = dict(zip(self._value_of_code, self._number_of_code, strict=True))
            states.sort(key=number_by_state.__getitem__)
        return tuple(states)

    @cached_property
    def merged_labels(self) -> dict[str, str]:
        """The state of each label that is another spelling of it."""
        pairs = zip(
            map(normalise_label, self._text_of_code or ()), self._value_of_code, strict=True
        )
        return {text: state for text, state in pairs if self.first_label and "" != state != text}

    @cached_property
    def equal_codes(self) -> tuple[str, str] | None:
        """Two states that are the same number, such as 1.1 and 1.10."""
        if self._text_of_code is None or self.first_label:
            return None
        return find_equal_codes(
            zip(self._value_of_code, self._number_of_code.tolist(), strict=True)
        )

    @cached_property
    def _value_of_code(self) -> list[str]:
        if self._text_of_code is None:
            return []
        if self.first_label:
            return name_label_states(self._text_of_code, verbatim=self.verbatim)
        return name_number_states(self._text_of_code, self._number_of_code.tolist())

    @cached_property
    def _state_of_code(self) -> Cells:
        position = {state: index for index, state in enumerate(self.states or ())}
        indices = [position.get(value, 0) for value in self._value_of_code]
        return np.array(indices, np.min_scalar_type(len(position)))

    def decode_indices(self, cells: Cells) -> Cells:
        """Return the index in `states` of each of `cells`."""
        return _look_up(self._state_of_code, cells)

    def decode_numbers(self, cells: Cells) -> NDArray[np.float64]:
        """Return the number in each of `cells`."""
        numbers = cells if cells.dtype == np.float64 else self._number_of_code.take(cells)
        return numbers / 100 if self.is_percentage else numbers

    def convert_fractions(self) -> Column:
        """Return this column as numbers if all its labels are fractions such as `3/8`."""
        if not self.first_label or self._text_of_code is None:
            return self
        numbers = self._number_of_code.copy()
        for code, text in enumerate(self._text_of_code):
            if (fraction := parse_fraction(text)) is not None:
                numbers[code] = fraction
            elif text.endswith("%") or (text not in MISSING_TEXTS and np.isnan(numbers[code])):
                return self
        return replace(
            self, kind="numbers", first_label=None, has_numbers=True, _number_of_code=numbers
        )


class ColumnReader:
    """Encodes the batches of one column, and infers its type incrementally."""

    def __init__(self, name: str, *, verbatim: bool, keep_invisible: bool) -> None:
        self.name = name
        self.keep_invisible = keep_invisible
        self.verbatim = verbatim
        self.row_count = 0
        self.exceeds_state_limit = False
        self.codes: dict[str | None, int] = {}
        self.text_of_code: list[str] = []
        self.number_of_code: NDArray[np.float64] = np.empty(0)
        self.first_missing: int | None = None
        self.first_label: tuple[int, str] | None = None
        self.has_numbers = False
        self.is_integral = True
        self.only_numbers = True
        self.first_row_by_marker: dict[str, int] = {}
        self.first_percentage: tuple[int, str] | None = None
        self.has_plain_numbers = False
        # For each decimal mark seen: a cell that has it, and whether any cell rules out thousands.
        self.decimal_marks: dict[str, tuple[str, bool]] = {}

    def prepare_batch(self, array: CellArray) -> ColumnBatch:
        """Return `array` with the conversion that `encode_batch` will probably need.

        This changes no state, so it may run in any thread while earlier batches are encoded.
        """
        batch = ColumnBatch(array)
        if not self.exceeds_state_limit:
            _ = batch.encoded
        elif self.only_numbers and not self.first_label:
            _ = batch.numbers
        return batch

    def get_settled_decimal_mark(self) -> str | None:
        """Return the decimal mark if the text of further numbers that use it does not matter."""
        if not self.exceeds_state_limit or self.first_label or self.first_percentage:
            return None
        return next((mark for mark, (_, certain) in self.decimal_marks.items() if certain), None)

    def encode_batch(self, batch: ColumnBatch) -> Cells:
        """Return `batch` as codes or floats, or nothing if the column has too many labels."""
        cells = None if self.exceeds_state_limit else self._encode_as_codes(batch.encoded)
        if cells is None:
            self.exceeds_state_limit = True
            cells = np.empty(0) if self.first_label else self._encode_as_numbers(batch)
        self.row_count += len(batch.array)
        return cells

    def _encode_as_numbers(self, batch: ColumnBatch) -> Cells:
        if not self.only_numbers or batch.numbers is None:
            values = self._remove_invisible(batch.values)
            batch = batch if values is batch.values else ColumnBatch(values)
        return self._inspect_values(batch, None)

    def _remove_invisible(self, values: pa.Array) -> pa.Array:
        return values if self.keep_invisible else remove_invisible_from_cells(values)

    def _encode_as_codes(self, encoded: EncodedArray) -> Cells | None:
        dictionary, indices = encoded.dictionary, encoded.indices
        if len(dictionary) > MAX_STATE_COUNT:
            return None
        texts = dictionary if pa.types.is_string(dictionary.type) else dictionary.cast(pa.string())
        spellings = texts.to_pylist()
        if new_indices := [
            position for position, spelling in enumerate(spellings) if spelling not in self.codes
        ]:
            if len(self.codes) + len(new_indices) > MAX_STATE_COUNT:
                return None
            numbers, labels = (
                self._inspect_values(ColumnBatch(self._remove_invisible(dictionary)), indices),
                trim_texts(self._remove_invisible(texts)).to_pylist(),
            )
            self.codes |= {
                spellings[position]: code
                for code, position in enumerate(new_indices, len(self.codes))
            }
            self.text_of_code += [labels[position] or "" for position in new_indices]
            self.number_of_code = np.append(self.number_of_code, numbers[new_indices])
            for index in new_indices:
                if is_missing_marker(labels[index] or "", among_numbers=True):
                    row = self.row_count + 1 + int(np.argmax(indices == index))
                    self.first_row_by_marker.setdefault(labels[index], row)
        codes = [self.codes[spelling] for spelling in spellings]
        return _look_up(np.array(codes, np.min_scalar_type(len(self.codes))), indices)

    def _inspect_values(self, batch: ColumnBatch, indices: Cells | None) -> NDArray[np.float64]:
        """Return `batch` as floats, NaN for non-numbers. `indices` maps each row to its value."""
        values, numbers = batch.values, self._parse_numbers(batch)
        finite = np.isfinite(numbers)
        is_complete = bool(finite.all())
        self.has_plain_numbers = self.has_plain_numbers or bool(numbers[finite].any())
        if not self.verbatim and not is_complete and may_contain(values, "%"):
            numbers = np.where(finite, numbers, self._read_percentages(values, indices))
            finite = np.isfinite(numbers)
        if not is_complete:
            is_missing = find_missing_values(values)
            if self.first_missing is None and is_missing.any():
                self.first_missing = self.row_count + 1 + _find_first_index(is_missing, indices)
            if self.first_label is None and (labels := ~(finite | is_missing)).any():
                text = str(values[_find_first_index(labels, None)].as_py()).strip()
                self.first_label = self.row_count + 1 + _find_first_index(labels, indices), text
        self.has_numbers = self.has_numbers or bool(finite.any())
        self.is_integral = self.is_integral and np.array_equal(
            numbers[finite], numbers[finite].round()
        )
        return numbers

    def _parse_numbers(self, batch: ColumnBatch) -> NDArray[np.float64]:
        values = batch.values
        if pa.types.is_boolean(values.type):
            return np.full(len(values), np.nan)
        if not pa.types.is_string(values.type):
            return to_float_array(values)
        # Filtering the numbers is slow, and so is a failing cast. So casts stop after a failure.
        if self.only_numbers and batch.numbers is not None:
            self._record_marks(values)
            return batch.numbers
        self.only_numbers = False
        texts = normalise_digits(trim_texts(values))
        is_number = match_pattern(texts, NUMBER_PATTERN)
        return scatter_numbers(self._parse_and_record_marks(texts.filter(is_number)), is_number)

    def _read_percentages(self, values: pa.Array, indices: Cells | None) -> NDArray[np.float64]:
        """Return the number before the percent sign of each value, or NaN if it has none."""
        texts = trim_texts(values)
        is_percentage = match_pattern(texts, NUMBER_PATTERN + _PERCENT_SIGN)
        percentages = texts.filter(is_percentage)
        if len(percentages) and not self.first_percentage:
            row = self.row_count + 1 + _find_first_index(to_bool_array(is_percentage), indices)
            self.first_percentage = row, percentages[0].as_py()
        digits = pc.replace_substring_regex(percentages, _PERCENT_SIGN, "")
        return scatter_numbers(self._parse_and_record_marks(digits), is_percentage)

    def _parse_and_record_marks(self, values: pa.Array) -> NDArray[np.float64]:
        """Return `values` as floats, and record the decimal marks that they use."""
        self._record_marks(values)
        return to_float_array(values)

    def _record_marks(self, values: pa.Array) -> None:
        for mark in ".,":
            if not self.decimal_marks.get(mark, ("", False))[1] and may_contain(values, mark):
                marked = values.filter(pc.match_substring(values, mark))
                if len(marked):
                    certain = match_pattern(marked, _AMBIGUOUS_THOUSANDS_PATTERN).false_count > 0
                    example, _ = self.decimal_marks.get(mark, (marked[0].as_py(), False))
                    self.decimal_marks[mark] = example, certain

    def build_column(self, decimal_marks: set[str]) -> Column:
        """Return the column's summary, given the `decimal_marks` confirmed in the whole table."""
        # Beside plain numbers the scale of a percentage is unknown, so it is a label.
        labels = [self.first_label, self.first_percentage if self.has_plain_numbers else None]
        first_label = min(filter(None, labels), default=None)
        kind: Kind = "labels" if first_label else "whole numbers" if self.is_integral else "numbers"
        first_missing, missing_marker = self._find_first_missing()
        return Column(
            self.name,
            kind,
            first_missing,
            first_label,
            self.has_numbers,
            None if first_label else self._describe_ambiguity(decimal_marks),
            missing_marker,
            self.first_percentage is not None and not self.has_plain_numbers,
            self.verbatim,
            None if self.exceeds_state_limit else self.text_of_code,
            self.number_of_code,
        )

    def _find_first_missing(self) -> tuple[int | None, str | None]:
        """Return the first row with a missing value, and its marker if it has one."""
        row_by_text = dict(self.first_row_by_marker)
        if self.first_label:
            row_by_text.setdefault(self.first_label[1], self.first_label[0])
        if "**" in self.codes:  # a rating in stars
            row_by_text.pop("*", None)
        if "+" in self.codes:  # a sign
            row_by_text.pop("-", None)
        markers = [
            (row, text)
            for text, row in row_by_text.items()
            if is_missing_marker(text, among_numbers=self.has_numbers)
            and (self.first_missing is None or row < self.first_missing)
        ]
        return min(markers) if markers and not self.verbatim else (self.first_missing, None)

    def _describe_ambiguity(self, decimal_marks: set[str]) -> str | None:
        if len(self.decimal_marks) == 2:
            with_point, with_comma = (self.decimal_marks[mark][0] for mark in ".,")
            return f"mixes points and commas, as in {with_point} and {with_comma}"
        for mark, (example, certain) in self.decimal_marks.items():
            if not certain and mark not in (decimal_marks or {"."}):
                return f"holds {example}, where '{mark}' may mark decimals or thousands"
        return None


def build_columns(readers: Sequence[ColumnReader], likely_comma: bool) -> tuple[Column, ...]:
    """Return the column of each of `readers`. An unambiguous decimal mark applies to all."""
    marks = [
        item
        for reader in readers
        if not reader.first_label
        for item in reader.decimal_marks.items()
    ]
    decimal_marks = {mark for mark, (_, certain) in marks if certain}
    if not decimal_marks and likely_comma:
        decimal_marks = {","}
    return tuple(reader.build_column(decimal_marks) for reader in readers)


def _look_up(table: Cells, indices: Cells) -> Cells:
    """Return `table[indices]`. For bytes, `translate` is several times faster than numpy."""
    if table.dtype == indices.dtype == np.uint8 and len(table) <= 256:
        return np.frombuffer(indices.tobytes().translate(table.tobytes().ljust(256)), np.uint8)
    return table.take(indices)


def _find_first_index(mask: NDArray[np.bool_], indices: Cells | None) -> int:
    return int(np.argmax(mask if indices is None else mask[indices]))

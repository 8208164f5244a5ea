"""Detects ambiguous unquoted values in a typed table or network."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from unicodedata import normalize

from semigraphoid.core.expression import Expression, Number
from semigraphoid.core.names import fold_name, quote_name, to_quoted_literal
from semigraphoid.core.numerals import normalize_numeral

_WILDCARDS = ("*", "_", "…")
_TOTAL_LABELS = ("total", "totals", "sum", "all", "Σ".casefold(), "∑")
_SUPERSCRIPT_MARK = re.compile(r"(?<=[^\W\d])\^(?=\d)")
_ASCII_SIGNS = str.maketrans("−–⁄", "--/")
# In a genotype such as Aa or AaBb, case distinguishes the alleles.
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")
_ENTRY_PATTERN = r"([0-9]{0,99}\.?[0-9]{1,99}|[0-9]{1,99}/[1-9][0-9]{0,99})(%?)"


def find_ambiguous_value(variable: str, values: Iterable[str]) -> tuple[str, str] | None:
    """Return the first ambiguous one of the distinct unquoted `values`, with the error message."""
    value_by_key: dict[str, str] = {}
    for value in values:
        if value in _WILDCARDS:
            return value, (
                f"{value} is no wildcard: write one row for each value of {quote_name(variable)}. "
                f"For a value with this name, write {to_quoted_literal(value)} in quotes."
            )
        key = _normalize_value(value)
        other = value_by_key.setdefault(key, value)
        if other != value and not _GENOTYPE.fullmatch(key):
            aspect = "case" if other.casefold() == value.casefold() else "spelling"
            return value, (
                f"The values {other} and {value} of {quote_name(variable)} differ only in "
                f"{aspect}. For one value, use one spelling; for two values, write "
                f"{to_quoted_literal(other)} and {to_quoted_literal(value)} in quotes."
            )
    return None


def find_total_value(
    variable: str, values: Iterable[str], column: Sequence[str], entries: Sequence[Expression]
) -> tuple[str, str] | None:
    """Return the one of `values` that labels a margin of a table of counts, with the error message.

    `column` holds the value of `variable` in each row, and `entries` the count of each row.
    """
    labels = [value for value in values if value.casefold() in _TOTAL_LABELS]
    if not labels or len(set(column)) < 3:
        return None
    counts: list[Fraction] = []
    for entry in entries:
        if not isinstance(entry, Number) or entry.value.denominator != 1:
            return None
        counts.append(entry.value)
    for label in labels:
        margin = sum(count for value, count in zip(column, counts, strict=True) if value == label)
        if margin and 2 * margin == sum(counts):
            return label, (
                f"The count of {quote_name(variable)} = {label} is the sum of the others, so "
                "it would be counted twice. Remove its rows, or write "
                f"{to_quoted_literal(label)} in quotes if it is a value."
            )
    return None


def parse_entry(text: str) -> Fraction | None:
    """Return the number that the value `text` would be as an entry, such as 3/4 or 5%; or None."""
    match = re.fullmatch(_ENTRY_PATTERN, text)
    return Fraction(match[1]) / (100 if match[2] else 1) if match else None


def is_contingency_table(keys: Sequence[tuple[str, ...]], entry_texts: Sequence[str]) -> bool:
    """Return whether the last value of each of `keys` could be an entry, beside `entry_texts`.

    In `x0 10 20; x1 30 40`, each label has one row, and both numbers could be its counts.
    """
    labels = {key[:-1] for key in keys}
    if len(labels) < max(len(keys), 2):
        return False
    pairs = []
    for key, entry_text in zip(keys, entry_texts, strict=True):
        value, entry = parse_entry(key[-1]), parse_entry(entry_text)
        if value is None or entry is None:
            return False
        pairs.append((value, entry))
    if any(number.denominator != 1 for pair in pairs for number in pair):
        totals = [value + entry for value, entry in pairs]
        return any(value for value, _ in pairs) and (sum(totals) == 1 or set(totals) == {1})
    # In the table of a function, the values are 0, 1, …, or copies, or each row has the count 1.
    values = {value for value, _ in pairs}
    return not (
        values in ({1}, set(range(len(values))))
        or all(key[-1] in key[:-1] for key in keys)
        or all(entry == 1 for _, entry in pairs)
    )


def _normalize_value(value: str) -> str:
    """Return `value` without case, Unicode variants, subscript marks or a number's spelling."""
    if value.isascii() and value.isdecimal():
        return value
    text = _SUPERSCRIPT_MARK.sub("", normalize("NFKC", value))
    return fold_name(normalize_numeral(text.translate(_ASCII_SIGNS)))

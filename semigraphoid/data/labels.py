"""Maps the distinct cells of a column to states, and recognises cells that are no state."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import isfinite
from unicodedata import normalize

from semigraphoid.data.cells import MISSING_TEXTS, normalise_cell

# What spreadsheets, databases and statistics packages write for a missing value.
_MISSING_MARKER = re.compile(
    r"\?+|\*|\.|NULL|NaT|<NA>|\\N|[nN]/[aA]|[nN]\.[aA]\.|-?(?:NaN|nan|NAN)"
    r"|na|[-–—]+|[Mm]issing|\((?:blank|empty|[Mm]issing)\)"
    # Excel translates its error values: #N/B, #Н/Д, #¡DIV/0!, #NAAM?, #YOK.
    r"|#[¡¿]?[^\W\da-z]+(?:/0)?[!?]|#[^\W\da-z]/[^\W\da-z]!?"
    r"|#(?:NA|NV|BRAK|YOK|HIÁNYZIK|PUUTTUU|SAKNAS|NENÍ_K_DISPOZICI|NEDOSTUPNÝ)"
)
# These are ordinary labels beside other labels.
_MISSING_MARKER_AMONG_NUMBERS = re.compile(r"(?i)\.\.+|na|nan|null|missing")
_GENOTYPE = re.compile(r"(?i)(?:([a-z])\1)+")
_INTEGER = re.compile(r"([-+−]?[0-9]+)(?:[.,]0*)?")
_FORMATTED_NUMBER = re.compile(
    r"[-+−(]?(?P<currency>[A-Z]{0,2}[$€£¥₹])? ?[-+−]?[0-9][0-9.,'’\s]*+(?P<unit>[^0-9()]{0,8})\)?"
)
_FRACTION = re.compile(r"([0-9]{1,15}) ?[/⁄] ?([1-9][0-9]{0,14})")
_FINAL_PUNCTUATION = re.compile(r"(?<=[^\W\d_]{2})[.,;]\Z")
_ASCII_BY_FULL_WIDTH = {code + ord("！") - ord("!"): code for code in range(ord("!"), ord("~") + 1)}
_MAX_EXACT_INTEGER = 2**53


def is_missing_marker(text: str, *, among_numbers: bool) -> bool:
    """Return whether `text`, such as `?` or `#N/A`, stands for a missing value."""
    return bool(
        _MISSING_MARKER.fullmatch(text)
        or (among_numbers and _MISSING_MARKER_AMONG_NUMBERS.fullmatch(text))
    )


def normalise_label(text: str) -> str:
    """Return `text` trimmed, and with LF for each line break."""
    # Arrow drops the LF of a quoted CRLF that straddles two blocks.
    return normalise_cell(text).replace("\r\n", "\n").replace("\r", "\n")


def name_label_states(texts: Sequence[str], *, verbatim: bool) -> list[str]:
    """Return the state of each text, or "" for a missing value.

    Unless `verbatim`, the spellings of one word (`Yes`, `yes`, `YES`) all get the first of them
    that has no final punctuation and no full-width letter.
    """
    labels = ["" if (label := normalise_label(text)) in MISSING_TEXTS else label for text in texts]
    if verbatim:
        return labels
    state_by_label = {
        label: min(variants, key=lambda variant: variant != _fold_typography(variant))
        for variants in group_variants(labels)
        if _is_one_word(variants)
        for label in variants
    }
    return [state_by_label.get(label, label) for label in labels]


def group_variants(labels: Sequence[str]) -> list[list[str]]:
    """Return the groups of two or more labels that differ only in case or typography."""
    labels_by_key: dict[str, list[str]] = defaultdict(list)
    for label in dict.fromkeys(labels):
        labels_by_key[" ".join(_fold_typography(label).casefold().split())].append(label)
    return [variants for variants in labels_by_key.values() if len(variants) > 1]


def _fold_typography(label: str) -> str:
    """Return `label` without full-width forms, and without punctuation after its last word."""
    return _FINAL_PUNCTUATION.sub("", label.translate(_ASCII_BY_FULL_WIDTH))


def is_genotype(label: str) -> bool:
    """Return whether `label` consists of allele pairs, as `Aa` does, whose case has a meaning."""
    return _GENOTYPE.fullmatch(label) is not None


def _is_one_word(variants: Sequence[str]) -> bool:
    spellings = {" ".join(_fold_typography(variant).split()) for variant in variants}
    word = min(spellings).lower()
    if len(spellings) == 1 or word in ("no", "ja", "ok"):
        return True
    # Case can distinguish symbols and codes, such as m and M, or x1f and X1F.
    return (
        len(word) > 2
        and not is_genotype(word)
        and not any(map(str.isdigit, word))
        and spellings <= {word, word.upper(), word.title(), word.capitalize()}
    )


def name_number_states(texts: Sequence[str], numbers: Sequence[float]) -> list[str]:
    """Return the state of each text, given its number, or "" for a missing value.

    1 and 1.0 are one state. Codes that a float would merge, such as 1.1 and 1.10, stay as written.
    """
    texts = list(map(normalise_cell, texts))
    pairs = list(zip(texts, numbers, strict=True))
    keep_spelling = find_equal_codes(pair for pair in pairs if pair[1] % 1 > 0) is not None
    return [_name_number_state(text, number, keep_spelling=keep_spelling) for text, number in pairs]


def find_equal_codes(pairs: Iterable[tuple[str, float]]) -> tuple[str, str] | None:
    """Return two different texts that `pairs` gives the same number, if there are any."""
    text_by_number: dict[float, str] = {}
    for text, number in pairs:
        if text_by_number.setdefault(number, text) != text:
            return text_by_number[number], text
    return None


def _name_number_state(text: str, number: float, *, keep_spelling: bool) -> str:
    if not isfinite(number):
        return ""
    if text.endswith("%"):
        return _name_number_state(text[:-1].strip(), number, keep_spelling=False) + "%"
    if (text.isascii() and text.isdigit()) or (keep_spelling and number % 1):
        return text
    if abs(number) >= _MAX_EXACT_INTEGER and (integer := _INTEGER.fullmatch(text)):
        return integer[1].replace("−", "-").removeprefix("+")
    return repr(number + 0.0).removesuffix(".0")


def parse_fraction(text: str) -> float | None:
    """Return the value of `text` if it is a fraction such as `3/8` or `½`, and otherwise None."""
    match = _FRACTION.fullmatch(normalize("NFKC", text) if len(text) == 1 else text)
    return int(match[1]) / int(match[2]) if match else None


def are_formatted_numbers(labels: Collection[str]) -> bool:
    """Return whether `labels` are numbers with one currency, one unit or thousands separators."""
    matches = list(map(_FORMATTED_NUMBER.fullmatch, labels))
    affixes = {(match["currency"], match["unit"].strip()) for match in matches if match}
    return all(matches) and len(affixes) == 1

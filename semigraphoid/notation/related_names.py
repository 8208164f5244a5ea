"""Finds the variables that a name could be confused with, or be derived from.

A separate variable x^0 has no connection with X, so a true claim about both would be refuted.
"""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from unicodedata import normalize

from semigraphoid.core.names import fold_name

# Letters with the same glyph in the Latin, Greek and Cyrillic scripts; a space marks a gap.
_LATIN = "ABCEHIKMNOPTXYZaceopxy"
_GREEK = "ΑΒ ΕΗΙΚΜΝΟΡΤΧΥΖ   ο   "
_CYRILLIC = "АВСЕНІКМ ОРТХУ асеорху"
# `str.translate` raises and catches an exception for each character that its table lacks.
_ASCII_IDENTITY = {code: code for code in range(128)}
_TRANSLATIONS = [
    _ASCII_IDENTITY
    | {ord(old): ord(new) for old, new in zip(source, target, strict=True) if " " not in (old, new)}
    for source, target in [
        (_LATIN, _GREEK),
        (_LATIN, _CYRILLIC),
        (_GREEK + _CYRILLIC, _LATIN + _LATIN),
    ]
]

# The letters that textbooks index by a set. In U_{XY}, the subscript is a label.
_VECTOR = "[X-Zx-zξ]|xi"
_VALUE = r"([^\W\d_]+(?:_[^\W_]+)?)\^(?:\d+|\{\(\d+\)\})|([^\W\d_])_?\d+"
_DERIVED = [
    (r"(.+)(?:\^(?:[cC]|complement)|ᶜ)|\\bar\{([^{}]+)\}|(\w)[\u0304\u0305]", "the complement of"),
    (r"(.+)\^n", "a sequence or a power of"),
    (r"(.+)\^[23]|\d+([A-Z])|(?:e\^|1_)([A-Z])", "a function of"),
]


@lru_cache(maxsize=2**16)
def find_base_variable(name: str) -> tuple[str, str] | None:
    """Return the variable that `name` would be derived from, and how: X for x0, X^2 or X^c."""
    if name.isascii() and (name.isalpha() or (name.isalnum() and name[0].isupper())):
        return None
    if match := re.fullmatch(rf"({_VECTOR})_\{{-(\d+)\}}", name):
        return f"{match[1]}_{match[2]}", "all variables except"
    if name[:1].islower() and (match := re.fullmatch(_VALUE, name)):
        stem = match[1] or match[2]
        return stem[0].upper() + stem[1:], "a value or a member of"
    for pattern, relationship in _DERIVED:
        if match := re.fullmatch(pattern, normalize("NFD", name)):
            return normalize("NFC", next(filter(None, match.groups()))), relationship
    return None


def get_series_sibling(name: str, base: str) -> str:
    """Return the variable beside which `name` is one of a series, and not derived from `base`.

    Y^2 beside Y^1 is a potential outcome, and X_{-1} beside X_0 is an earlier time.
    """
    return f"{base.partition('_')[0]}_0" if "_{-" in name else f"{base}^1"


@lru_cache(maxsize=2**16)
def split_joined_names(name: str) -> tuple[str, ...]:
    """Return the names whose union `name` could be, as YW, X1X2, X_{A,B} and X_1^3 could; or ()."""
    if name.isalpha():
        return tuple(name) if len(name) > 1 and name.isupper() else ()
    if re.fullmatch(r"([^\W\d_]+)_?\d+(?:\1_?\d+)+|(?:[A-Z]\d+){2,}", name):
        return tuple(re.findall(r"\D+\d+", name))
    if match := re.fullmatch(rf"({_VECTOR})_(?:\{{(\w+(?:,\w+)+)\}}|([A-Z]{{2,3}}))", name):
        indices = match[2].split(",") if match[2] else match[3]
        return tuple(f"{match[1]}_{index}" for index in indices)
    if match := re.fullmatch(rf"({_VECTOR})_(\d{{1,2}})\^(\d{{1,2}})", name):
        return tuple(f"{match[1]}_{index}" for index in range(int(match[2]), int(match[3]) + 1))
    letters = re.findall(r"[A-Z](?:_[0-9]+)?'*", name)
    is_joined = "".join(letters) == name and any(len(letter) > 1 for letter in letters[:-1])
    return tuple(letters) if is_joined else ()


def split_names_or_digits(name: str) -> tuple[str, ...]:
    """Return the names or else the digits whose union `name` could be, or ()."""
    return split_joined_names(name) or split_joined_digits(name)


def split_possible_list(name: str) -> tuple[str, ...]:
    """Return the names that `name` could list without commas, as AB, abd and 23 could; or ()."""
    # Lower-case letters are a word unless they are two, or in alphabetical order as in abd.
    if name.isalpha() and name.islower() and len(name) > 1:
        is_list = len(name) == 2 or list(name) == sorted(set(name))
        return tuple(name) if is_list and len(fold_name(name)) > 1 else ()
    return split_names_or_digits(name)


def is_consecutive(names: Collection[str]) -> bool:
    """Return whether the distinct `names` form a series in some order, such as A, B or X1, X2."""
    codes = [ord(name[-1]) for name in names]
    return len({name[:-1] for name in names}) == 1 and max(codes) - min(codes) == len(names) - 1


def list_homoglyph_names(name: str) -> list[str]:
    """Return the other spellings of `name` that look the same, such as Cyrillic А for A."""
    tables = _TRANSLATIONS[:-1] if name.isascii() else _TRANSLATIONS
    return [other for table in tables if (other := name.translate(table)) != name]


def split_joined_digits(name: str) -> tuple[str, ...]:
    """Return the digits of `name` if it could be a set such as 23 for 2 ∪ 3; otherwise ()."""
    is_set = name.isdecimal() and 1 < len(name) == len(set(name) - {"0"})
    return tuple(name) if is_set else ()


def has_multi_digit_number(names: Iterable[str]) -> bool:
    """Return whether one of `names`, such as 10 or 11, shows that digits are not joined as sets."""
    return any(n.isdecimal() and len(n) > 1 and not split_joined_digits(n) for n in names)


def describe_variation(name: str, variant: str) -> str:
    """Return what sets apart two names that have the same `fold_name`."""
    return "case" if name.casefold() == variant.casefold() else "spelling"

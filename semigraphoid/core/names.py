"""Variable names: sets, sort order and quoting."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from typing import Literal
from unicodedata import is_normalized
from unicodedata import name as get_unicode_name

from semigraphoid.core.errors import ArgumentTypeError

type Names = frozenset[str]
type NamesLike = str | Iterable[str]
type Pair = tuple[str, str]
type Arrow = Literal["->", "<-", "--", "<->"]

#: For a name without quotes.
MAX_NAME_LENGTH = 500
_MAX_SHARED_SET_SIZE = 4

_DIGITS_PATTERN = re.compile(r"([0-9]+)")
_PLAIN_NAME_PATTERN = re.compile(r"\w+(\.\w+)*'*")
# The usual decorations, in the spelling that the parser gives them.
_DECORATED_NAME_PATTERN = r"""(?ax)
    (\\(hat|bar|tilde)\{[A-Za-z]\} | [A-Za-z][A-Za-z0-9]*)
    (_[A-Za-z0-9]+ | _\{[a-z][-+]\d+\})?
    (\^[A-Za-z0-9]+ | \^\* | \^\{[A-Za-z]+=[A-Za-z0-9]+\} | \^\{\([a-z0-9]+\)\})? '*
    | (?![IPp])[A-Za-z](_[a-z0-9]+|\d+)?\(\d+(,\d+)*\)
"""
# These are names wherever the meaning is clear, but in quotes it always is.
_RESERVED_WORDS = frozenset(
    {"not", "and", "or", "if", "then", "iff", "given", "by", "from", "expect", "ø"}
)
# LaTeX has variant forms of some letters, such as \varepsilon.
_GREEK_BY_WORD = {
    prefix + get_unicode_name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
    for prefix in ("", "var")[: 1 + (letter in "εθκπρσφ")]
}


def drop_subscript_marks(name: str) -> str:
    """Return `name` without each _ between a letter and a digit: X1 for X_1, but X1_2 for X_1_2."""
    return re.sub(r"(?<=[^\W\d_])_(?=\d)", "", name) if "_" in name else name


def fold_name(name: str) -> str:
    """Return a key that the usual variant spellings of `name` share: x1 for X_1, θ for theta."""
    key = drop_subscript_marks(name.casefold())
    stem = key.partition("_")[0].rstrip("0123456789'")
    return _GREEK_BY_WORD[stem] + key[len(stem) :] if stem in _GREEK_BY_WORD else key


@lru_cache(maxsize=2**12)
def fold_spelling(name: str) -> tuple[str, tuple[bool, ...]]:
    """Return a key like that of `fold_name`, except that it distinguishes case, as in σ and Σ."""
    # The name of a Greek letter has the case of its initial.
    cases = tuple(part[0].isupper() for part in re.findall(r"[^\W\d_][a-z]*", name))
    return fold_name(name), cases


def find_variant_names(
    names: Collection[str], key: Callable[[str], object] = fold_name
) -> set[str]:
    """Return those of the distinct `names` that share their `key` with another."""
    keys = list(map(key, names))
    if len(set(keys)) == len(keys):
        return set()
    counts = Counter(keys)
    return {name for name, name_key in zip(names, keys, strict=True) if counts[name_key] > 1}


def to_name_set(names: NamesLike) -> Names:
    """Convert `names` to a set. A string is one name, and is never split into letters."""
    if isinstance(names, frozenset):
        return names
    if type(names) is str:
        return frozenset((names,))
    return frozenset(iter_names(names))


def to_shared_name_set(names: NamesLike) -> Names:
    """Convert `names` to a set, and return one object for equal small sets.

    Thousands of short statements then take a tenth of the memory, and are quicker to scan.
    """
    name_set = to_name_set(names)
    # A caller's own frozenset may hold instances of a subclass of `str`, so it is never shared.
    is_shared = len(name_set) <= _MAX_SHARED_SET_SIZE and name_set is not names
    return _intern_name_set(name_set) if is_shared else name_set


@lru_cache(maxsize=4_096)
def _intern_name_set(names: Names) -> Names:
    return names


def to_name_tuple(names: NamesLike) -> tuple[str, ...]:
    """Return `names` in their given order, or sorted if `names` is a set."""
    if isinstance(names, str):
        return (names,)
    name_tuple = tuple(map(str, names))
    return tuple(sort_names(name_tuple)) if isinstance(names, (set, frozenset)) else name_tuple


def iter_names(names: NamesLike) -> Iterator[str]:
    """Return an iterator over one name or several. A number stands for its text."""
    try:
        return map(str, (names,) if isinstance(names, (str, int)) else names)
    except TypeError:
        raise ArgumentTypeError(f"Expected a name or a list of names, not {names!r}.") from None


@lru_cache(maxsize=2**18)
def get_name_sort_key(name: str) -> str:
    """Return the natural sort key of `name`, which puts V2 before V10."""
    return _DIGITS_PATTERN.sub(lambda digits: digits[0].zfill(12), name) + "\0" + name


def sort_names(names: Iterable[str]) -> list[str]:
    """Return `names` in the natural order of all output, independent of the hash seed."""
    return sorted(names, key=get_name_sort_key)


@lru_cache(maxsize=2**18)
def quote_name(name: str) -> str:
    """Return `name` as input syntax, with quotes only if the parser requires them."""
    is_bare = _PLAIN_NAME_PATTERN.fullmatch(name) or re.fullmatch(_DECORATED_NAME_PATTERN, name)
    is_allowed = len(name) <= MAX_NAME_LENGTH and name.lower() not in _RESERVED_WORDS
    if is_bare and is_allowed and is_normalized("NFKC", name):
        return name
    return to_quoted_literal(name)


def to_quoted_literal(name: str) -> str:
    """Return `name` in double quotes, with unprintable characters escaped by code point."""
    escaped = name.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\u{{{ord(c):x}}}" for c in escaped) + '"'

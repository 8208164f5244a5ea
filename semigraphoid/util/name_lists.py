"""Detects a string that was passed as one name, but is written like a set of names."""

import re
from collections.abc import Callable, Collection, Container

from semigraphoid.core.errors import InputError

_EMPTY_SET_SPELLINGS = frozenset({"", "∅", "{}", "[]", "()"})
_SEPARATOR_PATTERN = r"[ ,;]+"
_SYMBOL_PATTERN = r"[^\W\d_](?:_?\d+|_\w)?'*"


def split_name_list(name: str, other_names: Container[str]) -> list[str] | None:
    """Return the names that `name` lists, which may be none, or None if it reads as one name.

    Each part of a list is a symbol such as X1, or one of `other_names`.
    """
    if name.strip() in _EMPTY_SET_SPELLINGS:
        return []
    if name.isidentifier() or name.isalnum():
        return None
    parts = list(filter(None, re.split(_SEPARATOR_PATTERN, name.strip("{} "))))
    are_names = all(part in other_names or re.fullmatch(_SYMBOL_PATTERN, part) for part in parts)
    return parts if are_names and parts != [name.strip()] else None


def split_concatenation(
    text: str, is_part: Callable[[str], bool], separator: str = ""
) -> list[str] | None:
    """Return the parts that `text` concatenates, or None. Each is the longest that `is_part`.

    An optional `separator` may precede each part.
    """
    parts = []
    while text := text.removeprefix(separator):
        prefixes = (text[:length] for length in range(len(text), 0, -1))
        if (part := next(filter(is_part, prefixes), None)) is None:
            return None
        parts.append(part)
        text = text.removeprefix(part)
    return parts


def is_name_list(name: str, other_names: Container[str]) -> bool:
    """Return whether `name` is a list even in a statement, where "Gene A" is an ordinary name.

    A list that has only spaces as separators must consist of `other_names`.
    """
    parts = split_name_list(name, other_names)
    return parts is not None and (
        not set(name).isdisjoint(",;{}") or all(part in other_names for part in parts)
    )


def reject_name_list(name: str, other_names: Container[str], parameter: str) -> None:
    """Raise `InputError` if `name` is a list. The argument `parameter` can declare it as a name."""
    if (parts := split_name_list(name, other_names)) is not None:
        raise build_name_list_error(name, parts, parameter)


def build_name_list_error(name: str, parts: Collection[str], parameter: str) -> InputError:
    """Return the error for the string `name`, which seems to stand for the names `parts`."""
    return InputError(
        f"A string is one name, so {name!r} would be a new variable. Write {list(parts)} "
        f"instead. If it is one name, add it to a list in `{parameter}`."
    )

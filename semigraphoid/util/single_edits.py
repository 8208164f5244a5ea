"""Compares strings at Damerau-Levenshtein distance 1."""

from itertools import zip_longest


def list_deletion_variants(text: str) -> list[str]:
    """Return `text`, and `text` without each character. Strings at distance 1 share a variant."""
    return [text, *(text[:index] + text[index + 1 :] for index in range(len(text)))]


def find_single_edit(first: str, second: str) -> tuple[str, str] | None:
    """Return the substring of `first` that one edit replaces to give `second`, and its replacement.

    Both have length 2 in a transposition. Return None unless the distance is exactly 1.
    """
    if first == second:
        return None
    start = next(index for index, (a, b) in enumerate(zip_longest(first, second)) if a != b)
    first, second = first[start:], second[start:]
    if first[:2] == second[1::-1] and first[2:] == second[2:]:
        return first[:2], second[:2]
    for old_length, new_length in ((1, 1), (1, 0), (0, 1)):
        if first[old_length:] == second[new_length:]:
            return first[:old_length], second[:new_length]
    return None

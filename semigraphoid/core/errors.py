"""The exception hierarchy: invalid input, exceeded limits and rejected evidence."""

from collections.abc import Collection, Iterable
from typing import Literal
lazy from difflib import get_close_matches
lazy from unicodedata import is_normalized, normalize


class SemigraphoidError(Exception):
    """An error with a `message` for the user and, if known, a `line` and `column`."""

    def __init__(self, message: str, *, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        self.column = column


class InputError(SemigraphoidError, ValueError):
    """The input is malformed or ambiguous, or asks something that has no meaning."""


class ArgumentTypeError(InputError, TypeError):
    """An argument of the Python API has the wrong type."""


class LimitError(SemigraphoidError):
    """A limit was reached. It says nothing about what the answer would have been."""

    def __init__(self, message: str, limit: Literal["time", "memory", "size"] = "size") -> None:
        super().__init__(message)
        self.limit = limit


class EvidenceError(SemigraphoidError):
    """The kernel rejected a piece of evidence. In a proof, `step` is the first wrong step."""

    def __init__(self, message: str, step: int | None = None) -> None:
        super().__init__(message)
        self.step = step


def find_intended_word(word: str, candidates: Iterable[str]) -> str | None:
    """Return the one of `candidates` that is so similar to `word` as to suggest a typo, or None."""
    return next(iter(get_close_matches(word, candidates, n=1, cutoff=0.8)), None)


def format_suggestion(word: str, candidates: Iterable[str]) -> str:
    """Return " Did you mean X?" for the closest match to `word` in `candidates`, or ""."""
    candidate_by_key = {normalize("NFKC", name).casefold(): name for name in sorted(candidates)}
    if not (keys := get_close_matches(normalize("NFKC", word).casefold(), candidate_by_key, n=1)):
        return ""
    name = candidate_by_key[keys[0]]
    # Without quotes, x₁ is parsed as x_1.
    return f" Did you mean {name if is_normalized('NFKC', name) else f'"{name}"'}?"


def require_known_names(
    names: Iterable[str], known_names: Collection[str], noun: str = "variable"
) -> None:
    """Raise `InputError`, with a suggestion, if one of `names` is not in `known_names`."""
    if unknown_names := [name for name in names if name not in known_names]:
        name = min(unknown_names)
        raise InputError(f"There is no {noun} named {name}.{format_suggestion(name, known_names)}")

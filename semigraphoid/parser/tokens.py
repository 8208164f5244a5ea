"""Tokens, and the source text to which their positions refer."""

from collections import Counter
from typing import NamedTuple

from semigraphoid.core.errors import InputError

END = "$END"
#: The alternatives that replace @VERDICT_WORDS@ in the grammar.
VERDICT_WORDS = "true|false|yes|no|derivable|refuted|valid"
VERDICT_PATTERN = rf"(?:{VERDICT_WORDS})\b"
CLOSERS = frozenset({"RPAR", "RSQB", "_RIGHT_BRACE", "_RIGHT_ANGLE"})


class SourceText:
    """The `text` of one parse, and the state that its semantic actions share."""

    def __init__(self, text: str) -> None:
        self.text = text
        #: The font in which each name first appeared.
        self.fonts: dict[str, str] = {}
        self.expansion_counts: Counter[str] = Counter()
        #: The token that the parser shifted last.
        self.last_token = Token("", "", 0, 1, 1, self)

    @property
    def end_of_last_token(self) -> int:
        """The offset after `last_token`."""
        return self.last_token.start + len(self.last_token.text)


class Token(NamedTuple):
    """The `text` at offset `start` of `source`. `type` is the name of its terminal."""

    type: str
    text: str
    start: int
    line: int
    column: int
    source: SourceText

    def build_error(self, message: str, offset: int = 0) -> InputError:
        """Return an error located `offset` characters after the start of this token."""
        return build_error_at(message, self.source.text, self.start + offset)

    def count_expansion(self, count: int, category: str, limit: int) -> None:
        """Add `count` to the source's total for `category`; raise `InputError` above `limit`."""
        self.source.expansion_counts[category] += count
        if self.source.expansion_counts[category] > limit:
            raise self.build_error(f"One text may expand to {limit:,} {category} at most.")


def get_position(text: str, offset: int) -> tuple[int, int]:
    """Return the line and the column of `offset` in `text`, both counted from 1."""
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def build_error_at(message: str, text: str, offset: int) -> InputError:
    """Return an error with the line and the column of `offset` in `text`."""
    line, column = get_position(text, offset)
    return InputError(message, line=line, column=column)

"""Formats a formula as the teacher typed it, where its resolved form would reveal the answer."""

import re

from semigraphoid.document import (
    InlineContent,
    Name,
)
from semigraphoid.language.latex_symbols import SYMBOL_BY_LATEX_COMMAND

_COMMAND_AFFIXES = re.compile(
    r"(?i)^(?:assume|show|prove(?: +or +(?:disprove|refute))?)\b(?: +that(?= +[\w$(]))? *:?"
    r"|(?:\s+for\s[a-z ]+|\s+by\s+(?:the\s+)?definition)*[\s.]*\??$"
)
_LATEX_LAYOUT = re.compile(r"\$|\\(?:[,;:! ()\[\]]|(?:left|right|q?quad)\b)")
# One letter with its subscript, which is typeset like a variable: a, x1, φ_2.
_SYMBOL = re.compile(r"\b([^\W\d_](?:_[^\W_]+|[0-9]*))\b")


def format_typed_claim(command_text: str) -> InlineContent:
    """Return the claim in `command_text` as it was typed, without the command's keywords."""
    return format_typed_text(_COMMAND_AFFIXES.sub("", command_text))


def format_typed_text(text: str) -> InlineContent:
    """Return the formula `text` on one line, with symbols in place of its LaTeX commands."""
    text = _LATEX_LAYOUT.sub(" ", text)
    text = re.sub(r"\\[dt]?frac *\{(\w+)\} *\{(\w+)\}", r"\1/\2 ", text)
    text = re.sub(
        r"\\[a-zA-Z]+", lambda match: SYMBOL_BY_LATEX_COMMAND.get(match[0], match[0]), text
    )
    parts = _SYMBOL.split(" ".join(text.split()))
    return tuple(Name(part) if index % 2 else part for index, part in enumerate(parts))

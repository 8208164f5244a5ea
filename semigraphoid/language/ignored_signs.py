"""Rejects a sign that the lexer skips as layout, where it may have a meaning in a model's block."""

import re
from collections.abc import Container
from typing import Any, Literal, NamedTuple

from semigraphoid.parser.tokens import Token, build_error_at

type BlockKind = Literal["graph", "rows", "equations"]

# Quoted text, a comment, and the bullet before an entry.
_INERT_TEXT = r'"(?:[^"\\\n]|\\.)*+"|[“„][^“”\n]*+[”“]|#[^\r\n]*+|(?:[{;\r\n]|\\\\)[ \t]*+•'
_LATEX_OPERATOR = r"\\(?:to|gets|[a-z]*arrow|[lc]?dots|cup|q?quad|left|right|item)(?![a-zA-Z])"
# Each pattern first skips the ties of LaTeX. Its named groups are the keys of `_MESSAGES`.
_PATTERN_BY_KIND = {
    "graph": rf"""(?:(?<![ ~$])[ ~$]*+)?{_LATEX_OPERATOR}(?:[ ~$]*+{_LATEX_OPERATOR})*+[ ~$]*+
        | (?<=[\w"”'′*}})])(?:[ \t$]*+(?P<link>~++)(?=[ \t$]*+[\w"“{{(\\])|(?P<dollar>\$)(?=\w))
        | (?P<circle>•)""",
    "rows": r"""~(?:[|&=]|\\mid)~
        | (?:(?<=[,|])|(?<=\{)(?=~[^\s~])|(?<=[\s(;])(?=~[ \t]++[\w"+-]))(?P<negation>~)
        | (?P<bullet>•)""",
    "equations": "(?P<bullet>•)",
}
_MESSAGES = {
    "link": "~ has two readings, a LaTeX space and a link. Write a comma or a semicolon, or a link "
    "such as ->, -- or <->.",
    "dollar": '$ has two readings, a LaTeX delimiter and part of a name. Write "a$b" for the name.',
    "circle": "• has two readings, a bullet and the end mark of a link. Write a link as ->, -- or "
    "<->.",
    "negation": "~ has two readings, a LaTeX space and a negation. Write a space, or the other "
    'value, in quotes if it starts with the sign: "~a".',
    "bullet": "• has two readings, a bullet and a sign. Write * for a product, and quotes round a "
    "value.",
}


class Block(NamedTuple):
    """The `entries` between the braces `opening` and `closing`."""

    entries: list[Any]
    opening: Token
    closing: Token


def reject_ignored_signs(block: Block, kind: BlockKind, link_ends: Container[int] = ()) -> None:
    """Raise `InputError` at the first ambiguous sign in `block`.

    `link_ends` holds the offset after each ~ that was parsed as a link.
    """
    text, start, end = block.opening.source.text, block.opening.start, block.closing.start
    if all(text.find(sign, start, end) < 0 for sign in "~•$"):
        return
    pattern = re.compile(f"{_INERT_TEXT}|(?x:{_PATTERN_BY_KIND[kind]})")
    for match in pattern.finditer(text, start, end):
        if match.lastgroup and match.end() not in link_ends:
            raise build_error_at(_MESSAGES[match.lastgroup], text, match.start(match.lastgroup))

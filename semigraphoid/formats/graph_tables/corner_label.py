r"""Infers the direction of an adjacency matrix from its corner label, such as `to\from`."""

import re
from typing import Literal

type Orientation = Literal["row to column", "column to row", "ambiguous"]

_TOKEN = re.compile(r"[^\W\d_]+|<-|->|[←→↓]")
_TAIL_WORD = re.compile(
    r"from|src|(?:source|parent|cause|tail|origin|sender|regulator|predictor|predecessor)s?"
    r"|von|ursache|eltern|de"
)
_HEAD_WORD = re.compile(
    r"to|dst|dest|child(?:ren)?|(?:target|effect|head|destination|receiver|outcome|response"
    r"|successor)s?|nach|wirkung|kind|vers"
)
_ROW_WORD = re.compile(r"rows?|↓")
_COLUMN_WORD = re.compile(r"col(?:umn)?s?|→")


def infer_orientation(label: str) -> Orientation | None:
    r"""Return the direction that `label` states, or None if it states none.

    In `to\from` the first word describes the rows, unless markers such as `↓` or `columns` assign
    the words to axes. A lone `to` could describe either axis.
    """
    tokens = _TOKEN.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).casefold())
    is_head = _classify_tokens(tokens, _HEAD_WORD, _TAIL_WORD)
    is_row = _classify_tokens(tokens, _ROW_WORD, _COLUMN_WORD)
    if len(is_head) == 2:
        is_transposed = is_head[0] == (is_row[0] if len(is_row) == 2 else True)
    elif len(is_row) == 2:
        is_row = _classify_tokens([t for t in tokens if t.isalpha()], _ROW_WORD, _COLUMN_WORD)
        if len(is_row) < 2 or not {"<-", "←", "->", "→", "to", "from"} & set(tokens):
            return "ambiguous" if is_head else None
        is_reversed = bool({"<-", "←", "from"} & set(tokens[1:]))
        is_transposed = is_row[0] == is_reversed
    elif is_head and is_row:
        is_transposed = is_head == is_row
    else:
        return "ambiguous" if is_head == [True] else None
    return "column to row" if is_transposed else "row to column"


def _classify_tokens(
    tokens: list[str], true_pattern: re.Pattern[str], false_pattern: re.Pattern[str]
) -> list[bool]:
    """Return which of the two patterns match some of `tokens`, in order of first occurrence."""
    matches = (
        bool(true_pattern.fullmatch(token))
        for token in tokens
        if true_pattern.fullmatch(token) or false_pattern.fullmatch(token)
    )
    return list(dict.fromkeys(matches))

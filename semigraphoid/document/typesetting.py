"""Typesets names such as `x_1` and `theta`, in the markup that HTML and Graphviz share."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from html import escape

GREEK_LETTER_BY_NAME = {
    (name.title() if letter.isupper() else name): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
    for name in [unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")]
}
_COMBINING_MARK_BY_ACCENT = {
    "hat": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "tilde": "\N{COMBINING TILDE}",
    "bar": "\N{COMBINING MACRON}",
    "dot": "\N{COMBINING DOT ABOVE}",
}
_SYMBOL_BY_ARROW = {"<->": "↔", "->": "→", "<-": "←", "--": "—"}
_SCRIPT = r"\{[^{}]+\}|[^\W_]+|\*"
_NAME_PARTS = (
    r"(?:\\(?P<accent>hat|tilde|bar|dot)\{(?P<accented>[^\W_]+)\}|(?P<stem>[^\W\d_][^\W_]*))"
    rf"(?:_(?P<sub>{_SCRIPT}))?(?:\^(?P<sup>{_SCRIPT}))?(?P<primes>'*)"
)
_FORMULA_TOKEN = (
    r'(?P<quoted>"(?:[^"\\]|\\.)*")|(?P<arrow><->|->|<-|(?<= )--(?= ))'
    r"|(?P<name>(?:\\[a-z]+\{\w+\}|[^\W\d])(?:(?<=[_^])\{[^{}]*\}|\^\*|[\w'^]|\.(?=\w))*)|(?s:.)"
)


def typeset_name(name: str) -> str:
    """Return `name` as escaped markup. Words joined by underscores, like `wet_grass`, stay."""
    if not (parts := re.fullmatch(_NAME_PARTS, name)):
        return escape(name)
    stem = parts["stem"] or parts["accented"]
    stem = GREEK_LETTER_BY_NAME.get(stem, stem)
    subscript = parts["sub"] or ""
    is_index = len(subscript) <= 1 or subscript.isdecimal() or subscript.startswith("{")
    if len(stem) > 1 and (parts["accent"] or not is_index):
        return escape(name)
    markup = stem + _COMBINING_MARK_BY_ACCENT.get(parts["accent"], "") + "′" * len(parts["primes"])
    for tag in ("sub", "sup"):
        if script := (parts[tag] or "").strip("{}"):
            markup += f"<{tag}>{escape(GREEK_LETTER_BY_NAME.get(script, script))}</{tag}>"
    return markup


def typeset_distinct_names(names: Iterable[str]) -> dict[str, str]:
    """Return the markup of each of `names`: typeset, unless it would then equal another's."""
    markups = {name: typeset_name(name) for name in names}
    counts = Counter(markups.values())
    return {
        name: markup if counts[markup] == 1 else escape(name) for name, markup in markups.items()
    }


def typeset_formula(text: str) -> str:
    """Return `text` as escaped markup, with its arrows and its unquoted names typeset."""
    return re.sub(_FORMULA_TOKEN, _typeset_token, text)


def _typeset_token(token: re.Match[str]) -> str:
    if token["name"]:
        return typeset_name(token["name"])
    return _SYMBOL_BY_ARROW.get(token[0]) or escape(token[0])

"""Removes Unicode format characters that would make two equal-looking names differ."""

import re

# Soft hyphen, zero-width space, byte order mark, word joiner, invisible operators, bidi controls.
IGNORABLE_CHARACTERS = (
    "\u00ad\u200b\ufeff\u2060\u2061\u2062\u2063\u2064"
    "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)
_JOINERS = "\u200c\u200d"
# The blocks in which ZWNJ and ZWJ affect shaping: Arabic, Indic and related scripts, and emoji.
_SHAPED_RANGES = "\u0590-\u1cff\u2190-\u2bff\ua800-\uabff\ufb1d-\ufefc\U00010000-\U0010ffff"

# Each pattern and its replacement, for joiners without effect. Python and RE2 read them alike.
JOINER_SUBSTITUTIONS = (
    (f"(^|[^{_SHAPED_RANGES}{_JOINERS}])[{_JOINERS}]+", r"\1"),
    ("([\u0600-\u06ff])\u200c+([\t-~]|$)", r"\1\2"),
)


def remove_invisible_characters(text: str) -> str:
    """Return `text` without `IGNORABLE_CHARACTERS`, and without joiners that affect no shaping."""
    if text.isascii():
        return text
    for character in IGNORABLE_CHARACTERS:
        text = text.replace(character, "")
    if any(joiner in text for joiner in _JOINERS):
        for pattern, replacement in JOINER_SUBSTITUTIONS:
            text = re.sub(pattern, replacement, text)
    return text

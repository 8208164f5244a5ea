"""Semantic actions for names, sets and ranges."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.notation.name_normalization import normalize_name, unquote_text
from semigraphoid.notation.syntax_tree import Word, Words
from semigraphoid.parser.actions import builds
from semigraphoid.parser.tokens import Token

MAX_NAMES_IN_RANGES = 500_000
_PLAIN_NAME = re.compile(r"\w+")
_NUMBERED = r"(.*?)([0-9]{1,18})(\D*)"


class Group(NamedTuple):
    """Names in brackets, in a range, or joined by ∪. `lead` is True for `x_1, x_2, …, x_9`."""

    items: Sequence[Term]
    bracket: Literal["", "{", "<"] = ""
    lead: bool = False


type Term = Word | Group


def flatten_terms(terms: Iterable[Term] | None) -> Words:
    """Return the words of `terms` in source order, without their grouping."""
    words: list[Word] = []
    for term in terms or ():
        if isinstance(term, Word):
            words.append(term)
        else:
            words += flatten_terms(term.items)
    return tuple(words)


class SetBuilder:
    """The semantic actions of "Sets of names". A list has one term for each of its items."""

    @builds("word")
    def build_word(self, tokens: list[Token]) -> Term:
        token = tokens[0]
        if token.type == "QUOTED":
            return Word(unquote_text(token.text), "", "", token.line, token.column)
        word = _build_word(token.text + tokens[1].text if len(tokens) > 1 else token.text, token)
        return _expand_colon_range(word, token) if ":" in word.name else word

    @builds("variable")
    def build_variable(self, tokens: list[Token]) -> str:
        word = self.build_word(tokens)
        if isinstance(word, Group):
            raise tokens[0].build_error(f"One name is needed here, and {tokens[0].text} is a set.")
        return word.name

    @builds("group")
    def build_group(self, children: list[Any]) -> Group:
        return Group(children[0] if children else (), "{")

    @builds("angled_group")
    def build_angled_group(self, children: list[Any]) -> Group:
        return Group(children[0] if children else (), "<")

    @builds("first_name")
    def build_first_name(self, terms: list[Term]) -> list[Term]:
        return terms

    @builds("next_name")
    def build_next_name(self, children: list[Any]) -> Any:
        children[0].append(children[1])
        return children[0]

    @builds("next_names")
    def build_next_names(self, children: list[Any]) -> Any:
        terms, token = children
        terms += extract_plain_words(token, 0, len(token.text))
        return terms

    @builds("united")
    def build_union(self, children: list[Any]) -> Any:
        terms, term = children
        if (
            isinstance(terms[-1], Group)
            and not terms[-1].bracket
            and isinstance(terms[-1].items, list)
        ):
            terms[-1].items.append(term)
        else:
            terms[-1] = Group([terms[-1], term])
        return terms

    @builds("next_letter")
    def build_next_letter(self, children: list[Any]) -> Any:
        terms, token = children
        return self.build_union([terms, _build_word(token.text, token)._replace(spaced=True)])

    @builds("name_range")
    def build_name_range(self, children: list[Any]) -> Any:
        terms, dots, last = children
        first = before_dots = terms.pop()
        ends = [re.fullmatch(_NUMBERED, w.name) for w in (first, last) if isinstance(w, Word)]
        start, stop = ends if len(ends) == 2 else (None, None)
        if not (start and stop and start.group(1, 3) == stop.group(1, 3)):
            raise dots.build_error(
                "The ends of a range must be numbers on the same name, as in x_1, …, x_3."
            )
        step = 1 if int(start[2]) <= int(stop[2]) else -1
        numbers = range(int(start[2]), int(stop[2]) + step, step)
        # In `x_1, x_2, …, x_9` the names before the dots are part of the range.
        while terms and isinstance(terms[-1], Word):
            earlier = re.fullmatch(_NUMBERED, terms[-1].name)
            if not earlier or earlier.group(1, 3) != start.group(1, 3):
                break
            if int(earlier[2]) != numbers[0] - step:
                raise dots.build_error(
                    "A range goes up in steps of one. Put it in braces of its own."
                )
            numbers = range(numbers[0] - step, numbers.stop, step)
            first, start = terms.pop(), earlier
        width = len(start[2]) if start[2].startswith("0") else 0
        group = _expand_range(first, start[1], numbers, start[3], dots, width)
        terms.append(group._replace(lead=first is not before_dots))
        return terms


def extract_plain_words(token: Token, start: int, end: int) -> Words:
    """Return the words in `token.text[start:end]`, which has only undecorated names."""
    line, column = token.line, token.column
    matches = _PLAIN_NAME.finditer(token.text, start, end)
    # `tuple.__new__` skips the Python-level constructor of the named tuple.
    return tuple(
        [tuple.__new__(Word, (m[0], m[0], "", line, column + m.start(), False)) for m in matches]
    )


def extract_words(token: Token, sources: Iterable[str]) -> Words:
    """Return a word for each of the unquoted names `sources`, at the position of `token`."""
    return tuple([_build_word(source, token) for source in sources])


def _build_word(source: str, token: Token) -> Word:
    try:
        name, spelling, font = normalize_name(source)
    except InputError as error:
        raise token.build_error(error.message) from None
    if font and (other := token.source.fonts.setdefault(name, font)) != font:
        raise token.build_error(format_font_conflict(name, other, font))
    return Word(name, spelling, font, token.line, token.column)


def format_font_conflict(name: str, first: str, second: str) -> str:
    """Return the error message for a `name` that has the fonts `first` and `second`."""
    return (
        f"{name} is written in two fonts, {first or 'plain'} and {second or 'plain'}. Fonts are "
        "ignored, so use one font, or two names if they are two variables."
    )


def _expand_colon_range(word: Word, token: Token) -> Group:
    match = re.fullmatch(r"([^:]*[_^])\{(\(?)([0-9]{1,18}):([0-9]{1,18})(\)?)\}([^:]*)", word.name)
    if not match or int(match[3]) > int(match[4]):
        raise token.build_error(
            f"The ends of the range {token.text} must be numbers, the smaller first: x_{{1:3}}."
        )
    prefix, suffix = ("{(", ")}") if match[2] else ("", "")
    numbers = range(int(match[3]), int(match[4]) + 1)
    return _expand_range(word, match[1] + prefix, numbers, suffix + match[6], token)


def _expand_range(
    template: Word, stem: str, numbers: range, suffix: str, token: Token, width: int = 0
) -> Group:
    token.count_expansion(len(numbers), "names in ranges", MAX_NAMES_IN_RANGES)
    names = (f"{stem}{number:0{width}}{suffix}" for number in numbers)
    # A Greek letter keeps its backslash, so that it still counts as one letter.
    slash = "\\" if template.spelling.startswith("\\") and not stem.startswith("\\") else ""
    location = (template.font, template.line, template.column)
    # The 12 of `1, …, 12` is literal, as if quoted: `notation letters` does not split it.
    spelling = template.spelling if stem or suffix else ""
    return Group(tuple(Word(name, spelling and slash + name, *location) for name in names))

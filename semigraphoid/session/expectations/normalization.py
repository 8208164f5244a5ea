"""Rewrites the alternative spellings of a value, where the question gives them one meaning."""

from collections.abc import Collection
from itertools import pairwise

from semigraphoid.core.errors import require_known_names
from semigraphoid.core.expression import Negation, Operation, Symbol
from semigraphoid.language.command import Braces, Flag, Flags, GraphBlock, Value
from semigraphoid.notation.name_normalization import split_letters
from semigraphoid.session.expectations.value_parsing import ValuePart, format_words

_EMPTY_SET_WORDS = {"∅", "ø", "empty", "emptyset", "varnothing"}
_NO_SET_WORDS = {"no", "false", "none"}


def normalize_sets(
    value: Value, known_names: Collection[str], *, splits_letters: bool, is_strict: bool
) -> Value:
    """Return `value`, which holds sets of `known_names`, with braces around each set.

    A known name keeps its meaning. With `splits_letters`, BC is B and C. With `is_strict`, any
    other name raises `InputError`.
    """
    if isinstance(value, Flags) and all(affirmed for _, affirmed in value.flags):
        words = tuple(word for word, _ in value.flags)
        if format_words(value) == "none" or _is_keyword(words, _NO_SET_WORDS, known_names):
            return Flags((Flag("none"),))
        value = Braces(words)
    if not isinstance(value, Braces):
        return value

    def normalize(items: tuple[ValuePart, ...]) -> Braces:
        if _is_keyword(items, _EMPTY_SET_WORDS, known_names):
            return Braces(())
        parts: list[ValuePart] = []
        for item in items:
            if isinstance(item, Braces):
                parts.append(normalize(item.items))
            elif isinstance(item, str):
                is_joined = splits_letters and item not in known_names
                names = split_letters(item) if is_joined else [item]
                if is_strict:
                    require_known_names(names, known_names)
                parts += names
            else:
                parts.append(item)
        return Braces(tuple(parts))  # type: ignore[arg-type]

    return normalize(value.items)


def normalize_edge_chain(value: Value) -> Value:
    """Return `A - B - C` or `A -- B`, which are parsed as arithmetic, as an undirected graph."""
    nodes: list[str] = []
    remainder = value
    while isinstance(remainder, Operation) and remainder.operator == "-":
        right = remainder.right
        if not isinstance(node := right.operand if isinstance(right, Negation) else right, Symbol):
            return value
        nodes.append(node.name)
        remainder = remainder.left
    if not nodes or not isinstance(remainder, Symbol):
        return value
    nodes = [remainder.name, *reversed(nodes)]
    return Braces((GraphBlock(tuple(dict.fromkeys(nodes)), edges=tuple(pairwise(nodes))),))


def _is_keyword(
    items: tuple[ValuePart, ...], keywords: Collection[str], known_names: Collection[str]
) -> bool:
    match items:
        case [str(word)]:
            return word not in known_names and word.casefold().lstrip("\\") in keywords
    return False

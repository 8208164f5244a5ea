"""Detects an unquoted symbol that was probably meant as a variable."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import combinations
from string import ascii_lowercase
from typing import NamedTuple

from semigraphoid.core.expression import Expression, Symbol, iter_subexpressions
from semigraphoid.core.names import drop_subscript_marks, fold_name, fold_spelling, sort_names
from semigraphoid.util.name_lists import split_concatenation
from semigraphoid.util.single_edits import find_single_edit, list_deletion_variants

# Short names, such as b1 and X1, often differ by one character on purpose.
_MIN_LETTERS_FOR_TRANSPOSITION = 3
_MIN_LETTERS_FOR_OTHER_EDITS = 4
# The index 0, as in b0, conventionally marks a constant.
_INDEX = r"_?[1-9]\d*|_[ijknt]|_\{[^{}]*\}|'+"
_MAX_PRODUCT_LENGTH = 30


class EmbeddedVariable(NamedTuple):
    """A `symbol` that joins `variable` to a `coefficient`, or to an index if that is None."""

    symbol: str
    variable: str
    coefficient: str | None


def collect_unquoted_symbols(expressions: Iterable[Expression]) -> list[str]:
    """Return the distinct names that occur without quotes in `expressions`, in their order."""
    nodes = (node for expression in expressions for node in iter_subexpressions(expression))
    names = (node.name for node in nodes if isinstance(node, Symbol) and not node.is_quoted)
    return list(dict.fromkeys(names))


def find_similar_variables(symbols: Iterable[str], variables: Collection[str]) -> dict[str, str]:
    """Map each of `symbols` that is a near miss of one of `variables` to that variable.

    A near miss has the same `fold_name` or, in a longer name, Damerau-Levenshtein distance 1.
    """
    unlisted_symbols = set(symbols).difference(variables)
    if not unlisted_symbols:
        return {}
    variable_by_spelling = {fold_name(variable): variable for variable in variables}
    variable_by_key = {variable.casefold(): variable for variable in variables}
    # Names at distance 1 share a deletion variant, so no search compares all pairs.
    keys_by_variant: dict[str, list[str]] = {}
    for key in variable_by_key:
        for variant in _list_deletion_variants(key):
            keys_by_variant.setdefault(variant, []).append(key)
    variable_by_symbol = {}
    for symbol in sort_names(unlisted_symbols):
        folded = symbol.casefold()
        if (spelling_key := fold_name(symbol)) in variable_by_spelling:
            variable_by_symbol[symbol] = variable_by_spelling[spelling_key]
            continue
        for variant in _list_deletion_variants(folded):
            for key in keys_by_variant.get(variant, ()):
                if _is_typo(folded, key):
                    variable_by_symbol[symbol] = variable_by_key[key]
    return variable_by_symbol


def group_variant_symbols(symbols: Iterable[str]) -> list[list[str]]:
    """Return each group of the distinct `symbols` that differ only in spelling, as b1 and b_1.

    Case is a real difference, as between σ and Σ.
    """
    symbols_by_key: dict[tuple[str, tuple[bool, ...]], list[str]] = {}
    for symbol in symbols:
        symbols_by_key.setdefault(fold_spelling(symbol), []).append(symbol)
    return [group for group in symbols_by_key.values() if len(set(map(str.casefold, group))) > 1]


def find_embedded_variables(
    symbols: Iterable[str], variables: Collection[str]
) -> Iterator[EmbeddedVariable]:
    """Yield each reading of one of `symbols` as one of `variables` with a coefficient or an index.

    aX, beta_1X and Xβ are products, and X_i and X' have an index. mu_X and beta_XY are neither.
    """
    variable_by_key = {drop_subscript_marks(variable): variable for variable in variables}
    for symbol in sort_names(set(symbols).difference(variables)):
        if _is_coefficient(symbol) and symbol.isalpha():
            continue  # The u of mu is no variable.
        for index in range(1, len(symbol)):
            head, tail = symbol[:index], symbol[index:]
            if variable := variable_by_key.get(drop_subscript_marks(head)):
                if _is_coefficient(tail.removeprefix(".")):
                    yield EmbeddedVariable(symbol, variable, tail.removeprefix("."))
                elif re.fullmatch(_INDEX, tail) and not (head[-1] + tail[0]).isdigit():
                    yield EmbeddedVariable(symbol, variable, None)
            variable = variable_by_key.get(drop_subscript_marks(tail))
            if variable and not tail[0].isdigit() and _is_coefficient(head.removesuffix(".")):
                yield EmbeddedVariable(symbol, variable, head.removesuffix("."))


def find_embedded_products(
    symbols: Iterable[str], variables: Collection[str], block_symbols: Iterable[str]
) -> Iterator[EmbeddedVariable]:
    """Yield each reading of one of `symbols` as one of `variables` times several factors, as abX.

    `block_symbols` are all symbols of the equations. Words such as meanX and Xbar are no products.
    """
    variable_by_key = {drop_subscript_marks(variable): variable for variable in variables}
    known_factors = {*variable_by_key, *map(drop_subscript_marks, block_symbols)}
    for symbol in sort_names(set(symbols).difference(variables)):
        if len(symbol) > _MAX_PRODUCT_LENGTH or _is_coefficient(symbol):
            continue
        for start, end in combinations(range(len(symbol) + 1), 2):
            variable = variable_by_key.get(drop_subscript_marks(symbol[start:end]))
            if variable is None or symbol[start].isdigit():
                continue
            head = split_concatenation(symbol[:start], _is_coefficient, ".")
            tail = split_concatenation(symbol[end:], _is_coefficient, ".")
            if head is None or tail is None or len(head + tail) < 2:
                continue
            if _is_product(head, variable, tail, known_factors):
                yield EmbeddedVariable(symbol, variable, "*".join(head + tail))


def _is_product(
    head: list[str], variable: str, tail: list[str], known_factors: Collection[str]
) -> bool:
    """Return whether the factors `head` and `tail` around `variable` do not spell a word."""
    factors = head + tail
    # Only a Latin letter without an index can be part of a word.
    letters = [factor for factor in factors if len(factor) == 1 and factor.isascii()]
    if all(letter in known_factors for letter in letters) and all(
        _is_greek(factor) or factor.isascii() for factor in factors
    ):
        return True
    run = "".join(letters)
    # Beside x or Rain, only a, b, c in this order are coefficients, unlike those of tax or noRain.
    if not (variable[0].isupper() and _is_coefficient(variable)):
        return len(run) == len(factors) and ascii_lowercase.startswith(run)
    # New coefficients are in lower case and in alphabetical order or adjacent, unlike TAX or sdX.
    new_letters = "".join(letter for letter in letters if letter not in known_factors)
    is_ordered = list(new_letters) == sorted(new_letters) or new_letters[::-1] in ascii_lowercase
    is_short = len(head) == len(factors) == 2 and is_ordered and new_letters == new_letters.lower()
    return is_short or (bool(run) and run in ascii_lowercase and (len(run) > 1 or not tail))


def _is_greek(factor: str) -> bool:
    return "α" <= factor[0].lower() <= "ω"


def _is_coefficient(text: str) -> bool:
    """Return whether `text` is one letter or the name of a Greek one, perhaps with a number."""
    match = re.fullmatch(r"([^\W\d_]+)(?:_?\d+|_\{[^{}]*\})?", text)
    return match is not None and len(fold_name(match[1])) == 1


def _list_deletion_variants(name: str) -> list[str]:
    is_short = _count_letters(name) < _MIN_LETTERS_FOR_TRANSPOSITION
    return [name] if is_short else list_deletion_variants(name)


def _count_letters(name: str) -> int:
    return sum(map(str.isalpha, name))


def _is_typo(symbol: str, variable: str) -> bool:
    """Return whether one edit turns `variable` into `symbol`, which differs from it."""
    if symbol[1:] == variable and symbol[0] != variable[:1]:
        return False  # A prefix, as in bRain, conventionally names a parameter of the variable.
    letter_count = max(_count_letters(symbol), _count_letters(variable))
    if (edit := find_single_edit(symbol, variable)) is None:
        return False
    is_transposition = len(edit[0]) == 2
    return letter_count >= (
        _MIN_LETTERS_FOR_TRANSPOSITION if is_transposition else _MIN_LETTERS_FOR_OTHER_EDITS
    )

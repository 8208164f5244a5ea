"""Detects a mistyped value, such as yse for yes, in the rows of a table or a network."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from semigraphoid.core.names import Pair, quote_name, to_quoted_literal
from semigraphoid.util.single_edits import find_single_edit, list_deletion_variants

_TRUTH_WORDS = frozenset({"yes", "no", "true", "false"})
_MIN_WORD_LENGTH = 3
_MAX_WORD_LENGTH = 40


def iter_similar_values(values: Iterable[str]) -> Iterator[Pair]:
    """Yield each (earlier, later) pair of the distinct `values` that could be one mistyped word."""
    values_by_variant: dict[str, list[str]] = {}
    for value in values:
        if len(value) > _MAX_WORD_LENGTH or not value.replace("_", "").isalpha():
            continue
        if value.isupper() and not _resembles_truth_word(value):
            continue  # A code, such as HHT beside HTH.
        candidates: dict[str, None] = {}
        for variant in dict.fromkeys(list_deletion_variants(value)):
            bucket = values_by_variant.setdefault(variant, [])
            candidates.update(dict.fromkeys(bucket))
            bucket.append(value)
        yield from ((other, value) for other in candidates if _is_typo(other, value))


def list_mistyped_pairs(
    keys: Sequence[Sequence[str]], column_index: int, *, has_implied_rows: bool = False
) -> list[Pair]:
    """Return each (value, probable typo) in the column `column_index` of the row keys `keys`.

    The context of a row is its other values. A value and its typo share no context.
    `has_implied_rows` says whether the row of one of two values implies that of the other.
    """
    values = dict.fromkeys([key[column_index] for key in keys])
    pairs = iter_similar_values(values)
    if (first_pair := next(pairs, None)) is None:
        return []
    contexts_by_value: dict[str, set[tuple[str, ...]]] = {value: set() for value in values}
    for key in keys:
        contexts_by_value[key[column_index]].add((*key[:column_index], *key[column_index + 1 :]))
    context_sets = set(map(frozenset, contexts_by_value.values()))
    # Many words, such as go and on, are one edit away from no.
    truth_words = _TRUTH_WORDS if "yes" in map(str.lower, values) else _TRUTH_WORDS - {"no"}
    mistyped_pairs = []
    for first, second in chain([first_pair], pairs):
        first_contexts, second_contexts = contexts_by_value[first], contexts_by_value[second]
        if not first_contexts.isdisjoint(second_contexts):
            return []  # The variable has similar values on purpose, such as DNA sequences.
        # Values of a sparse table share no context either, so further evidence is required.
        if (
            not truth_words.isdisjoint((first.lower(), second.lower()))
            or (has_implied_rows and len(values) == 2)
            or first_contexts | second_contexts in context_sets
        ):
            is_first_mistyped = _has_truth_word([second]) or (
                len(first_contexts) < len(second_contexts) and not _has_truth_word([first])
            )
            mistyped_pairs.append((second, first) if is_first_mistyped else (first, second))
    return mistyped_pairs


def find_mistyped_value(
    variable: str, unquoted_values: Collection[str], pairs: Iterable[Pair]
) -> tuple[str, str] | None:
    """Return the typo of the first of `pairs` that has no quotes, with the error message."""
    for value, typo in pairs:
        if value in unquoted_values and typo in unquoted_values:
            return typo, (
                f"The values {value} and {typo} of {quote_name(variable)} differ only slightly, "
                "and each is missing where the other is listed. For one value, use one spelling; "
                f"for two values, write {to_quoted_literal(value)} and "
                f"{to_quoted_literal(typo)} in quotes."
            )
    return None


def _has_truth_word(values: Collection[str]) -> bool:
    return not _TRUTH_WORDS.isdisjoint(map(str.lower, values))


def _resembles_truth_word(value: str) -> bool:
    key = value.lower()
    return key in _TRUTH_WORDS or any(find_single_edit(key, word) for word in _TRUTH_WORDS)


def _is_typo(first: str, second: str) -> bool:
    if (edit := find_single_edit(first, second)) is None:
        return False
    if _has_truth_word((first, second)):
        return True
    if first[0] != second[0] and len(edit[0]) < 2:
        return False  # Another initial usually gives another word: hold and sold, or atypical.
    # A capital or a short word is a label, as in typeA and type_a.
    words = set(first.split("_")) ^ set(second.split("_"))
    return "".join(edit).islower() and max(map(len, words), default=0) >= _MIN_WORD_LENGTH

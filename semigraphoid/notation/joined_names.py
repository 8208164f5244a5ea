"""Rejects a claim in which adjacent letters could be one name, a list or a union."""

import re
from collections.abc import Collection, Sequence
from itertools import chain, pairwise

from semigraphoid.core.claim import Claim, iter_claim_statements
from semigraphoid.core.names import to_quoted_literal
from semigraphoid.notation.related_names import (
    has_multi_digit_number,
    split_names_or_digits,
)
from semigraphoid.notation.syntax_tree import Word

# YUW, unlike the alphabetical TUV.
_UNSPACED_UNION = r"(?!.*TUV)[A-TV-Z][\d_']*(?:U[A-TV-Z][\d_']*)+"


def reject_union_letter(letters: Sequence[Word], known: Collection[str]) -> None:
    """Raise `InputError` for a new U that only stands between two of `letters`, as ∪ would."""
    for sign in ("U", "u"):
        words = [word for word in letters if word.name == sign]
        if not words or sign in known:
            continue
        infixes = [
            word
            for word, successor in pairwise(letters)
            if word.spelling == sign and word.spaced and successor.spaced
        ]
        unspaced_words = [word for word in words if re.fullmatch(_UNSPACED_UNION, word.spelling)]
        if len(infixes) + len(unspaced_words) == len(words) and (infixes or len(words) > 1):
            raise words[0].build_error(
                f"{sign} has two readings here: the union sign, or a variable. For a union, write "
                "∪, \\cup or a comma. For a variable, put commas around it, or list all variables "
                "first with `variables`."
            )


def reject_permuted_names(new_words: Sequence[Word], known: Collection[str], claim: Claim) -> None:
    """Raise `InputError` for a new WY beside YW, unless one statement of `claim` has both."""
    joined_words = [
        word for word in new_words if word.spelling and split_names_or_digits(word.name)
    ]
    if not joined_words:
        return
    names = [*(word.name for word in joined_words), *known]
    if has_multi_digit_number(chain(names, (word.name for word in new_words))):
        joined_words = [word for word in joined_words if not word.name.isdecimal()]
    lengths = {len(word.name) for word in joined_words}
    names_by_parts: dict[tuple[str, ...], set[str]] = {}
    for name in names:
        if len(name) in lengths:
            names_by_parts.setdefault(tuple(sorted(split_names_or_digits(name))), set()).add(name)
    for word in joined_words:
        parts = split_names_or_digits(word.name)
        for other in sorted(names_by_parts[tuple(sorted(parts))] - {word.name}):
            if not any({word.name, other} <= s.variables for s in iter_claim_statements(claim)):
                raise word.build_error(
                    f"{word.name} has two readings, as {other} is a variable too: one name, or "
                    f"{' ∪ '.join(parts)}. For the first, write {to_quoted_literal(word.name)} and "
                    f"{to_quoted_literal(other)} in quotes; for the second, write commas, or use "
                    "`notation letters`."
                )

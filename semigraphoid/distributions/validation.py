"""Input validation that discrete and Gaussian distributions share."""

from collections import Counter
from collections.abc import Iterable, Sequence

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name
from semigraphoid.util.truncation import format_truncated


def match_labels(names: Sequence[str], labels: Iterable[object], noun: str) -> list[int]:
    """Return the index of each of `names` in the `labels` of a frame's axis, which `noun` names.

    Labels that include none of `names`, such as row numbers, are taken in their order.
    """
    texts = list(map(str, labels))
    if set(names).isdisjoint(texts):
        return list(range(len(texts)))
    if sorted(names) != sorted(texts):
        raise InputError(
            f"The {noun} are {format_truncated(map(quote_name, texts))}, but `variables` is "
            f"{format_truncated(map(quote_name, names))}. Use the same names in both."
        )
    return list(map(texts.index, names))


def require_distinct(names: Iterable[str], message: str) -> None:
    """Raise `InputError` if one of `names` is repeated. It replaces `{}` in `message`."""
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(message.replace("{}", quote_name(name)))

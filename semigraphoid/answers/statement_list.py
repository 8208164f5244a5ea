"""Describes a list of statements, which is abridged if it is too long to read."""

from collections.abc import Sequence
from itertools import accumulate, takewhile

from semigraphoid.core.statement import Statement
from semigraphoid.document import Document, ItemList, Note

# A document is abridged if its statements exceed both this total and this mean number of names.
MAX_UNABRIDGED_NAME_COUNT, MAX_UNABRIDGED_MEAN_NAME_COUNT = 100_000, 25
ABRIDGED_NAME_COUNT = 1_000


def count_names(statement: Statement) -> int:
    """Return the number of names that `statement` prints."""
    return len(statement.x) + len(statement.y) + len(statement.given)


def describe_statements(statements: Sequence[Statement], advice: str = "") -> Document:
    """Return `statements` as a list. If they are many and long, return a prefix and `advice`."""
    sizes = list(map(count_names, statements))
    if sum(sizes) <= max(MAX_UNABRIDGED_NAME_COUNT, MAX_UNABRIDGED_MEAN_NAME_COUNT * len(sizes)):
        return [ItemList(statements)]
    prefix_totals = takewhile(lambda total: total <= ABRIDGED_NAME_COUNT, accumulate(sizes))
    visible_count = max(1, len(list(prefix_totals)))
    note = (
        f"these are the first {visible_count:,} of {len(sizes):,}, which average "
        f"{sum(sizes) // len(sizes):,} names each. `--format json` gives them all. {advice}"
    )
    return [ItemList(statements[:visible_count]), Note(note.rstrip())]

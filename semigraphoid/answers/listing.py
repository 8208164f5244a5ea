"""Results that are lazy sequences, which may be too long to materialize."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import Self, overload

from semigraphoid.answers.answer import Answer
from semigraphoid.core.limits import DEFAULT_MAX_LIST_LENGTH, check_deadline
from semigraphoid.document import Document, Note, format_count
from semigraphoid.util.arguments import explain_wrong_arguments


class Listing[Item](Answer, Sequence[Item]):
    """A list whose items are computed on demand. Only `cut` ever shortens it."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._cached_items: list[Item] = []
        self._pending_items = iter(items)
        self._error: BaseException | None = None
        self._is_truncated = False

    @abstractmethod
    def describe_items(self) -> Document:
        """Return the items as a document. The caller appends any note on truncation."""

    def get_extra_evidence(self) -> Mapping[str, object]:
        """Return the keys of the JSON record other than `answer` and `complete`."""
        return {}

    @property
    def complete(self) -> bool:
        """False if `cut` dropped any item."""
        return not self._is_truncated

    @explain_wrong_arguments
    def cut(self, limit: int) -> Self:
        """Return the first `limit` items, computed now."""
        has_more_items = self._fetch_through(limit)
        truncated = copy(self)
        truncated._cached_items, truncated._pending_items = self._cached_items[:limit], iter(())
        truncated._is_truncated = self._is_truncated or has_more_items
        return truncated

    @property
    def answer(self) -> list[Item]:
        return list(self)

    def get_evidence(self) -> Mapping[str, object]:
        return {"complete": self.complete, **self.get_extra_evidence()}

    def document(self) -> Document:
        if self.complete:
            return self.describe_items()
        return [
            *self.describe_items(),
            Note(f"the list was cut after {format_count(len(self), 'item')}."),
        ]

    def format_total_count(self, noun: str) -> str:
        """Return "3 statements", or "More than 3 statements" if the list was cut."""
        return ("" if self.complete else "More than ") + format_count(len(self), noun)

    def _fetch_through(self, index: float) -> bool:
        """Compute the items up to `index`, and return whether an item exists at `index`."""
        # A generator that raised is exhausted, and would otherwise appear to have completed.
        if self._error and len(self._cached_items) <= index:
            raise self._error
        while len(self._cached_items) <= index:
            check_deadline()
            try:
                self._cached_items.append(next(self._pending_items))
            except StopIteration:
                return False
            except BaseException as error:
                self._error = error
                raise
        return True

    def __iter__(self) -> Iterator[Item]:
        index = 0
        while index < len(self._cached_items) or self._fetch_through(index):
            yield self._cached_items[index]
            index += 1

    def __len__(self) -> int:
        self._fetch_through(float("inf"))
        return len(self._cached_items)

    def __bool__(self) -> bool:
        return self._fetch_through(0)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        bounds = (
            [index] if isinstance(index, int) else [index.start or 0, index.stop, index.step or 1]
        )
        is_forward_index = all(end is not None and end >= 0 for end in bounds)
        self._fetch_through(max(bounds) if is_forward_index else float("inf"))
        return self._cached_items[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (Listing, list, tuple)) and list(self) == list(other)

    def __str__(self) -> str:
        return Answer.__str__(self.cut(DEFAULT_MAX_LIST_LENGTH))

    def __repr__(self) -> str:
        prefix = self.cut(20)
        return f"[{', '.join([*map(repr, prefix), *([] if prefix.complete else ['...'])])}]"

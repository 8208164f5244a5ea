"""The base classes of results. Each has a plain value, JSON evidence and a document."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from numbers import Rational
from typing import Any

from semigraphoid.core.limits import default_time_limit
from semigraphoid.core.names import sort_names
from semigraphoid.document import Document, format_integer
from semigraphoid.document.text import TextWriter

#: The format of saved records. A later release must still read every earlier one.
JSON_VERSION = 1


class Answer(ABC):
    """The result of a query. `print` shows it with its reasons.

    Reasons are computed on demand, so `print` and `record` always have a time limit.
    """

    __slots__ = ()

    @property
    @abstractmethod
    def answer(self) -> object:
        """The bare result: what `expect` compares, and JSON's `answer`."""

    @abstractmethod
    def document(self) -> Document:
        """Return the result and its reasons as format-independent blocks."""

    def get_evidence(self) -> Mapping[str, object]:
        """Return the keys of the JSON record other than `answer`, including any certificate."""
        return {}

    def record(self) -> dict[str, Any]:
        """Return the answer and its evidence, ready for `json.dumps`."""
        values = {"answer": self.answer}
        with default_time_limit():
            values |= self.get_evidence()
        return {key: to_json_value(value) for key, value in values.items()}

    def __str__(self) -> str:
        with default_time_limit():
            document = self.document()
        return TextWriter().format_document(document)


class ComparableAnswer(Answer):
    """A result that equals its bare value, such as True or a set of names.

    Its hash is that of its fields, since thousands of results may share one bare value.
    """

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        # `dataclass` replaces an inherited `__eq__`, and keeps that of the class itself.
        setattr(cls, "__eq__", cls.__eq__)  # noqa: B010

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Answer):
            return self.answer == other
        if not (type(other) is type(self) and is_dataclass(self)):
            return self is other
        names = [field.name for field in fields(self) if field.compare]
        return all(getattr(self, name) == getattr(other, name) for name in names)

    __hash__ = Answer.__hash__


class Decision(ComparableAnswer):
    """The result of a yes-or-no query, usable as a boolean."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return bool(self.answer)


class OpenEnded(Answer):
    """One of several correct results, which can validate another."""

    __slots__ = ()

    @abstractmethod
    def find_violation(self, proposed: Any) -> Document | None:
        """Return why `proposed`, of the same type as `answer`, is incorrect, or None if it is
        correct.
        """


def to_json_value(value: object) -> Any:
    """Convert `value` to JSON types. Fractions and expressions become strings."""
    if value is None or isinstance(value, (bool, float)):
        return value
    if isinstance(value, str):
        return str(value)
    if hasattr(value, "to_json"):
        return value.to_json()
    if isinstance(value, (list, tuple)):
        # Paths and orders are long lists of names, which need no call each.
        return [item if type(item) is str else to_json_value(item) for item in value]
    if isinstance(value, Rational):
        numerator, denominator = int(value.numerator), int(value.denominator)
        if denominator != 1:
            return f"{format_integer(numerator)}/{format_integer(denominator)}"
        # Most JSON readers, Python's among them, refuse an integer of thousands of digits.
        return numerator if numerator.bit_length() < 14_000 else format_integer(numerator)
    if isinstance(value, Mapping):
        return {str(key): to_json_value(item) for key, item in value.items()}
    if isinstance(value, (frozenset, set)):
        return sort_names(value)
    return str(value)

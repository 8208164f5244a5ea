"""The result of a serializer, and the steps that several formats share."""

from collections.abc import Iterable
from typing import NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.document import InlineContent
from semigraphoid.formats.graph_builder import CONTROL_CHARACTER


class Serialization(NamedTuple):
    """The `content` of a file, and `messages` on its limitations."""

    content: str
    messages: tuple[InlineContent, ...] = ()


def require_printable(names: Iterable[str], format: str) -> None:
    """Raise `InputError` if one of `names` is empty or has a control character."""
    for name in names:
        if not name or CONTROL_CHARACTER.search(name):
            raise InputError(f"{format} cannot hold the name {name!r}.")


def format_block(heading: str, lines: Iterable[str]) -> str:
    """Return `heading`, followed by the indented `lines` in braces."""
    return "".join([f"{heading} {{\n", *(f"  {line}\n" for line in lines), "}\n"])

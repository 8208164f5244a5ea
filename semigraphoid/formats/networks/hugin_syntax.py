"""Splits Hugin's NET language into blocks of attributes, whose values stay source text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.core.limits import check_deadline
from semigraphoid.parser.syntax_errors import format_excerpt
from semigraphoid.parser.tokens import build_error_at

_STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
_COMMENT = re.compile(rf'({_STRING}|"[\s\S]*+)|%.*')
_CLASS_HEADER = re.compile(r"\s*+(class\s++\w++\s*+\{)?\s*+")
_HEADER = re.compile(
    r"(?:(net)|(potential)\s*+\(([^(){};]*+)\)"
    r"|((?:(?:discrete|continuous)\s++)?(?:node|decision|utility|function))\s++([^\s{}();]++))"
    r"\s*+\{\s*+"
)
_UNSUPPORTED_HEADER = re.compile(r"(instance|temporal)\s++(?:node\s++)?(\w++)")
# The semicolon of an unquoted interval, as aGrUM writes it: [0.5;1.5[
_INTERVAL_SEMICOLON = r"(?<=\w);(?=[-+.\w]++[\[\]])"
# Only an expression contains `=`. Elsewhere it shows that a semicolon is missing.
_ATTRIBUTE = re.compile(
    rf'((model_data)|[\w.]++)\s*+=((?:(?(2)[^;"{{}}]|[^;"{{}}=])++|{_STRING}'
    rf"|{_INTERVAL_SEMICOLON})*+);\s*+"
)
_BLOCK_END = re.compile(r"\}[\s;]*+")
_LIST_ITEM = re.compile(rf'{_STRING}|[^\s(),"]++')


class Block(NamedTuple):
    """A block at `offset`. `subject` is a node's name, or the family of a `potential`."""

    keyword: str
    subject: str
    offset: int
    attributes: dict[str, str]


def strip_comments(text: str) -> str:
    """Return `text` without `%` comments, preserving line numbers."""
    return _COMMENT.sub(lambda match: match[1] or "", text) if "%" in text else text


def iter_blocks(text: str) -> Iterator[Block]:
    """Yield the blocks of `text`, which has no comments and may be wrapped in one `class`."""
    class_header = _CLASS_HEADER.match(text)
    assert class_header is not None
    offset, is_class = class_header.end(), bool(class_header[1])
    while is_class or offset < len(text):
        check_deadline()
        if header := _HEADER.match(text, offset):
            attributes, offset = _parse_attributes(text, header.end())
            keyword = " ".join((header[1] or header[2] or header[4]).split())
            yield Block(keyword, header[3] or header[5] or "", header.start(), attributes)
        elif header := _UNSUPPORTED_HEADER.match(text, offset):
            yield Block(header[1], header[2], offset, {})
            return
        elif is_class and (attribute := _ATTRIBUTE.match(text, offset)):
            offset = attribute.end()
        elif is_class and (end := _BLOCK_END.match(text, offset)):
            if end.end() < len(text):
                raise _create_syntax_error("the end of the file after one class", text, end.end())
            return
        else:
            raise _create_syntax_error("a net, node or potential block", text, offset)


def split_list(value: str) -> list[str]:
    """Return the unquoted items of the list `value`."""
    items = [item[1:-1] if item[0] == '"' else item for item in _LIST_ITEM.findall(value)]
    return [re.sub(r'\\(["\\])', r"\1", item) for item in items] if "\\" in value else items


def _parse_attributes(text: str, offset: int) -> tuple[dict[str, str], int]:
    """Return the attributes from `offset` on, and the offset after their closing brace."""
    attributes: dict[str, str] = {}
    while match := _ATTRIBUTE.match(text, offset):
        if attributes.setdefault(match[1], value := match[3]) != value:
            raise build_error_at(f"The attribute {match[1]} has two values.", text, offset)
        offset = match.end()
    if not (end := _BLOCK_END.match(text, offset)):
        raise _create_syntax_error("'name = value;' or '}'", text, offset)
    return attributes, end.end()


def _create_syntax_error(description: str, text: str, offset: int) -> InputError:
    line = text[offset:].partition("\n")[0].rstrip()
    excerpt = format_excerpt(line) if line else "the end of the text"
    offset = min(offset, len(text.rstrip()))
    return build_error_at(f"Expected {description}, but found {excerpt}.", text, offset)

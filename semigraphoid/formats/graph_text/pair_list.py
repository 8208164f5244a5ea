"""Reads links as Python prints them: a list of tuples, or networkx's `A B {}` lines.

The text is matched against patterns, and never evaluated.
"""

import re

from semigraphoid.core.errors import InputError
from semigraphoid.formats.graph_builder import GraphBuilder, reject_absent_link
from semigraphoid.formats.read_result import ReadResult

_NAME = r"""('[^'\\\n]*+'|"[^"\\\n]*+"|[\w.]++(?: [\w.]++)*+)"""
_ATTRIBUTES = r"\{[^{}\n]*+\}"
_TUPLE = rf"[(\[]\s*+{_NAME}\s*+,\s*+{_NAME}\s*+(?:,\s*+({_ATTRIBUTES}|[-+\d.e]++)\s*+)?[)\]]"
_SEPARATOR = r"(?:[\s,;]|#.*+)*+"
_OPENING = r"(?:\s|#.*+)*+(?:\w++ *+= *+)?(?:\w*Edge\w*View\()?([\[{]\s*+(?=[(\[]))?"
_CLOSING = rf"[\]}}]?\)?{_SEPARATOR}\Z"
_NETWORKX_LINE = (
    r"(?=[^\n{]*+\{)((?:[^\n,;\t{]++(?=[,;\t]))|[^\s{]++)[,;\t ]"
    r"((?:[^\n,;\t{]++(?=[,;\t]))|[^\s{]++)[,;\t ](\{(?:'[^\n]*)?\})[ \t]*+(?=\n|\Z)"
)
_WEIGHT = r"""['"]weight['"]: *+(?:np\.\w++\()?([^,})]++)"""
_KIND_KEY = r"""['"](dir|directed|direction|type|kind|edge_type|arrowhead)['"]:"""
# Nested lists of numbers may be a matrix.
_NUMERIC_ROW = r"[\s\[]*\[[-\d.,\s]++\]"


def is_pair_list(text: str) -> bool:
    """Return whether `text` starts with a tuple or with a line of a networkx edge list."""
    return _starts_with_tuple(text) or _starts_with_networkx_line(text)


def read_pair_list(text: str, *, allow_zero_weight: bool) -> ReadResult:
    """Return the DAG with an arc from the first name of each pair to the second."""
    has_tuples = _starts_with_tuple(text)
    opening = re.match(_OPENING if has_tuples else _SEPARATOR, text)
    pair_pattern = re.compile(f"(?:{_TUPLE if has_tuples else _NETWORKX_LINE}){_SEPARATOR}")
    position = opening.end() if opening else 0
    line = text.count("\n", 0, position) + 1
    builder = GraphBuilder()
    while pair := pair_pattern.match(text, position):
        tail, head, attributes = pair.groups("")
        if key := re.search(_KIND_KEY, attributes):
            message = f"The attribute {key[1]} may change the kind of this link."
            raise InputError(f"{message} Use a CSV file with the columns from,to,type.", line=line)
        if attributes and not allow_zero_weight:
            weight = re.search(_WEIGHT, attributes)
            reject_absent_link("weight", weight[1] if weight else attributes, line)
        if has_tuples:
            tail, head = (name[1:-1] if name[0] in "'\"" else name for name in (tail, head))
        builder.add_link(tail, "->", head, line)
        position = pair.end()
        line += pair[0].count("\n")
    if not re.compile(_CLOSING).match(text, position):
        example = "('A', 'B'). Python code is never run" if has_tuples else "A B {}"
        raise InputError(f"Expected a pair of names, such as {example}.", line=line)
    if has_tuples and opening and opening[1] and not text.startswith(("]", "}"), position):
        message = "The list has no closing bracket, so the file may be truncated."
        raise InputError(message, line=text.rstrip().count("\n") + 1)
    return ReadResult.from_builder(builder, ["Each pair is an arc from its first name."])


def _starts_with_tuple(text: str) -> bool:
    first_tuple = re.match(rf"{_OPENING}{_TUPLE}[\s,;]*+(?:[(\[\]}}#]|\Z)", text)
    return first_tuple is not None and not re.match(_NUMERIC_ROW, text)


def _starts_with_networkx_line(text: str) -> bool:
    pair = re.match(rf"{_SEPARATOR}{_NETWORKX_LINE}", text)
    return pair is not None and not re.search(r"->|<-|--", pair[1] + pair[2])

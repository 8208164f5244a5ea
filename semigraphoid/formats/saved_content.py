"""Compares the text of a file with what `save` writes for the model that it contains."""

import csv
import re
from collections import Counter
from io import StringIO

from semigraphoid.core.errors import InputError
from semigraphoid.distributions.model.network import Network
from semigraphoid.formats.serializers.graphs import GRAPH_SERIALIZERS
from semigraphoid.formats.serializers.networks import NETWORK_SERIALIZERS
from semigraphoid.formats.tables.csv_dialect import is_number
from semigraphoid.graphs.model import Graph

# A number, or else a word or the start of a comment.
_TOKEN = re.compile(r"([0-9]*+\.?[0-9]*+(?<=[0-9])(?:[eE][-+]?[0-9]++)?(?!\w))|(\w++|#|//|/\*|<!)")
_BLOCK_NAME = re.compile(r'\A(\s*+\w++)\s++(?:[\w.-]++|"[^"\n]*+")(?=\s*+\{)')


def has_saved_layout(text: str, model: object, format: str) -> bool:
    """Return whether `text` has the lines that `save` writes for `model`, in any order."""
    # An undirected graph in dagitty is detected as DOT.
    formats = ("dot", "dagitty") if format == "dot" else (format,)
    saved_texts = filter(None, (_serialize_model(model, name) for name in formats))
    return _count_lines(text) in map(_count_lines, saved_texts)


def has_only_saved_content(text: str, model: object, format: str) -> bool:
    """Return whether saving `model` as `format` preserves all the information in `text`.

    Whitespace, quotes, order and the name of the outer block may differ. A comment, a layout
    attribute, a property, an extra column or a repeated row is additional information.
    """
    saved_text = _serialize_model(model, format)
    if saved_text is None:
        return False
    if format == "graphml" and text.count("<data") > saved_text.count("<data"):
        return False
    if format != "edges":
        return _collect_tokens(_BLOCK_NAME.sub(r"\1", text)) <= _collect_tokens(saved_text)
    if _count_lines(text) == _count_lines(saved_text):
        return True
    rows = _count_rows(text)
    # `save` quotes numbers. Unquoted ones may be observations, such as ranges of years.
    has_numbers = any(is_number(cell) for row in rows for cell in row)
    return rows == _count_rows(saved_text) and not has_numbers


def _serialize_model(model: object, format: str) -> str | None:
    """Return the text that `save` writes, or None if it does not support `model` in `format`."""
    try:
        if format in NETWORK_SERIALIZERS and isinstance(model, Network):
            return NETWORK_SERIALIZERS[format](model).content
        if format in GRAPH_SERIALIZERS and isinstance(model, Graph):
            return GRAPH_SERIALIZERS[format](model).content
    except InputError:
        pass
    return None


def _count_lines(text: str) -> Counter[tuple[str, ...]]:
    # Sorting makes the order of the endpoints of a symmetric link irrelevant.
    return Counter(tuple(sorted(re.findall(r"\w+|\S", line))) for line in text.strip().split("\n"))


def _count_rows(text: str) -> Counter[tuple[str, ...]]:
    rows = csv.reader(StringIO(text), skipinitialspace=True)
    try:
        return Counter(tuple(sorted(row)) for row in rows if row)
    except csv.Error:
        return Counter()


def _collect_tokens(text: str) -> set[str | float]:
    return {word or float(number) for number, word in set(_TOKEN.findall(text)) if word or number}

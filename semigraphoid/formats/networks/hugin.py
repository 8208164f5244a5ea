"""Reads Hugin's NET, as Hugin, SamIam, GeNIe, bnlearn, pgmpy and pyAgrum write it."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from math import inf

from semigraphoid.core.errors import InputError
from semigraphoid.document import InlineContent, join_names
from semigraphoid.formats.networks.bif_numbers import (
    Probabilities,
    parse_probabilities,
    split_numbers,
)
from semigraphoid.formats.networks.flat_tables import (
    FlatTableBuilder,
    NameTuple,
    describe_unsupported_node,
)
from semigraphoid.formats.networks.hugin_syntax import (
    Block,
    iter_blocks,
    split_list,
    strip_comments,
)
from semigraphoid.formats.read_result import ReadResult

_ROW_SUM_TOLERANCE = 1e-3
_WEIGHT = re.compile(r"(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")


def read_hugin(text: str, *, allow_ambiguity: bool = False) -> ReadResult:
    """Return the network of `text`. Nodes are named by their identifiers, not their labels."""
    text = strip_comments(text)

    def get_line(block: Block) -> int:
        return text.count("\n", 0, block.offset) + 1

    builder, potentials = FlatTableBuilder(get_line, allow_ambiguity=allow_ambiguity), []
    for block in iter_blocks(text):
        if block.keyword == "potential":
            potentials.append(block)
        elif block.keyword in ("node", "discrete node"):
            builder.add_variable(block.subject, _get_states(block), block)
        elif block.keyword != "net":
            message = describe_unsupported_node(block.subject, block.keyword.removesuffix(" node"))
            raise InputError(message, line=get_line(block))
    normalized_names: dict[str, None] = {}
    for block in potentials:
        try:
            name, parents, cells = _parse_potential(block)
        except InputError as error:
            raise InputError(error.message, line=get_line(block)) from None
        builder.add_table(name, parents, cells, block, partial(_parse_row, name, normalized_names))
    messages: list[InlineContent] = []
    if normalized_names:
        prefix = "As in Hugin, rows that do not sum to 1 were normalized in the tables of "
        messages.append((prefix, join_names(normalized_names), "."))
    return builder.build_result(messages)


def _get_states(node: Block) -> NameTuple:
    """Return the labels of the states. Blank ones are replaced according to `subtype`."""
    labels = split_list(node.attributes.get("states", ""))
    if any(labels):
        return tuple(labels)
    subtype = node.attributes.get("subtype", "").strip()
    values = split_list(node.attributes.get("state_values", ""))
    if subtype == "boolean":
        return ("false", "true")
    if subtype == "interval":
        return tuple(f"{lower} - {upper}" for lower, upper in pairwise(values))
    return tuple(values or map(str, range(len(labels))))


def _parse_potential(block: Block) -> tuple[str, NameTuple, list[str]]:
    """Return the variable, its parents and the cells of its table."""
    head, _, tail = block.subject.partition("|")
    if len(names := head.split()) != 1:
        raise InputError(f"({block.subject}) must name one variable, then | and its parents.")
    data = block.attributes.get("data", "")
    if data.count("(") != data.count(")"):
        raise InputError(f"The table of {names[0]} has unbalanced parentheses.")
    cells = split_numbers(data.replace("(", " ").replace(")", " "))
    # Until Hugin evaluates the expression, the table holds its initial value: 1 in every cell.
    if all(cell in ("1", "1.0") for cell in cells) and split_list(
        block.attributes.get("model_data", "")
    ):
        raise InputError(describe_unsupported_node(names[0], "expression (model_data)"))
    return names[0], tuple(tail.replace(",", " ").split()), cells


def _parse_row(name: str, normalized_names: dict[str, None], cells: Sequence[str]) -> Probabilities:
    """Return a row of `name`. NET allows weights, which are normalized and recorded."""
    try:
        weights = list(row := parse_probabilities(cells))
        # The printed precision admits (0.1 0.5 0.2 0.3), which Hugin reads as weights.
        if not row or abs((total := sum(row)) - 1) <= _ROW_SUM_TOLERANCE:
            return row
    except InputError:
        weights = [float(cell) for cell in cells if _WEIGHT.fullmatch(cell)]
        if len(weights) < len(cells) or not 0 < (total := sum(weights)) < inf:
            raise
    normalized_names[name] = None
    return tuple(weight / total for weight in weights)

"""Detects an edge list in a table, and finds its endpoint and operator columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import Pair
from semigraphoid.formats.formula_escaping import unescape_formula
from semigraphoid.formats.graph_builder import is_link_operator
from semigraphoid.formats.tables.csv_dialect import CsvSample, Row, is_number

_ENDPOINT_HEADINGS = (
    ("from", "to"),
    ("source", "target"),
    ("source", "destination"),
    ("src", "dst"),
    ("src", "dest"),
    ("regulator", "target"),
    ("1", "2"),  # node1 and node2
)
# These headings also occur in tables of observations.
_AMBIGUOUS_HEADINGS = (
    ("cause", "effect"),
    ("parent", "child"),
    ("tail", "head"),
    ("start", "end"),
    ("variable1", "variable2"),
    ("var1", "var2"),
)
# These headings identify an edge list only together with an operator column.
_OPERATOR_DEPENDENT_HEADINGS = (
    ("variablei", "variablej"),  # Tigramite
    ("v", "w"),  # dagitty
    ("name", "to"),  # ggdag
)
OPERATOR_HEADINGS = ("type", "edgetype", "kind", "edge", "dependency", "direction", "interaction")
_BOOLEAN_LABELS = frozenset(("yes", "no", "true", "false"))
_PROBE_ROW_COUNT = 20
# The operators for true and false in a Boolean column.
_OPERATORS_BY_HEADING = {
    "directed": ("->", "--"),
    "isdirected": ("->", "--"),
    "undirected": ("--", "->"),
    "bidirected": ("<->", "->"),
}


@dataclass(frozen=True)
class EdgeColumns:
    """The column indices of a link's `tail`, `head` and `operator`."""

    tail: int
    head: int
    operator: int | None
    has_header: bool
    operator_by_value: Mapping[str, str] = field(default_factory=dict)
    """The meaning of each cell, if the operator column is Boolean."""

    @property
    def used_indices(self) -> tuple[int | None, ...]:
        return self.tail, self.head, self.operator


def is_edge_list(sample: CsvSample) -> bool:
    """Return whether `sample` lists links. Unlike observations, links rarely repeat."""
    sample = skip_group_headings(sample)
    columns = find_columns(sample)
    pairs = [(get_cell(row, columns.tail), get_cell(row, columns.head)) for row in sample.rows]
    links = pairs[columns.has_header :]
    names = {name for link in links for name in link}
    is_numeric = bool(names) and all(map(is_number, names - {""}))
    if 2 * len(set(links)) < len(links):
        return False
    if sample.rows[0].cells in (["from", "to"], ["from", "to", "type"]):
        return True
    is_named = find_endpoint_columns(sample.rows[0], _ENDPOINT_HEADINGS + _AMBIGUOUS_HEADINGS)
    if is_named and columns.operator is None and _has_value_column(sample, columns, links):
        return False
    has_arrow_column = find_endpoint_columns(sample.rows[0], _OPERATOR_DEPENDENT_HEADINGS) and any(
        columns.operator is not None and is_arrow(get_cell(row, columns.operator))
        for row in sample.rows[1:]
    )
    if (
        has_arrow_column
        or find_endpoint_columns(sample.rows[0], _ENDPOINT_HEADINGS)
        or _find_infix_operator_column(sample.rows)
    ):
        return not is_numeric or _is_simple(links)
    if not find_endpoint_columns(sample.rows[0], _AMBIGUOUS_HEADINGS):
        return _is_headerless_edge_list(sample, pairs)
    if is_numeric and sample.width == 2 and all(map(str.isdigit, names)) and _is_simple(links):
        raise _create_ambiguity_error(sample, "These numbers could be nodes or observations")
    return not is_numeric and _is_mostly_distinct(links)


def has_leading_endpoint_columns(sample: CsvSample) -> bool:
    """Return whether the first two headings name the ends of a link, and no row is a self-loop."""
    header, *rows = sample.rows
    return (
        find_endpoint_columns(header, _ENDPOINT_HEADINGS) == (0, 1)
        and not sample.missing_heading_count
        and all(get_cell(row, 0) != get_cell(row, 1) for row in rows)
    )


def _has_value_column(sample: CsvSample, columns: EdgeColumns, links: Sequence[Pair]) -> bool:
    """Return whether the endpoint `columns` contain observations, as `target` often does.

    That requires that no name is in both columns. Raises `InputError` if it remains ambiguous.
    """
    tails, heads = ({link[index].lower() for link in links} - {"", "na"} for index in (0, 1))
    if not (tails and heads) or tails & heads:
        return False
    numeric_count = sum(all(map(is_number, names)) for names in (tails, heads))
    if numeric_count == 1 or tails <= _BOOLEAN_LABELS or heads <= _BOOLEAN_LABELS:
        return True
    if numeric_count == 2 and not all(map(str.isdigit, tails | heads)):
        return True
    if find_endpoint_columns(sample.rows[0], _ENDPOINT_HEADINGS) and (
        len(set(links)) < len(links) or abs(columns.head - columns.tail) > 1
    ):
        raise _create_ambiguity_error(sample, "No name is both a source and a target")
    return False


def skip_group_headings(sample: CsvSample) -> CsvSample:
    """Return `sample` without its first row, if only the second has the endpoint headings."""
    first, *rows = sample.rows
    if len(rows) < 2 or find_endpoint_columns(first, _ENDPOINT_HEADINGS + _AMBIGUOUS_HEADINGS):
        return sample
    has_header = find_endpoint_columns(rows[0], [("from", "to"), ("source", "target")]) and not any(
        set(rows[0].cells) & set(row.cells) for row in (first, *rows[1:])
    )
    return replace(sample, rows=rows, has_title=True) if has_header else sample


def _is_headerless_edge_list(sample: CsvSample, pairs: Sequence[Pair]) -> bool:
    """Return whether `pairs`, the first two columns of `sample`, are overlapping node names."""
    # A row with only a first cell is a node without links.
    pairs = [pairs[0], *(pair for pair in pairs[1:] if pair[1])]
    names = {name for pair in pairs for name in pair}
    is_numbered = any(map(is_number, names))
    if "" in names or (is_numbered and (sample.width > 2 or not all(map(str.isdigit, names)))):
        return False
    has_overlap = bool(set(pairs[0]) & {name for pair in pairs[1:] for name in pair})
    is_weighted = all(is_number(cell) for row in sample.rows[1:] for cell in row.cells[2:])
    if sample.width > 3 or not is_weighted:
        if has_overlap and _is_simple(pairs):
            raise _create_ambiguity_error(
                sample, "Names in this row recur in the first two columns"
            )
        return False
    # A header's names do not recur in its columns.
    if has_overlap:
        has_loop = any(tail == head for tail, head in pairs)
        return _is_simple(pairs) if is_numbered else not has_loop or _is_mostly_distinct(pairs)
    if _is_simple(pairs) and {tail for tail, _ in pairs} & {head for _, head in pairs}:
        raise _create_ambiguity_error(sample, "This row could be a header or a link")
    return False


def _create_ambiguity_error(sample: CsvSample, reason: str) -> InputError:
    return InputError(
        f"{reason}, so the table could be an edge list or data. Head an edge list with from,to or "
        "add `as edges`; for data add `as data`.",
        line=sample.rows[0].line,
    )


def _is_mostly_distinct(links: Sequence[Pair]) -> bool:
    return 4 * len({(tail, head) for tail, head in links if tail != head}) >= 3 * len(links)


def _is_simple(links: Sequence[Pair]) -> bool:
    """Return whether `links` form a simple graph: no parallel links and no self-loops."""
    return len({frozenset(link) for link in links if link[0] != link[1]}) == len(links)


def find_columns(sample: CsvSample) -> EdgeColumns:
    first, body = sample.rows[0], sample.rows[1:]
    if endpoint_indices := find_endpoint_columns(
        first, _ENDPOINT_HEADINGS + _AMBIGUOUS_HEADINGS + _OPERATOR_DEPENDENT_HEADINGS
    ):
        offset = sample.missing_heading_count
        operators = (
            column_index + offset
            for column_index, heading in enumerate(first.cells)
            if column_index not in endpoint_indices
            and _has_operators(
                body, column_index + offset, normalize_heading(heading) in OPERATOR_HEADINGS
            )
        )
        tail, head, operator = (
            endpoint_indices[0] + offset,
            endpoint_indices[1] + offset,
            next(operators, None),
        )
        for index, heading in enumerate(map(normalize_heading, first.cells), offset):
            if operator is None and heading in _OPERATORS_BY_HEADING:
                if_true, if_false = _OPERATORS_BY_HEADING[heading]
                operator_by_value = dict.fromkeys(("true", "yes", "1"), if_true)
                operator_by_value |= dict.fromkeys(("false", "no", "0"), if_false)
                return EdgeColumns(
                    tail, head, index, has_header=True, operator_by_value=operator_by_value
                )
        return EdgeColumns(tail, head, operator, has_header=True)
    if (column_index := _find_infix_operator_column(sample.rows)) is not None:
        return EdgeColumns(
            column_index - 1,
            column_index + 1,
            column_index,
            has_header=not is_link_operator(get_cell(first, column_index)),
        )
    if not first.cells[0]:
        return EdgeColumns(1, 2, None, has_header=True)
    if _has_operators(body, 2, is_declared=False):
        return EdgeColumns(0, 1, 2, has_header=not is_link_operator(get_cell(first, 2)))
    # Words above columns of numbers are a header.
    has_header = bool(body) and any(
        not is_number(cell) and _is_numeric(body, column_index)
        for column_index, cell in enumerate(first.cells)
    )
    return EdgeColumns(0, 1, None, has_header)


def find_endpoint_columns(header: Row, heading_pairs: Sequence[Pair]) -> tuple[int, int] | None:
    headings = [normalize_heading(cell) for cell in header.cells]
    for tail, head in heading_pairs:
        if tail in headings and head in headings:
            return headings.index(tail), headings.index(head)
    return None


def normalize_heading(heading: str) -> str:
    """Return `heading` without case, punctuation or the word "node": `From_Node` gives `from`."""
    return "" if heading.isdigit() else re.sub(r"[\W_]|node(?:_?id)?", "", heading.lower())


def _find_infix_operator_column(rows: Sequence[Row]) -> int | None:
    """Return the index of an operator column between two columns of the same type, if any."""
    body = rows[1:] or rows
    for index in range(1, len(rows[0].cells) - 1):
        if (
            _has_operators(body[:_PROBE_ROW_COUNT], index, is_declared=False)
            and any(len(get_cell(row, index)) > 1 for row in body)
            and _is_numeric(body, index - 1) == _is_numeric(body, index + 1)
        ):
            return index
    return None


def is_arrow(cell: str) -> bool:
    """Return whether `cell` is an unambiguous operator, unlike a word or a single dash."""
    return len(cell) > 1 and not cell.isalpha() and is_link_operator(cell)


def _is_numeric(rows: Sequence[Row], index: int) -> bool:
    return all(is_number(get_cell(row, index)) for row in rows)


def _has_operators(rows: Sequence[Row], index: int, is_declared: bool) -> bool:
    """Return whether most cells of column `index` are operators, or any is if `is_declared`.

    A column that contains `+` has the signs of effects.
    """
    cells = [unescape_formula(cell) for row in rows if (cell := get_cell(row, index))]
    operators = [cell for cell in cells if is_link_operator(cell)]
    return "+" not in cells and len(operators) > (0 if is_declared else len(cells) / 2)


def get_cell(row: Row, index: int) -> str:
    return row.cells[index] if index < len(row.cells) else ""

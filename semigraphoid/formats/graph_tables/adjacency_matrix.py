"""Reads adjacency matrices, with or without a header and row names."""

from collections.abc import Mapping

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import Pair
from semigraphoid.formats.graph_builder import GraphBuilder, is_ancestral
from semigraphoid.formats.graph_tables.corner_label import infer_orientation
from semigraphoid.formats.graph_tables.endpoint_codes import select_coding
from semigraphoid.formats.graph_tables.matrix_layout import MatrixLayout, parse_entry
from semigraphoid.formats.read_result import ReadResult
from semigraphoid.formats.tables.csv_dialect import CsvSample, Row
from semigraphoid.graphs.kinds import PDAG_KIND


def read_matrix(
    sample: CsvSample, text: str, *, is_transposed: bool = False, allow_ambiguity: bool = True
) -> ReadResult:
    """Return the graph of a matrix of endpoint codes, or of 0 and 1.

    A 1 is an arc from row to column, or the reverse if `is_transposed` or if the corner label says
    so. Opposite arcs form an edge. Unless `allow_ambiguity`, a label such as `to` is an error.
    """
    layout = MatrixLayout.from_rows(sample.parse_all_rows(text))
    if len(layout.rows) != layout.size:
        message = (
            f"A matrix is square, but this has {len(layout.rows)} rows and {layout.size} columns."
        )
        raise InputError(message, line=sample.rows[0].line)
    columns = layout.columns or [f"V{number}" for number in range(1, layout.size + 1)]
    if len(set(columns)) < len(columns):
        raise InputError("Two columns have the same name.", line=sample.rows[0].line)
    builder = GraphBuilder()
    for name in columns:
        builder.add_node(name, sample.rows[0].line)
    row_by_node = dict(zip(_get_row_nodes(layout, columns), layout.rows, strict=True))
    codes = {
        (node, column): code
        for node, row in row_by_node.items()
        for column, code in _parse_row(row, columns).items()
    }
    messages = sample.format_messages()
    is_symmetric = all(codes.get((b, a)) == code for (a, b), code in codes.items())
    orientation = None if is_transposed or is_symmetric else infer_orientation(layout.corner_label)
    if orientation == "ambiguous" and not allow_ambiguity:
        raise InputError(
            f'The corner label "{layout.corner_label}" could describe the rows or the columns. Add '
            "`as matrix` if arcs run from row to column, or else `as transposed matrix`.",
            line=sample.rows[0].line,
        )
    if orientation == "column to row":
        is_transposed = True
        messages.append(f'The corner label "{layout.corner_label}" says that it is transposed.')
    if coding := select_coding(codes, is_transposed=is_transposed):
        for a, operator, b in coding.iter_links(codes):
            builder.add_link(a, operator, b, row_by_node[a].line)
        messages.append(coding.describe())
        builder.kind = PDAG_KIND if builder.edges else None
        # As in Tetrad text, <-> comes from a search for a MAG or PAG.
        if builder.bidirected and is_ancestral(builder):
            builder.graph_type = "mag"
    else:
        messages += _add_binary_links(builder, codes, row_by_node, is_transposed=is_transposed)
    if not layout.columns:
        messages.append("There is no header, so the nodes are named V1, V2 and so on.")
    return ReadResult.from_builder(builder, messages)


def _add_binary_links(
    builder: GraphBuilder,
    codes: Mapping[Pair, float],
    row_by_node: Mapping[str, Row],
    *,
    is_transposed: bool,
) -> list[str]:
    """Add a link for each of the non-zero entries `codes`, and return messages on the reading."""
    for (a, b), code in codes.items():
        if code != 1:
            raise _create_entry_error(f"{code:g}", row_by_node[a])
        operator = "--" if (b, a) in codes and a != b else "<-" if is_transposed else "->"
        builder.add_link(a, operator, b, row_by_node[a].line)
    messages = [
        "A 1 is an arc from its column to its row."
        if is_transposed
        else "A 1 is an arc from its row to its column. For the reverse, as in pcalg's "
        "amat.cpdag, add `as transposed matrix`."
    ]
    if builder.edges:
        messages.append("Two nodes with a 1 both ways are joined by an undirected edge.")
    return messages


def _get_row_nodes(layout: MatrixLayout, columns: list[str]) -> list[str]:
    """Return the node of each row: by its label, or by its index if the rows are numbered."""
    if layout.row_names and layout.has_matching_labels:
        return layout.row_names
    for name, column, row in zip(layout.row_names or (), columns, layout.rows, strict=False):
        # R turns the column name "1" into "X1", and "a b" into "a.b".
        if not name.isdigit() and _normalize_label(name) != _normalize_label(column):
            message = f"This row is named {name!r}, but its column is named {column!r}."
            raise InputError(message, line=row.line)
    return columns


def _normalize_label(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _parse_row(row: Row, columns: list[str]) -> dict[str, float]:
    """Return the non-zero entries of `row` by column."""
    if len(row.cells) > len(columns) or row.width < len(columns):
        raise InputError(f"This row does not have {len(columns)} entries.", line=row.line)
    entries = list(map(parse_entry, row.cells))
    if None in entries:
        raise _create_entry_error(row.cells[entries.index(None)], row)
    return {column: entry for column, entry in zip(columns, entries, strict=False) if entry}


def _create_entry_error(cell: str, row: Row) -> InputError:
    return InputError(
        f"An adjacency matrix holds only 0 and 1, not {cell}. Tools give other numbers different "
        "meanings. If this is a table of data, add `as data`.",
        line=row.line,
    )

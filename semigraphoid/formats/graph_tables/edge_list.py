"""Reads edge lists: a row for each link, with or without a header and further columns."""

import re
from collections.abc import Sequence
from io import StringIO
from itertools import islice

from semigraphoid.core.errors import InputError
from semigraphoid.document import InlineContent, Name, join_names
from semigraphoid.formats.formula_escaping import unescape_formula
from semigraphoid.formats.graph_builder import (
    GraphBuilder,
    is_other_link_kind,
    is_zero,
    reject_absent_link,
    reject_link_as_title,
)
from semigraphoid.formats.graph_tables.edge_columns import (
    OPERATOR_HEADINGS,
    EdgeColumns,
    find_columns,
    find_endpoint_columns,
    get_cell,
    is_arrow,
    normalize_heading,
    skip_group_headings,
)
from semigraphoid.formats.read_result import ReadResult
from semigraphoid.formats.tables.csv_dialect import (
    SAVED_EDGE_LIST_HEADER,
    CsvSample,
    Row,
    is_number,
    iter_rows,
)

# A zero or false in such a column may mean that the row is no link.
_WEIGHT_HEADINGS = (
    *("weight", "score", "strength", "value", "coefficient", "coef", "probability"),
    *("edge", "arc", "link", "present", "exists", "connected", "adjacent", "significant"),
)
_MARKDOWN_RULE = re.compile(r"(?::?-{3,}+:?)++")
_CAUSAL_HEADINGS = (("cause", "effect"), ("parent", "child"), ("regulator", "target"))


def read_edge_list(
    sample: CsvSample, text: str, *, is_format_explicit: bool, may_be_saved: bool
) -> ReadResult:
    """Return the graph of `text`. A row with only a tail is an isolated node.

    Unless `is_format_explicit` is true, ambiguous rows and names are an `InputError`.
    `may_be_saved` is false if `save` cannot have written the file.
    """
    sample = skip_group_headings(sample)
    columns = find_columns(sample)
    # In the layout of `save`, every name is deliberate.
    is_generated = may_be_saved and text.startswith(SAVED_EDGE_LIST_HEADER)
    rows = sample.parse_all_rows(text)[columns.has_header :]
    # In that layout a repeated header of two cells is an arc between nodes of those names.
    if not is_generated or (
        len(sample.rows[0].cells) > 2 and any(row.cells == sample.rows[0].cells for row in rows)
    ):
        rows = _remove_non_link_rows(rows, sample, columns)
    if columns.has_header and not is_format_explicit:
        _reject_ignored_link_kinds(sample, rows, columns)
    width = max(sample.width, sample.rows[0].width)
    offset = sample.missing_heading_count if columns.has_header else 0
    na_is_name = _is_na_a_name(sample, rows, columns, text)
    weight_index = None if is_format_explicit else _find_weight_column(sample, columns)
    builder = GraphBuilder()
    for row in rows:
        if len(row.cells) > width or (offset and row.width < width):
            raise InputError(f"This row has {row.width} cells, not {width}.", line=row.line)
        if weight_index is not None:
            heading = (
                get_cell(sample.rows[0], weight_index - offset) if columns.has_header else "weight"
            )
            reject_absent_link(heading, get_cell(row, weight_index), row.line)
        if na_is_name or "NA" not in row.cells:
            _add_row(builder, row, columns)
        else:
            cells = ["" if cell == "NA" else cell for cell in row.cells]
            _add_row(builder, row._replace(cells=cells), columns)
    if not (is_format_explicit or is_generated):
        _reject_node_lists(builder)
        _reject_missing_tail(sample, columns, text, builder)
        if not columns.has_header:
            _validate_headerless_rows(sample, rows, columns, text, builder)
    messages = [
        *sample.format_messages(),
        *_format_messages(sample, columns),
        *builder.describe_isolated_nodes(),
    ]
    if is_generated and (line := builder.arcs.get(("from", "to"))):
        messages.append(f"Line {line} equals the header, and was read as the arc from -> to.")
    if _merge_reciprocal_arcs(builder, sample, rows, columns):
        messages.append("Two nodes that are listed both ways are joined by an undirected edge.")
    if not na_is_name and any(_has_na(rows, i) for i in (columns.tail, columns.head)):
        messages.append('NA was taken for a missing end. For a node of that name write "NA".')
    return ReadResult.from_builder(builder, messages)


def _reject_ignored_link_kinds(
    sample: CsvSample, rows: Sequence[Row], columns: EdgeColumns
) -> None:
    """Raise `InputError` if an unused column says that a row is not a plain arc."""
    for index, heading in enumerate(sample.rows[0].cells, sample.missing_heading_count):
        is_lag = normalize_heading(heading) == "lag"
        is_kind = normalize_heading(heading) in (*OPERATOR_HEADINGS, "dir", "arrows", "relation")
        for row in rows if (is_lag or is_kind) and index not in columns.used_indices else ():
            cell = get_cell(row, index)
            if cell and (not is_zero(cell) if is_lag else is_other_link_kind(cell)):
                raise InputError(
                    f"With the {heading} {cell}, this link may not be a plain arc. Give each link "
                    "the type ->, <-, -- or <->, or add `as edges` to ignore the column.",
                    line=row.line,
                )


def _validate_headerless_rows(
    sample: CsvSample, rows: Sequence[Row], columns: EdgeColumns, text: str, builder: GraphBuilder
) -> None:
    """Raise `InputError` if a row or a skipped title of `text` could have further links."""
    if columns.operator is None:
        _reject_adjacency_rows(sample, text, builder)
        _reject_count_header(rows, builder)
    for number, title in enumerate(islice(StringIO(text), sample.rows[0].line - 1), 1):
        reject_link_as_title(title, builder.nodes, number)


def _reject_count_header(rows: Sequence[Row], builder: GraphBuilder) -> None:
    """Raise `InputError` if the first of `rows` could hold the counts of the nodes and links."""
    link_count = len(rows) - 1
    if link_count < 2 or get_cell(rows[0], 1) != str(link_count):
        return
    if not all(re.fullmatch(r"[0-9]{1,18}", name) for name in builder.nodes):
        return
    node_count = int(get_cell(rows[0], 0))
    nodes = {int(cell) for row in rows[1:] for cell in row.cells[:2] if cell in builder.nodes}
    if node_count >= max(len(nodes), *nodes):
        raise InputError(
            f"This row could be a link, or say that there are {node_count} nodes and {link_count} "
            "links. Delete it if it holds counts, or add `as edges` to keep it as a link.",
            line=rows[0].line,
        )


def _reject_adjacency_rows(sample: CsvSample, text: str, builder: GraphBuilder) -> None:
    """Raise `InputError` if a row without a header, or a supposed title, has three nodes."""
    for row in iter_rows(StringIO(text), sample.delimiter):
        if len(row.cells) > 2 and all(
            cell in builder.nodes and not is_number(cell) for cell in row.cells[1:]
        ):
            raise InputError(
                "This looks like an adjacency list, which may list children or parents. Write "
                "the direction, such as A -> B, C.",
                line=row.line,
            )


def _has_na(rows: Sequence[Row], column_index: int) -> bool:
    return any(get_cell(row, column_index) == "NA" for row in rows)


def _has_parent_heading(sample: CsvSample) -> bool:
    return bool(find_endpoint_columns(sample.rows[0], [("parent", "child")]))


def _is_na_a_name(sample: CsvSample, rows: Sequence[Row], columns: EdgeColumns, text: str) -> bool:
    """Return whether NA in `rows` is a node, as opposed to a missing end."""
    # R and `save` quote a node that is named NA.
    if '"NA"' in text:
        return True
    # Under `child,parent`, each row lists a node, and a root has no parent.
    lists_children = columns.head < columns.tail and _has_parent_heading(sample)
    return _has_na(rows, columns.tail) and (not lists_children or _has_na(rows, columns.head))


def _reject_missing_tail(
    sample: CsvSample, columns: EdgeColumns, text: str, builder: GraphBuilder
) -> None:
    """Raise `InputError` for an unquoted NA that is only a `parent`, or a tail after its head."""
    if (
        "NA" in builder.nodes
        and '"NA"' not in text
        and (columns.head < columns.tail or _has_parent_heading(sample))
        and all(head != "NA" for _, head in builder.arcs)
    ):
        raise InputError(
            'NA could be a node, or stand for no parent. Write only the child there, or "NA" in '
            "quotes for a node.",
            line=builder.nodes["NA"],
        )


def _reject_node_lists(builder: GraphBuilder) -> None:
    """Raise `InputError` if a name such as `B, C` lists other nodes."""
    for name, line in builder.nodes.items():
        parts = re.split(r" *[,;] *", name) if "," in name or ";" in name else ()
        if any(part in builder.nodes for part in parts):
            raise InputError(
                f"{name!r} could be one node or several. Give each link its own row, or add "
                "`as edges` to keep the name.",
                line=line,
            )


def _remove_non_link_rows(rows: list[Row], sample: CsvSample, columns: EdgeColumns) -> list[Row]:
    """Return `rows` without repetitions of the header, its Markdown rule, and a final total."""
    if columns.has_header:
        rows = [row for row in rows if row.cells != sample.rows[0].cells]
        if rows and _MARKDOWN_RULE.fullmatch("".join(rows[0].cells)):
            del rows[0]
    return rows[:-1] if rows and _is_total(rows[-1], columns) else rows


def _is_total(row: Row, columns: EdgeColumns) -> bool:
    """Return whether `row` is a spreadsheet's sum of the weights."""
    has_label = row.cells[0].lower().removesuffix(":") in ("total", "sum")
    return has_label and not get_cell(row, columns.head) and any(map(is_number, row.cells))


def _merge_reciprocal_arcs(
    builder: GraphBuilder, sample: CsvSample, rows: Sequence[Row], columns: EdgeColumns
) -> bool:
    """Replace each two opposite arcs by an undirected edge, and return whether there were any.

    bnlearn lists an edge both ways under `from,to`, and other tools do so for undirected graphs.
    Opposite arcs stay a cycle if they have explicit signs, causal headings or unequal attributes.
    """
    reciprocal_arcs = [(tail, head) for tail, head in builder.arcs if (head, tail) in builder.arcs]
    header = sample.rows[0]
    if (
        not reciprocal_arcs
        or columns.operator is not None
        or find_endpoint_columns(header, _CAUSAL_HEADINGS)
    ):
        return False
    if len(reciprocal_arcs) < len(builder.arcs) and not find_endpoint_columns(
        header, [("from", "to")]
    ):
        return False
    # Cells before the two ends are row names.
    first_attribute_index = max(columns.tail, columns.head) + 1
    attributes_by_line = {row.line: row.cells[first_attribute_index:] for row in rows}
    line_by_arc = {arc: builder.arcs[arc] or 0 for arc in reciprocal_arcs}
    for (tail, head), line in line_by_arc.items():
        if attributes_by_line[line] != attributes_by_line[line_by_arc[head, tail]]:
            return False
    for (tail, head), line in line_by_arc.items():
        del builder.arcs[tail, head]
        builder.add_link(tail, "--", head, line)
    return True


def _add_row(builder: GraphBuilder, row: Row, columns: EdgeColumns) -> None:
    tail, head = (
        unescape_formula(get_cell(row, columns.tail)),
        unescape_formula(get_cell(row, columns.head)),
    )
    operator = "" if columns.operator is None else unescape_formula(get_cell(row, columns.operator))
    other_cells = (
        cell for index, cell in enumerate(row.cells) if index not in columns.used_indices
    )
    if len(row.cells) > 2 and (arrow := next(filter(is_arrow, other_cells), None)):
        message = f"An edge list has one link in each row, but this one has a further {arrow}."
        raise InputError(message, line=row.line)
    # Under `child,parent`, the first end is the head.
    first_end = tail if columns.tail < columns.head else head
    if not operator and (tail or first_end) and not (tail and head):
        if row.width == 1 and re.search(r": |->|<-", first_end):
            raise InputError("This row is not a link. Start a comment with #.", line=row.line)
        builder.add_node(tail or head, row.line)
    elif not (tail and head):
        raise InputError("This link lacks an end.", line=row.line)
    elif columns.operator is None:
        builder.add_link(tail, "->", head, row.line)
    elif not operator:
        raise InputError("This link has no kind, such as -> or --.", line=row.line)
    else:
        builder.add_link(
            tail, columns.operator_by_value.get(operator.lower(), operator), head, row.line
        )


def _find_weight_column(sample: CsvSample, columns: EdgeColumns) -> int | None:
    if not columns.has_header:
        return 2 if 2 not in columns.used_indices else None
    headings = enumerate(sample.rows[0].cells, sample.missing_heading_count)
    indices = (
        index for index, heading in headings if normalize_heading(heading) in _WEIGHT_HEADINGS
    )
    return next((index for index in indices if index not in columns.used_indices), None)


def _format_messages(sample: CsvSample, columns: EdgeColumns) -> list[InlineContent]:
    first = sample.rows[0]
    headings = [""] * sample.missing_heading_count + first.cells if columns.has_header else []
    headings += [""] * (max(len(row.cells) for row in sample.rows) + 2 - len(headings))
    tail, head = (Name(headings[index] or str(index + 1)) for index in (columns.tail, columns.head))
    messages: list[InlineContent] = [("Links run from column ", tail, " to column ", head, ".")]
    if not columns.has_header:
        messages.append(f"There is no header: line {first.line} is the first link.")
    filled_indices = {index for row in sample.rows for index, cell in enumerate(row.cells) if cell}
    if columns.has_header and not headings[0]:
        filled_indices.discard(0)  # row names
    if unused_indices := sorted(filled_indices.difference(columns.used_indices)):
        names = join_names(headings[index] or str(index + 1) for index in unused_indices)
        messages.append(("Columns that were ignored: ", names, "."))
    return messages

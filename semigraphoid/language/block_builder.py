"""Semantic actions for tables, networks and equations."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.core.expression import Expression, Number, Operation, Symbol, iter_subexpressions
from semigraphoid.core.names import quote_name, sort_names
from semigraphoid.language.command import WrittenFactor, WrittenTable
from semigraphoid.language.ignored_signs import Block, reject_ignored_signs
from semigraphoid.language.node_lists import extract_literal_names
from semigraphoid.language.table_values import (
    find_ambiguous_value,
    find_total_value,
    is_contingency_table,
    parse_entry,
)
from semigraphoid.notation.arithmetic_builder import parse_number_literal, parse_quotient
from semigraphoid.notation.name_normalization import unquote_text
from semigraphoid.notation.set_builder import flatten_terms
from semigraphoid.notation.syntax_tree import Word
from semigraphoid.parser.actions import builds
from semigraphoid.parser.lalr_table import Node
from semigraphoid.parser.tokens import Token
lazy from semigraphoid.distributions.algebra.symbol_names import (
    collect_unquoted_symbols,
    group_variant_symbols,
)
lazy from semigraphoid.language.mistyped_values import find_mistyped_value, list_mistyped_pairs

# LAST_NUMBER includes the separator before the number.
_ENTRY_SEPARATORS = ",&|= "


class _Row(NamedTuple):
    states: tuple[str, ...]
    given: tuple[str, ...]
    entry: Expression
    token: Token
    offset: int = 0
    #: The indices of the quoted members of `states`.
    quoted_indices: tuple[int, ...] = ()
    #: The quoted members of `given`.
    quoted_given: tuple[str, ...] = ()


class _Factor(NamedTuple):
    variable: str
    parents: tuple[str, ...]
    rows: list[_Row]


class _FactorEntry(NamedTuple):
    """`P(B = 1 | A = 0) = 0.2`, which is one row of a factor."""

    variable: str
    parents: tuple[str, ...]
    row: _Row


class BlockBuilder:
    """The semantic actions of blocks.lark, except those of graphs."""

    @builds("block", "matrix_rows", "assignments")
    def build_block(self, entries: list[Any]) -> tuple[Any, ...]:
        return tuple(entries)

    @builds("model_block")
    def build_model_block(self, children: list[Any]) -> Block:
        entries = [child for child in children if not isinstance(child, Token)]
        return Block(entries, children[0], children[-1])

    @builds("statements", "matrix")
    def build_entry_tuple(self, children: list[Any]) -> Any:
        return children[0]

    @builds("equations")
    def build_equations(self, blocks: list[Block]) -> tuple[Any, ...]:
        reject_ignored_signs(blocks[0], "equations")
        return tuple(blocks[0].entries)

    @builds("header")
    def build_header(self, children: list[Any]) -> tuple[str, ...]:
        return _extract_distinct_names(flatten_terms(children[0]))

    @builds("states")
    def build_states(self, tokens: list[Token]) -> list[Token]:
        return tokens

    @builds("row")
    def build_row(self, children: list[Any]) -> _Row:
        states, given, colon, entry = children
        indices = tuple([index for index, token in enumerate(states) if token.type == "QUOTED"])
        quoted_given = _read_values([token for token in given or () if token.type == "QUOTED"])
        return _Row(
            _read_values(states), _read_values(given or []), entry, colon, 0, indices, quoted_given
        )

    @builds("bare_row")
    def build_bare_row(self, children: list[Any]) -> list[_Row]:
        states, given, token = children
        parts = [
            parse_number_literal(p, token) for p in token.text.lstrip(_ENTRY_SEPARATORS).split("/")
        ]
        entry = Operation("/", *parts) if len(parts) == 2 else parts[0]
        return [self.build_row([states, given, token, entry])]

    @builds("matrix_entries")
    def build_matrix_entries(self, tokens: list[Token]) -> tuple[str, ...]:
        for token in tokens:
            if token.text[0] in "*/^" or token.text[-1] in "+-−*/^":
                raise token.build_error(
                    "Spaces separate the entries of a matrix. Write an entry without them, as in "
                    "-1/2 or 1+a, or put it in brackets."
                )
        return tuple([token.text for token in tokens])

    @builds("plain_rows")
    def build_plain_rows(self, tokens: list[Token]) -> list[_Row]:
        token = tokens[0]
        text = token.text.replace(",", " ")
        return [
            _Row(tuple(row[1].split()), (), parse_quotient(row[2]), token, row.end(1))
            for row in re.finditer(r"(\w[\w ]*): *([\d./]+)", text)
        ]

    @builds("rows")
    def build_rows(self, rows: list[_Row]) -> list[_Row]:
        return rows

    @builds("table_block")
    def build_table_block(self, children: list[Any]) -> WrittenTable:
        variables, block = children
        reject_ignored_signs(block, "rows")
        lines = block.entries
        has_headings = False
        if lines:
            first_row = _drop_column_headings(lines[0][0], variables)
            has_headings, lines[0][0] = first_row is not lines[0][0], first_row
        rows = _validate_rows(lines, variables, ())
        if not has_headings:
            _reject_contingency_table(rows, variables)
        _reject_variant_symbols(_iter_written_entries(rows), variables)
        return WrittenTable(variables, tuple([(row.states, row.entry) for row in rows]))

    @builds("factor_block")
    def build_factor_block(self, children: list[Any]) -> _Factor:
        (head, given, *_), block = children
        reject_ignored_signs(block, "rows")
        if len(head) != 1:
            raise InputError("A factor of a network has one variable before the bar: P(B | A).")
        variable, *parents = _extract_distinct_names(head + given)
        return _build_factor(variable, tuple(parents), block.entries)

    @builds("assignment")
    def build_assignment(self, children: list[Any]) -> tuple[str, Token]:
        return children[0], children[-1]

    @builds("factor_entry")
    def build_factor_entry(self, children: list[Any]) -> _FactorEntry:
        opening, (variable, value), assignments, _, entry = children
        token_by_parent = dict(assignments or ())
        if variable in token_by_parent or len(token_by_parent) < len(assignments or ()):
            raise opening.build_error("A variable is listed twice in this probability.")
        row = self.build_row([[value], list(token_by_parent.values()), opening, entry])
        return _FactorEntry(variable, tuple(token_by_parent), row)

    @builds("factors")
    def build_factors(self, children: list[Any]) -> tuple[WrittenFactor, ...]:
        reject_ignored_signs(children[0], "rows")
        entries_by_variable: dict[str, list[_FactorEntry]] = {}
        parts: list[_Factor | list[_FactorEntry]] = []
        for part in children[0].entries:
            if isinstance(part, _Factor):
                parts.append(part)
            elif part.variable in entries_by_variable:
                entries_by_variable[part.variable].append(part)
            else:
                parts.append(entries_by_variable.setdefault(part.variable, [part]))
        factors = [_merge_entries(part) if isinstance(part, list) else part for part in parts]
        _validate_parent_values(factors)
        entries = (entry for factor in factors for entry in _iter_written_entries(factor.rows))
        _reject_variant_symbols(entries, [factor.variable for factor in factors])
        return tuple(
            WrittenFactor(variable, parents, tuple([(r.states[0], r.given, r.entry) for r in rows]))
            for variable, parents, rows in factors
        )

    @builds("gaussian")
    def build_gaussian(self, children: list[Any]) -> Node:
        _, variables, equations = children
        subexpressions = (
            part for _, expression in equations for part in iter_subexpressions(expression)
        )
        if Symbol("noise") in subexpressions and "noise" not in variables:
            raise InputError("A bare `noise` would be a constant. Write noise() or noise(var=2).")
        _reject_variant_symbols((expression for _, expression in equations), variables)
        return Node("gaussian", children)

    @builds("equation")
    def build_equation(self, children: list[Any]) -> tuple[Any, ...]:
        return tuple(children)


def _build_factor(variable: str, parents: tuple[str, ...], lines: Iterable[list[_Row]]) -> _Factor:
    return _Factor(variable, parents, list(_validate_rows(lines, (variable,), parents)))


def _merge_entries(entries: list[_FactorEntry]) -> _Factor:
    """Return the factor of `entries`, which may list the same parents in different orders."""
    variable, parents, _ = entries[0]
    rows = []
    for _, entry_parents, row in entries:
        if set(entry_parents) != set(parents):
            raise row.token.build_error(
                f"Every probability of {variable} needs the same variables after the bar: "
                f"{', '.join(parents) or 'none'}, as in the first."
            )
        value_by_parent = dict(zip(entry_parents, row.given, strict=True))
        rows.append(row._replace(given=tuple([value_by_parent[name] for name in parents])))
    return _build_factor(variable, parents, [rows])


def _drop_column_headings(row: _Row, variables: tuple[str, ...]) -> _Row:
    """Return the first `row` of a table without a heading line, such as `A B p`.

    A heading has no entry, so the parser has joined it to `row`.
    """
    width, heading_count = len(variables), len(row.states) - len(variables)
    if row.states[:width] != variables or heading_count not in (width, width + 1):
        return row
    indices = [index - heading_count for index in row.quoted_indices if index >= heading_count]
    return row._replace(states=row.states[heading_count:], quoted_indices=tuple(indices))


def _reject_contingency_table(rows: Collection[_Row], variables: tuple[str, ...]) -> None:
    """Raise `InputError` if `rows` have no colons, and could each hold two entries."""
    if any(r.token.type != "LAST_NUMBER" or len(variables) - 1 in r.quoted_indices for r in rows):
        return
    entry_texts = [row.token.text.lstrip(_ENTRY_SEPARATORS) for row in rows]
    if is_contingency_table([row.states for row in rows], entry_texts):
        first_row, entry = next(iter(rows)), entry_texts[0]
        labels, value = " ".join(map(quote_name, first_row.states[:-1])), first_row.states[-1]
        raise first_row.token.build_error(
            f"{value} has two readings: a value of {quote_name(variables[-1])}, or an entry of a "
            f"contingency table. For a value, write a colon: `{labels} {value}: {entry}`. For a "
            f"contingency table, write one row for each cell: `{labels} 0: {value}; {labels} 1: "
            f"{entry}`."
        )


def _extract_distinct_names(words: tuple[Word, ...]) -> tuple[str, ...]:
    names = extract_literal_names(words)
    counts = Counter(names)
    for word in reversed(words):
        if counts[word.name] > 1:
            raise word.build_error(f"{word.name} is listed twice.")
    return names


def _read_values(tokens: list[Token]) -> tuple[str, ...]:
    return tuple([unquote_text(t.text) if t.type == "QUOTED" else t.text for t in tokens])


def _iter_written_entries(rows: Iterable[_Row]) -> Iterator[Expression]:
    """Yield the entries of `rows`, except those of the fast path, which have no symbols."""
    return (row.entry for row in rows if row.token.type != "PLAIN_ROWS")


def _reject_variant_symbols(expressions: Iterable[Expression], variables: Iterable[str]) -> None:
    symbols = set(collect_unquoted_symbols(expressions)).difference(variables)
    for first, second, *_ in group_variant_symbols(sort_names(symbols)):
        raise InputError(
            f"The symbols {first} and {second} differ only in spelling. For one symbol, use one "
            f'spelling; for two symbols, write "{first}" and "{second}" in quotes.'
        )


def _validate_values(rows: list[_Row], variables: tuple[str, ...]) -> None:
    """Raise `InputError` at the first row with an ambiguous unquoted value of `variables`."""
    entries = [row.entry for row in rows]
    keys = [row.states + row.given for row in rows]
    has_implied_rows = bool(rows and rows[0].given) and not all(
        isinstance(entry, Number) and entry.value == 1 for entry in entries
    )
    for index, variable in enumerate(variables):
        column = [row.states[index] for row in rows]
        unquoted_rows = [row for row in rows if index not in row.quoted_indices]
        values = dict.fromkeys([row.states[index] for row in unquoted_rows])
        if violation := (
            find_ambiguous_value(variable, values)
            or find_total_value(variable, values, column, entries)
            or find_mistyped_value(
                variable,
                values,
                list_mistyped_pairs(keys, index, has_implied_rows=has_implied_rows),
            )
        ):
            value, message = violation
            row = next(row for row in unquoted_rows if row.states[index] == value)
            raise row.token.build_error(message, row.offset)


def _validate_parent_values(factors: list[_Factor]) -> None:
    """Raise `InputError` if a condition spells an unquoted value unlike another row does."""
    row_by_value_by_variable = {
        variable: {row.states[0]: row for row in rows if not row.quoted_indices}
        for variable, _, rows in factors
    }
    for _, parents, rows in factors:
        for index, parent in enumerate(parents):
            row_by_value = row_by_value_by_variable.setdefault(parent, {})
            for row in rows:
                if row.given[index] not in row.quoted_given:
                    row_by_value.setdefault(row.given[index], row)
    for variable, row_by_value in row_by_value_by_variable.items():
        if violation := find_ambiguous_value(variable, row_by_value):
            value, message = violation
            raise row_by_value[value].token.build_error(message, row_by_value[value].offset)


def _validate_rows(
    lines: Iterable[list[_Row]], variables: tuple[str, ...], parents: tuple[str, ...]
) -> Collection[_Row]:
    rows: dict[object, _Row] = {}
    for row in chain.from_iterable(lines):
        if len(row.states) != len(variables) or len(row.given) != len(parents):
            shape = " | ".join(filter(None, [" ".join(variables), " ".join(parents)]))
            message = f"Each row needs one value for each variable, as in `{shape}: …`."
            if row.token.type == "LAST_NUMBER" and parse_entry(row.states[-1]) is not None:
                message += " A contingency table needs one row for each cell."
            raise row.token.build_error(message, row.offset)
        if rows.setdefault((row.states, row.given), row) is not row:
            message = f"The row {' '.join(row.states + row.given)} is given twice."
            raise row.token.build_error(message, row.offset)
    _validate_values(list(rows.values()), variables)
    return rows.values()

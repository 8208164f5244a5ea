"""Reads discrete Bayesian networks in the Interchange Format (BIF)."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import filterfalse, product
from math import prod
from operator import contains

from semigraphoid.core.errors import InputError, LimitError, format_suggestion
from semigraphoid.core.limits import check_deadline
from semigraphoid.distributions.discrete.factor import Factor
from semigraphoid.distributions.model.network import Network
from semigraphoid.document import InlineContent, join_names
from semigraphoid.formats.graph_builder import create_cycle_error
from semigraphoid.formats.networks.bif_numbers import (
    Probabilities,
    describe_sum_errors,
    has_large_sum_error,
    parse_normalized_rows,
    parse_probabilities,
    reject_transposed_table,
    split_numbers,
)
from semigraphoid.formats.networks.bif_syntax import (
    LITERAL_QUOTE,
    QUOTED,
    BifParser,
    ProbabilityBlock,
    TableEntry,
    VariableBlock,
)
from semigraphoid.formats.read_result import ReadResult, format_graph_size
from semigraphoid.util.topological_sort import CycleError

MAX_DEFAULT_ROW_COUNT = 2_000_000

type Names = tuple[str, ...]
type Rows = dict[Names, Probabilities]

# Commas between brackets do not separate items. Either bracket can open or close, as in ]0, 1[.
_BRACKETED = r"[(\[\]][^()\[\]]*+[)\]\[]"
# The ways to split a list, in order of preference. The specification ignores commas and bars, but
# most writers separate by commas and leave spaces in names unquoted.
_ITEM_PATTERNS = (
    re.compile(rf'{QUOTED}|(?:{_BRACKETED}|[^\s,"])(?:{_BRACKETED}|{LITERAL_QUOTE}|[^,"])*+'),
    re.compile(rf'{QUOTED}|[^\s,"](?:[^,"]++|{LITERAL_QUOTE})*+'),
    re.compile(rf'{QUOTED}|(?:{_BRACKETED}|{LITERAL_QUOTE}|[^\s,|"])++'),
    re.compile(rf'{QUOTED}|(?:[^\s,"]|{LITERAL_QUOTE})++'),
)
_DELIMITER = re.compile(r'["(\[\]]')
_FOREIGN_COMMENT = re.compile(r"(?<!\S)[#%] [^\n,]*+\n")
_BAR = re.compile(rf'((?:{QUOTED}|[^|"]++)*+)\|(.*)', re.DOTALL)


def read_bif(text: str, *, allow_ambiguity: bool = False) -> ReadResult:
    """Return the network of `text`, with its probabilities marked as rounded.

    Unless `allow_ambiguity`, a table that seems transposed or a state like a comment is an error.
    """
    parser = BifParser(text)
    builder = _NetworkBuilder(parser, allow_ambiguity=allow_ambiguity)
    for variable in parser.variables:
        builder.add_variable(variable)
    for probability in parser.probabilities:
        builder.add_probability(probability)
    network = builder.build_network()
    return ReadResult(
        network, (format_graph_size(network.graph), ", with tables"), builder.format_messages()
    )


class _NetworkBuilder:
    """Builds a network from the blocks of `parser`. Variables must be added first."""

    def __init__(self, parser: BifParser, *, allow_ambiguity: bool) -> None:
        self.allow_ambiguity = allow_ambiguity
        self.inexact_variables: list[str] = []
        self.parser = parser
        self.states: dict[str, Names] = {}
        self.factors: dict[str, Factor] = {}
        self.offsets: dict[str, int] = {}
        self.unused_variables: list[str] = []
        self.default_row_count = 0
        # The parsed form of each row label, for given states of the parents.
        self.label_caches: dict[tuple[Names, ...], dict[str, Names]] = {}

    def add_variable(self, block: VariableBlock) -> None:
        name, state_count = _unquote_name(block.name), block.state_count
        if not name or name in self.states:
            message = f"{name} is declared twice." if name else "This variable has no name."
            raise InputError(message, line=self._get_line(block.offset))
        if "\n" in block.states and not self.allow_ambiguity:
            self._reject_foreign_comment(block)
        states = _split_states(block.states, state_count)
        if not states or len(set(states)) != state_count:
            distinct_count = len(set(states or next(_split_list(block.states))))
            message = (
                f"{name} is declared with {state_count} states, but {distinct_count} distinct ones"
            )
            raise InputError(f"{message} are listed.", line=self._get_line(block.type_offset))
        self.states[name] = states
        self.offsets[name] = block.offset

    def _reject_foreign_comment(self, block: VariableBlock) -> None:
        if comment := _FOREIGN_COMMENT.search(re.sub(QUOTED, '""', block.states)):
            raise InputError(
                f"{comment[0].strip()[:40]!r} could be a comment or part of a state. Start a "
                "comment with //, or put the state in double quotes.",
                line=self._get_line(block.type_offset),
            )

    def add_probability(self, block: ProbabilityBlock) -> None:
        check_deadline()
        try:
            family = self._parse_family(block.family)
        except InputError as error:
            raise InputError(error.message, line=self._get_line(block.offset)) from None
        variable, parents = family[0], family[1:]
        rows = self._parse_regular_rows(block.entries, variable, parents)
        rows = rows or self._parse_entries(block.entries, variable, parents)
        self.factors[variable] = Factor(variable, parents, self.states[variable], rows)
        self.offsets[variable] = block.offset

    def build_network(self) -> Network:
        if not self.states:
            raise InputError("The file has no variable block.")
        parents = {parent for factor in self.factors.values() for parent in factor.parents}
        for name in self.states:
            if name not in self.factors:
                if name in parents:
                    line = self._get_line(self.offsets[name])
                    raise InputError(f"{name} has no probability block.", line=line)
                self.unused_variables.append(name)
        try:
            return Network(map(self._get_factor, self.states), exact=False)
        except CycleError as error:
            line_by_arc = {
                (parent, name): self._get_line(self.offsets[name])
                for name, factor in self.factors.items()
                for parent in factor.parents
            }
            raise create_cycle_error(error.cycle, line_by_arc) from None

    def format_messages(self) -> list[InlineContent]:
        messages = describe_sum_errors(self.inexact_variables)
        if offsets := self.parser.free_text_offsets:
            line = self._get_line(offsets[0])
            messages.append(f"Text outside the blocks was skipped, first on line {line}.")
        if self.unused_variables:
            suffix = ". Each such variable was kept, with no arcs and an unknown table."
            messages.append(
                (
                    "There is no probability block for ",
                    join_names(self.unused_variables),
                    suffix,
                )
            )
        incomplete_variables = [
            name for name, factor in self.factors.items() if factor.count_missing_rows(self.states)
        ]
        if incomplete_variables:
            suffix = ". They stay unknown: no function, such as a noisy-or, fills them in."
            messages.append(
                (
                    "Rows are missing from the tables of ",
                    join_names(incomplete_variables),
                    suffix,
                )
            )
        return messages

    @cached_property
    def _newline_offsets(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.parser.text)]

    def _get_line(self, offset: int) -> int:
        return bisect_left(self._newline_offsets, offset) + 1

    def _get_factor(self, name: str) -> Factor:
        return self.factors.get(name) or Factor(name, (), self.states[name], {})

    def _parse_family(self, text: str) -> Names:
        if bar := _BAR.match(text):
            variable = self._parse_variables(bar[1])
            names = variable + self._parse_variables(bar[2]) if len(variable) == 1 else ()
        else:
            names = self._parse_variables(text)
        if not names or len(set(names)) < len(names):
            raise InputError(f"({text}) must name a variable and then its parents, each once.")
        if names[0] in self.factors:
            raise InputError(f"{names[0]} has a second probability block.")
        return names

    def _parse_variables(self, text: str) -> Names:
        if text.strip() in self.states:
            return (text.strip(),)
        for names in _split_list(text):
            if all(map(self.states.__contains__, names)):
                return names
        for names in _split_list(text):
            if all(name.casefold() in self._names_by_casefold for name in names):
                return tuple(map(self._resolve_name, names))
        # Raises for an undeclared name, in the splitting that has the most declared ones.
        closest = max(_split_list(text), key=lambda names: sum(n in self.states for n in names))
        return tuple(map(self._resolve_name, closest))

    @cached_property
    def _names_by_casefold(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self.states:
            names.setdefault(name.casefold(), []).append(name)
        return names

    def _resolve_name(self, name: str) -> str:
        """Return the unique declared name that equals `name` apart from case."""
        candidates = (
            [name] if name in self.states else self._names_by_casefold.get(name.casefold(), [])
        )
        if len(candidates) != 1:
            raise InputError(
                f"No variable {name} is declared.{format_suggestion(name, self.states)}"
            )
        return candidates[0]

    def _parse_regular_rows(self, entries: list[TableEntry], variable: str, parents: Names) -> Rows:
        """Return the rows if `entries` is one list of distinct, normalized rows, else {}."""
        if len(entries) != 1 or entries[0].kind != "rows":
            return {}
        labels, numbers = entries[0].labels, entries[0].numbers
        try:
            keys = self._parse_labels(labels, parents)
        except InputError:
            return {}
        parsed_rows = parse_normalized_rows(numbers, len(self.states[variable])) or ()
        rows = dict(zip(keys, parsed_rows, strict=False))
        return rows if len(rows) == len(keys) else {}

    def _parse_entries(self, entries: list[TableEntry], variable: str, parents: Names) -> Rows:
        rows: Rows = {}
        default, state_count = None, len(self.states[variable])
        for entry in entries:
            for index, numbers in enumerate(entry.numbers):
                check_deadline()
                try:
                    if entry.kind == "rows":
                        (key,) = self._parse_labels([entry.labels[index]], parents)
                        rows[key] = _merge_rows(rows.get(key), _parse_row(numbers, state_count))
                    elif entry.kind == "table":
                        self._add_table_rows(numbers, state_count, parents, rows)
                    else:
                        default = _merge_rows(default, _parse_row(numbers, state_count))
                except InputError as error:
                    line = self._get_line(self.parser.get_row_offset(entry, index))
                    raise InputError(f"In the table of {variable}, {error}", line=line) from None
        if has_large_sum_error([*rows.values(), default or ()]):
            self.inexact_variables.append(variable)
        if default:
            rows = self._expand_default_row(parents, default) | rows
        return {key: row for key, row in rows.items() if row}

    def _parse_labels(self, labels: list[str], parents: Names) -> list[Names]:
        domains = tuple(map(self.states.__getitem__, parents))
        cache = self.label_caches.setdefault(domains, {})
        for label in filterfalse(cache.__contains__, labels):
            text = label.lstrip()[1:]
            # The most common spelling needs no search for the right splitting.
            values = tuple(text.strip().split(", "))
            is_valid = len(values) == len(domains) and all(
                map(contains, domains, values, strict=False)
            )
            cache[label] = (
                values if is_valid and '"' not in text else self._parse_label(text, parents)
            )
        return list(map(cache.__getitem__, labels))

    def _parse_label(self, label: str, parents: Names) -> Names:
        domains = list(map(self.states.__getitem__, parents))
        rejected: Names = ()
        for values in _split_list(label):
            if len(values) == len(parents):
                if all(map(contains, domains, values, strict=False)):
                    return values
                rejected = rejected or values
        if re.search(r"\)[^()]*\d\s*\(", label):
            raise InputError("a row does not end with ';'.")
        for parent, domain, value in zip(parents, domains, rejected, strict=False):
            if value not in domain:
                raise InputError(
                    f"{value} is not a state of {parent}.{format_suggestion(value, domain)}"
                )
        raise InputError(f"the row ({label[:80]}) must give one value for each parent.")

    def _add_table_rows(self, numbers: str, state_count: int, parents: Names, rows: Rows) -> None:
        """Add a `table` to `rows`. The variable's state varies slowest, the last parent fastest."""
        cells, stride = split_numbers(numbers), self._count_configurations(parents)
        if len(cells) != (expected_count := stride * state_count):
            raise InputError(
                f"there are {len(cells):,} numbers where {expected_count:,} are needed."
            )
        if not self.allow_ambiguity:
            reject_transposed_table(cells, state_count, is_row_major=False)
        for start, values in enumerate(product(*(self.states[parent] for parent in parents))):
            rows[values] = _merge_rows(rows.get(values), parse_probabilities(cells[start::stride]))

    def _expand_default_row(self, parents: Names, row: Probabilities) -> Rows:
        self.default_row_count += self._count_configurations(parents)
        if self.default_row_count > MAX_DEFAULT_ROW_COUNT:
            raise LimitError(
                f"Defaults stand for more than {MAX_DEFAULT_ROW_COUNT:,} rows, the limit."
            )
        return dict.fromkeys(product(*(self.states[parent] for parent in parents)), row)

    def _count_configurations(self, parents: Names) -> int:
        return prod(len(self.states[parent]) for parent in parents)


def _parse_row(text: str, state_count: int) -> Probabilities:
    cells = split_numbers(text)
    if len(cells) != state_count:
        raise InputError(f"a row has {len(cells)} numbers where {state_count} are needed.")
    return parse_probabilities(cells)


def _merge_rows(old: Probabilities | None, new: Probabilities) -> Probabilities:
    if old is not None and old != new:
        raise InputError("a row is given twice, with different numbers.")
    return new


@lru_cache(maxsize=256)
def _split_states(text: str, state_count: int) -> Names:
    """Return the preferred split of `text` into `state_count` names, or () if none exists."""
    return next((states for states in _split_list(text) if len(states) == state_count), ())


def _split_list(text: str) -> Iterator[Names]:
    """Yield each split of `text` into names, in order of preference."""
    if not _DELIMITER.search(text):
        # Equivalent to the first pattern, and faster.
        yield tuple(filter(None, map(str.strip, text.split(","))))
    for pattern in _ITEM_PATTERNS:
        yield tuple(_unquote_name(item.rstrip()) for item in pattern.findall(text))


def _unquote_name(name: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", name[1:-1]) if name.startswith('"') else name

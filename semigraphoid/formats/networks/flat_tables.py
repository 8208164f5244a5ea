"""Builds a network from tables that are flat lists of numbers, as in XMLBIF, XDSL and NET.

In each list the variable's own state varies fastest, and then that of its last parent.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import batched, product
from math import prod

from semigraphoid.core.errors import InputError, LimitError, format_suggestion
from semigraphoid.core.limits import check_deadline
from semigraphoid.distributions.discrete.factor import Factor
from semigraphoid.distributions.model.network import Network
from semigraphoid.document import InlineContent, join_names
from semigraphoid.formats.graph_builder import CONTROL_CHARACTER, create_cycle_error
from semigraphoid.formats.networks.bif_numbers import (
    Probabilities,
    describe_sum_errors,
    has_large_sum_error,
    parse_normalized_cells,
    parse_probabilities,
    reject_transposed_table,
)
from semigraphoid.formats.read_result import ReadResult, format_graph_size
from semigraphoid.util.topological_sort import CycleError

MAX_GENERATED_CELL_COUNT = 2_000_000

type NameTuple = tuple[str, ...]
type RowParser = Callable[[Sequence[str]], Probabilities]


def describe_unsupported_node(name: str, node_type: str) -> str:
    """Return the error message for the node `name`, whose `node_type` has no representation."""
    return (
        f"{name} is a node of type {node_type}, which is not supported. A network has only "
        "discrete chance nodes with probability tables."
    )


class FlatTableBuilder[Location]:
    """Collects variables, then their tables. `get_line` resolves a location for an error.

    Unless `allow_ambiguity`, a table that seems transposed is an error.
    """

    def __init__(self, get_line: Callable[[Location], int], *, allow_ambiguity: bool) -> None:
        self._allow_ambiguity = allow_ambiguity
        self._inexact_variables: list[str] = []
        self.states: dict[str, NameTuple] = {}
        self._get_line = get_line
        self._factors: dict[str, Factor] = {}
        self._locations: dict[str, Location] = {}
        self._generated_cell_count = 0

    def add_variable(self, name: str, states: NameTuple, location: Location) -> None:
        """Declare the variable `name` with `states`."""
        if not name or CONTROL_CHARACTER.search(name):
            raise self._create_error(f"{name[:40]!r} cannot be the name of a variable.", location)
        if name in self.states:
            raise self._create_error(f"{name} is declared twice.", location)
        if not states or not all(states) or len(set(states)) < len(states):
            message = f"{name} needs at least one state, and a distinct name for each."
            raise self._create_error(message, location)
        self.states[name] = states
        self._locations[name] = location

    def count_rows(self, name: str, parents: NameTuple, location: Location) -> int:
        """Return the row count of a new table of `name` given `parents`, validating the names."""
        for variable in (name, *parents):
            if variable not in self.states:
                hint = format_suggestion(variable, self.states)
                raise self._create_error(f"No variable {variable!r} is declared.{hint}", location)
        if name in self._factors:
            raise self._create_error(f"{name} has a second table.", location)
        if name in parents or len(set(parents)) < len(parents):
            message = f"The parents of {name} must be other variables, each listed once."
            raise self._create_error(message, location)
        return prod([len(self.states[parent]) for parent in parents])

    def add_table(
        self,
        name: str,
        parents: NameTuple,
        cells: Sequence[str],
        location: Location,
        parse_row: RowParser = parse_probabilities,
    ) -> None:
        """Add the table of `name`, which is unknown if `cells` is empty.

        `parse_row` is used if some row does not sum to 1.
        """
        check_deadline()
        row_count = self.count_rows(name, parents, location)
        state_count = len(self.states[name])
        if cells and len(cells) != row_count * state_count:
            raise self._create_error(
                f"The table of {name} has {len(cells):,} numbers where "
                f"{row_count * state_count:,} are needed.",
                location,
            )
        rows = parse_normalized_cells(cells, state_count) if cells else []
        if rows is None:
            if not self._allow_ambiguity:
                with self._locate_errors(name, location):
                    reject_transposed_table(cells, state_count, is_row_major=True)
            rows = self.parse_rows(name, cells, location, parse_row)
            if has_large_sum_error(rows):
                self._inexact_variables.append(name)
        self._add_factor(name, parents, rows, location)

    def parse_rows(
        self,
        name: str,
        cells: Sequence[str],
        location: Location,
        parse_row: RowParser = parse_probabilities,
    ) -> list[Probabilities]:
        """Return `cells` as distributions over the states of `name`."""
        rows = []
        with self._locate_errors(name, location):
            for row_cells in batched(cells, len(self.states[name]), strict=True):
                check_deadline()
                rows.append(parse_row(row_cells))
        return rows

    @contextmanager
    def _locate_errors(self, name: str, location: Location) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self._create_error(f"In the table of {name}, {error}", location) from None

    def add_generated_table(
        self, name: str, parents: NameTuple, rows: Iterable[Probabilities], location: Location
    ) -> None:
        """Add `rows`, which are consumed only if they fit in `MAX_GENERATED_CELL_COUNT`."""
        row_count = self.count_rows(name, parents, location)
        self._generated_cell_count += row_count * len(self.states[name])
        if self._generated_cell_count > MAX_GENERATED_CELL_COUNT:
            raise LimitError(
                f"With {name}, the expanded tables have more than the limit of "
                f"{MAX_GENERATED_CELL_COUNT:,} cells."
            )
        self._add_factor(name, parents, rows, location)

    def build_result(self, messages: Sequence[InlineContent] = ()) -> ReadResult:
        """Return the network, with its probabilities marked as rounded."""
        if not self.states:
            raise InputError("The file declares no variable.")
        for name in self.states:
            # Without a table its parents are unknown, so the graph may lack arcs.
            if name not in self._factors:
                message = f"{name} has no table, so its parents are unknown."
                raise self._create_error(message, self._locations[name])
        try:
            network = Network(map(self._factors.__getitem__, self.states), exact=False)
        except CycleError as error:
            line_by_arc = {
                (parent, name): self._get_line(self._locations[name])
                for name in error.cycle
                for parent in self._factors[name].parents
            }
            raise create_cycle_error(error.cycle, line_by_arc) from None
        messages = [*messages, *describe_sum_errors(self._inexact_variables)]
        if names := network.list_incomplete_variables():
            prefix = "Missing rows stay unknown in the tables of "
            messages = [*messages, (prefix, join_names(names), ".")]
        return ReadResult(network, (format_graph_size(network.graph), ", with tables"), messages)

    def _add_factor(
        self, name: str, parents: NameTuple, rows: Iterable[Probabilities], location: Location
    ) -> None:
        keys = product(*map(self.states.__getitem__, parents))
        row_by_key = {key: row for key, row in zip(keys, rows, strict=False) if row}
        self._factors[name] = Factor(name, parents, self.states[name], row_by_key)
        self._locations[name] = location

    def _create_error(self, message: str, location: Location) -> InputError:
        return InputError(message, line=self._get_line(location))

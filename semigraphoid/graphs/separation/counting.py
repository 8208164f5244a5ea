"""Counts the elementary statements of a graph without listing them.

One bit-parallel Bayes ball runs from each variable under all conditions at once. A family of
conditions is a truth table on few variables, and otherwise a binary decision diagram (BDD).
"""

from collections.abc import Callable, Iterator, Mapping

from semigraphoid.core.errors import LimitError
from semigraphoid.core.limits import check_deadline
from semigraphoid.graphs.chordality import run_maximum_cardinality_search
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.separation.bit_parallel import BooleanAlgebra, run_parallel_bayes_ball
from semigraphoid.solvers.availability import is_available
from semigraphoid.util.bitset import build_truth_table
lazy from semigraphoid.solvers.bdd import create_manager

MAX_COUNTED_VARIABLE_COUNT = 500
MAX_DIAGRAM_NODE_COUNT = 2**24
# Divided equally among the variables, so that the first sweep already refuses a hopeless graph.
MAX_CREATED_NODE_COUNT = 2**28
# Truth tables are used up to the first bound, and up to the second if oxidd is not installed.
MAX_PREFERRED_TABLE_VARIABLE_COUNT = 12
MAX_TABLE_VARIABLE_COUNT = 22

_LIMIT_ADVICE = (
    "`holds` and `independences minimal` have no such limit. A larger timeout does not lift it."
)


def count_elementary_statements(graph: MixedGraph) -> int:
    """Return the number of elementary statements of `graph`, up to symmetry."""
    variable_count = len(graph.variables)
    if variable_count > MAX_COUNTED_VARIABLE_COUNT:
        raise LimitError(
            f"A graph's statements are counted on at most {MAX_COUNTED_VARIABLE_COUNT} variables, "
            f"not {variable_count:,}. {_LIMIT_ADVICE}"
        )
    if variable_count <= MAX_PREFERRED_TABLE_VARIABLE_COUNT or (
        variable_count <= MAX_TABLE_VARIABLE_COUNT and not is_available("oxidd")
    ):
        return _count_with_truth_tables(graph)
    try:
        return _count_with_bdds(graph)
    except MemoryError:
        raise LimitError(
            f"Counting this graph's statements needs over {MAX_DIAGRAM_NODE_COUNT:,} nodes of a "
            f"decision diagram. {_LIMIT_ADVICE}"
        ) from None


def _count_with_truth_tables(graph: MixedGraph) -> int:
    return sum(table.bit_count() // 4 for table in iter_separator_truth_tables(graph))


def iter_separator_truth_tables(graph: MixedGraph) -> Iterator[int]:
    """Yield a truth table for each pair in `combinations(graph.variables, 2)`.

    Bit `s` is set if the variables in the mask `s`, other than the pair, separate the pair.
    """
    variable_count = len(graph.variables)
    literals = {
        node: build_truth_table(index, variable_count) for index, node in enumerate(graph.variables)
    }
    true = (1 << (1 << variable_count)) - 1
    return _iter_separator_families(graph, literals, true, check_deadline, lambda: None)


def _count_with_bdds(graph: MixedGraph) -> int:
    # This variable order keeps neighbours together, which keeps the diagrams small.
    order = run_maximum_cardinality_search(graph.adjacent)
    variables = [node for node in order if node in graph.variable_set]
    node_capacity = min(MAX_DIAGRAM_NODE_COUNT, 2 ** (len(variables) + 12))
    manager = create_manager(node_capacity, node_capacity // 16)
    literals = dict(zip(variables, map(manager.var, manager.add_vars(len(variables))), strict=True))

    sweep_budget = node_limit = MAX_CREATED_NODE_COUNT // len(variables)

    def check_limits() -> None:
        check_deadline()
        if manager.approx_num_inner_nodes() > node_limit:
            raise LimitError(
                f"This graph has too many interlocking cycles to count its statements: one of its "
                f"{len(variables):,} variables needs over {sweep_budget:,} nodes of a decision "
                f"diagram. {_LIMIT_ADVICE}"
            )

    def reset_budget() -> None:
        nonlocal node_limit
        if manager.approx_num_inner_nodes() > node_capacity // 8:
            manager.gc()
        node_limit = manager.approx_num_inner_nodes() + sweep_budget

    families = _iter_separator_families(graph, literals, manager.true(), check_limits, reset_budget)
    return sum(family.sat_count(len(variables)) // 4 for family in families)


def _iter_separator_families[Family: BooleanAlgebra](
    graph: MixedGraph,
    literals: Mapping[str, Family],
    true: Family,
    checkpoint: Callable[[], None],
    on_source_done: Callable[[], None],
) -> Iterator[Family]:
    """Yield, for each pair of variables, the family of conditions that separate it.

    A family does not depend on the `literals` of its own pair, so it has four satisfying
    assignments for each separator.
    """
    variables, false = list(literals), true ^ true
    given = {**literals, **dict.fromkeys(graph.selected, true)}
    for index, source in enumerate(variables):
        reached = run_parallel_bayes_ball(
            graph.structure, {source: true}, given | {source: false}, true, checkpoint
        )
        for target in variables[index + 1 :]:
            check_deadline()
            yield reached[target] ^ true
        del reached
        on_source_done()

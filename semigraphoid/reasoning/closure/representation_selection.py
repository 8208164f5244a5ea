"""Selects the representations to try for a set of premises, and their order.

Whether a closure is sparse, structured or dense is unknown in advance. So the cheap representations
come first, each with a capacity proportional to the cost of the next.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from typing import Any

from semigraphoid.core.names import sort_names
from semigraphoid.core.rules import Axioms
from semigraphoid.core.statement import Statement
from semigraphoid.reasoning.closure import markov_basis as markov
from semigraphoid.reasoning.closure import variable_order
from semigraphoid.reasoning.closure.representations.paged_bitset import PagedBitsetFamilies
from semigraphoid.reasoning.closure.representations.protocol import MAX_CLOSURE_BYTES, Families
from semigraphoid.reasoning.closure.representations.sparse_sets import (
    SparseSetFamilies,
    estimate_statement_bytes,
)
from semigraphoid.solvers.availability import is_available
from semigraphoid.util.bitset import BitIndex
lazy from semigraphoid.reasoning.closure.representations.bdd import BddFamilies
lazy from semigraphoid.reasoning.closure.representations.dag_bdd import DagBddFamilies
lazy from semigraphoid.reasoning.closure.representations.dense_bitset import DenseBitsetFamilies

type Premises = frozenset[Statement]
type Representation = Callable[[Premises, Axioms], Families[Any]]

# Including garbage, a manager holds up to twice its budget.
MAX_BDD_BYTES = MAX_CLOSURE_BYTES // 2
MAX_SPARSE_STATEMENTS, SPARSE_STATEMENTS_PER_PREMISE = 200_000, 150
# Wide pages reduce interpreter overhead; narrow ones waste less memory on sparse families.
WIDE_PAGE_WIDTH, NARROW_PAGE_WIDTH = 15, 8
MIN_VARIABLES_FOR_BDD = 20
MIN_VARIABLES_FOR_DENSE_BITSET, MAX_VARIABLES_FOR_DENSE_BITSET = 14, 24
MAX_VARIABLES_FOR_WIDE_PAGES = 28


def create_sparse_sets(
    premises: Premises, axioms: Axioms, max_statements: int = MAX_SPARSE_STATEMENTS
) -> Families[Any]:
    """Return empty families of hash sets, with capacity for `max_statements`."""
    return SparseSetFamilies(
        BitIndex(sort_names(variable_order.collect_variables(premises))), axioms, max_statements
    )


def create_paged_bitsets(
    premises: Premises,
    axioms: Axioms,
    width: int = WIDE_PAGE_WIDTH,
    memory_budget: int = MAX_CLOSURE_BYTES,
) -> Families[Any]:
    """Return empty families of Python integers, with 2 ** `width` bits per page."""
    bit_index = BitIndex(variable_order.order_by_side_weight(premises))
    return PagedBitsetFamilies(bit_index, axioms, min(width, len(bit_index.names)), memory_budget)


def create_dense_bitsets(premises: Premises, axioms: Axioms) -> Families[Any]:
    """Return empty families of numpy bitsets."""
    variables = variable_order.collect_variables(premises)
    if len(variables) > WIDE_PAGE_WIDTH:
        return DenseBitsetFamilies(BitIndex(sort_names(variables)), axioms)
    # With the order of the pages, listings do not depend on whether numpy was loaded.
    return DenseBitsetFamilies(BitIndex(variable_order.order_by_side_weight(premises)), axioms)


def create_bdds(
    premises: Premises, axioms: Axioms, memory_budget: int = MAX_BDD_BYTES
) -> Families[Any]:
    """Return empty families of BDDs, limited to `memory_budget` bytes."""
    return BddFamilies(BitIndex(variable_order.order_by_locality(premises)), axioms, memory_budget)


def create_dag_bdds(premises: Premises, axioms: Axioms, basis: markov.MarkovBasis) -> Families[Any]:
    """Return BDD families that are filled with the d-separations of `basis`."""
    return DagBddFamilies(
        BitIndex(variable_order.order_by_locality(premises)), axioms, MAX_BDD_BYTES, basis
    )


def select_representations(
    premises: Premises, variable_count: int, *, logged: bool = False
) -> Iterator[Representation]:
    """Yield the representations for the fixpoint. If `logged`, each must record its steps."""
    desired_capacity = MAX_SPARSE_STATEMENTS + SPARSE_STATEMENTS_PER_PREMISE * len(premises)
    capacity = min(
        desired_capacity,
        2**variable_count // 64,
        MAX_CLOSURE_BYTES // estimate_statement_bytes(variable_count),
    )
    is_sparse = variable_count >= MIN_VARIABLES_FOR_DENSE_BITSET and all(
        seed_count < capacity for seed_count in _iter_seed_counts(premises)
    )
    if variable_count > WIDE_PAGE_WIDTH and is_sparse:
        yield partial(create_sparse_sets, max_statements=capacity)
    fits_dense = (
        MIN_VARIABLES_FOR_DENSE_BITSET <= variable_count <= MAX_VARIABLES_FOR_DENSE_BITSET
        and not logged
        # Importing numpy takes longer than a closure in one page.
        and (variable_count > WIDE_PAGE_WIDTH or (not is_sparse and "numpy" in sys.modules))
    )
    # More premises than ordered pairs are seldom regular enough for small diagrams.
    prefers_dense = fits_dense and len(premises) > variable_count**2
    if variable_count >= MIN_VARIABLES_FOR_BDD and not prefers_dense and is_available("oxidd"):
        yield partial(create_bdds, memory_budget=min(2**variable_count * 2, MAX_BDD_BYTES))
    if fits_dense:
        yield create_dense_bitsets
    yield (
        create_paged_bitsets
        if variable_count <= MAX_VARIABLES_FOR_WIDE_PAGES
        else partial(create_paged_bitsets, width=NARROW_PAGE_WIDTH)
    )


def select_representations_with_dag(
    premises: Premises, variable_count: int
) -> Iterator[Representation]:
    """Yield the representations, starting with d-separation for a large Markov basis."""
    if (
        len(premises) > 1
        and variable_count > WIDE_PAGE_WIDTH
        and is_available("oxidd")
        and (basis := markov.recognise_markov_basis(premises))
    ):
        yield partial(create_dag_bdds, basis=basis)
    yield from select_representations(premises, variable_count)


def _iter_seed_counts(premises: Premises) -> Iterator[int]:
    """Yield the cumulative number of elementary statements in `premises`, with duplicates."""
    return accumulate(len(s.x) * len(s.y) << len(s.x) + len(s.y) - 2 for s in premises)

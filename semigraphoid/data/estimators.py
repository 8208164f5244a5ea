"""Estimates each node's distribution given its parents, in one pass over the data.

The log-likelihood of a DAG is a sum with one term for each node, so each is maximised alone. A
table's entry is (n(x, u) + prior) / Σₓ (n(x, u) + prior) for the parents' values u. A Gaussian node
is a least-squares regression whose variance is the mean squared residual. It is solved from the
QR factor of the shifted columns, which is updated chunk by chunk.

A row of weight w counts as w rows: it adds w to its cell, and is scaled by √w in a regression.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress, product
from math import log, pi, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.core.limits import check_deadline, report_progress
from semigraphoid.core.names import quote_name
from semigraphoid.data.column_types import Cells, Column
from semigraphoid.data.dataset import Data
from semigraphoid.data.qr_factors import compute_qr_factors
from semigraphoid.distributions.discrete.factor import Factor
from semigraphoid.distributions.linear.equation import Equation

MAX_CELL_COUNT = 5_000_000

# A residual counts as zero below this fraction of its column's spread, or within the rounding error
# of its magnitude.
_RESIDUAL_TOLERANCE = 1e-10
_ROUNDING_TOLERANCE = 4 * np.finfo(float).eps
_ZERO_TOLERANCE = 1e-14

type Families = Mapping[str, Sequence[str]]
type _WeightedChunk = tuple[list[tuple[Column, Cells]], NDArray[np.float64] | None]


@dataclass(frozen=True)
class Score:
    """The fit of one node. `unseen` lists the parents' values that occur in no row."""

    log_likelihood: float
    parameters: int
    unseen: tuple[tuple[str, ...], ...] = ()


def estimate_tables(
    data: Data, families: Families, prior: float, weight_column: Column | None
) -> tuple[list[Factor], dict[str, Score]]:
    """Return each node's conditional table and score. Without `prior`, omit unseen rows."""
    states = {
        column.name: column.states or () for column in data.columns if column.name in families
    }
    sizes = {
        node: prod(len(states[name]) for name in (*parents, node))
        for node, parents in families.items()
    }
    if sum(sizes.values()) > MAX_CELL_COUNT:
        largest = max(sizes, key=sizes.__getitem__)
        raise LimitError(
            f"The tables would exceed the limit of {MAX_CELL_COUNT:,} cells. The largest is that "
            f"of {quote_name(largest)}: give it fewer parents, or group their values."
        )
    counts = {
        node: np.zeros(size, float if weight_column else np.int64) for node, size in sizes.items()
    }
    for chunk, weights in _iter_weighted_chunks(data, families, weight_column):
        indices = {column.name: column.decode_indices(cells) for column, cells in chunk}
        for node, parents in families.items():
            first, *others = *parents, node
            cell = indices[first].astype(np.min_scalar_type(sizes[node]))
            for name in others:
                cell *= len(states[name])
                cell += indices[name]
            # bincount is faster, but allocates a whole table for each chunk.
            if sizes[node] <= len(cell):
                counts[node] += np.bincount(cell, weights, sizes[node])
            else:
                np.add.at(counts[node], cell, 1 if weights is None else weights)
    fitted = [
        _estimate_table(node, families[node], states, counts[node], prior) for node in families
    ]
    return [factor for factor, _ in fitted], {factor.variable: score for factor, score in fitted}


def _estimate_table(
    node: str,
    parents: Sequence[str],
    states: Mapping[str, tuple[str, ...]],
    cells: NDArray[Any],
    prior: float,
) -> tuple[Factor, Score]:
    check_deadline()
    counts = cells.reshape(-1, len(states[node]))
    keys = list(product(*(states[parent] for parent in parents)))
    is_observed = counts.sum(axis=1) > 0
    has_row = is_observed | bool(prior)
    observed = counts[has_row]
    weights = observed + prior
    table = weights / weights.sum(axis=1, keepdims=True)
    rows = dict(zip(compress(keys, has_row), map(tuple, table.tolist()), strict=True))
    likelihood = float((observed[observed > 0] * np.log(table[observed > 0])).sum())
    score = Score(likelihood, counts.size - len(keys), tuple(compress(keys, ~is_observed)))
    return Factor(node, tuple(parents), states[node], rows), score


def estimate_regressions(
    data: Data, families: Families, weight_column: Column | None, total_weight: float
) -> tuple[list[Equation], dict[str, Score]]:
    """Return each node's least-squares regression on its parents, and its score."""
    for node, parents in families.items():
        if data.rows < len(parents) + 2:
            requirement = f"at least {len(parents) + 2} rows, and the data have {data.rows}"
            raise InputError(f"The regression of {quote_name(node)} needs {requirement}.")
    # Column 0 is the constant.
    index_by_name = {name: index for index, name in enumerate(families, 1)}
    subsets = [[0, *(index_by_name[name] for name in (*families[n], n))] for n in families]

    def build_block(chunk: _WeightedChunk) -> NDArray[np.float64]:
        pairs, weights = chunk
        block = np.empty((len(families) + 1, len(pairs[0][1])))
        block[0] = 1
        for column, cells in pairs:
            row = block[index_by_name[column.name]]
            np.subtract(column.decode_numbers(cells), shifts[column.name], out=row)
        return block if weights is None else block * np.sqrt(weights)

    with np.errstate(all="ignore"):
        chunks = _iter_weighted_chunks(data, families, weight_column)
        first_pairs, first_weights = first_chunk = next(chunks)
        shifts = {
            column.name: float(np.average(column.decode_numbers(cells), weights=first_weights))
            for column, cells in first_pairs
        }
        factors = compute_qr_factors(chain([first_chunk], chunks), build_block, subsets, data.rows)
        triangles = dict(zip(families, factors, strict=True))
        equations = [
            _solve_regression(n, families[n], triangles[n], shifts, total_weight) for n in families
        ]
    scores = {
        e.variable: Score(-total_weight / 2 * (log(2 * pi * e.variance) + 1), len(e.parameters))
        for e in equations
    }
    return equations, scores


def _solve_regression(
    node: str,
    parents: Sequence[str],
    triangle: NDArray[np.float64],
    shifts: Mapping[str, float],
    total_weight: float,
) -> Equation:
    """Return the equation of `node` from `triangle`, the QR factor R of (1, parents, node)."""
    names = [*parents, node]
    offsets = np.array([shifts[name] for name in names])
    # The triangle lacks rows if there are fewer rows of positive weight than columns.
    triangle = np.pad(triangle, ((0, len(names) + 1 - len(triangle)), (0, 0)))
    spreads = np.linalg.norm(triangle[1:, 1:], axis=0)
    if not np.isfinite(spreads).all():
        raise InputError(f"The numbers in the regression of {quote_name(node)} are too large.")
    residuals = np.abs(triangle.diagonal()[1:])
    thresholds = (
        _RESIDUAL_TOLERANCE * spreads + _ROUNDING_TOLERANCE * np.abs(offsets) * total_weight**0.5
    )
    for index in np.flatnonzero((residuals <= thresholds) | (spreads == 0)):
        raise _build_degeneracy_error(
            node, names[index], names[:index] if spreads[index] > thresholds[index] else ()
        )
    intercept, *weights = np.linalg.solve(triangle[:-1, :-1], triangle[:-1, -1]).tolist()
    # An exact zero decides an independence, so it must not be left as rounding error.
    weights = [
        weight if abs(weight) * spread > _ZERO_TOLERANCE * spreads[-1] else 0.0
        for weight, spread in zip(weights, spreads[:-1], strict=True)
    ]
    intercept += float(offsets[-1] - offsets[:-1] @ weights)
    variance = float(residuals[-1] ** 2 / total_weight)
    if not variance:
        raise InputError(f"The numbers in the regression of {quote_name(node)} are too small.")
    return Equation(node, intercept, dict(zip(parents, weights, strict=True)), variance)


def _build_degeneracy_error(node: str, name: str, earlier: Sequence[str]) -> InputError:
    if not earlier:
        return InputError(f"Column {quote_name(name)} is constant, so it cannot be Gaussian.")
    function = f"{quote_name(name)} is a linear function of {', '.join(map(quote_name, earlier))}"
    if name == node:
        return InputError(f"In the data {function}, so no noise is left to be Gaussian.")
    return InputError(
        f"The parents of {quote_name(node)} are collinear: {function}, so their coefficients are "
        "not determined. Remove one of the arcs."
    )


def _iter_weighted_chunks(
    data: Data, families: Families, weight_column: Column | None
) -> Iterator[_WeightedChunk]:
    """Yield the cells of the nodes and the weights, without the rows of weight 0."""
    for number, chunk in enumerate(data.iter_chunks(), 1):
        check_deadline()
        report_progress(f"fitting, at batch {number:,}")
        pairs = [pair for pair in zip(data.columns, chunk, strict=True) if pair[0].name in families]
        if weight_column is None:
            yield pairs, None
            continue
        weights = weight_column.decode_numbers(chunk[data.source.names.index(weight_column.name)])
        if (is_counted := weights > 0).any():
            yield [(column, cells[is_counted]) for column, cells in pairs], weights[is_counted]

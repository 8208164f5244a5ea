"""Clique potentials whose product is a distribution, for an undirected I-map of it.

A chordal graph has a DAG with the same separations, whose conditional tables fit into its cliques.
A positive distribution has potentials by Hammersley and Clifford. Otherwise (Geiger, Meek and
Sturmfels) they exist exactly when each zero cell is zero in the marginal of some clique, and the
equations "product of potentials = probability" of the other cells, linear in logarithms, agree.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import exp, log, prod

from semigraphoid.core.errors import LimitError
from semigraphoid.core.limits import check_deadline
from semigraphoid.distributions.algebra.evaluation import compute_power
from semigraphoid.distributions.algebra.scalars import Value, divide_values
from semigraphoid.distributions.discrete.factor import Factor
from semigraphoid.distributions.discrete.joint_weights import JointWeights

type Clique = tuple[str, ...]
# The index of a clique, and its bits of a packed row.
type Unknown = tuple[int, int]


@dataclass(frozen=True)
class Potential:
    """A function of some variables' values, which is zero where it has no row."""

    variables: Clique
    rows: Mapping[tuple[str, ...], Value]


@dataclass(frozen=True)
class FactorisationViolation:
    """A cell whose `probability` no potentials reproduce; the other cells imply `forced`."""

    values: Mapping[str, str]
    probability: Value
    forced: Value | None = None


def assign_factors_to_cliques(
    factors: Iterable[Factor],
    cliques: Sequence[Clique],
    list_rows: Callable[[Clique], Iterable[tuple[str, ...]]],
) -> list[Potential] | None:
    """Return potentials that multiply each of `factors` into the first clique that covers it.

    `list_rows` gives the rows of a clique that have positive probability. The result is None if no
    clique covers some factor.
    """
    cliques_by_variable: dict[str, list[Clique]] = {}
    for clique in cliques:
        for name in clique:
            cliques_by_variable.setdefault(name, []).append(clique)
    factors_by_clique: dict[Clique, list[Factor]] = {clique: [] for clique in cliques}
    for factor in factors:
        covering_cliques = [
            clique
            for clique in cliques_by_variable[factor.variable]
            if set(factor.parents) <= {*clique}
        ]
        if not covering_cliques:
            return None
        factors_by_clique[covering_cliques[0]].append(factor)
    potentials = []
    for clique, clique_factors in factors_by_clique.items():
        cells = {row: dict(zip(clique, row, strict=True)) for row in list_rows(clique)}
        rows = {
            row: prod(factor.get_entry(cell) for factor in clique_factors)
            for row, cell in cells.items()
        }
        potentials.append(Potential(clique, rows))
    return potentials


def compute_joint_potentials(
    joint: JointWeights, cliques: Sequence[Clique]
) -> list[Potential] | FactorisationViolation:
    """Return potentials for `joint` on the `cliques` of an I-map, or a cell that excludes any."""
    masks = [joint.layout.get_mask(clique) for clique in cliques]
    if joint.is_positive:
        values = _solve_hammersley_clifford(joint, masks)
    elif (row := _find_unexplained_zero(joint, masks)) is not None:
        return FactorisationViolation(joint.layout.decode_row(row, joint.layout.states), 0)
    elif isinstance(solution := _solve_log_linear_system(joint, masks), FactorisationViolation):
        return solution
    else:
        values = solution
    return [
        Potential(
            clique,
            {
                tuple(joint.layout.decode_row(part, clique).values()): values.get((index, part), 1)
                for part in joint.compute_marginal(mask)
            },
        )
        for index, (clique, mask) in enumerate(zip(cliques, masks, strict=True))
    ]


def _solve_hammersley_clifford(joint: JointWeights, masks: Sequence[int]) -> dict[Unknown, Value]:
    """Return the Hammersley-Clifford potentials of the positive table `joint`.

    Each is the probability over the earlier potentials, with all other variables at a reference
    row.
    """
    reference_row = next(iter(joint.weights))
    values: dict[Unknown, Value] = {}
    for index, mask in enumerate(masks):
        for part in joint.compute_marginal(mask):
            row = reference_row & ~mask | part
            earlier_product = prod(
                values[earlier_index, row & masks[earlier_index]] for earlier_index in range(index)
            )
            values[index, part] = divide_values(joint.weights[row], joint.total * earlier_product)
    return values


def _find_unexplained_zero(joint: JointWeights, masks: Sequence[int]) -> int | None:
    """Return a row of probability zero that is positive in every clique marginal, or None."""
    steps: list[tuple[int, dict[int, list[int]]]] = []
    covered = 0
    for mask in masks:
        continuations: dict[int, list[int]] = {}
        for part in joint.compute_marginal(mask):
            continuations.setdefault(part & covered, []).append(part)
        steps.append((mask & covered, continuations))
        covered |= mask
    pending = [(0, 0)]
    while pending:
        check_deadline()
        depth, row = pending.pop()
        if depth < len(steps):
            shared, continuations = steps[depth]
            pending += [(depth + 1, row | part) for part in continuations.get(row & shared, ())]
        elif row not in joint.weights:
            return row
    return None


def _solve_log_linear_system(
    joint: JointWeights, masks: Sequence[int]
) -> dict[Unknown, Value] | FactorisationViolation:
    """Solve the equations ∏ unknown^exponent = value by Gaussian elimination on the exponents."""
    pivots: list[tuple[Unknown, dict[Unknown, int], Value]] = []
    for row, weight in joint.weights.items():
        check_deadline()
        exponents = {(index, row & mask): 1 for index, mask in enumerate(masks)}
        value = probability = divide_values(weight, joint.total)
        degree = 1
        for pivot, pivot_exponents, pivot_value in pivots:
            if multiplier := exponents.get(pivot):
                scale = pivot_exponents[pivot]
                combined_exponents = {
                    u: scale * exponents.get(u, 0) - multiplier * pivot_exponents.get(u, 0)
                    for u in exponents | pivot_exponents
                }
                exponents = {
                    unknown: exponent
                    for unknown, exponent in combined_exponents.items()
                    if exponent
                }
                value, degree = (
                    compute_power(value, scale) * compute_power(pivot_value, -multiplier),
                    degree * scale,
                )
        if exponents:
            pivots.append((min(exponents, key=lambda u: abs(exponents[u])), exponents, value))
        elif value != 1:
            forced = divide_values(probability, _compute_root(value, degree))
            return FactorisationViolation(
                joint.layout.decode_row(row, joint.layout.states), probability, forced
            )
    values: dict[Unknown, Value] = {}
    for pivot, exponents, value in reversed(pivots):
        known_product = prod(
            compute_power(values[u], exponent) for u, exponent in exponents.items() if u in values
        )
        values[pivot] = _compute_root(divide_values(value, known_product), exponents[pivot])
    return values


def _compute_root(value: Value, degree: int) -> Value:
    """Return the positive root of `value` of this `degree`, as a float if it is irrational."""
    if abs(degree) == 1:
        return compute_power(value, degree)
    if not isinstance(value, (int, float, Fraction)):
        raise LimitError("The potentials require roots of symbols. Substitute numbers for them.")
    numerator, denominator = (exp(log(part) / degree) for part in value.as_integer_ratio())
    candidate = Fraction(numerator / denominator).limit_denominator()
    return candidate if candidate**degree == value else numerator / denominator

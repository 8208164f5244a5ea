"""Means, covariances and partial covariances of a linear Gaussian network.

For x = c + Wx + e with noise covariance S, the covariance is (I − W)⁻¹ S (I − W)⁻ᵀ, so one column
takes a sweep up the graph and a sweep down. X ⊥ Y | Z holds when the partial covariances
Σ_XY − Σ_XZ Σ_ZZ⁻¹ Σ_ZY are all zero. Bareiss's elimination finds them without fractions: each is a
minor over det Σ_ZZ, and every division on the way is exact.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched
from typing import Literal, NamedTuple, cast

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names
from semigraphoid.core.statement import Statement
from semigraphoid.distributions.algebra.modular import PRIME, convert_to_residues
from semigraphoid.distributions.algebra.scalars import Value, clear_denominators, divide_values
from semigraphoid.distributions.linear.equation import Equation

_MAX_CACHED_COVARIANCE_COUNT = 1_000_000
# The fraction of the variables in a condition from which elimination in a precision matrix, whose
# entries are far shorter than those of its inverse, is cheaper.
_MIN_CONDITION_FRACTION_FOR_PRECISION = 0.25

type MatrixKind = Literal["covariance", "precision"]


class ExactMatrix(NamedTuple):
    """A symmetric matrix with one row and column for each of `names`."""

    kind: MatrixKind
    names: list[str]
    rows: list[list[Value]]


@dataclass(frozen=True)
class PartialCovariances:
    """Covariances given a condition, as numerators over one denominator."""

    numerators: list[list[Value]]
    denominator: Value

    def get_entry(self, row: int, column: int) -> Value:
        """Return the partial covariance at `row` and `column`."""
        return divide_values(self.numerators[row][column], self.denominator)


class Moments:
    """The means and covariances of topologically sorted `equations`, exact or modulo a prime."""

    def __init__(self, equations: Sequence[Equation], modular: bool = False) -> None:
        self.equations, self.modular = equations, modular
        self._columns: dict[str, dict[str, Value]] = {}
        self._neighbours_by_name: dict[str, Names] = {}

    @cached_property
    def means(self) -> dict[str, Value]:
        """The mean of each variable."""
        return self._propagate_forward({e.variable: e.intercept for e in self.equations})

    def compute_covariance_column(self, name: str) -> dict[str, Value]:
        """Return the covariance of each variable with the variable `name`."""
        if name not in self._columns:
            if len(self._columns) * len(self.equations) > _MAX_CACHED_COVARIANCE_COUNT:
                self._columns.clear()
            self._columns[name] = self._propagate_forward(self._compute_noise_covariances(name))
        return self._columns[name]

    def restrict_to_ancestors(self, names: Sequence[str]) -> Moments:
        """Return the moments of the ancestral set of `names`."""
        ancestors = set(names)
        for equation in reversed(self.equations):
            if equation.variable in ancestors:
                ancestors.update(equation.coefficients)
        return Moments([equation for equation in self.equations if equation.variable in ancestors])

    def compute_partial_covariances(
        self, x: Sequence[str], y: Sequence[str], given: Sequence[str]
    ) -> PartialCovariances:
        """Return the partial covariances of `x` with `y` given `given`, by Bareiss elimination."""
        rows = [*given, *x]
        columns = [self.compute_covariance_column(name) for name in (*given, *y)]
        matrix = [[column[name] for column in columns] for name in rows]
        return _compute_schur_complement(matrix, len(given))

    def find_precision_neighbours(self, name: str) -> Names:
        """Return the other variables whose entry in the precision row of `name` is not zero."""
        if name not in self._neighbours_by_name:
            check_deadline()
            modular = self._modular_moments
            residues = modular._compute_precision_residues(name) if modular else {}
            self._neighbours_by_name[name] = frozenset(
                other
                for other, terms in self._list_precision_terms(name).items()
                if residues.get(other) or sum(divide_values(a * b, v) for a, b, v in terms)
            ) - {name}
        return self._neighbours_by_name[name]

    def _list_precision_terms(self, name: str) -> dict[str, list[tuple[Value, Value, Value]]]:
        """Return the terms (a, b, v), for a·b/v, of the row of `name` in (I − W)ᵀ S⁻¹ (I − W)."""
        terms = defaultdict(list)
        for equation in self.equations:
            if name == equation.variable or name in equation.coefficients:
                weights = {equation.variable: -1, **equation.coefficients}
                for other, weight in weights.items():
                    terms[other].append((weights[name], weight, equation.variance))
        return terms

    @cached_property
    def _inverse_by_variance(self) -> dict[Value, int] | None:
        """The inverse of each noise variance modulo the prime, or None if one is zero."""
        variances = [cast("int", equation.variance) for equation in self.equations]
        return {v: pow(v, -1, PRIME) for v in variances} if all(variances) else None

    def _compute_precision_residues(self, name: str) -> dict[str, Value]:
        """Return the precision row of `name` modulo the prime; empty if a variance is zero."""
        if (inverses := self._inverse_by_variance) is None:
            return {}
        return {
            other: _reduce_modulo_prime(sum(a * b * inverses[v] for a, b, v in terms))
            for other, terms in self._list_precision_terms(name).items()
        }

    def is_dependent_modulo_prime(self, statement: Statement) -> bool:
        """Return whether a minor is nonzero modulo a prime, which refutes `statement` quickly."""
        if self._modular_moments is None:
            return False
        given = list(statement.given)
        columns = [
            self._modular_moments.compute_covariance_column(name) for name in (*given, *statement.y)
        ]
        matrix = [[column[name] for column in columns] for name in (*given, *statement.x)]
        for _ in given:
            check_deadline()
            (pivot, *pivot_row), *remaining_rows = matrix
            if not pivot:
                return False
            matrix = [
                [
                    _reduce_modulo_prime(pivot * entry - first * pivot_entry)
                    for entry, pivot_entry in zip(row, pivot_row, strict=True)
                ]
                for first, *row in remaining_rows
            ]
        return any(map(any, matrix))

    def compute_modular_covariances(self, names: Sequence[str]) -> list[list[int]] | None:
        """Return the covariance matrix of `names` modulo the prime, or None if it has none."""
        if self._modular_moments is None:
            return None
        columns = map(self._modular_moments.compute_covariance_column, names)
        return [[cast("int", column[name]) for name in names] for column in columns]

    @cached_property
    def _modular_moments(self) -> Moments | None:
        """The equations modulo the prime, unless they hold symbols or it divides a denominator."""
        equations = []
        for equation in self.equations:
            if (residues := convert_to_residues(equation.parameters)) is None:
                return None
            equations.append(equation.replace_parameters(residues))
        return Moments(equations, modular=True)

    def compute_regression(self, variable: str, parents: Sequence[str]) -> Equation:
        """Return the linear regression of `variable` on `parents`."""
        coefficients = {}
        for parent in parents:
            others = [other for other in parents if other != parent]
            coefficients[parent] = divide_values(
                *self.compute_partial_covariances([parent], [variable, parent], others).numerators[
                    0
                ]
            )
        intercept = self.means[variable] - sum(w * self.means[p] for p, w in coefficients.items())
        variance = self.compute_partial_covariances([variable], [variable], parents).get_entry(0, 0)
        return Equation(variable, intercept, coefficients, variance)

    def _compute_noise_covariances(self, name: str) -> dict[str, Value]:
        """Return the covariance of the variable `name` with the noise of each of its ancestors."""
        effects: dict[str, Value] = {name: 1}
        for equation in reversed(self.equations):
            if effect := effects.get(equation.variable):
                effect = _reduce_modulo_prime(effect) if self.modular else effect
                for parent, weight in equation.coefficients.items():
                    effects[parent] = effects.get(parent, 0) + effect * weight
                effects[equation.variable] = effect * equation.variance
        return effects

    def _propagate_forward(self, sources: dict[str, Value]) -> dict[str, Value]:
        check_deadline()
        totals: dict[str, Value] = {}
        for equation in self.equations:
            total = sources.get(equation.variable, 0)
            for parent, weight in equation.coefficients.items():
                total += weight * totals[parent]
            totals[equation.variable] = _reduce_modulo_prime(total) if self.modular else total
        return totals


class MatrixMoments(Moments):
    """The moments of `equations` that were derived from `matrix`, whose entries are shorter."""

    def __init__(self, equations: Sequence[Equation], matrix: ExactMatrix) -> None:
        super().__init__(equations)
        self._kind = matrix.kind
        self._row_by_name = {
            name: dict(zip(matrix.names, row, strict=True))
            for name, row in zip(matrix.names, matrix.rows, strict=True)
        }

    def compute_covariance_column(self, name: str) -> dict[str, Value]:
        if self._kind == "covariance":
            return self._row_by_name[name]
        return super().compute_covariance_column(name)

    def compute_partial_covariances(
        self, x: Sequence[str], y: Sequence[str], given: Sequence[str]
    ) -> PartialCovariances:
        rows = self._row_by_name
        is_small_condition = len(given) < _MIN_CONDITION_FRACTION_FOR_PRECISION * len(rows)
        if self._kind == "covariance" or is_small_condition:
            return super().compute_partial_covariances(x, y, given)
        # With K the precision outside `given`, the complement of K in [K I; −I 0] is K⁻¹.
        names = [name for name in rows if name not in given]
        matrix = [[*(rows[a][b] for b in names), *(int(a == b) for b in y)] for a in names]
        matrix += ([*(-int(a == b) for b in names), *[0] * len(y)] for a in x)
        return _compute_schur_complement(matrix, len(names))


def _compute_schur_complement(rows: list[list[Value]], pivot_count: int) -> PartialCovariances:
    """Return the complement of the leading `pivot_count` rows and columns, by Bareiss's method."""
    entries, scale = clear_denominators([entry for row in rows for entry in row])
    matrix = list(map(list, batched(entries, len(rows[0]), strict=True)))
    previous: Value = 1
    for _ in range(pivot_count):
        check_deadline()
        (pivot, *pivot_row), *remaining_rows = matrix
        matrix = [
            [
                (pivot * entry - first * pivot_entry) // previous
                for entry, pivot_entry in zip(row, pivot_row, strict=True)
            ]
            for first, *row in remaining_rows
        ]
        previous = pivot
    return PartialCovariances(matrix, previous * scale)


def _reduce_modulo_prime(value: Value) -> Value:
    return value % PRIME if isinstance(value, int) else value

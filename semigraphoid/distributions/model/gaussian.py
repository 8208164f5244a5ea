"""A linear Gaussian network: each variable is a weighted sum of its parents, plus noise."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from typing import Any, cast

lazy from networkx import is_forest

from semigraphoid.core.errors import InputError, LimitError, require_known_names
from semigraphoid.core.expression import Expression
from semigraphoid.core.limits import suppress_size_limit_error
from semigraphoid.core.names import Pair, iter_names, quote_name, sort_names
from semigraphoid.core.rules import COMPOSITIONAL_GRAPHOID, Axioms, InferenceRule, Rule
from semigraphoid.core.statement import Determination, Statement
from semigraphoid.distributions.algebra.evaluation import evaluate_weights
from semigraphoid.distributions.algebra.floats import convert_to_fraction
from semigraphoid.distributions.algebra.polynomial_systems import ParameterConstraints
from semigraphoid.distributions.algebra.scalars import (
    Value,
    format_scalar,
    is_negative,
    is_symbolic,
)
from semigraphoid.distributions.linear.equation import Equation, build_equations
from semigraphoid.distributions.linear.moments import (
    ExactMatrix,
    MatrixKind,
    MatrixMoments,
    Moments,
    PartialCovariances,
)
from semigraphoid.distributions.model.directed import DirectedDistribution, build_dag
from semigraphoid.distributions.results.explanations import CovarianceExplanation
from semigraphoid.distributions.results.queries import Covariance
from semigraphoid.distributions.validation import require_distinct
from semigraphoid.document import Document, Figure, ItemList, Paragraph, format_count
from semigraphoid.model import Explanation
from semigraphoid.util.arguments import explain_wrong_arguments
lazy from semigraphoid.distributions.linear.matrices import MatrixLike, convert_matrix, read_matrix
lazy from semigraphoid.distributions.linear.potentials import compute_gaussian_potentials
lazy from semigraphoid.distributions.linear.principal_minors import compute_principal_minors
lazy from semigraphoid.distributions.linear.rounding_bound import RoundingBound
lazy from semigraphoid.distributions.model.unfaithfulness import SetFunction
lazy from semigraphoid.distributions.results.determination import GaussianDetermination
lazy from semigraphoid.distributions.results.factorisation import Factorisation
lazy from semigraphoid.distributions.results.factors import (
    encode_factor,
    format_equation,
    format_equation_script,
)
lazy from semigraphoid.graphs.model import Graph
lazy from semigraphoid.graphs.results.factorisation import Term
lazy from semigraphoid.kernel.instances import RuleInstance
lazy from semigraphoid.model.containment import find_containment_violation
lazy from semigraphoid.model.results.blanket import Blanket

__all__ = ["Equation", "Gaussian"]

MAX_COVARIANCE_VARIABLE_COUNT = 2_000
MAX_VARIABLES_FOR_FAITHFULNESS_SEARCH = 14


class Gaussian(DirectedDistribution):
    """A linear Gaussian network. Pass `exact=False` for floats that were fitted."""

    _matrix: ExactMatrix | None = None
    _rounding_bound: RoundingBound | None = None

    @explain_wrong_arguments
    def __init__(self, equations: Iterable[Equation], exact: bool = True) -> None:
        equations = list(equations)
        if not equations:
            raise InputError("A gaussian needs at least one variable.")
        require_distinct((equation.variable for equation in equations), "{} has two equations.")
        parents = {equation.variable: equation.coefficients for equation in equations}
        require_known_names((parent for others in parents.values() for parent in others), parents)
        self.graph = build_dag(parents)
        self.exact = exact
        if exact:
            values = iter(evaluate_weights(number for e in equations for number in e.parameters))
            equations = [e.replace_parameters(islice(values, len(e.parameters))) for e in equations]
        for equation in equations:
            if not equation.variance or is_negative(equation.variance):
                raise InputError(
                    f"The noise variance of {quote_name(equation.variable)} must be positive, "
                    f"not {format_scalar(equation.variance)}."
                )
        self.equations = tuple(equations)

    @classmethod
    @explain_wrong_arguments
    def written(
        cls,
        variables: Iterable[str],
        equations: Mapping[str, Expression | str] | Iterable[tuple[str, Expression | str]] = (),
    ) -> Gaussian:
        """A network from the right sides of its equations. A name that is not listed is a symbol.

        >>> paths = Gaussian.written(["X", "Z", "Y"], {"Z": "b*X", "Y": "a*X + c*Z"})
        >>> print(paths.when("X ⊥ Y"))
        X ⊥ Y holds exactly when a + b*c = 0.
        """
        names = list(iter_names(variables))
        pairs = equations.items() if isinstance(equations, Mapping) else equations
        return cls(build_equations(names, pairs))

    @classmethod
    def from_covariance(cls, variables: Iterable[str], matrix: MatrixLike) -> Gaussian:
        """The zero-mean Gaussian with this covariance `matrix`: lists of rows, an array or a frame.

        Each variable is regressed on those before it. Typed floats are exact. Computed ones, as
        from `numpy.linalg.inv`, are cleared of rounding error, and a statement that only such an
        error could refute raises `InputError`.

        >>> chain = Gaussian.from_covariance(["X", "Y", "Z"], [[3, 2, 1], [2, 4, 2], [1, 2, 3]])
        >>> bool(chain.holds("X ⊥ Z | Y"))
        True
        """
        return cls.from_matrix(variables, matrix, "covariance")

    @classmethod
    def from_precision(cls, variables: Iterable[str], matrix: MatrixLike) -> Gaussian:
        """As `from_covariance`, for the inverse of the covariance matrix."""
        return cls.from_matrix(variables, matrix, "precision")

    @classmethod
    def from_matrix(
        cls, variables: Iterable[str], matrix: MatrixLike, kind: MatrixKind
    ) -> Gaussian:
        """Return `from_covariance` or `from_precision`, according to `kind`."""
        exact_matrix, rounding_bound = read_matrix(variables, matrix, kind)
        model = cls(convert_matrix(exact_matrix))
        model._matrix, model._rounding_bound = exact_matrix, rounding_bound
        return model

    @property
    def has_derived_graph(self) -> bool:
        """Whether `graph` comes from the order of a matrix's variables, and not from the user."""
        return self._matrix is not None

    @cached_property
    def faithfulness_check(self) -> tuple[Statement | None, bool]:
        """An independence that `graph` lacks or None, and whether the search was exhaustive.

        Beyond a few variables, only the zeros of the covariance and precision matrices are tested.
        """
        if self.faithful:
            return None, True
        if len(self.variables) <= MAX_VARIABLES_FOR_FAITHFULNESS_SEARCH:
            with suppress_size_limit_error():
                return find_containment_violation(self, self.graph), True
        statements = (
            Statement(x=a, y=b, given=given)
            for a, b in self.graph.arcs
            for given in ((), self.variable_set - {a, b})
        )
        return next(filter(self.satisfies, statements), None), False

    def justify(self, statement: Statement) -> Explanation:
        if self._matrix and not statement.trivial and self.satisfies(statement):
            return CovarianceExplanation(
                statement, True, statement, self.symbolic, is_from_matrix=True
            )
        return super().justify(statement)

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(self._equation_by_name)

    @property
    def known_axioms(self) -> Axioms:
        return COMPOSITIONAL_GRAPHOID

    @explain_wrong_arguments
    def blanket(self, variable: str) -> Blanket:
        if not self.exact:
            return super().blanket(variable)
        require_known_names([variable], self.variable_set)
        members = self.moments.find_precision_neighbours(variable)
        if self._rounding_bound:
            for member in sort_names(members):
                others = self.variable_set - {variable, member}
                self._require_dependent_pair(Statement(x=variable, y=member, given=others))
        return Blanket(self, variable, members)

    def find_rule_violation(self, rule: InferenceRule) -> RuleInstance | None:
        # Conditioning on one variable subtracts a matrix of rank one from the covariances.
        if rule in (Rule.WEAK_TRANSITIVITY, Rule.BINARY_WEAK_TRANSITIVITY):
            return None
        return super().find_rule_violation(rule)

    @cached_property
    def faithful(self) -> bool:
        """Whether no paths can cancel: the graph is a forest, or each weight has its own symbol."""
        weights = [w for equation in self.equations for w in equation.coefficients.values()]
        coefficient_symbols = [
            w.free_symbols[0] for w in weights if is_symbolic(w) and len(w.free_symbols) == 1
        ]
        variances = (equation.variance for equation in self.equations)
        variance_symbols = [
            name for value in variances if is_symbolic(value) for name in value.free_symbols
        ]
        if len(set(coefficient_symbols).difference(variance_symbols)) == len(weights):
            return True
        if not (all(weights) and is_forest(self.graph.to_networkx())):
            return False
        return self._rounding_bound is None or all(
            self._rounding_bound.find_dependent_pair(Statement(x=parent, y=child))
            for parent, child in self.graph.arcs
        )

    def justify_determination(self, function: Determination) -> GaussianDetermination:
        return GaussianDetermination(function, False)

    def covariance(self) -> Covariance:
        names = self.variables
        if len(names) > MAX_COVARIANCE_VARIABLE_COUNT:
            raise LimitError(
                f"`covariance` supports at most {MAX_COVARIANCE_VARIABLE_COUNT:,} variables; "
                f"the model has {len(names):,}."
            )
        columns = map(self.moments.compute_covariance_column, names)
        rows = [self._match_precision(map(column.__getitem__, names)) for column in columns]
        return Covariance(
            names, rows, self._match_precision(map(self.moments.means.__getitem__, names))
        )

    def compute_conditional(self, variable: str, parents: Sequence[str]) -> Equation:
        """Return the linear regression of `variable` on `parents`."""
        require_known_names([variable, *parents], self.variable_set)
        if set((equation := self._equation_by_name[variable]).coefficients) == set(parents):
            return equation
        regression = self.moments.restrict_to_ancestors([variable, *parents]).compute_regression(
            variable, parents
        )
        return regression.replace_parameters(self._match_precision(regression.parameters))

    def _factorise_over_dag(self, families: Sequence[Term]) -> Factorisation:
        regressions = [self.compute_conditional(term.variables[0], term.given) for term in families]
        return Factorisation(families, regressions)

    def _factorise_over_cliques(self, terms: Sequence[Term], graph: Graph) -> Factorisation:
        cliques = [term.variables for term in terms]
        return Factorisation(terms, compute_gaussian_potentials(self.equations, cliques))

    def _match_precision(self, values: Iterable[Value]) -> list[Value]:
        """Return `values`, converted to floats unless the network is exact."""
        return list(values if self.exact else map(float, values))

    @cached_property
    def _equation_by_name(self) -> dict[str, Equation]:
        return {equation.variable: equation for equation in self.equations}

    @cached_property
    def moments(self) -> Moments:
        """The means and covariances, which are computed on demand."""
        equations = [self._equation_by_name[name] for name in self.graph.topological_order]
        if self._matrix and not self.symbolic:
            return MatrixMoments(equations, self._matrix)
        return Moments(equations)

    def _map_parameters(self, transform: Callable[[Value], Value]) -> Gaussian:
        return Gaussian(e.replace_parameters(map(transform, e.parameters)) for e in self.equations)

    @cached_property
    def _exact_moments(self) -> Moments:
        """`moments`, with fitted numbers taken as exact."""
        if self.exact:
            return self.moments
        return Moments(
            [
                equation.replace_parameters(
                    convert_to_fraction(float(n)) for n in equation.parameters
                )
                for equation in self.moments.equations
            ]
        )

    def _iter_set_functions(self, names: Sequence[str]) -> Iterator[SetFunction]:
        # Exact minors miss the statements that rounding error leaves undecided.
        self._require_decidable()
        matrix = self._exact_moments.compute_modular_covariances(names)
        if matrix is not None and (minors := compute_principal_minors(matrix)) is not None:
            yield minors

    def _require_decidable(self) -> None:
        """Raise `InputError` if a probe finds a statement that rounding error leaves undecided."""
        if self._rounding_bound and not self.faithful:
            for statement in self._rounding_bound.iter_near_independences():
                self.satisfies(statement)

    def _require_dependent_pair(self, statement: Statement) -> Pair | None:
        """Raise `InputError` if `statement`, which fails exactly, may fail by rounding error.

        Return a dependent pair of its variables, or None if any nonzero covariance gives one.
        """
        if (bound := self._rounding_bound) is None:
            return None
        if (pair := bound.find_dependent_pair(statement)) or self.faithful:
            return pair
        partial = self._compute_partial_covariances(statement)
        sides = enumerate(sort_names(statement.x)), enumerate(sort_names(statement.y))
        for (row, x), (column, y) in product(*sides):
            covariance = cast("Fraction", partial.get_entry(row, column))
            if bound.exceeds_error((x, y), statement.given, covariance):
                return x, y
        raise InputError(
            f"The matrix has rounded floats, which cannot decide {statement}: its partial "
            "covariances are within the rounding error. "
            "Pass Fractions or strings, or the equations to `Gaussian.written`."
        )

    def _holds_numerically(self, statement: Statement) -> bool:
        if self._rounding_bound and self._rounding_bound.find_dependent_pair(statement):
            return False
        if not (holds := self._holds_exactly(statement)):
            self._require_dependent_pair(statement)
        return holds

    def _holds_exactly(self, statement: Statement) -> bool:
        side, other_side = sorted((statement.x, statement.y), key=len)
        find_neighbours, scope = self._exact_moments.find_precision_neighbours, statement.variables
        if all(find_neighbours(name) <= scope for name in side):
            # The statement covers the blanket of `side`, so the precision matrix decides it.
            return all(other_side.isdisjoint(find_neighbours(name)) for name in side)
        tested = self._reduce_statement(statement)
        if self._exact_moments.is_dependent_modulo_prime(tested):
            return False
        return not any(map(any, self._compute_partial_covariances(tested).numerators))

    def _compute_partial_covariances(self, statement: Statement) -> PartialCovariances:
        moments = self._exact_moments
        # With symbols or 17-digit weights, the covariances of other descendants can be huge.
        if self.symbolic or not self.exact:
            moments = moments.restrict_to_ancestors(list(statement.variables))
        return moments.compute_partial_covariances(
            sort_names(statement.x), sort_names(statement.y), sort_names(statement.given)
        )

    def _explain_numerically(self, statement: Statement) -> CovarianceExplanation:
        tested = self._reduce_statement(statement)
        partial = self._compute_partial_covariances(tested)
        pair = self._require_dependent_pair(tested) if any(map(any, partial.numerators)) else None
        for row, x in enumerate(sort_names(tested.x)):
            for column, y in enumerate(sort_names(tested.y)):
                if pair in (None, (x, y)) and (value := partial.get_entry(row, column)):
                    # A covariance below the range of a float must not print as zero.
                    value = self._match_precision([value])[0] or value
                    return CovarianceExplanation(
                        statement, False, tested, self.symbolic, (x, y), value
                    )
        return CovarianceExplanation(statement, True, tested, self.symbolic)

    def _compute_conditions(self, statement: Statement) -> tuple[list[Value], ParameterConstraints]:
        tested = self._reduce_statement(statement)
        partial = self._compute_partial_covariances(tested)
        moments = self.moments.restrict_to_ancestors(list(tested.variables))
        variances = [
            moments.compute_covariance_column(name)[name] for name in sort_names(tested.variables)
        ]
        return [entry for row in partial.numerators for entry in row], ParameterConstraints(
            defined=list(self._iter_parameters()),
            positive=[equation.variance for equation in self.equations],
            nonzero=[partial.denominator, *variances],
        )

    def _iter_parameters(self) -> Iterable[Value]:
        return (number for equation in self.equations for number in equation.parameters)

    def _format_script(self, name: str) -> tuple[str, Iterable[str]]:
        # A script has only exact numbers, which would refute an undecided statement.
        self._require_decidable()
        head = f"gaussian {name} ({', '.join(map(quote_name, self.variables))})"
        return head, map(format_equation_script, self.equations)

    def to_json(self) -> dict[str, Any]:
        return {equation.variable: encode_factor(equation) for equation in self.equations}

    def document(self) -> Document:
        size, numbers = (
            format_count(len(self.equations), "variable"),
            "exact" if self.exact else "rounded",
        )
        return [
            Paragraph(f"A linear Gaussian network of {size}, with {numbers} numbers:"),
            ItemList(list(map(format_equation, self.equations))),
            Figure(self.graph, illustration=True),
        ]

"""The base classes of distributions. A query that a subclass does not support is an error."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from semigraphoid.answers.answer import Answer
from semigraphoid.core.errors import InputError, require_known_names
from semigraphoid.core.event import And, Event
from semigraphoid.core.names import NamesLike, quote_name, sort_names, to_name_tuple
from semigraphoid.core.statement import Determination, Statement
from semigraphoid.distributions.algebra.polynomial_systems import ParameterConstraints
from semigraphoid.distributions.algebra.scalars import Value, is_symbolic
from semigraphoid.distributions.discrete.events import CERTAIN, EventLike, resolve_event
from semigraphoid.distributions.results.queries import (
    Conditions,
    Covariance,
    EventIndependence,
    Probability,
)
from semigraphoid.distributions.validation import require_distinct
from semigraphoid.model import Model
from semigraphoid.util.arguments import explain_wrong_arguments, require_ordered
from semigraphoid.util.caching import CacheFreePickling
lazy from semigraphoid.distributions.algebra.polynomial_conditions import simplify_conditions
lazy from semigraphoid.distributions.discrete.conditioning import (
    compute_conditional_rows,
    validate_table_variables,
)
lazy from semigraphoid.distributions.discrete.expansions import EventSum
lazy from semigraphoid.distributions.discrete.factor import Factor
lazy from semigraphoid.distributions.discrete.joint_weights import JointWeights
lazy from semigraphoid.distributions.discrete.potentials import (
    FactorisationViolation,
    assign_factors_to_cliques,
    compute_joint_potentials,
)
lazy from semigraphoid.distributions.results.conditional_table import ConditionalTable
lazy from semigraphoid.distributions.results.determination import DiscreteDetermination
lazy from semigraphoid.distributions.results.factorisation import Factorisation
lazy from semigraphoid.graphs.model import Graph
lazy from semigraphoid.graphs.results.factorisation import Term
lazy from semigraphoid.model.containment import find_containment_violation, require_same_variables

_NO_EVENTS_MESSAGE = (
    "A gaussian has no events of the form A = 1, since each has probability zero. "
    "Ask `covariance`, or put the condition in a statement: `holds X ⊥ Y | Z`."
)


class Distribution(Model, Answer, CacheFreePickling):
    """A joint distribution. It is a model, and the answer of `show`."""

    exact: bool = True
    """False if the numbers are floats that were loaded or fitted."""

    @property
    def is_distribution(self) -> bool:
        return True

    @property
    def answer(self) -> object:
        return self

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """Return the distribution as `--format json` prints it."""

    @cached_property
    def symbolic(self) -> bool:
        """Whether any number holds a symbol."""
        return any(map(is_symbolic, self._iter_parameters()))

    def probability(
        self, event: EventLike, given: EventLike | None = None, do: EventLike | None = None
    ) -> Probability:
        """P(event | given, do(…)). An event is text, "A = 1 or B", or a mapping of values."""
        raise InputError(_NO_EVENTS_MESSAGE)

    @explain_wrong_arguments
    def distribution(
        self, variables: NamesLike, given: NamesLike = (), event: EventLike | None = None
    ) -> ConditionalTable:
        """The table P(variables | given, event), as `rows` from values to probabilities."""
        raise InputError("A gaussian has no table of probabilities. Ask `covariance`.")

    def independent(
        self, first: EventLike, second: EventLike, given: EventLike | None = None
    ) -> EventIndependence:
        """Whether two events are independent, with both sides of the equation."""
        raise InputError(_NO_EVENTS_MESSAGE)

    def given(self, event: EventLike) -> Distribution:
        """The distribution conditioned on an event. It keeps all variables."""
        raise InputError(_NO_EVENTS_MESSAGE)

    def covariance(self) -> Covariance:
        """The covariance matrix of a Gaussian network."""
        raise InputError("Only a gaussian has a covariance matrix; here the values are labels.")

    def when(self, statement: Statement | str) -> Conditions:
        """Polynomials in the symbols that all vanish exactly when the statement holds."""
        statement = self._validate_statement(statement)
        self._require_exact("`when` needs exact numbers or symbols", "Ask `holds` instead")
        if self.holds(statement):
            return Conditions(statement, [])
        if not self.symbolic:
            return Conditions(statement, [[]])
        polynomials, constraints = self._compute_conditions(statement)
        return Conditions(statement, simplify_conditions(polynomials, constraints), constraints)

    @explain_wrong_arguments
    def factorise(self, graph: Graph) -> Factorisation:
        """The conditional distributions for a DAG, or clique potentials for an undirected graph."""
        terms = graph.factorise().factors
        require_same_variables(graph, self)
        if (statement := find_containment_violation(graph, self)) is not None:
            return Factorisation(terms, (), self.justify(statement))
        if graph.kind.is_directed:
            return self._factorise_over_dag(terms)
        return self._factorise_over_cliques(terms, graph)

    def format_definition(self, name: str) -> str:
        """Return the script text that defines this distribution exactly, under `name`."""
        self._require_exact(
            f"A script would make the numbers of {quote_name(name)} exact",
            "Save a discrete network as a .bif file, or load or fit it again",
        )
        head, lines = self._format_script(quote_name(name))
        return "\n".join([f"{head} {{", *(f"  {line}" for line in lines), "}"])

    # Hooks that a subclass implements, besides those of Model

    @abstractmethod
    def _iter_parameters(self) -> Iterable[Value]:
        """Yield the numbers that define the distribution."""

    @abstractmethod
    def _format_script(self, name: str) -> tuple[str, Iterable[str]]:
        """Return the header of a definition under `name`, and the lines between its braces."""

    @abstractmethod
    def _compute_conditions(self, statement: Statement) -> tuple[list[Value], ParameterConstraints]:
        """Return polynomials that vanish exactly when `statement` holds, and their constraints."""

    @abstractmethod
    def _factorise_over_dag(self, families: Sequence[Term]) -> Factorisation:
        """Return one conditional distribution for each of the `families` of a directed I-map."""

    @abstractmethod
    def _factorise_over_cliques(self, terms: Sequence[Term], graph: Graph) -> Factorisation:
        """Return one potential for each of the `terms` of the undirected I-map `graph`."""

    def _require_exact(self, requirement: str, advice: str) -> None:
        if not self.exact:
            raise InputError(f"{requirement}, but loaded and fitted numbers are rounded. {advice}.")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {', '.join(map(quote_name, self.variables))}>"


class DiscreteDistribution(Distribution):
    """A distribution in which each variable takes one of finitely many values."""

    states: Mapping[str, tuple[str, ...]]
    """The values of each variable."""

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(self.states)

    def probability(
        self, event: EventLike, given: EventLike | None = None, do: EventLike | None = None
    ) -> Probability:
        event, given, do = (resolve_event(part, self.states) for part in (event, given, do))
        value = self._compute_probability(event, given, do)
        return Probability(value, event, given, do, self._expand_event, self.states)

    @explain_wrong_arguments
    def distribution(
        self, variables: NamesLike, given: NamesLike = (), event: EventLike | None = None
    ) -> ConditionalTable:
        if isinstance(given, Mapping):
            raise InputError("`given` lists variables. To condition on values, pass `event`.")
        names, given_names = to_name_tuple(variables), to_name_tuple(given)
        validate_table_variables(names, given_names, self.states)
        condition = resolve_event(event, self.states)
        source = self if condition == CERTAIN else self.given(condition)
        joint = source.marginal(names + given_names)
        rows, impossible_count = compute_conditional_rows(joint, names, given_names, self.states)
        return ConditionalTable(
            names, given_names, condition, rows, impossible_count, self._expand_event
        )

    @abstractmethod
    def given(self, event: EventLike) -> DiscreteDistribution:
        """The distribution conditioned on an event. It keeps all variables."""

    def independent(
        self, first: EventLike, second: EventLike, given: EventLike | None = None
    ) -> EventIndependence:
        a, b, condition = (resolve_event(part, self.states) for part in (first, second, given))
        return self._decide_events(a, b, condition)

    def justify_determination(self, function: Determination) -> DiscreteDetermination:
        names = [*sort_names(function.given), *sort_names(function.x)]
        row_by_arguments: dict[tuple[str, ...], dict[str, str]] = {}
        for values in self.marginal(names):
            row = dict(zip(names, values, strict=True))
            if (other := row_by_arguments.setdefault(values[: len(function.given)], row)) != row:
                return DiscreteDetermination(function, False, (other, row), self.symbolic)
        rows = tuple(row_by_arguments.values())
        return DiscreteDetermination(function, True, rows, self.symbolic)

    def compute_conditional(self, variable: str, parents: Sequence[str]) -> Factor:
        """Return the conditional table P(`variable` | `parents`)."""
        joint = self.marginal([*parents, variable])
        return Factor.from_joint(variable, parents, self.states, joint)

    @explain_wrong_arguments
    def marginal(self, variables: Sequence[str]) -> dict[tuple[str, ...], Value]:
        """The probability of each combination of values of some variables, unless it is zero."""
        require_ordered(variables, "variables")
        variables = [variables] if isinstance(variables, str) else variables
        require_known_names(variables, self.states)
        require_distinct(variables, "The variable {} is listed twice.")
        return self.compute_joint(variables).compute_probabilities(variables)

    @abstractmethod
    def compute_joint(self, variables: Sequence[str]) -> JointWeights:
        """Return the joint weights of `variables`, or of a superset."""

    @abstractmethod
    def _compute_probability(self, event: Event, given: Event, do: Event) -> Value:
        """Return the value of `probability` for resolved events."""

    def _expand_event(self, event: Event, do: Event = CERTAIN) -> EventSum | None:
        """Return P(`event` | do(`do`)) as a sum, or None if it is too large to show."""
        return None

    def _compute_conditions(self, statement: Statement) -> tuple[list[Value], ParameterConstraints]:
        joint = self.compute_joint(sort_names(statement.variables))
        cells = joint.iter_failing_cells(statement)
        constraints = ParameterConstraints(
            nonnegative=list(self._iter_parameters()), nonzero=[joint.total]
        )
        return [xyz * z - xz * yz for _, xyz, z, xz, yz in cells], constraints

    def _factorise_over_dag(self, families: Sequence[Term]) -> Factorisation:
        factors = self._compute_conditionals(families)
        is_complete = not any(factor.count_missing_rows(self.states) for factor in factors)
        return Factorisation(families, factors, complete=is_complete)

    def _factorise_over_cliques(self, terms: Sequence[Term], graph: Graph) -> Factorisation:
        cliques = [term.variables for term in terms]
        factors = (
            self._compute_conditionals(graph.extension.factorise().factors)
            if graph.chordal()
            else self._get_defining_factors()
        )
        if factors and (potentials := assign_factors_to_cliques(factors, cliques, self.marginal)):
            return Factorisation(terms, potentials)
        if not self.exact:
            raise InputError(
                "With rounded numbers this needs a chordal graph: `triangulate` it first."
            )
        solution = compute_joint_potentials(self.compute_joint(self.variables), cliques)
        if isinstance(solution, FactorisationViolation):
            return Factorisation(terms, (), solution)
        return Factorisation(terms, solution)

    def _compute_conditionals(self, families: Sequence[Term]) -> Sequence[Factor]:
        return [self.compute_conditional(term.variables[0], term.given) for term in families]

    def _get_defining_factors(self) -> Sequence[Factor]:
        """Return the conditional tables that define this distribution, if it has any."""
        return ()

    def _decide_events(self, first: Event, second: Event, given: Event) -> EventIndependence:
        """Return the result of `independent` for resolved events."""
        events = (And((first, second)), first, second)
        joint, left, right = (self._compute_probability(event, given, CERTAIN) for event in events)
        holds = joint == left * right
        return EventIndependence(holds, (first, second), given, joint, (left, right))

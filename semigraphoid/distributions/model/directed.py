"""The base class of discrete and Gaussian networks, whose DAG is an I-map of them."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import chain
from random import Random

from semigraphoid.core.errors import InputError
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names, sort_names
from semigraphoid.core.rules import Axioms
from semigraphoid.core.statement import Statement
from semigraphoid.distributions.algebra.scalars import Value, is_symbolic
from semigraphoid.distributions.model.distribution import Distribution
from semigraphoid.distributions.results.explanations import (
    NumericExplanation,
    OpenPathExplanation,
    SamplePointExplanation,
    SeparationExplanation,
)
from semigraphoid.distributions.results.queries import GRAPH_SCOPE_NOTE
from semigraphoid.document import Document
from semigraphoid.graphs.model import DAG
from semigraphoid.model import Explanation, Model
lazy from semigraphoid.distributions.model.unfaithfulness import (
    SetFunction,
    iter_unfaithful_statements,
)
lazy from semigraphoid.model.rule_violations import iter_connected_samples

# The search for statements beyond the d-separations tabulates every subset of the variables.
MAX_VARIABLES_FOR_GENERATOR_SEARCH = 22
# Up to this many variables, a statement is quicker to test than to reduce.
_MAX_VARIABLES_WITHOUT_REDUCTION = 10
# With more symbols than this, a failure is shown by an example and not by expressions.
_MAX_SYMBOLS_FOR_SYMBOLIC_EVIDENCE = 20


class DirectedDistribution(Distribution):
    """A network. Its numbers decide a statement; if they are rounded, searches use its graph."""

    graph: DAG

    def get_evidence(self) -> dict[str, object]:
        return {"graph": self.graph, "exact": self.exact}

    def satisfies(self, statement: Statement) -> bool:
        if self.graph.satisfies(statement):
            return True
        return not self._fails_at_sample_point(statement) and self._holds_numerically(statement)

    def justify(self, statement: Statement) -> Explanation:
        if self.graph.satisfies(statement):
            return SeparationExplanation(statement, True, self.graph.justify(statement))
        if (
            len(self._sample_point) > _MAX_SYMBOLS_FOR_SYMBOLIC_EVIDENCE
            and self._sample_instance is not None
        ):
            failure = self._sample_instance.justify(statement)
            if not failure.holds:
                return SamplePointExplanation(statement, False, self._sample_point, failure)
        numbers = self._explain_numerically(statement)
        if self.exact:
            return numbers
        return OpenPathExplanation(statement, numbers.holds, numbers, self.graph.justify(statement))

    def _iter_samples(self) -> Iterator[list[str]]:
        # The numbers add independences mostly within families, where inference is also cheapest.
        def list_neighbours(node: str) -> list[str]:
            relatives = self.graph.parents(node), self.graph.children(node)
            return [name for names in relatives for name in sort_names(names & self.variable_set)]

        return iter_connected_samples(self.variables, list_neighbours)

    @property
    def search_model(self) -> Model:
        return self if self.exact else self.graph

    def get_caveat(self) -> Document:
        return () if self.exact else [GRAPH_SCOPE_NOTE]

    @cached_property
    def faithful(self) -> bool:
        """Whether only the d-separations are known to hold, so that no enumeration is needed."""
        return False

    @property
    def _enumerates_by_graph(self) -> bool:
        return self.has_graph_scope or self.faithful

    def get_generators(self, axioms: Axioms) -> Iterable[Statement] | None:
        return self.graph.get_generators(axioms) if self.faithful else None

    def search_generators(self, axioms: Axioms) -> Iterator[Statement] | None:
        if len(self.variables) > MAX_VARIABLES_FOR_GENERATOR_SEARCH:
            return None
        instance = self if self._sample_instance is None else self._sample_instance
        set_functions = instance._iter_set_functions(self.graph.variables)
        if (first := next(set_functions, None)) is None:
            return None
        unfaithful = iter_unfaithful_statements(
            self.graph, chain([first], set_functions), self.satisfies
        )
        generators = self.graph.get_generators(axioms)
        return None if generators is None else chain(generators, unfaithful)

    def format_search_limit(self) -> str:
        variable_count = len(self.variables)
        cause = (
            f"the model has {variable_count:,}"
            if variable_count > MAX_VARIABLES_FOR_GENERATOR_SEARCH
            else f"these {variable_count} have too many values, or rows that are missing"
        )
        return (
            "The search for independences beyond a network's graph supports up to "
            f"{MAX_VARIABLES_FOR_GENERATOR_SEARCH} variables; {cause}."
        )

    def iter_elementary_statements(self) -> Iterator[Statement]:
        return (
            self.graph.iter_elementary_statements()
            if self._enumerates_by_graph
            else super().iter_elementary_statements()
        )

    def count(self) -> int:
        return self.graph.count() if self._enumerates_by_graph else super().count()

    def iter_minimal_conditions(self, a: str, b: str) -> Iterator[Names]:
        if not self._enumerates_by_graph:
            return super().iter_minimal_conditions(a, b)
        return self.graph.iter_minimal_conditions(a, b)

    @abstractmethod
    def _iter_set_functions(self, names: Sequence[str]) -> Iterator[SetFunction]:
        """Yield set functions on `names` for `iter_unfaithful_statements`, if there are any."""

    @abstractmethod
    def _holds_numerically(self, statement: Statement) -> bool:
        """Return whether the parameters satisfy `statement`, which is no d-separation."""

    @abstractmethod
    def _explain_numerically(self, statement: Statement) -> NumericExplanation:
        """Return the result of `_holds_numerically` with its evidence."""

    @abstractmethod
    def _map_parameters(self, transform: Callable[[Value], Value]) -> DirectedDistribution:
        """Return the network with `transform` applied to each parameter."""

    def _fails_at_sample_point(self, statement: Statement) -> bool:
        """Return whether `statement` fails at `_sample_point`, which refutes it cheaply."""
        return self._sample_instance is not None and not self._sample_instance._holds_numerically(
            statement
        )

    @cached_property
    def _sample_point(self) -> dict[str, Fraction]:
        """Seeded random values of the symbols, small so that probabilities stay valid."""
        names = {
            name
            for value in self._iter_parameters()
            if is_symbolic(value)
            for name in value.ring_symbols
        }
        generator = Random(0)
        return {name: Fraction(generator.randint(1, 199), 1000) for name in sort_names(names)}

    @cached_property
    def _sample_instance(self) -> DirectedDistribution | None:
        """The network at `_sample_point`, if it is symbolic and that point is admissible."""
        if self.symbolic:
            point = self._sample_point.__getitem__
            with suppress(InputError, ZeroDivisionError):
                return self._map_parameters(lambda v: v.evaluate_at(point) if is_symbolic(v) else v)
        return None

    def _reduce_statement(self, statement: Statement) -> Statement:
        """Return an equivalent of `statement`, which is no d-separation, with fewer variables.

        If X ⊥ v | Y, Z then v may leave Y or join it. If also X ⊥ v | Z, it may leave or join Z.
        """
        if len(statement.variables) <= _MAX_VARIABLES_WITHOUT_REDUCTION:
            return statement
        x, y, z = statement.x, statement.y, statement.given
        for _ in "xy":
            for name in sort_names(y) + sort_names(z):
                check_deadline()
                if self.graph.separated(x, name, (y | z) - {name}) and (
                    name in y or self.graph.separated(x, name, z - {name})
                ):
                    y, z = y - {name}, z - {name}
            x, y = y, x
        return Statement(x=x, y=y, given=z)


def build_dag(parents: Mapping[str, Iterable[str]]) -> DAG:
    """Return the DAG in which each variable has its `parents`."""
    return DAG(
        [(p, child) for child, child_parents in parents.items() for p in child_parents],
        nodes=parents,
    )

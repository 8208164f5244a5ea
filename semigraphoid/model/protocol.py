"""The interface of an independence model, as the generic algorithms and results use it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

from semigraphoid.answers.answer import Decision
from semigraphoid.core.names import Names
from semigraphoid.core.rules import SEMIGRAPHOID, Axioms
from semigraphoid.core.statement import Statement
from semigraphoid.document import Document, Walk


@dataclass(frozen=True)
class Explanation(Decision):
    """Whether `statement` holds in a model. Subclasses add the evidence."""

    statement: Statement
    holds: bool

    @property
    def answer(self) -> bool:
        return self.holds


@dataclass(frozen=True)
class RedundantLink:
    """A `link` that an I-map does not need, `because` the given statement holds."""

    link: Walk
    because: Statement


class Backend(Protocol):
    """A solver that replaces the native decision procedures."""

    def is_derivable(self, premises: Sequence[Statement], goal: Statement, axioms: Axioms) -> bool:
        """Return whether `axioms` derive `goal` from `premises`."""

    def is_any_derivable(
        self,
        premises: Sequence[Statement],
        goals: Sequence[Statement],
        axioms: Axioms,
        variables: Sequence[str],
    ) -> bool:
        """Return whether each relation on `variables` with `premises` and `axioms` has a goal."""

    def find_containment_violation(
        self, inner: IndependenceModel, outer: IndependenceModel
    ) -> Statement | None:
        """Return a statement that holds in `inner` and fails in `outer`, or None."""


class IndependenceModel(ABC):
    """The hooks of a model. Concrete models inherit them through the facade in `model.py`."""

    @property
    @abstractmethod
    def variables(self) -> tuple[str, ...]:
        """The variables that statements may mention, in a fixed order."""

    @abstractmethod
    def satisfies(self, statement: Statement) -> bool:
        """Return whether `statement` holds. It must be non-trivial and use only `variables`."""

    @abstractmethod
    def justify(self, statement: Statement) -> Explanation:
        """Return the result of `satisfies(statement)`, with the evidence."""

    @property
    def known_axioms(self) -> Axioms:
        """The axioms under which this model's statements are known to be closed."""
        return SEMIGRAPHOID

    @property
    def is_distribution(self) -> bool:
        """Whether the model is a distribution, for which a perfect map means faithfulness."""
        return False

    @property
    def is_graph(self) -> bool:
        """Whether the model has links, and so implements `find_redundant_link`."""
        return False

    @property
    def search_model(self) -> IndependenceModel:
        """The model that listings, counts and searches range over. Its statements all hold here.

        For a loaded or fitted network this is the graph; for any other model, the model itself.
        """
        return self

    @property
    def has_graph_scope(self) -> bool:
        """Whether listings, counts and searches omit statements that hold by the numbers alone."""
        return self.search_model is not self

    def get_scope_evidence(self) -> dict[str, object]:
        """Return the `scope` key of the JSON record of a listing, count or search, if needed."""
        return {"scope": "graph"} if self.has_graph_scope else {}

    def get_caveat(self) -> Document:
        """Return the notes that qualify a listing or a map of this model."""
        return ()

    def get_generators(self, axioms: Axioms) -> Iterable[Statement] | None:
        """Return statements from which `axioms` derive the whole model, or None if unknown."""
        return None

    def search_generators(self, axioms: Axioms) -> Iterator[Statement] | None:
        """Like `get_generators`, but by a lazy search that may take exponential time."""
        return None

    def format_search_limit(self) -> str | None:
        """Return the limit at which `search_generators` gave up, if this model has that search."""
        return None

    @abstractmethod
    def iter_elementary_statements(self) -> Iterator[Statement]:
        """Yield each true statement between two single variables, one of each symmetric pair."""

    @abstractmethod
    def iter_minimal_conditions(self, a: str, b: str) -> Iterator[Names]:
        """Yield each inclusion-minimal condition under which `a` and `b` are independent."""

    def find_redundant_link(self, other: IndependenceModel) -> RedundantLink | None:
        """Return a link without which this graph is still an I-map of `other`, or None."""
        return None

    def extend_variables(self, variables: Iterable[str]) -> Self:
        """Return this model with `variables` added. Only a relation can be extended."""
        return self

    @cached_property
    def variable_set(self) -> Names:
        """`variables` as a set."""
        return frozenset(self.variables)

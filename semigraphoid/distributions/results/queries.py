"""The results of `probability`, `independent`, `covariance` and `when`."""

# Without this, the annotations of fields would trigger the lazy imports.
from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import isclose, prod
from typing import NoReturn

from semigraphoid.answers.answer import Answer, Decision
from semigraphoid.core.errors import EvidenceError, require_known_names
from semigraphoid.core.event import And, Event
from semigraphoid.core.statement import Statement
from semigraphoid.distributions.algebra.evaluation import evaluate_weights
from semigraphoid.distributions.algebra.polynomial_systems import (
    ParameterConstraints,
    have_same_zeros,
)
from semigraphoid.distributions.algebra.scalars import (
    Value,
    divide_values,
    format_scalar,
    is_symbolic,
)
from semigraphoid.distributions.discrete.events import CERTAIN
from semigraphoid.distributions.results.formatting import (
    describe_difference,
    format_event,
    format_intervention,
    format_probability,
    format_product,
    format_scalar_inline,
    format_symbolic_qualifier,
)
from semigraphoid.document import (
    Document,
    Grid,
    ItemList,
    Name,
    Note,
    Paragraph,
    Strong,
    join_series,
)
lazy from semigraphoid.distributions.algebra.polynomial_conditions import have_same_admissible_zeros
lazy from semigraphoid.distributions.discrete.expansions import EventSum
lazy from semigraphoid.distributions.discrete.witnesses import EventComparison
lazy from semigraphoid.distributions.results.arithmetic import describe_probability

GRAPH_SCOPE_NOTE = Note(
    "the numbers of a loaded or fitted network may make further statements hold. "
    "`holds` decides one statement by them."
)


@dataclass(frozen=True, eq=False)
class Probability(Answer):
    """The probability of an event. It works with `float()`, and with `==` against a number."""

    value: Value
    event: Event
    given: Event
    do: Event
    expand_event: Callable[[Event, Event], EventSum | None] = field(repr=False)
    states: Mapping[str, Sequence[str]] = field(repr=False)

    @property
    def answer(self) -> Value:
        return self.value

    def document(self) -> Document:
        sums = self._compute_sums()
        arithmetic = describe_probability(self.event, self.given, self.do, sums) if sums else ()
        return [self._build_headline(), *arithmetic]

    def _compute_sums(self) -> list[EventSum]:
        """Return the checked numerator and any denominator of `value`; none in a large model."""
        events = [And((self.event, self.given)), *[self.given] * (self.given != CERTAIN)]
        sums = [s for event in events if (s := self.expand_event(event, self.do)) is not None]
        if len(sums) < len(events) or not (divisor := sums[1].total if sums[1:] else 1):
            return []
        quotient = divide_values(sums[0].total, divisor)
        if isinstance(self.value, float):
            # Rounded rows need not sum to 1, and tiny products underflow.
            return sums if isclose(float(quotient), self.value, rel_tol=1e-6) else []
        if quotient != self.value:
            raise EvidenceError("The expanded sum differs from the computed probability.")
        return sums

    def _build_headline(self) -> Paragraph:
        intervention = format_intervention(self.do)
        query = format_probability(format_event(self.event), format_event(self.given), intervention)
        if is_symbolic(self.value):
            return Paragraph(query, " = ", format_scalar_inline(self.value))
        decimal = ""
        if isinstance(self.value, Fraction) and self.value.denominator != 1 and float(self):
            rounded = format_scalar(float(self))
            decimal = f" {'=' if Fraction(rounded) == self.value else '≈'} {rounded}"
        return Paragraph(query, " = ", Strong(format_scalar(self.value)), decimal)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __float__(self) -> float:
        return float(self.value)

    def __eq__(self, other: object) -> bool:
        other = other.value if isinstance(other, Probability) else other
        if self.value == other:
            return True
        if isinstance(other, float):
            return not is_symbolic(self.value) and float(self) == other
        return isinstance(other, str) and self.value == evaluate_weights([other])[0]

    def __hash__(self) -> int:
        return hash(self.value)


@dataclass(frozen=True)
class EventIndependence(Decision):
    """Whether P(first, second | given) = P(first | given) P(second | given)."""

    holds: bool
    events: tuple[Event, Event]
    given: Event
    joint: Value
    apart: tuple[Value, Value]
    difference: str | None = None
    """The difference of the two sides, if it is too small to show in their printed digits."""

    @classmethod
    def from_comparison(
        cls, events: tuple[Event, Event], given: Event, comparison: EventComparison
    ) -> EventIndependence:
        """Return the result for `events` whose probabilities are in `comparison`."""
        holds, joint, marginals, difference = comparison
        return cls(holds, events, given, joint, marginals, difference)

    @property
    def answer(self) -> bool:
        return self.holds

    def get_evidence(self) -> Mapping[str, object]:
        left, right = self.apart
        sides = {"joint": self.joint, "first": left, "second": right, "product": left * right}
        return {**sides, "difference": self.difference} if self.difference else sides

    def document(self) -> Document:
        given = format_event(self.given)
        first, second = (format_probability(format_event(event), given) for event in self.events)
        sides = [
            (
                format_probability(format_event(And(self.events)), given),
                " = ",
                format_scalar_inline(self.joint),
            ),
            (first, " ", second, " = ", format_product(*self.apart)),
        ]
        verdict = Strong("Independent", "yes") if self.holds else Strong("Not independent", "no")
        qualifier = format_symbolic_qualifier(self.holds) * any(
            map(is_symbolic, (self.joint, *self.apart))
        )
        return [
            Paragraph(verdict, qualifier, ":"),
            ItemList(sides),
            *describe_difference(self.difference),
        ]


@dataclass(frozen=True)
class Covariance(Answer):
    """The covariance matrix of a Gaussian network. `matrix["X", "Y"]` is one entry."""

    variables: tuple[str, ...]
    rows: Sequence[Sequence[Value]]
    means: Sequence[Value]

    @property
    def answer(self) -> list[list[Value]]:
        return [list(row) for row in self.rows]

    def get_evidence(self) -> Mapping[str, object]:
        return {"variables": self.variables, "means": self.means}

    def __getitem__(self, pair: tuple[str, str]) -> Value:
        require_known_names(pair, self.variables)
        return self.rows[self.variables.index(pair[0])][self.variables.index(pair[1])]

    def document(self) -> Document:
        names = list(map(Name, self.variables))
        rows = [
            [name, *map(format_scalar_inline, row)]
            for name, row in zip(names, self.rows, strict=True)
        ]
        means = [
            (name, " = ", format_scalar_inline(m))
            for name, m in zip(names, self.means, strict=True)
        ]
        mean = [Paragraph("The means are ", join_series(means), ".")] if any(self.means) else []
        return [Paragraph("The covariance matrix:"), Grid(["", *names], rows), *mean]


@dataclass(frozen=True)
class Conditions(Answer):
    """Polynomials that all vanish exactly when a statement holds, each as its factors.

    There are none if it always holds, and there is only the constant 1 if it never does.
    """

    statement: Statement
    factored: Sequence[Sequence[Value]]
    constraints: ParameterConstraints = field(
        default_factory=ParameterConstraints, compare=False, repr=False
    )

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "`when` answers with polynomials, and is neither true nor false. Its .answer is empty "
            "if the statement always holds, which is what `holds` tests."
        )

    def is_equivalent_to(self, polynomials: Sequence[Value]) -> bool:
        """Return whether `polynomials` vanish at the same admissible values as `answer`."""
        return have_same_zeros(polynomials, self.answer) or have_same_admissible_zeros(
            polynomials, self.answer, self.constraints
        )

    @property
    def answer(self) -> list[Value]:
        return [prod(factors) for factors in self.factored]

    def get_evidence(self) -> Mapping[str, object]:
        return {"statement": self.statement, "factors": self.factored}

    def document(self) -> Document:
        if not self.factored:
            return [Paragraph(self.statement, " ", Strong("always holds", "yes"), ".")]
        if not all(self.factored):
            return [Paragraph(self.statement, " ", Strong("never holds", "no"), ".")]
        lines = [
            join_series([(format_scalar_inline(f), " = 0") for f in factors], "or")
            for factors in self.factored
        ]
        if len(lines) == 1:
            return [Paragraph(self.statement, " holds exactly when ", lines[0], ".")]
        return [Paragraph(self.statement, " holds exactly when all of these do:"), ItemList(lines)]

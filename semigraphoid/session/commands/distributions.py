"""Distributions"""

import re

from semigraphoid.answers.answer import Answer
from semigraphoid.core.errors import InputError
from semigraphoid.core.event import And, Equals, Event, Or, iter_subevents
from semigraphoid.core.names import quote_name
from semigraphoid.core.statement import Statement
from semigraphoid.notation.syntax_tree import Written, WrittenNames
from semigraphoid.session.context import Context
from semigraphoid.session.registry import command
from semigraphoid.session.statements import resolve_claim, resolve_names
lazy from semigraphoid.distributions.discrete.events import split_conjuncts
lazy from semigraphoid.distributions.model.distribution import DiscreteDistribution
lazy from semigraphoid.notation.event_names import resolve_event_names

_EXAMPLE_TABLE = "table T (C1, C2, B) { 0 0 1: 1; 0 1 0: 1; 1 0 0: 1; 1 1 1: 1 }\n"
_EXAMPLE_GAUSSIAN = "gaussian N (X, Z, Y) { Z = b*X; Y = a*X + c*Z }\n"


@command(
    "probability",
    "probability EVENT [given EVENT] [do A = 1] in M",
    _EXAMPLE_TABLE + "probability C1 = 1 given B = 1, C2 = 1 in T",
)
def handle_probability(
    context: Context,
    event: Event,
    given: Event | None,
    do: Event | None,
    name: str | None,
    *subscripts: str,
) -> Answer:
    """The probability of an event. `do` sets variables of a network by intervention.

    An event is `A = 1`, or just `A` for 1 or true, combined by `and`, `or`, `not` and brackets.
    Variables whose values are numbers can be compared, as in `A + B > 1.5` or `0 < A <= 2`.
    """
    for subscript in subscripts:
        if subscript not in context.state.definitions:
            raise InputError(
                f"P has the subscript {subscript}, which names no model. Remove it, or write an "
                "intervention as in P(Y = 1 | do(X = 1))."
            )
        if name and name != subscript:
            model_names = f"{quote_name(subscript)} and {quote_name(name)}"
            raise InputError(f"A question is about one model, and this one names {model_names}.")
        name = subscript
    return context.models.get_distribution(name).probability(event, given, do)


@command(
    "distribution",
    "distribution A, B [given C, D = 1] in M",
    _EXAMPLE_TABLE + "distribution C1, C2 given B in T",
)
def handle_distribution(
    context: Context, written: WrittenNames, given: Event | None, name: str | None
) -> Answer:
    """The marginal or conditional table of some variables.

    After `given`, a bare name is a variable with rows for each value, and the rest is an event.
    """
    model = context.models.get_distribution(name)
    states = model.states if isinstance(model, DiscreteDistribution) else {}
    given_names: list[str] = []
    events: list[Event] = []
    for part in split_conjuncts(given) if given else ():
        if isinstance(part, Equals) and part.value is None:
            # A bare name that is no variable may be a value, as in `given +b`.
            outcome = resolve_event_names(part, states)
            if isinstance(outcome, Equals) and outcome.value is None:
                given_names.append(outcome.variable)
            else:
                events.append(part)
        elif _is_union_of_names(part, context.command_text):
            raise InputError(
                "∪ between bare names has two readings here: a set of variables, or an event. "
                "Write a comma for the first, and `or` for the second."
            )
        else:
            events.append(part)
    variables = resolve_names(context, written, model)
    return model.distribution(variables, given_names, And(tuple(events)))


def _is_union_of_names(event: Event, command_text: str) -> bool:
    return (
        isinstance(event, Or)
        and any(isinstance(n, Equals) and n.value is None for n in iter_subevents(event))
        and re.search(r"(?is)(?:[|∣]|\\mid|given).*(?:[∪⋃]|\\cup)", command_text) is not None
    )


@command(
    "independent",
    "independent EVENT of EVENT [given EVENT] in M",
    _EXAMPLE_TABLE + "independent C1 of C2 given B in T",
)
def handle_independent(
    context: Context, first: Event, second: Event, given: Event | None, name: str | None
) -> Answer:
    """Whether two events are independent, with both sides of the equation."""
    return context.models.get_distribution(name).independent(first, second, given)


@command(
    "factorise",
    "factorise G [for M]",
    _EXAMPLE_TABLE + "dag G { C1 -> B <- C2 }\nfactorise G for T",
)
def handle_factorise(context: Context, name: str, target: str | None) -> Answer:
    """The factors of a graph. With a distribution: their tables, or the cell where they fail."""
    graph = context.models.get_graph(name)
    return context.models.get_distribution(target).factorise(graph) if target else graph.factorise()


@command("covariance", "covariance N", _EXAMPLE_GAUSSIAN + "covariance N")
def handle_covariance(context: Context, name: str) -> Answer:
    """The covariance matrix of a Gaussian network."""
    return context.models.get_distribution(name).covariance()


@command("when", "when S in M", _EXAMPLE_GAUSSIAN + "when X ⊥ Y in N")
def handle_when(context: Context, written: Written, name: str | None) -> Answer:
    """Polynomials in a model's symbols that all vanish exactly when a statement holds."""
    model = context.models.get_distribution(context.models.resolve_subscripts(written, name))
    statement = resolve_claim(context, written, model)
    if not isinstance(statement, Statement):
        raise InputError("`when` takes one statement of independence.")
    return model.when(statement)

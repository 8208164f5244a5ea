"""Resolves events against the states of a distribution, splits them, and gives their text."""

from collections.abc import Callable, Mapping, Sequence

from semigraphoid.core.errors import InputError, require_known_names
from semigraphoid.core.event import (
    And,
    Comparison,
    Equals,
    Event,
    Not,
    Or,
    fold_event,
    iter_subevents,
)
from semigraphoid.core.names import Names, quote_name, to_quoted_literal
from semigraphoid.core.numerals import normalize_numeral
from semigraphoid.util.truncation import format_truncated
lazy from semigraphoid.distributions.discrete.comparisons import resolve_comparison
lazy from semigraphoid.notation.event_names import resolve_event_names
lazy from semigraphoid.notation.parsing import parse_event

type EventLike = Event | str | Mapping[str, object]
type States = Mapping[str, Sequence[str]]

CERTAIN = And(())
_CONSTANTS: Mapping[str, Event] = {"true": CERTAIN, "false": Or(())}
_MAX_LISTED_VALUE_COUNT = 20


def resolve_event(event: EventLike | None, states: States) -> Event:
    """Return `event` with each variable and value resolved in `states`. None gives `CERTAIN`."""
    if event is None:
        return CERTAIN
    if isinstance(event, str):
        event = parse_event(event)
    elif isinstance(event, Mapping):
        leaves = [_resolve_equality(Equals(str(n), str(v)), states) for n, v in event.items()]
        return leaves[0] if len(leaves) == 1 else And(tuple(leaves))
    elif not isinstance(event, Event):
        raise InputError(f"Expected an event such as 'A = 1' or {{'A': 1}}, not {event!r}.")

    def resolve_node(node: Event, operands: list[Event]) -> Event:
        if isinstance(node, Equals):
            return _resolve_equality(node, states)
        if isinstance(node, Comparison):
            return resolve_comparison(node, states)
        if isinstance(node, Not):
            return operands[0].event if isinstance(operands[0], Not) else Not(operands[0])
        return operands[0] if len(operands) == 1 else type(node)(tuple(operands))

    return fold_event(resolve_event_names(event, states), resolve_node)


def _resolve_equality(event: Equals, states: States) -> Event:
    variable, value = event.variable, event.value
    if value in (values := states.get(variable, ())):
        return event
    if not values and value is None and variable.lower() in _CONSTANTS:
        return _CONSTANTS[variable.lower()]
    require_known_names([variable], states)
    for normalised_value in ("1", "true") if value is None else (_normalise_value(value),):
        matches = (
            [normalised_value]
            if normalised_value in values
            else [v for v in values if _normalise_value(v) == normalised_value]
        )
        if len(matches) == 1:
            return Equals(variable, matches[0])
    if value is not None and value in states:
        left, right = (n if n.isidentifier() else to_quoted_literal(n) for n in (variable, value))
        return resolve_comparison(Comparison(left, "=", right), states)
    name = quote_name(variable)
    value_list = format_truncated(map(quote_name, values), _MAX_LISTED_VALUE_COUNT)
    if value is not None:
        raise InputError(f"{name} has no value {value}. Its values are {value_list}.")
    raise InputError(
        f"{name} alone means {name} = 1 or {name} = true, and it takes neither. Its values are "
        f"{value_list}: name one, as in {name} = {quote_name(values[0])}."
    )


def _normalise_value(value: str) -> str:
    """Return `+1` and `1.0` as `1`, and `TRUE` as `true`. A label such as `01` is kept."""
    is_truth_value = value.lower() in ("true", "false", "yes", "no")
    return value.lower() if is_truth_value else normalize_numeral(value)


def collect_event_variables(event: Event) -> Names:
    """Return the variables that occur in `event`."""
    names: set[str] = set()
    for node in iter_subevents(event):
        if isinstance(node, Equals):
            names.add(node.variable)
        elif isinstance(node, Comparison):
            names.update(node.variables)
    return frozenset(names)


def select_outcomes(
    event: Event, all_outcomes: set[int], matching: Mapping[Event, set[int]]
) -> set[int]:
    """Return the outcomes in which `event` occurs. `matching` has those of each leaf."""

    def select_node(node: Event, operands: list[set[int]]) -> set[int]:
        if isinstance(node, (Equals, Comparison)):
            return matching[node]
        if isinstance(node, Not):
            return all_outcomes - operands[0]
        return (
            all_outcomes.intersection(*operands)
            if isinstance(node, And)
            else set().union(*operands)
        )

    return fold_event(event, select_node)


def split_conjuncts(event: Event) -> list[Event]:
    """Return the smallest events whose conjunction is `event`, applying De Morgan's law."""
    conjunct_events: list[Event] = []
    pending = [event]
    while pending:
        node = pending.pop()
        if isinstance(node, And):
            pending += reversed(node.events)
        elif isinstance(node, Not) and isinstance(node.event, Or):
            pending += map(Not, reversed(node.event.events))
        elif isinstance(node, Not) and isinstance(node.event, Not):
            pending.append(node.event.event)
        else:
            conjunct_events.append(node)
    return conjunct_events


def split_restrictions(event: Event, states: States) -> tuple[dict[str, list[int]], list[Event]]:
    """Return the state indices that `event` allows for single variables, and its remainder."""
    allowed: dict[str, list[int]] = {}
    compound_events: list[Event] = []
    for part in split_conjuncts(event):
        if isinstance(part, Equals):
            name, state_indices = part.variable, [states[part.variable].index(part.value)]
        elif len(names := collect_event_variables(part)) == 1:
            (name,) = names
            index_by_value = {value: index for index, value in enumerate(states[name])}
            matching: dict[Event, set[int]] = {
                Equals(name, value): {index} for value, index in index_by_value.items()
            }
            for node in iter_subevents(part):
                if isinstance(node, Comparison):
                    matching[node] = {index_by_value[value] for (value,) in node.rows}
            state_indices = sorted(select_outcomes(part, set(index_by_value.values()), matching))
        else:
            compound_events.append(part)
            continue
        allowed[name] = (
            sorted({*state_indices} & {*allowed[name]}) if name in allowed else state_indices
        )
    return allowed, compound_events


def tokenise_event[T](event: Event, format_name: Callable[[str], T]) -> list[T | str]:
    """Return the text of `event` in parts, with `format_name` applied to each variable.

    The result is empty for `CERTAIN`, so that it can be omitted as a condition.
    """

    def tokenise_node(
        node: Event, operands: list[tuple[list[T | str], bool]]
    ) -> tuple[list[T | str], bool]:
        if isinstance(node, Equals):
            return [format_name(node.variable), f" = {node.value}"], False
        if isinstance(node, Not) and isinstance(node.event, Equals):
            return [format_name(node.event.variable), f" ≠ {node.event.value}"], False
        if isinstance(node, Comparison):
            return [str(node)], False
        if not operands:
            return ["true" if node == CERTAIN else "false"], False
        inner = [["(", *parts, ")"] if is_compound else parts for parts, is_compound in operands]
        if isinstance(node, Not):
            return ["not ", *inner[0]], False
        separator = ", " if isinstance(node, And) else " or "
        return [token for parts in inner for token in (separator, *parts)][1:], True

    return [] if event == CERTAIN else fold_event(event, tokenise_node)[0]


def format_event_text(event: Event) -> str:
    """Return `event` as plain text, for an error message or JSON."""
    return "".join(tokenise_event(event, quote_name))


def format_row(values: Sequence[object]) -> str:
    """Return the `values` of a row in script syntax."""
    return " ".join(quote_name(str(value)) for value in values)


def build_event(values: Mapping[str, str]) -> Event:
    """Return the event that each variable in `values` has its value."""
    return And(tuple(map(Equals, values, values.values(), strict=False)))


def build_zero_probability_error(event: Event, intervened: bool = False) -> InputError:
    """Return the error for conditioning on an `event` of probability zero."""
    when = " after the intervention" * intervened
    return InputError(
        f"Cannot condition on {format_event_text(event)}: it has probability zero{when}."
    )

"""Resolves the names in a typed event that are no variables, such as the values in P(+a | -b)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from semigraphoid.core.errors import InputError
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
from semigraphoid.core.names import fold_name, quote_name
from semigraphoid.notation.name_normalization import index_noncanonical_names

type _States = Mapping[str, Sequence[str]]

_CONSTANTS = ("true", "false")


def resolve_event_names(event: Event, states: _States) -> Event:
    """Return `event` with each bare value as `VARIABLE = value`, and names spelt as in `states`.

    Raises `InputError` if such a name is ambiguous. Any other unknown name is left unchanged.
    """
    leaves = [node for node in iter_subevents(event) if isinstance(node, (Equals, Comparison))]
    if all(isinstance(leaf, Comparison) or leaf.variable in states for leaf in leaves):
        return event
    for previous, leaf in pairwise(leaves):
        if isinstance(previous, Equals) and isinstance(leaf, Equals):
            _reject_value_list(previous, leaf, states)
    name_by_canonical_name = index_noncanonical_names(states)

    def resolve_node(node: Event, operands: list[Event]) -> Event:
        if isinstance(node, (And, Or)):
            return type(node)(tuple(operands))
        if isinstance(node, Not):
            return Not(operands[0])
        if isinstance(node, Comparison) or node.variable in states:
            return node
        if node.variable in name_by_canonical_name:
            return replace(node, variable=name_by_canonical_name[node.variable])
        return _resolve_unknown_name(node, states)

    return fold_event(event, resolve_node)


def _find_value(name: str, values: Sequence[str]) -> str | None:
    """Return the one of `values` that is `name`, with either minus sign; or None."""
    spellings = (name, name.replace("−", "-"), name.replace("-", "−"))
    return next(filter(values.__contains__, spellings), None)


def _reject_value_list(previous: Equals, leaf: Equals, states: _States) -> None:
    """Raise `InputError` if `leaf` continues the values of `previous`, as in `A = yes or no`."""
    name = leaf.variable
    if previous.value is None or leaf.value is not None or name in states:
        return
    # `save` writes a constant as `true` or `false`, after a quoted value or a comparison A = B.
    if previous.is_quoted or previous.value in states:
        return
    values = states.get(previous.variable, ())
    is_truth_value = name.lower() in _CONSTANTS and (
        name.lower() in map(str.lower, values) or previous.value.lower() in _CONSTANTS
    )
    if is_truth_value or _find_value(name, values):
        variable = quote_name(previous.variable)
        raise InputError(
            f"The value {name} after {variable} = {previous.value} has no variable. Give each "
            f"value its own, as in `{variable} = {previous.value} or {variable} = {name}` or "
            "`A = true, B = false`."
        )


def _resolve_unknown_name(leaf: Equals, states: _States) -> Equals:
    """Return `A = +a` for the bare value `+a` of the one variable A; otherwise `leaf`."""
    name = leaf.variable
    if name.casefold().startswith("do("):
        raise InputError(
            f"{name} is an intervention, which only the condition of `probability` can hold, as "
            f"in `probability Y = 1 given {name}`."
        )
    if leaf.value is not None or name.lower() in _CONSTANTS or name.isdecimal():
        return leaf
    if not (variables := [variable for variable in states if _find_value(name, states[variable])]):
        return leaf
    # A misspelt variable must not be read as a value of another one.
    similar_variables = {v for v in states if fold_name(v) == fold_name(name)}
    if len(similar_variables.union(variables)) > 1:
        raise InputError(
            f"{name} alone could refer to several variables. For the value, name its variable, as "
            f"in {quote_name(variables[0])} = {name}."
        )
    return Equals(variables[0], _find_value(name, states[variables[0]]))

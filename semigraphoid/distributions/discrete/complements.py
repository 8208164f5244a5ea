"""Infers the second value of a binary variable of which only one is written."""

from collections.abc import Collection

_VALUE_PAIRS = (("0", "1"), ("true", "false"), ("yes", "no"), ("t", "f"))
_SYNONYMS = ({"1", "true", "t", "yes", "y"}, {"0", "false", "f", "no", "n"})
_OPPOSITE_SIGNS = {"+": "-", "-": "+"}


def complete_binary_states(state: str, other_states: Collection[str] = ()) -> tuple[str, ...]:
    """Return `state` and its complement, or `state` alone if that is not determined.

    `other_states` are the values that the variable has elsewhere, as a parent.
    """
    complements = [other for other in other_states if other != state]
    if not complements:
        match_case = str.upper if state.isupper() else str.title if state.istitle() else str
        pair = next((pair for pair in _VALUE_PAIRS if state.lower() in pair), ())
        complements = [match_case(value) for value in pair if value != state.lower()]
    if not complements and state[:1] in _OPPOSITE_SIGNS:
        complements = [_OPPOSITE_SIGNS[state[0]] + state[1:]]
    if len(complements) != 1:
        return (state,)
    states = (state, complements[0])
    return tuple(sorted(states)) if all(map(str.isdecimal, states)) else states


def are_synonyms(first: str, second: str) -> bool:
    """Return whether `first` and `second` are two words for one truth value, as T and true."""
    words = {first.lower(), second.lower()}
    return len(words) == 2 and any(map(words.issubset, _SYNONYMS))

"""Spells the names in a written value as the models do, which may have x₁ for the parsed x_1."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from semigraphoid.core.expression import Operation
from semigraphoid.language.command import Braces, Flags, Value
from semigraphoid.notation.name_normalization import index_noncanonical_names
from semigraphoid.notation.syntax_tree import Word
from semigraphoid.session.state import State


def match_name_spellings(value: Value, state: State) -> Value:
    """Return `value` with each unknown name replaced by the variable of `state` that it spells."""
    if not isinstance(value, (Braces, Flags, Operation)) or (
        isinstance(value, Flags) and all(word.isalpha() for word, _ in value.flags)
    ):
        return value
    variables = state.collect_variables()
    index = index_noncanonical_names(variables)
    replacements = {key: name for key, name in index.items() if key not in variables}
    matched_value: Value = _replace_names(value, replacements) if replacements else value
    return matched_value


def _replace_names(part: Any, replacements: Mapping[str, str]) -> Any:
    """Return the syntax tree `part` with `replacements` applied to its strings."""
    if isinstance(part, str):
        return replacements.get(part, part)
    if isinstance(part, Word):
        name = replacements.get(part.name)
        return part._replace(name=name, spelling="") if name else part
    if isinstance(part, tuple):
        return tuple.__new__(type(part), [_replace_names(item, replacements) for item in part])
    if is_dataclass(part) and not isinstance(part, type):
        changes = {
            f.name: _replace_names(getattr(part, f.name), replacements) for f in fields(part)
        }
        return replace(part, **changes)
    return part

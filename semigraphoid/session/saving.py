"""Serializes a state as a script."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from semigraphoid.core.claim import AllOf, iter_claim_statements
from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name, sort_names
from semigraphoid.core.rules import SEMIGRAPHOID
from semigraphoid.core.statement import Determination, Fact, Statement
from semigraphoid.formats.overwriting import OutputKind
from semigraphoid.formats.saved_scripts.definitions import (
    format_definition,
    format_restore,
    join_script,
)
from semigraphoid.formats.saved_scripts.quoting import quote_statements, quote_variables
from semigraphoid.model import Model
from semigraphoid.notation.printing import Form, Notation, format_claim, format_quoted_claim
from semigraphoid.reasoning.model import Relation
from semigraphoid.session.overview import list_notation_choices
from semigraphoid.session.state import ASSUMPTIONS, Definition, State
from semigraphoid.util.file_io import compute_checksum
lazy from semigraphoid.notation.rules import convert_rule_to_claim


def format_script(state: State, script_directory: Path, only_name: str | None = None) -> str:
    """Return the script of `state`, or of its model `only_name`, to save in `script_directory`."""
    definitions = [it for name, it in state.definitions.items() if only_name in (None, name)]
    lines = [
        line for entry in definitions for line in _iter_definition_lines(entry, script_directory)
    ]
    if only_name not in state.definitions:
        lines += _iter_assumption_lines(state)
    if only_name is None:
        lines += (
            [f"use {quote_name(state.default_model_name)}"]
            if state.default_model_name != ASSUMPTIONS
            else []
        )
        lines += [f"notation {choice}" for choice in list_notation_choices(state)]
    # The script must read the same in a session that has other settings.
    return join_script(["notation words; notation condition middle", *lines])


def get_output_kind(state: State, only_name: str | None) -> OutputKind:
    """Return the kind of the script that `format_script` writes, for the overwrite policy."""
    if only_name is None:
        return "session"
    value = state.get_value(only_name)
    if not isinstance(value, Model):
        return "data"
    if isinstance(value, Relation):
        return "relation"
    return "distribution" if value.is_distribution else "graph"


def is_stale_data(definition: Definition) -> bool:
    """Return whether `definition` is data whose file was changed or deleted after loading."""
    if isinstance(definition.value, Model):
        return False
    try:
        definition.value.source.check_unchanged()
    except InputError:
        return True
    return False


def _iter_definition_lines(definition: Definition, script_directory: Path) -> Iterator[str]:
    name, value = definition.name, definition.value
    if isinstance(value, Relation):
        yield f"relation {quote_name(name)} {{"
        yield from (f"  {line}" for line in _format_statements(value.facts, value.variables))
        yield "}"
    elif isinstance(value, Model):
        yield format_definition(name, value)
    else:
        yield format_restore(name, _build_data_reference(definition, script_directory))


def _build_data_reference(definition: Definition, script_directory: Path) -> dict[str, object]:
    """Return the path and checksum of the data in `definition`, which may exceed memory."""
    assert definition.file
    path, file_format = definition.file
    checksum = compute_checksum(path)
    path = path.parent.resolve() / path.name
    # A relative path lets the directory be moved, but Windows has none between drives.
    with suppress(ValueError):
        path = Path(os.path.relpath(path, script_directory.resolve()))
    is_version_1 = not isinstance(definition.value, Model) and definition.value.source.is_version_1
    version = {"version": 1} if is_version_1 else {}
    return {"file": path.as_posix(), "format": file_format, "sha256": checksum, **version}


def _iter_assumption_lines(state: State) -> Iterator[str]:
    for rule in state.rules.values():
        single = ", ".join(map(quote_name, sort_names(rule.single)))
        declaration = f" (single {quote_variables(single)})" if single else ""
        claim = format_quoted_claim(convert_rule_to_claim(rule), Notation())
        yield f"rule {rule}{declaration}: {claim}"
    if state.axioms != SEMIGRAPHOID:
        yield f"axioms {state.axioms}"
    yield from (f"assume {name}" for name in state.model_class.keywords)
    names = sort_names(state.names)
    if state.is_declared:
        yield f"variables {quote_variables(', '.join(map(quote_name, names)) or '∅')}"
    lines = _format_statements(state.facts, [] if state.is_declared else names, state.notation.form)
    yield from (f"assume {line}" for line in lines)


def _format_statements(
    facts: Iterable[Fact], names: Iterable[str], form: Form = Form.DAWID
) -> list[str]:
    facts, names = list(facts), set(names)
    # A statement with an empty side is trivial, and only introduces its variables.
    if unreferenced_names := names.difference(*(fact.variables for fact in facts)):
        facts.insert(0, Statement(x=unreferenced_names, y=()))
    statements = iter_claim_statements(AllOf(tuple(facts)))
    # A bare h(X) would define a function, and `quote_statements` does not parse `determines`.
    if any(isinstance(s, Determination) or "(" in "".join(s.variables) for s in statements):
        return [format_quoted_claim(fact, Notation(form)) for fact in facts]
    return quote_statements([format_claim(fact, Notation(form)) for fact in facts])

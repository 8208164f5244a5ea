"""Migrates a saved script of an earlier format version, so that it answers as it did."""

import re
from itertools import groupby

from semigraphoid.formats.saved_scripts.quoting import (
    QUOTED_PATTERN,
    has_names_refused_since_version_3,
    quote_definition,
    quote_equations,
    quote_model_names,
    quote_similar_names,
    quote_statements,
    quote_variables,
    split_commands,
)

_FIT_COMMAND = rf'let (?:{QUOTED_PATTERN}|\S+) = (?i:fit)\b(?:{QUOTED_PATTERN}|[^"#;\n])*'
_FIT_OPTION = r"(?i)\bto +\S+ .*\b(?:weights|verbatim)\b"
_GIVEN_COMMAND = (
    rf"let (?:{QUOTED_PATTERN}|\S+) = (?:{QUOTED_PATTERN}|[^\s|∣]+) *(?:(?i:given)|[|∣]|\\mid)"
)
# A comma or a value, after the alternatives for the names and LaTeX spaces that may contain one.
_EVENT_TOKEN = (
    rf"{QUOTED_PATTERN}|[_^]\{{[^{{}}]*\}}|\([\d,]+\)|\\,"
    r"|(?P<comma>,)|(?P<sign>(?:[=≠]|\\neq?\b) *)(?P<value>[-+\w.]*\w)"
)


def migrate_version(text: str, version: int) -> str:
    """Return the script `text` of format `version` as `save` quotes it, with its line numbers."""
    is_version_1 = version == 1
    if not (is_version_1 or (version == 2 and has_names_refused_since_version_3(text))):
        return "\n".join(map(quote_similar_names, split_commands(text)))
    migrated: list[str] = []
    letters = False
    for is_assumption, group in groupby(split_commands(text), lambda c: c.startswith("assume ")):
        if is_assumption:
            migrated += _migrate_statements(list(group), "assume ", letters)
            continue
        for command in group:
            if choices := re.findall(r"(?i)(?:^|; *)notation +(letters|words)", command):
                letters = choices[-1].lower() == "letters"
            updated_command = _migrate_version_1_command(command) if is_version_1 else command
            migrated.append(_quote_command(updated_command, letters))
    return quote_model_names("\n".join(migrated))


def _quote_command(command: str, letters: bool) -> str:
    if command.startswith("relation "):
        return "\n".join(_migrate_statements(command.split("\n"), "  ", letters))
    if command.startswith("variables ") and not letters:
        return "variables " + quote_variables(command.removeprefix("variables "))
    return quote_definition(command)


def _migrate_version_1_command(command: str) -> str:
    if command.startswith("gaussian "):
        return quote_equations(command)
    if re.fullmatch(_FIT_COMMAND, command) and not re.search(_FIT_OPTION, command):
        # Version 1 took every row for one observation, and every cell as written.
        return command + " weights none verbatim"
    if match := re.match(_GIVEN_COMMAND, command):
        # Version 1 saved an event as typed: a comma meant `and`, and a bare `true` a constant.
        return match[0] + re.sub(_EVENT_TOKEN, _migrate_event_token, command[match.end() :])
    return command


def _migrate_event_token(match: re.Match[str]) -> str:
    if match["value"]:
        return f'{match["sign"]}"{match["value"]}"'
    return " and " if match["comma"] else match[0]


def _migrate_statements(lines: list[str], prefix: str, letters: bool) -> list[str]:
    statements = quote_statements([line.removeprefix(prefix) for line in lines], letters)
    return [
        prefix + statement if line.startswith(prefix) else line
        for line, statement in zip(lines, statements, strict=True)
    ]

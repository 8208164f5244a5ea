"""Validates the command line's options for exercise sheets, before any script runs."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import click

from semigraphoid.console.protocol import SheetKind, SheetOptions
from semigraphoid.core.errors import InputError, LimitError, format_suggestion
lazy from semigraphoid.console.roster import find_name_violation, read_roster
lazy from semigraphoid.coursework.exercise_generation.generator import normalize_student_name


def build_sheet_options(
    is_selected_by_kind: Mapping[SheetKind, bool],
    student: str | None,
    roster: Path | None,
    output_directory: str | None,
    *,
    is_marking: bool,
    is_interactive: bool,
) -> SheetOptions | None:
    """Return the options of the page that is selected, if any. Raise `UsageError` on a conflict."""
    kinds = [kind for kind, is_selected in is_selected_by_kind.items() if is_selected]
    flags = "--handout, --solutions or --answer-key"
    has_student, has_output = student is not None, output_directory is not None
    for is_violated, message in (
        (len(kinds) > 1, f"Give only one of {flags}."),
        (kinds and (is_marking or is_interactive), f"--each and -i cannot go with {flags}."),
        (has_student and not (student or "").strip(), "--student needs a name."),
        (has_student and is_marking, "--student cannot go with --each, which uses file names."),
        (has_student and roster, "Give either --student or --roster."),
        (has_output and not kinds, f"--output needs {flags}."),
        (has_output and not (roster or has_student), "--output needs --roster or --student."),
        (roster and not (kinds or is_marking), f"--roster needs --each, {flags}."),
        (roster and kinds and not has_output, "--roster needs --output, for one file per name."),
    ):
        if is_violated:
            raise click.UsageError(message)
    if student and has_output and (violation := find_name_violation(student)):
        raise click.UsageError(f"--student: {violation}")
    if not kinds:
        return None
    students = _read_students(roster) if roster else (student or "",)
    return SheetOptions(kinds[0], students, output_directory)


def require_enrolled(script_paths: Iterable[str], roster: Path) -> None:
    """Raise `UsageError` if the stem of one of `script_paths` is no name in `roster`.

    That script would be marked against questions that its author never saw.
    """
    students = _read_students(roster)
    keys = set(map(normalize_student_name, students))
    for path in map(Path, script_paths):
        if normalize_student_name(path.stem) not in keys:
            raise click.UsageError(
                f"The script {path.name!r} is named after nobody in {roster}."
                + format_suggestion(path.stem, students)
            )


def _read_students(roster: Path) -> tuple[str, ...]:
    try:
        return read_roster(roster)
    except (InputError, LimitError) as error:
        raise click.UsageError(error.message) from None

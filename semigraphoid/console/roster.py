"""Reads the students' names for `--roster`. Each becomes the stem of a file."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from ntpath import isreserved
from pathlib import Path

from semigraphoid.core.errors import InputError
from semigraphoid.coursework.exercise_generation.generator import normalize_student_name
from semigraphoid.util.file_io import read_text
from semigraphoid.util.invisible_characters import IGNORABLE_CHARACTERS

# In order of preference.
_NAME_HEADINGS = ("student", "students", "student name", "name", "names", "full name", "username")
_MAX_NAME_BYTES = 200
_MAX_TITLE_LINE_COUNT = 10
# Persian and Indic names contain these, which `isprintable` rejects.
_JOINERS = "\u200c\u200d"


def read_roster(path: Path) -> tuple[str, ...]:
    """Return the names in `path`: one on each line, or a table's column `student` or `name`."""
    line_by_key: dict[str, int] = {}
    names = []
    for line, name in _iter_names(path):
        if violation := find_name_violation(name):
            raise InputError(f"{path}, line {line}: {violation}")
        if _find_name_column([name]) is not None:
            raise InputError(
                f"{path}, line {line}: {name!r} looks like a heading. Keep one header, and start "
                "each line above it with #."
            )
        first_line = line_by_key.setdefault(normalize_student_name(name), line)
        if first_line != line:
            raise InputError(f"{path}, line {line}: {name!r} is a duplicate of line {first_line}.")
        names.append(name)
    if not names:
        raise InputError(f"The roster {path} is empty: it has no names.")
    return tuple(names)


def find_name_violation(name: str) -> str | None:
    """Return why `name` cannot be the stem of a file on every platform, or None."""
    if not name.strip():
        return "the name is empty."
    invalid = (c for c in name if c in '/\\<>:"|?*' or not (c.isprintable() or c in _JOINERS))
    if character := next(invalid, None):
        return f"the name {name!r} cannot name a file, because it contains {character!r}."
    if name.startswith(".") or isreserved(f"{name}.txt"):
        return f"the name {name!r} cannot name a file, because it is hidden or reserved."
    if len(name.encode()) > _MAX_NAME_BYTES:
        return f"the name is longer than {_MAX_NAME_BYTES} bytes."
    return None


def _iter_names(path: Path) -> Iterator[tuple[int, str]]:
    rows = _read_rows(path)
    headings = rows[0][1] if rows else []
    if (column := _find_name_column(headings)) is not None:
        for line, cells in rows[1:]:
            if any(cells[len(headings) :]):
                raise InputError(f"{path}, line {line}: there are more cells than headings.")
            yield line, cells[column] if column < len(cells) else ""
        return
    for line, cells in rows:
        if any(cells[1:]):
            raise InputError(
                f"{path}, line {line}: there are several columns, and none has the heading "
                "`student` or `name`. Add that heading, or put a name with a comma in quotes."
            )
        yield line, cells[0]


def _find_name_column(cells: list[str]) -> int | None:
    headings = [cell.casefold() for cell in cells]
    return next((headings.index(name) for name in _NAME_HEADINGS if name in headings), None)


def _find_header_index(lines: list[str]) -> int:
    """Return the index of the header below any title lines, or else of the first filled line."""
    indices = [index for index, line in enumerate(lines) if line.strip()]
    title_width = 1
    for index in indices[: _MAX_TITLE_LINE_COUNT + 1]:
        cells = [text for cell in re.split("[\t;,]", lines[index]) if (text := cell.strip(' "'))]
        # A header has more filled cells than any title above it.
        if len(cells) > title_width and _find_name_column(cells) is not None:
            return index
        title_width = max(title_width, len(cells))
    return min(indices, default=0)


def _read_rows(path: Path) -> list[tuple[int, list[str]]]:
    """Return the line number and cells of each row that is not blank, a title or a comment."""
    # Joiners stay, because a name determines the seed of that student's problems.
    text = re.sub(f"[{IGNORABLE_CHARACTERS}]", "", read_text(path))
    lines = re.sub(r"(?m)^ *(?:#|```).*", "", text).split("\n")
    start = _find_header_index(lines)
    text = "\n" * start + "\n".join(lines[start:])
    delimiter = next((character for character in "\t;" if character in lines[start]), ",")
    reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}.") from None
    return [(line, cells) for line, cells in rows if any(cells)]

"""The overwrite policy: an output replaces only an earlier output of the same kind."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.core.limits import check_deadline
from semigraphoid.formats.marks_table import is_marks_table
from semigraphoid.formats.saved_scripts.versions import SCRIPT_VERSION, get_script_version
from semigraphoid.util.file_io import (
    MAX_TEXT_BYTES,
    FileError,
    PathLike,
    open_binary,
    read_text,
    write_atomically,
)
lazy from semigraphoid.formats.loading import read
lazy from semigraphoid.formats.saved_content import has_only_saved_content
lazy from semigraphoid.formats.saved_scripts.quoting import QUOTED_PATTERN, split_commands
lazy from semigraphoid.formats.serializers.networks import NETWORK_SERIALIZERS

type OutputKind = Literal[
    "graph", "distribution", "relation", "data", "session", "picture", "marks"
]

#: Embedded in each picture, to distinguish it from the user's own images and documents.
PICTURE_SIGNATURE = b"Drawn by semigraphoid"

_DESCRIPTIONS: dict[OutputKind, str] = {
    "graph": "just a graph as `save` writes it",
    "distribution": "just a network or table as `save` writes it",
    "relation": "just a list of statements",
    "data": "just a reference to data",
    "session": "just a saved session",
    "picture": "a picture from `draw`",
    "marks": "an unedited table of marks",
}
_KIND_BY_KEYWORD: dict[str, OutputKind] = {
    **dict.fromkeys(("dag", "graph", "pdag"), "graph"),
    **dict.fromkeys(("table", "network", "gaussian", "restore"), "distribution"),
    "relation": "relation",
}
_ATTRIBUTE_WITH_VALUE = re.compile(r"\[(?![a-z, ]*pos=\"\"\])[^\[\]=]*+=")
_ASSUMPTION_KEYWORDS = {"axioms", "assume", "variables"}
_SESSION_KEYWORDS = {*_KIND_BY_KEYWORD, *_ASSUMPTION_KEYWORDS, "load", "let", "use"}


def write_output(
    path: PathLike,
    data: str | bytes,
    kind: OutputKind,
    *,
    input_paths: Iterable[PathLike] = (),
    replace: bool = False,
    advice: str = "Choose another name, or add `replace`.",
) -> bool:
    """Write `data` atomically, and return whether an existing file was replaced.

    Unless `replace` is true, `check_overwrite` must accept the path.
    """
    if not replace:
        check_overwrite(path, kind, input_paths=input_paths, advice=advice)
    existed = Path(path).is_file()
    write_atomically(path, data)
    return existed


def check_overwrite(
    path: PathLike, kind: OutputKind, *, input_paths: Iterable[PathLike], advice: str
) -> None:
    """Raise `FileError` if `path` is one of `input_paths`, or has content of another `kind`."""
    target = Path(path)
    if not target.is_file():
        return
    if any(_is_same_file(target, input_path) for input_path in input_paths):
        raise FileError(f"{path} is an input of this run, so it was not replaced. {advice}")
    if target.stat().st_size and not _contains_kind(target, kind):
        raise FileError(
            f"{path} exists and does not hold {_DESCRIPTIONS[kind]}, so it was not replaced. "
            + advice
        )


def _is_same_file(target: Path, input_path: PathLike) -> bool:
    with suppress(OSError, ValueError):
        return target.samefile(input_path)
    return False


def _contains_kind(path: Path, kind: OutputKind) -> bool:
    try:
        if kind == "picture":
            with open_binary(path) as stream:
                return PICTURE_SIGNATURE in stream.read(MAX_TEXT_BYTES)
        text = read_text(path)
        if kind == "marks":
            return is_marks_table(text)
        if get_script_version(text) or path.suffix.lower() == ".sg":
            return kind in _classify_script(text)
        return kind != "session" and kind == _classify_model_file(path, text)
    except InputError, LimitError:
        # A timeout is reported as such; any other unreadable file is kept.
        check_deadline()
        return False


def _classify_script(text: str) -> set[OutputKind]:
    """Return the output kinds that the script `text` matches. None does if it was edited."""
    version = get_script_version(text)
    body = re.sub(QUOTED_PATTERN, '""', text.partition("\n")[2] if version else text)
    if "#" in body or (version or 0) > SCRIPT_VERSION:
        return set()
    if _has_several_commands_on_a_line(body) or _ATTRIBUTE_WITH_VALUE.search(body):
        return set()
    commands = (command.split(maxsplit=1) for command in split_commands(body))
    keywords = [words[0] for words in commands if words and words[0] != "notation"]
    kinds: set[OutputKind] = set()
    if version and _SESSION_KEYWORDS.issuperset(keywords):
        kinds.add("session")
    if version and keywords and _ASSUMPTION_KEYWORDS.issuperset(keywords):
        kinds.add("relation")
    # A conditioned network is the network's definition, followed by a `let`.
    if (
        keywords
        and keywords[0] in _KIND_BY_KEYWORD
        and keywords[1:] in ([], ["let"] * bool(version))
    ):
        is_data = keywords[0] == "restore" and ' {"file": ' in text
        kinds.add("data" if is_data else _KIND_BY_KEYWORD[keywords[0]])
    return kinds


def _has_several_commands_on_a_line(script: str) -> bool:
    """Return whether `script`, whose strings are blanked, has a semicolon outside all brackets."""
    depth = 0
    for character in re.findall(r"[{}();]", script.replace("; notation ", " ")):
        if character == ";" and not depth:
            return True
        depth += (character in "{(") - (character in "})")
    return False


def _classify_model_file(path: Path, text: str) -> OutputKind | None:
    """Return the kind of model in `path`, or None if `text` has anything that `save` omits."""
    loaded = read(path)
    if not has_only_saved_content(text, loaded.model, loaded.format):
        return None
    return "distribution" if loaded.format in NETWORK_SERIALIZERS else "graph"

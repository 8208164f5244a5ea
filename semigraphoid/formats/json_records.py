"""Reads the answers that `--format json` printed."""

import json
from collections.abc import Iterator
from typing import Any

from semigraphoid.util.file_io import FileError, PathLike, read_text


def read_records(path: PathLike) -> Iterator[Any]:
    """Yield each JSON value in the file `path`. A top-level array is flattened."""
    text, decoder, position = read_text(path).strip(), json.JSONDecoder(), 0
    if not text:
        raise FileError.from_location(path, None, "The file is empty.")
    while position < len(text):
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", None)
            raise FileError.from_location(
                path, line, "This is not the JSON of saved answers."
            ) from None
        yield from value if isinstance(value, list) else [value]
        # Each of several concatenated files may start with a byte order mark.
        while position < len(text) and (text[position].isspace() or text[position] == "\ufeff"):
            position += 1

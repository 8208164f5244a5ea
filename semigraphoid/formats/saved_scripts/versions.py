"""The format version of a saved script.

Version 2 quotes names that are ambiguous beside one another, and embeds rounded networks. Version 3
quotes more such names, as X1 beside X_1. A script of any version may lack the quotes of
`quote_similar_names`.
"""

import re

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name
lazy from semigraphoid.formats.saved_scripts.migration import migrate_version

SCRIPT_VERSION = 3
_HEADER_PREFIX = "# semigraphoid script, format version "
SCRIPT_HEADER = f"{_HEADER_PREFIX}{SCRIPT_VERSION}"

_HEADER = re.compile(rf"{_HEADER_PREFIX}([0-9]{{1,9}})[ \t]*\r?(?:\n|\Z)")


def get_script_version(text: str) -> int | None:
    """Return the format version in the header of `text`, or None if it has no header."""
    match = _HEADER.match(text)
    return int(match[1]) if match else None


def migrate_script(text: str, file_stem: str | None = None) -> str:
    """Return the saved script `text` in the current format, with the same line numbers.

    Other text is unchanged.

    `file_stem` is the name of the script's file without its suffixes, if it has a file.
    """
    version = 1 if file_stem and _is_saved_model(text, file_stem) else get_script_version(text)
    if version is not None and version > SCRIPT_VERSION:
        raise InputError(
            f"This script has format version {version}, and this release of semigraphoid reads "
            f"up to version {SCRIPT_VERSION}. Upgrade semigraphoid.",
            line=1,
            column=1,
        )
    has_distribution = "\ntable " in text or "\ngaussian " in text
    if not version or (version == SCRIPT_VERSION and not has_distribution):
        return text
    return migrate_version(text.replace("\r\n", "\n"), version)


def _is_saved_model(text: str, file_stem: str) -> bool:
    """Return whether `text` is one definition of `file_stem`, as version 1 saved a model."""
    keyword, _, remainder = text.partition(" ")
    return (
        keyword in ("dag", "graph", "pdag", "table", "network", "gaussian")
        and remainder.startswith(f"{quote_name(file_stem)} ")
        and remainder.endswith("}\n")
        and re.search(r"\n[^ }]", remainder) is None
    )

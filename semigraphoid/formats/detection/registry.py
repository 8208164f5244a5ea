"""The registry of readable formats. A new format is one entry of `FORMATS`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from semigraphoid.core.errors import InputError, format_suggestion
from semigraphoid.formats.detection.input_file import InputFile
from semigraphoid.formats.detection.unsupported import (
    TRIVIA,
    describe_unrecognized,
    reject_unsupported,
)
from semigraphoid.formats.read_result import ReadResult
from semigraphoid.formats.xml_document import get_root_name
from semigraphoid.solvers.availability import require_library
lazy from semigraphoid.formats.graph_exchange.gml import read_gml
lazy from semigraphoid.formats.graph_exchange.graphml import read_graphml
lazy from semigraphoid.formats.graph_tables.adjacency_matrix import read_matrix
lazy from semigraphoid.formats.graph_tables.edge_columns import is_edge_list
lazy from semigraphoid.formats.graph_tables.edge_list import read_edge_list
lazy from semigraphoid.formats.graph_tables.matrix_detection import is_matrix
lazy from semigraphoid.formats.graph_text.arrow_list import (
    is_arrow_list,
    is_bare_dagitty,
    read_arrow_list,
)
lazy from semigraphoid.formats.graph_text.dagitty import read_dagitty
lazy from semigraphoid.formats.graph_text.dagitty_lists import is_dagitty_lists, read_dagitty_lists
lazy from semigraphoid.formats.graph_text.dot import read_dot
lazy from semigraphoid.formats.graph_text.mermaid import read_mermaid
lazy from semigraphoid.formats.graph_text.modelstring import read_modelstring
lazy from semigraphoid.formats.graph_text.pair_list import is_pair_list, read_pair_list
lazy from semigraphoid.formats.graph_text.tetrad import read_tetrad
lazy from semigraphoid.formats.networks.bif import read_bif
lazy from semigraphoid.formats.networks.hugin import read_hugin
lazy from semigraphoid.formats.networks.xdsl import read_xdsl
lazy from semigraphoid.formats.networks.xmlbif import read_xmlbif
lazy from semigraphoid.formats.tables.observations import is_observation_table
lazy from semigraphoid.formats.tables.tabular_data import read_delimited, read_parquet

type Predicate = Callable[[InputFile], bool]
type _Evidence = Literal["signature", "lines", "cells"]

_DAGITTY_SUFFIX = re.compile(r"(?i)\.dag(?:itty)?(?:\.gz)?\Z")
_STRING = r'(?:"(?:[^"\\]|\\[\s\S])*+"|<[^{}]*>)'
_TITLE = rf'(?:{_STRING}(?:{TRIVIA}\+{TRIVIA}{_STRING})*+|[^\s{{}},;"]++)?'


@dataclass(frozen=True)
class Format:
    """One layout of a file. Layouts that share a `name` are one format to `load … as`."""

    name: str
    description: str
    matches: Predicate
    read: Callable[[InputFile], ReadResult]
    evidence: _Evidence = "signature"
    """What identifies it: a keyword or magic number, the syntax of its lines, or its cells."""


def _create_prefix_predicate(pattern: str) -> Predicate:
    return lambda file: re.match(pattern, file.head) is not None


def _create_root_predicate(root_name: str) -> Predicate:
    return lambda file: get_root_name(file.head) == root_name


def _read_dot(file: InputFile) -> ReadResult:
    # Only its suffix tells an undirected dagitty graph from DOT.
    is_dagitty = not file.is_format_explicit and _DAGITTY_SUFFIX.search(str(file.path))
    return read_dot(file.text, is_y_upward=not is_dagitty)


def _read_dagitty(file: InputFile) -> ReadResult:
    return read_dagitty(file.text, allow_ambiguity=file.is_format_explicit)


def _read_parquet(file: InputFile) -> ReadResult:
    require_library("pyarrow", "Reading a Parquet file")
    return read_parquet(file.path, is_version_1=file.is_version_1)


def _read_delimited(file: InputFile) -> ReadResult:
    require_library("pyarrow", "Reading a data file")
    return read_delimited(
        file.path,
        file.csv_sample,
        file.extracted_text,
        allow_text_rows=file.is_format_explicit,
        is_version_1=file.is_version_1,
    )


# Among entries with the same evidence, the first match wins.
# Binary formats come first, because the others decode the file.
FORMATS = (
    Format(
        "data",
        "data",
        lambda file: file.head_bytes.startswith(b"PAR1") and b"\0" in file.head_bytes,
        _read_parquet,
    ),
    Format(
        "xmlbif",
        "XMLBIF",
        _create_root_predicate("bif"),
        lambda file: read_xmlbif(file.text, allow_ambiguity=file.is_format_explicit),
    ),
    Format(
        "xdsl",
        "XDSL",
        _create_root_predicate("smile"),
        lambda file: read_xdsl(file.text, allow_ambiguity=file.is_format_explicit),
    ),
    Format(
        "graphml",
        "GraphML",
        _create_root_predicate("graphml"),
        lambda file: read_graphml(file.text, allow_ambiguity=file.is_format_explicit),
    ),
    Format(
        "net",
        "Hugin's NET",
        _create_prefix_predicate(
            r"(?:\s|%.*)*+(?:net|(?:class|(?:discrete\s++|continuous\s++)?node)\s++\w++)"
            r"(?:\s|%.*)*+\{(?:\s|%.*)*+(?:\}|\w++\s*+=|(?:discrete|continuous|node)\s)"
        ),
        lambda file: read_hugin(file.text, allow_ambiguity=file.is_format_explicit),
    ),
    Format(
        "bif",
        "BIF",
        _create_prefix_predicate(
            rf'{TRIVIA}(?:(?:network|variable)\b(?:"[^"\n]*+"|[^,;{{\n])*+{TRIVIA}\{{'
            r"|probability\s*\(.*\)\s*\{)"
        ),
        lambda file: read_bif(file.text, allow_ambiguity=file.is_format_explicit),
    ),
    Format(
        "dot",
        "DOT",
        _create_prefix_predicate(
            rf"(?i){TRIVIA}(?:strict\b{TRIVIA})?(?:di)?graph\b{TRIVIA}{_TITLE}{TRIVIA}\{{"
        ),
        _read_dot,
    ),
    Format(
        "gml",
        "GML",
        _create_prefix_predicate(
            rf'{TRIVIA}(?:[A-Za-z]\w*+\s++(?:"[^"]*+"|[0-9.]++){TRIVIA})*+graph{TRIVIA}\['
            rf"{TRIVIA}(?:\]\s*+\Z|\w++(?:\s*+\[|\s++[^\s=]))"
        ),
        lambda file: read_gml(file.text, allow_ambiguity=file.is_format_explicit),
    ),
    Format(
        "dagitty",
        "dagitty's list of nodes",
        lambda file: is_dagitty_lists(file.head),
        lambda file: read_dagitty_lists(file.text),
        evidence="lines",
    ),
    Format(
        "dagitty",
        "dagitty model code",
        _create_prefix_predicate(
            rf"(?i){TRIVIA}(?:strict\s+)?(?:dag|pdag|mag|pag)\b{TRIVIA}{_TITLE}{TRIVIA}\{{"
        ),
        _read_dagitty,
    ),
    Format(
        "tetrad",
        "Tetrad text",
        _create_prefix_predicate(r"(?i)(?:.*+\n){0,500}?[ \t]*+Graph Nodes(?::|[ \t]*+\n)"),
        lambda file: read_tetrad(file.text),
    ),
    Format(
        "modelstring",
        "a model string",
        _create_prefix_predicate(
            r"""\s*+(?:(?:\[1\]\s*)?["'])?\[(?![-\d\s.,]+[\s,][-\d\s.,]+\]|[(']|\w+,)"""
            r"""[^\[\]\n{"]++\]["']?\s*+(?:\[|\Z)"""
        ),
        lambda file: read_modelstring(file.text),
    ),
    Format(
        "edges",
        "a Mermaid flowchart",
        _create_prefix_predicate(r"(?:\s|%%.*)*+(?:graph|flowchart) +(?:TD|TB|BT|LR|RL) *+[;\n]"),
        lambda file: read_mermaid(file.text),
    ),
    Format(
        "edges",
        "a list of pairs",
        lambda file: is_pair_list(file.head),
        lambda file: read_pair_list(file.text, allow_zero_weight=file.is_format_explicit),
    ),
    Format(
        "dagitty",
        "dagitty model code",
        lambda file: is_bare_dagitty(file.head),
        _read_dagitty,
        evidence="lines",
    ),
    Format(
        "edges",
        "a list of links",
        lambda file: is_arrow_list(file.head),
        lambda file: read_arrow_list(file.text, allow_zero_weight=file.is_format_explicit),
        evidence="lines",
    ),
    Format(
        "matrix",
        "an adjacency matrix",
        lambda file: is_matrix(file.uncommented_csv_sample, lambda: file.uncommented_text),
        lambda file: read_matrix(
            file.uncommented_csv_sample,
            file.uncommented_text,
            allow_ambiguity=file.is_format_explicit,
        ),
        evidence="cells",
    ),
    Format(
        "transposed matrix",
        "a transposed adjacency matrix",
        # Only a corner label distinguishes it from a matrix, whose reader handles that.
        lambda _: False,
        lambda file: read_matrix(
            file.uncommented_csv_sample, file.uncommented_text, is_transposed=True
        ),
        evidence="cells",
    ),
    Format(
        "edges",
        "an edge list",
        lambda file: is_edge_list(file.uncommented_csv_sample),
        lambda file: read_edge_list(
            file.uncommented_csv_sample,
            file.uncommented_text,
            is_format_explicit=file.is_format_explicit,
            may_be_saved=not file.has_invisible_characters(),
        ),
        evidence="cells",
    ),
    Format(
        "data",
        "data",
        lambda file: is_observation_table(file.csv_sample),
        _read_delimited,
        evidence="cells",
    ),
)
FORMAT_NAMES = sorted({entry.name for entry in FORMATS})


def require_format_name(name: str) -> None:
    """Raise `InputError` unless `name` is in `FORMAT_NAMES`."""
    if name not in FORMAT_NAMES:
        hint = (
            format_suggestion(name, FORMAT_NAMES) or f" The formats are {', '.join(FORMAT_NAMES)}."
        )
        raise InputError(f"There is no format named {name}.{hint}")


def select_format(file: InputFile, name: str | None) -> Format:
    """Return the entry of `FORMATS` that reads `file`, among those called `name` if it is given.

    Without `name`, a file that no entry matches is an `InputError` that says what it resembles.
    """
    if file.worksheet:
        return _select_worksheet_format(file, name)
    if name is not None:
        *layouts, default = (entry for entry in FORMATS if entry.name == name)
        return next((entry for entry in layouts if entry.matches(file)), default)
    entry = _find_match(file, "signature")
    # Lines of code can split into cells, so other languages are excluded before tables.
    if entry is None and not file.starts_with_plain_table:
        reject_unsupported(file.head)
        entry = _find_match(file, "lines")
    if entry := entry or _find_match(file, "cells"):
        return entry
    raise InputError(
        f"{describe_unrecognized(file.head)} The formats are {', '.join(FORMAT_NAMES)}."
    )


def _select_worksheet_format(file: InputFile, name: str | None) -> Format:
    entries = (entry for entry in FORMATS if entry.evidence == "cells" and entry.name == name)
    if entry := next(entries, None) if name else _find_match(file, "cells"):
        return entry
    raise InputError(
        "A worksheet must hold data under a header of names, an edge list or an adjacency matrix"
        + (f", so it cannot be read as {name}." if name else ".")
    )


def _find_match(file: InputFile, evidence: _Evidence) -> Format | None:
    entries = (entry for entry in FORMATS if entry.evidence == evidence)
    return next((entry for entry in entries if entry.matches(file)), None)

"""Saves a model in a format that other tools read, and that `load` round-trips."""

import gzip
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from semigraphoid.core.errors import InputError
from semigraphoid.distributions.model.directed import DirectedDistribution
from semigraphoid.distributions.model.distribution import Distribution
from semigraphoid.distributions.model.network import Network
from semigraphoid.document import Document, InlineContent, ItemList, Paragraph
from semigraphoid.formats.overwriting import OutputKind, write_output
from semigraphoid.formats.saved_scripts.definitions import format_definition, join_script
from semigraphoid.formats.serializers.graphs import GRAPH_SERIALIZERS
from semigraphoid.formats.serializers.networks import NETWORK_SERIALIZERS
from semigraphoid.formats.serializers.serialization import Serialization
from semigraphoid.graphs.model import Graph
from semigraphoid.util.arguments import explain_wrong_arguments
from semigraphoid.util.file_io import PathLike

SUFFIXES = {
    ".bif": "bif",
    ".xmlbif": "xmlbif",
    ".bifxml": "xmlbif",
    ".xml": "xmlbif",
    ".dagitty": "dagitty",
    ".dag": "dagitty",
    ".dot": "dot",
    ".gv": "dot",
    ".graphml": "graphml",
    ".csv": "edges",
    ".sg": "script",
}


@dataclass(frozen=True)
class Saved:
    """The `path` and `format` of a saved model, and `messages` on the file's limitations."""

    path: str
    format: str
    messages: Sequence[InlineContent]
    #: Whether the file existed before.
    replaced: bool = False

    def document(self) -> Document:
        """Return the report: the path, and any messages."""
        saved = Paragraph(f"{'Replaced' if self.replaced else 'Saved'} {self.path}.")
        return [saved, ItemList(self.messages)] if self.messages else [saved]


@explain_wrong_arguments
def save(
    model: object,
    path: PathLike,
    format: str | None = None,
    *,
    name: str | None = None,
    replace: bool = False,
    input_paths: Iterable[PathLike] = (),
) -> Saved:
    """Write a graph or a distribution. If that fails, an existing file is unchanged.

    `format` is "bif", "xmlbif", "dagitty", "dot", "graphml", "edges" or "script"; without it the
    suffix decides, and a further `.gz` compresses the file. A script defines the model as `name`,
    by default the file's stem. Unless `replace` is true, an existing file is replaced only if it
    holds the same kind of model, a graph or a distribution, has nothing that `save` would not
    write, and is none of `input_paths`.
    """
    file = PurePath(path)
    is_compressed = file.suffix.lower() == ".gz"
    uncompressed_path = PurePath(file.stem) if is_compressed else file
    format = format.lower() if format else SUFFIXES.get(uncompressed_path.suffix.lower())
    if format is None:
        raise InputError(f"Cannot tell the format of {path}. End it in {', '.join(SUFFIXES)}.")
    content, messages = _serialize_model(model, format, name or uncompressed_path.stem)
    data = gzip.compress(content.encode(), mtime=0) if is_compressed else content
    has_numbers = isinstance(model, Distribution) and format not in GRAPH_SERIALIZERS
    kind: OutputKind = "distribution" if has_numbers else "graph"
    replaced = write_output(path, data, kind, input_paths=input_paths, replace=replace)
    return Saved(str(path), format, messages, replaced)


def _serialize_model(model: object, format: str, name: str) -> Serialization:
    if format == "script":
        return Serialization(join_script([format_definition(name, model)]))
    if format in NETWORK_SERIALIZERS:
        if not isinstance(model, Network):
            raise InputError(
                f"{format.upper()} holds only a discrete network with its tables. Save a graph as "
                ".dagitty, .dot, .graphml or .csv, and any other model as .sg."
            )
        return NETWORK_SERIALIZERS[format](model)
    if format not in GRAPH_SERIALIZERS:
        formats = ", ".join(dict.fromkeys(SUFFIXES.values()))
        raise InputError(f"Cannot save as {format}. The formats are {formats}.")
    if isinstance(model, DirectedDistribution):
        content, messages = GRAPH_SERIALIZERS[format](model.graph)
        return Serialization(
            content, ("The file holds the network's graph, not its numbers.", *messages)
        )
    if not isinstance(model, Graph):
        raise InputError(f"The format {format} holds only a graph. Save any other model as .sg.")
    return GRAPH_SERIALIZERS[format](model)

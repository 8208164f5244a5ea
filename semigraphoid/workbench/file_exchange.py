"""Converts opened files to script text, and scripts and graphs to downloads."""

import re
from base64 import b64decode
from dataclasses import replace
from pathlib import Path

from semigraphoid.core.errors import InputError, LimitError, require_known_names
from semigraphoid.core.names import quote_name
from semigraphoid.document import Figure, Paragraph
from semigraphoid.document.text import TextWriter
from semigraphoid.formats.saved_scripts.versions import migrate_script
from semigraphoid.graphs.model import Graph
from semigraphoid.model import Model
from semigraphoid.notation.printing import Notation
from semigraphoid.session.outcome import Failure
from semigraphoid.session.output_formatter import OutputFormatter
from semigraphoid.session.script import Source, derive_model_name
from semigraphoid.util.file_io import FileError, read_text
from semigraphoid.workbench import capabilities
from semigraphoid.workbench.graph_lookup import find_graph
from semigraphoid.workbench.markup import build_error_document
from semigraphoid.workbench.parsed_script import ParsedScript, parse_located_script
from semigraphoid.workbench.runner import Runner, is_question
from semigraphoid.workbench.workspace import Download, build_download
lazy from semigraphoid.formats.loading import Loaded, read
lazy from semigraphoid.formats.saved_scripts.definitions import format_definition
lazy from semigraphoid.render.latex import LatexWriter

#: The label and the file suffix of each format.
SCRIPT_FORMATS = frozendict(
    script=("Script", "sg"),
    html=("Answers as HTML", "html"),
    latex=("Answers as LaTeX", "tex"),
    markdown=("Answers as Markdown", "md"),
    text=("Answers as text", "txt"),
    json=("Evidence as JSON", "json"),
)
GRAPH_FORMATS = frozendict(
    svg=("Picture (SVG)", "svg"),
    tikz=("LaTeX (TikZ)", "tex"),
    dagitty=("dagitty", "dagitty"),
    dot=("Graphviz (DOT)", "dot"),
    graphml=("GraphML", "graphml"),
    edges=("Edge list (CSV)", "csv"),
    script=("Script", "sg"),
)


def open_file(runner: Runner, filename: str, base64: str) -> dict[str, str]:
    """Return the script in a file, or the command that defines its graph or network."""
    content = b64decode(base64)
    if len(content) > capabilities.MAX_FILE_BYTES:
        raise LimitError(
            f"{filename} is larger than the browser's limit of "
            f"{capabilities.MAX_FILE_BYTES / 1e6:g} MB. Use `load` on the command line."
        )
    runner.workspace.restore_files({filename: content})
    path = runner.workspace / filename
    try:
        kind, script = _read_file(path)
    except (InputError, LimitError) as error:
        error.message = runner.workspace.shorten_paths(error.message)
        raise
    capabilities.require_script_length(len(script))
    return {"kind": kind, "script": script}


def export_script(runner: Runner, script: str, format: str) -> Download:
    """Return `script`, or its answers in `format`."""
    require_known_names([format], SCRIPT_FORMATS, "format")
    filename = f"workbench.{SCRIPT_FORMATS[format][1]}"
    if format == "script":
        return build_download(filename, script)
    formatter = OutputFormatter(format)
    chunks = formatter.format_page_boundary("opening")
    for located, _, execution in runner.iter_steps(parse_located_script(script)):
        for outcome in execution.outcomes:
            chunks += formatter.format_result(outcome)
        if execution.error and format == "json":
            # A cached error has the position at which its command first ran.
            error = execution.error
            error.line, error.column = located.command.line, located.command.column
            chunks += formatter.format_result(Failure(Source(script), error))
        elif execution.error:
            document = build_error_document(execution.error)
            chunks += formatter.format_document(document, question=located.command.text)
    chunks += formatter.format_page_boundary("closing")
    return build_download(filename, "".join(f"{chunk.text}\n" for chunk in chunks))


def export_graph(runner: Runner, script: str, graph: str, format: str) -> Download:
    """Return the graph named `graph` in `format`."""
    require_known_names([format], GRAPH_FORMATS, "format")
    entry = find_graph(runner, parse_located_script(script), graph)
    filename = f"{re.sub(r'\W+', '_', graph)[:50]}.{GRAPH_FORMATS[format][1]}"
    if format == "tikz":
        writer = LatexWriter(Notation())
        parts = [
            writer.page_header,
            writer.format_gallery([Figure(entry.graph)]),
            writer.page_footer,
        ]
        return build_download(filename, "\n".join(parts) + "\n")
    verb = "draw" if format == "svg" else "save"
    checkpoint = replace(entry.checkpoint, key=f"{entry.checkpoint.key} export", files={})
    execution = runner.run_fragment(f'{verb} {quote_name(graph)} "{filename}"', checkpoint)
    if execution.error:
        raise execution.error
    return execution.downloads[0]


def _read_file(path: Path) -> tuple[str, str]:
    """Return the protocol's kind of the file at `path`, and its script text."""
    name = derive_model_name(path)
    if path.suffix.lower() != ".sg":
        try:
            return "model", _format_loaded_model(name, read(path))
        except FileError:
            # A script may have any suffix, but other text must report the reader's error.
            if not _is_script(read_text(path)):
                raise
    return "script", migrate_script(read_text(path), name)


def _is_script(text: str) -> bool:
    commands = ParsedScript(text).commands
    return any(
        is_question(located.command) for located in commands if not located.parse_failure
    ) or (bool(commands) and not any(located.parse_failure for located in commands))


def _format_loaded_model(name: str, loaded: Loaded) -> str:
    """Return the reader's report as comments, followed by the definition of the model."""
    writer, model = TextWriter(), loaded.model
    report = [Paragraph(f"Read as {loaded.format_description}: ", loaded.size, ".")]
    report += map(Paragraph, loaded.messages)
    comments = "".join(f"# {line}\n" for line in writer.format_document(report).splitlines())
    if isinstance(model, Graph):
        block = writer.format_graph(model, with_positions=True)
        return f"{comments}{model.kind.keyword} {quote_name(name)} {block}\n"
    if not isinstance(model, Model):
        raise capabilities.UnsupportedError(capabilities.DATA_FILES)
    return f"{comments}{format_definition(name, model)}\n"

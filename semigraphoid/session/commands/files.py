"""Files and pictures"""

from dataclasses import replace
from pathlib import Path

from semigraphoid.answers.answer import Answer
from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.core.names import quote_name
from semigraphoid.document import ItemList, Name
from semigraphoid.formats.saved_scripts.versions import get_script_version
from semigraphoid.language.command import Command
from semigraphoid.model import Model
from semigraphoid.session.context import Context
from semigraphoid.session.registry import command
from semigraphoid.session.script import Cursor, Source, derive_model_name
from semigraphoid.session.state import Definition
lazy from semigraphoid.formats.loading import read
lazy from semigraphoid.formats.networks.bif_numbers import describe_sum_errors, has_large_sum_error
lazy from semigraphoid.formats.overwriting import write_output
lazy from semigraphoid.formats.saved_scripts.embedding import DataReference, parse_record
lazy from semigraphoid.formats.saving import SUFFIXES, save
lazy from semigraphoid.render.pictures import draw
lazy from semigraphoid.session.overview import format_summary
lazy from semigraphoid.session.saving import format_script, get_output_kind, is_stale_data
lazy from semigraphoid.util.file_io import FileError, compute_checksum

MAX_RUN_DEPTH = 20


@command("load", 'load [M] "file" [as FORMAT]', 'load D "garden.csv"\nshow D')
def handle_load(context: Context, name: str | None, file: str, file_format: str | None) -> None:
    """Read a graph, a network or data, by default under the file's stem.

    The content decides the format, unless `as` names one: bif, xmlbif, xdsl, net, dagitty, dot,
    graphml, gml, modelstring, tetrad, edges, matrix, transposed matrix or data. Data may be CSV,
    Parquet or .xlsx. A path is relative to the script.
    """
    is_version_1 = get_script_version(context.source.text) == 1
    _load_file(context, name, file, file_format, is_version_1=is_version_1)


def _load_file(
    context: Context, name: str | None, file: str, file_format: str | None, *, is_version_1: bool
) -> None:
    path = context.resolve_input_path(file)
    loaded = read(path, file_format, is_version_1=is_version_1)
    name = name or derive_model_name(path)
    origin = path.absolute(), loaded.format
    if is_version_1 and not isinstance(loaded.model, Model):
        # The fits of format version 1 use every row verbatim, so the reader's notes do not apply.
        context.define_model(Definition(name, loaded.model, origin))
        context.add_message(Name(name), f" is the data in {path}.")
        return
    context.define_model(Definition(name, loaded.model, origin, tuple(loaded.messages)))
    context.messages += loaded.document()
    context.add_message("Its name is ", Name(name), ".")


@command(
    "save",
    'save [M] "file" [as FORMAT] [replace]',
    'assume A ⊥ B\ndag G { A -> C <- B }\nsave "work.sg"\nsave G "collider.dot"',
)
def handle_save(
    context: Context, name: str | None, file: str, file_format: str | None, force: str | None
) -> None:
    """Write the session as a script that `run` loads back, or one model in the suffix's format.

    The suffixes are .sg, .bif, .xmlbif, .dagitty, .dot, .graphml and .csv. An existing file is
    replaced only if it holds the same kind of thing and is no input of this run; `replace` forces
    it. A failed save leaves the old file whole.
    """
    path = context.resolve_path(file)
    has_model_format = file_format or SUFFIXES.get(path.suffix.lower(), "script") != "script"
    if name is None and has_model_format:
        raise InputError(f'A session is saved as a script, .sg. For one model: `save G "{file}"`.')
    if name is not None and (has_model_format or path.suffix.lower() != ".sg"):
        model, input_paths = context.models.get_value(name), context.snapshot.input_paths
        saved = save(
            model, path, file_format, name=name, replace=bool(force), input_paths=input_paths
        )
        context.messages += saved.document()
        return
    subject = "the session" if name is None else context.models.format_name(name)
    if _save_script(context, name, path, force=bool(force)):
        context.add_message(f"Replaced {file} with ", subject, ".")
    else:
        context.add_message("Saved ", subject, f" in {file}.")
    if context.snapshot.sheet.questions and name is None:
        context.add_note("questions and answers are not saved; keep the scripts that hold them.")


def _save_script(context: Context, name: str | None, path: Path, *, force: bool) -> bool:
    """Save the session or the model `name`, and return whether an existing file was replaced."""
    state = context.state
    kind = get_output_kind(state, name)
    definitions = dict(state.definitions)
    for definition in state.definitions.values():
        if name in (None, definition.name) and is_stale_data(definition):
            cause = "cannot be saved, because its file has changed since it was loaded."
            if name is not None:
                raise InputError(f"{quote_name(name)} {cause} Load it again.")
            context.add_note(Name(definition.name), f" {cause}")
            del definitions[definition.name]
    text = format_script(replace(state, definitions=definitions), path.absolute().parent, name)
    return write_output(path, text, kind, input_paths=context.snapshot.input_paths, replace=force)


@command(
    "restore",
    "restore N {JSON}",
    'restore N {"factors": [{"variable": "A", "parents": [], "states": ["no", "yes"], '
    '"rows": [[[], [0.7, 0.3]]]}]}',
)
def handle_restore(context: Context, name: str, record_text: str) -> None:
    """Define a loaded or fitted network, or data, as `save` writes them in a script.

    A network's numbers are in the script. Data stay in their file, and are restored only if it
    is unchanged.
    """
    value = parse_record(record_text)
    if isinstance(value, DataReference):
        _restore_data(context, name, value)
        return
    report = getattr(value, "report", None)
    notes = tuple(report.list_decisions()) if report else ()
    factors = getattr(value, "factors", ())
    sum_notes = describe_sum_errors(
        [factor.variable for factor in factors if has_large_sum_error(factor.rows.values())]
    )
    context.define_model(Definition(name, value, notes=(*notes, *sum_notes)))
    context.add_message(Name(name), f" is {format_summary(value)}.")
    if sum_notes:
        context.messages.append(ItemList(sum_notes))


def _restore_data(context: Context, name: str, reference: DataReference) -> None:
    file, file_format, checksum, is_version_1 = reference
    path = context.resolve_input_path(file)
    if path.is_file() and compute_checksum(path) == checksum:
        try:
            _load_file(context, name, file, file_format, is_version_1=is_version_1)
        except FileError as error:
            # An earlier release accepted this file, so the session must still open.
            _load_file(context, name, file, file_format, is_version_1=True)
            context.add_note(
                Name(name), f" keeps every row as written. `load` would refuse it: {error.message}"
            )
        return
    # No other definition depends on the data, so the rest of the session still opens.
    cause = "has changed since the session was saved" if path.is_file() else "is missing"
    context.add_note(
        Name(name), f" is not restored, because {path} {cause}. Use `load` to read it."
    )


@command("run", 'run "file.sg"', 'assume A ⊥ B\nsave "work.sg"\nreset\nrun "work.sg"')
def handle_run(context: Context, file: str) -> None:
    """Run a script in this session. One `undo` takes back all of it."""
    source = replace(
        Source.from_file(context.resolve_input_path(file)),
        can_set_questions=context.source.can_set_questions,
    )
    snapshot = context.snapshot
    if snapshot.cursor and snapshot.cursor.depth >= MAX_RUN_DEPTH:
        raise LimitError(
            f"Scripts run each other more than {MAX_RUN_DEPTH} deep. Does {file} run itself?"
        )
    cursor = replace(
        Cursor.from_source(source, context.state),
        caller=snapshot.cursor,
        history_on_exit=snapshot.extend_history(),
    )
    context.snapshot = replace(snapshot, cursor=cursor)


@command(
    "draw",
    'draw G|QUESTION "file.svg" [replace]',
    'dag G { A -> C <- B; C -> D }\ndraw holds A ⊥ B | D in G "open.svg"',
)
def handle_draw(context: Context, subject: str | Command, file: str, force: str | None) -> None:
    """Save a graph, or the answer to a question, as SVG, PNG or PDF.

    Given nodes are shaded, an open path is red, and blockers are red octagons. Members of a blanket
    are yellow, added edges blue and dashed, and forced arcs green. A proof is drawn as a tree.
    An existing file is replaced only if `draw` wrote it; `replace` forces it.
    """
    path = context.resolve_path(file)
    answer: Answer | None = (
        context.models.get_graph(subject)
        if isinstance(subject, str)
        else context.run_command(subject)
    )
    if answer is None:
        raise InputError("There is nothing to draw. Name a graph, or ask a question.")
    input_paths = context.snapshot.input_paths
    replaced = draw(answer, path, context.notation, replace=bool(force), input_paths=input_paths)
    context.add_message(f"Replaced {file}." if replaced else f"Drew {file}.")

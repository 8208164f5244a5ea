"""Runs a script incrementally. An error ends only its own command.

An execution is cached under its command's text and the texts of the preceding commands that
changed the session. So an edit of a question reruns that question alone.
"""

from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import blake2b
from itertools import starmap
from pathlib import PurePath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from semigraphoid.core.errors import InputError, LimitError, SemigraphoidError
from semigraphoid.core.limits import build_timeout_error
from semigraphoid.formats.saved_scripts.versions import get_script_version
from semigraphoid.language.command import Command
from semigraphoid.language.script import enables_letters
from semigraphoid.parser.grammars import read_question_rules
from semigraphoid.session.outcome import Failure, Outcome, Status
from semigraphoid.session.script import Cursor, Source
from semigraphoid.session.session import Session
from semigraphoid.session.snapshot import Snapshot
from semigraphoid.util.file_io import FileError
from semigraphoid.workbench import capabilities
from semigraphoid.workbench.markup import build_error_document, find_tone, format_html
from semigraphoid.workbench.parsed_script import LocatedCommand, ParsedScript
from semigraphoid.workbench.workspace import Download, Workspace, decode_download

_MAX_CACHE_SIZE = 5_000
_READING_COMMANDS = frozenset({"load", "run", "verify"})
_WRITING_COMMANDS = frozenset({"save", "draw"})
_STATUS_NAMES = frozendict({Status.DONE: "done", Status.UNMET: "unmet", Status.LIMIT: "limit"})


class StoppedError(LimitError):
    """The user stopped the command."""


@dataclass(frozen=True)
class Checkpoint:
    """A session's `snapshot` and written `files`. Equal keys imply equivalent checkpoints."""

    key: str
    snapshot: Snapshot = field(default_factory=Snapshot)
    files: dict[str, bytes] = field(default_factory=dict)
    list_limit: int = capabilities.MAX_LIST_LENGTH


@dataclass(frozen=True)
class Execution:
    """The result of one command. `run` has several `outcomes`, and a failed command none."""

    #: The checkpoint after the command.
    checkpoint: Checkpoint
    outcomes: tuple[Outcome, ...] = ()
    html: str = ""
    tone: str = "plain"
    downloads: tuple[Download, ...] = ()
    error: SemigraphoidError | None = None
    #: The offset of `error` in the text of the command, if it has a more precise location.
    error_offset: int | None = None

    @property
    def status(self) -> str:
        """The protocol's `CommandStatus`."""
        if self.error is None:
            return _STATUS_NAMES[
                max((outcome.status for outcome in self.outcomes), default=Status.DONE)
            ]
        if isinstance(self.error, StoppedError):
            return "stopped"
        kind = capabilities.classify_error(self.error)
        return "error" if kind == "input" else kind


class Step(NamedTuple):
    """A command, the checkpoint before it, and its `execution`."""

    located: LocatedCommand
    previous: Checkpoint
    execution: Execution


class Runner:
    """Executes commands, and caches the executions."""

    def __init__(self) -> None:
        self._directory = TemporaryDirectory(prefix="workbench-")
        self.workspace = Workspace(self._directory.name)
        self._cache: OrderedDict[str, Execution] = OrderedDict()
        #: Called with the key of a command that is not cached, before it starts.
        self.on_command_start: Callable[[str, LocatedCommand], None] = lambda key, located: None
        #: "stopped", "limit" or "crash", for each key at which the client terminated a worker.
        self.interruptions: Mapping[str, str] = {}

    def iter_steps(self, script: ParsedScript, *, skips_questions: bool = False) -> Iterator[Step]:
        """Run `script` up to its end or to `quit`."""
        parse_options = enables_letters(script.text), get_script_version(script.text)
        checkpoint = Checkpoint(repr(parse_options))
        for located in script.commands:
            if skips_questions and is_question(located.command):
                continue
            execution = self.run_command(script, located, checkpoint)
            yield Step(located, checkpoint, execution)
            checkpoint = execution.checkpoint
            if checkpoint.snapshot.stop_reason == "quit":
                return

    def run_definitions(self, script: ParsedScript) -> Checkpoint:
        """Return the checkpoint at the end of `script`, without running its questions."""
        checkpoint = Checkpoint("")
        for step in self.iter_steps(script, skips_questions=True):
            checkpoint = step.execution.checkpoint
        return checkpoint

    def run_fragment(self, text: str, checkpoint: Checkpoint) -> Execution:
        """Run the generated command `text`. Raise `InputError` if it parses as several."""
        prefix = "notation letters\n" if checkpoint.snapshot.state.notation.letters else ""
        script = ParsedScript(prefix + text)
        first, *others = script.commands[bool(prefix) :]
        execution = self.run_command(script, first, checkpoint)
        if others and not execution.error:
            raise InputError(f"`{others[0].command.text}` is extra text. Remove it.")
        return execution

    def run_command(
        self, script: ParsedScript, located: LocatedCommand, checkpoint: Checkpoint
    ) -> Execution:
        """Return the execution of `located` from `checkpoint`, from the cache if possible."""
        if failure := located.parse_failure:
            error = InputError(failure.message, line=failure.line, column=failure.column)
            return _build_failure(checkpoint, error, _find_error_offset(error, script, located))
        identity = repr((checkpoint.key, located.command.text))
        key = blake2b(identity.encode(errors="surrogatepass"), digest_size=16).hexdigest()
        if reason := self.interruptions.get(key):
            return _build_failure(checkpoint, build_interruption_error(reason))
        execution = self._cache.pop(key, None)
        if execution is None or _has_stale_line_number(execution, located.command):
            self.on_command_start(key, located)
            execution = self._execute_command(script, located, checkpoint, key)
        self._cache[key] = execution
        if len(self._cache) > _MAX_CACHE_SIZE:
            self._cache.popitem(last=False)
        return execution

    def create_session(self, checkpoint: Checkpoint) -> Session:
        """Return a session at `checkpoint`, with the limits of the workbench."""
        session = Session(timeout=capabilities.TIMEOUT_SECONDS, limit=checkpoint.list_limit)
        session.snapshot = checkpoint.snapshot
        return session

    def _execute_command(
        self, script: ParsedScript, located: LocatedCommand, checkpoint: Checkpoint, key: str
    ) -> Execution:
        command, session = located.command, self.create_session(checkpoint)
        source = Source(script.text, directory=self.workspace)
        accesses_files = command.name in _READING_COMMANDS | _WRITING_COMMANDS
        if accesses_files:
            self.workspace.restore_files(checkpoint.files)
        session.begin_script(Cursor(source, (command,)))
        outputs: list[_Output] = []
        try:
            while session.next_command:
                outputs.append(session.run_next_command(self._render_result))
            files = self.workspace.read_files() if accesses_files else checkpoint.files
            written_files = files.items() - checkpoint.files.items()
            downloads = list(starmap(decode_download, sorted(written_files)))
        except OverflowError:
            message = "This exceeds the 32-bit sizes of the browser. Use the command line."
            return _build_failure(checkpoint, LimitError(message))
        except SemigraphoidError as error:
            error.message = self.workspace.shorten_paths(error.message)
            if isinstance(error, FileError) and _reads_unknown_file(command, checkpoint):
                return _build_failure(
                    checkpoint, capabilities.UnsupportedError(capabilities.LOCAL_FILES)
                )
            offset = None if outputs else _find_error_offset(error, script, located)
            return _build_failure(checkpoint, error, offset)
        if session.snapshot != checkpoint.snapshot or downloads:
            checkpoint = replace(checkpoint, key=key, snapshot=session.snapshot, files=files)
        html = "\n".join(filter(None, (output.html for output in outputs)))
        return Execution(
            checkpoint,
            tuple(output.outcome for output in outputs),
            self.workspace.shorten_paths(html),
            outputs[-1].tone,
            tuple(downloads),
        )

    @staticmethod
    def _render_result(result: Outcome | Failure) -> _Output:
        """Format `result` within the timeout of its command. Raise the error of a `Failure`."""
        if isinstance(result, Failure):
            raise result.error
        document = result.to_document()
        return _Output(result, format_html(document, result.notation), find_tone(document))


class _Output(NamedTuple):
    outcome: Outcome
    html: str
    tone: str


def is_question(command: Command) -> bool:
    """Return whether `command` only asks, and so changes no assumption or model."""
    return command.name in _get_question_rules()


def build_interruption_error(reason: str) -> LimitError:
    """Return the error of a command that the client terminated for `reason`."""
    if reason == "stopped":
        return StoppedError("Stopped before it finished. The other commands are unaffected.")
    if reason == "crash":
        return LimitError("The browser's engine crashed on this command. Try the command line.")
    return build_timeout_error(capabilities.TIMEOUT_SECONDS)


@cache
def _get_question_rules() -> frozenset[str]:
    return frozenset(read_question_rules())


def _reads_unknown_file(command: Command, checkpoint: Checkpoint) -> bool:
    """Return whether `command` reads a file other than those that the script has written."""
    filenames = {
        PurePath(argument).name for argument in command.arguments if isinstance(argument, str)
    }
    return command.name in _READING_COMMANDS and filenames.isdisjoint(checkpoint.files)


def _has_stale_line_number(execution: Execution, command: Command) -> bool:
    """Return whether the output cites a line number, and `command` has moved since."""
    return execution.status == "unmet" and execution.outcomes[0].command.line != command.line


def _find_error_offset(
    error: SemigraphoidError, script: ParsedScript, located: LocatedCommand
) -> int | None:
    if error.line is None:
        return None
    offset = script.get_offset(error.line, error.column or 1) - located.start
    return offset if offset > 0 else None


def _build_failure(
    checkpoint: Checkpoint, error: SemigraphoidError, offset: int | None = None
) -> Execution:
    # The traceback would keep the frames of an aborted search in the cache.
    error = capabilities.convert_library_error(error).with_traceback(None)
    document = build_error_document(error)
    html, tone = format_html(document), find_tone(document)
    return Execution(checkpoint, html=html, tone=tone, error=error, error_offset=offset)

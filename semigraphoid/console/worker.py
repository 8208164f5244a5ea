"""The worker process, which runs the session."""

import multiprocessing
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import Context
from dataclasses import replace
from functools import partial
from importlib import import_module
from math import inf
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread
from time import monotonic

from semigraphoid.console.checkpoints import CheckpointWriter, restore_checkpoint
from semigraphoid.console.input_resolution import resolve_request
from semigraphoid.console.protocol import (
    CompletionNames,
    Options,
    Report,
    Request,
    ResumeRequest,
)
from semigraphoid.core.errors import InputError, LimitError, SemigraphoidError
from semigraphoid.core.limits import build_timeout_error, progress_listener, time_limit
from semigraphoid.document import format_count
from semigraphoid.session.outcome import Failure, Outcome, Status
from semigraphoid.session.output import OutputChunk
from semigraphoid.session.output_formatter import OutputFormatter
from semigraphoid.session.registry import get_handler
from semigraphoid.session.script import Source
from semigraphoid.session.session import Session
lazy from semigraphoid.console.class_marks import ClassMarks
lazy from semigraphoid.console.sheet_output import SheetPublisher
lazy from semigraphoid.session.practice import Sheet
lazy from semigraphoid.session.sheets.questions import personalize_sheet
lazy from semigraphoid.solvers.availability import is_available

# Instant commands are reported in batches, about this far apart.
_BATCH_SECONDS = 0.2
_STDERR_DESCRIPTOR = 2
# An idle REPL imports these, so that no first question waits for an import.
PRELOADED_LIBRARIES = ("z3", "numpy", "highspy", "networkx", "sympy", "pyarrow.csv")
# It also runs these in a scratch session, which loads what the questions of a quiz need.
WARM_UP_SCRIPTS = (
    "quiz; quiz skip",
    "quiz derivation; answer quiz1: proof { A ⊥ B }",
    "quiz claim; quiz skip",
    "quiz map; answer quiz1: { A -> B }",
)
_IDLE_SECONDS = 0.2


def serve_requests(connection: Connection, options: Options, checkpoints: list[bytes]) -> None:
    """Handle the requests on `connection` until the supervisor exits."""
    Thread(target=_exit_with_parent, daemon=True).start()
    # Native libraries such as fontconfig write warnings there that no user can act on.
    os.dup2(os.open(os.devnull, os.O_WRONLY), _STDERR_DESCRIPTOR)
    try:
        worker = _Worker(connection, options, checkpoints)
        idle_tasks: list[Callable[[], object]] = [
            *(partial(_run_warm_up, script) for script in WARM_UP_SCRIPTS),
            *(partial(_preload_library, name) for name in PRELOADED_LIBRARIES),
        ]
        while True:
            worker.handle_message(connection.recv())
            while worker.is_interactive and idle_tasks and not connection.poll(_IDLE_SECONDS):
                idle_tasks.pop(0)()
    finally:
        # The supervisor reports the worker's exit, so no traceback is printed.
        os._exit(1)


def _run_warm_up(script: str) -> None:
    # The supervisor expects no progress message between requests.
    Context().run(Session(seed=0).run, script)


def _preload_library(module_name: str) -> None:
    if is_available(module_name.partition(".")[0]):
        import_module(module_name)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class _Worker:
    def __init__(self, connection: Connection, options: Options, checkpoints: list[bytes]) -> None:
        self._connection = connection
        self._session = Session(
            backend=options.backend,
            timeout=options.timeout,
            limit=options.limit,
            seed=options.seed,
            student=options.student,
        )
        self._options = options
        self._replaced_page_count = 0
        self._class_marks: ClassMarks | None = None
        self._session.snapshot = self._session.snapshot.with_inputs(map(Path, options.input_paths))
        if checkpoints:
            self._session.snapshot, self._class_marks = restore_checkpoint(checkpoints)
        self._formatter = OutputFormatter(options.format, use_colour=options.use_colour)
        self._checkpoint_writer = CheckpointWriter()
        self._output: list[OutputChunk] = []
        self._last_report_time = monotonic()
        progress_listener.set(connection.send)

    @property
    def is_interactive(self) -> bool:
        return self._formatter.is_interactive

    def handle_message(self, message: Request | ResumeRequest) -> None:
        request = message.request if isinstance(message, ResumeRequest) else message
        self._formatter.is_interactive = request.kind == "typed"
        if isinstance(message, ResumeRequest):
            self._resume_script(request, LimitError(message.message, message.limit))
        else:
            self._start_request(request)
        if request.kind == "student" and self._class_marks:
            self._class_marks = self._class_marks.with_submission(
                Path(request.argument), self._session.snapshot
            )
        self._send_report(None)

    def _start_request(self, request: Request) -> None:
        if request.kind == "begin_marking":
            self._class_marks = self._get_class_marks()
        self._session.discard_script()
        if request.kind == "opening" or request.kind == "closing":
            self._output += self._formatter.format_page_boundary(request.kind)
        elif request.kind in ("check_marks_path", "begin_marking"):
            with self._catch_errors(request):
                if request.argument:
                    self._get_class_marks().check_path(Path(request.argument))
        elif request.kind == "marks":
            with self._catch_errors(request):
                self._print_marks(request.argument)
        elif request.kind in ("check_sheet", "sheet_page"):
            with self._catch_errors(request):
                self._publish_sheet(request)
        elif request.kind == "student":
            self._start_student(Path(request.argument))
            self._run_script(request)
        else:
            self._run_script(request)

    def _run_script(self, request: Request) -> None:
        self._send_report("reading")
        is_student = request.kind == "student"
        timeout = self._session.settings.timeout if is_student else None
        deadline = inf if timeout is None else monotonic() + timeout
        with self._catch_errors(request), time_limit(timeout):
            self._session.begin_script(resolve_request(request, self._session.snapshot))
        self._run_remaining_commands(request, deadline)

    def _resume_script(self, request: Request, limit_error: LimitError) -> None:
        with self._catch_errors(request):
            if not self._session.next_command:
                raise limit_error
            self._output += self._session.run_next_command(self._format_result, limit_error)
        self._run_remaining_commands(request, -inf if request.kind == "student" else inf)

    def _run_remaining_commands(self, request: Request, deadline: float) -> None:
        """Run the remaining commands.

        After `deadline`, only instant commands and first answers run, each with its own timeout.
        That bounds the time of a student's script, and a slow command costs no other answer.
        """
        session = self._session
        while command := session.next_command:
            with self._catch_errors(request):
                is_instant = get_handler(command.name).is_instant
                if not is_instant or monotonic() - self._last_report_time > _BATCH_SECONDS:
                    self._send_report(command.text[:200])
                is_exempt = is_instant or session.snapshot.sheet.get_pending_label(command)
                is_late = not is_exempt and monotonic() > deadline
                limit_error = build_timeout_error(session.settings.timeout) if is_late else None
                self._output += session.run_next_command(self._format_result, limit_error)

    @contextmanager
    def _catch_errors(self, request: Request) -> Iterator[None]:
        """Report an exception that is raised outside a command as a failure of `request`."""
        try:
            yield
        except Exception as error:
            if not isinstance(error, SemigraphoidError):
                error = SemigraphoidError(
                    f"Internal error in semigraphoid, not caused by your input: {error!r}"
                )
            cursor = self._session.snapshot.cursor
            name = request.argument if request.kind == "student" else None
            source = cursor.source if cursor else Source("", name)
            failure = self._session.record_failure(source, error, self._session.next_command)
            self._output += self._format_result(failure)

    def _format_result(self, result: Outcome | Failure) -> list[OutputChunk]:
        """Format `result`. While a handout is made, only a problem is shown, and as an error."""
        if self._options.sheet is None:
            return self._formatter.format_result(result)
        if result.status == Status.DONE:
            return []
        chunks = OutputFormatter().format_result(result)
        errors = [chunk._replace(is_error=True) for chunk in chunks]
        is_record = self._options.format == "json" and isinstance(result, Failure)
        return self._formatter.format_result(result) if is_record else errors

    def _publish_sheet(self, request: Request) -> None:
        options, snapshot, student = self._options.sheet, self._session.snapshot, request.argument
        assert options is not None
        self._send_report(f"the {options.kind} {student}".rstrip())
        publisher = SheetPublisher(options, self._options.format)
        if request.kind == "check_sheet":
            if not (
                snapshot.sheet.questions or (snapshot.sheet.items and options.kind != "answer key")
            ):
                raise InputError(f"The sheet sets no `question`, so there is no {options.kind}.")
            if options.output_directory is not None:
                publisher.check_paths(options.students, snapshot.input_paths)
            return
        page = publisher.format_page(Sheet(self._session, student), student)
        if options.output_directory is None:
            self._output.append(OutputChunk(page))
            return
        self._replaced_page_count += publisher.save_page(student, page)
        if student == options.students[-1]:
            replaced_count = self._replaced_page_count
            file_count = format_count(len(options.students), "file")
            self._output += self._formatter.format_status_line(
                f"Wrote {file_count} to {options.output_directory}."
                + (f" Replaced {replaced_count:,}." if replaced_count else "")
            )

    def _start_student(self, path: Path) -> None:
        assert self._class_marks is not None
        snapshot = self._class_marks.initial_snapshot
        sheet = personalize_sheet(snapshot.sheet, path.stem)
        self._session.snapshot = replace(snapshot, sheet=sheet)
        self._output += self._formatter.format_section(self._class_marks.build_heading(path))

    def _print_marks(self, csv_path: str) -> None:
        class_marks = self._get_class_marks()
        self._session.snapshot = class_marks.initial_snapshot
        class_marks.require_matching_seed()
        self._output += self._formatter.format_marks(class_marks)
        if warning := class_marks.format_code_warning():
            self._output += self._formatter.format_status_line(warning)
        if csv_path and class_marks.save_csv(Path(csv_path)):
            self._output += self._formatter.format_status_line(f"Replaced the marks in {csv_path}.")

    def _get_class_marks(self) -> ClassMarks:
        return self._class_marks or ClassMarks.from_snapshot(self._session.snapshot)

    def _send_report(self, running_command: str | None) -> None:
        session = self._session
        checkpoint, is_full_checkpoint = self._checkpoint_writer.serialize(
            (session.snapshot, self._class_marks)
        )
        needs_names = running_command is None and self._formatter.is_interactive
        state = session.snapshot.state
        names = (
            CompletionNames(
                frozenset(state.definitions),
                state.collect_variables(),
                session.snapshot.sheet.quiz is not None,
            )
            if needs_names
            else None
        )
        report = Report(
            self._output,
            int(session.status),
            checkpoint,
            is_full_checkpoint,
            running_command,
            session.snapshot.stop_reason,
            names,
        )
        self._connection.send(report)
        self._output, session.status, self._last_report_time = [], Status.DONE, monotonic()

"""A session runs commands one at a time, and a command that fails leaves the state unchanged."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from semigraphoid.answers.answer import Answer
from semigraphoid.answers.listing import Listing
from semigraphoid.core.errors import InputError, LimitError, SemigraphoidError
from semigraphoid.core.limits import (
    DEFAULT_MAX_LIST_LENGTH,
    DEFAULT_TIMEOUT_SECONDS,
    build_memory_error,
    check_deadline,
    time_limit,
)
from semigraphoid.language.command import Command
from semigraphoid.session.context import Context, Settings
from semigraphoid.session.exercises import ExerciseSheet
from semigraphoid.session.outcome import Failure, Outcome, Status
from semigraphoid.session.script import Cursor, ScriptError, Source
from semigraphoid.session.snapshot import Snapshot
from semigraphoid.util.arguments import explain_wrong_arguments
lazy from semigraphoid.session.expectations.evaluation import find_mismatch
lazy from semigraphoid.session.expectations.name_spellings import match_name_spellings


class Session:
    """Assumptions, models and settings, and the language that acts on them.

    `timeout` is in seconds for each command, and `limit` caps the length of a list. `status` is
    what the command line's exit status would be. `seed` and `student` determine the `random`
    questions.
    """

    def __init__(
        self,
        *,
        backend: Literal["native", "z3"] | str = "native",
        timeout: float | None = DEFAULT_TIMEOUT_SECONDS,
        limit: int = DEFAULT_MAX_LIST_LENGTH,
        seed: int | str | None = None,
        student: str = "",
    ) -> None:
        if not isinstance(seed, int | str | None) or not isinstance(student, str):
            raise InputError("The seed is an integer or a string, and the student is a string.")
        if backend not in ("native", "z3"):
            raise InputError(f"The backend is native or z3, not {backend!r}.")
        self.settings = Settings(backend == "z3", timeout, limit)
        sheet = ExerciseSheet(seed=None if seed is None else str(seed), student=student)
        self.snapshot = Snapshot(sheet=sheet)
        self.status = Status.DONE

    @explain_wrong_arguments
    def run(self, text: str, folder: str | Path = ".") -> list[Answer]:
        """Run a script and return the answers to its questions. An error is raised."""
        answers = []
        for result in self.iter_results(
            Source(text, directory=Path(folder)), lambda result: result
        ):
            if isinstance(result, Failure):
                result.error.add_note(result.format_excerpt())
                raise result.error
            if result.answer is not None:
                answers.append(result.answer)
        return answers

    def iter_results[Rendered](
        self, source: Source, render: Callable[[Outcome | Failure], Rendered]
    ) -> Iterator[Rendered]:
        """Run `source`, and yield `render` of each result, up to an error that ends the script."""
        try:
            self.begin_script(Cursor.from_source(source, self.snapshot.state))
        except SemigraphoidError as error:
            yield render(self.record_failure(source, error))
        while self.next_command:
            yield self.run_next_command(render)

    def __getitem__(self, name: str) -> object:
        """Return the model or data that a script defined as `name`, or the `assumptions`."""
        return self.snapshot.state.get_value(name)

    def begin_script(self, cursor: Cursor) -> None:
        """Make the command at `cursor` the next one to run."""
        self.snapshot = replace(
            self.snapshot, cursor=cursor, stop_reason=None
        ).pop_finished_scripts()

    @property
    def next_command(self) -> Command | None:
        """The command that `run_next_command` will run, or None."""
        cursor = self.snapshot.cursor
        return cursor.commands[cursor.index] if cursor else None

    def run_next_command[Rendered](
        self, render: Callable[[Outcome | Failure], Rendered], limit_error: LimitError | None = None
    ) -> Rendered:
        """Run the next command, or report the `limit_error` that stopped it, and render the result.

        Evidence is computed lazily, so `render` runs within the command's timeout.
        """
        cursor, command = self.snapshot.cursor, self.next_command
        assert cursor and command
        try:
            with time_limit(self.settings.timeout):
                check_deadline()
                context = Context(
                    self.snapshot.advance_cursor(), cursor.source, self.settings, limit_error
                )
                outcome = _execute_command(context, command)
                rendered = render(outcome)
        except MemoryError:
            return render(self.record_failure(cursor.source, build_memory_error(), command))
        except SemigraphoidError as error:
            return render(self.record_failure(cursor.source, error, command))
        self.snapshot = context.snapshot.pop_finished_scripts()
        self.status = max(self.status, outcome.status)
        return rendered

    def record_failure(
        self, source: Source, error: SemigraphoidError, command: Command | None = None
    ) -> Failure:
        """Report `error`, which ends the script unless it is in an answer or a student's script."""
        if command and error.line is None:
            error.line, error.column = command.line, command.column
        snapshot = self.snapshot
        if source.is_submission:
            snapshot = replace(snapshot, sheet=snapshot.sheet.record_error(command))
        if command and (command.name == "answer" or source.is_submission):
            self.snapshot = snapshot.advance_cursor().pop_finished_scripts()
        else:
            self.snapshot = replace(snapshot, cursor=None, stop_reason="error")
        failure = Failure(error.source if isinstance(error, ScriptError) else source, error)
        self.status = max(self.status, failure.status)
        return failure

    def discard_script(self) -> None:
        """Discard the commands that have not run."""
        self.snapshot = replace(self.snapshot, cursor=None, stop_reason=None)


def _execute_command(context: Context, command: Command) -> Outcome:
    sheet = context.snapshot.sheet
    if context.source.is_submission and command.text in sheet.privileged_commands:
        context.update_sheet(replace(sheet, is_copied=True))
        return Outcome(context.source, replace(command, expectation=None), context.notation)
    answer = context.run_command(command)
    if context.is_privileged:
        texts = sheet.privileged_commands | {command.text}
        context.update_sheet(replace(context.snapshot.sheet, privileged_commands=texts))
    is_met, mismatch = context.is_met, None
    if command.expectation is not None:
        if answer is None:
            raise InputError("This command gives no answer, so nothing can be expected of it.")
        expectation = match_name_spellings(command.expectation, context.state)
        mismatch = find_mismatch(expectation, answer, context)
        is_met = mismatch is None
    if isinstance(answer, Listing):
        answer = answer.cut(context.settings.limit)
    return Outcome(
        context.source,
        command,
        context.notation,
        tuple(context.messages),
        answer,
        is_met,
        mismatch or (),
        context.reached_limit,
        {model.name: model.notes for model in context.models.used_definitions if model.notes},
    )

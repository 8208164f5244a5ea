"""The marks of a class, collected by `--each`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from semigraphoid.answers.answer import Answer
from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.document import Document, Grid, Paragraph, Strong, format_count
from semigraphoid.formats.marks_table import format_marks_table
from semigraphoid.formats.overwriting import check_overwrite, write_output
from semigraphoid.session.exercises import ExerciseSheet
from semigraphoid.session.marks import format_score, points_to_json
from semigraphoid.session.sheets.sheet_code import compute_sheet_code, find_sheet_code
from semigraphoid.session.snapshot import Snapshot
from semigraphoid.util.file_io import read_text

_MARK_LABELS = {True: "right", False: "wrong", None: "-"}
_PATH_ADVICE = "Choose another name for --marks."
_STOP_NOTES = {"error": "stopped by an error", "quit": "stopped by quit"}


@dataclass(frozen=True)
class Submission:
    """The `sheet` at the end of a student's script, and why the script stopped early, if it did."""

    sheet: ExerciseSheet
    stop_reason: Literal["quit", "error"] | None
    #: The sheet code of `sheet`, and the one in the script. Both need generated questions.
    expected_code: str | None = None
    stated_code: str | None = None

    @property
    def has_foreign_code(self) -> bool:
        """Whether the script states a sheet code other than that of `sheet`."""
        return self.stated_code not in (None, self.expected_code)

    def format_mark(self, label: str) -> str:
        """Return the cell of question `label` in the printed table."""
        sheet = self.sheet
        if label in sheet.failed_labels:
            return "error"
        if sheet.is_weighted and label in sheet.recorded_marks:
            return format_score(sheet.earned_points[label], sheet.questions[label].options.points)
        return _MARK_LABELS[sheet.recorded_marks.get(label)]

    def format_note(self) -> str:
        """Return a summary of the errors that may have cost marks; empty if there were none."""
        labels, error_count = self.sheet.failed_labels, self.sheet.other_error_count
        notes = [
            labels and f"error in {'answers' if labels[1:] else 'answer'} {', '.join(labels)}",
            error_count and format_count(error_count, "other error" if labels else "error"),
            self.stop_reason and _STOP_NOTES[self.stop_reason],
            self.has_foreign_code and "code of another sheet",
        ]
        return "; ".join(note for note in notes if isinstance(note, str))


@dataclass(frozen=True)
class ClassMarks(Answer):
    """The snapshot in which each student's script starts, and the submissions by student."""

    initial_snapshot: Snapshot
    submissions: Mapping[str, Submission] = field(default_factory=dict)

    @staticmethod
    def from_snapshot(teacher_snapshot: Snapshot) -> ClassMarks:
        """Return empty marks for the sheet in `teacher_snapshot`, without history or answers."""
        sheet = ExerciseSheet(
            teacher_snapshot.sheet.questions,
            seed=teacher_snapshot.sheet.seed,
            privileged_commands=teacher_snapshot.sheet.privileged_commands,
            ends_with_quit=teacher_snapshot.stop_reason == "quit",
        )
        initial_snapshot = Snapshot(teacher_snapshot.state, sheet=sheet)
        return ClassMarks(initial_snapshot.with_inputs(teacher_snapshot.input_paths))

    def build_heading(self, script_path: Path) -> Document:
        """Return the heading that precedes the output of `script_path`."""
        return [Paragraph(Strong(f"== {script_path.name} =="))]

    def with_submission(self, script_path: Path, final_snapshot: Snapshot) -> ClassMarks:
        """Return these marks with the submission in `final_snapshot`, named after `script_path`."""
        student = script_path.name if script_path.stem in self.submissions else script_path.stem
        sheet = final_snapshot.sheet
        expected_code = compute_sheet_code(sheet)
        stated_code = _read_code(script_path) if expected_code else None
        submission = Submission(sheet, final_snapshot.stop_reason, expected_code, stated_code)
        return replace(self, submissions={**self.submissions, student: submission})

    def require_matching_seed(self) -> None:
        """Raise `InputError` if the sheet codes show that the handouts had other questions.

        One unknown code may be mistyped, so that takes two.
        """
        if len(self._stated_codes) > 1 and not self._is_seed_confirmed:
            raise InputError(
                "No marks are given: no script's sheet code belongs to the random questions of "
                f"{self._format_seed()}. Give the same --seed and sheet as for the handouts."
            )

    def format_code_warning(self) -> str | None:
        """Return a warning if a script has a foreign sheet code, or if none confirms the seed."""
        submissions = self.submissions.values()
        if not any(submission.expected_code for submission in submissions):
            return None
        if not self._stated_codes:
            return (
                "Warning: no script has the `# sheet code` line of its handout, so the seed cannot "
                f"be checked. These marks are right only if the handouts had {self._format_seed()}."
            )
        if not (count := sum(submission.has_foreign_code for submission in submissions)):
            return None
        cause = (
            "Each is named after another student, has a mistyped code, or was copied."
            if self._is_seed_confirmed
            else "Unless it is mistyped, give the same --seed and sheet as for the handouts."
        )
        return (
            f"Warning: the sheet code in {format_count(count, 'script')} belongs "
            f"to other random questions than those that were marked. {cause}"
        )

    @property
    def _stated_codes(self) -> set[str]:
        return {it.stated_code for it in self.submissions.values() if it.stated_code}

    @property
    def _is_seed_confirmed(self) -> bool:
        return any(it.expected_code in self._stated_codes for it in self.submissions.values())

    def _format_seed(self) -> str:
        seed = self.initial_snapshot.sheet.seed
        return "the default seed" if seed is None else f"--seed {seed}"

    @property
    def answer(self) -> dict[str, dict[str, bool]]:
        return {student: submission.sheet.marks for student, submission in self.submissions.items()}

    def get_evidence(self) -> Mapping[str, object]:
        submissions = self.submissions.items()
        return {
            "points": {
                student: points_to_json(submission.sheet.total_points)
                for student, submission in submissions
            },
            "maximum": points_to_json(self.initial_snapshot.sheet.maximum_points),
            "stopped": [student for student, submission in submissions if submission.stop_reason],
            "notes": {
                student: note
                for student, submission in submissions
                if (note := submission.format_note())
            },
        }

    def document(self) -> Document:
        labels = list(self.initial_snapshot.sheet.questions)
        rows = [
            [
                student,
                *map(submission.format_mark, labels),
                format_score(submission.sheet.total_points, submission.sheet.maximum_points),
                submission.format_note(),
            ]
            for student, submission in self.submissions.items()
        ]
        title = Paragraph(Strong("Marks"), f" of {format_count(len(rows), 'script')}:")
        return [title, Grid(["student", *labels, "total", ""], rows)]

    def check_path(self, path: Path) -> None:
        """Raise `InputError` if `save_csv` could not create `path`, or must not replace it."""
        if path.is_dir() or not path.absolute().parent.is_dir():
            raise InputError(f"--marks needs a file in an existing directory, and {path} is not.")
        check_overwrite(
            path, "marks", input_paths=self.initial_snapshot.input_paths, advice=_PATH_ADVICE
        )

    def save_csv(self, path: Path) -> bool:
        """Write the marks to `path`, and return whether an existing file was replaced."""
        rows = (
            (student, submission.sheet.earned_points.values(), submission.format_note())
            for student, submission in self.submissions.items()
        )
        sheet = self.initial_snapshot.sheet
        maximum = sheet.maximum_points if sheet.is_weighted else None
        return write_output(
            path,
            format_marks_table(sheet.questions, rows, maximum),
            "marks",
            input_paths=self.initial_snapshot.input_paths,
            advice=_PATH_ADVICE,
        )


def _read_code(script_path: Path) -> str | None:
    """Return the sheet code that `script_path` states, if any."""
    # An unreadable script has been reported already.
    with suppress(InputError, LimitError):
        return find_sheet_code(read_text(script_path))
    return None

"""An exercise sheet: the teacher's questions, and the mark of the first answer to each."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from semigraphoid.answers.answer import Answer
from semigraphoid.language.command import Command
from semigraphoid.language.question_options import QuestionOptions, RandomQuestion
from semigraphoid.session.state import State


@dataclass
class ExerciseQuestion:
    """A command, with the state in which it was asked."""

    command: Command
    state: State
    options: QuestionOptions = field(default_factory=QuestionOptions)
    #: The paragraphs of the teacher's text.
    text: tuple[str, ...] = ()
    #: What `command` and `state` were generated from, if they differ between students.
    generator: RandomQuestion | None = None
    #: The names of the models that `command` reads.
    model_names: frozenset[str] = frozenset()
    #: Solved once for all students. A cache, so it is left out of the pickle.
    solution: Answer | None = None

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "solution": None}


class SheetItem(NamedTuple):
    """The question `label` or else the paragraphs `text`, with the sheet's `state` there."""

    state: State
    label: str | None = None
    text: tuple[str, ...] = ()


class Quiz(NamedTuple):
    """A running quiz of `generator`, or of every kind in turn, at its open `question`."""

    generator: RandomQuestion | None
    seed: str
    question: ExerciseQuestion
    number: int = 1
    right_count: int = 0

    @property
    def label(self) -> str:
        """The label of the open question."""
        return f"quiz{self.number}"


@dataclass(frozen=True)
class ExerciseSheet:
    """Questions and marks by label."""

    questions: Mapping[str, ExerciseQuestion] = field(default_factory=dict)
    #: The texts and questions, in the order of the handout.
    items: tuple[SheetItem, ...] = ()
    #: With `student` and its label, this determines a generated question. No command prints it.
    seed: str | None = None
    student: str = ""
    quiz: Quiz | None = None
    recorded_marks: Mapping[str, bool] = field(default_factory=dict)
    #: The questions whose first answer failed or could not be interpreted, and so counts as wrong.
    failed_labels: tuple[str, ...] = ()
    #: The number of other errors in a student's script.
    other_error_count: int = 0
    #: The texts of the commands that set a question or accessed a file. A submission that is a
    #: copy of the sheet repeats them, and they are skipped there.
    privileged_commands: frozenset[str] = frozenset()
    #: Whether the submission has repeated one of `privileged_commands`.
    is_copied: bool = False
    #: Whether the sheet ended in `quit`, which a copy of it then skips once.
    ends_with_quit: bool = False

    def resolve_label(self, label: str) -> str:
        """Return the only question label that equals `label` ignoring case, or else `label`."""
        if label in self.questions:
            return label
        matches = [known for known in self.questions if known.casefold() == label.casefold()]
        return matches[0] if len(matches) == 1 else label

    def get_pending_label(self, command: Command | None) -> str | None:
        """Return the label of the question to which `command` is the first answer, or None."""
        if command is None or command.name != "answer" or command.arguments[0] is None:
            return None
        label = self.resolve_label(command.arguments[0])
        return label if label in self.questions and label not in self.recorded_marks else None

    def record_mark(self, label: str, is_right: bool, *, is_failed: bool = False) -> ExerciseSheet:
        """Return this sheet with the mark `is_right` for question `label`."""
        failed_labels = (*self.failed_labels, label) if is_failed else self.failed_labels
        return replace(
            self,
            recorded_marks={**self.recorded_marks, label: is_right},
            failed_labels=failed_labels,
        )

    def record_error(self, command: Command | None) -> ExerciseSheet:
        """Return this sheet after `command` failed. A failed first answer cannot be retried."""
        if (label := self.get_pending_label(command)) is None:
            return replace(self, other_error_count=self.other_error_count + 1)
        return self.record_mark(label, False, is_failed=True)

    @property
    def marks(self) -> dict[str, bool]:
        """Whether each question was answered rightly."""
        return {label: self.recorded_marks.get(label, False) for label in self.questions}

    @property
    def maximum_points(self) -> Decimal:
        """The sum of the points of all questions."""
        return sum((question.options.points for question in self.questions.values()), Decimal())

    @property
    def earned_points(self) -> dict[str, Decimal]:
        """The points that each question has earned."""
        marks = self.marks.items()
        return {label: self.questions[label].options.points * mark for label, mark in marks}

    @property
    def total_points(self) -> Decimal:
        """The sum of `earned_points`."""
        return sum(self.earned_points.values(), Decimal())

    @property
    def is_weighted(self) -> bool:
        """Whether some question is not worth exactly one point."""
        return any(question.options.points != 1 for question in self.questions.values())

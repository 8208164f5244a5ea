"""Generated exercises and exercise sheets in Python, without the console."""

from dataclasses import replace
from pathlib import Path

from semigraphoid.answers.answer import Answer
from semigraphoid.core.errors import InputError, require_known_names
from semigraphoid.core.limits import time_limit
from semigraphoid.document import Document
from semigraphoid.document.text import TextWriter
from semigraphoid.language.question_options import QuestionOptions, RandomQuestion
from semigraphoid.notation.printing import Notation
from semigraphoid.session.context import Context
from semigraphoid.session.exercises import ExerciseQuestion
from semigraphoid.session.marks import MarkedAnswer
from semigraphoid.session.script import Source
from semigraphoid.session.session import Session
from semigraphoid.session.sheets.answer_text import (
    parse_answer_text,
    promote_path_comment,
    reject_second_verdict,
)
from semigraphoid.session.sheets.handout import (
    HandoutEntry,
    describe_question,
    iter_handout_entries,
)
from semigraphoid.session.sheets.questions import (
    generate_question,
    grade_value,
    personalize_sheet,
    solve_question,
)
from semigraphoid.session.sheets.sheet_code import compute_sheet_code
lazy from semigraphoid.session.sheets.answer_key import format_key_line, format_key_value


class Exercise:
    """One question, from `generate_exercise` or a `Sheet`. `print` shows it without its answer."""

    def __init__(self, label: str, question: ExerciseQuestion, context: Context) -> None:
        self.label = label
        self._question, self._context = question, context

    @property
    def points(self) -> float:
        """The weight of the question."""
        return float(self._question.options.points)

    @property
    def command(self) -> str:
        """The command whose result is asked for."""
        return self._question.command.text

    @property
    def solution(self) -> Answer:
        """The worked solution."""
        return solve_question(self._question, self._context)

    @property
    def key(self) -> str:
        """A right answer, as it is typed after `answer a:`."""
        return format_key_value(self._question, self._context)

    def __getitem__(self, name: str) -> object:
        """Return the model `name` of the question, such as "G", or its "assumptions"."""
        return self._question.state.get_value(name)

    def document(self) -> Document:
        """Return the question as format-independent blocks."""
        return describe_question(self.label, self._question, self._context)

    def mark(self, answer: str | bool) -> MarkedAnswer:
        """Mark `answer`, typed as after `answer a:`. The result is a boolean that prints why.

        A syntax error or a second verdict raises `InputError`. No attempt is recorded.
        """
        if not isinstance(answer, (str, bool)):
            raise InputError(f"An answer is text or a boolean, not {type(answer).__name__}.")
        context = replace(self._context, messages=[])
        value, explanation = parse_answer_text(str(answer), self._question.state.notation.letters)
        reject_second_verdict(value, explanation, self._question)
        value, explanation = promote_path_comment(value, explanation, self._question)
        with time_limit(context.settings.timeout):
            grade = grade_value(value, self._question, context)
        return MarkedAnswer(self.label, grade.mismatch, True, explanation)

    def __str__(self) -> str:
        return TextWriter(self._question.state.notation).format_document(self.document())


def generate_exercise(
    kind: str,
    seed: int | str = 0,
    *,
    size: int | None = None,
    student: str = "",
    label: str = "a",
    options: str = "",
) -> Exercise:
    """Generate what `question LABEL (OPTIONS): random KIND size N` sets for `seed` and `student`.

    `kind` is "separation", "derivation", "claim", "map" or "equivalence".

    >>> exercise = generate_exercise("separation", seed=7)
    >>> bool(exercise.mark(exercise.key))
    True
    """
    if not all(isinstance(text, str) for text in (kind, student, label, options)):
        raise InputError("The arguments kind, student, label and options must be strings.")
    session = Session(seed=seed)
    question = generate_question(
        RandomQuestion.from_arguments(kind, size),
        QuestionOptions.parse(options) if options else QuestionOptions(),
        Notation(),
        seed=session.snapshot.sheet.seed,
        student=student,
        label=label,
    )
    context = Context(session.snapshot, Source(""), session.settings)
    if options:
        solve_question(question, context)
    return Exercise(label, question, context)


class Sheet:
    """The sheet that `session` has run, with the generated questions of `student` if given."""

    def __init__(self, session: Session, student: str | None = None) -> None:
        snapshot = session.snapshot
        if student is not None and student != snapshot.sheet.student:
            snapshot = replace(snapshot, sheet=personalize_sheet(snapshot.sheet, student))
        self._context = Context(snapshot, Source(""), session.settings)

    @staticmethod
    def parse(
        text: str, seed: int | str = 0, student: str = "", directory: str | Path = "."
    ) -> Sheet:
        """Run the script `text`, whose paths are relative to `directory`, and return its sheet."""
        session = Session(seed=seed, student=student)
        session.run(text, directory)
        return Sheet(session)

    @property
    def labels(self) -> list[str]:
        """The labels of the questions, in order."""
        return list(self._context.snapshot.sheet.questions)

    @property
    def code(self) -> str | None:
        """The code that identifies the generated questions, or None if there are none."""
        return compute_sheet_code(self._context.snapshot.sheet)

    def __getitem__(self, label: str) -> Exercise:
        """Return the question `label`."""
        require_known_names([label], self.labels, "question")
        return Exercise(label, self._context.snapshot.sheet.questions[label], self._context)

    def build_handout(self, *, solutions: bool = False) -> list[HandoutEntry]:
        """Return the texts, models and questions in order, with worked `solutions` or without."""
        return list(iter_handout_entries(self._context, with_solutions=solutions))

    def format_answer_key(self) -> str:
        """Return a script of `answer` lines, each checked to earn its mark."""
        questions = self._context.snapshot.sheet.questions.items()
        return "\n".join(format_key_line(*entry, self._context) for entry in questions)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.build_handout()))

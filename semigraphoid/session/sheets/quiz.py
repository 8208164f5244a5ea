"""The quiz: generated questions, one after another, outside the sheet's marks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from secrets import token_hex

from semigraphoid.core.errors import InputError
from semigraphoid.document import Code, Document, Note, Paragraph, Strong
from semigraphoid.document.text import TextWriter
from semigraphoid.language.command import Value
from semigraphoid.language.question_options import (
    SIZE_RANGE_BY_KIND,
    QuestionOptions,
    RandomQuestion,
)
from semigraphoid.session.context import Context
from semigraphoid.session.exercises import ExerciseQuestion, Quiz
from semigraphoid.session.marks import MarkedAnswer
from semigraphoid.session.sheets.handout import describe_question
from semigraphoid.session.sheets.questions import generate_question, grade_value, solve_question
lazy from semigraphoid.coursework.grading import RIGHT_LABEL, WRONG_LABEL

_ANSWER_FORMS = {
    "separation": ("Type ", Code("true"), " or ", Code("false"), "."),
    "derivation": ("Type ", Code("proof { 1. S by premise; 2. S by RULE 1; … }"), "."),
    "claim": ("Type ", Code("true"), ", ", Code("false"), ", a proof or a table."),
    "map": ("Type the arcs, as in ", Code("A -> B; B -> C"), "."),
    "equivalence": ("Type ", Code("true"), " or ", Code("false"), "."),
}


@dataclass(frozen=True)
class QuizTurn(MarkedAnswer):
    """A marked answer, followed by the `continuation` of the quiz."""

    continuation: Document = ()

    def get_evidence(self) -> Mapping[str, object]:
        return {**super().get_evidence(), "next": TextWriter().format_document(self.continuation)}

    def document(self) -> Document:
        verdict = RIGHT_LABEL if self else WRONG_LABEL
        return [Paragraph(verdict, "."), *super().document()[1:], *self.continuation]


def start_quiz(generator: RandomQuestion | None, context: Context) -> Document:
    """Start a quiz of `generator`, or of every kind, and return its first question."""
    seed = context.snapshot.sheet.seed
    seed = token_hex(8) if seed is None else seed
    quiz = Quiz(generator, seed, _generate_quiz_question(generator, seed, 1, context))
    usage = Note(
        Code("quiz skip"), " shows the solution, and ", Code("quiz stop"), " ends the quiz."
    )
    return [usage, *_open_question(quiz, context)]


def answer_quiz(quiz: Quiz, value: Value, context: Context) -> QuizTurn:
    """Mark `value` and advance `quiz`. If it is unreadable, raise `InputError` instead."""
    mismatch, is_unreadable = grade_value(value, quiz.question, context)
    if mismatch and is_unreadable:
        raise InputError(TextWriter().format_document(mismatch))
    continuation = _advance_quiz(quiz, mismatch is None, context)
    return QuizTurn(quiz.label, mismatch, True, None, continuation)


def skip_question(quiz: Quiz, context: Context) -> Document:
    """Return the solution of the open question of `quiz`, and the next question."""
    solution = solve_question(quiz.question, context)
    return [*solution.document(), *_advance_quiz(quiz, False, context)]


def stop_quiz(quiz: Quiz, context: Context) -> Document:
    """End `quiz`, and return its score."""
    context.update_sheet(replace(context.snapshot.sheet, quiz=None))
    return [Paragraph("The quiz has ended: ", _format_score(quiz), ".")]


def _format_score(quiz: Quiz) -> Strong:
    return Strong(f"{quiz.right_count} of {quiz.number - 1} right")


def _advance_quiz(quiz: Quiz, is_right: bool, context: Context) -> Document:
    number = quiz.number + 1
    question = _generate_quiz_question(quiz.generator, quiz.seed, number, context)
    quiz = quiz._replace(question=question, number=number, right_count=quiz.right_count + is_right)
    return [Paragraph(_format_score(quiz), " so far."), *_open_question(quiz, context)]


def _open_question(quiz: Quiz, context: Context) -> Document:
    context.update_sheet(replace(context.snapshot.sheet, quiz=quiz))
    assert quiz.question.generator
    return [
        Paragraph(),
        *describe_question(str(quiz.number), quiz.question, context),
        Paragraph(_ANSWER_FORMS[quiz.question.generator.kind]),
    ]


def _generate_quiz_question(
    generator: RandomQuestion | None, seed: str, number: int, context: Context
) -> ExerciseQuestion:
    kinds = list(SIZE_RANGE_BY_KIND)
    return generate_question(
        generator or RandomQuestion.from_arguments(kinds[(number - 1) % len(kinds)]),
        QuestionOptions(),
        context.state.notation,
        seed=seed,
        student=context.snapshot.sheet.student,
        # The prefix separates these streams from those of a sheet's questions.
        label=f"\0{number}",
    )

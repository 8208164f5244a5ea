"""Coursework"""

from dataclasses import replace

from semigraphoid.answers.answer import Answer
from semigraphoid.core.errors import InputError, require_known_names
from semigraphoid.document import Code, Name, Paragraph
from semigraphoid.language.command import Command, Value, WrittenProof
from semigraphoid.language.question_options import QuestionOptions, RandomQuestion
from semigraphoid.language.recovery import ParseFailure
from semigraphoid.notation.syntax_tree import Written
from semigraphoid.session.context import Context
from semigraphoid.session.exercises import ExerciseQuestion, SheetItem
from semigraphoid.session.expectations.value_parsing import parse_proof_steps
from semigraphoid.session.marks import MarkedAnswer, Marks
from semigraphoid.session.registry import command
from semigraphoid.session.sheets.answer_text import promote_path_comment, reject_second_verdict
from semigraphoid.session.sheets.questions import generate_question, grade_value, solve_question
from semigraphoid.session.statements import resolve_claim
lazy from semigraphoid.coursework.hints import hint
lazy from semigraphoid.coursework.proof_checker import check_written_proof
lazy from semigraphoid.formats.json_records import read_records
lazy from semigraphoid.session.sheets.handout import describe_question
lazy from semigraphoid.session.sheets.quiz import answer_quiz, skip_question, start_quiz, stop_quiz
lazy from semigraphoid.verification.records import verify

_EXAMPLE_SHEET = "dag G { A -> C <- B }\nquestion a: holds A ⊥ B in G\n"


@command(
    "proof",
    "proof S [for CLASS] { 1. S by premise; 2. S by RULE 1; … }",
    "assume A ⊥ B, C\nproof B ⊥ A {\n  1. A ⊥ B, C by premise\n"
    "  2. A ⊥ B by decomposition 1\n  3. B ⊥ A by symmetry 2\n}",
)
def handle_proof(
    context: Context, goal: Written, model_class: str | None, written: WrittenProof
) -> Answer:
    """Check a derivation from the assumptions, and say what is wrong with its first wrong step.

    Numbers, rules and references may be left out, and rules shortened. A chain such as
    `S ⇒symm S ⇒weakunion S` works too.
    """
    claim = resolve_claim(context, goal)
    relation = context.state.assumptions.select_class(model_class)
    return check_written_proof(relation, claim, parse_proof_steps(written, claim, context))


@command("hint", "hint S [for CLASS]", "assume A ⊥ B, C\nhint B ⊥ A | C")
def handle_hint(context: Context, goal: Written, model_class: str | None) -> Answer:
    """Give only the next useful step toward a claim."""
    relation = context.models.get_premises(goal).select_class(model_class)
    return hint(relation, resolve_claim(context, goal))


@command("text", 'text "PARAGRAPH"', 'text "Exercise 2. A car will not start."', is_instant=True)
def handle_text(context: Context, paragraphs: tuple[str, ...]) -> None:
    """Add text to an exercise sheet. It may span lines, and an empty line starts a paragraph."""
    if context.source.can_set_questions:
        context.is_privileged = True
        sheet = context.snapshot.sheet
        item = SheetItem(context.state, text=paragraphs)
        context.update_sheet(replace(sheet, items=(*sheet.items, item)))
    context.messages += map(Paragraph, paragraphs)


@command(
    "question",
    'question a [(OPTION, …)] ["TEXT"]: COMMAND | random KIND [size N]',
    _EXAMPLE_SHEET + 'question b (2 points, evidence) "Use d-separation.": random separation',
)
def handle_question(
    context: Context,
    label: str,
    options: QuestionOptions | None,
    text: tuple[str, ...] | None,
    task: Command | RandomQuestion,
) -> None:
    """Set a question, to be judged by the assumptions, axioms and models as they stand now.

    The options are `N points`; `evidence`, which requires a proof, a counterexample or an open
    path; `any`, which accepts one member of a list; and `implicit symmetry`, which lets a step
    apply its rule to either side.

    `random` generates a question with its own models, from `--seed`, the student's name and the
    label. KIND is `separation`, `derivation`, `claim`, `map` or `equivalence`, and `size` is the
    number of variables.

    A claim whose truth is open, or a result that no `answer` can state, is an error.
    """
    sheet, options = context.snapshot.sheet, options or QuestionOptions()
    if label in sheet.questions:
        raise InputError(f"Question {label} is set already, and cannot be defined again.")
    context.require_permission(context.source.can_set_questions, "set a question")
    if isinstance(task, Command):
        question = ExerciseQuestion(task, context.state, options)
    else:
        question = generate_question(
            task,
            options,
            context.state.notation,
            seed=sheet.seed,
            student=sheet.student,
            label=label,
        )
    question.text = text or ()
    solve_question(question, context)
    questions = {**sheet.questions, label: question}
    items = (*sheet.items, SheetItem(context.state, label))
    context.update_sheet(replace(sheet, questions=questions, items=items))
    if question.generator or question.text or options != QuestionOptions():
        shows_points = options.points != 1
        context.messages += describe_question(label, question, context, shows_points=shows_points)
    else:
        context.add_message("Question ", Name(label), ": ", Code(question.command.text))


@command("quiz", "quiz [KIND [size N] | skip | stop]", "quiz separation\nquiz skip\nquiz stop")
def handle_quiz(context: Context, argument: RandomQuestion | str | None) -> None:
    """Ask generated questions one after another, and explain each mistake.

    KIND is as for `random` in `question`; without it, the kinds take turns. In the REPL, type the
    answer alone. In a script, the questions have the labels quiz1, quiz2 and so on.
    """
    context.require_permission(context.source.can_set_questions, "start a quiz")
    if not isinstance(argument, str):
        context.messages += start_quiz(argument, context)
    elif quiz := context.snapshot.sheet.quiz:
        context.messages += (skip_question if argument == "skip" else stop_quiz)(quiz, context)
    else:
        raise InputError("No quiz is running. `quiz` starts one.")


@command(
    "answer",
    "answer a: ANSWER [because TEXT]",
    _EXAMPLE_SHEET + "answer a: true, because C is a collider",
    is_markable=False,
)
def handle_answer(
    context: Context, label: str, value: Value | ParseFailure, explanation: str | None
) -> Answer:
    """Answer a question, as after `expect`. Any right answer counts, but only the first one given.

    To `prove`, the answer may also be a `proof { … }` or a counterexample `table (…) { … }`. A
    partial answer, such as the length of a list or `not refuted`, is wrong. The text from
    `because` to the end of the line is shown, and not marked.
    """
    if isinstance(value, ParseFailure):
        raise InputError(value.message, line=value.line, column=value.column)
    sheet = context.snapshot.sheet
    if sheet.quiz and label == sheet.quiz.label:
        reject_second_verdict(value, explanation, sheet.quiz.question)
        return answer_quiz(sheet.quiz, value, context)
    label = sheet.resolve_label(label)
    require_known_names([label], sheet.questions, "question")
    reject_second_verdict(value, explanation, sheet.questions[label])
    value, explanation = promote_path_comment(value, explanation, sheet.questions[label])
    mismatch, is_unreadable = grade_value(value, sheet.questions[label], context)
    is_first_answer = label not in sheet.recorded_marks
    if is_first_answer:
        context.update_sheet(sheet.record_mark(label, mismatch is None, is_failed=is_unreadable))
    context.is_met = mismatch is None
    return MarkedAnswer(label, mismatch, is_first_answer, explanation)


@command("marks", "marks", _EXAMPLE_SHEET + "answer a: true\nmarks", is_markable=False)
def handle_marks(context: Context) -> Answer:
    """Show which questions were answered rightly, and the points that they earned."""
    return Marks(context.snapshot.sheet)


@command("verify", 'verify "answers.json"', 'verify "answers.json"', is_markable=False)
def handle_verify(context: Context, file: str) -> Answer:
    """Re-check the output of `--format json` with the kernel alone, with no search.

    An answer that carries no certificate, such as a count, is listed as unchecked. If a record is
    rejected, the exit status is 1.
    """
    verification = verify(read_records(context.resolve_input_path(file)))
    if not verification:
        context.is_met = False
    return verification

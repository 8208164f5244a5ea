"""Generates, solves and grades one question."""

from dataclasses import replace

from semigraphoid.answers.answer import Answer
from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.language.command import Value
from semigraphoid.language.question_options import QuestionOptions, RandomQuestion
from semigraphoid.language.script import parse_script
from semigraphoid.notation.printing import Notation
from semigraphoid.session.context import Context
from semigraphoid.session.exercises import ExerciseQuestion, ExerciseSheet
from semigraphoid.session.registry import get_handler
from semigraphoid.session.snapshot import Snapshot
from semigraphoid.session.state import Definition, State
lazy from semigraphoid.coursework.exercise_generation.generator import generate_problem
lazy from semigraphoid.graphs.model import DAG
lazy from semigraphoid.session.expectations.grading import Grade, grade_answer, require_markable

DEFAULT_SEED = "0"


def generate_question(
    generator: RandomQuestion,
    options: QuestionOptions,
    notation: Notation,
    *,
    seed: str | None,
    student: str,
    label: str,
) -> ExerciseQuestion:
    """Return the unsolved question of `generator`, in a state of its own that prints `notation`."""
    problem = generate_problem(generator, DEFAULT_SEED if seed is None else seed, student, label)
    definitions = {
        name: Definition(name, DAG(arcs)) for name, arcs in problem.arcs_by_graph.items()
    }
    state = State(definitions=definitions, notation=notation, is_form_fixed=True)
    # The verdict of a derivation is known in advance.
    options = options._replace(evidence=options.evidence or generator.kind == "derivation")
    (command,) = parse_script(problem.command)
    return ExerciseQuestion(command, state.add_facts(problem.premises), options, (), generator)


def personalize_sheet(sheet: ExerciseSheet, student: str) -> ExerciseSheet:
    """Return `sheet` with its generated questions replaced by those of `student`."""
    questions = dict(sheet.questions)
    for label, question in sheet.questions.items():
        if question.generator:
            generated = generate_question(
                question.generator,
                question.options,
                question.state.notation,
                seed=sheet.seed,
                student=student,
                label=label,
            )
            questions[label] = replace(generated, text=question.text)
    return replace(sheet, questions=questions, student=student)


def build_question_context(question: ExerciseQuestion, context: Context) -> Context:
    """Return a context in the state of `question`, with the settings of `context`."""
    return Context(Snapshot(question.state), context.source, context.settings)


def solve_question(question: ExerciseQuestion, context: Context) -> Answer:
    """Return the solution of `question`, and record the models that it reads.

    Raise `InputError` or `LimitError` if the question cannot be marked.
    """
    if question.solution is not None:
        return question.solution
    name, text = question.command.name, question.command.text
    if not get_handler(name).is_markable:
        raise InputError(f"`{name}` cannot be set as a question.")
    question_context = build_question_context(question, context)
    solution = question_context.run_command(question.command)
    if solution is None:
        raise InputError(f"`{text}` has no answer, so it cannot be a question.")
    if question_context.reached_limit:
        raise LimitError(f"`{text}` reaches a limit, so it cannot be marked.")
    require_markable(question.command, question.options, solution)
    question.model_names = frozenset(
        definition.name for definition in question_context.models.used_definitions
    )
    question.solution = solution
    return solution


def grade_value(value: Value, question: ExerciseQuestion, context: Context) -> Grade:
    """Grade `value` in the state of `question`, reading it in the notation of `context`."""
    student_notation = context.state.notation
    notation = replace(
        student_notation, letters=student_notation.letters or question.state.notation.letters
    )
    state = replace(question.state, notation=notation)
    answer_context = Context(Snapshot(state), context.source, context.settings)
    # A timeout can leave a lazy solution incomplete, so it is cached again only after grading.
    solution, question.solution = solve_question(question, context), None
    grade = grade_answer(value, question.command, question.options, solution, answer_context)
    question.solution = solution
    context.form = answer_context.form
    return grade

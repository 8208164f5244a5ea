"""Presents an exercise sheet as a form, marks its answers, and writes the submission."""

import re
from collections.abc import Mapping

from semigraphoid.answers.answer import Answer
from semigraphoid.answers.listing import Listing
from semigraphoid.core.errors import InputError, require_known_names
from semigraphoid.core.limits import time_limit
from semigraphoid.core.names import quote_name
from semigraphoid.document import Code, Document, Indented, Paragraph
from semigraphoid.graphs.model import Graph
from semigraphoid.graphs.results.separation import GraphExplanation
from semigraphoid.language.question_options import SIZE_RANGE_BY_KIND
from semigraphoid.reasoning.results.judgement import Judgement
from semigraphoid.session.practice import Sheet
from semigraphoid.session.sheets.handout import HandoutEntry
from semigraphoid.session.sheets.sheet_code import format_code_line
from semigraphoid.workbench.capabilities import MAX_LIST_LENGTH, TIMEOUT_SECONDS
from semigraphoid.workbench.markup import build_error_document, format_html
from semigraphoid.workbench.parsed_script import ParsedScript, parse_located_script
from semigraphoid.workbench.runner import Checkpoint, Runner
from semigraphoid.workbench.workspace import Download, build_download
lazy from semigraphoid.coursework.grading import RIGHT_LABEL, WRONG_LABEL

_LABEL_BY_KIND = frozendict(
    separation="d-separation",
    derivation="Derivations",
    claim="Prove or refute",
    map="I-maps",
    equivalence="Markov equivalence",
)
PRACTICE_KINDS = frozendict({kind: _LABEL_BY_KIND.get(kind, kind) for kind in SIZE_RANGE_BY_KIND})
PRACTICE_NOTICE = (
    "A sheet in the browser is for practice: this page can work out its own answers. "
    "The marks that count come from the teacher's run of your submission."
)
_DEFAULT_STUDENT = "student"


def create_practice(runner: Runner, kind: str, seed: int) -> dict[str, str]:
    """Return a sheet with one generated question. `seed` selects the student's variant."""
    require_known_names([kind], PRACTICE_KINDS, "kind of question")
    return {"script": f"question a: random {kind}\n", "student": f"practice-{seed}"}


def get_sheet(runner: Runner, script: str, student: str) -> dict[str, object]:
    """Return the protocol's `Sheet`. The errors of `script` come first."""
    steps = runner.iter_steps(parse_located_script(script), skips_questions=True)
    items: list[dict[str, object]] = [
        {
            "type": "content",
            "html": format_html([Paragraph(Code(step.located.command.text))]) + html,
        }
        for step in steps
        if step.execution.error and (html := step.execution.html)
    ]
    sheet, checkpoint = _open_sheet(runner, script, student)
    with time_limit(TIMEOUT_SECONDS):
        items += [_encode_entry(entry, sheet, checkpoint) for entry in sheet.build_handout()]
    return {"items": items, "notice": PRACTICE_NOTICE}


def mark_answer(
    runner: Runner, script: str, student: str, label: str, answer: str
) -> dict[str, str]:
    """Return the `AnswerMark` of `answer` to question `label`. A wrong answer is explained."""
    sheet, checkpoint = _open_sheet(runner, script, student)
    exercise = sheet[label]
    try:
        mark = exercise.mark(answer)
    except InputError as error:
        return {"status": "error", "html": format_html(build_error_document(error))}
    document: Document = [
        Paragraph(RIGHT_LABEL if mark else WRONG_LABEL, "."),
        *([Indented(mark.mismatch)] if mark.mismatch else []),
    ]
    html = format_html(document, checkpoint.snapshot.sheet.questions[label].state.notation)
    return {"status": "right" if mark else "wrong", "html": html}


def get_solution(runner: Runner, script: str, student: str, label: str) -> dict[str, str]:
    """Return the worked solution of question `label`."""
    sheet, checkpoint = _open_sheet(runner, script, student)
    with time_limit(TIMEOUT_SECONDS):
        solution = sheet[label].solution
        if isinstance(solution, Listing):
            solution = solution.cut(MAX_LIST_LENGTH)
        notation = checkpoint.snapshot.sheet.questions[label].state.notation
        return {"html": format_html(solution.document(), notation)}


def export_submission(
    runner: Runner, script: str, student: str, answers: Mapping[str, str]
) -> Download:
    """Return a script for `--each`, whose file stem selects the variant that `student` saw."""
    student = _normalize_student(student)
    sheet, _ = _open_sheet(runner, script, student)
    lines = ["# Keep the name of this file: it selects your variant of the sheet."]
    if code := sheet.code:
        # The page has only the default seed. The code reveals a teacher's run with another one.
        lines.append(format_code_line(code))
    for label in sheet.labels:
        if answer := answers.get(label, "").strip():
            lines.append(_format_answer(label, answer))
    return build_download(f"{student}.sg", "\n".join([*lines, ""]))


def _normalize_student(student: str) -> str:
    """Return `student` as a file stem that a browser saves unchanged."""
    return " ".join(re.sub(r"[^\w' -]", " ", student).split())[:100] or _DEFAULT_STUDENT


def _open_sheet(runner: Runner, script: str, student: str) -> tuple[Sheet, Checkpoint]:
    checkpoint = runner.run_definitions(parse_located_script(script))
    with time_limit(TIMEOUT_SECONDS):
        return Sheet(runner.create_session(checkpoint), _normalize_student(student)), checkpoint


def _format_answer(label: str, answer: str) -> str:
    """Return one `answer` command. Braces keep a semicolon or a line break from ending it."""
    command = f"answer {quote_name(label)}: {answer}"
    if len(ParsedScript(command).commands) == 1:
        return command
    return f"answer {quote_name(label)}: {{\n{answer}\n}}"


def _encode_entry(entry: HandoutEntry, sheet: Sheet, checkpoint: Checkpoint) -> dict[str, object]:
    html = format_html(entry.document, entry.notation)
    if entry.kind != "question" or entry.label is None:
        return {"type": "content", "html": html}
    exercise = sheet[entry.label]
    needs_evidence = checkpoint.snapshot.sheet.questions[entry.label].options.evidence
    solution = exercise.solution
    is_yes_or_no = isinstance(solution.answer, bool) and not needs_evidence
    return {
        "type": "question",
        "label": entry.label,
        "points": exercise.points,
        "html": html,
        "choices": ["true", "false"] if is_yes_or_no else [],
        "placeholder": _describe_answer_syntax(solution, exercise.command, needs_evidence),
    }


def _describe_answer_syntax(solution: Answer, command: str, needs_evidence: bool) -> str:
    """Return an example of the syntax of an answer. It depends only on the type of `solution`."""
    if isinstance(solution, Judgement):
        evidence = "proof { 1. … by premise; … } or table (A, B) { 0 0: 1/2; … }"
        return evidence if needs_evidence else f"true, false, {evidence}"
    if isinstance(solution, GraphExplanation) and needs_evidence:
        return "true, or the nodes of an open path such as {A, B, C}"
    if isinstance(solution, Graph) or command.lower().startswith(("find", "cpdag", "moral")):
        return "A graph such as A -> B; B -- C"
    if isinstance(solution, Listing):
        return "A list such as { A ⊥ B; A ⊥ C | B } or {{A}, {B, C}}, or none"
    if isinstance(solution.answer, frozenset):
        return "A set such as {A, B}"
    return "true or false" if isinstance(solution.answer, bool) else "Your answer"

"""Parses an answer without `answer` and a label: that of a quiz, a form or a comment."""

import re
from contextlib import suppress

from semigraphoid.core.errors import InputError
from semigraphoid.language.command import Braces, Value
from semigraphoid.language.recovery import ParseFailure, parse_with_recovery
from semigraphoid.model import Model
from semigraphoid.notation.syntax_tree import Triple, Written, iter_statements
from semigraphoid.parser.tokens import VERDICT_PATTERN
from semigraphoid.session.exercises import ExerciseQuestion
lazy from semigraphoid.session.expectations.normalization import normalize_edge_chain
lazy from semigraphoid.session.expectations.truth_values import parse_comment_verdict
lazy from semigraphoid.session.expectations.value_parsing import (
    BOOLEAN_WORDS,
    format_words,
    parse_boolean,
)

_CONDITIONAL_VERDICT = rf"(?i)\b{VERDICT_PATTERN} +(?:if|when|once|given) ([^().;]*)"


def parse_answer_text(text: str, letters: bool) -> tuple[Value, str | None]:
    """Return the value in `text`, and its explanation. Outer braces are optional."""
    if not text.strip():
        raise InputError("The answer is empty.")
    command, *others = parse_with_recovery(f"answer a: {text.strip()}", letters, answers_only=False)
    if others:
        # In `A -> B; B -> C`, the semicolon would otherwise end the answer.
        command, *others = parse_with_recovery(f"answer a: {{{text}}}", letters, answers_only=False)
    _, value, explanation = command.arguments
    if isinstance(value, ParseFailure):
        raise InputError(value.message)
    if others:
        raise InputError("The text holds more than one answer.")
    return value, explanation


def reject_second_verdict(
    value: Value, explanation: str | None, question: ExerciseQuestion
) -> None:
    """Raise `InputError` if `explanation` answers `question` itself, and contradicts `value`."""
    if not explanation or re.match(r"(?i)because|since", explanation):
        return
    words = format_words(value)
    if words.removeprefix("not ") in BOOLEAN_WORDS and parse_comment_verdict(
        explanation, question.command
    ) == (not parse_boolean(value)):
        raise InputError(
            f"The comment `{explanation}` contradicts `{words}`, so the answer has two verdicts. "
            "Give one."
        )
    _reject_conditional_verdict(explanation, question)


def _reject_conditional_verdict(explanation: str, question: ExerciseQuestion) -> None:
    """Raise `InputError` for a comment `false if C is given` that describes `question` itself."""
    if not (match := re.search(_CONDITIONAL_VERDICT, explanation)):
        return
    statements = (
        statement
        for argument in question.command.arguments
        if isinstance(argument, Written)
        for statement in iter_statements(argument)
    )
    words = set(re.findall(r"[\w']+", match[1]))
    state = question.state
    models = (entry.value for entry in state.definitions.values() if isinstance(entry.value, Model))
    names = words & set(state.collect_variables()).union(*(model.variables for model in models))
    given = {word.name for s in statements if isinstance(s, Triple) for word in s.given}
    matches = [(name in given) != ("not" in words) for name in names]
    if all(matches) or ("or" in words and any(matches)):
        raise InputError(
            f"The comment `{match[0]}` names no other condition than the question's, so the answer "
            "has two verdicts. Give one."
        )


def promote_path_comment(
    value: Value, explanation: str | None, question: ExerciseQuestion
) -> tuple[Value, str | None]:
    """Return the path in `no: A -> B <- C` as the value, if `question` asks for evidence.

    Otherwise return `value` and `explanation` unchanged.
    """
    if (
        explanation
        and question.options.evidence
        and question.command.name != "prove"
        and format_words(value) in ("no", "false", "not true")
    ):
        with suppress(InputError):
            path, remainder = parse_answer_text(explanation, question.state.notation.letters)
            if isinstance(normalize_edge_chain(path), Braces):
                return path, remainder
    return value, explanation

"""Evaluates the value after `expect` or `answer`. Where several are correct, any one matches."""

from collections.abc import Mapping
from typing import TypeGuard

from semigraphoid.answers.answer import Answer
from semigraphoid.answers.listing import Listing
from semigraphoid.document import Document, Paragraph, format_integer, join_series
from semigraphoid.language.command import Braces, Value, WrittenMatrix, WrittenProof, WrittenTable
from semigraphoid.session.context import Context
from semigraphoid.session.expectations import value_parsing as values
lazy from semigraphoid.coursework.grading import mark, mark_counterexample
lazy from semigraphoid.distributions.model.table import Table
lazy from semigraphoid.model.results.comparison import CLASSIFICATION_FLAGS, Classification
lazy from semigraphoid.reasoning.results.judgement import Judgement
lazy from semigraphoid.session.expectations.comparison import compare_value
lazy from semigraphoid.session.expectations.counterexample_parsing import parse_counterexample


def find_mismatch(
    value: Value, answer: Answer, context: Context, *, is_strict: bool = False
) -> Document | None:
    """Return how `value` differs from `answer`, or None if it matches.

    With `is_strict`, the length of a list or an unknown name raises `InputError`.
    """
    if isinstance(answer, Judgement):
        return _compare_verdict(value, answer, context)
    if (flags := get_flags(answer)) is not None:
        return _compare_flags(value, answer, flags)
    match _get_scalar(answer):
        case bool() as expected:
            return _report_unless(values.parse_boolean(value) == expected, str(expected).lower())
        case int() as expected:
            return _report_unless(
                values.parse_number(value) == expected, format_integer(expected, ",")
            )
    # A lazy import: a script of proofs does not need the modules of the other answer types.
    return compare_value(value, answer, context, is_strict)


def is_class_counterexample(value: Value, answer: Answer) -> TypeGuard[Braces | WrittenMatrix]:
    """Return whether `value` proposes a graph or a matrix against the claim of `answer`."""
    return isinstance(answer, Judgement) and (
        isinstance(value, WrittenMatrix)
        or (isinstance(value, Braces) and not answer.relation.model_class.has_tables)
    )


def get_flags(answer: Answer) -> Mapping[str, bool] | None:
    """Return the flags of `classify` or `isomorph`; None for any other `answer`."""
    flags = _get_scalar(answer)
    if isinstance(flags, Mapping) and all(isinstance(flag, bool) for flag in flags.values()):
        return flags
    return None


def _get_scalar(answer: Answer) -> object:
    # Reading `answer` would evaluate the whole of a lazy listing.
    return None if isinstance(answer, Listing) else answer.answer


def _report_unless(is_right: bool, expected: str) -> Document | None:
    return None if is_right else [Paragraph(f"The right answer is {expected}.")]


def _compare_verdict(value: Value, judgement: Judgement, context: Context) -> Document | None:
    if is_class_counterexample(value, judgement):
        result = mark_counterexample(judgement, parse_counterexample(value, judgement.relation))
        return None if result else result.document()
    if not isinstance(value, (WrittenProof, WrittenTable)):
        is_met = judgement.verdict.matches_expectation(values.parse_verdict(value))
        return None if is_met else [Paragraph(f"The verdict is {judgement.verdict}.")]
    if isinstance(value, WrittenProof):
        result = mark(judgement, values.parse_proof_steps(value, judgement.claim, context))
    else:
        result = mark(judgement, Table(*value))
    return None if result else result.document()


def _compare_flags(value: Value, answer: Answer, expected: Mapping[str, bool]) -> Document | None:
    if isinstance(answer, Classification):
        given = values.parse_flags(value, CLASSIFICATION_FLAGS)
        # A flag that a limit left undecided raises `LimitError`.
        expected = {key: getattr(answer, key) for key in given}
    else:
        given = values.parse_flags(value, expected)
    mismatched_keys = [key for key, flag in given.items() if flag != expected[key]]
    facts = (("" if expected[key] else "not ") + key for key in mismatched_keys)
    return (
        [Paragraph("The right answer has ", join_series(facts), ".")] if mismatched_keys else None
    )

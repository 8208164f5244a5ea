"""The marking rules: which questions can be set, and which answers earn the mark.

They are stricter than `expect`, which also accepts a partial description of the result.
"""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

from semigraphoid.answers.answer import Answer, OpenEnded
from semigraphoid.answers.listing import Listing
from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.core.limits import DEFAULT_MAX_LIST_LENGTH
from semigraphoid.document import Document, Paragraph
from semigraphoid.graphs.results.separation import GraphExplanation
from semigraphoid.language.command import (
    Braces,
    Command,
    Flag,
    Flags,
    Value,
    WrittenProof,
    WrittenTable,
)
from semigraphoid.language.question_options import QuestionOptions
from semigraphoid.reasoning.results.closedness import RestrictedClosure
from semigraphoid.reasoning.results.judgement import Judgement
from semigraphoid.reasoning.verdict import Verdict
from semigraphoid.session.context import Context
from semigraphoid.session.expectations import value_parsing as values
from semigraphoid.session.expectations.evaluation import (
    find_mismatch,
    get_flags,
    is_class_counterexample,
)
from semigraphoid.session.expectations.name_spellings import match_name_spellings
from semigraphoid.session.expectations.options import (
    check_open_path,
    is_path,
    require_applicable_options,
    require_evidence,
)
from semigraphoid.session.expectations.truth_values import normalize_truth_value
lazy from semigraphoid.coursework.grading import mark
lazy from semigraphoid.session.expectations.comparison import (
    compare_ordered_statements,
    is_writable,
)
lazy from semigraphoid.session.expectations.membership import check_members

# Each of these is met by an undecided claim, so it takes no knowledge of the answer.
_INCONCLUSIVE_VERDICTS = {"not refuted", "not underivable", "not unknown", "unknown"}


class Grade(NamedTuple):
    """Why an answer earns no mark, or None if it does, and whether it could not be interpreted."""

    mismatch: Document | None
    is_unreadable: bool = False


def require_markable(command: Command, options: QuestionOptions, solution: Answer) -> None:
    """Raise `InputError` or `LimitError` if `solution` is undecided, or cannot be written."""
    require_applicable_options(options, command, solution)
    if isinstance(solution, Judgement):
        if solution.verdict == Verdict.UNDERIVABLE:
            raise InputError(
                f"`{command.text}` cannot be marked: the claim is not derivable, and its truth "
                "is open. To ask whether it is derivable, use `holds`."
            )
    elif isinstance(solution, Listing):
        needs_all_items = not (options.any or _is_one_of_many(command, solution))
        # A listing is lazy, so its first item is computed now to raise any error.
        items = solution.cut(DEFAULT_MAX_LIST_LENGTH if needs_all_items else 0)
        if needs_all_items and not items.complete:
            raise LimitError(
                f"`{command.text}` cannot be marked: its answer has more than "
                f"{DEFAULT_MAX_LIST_LENGTH:,} items."
            )
    elif not (
        isinstance(solution.answer, int) or get_flags(solution) is not None or is_writable(solution)
    ):
        advice = " Ask whether a distribution factorises, with `factorise G for T`."
        raise InputError(
            f"`{command.text}` cannot be marked: its result cannot be written as an answer."
            + (advice if command.name == "factorise" else "")
        )


def grade_answer(
    value: Value, command: Command, options: QuestionOptions, solution: Answer, context: Context
) -> Grade:
    """Return the grade of `value` as an answer to `command`, whose result is `solution`."""
    try:
        value = match_name_spellings(value, context.state)
        value = _normalize_verdict(value, command, solution, context)
        if isinstance(solution, GraphExplanation) and is_path(value, solution):
            return Grade(check_open_path(value, solution))
        _require_conclusive(value, command, solution)
        mismatch = _compare_answer(value, command, options, solution, context)
        if options.evidence and not mismatch:
            require_evidence(value, solution)
    except InputError as error:
        is_partial = isinstance(error, values.PartialAnswerError)
        return Grade([Paragraph(error.message)], is_unreadable=not is_partial)
    # The student has not seen the evidence for the solution.
    is_explained = (
        is_class_counterexample(value, solution)
        or isinstance(solution, (Listing, OpenEnded))
        or isinstance(value, (WrittenProof, WrittenTable))
    )
    return Grade(
        mismatch if mismatch is None or is_explained else [*mismatch, *solution.document()]
    )


def _compare_answer(
    value: Value, command: Command, options: QuestionOptions, solution: Answer, context: Context
) -> Document | None:
    if (
        options.any
        and isinstance(solution, Listing)
        and solution
        and not _is_find(command, find_all=False)
    ):
        return check_members(value, solution, context)
    if (
        isinstance(solution, Judgement)
        and isinstance(value, WrittenProof)
        and options.implicit_symmetry
    ):
        steps = values.parse_proof_steps(value, solution.claim, context)
        result = mark(solution, steps, implicit_symmetry=True)
        return None if result else result.document()
    mismatch = find_mismatch(value, solution, context, is_strict=True)
    return mismatch or _check_orientations(value, command, solution, context)


def _is_one_of_many(command: Command, solution: Answer) -> bool:
    return isinstance(solution, OpenEnded) and not _is_find(command, find_all=True)


def _normalize_verdict(value: Value, command: Command, solution: Answer, context: Context) -> Value:
    """Return `value` with a synonym of a verdict or a truth value replaced."""
    if not isinstance(solution, Judgement):
        return normalize_truth_value(value, command, context)
    if values.format_words(value) == "underivable":
        # The truth of a markable claim is known, so the word cannot mean that it is open.
        return Flags((Flag("derivable", affirmed=False),))
    return value


def _is_find(command: Command, *, find_all: bool) -> bool:
    return command.name == "find" and bool(command.arguments[0]) == find_all


def _require_conclusive(value: Value, command: Command, solution: Answer) -> None:
    """Raise `PartialAnswerError` if `value` would match several different solutions."""
    if isinstance(solution, Judgement):
        if (words := values.format_words(value)) in _INCONCLUSIVE_VERDICTS:
            raise values.PartialAnswerError(
                f"`{words}` leaves open whether the claim is true. Answer `true`, `false`, "
                "`derivable`, `valid` or `refuted`, or give a proof or a counterexample."
            )
    elif (flags := get_flags(solution)) is not None:
        _require_complete_flags(value, flags)
    elif _is_find(command, find_all=False) and value == Braces(()) and not solution:
        raise values.PartialAnswerError(
            "`{}` is the graph without links. If there is no such graph, say `none`."
        )


def _require_complete_flags(value: Value, expected: Mapping[str, bool]) -> None:
    given = values.parse_flags(value, expected)
    required_keys = [key for key in expected if key not in values.DERIVED_FLAGS]
    possible = {
        tuple(flags[key] for key in required_keys)
        for combination in product((True, False), repeat=len(expected))
        if _is_consistent(flags := dict(zip(expected, combination, strict=True)))
        and given.items() <= flags.items()
    }
    if len(possible) > 1:
        first, second = required_keys
        raise values.PartialAnswerError(
            f"The answer is incomplete. State both `{first}` and `{second}`, each with or "
            "without `not`."
        )


def _is_consistent(flags: Mapping[str, bool]) -> bool:
    """Return whether some graph could have `flags`. Those of `isomorph` are independent."""
    return "pmap" not in flags or (
        flags["pmap"] == (flags["imap"] and flags["dmap"])
        and flags["pmap"] <= flags["minimal"] <= flags["imap"]
    )


def _check_orientations(
    value: Value, command: Command, solution: Answer, context: Context
) -> Document | None:
    """Compare a list in which `A ⊥ B` and `B ⊥ A` are different items."""
    if command.name not in ("closure", "independences") or not isinstance(solution, Listing):
        return None
    given = values.parse_statements(value, context)
    if command.arguments[0 if command.name == "closure" else -1] == "symmetric":
        return compare_ordered_statements(given, solution)
    if isinstance(solution, RestrictedClosure):
        closure = set(context.models.get_relation(command.arguments[1]).closure(symmetric=True))
        for statement in given:
            if statement not in closure:
                return [Paragraph("The statement ", statement, " does not belong.")]
    return None

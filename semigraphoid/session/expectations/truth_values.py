"""Reads an answer to a yes-or-no question that is worded as a predicate or as a statement."""

import re
from collections.abc import Mapping

from semigraphoid.core.errors import InputError
from semigraphoid.core.expression import Operation, Symbol
from semigraphoid.core.statement import Dependence, Statement
from semigraphoid.language.command import Braces, Command, Flag, Flags, Value
from semigraphoid.notation.syntax_tree import Compound, Quantified, Triple, Written
from semigraphoid.session.context import Context
from semigraphoid.session.expectations.name_spellings import match_name_spellings
from semigraphoid.session.expectations.value_parsing import BOOLEAN_WORDS, parse_facts

_STATEMENT_COMMANDS = ("holds", "holds_by_moral", "ask")
_INDEPENDENCE_WORDS = {
    **dict.fromkeys(("independent", "separated", "dseparated", "mseparated", "blocked"), True),
    **dict.fromkeys(("dependent", "connected", "dconnected", "mconnected"), False),
    **dict.fromkeys(("open", "active", "unblocked"), False),
}
# The truth value that each word has as an answer to a command.
_PREDICATES_BY_COMMAND = {
    **{name: {name: True} for name in ("equivalent", "isomorphic", "closed", "consistent")},
    "chordal": dict.fromkeys(("chordal", "decomposable", "triangulated"), True),
    "adjust_by": {"valid": True},
    "blocked": _INDEPENDENCE_WORDS,
    "independent": {"independent": True, "dependent": False},
}
# A comment that only asserts a predicate, perhaps with its reason: `A and C are not independent`.
_ASSERTION = r"""(?xi)
    (?:(?:so|hence|thus|therefore|i\.e\.|and|but),?\ +)?
    (?:they['’]re\ +|it['’]s\ +|(?P<subject>[\w'{}, ]{1,80}?\ )??(?:(?:is|are|does|do)\ +)?)
    (?P<negation>not\ +|(?:is|are|does|do)n['’]t\ +)?(?:conditionally\ +|markov\ +)?
    (?P<predicate>(?:[dm]-)?[a-z]+)
    (?:\ +(?:of|on|from|to|with)\ +(?P<object>[\w'{}, ]{1,80}?))?
    (?:\ +(?:given|(?P<by>by))\ +(?P<given>[\w'{}, ]{1,80}?))?
    (?:[.!]?|,?\ +(?:because|since|as|(?P<via>via|through))\ .*)
"""
_FILLER_WORDS = {"and", "they", "it", "both", "the", "two", "variables", "graph", "graphs"}
_FILLER_WORDS |= {"this", "statement", "claim"}


def normalize_truth_value(value: Value, command: Command, context: Context) -> Value:
    """Return `value` as `true` or `not true`, if it restates the yes-or-no question `command`.

    Raises `InputError` if `value` has contradictory words, or is about another statement.
    """
    predicates = _get_predicates(command)
    match value:
        case Operation("-", Symbol(prefix), Symbol(word)):
            flags: tuple[Flag, ...] = (Flag(prefix + word),)
        case Flags(flags):
            pass
        case Braces([item]) if isinstance(item, Written) and _get_statement(command):
            return Flags((Flag("true", _is_affirmed(value, command, context)),))
        case _:
            return value
    truth_by_word = {**BOOLEAN_WORDS, **predicates}
    words = [word.casefold() for word, _ in flags]
    if predicates.keys().isdisjoint(words) or not truth_by_word.keys() >= set(words):
        return value
    truth_values = {truth_by_word[word.casefold()] == affirmed for word, affirmed in flags}
    if len(truth_values) > 1:
        raise InputError("The answer has two verdicts that contradict each other. Give one.")
    return Flags((Flag("true", truth_values.pop()),))


def parse_comment_verdict(comment: str, command: Command) -> bool | None:
    """Return the answer to `command` that `comment` states, or None if it says anything else."""
    if not (match := re.fullmatch(_ASSERTION, comment)):
        return None
    predicates = _get_predicates(command)
    if command.name in _STATEMENT_COMMANDS:
        predicates = {**predicates, "holds": True, "hold": True, "fails": False}
    if (truth_value := predicates.get(match["predicate"].casefold().replace("-", ""))) is None:
        return None
    if _is_path_description(match):
        return None
    side_names = _extract_names(f"{match['subject'] or ''} {match['object'] or ''}")
    given_names = _extract_names(match["given"] or "")
    if isinstance(statement := _get_statement(command), Triple):
        expected_side_names = {word.name for word in statement.x + statement.y}
        expected_given_names = {word.name for word in statement.given}
    else:
        expected_side_names = {name for name in command.arguments if isinstance(name, str)}
        expected_given_names = set()
    if side_names not in (set(), expected_side_names) or (
        match["given"] and given_names != expected_given_names
    ):
        return None
    return truth_value != bool(match["negation"])


def _is_path_description(match: re.Match[str]) -> bool:
    """Return whether `match` only names a path, which may be blocked: `connected via C`."""
    has_path = match["by"] or (match["via"] and not match["given"])
    is_graph_term = match["predicate"].casefold() in ("connected", "dependent")
    return bool(has_path) and is_graph_term and not match["negation"]


def _extract_names(text: str) -> set[str]:
    return {word for word in re.findall(r"\w[\w']*", text) if word.lower() not in _FILLER_WORDS}


def _get_statement(command: Command) -> Written | None:
    """Return the claim of `command`, if that asks whether one statement holds."""
    if command.name not in _STATEMENT_COMMANDS:
        return None
    # For `not S` or a compound claim, `independent` would not say whether the claim holds.
    claim: Written = command.arguments[0]
    return None if isinstance(claim, (Compound, Quantified)) else claim


def _get_predicates(command: Command) -> Mapping[str, bool]:
    if _get_statement(command):
        return _INDEPENDENCE_WORDS
    return _PREDICATES_BY_COMMAND.get(command.name, {})


def _is_affirmed(value: Value, command: Command, context: Context) -> bool:
    """Return whether `value` is the statement of `command`, as opposed to its negation."""
    question = match_name_spellings(Braces((command.arguments[0],)), context.state)
    match parse_facts(value, context), parse_facts(question, context):
        case [Statement() as given], [Statement() as asked] if (
            given.canonical() == asked.canonical()
        ):
            return True
        case [Dependence(given)], [Statement() as asked] if given.canonical() == asked.canonical():
            return False
    raise InputError(
        "That is not the statement of the question, nor its negation. Answer `true` or `false`."
    )

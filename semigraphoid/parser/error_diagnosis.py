"""Builds the error message for a parse failure, with its likely cause."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from semigraphoid.core.errors import InputError, format_suggestion
from semigraphoid.parser.error_hints import find_error_hint
from semigraphoid.parser.grammars import get_command_words
from semigraphoid.parser.syntax_errors import IncompleteInputError, format_excerpt, format_mismatch
from semigraphoid.parser.textbook_terms import match_leading_term
from semigraphoid.parser.tokens import CLOSERS, END, Token, build_error_at

_MAX_CONTEXT_CHARACTERS = 400
_PROBABILITY_OPENERS = {"P_OPEN", "_P_OPEN", "_BARE_P_OPEN", "PROBABILITY_OPEN", "QUERY_OPEN"}
_COMMAND_TERMINATORS = (END, "_NEWLINE", "SEMICOLON")
_QUESTION_PREFIX = r"(?i)(?:is +[\w']+|[\w']+ +is) +(?:not +)?(?:an? +|the +)?"


class ParserState(NamedTuple):
    """The state of the parser at the `token` that it rejected."""

    token: Token
    expected: frozenset[str]
    #: The open brackets, outermost first.
    brackets: Sequence[Token]
    command_start: int
    #: The text of each terminal that the grammar defines by a string.
    literals: Mapping[str, str]
    is_line_oriented: bool


def diagnose_syntax_error(failure: ParserState) -> InputError:
    """Return the `InputError` that describes the parser state `failure`."""
    if (
        error := _diagnose_textbook_term(failure)
        or _diagnose_worded_question(failure)
        or _diagnose_unclosed_bracket(failure)
        or _diagnose_unknown_command(failure)
    ):
        return error
    token, expected = failure.token, failure.expected
    marked_line = _format_marked_line(failure)
    latex = re.search(r"‸(\\[a-zA-Z]+)", marked_line) if token.type == "UNKNOWN" else None
    actual = (
        format_excerpt(latex[1] if latex else token.text) if token.text else "the end of the text"
    )
    message = format_mismatch(actual, _drop_redundant_terminals(expected), failure.literals)
    if error_hint := find_error_hint(marked_line, expected):
        return token.build_error(f"{message} {error_hint}")
    choices = [
        word for name, word in failure.literals.items() if name in expected and word.isalpha()
    ]
    hint = (
        format_suggestion(token.text[:_MAX_CONTEXT_CHARACTERS], choices)
        if token.type == "NAME"
        else ""
    )
    if not hint and "_CUP" in expected and re.search(r"\w(?: |\\,)+‸\w", marked_line):
        hint = " Put a comma between names, and quotes round a name that holds a space."
        if len(token.text) == 1:
            hint += " After `notation letters`, letters in a statement need no commas."
    return token.build_error(message + hint)


def _drop_redundant_terminals(expected: frozenset[str]) -> frozenset[str]:
    """Return `expected` without the terminals that another's description covers."""
    if "PROVE" in expected:
        return frozenset({"HERE" if "ASSUME" in expected else "A_QUESTION"})
    if "SIGN" in expected:
        expected -= {"AND", "DETERMINE", "DETERMINES", "_EQUALS_FUNCTION"}
    if "AND" in expected:
        expected -= {"IFF", "OR", "IF"}
    if "_BAR" in expected and "_CUP" in expected:
        expected -= {"GIVEN"}
    if "I_OPEN" in expected:
        expected -= {"NAME", "QUOTED", "P_OPEN", "NOT", "IF", "LPAR", "LSQB", "_LEFT_BRACE"}
    elif "_EMPTY" in expected and "NAME" in expected:
        expected -= {"LPAR", "_LEFT_BRACE"}
    elif "STATE" in expected:
        expected -= {"QUOTED"}
    elif "NUMBER" in expected:
        expected -= {"PLUS_MINUS"}
    return expected - {END, "SEMICOLON"} if "_NEWLINE" in expected else expected


def _format_marked_line(failure: ParserState) -> str:
    text, offset = failure.token.source.text, failure.token.start
    start = max(
        failure.command_start, text.rfind("\n", 0, offset) + 1, offset - _MAX_CONTEXT_CHARACTERS
    )
    suffix = re.split(r"[\r\n]", text[offset : offset + _MAX_CONTEXT_CHARACTERS])[0]
    return f"{text[start:offset]}‸{suffix}"


def _diagnose_unclosed_bracket(failure: ParserState) -> InputError | None:
    """Return the error for a bracket that is unclosed or mismatched, or None."""
    token, expected, brackets = failure.token, failure.expected, failure.brackets
    if not brackets:
        return None
    bracket = brackets[-1]
    opener = "(" if bracket.text.endswith("(") else bracket.text
    message = f"This {format_excerpt(opener)} is never closed."
    if token.type == END:
        return IncompleteInputError(message, line=bracket.line, column=bracket.column)
    remaining_text = token.source.text[token.start :]
    closer = {"(": ")", "{": "}", "[": "]"}.get(opener[-1], opener)
    if bracket.line < token.line and remaining_text.count(closer) <= remaining_text.count(opener):
        return bracket.build_error(message)
    is_comparison = bracket.type in _PROBABILITY_OPENERS and token.text == ">"
    if token.type in CLOSERS and CLOSERS & expected and not is_comparison:
        mismatch_message = format_mismatch(
            format_excerpt(token.text), CLOSERS & expected, failure.literals
        )
        hint = f"The {format_excerpt(opener)} at column {bracket.column} is not closed."
        return token.build_error(f"{mismatch_message} {hint}")
    return None


def _diagnose_textbook_term(failure: ParserState) -> InputError | None:
    """Return the error for a textbook term in place of a command, or None."""
    text, start = failure.token.source.text, failure.command_start
    command_text = text[start : start + _MAX_CONTEXT_CHARACTERS]
    if not (failure.is_line_oriented and (match := match_leading_term(command_text))):
        return None
    suffix = command_text[len(match.term) :]
    # The term is a variable if the parser has read on, or if a sign or a link follows it.
    accepted_suffix = text[start + len(match.term) : failure.token.start]
    if not re.fullmatch(r"(?:\([^()]*\)?)?[ $]*", accepted_suffix) or re.match(
        r" *(?:[,|⊥⟂⫫=→←]|_\||<?-[->]|<-|\\(?:perp|indep)|(?:is|are)\b)", suffix
    ):
        return None
    hint = find_error_hint(_format_marked_line(failure), failure.expected)
    ambiguity = (
        f" {hint}" if suffix.startswith("(") and "two readings: " in hint and "⊥" in hint else ""
    )
    message = f"There is no command named {match.term}. {match.advice}{ambiguity}"
    return build_error_at(message, text, start)


def _diagnose_worded_question(failure: ParserState) -> InputError | None:
    """Return the error for a question about a textbook term, as in `is G an I-map?`, or None."""
    text, start = failure.token.source.text, failure.command_start
    command_text = text[start : start + _MAX_CONTEXT_CHARACTERS]
    prefix = re.match(_QUESTION_PREFIX, command_text)
    if not (failure.is_line_oriented and prefix and failure.token.start < start + prefix.end()):
        return None
    if not (match := match_leading_term(command_text[prefix.end() :])):
        return None
    return build_error_at(f"No command has this wording. {match.advice}", text, start)


def _diagnose_unknown_command(failure: ParserState) -> InputError | None:
    """Return the error for a first word that is no command keyword, or None."""
    token, expected, brackets = failure.token, failure.expected, failure.brackets
    text, start = token.source.text, failure.command_start
    first_word = re.fullmatch(r"([^\W\d]{2,50})[ \t$]*", text[start : token.start])
    if not (first_word and failure.is_line_oriented and "SIGN" in expected) or brackets:
        return None
    if first_word[1].lower() == "expect":
        return build_error_at(
            "`expect` goes at the end of its question, on the same line.", text, start
        )
    if first_word[1].lower() in get_command_words():
        if token.type in ("ARROW", "EQUALS", "DIFFERS", *CLOSERS):
            return token.build_error(
                f"Did not expect {format_excerpt(token.text)} after `{first_word[1]}`."
            )
        message = f"A question is needed here, and `{first_word[1]}` is not one."
        return build_error_at(message, text, start)
    suggested_command = format_suggestion(first_word[1], get_command_words())
    is_in_statement = re.match(r"[^;\n]*(?:⊥|_\||\\perp)", text[token.start :])
    if is_in_statement and not get_close_matches(
        first_word[1].lower(), get_command_words(), cutoff=0.75
    ):
        return None
    if not suggested_command and token.type not in (*_COMMAND_TERMINATORS, "NAME", "QUOTED"):
        return None
    hint = suggested_command or " `help` lists the commands."
    return build_error_at(f"There is no command named {first_word[1]}.{hint}", text, start)

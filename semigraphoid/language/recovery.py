"""Syntax error recovery, so that an error in one answer does not affect the other answers."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.core.limits import check_deadline
from semigraphoid.language.command import Braces, Command, GraphBlock
from semigraphoid.language.script import enables_letters, parse_script
from semigraphoid.notation.syntax_tree import Written
from semigraphoid.parser.grammars import get_command_words
from semigraphoid.parser.tokens import get_position

_ANSWER_PREFIX = re.compile(r'(?i)[^\S\n]*answer[^\S\n]+("[^"\n]*"|[^\s:;]+)[^\S\n]*:?')
_FREE_TEXT = r"#[^\n]*|\b(?i:because|since) [^\n]*"
# Quoted names and free text are matched only to skip the delimiters inside them.
_DELIMITERS = re.compile(rf'"[^"\n]*"|{_FREE_TEXT}|[{{}};\n]')


class ParseFailure(NamedTuple):
    """A syntax error, deferred until its command runs. It replaces the value of an `answer`."""

    message: str
    line: int | None
    column: int | None


def parse_with_recovery(text: str, letters: bool, *, answers_only: bool) -> tuple[Command, ...]:
    """Parse `text`, replacing each malformed command with an `answer` that holds a `ParseFailure`.

    Its label is None if the command is not an answer. With `answers_only`, such a command raises
    its `InputError` instead.
    """
    return tuple(_RecoveringParser(text, letters or enables_letters(text), answers_only).parse())


class _RecoveringParser:
    def __init__(self, text: str, letters: bool, answers_only: bool) -> None:
        self._text, self._letters, self._answers_only = text, letters, answers_only
        self._line_offsets = [0, *(match.end() for match in re.finditer("\n", text))]

    def parse(self) -> Iterator[Command]:
        offset = 0
        while offset < len(self._text):
            try:
                yield from self._parse_span(offset, len(self._text))
                return
            except InputError as error:
                error_offset = self._line_offsets[(error.line or 1) - 1] + (error.column or 1) - 1
            commands, start = self._parse_longest_prefix(offset, error_offset)
            end = self._find_command_end(start, error_offset)
            yield from commands
            yield from self._parse_isolated(start, end)
            offset = end + 1

    def _parse_span(self, start: int, end: int) -> tuple[Command, ...]:
        return self._parse_at(start, self._text[start:end])

    def _parse_at(self, offset: int, fragment: str) -> tuple[Command, ...]:
        """Parse `fragment`, padded so that its line and column numbers start at `offset`."""
        check_deadline()
        line, column = get_position(self._text, offset)
        return parse_script("\n" * (line - 1) + " " * (column - 1) + fragment, self._letters)

    def _iter_separators(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Yield the offset of each semicolon and line break, with the brace depth there."""
        depth = 0
        for match in _DELIMITERS.finditer(self._text, start, end):
            if match[0] in (";", "\n"):
                yield match.start(), depth
            depth = max(0, depth + (match[0] == "{") - (match[0] == "}"))

    def _parse_longest_prefix(self, start: int, end: int) -> tuple[tuple[Command, ...], int]:
        """Return the well-formed commands from `start`, and the offset of the malformed one."""
        for offset, depth in reversed(list(self._iter_separators(start, end))):
            if depth == 0:
                with suppress(InputError):
                    return self._parse_span(start, offset), offset + 1
        return (), start

    def _find_command_end(self, start: int, error_offset: int) -> int:
        """Return the end offset of the malformed command at `start`.

        If a brace is never closed, the command ends before the next command keyword.
        """
        text, keyword_offsets, end = self._text, [], len(self._text)
        for offset, depth in self._iter_separators(start, len(text)):
            precedes_keyword = _compile_keyword_pattern().match(text, offset + 1)
            if depth == 0 and (
                precedes_keyword or (text[offset] == "\n" and offset >= error_offset)
            ):
                return offset
            if _ANSWER_PREFIX.match(text, offset + 1):
                end = offset
                break
            if precedes_keyword:
                keyword_offsets.append(offset)
        return min(keyword_offsets, default=end)

    def _parse_isolated(self, start: int, end: int) -> tuple[Command, ...]:
        """Parse one command without the text after it, where an unclosed brace would fail."""
        prefix = _ANSWER_PREFIX.match(self._text, start, end)
        try:
            return self._parse_span(start, end)
        except InputError as error:
            if prefix is None and self._answers_only:
                raise
            failure = ParseFailure(error.message, error.line, error.column)
        if prefix and (command := self._parse_with_braces(start, prefix.end(), end)):
            return (command,)
        arguments = (self._parse_label(prefix[1]) if prefix else None, failure, None)
        source_text = self._text[start:end].strip()
        return (Command("answer", arguments, *get_position(self._text, start), source_text),)

    def _parse_with_braces(self, start: int, value_start: int, end: int) -> Command | None:
        """Parse an answer that omits the outer braces around statements, sets or arcs."""
        value, *free_text = re.split(f"({_FREE_TEXT})", self._text[value_start:end], maxsplit=1)
        fragment = f"{self._text[start:value_start]}{{{value.strip(' ,.')}}} {''.join(free_text)}"
        with suppress(InputError):
            match self._parse_at(start, fragment):
                case [Command(arguments=(_, Braces([_, *_] as items), _)) as command] if all(
                    isinstance(item, (Written, Braces, GraphBlock)) for item in items
                ) and not value.lstrip().startswith("}"):
                    return replace(command, text=self._text[start:end].strip())
        return None

    def _parse_label(self, text: str) -> str | None:
        with suppress(InputError):
            label: str = parse_script(f"answer {text.strip('(.)')}: none")[0].arguments[0]
            return label
        return None


@cache
def _compile_keyword_pattern() -> re.Pattern[str]:
    return re.compile(rf"(?i)[^\S\n]*(?:{'|'.join(sorted(get_command_words()))})\b")

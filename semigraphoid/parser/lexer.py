"""A contextual lexer, which selects each token by the terminals that the parser accepts next.

lark's own contextual lexer compiles a pattern for each parser state, which would dominate
start-up, and it cannot look ahead to tell the keyword in `marks` from the name in `Marks ⊥ Fit`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from semigraphoid.core.errors import InputError
from semigraphoid.parser.grammars import get_command_words
from semigraphoid.parser.lalr_driver import LalrDriver, Reductions
from semigraphoid.parser.lalr_table import load_table
from semigraphoid.parser.tokens import CLOSERS, END, SourceText, Token
lazy from semigraphoid.parser.error_diagnosis import ParserState, diagnose_syntax_error

# Each level of nesting takes one to three entries of the parser's stack.
MAX_NESTING_DEPTH = 50
_MAX_STACK_DEPTH = 3 * MAX_NESTING_DEPTH + 20
_CONTEXTUAL_PRIORITY = 10
_MAX_CACHED_STACKS = 4_096

# The terminals that one of `CLOSERS` matches. Each must be in the same grammar rule as its closer,
# so that both leave the value stack together.
_OPENERS = {
    *("LPAR", "LSQB", "_LEFT_BRACE", "_LEFT_ANGLE", "I_OPEN", "P_OPEN", "POTENTIAL_OPEN"),
    *("_P_OPEN", "_BARE_P_OPEN", "PROBABILITY_OPEN", "QUERY_OPEN", "_DO_OPEN"),
    *("_INTERVENTION_OPEN", "_FORMULAS_OPEN", "_MATRIX_OPEN", "DENSITY_OPEN", "SEPARATION_OPEN"),
    "LABEL_OPEN",
}
# These patterns are slow to compile, so each is compiled only at a text that has its prefix.
_PREFIXES_BY_TERMINAL = {
    "DENSITY_OPEN": ("f(", "f_", "𝑓"),
    "SEPARATION_OPEN": ("d-", "d_", "ds", "dS", "D-", "D_", "Ds", "DS", "\\"),
    "QUERY_OPEN": ("P(", "p(", "Pr(", "ℙ", "\\"),
    "I_OPEN": ("I", "𝐼", "ℐ", "\\"),
    "MEMBERSHIP": ("∈", "∉", "\\"),
    "_EQUALS_FUNCTION": ("=", ":="),
    "LEADING_QUANTIFIER": ("for ", "For ", "FOR ", "∀", "\\forall"),
    "BOUND_VALUE": ("=",),
}
_CONNECTIVES = {
    *("AND", "_AND", "OR", "_OR", "IFF", "_IFF", "IMPLIES", "_IMPLIES", "IF", "THEN"),
    *("_IMPLIES_ARROW", "_IFF_ARROW", "_IMPLIED_BY", "_ONLY_IF"),
}
_GRAPH_KEYWORDS = {"DAG", "GRAPH", "PDAG"}
# A keyword is a name when one of these follows it.
_NAME_FOLLOWERS = CLOSERS | {
    "SIGN",
    "COMMA",
    "_BAR",
    "_CUP",
    "ELLIPSIS",
    "ARROW",
    "EQUALS",
    "DIFFERS",
}
_SINGLE_LETTER = r"(?:\\[a-z]+\{)?[^\W\d_](?![^\W\d_])|\\"
# No run of letters starts with a word, so that `porve A ⊥ B` is a misspelt command.
_WORD_PREFIX = r"[^\W\d_][a-z]{2}|[A-Z]{5}"
# In `help ⊥` the sign is a topic, and help is not a variable.
_LONE_SIGN = r" *(?:[^\w\s]+|\\[a-z]+|_\|+_) *(?:[\r\n;#]|\Z)"
# In 1~-2, the ~ is a LaTeX tie before an operator.
_TILDE_BEFORE_NUMBER = r"~(?: +[-−]?)?\.?[0-9]"
# In `let Q = Marks given A = 1`, Marks is a model and not the command.
_GIVEN = re.compile(r"(?i) +given +\S")
# In `Marks is independent of Fit`, Marks is a variable.
_PREDICATE = re.compile(r"(?i) +(?:is|are|and +\w+ +are) +(?:not +)?(?:\w+ally +)?(?:in)?dependent")
# The first word after blank lines and comments. `proof {` and `table (` start values, not commands.
_NEXT_WORD = r"(?i)(?:\s|#[^\r\n]*+)*+(?:proof\s*\{|table *\(|(\w+)|\S)"

type _Matcher = Callable[[str, int], re.Match[str] | None]


def _build_matcher(terminal: str, source: str) -> _Matcher:
    """Return the `match` function of `source`, the pattern of `terminal`."""
    if (prefixes := _PREFIXES_BY_TERMINAL.get(terminal)) is None:
        return re.compile(source).match
    return lambda text, position: (
        re.compile(source).match(text, position) if text.startswith(prefixes, position) else None
    )


class Parser:
    """A parse table and its terminals, with the `builder` that supplies the semantic actions."""

    def __init__(self, files: Sequence[str], starts: Sequence[str], builder: object) -> None:
        self.table = load_table(files, starts)
        self.reductions = Reductions(self.table, builder)
        self.is_line_oriented = "script" in starts
        self.literals = {t.name: t.literal for t in self.table.terminals if t.literal}
        self.keywords = {word: name for name, word in self.literals.items() if word.isalpha()}
        self.match = re.compile(
            "|".join(
                f"(?P<{name}>{pattern})"
                for name, priority, pattern, literal in self.table.terminals
                if priority < _CONTEXTUAL_PRIORITY and literal not in self.keywords
            )
        ).match
        self._contextual_sources = [
            (name, pattern)
            for name, priority, pattern, _ in self.table.terminals
            if priority >= _CONTEXTUAL_PRIORITY
        ]
        self.get_contextual_terminals = lru_cache(_MAX_CACHED_STACKS)(self._compile_accepted)

    def _compile_accepted(self, start: str, *states: int) -> list[tuple[str, _Matcher]]:
        """Return the contextual terminals that the stack `states` accepts, with their matchers.

        The top state's lookahead also has those of other contexts, which need not be compiled.
        """
        driver, lookahead = LalrDriver(self.reductions, start), self.table.states[states[-1]]
        driver.states[:] = states
        return [
            (name, _build_matcher(name, source))
            for name, source in self._contextual_sources
            if name in lookahead and driver.accepts(name)
        ]

    def parse(self, text: str, start: str, letters: bool = False) -> Any:
        """Parse `text` from the rule `start`. With `letters`, single letters need no commas."""
        return Scanner(self, text, start, letters).parse_text()


class Scanner:
    """One pass over `text`, which feeds its tokens to an `LalrDriver`."""

    def __init__(self, parser: Parser, text: str, start: str, letters: bool) -> None:
        self._parser = parser
        self.text = text
        self._letters = letters
        self._source = SourceText(text)
        self._driver = LalrDriver(parser.reductions, start)
        self._accepts = self._driver.accepts
        self._start = start

    def parse_text(self) -> Any:
        """Return the value of the start rule, or raise `InputError`."""
        feed_token, states = self._driver.feed_token, self._driver.states
        for token in self._iter_tokens():
            try:
                is_accepted = feed_token(token.type, token)
            except InputError as error:
                raise (
                    error if error.line else self._source.last_token.build_error(error.message)
                ) from None
            if not is_accepted:
                raise diagnose_syntax_error(self._capture_state(token))
            if len(states) > _MAX_STACK_DEPTH:
                raise token.build_error(
                    f"This is nested too deeply; the limit is {MAX_NESTING_DEPTH} levels."
                )
            self._source.last_token = token
        return self._driver.values[-1]

    def _iter_tokens(self) -> Iterator[Token]:
        text, states, transitions = self.text, self._driver.states, self._parser.table.states
        source = self._source
        size = len(text)
        # Error recovery pads each fragment with line breaks. Only the last becomes a token.
        position = max(0, size - len(text.lstrip("\n")) - 1)
        line, line_start = position + 1, position - 1
        next_break, new = text.find("\n", position) % (size + 1), tuple.__new__
        while position < size:
            if text[position] == " ":
                position += 1
                continue
            # A letter or digit always starts a command, so its token need not be matched twice.
            if "HERE" in transitions[states[-1]] and text[position].isalnum():
                yield new(Token, ("HERE", "", position, line, position - line_start, source))
                continue
            kind, end = self._match_terminal(position)
            if kind:
                column = position - line_start
                if "HERE" in transitions[states[-1]] and kind not in ("_NEWLINE", "SEMICOLON"):
                    yield new(Token, ("HERE", "", position, line, column, source))
                    continue
                yield new(Token, (kind, text[position:end], position, line, column, source))
            while next_break < end:
                line, line_start = line + 1, next_break
                # With no further break, find gives -1, which becomes the size of the text.
                next_break = text.find("\n", next_break + 1) % (size + 1)
            position = end
        yield Token(END, "", size, line, size - line_start, source)

    def _match_terminal(self, position: int) -> tuple[str | None, int]:
        """Return the terminal at `position`, or None for ignored text, and its end offset."""
        text, parser = self.text, self._parser
        match = parser.match(text, position)
        kind, end = (match.lastgroup, match.end()) if match else ("UNKNOWN", position + 1)
        if kind == "SPACE":
            if text[position] == "~" and self._is_approximation(position):
                return "ALMOST_EQUALS", end
            return "TILDE" if text[end - 1] == "~" and self._is_possible_negation(
                end
            ) else None, end
        for terminal, matcher in parser.get_contextual_terminals(self._start, *self._driver.states):
            if (match := matcher(text, position)) and (
                terminal != "BOUND_VALUE" or self._has_leading_quantifier()
            ):
                kind, end = terminal, match.end()
                break
        if kind == "NAME" or kind == "SYMBOL":
            return self._classify_word(kind, position, end), end
        if kind == "IN_TEXT":
            return parser.keywords[text[position:end].split("{")[1].strip(" ,~}").lower()], end
        if (
            kind == "_NEWLINE"
            and not self._accepts(kind)
            and self._is_line_continuation(position, end)
        ):
            return None, end
        if kind == "CLOSING":
            is_stop = "," not in text[position:end]
            closes = is_stop or any(map(self._accepts, ("_NEWLINE", END, "THEN")))
            return None if closes else "COMMA", end
        return kind, end

    def _classify_word(self, kind: str, start: int, end: int) -> str:
        """Return the terminal of `text[start:end]`: a keyword, `kind` or LETTER."""
        word = self.text[start:end]
        keyword = self._parser.keywords.get(word.lower())
        if keyword and self._accepts(keyword):
            return kind if self._accepts(kind) and self._is_name(keyword, end) else keyword
        return "LETTER" if self._accepts("LETTER") and self._needs_no_comma(start, end) else kind

    def _is_name(self, keyword: str, end: int) -> bool:
        """Return whether the text after `end` shows that `keyword` is used as a name."""
        if self._source.last_token.type == "HERE" and _GIVEN.match(self.text, end):
            return any(token.type == "LET" for token in self._get_pending_tokens())
        if self._peek_terminal(end) not in _NAME_FOLLOWERS:
            return _PREDICATE.match(self.text, end) is not None
        return not (keyword == "HELP" and re.compile(_LONE_SIGN).match(self.text, end))

    def _needs_no_comma(self, start: int, end: int) -> bool:
        """Return whether the name `text[start:end]` may follow another without a comma."""
        # In `V \ A` the backslash is a set difference, not a LaTeX space.
        if "\\ " in self.text[self._source.end_of_last_token : start]:
            return False
        is_letter = re.match(_SINGLE_LETTER, self.text[start:end])
        are_letters = is_letter is not None and not re.match(
            _WORD_PREFIX, self._source.last_token.text
        )
        if not any(token.type in _GRAPH_KEYWORDS for token in self._get_pending_tokens()):
            return self._letters and are_letters
        # dagitty writes `{age sex} -> Y` and `A -> B B -> C`, but `blood type -> Y` is an error.
        if len(self._get_open_brackets()) > 1:
            return True
        return are_letters and self._accepts("_CUP") != (self._peek_terminal(end) == "ARROW")

    def _is_approximation(self, position: int) -> bool:
        """Return whether the ~ at `position` stands between two numbers of an answer."""
        is_before_number = re.compile(_TILDE_BEFORE_NUMBER).match(self.text, position)
        return is_before_number is not None and self._accepts("ALMOST_EQUALS")

    def _has_leading_quantifier(self) -> bool:
        return any(token.type == "LEADING_QUANTIFIER" for token in self._get_pending_tokens())

    def _is_possible_negation(self, position: int) -> bool:
        """Return whether a ~ that ends at `position` could mean `not`, and not a LaTeX tie."""
        return (
            self._accepts("_NOT")
            and not self._source.last_token.text.startswith("\\")
            and self._peek_terminal(position) in {"NAME", "QUOTED", *_OPENERS}
        )

    def _peek_terminal(self, position: int) -> str | None:
        match = self._parser.match(self.text, position)
        if match and match.lastgroup == "SPACE":
            match = self._parser.match(self.text, match.end())
        return match.lastgroup if match else None

    def _is_line_continuation(self, start: int, end: int) -> bool:
        """Return whether the command continues after the line break `text[start:end]`."""
        return (
            not self._parser.is_line_oriented
            or self._source.last_token.type in _CONNECTIVES
            or self._accepts("THEN")
            or self.text.endswith(("$$", "\\["), 0, start)
            or self._peek_terminal(end) == "_LEFT_BRACE"
            or bool(self._get_open_brackets())
            or self._is_before_answer_value(end)
        )

    def _is_before_answer_value(self, position: int) -> bool:
        """Return whether an `answer` lacks its value, and no new command follows `position`."""
        if not self._accepts("COMMENTED_VERDICT"):
            return False
        match = re.compile(_NEXT_WORD).match(self.text, position)
        return match is not None and (match[1] or "").lower() not in get_command_words()

    def _get_pending_tokens(self) -> list[Token]:
        """Return the tokens on the value stack, which are shifted but not yet reduced."""
        return [value for value in self._driver.values if isinstance(value, Token)]

    def _get_open_brackets(self) -> list[Token]:
        brackets = []
        for token in self._get_pending_tokens():
            if token.type in _OPENERS:
                brackets.append(token)
            elif token.type in CLOSERS:
                brackets.pop()
        return brackets

    def _capture_state(self, token: Token) -> ParserState:
        starts = [mark.start for mark in self._get_pending_tokens() if mark.type == "HERE"]
        return ParserState(
            token=token,
            expected=self._driver.get_expected_terminals(),
            brackets=self._get_open_brackets(),
            command_start=max(starts, default=0),
            literals=self._parser.literals,
            is_line_oriented=self._parser.is_line_oriented,
        )

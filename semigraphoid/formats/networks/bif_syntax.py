"""Splits BIF into blocks: version 0.15 and the dialects of bnlearn, pgmpy, aGrUM and JavaBayes.

The format is not nested, and its tokens depend on context: a state can be `<5`, `(0, 40]` or
`very high`, and a property is arbitrary text. So statements are matched by regular expressions,
and lists stay strings until the declarations show how to split them.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.core.limits import check_deadline
from semigraphoid.parser.syntax_errors import format_excerpt
from semigraphoid.parser.tokens import build_error_at

QUOTED = r'"(?:[^"\\\n]|\\.)*+"'
# A quote directly after a word, as in the unquoted state 5", does not open a string.
LITERAL_QUOTE = r'(?<=\w)"'
# An interval as older versions of aGrUM write it: [0.5;1.5[
_SEMICOLON_INTERVAL = r"[\[\]][-+.\w]++;[-+.\w]++[\[\]]"
_NUMBERS = r'[^;(){}"]*+'
_TERMINATOR = r"(?:;[\s;]*+|(?=\}))"

_BLOCK_START = r"(?:(?:variable|network)\b[^{};=\n]*+\s*+\{|probability\s*+\()"
_STATEMENT_START = (
    r"(?:property\b|type\s++discrete\b|(?:table|default|\([^;{}\n]*\))\s*+[-+]?(?:\.?\d|NaN\b)"
    rf"|{_BLOCK_START})"
)
_CONTINUED_LINE = rf"\n\s*+(?!{_STATEMENT_START})"
# A property extends to its semicolon. Where that is missing, as in some published files, it ends
# before the next statement or the end of the block.
_PROPERTY = re.compile(
    rf'property\b(?:[^;"}}\n]++|{_CONTINUED_LINE}|(?<!\w)"(?:[^"\n]++|{_CONTINUED_LINE})*+"|"'
    rf"|\}}(?![\s;]*+\Z|\s*+{_BLOCK_START}))*+[\s;]*+"
)
# Inside a property, the slashes of `http://x` and `data/*.csv` do not start a comment.
_COMMENT = re.compile(
    rf"(?P<kept>{QUOTED}|(?<=[\n;{{])[ \t]*+property[ \t]"
    rf'(?:[^;{{}}\n/"]++|{QUOTED}|(?<=\S)/)*+;)'
    r"|//[^\n]*+|/\*(?s:.*?)(?:\*/|(?P<unclosed>\Z))"
)

_SEPARATORS = re.compile(r"[\s;]++")
_KEYWORD = re.compile(r"(network|variable|probability)\b\s*+")
# The specification allows text between blocks. One with these characters may be a damaged block.
_FREE_TEXT = re.compile(r"[^{};\n]++(?:\n|\Z)(?!\s*+\{)\s*+")
_NAME = re.compile(rf'({QUOTED}|[^{{}};"\n]*+)\s*+\{{\s*+')
_FAMILY = re.compile(rf'\(((?:[^){{}};"]++|{QUOTED}|\)(?!\s*+\{{))*+)\)\s*+\{{\s*+')
_BLOCK_END = re.compile(r"\}[\s;]*+")
_TYPE = re.compile(
    r"type\s++discrete\s*+\[\s*+([0-9]{1,9})\s*+\]\s*+"
    rf'\{{((?:[^{{}}"]++|{LITERAL_QUOTE}|{QUOTED})*+)\}}[\s;]*+'
)
# Consecutive rows whose only parentheses are their delimiters, which `str.split` can take apart.
_PLAIN_ROWS = re.compile(rf"(?:\({_NUMBERS}\){_NUMBERS};\s*+)++")
_ROW = re.compile(
    rf'\(((?>{LITERAL_QUOTE}|{QUOTED}|{_SEMICOLON_INTERVAL}|[^;{{}}"])*)\)({_NUMBERS}){_TERMINATOR}'
)
# The end of a property that has absorbed a row, a table or a default.
_ABSORBED_ENTRY = re.compile(
    r"(?:\)|\b(?:table|default)\b)"
    r"(?:[\s,|]*+(?:0?\.\d++|[01](?:\.\d*+)?+(?!\d)|\d(?:\.\d*+)?+(?=[eE]-)|(?i:nan?))"
    r"(?:[eE][-+]?\d++)?+){2,}+[\s;]*+\Z"
)
_NUMBER_LIST = re.compile(rf"(table|default)\b({_NUMBERS}){_TERMINATOR}")


class VariableBlock(NamedTuple):
    """A `variable` block. `name` and `states` are source text, and offsets index that text."""

    name: str
    offset: int
    state_count: int
    states: str
    type_offset: int


class TableEntry(NamedTuple):
    """A `table`, a `default`, or consecutive rows, of which each has one of `labels`.

    A label is the text before the row's closing parenthesis, including the opening one.
    """

    kind: Literal["rows", "table", "default"]
    offset: int
    labels: list[str]
    numbers: list[str]


class ProbabilityBlock(NamedTuple):
    """A `probability` block. `family` is the text between its parentheses."""

    family: str
    offset: int
    entries: list[TableEntry]


class BifParser:
    """Parses all of `text` into `variables` and `probabilities`, or raises `InputError`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.offset = 0
        self.variables: list[VariableBlock] = []
        self.probabilities: list[ProbabilityBlock] = []
        self.free_text_offsets: list[int] = []
        if "//" in text or "/*" in text:
            self.text = _COMMENT.sub(self._blank_comment, text)
        self._accept(_SEPARATORS)
        while self.offset < len(self.text):
            check_deadline()
            self._parse_block()

    def get_row_offset(self, entry: TableEntry, row_index: int) -> int:
        """Return the offset in `text` of the row of `entry` at `row_index`."""
        offset = entry.offset
        for _ in range(row_index):
            offset = self.text.index("(", offset + 1)
        return offset

    def _blank_comment(self, match: re.Match[str]) -> str:
        if match["unclosed"] is not None:
            raise build_error_at("This comment has no closing */.", self.text, match.start())
        return match["kept"] or re.sub(".", " ", match[0])

    def _parse_block(self) -> None:
        start = self.offset
        if not (keyword := self._accept(_KEYWORD)):
            self._expect(_FREE_TEXT, "a network, variable or probability block")
            self.free_text_offsets.append(start)
            return
        if keyword[1] == "probability":
            family = self._expect(_FAMILY, "'( variable | parents ) {'")[1]
            self.probabilities.append(ProbabilityBlock(family, start, list(self._parse_entries())))
            self._expect(_BLOCK_END, "a row, table or default that ends with ';', or '}'")
            return
        name = self._expect(_NAME, "a name and '{'")[1].rstrip()
        if keyword[1] == "variable":
            self._skip_properties()
            match = self._expect(_TYPE, "'type discrete [ n ] { states };'")
            self.variables.append(
                VariableBlock(name, start, int(match[1]), match[2], match.start())
            )
        self._skip_properties()
        self._expect(_BLOCK_END, "a property or '}'")

    def _parse_entries(self) -> Iterator[TableEntry]:
        while not self.text.startswith("}", start := self.offset):
            check_deadline()
            if match := self._accept(_PLAIN_ROWS):
                parts = match[0].replace(";", ")").split(")")
                yield TableEntry("rows", start, parts[:-1:2], parts[1::2])
            elif match := self._accept(_NUMBER_LIST):
                yield TableEntry(
                    "table" if match[1] == "table" else "default", start, [], [match[2]]
                )
            elif match := self._accept(_ROW):
                yield TableEntry("rows", start, ["(" + match[1]], [match[2]])
            elif match := self._accept(_PROPERTY):
                if _ABSORBED_ENTRY.search(match[0]):
                    raise build_error_at(
                        "This property ends in probabilities. If they belong to the table, end "
                        "the property with a semicolon before them; otherwise quote its text.",
                        self.text,
                        start,
                    )
            elif not self._accept(_SEPARATORS):
                return

    def _skip_properties(self) -> None:
        while self.text.startswith("property", self.offset) and self._accept(_PROPERTY):
            check_deadline()

    def _accept(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.offset):
            self.offset = match.end()
        return match

    def _expect(self, pattern: re.Pattern[str], description: str) -> re.Match[str]:
        if match := self._accept(pattern):
            return match
        raise self._create_syntax_error(description)

    def _create_syntax_error(self, description: str) -> InputError:
        line = self.text[self.offset :].partition("\n")[0].rstrip()
        message = f"Expected {description}, but found "
        if not line:
            return build_error_at(
                message + "the end of the text.", self.text, len(self.text.rstrip())
            )
        return build_error_at(f"{message}{format_excerpt(line)}.", self.text, self.offset)

"""Formats syntax errors: the actual token and the expected terminals."""

from collections.abc import Collection, Mapping

lazy from lark import Lark, UnexpectedInput

from semigraphoid.core.errors import InputError
from semigraphoid.parser.tokens import END, build_error_at

_MAX_EXCERPT_LENGTH = 40

# Alternative spellings and rare terminals, which are omitted from lists of expected terminals.
_HIDDEN_TERMINALS = {
    *("_NOT", "_AND", "_OR", "_IFF", "_IMPLIES", "IMPLIES", "_CUP", "_CAP", "_EMPTY"),
    *("_LEFT_ANGLE", "ELLIPSIS", "DIFFERS", "SUBSCRIPT", "LETTER", "WITH_ZERO", "_TIMES"),
    *("ARGUMENT", "_NOISE", "TOPIC", "GROUPED_NUMBER", "_FORMULAS_OPEN", "_P_OPEN", "_NEXT_CALL"),
    *("STEP_NUMBER", "STEP_ARROW", "PLAIN_LINKS", "PLAIN_ROWS", "PLAIN_NAMES"),
    *("_DO_OPEN", "_BEFORE_DO", "_LABEL_START", "_LABEL_END", "PROBABILITY_OPEN"),
    *("PROPORTIONAL", "POTENTIAL_OPEN", "NORMALISER", "DIVISOR", "COMPARISON", "LAST_NUMBER"),
    *("INDEPENDENT_OF", "ARE_INDEPENDENT", "_CONDITIONAL_ON", "MEMBERSHIP", "_OF_NAME"),
    *("_ONLY_IF", "_IMPLIED_BY", "_IMPLIES_ARROW", "_IFF_ARROW", "_FOR_ALL", "_WHERE_POSITIVE"),
    *("I_MAP", "D_MAP", "P_MAP", "_NON_DESCENDANTS", "_QUESTION_VERB"),
    *("COMMENTED_VERDICT", "INFORMAL_NUMBER", "MAP_WORD", "_NO_SUCH_ITEM", "CASE_LABEL"),
    *("ALMOST_EQUALS", "BRACKETED_NUMBER", "LABEL_OPEN", "_EVENT_UNION", "QUERY_OPEN"),
    *("VALUE", "SATISFIES", "SEPARATION_OPEN", "SEPARATED_BY", "DENSITY_OPEN", "_OVER"),
    *("_FRAC_OF_FACTORS", "_BARE_P_OPEN", "_INTERVENTION_OPEN", "_LEAD_IN", "_PROOF_REQUEST"),
    *("LEADING_MARKOV_KIND", "_ADJUSTING_FOR", "_MORALISATION", "_EQUIVALENT_DAGS"),
    *("_PAIR_PREPOSITION", "_WITH_ORDER", "TILDE_NODE", "LEADING_QUANTIFIER", "BOUND_VALUE"),
    *("SIGNED_VALUE", "D_SEPARATES", "_AND_NAME"),
    *(
        "PLAIN_DAWID",
        "PLAIN_PEARL",
        "_FRAC",
        "_MATRIX_OPEN",
        "_THEREFORE",
        "_QED",
        "LEADING_REASON",
    ),
}
_DESCRIPTIONS = {
    END: "the end of the text",
    "_NEWLINE": "the end of the line",
    **dict.fromkeys(["NAME", "QUOTED", "SYMBOL"], "a name"),
    "I_OPEN": "a statement",
    "P_OPEN": "a factor such as P(A | B)",
    **dict.fromkeys(["PLUS_MINUS", "TIMES_OVER", "_POWER"], "an operator"),
    "SIGN": "'⊥'",
    "_BAR": "'|'",
    **dict.fromkeys(["EQUALS", "_DEFINED_AS"], "'='"),
    "_LEFT_BRACE": "'{'",
    "_RIGHT_BRACE": "'}'",
    "_RIGHT_ANGLE": "'>'",
    "_TOWARD": "'->'",
    "ARROW": "a link such as '->'",
    "STATE": "a value",
    "FILE": "a file name in double quotes",
    "AXIOMS": "axioms such as 'graphoid'",
    "REASON": "a rule",
    "HERE": "a command",
    "A_QUESTION": "a question",
    **dict.fromkeys(["NUMBER", "MATRIX_ENTRY"], "a number"),
    "COMMENT": "a comment",
    "EXPLANATION": "'because'",
    "GENERATOR_ARGUMENTS": "a kind of question such as 'separation'",
    "JSON_OBJECT": "a JSON object",
    "MODEL_CLASS": "a class such as 'positive'",
    "PROSE": "a text in double quotes",
    "QUESTION_OPTIONS": "options such as '(2 points)'",
    "QUIZ_ACTION": "'skip', 'stop'",
    **dict.fromkeys(["RULE_LIST", "RULE_NAME"], "the name of a rule"),
    "_ADJUSTMENT_SETS": "'sets'",
    "_CHORDAL": "'chordal'",
    "_EQUALS_FUNCTION": "'= f(…)'",
    "_EQUIVALENT": "'equivalent'",
    "_ESSENTIAL_GRAPH": "'graph'",
    "_MARKOV_PROPERTY": "'markov'",
    "_PROJECTION": "'projection'",
    "_SEPARATES_FROM": "'from'",
}


class IncompleteInputError(InputError):
    """The text ends inside a bracket, so further lines could complete it."""


def convert_lark_error(error: UnexpectedInput, text: str, parser: Lark) -> InputError:
    """Return lark's `error` in `text` as an `InputError` with a line and a column."""
    token = getattr(error, "token", None)
    expected = getattr(error, "expected", None) or getattr(error, "allowed", None) or ()
    ended = token is not None and token.type == END
    position = len(text.rstrip()) if ended else error.pos_in_stream or 0
    actual = _DESCRIPTIONS[END] if ended else format_excerpt(token or text[position : position + 1])
    literals = {t.name: t.pattern.value for t in parser.terminals if t.pattern.type == "str"}
    return build_error_at(format_mismatch(actual, expected, literals), text, position)


def format_mismatch(actual: str, expected: Collection[str], literals: Mapping[str, str]) -> str:
    """Return the message that contrasts `actual` with the `expected` terminals."""
    choices = sorted(
        {_describe_terminal(name, literals) for name in set(expected) - _HIDDEN_TERMINALS}
    )
    if not choices:
        return f"Did not expect {actual}."
    choice_list = " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))
    return f"Expected {choice_list}, but found {actual}."


def format_excerpt(text: str) -> str:
    """Return `text` quoted, escaped and truncated for an error message."""
    if text[:1] in "\r\n":
        return _DESCRIPTIONS["_NEWLINE"]
    escaped = "".join(
        c if c.isprintable() else f"U+{ord(c):04X}" for c in text[:_MAX_EXCERPT_LENGTH]
    )
    if "'" in escaped:
        return f'"{escaped}"'
    return f"'{escaped}…'" if len(text) > _MAX_EXCERPT_LENGTH else f"'{escaped}'"


def _describe_terminal(terminal: str, literals: Mapping[str, str]) -> str:
    if terminal in _DESCRIPTIONS:
        return _DESCRIPTIONS[terminal]
    if terminal in literals:
        return f"'{literals[terminal]}'"
    words = terminal.strip("_").replace("_", " ").lower()
    return f"{'an' if words[0] in 'aeiou' else 'a'} {words}"

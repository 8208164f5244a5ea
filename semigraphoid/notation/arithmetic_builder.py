"""Semantic actions for arithmetic expressions and events."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, cast

from semigraphoid.core.event import And, Comparison, Equals, Event, Not, Or
from semigraphoid.core.expression import Expression, Negation, Noise, Number, Operation, Symbol
from semigraphoid.core.limits import MAX_DIGIT_COUNT
from semigraphoid.notation.name_normalization import normalize_name, unquote_text
from semigraphoid.parser.actions import builds
from semigraphoid.parser.tokens import Token

MAX_EXPRESSION_DEPTH = 100
# Longer sums become balanced trees, which bounds the recursion depth of their traversals.
_MAX_CHAIN_LENGTH = 16
_OPERATORS: dict[str, Any] = {"+": "+", "-": "-", "−": "-", "/": "/"}
# A quoted name, which may hold any sign, or the operator of a comparison.
_COMPARISON_SIGN = (
    r'"(?:[^"\\]|\\.)*"'
    r"|(\\not *=|=\u0338|\u0338=|[<>!=]=?|[≤≥⩽⩾≠]|\\(?:[lgn]eq?(?:slant)?|[lg]t)(?![a-zA-Z]))"
)
_SPELLINGS_BY_COMPARISON_OPERATOR = {
    "<": ("<", "\\lt"),
    ">": (">", "\\gt"),
    "≤": ("<=", "≤", "⩽", "\\le", "\\leq", "\\leqslant"),
    "≥": (">=", "≥", "⩾", "\\ge", "\\geq", "\\geqslant"),
    "=": ("=", "=="),
}


class _JointEvent(NamedTuple):
    """An operand of `or`, and its first `comma` outside brackets."""

    event: Event
    comma: Token | None


class ArithmeticBuilder:
    """The semantic actions of the sections "Arithmetic" and "Events" in statement.lark."""

    @builds("expression")
    def build_expression(self, children: list[Expression]) -> Expression:
        return children[0]

    @builds("sum")
    def build_sum(self, children: list[Any]) -> Expression:
        return _validate_depth(_build_balanced_sum(children), children[1])

    @builds("summand")
    def build_summand(self, children: list[Any]) -> Expression:
        return _validate_depth(_fold_left(children), children[1])

    @builds("signed")
    def build_signed_operand(self, children: list[Any]) -> Any:
        sign, operand = children
        return operand if sign.text == "+" else Negation(operand)

    @builds("power")
    def build_power(self, children: list[Expression]) -> Expression:
        return Operation("^", *children)

    @builds("number")
    def build_number(self, tokens: list[Token]) -> Expression:
        return parse_number_literal(tokens[0].text, tokens[0])

    @builds("fraction")
    def build_fraction(self, children: list[Expression]) -> Expression:
        return Operation("/", *children)

    @builds("symbol")
    def build_symbol(self, tokens: list[Token]) -> Expression:
        text = tokens[0].text
        if tokens[0].type == "QUOTED":
            return Symbol(unquote_text(text), is_quoted=True)
        return Symbol(normalize_name(text)[0])

    @builds("noise")
    def build_noise(self, children: list[Any]) -> Expression:
        if not children:
            return Noise()
        word, _, size = children
        if word.text.lower() not in ("var", "sd"):
            raise word.build_error("Write noise(var=…) for a variance, or noise(sd=…).")
        return Noise(word.text.lower(), size)

    @builds("event")
    def build_event(self, operands: list[_JointEvent]) -> Event:
        if len(operands) == 1:
            return operands[0].event
        for _, comma in operands:
            if comma:
                raise comma.build_error(
                    "A comma beside `or` has two readings: `A or B, C` could be `(A or B), C` or "
                    "`A or (B, C)`. Write the brackets."
                )
        return Or(tuple([operand.event for operand in operands]))

    @builds("joint_event")
    def build_joint_event(self, children: list[Any]) -> _JointEvent:
        if len(children) == 1:
            return _JointEvent(children[0], None)
        events = tuple([child for child in children if not isinstance(child, Token)])
        return _JointEvent(And(events), next((c for c in children if isinstance(c, Token)), None))

    @builds("complement")
    def build_complement(self, events: list[Event]) -> Event:
        return Not(events[0])

    @builds("outcome")
    def build_outcome(self, children: list[Any]) -> Event:
        if len(children) == 1:
            return Equals(children[0])
        variable, sign, state = children
        outcome = Equals(variable, self.build_state([state]), state.type == "QUOTED")
        return outcome if sign.type == "EQUALS" else Not(outcome)

    @builds("signed_value")
    def build_signed_value(self, tokens: list[Token]) -> Event:
        return Equals(tokens[0].text)

    @builds("comparison")
    def build_comparison(self, tokens: list[Token]) -> Event:
        """Return the event for `A + B > 1`. A chain such as `0 < A < 3` is a conjunction."""
        text = tokens[0].text
        signs = [match for match in re.finditer(_COMPARISON_SIGN, text) if match[1]]
        starts, ends = [0, *(s.end() for s in signs)], [*(s.start() for s in signs), len(text)]
        sides = [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]
        events = tuple(
            Comparison(left, _normalize_comparison_operator(sign[1]), right)
            for left, sign, right in zip(sides, signs, sides[1:], strict=False)
        )
        return events[0] if len(events) == 1 else And(events)

    @builds("state")
    def build_state(self, tokens: list[Token]) -> str:
        return unquote_text(tokens[0].text) if tokens[0].type == "QUOTED" else tokens[0].text


def _normalize_comparison_operator(sign: str) -> str:
    operators = _SPELLINGS_BY_COMPARISON_OPERATOR.items()
    return next((operator for operator, spellings in operators if sign in spellings), "≠")


def parse_number_literal(literal: str, token: Token) -> Number:
    """Return the value of a `literal` such as 0.5, 1e-3 or 26%. An error is located at `token`."""
    text = literal.lower().replace("\\%", "%").replace("%", "e-2")
    digits, _, exponent = text.partition("e")
    if len(exponent) > 6 or len(digits) + abs(int(exponent or 0)) > MAX_DIGIT_COUNT:
        raise token.build_error(f"A number may have {MAX_DIGIT_COUNT:,} digits at most.")
    return cast("Number", parse_quotient(text))


@lru_cache(maxsize=2**12)
def parse_quotient(text: str) -> Expression:
    """Return the expression for `text`, a decimal number or a quotient of two."""
    if "/" in text:
        return Operation("/", *map(parse_quotient, text.split("/")))
    # Decimal, unlike int, reads more than 4,300 digits.
    return Number(Fraction(Decimal(text)), text)


def _fold_left(children: list[Any]) -> Expression:
    result: Expression = children[0]
    for sign, operand in zip(children[1::2], children[2::2], strict=True):
        result = Operation(_OPERATORS.get(sign.text, "*"), result, operand)
    return result


def _build_balanced_sum(children: list[Any]) -> Expression:
    if len(children) < 2 * _MAX_CHAIN_LENGTH:
        return _fold_left(children)
    middle = len(children) // 2 | 1
    sign, first, *tail = children[middle:]
    right = [first if sign.text == "+" else Negation(first), *tail]
    return Operation("+", _build_balanced_sum(children[:middle]), _build_balanced_sum(right))


def _get_operands(expression: Expression) -> tuple[Expression, ...]:
    match expression:
        case Operation(_, left, right):
            return left, right
        case Negation(operand) | Noise(_, operand) if operand is not None:
            return (operand,)
    return ()


def _validate_depth(expression: Expression, token: Token) -> Expression:
    level = [expression]
    for _ in range(MAX_EXPRESSION_DEPTH):
        level = [operand for node in level for operand in _get_operands(node)]
        if not level:
            return expression
    raise token.build_error(f"An expression may be {MAX_EXPRESSION_DEPTH} operations deep at most.")

"""Semantic actions for written proofs, and for the values after `expect` and `answer`."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from semigraphoid.core.errors import InputError
from semigraphoid.core.expression import Expression, Negation, Number, Operation, Symbol
from semigraphoid.language.command import (
    Braces,
    EquationSystem,
    Flag,
    Flags,
    NumberChain,
    OrderedBraces,
    ProbabilityLabel,
    Value,
    WrittenMatrix,
    WrittenProof,
    WrittenStep,
)
from semigraphoid.language.node_lists import RoundGroup, extract_literal_names
from semigraphoid.notation.arithmetic_builder import parse_number_literal, parse_quotient
from semigraphoid.notation.set_builder import Group, Term
from semigraphoid.parser.actions import builds
from semigraphoid.parser.tokens import Token

_STOP_WORDS = {"by", "from", "and", "on", "of", "using", "with", "to", "applied", "the", "axiom"}
_STOP_WORDS |= {"rule", "step", "steps", "line", "lines", "qed"}
_DECIMAL = re.compile(r"[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]{1,6}|\\?%)?(?:\.\.\.)?")
# The suffix of a `Number.literal` whose further digits are omitted.
_ELLIPSIS = "..."


class AnswerBuilder:
    """The semantic actions of proofs.lark and answers.lark."""

    @builds("proof_line")
    def build_proof_line(self, children: list[Any]) -> list[Any]:
        return children

    @builds("steps")
    def build_steps(self, children: list[Any]) -> WrittenProof:
        steps: list[WrittenStep] = []
        # An arrow may end a line, and be repeated at the start of the next.
        pending_tokens: list[Token] = []
        case = None
        for label, *parts in filter(None, children[0]):
            step_count = len(steps)
            for part in parts:
                if not isinstance(part, Token):
                    chained = any(token.type == "STEP_ARROW" for token in pending_tokens)
                    text = " ".join(token.text for token in pending_tokens)
                    steps.append(WrittenStep(part, None, *parse_reason(text), chained, case, text))
                    pending_tokens, case = [], None
                elif part.type == "CASE_LABEL":
                    if case:
                        raise part.build_error("The case before this one has no statement.")
                    case = _parse_case_label(part.text)
                elif part.type == "REASON":
                    rule, sources = parse_reason(part.text)
                    steps[-1] = steps[-1]._replace(
                        rule=rule or steps[-1].rule, sources=sources, reason=part.text
                    )
                else:
                    pending_tokens.append(part)
            if label and len(steps) > step_count:
                steps[-1] = steps[-1]._replace(number=parse_reason(label.text)[1][0])
        if case:
            raise InputError("The last case of the proof has no statement.")
        if pending_tokens:
            raise pending_tokens[-1].build_error(
                "The proof ends in an arrow with no statement after it."
            )
        return WrittenProof(tuple(steps))

    @builds("explanation")
    def build_explanation(self, tokens: list[Token]) -> str:
        return re.sub(r"^\W+", "", tokens[0].text).rstrip()

    @builds("commented_verdict")
    def build_commented_verdict(self, tokens: list[Token]) -> Flags:
        *negation, word = tokens[0].text.split()
        return Flags((Flag(word, affirmed=not negation),))

    @builds("comment")
    def build_comment(self, tokens: list[Token]) -> str:
        text = tokens[0].text.strip().lstrip(",.:–—- ")
        return text[1:-1] if re.fullmatch(r"\([^()]*\)", text) else text

    @builds("map_word")
    def build_map_word(self, tokens: list[Token]) -> Symbol:
        return Symbol(f"{tokens[0].text[0].lower()}map")

    @builds("no_such_item")
    def build_no_such_item(self, _: list[Any]) -> Flags:
        return Flags((Flag("none"),))

    @builds("expectation")
    def build_expectation(self, children: list[Value]) -> Value:
        return children[0]

    @builds("flag")
    def build_flag(self, children: list[Expression]) -> Flag | Expression:
        return Flag(children[0].name) if isinstance(children[0], Symbol) else children[0]

    @builds("denied_flag")
    def build_negated_flag(self, children: list[Expression]) -> Flag:
        if not isinstance(children[0], Symbol):
            raise InputError("In an answer, `not` goes before a word, as in `not derivable`.")
        return Flag(children[0].name, affirmed=False)

    @builds("flags")
    def build_flags(self, parts: list[Any]) -> Value:
        if all(isinstance(part, Flag) for part in parts):
            return Flags(tuple(parts))
        if len(parts) > 1:
            raise InputError("An answer is one number, without commas. A list goes in braces.")
        number = evaluate_constant(parts[0])
        # A Fraction would lose the number of digits, which decides what a decimal is rounded to.
        return parts[0] if number is None or get_decimal(parts[0]) is not None else number

    @builds("equality")
    def build_equality(self, children: list[Any]) -> tuple[Expression, Expression]:
        return children[0], children[-1]

    @builds("equalities")
    def build_equalities(self, equations: list[Any]) -> tuple[Any, ...]:
        return tuple(equations)

    @builds("equation_system")
    def build_equation_system(self, clauses: list[Any]) -> EquationSystem:
        return EquationSystem(tuple(clauses))

    @builds("number_chain")
    def build_number_chain(self, children: list[Any]) -> NumberChain:
        label = children.pop(0) if isinstance(children[0], ProbabilityLabel) else None
        numbers: list[tuple[Value, bool]] = []
        is_approximate = False
        for child in children:
            if not isinstance(child, Token):
                sides = child if type(child) is tuple else [child]
                numbers += ((side, is_approximate) for side in sides)
            elif child.type == "BRACKETED_NUMBER":
                number = self._parse_bracketed_number(child, numbers[-1][0] if numbers else None)
                numbers.append((number, bool(numbers)))
            else:
                is_approximate = child.type == "ALMOST_EQUALS" and bool(numbers)
        return NumberChain(label, tuple(numbers))

    def _parse_bracketed_number(self, token: Token, previous: Value | None) -> Value:
        """Return the number in `token`. Raises `InputError` if it could multiply `previous`."""
        text = token.text.strip("( )")
        quotient = re.search(r"[-−]?[0-9]+/[0-9]+", text)
        number = (
            self.build_flags([parse_quotient(quotient[0].replace("−", "-"))])
            if quotient
            else self.build_informal_number([token._replace(text=text)])
        )
        forms = {(get_decimal(part) is None, _is_percentage(part)) for part in (previous, number)}
        if len(forms) == 1 and re.match(r"[-−.0-9]", text):
            raise token.build_error(
                "This has two readings: a product, or the same number again. Write * or =."
            )
        return number

    @builds("grouped_number")
    def build_grouped_number(self, tokens: list[Token]) -> Fraction:
        return Fraction(tokens[0].text.replace(",", ""))

    @builds("informal_number")
    def build_informal_number(self, tokens: list[Token]) -> Value:
        text = tokens[0].text
        match = re.search(r"([-−]?)([0-9]*[.,]?[0-9]+)(.*)", text)
        assert match is not None
        sign, digits, suffix = match.groups()
        literal = digits.replace(",", ".") + "%" * ("%" in suffix)
        value = parse_number_literal(literal, tokens[0]).value
        number = Number(value, literal + _ELLIPSIS * bool(re.search(r"\.|…|dots", suffix)))
        return self.build_flags([Negation(number) if sign else number])

    @builds("table_value")
    def build_table_value(self, children: list[Any]) -> Any:
        return children[-1]

    @builds("matrix_value")
    def build_matrix_value(self, children: list[Any]) -> WrittenMatrix:
        _, variables, kind, rows = children
        return self.build_bare_matrix_value([kind, variables, rows])

    @builds("bare_matrix_value")
    def build_bare_matrix_value(self, children: list[Any]) -> WrittenMatrix:
        kind, variables, rows = children
        return WrittenMatrix(kind.children[0].text.lower(), variables, rows)

    @builds("formulas")
    def build_formulas(self, expressions: list[Expression]) -> Braces:
        return Braces(tuple(expressions))

    @builds("braces")
    def build_braces(self, children: list[Any]) -> Braces:
        return self.build_inner_graph(children[0] if children else [])

    @builds("inner_graph")
    def build_inner_graph(self, entries: list[Any]) -> Braces:
        lists = (entry if isinstance(entry, list) else [entry] for entry in entries)
        return Braces(tuple(item for items in lists for item in items))

    @builds("inner_graphs")
    def build_inner_graphs(self, graphs: list[Braces]) -> list[Braces]:
        return graphs

    @builds("listed_names")
    def build_listed_names(self, children: list[Any]) -> list[str | Braces]:
        return _build_list_items(children[0])


def evaluate_constant(expression: Expression) -> Fraction | None:
    """Return the value of an `expression` such as `3`, `-0.5` or `1/4`; otherwise None."""
    match expression:
        case Number(value):
            return value
        case Negation(operand) if (number := evaluate_constant(operand)) is not None:
            return -number
        case Operation("/", left, Number(divisor)) if (
            number := evaluate_constant(left)
        ) is not None:
            if not divisor:
                raise InputError("This divides by zero.")
            return number / divisor
    return None


def get_decimal(part: object) -> Decimal | None:
    """Return the digits of a literal `part` such as `0.250`, `-1.5e-3` or `26%`; otherwise None."""
    match part:
        case Negation(operand) if (decimal := get_decimal(operand)) is not None:
            return decimal.copy_negate()
        case Number(literal=text) | str(text) if _DECIMAL.fullmatch(text) and not text.isdigit():
            return Decimal(text.removesuffix(_ELLIPSIS).replace("\\", "").replace("%", "e-2"))
    return None


def is_truncated(part: object) -> bool:
    """Return whether `part` is a literal that ends in an ellipsis, such as `0.666...`."""
    number = part.operand if isinstance(part, Negation) else part
    return isinstance(number, Number) and number.literal.endswith(_ELLIPSIS)


def _is_percentage(part: object) -> bool:
    return isinstance(part, Number) and "%" in part.literal


def _build_list_items(terms: Iterable[Term]) -> list[str | Braces]:
    items: list[str | Braces] = []
    for term in terms:
        if isinstance(term, Group) and term.bracket:
            members = tuple(_build_list_items(term.items))
            is_ordered = isinstance(term, RoundGroup) or term.bracket == "<"
            items.append(OrderedBraces(members) if is_ordered else Braces(members))
        else:
            items += extract_literal_names([term])
    return items


def _parse_case_label(text: str) -> tuple[int, ...]:
    """Return (1, 2) for `Case 1.2:` and for `Case 1b:`."""
    parts = re.findall(r"[0-9]+|(?<=[0-9])[a-z]", text)
    return tuple(int(part) if part.isdecimal() else ord(part) - ord("a") + 1 for part in parts)


def parse_reason(text: str) -> tuple[str | None, tuple[int, ...]]:
    """Return the rule text and the step numbers in the justification `text`."""
    text = re.sub(r"\\[a-zA-Z]+", " ", text)
    words = [word for word in re.findall(r"[^\W\d_]+", text) if word.lower() not in _STOP_WORDS]
    return " ".join(words) or None, tuple(map(int, re.findall(r"[0-9]{1,9}", text)))

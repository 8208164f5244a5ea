"""Formats claims in each notation. The output parses back to the same claim."""

import re
from collections.abc import Set
from dataclasses import dataclass
from enum import StrEnum

from semigraphoid.core.claim import (
    AllOf,
    AnyOf,
    Claim,
    Iff,
    Implies,
    collect_claim_variables,
)
from semigraphoid.core.names import (
    Names,
    find_variant_names,
    fold_spelling,
    quote_name,
    sort_names,
    to_quoted_literal,
)
from semigraphoid.core.statement import Dependence, Determination, Statement
from semigraphoid.notation.related_names import (
    find_base_variable,
    has_multi_digit_number,
    list_homoglyph_names,
    split_joined_digits,
    split_joined_names,
)
lazy from semigraphoid.notation.function_names import split_function_name

_ONE_LETTER = r"[^\W\d_](?:_?\d+|_[^\W_])?'*|\d"


class Form(StrEnum):
    """The syntactic forms of A ⊥ B | C."""

    PEARL = "pearl"  # I(A, C, B)
    ANGLED = "angled"  # I(<A>,<C>,<B>)
    BAR = "bar"  # I(A, B | C)
    INFORMATION = "information"  # I(A; B | C) = 0
    DAWID = "dawid"  # A ⊥ B | C
    SEPARATION = "separation"  # ⟨A | C | B⟩
    PROBABILITY = "probability"  # P(A | B, C) = P(A | C)


@dataclass(frozen=True, slots=True)
class Notation:
    """The output `form`, and the settings under which the output will be parsed."""

    form: Form = Form.DAWID
    condition_last: bool = False
    letters: bool = False


def format_name(name: str, notation: Notation) -> str:
    """Return `name`, quoted if `notation` requires it."""
    if notation.letters and not re.fullmatch(_ONE_LETTER, name):
        return to_quoted_literal(name)
    return quote_name(name)


def format_variable(name: str, notation: Notation) -> str:
    """Return `format_name`, except that a function such as h(X) has no quotes."""
    is_function = name.endswith(")") and not notation.letters and split_function_name(name)
    return name if is_function else format_name(name, notation)


def format_set(names: Names, notation: Notation) -> str:
    """Return `names` sorted and in braces, or ∅."""
    return (
        "{" + ", ".join(format_variable(n, notation) for n in sort_names(names)) + "}"
        if names
        else "∅"
    )


def format_claim(claim: Claim, notation: Notation) -> str:
    """Return the text of `claim` in `notation`."""
    names = collect_claim_variables(claim)
    return _Printer(notation, find_ambiguous_names(names, notation)).format_claim(claim)


def format_quoted_claim(claim: Claim, notation: Notation) -> str:
    """Return the text of `claim` with every name in quotes, which makes it unambiguous."""
    names = collect_claim_variables(claim)
    return _Printer(notation, names).format_claim(claim)


def find_ambiguous_names(names: Set[str], notation: Notation) -> set[str]:
    """Return the `names` that `NameResolver` rejects beside the others, unless quoted."""
    ambiguous_names: set[str] = set()
    for name in names:
        if (base := find_base_variable(name)) and base[0] in names:
            ambiguous_names |= {name, base[0]}
    for name in names:
        if not name.isascii() and (homoglyph_names := names & set(list_homoglyph_names(name))):
            ambiguous_names |= {name, *homoglyph_names}
    if notation.letters:
        return ambiguous_names | find_variant_names(names, fold_spelling)
    ambiguous_names |= {name for name in names if not names.isdisjoint(split_joined_names(name))}
    numbers = list(filter(str.isdecimal, names))
    if numbers and not has_multi_digit_number(numbers):
        ambiguous_names |= {n for n in numbers if not names.isdisjoint(split_joined_digits(n))}
    return ambiguous_names | find_variant_names(names)


class _Printer:
    def __init__(self, notation: Notation, ambiguous_names: Set[str]) -> None:
        self.notation = notation
        self.ambiguous_names = ambiguous_names

    def format_claim(self, claim: Claim) -> str:
        match claim:
            case Statement():
                return self._format_statement(claim)
            case Dependence(statement):
                return self._format_dependence(statement)
            case AnyOf(alternatives):
                return self._format_junction("or", alternatives)
            case AllOf(parts):
                return self._format_junction("and", parts)
            case Implies(premises, conclusion):
                antecedent = self._format_junction("and", premises)
                return f"if {antecedent} then {self.format_claim(conclusion)}"
            case Iff(left, right):
                return " iff ".join(self._format_junction("and", side) for side in (left, right))

    def _format_junction(self, word: str, parts: tuple[Claim, ...]) -> str:
        return f" {word} ".join(
            f"({self.format_claim(part)})"
            if isinstance(part, (Implies, Iff))
            else self.format_claim(part)
            for part in parts
        )

    def _format_dependence(self, statement: Statement) -> str:
        text = self._format_statement(statement)
        if self.notation.form == Form.INFORMATION and not isinstance(statement, Determination):
            return text.removesuffix("= 0") + "> 0"
        return f"not {text}"

    def _format_statement(self, statement: Statement) -> str:
        x, y, given = statement.x, statement.y, statement.given
        if isinstance(statement, Determination):
            arguments, values = (self._format_names(names) or "∅" for names in (given, x))
            return f"{arguments} {statement.verb} {values}"
        form = self.notation.form
        if form in (Form.PEARL, Form.ANGLED):
            sets = (x, y, given) if self.notation.condition_last else (x, given, y)
            if form == Form.ANGLED:
                return "I(" + ",".join(f"<{self._format_names(s, ',')}>" for s in sets) + ")"
            return f"I({', '.join(map(self._format_argument, sets))})"
        left, right, condition = (self._format_names(names) or "∅" for names in (x, y, given))
        bar = f" | {condition}" if given else ""
        if form == Form.BAR:
            return f"I({self._format_argument(x)}, {self._format_argument(y)}{bar})"
        if form == Form.INFORMATION:
            return f"I({left}; {right}{bar}) = 0"
        if form == Form.SEPARATION:
            return f"⟨{left} | {condition} | {right}⟩"
        # An equation of probabilities cannot show a side that is empty.
        if form == Form.PROBABILITY and not statement.trivial:
            return f"P({left} | {right}{', ' + condition if given else ''}) = P({left}{bar})"
        return f"{left} ⊥ {right}{bar}"

    def _format_argument(self, names: Names) -> str:
        text = self._format_names(names) or "∅"
        return "{" + text + "}" if len(names) > 1 else text

    def _format_names(self, names: Names, comma: str = ", ") -> str:
        return comma.join(map(self._format_name, sort_names(names)))

    def _format_name(self, name: str) -> str:
        if name in self.ambiguous_names:
            return to_quoted_literal(name)
        return format_variable(name, self.notation)

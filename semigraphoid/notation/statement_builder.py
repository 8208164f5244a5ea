"""Semantic actions for statements and claims."""

import re
from dataclasses import replace
from itertools import chain
from typing import Any

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name
from semigraphoid.notation.arithmetic_builder import ArithmeticBuilder
from semigraphoid.notation.equation_builder import EquationBuilder, build_identity, parse_marks
from semigraphoid.notation.printing import Form
from semigraphoid.notation.set_builder import (
    Group,
    Term,
    extract_words,
    flatten_terms,
)
from semigraphoid.notation.syntax_tree import (
    Compound,
    Quantified,
    Triple,
    Written,
)
from semigraphoid.parser.actions import builds
from semigraphoid.parser.tokens import Token

_STROKE = r"^!|[\u0338/¬⊤]|\\(?:top|n(?!eg)|centernot|cancel|slashed)"
# Everything in a LEADING_QUANTIFIER that resembles a name without being one.
_QUANTIFIER_LAYOUT = (
    r"(?i)^(?:for +\w+|∀|\\forall)(?: +(?:pairwise|disjoint|(?:sub)?sets|random|variables"
    r"|values|of)(?= +[\w\\]))*| and |\\q?quad"
)
_BOUND_NAME = r"\\?\w[\w{}']*"
_START_OF_MARKS = r"\^|(?<!\|)_(?![|/])"


class StatementBuilder(EquationBuilder, ArithmeticBuilder):
    """The semantic actions of statement.lark. Each runs when its rule is reduced."""

    @builds("implication")
    def build_implication(self, parts: list[Written]) -> Written:
        return Compound("if", tuple(parts))

    @builds("converse")
    def build_converse(self, parts: list[Written]) -> Written:
        return self.build_implication(parts[::-1])

    @builds("quantified")
    def build_quantified(self, children: list[Any]) -> Written:
        return Quantified(children[0], flatten_terms(chain(*children[1:])))

    @builds("leading_quantified")
    def build_leading_quantified(self, children: list[Any]) -> Written:
        token, claim = children
        names = re.findall(_BOUND_NAME, re.sub(_QUANTIFIER_LAYOUT, " ", token.text))
        return Quantified(claim, extract_words(token, names))

    @builds("equivalence")
    def build_equivalence(self, parts: list[Written]) -> Written:
        return Compound("iff", tuple(parts))

    @builds("conjunction")
    def build_conjunction(self, parts: list[Written]) -> Written:
        return Compound("and", tuple(parts))

    @builds("disjunction")
    def build_disjunction(self, parts: list[Written]) -> Written:
        return Compound("or", tuple(parts))

    @builds("denial")
    def build_negation(self, parts: list[Written]) -> Written:
        return Compound("not", tuple(parts))

    @builds("dawid")
    def build_dawid(self, children: list[Any]) -> Written:
        x, sign, y, given = children
        triple = Triple(
            Form.DAWID,
            flatten_terms(x),
            flatten_terms(y),
            flatten_terms(given),
            parse_marks(sign),
        )
        return (
            self.build_negation([triple])
            if len(sign.text) > 1 and _is_negated_sign(sign)
            else triple
        )

    @builds("determination")
    def build_determination(self, children: list[Any]) -> Written:
        arguments, values = map(flatten_terms, children)
        return Triple(Form.DAWID, values, (), arguments, is_function=True)

    @builds("function_definition")
    def build_function_definition(self, children: list[Any]) -> Written:
        values, arguments = map(flatten_terms, children)
        for word in arguments:
            if any(word.name == value.name for value in values):
                raise word.build_error(
                    f"{quote_name(word.name)} is on both sides of the equation, so it defines no "
                    "function. Give the new variable another name."
                )
        return self.build_determination(children[::-1])

    @builds("worded")
    def build_worded_statement(self, children: list[Any]) -> Written:
        """Return the statement for `A is independent of B given C`."""
        x, phrase, y, condition = children
        preposition, given = condition or (None, None)
        words = set(phrase.text.lower().split())
        if preposition and "d-separated" not in words and "d-connected" not in words:
            raise preposition.build_error("Write the condition with `given`.")
        if "marginally" in words and given:
            raise phrase.build_error("A marginal independence has no condition. Omit one of them.")
        subscripts = ("d",) if words & {"d-separated", "d-connected"} else ()
        triple = Triple(
            Form.DAWID, flatten_terms(x), flatten_terms(y), flatten_terms(given), subscripts
        )
        is_negated = ("not" in words) != bool(words & {"dependent", "d-connected"})
        return self.build_negation([triple]) if is_negated else triple

    @builds("worded_condition")
    def build_worded_condition(self, children: list[Any]) -> tuple[Token | None, list[Term]]:
        """Return the token `by`, if there is one, and the terms of the condition."""
        preposition = children.pop(0) if isinstance(children[0], Token) else None
        return preposition, children[0] + children[1:]

    @builds("worded_separation")
    def build_worded_separation(self, children: list[Any]) -> Written:
        """Return the statement for `C d-separates A from B`."""
        separator, phrase, x, y = children
        triple = Triple(
            Form.DAWID, flatten_terms(x), flatten_terms(y), flatten_terms(separator), ("d",)
        )
        return self.build_negation([triple]) if "not" in phrase.text.lower() else triple

    @builds("worded_pair")
    def build_worded_pair(self, children: list[Any]) -> Written:
        """Return the statement for `A and B are independent given C`."""
        first, second, phrase, given = children
        if len(terms := first + (second or [])) != 2:
            raise phrase.build_error(
                "This needs exactly two sides, as in `{A, B} and C are independent`. Mutual "
                "independence is P(A, B, C) = P(A) P(B) P(C)."
            )
        return self.build_worded_statement([terms[:1], phrase, terms[1:], given])

    @builds("listed_triple")
    def build_listed_triple(self, children: list[Any]) -> Written:
        """Return the statement for `(A, C, B) ∈ I`."""
        term, membership = children
        if not (isinstance(term, Group) and term.bracket and len(term.items) == 3):
            raise membership.build_error(
                "A member of I has three sets, with the condition in the middle: (A, C, B) ∈ I."
            )
        x, given, y = (flatten_terms([item]) for item in term.items)
        return self.build_listed_claim([Triple(Form.PEARL, x, y, given), membership])

    @builds("listed_pair")
    def build_listed_pair(self, children: list[Any]) -> Written:
        """Return the statement for `⟨A, B | C⟩ ∈ I`."""
        sides, given, membership = children
        if len(sides) != 2:
            raise membership.build_error(_format_ambiguous_call(sides, given))
        x, y = (flatten_terms([side]) for side in sides)
        return self.build_listed_claim([Triple(Form.BAR, x, y, flatten_terms(given)), membership])

    @builds("listed_claim")
    def build_listed_claim(self, children: list[Any]) -> Written:
        """Return the statement for `(A ⊥ B | C) ∈ I(G)`, in which G acts as a subscript."""
        written, membership = children
        marks = re.sub(r"\((.*)\)$", r"^{\1}", membership.text)
        written = _attach_subscripts(written, membership._replace(text=marks))
        is_negated = re.match(r"∉|.\u0338|\\not", membership.text)
        return self.build_negation([written]) if is_negated else written

    @builds("called_dawid")
    def build_called_dawid(self, children: list[Any]) -> Written:
        return _attach_subscripts(self.build_dawid(children[1:]), children[0])

    @builds("bracketed")
    def build_bracketed_claim(self, children: list[Any]) -> Written:
        return _attach_subscripts(children[0], children[1] if len(children) > 1 else None)

    @builds("conditioned")
    def build_conditioned_statement(self, children: list[Any]) -> Written:
        """Return the statement for `(A ⊥ B) | C`."""
        inner, given = children
        if isinstance(inner, Compound) and inner.connective == "not":
            return self.build_negation([self.build_conditioned_statement([inner.parts[0], given])])
        if (
            not isinstance(inner, Triple)
            or inner.form != Form.DAWID
            or inner.given
            or inner.is_function
        ):
            raise InputError("Only a plain (A ⊥ B) can have its condition after the bracket.")
        return replace(inner, given=flatten_terms(given))

    @builds("separation")
    def build_separation(self, children: list[Any]) -> Written:
        x, given, y = map(flatten_terms, children[:3])
        return _attach_subscripts(Triple(Form.SEPARATION, x, y, given), children[3])

    @builds("call")
    def build_call(self, children: list[Any]) -> Written:
        opening, first, second, condition, subscript, comparison = children
        given = flatten_terms(condition)
        if second is not None:
            triple = Triple(Form.INFORMATION, flatten_terms(first), flatten_terms(second), given)
        elif len(first) == 2:
            if condition is None and any(isinstance(term, Group) and term.lead for term in first):
                raise opening.build_error(
                    "This has two readings, as the range may start at its first name or at its "
                    "second. Put each set in braces."
                )
            triple = Triple(Form.BAR, flatten_terms(first[:1]), flatten_terms(first[1:]), given)
        elif len(first) == 3 and condition is None and comparison is None:
            angled = all(isinstance(term, Group) and term.bracket == "<" for term in first)
            x, given, y = (flatten_terms([term]) for term in first)
            triple = Triple(Form.ANGLED if angled else Form.PEARL, x, y, given)
        else:
            raise opening.build_error(_format_ambiguous_call(first, condition))
        written = _attach_subscripts(_attach_subscripts(triple, opening), subscript)
        is_zero = comparison is None or comparison.text.startswith("=")
        return written if is_zero else self.build_negation([written])

    @builds("separation_call")
    def build_separation_call(self, children: list[Any]) -> Written:
        """Return the statement for `d-sep_G(A; B | C)`."""
        opening, first, second, condition = children
        if second is None:
            if len(first) != 2:
                raise opening.build_error("Write the two sides as in d-sep(A; B, C | D).")
            first, second = first[:1], first[1:]
        x, y, given = map(flatten_terms, (first, second, condition))
        triple = Triple(Form.DAWID, x, y, given, ("d",))
        marks = re.split(r"(?i)sep\}?", opening.text, maxsplit=1)[1]
        return _attach_subscripts(triple, opening._replace(text=marks))

    @builds("satisfied")
    def build_satisfied(self, children: list[Any]) -> Written:
        """Return the statement for `P ⊨ (A ⊥ B)`, in which P acts as a subscript."""
        prefix, written = children
        model, sign = re.split(r"(?=[⊨⊧⊭]|\\(?:n|models|vDash))", prefix.text, maxsplit=1)
        written = _attach_subscripts(written, prefix._replace(text=f"_{{{model.strip()}}}"))
        return self.build_negation([written]) if re.match(r"⊭|.\u0338|\\n", sign) else written

    @builds("probabilities")
    def build_probabilities(self, children: list[Any]) -> Written:
        identity = build_identity(*children)
        return self.build_negation([identity]) if children[1].type == "DIFFERS" else identity


def _is_negated_sign(sign: Token) -> bool:
    return bool(re.search(_STROKE, re.split(_START_OF_MARKS, sign.text)[0]))


def _attach_subscripts(written: Written, mark: Token | None) -> Written:
    subscripts = parse_marks(mark) if mark else ()
    if not subscripts:
        return written
    if isinstance(written, Quantified):
        return replace(written, claim=_attach_subscripts(written.claim, mark))
    if isinstance(written, Compound):
        return replace(
            written, parts=tuple(_attach_subscripts(part, mark) for part in written.parts)
        )
    return replace(written, subscripts=written.subscripts + subscripts)


def _format_ambiguous_call(terms: list[Term], condition: list[Term] | None) -> str:
    def format_terms(selected_terms: list[Term]) -> str:
        return ", ".join(quote_name(word.name) for word in flatten_terms(selected_terms)) or "∅"

    if len(terms) < 2:
        return "I(…) needs two sets that are independent, as in I(A, B | C) or I(A, C, B)."
    if len(terms) > 3 and condition is None:
        return (
            f"I(…) has {len(terms)} arguments here, and takes three at most. "
            "Put each set in braces, as in I(A, {C, D}, B)."
        )
    given = f" | {format_terms(condition)}" if condition else ""
    first, second = (
        f"{format_terms(terms[:k])} ⊥ {format_terms(terms[k:])}{given}" for k in (1, -1)
    )
    return (
        f"This has two readings: {first} and {second}. Put the set in braces, or write it with ⊥."
    )

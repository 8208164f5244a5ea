"""Semantic actions for the factors of an equation such as P(A, B) = P(A) P(B)."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name
from semigraphoid.notation.name_normalization import parse_subscripts
from semigraphoid.notation.set_builder import (
    Group,
    SetBuilder,
    Term,
    extract_plain_words,
    flatten_terms,
)
from semigraphoid.notation.syntax_tree import Factor, Identity, Word, Words
from semigraphoid.parser.actions import builds
from semigraphoid.parser.tokens import Token


class Joint(NamedTuple):
    """One side of a factor's bar. `values` and `union` are as in `Factor`."""

    words: Words = ()
    values: tuple[tuple[Word, Word], ...] = ()
    union: Word | None = None


class EquationBuilder(SetBuilder):
    """The semantic actions of factors, products and quotients in statement.lark."""

    @builds("quotient")
    def build_quotient(self, children: list[Any]) -> tuple[Factor, ...]:
        factors, divisors = children
        return (*factors, *(divisor._replace(is_divisor=True) for divisor in divisors or ()))

    @builds("potentials")
    def build_potentials(self, children: list[Any]) -> tuple[Factor, ...]:
        return tuple(
            _convert_normaliser(child) if isinstance(child, Token) else child for child in children
        )

    @builds("product")
    def build_product(self, factors: list[Factor]) -> tuple[Factor, ...]:
        return tuple(factors)

    @builds("factor")
    def build_factor(self, children: list[Any]) -> Factor:
        factor = _join_sides(*children[1:])
        labels = extract_distribution_labels(children[0], factor.head, factor.given)
        return factor._replace(subscripts=labels)

    @builds("potential")
    def build_potential(self, children: list[Any]) -> Factor:
        if re.match(r"[f𝑓](?![\d'′^])", children[0].text):
            return self.build_factor(children)._replace(is_potential=True, is_density=True)
        return _join_sides(*children[1:])._replace(is_potential=True)

    @builds("joint")
    def build_joint(self, children: list[Any]) -> Joint:
        terms: list[Term] = []
        values = []
        for child in children:
            if not isinstance(child, Token):
                terms += child
                continue
            value = self.build_word([child._replace(text=child.text.lstrip("= "))])
            if not (isinstance(terms[-1], Word) and isinstance(value, Word)):
                raise child.build_error("Give each variable its own value, as in P(X = x, Y = y).")
            values.append((terms[-1], value))
        return Joint(flatten_terms(terms), tuple(values), _find_event_union(terms))


def build_identity(left: tuple[Factor, ...], sign: Token, right: tuple[Factor, ...]) -> Identity:
    """Return the equation `left` `sign` `right`. If it starts with f(…), f is a density."""
    if left[0].is_density:
        labels = left[0].subscripts
        left, right = (
            tuple(
                factor._replace(is_potential=False)
                if factor.is_density and factor.subscripts == labels
                else factor
                for factor in side
            )
            for side in (left, right)
        )
    factors = left + right
    if any(f.is_potential for f in left) or any(f.is_potential and f.given for f in right):
        raise sign.build_error(
            "A potential has no bar, and stands on the right side. Write each probability or "
            "density with the same symbol, as in f(x, y | z) = f(x | z) f(y | z)."
        )
    subscripts = {factor.subscripts for factor in factors if not factor.is_potential}
    if len(subscripts) > 1:
        raise sign.build_error(
            "The marks on P differ, so this compares several distributions and states no "
            "independence. If it is about one, write P alike in each factor."
        )
    _reject_event_union(factors)
    return Identity(left, right, subscripts.pop(), sign.type == "PROPORTIONAL")


def extract_distribution_labels(opening: Token, head: Words, given: Words) -> tuple[str, ...]:
    """Return the subscripts of `opening`, except a list of its variables as in p_{X|Y}."""
    repetitions = {
        _strip_punctuation("".join(word.name for word in words)) for words in (head, head + given)
    }
    return tuple(
        mark
        for mark in parse_marks(opening)
        if _strip_punctuation(re.sub(r"mid|vert|given", "", mark)) not in repetitions
    )


def parse_marks(token: Token) -> tuple[str, ...]:
    """Return the subscript and the superscripts of `token`, at which an error is located."""
    try:
        return parse_subscripts(token.text)
    except InputError as error:
        raise token.build_error(error.message) from None


def _join_sides(head: Joint, given: Joint | None) -> Factor:
    given = given or Joint()
    return Factor(
        head.words,
        given.words,
        values=head.values + given.values,
        head_union=head.union,
        given_union=given.union,
    )


def _convert_normaliser(token: Token) -> Factor:
    """Return `1/Z` as a potential of no variables, and `1/Z(x)` as one of x."""
    arguments = re.search(r"Z\((.*?)\)", token.text)
    words = extract_plain_words(token, *arguments.span(1)) if arguments else ()
    return Factor(words, (), is_potential=True)


def _find_event_union(terms: Sequence[Term]) -> Word | None:
    """Return the first word after a ∪ in `terms`, unless braces or a font show a set."""
    for term in terms:
        if isinstance(term, Word):
            continue
        # A range has a tuple of items, and a union a list.
        if not term.bracket and isinstance(term.items, list):
            if any(isinstance(item, Group) or item.font for item in term.items):
                continue
            if word := next((w for w in flatten_terms(term.items[1:]) if not w.spaced), None):
                return word
        elif len(term.items) == 1 and (word := _find_event_union(term.items)):
            return word
    return None


def _reject_event_union(factors: Sequence[Factor]) -> None:
    """Raise `InputError` for P(A ∪ B), unless other `factors` show that ∪ joins variables."""
    if any(factor.is_potential or factor.given_union for factor in factors):
        return
    # P(X ∪ Y | Z) = P(X | Z) P(Y | Z) is the usual definition for sets, and no law of events.
    if sum(bool(factor.head_union) for factor in factors) == 1 and all(f.given for f in factors):
        return
    for factor in factors:
        if word := factor.head_union:
            index = factor.head.index(word)
            first, second = (quote_name(w.name) for w in factor.head[index - 1 : index + 1])
            raise word.build_error(
                f"P({first} ∪ {second}) has two readings: the probability that one of two events "
                "occurs, or the joint distribution of two sets of variables. For events, ask "
                f"`probability {first} or {second}`, or use `independent`. For variables, write "
                f"P({first}, {second})."
            )


def _strip_punctuation(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()

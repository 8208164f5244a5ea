"""Validates a leading or closing `for all X, Y`, which is accepted only where it changes nothing.

It may range over the values of variables, as in P(a, b) = P(a) P(b) for all a, b, or over the
otherwise unknown names of a whole goal, about which a proof assumes nothing.
"""

from collections.abc import Callable, Collection, Iterator, Sequence

from semigraphoid.core.names import quote_name
from semigraphoid.notation.syntax_tree import (
    Compound,
    Identity,
    Quantified,
    Triple,
    Word,
    Words,
    Written,
    iter_statements,
)

type WordSplitter = Callable[[Words], Sequence[Word]]


def validate_quantifier(
    written: Quantified, split_words: WordSplitter, known_names: Collection[str], is_goal: bool
) -> None:
    """Raise `InputError` unless `written.claim` alone means the same as `written`.

    `is_goal` says that `written` is a whole claim to be judged, and no premise or part of one.
    """

    def collect_names(claim: Written, kinds: tuple[type, ...] = (Triple, Identity)) -> set[str]:
        statements = (part for part in iter_statements(claim) if isinstance(part, kinds))
        return {word.name for part in statements for word in split_words(_get_words(part))}

    claim = written.claim
    names, equation_names = collect_names(claim), collect_names(claim, (Identity,))
    negated_names = {name for part in _iter_weakened_parts(claim) for name in collect_names(part)}
    variable_by_value = {
        value.name: variable.name
        for statement in iter_statements(claim)
        if isinstance(statement, Identity)
        for factor in statement.left + statement.right
        for variable, value in factor.values
    }
    set_words = []
    for word in split_words(written.names):
        name = word.name if word.name in names else word.name[:1].upper() + word.name[1:]
        name = variable_by_value.get(word.name, name)
        if name not in names:
            raise word.build_error(
                f"`for all` names {quote_name(word.name)}, which is no variable of this claim. "
                "An index is not expanded: write out each statement."
            )
        if name == word.name and name not in equation_names:
            set_words.append(word)
        elif name in negated_names:
            raise word.build_error(
                f"`for all {quote_name(word.name)}` after a dependence or an `or` says more than "
                "the claim alone, which allows different values to behave differently. "
                + (
                    "Write each statement with ⊥, as in `not X ⊥ Y`."
                    if word.name in variable_by_value
                    else "Omit it."
                )
            )
    for word in set_words:
        if not is_goal or word.name in known_names:
            raise word.build_error(
                f"`for all {quote_name(word.name)}` has two readings here: every value of this "
                "variable, or every set of variables in its place. For the first, omit it."
            )
    if set_words and isinstance(claim, Compound) and claim.connective in ("if", "iff"):
        # Of an implication only the premise matters: a quantifier on the conclusion can be moved.
        is_leading = (set_words[0].line, set_words[0].column) < _get_position(claim)
        far_part = (max if is_leading else min)(claim.parts, key=_get_position)
        is_movable = claim.connective == "if" and far_part is claim.parts[0]
        if not is_movable and collect_names(far_part).isdisjoint(word.name for word in set_words):
            raise set_words[0].build_error(
                "`for all` has two readings here: it could cover the whole claim, or only its "
                f"{'first' if is_leading else 'last'} part. For the whole claim, omit it."
            )


def validate_values(identity: Identity, bound_names: Collection[str]) -> None:
    """Raise `InputError` unless the values in `identity` range freely over all combinations.

    So each is in `bound_names` and belongs to one variable, which has it in every factor.
    """
    factors = identity.left + identity.right
    names = {word.name for word in _get_words(identity)}
    value_by_variable = {variable.name: value for f in factors for variable, value in f.values}
    variable_by_value = {value.name: name for name, value in value_by_variable.items()}
    for factor in factors:
        values = {variable: value.name for variable, value in factor.values}
        for word in factor.head + factor.given:
            if (value := value_by_variable.get(word.name)) is None:
                continue
            assignment = f"{quote_name(word.name)} = {quote_name(value.name)}"
            if value.name in names:
                reason = "compares two variables"
            elif values.get(word) != value.name:
                reason = f"is not written in every factor that has {quote_name(word.name)}"
            elif value.name not in bound_names:
                reason = f"has one fixed value, as `for all` does not name {quote_name(value.name)}"
            elif variable_by_value[value.name] != word.name:
                reason = "shares its value with another variable"
            else:
                continue
            raise word.build_error(
                f"This equation does not state an independence: {assignment} {reason}. Write one "
                "such as P(X = x, Y = y) = P(X = x) P(Y = y) for all x, y."
            )


def _get_words(statement: Triple | Identity) -> Words:
    if isinstance(statement, Triple):
        return statement.x + statement.y + statement.given
    factors = statement.left + statement.right
    return tuple(word for factor in factors for word in factor.head + factor.given)


def _get_position(written: Written) -> tuple[int, int]:
    statements = (part for part in iter_statements(written) if isinstance(part, (Triple, Identity)))
    positions = ((word.line, word.column) for part in statements for word in _get_words(part))
    return min(positions, default=(0, 0))


def _iter_weakened_parts(written: Written) -> Iterator[Written]:
    """Yield the negations and disjunctions in `written`, over which `for all` cannot be moved."""
    if isinstance(written, Compound):
        if written.connective in ("not", "or"):
            yield written
        else:
            for part in written.parts:
                yield from _iter_weakened_parts(part)

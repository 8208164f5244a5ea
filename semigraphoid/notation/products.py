"""Converts an equation between products of probabilities to independence statements.

P(V | C) = ∏ P(Xᵢ | Pᵢ), with the Xᵢ a partition of V and no cycle, holds exactly when each Xᵢ is
independent of C and the earlier Xⱼ, given Pᵢ, in any one order that puts parents first.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names, quote_name, sort_names
from semigraphoid.core.statement import Statement
lazy from semigraphoid.notation.potentials import has_junction_tree, list_separations
lazy from semigraphoid.util.topological_sort import CycleError, find_lexicographic_order

# The statements of n factors hold about n²/2 names.
MAX_FACTOR_COUNT = 2_000


class Conditional(NamedTuple):
    """`P(head | given)`, or the potential `φ(head)`."""

    head: Names
    given: Names
    is_potential: bool = False


def convert_factorization(
    left: Sequence[Conditional], right: Sequence[Conditional]
) -> list[Statement]:
    """Return the statements equivalent to `left` = `right`; a trivial one for a tautology."""
    if len(left) > len(right):
        left, right = right, left
    if len(left) > 1:
        return [_convert_cross_product(left, right)]
    if len(right) == 1 and left[0].given < right[0].given:
        left, right = right, left
    if len(right) > MAX_FACTOR_COUNT:
        raise InputError(f"A product may have {MAX_FACTOR_COUNT:,} factors at most.")
    joint_factor = left[0]
    _check_partition(joint_factor, right)
    if len(right) == 2 and right[0].given == right[1].given == joint_factor.given:
        return [Statement(x=right[0].head, y=right[1].head, given=joint_factor.given)]
    statements, earlier = [], joint_factor.given
    for head, given, _ in _sort_topologically(right):
        if others := earlier - given:
            statements.append(Statement(x=head, y=others, given=given))
        earlier |= head
    return statements or [Statement(x=joint_factor.head, y=frozenset(), given=joint_factor.given)]


def cancel_divisors(
    factors: Sequence[Conditional], divisors: Sequence[Conditional]
) -> list[Conditional]:
    """Return `factors` divided by `divisors`, with P(K | C) / P(S | C) as P(K ∖ S | S, C).

    A maximum cardinality search pairs the cliques of a junction tree with its separators.
    """
    if len(factors) > MAX_FACTOR_COUNT:
        raise InputError(f"A product may have {MAX_FACTOR_COUNT:,} factors at most.")
    quotients, unmatched_divisors = list(factors), list(divisors)

    def divide_factor(index: int, divisor: Conditional) -> None:
        head, given, _ = quotients[index]
        quotients[index] = Conditional(head - divisor.head, given | divisor.head)
        unmatched_divisors.remove(divisor)

    indices = [index for index, factor in enumerate(factors) if not factor.is_potential]
    unvisited_indices, visited_names = indices[::-1], set[str]()
    while unvisited_indices and unmatched_divisors:
        check_deadline()
        index = max(unvisited_indices, key=lambda i: len(factors[i].head & visited_names))
        unvisited_indices.remove(index)
        head, given, _ = factors[index]
        divisor = Conditional(head & visited_names, given)
        if divisor.head < head and divisor in unmatched_divisors:
            divide_factor(index, divisor)
        visited_names |= head
    for divisor in list(unmatched_divisors):
        for index in indices:
            head, given, _ = quotients[index]
            if not divisor.is_potential and divisor.head < head and divisor.given == given:
                divide_factor(index, divisor)
                break
        else:
            raise _build_equation_error("a divisor is no marginal of a factor that it divides")
    return quotients


def convert_potentials(
    left: Sequence[Conditional], right: Sequence[Conditional], is_assumed: bool
) -> tuple[list[Statement], bool]:
    """Return the statements that `left` ∝ `right` implies, and whether they also imply it.

    Unless `is_assumed`, they must do so, or it is an `InputError`.
    """
    if len(left) > 1:
        raise InputError("A product of potentials needs one probability, P(A, B, C), on its left.")
    if len(right) > MAX_FACTOR_COUNT:
        raise InputError(f"A product may have {MAX_FACTOR_COUNT:,} factors at most.")
    joint_factor, factors = left[0], [factor for factor in right if factor.head | factor.given]
    _check_scopes(joint_factor, factors)
    if not any(factor.is_potential for factor in factors):
        # A product by the chain rule is normalised already, so it is an equation.
        with suppress(InputError):
            _check_partition(joint_factor, factors)
            return convert_factorization(left, factors), True
    # The normalising constant is a function of the condition.
    scopes = [*(factor.head | factor.given for factor in factors), joint_factor.given]
    is_equivalent = _are_unconstrained(joint_factor, factors) and has_junction_tree(scopes)
    if not (is_assumed or is_equivalent):
        raise InputError(
            "This product says more than any list of independences, so it can be assumed, but "
            "cannot be a goal or be negated. Ask about a statement, or about a product such as "
            "g(A, C) h(B, C). `factorise U for T` tests whether a table factorises over a graph."
        )
    return list_separations(scopes), is_equivalent


def _are_unconstrained(joint_factor: Conditional, factors: Sequence[Conditional]) -> bool:
    """Return whether fixing some `factors` to be probabilities loses no generality."""
    potentials = [factor for factor in factors if factor.is_potential]
    if len(potentials) == len(factors):
        return True
    if len(factors) != 2 or len(potentials) != 1:
        return False
    probability = next(factor for factor in factors if not factor.is_potential)
    return not joint_factor.given and probability.given <= potentials[0].head


def _check_scopes(joint_factor: Conditional, factors: Sequence[Conditional]) -> None:
    names = frozenset().union(*(factor.head | factor.given for factor in factors))
    if unmatched := names - joint_factor.head - joint_factor.given:
        raise InputError(
            f"{_format_first_name(unmatched)} is in a factor, but not on the left side. Add it "
            "there if it is a variable, and omit it if it is a parameter."
        )
    if missing := joint_factor.head - names:
        raise InputError(
            f"{_format_first_name(missing)} is on the left side, but in no factor. If it is "
            f"independent of the others, add a factor φ({_format_first_name(missing)})."
        )


def _check_partition(joint_factor: Conditional, factors: Sequence[Conditional]) -> None:
    seen: set[str] = set()
    variables = joint_factor.head | joint_factor.given
    for head, given, _ in factors:
        if duplicates := head & seen:
            raise _build_equation_error(
                f"{_format_first_name(duplicates)} stands before the bar in two factors"
            )
        if unmatched := head - joint_factor.head:
            raise _build_equation_error(
                f"{_format_first_name(unmatched)} stands before a bar on one side only"
            )
        if unmatched := given - variables:
            raise _build_equation_error(
                f"{_format_first_name(unmatched)} is in a condition on one side only"
            )
        seen |= head
    if missing := joint_factor.head - seen:
        raise _build_equation_error(
            f"{_format_first_name(missing)} stands before a bar on one side only"
        )


def _sort_topologically(factors: Sequence[Conditional]) -> list[Conditional]:
    """Return `factors` with parents first, otherwise in source order (Kahn's algorithm)."""
    index_by_name = {name: index for index, factor in enumerate(factors) for name in factor.head}
    parents = {
        index: {index_by_name[name] for name in factor.given if name in index_by_name}
        for index, factor in enumerate(factors)
    }
    try:
        return [factors[index] for index in find_lexicographic_order(parents)]
    except CycleError:
        raise _build_equation_error(
            "its factors are conditioned on each other in a cycle"
        ) from None


def _convert_cross_product(left: Sequence[Conditional], right: Sequence[Conditional]) -> Statement:
    """Return X ⊥ Y | Z for P(X, Y, Z) P(Z) = P(X, Z) P(Y, Z), with any common condition."""
    conditions = {factor.given for factor in (*left, *right)}
    if len(left) == len(right) == 2 and len(conditions) == 1:
        for one, other in ((left, right), (right, left)):
            xz, yz = other[0].head, other[1].head
            if {one[0].head, one[1].head} == {xz | yz, xz & yz}:
                return Statement(x=xz - yz, y=yz - xz, given=xz & yz | left[0].given)
    raise _build_equation_error("both sides are products")


def _build_equation_error(reason: str) -> InputError:
    return InputError(
        f"This equation does not state an independence: {reason}. "
        "Write one such as P(A | B, C) = P(A | C) or P(A, B | C) = P(A | C) P(B | C)."
    )


def _format_first_name(names: Names) -> str:
    return quote_name(sort_names(names)[0])

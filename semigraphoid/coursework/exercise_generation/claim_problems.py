"""Generates claims to derive or refute.

A derivable claim is built backward from its goal, by inverting the axioms. A false claim is a
derivable one with one variable moved, and has a counterexample that can be found by hand.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names, sort_names
from semigraphoid.core.statement import Statement
from semigraphoid.coursework.exercise_generation.problem import VARIABLE_NAMES, Problem
from semigraphoid.coursework.exercise_generation.random_stream import RandomStream
from semigraphoid.reasoning.model import Relation

_MAX_PARITY_SIZE = 4


def generate_derivation(stream: RandomStream, size: int) -> Problem:
    """Return a derivable claim on `size` variables that needs every premise, and symmetry."""
    return _build_problem(_draw_derivable_claim(stream, VARIABLE_NAMES[:size]))


def generate_claim(stream: RandomStream, size: int) -> Problem:
    """Return a claim on `size` variables that is derivable or false, with equal probability."""
    if stream.draw_boolean():
        return generate_derivation(stream, size)
    names = VARIABLE_NAMES[:size]
    while True:
        statements = _draw_derivable_claim(stream, names)
        for index in stream.shuffle_items(range(len(statements))):
            variant = stream.choose_item(list(_iter_variants(statements[index], names)))
            claim = [*statements[:index], variant, *statements[index + 1 :]]
            if _is_well_formed(claim, names) and _has_small_counterexample(claim, names):
                return _build_problem(claim)


def _build_problem(claim: Sequence[Statement]) -> Problem:
    goal, *premises = claim
    return Problem(f"prove {goal}", tuple(premises))


def _draw_derivable_claim(stream: RandomStream, names: Sequence[str]) -> list[Statement]:
    """Return a goal, followed by its premises."""
    premise_count = max(2, (len(names) + 1) // 2)
    while True:
        check_deadline()
        x, y, *others = stream.shuffle_items(names)
        given_count = stream.draw_integer(len(others) + 1)
        y_count = stream.draw_integer(min(2, len(others) - given_count + 1))
        goal = Statement(
            x=x, y=[y, *others[given_count : given_count + y_count]], given=others[:given_count]
        )
        premises = _expand_goal(stream, goal, names, premise_count)
        if _is_well_formed([goal, *premises], names) and _needs_several_steps(goal, premises):
            return [goal, *stream.shuffle_items(premises)]


def _expand_goal(
    stream: RandomStream, goal: Statement, names: Sequence[str], premise_count: int
) -> list[Statement]:
    """Return up to `premise_count` statements from which contractions lead to `goal`."""
    leaves = [goal]
    for _ in range(premise_count - 1):
        index = stream.draw_integer(len(leaves))
        statement = _strengthen_statement(stream, leaves[index], names)
        if len(statement.y) > 1:
            x, given = statement.x, statement.given
            side = stream.shuffle_items(sort_names(statement.y))
            split = 1 + stream.draw_integer(len(side) - 1)
            leaves[index : index + 1] = (
                Statement(x=x, y=side[:split], given=given),
                Statement(x=x, y=side[split:], given=given.union(side[:split])),
            )
    return [
        _strengthen_statement(stream, leaf, names) if stream.draw_boolean() else leaf
        for leaf in leaves
    ]


def _strengthen_statement(
    stream: RandomStream, statement: Statement, names: Sequence[str]
) -> Statement:
    """Invert symmetry or not, and then invert weak union or decomposition for one variable."""
    statement = statement.swapped() if stream.draw_boolean() else statement
    if not (candidates := [name for name in names if name not in statement.x | statement.y]):
        return statement
    name = stream.choose_item(candidates)
    return Statement(x=statement.x, y=statement.y | {name}, given=statement.given - {name})


def _is_well_formed(claim: Sequence[Statement], names: Sequence[str]) -> bool:
    """Return whether the statements of `claim` are distinct, and its premises use all `names`."""
    is_distinct = len({statement.canonical() for statement in claim}) == len(claim)
    return is_distinct and len(set().union(*(s.variables for s in claim[1:]))) == len(names)


def _needs_several_steps(goal: Statement, premises: Sequence[Statement]) -> bool:
    """Return whether a proof needs symmetry, every premise, and more than one contraction."""
    if all(premise.x == goal.x for premise in premises):
        return False
    if len(premises) == 2 and any(
        premise.variables == goal.variables and premise.given > goal.given for premise in premises
    ):
        return False
    return not any(
        Relation(subset, variables=goal.variables).satisfies(goal)
        for subset in combinations(premises, len(premises) - 1)
    )


def _iter_variants(statement: Statement, names: Sequence[str]) -> Iterator[Statement]:
    """Yield `statement` with one variable added to the condition, or removed from it."""
    x, y, given = statement.x, statement.y, statement.given
    for name in names:
        if {name} not in (x, y):
            yield Statement(x=x - {name}, y=y - {name}, given=given ^ {name})


def _has_small_counterexample(claim: Sequence[Statement], names: Sequence[str]) -> bool:
    """Return whether copies of one coin, or coins with even parity, refute only the goal."""
    expected = [True] + [False] * (len(claim) - 1)
    return any(
        [_is_violated(statement, frozenset(support), is_parity) for statement in claim] == expected
        for count in range(2, _MAX_PARITY_SIZE + 1)
        for support in combinations(names, count)
        for is_parity in (False, True)
    )


def _is_violated(statement: Statement, support: Names, is_parity: bool) -> bool:
    """Return whether `statement` fails if the variables outside `support` are constant."""
    if support.isdisjoint(statement.x) or support.isdisjoint(statement.y):
        return False
    return support <= statement.variables if is_parity else support.isdisjoint(statement.given)

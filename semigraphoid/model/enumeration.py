"""Enumerates the statements of any model by membership queries.

Every model is a semigraphoid, so a true statement remains true when a side shrinks. All statements
are therefore extensions of elementary ones, one variable at a time.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations

from semigraphoid.core.errors import LimitError
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names, get_name_sort_key, sort_names
from semigraphoid.core.statement import Statement
from semigraphoid.model.protocol import IndependenceModel

# The statement limit covers all elementary statements at the variable limit.
MAX_ENUMERATED_VARIABLE_COUNT, MAX_ENUMERATED_STATEMENT_COUNT = 17, 5_000_000


def limit_enumeration[Item](items: Iterable[Item]) -> Iterator[Item]:
    """Yield `items`, raising `LimitError` at the deadline or the statement count limit."""
    for index, item in enumerate(items):
        check_deadline()
        if index >= MAX_ENUMERATED_STATEMENT_COUNT:
            raise LimitError(
                f"Enumeration exceeded the limit of {MAX_ENUMERATED_STATEMENT_COUNT:,} statements."
            )
        yield item


def require_enumerable(model: IndependenceModel, message: str | None = None) -> None:
    """Raise `LimitError` if `model` has too many variables for exhaustive enumeration.

    `message` replaces the error's text where a method with a higher limit was tried first.
    """
    if (variable_count := len(model.variables)) > MAX_ENUMERATED_VARIABLE_COUNT:
        raise LimitError(
            message
            or f"Exhaustive enumeration supports up to {MAX_ENUMERATED_VARIABLE_COUNT} variables; "
            f"the model has {variable_count:,}."
        )


def iter_elementary_candidates(model: IndependenceModel) -> Iterator[Statement]:
    """Yield every elementary statement over the variables, in order of condition size."""
    names = sort_names(model.variables)
    return limit_enumeration(
        Statement(x=a, y=b, given=frozenset(given))
        for size in range(len(names) - 1)
        for a, b in combinations(names, 2)
        for given in combinations([n for n in names if n not in (a, b)] if size else (), size)
    )


def iter_elementary_statements(model: IndependenceModel) -> Iterator[Statement]:
    """Yield the elementary statements that hold in `model`."""
    return filter(model.satisfies, iter_elementary_candidates(model))


def count_elementary(model: IndependenceModel) -> int:
    """Return the number of elementary statements of `model`, by enumeration."""
    require_enumerable(model)
    return sum(1 for _ in model.iter_elementary_statements())


def iter_minimal_conditions(model: IndependenceModel, a: str, b: str) -> Iterator[Names]:
    """Yield the inclusion-minimal conditions under which `a` and `b` are independent."""
    others = sort_names(model.variable_set - {a, b})
    subsets = (frozenset(c) for size in range(len(others) + 1) for c in combinations(others, size))
    conditions: list[Names] = []
    for given in limit_enumeration(subsets):
        is_minimal = not any(smaller <= given for smaller in conditions)
        if is_minimal and model.satisfies(Statement(x=a, y=b, given=given)):
            conditions.append(given)
            yield given
            if not given:
                return


def iter_minimal_statements(model: IndependenceModel) -> Iterator[Statement]:
    """Yield a statement for each pair of variables and each of its minimal conditions."""
    for a, b in combinations(sort_names(model.variables), 2):
        check_deadline()
        for given in model.iter_minimal_conditions(a, b):
            yield Statement(x=a, y=b, given=given)


def iter_all_statements(model: IndependenceModel) -> Iterator[Statement]:
    """Yield all statements that hold in `model`, one of each symmetric pair."""
    names = sort_names(model.variables)
    for seed in model.iter_elementary_statements():
        yield from _iter_extensions(model, seed.canonical(), names)


def _iter_extensions(
    model: IndependenceModel, seed: Statement, names: list[str]
) -> Iterator[Statement]:
    """Yield the true statements that add later variables to the sides of `seed`."""
    yield seed
    (a,), (b,), seed_variables = seed.x, seed.y, seed.variables
    extensions = [
        (name, to_x)
        for name in names
        for to_x, first in ((True, a), (False, b))
        if name not in seed_variables and get_name_sort_key(name) > get_name_sort_key(first)
        if model.satisfies(_extend_side(seed, name, to_x))
    ]
    stack = [(seed, 0)]
    while stack:
        check_deadline()
        statement, index = stack.pop()
        if index == len(extensions):
            continue
        stack.append((statement, index + 1))
        name, to_x = extensions[index]
        if name not in statement.x and name not in statement.y:
            larger = _extend_side(statement, name, to_x)
            if statement is seed or model.satisfies(larger):
                yield larger
                stack.append((larger, index + 1))


def _extend_side(statement: Statement, name: str, to_x: bool) -> Statement:
    x, y = (statement.x | {name}, statement.y) if to_x else (statement.x, statement.y | {name})
    return Statement(x=x, y=y, given=statement.given)

"""Decides whether every statement of one model holds in another.

M is contained in N when M's generators hold in N, provided that they generate M by axioms that
N obeys. Without such generators the elementary statements serve, since they fix a semigraphoid.
"""

from collections.abc import Iterator
from itertools import islice

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name, sort_names
from semigraphoid.core.statement import Statement
from semigraphoid.model.enumeration import (
    iter_elementary_candidates,
    limit_enumeration,
    require_enumerable,
)
from semigraphoid.model.protocol import Backend, IndependenceModel
from semigraphoid.util.truncation import format_truncated

# A statement with at most this many variables in its sides is reported unreduced, because the user
# may have typed it.
_MAX_UNREDUCED_SIDE_SIZE = 4
_MAX_VARIABLES_WITHOUT_PROBING, _MAX_PROBE_COUNT = 8, 3_000


def align_variables(
    first: IndependenceModel, second: IndependenceModel
) -> tuple[IndependenceModel, IndependenceModel]:
    """Return both models over the same variables, extending a relation by a graph's other nodes."""
    if first.is_graph:
        second = second.extend_variables(first.variables)
    elif second.is_graph:
        first = first.extend_variables(second.variables)
    require_same_variables(first, second)
    return first, second


def require_same_variables(first: IndependenceModel, second: IndependenceModel) -> None:
    """Raise `InputError` unless `first` and `second` have the same variables."""
    differences = [
        f"only the {ordinal} has {format_truncated(map(quote_name, sort_names(exclusive_names)))}"
        for ordinal, exclusive_names in (
            ("first", first.variable_set - second.variable_set),
            ("second", second.variable_set - first.variable_set),
        )
        if exclusive_names
    ]
    if differences:
        raise InputError(f"The two models need the same variables: {'; '.join(differences)}.")


def find_containment_violation(
    inner: IndependenceModel, outer: IndependenceModel, backend: Backend | None = None
) -> Statement | None:
    """Return a short statement of `inner.search_model` that fails in `outer`, or None."""
    inner = inner.search_model
    if outer.has_graph_scope:
        # The graph obeys more axioms than the numbers, so it needs far fewer generators.
        candidate = find_containment_violation(inner, outer.search_model, backend)
        if candidate is None or not outer.satisfies(candidate):
            return candidate
    if backend is not None:
        return backend.find_containment_violation(inner, outer)
    for statement in iter_containment_tests(inner, outer):
        if not (statement.trivial or outer.satisfies(statement)):
            is_short = len(statement.x) + len(statement.y) <= _MAX_UNREDUCED_SIDE_SIZE
            return statement if is_short else reduce_to_elementary(statement, outer)
    return None


def iter_containment_tests(
    inner: IndependenceModel, outer: IndependenceModel
) -> Iterator[Statement]:
    """Yield statements of `inner` whose truth in `outer` implies that `outer` contains `inner`."""
    if (generators := inner.get_generators(outer.known_axioms)) is not None:
        return limit_enumeration(generators)
    if inner.is_distribution and len(inner.variables) > _MAX_VARIABLES_WITHOUT_PROBING:
        return _iter_likely_violations_first(inner, outer)
    return limit_enumeration(inner.iter_elementary_statements())


def _iter_likely_violations_first(
    inner: IndependenceModel, outer: IndependenceModel
) -> Iterator[Statement]:
    """Yield generators if a search finds them; else some probes, then the rest if they are few."""
    if outer.is_graph and (redundant_link := outer.find_redundant_link(inner)):
        yield redundant_link.because
    if (generators := inner.search_generators(outer.known_axioms)) is not None:
        yield from limit_enumeration(generators)
        return
    remaining_candidates = iter_elementary_candidates(inner)
    yield from filter(inner.satisfies, islice(remaining_candidates, _MAX_PROBE_COUNT))
    require_enumerable(inner, inner.format_search_limit())
    yield from filter(inner.satisfies, remaining_candidates)


def reduce_to_elementary(statement: Statement, model: IndependenceModel) -> Statement:
    """Return an elementary consequence of the false `statement` that also fails in `model`."""
    for _ in "xy":
        while len(statement.y) > 1:
            statement = _find_failing_half(statement, model)
        statement = statement.swapped()
    return statement


def _find_failing_half(statement: Statement, model: IndependenceModel) -> Statement:
    x, given = statement.x, statement.given
    half = frozenset(sort_names(statement.y)[: len(statement.y) // 2])
    for y in (half, statement.y - half):
        if not model.satisfies(part := Statement(x=x, y=y, given=given)):
            return part
    # Both halves hold, so by contraction this statement fails.
    return Statement(x=x, y=statement.y - half, given=given | half)

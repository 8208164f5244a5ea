"""Variable ordering heuristics. Names only break ties."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names, sort_names
from semigraphoid.core.statement import Statement
from semigraphoid.reasoning.closure.premise_set import PremiseSet
from semigraphoid.util.bitset import BitIndex, iter_bit_indices

# Each greedy order takes time quadratic in the variable count.
MAX_ORDERING_STEPS = 10_000
# So many statements repeat their sides and conditions.
_MIN_STATEMENTS_FOR_DISTINCT_PARTS = 1_000


def collect_variables(statements: Iterable[Statement]) -> Names:
    """Return the union of the variables of `statements`."""
    if isinstance(statements, PremiseSet):
        return statements.variables
    if isinstance(statements, list) and len(statements) >= _MIN_STATEMENTS_FOR_DISTINCT_PARTS:
        parts = {s.x for s in statements}, {s.y for s in statements}, {s.given for s in statements}
        return frozenset().union(*parts[0].union(*parts[1:]))
    variables: set[str] = set()
    for statement in statements:
        variables.update(statement.x, statement.y, statement.given)
    return frozenset(variables)


def order_by_side_weight(premises: Collection[Statement]) -> list[str]:
    """Order the variables by descending weight on the sides of `premises`, for dense pages."""
    weights = dict.fromkeys(sort_names(collect_variables(premises)), 0)
    weight_by_side: dict[Names, int] = defaultdict(int)
    for premise in premises:
        weight = 1 << len(premise.x) + len(premise.y)
        weight_by_side[premise.x] += weight
        weight_by_side[premise.y] += weight
    for side, weight in weight_by_side.items():
        for name in side:
            weights[name] += weight
    return sorted(weights, key=weights.__getitem__, reverse=True)


def order_by_statement_size(premises: Collection[Statement]) -> list[str]:
    """Order the variables by their smallest premise: topologically, for Markov statements."""
    premises_by_size = defaultdict(list)
    for s in premises:
        premises_by_size[len(s.x) + len(s.y) + len(s.given)].append(s)
    variable_count = len(collect_variables(premises))
    ordered_names: dict[str, None] = {}
    for size in sorted(premises_by_size):
        if len(ordered_names) < variable_count:
            new_names = collect_variables(premises_by_size[size]).difference(ordered_names)
            ordered_names |= dict.fromkeys(sort_names(new_names))
    return list(ordered_names)


def order_by_locality(premises: Collection[Statement]) -> list[str]:
    """Order the variables greedily for a small vertex separation, which bounds BDD width.

    The smaller side of each premise forms a clique with its condition. For Markov statements this
    gives the moral graph.
    """
    bit_index = BitIndex(sort_names(collect_variables(premises)))
    neighbour_masks = [0] * len(bit_index.names)
    # Of two equally small sides, the one with the lowest bit is the same in both symmetric forms.
    cliques = {
        (x if (x.bit_count(), x & -x) < (y.bit_count(), y & -y) else y) | given
        for x, y, given in map(bit_index.to_triplet, premises)
    }
    for clique in cliques:
        for variable in iter_bit_indices(clique):
            neighbour_masks[variable] |= clique
    by_degree = sorted(range(len(neighbour_masks)), key=lambda v: neighbour_masks[v].bit_count())
    starts = by_degree[: 1 + MAX_ORDERING_STEPS // len(neighbour_masks) ** 2]
    _, best = min(_build_greedy_order(neighbour_masks, start) for start in starts)
    return [bit_index.names[variable] for variable in best]


def _build_greedy_order(neighbour_masks: list[int], start: int) -> tuple[int, list[int]]:
    """Return the cost and the order obtained from `start` by minimising each boundary."""
    order, remaining_mask, boundary = (
        [start],
        (1 << len(neighbour_masks)) - 1 ^ 1 << start,
        neighbour_masks[start],
    )
    cost = 0
    while remaining_mask:
        check_deadline()
        _, _, next_variable = min(
            (
                ((boundary | neighbour_masks[v]) & remaining_mask & ~(1 << v)).bit_count(),
                ~boundary >> v & 1,
                v,
            )
            for v in iter_bit_indices(remaining_mask)
        )
        order.append(next_variable)
        remaining_mask ^= 1 << next_variable
        boundary = (boundary | neighbour_masks[next_variable]) & remaining_mask
        cost += 1 << boundary.bit_count()
    return cost, order

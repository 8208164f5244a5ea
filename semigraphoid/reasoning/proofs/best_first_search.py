"""Shortest proofs, by best-first search over all statements on a few variables.

The cost of a premise is 0, and that of any other step is 1 more than the sum of its sources'.
Statements are settled in order of cost, as in Knuth's generalisation of Dijkstra's algorithm, and
each is combined only with those settled before it. A statement is three bit masks (x, y, z).
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from semigraphoid.core.errors import LimitError
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names, sort_names
from semigraphoid.core.rules import Axioms, InferenceRule, Rule
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.proof import Proof
from semigraphoid.reasoning.proofs.step_order import linearise_proof
from semigraphoid.util.bitset import BlockIndex, Triplet, iter_submasks

MAX_VARIABLES_FOR_AXIOM_LIST = 8

type _Appliers = list[
    tuple[InferenceRule, Callable[[BestFirstSearch, InferenceRule, Triplet, int], None]]
]


class BestFirstSearch:
    """Knuth's algorithm over triplets, in which each bit represents one of `groups`."""

    def __init__(
        self, premises: Iterable[Statement], axioms: Axioms, groups: Sequence[Names]
    ) -> None:
        self._appliers_by_divisibility = _select_appliers(axioms)
        self._index = BlockIndex(groups)
        self._justifications: dict[Triplet, tuple[int, InferenceRule, tuple[Triplet, ...]]] = {}
        self._bucket_queue: defaultdict[int, list[Triplet]] = defaultdict(list)
        self._final_costs: dict[Triplet, int] = {}
        self._triplets_by_context: defaultdict[tuple[int, int], list[Triplet]] = defaultdict(list)
        for premise in premises:
            if not premise.trivial:
                self._relax_cost(self._index.to_triplet(premise), 0, Rule.PREMISE, ())

    def find_proof(self, goal: Statement) -> Proof | None:
        """Return a shortest proof of `goal`, or `None` if it is not derivable."""
        target = self._index.to_triplet(goal)
        self._expand_queue(target)
        if target not in self._justifications:
            return None
        return linearise_proof(target, self._justifications, self._index.to_statement)

    def compute_closure(self) -> frozenset[Statement]:
        """Return all derivable statements."""
        self._expand_queue(None)
        return frozenset(map(self._index.to_statement, self._justifications))

    def _expand_queue(self, target: Triplet | None) -> None:
        """Expand the triplets in order of cost, until the cost of `target` is final."""
        final_costs, justifications = self._final_costs, self._justifications
        while self._bucket_queue:
            cost = min(self._bucket_queue)
            for triplet in self._bucket_queue[cost]:
                if triplet in final_costs:
                    continue
                # Every later justification costs at least cost + 1.
                if target in justifications and justifications[target][0] <= cost + 1:
                    return
                check_deadline()
                final_costs[triplet] = cost
                x, y, z = triplet
                for rule, applier in self._appliers_by_divisibility[y.bit_count() > 1]:
                    applier(self, rule, triplet, cost + 1)
                self._triplets_by_context[x, z].append(triplet)
            del self._bucket_queue[cost]

    def _apply_symmetry(self, rule: InferenceRule, triplet: Triplet, cost: int) -> None:
        self._relax_cost((triplet[1], triplet[0], triplet[2]), cost, rule, (triplet,))

    def _apply_decomposition(self, rule: InferenceRule, triplet: Triplet, cost: int) -> None:
        x, y, z = triplet
        for w in _list_nonempty_submasks(y)[1:]:
            self._relax_cost((x, y ^ w, z), cost, rule, (triplet,))

    def _apply_weak_union(self, rule: InferenceRule, triplet: Triplet, cost: int) -> None:
        x, y, z = triplet
        for w in _list_nonempty_submasks(y)[1:]:
            self._relax_cost((x, y ^ w, z | w), cost, rule, (triplet,))

    def _apply_contraction(self, rule: InferenceRule, triplet: Triplet, cost: int) -> None:
        (x, y, z), final_costs = triplet, self._final_costs
        for other in self._triplets_by_context.get((x, z | y), ()):
            self._relax_cost(
                (x, y | other[1], z), cost + final_costs[other], rule, (triplet, other)
            )
        for w in _list_nonempty_submasks(z):
            if (other := (x, w, z ^ w)) in final_costs:
                self._relax_cost(
                    (x, y | w, z ^ w), cost + final_costs[other], rule, (other, triplet)
                )

    def _apply_intersection(self, rule: InferenceRule, triplet: Triplet, cost: int) -> None:
        (x, y, z), final_costs = triplet, self._final_costs
        for w in _list_nonempty_submasks(z):
            if (other := (x, w, z ^ w | y)) in final_costs:
                self._relax_cost(
                    (x, y | w, z ^ w), cost + final_costs[other], rule, (other, triplet)
                )

    def _apply_composition(self, rule: InferenceRule, triplet: Triplet, cost: int) -> None:
        (x, y, z), final_costs = triplet, self._final_costs
        for other in self._triplets_by_context.get((x, z), ()):
            self._relax_cost(
                (x, y | other[1], z), cost + final_costs[other], rule, (other, triplet)
            )

    def _relax_cost(
        self, triplet: Triplet, cost: int, rule: InferenceRule, sources: tuple[Triplet, ...]
    ) -> None:
        known = self._justifications.get(triplet)
        if known is None or cost < known[0]:
            self._justifications[triplet] = cost, rule, sources
            self._bucket_queue[cost].append(triplet)


_RULE_APPLIERS = {
    Rule.SYMMETRY: BestFirstSearch._apply_symmetry,
    Rule.DECOMPOSITION: BestFirstSearch._apply_decomposition,
    Rule.WEAK_UNION: BestFirstSearch._apply_weak_union,
    Rule.CONTRACTION: BestFirstSearch._apply_contraction,
    Rule.INTERSECTION: BestFirstSearch._apply_intersection,
    Rule.COMPOSITION: BestFirstSearch._apply_composition,
}


@lru_cache
def _select_appliers(axioms: Axioms) -> tuple[_Appliers, _Appliers]:
    """Return the appliers of `axioms` for a triplet whose `y` is one group, and for any other."""
    axioms.require_supported(_RULE_APPLIERS, "proof search")
    appliers: _Appliers = [entry for entry in _RULE_APPLIERS.items() if entry[0] in axioms]
    dividing_rules = Rule.DECOMPOSITION, Rule.WEAK_UNION
    return [entry for entry in appliers if entry[0] not in dividing_rules], appliers


def compute_rule_closure(premises: Iterable[Statement], axioms: Axioms) -> frozenset[Statement]:
    """Return every non-trivial statement that `axioms`, any set of built-in rules, derive."""
    premises = list(premises)
    names = frozenset().union(*(premise.variables for premise in premises))
    if len(names) > MAX_VARIABLES_FOR_AXIOM_LIST:
        raise build_axiom_list_error()
    return BestFirstSearch(
        premises, axioms, [frozenset({name}) for name in sort_names(names)]
    ).compute_closure()


def build_axiom_list_error() -> LimitError:
    """Return the error for a problem that exceeds `MAX_VARIABLES_FOR_AXIOM_LIST`."""
    return LimitError(
        f"A list of axioms supports at most {MAX_VARIABLES_FOR_AXIOM_LIST} variables. "
        "For more, use `axioms semigraphoid` or `axioms graphoid`."
    )


@cache
def _list_nonempty_submasks(mask: int) -> tuple[int, ...]:
    """Return the non-empty submasks of `mask`, in descending order."""
    return tuple(iter_submasks(mask))[:0:-1]

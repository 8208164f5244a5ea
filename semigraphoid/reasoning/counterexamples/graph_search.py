"""Finds a graph with the fewest links that refutes a claim, or shows that there is none.

Branch and bound: a goal fails only if a walk is open, so the search takes the cheapest walk that
is still possible, and splits on whether its first undecided link is present. A further link
never creates a separation, so a graph that violates a rule is repaired only by making a premise of
that instance fail. The search then splits on which premise that is.
"""

# Without this, the annotations would trigger the lazy imports.
from __future__ import annotations

from bisect import insort
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Arrow
from semigraphoid.core.rules import InferenceRule
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.graph import (
    ARROWHEADS,
    Link,
    LinkAnalysis,
    build_steps,
    is_separated,
    list_possible_links,
    narrow_links,
)
lazy from semigraphoid.kernel.instances import RuleInstance, find_rule_violation

type _Exit = tuple[str, bool]
#: The links that are present, those that are allowed, and the statements that must fail.
type _Case = tuple[frozenset[Link], frozenset[Link], tuple[Statement, ...]]
type _Steps = dict[_Exit, list[tuple[str, bool, Link]]]


@dataclass(frozen=True)
class GraphSearchResult:
    """The best `links` found, if any. `is_complete` says that no graph has fewer.

    `analysis` is set if the search showed that no graph exists.
    """

    links: frozenset[Link] | None
    is_complete: bool
    analysis: LinkAnalysis | None = None


@dataclass(frozen=True)
class GraphProblem:
    """A request for an acyclic graph that satisfies `hold` and `rules`, and violates all `fail`."""

    nodes: Sequence[str]
    arrows: Sequence[Arrow]
    hold: Sequence[Statement]
    fail: Sequence[Statement]
    rules: Sequence[InferenceRule] = ()

    def solve(
        self, max_steps: int, *, minimize: bool = True, best: frozenset[Link] | None = None
    ) -> GraphSearchResult:
        """Search for a graph, with fewer links than a known solution `best`.

        A case costs one step for each possible link, and more for each statement. A check of
        `rules` costs steps for each elementary statement.
        """
        possible_links = list_possible_links(self.nodes, self.arrows)
        case_cost = 1 + len(possible_links) + len(self.nodes) * (len(self.hold) + len(self.fail))
        rule_check_cost = len(self.nodes) ** 2 * 2 ** len(self.nodes)
        open_cases = [(frozenset[Link](), frozenset(possible_links), tuple(self.fail))]
        # Depth first; but under rules sparse graphs come first, since dense ones violate more.
        add_case = partial(
            insort, open_cases, key=_get_case_priority if self.rules else lambda _: 0
        )
        tree: list[Link | None] = []
        instances: list[RuleInstance] = []
        while open_cases:
            if len(tree) * case_cost + len(instances) * rule_check_cost > max_steps:
                return GraphSearchResult(best, is_complete=False)
            check_deadline()
            tree.append(None)
            present, allowed, goals = open_cases.pop()
            if (narrowed := narrow_links(present, allowed, self.hold)) is None:
                continue
            candidates = [link for link in possible_links if link in narrowed]
            if (missing_links := self._find_missing_links(present, candidates, goals)) is None:
                continue
            if best is not None and len(present) + self._bound_cost(missing_links) >= len(best):
                continue
            if missing_links:
                tree[-1] = link = missing_links[0]
                add_case((present, allowed - {link}, goals))
                add_case((present | {link}, allowed, goals))
            elif instance := self._find_violation(present, instances):
                for source in instance.sources:
                    add_case((present, allowed, (*goals, source)))
            else:
                best = present
                if not minimize:
                    return GraphSearchResult(best, is_complete=False)
        if best is not None or self.rules:
            return GraphSearchResult(best, is_complete=True)
        return GraphSearchResult(None, True, LinkAnalysis(frozenset(self.nodes), tuple(tree)))

    def _find_violation(
        self, links: frozenset[Link], instances: list[RuleInstance]
    ) -> RuleInstance | None:
        """Return an instance of `rules` that fails in `links`. A new one joins `instances`."""
        holds = partial(is_separated, build_steps(links))
        for known in instances:
            combine = any if known.rule.is_disjunctive else all
            if all(map(holds, known.sources)) and not combine(map(holds, known.conclusions)):
                return known
        for rule in self.rules:
            if instance := find_rule_violation(rule, self.nodes, holds):
                instances.append(instance)
                return instance
        return None

    def _bound_cost(self, missing_links: Sequence[Link]) -> int:
        """Return a lower bound on the links to add. A directed walk can use a link twice."""
        return (len(missing_links) + 1) // 2 if "->" in self.arrows else len(missing_links)

    def _find_missing_links(
        self, present: frozenset[Link], candidates: Sequence[Link], goals: Sequence[Statement]
    ) -> list[Link] | None:
        """Return the links that the most expensive goal lacks, or None if one cannot fail."""
        steps: _Steps = {key: [] for key in product(self.nodes, (False, True))}
        for link in candidates:
            a, arrow, b = link
            head_at_a, head_at_b = ARROWHEADS[arrow]
            steps[a, head_at_a].append((b, head_at_b, link))
            steps[b, head_at_b].append((a, head_at_a, link))
        longest: list[Link] = []
        for goal in goals:
            if (missing_links := _find_cheapest_walk(steps, present, goal)) is None:
                return None
            longest = max(longest, missing_links, key=len)
        return longest


def _get_case_priority(case: _Case) -> int:
    present, _, goals = case
    return -len(present) - len(goals)


def _find_cheapest_walk(
    steps: _Steps, present: frozenset[Link], goal: Statement
) -> list[Link] | None:
    """Return the links outside `present` of the open walk for `goal` that has the fewest."""
    queue = deque[tuple[_Exit, list[Link]]](
        (start, []) for start in product(sorted(goal.x), (False, True))
    )
    visited = set()
    while queue:
        node_exit, missing_links = queue.popleft()
        if node_exit[0] in goal.y:
            return missing_links
        if node_exit in visited:
            continue
        visited.add(node_exit)
        for node, entered_by_head, link in steps[node_exit]:
            for by_head in (False, True):
                is_open = (node in goal.given) == (entered_by_head and by_head)
                if is_open and (node, by_head) not in visited:
                    if link in present:
                        queue.appendleft(((node, by_head), missing_links))
                    else:
                        queue.append(((node, by_head), [*missing_links, link]))
    return None

"""Classifies a path as open or blocked, with the evidence for either."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise
from typing import Literal

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import Arrow, Names, Pair, quote_name
from semigraphoid.document import Walk
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.separation.bayes_ball import Condition
from semigraphoid.graphs.traversal import reverse_pairs, symmetrize_pairs
from semigraphoid.kernel.path import check_open_paths

type Role = Literal["end", "chain", "fork", "collider", "inner", "determined"]


@dataclass(frozen=True)
class PathStatus:
    """A path with its links, the nodes that block it, and what opens each of its open colliders."""

    walk: Walk
    blockers: Mapping[str, Role]
    openers: Mapping[str, str]

    def to_json(self) -> dict[str, object]:
        """Return the JSON value of the status."""
        return {
            "path": list(self.walk.nodes),
            "links": list(self.walk.arrows),
            "open": not self.blockers,
            "blockers": dict(self.blockers),
            "opened_by": dict(self.openers),
        }


class PathClassifier:
    """Classifies paths under the condition `given`, in the `representative` of `graph`."""

    def __init__(self, graph: MixedGraph, given: Names) -> None:
        graph = graph.representative
        self._condition = Condition(graph.structure, given)
        self._arrows = index_arrows(graph)

    def classify_path(self, path: Sequence[str]) -> PathStatus:
        """Return the status of `path`, checked by the kernel if it is open.

        Among parallel links, it selects those that minimise the number of blockers.
        """
        return self.classify_paths([path])[0]

    def classify_paths(self, paths: Iterable[Sequence[str]]) -> list[PathStatus]:
        """Return `classify_path` for each of `paths`, with one call of the kernel."""
        statuses = list(map(self._compute_status, paths))
        self._check_open([status for status in statuses if not status.blockers])
        return statuses

    def classify_open_path(self, path: Sequence[str]) -> PathStatus:
        """Return the status of `path`, which a search found to be open. Its ends may be given.

        Raises `EvidenceError` if the kernel finds it blocked.
        """
        status = self._compute_status(path)
        self._check_open([status], ignored_nodes={path[0], path[-1]})
        return status

    def _check_open(
        self, statuses: Sequence[PathStatus], ignored_nodes: Set[str] = frozenset()
    ) -> None:
        """Run the kernel on the subgraph of the paths and of the descents that open colliders.

        A path that is open in a subgraph is open in the graph, and the cost of the check does not
        depend on the rest of the graph. `ignored_nodes` are dropped from the condition.
        """
        if not statuses:
            return
        paths = [status.walk.nodes for status in statuses]
        steps: set[tuple[Pair, Arrow]] = set()
        child_by_node: dict[str, str] = {}
        opened = self._condition.opened
        for status in statuses:
            steps.update(zip(pairwise(status.walk.nodes), status.walk.arrows, strict=True))
            for node in status.openers:
                while node not in child_by_node and (child := opened[node]) is not None:
                    child_by_node[node] = child
                    node = child
        links: dict[Arrow, list[Pair]] = {"->": [], "<-": [], "--": [], "<->": []}
        for pair, arrow in steps:
            links[arrow].append(pair)
        descents = [arc for arc in child_by_node.items() if "->" in self._arrows[arc]]
        check_open_paths(
            paths,
            self._condition.given.intersection(chain(*paths, child_by_node.values()))
            - ignored_nodes,
            arcs=[*links["->"], *reverse_pairs(links["<-"]), *descents],
            edges=links["--"],
            bidirected=links["<->"],
        )

    def _compute_status(self, path: Sequence[str]) -> PathStatus:
        links, given = self._select_links(path), self._condition.given
        blockers, openers = {}, {}
        for node, before, after in zip(path, (None, *links), (*links, None), strict=True):
            # Only a given node or a collider can block.
            if node not in given and after not in ("<-", "<->"):
                continue
            role = _get_role(before, after)
            if not self._condition.is_open_at(node, role == "collider"):
                is_determined = node in self._condition.determined and role != "collider"
                blockers[node] = "determined" if is_determined else role
            elif role == "collider":
                openers[node] = self._condition.get_opener(node)
        return PathStatus(Walk(tuple(path), links), blockers, openers)

    def _select_links(self, path: Sequence[str]) -> tuple[Arrow, ...]:
        try:
            choices = list(map(self._arrows.__getitem__, pairwise(path)))
        except KeyError as missing:
            a, b = map(quote_name, missing.args[0])
            raise InputError(f"That is not a path: no link joins {a} and {b}.") from None
        if len(unique_links := tuple(chain.from_iterable(choices))) == len(choices):
            return unique_links
        # Dynamic programming from the last node: each link's minimum blocker count and next link.
        tables: list[dict[Arrow, tuple[int, Arrow]]] = []
        for node, options in zip(path[:0:-1], reversed(choices), strict=True):
            tables.append(
                {link: self._select_next_link(link, node, tables[-1:]) for link in options}
            )
        links = [min(tables[-1], key=lambda link: tables[-1][link][0])]
        for table in tables[:0:-1]:
            links.append(table[links[-1]][1])
        return tuple(links)

    def _select_next_link(
        self, link: Arrow, node: str, next_tables: Sequence[Mapping[Arrow, tuple[int, Arrow]]]
    ) -> tuple[int, Arrow]:
        is_open_at = self._condition.is_open_at
        costs = (
            (cost + (not is_open_at(node, _get_role(link, after) == "collider")), after)
            for table in next_tables
            for after, (cost, _) in table.items()
        )
        return min(costs, default=(0, link))


def index_arrows(
    graph: MixedGraph, incident_to: str | None = None
) -> dict[Pair, tuple[Arrow, ...]]:
    """Return the arrows from a to b for each adjacent (a, b), or for those with `incident_to`."""
    arcs, edges, bidirected = (
        pairs if incident_to is None else [pair for pair in pairs if incident_to in pair]
        for pairs in (graph.arcs, graph.edges, graph.bidirected)
    )
    arrows_by_pair: dict[Pair, tuple[Arrow, ...]] = dict.fromkeys(arcs, ("->",))
    arrows_by_pair.update(dict.fromkeys(reverse_pairs(arcs), ("<-",)))
    arrows_by_pair.update(dict.fromkeys(symmetrize_pairs(edges), ("--",)))
    for pair in symmetrize_pairs(bidirected):
        arrows_by_pair[pair] = (*arrows_by_pair.get(pair, ()), "<->")
    return arrows_by_pair


@cache
def _get_role(before: Arrow | None, after: Arrow | None) -> Role:
    if before is None or after is None:
        return "end"
    if before == "--":
        return "inner"
    role_by_arrowhead_count: tuple[Role, ...] = ("fork", "chain", "collider")
    return role_by_arrowhead_count[before.endswith(">") + after.startswith("<")]

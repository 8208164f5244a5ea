"""The answers to `holds` and `ball`."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from semigraphoid.answers.answer import ComparableAnswer
from semigraphoid.core.errors import InputError
from semigraphoid.core.names import Names, quote_name, sort_names
from semigraphoid.document import (
    Block,
    Document,
    Indented,
    InlineContent,
    ItemList,
    Paragraph,
    Strong,
    format_count,
)
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.results import layout, wording
from semigraphoid.graphs.results.path_status import PathClassifier, PathStatus, Role
from semigraphoid.graphs.separation.bayes_ball import BayesBall, Condition, find_open_path
from semigraphoid.graphs.separation.paths import (
    find_nodes_between,
    iter_simple_paths,
)
from semigraphoid.graphs.traversal import SYNTHETIC_NODE_PREFIX
from semigraphoid.kernel.path import check_path
from semigraphoid.model import Explanation

# Above these limits, an explanation lists the blocking nodes instead of every path.
_MAX_LISTED_PATH_COUNT = 8
_MAX_NODES_FOR_PATH_LISTING = 200


@dataclass(frozen=True)
class GraphExplanation(Explanation):
    """The evidence that a separation holds or fails in `graph`, computed on first access."""

    graph: MixedGraph

    @cached_property
    def path(self) -> tuple[str, ...]:
        """An open path, which the kernel has checked; empty if the statement holds."""
        if self.holds:
            return ()
        oriented_graph = self.graph.representative
        path = find_open_path(oriented_graph, self.statement)
        statement = replace(self.statement, given=self.statement.given | oriented_graph.selected)
        check_path(
            path,
            statement,
            arcs=oriented_graph.arcs,
            edges=oriented_graph.edges,
            bidirected=oriented_graph.bidirected,
            deterministic=oriented_graph.deterministic,
        )
        return path

    @cached_property
    def blockers(self) -> Mapping[str, bool]:
        """Nodes at one of which every path is blocked, each with whether it is a collider."""
        if not self.holds:
            return {}
        ball = BayesBall(self.graph.structure, self.statement.x, self.statement.given)
        path_nodes = find_nodes_between(self.graph.adjacent, self.statement.x, self.statement.y)
        return {
            node: collider
            for node, successor, collider in ball.iter_transitions()
            if not ball.condition.is_open_at(node, collider)
            if node in path_nodes
            and (successor in path_nodes or successor.startswith(SYNTHETIC_NODE_PREFIX))
        } | dict.fromkeys(sort_names(ball.condition.determined & self.statement.variables), False)

    def get_evidence(self) -> Mapping[str, object]:
        if self.holds:
            return {"statement": self.statement, "blockers": sort_names(self.blockers)}
        return {"statement": self.statement, "graph": self.graph.representative, "path": self.path}

    def document(self) -> Document:
        statement = self.statement
        ends, given = statement.x | statement.y, statement.given | self.graph.selected
        figure = wording.build_figure(
            self.graph, self.path, focus=ends, given=given, blocker=self.blockers
        )
        blocks = self._describe_separation() if self.holds else self._describe_connection()
        return [
            *blocks,
            *wording.build_selection_note(self.graph),
            *wording.build_extension_note(self.graph),
            figure,
        ]

    def _describe_connection(self) -> list[Block]:
        status = PathClassifier(self.graph, self.statement.given).classify_open_path(self.path)
        verdict = (Strong("does not hold", "no"), " in the graph: independence is not guaranteed.")
        path = ("The path ", layout.abbreviate_walk(status.walk), " is open:")
        reason = (wording.describe_open_path(status), ".")
        details: Block = ItemList([(path, " ", reason)])
        if not layout.is_within_width(path, reason):
            details = Indented([Paragraph(path), ItemList([reason])])
        return [Paragraph(self.statement, " ", verdict), details]

    def _describe_separation(self) -> list[Block]:
        verdict = (self.statement, " ", Strong("holds", "yes"), ": ")
        determined = Condition(self.graph.structure, self.statement.given).determined
        for side in (self.statement.x, self.statement.y):
            if side <= determined:
                reason = (
                    (wording.format_side(side), " is constant"),
                    wording.format_given_clause(self.statement.given),
                    ", and a constant is independent of everything.",
                )
                return [Paragraph(verdict, reason)]
        if not self.blockers:
            return [Paragraph(verdict, "no path joins the two sides.")]
        statuses = self._list_path_statuses()
        subject = "the only path" if len(statuses) == 1 else "every path"
        heading = (verdict, subject, " between the sides is blocked")
        if statuses:
            return [Paragraph(heading, "."), wording.build_status_table(statuses)]
        blocker_phrases = _describe_blockers(self.blockers, determined)
        if len(self.blockers) == 1 and layout.is_within_width(heading, *blocker_phrases):
            return [Paragraph(heading, " ", *blocker_phrases, ".")]
        suffix = " in one of these places" if len(self.blockers) > 1 else ""
        return [Paragraph(heading, suffix, ":"), ItemList(blocker_phrases)]

    def _list_path_statuses(self) -> list[PathStatus]:
        if len(self.graph.nodes) > _MAX_NODES_FOR_PATH_LISTING:
            return []
        all_paths = iter_simple_paths(self.graph.adjacent, self.statement.x, self.statement.y)
        paths = sorted(islice(all_paths, _MAX_LISTED_PATH_COUNT + 1), key=len)
        classifier = PathClassifier(self.graph, self.statement.given)
        return (
            [classifier.classify_path(path) for path in paths]
            if len(paths) <= _MAX_LISTED_PATH_COUNT
            else []
        )


@dataclass(frozen=True)
class BallReach(ComparableAnswer, Collection[str]):
    """The nodes that a Bayes ball reaches, which can be used as a collection of names."""

    graph: MixedGraph
    start: Names
    given: Names
    reached: Names

    @staticmethod
    def from_search(graph: MixedGraph, start: Names, given: Names) -> BallReach:
        """Return the result of a Bayes ball from `start` under the condition `given`."""
        if overlap := sort_names(start & given):
            raise InputError(f"The ball cannot start at {quote_name(overlap[0])}, which is given.")
        ball = BayesBall(graph.structure, start, given)
        reached = frozenset(ball.arrivals) - start - given - ball.condition.determined
        return BallReach(graph, start, given, reached)

    @cached_property
    def _determined(self) -> Names:
        return Condition(self.graph.structure, self.given).determined

    @property
    def answer(self) -> Names:
        return self.reached

    def get_evidence(self) -> Mapping[str, object]:
        blockers, openers = self._classify_transitions()
        reasons = {node: "collider" if collider else "given" for node, collider in blockers.items()}
        reasons |= {node: "determined" for node in self._determined if reasons.get(node) == "given"}
        return {"stopped": reasons, "opened_by": openers}

    def document(self) -> Document:
        blockers, openers = self._classify_transitions()
        blockers |= dict.fromkeys(self.start & self._determined, False)
        phrases = _describe_blockers(blockers, self._determined)
        sentences = [("It is stopped ", phrase, ".") for phrase in phrases]
        sentences += [
            ("It bounces: ", reason, ".") for reason in wording.describe_open_colliders(openers)
        ]
        blocks = [*self._build_summary(), ItemList(sentences)]
        if unreached_nodes := self.graph.variable_set - self.reached - self.start - self.given:
            blocks += layout.build_labelled_list(
                "Out of reach, and so separated", wording.format_names(sort_names(unreached_nodes))
            )
        figure = wording.build_figure(
            self.graph, focus=self.start, given=self.given, member=self.reached, blocker=blockers
        )
        return [
            *blocks,
            *wording.build_selection_note(self.graph),
            *wording.build_extension_note(self.graph),
            figure,
        ]

    def _build_summary(self) -> list[Block]:
        given = wording.format_given_clause(self.given)
        prefix = ("From ", wording.format_side(self.start), given, ", the ball reaches ")
        is_short = len(self) < layout.MAX_LINE_WIDTH
        if not self.reached or (is_short and layout.is_within_width(prefix, self.reached)):
            return [Paragraph(prefix, self.reached or Strong("no other node"), ".")]
        return layout.build_labelled_list(
            (prefix, format_count(len(self), "node")), wording.format_names(self)
        )

    def _classify_transitions(self) -> tuple[dict[str, bool], dict[str, str]]:
        ball = BayesBall(self.graph.structure, self.start, self.given)
        blockers, openers = {}, {}
        for node, _, collider in ball.iter_transitions():
            if not ball.condition.is_open_at(node, collider):
                blockers[node] = collider
            elif collider and node not in openers:
                openers[node] = ball.condition.get_opener(node)
        return blockers, openers

    def __iter__(self) -> Iterator[str]:
        return iter(sort_names(self.reached))

    def __len__(self) -> int:
        return len(self.reached)

    def __contains__(self, name: object) -> bool:
        return name in self.reached


def _describe_blockers(is_collider: Mapping[str, bool], determined: Names) -> list[InlineContent]:
    roles: dict[str, Role] = {
        node: "determined" if node in determined else "collider" if is_collider[node] else "inner"
        for node in sort_names(is_collider)
    }
    return wording.describe_blockers(roles)

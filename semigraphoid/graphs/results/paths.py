"""The answers to `paths` and `blocked`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import batched, pairwise

from semigraphoid.answers.answer import Decision
from semigraphoid.core.errors import InputError
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names, get_name_sort_key, quote_name
from semigraphoid.core.statement import Statement
from semigraphoid.document import Block, Document, Note, Paragraph, Strong
from semigraphoid.graphs.equivalence.meek_rules import OrientationState
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.results import wording
from semigraphoid.graphs.results.listing import SizeLimitedListing
from semigraphoid.graphs.results.path_status import PathClassifier, PathStatus
from semigraphoid.graphs.separation.bayes_ball import find_open_path
from semigraphoid.graphs.separation.paths import iter_simple_paths
from semigraphoid.graphs.traversal import find_reachable

# The paths of a listing share most links, which the kernel indexes once for each batch.
_PATHS_PER_CHECK = 128

_EXTENSION_NOTE = Note(
    "the edges are directed as in one consistent extension. In another, different paths can be "
    "open, but all agree on whether any is."
)


class Paths(SizeLimitedListing[tuple[str, ...]]):
    """The simple paths between the sides of a statement, each a tuple of nodes."""

    def __init__(self, graph: MixedGraph, statement: Statement) -> None:
        super().__init__(iter_simple_paths(graph.adjacent, statement.x, statement.y))
        self.graph, self.statement = graph, statement
        self._classifier = PathClassifier(graph, statement.given)

    def get_item_size(self, item: tuple[str, ...]) -> int:
        return len(item)

    def iter_statuses(self) -> Iterator[PathStatus]:
        """Yield the status of each path: its links, blockers and collider openers."""
        for paths in batched(self, _PATHS_PER_CHECK, strict=False):
            check_deadline()
            yield from self._classifier.classify_paths(paths)

    def get_extra_evidence(self) -> Mapping[str, object]:
        return {"statement": self.statement, "status": list(self.iter_statuses())}

    def describe_items(self) -> Document:
        x, y, given = self.statement.x, self.statement.y, self.statement.given
        ends = (" between ", wording.format_side(x), " and ", wording.format_side(y))
        statuses = sorted(self.iter_statuses(), key=_get_path_sort_key)
        open_paths = [status.walk.nodes for status in statuses if not status.blockers]
        blockers = {node for status in statuses for node in status.blockers}
        figure = wording.build_figure(
            self.graph,
            open_paths[0] if open_paths else (),
            focus=x | y,
            given=given,
            blocker=blockers,
        )
        if not statuses:
            return [Paragraph(Strong("No path"), ends, "."), figure]
        open_summary = (
            f"; {len(open_paths) or 'none'} open",
            wording.format_given_clause(given),
            ":",
        )
        return [
            Paragraph(self.format_item_count("path"), ends, open_summary),
            wording.build_status_table(statuses),
            *([] if self.complete or open_paths else self._describe_omitted_paths()),
            *wording.build_selection_note(self.graph),
            *[_EXTENSION_NOTE] * self.graph.is_partly_directed,
            figure,
        ]

    def _describe_omitted_paths(self) -> list[Block]:
        if not (path := find_open_path(self.graph, self.statement)):
            return [Paragraph("Every further path is blocked too.")]
        return [
            Paragraph("A further path is open:"),
            wording.build_status_table([self._classifier.classify_open_path(path)]),
        ]


def _get_path_sort_key(status: PathStatus) -> tuple[int, list[str]]:
    return len(status.walk.nodes), list(map(get_name_sort_key, status.walk.nodes))


@dataclass(frozen=True)
class Blocking(Decision):
    """Whether a set of nodes blocks one path."""

    graph: MixedGraph
    given: Names
    trail: PathStatus

    @staticmethod
    def from_path(graph: MixedGraph, path: Sequence[str], given: Names) -> Blocking:
        """Return whether `given` blocks `path`. All consistent extensions must agree."""
        if len(path) < 2:
            raise InputError("A path has at least two nodes.")
        if len(set(path)) < len(path):
            ((duplicate, _),) = Counter(path).most_common(1)
            raise InputError(f"That is not a simple path: it visits {quote_name(duplicate)} twice.")
        condition = given | graph.selected
        blocking = Blocking(graph, given, PathClassifier(graph, condition).classify_path(path))
        if graph.is_partly_directed:
            for member in _iter_relevant_extensions(graph, path, condition):
                if (
                    bool(PathClassifier(member, condition).classify_path(path).blockers)
                    != blocking.answer
                ):
                    raise InputError(
                        "The path is blocked in some consistent extensions of this graph and open "
                        "in others. Ask about one of them, such as the result of `orient`."
                    )
        return blocking

    @property
    def answer(self) -> bool:
        return bool(self.trail.blockers)

    def get_evidence(self) -> Mapping[str, object]:
        return {"status": self.trail}

    def document(self) -> Document:
        trail, path = self.trail, self.trail.walk.nodes
        verdict = Strong("Yes", "yes") if self.answer else Strong("No", "no")
        effect = " blocks the path." if self.answer else " leaves the path open."
        heading = Paragraph(verdict, ": ", self.given or "the empty set", effect)
        blocks = [
            heading,
            wording.build_status_table([trail]),
            *wording.build_selection_note(self.graph),
        ]
        if self.graph.is_partly_directed:
            blocks.append(
                Note("this shows one consistent extension; the answer is the same in all.")
            )
        figure = wording.build_figure(
            self.graph,
            () if self.answer else path,
            focus={path[0], path[-1]},
            given=self.given | self.graph.selected,
            blocker=trail.blockers,
        )
        return [*blocks, figure]


def _iter_relevant_extensions(
    graph: MixedGraph, path: Sequence[str], given: Names
) -> Iterator[MixedGraph]:
    """Yield a graph for each orientation of the edges that can affect the status of `path`."""
    pattern = OrientationState.from_meek_closure(graph)
    successors = {node: [*pattern.children[node], *pattern.undecided[node]] for node in graph.nodes}
    predecessors = {
        node: [*pattern.parents[node], *pattern.undecided[node]] for node in graph.nodes
    }
    colliders = [
        node
        for before, node, after in zip(path, path[1:], path[2:], strict=False)
        if {before, after}.issubset(predecessors[node])
        if after in pattern.adjacent[before] or before in pattern.parents[node]
    ]
    openers = (
        find_reachable(colliders, successors).keys() & find_reachable(given, predecessors).keys()
    )
    edges = [*pairwise(path), *(edge for edge in graph.edges if openers.issuperset(edge))]
    for _ in pattern.iter_orientations(edges):
        check_deadline()
        undirected_edges = tuple((a, b) for a, b in graph.edges if b in pattern.undecided[a])
        yield graph.derive(
            graph.kind, arcs=(*graph.arcs, *pattern.directed), edges=undirected_edges
        )

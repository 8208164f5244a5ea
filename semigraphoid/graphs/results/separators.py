"""The answer to `separators`, and the text that it shares with `adjust`."""

from collections.abc import Iterable

from semigraphoid.core.names import Names, get_name_sort_key
from semigraphoid.core.statement import Statement
from semigraphoid.document import Block, Document, InlineContent, ItemList, Paragraph, Strong
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.results import layout, wording
from semigraphoid.graphs.results.listing import SizeLimitedListing
from semigraphoid.graphs.results.path_status import PathClassifier
from semigraphoid.graphs.separation.bayes_ball import find_open_path
from semigraphoid.graphs.separation.constrained_separators import SetConstraints, iter_separators
from semigraphoid.graphs.traversal import find_reachable


class SeparatingSets(SizeLimitedListing[Names]):
    """The `sets` that satisfy `constraints`, and block certain paths between `x` and `y`."""

    def __init__(
        self,
        graph: MixedGraph,
        x: Names,
        y: Names,
        constraints: SetConstraints,
        sets: Iterable[Names],
    ) -> None:
        super().__init__(sets)
        self.graph, self.x, self.y, self.constraints = graph, x, y, constraints

    def get_item_size(self, item: Names) -> int:
        return len(item)

    def _describe_constraints(self) -> InlineContent:
        names_by_keyword = {"with": self.constraints.required, "without": self.constraints.excluded}
        return tuple(
            (f", {keyword} ", wording.format_side(names))
            for keyword, names in names_by_keyword.items()
            if names
        )

    def _describe_sets(
        self, noun: str, purpose: InlineContent, empty_set_reason: str
    ) -> list[Block]:
        purpose = (purpose, self._describe_constraints())
        if not self.constraints.lists_all:
            noun = f"minimal {noun}"
            if not self[0]:
                headline = Paragraph(Strong("The empty set"), f" is the only {noun}", purpose, ".")
                return [headline, ItemList([empty_set_reason])]
        sorted_sets = sorted(
            self, key=lambda members: (len(members), sorted(map(get_name_sort_key, members)))
        )
        return [Paragraph(self.format_item_count(noun), purpose, ":"), ItemList(sorted_sets)]

    def _describe_unblockable_path(self, search_graph: MixedGraph, prefix: str) -> Block:
        """Return a path that is open given the allowed ancestors, so that no set separates."""
        structure, ends = self.constraints.apply_to(search_graph.structure), self.x | self.y
        given = (
            frozenset(find_reachable(ends | structure.selected, structure.parents))
            - structure.hidden
            - ends
        )
        path = find_open_path(search_graph, Statement(x=self.x, y=self.y, given=given))
        status = PathClassifier(search_graph, given).classify_open_path(path)
        # Leaving out a collider would block this path, and open another.
        is_forced = structure.selected.issuperset(status.openers.values())
        suffix = "" if is_forced else " without opening another"
        return ItemList([(prefix, layout.abbreviate_walk(status.walk), suffix, ".")])

    def _build_figure(self) -> Block:
        return wording.build_figure(
            self.graph, focus=self.x | self.y, member=self[0] if self else ()
        )


class Separators(SeparatingSets):
    """The sets that separate two sides."""

    def __init__(self, graph: MixedGraph, x: Names, y: Names, constraints: SetConstraints) -> None:
        sets = iter_separators(graph.structure, x, y, constraints)
        super().__init__(graph, x, y, constraints, sets)

    def describe_items(self) -> Document:
        ends = (wording.format_side(self.x), " and ", wording.format_side(self.y))
        if self:
            blocks = self._describe_sets(
                "separator", (" of ", ends), "No path between them is open."
            )
        else:
            constraints = self._describe_constraints()
            subject = "No observed nodes block" if self.graph.latent else "Nothing blocks"
            subject = "No allowed set blocks" if constraints else subject
            blocks = [
                Paragraph(Strong("No set"), " separates ", ends, constraints, "."),
                self._describe_unblockable_path(self.graph, f"{subject} the path "),
            ]
        return [*blocks, *wording.build_selection_note(self.graph), self._build_figure()]

"""The answer to `holds X determines U` in a graph."""

from collections.abc import Mapping
from dataclasses import dataclass

from semigraphoid.core.names import Names, sort_names
from semigraphoid.document import (
    Document,
    InlineContent,
    ItemList,
    Name,
    Paragraph,
    Strong,
    join_names,
)
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.results import wording
from semigraphoid.graphs.traversal import find_reachable
from semigraphoid.model import Explanation
from semigraphoid.util.truncation import truncate_items


@dataclass(frozen=True)
class GraphDetermination(Explanation):
    """Whether `graph` guarantees a function. `determined` is the closure of its arguments."""

    graph: MixedGraph
    determined: Names

    def get_evidence(self) -> Mapping[str, object]:
        return {"statement": self.statement, "determined": self.determined}

    def document(self) -> Document:
        statement, structure = self.statement, self.graph.structure
        if self.holds:
            given = statement.given | structure.selected
            used_nodes = find_reachable(statement.x, structure.parents, excluded=given)
            verdict: InlineContent = Strong("holds", "yes"), " in the graph:"
            nodes = [node for node in structure.order if node in used_nodes]
        else:
            verdict = Strong("does not hold", "no"), " in the graph: no function is guaranteed."
            nodes = sort_names(statement.x - self.determined)
        return [
            Paragraph(statement, " ", verdict),
            ItemList(truncate_items(list(map(self._describe_node, nodes)))),
            *wording.build_selection_note(self.graph),
            wording.build_figure(self.graph, focus=statement.x, given=statement.given),
        ]

    def _describe_node(self, node: str) -> InlineContent:
        if node not in self.graph.deterministic:
            return Name(node), " is not marked deterministic"
        parents = sort_names(self.graph.structure.parents[node])
        if node in self.determined:
            if not parents:
                return Name(node), " is deterministic and has no parent, so it is constant"
            return Name(node), " is a function of ", join_names(parents)
        free_parents = [p for p in parents if p in self.graph.node_set and p not in self.determined]
        cause = join_names(free_parents) if free_parents else "the latent cause of a <->"
        return Name(node), " is deterministic, but also depends on ", cause

"""The answer to `parents`, `descendants` and the like."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from semigraphoid.answers.answer import ComparableAnswer
from semigraphoid.core.errors import InputError
from semigraphoid.core.names import Names, sort_names
from semigraphoid.document import Document, Name, Paragraph
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.relatives import collect_relatives
from semigraphoid.graphs.results import wording


@dataclass(frozen=True)
class Relatives(ComparableAnswer, Collection[str]):
    """The parents, descendants or other relatives of a node, which is not one of them itself."""

    graph: MixedGraph
    node: str
    relation: str
    members: Names

    @staticmethod
    def from_graph(graph: MixedGraph, node: str, relation: str) -> Relatives:
        """Return the relatives of `node`. `relation` is a plural, such as "parents"."""
        members_by_relation = collect_relatives(graph, node)
        links = (*graph.arcs, *graph.edges, *graph.bidirected)
        adjacent = frozenset(end for link in links if node in link for end in link) - {node}
        members_by_relation["neighbours"] = adjacent
        if relation not in members_by_relation:
            raise InputError(
                f"A node of this graph has no {relation}, only {', '.join(members_by_relation)}."
            )
        return Relatives(graph, node, relation, members_by_relation[relation])

    @property
    def answer(self) -> Names:
        return self.members

    def __iter__(self) -> Iterator[str]:
        return iter(sort_names(self.members))

    def __len__(self) -> int:
        return len(self.members)

    def __contains__(self, node: object) -> bool:
        return node in self.members

    def document(self) -> Document:
        is_partial = self.graph.is_partly_directed and self.relation != "neighbours"
        scope = " that all consistent extensions share" if is_partial else ""
        return [
            Paragraph(
                f"The {self.relation} of ", Name(self.node), scope, " are ", self.members, "."
            ),
            wording.build_figure(self.graph, focus=[self.node], member=self.members),
        ]

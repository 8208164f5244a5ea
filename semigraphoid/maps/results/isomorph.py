"""The result of `isomorph`: whether a model has a perfect map of either kind."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NoReturn, Self

from semigraphoid.answers.answer import Answer
from semigraphoid.document import Document, Figure, Indented, InlineContent, Paragraph, Strong
from semigraphoid.graphs.model import Graph
from semigraphoid.maps.results.maps import Maps


@dataclass(frozen=True)
class Isomorph(Answer):
    """For each graph kind, a list with one perfect map, or an empty (false) list."""

    dag: Maps
    undirected: Maps
    #: A perfect map with `<->`. It is sought only if both lists are empty.
    admg: Graph | None = None

    def with_labels(self, subject: InlineContent) -> Self:
        """Return this result with `subject` as the label of the model."""
        return replace(
            self, dag=self.dag.with_labels(subject), undirected=self.undirected.with_labels(subject)
        )

    @property
    def answer(self) -> dict[str, bool]:
        return {"dag": bool(self.dag), "undirected": bool(self.undirected)}

    def __bool__(self) -> NoReturn:
        raise TypeError("`isomorph` has one answer for each kind. Test its .dag or .undirected.")

    def get_evidence(self) -> Mapping[str, object]:
        kinds = {"dag": self.dag, "undirected": self.undirected}
        return {
            "maps": {kind: maps[0] for kind, maps in kinds.items() if maps},
            "cores": {kind: maps.obstacle.reasons for kind, maps in kinds.items() if maps.obstacle},
            **({"admg": self.admg} if self.admg else {}),
            **self.dag.scope_evidence,
        }

    def document(self) -> Document:
        detail = {
            (True, True): "both a DAG and an undirected graph are perfect maps",
            (True, False): "a DAG is a perfect map, but no undirected graph is",
            (False, True): "an undirected graph is a perfect map, but no DAG is",
            (False, False): "no graph of either kind is a perfect map",
        }[bool(self.dag), bool(self.undirected)]
        yes, no = Strong("Graph-isomorph", "yes"), Strong("Not graph-isomorph", "no")
        scope = ", by the graph of the network" if self.dag.scope_evidence else ""
        return [
            Paragraph(yes if self.dag or self.undirected else no, f"{scope}: {detail}."),
            Indented([*self.dag.describe_result(), *self.undirected.describe_result()]),
            *self._describe_mixed_map(),
            *self.dag.caveat,
        ]

    def _describe_mixed_map(self) -> Document:
        if self.admg is None:
            return []
        text = "With hidden common causes, drawn as <->, there is a perfect map:"
        return [Paragraph(text), Figure(self.admg)]

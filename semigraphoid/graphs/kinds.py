"""Graph kinds as values: which links a graph may have, and how scripts name it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, Protocol

type LinkType = Literal["arcs", "edges", "bidirected"]

ARROW_BY_LINK_TYPE: frozendict[LinkType, Literal["->", "--", "<->"]] = frozendict(
    {"arcs": "->", "edges": "--", "bidirected": "<->"}
)


class Links(Protocol):
    """The links of a graph, a block or a file, by link type."""

    @property
    def arcs(self) -> Collection[object]: ...
    @property
    def edges(self) -> Collection[object]: ...
    @property
    def bidirected(self) -> Collection[object]: ...


@dataclass(frozen=True, slots=True)
class GraphKind:
    """A family of graphs.

    `name` is the argument of `find`, and `keyword` opens a block. Kinds with equal keywords share
    a class. `link_types` are the links that a graph may have, and `search_link_types` those that
    `find` varies, which are none if it does not support the kind. `is_directed` selects
    d-separation over undirected separation.
    """

    name: str
    keyword: str
    noun: str
    link_types: tuple[LinkType, ...]
    search_link_types: tuple[LinkType, ...]
    is_directed: bool

    @property
    def has_bidirected_search(self) -> bool:
        """Whether `find` may return a graph with `<->`."""
        return "bidirected" in self.search_link_types

    def find_unsupported_link_type(self, links: Links) -> LinkType | None:
        """Return a link type that occurs in `links` and is not one of `link_types`."""
        for link_type in ARROW_BY_LINK_TYPE:
            if link_type not in self.link_types and getattr(links, link_type):
                return link_type
        return None


DAG_KIND = GraphKind("dag", "dag", "DAG", ("arcs", "bidirected"), ("arcs",), is_directed=True)
UNDIRECTED_KIND = GraphKind(
    "undirected", "graph", "undirected graph", ("edges",), ("edges",), is_directed=False
)
PDAG_KIND = GraphKind(
    "pdag", "pdag", "partly directed graph", ("arcs", "edges"), (), is_directed=True
)
ADMG_KIND = replace(
    DAG_KIND, name="admg", noun="DAG with <->", search_link_types=DAG_KIND.link_types
)

# Inference and keyword lookup take the first kind that matches.
GRAPH_KINDS = (DAG_KIND, UNDIRECTED_KIND, PDAG_KIND, ADMG_KIND)
KIND_BY_KEYWORD = frozendict({kind.keyword: kind for kind in reversed(GRAPH_KINDS)})


def infer_graph_kind(links: Links, preferred: GraphKind | None = None) -> GraphKind:
    """Return `preferred` if it supports `links`, and otherwise the first kind that does.

    If none does, the result is `DAG_KIND`, and building the graph reports the unsupported link.
    """
    candidates = (preferred, *GRAPH_KINDS) if preferred else GRAPH_KINDS
    matches = (kind for kind in candidates if not kind.find_unsupported_link_type(links))
    return next(matches, DAG_KIND)

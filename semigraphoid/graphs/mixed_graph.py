"""The data of a graph, and the normalisation of constructor arguments."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import chain
from math import isfinite
from typing import Any, ClassVar, Self

from semigraphoid.core.errors import InputError, require_known_names
from semigraphoid.core.names import (
    Names,
    NamesLike,
    Pair,
    get_name_sort_key,
    quote_name,
    sort_names,
    to_name_set,
    to_name_tuple,
)
from semigraphoid.graphs.attributes import GRAPH_TYPES, NODE_MARKS, GraphType, Position
from semigraphoid.graphs.kinds import DAG_KIND, GraphKind
from semigraphoid.graphs.link_parsing import parse_links
from semigraphoid.graphs.traversal import (
    SYNTHETIC_NODE_PREFIX,
    SeparationStructure,
    build_adjacency,
    symmetrize_pairs,
)
from semigraphoid.util.arguments import explain_wrong_arguments
from semigraphoid.util.caching import CacheFreePickling
lazy from semigraphoid.graphs.mark_validation import validate_new_nodes
lazy from semigraphoid.util.name_lists import reject_name_list


class MixedGraph(CacheFreePickling, ABC):
    """The nodes, links and marks of a graph, as an immutable value.

    Algorithms and results take this type. They build further graphs with `derive`, so they need not
    import the public classes.
    """

    kind: ClassVar[GraphKind]
    noun: str
    nodes: tuple[str, ...]
    arcs: tuple[Pair, ...] = ()
    edges: tuple[Pair, ...] = ()
    bidirected: tuple[Pair, ...] = ()
    latent: Names = frozenset()
    selected: Names = frozenset()
    exposure: Names = frozenset()
    outcome: Names = frozenset()
    deterministic: Names = frozenset()
    graph_type: GraphType | None = None
    #: The layout of some nodes. It affects only pictures and saved files, and not equality.
    positions: Mapping[str, Position] = frozendict()

    def _initialize_fields(
        self,
        nodes: NamesLike,
        marks: Mapping[str, NamesLike],
        graph_type: GraphType | None,
        **links: Iterable[Sequence[str]],
    ) -> None:
        if graph_type not in (None, *GRAPH_TYPES):
            raise InputError(f'graph_type must be "mag", "pag" or None, not {graph_type!r}.')
        if graph_type:
            vars(self)["graph_type"] = graph_type
        links_by_field = {
            kind: _normalize_links(pairs, kind == "arcs") for kind, pairs in links.items()
        }
        all_nodes = dict.fromkeys(
            chain(to_name_tuple(nodes), chain.from_iterable(chain(*links_by_field.values())))
        )
        if isinstance(nodes, str) and nodes not in chain(*chain(*links_by_field.values())):
            reject_name_list(nodes, all_nodes, "nodes")
        vars(self).update(links_by_field)
        new_nodes: set[str] = set()
        for mark, names in marks.items():
            if isinstance(names, dict) and False in names.values():
                raise InputError(
                    f"`{mark}` must list the marked nodes, not map them to truth values."
                )
            vars(self)[mark] = marked_nodes = to_name_set(names)
            if marked_nodes and (unknown_nodes := marked_nodes.difference(all_nodes)):
                validate_new_nodes(unknown_nodes, all_nodes, mark)
                new_nodes |= unknown_nodes
        vars(self)["nodes"] = (*all_nodes, *sort_names(new_nodes))
        if SYNTHETIC_NODE_PREFIX in "".join(self.nodes):
            raise InputError("The name of a node cannot hold the null character.")
        if conflicts := sort_names(self.latent & self.selected):
            raise InputError(
                f"{quote_name(conflicts[0])} is both latent and selected. A latent node is never "
                "given, and a selected node always is: keep one of the two marks."
            )

    @explain_wrong_arguments
    def with_positions(self, positions: Mapping[str, Sequence[float]]) -> Self:
        """A copy in which each node of `positions` is drawn at its (x, y); y points downwards."""
        require_known_names(positions, self.node_set, "node")
        graph = copy(self)
        vars(graph)["positions"] = frozendict(
            {node: _parse_position(positions[node]) for node in self.nodes if node in positions}
        )
        return graph

    @classmethod
    def build_unchecked(cls, nodes: tuple[str, ...], **fields: object) -> Self:
        """Return a graph with `nodes` and `fields`, which the caller guarantees to be valid."""
        graph = object.__new__(cls)
        vars(graph).update(fields, nodes=nodes)
        return graph

    @abstractmethod
    def derive(self, kind: GraphKind, **fields: object) -> MixedGraph:
        """Return an unchecked graph of `kind` on the same nodes, with the links in `fields`.

        It has the `inherited_fields` of this graph, unless `fields` overrides them.
        """

    @property
    @abstractmethod
    def structure(self) -> SeparationStructure:
        """The adjacency lists in which separation is decided."""

    @property
    @abstractmethod
    def extension(self) -> MixedGraph:
        """A consistent extension: a DAG with these links and no new v-structure."""

    @property
    def representative(self) -> MixedGraph:
        """The graph in which paths are classified: `extension` if the kind is directed."""
        return self.extension if self.kind.is_directed else self

    def orient_by_order(self, order: Sequence[str]) -> MixedGraph:
        """Return the DAG whose edges point forwards in `order`, which the arcs must follow."""
        position = {node: index for index, node in enumerate(order)}
        oriented_edges = ((a, b) if position[a] < position[b] else (b, a) for a, b in self.edges)
        return self.derive(DAG_KIND, arcs=(*self.arcs, *oriented_edges))

    def require_consistent(self) -> None:
        """Raise `InputError` if the graph is partly directed and has no consistent extension."""
        _ = self.structure

    def filter_declared_nodes(self, nodes: Iterable[str]) -> Iterable[str]:
        """Return `nodes` without the synthetic parents that `structure` adds for `<->`."""
        return filter(self.node_set.__contains__, nodes) if self.bidirected else nodes

    @cached_property
    def node_set(self) -> Names:
        """`nodes` as a set."""
        return frozenset(self.nodes)

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The nodes that are neither latent nor selected, in the order of `nodes`."""
        if not (excluded_nodes := self.latent | self.selected):
            return self.nodes
        return tuple(node for node in self.nodes if node not in excluded_nodes)

    @cached_property
    def variable_set(self) -> Names:
        """`variables` as a set."""
        return frozenset(self.variables)

    @property
    def inherited_fields(self) -> dict[str, Any]:
        """The fields that every graph derived from this one keeps.

        They include `graph_type`, because no rearrangement of a MAG's links makes them causal.
        They exclude `deterministic`, because that mark refers to the parents in this graph.
        """
        layout = {"positions": self.positions} if self.positions else {}
        marks = {mark: nodes for mark, nodes in self.marks.items() if mark != "deterministic"}
        return {"nodes": self.nodes, "graph_type": self.graph_type, **marks, **layout}

    @cached_property
    def adjacent(self) -> Mapping[str, Sequence[str]]:
        """For each node, those that a link of any kind joins to it."""
        return build_adjacency(self.nodes, symmetrize_pairs(self.skeleton_edges))

    @cached_property
    def arc_and_edge_set(self) -> frozenset[Pair]:
        """`arcs` and `edges` as one set, with each edge in one direction."""
        return frozenset(self.arcs + self.edges)

    @property
    def marks(self) -> dict[str, Names]:
        """The nodes that have each mark, keyed by the constructor's parameter names."""
        return {mark: getattr(self, mark) for mark in NODE_MARKS}

    @property
    def has_hidden(self) -> bool:
        """Whether some node is not a variable: it is latent, implied by `<->`, or selected."""
        return bool(self.latent or self.bidirected or self.selected)

    @property
    def has_only_ordinary_nodes(self) -> bool:
        """Whether the links alone give the separations: no node is hidden or deterministic."""
        return not (self.has_hidden or self.deterministic)

    @property
    def is_partly_directed(self) -> bool:
        """Whether the graph has undirected edges that represent arcs of unknown direction."""
        return self.kind.is_directed and bool(self.edges)

    def to_json(self) -> dict[str, Any]:
        """Return the JSON value of the graph. Keys after `latent` appear only when set."""
        links = {"arcs": self.arcs, "edges": self.edges, "bidirected": self.bidirected}
        json_links = {kind: list(map(list, pairs)) for kind, pairs in links.items()}
        marks = {mark: sort_names(nodes) for mark, nodes in self.marks.items() if nodes}
        graph_type = {"graph_type": self.graph_type} if self.graph_type else {}
        return {"nodes": list(self.nodes), **json_links, "latent": [], **marks, **graph_type}

    @property
    def skeleton_edges(self) -> tuple[Pair, ...]:
        """Each pair of adjacent nodes, once."""
        pairs = self.arcs + self.edges
        return _normalize_links(pairs + self.bidirected, False) if self.bidirected else pairs

    @cached_property
    def _comparison_key(self) -> tuple[object, ...]:
        unordered = (frozenset(map(frozenset, links)) for links in (self.edges, self.bidirected))
        marks = self.marks.values()
        return frozenset(self.nodes), frozenset(self.arcs), *unordered, *marks, self.graph_type

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MixedGraph) and self._comparison_key == other._comparison_key

    def __hash__(self) -> int:
        return hash(self._comparison_key)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A graph cannot be changed; make a new one.")

    def __repr__(self) -> str:
        parts = ", ".join(f"{name}={part!r}" for name, part in self.to_json().items() if part)
        return f"{type(self).__name__}({parts})"


def _normalize_links(links: Iterable[Sequence[str]], directed: bool) -> tuple[Pair, ...]:
    """Return `links` as distinct pairs of names. Unless `directed`, (a, b) equals (b, a)."""
    pairs = parse_links(list(links), directed)
    if isinstance(links, (set, frozenset)):
        pairs.sort(key=lambda pair: (get_name_sort_key(pair[0]), get_name_sort_key(pair[1])))
    if directed:
        return tuple(dict.fromkeys(pairs))
    unique_pairs: dict[Pair, None] = {}
    for a, b in pairs:
        if a == b:
            raise InputError(f"An edge cannot join {quote_name(a)} to itself.")
        if (b, a) not in unique_pairs:
            unique_pairs[a, b] = None
    return tuple(unique_pairs)


def _parse_position(position: Sequence[float]) -> Position:
    try:
        x, y = position
        if isfinite(x) and isfinite(y):
            return float(x), float(y)
    except TypeError, ValueError, OverflowError:
        pass
    raise InputError(f"A position is a pair of finite numbers, not {position!r}.")

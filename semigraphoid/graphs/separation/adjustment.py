"""The generalised adjustment criterion, for DAGs, partly directed graphs and MAGs.

The graph must be amenable: each proper causal path starts with an arc, which in a MAG is visible
(Perković, Textor, Kalisch and Maathuis). A set then satisfies the criterion if it contains no
descendant of a proper causal path, and separates the exposures from the outcomes in the proper
back-door graph (van der Zander, Liśkiewicz and Textor).

Under selection, the effect in the whole population is to be computed from the selected units alone.
The selected nodes then join the set, and the back-door graph must separate them from the outcomes
marginally (Correa, Tian and Bareinboim 2018, without external data).
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from semigraphoid.core.names import Names, Pair, sort_names
from semigraphoid.graphs.equivalence.meek_rules import OrientationState
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.separation.bidirectional_search import (
    SeparationOracle,
    are_back_door_paths_blocked,
)
from semigraphoid.graphs.separation.constrained_separators import SetConstraints, iter_separators
from semigraphoid.graphs.traversal import SeparationStructure, find_reachable, trace_path
from semigraphoid.graphs.visibility import is_visible_arc


@dataclass(frozen=True)
class AdjustmentProblem:
    """The joint effect of `exposures` on `outcomes` in the directed `graph`."""

    graph: MixedGraph
    exposures: Names
    outcomes: Names

    @cached_property
    def _successor_by_node(self) -> dict[str, str | None]:
        """Each node with a directed path to an outcome that avoids the exposures."""
        parents = self.graph.structure.parents
        return find_reachable(sort_names(self.outcomes), parents, excluded=self.exposures)

    @cached_property
    def first_arcs(self) -> list[Pair]:
        """The first arc of each proper causal path."""
        children = self.graph.structure.children
        return [
            (exposure, child)
            for exposure in sort_names(self.exposures)
            for child in children[exposure]
            if child in self._successor_by_node
        ]

    @cached_property
    def _predecessor_by_descendant(self) -> dict[str, str | None]:
        heads = (head for _, head in self.first_arcs)
        return find_reachable(heads, self.graph.structure.children)

    @cached_property
    def forbidden(self) -> Names:
        """The nodes on or below a proper causal path, other than exposures and outcomes."""
        return frozenset(self._predecessor_by_descendant) - self.exposures - self.outcomes

    def trace_forbidden_node(self, node: str) -> tuple[list[str], list[str]]:
        """Return a proper causal path, and the directed path from it to the forbidden `node`."""
        descent = trace_path(node, self._predecessor_by_descendant)[::-1]
        exposure = next(tail for tail, head in self.first_arcs if head == descent[0])
        # The descent leaves the causal paths at its first node that reaches no outcome properly.
        is_causal = [step in self._successor_by_node for step in descent]
        index = [*is_causal, False].index(False) - 1
        continuation = trace_path(descent[index], self._successor_by_node)
        return [exposure, *descent[:index], *continuation], descent[index:]

    @cached_property
    def non_amenable_link(self) -> Pair | None:
        """An undirected edge or an invisible arc that can start a proper causal path, if any."""
        graph = self.graph
        if graph.graph_type:
            return next((arc for arc in self.first_arcs if not is_visible_arc(graph, *arc)), None)
        return (
            _find_non_amenable_edge(graph, self.exposures, self.outcomes) if graph.edges else None
        )

    @cached_property
    def _back_door_structure(self) -> SeparationStructure:
        structure = self.graph.structure
        parents, children = dict(structure.parents), dict(structure.children)
        for tail, head in self.first_arcs:
            parents[head] = [node for node in parents[head] if node != tail]
            children[tail] = [node for node in children[tail] if node != head]
        return replace(structure, parents=parents, children=children)

    def build_back_door_graph(self, **fields: object) -> MixedGraph:
        """Return a DAG without `first_arcs`, whose other fields `fields` overrides."""
        dag, first_arcs = self.graph.extension, set(self.first_arcs)
        arcs = tuple(arc for arc in dag.arcs if arc not in first_arcs)
        return dag.derive(dag.kind, arcs=arcs, bidirected=dag.bidirected, **fields)

    @cached_property
    def has_selection_bias(self) -> bool:
        """Whether the back-door graph connects a selected node to an outcome marginally."""
        if not self.graph.selected:
            return False
        oracle = SeparationOracle(replace(self._back_door_structure, selected=frozenset()))
        return not oracle.are_sets_separated(self.graph.selected, self.outcomes, frozenset())

    @property
    def is_infeasible(self) -> bool:
        """Whether a condition fails that does not depend on the set."""
        graph = self.graph
        if not (graph.graph_type or graph.edges or graph.selected):
            return False
        return self.non_amenable_link is not None or self.has_selection_bias

    def find_disallowed_nodes(self, members: Names) -> Names:
        """Return the `members` that are forbidden, exposures or outcomes."""
        return members & (self.forbidden | self.exposures | self.outcomes)

    def is_valid_set(self, members: Names) -> bool:
        """Return whether `members` satisfies the criterion."""
        structure, exposures, outcomes = self.graph.structure, self.exposures, self.outcomes
        if not members.isdisjoint(exposures | outcomes) or self.is_infeasible:
            return False
        parents, given = structure.parents, members | structure.selected
        # With all parents given, a non-causal path needs an open collider below an exposure.
        has_all_parents = all(map(given.issuperset, map(parents.__getitem__, exposures)))
        if has_all_parents and exposures.isdisjoint(find_reachable(given, parents)):
            return True
        # The search is exact unless a member is forbidden, and then the answer is False anyway.
        return are_back_door_paths_blocked(parents, exposures, outcomes, given) and (
            exposures.isdisjoint(find_reachable(members, parents))
            or members.isdisjoint(self.forbidden)
        )

    def iter_valid_sets(self, constraints: SetConstraints) -> Iterator[Names]:
        """Yield each set that satisfies the criterion and `constraints`."""
        if not (self.is_infeasible or self.find_disallowed_nodes(constraints.required)):
            constraints = replace(constraints, excluded=constraints.excluded | self.forbidden)
            structure = self._back_door_structure
            yield from iter_separators(structure, self.exposures, self.outcomes, constraints)


def _find_non_amenable_edge(graph: MixedGraph, exposures: Names, outcomes: Names) -> Pair | None:
    """Return an edge that starts a causal path in some extensions and not in others, if any."""
    pattern = OrientationState.from_meek_closure(graph)
    for exposure in sort_names(exposures):
        for node in [other for other in pattern.undecided[exposure] if other not in exposures]:
            checkpoint = len(pattern.directed)
            pattern.orient_and_propagate(exposure, node)
            if not outcomes.isdisjoint(
                pattern.find_possible_descendants([node], excluded=exposures)
            ):
                return exposure, node
            pattern.restore_checkpoint(checkpoint)
    return None

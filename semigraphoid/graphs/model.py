"""The public graph classes, which delegate each question to an algorithm or a result class.

They share one module because they are mutually recursive: `Graph.cpdag` returns a `PDAG`.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self, cast

from semigraphoid.answers.answer import Answer, OpenEnded
from semigraphoid.core.errors import InputError
from semigraphoid.core.names import Names, NamesLike, Pair, quote_name, to_name_tuple
from semigraphoid.core.statement import Determination, Statement
from semigraphoid.core.text_parsers import TEXT_PARSERS
from semigraphoid.document import Document, Figure
from semigraphoid.graphs.attributes import GraphType, Position
from semigraphoid.graphs.kinds import (
    ARROW_BY_LINK_TYPE,
    DAG_KIND,
    PDAG_KIND,
    UNDIRECTED_KIND,
    GraphKind,
)
from semigraphoid.graphs.separation_model import SeparationModel
from semigraphoid.graphs.traversal import (
    Adjacency,
    SeparationStructure,
    build_adjacency,
    build_directed_structure,
    find_reachable,
    reverse_pairs,
    symmetrize_pairs,
)
from semigraphoid.graphs.validation import (
    build_condition,
    build_set_constraints,
    reject_deterministic_nodes,
    reject_hidden_nodes,
    reject_selection,
    require_directed,
    require_nodes,
    require_observed,
    require_oriented,
    require_unselected,
    validate_adjustment_query,
    validate_sides,
)
from semigraphoid.model import Backend, Explanation, IndependenceModel, Model, RedundantLink
from semigraphoid.util.arguments import explain_wrong_arguments, require_ordered
from semigraphoid.util.string_escapes import reject_escaped_commands
from semigraphoid.util.topological_sort import format_cycle, sort_topologically
lazy from semigraphoid.core.claim import Claim
lazy from semigraphoid.graphs.chordality import (
    compute_minimal_fill_in,
    is_chordal,
    iter_chorded_squares,
)
lazy from semigraphoid.graphs.cliques import find_maximal_cliques
lazy from semigraphoid.graphs.equivalence.class_size import count_extensions
lazy from semigraphoid.graphs.equivalence.meek_rules import (
    OrientationReason,
    OrientationState,
    compute_orientation_reasons,
    explain_extension,
    find_compelled_arcs,
    iter_extension_arcs,
)
lazy from semigraphoid.graphs.equivalence.v_structures import iter_v_structures
lazy from semigraphoid.graphs.interchange import parse_networkx, to_networkx
lazy from semigraphoid.graphs.markov_properties import find_markov_blanket
lazy from semigraphoid.graphs.moral_graph import find_moral_edges
lazy from semigraphoid.graphs.results.adjustment import AdjustmentCheck, AdjustmentSets
lazy from semigraphoid.graphs.results.blankets import GraphBlanket
lazy from semigraphoid.graphs.results.chordal import Chordality
lazy from semigraphoid.graphs.results.claims import GraphEvaluation
lazy from semigraphoid.graphs.results.comparison import (
    classify_graph,
    decide_equivalence,
    find_redundant_link,
)
lazy from semigraphoid.graphs.results.description import Description, build_description
lazy from semigraphoid.graphs.results.determination import GraphDetermination
lazy from semigraphoid.graphs.results.equivalence_class import (
    ClassSize,
    Members,
    describe_cpdag,
    serialize_reasons,
)
lazy from semigraphoid.graphs.results.factorisation import Factorisation
lazy from semigraphoid.graphs.results.markov import (
    MarkovKind,
    MarkovStatements,
    build_markov_statements,
)
lazy from semigraphoid.graphs.results.moral import describe_moral_graph
lazy from semigraphoid.graphs.results.moral_separation import explain_by_moral_graph
lazy from semigraphoid.graphs.results.orientation import (
    describe_orientation,
    find_extension_violation,
    serialize_orientation,
)
lazy from semigraphoid.graphs.results.paths import Blocking, Paths
lazy from semigraphoid.graphs.results.relatives import Relatives
lazy from semigraphoid.graphs.results.separation import BallReach, GraphExplanation
lazy from semigraphoid.graphs.results.separators import Separators
lazy from semigraphoid.graphs.results.subgraphs import (
    describe_mutilation,
    describe_projection,
    list_missing_links,
)
lazy from semigraphoid.graphs.results.triangulation import (
    describe_triangulation,
    find_triangulation_violation,
)
lazy from semigraphoid.graphs.results.wording import build_heading, build_selection_note
lazy from semigraphoid.graphs.separation.adjustment import AdjustmentProblem
lazy from semigraphoid.graphs.subgraphs import (
    ProjectedLinks,
    build_ancestral_subgraph,
    compute_mutilated_fields,
    find_projected_links,
    restrict_fields,
)
lazy from semigraphoid.model.results.blanket import Blanket
lazy from semigraphoid.model.results.comparison import Classification, Equivalence
lazy from semigraphoid.model.results.evaluation import Evaluation

_NO_EQUIVALENCE_CLASS_REASON = (
    "the separations among the observed nodes may be those of no DAG on them"
)
_REVERSED_FUNCTION_REASON = "reversing an arc would change the arguments of its function"

# On fewer nodes a search is about as quick. On more, long masks would slow the constructor.
_NODE_COUNTS_FOR_ROOT_MASKS = range(64, 30_000)


class Graph(SeparationModel, Answer):
    """A DAG, an undirected graph or a partly directed one. Graphs with equal content are equal.

    Nodes and links keep the order in which they were first mentioned. Every command can be asked
    of every graph; one that has no meaning for it raises an `InputError` that says why.
    """

    @property
    @abstractmethod
    def extension(self) -> DAG: ...

    def derive(self, kind: GraphKind, **fields: object) -> Graph:
        all_fields: dict[str, Any] = self.inherited_fields | fields
        return _CLASS_BY_KEYWORD[kind.keyword].build_unchecked(**all_fields)

    def orient_by_order(self, order: Sequence[str]) -> DAG:
        return cast(DAG, super().orient_by_order(order))

    # The graph as an answer

    @property
    def answer(self) -> Graph:
        return self

    def document(self) -> Document:
        return [build_heading(self), Figure(self)]

    @classmethod
    @explain_wrong_arguments
    def parse(cls, text: str) -> Self:
        """Parse what a script has between a graph's braces, such as "A -> B <- C; D [latent]".

        `Graph.parse` takes the kind from the links.
        """
        reject_escaped_commands(text)
        return cast(Self, TEXT_PARSERS["graph"](text, getattr(cls, "kind", None)))

    def to_networkx(self) -> Any:
        """A networkx graph, in which a latent parent `("<->", a, b)` stands for each `a <-> b`.

        See `semigraphoid.graphs.interchange` for the other links and the marks.
        """
        return to_networkx(self)

    @classmethod
    @explain_wrong_arguments
    def from_networkx(cls, graph: Any) -> Self:
        """The graph of a networkx graph. Each node's name is its `str`."""
        return cast(Self, build_graph(**parse_networkx(graph, getattr(cls, "kind", None))))

    # The graph as a model

    def get_caveat(self) -> Document:
        return build_selection_note(self)

    def justify(self, statement: Statement) -> GraphExplanation:
        return GraphExplanation(statement, self.satisfies(statement), self)

    def justify_determination(self, function: Determination) -> GraphDetermination:
        determined = self.structure.find_determined_nodes(function.given)
        return GraphDetermination(function, function.x <= determined, self, determined)

    def find_redundant_link(self, other: IndependenceModel) -> RedundantLink | None:
        return find_redundant_link(self, other)

    @explain_wrong_arguments
    def classify(self, other: Model, backend: Backend | None = None) -> Classification:
        return classify_graph(self, other, backend)

    @explain_wrong_arguments
    def equivalent(self, other: Model) -> Equivalence:
        return decide_equivalence(self, other)

    def _evaluate_claim(self, claim: Claim) -> Evaluation:
        return GraphEvaluation(claim, super()._evaluate_claim(claim).parts, self)

    # Separation

    def paths(self, x: NamesLike, y: NamesLike, given: NamesLike = ()) -> Paths:
        """The simple paths between `x` and `y`, lazily, each open or blocked by `given`."""
        x, y = require_unselected(self, x), require_unselected(self, y)
        return Paths(self, Statement(x=x, y=y, given=build_condition(self, given)))

    @explain_wrong_arguments
    def blocked(self, path: Iterable[str], by: NamesLike = ()) -> Blocking:
        """Whether the set blocks one path. An end of the path in the set blocks it."""
        require_nodes(self, nodes := to_name_tuple(require_ordered(path, "path")))
        return Blocking.from_path(self, nodes, require_observed(self, by))

    def ball(self, start: NamesLike, given: NamesLike = ()) -> BallReach:
        """The other nodes outside `given` that a Bayes ball reaches, and where it is stopped."""
        return BallReach.from_search(
            self, require_unselected(self, start), build_condition(self, given)
        )

    @explain_wrong_arguments
    def blanket(self, variable: str) -> Blanket:
        """The Markov blanket, with the role of each member."""
        require_unselected(self, require_observed(self, variable))
        if self.deterministic:
            # Without intersection there can be several minimal blankets.
            return super().blanket(variable)
        return GraphBlanket(self, variable, find_markov_blanket(self.structure, variable))

    def separators(
        self,
        x: NamesLike,
        y: NamesLike,
        *,
        all: bool = False,
        required: NamesLike = (),
        excluded: NamesLike = (),
    ) -> Separators:
        """The minimal sets of observed nodes that separate `x` from `y`, or `all`, lazily.

        Only sets that have every `required` node and no `excluded` one are considered.
        """
        reject_deterministic_nodes(
            self,
            "separators",
            "a set can block a path without lying on it. Ask `independences minimal`",
        )
        x, y = validate_sides(self, x, y)
        return Separators(self, x, y, build_set_constraints(self, x | y, required, excluded, all))

    def explain_by_moral_graph(self, claim: Claim | str) -> Explanation | Evaluation:
        """`explain`, by separation in the moral graph of the ancestors."""
        require_directed(self, "by moral")
        reject_deterministic_nodes(self, "by moral", "the moral graph ignores functions")
        return explain_by_moral_graph(self.explain(claim))

    # Causal questions

    def adjust(
        self,
        exposures: NamesLike | None = None,
        outcomes: NamesLike | None = None,
        *,
        all: bool = False,
        required: NamesLike = (),
        excluded: NamesLike = (),
    ) -> AdjustmentSets:
        """The inclusion-minimal sets that meet the adjustment criterion, or `all`, lazily.

        The defaults are the nodes marked `exposure` and `outcome`. Only sets that have every
        `required` node and no `excluded` one are considered.
        """
        x, y = validate_adjustment_query(self, exposures, outcomes)
        constraints = build_set_constraints(self, x | y, required, excluded, all)
        return AdjustmentSets(AdjustmentProblem(self, x, y), constraints)

    def check_adjustment(
        self,
        exposures: NamesLike | None = None,
        outcomes: NamesLike | None = None,
        *,
        by: NamesLike,
    ) -> AdjustmentCheck:
        """Whether the set `by` meets the adjustment criterion, with the reason if it does not."""
        problem = AdjustmentProblem(self, *validate_adjustment_query(self, exposures, outcomes))
        members = require_observed(self, by)
        return AdjustmentCheck(problem, members, problem.is_valid_set(members))

    def mutilate(self, into: NamesLike = (), out_of: NamesLike = ()) -> MutilatedGraph:
        """The graph without the arcs and `<->` into `into`, and the arcs out of `out_of`."""
        require_oriented(self, "mutilate")
        return MutilatedGraph(self, require_nodes(self, into), require_nodes(self, out_of))

    def ancestral(self, names: NamesLike) -> DAG:
        """The subgraph on these nodes, the selected ones, and their ancestors."""
        require_oriented(self, "ancestral")
        return cast(DAG, build_ancestral_subgraph(self, require_nodes(self, names)))

    def project(self, onto: NamesLike | None = None) -> Projection:
        """The latent projection onto these nodes, by default the observed. Selected nodes stay."""
        require_oriented(self, "project")
        reject_deterministic_nodes(self, "project", "arcs and <-> cannot record its function")
        return Projection(self, self.variable_set if onto is None else require_observed(self, onto))

    # What the graph says about a distribution

    @explain_wrong_arguments
    def markov(self, kind: MarkovKind, order: Iterable[str] | None = None) -> MarkovStatements:
        """The local, ordered or pairwise Markov statements. `order` serves the ordered ones."""
        if kind != "ordered" or self.latent or self.selected:
            advice = (
                ""
                if self.selected
                else ". Ask `markov ordered`" + " after `project`" * bool(self.latent)
            )
            reject_hidden_nodes(self, "markov", f"the statements would have to mention it{advice}")
        require_ordered(order, "order")
        return build_markov_statements(self, kind, None if order is None else to_name_tuple(order))

    def factorise(self) -> Factorisation:
        """The factors of a distribution that follows the graph."""
        reject_selection(self, "factorise", "conditioning on it changes the factors")
        reject_hidden_nodes(
            self, "factorise", "summing it out leaves no product over the other nodes"
        )
        return Factorisation(self)

    @explain_wrong_arguments
    def describe(
        self, node: str | None = None, states: Mapping[str, int] | None = None
    ) -> Description:
        """Facts about the graph or one node. `states` counts each node's values, by default 2."""
        require_nodes(self, () if node is None else node)
        return build_description(self, node, states or {})

    def relatives(self, node: str, relation: str) -> Relatives:
        """The nodes in one `relation` to `node`, such as "parents" or "non-descendants"."""
        require_nodes(self, node)
        return Relatives.from_graph(self, node, relation)

    # Equivalence classes

    def cpdag(self) -> CPDAG:
        """The graph of the Markov equivalence class, with the rule that forces each arc."""
        reject_hidden_nodes(self, "cpdag", _NO_EQUIVALENCE_CLASS_REASON)
        reject_deterministic_nodes(self, "cpdag", _REVERSED_FUNCTION_REASON)
        return CPDAG(self.extension)

    def members(self) -> Members[DAG]:
        """A DAG's equivalence class, or the consistent extensions of any other graph, lazily."""
        pattern = self._get_class_pattern()
        return Members(pattern._iter_extensions(), isinstance(pattern, CPDAG))

    def count_members(self) -> int:
        """The number of `members`, found without listing them."""
        return count_extensions(self._get_class_pattern())

    def compute_class_size(self) -> ClassSize:
        """`count_members`, in words."""
        pattern = self._get_class_pattern()
        return ClassSize(pattern, count_extensions(pattern), isinstance(pattern, CPDAG))

    def _iter_extensions(self) -> Iterator[DAG]:
        fields = self.inherited_fields
        return (DAG.build_unchecked(**fields, arcs=arcs) for arcs in iter_extension_arcs(self))

    def _get_class_pattern(self) -> Graph:
        """The graph whose consistent extensions are the members."""
        reject_hidden_nodes(self, "members", _NO_EQUIVALENCE_CLASS_REASON)
        reject_deterministic_nodes(self, "members", _REVERSED_FUNCTION_REASON)
        return self.cpdag() if self.extension is self else self

    # Between directed and undirected graphs

    def skeleton(self) -> UndirectedGraph:
        """The same links, without their directions."""
        self.require_consistent()
        return UndirectedGraph.build_unchecked(**self.inherited_fields, edges=self.skeleton_edges)

    def moral(self) -> MoralGraph:
        """The skeleton, with an edge between any two nodes that only colliders part."""
        return MoralGraph(self)

    def chordal(self) -> Chordality:
        """Whether each cycle of four or more nodes has a chord, whatever the directions."""
        return Chordality.from_graph(self)

    def triangulate(self) -> Triangulation:
        """A chordal graph from which no added edge can be spared. Arcs are moralised first."""
        return Triangulation(self)

    def orient(self) -> Orientation:
        """The edges directed without making a cycle or a new v-structure."""
        reject_hidden_nodes(self, "orient", _NO_EQUIVALENCE_CLASS_REASON)
        return Orientation(self)


class DAG(Graph):
    """A directed acyclic graph, which stands for the d-separations among its observed nodes.

    A `selected` node is given in every question. A `deterministic` node is a function of its
    parents, which makes separation Geiger, Verma and Pearl's D-separation. `graph_type` declares
    the graph a MAG or a PAG.

    >>> DAG([("A", "C"), ("B", "C")]).separated("A", "B", given=["C"])
    False
    """

    kind = DAG_KIND
    noun = "A DAG"

    @explain_wrong_arguments
    def __init__(
        self,
        arcs: Iterable[Sequence[str]] = (),
        nodes: NamesLike = (),
        bidirected: Iterable[Sequence[str]] = (),
        latent: NamesLike = (),
        *,
        selected: NamesLike = (),
        exposure: NamesLike = (),
        outcome: NamesLike = (),
        deterministic: NamesLike = (),
        graph_type: GraphType | None = None,
    ) -> None:
        marks = {"latent": latent, "selected": selected, "exposure": exposure, "outcome": outcome}
        marks["deterministic"] = deterministic
        self._initialize_fields(nodes, marks, graph_type, arcs=arcs, bidirected=bidirected)
        if graph_type:
            _reject_deterministic_mark(self.deterministic, graph_type)
            vars(self).update(noun=f"A {graph_type.upper()}")
        # Raises for a cycle, and fills the caches that the first query needs.
        _ = self.structure, self.variable_set
        if len(self.nodes) in _NODE_COUNTS_FOR_ROOT_MASKS:
            self._separation.build_root_masks()

    @cached_property
    def structure(self) -> SeparationStructure:
        return build_directed_structure(
            self.nodes, self.arcs, self.bidirected, self.latent, self.selected, self.deterministic
        )

    @property
    def extension(self) -> DAG:
        return self

    @cached_property
    def topological_order(self) -> tuple[str, ...]:
        """The nodes with each after its parents: `nodes` itself, if that is such an order."""
        return tuple(self.filter_declared_nodes(self.structure.order))

    @explain_wrong_arguments
    def parents(self, node: str) -> Names:
        """The nodes with an arc into this one."""
        require_nodes(self, node)
        return frozenset(self.filter_declared_nodes(self.structure.parents[node]))

    @explain_wrong_arguments
    def children(self, node: str) -> Names:
        """The nodes with an arc from this one."""
        require_nodes(self, node)
        return frozenset(self.structure.children[node])

    def ancestors(self, names: NamesLike) -> Names:
        """The nodes with a directed path of at least one arc to any of these."""
        return self._find_strictly_reachable(names, self.structure.parents)

    def descendants(self, names: NamesLike) -> Names:
        """The nodes with a directed path of at least one arc from any of these."""
        return self._find_strictly_reachable(names, self.structure.children)

    def v_structures(self) -> Iterator[tuple[str, str, str]]:
        """Each (a, c, b) with a -> c <- b and no link between a and b."""
        return iter_v_structures(self)

    def _find_strictly_reachable(self, names: NamesLike, adjacency_lists: Adjacency) -> Names:
        successors = [
            successor for node in require_nodes(self, names) for successor in adjacency_lists[node]
        ]
        return frozenset(self.filter_declared_nodes(find_reachable(successors, adjacency_lists)))


class UndirectedGraph(Graph):
    """An undirected graph, in which a path is blocked by any given node on it.

    >>> UndirectedGraph([("A", "B"), ("B", "C")]).separated("A", "C", given="B")
    True
    """

    kind = UNDIRECTED_KIND
    noun = "An undirected graph"

    @explain_wrong_arguments
    def __init__(
        self,
        edges: Iterable[Sequence[str]] = (),
        nodes: NamesLike = (),
        latent: NamesLike = (),
        *,
        selected: NamesLike = (),
        exposure: NamesLike = (),
        outcome: NamesLike = (),
        graph_type: GraphType | None = None,
    ) -> None:
        marks = {"latent": latent, "selected": selected, "exposure": exposure, "outcome": outcome}
        self._initialize_fields(nodes, marks, graph_type, edges=edges)

    @cached_property
    def structure(self) -> SeparationStructure:
        childless = dict.fromkeys(self.nodes, ())
        return SeparationStructure(
            self.adjacent, childless, self.nodes, self.latent, False, self.selected
        )

    @cached_property
    def extension(self) -> DAG:
        chordality = self.chordal()
        if chordality.cycle:
            cycle = format_cycle(chordality.cycle, "--")
            raise InputError(
                "No DAG has the separations of this graph, which is not chordal: directing "
                f"{cycle} makes a cycle or a v-structure. Use `triangulate` first."
            )
        return self.orient_by_order(chordality.order[::-1])

    @explain_wrong_arguments
    def neighbours(self, node: str) -> Names:
        """The nodes that share an edge with this one."""
        require_nodes(self, node)
        return frozenset(self.adjacent[node])

    def cliques(self) -> tuple[Names, ...]:
        """The maximal sets of nodes that are all neighbours, in the order of their names."""
        return find_maximal_cliques(self)


class PDAG(Graph):
    """A graph with arcs and edges, which stands for its consistent extensions.

    Those direct each edge without making a cycle or a new v-structure. They are all Markov
    equivalent, so any one decides separation. A question about a graph with none is an error.

    >>> PDAG(arcs=[("A", "B")], edges=[("B", "C")]).count_members()
    1
    """

    kind = PDAG_KIND
    noun = "A partly directed graph"

    @explain_wrong_arguments
    def __init__(
        self,
        arcs: Iterable[Sequence[str]] = (),
        edges: Iterable[Sequence[str]] = (),
        nodes: NamesLike = (),
        latent: NamesLike = (),
        *,
        selected: NamesLike = (),
        exposure: NamesLike = (),
        outcome: NamesLike = (),
        graph_type: GraphType | None = None,
    ) -> None:
        marks = {"latent": latent, "selected": selected, "exposure": exposure, "outcome": outcome}
        self._initialize_fields(nodes, marks, graph_type, arcs=arcs, edges=edges)
        sort_topologically(build_adjacency(self.nodes, reverse_pairs(self.arcs)))
        if duplicates := set(self.arcs).intersection(symmetrize_pairs(self.edges)):
            a, b = map(quote_name, min(duplicates))
            raise InputError(f"The graph has both {a} -> {b} and {a} -- {b}. Keep one of them.")

    @property
    def structure(self) -> SeparationStructure:
        return self.extension.structure

    @cached_property
    def extension(self) -> DAG:
        return self.orient_by_order(
            OrientationState(self.nodes, self.arcs, self.edges).find_extension_order()
        )


class CPDAG(PDAG):
    """The graph of a DAG's Markov equivalence class: an arc is in every member, an edge varies."""

    noun = "A CPDAG"

    def __init__(self, dag: DAG) -> None:
        arcs, edges = find_compelled_arcs(dag)
        vars(self).update(dag.inherited_fields, arcs=arcs, edges=edges, extension=dag)

    @cached_property
    def reasons(self) -> Mapping[Pair, OrientationReason]:
        """The rule that forces each arc, listed after the arcs that it depends on."""
        return compute_orientation_reasons(self)

    def get_evidence(self) -> Mapping[str, object]:
        return {"forced": serialize_reasons(self.reasons)}

    def document(self) -> Document:
        return describe_cpdag(self, self.reasons)


class MoralGraph(UndirectedGraph):
    """A moral graph. `added` maps each new edge to the colliders that require it."""

    noun = "A moral graph"
    added: Mapping[Pair, tuple[str, ...]]

    def __init__(self, source: Graph) -> None:
        added = find_moral_edges(source)
        edges = (*source.skeleton_edges, *added)
        vars(self).update(source.inherited_fields, edges=edges, added=added)

    def get_evidence(self) -> Mapping[str, object]:
        return {"added": [{"edge": edge, "colliders": nodes} for edge, nodes in self.added.items()]}

    def document(self) -> Document:
        return describe_moral_graph(self, self.added)


class Triangulation(UndirectedGraph, OpenEnded):
    """A minimal triangulation of `base`, which is the moral graph of the source."""

    noun = "A chordal graph"
    base: UndirectedGraph
    added: tuple[Pair, ...]
    moralised: bool

    def __init__(self, source: Graph) -> None:
        base = source.moral()
        added = () if is_chordal(base.adjacent) else tuple(compute_minimal_fill_in(base.adjacent))
        vars(self).update(base.inherited_fields, edges=base.edges + added)
        vars(self).update(base=base, added=added, moralised=bool(base.added))

    @cached_property
    def squares(self) -> Mapping[Pair, tuple[str, ...] | None]:
        """For each added edge, a cycle of four nodes of which it is the only chord."""
        return dict(iter_chorded_squares(self.adjacent, self.added))

    def get_evidence(self) -> Mapping[str, object]:
        return {"added": [{"edge": edge, "cycle": cycle} for edge, cycle in self.squares.items()]}

    def document(self) -> Document:
        return describe_triangulation(self, self.added, self.moralised)

    def find_violation(self, proposed: Graph) -> Document | None:
        return find_triangulation_violation(self.base, proposed)


class Orientation(DAG, OpenEnded):
    """A consistent extension of `source`."""

    source: Graph

    def __init__(self, source: Graph) -> None:
        vars(self).update(source.inherited_fields, arcs=source.extension.arcs, source=source)
        vars(self).update(deterministic=source.deterministic)

    @cached_property
    def reasons(self) -> Mapping[Pair, OrientationReason | None]:
        """For each former edge, the rule that forces its direction; None for a free choice."""
        return explain_extension(self.source, self)

    def get_evidence(self) -> Mapping[str, object]:
        return serialize_orientation(self.reasons)

    def document(self) -> Document:
        return describe_orientation(self, self.reasons)

    def find_violation(self, proposed: Graph) -> Document | None:
        return find_extension_violation(self.source, proposed)


class MutilatedGraph(DAG):
    """`source` after interventions on `into`, and without the effects of `out_of`."""

    source: Graph

    def __init__(self, source: Graph, into: Names, out_of: Names) -> None:
        vars(self).update(compute_mutilated_fields(source, into, out_of), source=source)

    def describe_changes(self) -> Document:
        """Return the links in which this graph differs from `source`."""
        return describe_mutilation(self.source, self)

    def get_evidence(self) -> Mapping[str, object]:
        links = list_missing_links(self.source, self)
        return {"removed": [[link.nodes[0], *link.arrows, link.nodes[1]] for link in links]}

    def document(self) -> Document:
        return [*super().document(), *self.describe_changes()]


class Projection(DAG):
    """A latent projection, which has the separations of its source among its own nodes."""

    noun = "A latent projection"
    added: ProjectedLinks

    def __init__(self, source: Graph, onto: Names) -> None:
        added = find_projected_links(source, retained := onto | source.selected)
        fields = restrict_fields(source, retained)
        fields["arcs"] += tuple(added.arcs)
        fields["bidirected"] += tuple(added.bidirected)
        vars(self).update(fields, added=added)

    def document(self) -> Document:
        return describe_projection(self, self.added)


_CLASS_BY_KEYWORD: frozendict[str, type[Graph]] = frozendict(
    {cls.kind.keyword: cls for cls in (DAG, UndirectedGraph, PDAG)}
)


def build_graph(
    kind: GraphKind,
    nodes: NamesLike = (),
    *,
    arcs: Iterable[Sequence[str]] = (),
    edges: Iterable[Sequence[str]] = (),
    bidirected: Iterable[Sequence[str]] = (),
    graph_type: GraphType | None = None,
    positions: Mapping[str, Position] | None = None,
    **marks: NamesLike,
) -> Graph:
    """Return a validated graph of `kind`. Raises `InputError` for a link that `kind` lacks."""
    arguments: dict[str, Any] = {"nodes": nodes, "graph_type": graph_type, **marks}
    if kind is not DAG_KIND:
        _reject_deterministic_mark(arguments.pop("deterministic", ()), kind.keyword)
    for (link_type, arrow), pairs in zip(
        ARROW_BY_LINK_TYPE.items(), (arcs, edges, bidirected), strict=True
    ):
        if link_type in kind.link_types:
            arguments[link_type] = pairs
        elif pair := next(iter(pairs), None):
            link = f" {arrow} ".join(map(quote_name, pair))
            raise InputError(f"A graph of kind `{kind.keyword}` cannot have the link {link}.")
    graph = _CLASS_BY_KEYWORD[kind.keyword](**arguments)
    return graph.with_positions(positions) if positions else graph


def _reject_deterministic_mark(nodes: NamesLike, keyword: str) -> None:
    """Raise `InputError` for any of `nodes`, since a graph of kind `keyword` has no parent sets."""
    if names := to_name_tuple(nodes):
        raise InputError(
            f"{quote_name(names[0])} is deterministic, a function of its parents, but a "
            f"`{keyword}` does not specify the parents. Use a `dag`."
        )

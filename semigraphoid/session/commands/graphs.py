"""Graphs"""

from semigraphoid.answers.answer import Answer
from semigraphoid.answers.listing import Listing
from semigraphoid.core.errors import InputError
from semigraphoid.core.names import quote_name
from semigraphoid.core.statement import Statement
from semigraphoid.model import Model
from semigraphoid.notation.syntax_tree import Written, WrittenNames
from semigraphoid.session.context import Context
from semigraphoid.session.registry import command
from semigraphoid.session.statements import resolve_claim, resolve_names, resolve_variable_name
lazy from semigraphoid.distributions.model.distribution import DiscreteDistribution
lazy from semigraphoid.graphs.model import Graph
lazy from semigraphoid.graphs.results.markov import MarkovKind

_EXAMPLE_DAG = "dag G { A -> C <- B; C -> D; A -> E -> B }\n"
_EXAMPLE_COLLIDER = "dag G { A -> B -> C <- D; C -> E }\n"
_EXAMPLE_CONFOUNDED = "dag G { X <- Z -> W -> Y; X -> M -> Y }\n"
_EXAMPLE_CYCLE = "graph U { A -- B -- C -- D -- A }\n"


@command("paths", "paths A, B [given C, …] in G", _EXAMPLE_DAG + "paths A, B given D in G")
def handle_paths(
    context: Context, x: WrittenNames, y: WrittenNames, given: WrittenNames | None, name: str | None
) -> Answer:
    """List the simple paths between two nodes or sets, each open, or blocked where and why."""
    graph = _get_separation_graph(context, name)
    return graph.paths(*(resolve_names(context, part, graph) for part in (x, y, given)))


@command(
    "blocked", "blocked A, B, C, … by {B, …} in G", _EXAMPLE_DAG + "blocked A, C, B by {D} in G"
)
def handle_blocked(
    context: Context, path: WrittenNames, by: WrittenNames, name: str | None
) -> Answer:
    """Whether a set blocks one path. An end of the path in the set blocks it."""
    graph = _get_separation_graph(context, name)
    return graph.blocked(resolve_names(context, path, graph), resolve_names(context, by, graph))


@command("ball", "ball A [given C, …] in G", _EXAMPLE_DAG + "ball A given E in G")
def handle_ball(
    context: Context, start: WrittenNames, given: WrittenNames | None, name: str | None
) -> Answer:
    """The nodes outside the condition that a Bayes ball reaches, and where it is stopped."""
    graph = _get_separation_graph(context, name)
    return graph.ball(resolve_names(context, start, graph), resolve_names(context, given, graph))


@command(
    "separators",
    "separators [all] A, B [with {C}] [without {D}] in G",
    _EXAMPLE_DAG + "separators A, B in G\nseparators all A, D without {B} in G",
)
def handle_separators(
    context: Context,
    all_keyword: str | None,
    x: WrittenNames,
    y: WrittenNames,
    required: WrittenNames | None,
    excluded: WrittenNames | None,
    name: str | None,
) -> Answer:
    """List the inclusion-minimal sets that separate two nodes, or two sets in braces.

    `with` and `without` name nodes that a set must have and must lack; the listed sets are minimal
    among those that do. `all` lists every such set.
    """
    graph = _get_separation_graph(context, name)
    return graph.separators(
        resolve_names(context, x, graph),
        resolve_names(context, y, graph),
        all=bool(all_keyword),
        required=resolve_names(context, required, graph),
        excluded=resolve_names(context, excluded, graph),
    )


@command(
    "holds_by_moral", "holds S in G by moral", _EXAMPLE_COLLIDER + "holds A ⊥ D | C in G by moral"
)
def handle_holds_by_moral(context: Context, written: Written, name: str | None) -> Answer:
    """Decide a separation in three steps: keep the ancestors, moralise, and delete the given nodes.

    `draw` puts the three graphs side by side.
    """
    graph = _get_separation_graph(context, context.models.resolve_subscripts(written, name))
    return graph.explain_by_moral_graph(resolve_claim(context, written, graph))


@command(
    "adjust",
    "adjust [all] [X -> Y] [with {A}] [without {B}] in G",
    _EXAMPLE_CONFOUNDED + "adjust X -> Y in G\nadjust all X -> Y without {Z} in G",
)
def handle_adjust(
    context: Context,
    all_keyword: str | None,
    exposures: WrittenNames | None,
    outcomes: WrittenNames | None,
    required: WrittenNames | None,
    excluded: WrittenNames | None,
    name: str | None,
) -> Answer:
    """List the inclusion-minimal sets that meet the adjustment criterion. Sets go in braces.

    Without `X -> Y`, the nodes marked `[exposure]` and `[outcome]` are used. `all`, `with` and
    `without` are as for `separators`. In a partly directed graph or a MAG, a set must be valid in
    every DAG that the graph stands for. Under selection, it must give the effect in the whole
    population from the selected units alone.
    """
    graph = _get_separation_graph(context, name)
    return graph.adjust(
        _resolve_optional_names(context, exposures, graph),
        _resolve_optional_names(context, outcomes, graph),
        all=bool(all_keyword),
        required=resolve_names(context, required, graph),
        excluded=resolve_names(context, excluded, graph),
    )


@command(
    "adjust_by",
    "adjust [X -> Y] by {A, B} in G",
    _EXAMPLE_CONFOUNDED + "adjust X -> Y by {Z, M} in G",
)
def handle_adjust_by(
    context: Context,
    exposures: WrittenNames | None,
    outcomes: WrittenNames | None,
    members: WrittenNames,
    name: str | None,
) -> Answer:
    """Whether a set meets the adjustment criterion; if not, the forbidden node or the open path."""
    graph = _get_separation_graph(context, name)
    return graph.check_adjustment(
        _resolve_optional_names(context, exposures, graph),
        _resolve_optional_names(context, outcomes, graph),
        by=resolve_names(context, members, graph),
    )


@command(
    "mutilate",
    "mutilate G [into X, …] [out of Z, …]",
    _EXAMPLE_CONFOUNDED + "mutilate G into X\nholds (Y ⊥ X | Z)_{G_{\\underline{X}}}",
)
def handle_mutilate(
    context: Context, name: str, into: WrittenNames | None, out_of: WrittenNames | None
) -> Answer:
    r"""Remove the arcs and `<->` into the first nodes, and the arcs out of the second.

    The result can also be written `G_{\overline{X}\underline{Z}}`, as a subscript or after `in`.
    """
    graph = context.models.get_graph(name)
    return graph.mutilate(*(resolve_names(context, part, graph) for part in (into, out_of)))


@command("ancestral", "ancestral A, B, … in G", _EXAMPLE_COLLIDER + "ancestral B, D in G")
def handle_ancestral(context: Context, names: WrittenNames, name: str | None) -> Answer:
    """The subgraph on these nodes, the selected ones, and their ancestors."""
    graph = context.models.get_graph(name)
    return graph.ancestral(resolve_names(context, names, graph))


@command("project", "project G [onto A, B, …]", _EXAMPLE_CONFOUNDED + "project G onto X, Y")
def handle_project(context: Context, name: str, onto: WrittenNames | None) -> Answer:
    """The latent projection onto these nodes, by default the observed ones.

    A directed path through other nodes becomes an arc, and a common cause among them `<->`.
    """
    graph = context.models.get_graph(name)
    return graph.project(_resolve_optional_names(context, onto, graph))


@command(
    "markov",
    "markov local|ordered|pairwise in G [order A, B, …]",
    _EXAMPLE_COLLIDER + "markov local in G",
)
def handle_markov(
    context: Context, kind: MarkovKind, name: str | None, order: WrittenNames | None
) -> Listing[Statement]:
    """List the Markov statements of a graph. With `<->`, only the ordered ones are defined."""
    graph = context.models.get_graph(name)
    return graph.markov(kind, resolve_names(context, order, graph) if order else None)


@command("describe", "describe [A in] G", _EXAMPLE_COLLIDER + "describe G\ndescribe C in G")
def handle_describe(context: Context, node: str | None, name: str) -> Answer:
    """The relatives of a node, or a graph's v-structures, cliques, order and parameter count."""
    model = context.models.get_model(name)
    states = model.states if isinstance(model, DiscreteDistribution) else {}
    return context.models.get_graph(name).describe(
        node and resolve_variable_name(node, model),
        {key: len(values) for key, values in states.items()},
    )


@command("cpdag", "cpdag G", _EXAMPLE_COLLIDER + "cpdag G")
def handle_cpdag(context: Context, name: str) -> Answer:
    """The graph of a DAG's Markov equivalence class, with the rule that forces each arc."""
    return context.models.get_graph(name).cpdag()


@command("members", "members G", _EXAMPLE_COLLIDER + "members G")
def handle_members(context: Context, name: str) -> Answer:
    """List the DAGs of the equivalence class."""
    return context.models.get_graph(name).members()


@command("count_members", "count members G", _EXAMPLE_COLLIDER + "count members G")
def handle_count_members(context: Context, name: str) -> Answer:
    """Count the DAGs of the equivalence class, without listing them."""
    return context.models.get_graph(name).compute_class_size()


@command("moral", "moral G", _EXAMPLE_COLLIDER + "moral G")
def handle_moral(context: Context, name: str) -> Answer:
    """Join the parents of each node, and drop the directions."""
    return context.models.get_graph(name).moral()


@command("skeleton", "skeleton G", _EXAMPLE_COLLIDER + "skeleton G")
def handle_skeleton(context: Context, name: str) -> Answer:
    """Drop the directions."""
    return context.models.get_graph(name).skeleton()


@command("chordal", "chordal G", _EXAMPLE_CYCLE + "chordal U")
def handle_chordal(context: Context, name: str) -> Answer:
    """Whether every long cycle has a chord, with an elimination order or a cycle without one."""
    return context.models.get_graph(name).chordal()


@command("triangulate", "triangulate G", _EXAMPLE_CYCLE + "triangulate U")
def handle_triangulate(context: Context, name: str) -> Answer:
    """Add edges, none of them needless, until the graph is chordal."""
    return context.models.get_graph(name).triangulate()


@command("orient", "orient G", _EXAMPLE_CYCLE + "let T = triangulate U\norient T")
def handle_orient(context: Context, name: str) -> Answer:
    """Direct the undirected edges without making a cycle or a new v-structure."""
    return context.models.get_graph(name).orient()


def _resolve_optional_names(
    context: Context, written: WrittenNames | None, model: Model
) -> tuple[str, ...] | None:
    return None if written is None else resolve_names(context, written, model)


def _get_separation_graph(context: Context, name: str | None) -> Graph:
    """Return the graph `name`, unless it comes from a matrix and lacks an independence of it."""
    graph, name = context.models.get_graph(name), context.models.resolve_name(name) or ""
    if (model := context.models.find_matrix_model(name)) is None:
        return graph
    name, (statement, is_exhaustive) = quote_name(name), model.faithfulness_check
    subject = (
        f"{name} is given by a matrix, and the DAG that regresses each variable on the earlier ones"
    )
    if statement is not None:
        raise InputError(
            f"{subject} lacks its independence {statement}. Ask `independences minimal in {name}`, "
            f"or ask a graph: `let G = find minimal imap undirected for {name}`, or "
            f"`dag G = {name}` for that DAG."
        )
    if not is_exhaustive:
        context.add_note(f"{subject} gives this answer. The matrix may have more independences.")
    return graph

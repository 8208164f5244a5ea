"""Models"""

from semigraphoid.answers.answer import Answer
from semigraphoid.answers.listing import Listing
from semigraphoid.core.errors import InputError
from semigraphoid.core.event import Event
from semigraphoid.core.expression import Expression
from semigraphoid.core.names import quote_name
from semigraphoid.document import ItemList, Name
from semigraphoid.language.command import (
    Command,
    GraphBlock,
    WrittenFactor,
    WrittenMatrix,
    WrittenTable,
)
from semigraphoid.model import Model
from semigraphoid.notation.name_resolution import NameResolver
from semigraphoid.notation.syntax_tree import Compound, Factor, Written
from semigraphoid.session.context import Context
from semigraphoid.session.overview import format_summary, iter_overview_blocks
from semigraphoid.session.registry import command
from semigraphoid.session.state import Definition
from semigraphoid.session.statements import format_echo, is_order_dependent, resolve_statements
lazy from semigraphoid.distributions.linear.moments import MatrixKind
lazy from semigraphoid.distributions.model.gaussian import Gaussian
lazy from semigraphoid.distributions.model.network import Network
lazy from semigraphoid.distributions.model.table import Table
lazy from semigraphoid.distributions.results.conditional_table import ConditionalTable
lazy from semigraphoid.graphs.kinds import DAG_KIND, PDAG_KIND, UNDIRECTED_KIND, GraphKind
lazy from semigraphoid.graphs.model import DAG
lazy from semigraphoid.reasoning.model import Relation
lazy from semigraphoid.session.graph_blocks import build_block_graph, reject_variant_names
lazy from semigraphoid.session.graph_products import build_directed_block, build_undirected_block
lazy from semigraphoid.session.rule_descriptions import describe_rules
lazy from semigraphoid.session.views import build_view


@command("relation", "relation R { S; S; … }", "relation R { A ⊥ B; A ⊥ C | B }\nholds A ⊥ C in R")
def handle_relation(context: Context, name: str, statements: tuple[Written, ...]) -> None:
    """Name a list of statements. It stands for its closure under the axioms in force."""
    state = context.state
    names = state.names if state.is_declared else {}
    if not statements:
        _define_model(context, Definition(name, Relation(variables=names)))
        return
    reading = resolve_statements(
        context,
        Compound("and", statements),
        NameResolver(state.notation, names, state.is_declared),
        is_assumed=True,
    )
    facts = reading.extract_facts()
    variables = set(names).union(*(fact.variables for fact in facts))
    _define_model(context, Definition(name, Relation(facts, variables=variables)))
    if is_order_dependent(reading):
        context.messages.append(ItemList([format_echo(fact, reading) for fact in facts]))


@command(
    "dag",
    "dag [G] { A -> B <- C; B -> {D, E}; F; A <-> F; U [latent] }",
    "dag G { A -> C <- B; C -> {D, E} }",
)
def handle_dag(context: Context, name: str | None, block: GraphBlock) -> None:
    """Define a directed acyclic graph. `A <-> B` stands for a hidden common cause.

    A node can be marked `[latent]`, `[selected]` (given in every question), `[deterministic]` (a
    function of its parents), `[exposure]` or `[outcome]`.
    The entry `type="mag"` or `type="pag"` declares an ancestral graph.
    """
    _define_graph(context, name, DAG_KIND, block)


@command("dag_of_model", "dag G = N", "gaussian N (X, Y) { Y = 0*X }\ndag G = N\nholds X ⊥ Y in G")
def handle_dag_of_model(context: Context, name: str, source: str) -> None:
    """Name the graph of a network, without its numbers."""
    source_graph = context.models.get_graph(source)
    if not isinstance(source_graph, DAG):
        raise InputError(
            f"`dag` needs a network or a DAG, and {quote_name(source)} is "
            f"{format_summary(source_graph)}."
        )
    _define_model(context, Definition(name, source_graph))


@command("graph", "graph [U] { A -- B -- C; D }", "graph U { A -- B -- C -- D -- A }")
def handle_graph(context: Context, name: str | None, block: GraphBlock) -> None:
    """Define an undirected graph."""
    _define_graph(context, name, UNDIRECTED_KIND, block)


@command("dag_of_product", "dag G = P(A) P(B | A) …", "dag G = P(A) P(B) P(C | A, B)\nshow G")
def handle_dag_of_product(context: Context, name: str, factors: tuple[Factor, ...]) -> None:
    """Define the DAG of a factorisation: the parents of each variable are its condition."""
    _define_graph(context, name, DAG_KIND, build_directed_block(factors, context.state.reader))


@command("graph_of_product", "graph U = φ(A, B) φ(B, C) …", "graph U = f(A, B, C) g(C, D)\nshow U")
def handle_graph_of_product(context: Context, name: str, factors: tuple[Factor, ...]) -> None:
    """Define the undirected graph that joins the variables of each factor."""
    block = build_undirected_block(factors, context.state.reader)
    _define_graph(context, name, UNDIRECTED_KIND, block)


@command("pdag", "pdag [C] { A -> B -- D }", "pdag C { A -> C <- B; C -- D }\nmembers C")
def handle_pdag(context: Context, name: str | None, block: GraphBlock) -> None:
    """Define a partly directed graph, which stands for the DAGs that extend it consistently."""
    _define_graph(context, name, PDAG_KIND, block)


@command(
    "table",
    "table T (A, B, …) { VALUE VALUE …: ENTRY; … }",
    "table T (A, B) { 0 0: 1/2; 0 1: 0.25; 1 1: 1/4 }\nholds A ⊥ B in T",
)
def handle_table(context: Context, name: str, written: WrittenTable) -> None:
    """Define a joint distribution. Missing rows are zero.

    Entries that are all whole numbers are counts. Others are exact, may hold symbols, and sum to 1.
    Values that differ only in case, such as `"no"` and `"No"`, need quotes.
    """
    _define_model(context, Definition(name, Table(*written)))


@command(
    "network",
    "network N { P(A) { VALUE: ENTRY; … }; P(B | A) { VALUE | VALUE: ENTRY; … } }",
    "network N {\n  P(A) { 0: 0.7; 1: 0.3 }\n"
    "  P(B | A) { 0 | 0: 0.9; 1 | 0: 0.1; 0 | 1: 0.2; 1 | 1: 0.8 }\n}",
)
def handle_network(context: Context, name: str, factors: tuple[WrittenFactor, ...]) -> None:
    """Define a discrete network by one conditional table for each variable.

    Of a variable with two values, one row for each condition suffices: the other is its complement.
    """
    _define_model(context, Definition(name, Network.written(factors)))


@command(
    "gaussian",
    "gaussian N (X, Y, …) { Y = 2 + a*X + noise(var=s); … }",
    "gaussian N (X, Z, Y) { Z = b*X; Y = a*X + c*Z }",
)
def handle_gaussian(
    context: Context,
    name: str,
    variables: tuple[str, ...],
    equations: tuple[tuple[str, Expression], ...],
) -> None:
    """Define a linear Gaussian network. A name that is not listed is a symbol.

    Each variable has noise of variance 1, unless `noise(var=…)` or `noise(sd=…)` says otherwise.
    A term with a symbol and no variable, such as an intercept `b`, needs an explicit `noise(…)`.
    """
    _define_model(context, Definition(name, Gaussian.written(variables, equations)))


@command(
    "gaussian_of_matrix",
    "gaussian N (X, Y, …) covariance|precision { ROW; ROW; … }",
    "gaussian N (X, Y, Z) precision { 2 -1 0; -1 2 -1; 0 -1 2 }\nholds X ⊥ Z | Y in N",
)
def handle_gaussian_of_matrix(
    context: Context,
    name: str,
    variables: tuple[str, ...],
    kind: MatrixKind,
    rows: tuple[tuple[str, ...], ...],
) -> None:
    """Define a Gaussian with mean zero by a symmetric, positive definite matrix.

    Entries are exact and may hold symbols. The lower triangle suffices. The network regresses each
    variable on those listed before it, so its arcs have no causal meaning.
    """
    model = Gaussian.from_matrix(variables, rows, kind)
    matrix = WrittenMatrix(kind, variables, rows)
    _define_model(context, Definition(name, model, matrix=matrix))


@command("let", "let H = COMMAND", "dag G { A -> C <- B }\nlet H = moral G")
def handle_let(context: Context, name: str, question: Command) -> None:
    """Name the graph, the marginal table or the fitted network that a command answers with."""
    if not name:
        raise InputError("The name of a model cannot be empty.")
    result: object = context.run_command(question)
    if question.name == "find" and isinstance(result, Listing):
        if len(graphs := result[:2]) != 1:
            graph_count_text = "several graphs" if graphs else "no graph"
            raise InputError(
                f"`let` needs one graph, and `{question.text}` finds {graph_count_text}."
            )
        result = graphs[0]
    if question.name == "distribution" and isinstance(result, ConditionalTable):
        if result.given or any(isinstance(value, float) for value in result.rows.values()):
            raise InputError(
                f"`let` needs one table of exact numbers, and `{question.text}` gives "
                + ("one for each value of its condition." if result.given else "rounded ones.")
            )
        result = Table(result.variables, result.rows)
    if not isinstance(result, Model):
        raise InputError(f"`let` needs a graph or a network, and `{question.text}` gives neither.")
    notes = tuple(report.list_decisions()) if (report := getattr(result, "report", None)) else ()
    _define_model(context, Definition(name, result, notes=notes, is_computed=True))
    if notes:
        context.messages.append(ItemList(notes))


@command(
    "let_given",
    "let Q = T given EVENT",
    "table T (A, B) { 0 0: 1; 0 1: 1; 1 1: 2 }\nlet Q = T given B = 1",
)
def handle_let_given(context: Context, name: str, source: str, event: Event) -> None:
    """Name a distribution conditioned on an event."""
    conditioned = context.models.get_distribution(source).given(event)
    _define_model(context, Definition(name, conditioned, is_computed=True))


@command("show", "show [M | rules]", "assume A ⊥ B\ndag G { A -> C <- B }\nshow\nshow G")
def handle_show(context: Context, name: str | None) -> Answer | None:
    """Show a model or data. Without a name, list the assumptions, the axioms and the models.

    `show rules` states each rule in force.
    """
    if name is None:
        context.messages += iter_overview_blocks(context.state, context.settings.limit)
        return None
    if name.casefold() == "rules" and name not in context.state.definitions:
        axioms = context.state.assumptions.axioms
        context.add_message(f"In force: {axioms.phrase}.")
        context.messages += describe_rules(axioms.sorted_rules)
        return None
    return build_view(context.models.get_value(name))


def _define_graph(context: Context, name: str | None, kind: GraphKind, block: GraphBlock) -> None:
    reject_variant_names(block, context.state.names)
    _define_model(context, Definition(name or "G", build_block_graph(kind, block)))


def _define_model(context: Context, definition: Definition) -> None:
    context.define_model(definition)
    context.add_message(Name(definition.name), f" is {format_summary(definition.value)}.")

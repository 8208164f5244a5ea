"""Reasoning"""

from semigraphoid.answers.answer import Answer
from semigraphoid.core.claim import collect_claim_variables
from semigraphoid.notation.syntax_tree import Written
from semigraphoid.session.context import Context
from semigraphoid.session.registry import command
from semigraphoid.session.state import is_relation
from semigraphoid.session.statements import resolve_claim, resolve_question, resolve_variable_name
lazy from semigraphoid.model.results.listings import ListingKind
lazy from semigraphoid.reasoning.results.judgement import Judgement
lazy from semigraphoid.reasoning.verdict import Verdict


@command(
    "prove",
    "prove S | not S | S or S | S and S | if S and S then S | S iff S [for CLASS] [by definition]",
    "prove if I(X, Z, Y) and I(X ∪ Z, Y, W) then I(X, Z, W)",
    handles_limit_error=True,
)
def handle_prove(
    context: Context,
    written: Written,
    model_class: str | None = None,
    by_definition: str | None = None,
) -> Judgement:
    """Judge a claim by the assumptions, and show the evidence.

    It is derivable by the axioms, valid beyond them, or refuted by a distribution. If it is
    underivable, its truth stays open; if it is unknown, a limit was reached.

    `for positive`, `binary`, `gaussian`, `undirected` or `dag` asks about that class alone. A
    Gaussian counterexample is a covariance matrix, and one for graphs has the fewest links.

    `by definition` writes each step of a derivation as a calculation in P(…).
    """
    relation = context.models.get_premises(written).select_class(model_class)
    claim = resolve_claim(context, written)
    if context.limit_error:
        judgement = Judgement.from_limit_error(relation, claim, context.limit_error)
    else:
        judgement = relation.prove_verbatim(claim, context.backend, bool(by_definition))
    context.reached_limit = any(
        part.verdict == Verdict.UNKNOWN for part in (judgement, *judgement.parts)
    )
    return judgement


@command("ask", "S? [in M]", "assume A ⊥ B, C\nA ⊥ B | C?", handles_limit_error=True)
def handle_ask(context: Context, written: Written, name: str | None) -> Answer:
    """Short for `prove S`, and with a model or after `use` for `holds S in M`."""
    if not (context.models.resolve_subscripts(written, name) or context.models.resolve_name(None)):
        return handle_prove(context, written)
    if context.limit_error:
        raise context.limit_error
    return handle_holds(context, written, name)


@command("holds", "holds S [in M]", "dag G { A -> C <- B }\nholds A ⊥ B | C in G")
def handle_holds(context: Context, written: Written, name: str | None) -> Answer:
    """Whether a statement holds in a model, with a proof, an open path or the cell that fails."""
    name = context.models.resolve_name(context.models.resolve_subscripts(written, name))
    model = context.models.get_model(name)
    is_named = context.models.is_model_name(name)
    functions, claim = resolve_question(context, written, model if is_named else None)
    if functions and is_relation(model):
        model = model.assuming(functions)
    return model.extend_variables(collect_claim_variables(claim)).explain(claim)


@command("closure", "closure [symmetric] [in R]", "assume A ⊥ B, C\nclosure")
def handle_closure(context: Context, symmetric: str | None, name: str | None) -> Answer:
    """List all that the axioms derive from the assumptions, one of each symmetric pair or both."""
    return context.models.get_relation(name).closure(bool(symmetric))


@command(
    "independences",
    "independences [elementary|minimal] [in M] [symmetric]",
    "dag G { A -> B -> C -> D }\nindependences minimal in G",
)
def handle_independences(
    context: Context, kind: ListingKind | None, name: str | None, symmetric: str | None
) -> Answer:
    """List the statements of a model.

    `elementary` keeps those between two single variables, and `minimal` gives each pair of
    variables with each of its inclusion-minimal conditions.
    """
    return context.models.get_model(context.models.resolve_name(name)).independences(
        kind or "all", symmetric=bool(symmetric)
    )


@command("count", "count [in M]", "assume A ⊥ B, C\ncount")
def handle_count(context: Context, name: str | None) -> Answer:
    """Count the elementary statements of a model, up to symmetry, without listing them."""
    return context.models.get_model(context.models.resolve_name(name)).count_statements()


@command("count_relations", "count relations", "variables A, B, C\ncount relations")
def handle_count_relations(context: Context) -> Answer:
    """Count the relations on the variables that satisfy the axioms and the assumptions."""
    return context.models.get_relation(None).count_relations()


@command("basis", "basis [in R]", "assume A ⊥ B, C and A ⊥ B\nbasis")
def handle_basis(context: Context, name: str | None) -> Answer:
    """Keep assumptions that generate the same closure, and say why each other one is redundant."""
    return context.models.get_relation(name).basis()


@command("closed", "closed [in R]", "assume A ⊥ B\nclosed")
def handle_closed(context: Context, name: str | None) -> Answer:
    """Whether the assumptions as typed are closed under the axioms, and what is missing."""
    return context.models.get_relation(name).closed(context.settings.limit)


@command("consistent", "consistent [in R]", "assume A ⊥ B, C and not A ⊥ B\nconsistent")
def handle_consistent(context: Context, name: str | None) -> Answer:
    """Whether no assumed dependence has its opposite derivable or, on few variables, valid."""
    return context.models.get_relation(name).consistent()


@command("blanket", "blanket A [in M]", "dag G { A -> C <- B; C -> D }\nblanket A in G")
def handle_blanket(context: Context, variable: str, name: str | None) -> Answer:
    """A minimal set that shields a variable from all others, with the role of each member."""
    model = context.models.get_model(context.models.resolve_name(name))
    return model.blanket(resolve_variable_name(variable, model))

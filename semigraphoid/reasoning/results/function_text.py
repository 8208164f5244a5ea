"""The sentences that say how an answer depends on functions of variables."""

from collections.abc import Iterator, Sequence

from semigraphoid.core.names import sort_names
from semigraphoid.core.statement import Statement
from semigraphoid.document import Block, Grid, Note, Paragraph, join_names
from semigraphoid.kernel.functions import list_function_consequences
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.model_classes import ModelClass
lazy from semigraphoid.kernel.entropy import Identity


def describe_class_consequence(
    functions: Sequence[Statement], model_class: ModelClass
) -> list[Block]:
    """Return a note on what `functions` imply for the members of `model_class`, if anything."""
    names = sort_names({name for function in functions for name in function.x})
    if names and not model_class.has_tables:
        return [Note("questions will be refused. ", explain_missing_functions(model_class))]
    if names and model_class.has_full_support:
        reason = "in a strictly positive distribution every combination of values occurs, so "
        verb = " is" if len(names) == 1 else " are"
        return [Note(reason, "a function has one value: ", join_names(names), verb, " constant.")]
    return []


def explain_missing_functions(model_class: ModelClass) -> str:
    """Return why no member of `model_class`, a class of Gaussians or graphs, has a function."""
    if model_class.arrows:
        return (
            f"A function is no separation, so a claim with one is not about {model_class.plural}. "
            "Ask without `for`, or mark the node `[deterministic]` in a `dag`."
        )
    return (
        "A regular Gaussian has positive conditional variances, so none of its variables is a "
        "function of the others. A claim with a function needs a class other than `gaussian`."
    )


def describe_certified_functions(assumptions: Assumptions, identity: Identity) -> Iterator[Block]:
    """Yield the function behind each premise of `identity` that is not itself assumed."""
    used = {s.canonical() for s in _iter_premises(identity)} - {
        s.canonical() for s in assumptions.stated_premises
    }
    rows = [
        (consequence, ("because ", function))
        for function in assumptions.functions
        for consequence in list_function_consequences([function], assumptions.variable_set)
        if consequence.canonical() in used
    ]
    if rows:
        yield Paragraph("By the function rule, the assumptions include:")
        yield Grid((), rows)


def describe_certified_goal(goal: Statement, independence: Statement) -> Block:
    """Return the last step, from the certified `independence` to the function `goal`."""
    return Paragraph("So ", goal, ", by the determination rule from ", independence, ".")


def _iter_premises(identity: Identity) -> Iterator[Statement]:
    yield from (term.statement for term in identity.premises)
    for lemma in identity.lemmas:
        if isinstance(lemma.reason, Identity):
            yield from _iter_premises(lemma.reason)
        else:
            yield from (step.statement for step in lemma.reason if not step.sources)

"""Resolves the statements and names in a command, and reports how they were read."""

from collections.abc import Collection, Sequence

from semigraphoid.core.claim import Claim
from semigraphoid.core.names import sort_names
from semigraphoid.core.statement import Dependence, Determination
from semigraphoid.document import InlineContent, Name, Note, RestatedClaim, join_series
from semigraphoid.model import Model
from semigraphoid.notation.mutilation import parse_mutilation_label
from semigraphoid.notation.name_normalization import index_noncanonical_names
from semigraphoid.notation.name_resolution import NameResolver, ResolvedClaim, suppose_functions
from semigraphoid.notation.printing import Form
from semigraphoid.notation.subscripts import require_one_subject, validate_subscripts
from semigraphoid.notation.syntax_tree import Factor, Written, WrittenNames, iter_subscripts
from semigraphoid.session.context import Context
lazy from semigraphoid.graphs.model import MutilatedGraph


def resolve_statements(
    context: Context,
    written: Written,
    reader: NameResolver | None = None,
    mutilations: Collection[str] = (),
    *,
    is_assumed: bool = False,
) -> ResolvedClaim:
    """Resolve `written` with `reader`, by default that of the assumptions, and add its notes.

    `mutilations` are the subscripts that the caller has resolved to a mutilated graph.
    """
    reader = reader or context.state.reader
    reading = reader.resolve_claim(written, is_assumed)
    model_names = (*context.state.definitions, *mutilations)
    for label in validate_subscripts(written, reading.claim, reader.known, model_names):
        context.add_note(f"the subscript {label} names no model, and is read as a label.")
    context.form = context.form or reading.form
    context.messages += map(Note, reading.notes)
    return reading


def resolve_claim(context: Context, written: Written, model: Model | None = None) -> Claim:
    """Return the claim `written` about `model`, or else about the assumptions.

    The function of each new name such as h(X) becomes an `if` part.
    """
    return suppose_functions(*resolve_question(context, written, model))


def resolve_question(
    context: Context, written: Written, model: Model | None
) -> tuple[list[Determination], Claim]:
    """Return the functions that `written` introduces by names such as h(X), and its claim."""
    reader = None
    if model is not None:
        reader = NameResolver(
            context.state.notation, model.known_names, True, allows_functions=False
        )
    if model is None:
        context.models.reject_model_subscript(written)
    mutilations = [
        label
        for label in iter_subscripts(written)
        if label not in context.state.definitions and parse_mutilation_label(label)
    ]
    # A question about the assumptions must not import the graph classes.
    if model is None or not isinstance(model, MutilatedGraph):
        mutilations = []
    elif mutilations or all(
        entry.value is not model for entry in context.state.definitions.values()
    ):
        context.messages += model.describe_changes()
    reading = resolve_statements(context, written, reader, mutilations)
    if model is None:
        collect_subscripts(context, written)
    if is_order_dependent(reading):
        echo = format_echo(reading.claim, reading)
        context.add_message("Read as  " if isinstance(echo, RestatedClaim) else "", echo)
    functions = [function for function in reading.functions if function not in context.state.facts]
    for function in functions:
        context.add_note(function, ", for this question only.")
    new_names = reading.new_names.difference(*(function.x for function in functions))
    if new_names and context.state.names:
        names = join_series(map(Name, sort_names(new_names)))
        verb = " is" if len(new_names) == 1 else " are"
        context.add_note(names, verb, " in no assumption, and known for this question only.")
    return functions, reading.claim


def collect_subscripts(context: Context, written: Written) -> frozenset[str]:
    """Return the subscripts of `written` and of the assumptions, which must denote one model."""
    state = context.state
    subscripts = frozenset(iter_subscripts(written)).union(state.subscripts if state.facts else ())
    require_one_subject(sort_names(subscripts))
    return subscripts


def resolve_names(context: Context, written: WrittenNames | None, model: Model) -> tuple[str, ...]:
    """Return the names in `written`. Unknown ones are left for `model` to reject."""
    resolver = NameResolver(context.state.notation, model.known_names, declared=False)
    return resolver.resolve_names(written)


def resolve_variable_name(name: str, model: Model) -> str:
    """Return `name` as `model` spells it: x₁ for x_1. An unknown one is returned unchanged."""
    known = model.known_names
    return name if name in known else index_noncanonical_names(known).get(name, name)


def format_echo(claim: Claim, reading: ResolvedClaim) -> InlineContent:
    """Return `claim` as typed and, if its form depends on argument order, also in Dawid's form."""
    if isinstance(claim, Determination) or not is_order_dependent(reading):
        return claim
    meaning = RestatedClaim(claim, Form.DAWID)
    if reading.form != Form.PROBABILITY:
        return (RestatedClaim(claim, reading.form), "   read as  ", meaning)
    # One statement has several equations, so the typed one cannot be derived from `claim`.
    for identity, equation_claim in reading.equations:
        is_negated = isinstance(claim, Dependence) and claim.statement == equation_claim
        if is_negated or claim == equation_claim:
            left, right = _format_product(identity.left), _format_product(identity.right)
            return (left, " ≠ " if is_negated else " = ", right, "   read as  ", meaning)
    return meaning


def _format_product(factors: Sequence[Factor]) -> InlineContent:
    """Return `factors` in their typed order, with the divisors after a slash."""
    products = [
        _interleave([_format_factor(f) for f in factors if f.is_divisor == is_divisor], " ")
        for is_divisor in (False, True)
    ]
    numerator, denominator = products
    if len(denominator) > 1:
        return (numerator, " / (", denominator, ")")
    return _interleave([product for product in products if product], " / ")


def _format_factor(factor: Factor) -> InlineContent:
    sides = [
        _interleave([Name(word.name) for word in words], ", ")
        for words in (factor.head, factor.given)
    ]
    return ("P(", sides[0] or "∅", (" | ", sides[1]) if factor.given else "", ")")


def _interleave(parts: Sequence[InlineContent], separator: str) -> tuple[InlineContent, ...]:
    return tuple(item for part in parts for item in (separator, part))[1:]


def is_order_dependent(reading: ResolvedClaim) -> bool:
    return reading.three_arguments or reading.form == Form.PROBABILITY

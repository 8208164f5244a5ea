"""Converts a written value, such as follows `expect` or `answer`, to the expected type.

Each `parse_…` function raises `InputError` if the value has another form.
"""

import re
from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import pairwise

from semigraphoid.core.claim import AnyOf, Claim, collect_claim_variables
from semigraphoid.core.errors import InputError, format_suggestion, require_known_names
from semigraphoid.core.expression import Expression, Symbol
from semigraphoid.core.names import Names, sort_names
from semigraphoid.core.statement import Fact, Statement
from semigraphoid.document import HasLinks, Walk, iter_links
from semigraphoid.language.answer_builder import parse_reason
from semigraphoid.language.command import (
    Braces,
    Flags,
    GraphBlock,
    OrderedBraces,
    Value,
    WrittenProof,
)
from semigraphoid.notation.name_resolution import NameResolver, extract_facts
from semigraphoid.notation.syntax_tree import Written
from semigraphoid.session.context import Context
from semigraphoid.session.state import State
from semigraphoid.session.statements import resolve_statements
lazy from semigraphoid.coursework.proof_steps import WrittenStep
lazy from semigraphoid.distributions.algebra.evaluation import evaluate_weights
lazy from semigraphoid.distributions.algebra.scalars import Value as Quantity
lazy from semigraphoid.graphs.kinds import GraphKind, infer_graph_kind
lazy from semigraphoid.graphs.model import Graph
lazy from semigraphoid.session.graph_blocks import build_block_graph

#: A value, or an item between its braces.
type ValuePart = Value | str | Written | GraphBlock

BOOLEAN_WORDS = {"true": True, "yes": True, "false": False, "no": False}
#: The flags of `classify` that an answer need not state.
DERIVED_FLAGS = ("pmap", "minimal")
# These are truth values only where one is expected, since they can also be symbols.
_TRUTH_VALUES = {**BOOLEAN_WORDS, "t": True, "f": False, "holds": True}


class PartialAnswerError(InputError):
    """A well-formed value that says too little to earn a mark."""


def format_words(value: ValuePart) -> str:
    """Return the words of `value`, such as `not derivable`, in lower case; empty if it has none."""
    if not isinstance(value, Flags):
        return ""
    return ", ".join(
        ("" if affirmed else "not ") + word.casefold() for word, affirmed in value.flags
    )


def parse_verdict(value: Value) -> str:
    """Return the verdict in `value`. `yes` and `no` are read as `true` and `false`."""
    if not (words := format_words(value)):
        raise InputError("The answer to this question is a verdict, a proof or a table.")
    return str(parse_boolean(value)) if words.removeprefix("not ") in _TRUTH_VALUES else words


def parse_boolean(value: Value) -> bool:
    """Return the truth value of `true`, `false` or a synonym, with or without `not`."""
    words = format_words(value)
    if words.removeprefix("not ") not in _TRUTH_VALUES:
        raise InputError("The answer to this question is `true` or `false`.")
    return _TRUTH_VALUES[words.removeprefix("not ")] != words.startswith("not ")


def parse_flags(value: Value, keys: Collection[str]) -> dict[str, bool]:
    """Return the flags of a `value` such as `imap, not dmap`. `none` denies all `keys`."""
    if format_words(value) in ("none", "neither"):
        return dict.fromkeys(keys, False)
    if format_words(value) == "both":
        return {key: True for key in keys if key not in DERIVED_FLAGS}
    if not keys:
        raise InputError("The result is empty, so the only answer is `none`.")
    format_message = f"The answer is some of {', '.join(keys)}, each with or without `not`."
    if not isinstance(value, Flags):
        raise InputError(format_message)
    flags: dict[str, bool] = {}
    for word, affirmed in value.flags:
        key = word if word in keys else word.casefold()
        if key not in keys:
            raise InputError(f"{format_message}{format_suggestion(word, keys)}")
        if flags.setdefault(key, affirmed) != affirmed:
            raise InputError(f"The answer says both `{key}` and `not {key}`.")
    return flags


def parse_number(value: ValuePart) -> Quantity:
    """Return `value` as a number, or as an expression in a model's symbols."""
    match value:
        case Fraction():
            return value
        case Flags([(word, True)]) if word.casefold() not in (*BOOLEAN_WORDS, "none"):
            value = Symbol(word)
        case str():
            value = value if value[0].isdigit() else Symbol(value)
    if not isinstance(value, (Expression, str)):
        raise InputError("The answer to this question is a number.")
    return evaluate_weights([value])[0]


def parse_items(value: ValuePart, example: str) -> tuple[ValuePart, ...]:
    """Return the items of the list `value`; none for `none`. An error message shows `example`."""
    if format_words(value) == "none":
        return ()
    if isinstance(value, Flags) and all(affirmed for _, affirmed in value.flags):
        return tuple(word for word, _ in value.flags)
    if not isinstance(value, Braces):
        raise InputError(f"The answer to this question is written as in {example}.")
    return value.items


def parse_names(value: ValuePart) -> tuple[str, ...]:
    """A set or a sequence of names."""
    items = parse_items(value, "{A, B}")
    names = tuple(item for item in items if isinstance(item, str))
    if len(names) < len(items):
        raise InputError("The answer must hold names, as in {A, B}.")
    return names


def parse_name_lists(value: Value) -> list[tuple[str, ...]]:
    """Return the sets or paths in `value`. A single one is read as a list of one."""
    items = parse_items(value, "{{A}, {B, C}}")
    if all(isinstance(item, Braces) for item in items):
        return list(map(parse_names, items))
    return [parse_names(value)]


def parse_sets(value: Value) -> list[frozenset[str]]:
    """Return the sets in `value`. `{}` and `∅` are the empty set, and `none` is the empty list."""
    return [frozenset()] if value == Braces(()) else list(map(frozenset, parse_name_lists(value)))


def parse_paths(value: Value, graph: HasLinks) -> list[tuple[str, ...]]:
    """Return the paths in `value`, each written as its nodes or with its links in `graph`.

    A path with only plain dashes, such as A - B - C, leaves the directions unstated.
    """
    items = parse_items(value, "{ A -> B -> C; A <- D -> C }")
    parts = [
        part for item in items for part in (item.items if isinstance(item, Braces) else [item])
    ]
    walks = [part for part in parts if isinstance(part, GraphBlock)]
    if not walks or len(walks) < len(parts):
        return parse_name_lists(value)
    walks = [walk for block in walks for walk in block.chains or [block]]
    graph_links = set(iter_canonical_links(graph))
    adjacent_pairs = {frozenset(ends) for ends, _ in iter_links(graph)}
    for walk in walks:
        steps = {frozenset(ends) for ends, _ in iter_links(walk)}
        has_graph_links = (
            graph_links.issuperset(iter_canonical_links(walk))
            if walk.arcs or walk.bidirected
            else steps <= adjacent_pairs
        )
        if steps != set(map(frozenset, pairwise(walk.nodes))) or not has_graph_links:
            raise InputError("Write each path from one end to the other, with the graph's links.")
    return [walk.nodes for walk in walks]


def iter_canonical_links(graph: HasLinks) -> Iterator[Walk]:
    """Yield each link of `graph`, with the endpoints of a symmetric link sorted."""
    for ends, arrow in iter_links(graph):
        yield Walk(ends if arrow == "->" else tuple(sort_names(ends)), (arrow,))


def parse_facts(value: Value, context: Context) -> list[Fact]:
    """Return the statements and dependences in `value`."""
    items = parse_items(value, "{ A ⊥ B; A ⊥ C | B }")
    claims = [item for item in items if isinstance(item, Written)]
    if len(claims) < len(items):
        raise InputError("The answer must hold statements, as in { A ⊥ B; A ⊥ C | B }.")
    reader = _build_reader(context.state)
    return [
        fact
        for claim in claims
        for fact in extract_facts(resolve_statements(context, claim, reader).claim)
    ]


def parse_statements(value: Value, context: Context) -> list[Statement]:
    """Return the non-trivial statements in `value`."""
    facts = parse_facts(value, context)
    statements = [fact for fact in facts if isinstance(fact, Statement)]
    if len(statements) < len(facts):
        raise InputError("The answer must hold independences only, not dependences.")
    return [statement for statement in statements if not statement.trivial]


def parse_graph(value: ValuePart, nodes: Collection[str], kind: GraphKind) -> Graph:
    """Return the graph on `nodes` that `value` describes. Isolated nodes may be omitted."""
    if not isinstance(value, Braces):
        raise InputError("The answer to this question is a graph, such as { A -> B; C }.")
    block = value.to_graph_block(kind.keyword)
    require_known_names(block.nodes, set(nodes), "node")
    block = block._replace(nodes=tuple(nodes))
    return build_block_graph(infer_graph_kind(block, kind), block)


def parse_graphs(value: Value, nodes: Collection[str], kind: GraphKind) -> list[Graph]:
    """Return the graphs in `value`. A single one is a list of one, so `{ }` has no links."""
    if format_words(value) == "none":
        return []
    items = value.items if isinstance(value, Braces) else ()
    groups = [item for item in items if isinstance(item, Braces)]
    # Pairs are the links of one graph, but `{{A, B}}` is the list of one graph without links.
    has_links = all(group.pair for group in groups) and (
        len(groups) > 1 or any(isinstance(group, OrderedBraces) for group in groups)
    )
    is_list = items and len(groups) == len(items) and not has_links
    return [parse_graph(item, nodes, kind) for item in (items if is_list else [value])]


def parse_proof_steps(proof: WrittenProof, goal: Claim, context: Context) -> Iterator[WrittenStep]:
    """Yield the steps of `proof`, whose statements may use the variables of `goal`."""
    reader = _build_reader(context.state, collect_claim_variables(goal))
    user_rules = sorted(context.state.axioms.user_rules, key=len, reverse=True)
    for step in proof.steps:
        claim = resolve_statements(context, step.statement, reader).claim
        content, *others = (claim,) if isinstance(claim, AnyOf) else extract_facts(claim)
        if others:
            raise InputError("Each step of a proof is one statement.")
        rule, sources = step.rule, step.sources
        # The name of a user's rule may contain digits, or words that `parse_reason` drops.
        for user_rule in user_rules:
            remainder, count = re.subn(
                rf"(?i)(?<!\w){re.escape(user_rule)}(?!\w)", " ", step.reason
            )
            if count and (parsed := parse_reason(remainder))[0] is None:
                rule, sources = user_rule.name, parsed[1]
                break
        yield WrittenStep(content, rule, sources, step.number, step.chained, step.case)


def _build_reader(state: State, *extra_names: Names) -> NameResolver:
    """Return a reader that accepts unknown names, which make an answer wrong but not malformed."""
    return NameResolver(
        state.notation, state.collect_variables().union(*extra_names), declared=False
    )

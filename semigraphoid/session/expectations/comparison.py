"""Compares a written value with an answer that is a list, a graph or a quantity."""

from collections.abc import Callable, Collection, Hashable, Iterable
from fractions import Fraction
from itertools import chain, pairwise
from math import prod
from typing import Any

from semigraphoid.answers.answer import Answer, OpenEnded
from semigraphoid.answers.listing import Listing
from semigraphoid.core.errors import InputError
from semigraphoid.core.event import Comparison, Event, fold_event
from semigraphoid.core.names import quote_name, sort_names
from semigraphoid.core.statement import Statement
from semigraphoid.coursework.hints import Hint
from semigraphoid.distributions.algebra import scalars as quantities
from semigraphoid.distributions.discrete.events import resolve_event, split_restrictions
from semigraphoid.distributions.results.conditional_table import ConditionalTable
from semigraphoid.distributions.results.factorisation import Factorisation as Factors
from semigraphoid.distributions.results.formatting import format_assignment, format_scalar_inline
from semigraphoid.distributions.results.queries import Conditions, Covariance, Probability
from semigraphoid.document import Document, InlineContent, Name, Paragraph, format_count
from semigraphoid.document.text import TextWriter
from semigraphoid.graphs.kinds import DAG_KIND
from semigraphoid.graphs.model import Graph, build_graph
from semigraphoid.graphs.results.adjustment import AdjustmentSets
from semigraphoid.graphs.results.equivalence_class import Members
from semigraphoid.graphs.results.factorisation import Factorisation
from semigraphoid.graphs.results.paths import Paths
from semigraphoid.graphs.results.relatives import Relatives
from semigraphoid.graphs.results.separation import BallReach
from semigraphoid.graphs.results.separators import Separators
from semigraphoid.language.answer_builder import get_decimal, is_truncated
from semigraphoid.language.command import (
    Braces,
    EquationSystem,
    NumberChain,
    ProbabilityLabel,
    Value,
    WrittenTable,
)
from semigraphoid.maps.results.maps import Maps
from semigraphoid.model.results.blanket import Blanket
from semigraphoid.notation.name_normalization import split_letters
from semigraphoid.session.context import Context
from semigraphoid.session.expectations import value_parsing as values
from semigraphoid.session.expectations.normalization import normalize_edge_chain, normalize_sets
from semigraphoid.session.views import RelationView

# A decimal with fewer significant digits is not accepted as a rounding.
_MIN_SIGNIFICANT_DIGITS = 2
# A floating-point result is matched by any number within this relative error, such as 2/3.
_RELATIVE_TOLERANCE = Fraction(1, 10**9)
_CONDITION_WORDS: dict[str, Value] = {"always": Braces(()), "never": Fraction(1)}
_EXAMPLE_MATRIX = "{{1, 0}, {0, 1}}"


def is_writable(answer: Answer) -> bool:
    """Return whether a written value can state `answer`, which is no listing, number or flag."""
    return isinstance(answer.answer, Graph) or isinstance(
        answer,
        (
            RelationView,
            Hint,
            Blanket,
            Relatives,
            BallReach,
            Factors,
            Probability,
            Covariance,
            Conditions,
            ConditionalTable,
        ),
    )


def compare_value(
    value: Value, answer: Answer, context: Context, is_strict: bool
) -> Document | None:
    """Return how `value` differs from `answer`, or None if it matches.

    With `is_strict`, the length of a list or an unknown name raises `InputError`.
    """
    if isinstance(value, Fraction) and (items := _get_items(answer)) is not None:
        if not is_strict:
            return _compare_length(value, items)
        if not isinstance(answer, (Conditions, Covariance, Factors)):
            raise values.PartialAnswerError(
                "The question asks for the items themselves, not for their number."
            )
    if (known_names := _get_known_names(answer)) is not None:
        letters = context.state.notation.letters
        value = normalize_sets(value, known_names, splits_letters=letters, is_strict=is_strict)
    return _compare_by_type(value, answer, context, is_strict)


def _compare_by_type(
    value: Value, answer: Answer, context: Context, is_strict: bool
) -> Document | None:
    match answer:
        case Listing():
            return _compare_listing(value, answer, context)
        case RelationView():
            return _compare_statements(values.parse_statements(value, context), answer.answer)
        case Hint():
            return answer.check_step(values.parse_statements(value, context))
        case Blanket():
            return answer.find_violation(values.parse_names(value))
        case Relatives():
            return _compare_items(
                values.parse_names(value), sort_names(answer.members), "node", Name
            )
        case BallReach():
            return _compare_items(
                values.parse_names(value), sort_names(answer.reached), "node", Name
            )
        case Factorisation() | Factors():
            return _report_unless(values.parse_boolean(value), "It does factorise.")
        case ConditionalTable():
            return _compare_table(value, answer)
        case Probability() | Covariance() | Conditions():
            mismatch = _compare_quantities(value, answer)
            if mismatch and is_strict and isinstance(answer, Conditions):
                _require_known_symbols(_parse_polynomials(value), answer.answer)
            return mismatch
    if isinstance(graph := answer.answer, Graph):
        given = values.parse_graph(normalize_edge_chain(value), graph.nodes, graph.kind)
        return (
            answer.find_violation(given)
            if isinstance(answer, OpenEnded)
            else _compare_graphs(given, graph)
        )
    raise InputError("The answer to this question cannot be written as a value to compare.")


def _get_known_names(answer: Answer) -> Collection[str] | None:
    """Return the names that the sets or paths of `answer` can contain; None if it has neither."""
    if isinstance(answer, Blanket):
        return answer.model.variable_set
    if isinstance(answer, (Relatives, BallReach, Separators, AdjustmentSets, Paths)):
        return frozenset(answer.graph.nodes)
    return None


def _require_known_symbols(
    given: Iterable[quantities.Value], expected: Iterable[quantities.Value]
) -> None:
    """Raise `InputError` for a symbol such as `bc` that joins the symbols of `expected`."""
    given_symbols, symbols = (
        {name for value in filter(quantities.is_symbolic, system) for name in value.free_symbols}
        for system in (given, expected)
    )
    for name in sort_names(given_symbols - symbols):
        if set(factors := split_letters(name)) <= symbols:
            raise InputError(f"There is no symbol {name}. A product is {'*'.join(factors)}.")


def _report_unless(is_right: bool, *reason: InlineContent) -> Document | None:
    return None if is_right else [Paragraph(*reason)]


def _get_items(answer: Answer) -> Iterable[object] | None:
    if isinstance(answer, Listing):
        return answer
    return items if isinstance(items := answer.answer, (list, tuple, frozenset)) else None


def _compare_length(length: Fraction, items: Iterable[object]) -> Document | None:
    """Compare `length` with the number of `items`, consuming at most `length` + 1 of them."""
    stated_count = max(int(length), 0)
    item_count = sum(1 for _ in zip(range(stated_count + 1), items, strict=False))
    count_text = (
        f"more than {format_count(stated_count, 'item')}"
        if item_count > stated_count
        else format_count(item_count, "item")
    )
    return _report_unless(item_count == length, f"The list has {count_text}.")


def _compare_items[Item: Hashable](
    given: Iterable[Item],
    expected: Iterable[Item],
    noun: str,
    format_item: Callable[[Item], InlineContent],
) -> Document | None:
    """Compare `given` with `expected` as sets. Stop at the first missing item, as `expected` is
    lazy.
    """
    unmatched = dict.fromkeys(given)
    given_items = set(unmatched)
    for item in expected:
        if item not in given_items:
            return [Paragraph(f"The {noun} ", format_item(item), " is missing.")]
        unmatched.pop(item, None)
    if not unmatched:
        return None
    return [Paragraph(f"The {noun} ", format_item(next(iter(unmatched))), " does not belong.")]


def _compare_listing(value: Value, listing: Listing[Any], context: Context) -> Document | None:
    match listing:
        case Maps(problem=problem):
            # `{ }` is the graph without links, unless the list is empty.
            if not listing and value == Braces(()):
                return None
            return listing.find_violation(
                values.parse_graphs(
                    normalize_edge_chain(value), problem.model.variables, problem.kind
                )
            )
        case Members():
            graphs = values.parse_graphs(value, listing[0].nodes if listing else (), DAG_KIND)
            given_dags, members = map(_strip_attributes, graphs), map(_strip_attributes, listing)
            return _compare_items(given_dags, members, "DAG", TextWriter().format_graph)
        case Paths():
            given = map(
                _canonicalize_path, values.parse_paths(normalize_edge_chain(value), listing.graph)
            )
            expected = map(_canonicalize_path, listing)
            return _compare_items(
                given, expected, "path", lambda path: ", ".join(map(quote_name, path))
            )
        case Separators() | AdjustmentSets():
            return _compare_sets(value, listing)
        case OpenEnded():
            return listing.find_violation(values.parse_statements(value, context))
    return _compare_statements(values.parse_statements(value, context), listing)


def _strip_attributes(graph: Graph) -> Graph:
    """Return `graph` without its type and node marks, which all members of a class share."""
    return build_graph(
        graph.kind, graph.nodes, arcs=graph.arcs, edges=graph.edges, bidirected=graph.bidirected
    )


def _compare_sets(value: Value, sets: Listing[frozenset[str]]) -> Document | None:
    if value == Braces(()) and not sets:
        return [Paragraph("That is the empty set. There is no such set, which is written `none`.")]
    return _compare_items(values.parse_sets(value), sets, "set", frozenset)


def _canonicalize_path(path: tuple[str, ...]) -> tuple[str, ...]:
    return min(path, path[::-1])


def _compare_statements(
    given: Iterable[Statement], expected: Iterable[Statement]
) -> Document | None:
    canonicalize = Statement.canonical
    return compare_ordered_statements(map(canonicalize, given), map(canonicalize, expected))


def compare_ordered_statements(
    given: Iterable[Statement], expected: Iterable[Statement]
) -> Document | None:
    """Return the first difference of `given` and `expected`; `A ⊥ B` differs from `B ⊥ A`."""
    return _compare_items(given, expected, "statement", _identity)


def _identity(content: InlineContent) -> InlineContent:
    return content


def _compare_graphs(given: Graph, expected: Graph) -> Document | None:
    if given.graph_type and given.graph_type != expected.graph_type:
        return [Paragraph(f'The graph does not have type="{given.graph_type}".')]
    # Marks of latent nodes may be left out, as the question has them already.
    if observed := sort_names(set(given.latent).difference(expected.latent)):
        return [Paragraph(Name(observed[0]), " is not latent.")]
    return _compare_items(
        values.iter_canonical_links(given), values.iter_canonical_links(expected), "link", _identity
    )


def _compare_quantities(
    value: Value, answer: Probability | Covariance | Conditions
) -> Document | None:
    if isinstance(answer, Probability):
        expected = answer.value
        if isinstance(value, NumberChain):
            return _compare_number_chain(value, answer)
        # In `9/35 = 0.257`, each side must be right.
        sides: Iterable[values.ValuePart] = (
            chain(*chain(*value.clauses)) if isinstance(value, EquationSystem) else [value]
        )
        is_right = all(_is_close(side, expected) for side in sides)
        return _report_unless(is_right, "The right answer is ", format_scalar_inline(expected), ".")
    if isinstance(answer, Conditions):
        given = _parse_polynomials(value)
        is_right = all(given) and answer.is_equivalent_to(given)
        return _report_unless(is_right, "Those are not the polynomials.")
    rows = [
        values.parse_items(row, _EXAMPLE_MATRIX)
        for row in values.parse_items(value, _EXAMPLE_MATRIX)
    ]
    is_right = list(map(len, rows)) == list(map(len, answer.answer)) and all(
        map(_is_close, chain(*rows), chain(*answer.answer), strict=False)
    )
    return _report_unless(is_right, "That is not the covariance matrix.")


def _compare_number_chain(value: NumberChain, answer: Probability) -> Document | None:
    """Compare the label of `value` with the events of `answer`, and each number with its value."""
    if value.label and not _is_label_of(value.label, answer):
        return [Paragraph("That is not the probability that the question asks for.")]
    # After a right number, an approximation may have a single digit: 1/3 ≈ 0.3.
    is_right = all(
        _is_close(number, answer.value, 1 if is_approximate else _MIN_SIGNIFICANT_DIGITS)
        for number, is_approximate in value.numbers
    )
    return _report_unless(is_right, "The right answer is ", format_scalar_inline(answer.value), ".")


def _is_label_of(label: ProbabilityLabel, answer: Probability) -> bool:
    """Return whether `label` has the events of `answer`, up to order and spelling."""

    def canonicalize_event(event: Event | None) -> object:
        allowed, others = split_restrictions(resolve_event(event, answer.states), answer.states)
        return allowed, {fold_event(other, _build_unordered_node) for other in others}

    events = (answer.event, answer.given, answer.do)
    return list(map(canonicalize_event, label)) == list(map(canonicalize_event, events))


def _build_unordered_node(event: Event, operands: list[object]) -> object:
    if isinstance(event, Comparison):
        return event.variables, event.rows
    return (type(event), frozenset(operands)) if operands else event


def _compare_table(value: Value, table: ConditionalTable) -> Document | None:
    """Compare the rows of `value`, whose columns may have any order. A missing row is zero."""
    names = table.variables + table.given
    if not isinstance(value, WrittenTable) or set(value.variables) != set(names):
        header = ", ".join(map(quote_name, names))
        raise InputError(f"The answer to this question is written as in table ({header}) {{ … }}.")
    indices = list(map(value.variables.index, names))
    entries = {tuple(key[index] for index in indices): entry for key, entry in value.rows}
    # Unknown rows come first, because a misspelt value also makes a row missing.
    for key in dict.fromkeys([*(key for key in entries if key not in table.rows), *table.rows]):
        row = format_assignment(dict(zip(names, key, strict=True)))
        if key not in table.rows:
            return [Paragraph("The table has no row ", row, ".")]
        if not _is_close(entries.get(key, Fraction(0)), table.rows[key]):
            expected = format_scalar_inline(table.rows[key])
            return [Paragraph("The right entry for ", row, " is ", expected, ".")]
    return None


def _is_close(
    part: values.ValuePart,
    expected: quantities.Value,
    min_digit_count: int = _MIN_SIGNIFICANT_DIGITS,
) -> bool:
    """Return whether `part` equals `expected`, or is a decimal that `expected` rounds to."""
    given = values.parse_number(part)
    if not (isinstance(expected, (int, Fraction, float)) and isinstance(given, (int, Fraction))):
        return given == expected
    exact = Fraction(expected)
    tolerance = abs(exact) * _RELATIVE_TOLERANCE if isinstance(expected, float) else Fraction(0)
    if (decimal := get_decimal(part)) is not None:
        _, digits, exponent = decimal.as_tuple()
        if len(digits) >= min_digit_count:
            unit = Fraction(10) ** int(exponent)
            if is_truncated(part) and 0 <= (exact - given) * (1 if given > 0 else -1) < unit:
                return True
            # A tie may be rounded either way.
            tolerance += unit / 2
    return abs(given - exact) <= tolerance


def _parse_polynomials(value: Value) -> list[quantities.Value]:
    """Return the expressions that `value` sets to zero. Equations joined by `or` are multiplied."""
    if isinstance(value, EquationSystem):
        return [
            prod(values.parse_number(left) - values.parse_number(right) for left, right in clause)
            for clause in value.clauses
        ]
    if isinstance(value, NumberChain):
        if value.label or any(is_approximate for _, is_approximate in value.numbers):
            raise InputError("The answer to this question is exact equations, as in a + b*c = 0.")
        sides = (values.parse_number(side) for side, _ in value.numbers)
        return [left - right for left, right in pairwise(sides)]
    value = _CONDITION_WORDS.get(values.format_words(value), value)
    is_list = values.format_words(value) == "none" or isinstance(value, Braces)
    return list(
        map(values.parse_number, values.parse_items(value, "{a + b*c}") if is_list else [value])
    )

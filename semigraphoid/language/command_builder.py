"""Semantic actions for commands. A new command needs none unless it converts its arguments."""

import re
from fractions import Fraction
from typing import Any, cast

from semigraphoid.core.errors import InputError
from semigraphoid.core.event import And, Equals, Event, iter_subevents
from semigraphoid.core.expression import Number
from semigraphoid.language.answer_builder import AnswerBuilder, evaluate_constant
from semigraphoid.language.block_builder import BlockBuilder
from semigraphoid.language.command import Command, GraphBlock, ProbabilityLabel, SearchOptions
from semigraphoid.language.graph_builder import GraphBuilder
from semigraphoid.language.question_builder import QuestionBuilder
from semigraphoid.notation.equation_builder import extract_distribution_labels
from semigraphoid.notation.printing import Form
from semigraphoid.notation.set_builder import extract_plain_words, flatten_terms
from semigraphoid.notation.statement_builder import StatementBuilder
from semigraphoid.notation.syntax_tree import Triple, Word, WrittenNames
from semigraphoid.parser.actions import builds
from semigraphoid.parser.lalr_table import Node
from semigraphoid.parser.tokens import Token


class CommandBuilder(StatementBuilder, GraphBuilder, BlockBuilder, AnswerBuilder, QuestionBuilder):
    """A rule without an action yields a `Node`, which `build_command` makes a `Command`."""

    @builds("script")
    def build_script(self, commands: list[Command]) -> tuple[Command, ...]:
        return tuple(commands)

    @builds("command", "subcommand")
    def build_command(self, children: list[Any]) -> Command:
        start_marker, tree, *expectation = children
        arguments = tuple([_convert_argument(child) for child in tree.children])
        text = start_marker.source.text[start_marker.start : start_marker.source.end_of_last_token]
        if "$" in text or "\\" in text:
            text += _find_closing_delimiter(
                start_marker.source.text, start_marker.source.end_of_last_token
            )
        return Command(
            tree.rule, arguments, start_marker.line, start_marker.column, text, *expectation
        )

    @builds("drawn_statement")
    def build_drawn_statement(self, children: list[Any]) -> Command:
        return self.build_command([children[0], Node("ask", children[1:])])

    @builds("plain_dawid")
    def build_plain_dawid(self, tokens: list[Token]) -> Triple:
        sides = re.finditer(r"[^⊥|]+", tokens[0].text)
        x, y, *given = [extract_plain_words(tokens[0], *side.span()) for side in sides]
        return Triple(Form.DAWID, x, y, given[0] if given else ())

    @builds("plain_pearl")
    def build_plain_pearl(self, tokens: list[Token]) -> Triple:
        _, *sets = re.finditer(r"\{.*?\}|\w+", tokens[0].text)
        x, given, y = [extract_plain_words(tokens[0], *match.span()) for match in sets]
        return Triple(Form.PEARL, x, y, given)

    @builds("name")
    def build_name(self, tokens: list[Token]) -> str:
        return self.build_variable(tokens)

    @builds("model")
    def build_model(self, children: list[Any]) -> Any:
        return children[1]

    @builds("graph_word")
    def build_graph_word(self, tokens: list[Token]) -> str:
        return tokens[0].text

    @builds("name_list")
    def build_name_list(self, children: list[Any]) -> WrittenNames:
        return WrittenNames(flatten_terms(children[0]))

    @builds("one_set")
    def build_one_set(self, terms: list[Any]) -> WrittenNames:
        return WrittenNames(flatten_terms(terms))

    @builds("number")
    def build_number(self, tokens: list[Token]) -> Number:
        return Number(cast("Number", super().build_number(tokens)).value, tokens[0].text)

    @builds("constant")
    def build_constant(self, children: list[Any]) -> Fraction:
        if (number := evaluate_constant(children[0])) is None:
            raise InputError("A number is needed here, such as 1 or 0.5.")
        return number

    @builds("prove")
    def build_prove(self, children: list[Any]) -> Node:
        claim, model_class, by_definition = children
        if isinstance(model_class, Node):
            model_class, by_definition = by_definition, model_class
        return Node("prove", [claim, model_class, by_definition])

    @builds("probability")
    def build_probability(self, children: list[Any]) -> Node:
        opening = children[0] if isinstance(children[0], Token) else None
        event, *conditions, model = children if opening is None else children[1:]
        given, do = (_conjoin_events(conditions, rule) for rule in ("observation", "intervention"))
        arguments = [event, given, do, model]
        if opening is not None:
            arguments += extract_distribution_labels(
                opening, _list_words(event), _list_words(given)
            )
        return Node("probability", arguments)

    @builds("probability_label")
    def build_probability_label(self, children: list[Any]) -> ProbabilityLabel:
        return ProbabilityLabel(*self.build_probability([*children, None]).children[:3])

    @builds("fit")
    def build_fit(self, children: list[Any]) -> Node:
        graph, data, *clauses = children
        options: dict[str, Any] = {}
        for clause in clauses:
            option = clause.rule.rpartition("_")[2]
            if option in options:
                raise InputError("`weights`, `prior`, `as` and `verbatim` may each be given once.")
            options[option] = clause.children[0] if clause.children else option == "verbatim"
        values = map(options.get, ("prior", "kind", "weights"))
        return Node("fit", [graph, data, *values, "verbatim" in options])

    @builds("find")
    def build_find(self, children: list[Any]) -> Node:
        all_keyword, map_type, kind, options = children
        if kind is None and not options.order:
            raise InputError(
                "The kind of graph is missing: `dag`, `undirected` or `admg`. A search is written "
                "as in `find minimal imap dag for M`."
            )
        # Only a DAG is built for an order.
        return Node("find", [all_keyword, map_type, kind or "dag", options])

    @builds("map_kind")
    def build_map_kind(self, tokens: list[Token]) -> str:
        words = (t.type.replace("_", "") if t.type.endswith("_MAP") else t.text for t in tokens)
        return " ".join(words).lower()

    @builds("search_options")
    def build_search_options(self, clauses: list[Any]) -> SearchOptions:
        value_by_rule: dict[str, Any] = {}
        for clause in clauses:
            value: Any = clause.children[0] if clause.children else True
            field = clause.rule
            if field in value_by_rule and not isinstance(value, GraphBlock):
                raise InputError("`for`, `order` and `up to equivalence` may each be given once.")
            value_by_rule[field] = (
                GraphBlock.union([value_by_rule[field], value]) if field in value_by_rule else value
            )
        no_links = SearchOptions().required
        return SearchOptions(
            model=value_by_rule.get("search_model"),
            order=value_by_rule.get("search_order"),
            required=value_by_rule.get("search_required", no_links),
            forbidden=value_by_rule.get("search_forbidden", no_links),
            up_to_equivalence="search_up_to_equivalence" in value_by_rule,
        )


def _list_words(event: Event | None) -> tuple[Word, ...]:
    """Return the distinct variables of `event`, as words without a position."""
    nodes = iter_subevents(event) if event else ()
    names = dict.fromkeys(node.variable for node in nodes if isinstance(node, Equals))
    return tuple([Word(name, name, "", 0, 0) for name in names])


def _conjoin_events(conditions: list[Any], rule: str) -> Event | None:
    """Return the conjunction of the `conditions` that match `rule`, or None if none does."""
    events = [condition.children[0] for condition in conditions if condition.rule == rule]
    return And(tuple(events)) if len(events) > 1 else next(iter(events), None)


def _find_closing_delimiter(text: str, position: int) -> str:
    """Return the LaTeX math delimiter at `position`, which the lexer skips, or ""."""
    match = re.compile(r"[ .]*(\$+|\\[)\]])").match(text, position)
    return match[0] if match else ""


def _convert_argument(child: Any) -> Any:
    if isinstance(child, Node):
        keywords: list[Any] = child.children
        return " ".join(token.text.lower() for token in keywords)
    if not isinstance(child, Token):
        return child
    if child.type == "TOPIC" and re.match(r"[⊥⟂⫫|]|_\||\\perp|I\(", child.text):
        return "statements"
    return child.text[1:-1] if child.type == "FILE" else child.text.strip()

"""Describes rules, for `help` and `show rules`."""

from collections.abc import Iterable
from dataclasses import replace

from semigraphoid.core.names import Names, sort_names
from semigraphoid.core.rules import (
    AXIOM_SYSTEMS,
    BUILTIN_RULES,
    InferenceRule,
    Rule,
    normalize_rule_name,
)
from semigraphoid.core.statement import Statement
from semigraphoid.document import (
    Block,
    Indented,
    InlineContent,
    Name,
    Paragraph,
    Strong,
    join_items,
)
from semigraphoid.notation.rules import convert_rule_to_claim


def describe_rules(rules: Iterable[InferenceRule]) -> list[Block]:
    """Return the definition of each of `rules`, with the models in which it is known to hold."""
    blocks: list[Block] = []
    for rule in rules:
        blocks.append(Paragraph(format_rule(rule)))
        if rule.holds_in:
            blocks.append(Indented([Paragraph(f"Holds in {rule.holds_in}.")]))
    return blocks


def format_rule(rule: InferenceRule) -> InlineContent:
    """Return the name and the patterns of `rule`, as `rule` takes them."""
    if rule == Rule.COMPOSITION:
        # Books state it without the overlap V of the two second sides.
        premises, conclusions = (
            _remove_names(patterns, frozenset("V"))
            for patterns in (rule.premises, rule.conclusions)
        )
        rule = replace(rule, premises=premises, conclusions=conclusions)
    names = join_items(map(Name, sort_names(rule.single)))
    single = (" (single ", names, ")") if names else ""
    return Strong(rule.name), single, ": ", convert_rule_to_claim(rule)


def find_help_rules(topic: str) -> list[InferenceRule]:
    """Return the built-in rules that `topic` names: one, a system of axioms, or all `rules`."""
    word = normalize_rule_name(topic)
    if word in AXIOM_SYSTEMS:
        return AXIOM_SYSTEMS[word].sorted_rules
    return [rule for rule in BUILTIN_RULES if word in ("rules", normalize_rule_name(rule))]


def _remove_names(patterns: Iterable[Statement], names: Names) -> tuple[Statement, ...]:
    return tuple(Statement(x=s.x, y=s.y - names, given=s.given) for s in patterns)

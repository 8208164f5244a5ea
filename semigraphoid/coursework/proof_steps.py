"""The steps of a written proof, and the resolution of their rule names and references."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from semigraphoid.core.claim import AnyOf
from semigraphoid.core.errors import InputError
from semigraphoid.core.names import Names
from semigraphoid.core.rules import (
    COMPOSITIONAL_GRAPHOID,
    FUNCTION_RULES,
    RULES_BY_NAME,
    Axioms,
    InferenceRule,
    Rule,
)
from semigraphoid.core.statement import Dependence, Fact, Statement
from semigraphoid.model import to_claim

_CASE_REASON = re.compile(r"(?i)\bcases?\b")


@dataclass(frozen=True, slots=True)
class WrittenStep:
    """One step of a written proof. Only `statement` is required.

    `rule` is free text, such as "weak union", "WU" or "symm", and `sources` are the numbers of
    earlier steps. A `chained` step follows an arrow, and so cites the previous step. Steps without
    a `number` are numbered consecutively; several on one line share the number of the last.

    A step with a `case`, such as (1,) or (1, 2), opens that case by assuming one alternative of a
    rule with `or`. A step may also state all the alternatives, before their cases.
    """

    statement: Fact | AnyOf | str
    rule: str | None = None
    sources: Sequence[int] = ()
    number: int | None = None
    chained: bool = False
    case: tuple[int, ...] | None = None


type WrittenSteps = Iterable[WrittenStep | Fact | str]


class ResolvedStep(NamedTuple):
    """A step with its `rule` and its `cited` statements. `is_negated` marks a dependence."""

    number: int
    statement: Statement
    is_negated: bool = False
    rule: InferenceRule | None = None
    cited: tuple[Statement, ...] = ()
    #: The step's rule text, if it identifies no single rule.
    unresolved_rule: str | None = None
    #: The cited numbers that belong to no earlier independence.
    unresolved_sources: tuple[int, ...] = ()
    opened_case: tuple[int, ...] | None = None
    #: For a step with `or`: all its statements, of which `statement` is the first.
    alternatives: tuple[Statement, ...] = ()
    #: Whether the justification is "by cases".
    is_summary: bool = False

    @property
    def is_case_step(self) -> bool:
        """Whether the step announces, opens or sums up cases."""
        return bool(self.opened_case or self.alternatives or self.is_summary)


@lru_cache(maxsize=16)
def list_citable_rules(axioms: Axioms) -> tuple[InferenceRule, ...]:
    """Return the rules that a step may name: the six basic ones, then the others in `axioms`."""
    return (Rule.PREMISE, *COMPOSITIONAL_GRAPHOID.sorted_rules, *axioms.further_rules)


def find_rule_by_name(
    text: str, rules: Iterable[InferenceRule] = (Rule.PREMISE, *COMPOSITIONAL_GRAPHOID.rules)
) -> InferenceRule | None:
    """Return the member of `rules` that `text` names or abbreviates, if it is unique."""
    prefix = _normalize_rule_name(text)
    rule_by_spelling = {
        _normalize_rule_name(spelling): rule
        for rule in rules
        for spelling in (rule.name, *rule.spellings)
    }
    if prefix in rule_by_spelling:
        return rule_by_spelling[prefix]
    matches = {rule for spelling, rule in rule_by_spelling.items() if spelling.startswith(prefix)}
    return matches.pop() if len(matches) == 1 else None


def resolve_steps(steps: WrittenSteps, known_names: Names, axioms: Axioms) -> list[ResolvedStep]:
    """Parse and resolve `steps`. A bare statement is a step with no rule and no references."""
    if isinstance(steps, str):
        raise InputError("The steps of a proof are a list, with one statement in each item.")
    written_steps = [s if isinstance(s, WrittenStep) else WrittenStep(s) for s in steps]
    rules = list_citable_rules(axioms)
    rule_by_text = {
        text: find_rule_by_name(text, rules)
        or find_rule_by_name(text, FUNCTION_RULES)
        or RULES_BY_NAME.get(text.casefold())
        for text in {s.rule for s in written_steps}
        if text
    }
    if Rule.BINARY_WEAK_TRANSITIVITY in axioms and Rule.WEAK_TRANSITIVITY not in axioms:
        # Textbooks call the rule for binary variables weak transitivity too.
        aliases = [text for text, rule in rule_by_text.items() if rule == Rule.WEAK_TRANSITIVITY]
        rule_by_text |= dict.fromkeys(aliases, Rule.BINARY_WEAK_TRANSITIVITY)
    resolved_steps: list[ResolvedStep] = []
    statement_by_number: dict[int, Statement] = {}
    announcement_numbers: set[int] = set()
    for step, number in zip(written_steps, _assign_step_numbers(written_steps), strict=True):
        fact = to_claim(step.statement, known_names)
        if type(fact) is Statement and not (step.rule or step.sources or step.chained or step.case):
            resolved_steps.append(ResolvedStep(number, fact))
            statement_by_number[number] = fact
            continue
        alternatives = fact.alternatives if isinstance(fact, AnyOf) else ()
        fact = alternatives[0] if alternatives else fact
        if not isinstance(fact, Fact):
            raise InputError(f"Step {number} must be one statement. Give each a step of its own.")
        if isinstance(fact, Dependence):
            resolved_steps.append(ResolvedStep(number, fact.statement, is_negated=True))
            continue
        rule = rule_by_text.get(step.rule or "")
        # In "by premise 2" the number is that of the premise, not of a step.
        sources = () if rule == Rule.PREMISE else step.sources
        cites_cases = rule is None and bool(step.rule and _CASE_REASON.search(step.rule))
        unresolved_rule = None if rule or cites_cases else step.rule
        if cites_cases or (step.case and rule == Rule.PREMISE):
            rule, sources = None, ()
        elif step.case:
            sources = [n for n in sources if n not in announcement_numbers]
        cited = [statement_by_number[n] for n in sources if n in statement_by_number]
        # A chained "premise" cites its predecessor too, so that it is diagnosed as mislabelled.
        if step.chained and resolved_steps and len(cited) < _get_max_source_count(rule, rules):
            cited = list(dict.fromkeys([resolved_steps[-1].statement, *cited]))
        resolved_steps.append(
            ResolvedStep(
                number,
                fact,
                rule=rule,
                cited=tuple(cited),
                unresolved_rule=unresolved_rule,
                unresolved_sources=tuple([n for n in sources if n not in statement_by_number]),
                opened_case=tuple(step.case) if step.case else None,
                alternatives=alternatives,
                is_summary=cites_cases and not step.case,
            )
        )
        if alternatives:
            announcement_numbers.add(number)
        else:
            statement_by_number[number] = fact
    return resolved_steps


def _get_max_source_count(rule: InferenceRule | None, rules: Iterable[InferenceRule]) -> int:
    """Return the premise count of `rule`, or the largest of `rules` if it has no patterns."""
    return len(rule.premises) if rule and rule.premises else max(len(r.premises) for r in rules)


def _normalize_rule_name(text: str) -> str:
    return re.sub(r"\b(by|the|axiom|rule|property)\b|[\W_]", "", text.casefold())


def _assign_step_numbers(steps: Sequence[WrittenStep]) -> Iterator[int]:
    pending_numbers = [step.number for step in reversed(steps) if step.number is not None]
    number = 0
    for step in steps:
        if step.number is not None:
            number = pending_numbers.pop()
        elif pending_numbers[-1:] != [number]:
            number += 1
        yield number

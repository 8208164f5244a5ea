"""Checks a derivation step by step, and the structure of its cases."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.names import Names
from semigraphoid.core.rules import FUNCTION_RULES, RULES_BY_NAME, Axioms, InferenceRule, Rule
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.deserialization import read_list, read_statement, reject_malformed
from semigraphoid.kernel.substitution import is_rule_instance

# A membership test avoids the call of `InferenceRule.__eq__`.
_PREMISE_RULES = frozenset({Rule.PREMISE})


@dataclass(frozen=True, slots=True)
class Step:
    """One line of a proof. `sources` are the numbers of earlier lines, counted from 1.

    `case` is (1, 2) inside case 2 of case 1. The first step of a case states one alternative of a
    disjunctive `rule`.
    """

    statement: Statement
    rule: InferenceRule
    sources: tuple[int, ...] = ()
    case: tuple[int, ...] = ()

    def to_json(self) -> dict[str, object]:
        """Serialize the step for `--format json`."""
        statement = self.statement.to_json()
        data = {"statement": statement, "rule": str(self.rule), "from": list(self.sources)}
        return data | {"case": list(self.case)} if self.case else {**data}


type Proof = tuple[Step, ...]


def read_proof(data: Any, user_rules: Iterable[InferenceRule] = ()) -> Proof:
    """Deserialize a proof from the JSON list of its steps, which may cite `user_rules`."""
    rules = RULES_BY_NAME | {rule.name: rule for rule in (*FUNCTION_RULES, *user_rules)}
    with reject_malformed("proof"):
        return tuple(
            Step(
                read_statement(s["statement"]),
                _look_up_rule(s["rule"], rules),
                read_list(s.get("from", []), int),
                read_list(s.get("case", []), int),
            )
            for s in read_list(data, dict)
        )


def _look_up_rule(name: Any, rules: Mapping[str, InferenceRule]) -> InferenceRule:
    if name not in rules:
        raise ValueError(f"{name!r} is not a rule.")
    return rules[name]


def check_proof(
    proof: Sequence[Step],
    goal: Statement | Collection[Statement],
    premises: Container[Statement],
    axioms: Axioms,
    variables: Names | None = None,
) -> None:
    """Check that `proof` derives `goal`, or one of several in each case, from `premises`.

    A trivial goal needs no steps. If `variables` is given, no step may mention any other.
    """
    goals = [goal] if isinstance(goal, Statement) else goal
    for number, step in enumerate(proof, 1):
        if variables is not None and not step.statement.variables <= variables:
            raise EvidenceError(f"Step {number} mentions a variable outside the claim.", number)
        if step.rule in _PREMISE_RULES:
            if step.statement not in premises:
                raise EvidenceError(f"Step {number} is not a premise.", number)
        elif step.rule not in axioms.rules and step.rule not in FUNCTION_RULES:
            raise EvidenceError(f"Step {number} uses {step.rule}, which is not in force.", number)
        else:
            for source in step.sources:
                if not 1 <= source < number:
                    message = f"Step {number} cites a step that is not before it."
                    raise EvidenceError(message, number)
                if (case := proof[source - 1].case) and case != step.case[: len(case)]:
                    raise EvidenceError(f"Step {number} cites a step of another case.", number)
    if proof:
        _check_case(proof, range(1, len(proof) + 1), (), goals, variables)
    elif not any(statement.trivial for statement in goals):
        raise EvidenceError(f"The proof does not end in {' or '.join(map(str, goals))}.")


def _check_case(
    proof: Sequence[Step],
    numbers: Sequence[int],
    case: tuple[int, ...],
    goals: Collection[Statement],
    variables: Names | None,
) -> None:
    """Check the steps `numbers`, which are `case`: its own steps, then a goal or a split."""
    depth = len(case) + 1
    runs = [list(run) for _, run in groupby(numbers, lambda n: proof[n - 1].case[:depth])]
    if proof[numbers[0] - 1].case != case:
        raise EvidenceError(f"Step {numbers[0]} does not open a case.", numbers[0])
    # The caller has checked the first step of a case, together with its alternatives.
    for number in runs[0][bool(case) :]:
        if (step := proof[number - 1]).rule not in _PREMISE_RULES:
            _check_inference(proof, number, [step.statement], variables)
    if len(runs) > 1:
        heads = [proof[run[0] - 1] for run in runs[1:]]
        if heads[0].rule == Rule.PREMISE or len({(h.rule, h.sources) for h in heads}) > 1:
            raise EvidenceError(f"Step {runs[1][0]} does not follow by one split.", runs[1][0])
        _check_inference(proof, runs[1][0], [head.statement for head in heads], variables)
        for index, run in enumerate(runs[1:], 1):
            _check_case(proof, run, (*case, index), goals, variables)
    elif proof[numbers[-1] - 1].statement not in goals:
        expected = " or ".join(map(str, goals))
        raise EvidenceError(f"The proof does not end in {expected}.", numbers[-1])


def _check_inference(
    proof: Sequence[Step], number: int, conclusions: Sequence[Statement], variables: Names | None
) -> None:
    """Check that the rule and the sources of step `number` give `conclusions`."""
    step = proof[number - 1]
    sources = [proof[n - 1].statement for n in step.sources]
    if not is_rule_instance(step.rule, sources, *conclusions, variables=variables):
        raise EvidenceError(f"Step {number} does not follow by {step.rule}.", number)

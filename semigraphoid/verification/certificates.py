"""Passes the evidence in one saved answer to the kernel, without any search."""

from collections.abc import Mapping, Sequence
from typing import Any

from semigraphoid.core.claim import AllOf, AnyOf, Claim
from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.rules import Axioms
from semigraphoid.core.statement import Dependence, Fact, Statement
from semigraphoid.kernel.calculation import check_calculations, read_calculations
from semigraphoid.kernel.deserialization import (
    read_list,
    read_rule,
    read_statement,
    reject_malformed,
)
from semigraphoid.kernel.distribution import Distribution, check_counterexample
from semigraphoid.kernel.entropy import Identity, Lemma
from semigraphoid.kernel.entropy_cases import Argument, check_argument, read_argument
from semigraphoid.kernel.graph import LinkAnalysis
from semigraphoid.kernel.path import check_path
from semigraphoid.kernel.proof import check_proof, read_proof
from semigraphoid.model.results.evaluation import evaluate_claim
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.model_classes import Counterexample, ModelClass
from semigraphoid.reasoning.obligations import (
    SimpleClaim,
    claim_from_json,
    get_alternatives,
    get_proof_obligation,
    iter_simple_claims,
    unfold_claim,
)
from semigraphoid.reasoning.verdict import Verdict

type Record = Mapping[str, Any]

_VERDICT_BY_EVIDENCE = {
    "proof": Verdict.DERIVABLE,
    "entropy": Verdict.VALID,
    "cases": Verdict.VALID,
    "distribution": Verdict.REFUTED,
    "covariance": Verdict.REFUTED,
    "graph": Verdict.REFUTED,
}
# The kinds of evidence that certify each boolean command. A record from the Python API has no
# command.
_EVIDENCE_BY_COMMAND = {
    "holds": {"proof", "path", "distribution", "parts"},
    "proof": {"proof"},
    "consistent": {"clash"},
    "answer": {"proof", "counterexample"},
    None: {"proof", "path", "distribution", "parts", "clash", "counterexample"},
}


def check_record(record: Record) -> bool:
    """Return whether the evidence certifies `record`. Raises `EvidenceError` if any is invalid."""
    with reject_malformed("record"):
        command = record.get("command")
        if "judgement" in record:
            check_record(record["judgement"])
            if command in ("consistent", None) and "dependences" in record:
                _check_valid_contradiction(record)
                return True
        if command == "prove" or (isinstance(record["answer"], str) and "claim" in record):
            verdict = Verdict(record["answer"])
            _check_verdict(record, verdict)
            return verdict in _VERDICT_BY_EVIDENCE.values() and command in ("prove", None)
        return not _check_decision(record).isdisjoint(_EVIDENCE_BY_COMMAND.get(command, ()))


def check_refutation(model: Counterexample, claim: Claim, assumed: Assumptions) -> None:
    """Raise `EvidenceError` unless `model` satisfies `assumed` and refutes a part of `claim`."""
    error_messages = []
    for setting, simple in iter_simple_claims(assumed, claim):
        hold = get_proof_obligation(setting, simple)[0].stated_premises
        fail = get_alternatives(simple) + setting.dependences
        unimplied_rules = setting.model_class.list_unimplied_rules(setting.axioms)
        if (
            Axioms(frozenset(unimplied_rules)).has_further_rules
            and set(model.variables) != setting.variable_set
        ):
            raise EvidenceError(
                "Under further rules, a counterexample needs exactly the claim's variables."
            )
        try:
            return setting.model_class.check_counterexample(model, hold, fail, setting.axioms)
        except EvidenceError as error:
            error_messages.append(error.message)
    raise EvidenceError(" ".join(dict.fromkeys(error_messages)))


def _check_valid_contradiction(record: Record) -> None:
    """Check that the verified `judgement` of `record` contradicts its `dependences`."""
    judgement = record["judgement"]
    claim = claim_from_json(judgement["claim"])
    if not (
        judgement["answer"] == Verdict.VALID
        and isinstance(claim, (Statement, AnyOf))
        and set(get_alternatives(claim)) <= set(_read_statements(record["dependences"]))
    ):
        raise EvidenceError("The judgement contradicts no assumed dependence.")
    _require_answer(record["answer"], False)


def _check_verdict(record: Record, verdict: Verdict) -> None:
    _check_judgement(record, verdict, claim_from_json(record["claim"]), _read_assumptions(record))


def _check_judgement(record: Record, verdict: Verdict, claim: Claim, assumed: Assumptions) -> None:
    for key, supported in _VERDICT_BY_EVIDENCE.items():
        if key in record and verdict != supported:
            raise EvidenceError(f"The verdict is {verdict}, but the `{key}` is for {supported}.")
    setting, core = unfold_claim(assumed, claim)
    if isinstance(core, AllOf):
        if "parts" in record or verdict != Verdict.UNKNOWN:
            _check_parts(read_list(record["parts"], dict), verdict, core, setting)
    elif verdict == Verdict.REFUTED:
        data = record[assumed.model_class.counterexample_key]
        check_refutation(assumed.model_class.read_counterexample(data), claim, assumed)
    elif verdict in (Verdict.DERIVABLE, Verdict.VALID):
        _check_truth(record, verdict, core, setting)
    if "calculations" in record:
        proof = read_proof(record["proof"], assumed.axioms.user_rules)
        check_calculations(read_calculations(record["calculations"]), proof)


def _check_parts(
    parts: Sequence[Record], verdict: Verdict, claim: AllOf, assumed: Assumptions
) -> None:
    if tuple(claim_from_json(part["claim"]) for part in parts) != claim.parts:
        raise EvidenceError("The parts are not those of the claim.")
    verdicts = [Verdict(part["answer"]) for part in parts]
    if verdict != Verdict.from_conjunction(verdicts):
        raise EvidenceError(
            f"The parts make the claim {Verdict.from_conjunction(verdicts)}, not {verdict}."
        )
    for arguments in zip(parts, verdicts, claim.parts, strict=True):
        _check_judgement(*arguments, assumed)


def _check_truth(
    record: Record, verdict: Verdict, claim: SimpleClaim, assumed: Assumptions
) -> None:
    supposed, goals = get_proof_obligation(assumed, claim)
    if verdict == Verdict.DERIVABLE and assumed.axioms.has_further_rules:
        _check_derivation(record, supposed.list_closing_statements(goals), supposed)
        return
    if verdict == Verdict.VALID and "cases" in record:
        _check_case_analysis(record["cases"], [*goals, *supposed.dependences], supposed)
        return
    key = "contradicts" if isinstance(claim, Dependence) else "goal"
    goal = claim if isinstance(claim, Statement) else read_statement(record[key])
    if goal not in goals:
        raise EvidenceError(f"The evidence is for {goal}, which does not settle the claim.")
    if verdict == Verdict.DERIVABLE:
        premises = set(supposed.stated_premises)
        check_proof(read_proof(record["proof"]), goal, premises, assumed.axioms)
    elif len(independences := supposed.reduce_goal(goal) or []) == 1:
        lemma = Lemma(independences[0], Identity.from_json(record["entropy"]))
        _check_entropy_argument(lemma, independences, supposed)
    else:
        raise EvidenceError(f"No single independence is equivalent to: {goal}.")


def _check_case_analysis(data: Any, goals: Sequence[Statement], assumed: Assumptions) -> None:
    if arrows := assumed.model_class.arrows:
        LinkAnalysis.from_json(data).check(assumed.premises, goals, arrows)
    else:
        _check_entropy_argument(read_argument(data), goals, assumed)


def _check_entropy_argument(
    argument: Argument, goals: Sequence[Statement], assumed: Assumptions
) -> None:
    model_class = assumed.model_class
    axioms = assumed.axioms.with_rules(*model_class.case_rules)
    check_argument(argument, goals, assumed.premises, axioms, is_discrete=model_class.has_tables)


def _check_derivation(record: Record, goals: Sequence[Statement], assumed: Assumptions) -> None:
    """Check the proof of `record`, which may use further rules on the assumed variables."""
    proof = read_proof(record["proof"], assumed.axioms.user_rules)
    variables = assumed.variable_set.union(*(goal.variables for goal in goals))
    scope = variables if assumed.axioms.has_further_rules else None
    check_proof(proof, goals, set(assumed.stated_premises), assumed.axioms, scope)


def _check_decision(record: Record) -> set[str]:
    """Check the evidence of a boolean answer in `record`, and return its kinds."""
    evidence_kinds = set()
    if "counterexample" in record:
        assumed = _read_assumptions(record)
        model = assumed.model_class.read_counterexample(record["counterexample"])
        check_refutation(model, claim_from_json(record["claim"]), assumed)
        evidence_kinds.add("counterexample")
    if "clash" in record:
        assumed, contradiction = _read_assumptions(record), read_statement(record["clash"])
        _check_derivation(record, assumed.list_closing_statements([contradiction]), assumed)
        if "dependences" in record and contradiction not in assumed.dependences:
            raise EvidenceError(f"The opposite of {contradiction} is not assumed.")
        evidence_kinds.add("clash")
    elif "proof" in record or "entropy" in record or {"parts", "axioms"} <= record.keys():
        if record.get("statement", record["claim"]) != record["claim"]:
            raise EvidenceError("The proof is of another statement.")
        _check_verdict(record, Verdict.DERIVABLE)
        evidence_kinds.add("proof")
    elif "parts" in record:
        return {"parts"} if _check_evaluation(record) else set()
    if "path" in record:
        graph = record["graph"]
        links = {kind: _read_pairs(graph.get(kind, [])) for kind in ("arcs", "edges", "bidirected")}
        statement = read_statement(record["statement"])
        # A selected node is given in every question.
        given = statement.given.union(read_list(graph.get("selected", []), str))
        conditioned = Statement(x=statement.x, y=statement.y, given=given)
        deterministic = read_list(graph.get("deterministic", []), str)
        path = read_list(record["path"], str)
        check_path(path, conditioned, deterministic=deterministic, **links)
        evidence_kinds.add("path")
    if "distribution" in record:
        table = Distribution.from_json(record["distribution"])
        check_counterexample(table, [], [read_statement(record["statement"])])
        evidence_kinds.add("distribution")
    for kind in sorted(evidence_kinds):
        _require_answer(record["answer"], kind in ("proof", "counterexample"))
    return evidence_kinds


def _check_evaluation(record: Record) -> bool:
    """Check a compound claim about a model, and return whether every part is certified."""
    parts = read_list(record["parts"], dict)
    kinds_by_part = [_check_decision(part) for part in parts]
    if "claim" not in record:
        return False
    answers = {read_statement(part["statement"]): part["answer"] for part in parts}
    claim = claim_from_json(record["claim"])
    _require_answer(record["answer"], evaluate_claim(claim, answers.__getitem__))
    return all(kinds & _EVIDENCE_BY_COMMAND["holds"] for kinds in kinds_by_part)


def _require_answer(answer: object, supported: bool) -> None:
    if answer is not supported:
        raise EvidenceError(f"The evidence supports only the answer {str(supported).lower()}.")


def _read_assumptions(record: Record) -> Assumptions:
    dependences = map(Dependence, _read_statements(record.get("dependences", [])))
    facts: list[Fact] = [*_read_statements(record["premises"]), *dependences]
    axioms = Axioms.parse(
        record["axioms"], map(read_rule, read_list(record.get("rules", []), dict))
    )
    variables = frozenset(
        read_list(
            record["variables"] if axioms.has_further_rules else record.get("variables", []), str
        )
    )
    return Assumptions(facts, axioms, variables, model_class=ModelClass.from_json(record))


def _read_statements(data: Any) -> tuple[Statement, ...]:
    return tuple(map(read_statement, read_list(data, dict)))


def _read_pairs(data: Any) -> list[tuple[str, ...]]:
    return [read_list(pair, str) for pair in read_list(data, list)]

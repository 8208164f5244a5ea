"""Decides a claim: first its derivability and then, if it is not derivable, its validity."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from semigraphoid.core.claim import AllOf, Claim, collect_claim_variables, iter_claim_statements
from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.core.statement import Dependence, Determination, Statement
from semigraphoid.document import Document, Paragraph
from semigraphoid.document.text import TextWriter
from semigraphoid.model import Backend, to_claim
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.obligations import (
    SimpleClaim,
    get_alternatives,
    get_proof_obligation,
    unfold_claim,
)
from semigraphoid.reasoning.proofs.derivation import find_proof_of_any
from semigraphoid.reasoning.results.judgement import Judgement
from semigraphoid.reasoning.verdict import Verdict
lazy from semigraphoid.reasoning.class_prover import (
    apply_case_rules,
    prove_in_class,
    try_case_analysis,
)
lazy from semigraphoid.reasoning.counterexamples.refutation import find_counterexample
lazy from semigraphoid.reasoning.entropy.certification import (
    Certificate,
    find_certificate,
    find_certificate_with_statistic,
)
lazy from semigraphoid.reasoning.function_validity import (
    find_function_certificate,
    find_function_counterexample,
)
lazy from semigraphoid.reasoning.proofs.calculations import build_calculations
lazy from semigraphoid.reasoning.results.certificate_text import describe_certificate
lazy from semigraphoid.reasoning.results.consistency import Contradiction
lazy from semigraphoid.reasoning.results.function_text import explain_missing_functions

# On more variables, the assumptions of a derivable claim get no entropy consistency check.
MAX_VARIABLES_FOR_ENTROPY_CONSISTENCY_CHECK = 6


def prove_claim(
    relation: Assumptions, claim: Claim | str, backend: Backend | None = None
) -> Judgement:
    """Decide `claim` under the assumptions of `relation`.

    If given, `backend` decides derivability, and the native engine still builds the proof.
    Inconsistent assumptions raise `InputError`. `LimitError` is never raised: it gives the verdict
    `unknown`, or `underivable` if it occurred after derivability was decided.
    """
    relation, claim = resolve_claim(relation, claim)
    derive = partial(decide_derivability, backend=backend)
    if not relation.model_class.has_tables:
        return prove_in_class(relation, claim, derive)
    # Derivability is decided for all parts first, so that a validity search cannot time them out.
    judgement = derive(relation, claim)
    if relation.model_class.case_rules:
        judgement = apply_case_rules(judgement, derive)
    return _decide_validity(judgement)


def prove_by_definition(
    relation: Assumptions, claim: Claim | str, backend: Backend | None = None
) -> Judgement:
    """Return the result of `prove_claim`, with the `calculations` of each of its proofs."""
    if relation.model_class.counterexample_key == "graph":
        raise InputError(
            "`by definition` calculates with probabilities, and a graph has none. "
            "Remove it, or ask about distributions."
        )
    return _add_calculations(prove_claim(relation, claim, backend))


def _add_calculations(judgement: Judgement) -> Judgement:
    parts = tuple(map(_add_calculations, judgement.parts))
    try:
        calculations = build_calculations(judgement.proof or ())
    except LimitError as limit:
        return Judgement.from_limit_error(judgement.relation, judgement.claim, limit)
    return replace(judgement, parts=parts, calculations=calculations)


def resolve_claim[A: Assumptions](relation: A, claim: Claim | str) -> tuple[A, Claim]:
    """Parse `claim`, and return it with `relation` extended by the variables that it introduces."""
    if not isinstance(claim, Claim):
        claim = to_claim(claim, relation.log.variables, folded=relation.log.name_by_folded_name)
    require_supported_functions(relation, iter_claim_statements(claim))
    return relation.extend_variables(collect_claim_variables(claim)), claim


def require_supported_functions(relation: Assumptions, goals: Iterable[Statement] = ()) -> None:
    """Raise `InputError` if `relation` or `goals` has a function, and its class allows none."""
    if not relation.model_class.has_tables and relation.involves_functions(goals):
        raise InputError(explain_missing_functions(relation.model_class))


def decide_derivability(
    relation: Assumptions, claim: Claim, backend: Backend | None = None
) -> Judgement:
    """Decide only the derivability of `claim`, which `resolve_claim` has returned."""
    assumptions, core = unfold_claim(relation, claim)
    if isinstance(core, AllOf):
        parts = tuple(decide_derivability(assumptions, part, backend) for part in core.parts)
        return Judgement.from_parts(relation, claim, parts)
    try:
        derivation = find_proof_of_any(*get_proof_obligation(assumptions, core), backend)
    except LimitError as limit:
        return Judgement.from_limit_error(relation, claim, limit)
    verdict = Verdict.DERIVABLE if derivation else Verdict.UNDERIVABLE
    judgement = Judgement(relation, claim, verdict, *(derivation or (None, None)))
    try:
        if assumptions.dependences and (contradiction := Contradiction.find_first(assumptions)):
            raise _build_inconsistency_error(contradiction.describe())
    except LimitError as limit:
        return replace(judgement, limit=limit)
    return judgement


def _decide_validity(judgement: Judgement) -> Judgement:
    assumptions, core = unfold_claim(judgement.relation, judgement.claim)
    if isinstance(core, AllOf):
        parts = tuple(map(_decide_validity, judgement.parts))
        return Judgement.from_parts(judgement.relation, judgement.claim, parts)
    searches: list[Callable[[Judgement, Assumptions, SimpleClaim], Judgement | None]] = []
    if judgement.verdict == Verdict.UNDERIVABLE:
        # A counterexample also shows that the assumptions are consistent.
        searches = [
            _try_refutation,
            _check_entropy_consistency,
            partial(_try_certification, _find_goal_certificate),
        ]
        statements = (*get_alternatives(core), *assumptions.dependences)
        if assumptions.model_class.case_rules and not any(
            isinstance(statement, Determination) for statement in statements
        ):
            searches.append(try_case_analysis)
        searches.append(partial(_try_certification, _find_statistic_certificate))
    elif (
        assumptions.dependences
        and len(assumptions.log.variables) <= MAX_VARIABLES_FOR_ENTROPY_CONSISTENCY_CHECK
    ):
        searches = [_check_entropy_consistency]
    for search in searches:
        try:
            if (decided := search(judgement, assumptions, core)) is not None:
                return replace(decided, limit=None)
        except LimitError as limit:
            judgement = replace(judgement, limit=limit)
    return judgement


def _try_refutation(
    judgement: Judgement, assumptions: Assumptions, claim: SimpleClaim
) -> Judgement | None:
    hypotheses, _ = get_proof_obligation(assumptions, claim)
    goals = get_alternatives(claim)
    search = (
        find_function_counterexample
        if hypotheses.involves_functions(goals)
        else find_counterexample
    )
    if (refutation := search(hypotheses, goals)) is None:
        return None
    return replace(judgement, verdict=Verdict.REFUTED, refutation=refutation)


def _check_entropy_consistency(
    judgement: Judgement, assumptions: Assumptions, claim: SimpleClaim
) -> None:
    for dependence in assumptions.dependences:
        if certificate := _find_goal_certificate(assumptions, dependence):
            contradiction = (
                Dependence(dependence),
                " is assumed, but ",
                dependence,
                " follows by entropy:",
            )
            raise _build_inconsistency_error(
                [Paragraph(contradiction), *describe_certificate(certificate)]
            )


def _try_certification(
    search: Callable[[Assumptions, Statement], Certificate | None],
    judgement: Judgement,
    assumptions: Assumptions,
    claim: SimpleClaim,
) -> Judgement | None:
    hypotheses, goals = get_proof_obligation(assumptions, claim)
    for goal in goals:
        if certificate := search(hypotheses, goal):
            return replace(judgement, verdict=Verdict.VALID, goal=goal, certificate=certificate)
    return None


def _find_goal_certificate(assumptions: Assumptions, goal: Statement) -> Certificate | None:
    if assumptions.involves_functions([goal]):
        return find_function_certificate(assumptions, goal)
    return find_certificate(assumptions, goal)


def _find_statistic_certificate(assumptions: Assumptions, goal: Statement) -> Certificate | None:
    # The wrapper defers the lazy import until every cheaper search has failed.
    return find_certificate_with_statistic(assumptions, goal)


def _build_inconsistency_error(contradiction: Document) -> InputError:
    return InputError(
        "The assumptions are inconsistent, counting any that the claim makes. Drop one of them.\n"
        + TextWriter().format_document(contradiction)
    )

"""Selects a method of proof search by problem size, and has the kernel check the proof."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from semigraphoid.core.errors import EvidenceError, LimitError
from semigraphoid.core.rules import Axioms
from semigraphoid.core.statement import Determination, Statement
from semigraphoid.kernel.proof import Proof, check_proof
from semigraphoid.model import Backend
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.closure.decision_procedure import (
    MAX_VARIABLES_FOR_FULL_CLOSURE,
    get_theory,
)
from semigraphoid.reasoning.proofs.best_first_search import (
    MAX_VARIABLES_FOR_AXIOM_LIST,
    BestFirstSearch,
    build_axiom_list_error,
)
from semigraphoid.reasoning.proofs.proof_builder import (
    ProofBuilder,
    compute_weakening_steps,
    contains_statement,
)
from semigraphoid.reasoning.proofs.relevance import partition_variables, select_relevant_premises
from semigraphoid.reasoning.proofs.step_order import (
    count_proof_steps,
    find_common_conclusion,
)
lazy from semigraphoid.reasoning.proofs.by_cases import find_proof_by_cases
lazy from semigraphoid.reasoning.proofs.from_closure import prove_from_closure
lazy from semigraphoid.reasoning.proofs.from_dag import inline_separation_proofs, prove_from_dag
lazy from semigraphoid.reasoning.proofs.function_proofs import find_proof_with_functions
lazy from semigraphoid.reasoning.rule_engine.api import MAX_VARIABLE_COUNT

MAX_VARIABLES_FOR_SHORTEST_PROOF = 6
MAX_VARIABLES_FOR_PREFERRED_PROOF = 5
_MIN_PREMISES_PER_SEARCH = 64


def find_proof(assumptions: Assumptions, goal: Statement) -> Proof | None:
    """Return a checked proof of `goal` from `assumptions`, or `None` if it is not derivable.

    A goal with an empty side has an empty proof.
    """
    if assumptions.involves_functions([goal]):
        derivation = find_proof_of_any(assumptions, [goal])
        return None if derivation is None else derivation[1]
    if assumptions.axioms.has_further_rules and not goal.trivial:
        return _prove_with_further_rules(assumptions, [goal])
    proof = () if goal.trivial else _search_proof(assumptions, goal)
    if proof is not None:
        check_proof(proof, goal, assumptions.log.premises, assumptions.axioms)
    return proof


def is_derivable(assumptions: Assumptions, goal: Statement) -> bool:
    """Return whether `goal` is derivable. The closure engine decides it without a proof."""
    if goal.trivial:
        return True
    if assumptions.axioms.is_supported_by_closure_engine:
        if not (assumptions.functions or isinstance(goal, Determination)):
            return assumptions.theory.is_derivable(goal)
        theory, parts = (
            assumptions.extend_variables(goal.variables).theory,
            assumptions.reduce_goal(goal),
        )
        return parts is not None and all(map(theory.is_derivable, parts))
    return find_proof(assumptions, goal) is not None


def may_be_derivable(assumptions: Assumptions, goal: Statement, goal_count: int) -> bool:
    """Return False only if `goal`, one of `goal_count` that are being tested, is not derivable.

    One closure can rule out many goals, where each would need a search of its own. A few goals
    among many premises are quicker to search for, since a search reads only the relevant ones.
    """
    has_few_goals = goal_count * _MIN_PREMISES_PER_SEARCH <= len(assumptions.log.premises)
    return has_few_goals or is_derivable(assumptions, goal)


def find_proof_of_any(
    assumptions: Assumptions, goals: Sequence[Statement], backend: Backend | None = None
) -> tuple[Statement | None, Proof] | None:
    """Return the derivable member of `goals` with the shortest proof, and that proof.

    `backend`, if given, decides derivability. A `LimitError` for one goal is raised only if no
    other goal is proved. The member is `None` if the cases of the proof end differently.
    """
    if assumptions.involves_functions(goals):
        search = partial(find_proof_of_any, backend=backend)
        return find_proof_with_functions(assumptions, goals, search)
    if assumptions.axioms.has_further_rules and not any(goal.trivial for goal in goals):
        if not (goals and (proof := _prove_with_further_rules(assumptions, goals, backend))):
            return None
        return find_common_conclusion(proof, goals), proof
    proofs: dict[Statement, Proof] = {}
    limit_error = None
    for goal in goals:
        try:
            if backend and not goal.trivial:
                if backend.is_derivable(assumptions.premises, goal, assumptions.axioms):
                    proofs[goal] = _require_proof(assumptions, goal)
                continue
            is_candidate = len(goals) == 1 or may_be_derivable(assumptions, goal, len(goals))
            if is_candidate and (proof := find_proof(assumptions, goal)) is not None:
                proofs[goal] = proof
        except LimitError as limit:
            limit_error = limit
    if limit_error and not proofs:
        raise limit_error
    if len(proofs) < 2:
        return next(iter(proofs.items()), None)
    return min(proofs.items(), key=lambda entry: count_proof_steps(entry[1]))


def _prove_with_further_rules(
    assumptions: Assumptions, goals: Sequence[Statement], backend: Backend | None = None
) -> Proof | None:
    """Prefer the closure engine's proof where it is cheap, or where the variables are too many."""
    variable_count = len(assumptions.variable_set.union(*(goal.variables for goal in goals)))
    axioms = assumptions.axioms.without_further_rules()
    if (
        not backend
        and axioms.includes_semigraphoid
        and not (MAX_VARIABLES_FOR_PREFERRED_PROOF < variable_count <= MAX_VARIABLE_COUNT)
    ):
        basic = Assumptions(assumptions.premises, axioms)
        if derivation := find_proof_of_any(basic, goals):
            return derivation[1]
    return find_proof_by_cases(assumptions, goals, backend)


def _require_proof(assumptions: Assumptions, goal: Statement) -> Proof:
    if (proof := find_proof(assumptions, goal)) is None:
        raise EvidenceError(f"The backend derives {goal}, but no proof of it exists.")
    return proof


def _search_proof(assumptions: Assumptions, goal: Statement) -> Proof | None:
    axioms, log = assumptions.axioms, assumptions.log
    can_use_engine = axioms.is_supported_by_closure_engine
    max_groups = (
        MAX_VARIABLES_FOR_SHORTEST_PROOF if can_use_engine else MAX_VARIABLES_FOR_AXIOM_LIST
    )
    relevant_premises = select_relevant_premises(log, goal, max_groups)
    if relevant_premises is not None and (
        groups := partition_variables([goal, *relevant_premises], max_groups)
    ):
        return BestFirstSearch(relevant_premises, axioms, groups).find_proof(goal)
    if not can_use_engine:
        raise build_axiom_list_error()
    proof = _prove_from_one_premise(log.select_premises(goal.x | goal.y), goal)
    return proof or _prove_from_many_premises(assumptions.premises, axioms, goal)


def _prove_from_one_premise(premises: Sequence[Statement], goal: Statement) -> Proof | None:
    containing_premises = [premise for premise in premises if contains_statement(premise, goal)]
    if not containing_premises:
        return None
    builder = ProofBuilder()
    premise = min(
        containing_premises, key=lambda premise: len(compute_weakening_steps(premise, goal))
    )
    return builder.build_proof(builder.add_weakening(builder.add_premise(premise), goal))


def _prove_from_many_premises(
    premises: tuple[Statement, ...], axioms: Axioms, goal: Statement
) -> Proof | None:
    group = get_theory(premises, axioms).find_group(goal.variables)
    if group is None or not group.is_derivable(goal):
        return None
    if group.basis and group.basis.is_separated(goal):
        return prove_from_dag(group.basis, goal)
    if (
        group.basis
        and len(group.variables) > MAX_VARIABLES_FOR_FULL_CLOSURE
        and (reduced_problem := group.find_reduced_problem(goal))
    ):
        outline = (
            _search_proof(Assumptions(reduced_problem.premises, axioms), reduced_problem.goal) or ()
        )
        steps = [
            replace(step, statement=reduced_problem.expand_statement(step.statement))
            for step in outline
        ]
        return inline_separation_proofs(group.basis, steps)
    return prove_from_closure(premises, axioms, goal)

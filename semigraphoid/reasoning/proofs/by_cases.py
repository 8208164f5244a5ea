"""Checked proofs under further rules, which may split into cases."""

from collections.abc import Sequence

from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.proof import Proof, check_proof
from semigraphoid.model import Backend
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.closure.variable_order import collect_variables
from semigraphoid.reasoning.rule_engine.api import find_case_proof, get_max_variable_count


def find_proof_by_cases(
    assumptions: Assumptions, goals: Sequence[Statement], backend: Backend | None = None
) -> Proof | None:
    """Return a checked proof of one of the non-trivial `goals` in each case, or `None`.

    A case may also end in a statement that is assumed to fail.
    """
    assumptions = assumptions.extend_variables(collect_variables(goals))
    goals, axioms = assumptions.list_closing_statements(goals), assumptions.axioms
    if backend and not backend.is_any_derivable(
        assumptions.premises, goals, axioms, assumptions.variables
    ):
        return None
    if len(assumptions.variables) > get_max_variable_count(axioms):
        proof = _search_window(assumptions, goals) or find_case_proof(assumptions, goals)
    else:
        proof = find_case_proof(assumptions, goals)
    if proof is not None:
        check_proof(proof, goals, set(assumptions.premises), axioms, assumptions.variable_set)
    elif backend:
        raise EvidenceError(f"The backend derives {goals[0]}, but no proof of it exists.")
    return proof


def _search_window(assumptions: Assumptions, goals: Sequence[Statement]) -> Proof | None:
    """Search the premises nearest to the first goal. `None` says nothing about the others."""
    max_count = get_max_variable_count(assumptions.axioms)
    window = goals[0].variables
    candidates = [s.variables for s in (*goals, *assumptions.premises)]
    while candidates := [
        names for names in candidates if not names <= window and len(names | window) <= max_count
    ]:
        window |= min(candidates, key=lambda names: (window.isdisjoint(names), len(names - window)))
    if len(window) > max_count:
        return None
    premises = [premise for premise in assumptions.premises if premise.variables <= window]
    restricted = assumptions.with_only_premises(premises).extend_variables(window)
    return find_case_proof(restricted, [goal for goal in goals if goal.variables <= window])

"""Builds a proof from the trace of the closure engine, and shortens it.

The first proof identifies the required premises. On those alone the trace is shorter, and with few
variables best-first search is feasible.
"""

from collections.abc import Iterator
from contextlib import suppress

from semigraphoid.core.errors import LimitError
from semigraphoid.core.rules import Axioms
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.proof import Proof
from semigraphoid.reasoning.closure.decision_procedure import Theory, get_theory
from semigraphoid.reasoning.closure.premise_set import PremiseSet
from semigraphoid.reasoning.closure.trace import trace_inferences
from semigraphoid.reasoning.closure.variable_order import collect_variables
from semigraphoid.reasoning.proofs.best_first_search import BestFirstSearch
from semigraphoid.reasoning.proofs.reconstruction import reconstruct_proof
from semigraphoid.reasoning.proofs.relevance import partition_variables
from semigraphoid.reasoning.proofs.step_order import get_proof_premises

MAX_STEPS_WITHOUT_SHORTENING = 8
MAX_VARIABLES_FOR_SEARCH = 7
MAX_VARIABLES_FOR_RETRIES = 16
MAX_SHORTENING_ROUNDS = 4


def prove_from_closure(premises: tuple[Statement, ...], axioms: Axioms, goal: Statement) -> Proof:
    """Return a proof of `goal`, which must be derivable from `premises`."""
    best = reconstruct_proof(premises, trace_inferences(get_theory(premises, axioms), goal), goal)
    # If shortening reaches a limit, the current proof is still valid.
    with suppress(LimitError):
        for _ in range(MAX_SHORTENING_ROUNDS):
            if len(best) <= MAX_STEPS_WITHOUT_SHORTENING:
                break
            previous, best = (
                best,
                min([best, *_iter_alternative_proofs(best, premises, axioms)], key=len),
            )
            if best is previous:
                break
    return best


def _iter_alternative_proofs(
    proof: Proof, premises: tuple[Statement, ...], axioms: Axioms
) -> Iterator[Proof]:
    goal, used_premises = proof[-1].statement, get_proof_premises(proof)
    if groups := partition_variables([goal, *used_premises], MAX_VARIABLES_FOR_SEARCH):
        yield BestFirstSearch(used_premises, axioms, groups).find_proof(goal) or proof
    elif len(collect_variables(used_premises)) <= MAX_VARIABLES_FOR_RETRIES:
        theory = Theory(PremiseSet(used_premises), axioms)
        for breadth_first in (False, True):
            yield reconstruct_proof(
                premises, trace_inferences(theory, goal, breadth_first=breadth_first), goal
            )

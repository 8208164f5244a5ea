"""Proves a claim for every discrete distribution, by an identity of entropies."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.rules import Axioms, Rule
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.entropy import Identity, Lemma
from semigraphoid.kernel.entropy_cases import check_argument
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.entropy.identities import iter_identities
lazy from semigraphoid.reasoning.entropy.sufficient_statistics import iter_identities_with_statistic


@dataclass(frozen=True)
class Certificate:
    """An identity by which the goal holds wherever the premises and the axioms do."""

    goal: Statement
    identity: Identity
    premises: tuple[Statement, ...]

    def to_json(self) -> dict[str, object]:
        """Return the value of the JSON key `entropy`."""
        return self.identity.to_json()


def find_certificate(assumptions: Assumptions, goal: Statement) -> Certificate | None:
    """Return a checked certificate that `goal` follows from `assumptions`, if one is found.

    None refutes nothing: some valid claims have no such identity, and the search has a budget.
    """
    is_discrete = assumptions.model_class.has_tables
    return _find_cached_certificate(assumptions.premises, goal, assumptions.axioms, is_discrete)


def find_certificate_with_statistic(
    assumptions: Assumptions, goal: Statement
) -> Certificate | None:
    """Return a checked certificate that introduces a variable, for discrete `assumptions`."""
    premises, axioms = assumptions.premises, assumptions.axioms
    # A statistic replaces intersection, and adds nothing to it.
    if Rule.INTERSECTION in axioms or assumptions.involves_functions([goal]):
        return None
    reserved_names = assumptions.variable_set | goal.variables
    identities = iter_identities_with_statistic(premises, goal, reserved_names)
    return _find_first_accepted(identities, premises, goal, axioms, is_discrete=True)


# Both the counterexample search and the prover request the same certificate.
@lru_cache(maxsize=64)
def _find_cached_certificate(
    premises: tuple[Statement, ...], goal: Statement, axioms: Axioms, is_discrete: bool
) -> Certificate | None:
    if goal.trivial:
        return Certificate(goal, Identity(()), premises)
    identities = iter_identities(premises, goal, axioms, allows_ingleton=is_discrete)
    return _find_first_accepted(identities, premises, goal, axioms, is_discrete)


def _find_first_accepted(
    identities: Iterable[Identity],
    premises: tuple[Statement, ...],
    goal: Statement,
    axioms: Axioms,
    is_discrete: bool,
) -> Certificate | None:
    for identity in identities:
        # Weights come from floating point, so one identity may be rounded wrongly.
        with suppress(EvidenceError):
            check_argument(Lemma(goal, identity), [goal], premises, axioms, is_discrete=is_discrete)
            return Certificate(goal, identity, premises)
    return None

"""Puts the `case_rules` of a class in force, for problems that are small enough."""

from collections.abc import Iterable

from semigraphoid.core.statement import Fact
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.proofs.derivation import is_derivable
lazy from semigraphoid.reasoning.rule_engine.api import compute_derivable_atoms

# On more variables, the `case_rules` of a class are not tried.
MAX_VARIABLES_FOR_CASE_RULES = 6


def add_case_rules[A: Assumptions](relation: A, claim_facts: Iterable[Fact] = ()) -> A | None:
    """Return `relation` under its `case_rules`, on the variables of its facts and `claim_facts`.

    The result is None if no rule is added, or if the variables are too many.
    """
    if relation.model_class.case_rules <= relation.axioms.rules:
        return None
    names = frozenset(name for fact in (*relation.facts, *claim_facts) for name in fact.variables)
    if relation.axioms.has_further_rules:
        # Their instances also range over the variables that no fact mentions.
        names |= relation.variable_set
    if len(names) > MAX_VARIABLES_FOR_CASE_RULES:
        return None
    axioms = relation.with_case_rules().axioms
    return relation.from_values(relation.facts, axioms, names, relation.model_class)


def add_effective_case_rules[A: Assumptions](relation: A) -> A:
    """Return `relation` under its `case_rules` if they derive more, and otherwise unchanged."""
    if (extended := add_case_rules(relation)) is None:
        return relation
    atoms = compute_derivable_atoms(extended.replace_functions())
    if all(is_derivable(relation, atom) for atom in atoms):
        return relation
    return extended.extend_variables(relation.variable_set)

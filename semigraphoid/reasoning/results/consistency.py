"""The answer to `consistent`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from semigraphoid.answers.answer import Decision
from semigraphoid.core.claim import AnyOf, Claim
from semigraphoid.core.statement import Dependence, Statement
from semigraphoid.document import Document, Paragraph, ProofSteps, Strong, join_series
from semigraphoid.kernel.proof import Proof
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.case_rules import add_case_rules
from semigraphoid.reasoning.proofs.derivation import find_proof, find_proof_of_any, may_be_derivable
from semigraphoid.reasoning.proofs.step_order import list_case_conclusions
from semigraphoid.reasoning.results.judgement import Judgement
from semigraphoid.reasoning.verdict import Verdict

# On more variables, `consistent` looks only for a derivable contradiction.
MAX_VARIABLES_FOR_VALID_CONTRADICTION = 6

type ProveClaim = Callable[[Assumptions, Claim], Judgement]


@dataclass(frozen=True)
class Contradiction:
    """A statement that is assumed to fail, and its derivation from the premises."""

    statement: Statement
    proof: Proof

    @staticmethod
    def find_first(relation: Assumptions) -> Contradiction | None:
        """Return the contradiction of the first dependence of `relation` that has one."""
        if relation.axioms.has_disjunctive_rules:
            if (derivation := find_proof_of_any(relation, relation.dependences)) is None:
                return None
            goal, case_proof = derivation
            return Contradiction(goal or case_proof[-1].statement, case_proof)
        for statement in relation.dependences:
            if (
                may_be_derivable(relation, statement, len(relation.dependences))
                and (proof := find_proof(relation, statement)) is not None
            ):
                return Contradiction(statement, proof)
        return None

    def describe(self) -> Document:
        """Describe the contradiction, with its derivation."""
        assumed = Dependence(self.statement), " is assumed, but "
        if not self.proof:
            return [Paragraph(assumed, "a statement with an empty side always holds.")]
        if len(conclusions := list_case_conclusions(self.proof)) > 1:
            denied = join_series(map(Dependence, conclusions))
            summary = Paragraph(denied, " are assumed, but each case contradicts one of them:")
            return [summary, ProofSteps(self.proof)]
        return [Paragraph(assumed, self.statement, " is derivable:"), ProofSteps(self.proof)]


@dataclass(frozen=True)
class Consistency(Decision):
    """Whether no assumed dependence has its opposite derivable, or valid by `judgement`."""

    relation: Assumptions
    contradiction: Contradiction | None
    judgement: Judgement | None = None

    @staticmethod
    def from_relation(relation: Assumptions, prove: ProveClaim) -> Consistency:
        """Check each dependence of `relation` against its premises."""
        if not relation.dependences:
            return Consistency(relation, None)
        contradiction = Contradiction.find_first(relation)
        if not contradiction and (extended := add_case_rules(relation)) is not None:
            relation, contradiction = extended, Contradiction.find_first(extended)
        judgement = None if contradiction else _find_valid_contradiction(relation, prove)
        return Consistency(relation, contradiction, judgement)

    @property
    def answer(self) -> bool:
        return self.contradiction is None and self.judgement is None

    def get_evidence(self) -> Mapping[str, object]:
        if self.judgement is not None:
            return {"judgement": self.judgement.record(), "dependences": self.relation.dependences}
        if self.contradiction is None:
            return {}
        return {
            "clash": self.contradiction.statement,
            "proof": self.contradiction.proof,
            "premises": self.relation.stated_premises,
            "dependences": self.relation.dependences,
            **self.relation.serialize_axioms(),
        }

    def document(self) -> Document:
        if self.contradiction:
            return [Paragraph(Strong("Inconsistent", "no"), "."), *self.contradiction.describe()]
        if self.judgement is not None:
            claim = self.judgement.claim
            summary = ". The assumed independences give ", claim, ", which is assumed to fail."
            return [Paragraph(Strong("Inconsistent", "no"), summary), *self.judgement.document()]
        verdict = Strong("No clash is derivable", "yes")
        if not self.relation.dependences:
            return [Paragraph(verdict, ", since no dependence is assumed.")]
        return [Paragraph(verdict, f" from {self.relation.axioms.phrase}.")]


def _find_valid_contradiction(relation: Assumptions, prove: ProveClaim) -> Judgement | None:
    """Return the judgement that the premises make some assumed dependence false, if it is valid."""
    dependences = relation.dependences
    names = frozenset(name for fact in relation.facts for name in fact.variables)
    if (
        len(names) > MAX_VARIABLES_FOR_VALID_CONTRADICTION
        or not relation.axioms.includes_semigraphoid
    ):
        return None
    premises = [fact for fact in relation.facts if isinstance(fact, Statement)]
    assumptions = relation.from_values(premises, relation.axioms, names, relation.model_class)
    judgement = prove(assumptions, AnyOf(dependences) if dependences[1:] else dependences[0])
    if judgement.limit and judgement.limit.limit != "size":
        raise judgement.limit
    return judgement if judgement.verdict == Verdict.VALID else None

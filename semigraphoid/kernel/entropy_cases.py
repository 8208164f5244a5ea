"""Checks an argument that splits into cases by weak transitivity, and uses entropy within them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.rules import Axioms, Rule
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.deserialization import read_list, reject_malformed
from semigraphoid.kernel.entropy import Identity, Lemma, check_certificate, read_lemma
from semigraphoid.kernel.proof import check_proof


@dataclass(frozen=True, slots=True)
class CaseSplit:
    """From the `sources` X ⊥ Y | Z and X ⊥ Y | Z, c: the `cases` X ⊥ c | Z and c ⊥ Y | Z."""

    sources: tuple[Lemma, Lemma]
    cases: tuple[Argument, Argument]

    @property
    def hypotheses(self) -> tuple[Statement, Statement]:
        """The statement that each case assumes."""
        first, second = (source.statement for source in self.sources)
        middle = second.given - first.given
        if len(middle) != 1 or second != Statement(
            x=first.x, y=first.y, given=first.given | middle
        ):
            raise EvidenceError(f"{first} and {second} are no sources of weak transitivity.")
        return (
            Statement(x=first.x, y=middle, given=first.given),
            Statement(x=middle, y=first.y, given=first.given),
        )

    def to_json(self) -> dict[str, object]:
        """Serialize the split for `--format json`."""
        return {
            "sources": [source.to_json() for source in self.sources],
            "cases": [case.to_json() for case in self.cases],
        }


type Argument = Lemma | CaseSplit


def can_split(axioms: Axioms, *, has_condition: bool) -> bool:
    """Return whether `axioms` include weak transitivity, for an empty or a non-empty Z."""
    return Rule.WEAK_TRANSITIVITY in axioms or (
        Rule.BINARY_WEAK_TRANSITIVITY in axioms and not has_condition
    )


def check_argument(
    argument: Argument,
    goals: Collection[Statement],
    premises: Iterable[Statement],
    axioms: Axioms,
    *,
    is_discrete: bool,
) -> None:
    """Check that one of `goals` follows from `premises`, wherever `axioms` hold.

    Unless `is_discrete`, only the inequalities that also hold for Gaussians are accepted.
    """
    worklist = [(argument, frozenset(premises))]
    while worklist:
        current, known = worklist.pop()
        if isinstance(current, CaseSplit):
            hypotheses = current.hypotheses
            if not can_split(axioms, has_condition=bool(hypotheses[0].given)):
                raise EvidenceError("The argument uses weak transitivity, which is not in force.")
            pairs = zip(current.cases, hypotheses, strict=True)
            worklist += [(case, known | {hypothesis}) for case, hypothesis in pairs]
        elif current.statement not in goals:
            raise EvidenceError(f"A case ends in {current.statement}, which is not a goal.")
        for lemma in current.sources if isinstance(current, CaseSplit) else [current]:
            if isinstance(lemma.reason, Identity):
                check_certificate(lemma.reason, lemma.statement, known, axioms)
                if not is_discrete:
                    _require_gaussian_terms(lemma.reason)
            else:
                check_proof(lemma.reason, lemma.statement, known, axioms)


def _require_gaussian_terms(identity: Identity) -> None:
    """Reject Ingleton's expression and conditional entropies, which can be negative."""
    if identity.extension:
        raise EvidenceError("The identity has a statistic, which needs discrete variables.")
    if identity.ingleton or any(term.statement.x & term.statement.y for term in identity.terms):
        raise EvidenceError("The identity has a term that can be negative for a Gaussian.")
    for lemma in identity.lemmas:
        if isinstance(lemma.reason, Identity):
            _require_gaussian_terms(lemma.reason)


def read_argument(data: Any) -> Argument:
    """Deserialize the output of `to_json` of a lemma or a split."""
    with reject_malformed("argument by cases"):
        if "cases" not in data:
            return read_lemma(data)
        first_source, second_source = map(read_lemma, read_list(data["sources"], dict))
        first_case, second_case = map(read_argument, read_list(data["cases"], dict))
        return CaseSplit((first_source, second_source), (first_case, second_case))

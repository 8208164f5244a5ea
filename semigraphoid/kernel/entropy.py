"""Checks an entropy certificate: an identity which shows that a goal holds in every distribution.

The information I(X; Y | Z) = H(XZ) + H(YZ) − H(XYZ) − H(Z) is never negative, and is zero exactly
when X ⊥ Y | Z. So if weighted premises sum to the goal plus terms that cannot be negative, then
the goal holds wherever the premises do.

Ingleton's expression I(a; b | c) + I(a; b | d) + I(c; d) − I(a; b) is such a term once one of five
pairs of statements holds (Studený, arXiv 2012.04092).
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any

from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.names import Names, sort_names
from semigraphoid.core.rules import SEMIGRAPHOID, Axioms
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.deserialization import (
    read_independence,
    read_list,
    read_number,
    reject_malformed,
)
from semigraphoid.kernel.proof import Proof, check_proof, read_proof
from semigraphoid.kernel.sufficient_statistic import SufficientStatistic, read_statistic

# "abc" stands for a ⊥ b | c, and "cd" for c ⊥ d.
INGLETON_PARTS = (("abc", 1), ("abd", 1), ("cd", 1), ("ab", -1))
INGLETON_CONDITIONS = (
    ("cd", "cda"),
    ("cda", "dba"),
    ("cab", "cba"),
    ("cab", "abc"),
    ("cab", "dab"),
)


@dataclass(frozen=True, slots=True)
class Term:
    """A multiple of the information of a statement."""

    statement: Statement
    weight: Fraction

    def to_json(self) -> dict[str, object]:
        """Serialize the term for `--format json`."""
        return {"statement": self.statement.to_json(), "weight": str(self.weight)}


@dataclass(frozen=True, slots=True)
class Ingleton:
    """A multiple of Ingleton's expression in four disjoint sets, all given a fifth."""

    a: Names
    b: Names
    c: Names
    d: Names
    z: Names
    weight: Fraction

    @property
    def sets_by_role(self) -> dict[str, Names]:
        """The five sets, under the letters that patterns and JSON use."""
        return {"a": self.a, "b": self.b, "c": self.c, "d": self.d, "z": self.z}

    def instantiate_pattern(self, pattern: str) -> Statement:
        """Return the statement that `pattern`, such as "abc", stands for."""
        x, y, *given = map(self.sets_by_role.__getitem__, pattern)
        return Statement(x=x, y=y, given=self.z.union(*given))

    def find_condition(self, known: Collection[Statement]) -> tuple[Statement, ...]:
        """Return a pair in `known` that makes the expression non-negative, or an empty tuple."""
        pairs = (tuple(map(self.instantiate_pattern, patterns)) for patterns in INGLETON_CONDITIONS)
        return next((p for p in pairs if all(s in known or s.swapped() in known for s in p)), ())

    def to_json(self) -> dict[str, object]:
        """Serialize the term for `--format json`."""
        sets = {role: sort_names(names) for role, names in self.sets_by_role.items()}
        return {**sets, "weight": str(self.weight)}


@dataclass(frozen=True, slots=True)
class Lemma:
    """A statement that counts as a premise from here on, by an identity or by the axioms."""

    statement: Statement
    reason: Identity | Proof

    def to_json(self) -> dict[str, object]:
        """Serialize the lemma for `--format json`."""
        head = {"statement": self.statement.to_json()}
        if isinstance(self.reason, Identity):
            return {**head, **self.reason.to_json()}
        return {**head, "proof": [step.to_json() for step in self.reason]}


@dataclass(frozen=True, slots=True)
class Extension:
    """A new variable, after the `lemmas` that its statements need."""

    lemmas: tuple[Lemma, ...]
    statistic: SufficientStatistic

    def to_json(self) -> dict[str, object]:
        """Serialize the extension for `--format json`."""
        lemmas = [lemma.to_json() for lemma in self.lemmas]
        return {"lemmas": lemmas, "statistic": self.statistic.to_json()}


@dataclass(frozen=True, slots=True)
class Identity:
    """The premises sum to the goal, the terms and the Ingleton terms."""

    premises: tuple[Term, ...]
    terms: tuple[Term, ...] = ()
    ingleton: tuple[Ingleton, ...] = ()
    lemmas: tuple[Lemma, ...] = ()
    #: It precedes `lemmas`, and its statements count as premises.
    extension: Extension | None = None

    def to_json(self) -> dict[str, object]:
        """Serialize the identity for `--format json`."""
        record: dict[str, object] = {
            "premises": [term.to_json() for term in self.premises],
            "terms": [term.to_json() for term in self.terms],
        }
        if self.ingleton:
            record["ingleton"] = [term.to_json() for term in self.ingleton]
        if self.lemmas:
            record["lemmas"] = [lemma.to_json() for lemma in self.lemmas]
        if self.extension:
            record["extension"] = self.extension.to_json()
        return record

    @staticmethod
    def from_json(data: Any) -> Identity:
        """Deserialize the output of `to_json`."""
        with reject_malformed("entropy certificate"):
            return _read_identity(data)


def check_certificate(
    identity: Identity,
    goal: Statement,
    premises: Iterable[Statement],
    axioms: Axioms = SEMIGRAPHOID,
) -> None:
    """Check that `identity` proves `goal` from `premises`, wherever `axioms` hold."""
    known = _collect_forms(premises)
    if identity.extension:
        statistic = identity.extension.statistic
        known = _check_lemmas(identity.extension.lemmas, known, axioms)
        statistic.check(goal, known)
        known |= _collect_forms(statistic.conclusions)
        # Only the rules that hold in every distribution apply to the new variable.
        axioms = SEMIGRAPHOID
    known = _check_lemmas(identity.lemmas, known, axioms)
    for term in identity.premises:
        if term.statement not in known:
            raise EvidenceError(f"The identity cites {term.statement}, which is not a premise.")
    if not all(expression.find_condition(known) for expression in identity.ingleton):
        raise EvidenceError("No pair of premises licenses an Ingleton term of the identity.")
    weighted: list[Term | Ingleton] = [*identity.premises, *identity.terms, *identity.ingleton]
    if any(entry.weight < 0 for entry in weighted):
        raise EvidenceError("A weight in the identity is negative.")
    # With a common denominator the sums are integers, which are much faster than fractions.
    denominator = lcm(*(entry.weight.denominator for entry in weighted))
    coefficients: defaultdict[Names, int] = defaultdict(int)
    for statement, fraction in _iter_signed_informations(identity, goal):
        weight = fraction.numerator * (denominator // fraction.denominator)
        x, y, z = statement.x, statement.y, statement.given
        for subset, sign in ((x | z, 1), (y | z, 1), (x | y | z, -1), (z, -1)):
            coefficients[subset] += sign * weight
    if any(coefficients.values()):
        raise EvidenceError("The two sides of the identity are not the same sum of entropies.")


def _collect_forms(statements: Iterable[Statement]) -> set[Statement]:
    return {form for statement in statements for form in (statement, statement.swapped())}


def _check_lemmas(lemmas: Iterable[Lemma], known: set[Statement], axioms: Axioms) -> set[Statement]:
    """Check `lemmas` in order, and return `known` with their statements."""
    for lemma in lemmas:
        if isinstance(lemma.reason, Identity):
            check_certificate(lemma.reason, lemma.statement, known, axioms)
        else:
            check_proof(lemma.reason, lemma.statement, known, axioms)
        known = known | _collect_forms([lemma.statement])
    return known


def _iter_signed_informations(
    identity: Identity, goal: Statement
) -> Iterator[tuple[Statement, Fraction]]:
    yield goal, Fraction(1)
    yield from ((term.statement, term.weight) for term in identity.terms)
    yield from ((term.statement, -term.weight) for term in identity.premises)
    for expression in identity.ingleton:
        for pattern, sign in INGLETON_PARTS:
            yield expression.instantiate_pattern(pattern), sign * expression.weight


def _read_identity(data: Any) -> Identity:
    return Identity(
        tuple(map(_read_term, read_list(data["premises"], dict))),
        tuple(map(_read_term, read_list(data["terms"], dict))),
        tuple(map(_read_ingleton, read_list(data.get("ingleton", []), dict))),
        tuple(map(read_lemma, read_list(data.get("lemmas", []), dict))),
        _read_extension(data["extension"]) if "extension" in data else None,
    )


def _read_extension(data: Any) -> Extension:
    lemmas = tuple(map(read_lemma, read_list(data["lemmas"], dict)))
    return Extension(lemmas, read_statistic(data["statistic"]))


def _read_term(data: Any) -> Term:
    return Term(read_independence(data["statement"]), read_number(data["weight"]))


def _read_ingleton(data: Any) -> Ingleton:
    a, b, c, d, z = sets = [frozenset(read_list(data[role], str)) for role in "abcdz"]
    if len(a | b | c | d | z) != sum(map(len, sets)):
        raise ValueError("the sets of an Ingleton term overlap.")
    return Ingleton(a, b, c, d, z, read_number(data["weight"]))


def read_lemma(data: Any) -> Lemma:
    """Deserialize the output of `Lemma.to_json`. Call it inside `reject_malformed`."""
    statement = read_independence(data["statement"])
    return Lemma(statement, read_proof(data["proof"]) if "proof" in data else _read_identity(data))

"""The syntax tree of a claim: facts joined by `and`, `or`, `if … then` and `iff`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from semigraphoid.core.names import Names
from semigraphoid.core.statement import Dependence, Fact, Statement


@dataclass(frozen=True, slots=True)
class AnyOf:
    """`S or S`."""

    alternatives: tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class AllOf:
    """`S and S`, and a product of factors."""

    parts: tuple[Claim, ...]


@dataclass(frozen=True, slots=True)
class Implies:
    """`if S and S then S`."""

    premises: tuple[Fact, ...]
    conclusion: Claim


@dataclass(frozen=True, slots=True)
class Iff:
    """`S and S iff S and S`."""

    left: tuple[Fact, ...]
    right: tuple[Fact, ...]


Claim = Fact | AnyOf | AllOf | Implies | Iff


def iter_facts(claim: Claim) -> Iterator[Fact]:
    """Yield every fact in `claim`, from left to right."""
    match claim:
        case Statement() | Dependence():
            yield claim
        case AnyOf(alternatives):
            yield from alternatives
        case AllOf(parts):
            for part in parts:
                yield from iter_facts(part)
        case Implies(premises, conclusion):
            yield from premises
            yield from iter_facts(conclusion)
        case Iff(left, right):
            yield from left + right


def collect_claim_variables(claim: Claim) -> Names:
    """Return the variables of every fact in `claim`."""
    return frozenset([name for fact in iter_facts(claim) for name in fact.variables])


def iter_claim_statements(claim: Claim) -> Iterator[Statement]:
    """Yield the statement of every fact in `claim`, whether it is asserted or denied."""
    return (fact if isinstance(fact, Statement) else fact.statement for fact in iter_facts(claim))


def claim_to_json(claim: Claim) -> Any:
    """Serialize `claim` for `--format json`."""
    match claim:
        case AnyOf(parts):
            return {"or": _claims_to_json(parts)}
        case AllOf(parts):
            return {"and": _claims_to_json(parts)}
        case Implies(premises, then):
            return {"if": _claims_to_json(premises), "then": claim_to_json(then)}
        case Iff(left, right):
            return {"iff": [_claims_to_json(left), _claims_to_json(right)]}
    return claim.to_json()


def _claims_to_json(claims: Sequence[Claim]) -> list[Any]:
    return list(map(claim_to_json, claims))

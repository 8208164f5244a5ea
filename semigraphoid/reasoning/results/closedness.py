"""The answers to `closed`, to `closure maximal`, and to `closure` under a list of rules."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from semigraphoid.answers.answer import Decision
from semigraphoid.answers.listing import Listing
from semigraphoid.answers.statement_list import describe_statements
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import get_name_sort_key, sort_names
from semigraphoid.core.rules import SEMIGRAPHOID
from semigraphoid.core.statement import Statement
from semigraphoid.document import Document, ItemList, Note, Paragraph, Strong, format_count
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.proofs.best_first_search import compute_rule_closure
lazy from semigraphoid.reasoning.closure.enumeration import iter_generators
lazy from semigraphoid.reasoning.closure.maximal_statements import find_maximal_statements
lazy from semigraphoid.reasoning.rule_engine.api import compute_derivable_atoms


class RestrictedClosure(Listing[Statement]):
    """The closure under a list of rules. Without symmetry, a swapped form may be missing."""

    def __init__(self, relation: Assumptions, symmetric: bool) -> None:
        closure = (
            frozenset(compute_derivable_atoms(relation))
            if relation.axioms.has_further_rules
            else compute_rule_closure(relation.premises, relation.axioms)
        )
        statements = (
            s for s in closure if symmetric or s == s.canonical() or s.swapped() not in closure
        )
        super().__init__(sorted(statements, key=_get_complexity_key))
        self._axioms, self._symmetric = relation.axioms, symmetric

    def describe_items(self) -> Document:
        count_text = Strong(self.format_total_count("statement"))
        forms = "" if self._symmetric else ", up to symmetry"
        heading = Paragraph(count_text, f" by {self._axioms.phrase}{forms}", ":" if self else ".")
        return [heading, ItemList(list(self))]


class MaximalClosure(Listing[Statement]):
    """The derivable statements that no other gives by symmetry, decomposition and weak union."""

    def __init__(self, relation: Assumptions, symmetric: bool) -> None:
        self._axioms = axioms = relation.axioms
        if axioms.includes_semigraphoid:
            generators = (
                relation.premises if axioms == SEMIGRAPHOID else iter_generators(relation.theory)
            )
            statements = find_maximal_statements(relation.variables, generators)
            statements += [s.swapped() for s in statements if symmetric]
        else:
            closure = set(RestrictedClosure(relation, symmetric=True))
            maximal = find_maximal_statements(relation.variables, closure, is_closed=True)
            forms = ([form for form in (s, s.swapped()) if form in closure] for s in maximal)
            statements = [form for pair in forms for form in (pair if symmetric else pair[:1])]
        super().__init__(sorted(statements, key=_get_complexity_key))

    def describe_items(self) -> Document:
        count_text = self.format_total_count("maximal statement")
        heading = Paragraph(Strong(count_text), f" by {self._axioms.phrase}", ":" if self else ".")
        return [heading, ItemList(list(self))]


@dataclass(frozen=True)
class Closedness(Decision):
    """Whether the premises equal their closure. `missing` is truncated unless `complete`."""

    relation: Assumptions
    missing: tuple[Statement, ...]
    complete: bool

    @staticmethod
    def from_relation(
        relation: Assumptions, get_closure: Callable[[], Iterable[Statement]], limit: int
    ) -> Closedness:
        """Find up to `limit` derivable statements that are not premises of `relation`.

        `get_closure` is called only if single premises give too few.
        """
        premises = set(relation.stated_premises)
        missing: dict[Statement, None] = {}
        for statement in _iter_consequences(relation, get_closure):
            check_deadline()
            if statement not in premises and statement not in missing:
                if len(missing) >= limit:
                    return Closedness(relation, tuple(missing), complete=False)
                missing[statement] = None
        return Closedness(relation, tuple(sorted(missing, key=_get_complexity_key)), complete=True)

    @property
    def answer(self) -> bool:
        return self.complete and not self.missing

    def get_evidence(self) -> Mapping[str, object]:
        return {"missing": self.missing, "complete": self.complete}

    def document(self) -> Document:
        axioms = self.relation.axioms.phrase
        if self:
            return [Paragraph(Strong("Closed", "yes"), f" under {axioms}: nothing is missing.")]
        count_text = ("" if self.complete else "more than ") + format_count(
            len(self.missing), "statement"
        )
        heading = Paragraph(
            Strong("Not closed", "no"), f" under {axioms}. The list lacks {count_text}:"
        )
        truncation_note = Note(f"the list was cut after {format_count(len(self.missing), 'item')}.")
        return [
            heading,
            *describe_statements(self.missing),
            *([] if self.complete else [truncation_note]),
        ]


def _iter_consequences(
    relation: Assumptions, get_closure: Callable[[], Iterable[Statement]]
) -> Iterator[Statement]:
    """Yield the closure with duplicates, starting with the consequences of single premises."""
    if relation.axioms.includes_semigraphoid:
        yield from (premise.swapped() for premise in relation.premises)
        for premise in _select_largest_premises(relation.premises):
            for part in _iter_weakenings(premise):
                yield from (part, part.swapped())
    yield from get_closure()


def _select_largest_premises(premises: tuple[Statement, ...]) -> list[Statement]:
    max_size = max((len(premise.x | premise.y) for premise in premises), default=0)
    return [premise for premise in premises if len(premise.x | premise.y) == max_size]


def _iter_weakenings(statement: Statement) -> Iterator[Statement]:
    """Yield the statements that decomposition and weak union derive from `statement`."""
    names = sort_names(statement.x | statement.y)
    for roles in product(("stays", "given", "dropped"), repeat=len(names)):
        retained, given = (
            {name for name, role in zip(names, roles, strict=True) if role == selected_role}
            for selected_role in ("stays", "given")
        )
        part = Statement(
            x=statement.x & retained, y=statement.y & retained, given=statement.given | given
        )
        check_deadline()
        if not part.trivial:
            yield part


def _get_complexity_key(statement: Statement) -> tuple[int, int, list[list[str]]]:
    parts = statement.x, statement.y, statement.given
    names = [sorted(map(get_name_sort_key, part)) for part in parts]
    return len(statement.x | statement.y), len(statement.given), names

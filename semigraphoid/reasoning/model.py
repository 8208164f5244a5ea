"""`Relation`: assumptions as a model, in which exactly the derivable statements hold."""

from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import filterfalse
from typing import Self

from semigraphoid.answers.listing import Listing
from semigraphoid.core.claim import Claim, iter_facts
from semigraphoid.core.errors import InputError
from semigraphoid.core.limits import DEFAULT_MAX_LIST_LENGTH
from semigraphoid.core.names import Names, NamesLike, sort_names, to_name_set
from semigraphoid.core.rules import Axioms, InferenceRule
from semigraphoid.core.statement import Determination, Fact, Statement
from semigraphoid.document import Document, Note
from semigraphoid.model import Backend, Explanation, Model
from semigraphoid.reasoning.assumptions import Assumptions
from semigraphoid.reasoning.case_rules import add_effective_case_rules
from semigraphoid.reasoning.model_classes import ModelClass
from semigraphoid.reasoning.premise_log import PremiseLog
from semigraphoid.reasoning.proofs.derivation import is_derivable
from semigraphoid.reasoning.prover import (
    prove_by_definition,
    prove_claim,
    require_supported_functions,
)
from semigraphoid.reasoning.results.judgement import Judgement
from semigraphoid.util.arguments import explain_wrong_arguments
from semigraphoid.util.name_lists import is_name_list, reject_name_list
from semigraphoid.util.string_escapes import reject_escaped_commands
lazy from semigraphoid.kernel.instances import RuleInstance, find_listed_violation
lazy from semigraphoid.notation.parsing import read_assumptions
lazy from semigraphoid.reasoning.closure import enumeration
lazy from semigraphoid.reasoning.results.basis import Basis
lazy from semigraphoid.reasoning.results.closedness import (
    Closedness,
    MaximalClosure,
    RestrictedClosure,
)
lazy from semigraphoid.reasoning.results.consistency import Consistency
lazy from semigraphoid.reasoning.results.membership import Membership
lazy from semigraphoid.reasoning.results.relation_count import RelationCount
lazy from semigraphoid.reasoning.rule_engine.api import MAX_VARIABLE_COUNT, compile_rules


class Relation(Assumptions, Model):
    """Assumed independences and dependences, with the axioms in force.

    `variables` adds to those that the facts mention. `positive` adds intersection, and asks for
    strictly positive counterexamples; `binary` asks for ones with two values per variable.
    `gaussian` adds the gaussoid rules, and asks for a covariance matrix.

    >>> relation = Relation(["A ⊥ B", "A ⊥ C | B"])
    >>> relation.holds("A ⊥ B, C"), relation.count()
    (True, 4)
    """

    @explain_wrong_arguments
    def __init__(
        self,
        facts: Iterable[Fact | str] | Fact | str = (),
        axioms: Axioms | str | Iterable[str] = "semigraphoid",
        variables: NamesLike = (),
        positive: bool = False,
        binary: bool = False,
        gaussian: bool = False,
    ) -> None:
        names = to_name_set(variables)
        flags = {"positive": positive, "binary": binary, "gaussian": gaussian}
        model_class = ModelClass.from_keywords(filter(flags.get, flags))
        items = _list_facts(facts)
        super().__init__(
            _parse_facts(items, PremiseLog({}, names)), Axioms.parse(axioms), names, model_class
        )
        if isinstance(variables, str):
            reject_name_list(variables, self.log.variables, "variables")
        known_names = self.log.variables
        suspects = filterfalse(str.isidentifier, known_names)
        if any(is_name_list(name, known_names) for name in suspects):
            self._reject_name_lists((item for item in items if isinstance(item, Fact)), names)

    def _reject_name_lists(self, facts: Iterable[Fact], declared_names: Container[str]) -> None:
        """Raise `InputError` for an undeclared name in `facts` that is written like a set."""
        names = {name for fact in facts for name in fact.variables if name not in declared_names}
        for name in sort_names(filterfalse(str.isidentifier, names)):
            if is_name_list(name, self.log.variables):
                reject_name_list(name, self.log.variables, "variables")

    @property
    def positive(self) -> bool:
        """Whether only strictly positive distributions are considered."""
        return self.model_class.has_full_support

    @property
    def binary(self) -> bool:
        """Whether only variables with at most two values are considered."""
        return self.model_class.is_binary

    @explain_wrong_arguments
    def assuming(self, facts: Iterable[Fact | str] | Fact | str) -> Self:
        """Return this relation with further assumptions."""
        return super().assuming(_parse_facts(_list_facts(facts), self.log))

    @cached_property
    def effective_relation(self) -> Self:
        """This relation, under binary weak transitivity if `binary` and that derives more."""
        require_supported_functions(self)
        return add_effective_case_rules(self)

    # Queries

    @explain_wrong_arguments
    def prove(
        self,
        claim: Claim | str,
        backend: Backend | None = None,
        *,
        model_class: str | None = None,
        by_definition: bool = False,
    ) -> Judgement:
        """Decide whether `claim` follows, with a derivation, a certificate or a counterexample.

        `model_class` is "positive", "binary", "gaussian", "undirected" or "dag".
        `by_definition` expands the derivation into `calculations` in P(…).

        >>> Relation("A ⊥ B").prove("A ⊥ B | C", model_class="dag").counterexample.arcs
        (('A', 'C'), ('B', 'C'))
        """
        if isinstance(claim, Claim):
            self._reject_name_lists(iter_facts(claim), self.log.variables)
        return self.select_class(model_class).prove_verbatim(claim, backend, by_definition)

    def prove_verbatim(
        self, claim: Claim | str, backend: Backend | None, by_definition: bool
    ) -> Judgement:
        """Return `prove` for a parsed claim, in which a quoted name may look like a set."""
        prove = prove_by_definition if by_definition else prove_claim
        return prove(self, claim, backend)

    def closure(self, symmetric: bool = False, *, maximal: bool = False) -> Listing[Statement]:
        """List every derivable statement lazily, one of each symmetric pair unless `symmetric`.

        `maximal` keeps those that no other gives by symmetry, decomposition and weak union.
        """
        if maximal:
            return MaximalClosure(self.effective_relation, symmetric)
        if self.axioms.includes_semigraphoid:
            return self.independences(symmetric=symmetric)
        return RestrictedClosure(self.effective_relation, symmetric)

    @explain_wrong_arguments
    def closed(self, limit: int = DEFAULT_MAX_LIST_LENGTH) -> Closedness:
        """Decide whether the premises are their own closure; list up to `limit` missing ones."""
        return Closedness.from_relation(
            self.effective_relation, lambda: self.closure(symmetric=True), limit
        )

    def basis(self) -> Basis:
        """Return premises with the same closure, none of which follows from the others."""
        return Basis(self)

    def consistent(self) -> Consistency:
        """Decide whether no assumed dependence has its opposite derivable, or valid."""
        require_supported_functions(self)
        return Consistency.from_relation(self, prove_claim)

    def count_relations(self, up_to_symmetry: bool = False) -> RelationCount:
        """Count the relations on the variables that satisfy the axioms and the assumptions.

        If `up_to_symmetry`, relations that differ only by renaming the variables count once.
        """
        return RelationCount.from_relation(self, up_to_symmetry)

    # The `Model` protocol

    def satisfies(self, statement: Statement) -> bool:
        relation = self.effective_relation
        if (
            relation.axioms.has_further_rules
            and self.axioms.includes_semigraphoid
            and not isinstance(statement, Determination)
            and len(self.variable_set) <= MAX_VARIABLE_COUNT
            and statement.variables <= self.variable_set
        ):
            # One closure serves the many queries of a listing or a map.
            return statement.trivial or relation.theory.is_derivable(statement)
        return is_derivable(relation, statement)

    def find_rule_violation(self, rule: InferenceRule) -> RuleInstance | None:
        if rule in self.axioms and not rule.is_disjunctive:
            return None
        if self.axioms.includes_semigraphoid:
            return super().find_rule_violation(rule)
        codec = compile_rules(self.axioms, self.variables).codec
        codes = list(map(codec.encode, self.closure(symmetric=True)))
        return find_listed_violation(rule, codec, codes)

    def justify_determination(self, function: Determination) -> Explanation:
        return self.justify(function)

    def justify(self, statement: Statement) -> Explanation:
        return Membership.from_relation(self.effective_relation, statement)

    @property
    def known_axioms(self) -> Axioms:
        return self.effective_relation.theory.satisfied_axioms

    def get_caveat(self) -> Document:
        phrase = self.effective_relation.axioms.phrase
        return [Note(f"the assumptions are read as exactly their closure under {phrase}.")]

    def get_generators(self, axioms: Axioms) -> Iterable[Statement] | None:
        relation = self.effective_relation
        theory = relation.theory
        return self.premises if relation.axioms <= axioms else enumeration.iter_generators(theory)

    def iter_elementary_statements(self) -> Iterator[Statement]:
        return enumeration.iter_elementary(self.effective_relation.theory)

    def iter_minimal_conditions(self, a: str, b: str) -> Iterator[Names]:
        return enumeration.iter_minimal_conditions(self.effective_relation.theory, a, b)

    def count(self) -> int:
        return enumeration.count_elementary(self.effective_relation.theory)

    def __repr__(self) -> str:
        flags = "".join(f", {keyword}=True" for keyword in self.model_class.keywords)
        facts, variables = list(map(str, self.facts)), list(self.variables)
        return f"Relation({facts}, axioms='{self.axioms}', variables={variables}{flags})"


def _list_facts(facts: Iterable[Fact | str] | Fact | str) -> list[Fact | str]:
    if isinstance(facts, Mapping) and False in facts.values():
        raise InputError(
            "`facts` must list the facts, and cannot map them to truth values. Write a dependence "
            "as 'not A ⊥ C'."
        )
    return [facts] if isinstance(facts, (str, Fact)) else list(facts)


def _parse_facts(items: list[Fact | str], log: PremiseLog) -> list[Fact]:
    values = [item for item in items if isinstance(item, Fact)]
    if len(values) == len(items):
        return values
    for item in items:
        if isinstance(item, str):
            reject_escaped_commands(item)
        elif not isinstance(item, Fact):
            raise InputError(f"Expected a Statement, a Dependence or text, not {item!r}.")
    return list(read_assumptions(items, log.variables, log.name_by_folded_name))

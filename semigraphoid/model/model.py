"""`Model`: the public queries of every independence model, and the default enumeration hooks."""

from collections.abc import Iterable, Iterator
from typing import overload

from semigraphoid.core.claim import Claim, iter_facts
from semigraphoid.core.errors import InputError, require_known_names
from semigraphoid.core.names import Names
from semigraphoid.core.rules import Axioms, InferenceRule
from semigraphoid.core.statement import Determination, Statement
from semigraphoid.model import enumeration
from semigraphoid.model.coercion import to_claim, to_statement
from semigraphoid.model.protocol import Backend, Explanation, IndependenceModel
from semigraphoid.util.arguments import explain_wrong_arguments
lazy from semigraphoid.kernel.instances import RuleInstance
lazy from semigraphoid.model.results.blanket import Blanket
lazy from semigraphoid.model.results.comparison import Classification, Equivalence
lazy from semigraphoid.model.results.evaluation import (
    Evaluation,
    TrivialExplanation,
    evaluate_claim,
)
lazy from semigraphoid.model.results.listings import (
    MAX_VARIABLES_FOR_FULL_COUNT,
    Independences,
    ListingKind,
    StatementCount,
)
lazy from semigraphoid.model.results.rule_check import RuleCheck
lazy from semigraphoid.model.rule_violations import (
    SampleExhaustedError,
    find_semigraphoid_violation,
    iter_samples,
)


class Model(IndependenceModel):
    """An independence model: each statement about its variables holds or fails.

    Models are immutable and picklable; caches are left out of the pickle. A subclass supplies
    `variables`, `satisfies` and `justify`, and overrides the other hooks where it has a faster way.
    """

    @property
    def search_model(self) -> Model:
        return self

    def iter_elementary_statements(self) -> Iterator[Statement]:
        return enumeration.iter_elementary_statements(self)

    def iter_minimal_conditions(self, a: str, b: str) -> Iterator[Names]:
        return enumeration.iter_minimal_conditions(self, a, b)

    def justify_determination(self, function: Determination) -> Explanation:
        """Return whether the non-trivial `function` holds, with the evidence."""
        raise InputError(f"A {type(self).__name__} cannot decide whether {function}.")

    def find_rule_violation(self, rule: InferenceRule) -> RuleInstance | None:
        """Return an instance of `rule` whose premises hold and whose conclusion fails, if any."""
        return find_semigraphoid_violation(self, rule, self._iter_samples())

    def _iter_samples(self) -> Iterator[list[str]]:
        """Yield the small sets of variables on which a large model is checked against a rule."""
        return iter_samples(self.variables)

    # Queries

    def holds(self, claim: Claim | str) -> bool:
        """Return whether `claim` holds: a statement, or a claim that joins several."""
        claim = to_claim(claim, self.known_names, allow_new=False)
        if not isinstance(claim, Statement):
            return evaluate_claim(claim, self.holds)
        if isinstance(claim, Determination):
            return self.explain(claim).holds
        return self._validate_statement(claim).trivial or self.satisfies(claim)

    @overload
    def explain(self, claim: Statement) -> Explanation: ...
    @overload
    def explain(self, claim: Claim | str) -> Explanation | Evaluation: ...
    def explain(self, claim: Claim | str) -> Explanation | Evaluation:
        """Return the result of `holds`, with the evidence."""
        claim = to_claim(claim, self.known_names, allow_new=False)
        if not isinstance(claim, Statement):
            return self._evaluate_claim(claim)
        if self._validate_statement(claim).trivial:
            return TrivialExplanation(claim, True)
        if isinstance(claim, Determination):
            return self.justify_determination(claim)
        return self.justify(claim)

    @explain_wrong_arguments
    def independences(self, kind: ListingKind = "all", *, symmetric: bool = False) -> Independences:
        """Return the statements that hold, lazily, and one of each pair unless `symmetric`.

        "elementary" keeps those between single variables, and "minimal" those of them whose
        condition is inclusion-minimal.
        """
        return Independences(self, kind, symmetric)

    def count(self) -> int:
        """Return the number of elementary statements that hold, up to symmetry."""
        return enumeration.count_elementary(self)

    def count_statements(self) -> StatementCount:
        """Return `count` as a result, with the number of all statements if the model is small."""
        is_small = len(self.variables) <= MAX_VARIABLES_FOR_FULL_COUNT
        return StatementCount(self, self.count(), len(self.independences()) if is_small else None)

    @explain_wrong_arguments
    def blanket(self, variable: str) -> Blanket:
        """Return an inclusion-minimal set given which `variable` is independent of all others."""
        return Blanket.from_model(self, variable)

    @explain_wrong_arguments
    def classify(self, other: Model, backend: Backend | None = None) -> Classification:
        """Return whether this is an I-map, D-map, perfect map and minimal I-map of `other`."""
        return Classification.from_models(self, other, backend)

    def check_rule(self, rules: Axioms | str | Iterable[str]) -> RuleCheck:
        """Return whether this model obeys `rules`, such as "strong union".

        If it does not, the result has a failing `instance`.
        """
        axioms = Axioms.parse(rules)
        size_errors = []
        for rule in axioms.sorted_rules:
            try:
                if instance := self.find_rule_violation(rule):
                    return RuleCheck(axioms, instance)
            except SampleExhaustedError as error:
                # A violation of a later rule still answers the question.
                size_errors.append(error)
        if size_errors:
            raise size_errors[0]
        return RuleCheck(axioms, None)

    @explain_wrong_arguments
    def equivalent(self, other: Model) -> Equivalence:
        """Return whether the same statements hold in this model and in `other`."""
        return Equivalence.from_models(self, other)

    @property
    def known_names(self) -> Names:
        """The names that the parser knows in a query: the variables, and a graph's other nodes."""
        return self.variable_set

    def _evaluate_claim(self, claim: Claim) -> Evaluation:
        statements = (f if isinstance(f, Statement) else f.statement for f in iter_facts(claim))
        return Evaluation(claim, {statement: self.explain(statement) for statement in statements})

    def _validate_statement(self, statement: Statement | str) -> Statement:
        statement = to_statement(statement, self.variable_set)
        require_known_names(statement.variables, self.variable_set)
        return statement

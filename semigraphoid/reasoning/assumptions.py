"""The assumptions of a claim, as the value that proof and counterexample searches take."""

from collections.abc import Iterable, Set
from functools import cached_property
from typing import Self

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import Names, NamesLike, sort_names, to_name_set
from semigraphoid.core.rules import SEMIGRAPHOID, Axioms
from semigraphoid.core.statement import Dependence, Determination, Fact, Statement
from semigraphoid.reasoning.closure.variable_order import collect_variables
from semigraphoid.reasoning.model_classes import DISCRETE, ModelClass
from semigraphoid.reasoning.premise_log import PremiseLog
lazy from semigraphoid.kernel.functions import (
    list_equivalent_independences,
    list_function_consequences,
)
lazy from semigraphoid.reasoning.closure.decision_procedure import Theory, get_theory
lazy from semigraphoid.reasoning.rule_engine.api import compute_derivable_atoms


class Assumptions:
    """Immutable premises and dependences, with the axioms in force and the class of models.

    `axioms` includes the rules of `model_class`. Derived copies keep the type of a subclass.
    """

    def __init__(
        self,
        facts: Iterable[Fact] = (),
        axioms: Axioms = SEMIGRAPHOID,
        variables: Names = frozenset(),
        model_class: ModelClass = DISCRETE,
    ) -> None:
        facts = list(facts)
        statements = [fact for fact in facts if isinstance(fact, Statement)]
        # Ordered sets, which can be merged without hashing their statements again.
        premises = {s: None for s in statements if s.x and s.y}
        other_facts = [fact for fact in facts if type(fact) is not Statement]
        self._functions = {f: None for f in other_facts if isinstance(f, Determination) and f.x}
        self._dependences = {f.statement: None for f in other_facts if isinstance(f, Dependence)}
        self._selected_axioms = axioms
        self.axioms = axioms.with_rules(*model_class.rules)
        self.model_class = model_class
        variables |= collect_variables([*statements, *self._dependences])
        #: The assumed independences and functions, and the variables, with no copying to read them.
        self.log = PremiseLog(premises, variables)

    @cached_property
    def variable_set(self) -> Names:
        """The variables that are declared, or that a fact mentions."""
        return frozenset(self.log.variables)

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The names of `variable_set`, sorted."""
        return tuple(sort_names(self.variable_set))

    @cached_property
    def premises(self) -> tuple[Statement, ...]:
        """The assumed independences, without duplicates and trivial statements.

        Each function U = f(X) is replaced by U ⊥ (all other variables) | X.
        """
        if not self._functions:
            return tuple(self.log.premises)
        if not self.axioms.includes_semigraphoid:
            raise InputError(
                f"Functions need all four semigraphoid axioms, and there are {self.axioms.phrase}. "
                "Choose `axioms semigraphoid`."
            )
        independences = (s for s in self.log.premises if s not in self._functions)
        consequences = list_function_consequences(self.functions, self.variable_set)
        return tuple(dict.fromkeys([*independences, *consequences]))

    @cached_property
    def functions(self) -> tuple[Determination, ...]:
        """The assumed functions. In a strictly positive distribution, each is also constant."""
        is_constant = self.model_class.has_full_support
        constants = [Determination(x=function.x) for function in self._functions if is_constant]
        return tuple(dict.fromkeys([*self._functions, *constants]))

    @cached_property
    def stated_premises(self) -> tuple[Statement, ...]:
        """The independences and `functions` that a proof may cite as premises."""
        if not self._functions:
            return self.premises
        return (*self.log.premises, *(f for f in self.functions if f not in self._functions))

    @cached_property
    def dependences(self) -> tuple[Statement, ...]:
        """The statements that are assumed to fail."""
        return tuple(self._dependences)

    @property
    def facts(self) -> tuple[Fact, ...]:
        """The premises, followed by the dependences."""
        return (*self.log.premises, *map(Dependence, self.dependences))

    @cached_property
    def theory(self) -> Theory:
        """The closure engine's view of the premises. Axioms that it cannot handle are an error."""
        if not self.axioms.includes_semigraphoid:
            raise InputError(
                f"This question needs all four semigraphoid axioms, and has {self.axioms.phrase}. "
                "A list of rules serves `prove`, `proof` and `closure`; for the rest, choose "
                "`axioms semigraphoid`."
            )
        if not self.axioms.has_further_rules:
            # The log has the hashes of its premises already.
            return get_theory(self.premises if self._functions else self.log.premises, self.axioms)
        # The derivable statements are closed under each rule without `or`, so they are their own
        # closure under the engine's rules.
        statements = dict.fromkeys(
            [*self.premises, *compute_derivable_atoms(self.replace_functions())]
        )
        return get_theory(statements, self.axioms.without_further_rules())

    def involves_functions(self, goals: Iterable[Statement] = ()) -> bool:
        """Return whether a premise, a dependence or one of `goals` is a function."""
        return bool(self._functions) or any(
            isinstance(statement, Determination) for statement in (*goals, *self._dependences)
        )

    def reduce_goal(self, goal: Statement) -> list[Statement] | None:
        """Return independences that together are equivalent to `goal`; None if there are none."""
        if isinstance(goal, Determination):
            return list_equivalent_independences(goal, self.functions)
        return [goal]

    def replace_functions(self) -> Assumptions:
        """Return consequences of these assumptions that consist of independences alone."""
        if not self.involves_functions():
            return self
        denied = [
            Dependence(independences[0])
            for independences in map(self.reduce_goal, self._dependences)
            if independences and len(independences) == 1
        ]
        facts: list[Fact] = [*self.premises, *denied]
        return Assumptions(facts, self.axioms, self.variable_set, self.model_class)

    def list_closing_statements(self, goals: Iterable[Statement]) -> list[Statement]:
        """Return `goals` and, if a proof can have cases, the statements that contradict a case."""
        denied = self.dependences if self.axioms.has_disjunctive_rules else ()
        return list(dict.fromkeys([*goals, *(s for s in denied if not s.trivial)]))

    def serialize_axioms(self) -> dict[str, object]:
        """Return the JSON keys from which a checker restores the rules and their range."""
        record: dict[str, object] = {"axioms": str(self.axioms)}
        if self.axioms.has_further_rules:
            record["variables"] = self.variables
        if user_rules := self.axioms.user_rules:
            record["rules"] = [rule.to_json() for rule in user_rules]
        return record

    def filter_premises(self, statements: Set[Statement]) -> list[Statement]:
        """Return the `stated_premises` that are among `statements`, in their own order."""
        candidates = (
            self.stated_premises
            if self._functions
            else self.log.select_premises(collect_variables(statements))
        )
        return [premise for premise in candidates if premise in statements]

    def assuming(self, facts: Iterable[Fact]) -> Self:
        """Return these assumptions with `facts` added."""
        return self._extend(facts, frozenset())

    def extend_variables(self, variables: NamesLike) -> Self:
        """Return these assumptions with `variables` added."""
        names = to_name_set(variables)
        return self if all(map(self.log.variables.__contains__, names)) else self._extend((), names)

    def select_class(self, name: str | None) -> Self:
        """Return these assumptions for a question about the class `name`, if one is given."""
        if name is None:
            return self
        model_class = self.model_class.select_for_question(ModelClass.parse(name))
        return self.with_class(model_class, self._selected_axioms)

    def with_class(self, model_class: ModelClass, axioms: Axioms) -> Self:
        """Return these assumptions about `model_class`, under `axioms` and the class's rules."""
        return self.from_values(self.facts, axioms, self.variable_set, model_class)

    def with_case_rules(self) -> Self:
        """Return these assumptions with the `case_rules` of their class in force."""
        if not (rules := self.model_class.case_rules):
            return self
        return self.with_class(self.model_class, self._selected_axioms.with_rules(*rules))

    def with_only_premises(self, premises: Iterable[Statement]) -> Self:
        """Return assumptions that consist of `premises` and the same axioms."""
        return self.from_values(premises, self.axioms, frozenset(), DISCRETE)

    def _extend(self, facts: Iterable[Fact], variables: Names) -> Self:
        # Only the new facts are scanned, so that adding one fact at a time stays fast.
        extended = self.from_values(facts, self._selected_axioms, variables, self.model_class)
        extended.log = self.log.concatenate(extended.log)
        extended._functions = self._functions | extended._functions
        extended._dependences = self._dependences | extended._dependences
        return extended

    @classmethod
    def from_values(
        cls, facts: Iterable[Fact], axioms: Axioms, variables: Names, model_class: ModelClass
    ) -> Self:
        """Build an instance of `cls`, whose own constructor may take text and flags instead."""
        instance = cls.__new__(cls)
        Assumptions.__init__(instance, facts, axioms, variables, model_class)
        return instance

    @property
    def _content(self) -> tuple[object, ...]:
        return self.facts, self.axioms, self.variable_set, self.model_class

    def __reduce__(self) -> tuple[object, ...]:
        arguments = self.facts, self._selected_axioms, self.variable_set, self.model_class
        return self.from_values, arguments

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Assumptions) and self._content == other._content

    def __hash__(self) -> int:
        return hash(self._content)

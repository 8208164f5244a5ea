"""The assumptions, settings and named models: everything that `undo` reverts."""

# Without this, `dataclass` would evaluate the annotations and so trigger the lazy imports.
from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TypeIs

from semigraphoid.core.errors import require_known_names
from semigraphoid.core.names import fold_name
from semigraphoid.core.rules import SEMIGRAPHOID, Axioms, InferenceRule
from semigraphoid.core.statement import Fact, Statement
from semigraphoid.document import InlineContent
from semigraphoid.language.command import WrittenMatrix
from semigraphoid.model import Model
from semigraphoid.notation.name_resolution import NameResolver
from semigraphoid.notation.printing import Form, Notation
from semigraphoid.reasoning.model_classes import DISCRETE, ModelClass
from semigraphoid.util.caching import CacheFreePickling
from semigraphoid.util.persistent_map import PersistentMap
lazy from semigraphoid.data.dataset import Data
lazy from semigraphoid.reasoning.model import Relation

ASSUMPTIONS = "assumptions"

type FactSet = PersistentMap[Fact, None]
type NameSet = PersistentMap[str, None]


@dataclass(frozen=True, eq=False)
class Definition:
    """A named model or data."""

    name: str
    value: Model | Data
    #: The path and format of the file that it was loaded from.
    file: tuple[Path, str] | None = None
    #: What `load` or `fit` decided about its input.
    notes: tuple[InlineContent, ...] = ()
    #: Whether `let` computed it, so that it may be the answer to a question.
    is_computed: bool = False
    #: The matrix that defined a Gaussian, as it was typed.
    matrix: WrittenMatrix | None = None


class _RelationCache(CacheFreePickling):
    """Builds the relation of a state, incrementally if its facts extend those of the last build."""

    @cached_property
    def _last_build(self) -> tuple[Relation, FactSet, NameSet, Relation]:
        """The arguments of the last build, and its result."""
        return Relation(), PersistentMap(), PersistentMap(), Relation()

    def build_relation(self, empty_relation: Relation, facts: FactSet, names: NameSet) -> Relation:
        """Return `empty_relation`, which has only settings, with `facts` and `names` added."""
        cached_empty_relation, cached_facts, cached_names, relation = self._last_build
        new_facts = facts.list_keys_added_since(cached_facts)
        new_names = names.list_keys_added_since(cached_names)
        if cached_empty_relation != empty_relation or new_facts is None or new_names is None:
            relation, new_facts, new_names = empty_relation, list(facts), list(names)
        relation = relation.assuming(new_facts).extend_variables(new_names)
        self._last_build = empty_relation, facts, names, relation
        return relation


@dataclass(frozen=True, eq=False)
class State(CacheFreePickling):
    """One immutable version of the assumptions, settings and definitions."""

    facts: PersistentMap[Fact, None] = field(default_factory=PersistentMap)
    names: PersistentMap[str, None] = field(default_factory=PersistentMap)
    #: Each name under its `fold_name`.
    name_by_folded_name: PersistentMap[str, str] = field(default_factory=PersistentMap)
    is_declared: bool = False
    #: The subscripts with which the facts were typed, as P in `A ⊥_P B`.
    subscripts: frozenset[str] = frozenset()
    #: The facts of each `assume` that was typed in probabilities, by the text of that command.
    facts_by_equation: Mapping[str, tuple[Fact, ...]] = field(default_factory=dict)
    axioms: Axioms = SEMIGRAPHOID
    #: The rules that `rule` has defined, in force or not, by normalized name.
    rules: Mapping[str, InferenceRule] = field(default_factory=dict)
    model_class: ModelClass = DISCRETE
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    #: The model of the last `use`.
    default_model_name: str = ASSUMPTIONS
    #: The form is that of the last assumption, unless `notation` has fixed one.
    notation: Notation = field(default_factory=Notation)
    is_form_fixed: bool = False
    #: Shared by all versions.
    relation_cache: _RelationCache = field(default_factory=_RelationCache, repr=False)

    def add_facts(self, facts: Iterable[Fact], names: Iterable[str] = ()) -> State:
        """Return this state with `facts` and the variables `names` added."""
        facts = list(facts)
        names = [*names, *(name for fact in facts for name in fact.variables)]
        names = [name for name in names if name not in self.names]
        return replace(
            self,
            facts=self.facts.with_items((fact, None) for fact in facts if not is_trivial(fact)),
            names=self.names.with_items((name, None) for name in names),
            name_by_folded_name=self.name_by_folded_name.with_items(
                sorted((fold_name(name), name) for name in names)
            ),
        )

    def replace_facts(self, facts: Iterable[Fact], names: Iterable[str]) -> State:
        """Return this state with only `facts` and the variables `names`."""
        empty_state = replace(
            self, facts=PersistentMap(), names=PersistentMap(), name_by_folded_name=PersistentMap()
        )
        return empty_state.add_facts(facts, names)

    def get_output_notation(self, form: Form | None) -> Notation:
        """Return the notation of the answer to a command that was typed in `form`."""
        if form is None or self.is_form_fixed or form == self.notation.form:
            return self.notation
        return replace(self.notation, form=form)

    @property
    def reader(self) -> NameResolver:
        """Reads statements about the assumptions."""
        return NameResolver(self.notation, self.names, self.is_declared, self.name_by_folded_name)

    @cached_property
    def assumptions(self) -> Relation:
        """The assumptions as a model."""
        return self.relation_cache.build_relation(
            self.build_relation((), ()), self.facts, self.names
        )

    def build_relation(self, facts: Iterable[Fact], names: Iterable[str]) -> Relation:
        """Return the relation of `facts` on `names`, under the axioms and model class in force."""
        return Relation.from_values(facts, self.axioms, frozenset(names), self.model_class)

    def get_value(self, name: str) -> Model | Data:
        """Return the model or data `name`. Raise `InputError` if it is not defined."""
        if name not in self.definitions and name.casefold() == ASSUMPTIONS:
            return self.assumptions
        if name not in self.definitions:
            require_known_names([name], [*self.definitions, ASSUMPTIONS], "model")
        value = self.definitions[name].value
        return self.build_relation(value.facts, value.variables) if is_relation(value) else value

    def collect_variables(self) -> frozenset[str]:
        """Return the variables of the assumptions and of every model."""
        values = (definition.value for definition in self.definitions.values())
        models = (value for value in values if isinstance(value, Model))
        return frozenset(self.names).union(*(model.variable_set for model in models))


def is_relation(value: object) -> TypeIs[Relation]:
    """Return whether `value` is a `Relation`, without importing that class for any other model."""
    if not isinstance(value, Model) or value.is_graph or value.is_distribution:
        return False
    return isinstance(value, Relation)


def is_trivial(fact: Fact) -> bool:
    """Return whether `fact` holds in every model, so that a state does not store it."""
    return isinstance(fact, Statement) and fact.trivial

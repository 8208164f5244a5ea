"""Decides derivability, and computes as little of the closure as possible.

Premises that share no variable never combine, so each connected component is decided separately, by
the first of `STRATEGIES` that gives an answer. If none does, the fixpoint runs on growing windows
of variables around the goal.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Names
from semigraphoid.core.rules import COMPOSITIONAL_GRAPHOID, Axioms, Rule
from semigraphoid.core.statement import Statement
from semigraphoid.reasoning.closure import markov_basis as markov
from semigraphoid.reasoning.closure.engine import Closure, clear_closure_cache, get_closure
from semigraphoid.reasoning.closure.premise_index import PremiseIndex
from semigraphoid.reasoning.closure.premise_set import PremiseSet
from semigraphoid.reasoning.closure.representation_selection import Premises
from semigraphoid.reasoning.closure.representations.protocol import Families
from semigraphoid.reasoning.closure.shortcuts import variable_windows as windows
from semigraphoid.reasoning.closure.shortcuts.countermodel import has_countermodel
from semigraphoid.reasoning.closure.shortcuts.dag_extension import (
    ReducedProblem,
    find_reduced_problem,
)
from semigraphoid.reasoning.closure.shortcuts.saturated_graph import SaturatedGraph

# Up to this variable count, a full closure takes milliseconds.
MAX_VARIABLES_FOR_FULL_CLOSURE = 12
# Up to this variable count it takes under a second, and is cached for later goals.
MAX_VARIABLES_FOR_CACHED_CLOSURE = 20


class PremiseGroup:
    """A connected component of the premises, which are adjacent if they share a variable."""

    def __init__(self, premises: PremiseSet, axioms: Axioms) -> None:
        self.premises, self.variables, self.axioms = (
            premises.ordered_premises,
            premises.variables,
            axioms,
        )
        self._premise_set = premises

    @cached_property
    def index(self) -> PremiseIndex:
        """The inverted index of the premises."""
        return PremiseIndex(self.premises)

    @cached_property
    def basis(self) -> markov.MarkovBasis | None:
        """A DAG whose d-separations are all derivable, if one is found."""
        return markov.find_markov_basis(self._premise_set)

    @cached_property
    def non_basis_premises(self) -> list[Statement]:
        """The premises that are not d-separations of `basis`."""
        return [s for s in self.premises if not (self.basis and self.basis.is_separated(s))]

    @property
    def is_markov(self) -> bool:
        """Whether the closure is exactly the separations of `basis`."""
        return not self.non_basis_premises

    @cached_property
    def saturated_graph(self) -> SaturatedGraph:
        """The undirected graph of the premises that mention every variable."""
        return SaturatedGraph(self.premises, self.variables)

    @property
    def is_large(self) -> bool:
        """Whether the full closure is too costly to compute for one goal."""
        return len(self.variables) > MAX_VARIABLES_FOR_CACHED_CLOSURE

    def get_closure(self) -> Closure:
        """Return the cached, possibly unfinished closure of the premises."""
        return get_closure(self._premise_set, self.axioms)

    def compute_families(self) -> Families[Any]:
        """Return the families of the full closure."""
        return self.get_closure().compute_families()

    def is_derivable(self, goal: Statement) -> bool:
        """Return whether the premises derive `goal`, whose variables must be in the group."""
        for strategy in STRATEGIES:
            if (is_derivable := strategy(self, goal)) is not None:
                return is_derivable
        return self.find_support(goal) is not None

    def is_directly_derivable(self, goal: Statement, axioms: Axioms) -> bool:
        """Return whether one premise, `basis` or `saturated_graph` gives `goal` under `axioms`."""
        return bool(
            self.index.find_containing_premise(goal)
            or (self.basis and self.basis.is_separated(goal))
            or (Rule.INTERSECTION in axioms and self.saturated_graph.is_separated(goal))
        )

    def find_reduced_problem(self, goal: Statement) -> ReducedProblem | None:
        """Return d-separations of `basis` and other premises that derive `goal`, if found."""
        if self.basis is None:
            return None
        return find_reduced_problem(self.basis, self.non_basis_premises, self.axioms, goal)

    def find_support(self, goal: Statement) -> Premises | None:
        """Return restricted premises that derive `goal`, or `None` if it is not derivable."""
        return windows.find_support(self.index, self.index.full_mask, self.axioms, goal)


def _decide_small_group(group: PremiseGroup, goal: Statement) -> bool | None:
    """Run the fixpoint at once on few variables, where no shortcut is cheaper."""
    if len(group.variables) > MAX_VARIABLES_FOR_FULL_CLOSURE:
        return None
    return group.get_closure().is_derivable(goal)


def _decide_by_d_separation(group: PremiseGroup, goal: Statement) -> bool | None:
    """Test d-separation if the premises are the Markov statements of a DAG (Verma and Pearl)."""
    return group.basis.is_separated(goal) if group.basis and group.is_markov else None


def _decide_by_finished_closure(group: PremiseGroup, goal: Statement) -> bool | None:
    """Look up `goal` if an earlier request has computed the full closure."""
    closure = group.get_closure()
    return closure.is_derivable(goal) if closure.is_finished else None


def _derive_directly(group: PremiseGroup, goal: Statement) -> bool | None:
    """Accept `goal` if one premise, the Markov basis or the saturated graph implies it."""
    return True if group.is_directly_derivable(goal, group.axioms) else None


def _refute_by_saturated_graph(group: PremiseGroup, goal: Statement) -> bool | None:
    """Reject `goal` if the saturated graph satisfies all premises and violates `goal`."""
    graph = group.saturated_graph
    return False if graph.is_model and not graph.is_separated(goal) else None


def _refute_by_countermodel(group: PremiseGroup, goal: Statement) -> bool | None:
    """Reject `goal` if a parity, copy or path model satisfies all premises and violates `goal`."""
    if group.is_large and not group.basis:
        # The window search comes next, and tries these models on fewer variables.
        return None
    index = group.index
    is_refuted = has_countermodel(index, index.full_mask, group.axioms, goal, group.variables)
    return False if is_refuted else None


def _decide_medium_group(group: PremiseGroup, goal: Statement) -> bool | None:
    """Run the fixpoint unless the group is large. The cached result serves later goals."""
    return None if group.is_large else group.get_closure().is_derivable(goal)


def _derive_by_dag_extension(group: PremiseGroup, goal: Statement) -> bool | None:
    """Accept `goal` if d-separations of the Markov basis and a few other premises derive it."""
    return True if group.find_reduced_problem(goal) else None


# In order of cost. A strategy returns whether the goal is derivable, or `None` if undecided.
STRATEGIES: tuple[Callable[[PremiseGroup, Statement], bool | None], ...] = (
    _decide_small_group,
    _decide_by_d_separation,
    _decide_by_finished_closure,
    _derive_directly,
    _refute_by_saturated_graph,
    _refute_by_countermodel,
    _decide_medium_group,
    _derive_by_dag_extension,
)


class Theory:
    """Non-trivial premises under axioms that the closure engine supports."""

    def __init__(self, premises: PremiseSet, axioms: Axioms) -> None:
        self.axioms = axioms
        components = _find_connected_components(premises)
        self.groups = [PremiseGroup(component, axioms) for component in components]
        self._group_by_variable = {name: group for group in self.groups for name in group.variables}

    @cached_property
    def satisfied_axioms(self) -> Axioms:
        """The axioms in force, or all built-in ones if each group's closure is d-separation."""
        is_dag_model = (
            len(g.premises) == 1 or markov.recognise_markov_basis(g.premises) for g in self.groups
        )
        return COMPOSITIONAL_GRAPHOID if all(is_dag_model) else self.axioms

    def find_group(self, names: Names) -> PremiseGroup | None:
        """Return the group that contains all `names`, or `None` if no statement can link them."""
        group = self._group_by_variable.get(next(iter(names)))
        return group if group and names <= group.variables else None

    def is_derivable(self, goal: Statement) -> bool:
        """Return whether the premises derive `goal`, whose sides must be non-empty."""
        group = self.find_group(goal.variables)
        return group is not None and group.is_derivable(goal)


@dataclass(frozen=True)
class _TheoryKey:
    """Keys are equal only if their premises have one order, since that selects among proofs."""

    premises: PremiseSet = field(compare=False, hash=True)
    ordered_premises: list[Statement] = field(hash=False)
    axioms: Axioms


@lru_cache(maxsize=16)
def _get_cached_theory(key: _TheoryKey) -> Theory:
    return Theory(key.premises, key.axioms)


def get_theory(premises: Collection[Statement], axioms: Axioms) -> Theory:
    """Return the theory of `premises`, from a cache if it was used recently."""
    premise_set = PremiseSet(premises)
    return _get_cached_theory(_TheoryKey(premise_set, premise_set.ordered_premises, axioms))


def clear_caches() -> None:
    """Clear the caches of theories and closures, as for a cold-start measurement."""
    _get_cached_theory.cache_clear()
    clear_closure_cache()


def _find_connected_components(premises: PremiseSet) -> list[PremiseSet]:
    """Return each connected component of `premises`, in input order."""
    component_by_variable: dict[str, set[str]] = {}
    for premise in premises:
        check_deadline()
        component = component_by_variable.get(next(iter(premise.x)), set())
        for name in premise.variables - component:
            other = component_by_variable.get(name, {name})
            if other is not component:
                component, other = (
                    (component, other) if len(component) >= len(other) else (other, component)
                )
                component |= other
                component_by_variable.update(dict.fromkeys([name, *other], component))
        if len(component) == len(premises.variables):
            return [premises]
    premises_by_component = defaultdict(list)
    for premise in premises:
        premises_by_component[id(component_by_variable[next(iter(premise.x))])].append(premise)
    return list(map(PremiseSet, premises_by_component.values()))

"""Decides derivability and containment with z3, independently of the native algorithms.

Each instance of an axiom is a clause over one variable per statement. A goal is derivable
exactly when it is true in every solution in which the premises are.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import permutations

from semigraphoid.core.errors import LimitError
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import sort_names
from semigraphoid.core.rules import (
    Axioms,
    Rule,
)
from semigraphoid.core.statement import Statement
from semigraphoid.graphs.model import Graph
from semigraphoid.model import IndependenceModel
from semigraphoid.model.containment import iter_containment_tests
from semigraphoid.reasoning.ground_instances import iter_rule_instances
from semigraphoid.reasoning.model import Relation
from semigraphoid.reasoning.triplets import iter_elementary_triplets
from semigraphoid.solvers.sat import SatSolver
from semigraphoid.solvers.separation_encoding import encode_separation
from semigraphoid.util.bitset import BitIndex, Triplet, iter_submasks, split_bits

MAX_VARIABLES_FOR_ELEMENTARY_ENCODING = 11
MAX_VARIABLES_FOR_COMPOUND_ENCODING = 8

# The premises of one application of a rule, then its conclusion.
type RuleInstance = tuple[Triplet, ...]


class Z3Backend:
    """Passed as `backend`, it makes `prove`, `classify`, `find` and `isomorph` use the solver."""

    def is_derivable(self, premises: Sequence[Statement], goal: Statement, axioms: Axioms) -> bool:
        """Return whether `axioms` derive `goal` from `premises`."""
        names = goal.variables.union(*(premise.variables for premise in premises))
        return goal.trivial or self.is_any_derivable(premises, [goal], axioms, sort_names(names))

    def is_any_derivable(
        self,
        premises: Sequence[Statement],
        goals: Sequence[Statement],
        axioms: Axioms,
        variables: Sequence[str],
    ) -> bool:
        """Return whether each relation on `variables` with `premises` and `axioms` has a goal."""
        return _DerivabilityEncoding(variables, premises, axioms).is_derivable(*goals)

    def find_containment_violation(
        self, inner: IndependenceModel, outer: IndependenceModel
    ) -> Statement | None:
        """Return a statement that holds in `inner` and fails in `outer`, or None."""
        holds = _build_decision_procedure(outer)
        statements = iter_containment_tests(inner, outer)
        return next((s for s in statements if not (s.trivial or holds(s))), None)


def _build_decision_procedure(model: IndependenceModel) -> Callable[[Statement], bool]:
    if isinstance(model, Relation):
        relation = model.effective_relation
        encoding = _DerivabilityEncoding(relation.variables, relation.premises, relation.axioms)
        return lambda goal: encoding.is_derivable(*relation.list_closing_statements([goal]))
    if isinstance(model, Graph):
        return _SeparationEncoding(model).is_separated
    # A distribution decides statements by arithmetic, which needs no solver.
    return model.satisfies


class _DerivabilityEncoding:
    """The closure of `premises` as clauses, over elementary statements where they suffice."""

    def __init__(self, names: Sequence[str], premises: Iterable[Statement], axioms: Axioms) -> None:
        self._is_elementary = axioms.includes_semigraphoid
        max_variable_count = (
            MAX_VARIABLES_FOR_ELEMENTARY_ENCODING
            if axioms.is_supported_by_closure_engine
            else MAX_VARIABLES_FOR_COMPOUND_ENCODING
        )
        if len(names) > max_variable_count:
            raise LimitError(
                f"With these axioms the z3 backend supports up to {max_variable_count} variables; "
                f"the problem has {len(names)}. Use the native backend."
            )
        self._bit_index = BitIndex(names)
        self._solver = solver = SatSolver()
        self._variable_by_triplet: dict[Triplet, int] = defaultdict(solver.create_variable)
        self._literal_by_triplet: dict[Triplet, int] = {}
        squares = _iter_elementary_instances(len(names), axioms) if self._is_elementary else ()
        for *sources, conclusion in squares:
            check_deadline()
            solver.add_clause(
                *(-self._variable_by_triplet[s] for s in sources),
                self._variable_by_triplet[conclusion],
            )
        clauses = set()
        for rule in axioms.further_rules if self._is_elementary else axioms.sorted_rules:
            for instance in iter_rule_instances(rule, len(names)):
                check_deadline()
                literals = list(map(self._get_literal, instance))
                negated = [-literal for literal in literals[: len(rule.premises)]]
                concluded = literals[len(rule.premises) :]
                for heads in [concluded] if rule.is_disjunctive else zip(concluded):
                    clauses.add(tuple(sorted({*negated, *heads})))
        for clause in sorted(clauses):
            solver.add_clause(*clause)
        for premise in premises:
            if not premise.trivial:
                solver.add_clause(self._get_literal(self._bit_index.to_triplet(premise)))

    def is_derivable(self, *goals: Statement) -> bool:
        """Return whether no solution lacks all of `goals`."""
        triplets = map(self._bit_index.to_triplet, goals)
        return not self._solver.solve([-self._get_literal(triplet) for triplet in triplets])

    def _get_literal(self, triplet: Triplet) -> int:
        """Return a variable that is equivalent to the statement `triplet`."""
        if not self._is_elementary:
            return self._variable_by_triplet[triplet]
        triplet = _build_elementary_triplet(*triplet)
        if triplet not in self._literal_by_triplet:
            literal = self._literal_by_triplet[triplet] = self._variable_by_triplet[triplet]
            links = [self._variable_by_triplet[link] for link in iter_elementary_triplets(triplet)]
            if len(links) > 1:
                self._solver.add_clause(literal, *(-link for link in links))
                for link in links:
                    self._solver.add_clause(-literal, link)
        return self._literal_by_triplet[triplet]


def _iter_elementary_instances(variable_count: int, axioms: Axioms) -> Iterator[RuleInstance]:
    """Yield the elementary form (Matúš) of the compositional graphoid rules in `axioms`."""
    full_mask = (1 << variable_count) - 1
    for a, b, c in permutations(split_bits(full_mask), 3):
        for z in iter_submasks(full_mask ^ a ^ b ^ c):
            ab, ac = _build_elementary_triplet(a, b, z), _build_elementary_triplet(a, c, z)
            ab_given_c, ac_given_b = (
                _build_elementary_triplet(a, b, z | c),
                _build_elementary_triplet(a, c, z | b),
            )
            yield ab, ac_given_b, ac
            yield ab, ac_given_b, ab_given_c
            if Rule.INTERSECTION in axioms:
                yield ab_given_c, ac_given_b, ab
            if Rule.COMPOSITION in axioms:
                yield ab, ac, ab_given_c


def _build_elementary_triplet(a: int, b: int, given: int) -> Triplet:
    return (a, b, given) if a < b else (b, a, given)


class _SeparationEncoding:
    """Separation in a known graph. It is encoded once, and each query assumes its literals."""

    def __init__(self, graph: Graph) -> None:
        self._structure = structure = graph.structure
        self._solver = solver = SatSolver()
        # A latent node can be determined, and then acts as given.
        nodes = [*graph.variables, *sort_names(graph.deterministic - graph.variable_set)]
        x, y, given = ({node: solver.create_variable() for node in nodes} for _ in "xyz")
        self._x, self._y, self._given = x, y, given
        given = given | dict.fromkeys(sort_names(structure.selected), solver.true_literal)
        steps = {
            (parent, child): -given.get(parent, -solver.true_literal)
            for child, parents in structure.parents.items()
            for parent in parents
        }
        encode_separation(solver, structure.order, steps, structure.directed, x=x, y=y, given=given)

    def is_separated(self, statement: Statement) -> bool:
        given = self._structure.find_determined_nodes(statement.given)
        assumptions = [v if node in given else -v for node, v in self._given.items()]
        assumptions += [self._x[name] for name in statement.x - given]
        assumptions += [self._y[name] for name in statement.y - given]
        return self._solver.solve(assumptions)

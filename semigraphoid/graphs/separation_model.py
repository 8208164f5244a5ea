"""A graph as an independence model, whose statements are its separations."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress
from operator import contains, eq

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import Names, NamesLike, sort_names, to_name_set
from semigraphoid.core.rules import (
    COMPOSITIONAL_GRAPHOID,
    SEMIGRAPHOID,
    Axioms,
    InferenceRule,
    Rule,
)
from semigraphoid.core.statement import Determination, Statement
from semigraphoid.graphs.kinds import GraphKind
from semigraphoid.graphs.mixed_graph import MixedGraph
from semigraphoid.graphs.separation.bidirectional_search import SeparationOracle
from semigraphoid.graphs.validation import require_observed, require_unselected
from semigraphoid.model import Model, to_statement
from semigraphoid.util.arguments import explain_wrong_arguments
lazy from semigraphoid.graphs.markov_properties import find_generators
lazy from semigraphoid.graphs.separation.counting import count_elementary_statements
lazy from semigraphoid.graphs.separation.enumeration import iter_elementary_statements
lazy from semigraphoid.graphs.separation.minimal_separators import iter_minimal_separators
lazy from semigraphoid.kernel.instances import RuleInstance

type Query = tuple[NamesLike, NamesLike, NamesLike]


class SeparationModel(MixedGraph, Model):
    """The methods of `Graph` that return plain values. `Graph` adds those that return answers."""

    @abstractmethod
    def derive(self, kind: GraphKind, **fields: object) -> SeparationModel: ...

    @property
    def is_graph(self) -> bool:
        return True

    @property
    def known_axioms(self) -> Axioms:
        # Intersection fails for A -> B -> C with B deterministic: C ⊥ A | B and C ⊥ B | A.
        if self.deterministic:
            return SEMIGRAPHOID.with_rules(Rule.COMPOSITION)
        return COMPOSITIONAL_GRAPHOID

    def find_rule_violation(self, rule: InferenceRule) -> RuleInstance | None:
        return None if rule in self._list_further_rules() else super().find_rule_violation(rule)

    def _list_further_rules(self) -> list[InferenceRule]:
        """Return the rules beyond `known_axioms` that hold by theorems of Pearl and Paz."""
        if self.deterministic:
            return []
        rules = [Rule.WEAK_TRANSITIVITY, Rule.BINARY_WEAK_TRANSITIVITY]
        if not self.structure.directed:
            return [*rules, Rule.STRONG_UNION, Rule.TRANSITIVITY]
        # Selection can produce the separations of a cycle without a chord.
        return rules if self.structure.selected else [*rules, Rule.CHORDALITY]

    @property
    def known_names(self) -> Names:
        return self.node_set

    def satisfies(self, statement: Statement) -> bool:
        x, y = statement.x, statement.y
        if self.deterministic:
            # D-separation is d-separation given every node that the condition determines.
            given = self.structure.find_determined_nodes(statement.given)
            x, y = x - given, y - given
            return not (x and y) or self._separation.are_sets_separated(x, y, given)
        if len(x) == len(y) == 1:
            (a,), (b,) = x, y
            return self._separation.is_pair_separated(a, b, statement.given)
        return self._separation.are_sets_separated(x, y, statement.given)

    def get_generators(self, axioms: Axioms) -> Iterable[Statement] | None:
        return find_generators(self, axioms)

    def iter_elementary_statements(self) -> Iterator[Statement]:
        if self.deterministic:
            return super().iter_elementary_statements()
        return iter_elementary_statements(self.structure, sort_names(self.variables))

    def count(self) -> int:
        return super().count() if self.deterministic else count_elementary_statements(self)

    def iter_minimal_conditions(self, a: str, b: str) -> Iterator[Names]:
        if self.deterministic:
            return super().iter_minimal_conditions(a, b)
        return iter_minimal_separators(self.structure, to_name_set(a), to_name_set(b))

    def _validate_statement(self, statement: Statement | str) -> Statement:
        statement = to_statement(statement, self.node_set)
        require_observed(self, statement.variables)
        require_unselected(self, statement.x | statement.y)
        return statement

    @property
    def functions(self) -> tuple[Determination, ...]:
        """For each deterministic node, the statement that its parents determine it."""
        structure = self.structure
        return tuple(
            Determination(x=node, given=structure.parents[node]) for node in structure.deterministic
        )

    @cached_property
    def _separation(self) -> SeparationOracle:
        return SeparationOracle(self.structure)

    def separated(self, x: NamesLike, y: NamesLike, given: NamesLike = ()) -> bool:
        """Whether `given` blocks every path between `x` and `y`."""
        try:
            condition = {given} if isinstance(given, str) else set(given)
        except TypeError:
            condition = set(to_name_set(given))
        if self._is_pair_query(x, y, condition) and not self.deterministic:
            return self._separation.is_pair_separated(str(x), str(y), condition)
        return self.holds(Statement(x=x, y=y, given=condition))

    @explain_wrong_arguments
    def separated_many(self, queries: Iterable[Query]) -> list[bool]:
        """`separated` for each (x, y, given), and quicker than asking one at a time."""
        query_list = list(queries)
        if not query_list:
            return []
        if set(map(len, query_list)) != {3}:
            raise InputError("Each query is (x, y, given), with [] for an empty condition.")
        if self.deterministic:
            return [self.separated(*query) for query in query_list]
        xs, ys, givens = zip(*query_list, strict=True)
        if not set(map(type, givens)) <= {list, tuple, set, frozenset}:
            givens = tuple(map(to_name_set, givens))
        if self._are_pair_queries(xs, ys, givens):
            return self._separation.decide_pairs(xs, ys, givens)
        pair_flags = list(map(self._is_pair_query, xs, ys, map(set, givens), strict=False))
        columns = (list(compress(column, pair_flags)) for column in (xs, ys, givens))
        answers = iter(self._separation.decide_pairs(*columns))
        return [
            next(answers) if is_pair else self.separated(x, y, given)
            for x, y, given, is_pair in zip(xs, ys, givens, pair_flags, strict=True)
        ]

    def build_index(self) -> None:
        """Pay now for the index that speeds up queries. It is otherwise built when it pays off."""
        self._separation.build_index()

    def _is_pair_query(self, x: NamesLike, y: NamesLike, given: set[str]) -> bool:
        """Return whether `x` and `y` are distinct variables, and `given` a set of other ones."""
        known = self.variable_set
        return (
            isinstance(x, str)
            and isinstance(y, str)
            and x != y
            and x in known
            and y in known
            and given <= known
            and x not in given
            and y not in given
        )

    def _are_pair_queries(
        self, xs: Sequence[object], ys: Sequence[object], givens: Sequence[Collection[str]]
    ) -> bool:
        """Return whether `_is_pair_query` holds for a whole batch, without a Python-level loop."""
        return (
            set(map(type, chain(xs, ys))) == {str}
            and self.variable_set >= {*xs, *ys, *chain.from_iterable(givens)}
            and not any(map(eq, xs, ys, strict=False))
            and not any(map(contains, givens, xs, strict=False))
            and not any(map(contains, givens, ys, strict=False))
        )

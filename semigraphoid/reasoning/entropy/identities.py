"""Searches for an identity of informations that proves a goal, with the lemmas that it needs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, product

from semigraphoid.core.names import Names
from semigraphoid.core.rules import SEMIGRAPHOID, Axioms, Rule
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.entropy import Identity, Ingleton, Lemma, Term
from semigraphoid.kernel.proof import Step
from semigraphoid.reasoning.entropy.linear_program import (
    build_information_vector,
    find_min_cost_combination,
)
from semigraphoid.reasoning.entropy.saturation import (
    MAX_VARIABLES_FOR_SATURATION,
    SaturationRound,
    iter_rounds,
)
from semigraphoid.reasoning.triplets import VariableIndex
from semigraphoid.util.bitset import Triplet

# The search over all elementary terms takes this many variables, and this many surviving terms.
MAX_VARIABLES = 18
MAX_TERMS = 12_000
# The search among the entropies that the claim itself mentions takes this many of them.
MAX_ENTROPIES = 2_000

# Objective costs relative to a premise, chosen to give a short argument.
_TERM_COST = 0.125
_LEMMA_COST = 4.0


class _NoIdentityError(Exception):
    """A linear program gave no solution."""


def iter_identities(
    premises: Sequence[Statement], goal: Statement, axioms: Axioms, allows_ingleton: bool = True
) -> Iterator[Identity]:
    """Yield unchecked identities for `goal`, from the cheapest search to the most expensive."""
    variable_index = VariableIndex.from_statements([goal, *premises])
    scopes = variable_index.compute_scopes(premises, goal.variables)
    if scopes[-1].bit_count() <= MAX_VARIABLES_FOR_SATURATION:
        del scopes[:-1]
    elif identity := ShannonProver(
        variable_index.restrict_to_mask(scopes[-1]), premises
    ).prove_from_mentioned_entropies(goal):
        yield identity
    for scope in scopes:
        if scope.bit_count() <= MAX_VARIABLES:
            prover = ShannonProver(
                variable_index.restrict_to_mask(scope), premises, allows_ingleton
            )
            if identity := prover.prove_by_saturation(goal, axioms):
                yield identity


class ShannonProver:
    """Proves statements by linear programming, from the premises restricted to a variable index."""

    def __init__(
        self,
        variable_index: VariableIndex,
        premises: Sequence[Statement],
        allows_ingleton: bool = True,
    ) -> None:
        self._variable_index = variable_index
        self._scope = variable_index.to_names((1 << len(variable_index)) - 1)
        self._premise_by_form = {form: s for s in reversed(premises) for form in (s.swapped(), s)}
        self._premises = {
            triplet: premise
            for premise in premises
            if premise.given <= self._scope
            and all((triplet := variable_index.to_triplet(premise))[:2])
        }
        self._rounds = [
            SaturationRound(
                len(variable_index), list(self._premises), allows_ingleton=allows_ingleton
            )
        ]
        self._lemmas: dict[Statement, Lemma] = {}

    def prove_from_mentioned_entropies(self, goal: Statement) -> Identity | None:
        """Return an identity over only the entropies in the premises and `goal`, for any size."""
        target = self._variable_index.to_triplet(goal)
        subsets = {
            s for triplet in (target, *self._premises) for s in build_information_vector(triplet)
        }
        if len(subsets) > MAX_ENTROPIES:
            return None
        terms = [
            (a & ~b, b & ~a, a & b)
            for a, b in combinations(sorted(subsets), 2)
            if a & b != a and a & b in subsets and a | b in subsets
        ]
        try:
            return self._solve_identity(target, self._rounds[0], terms)
        except _NoIdentityError:
            return None

    def prove_by_saturation(self, goal: Statement, axioms: Axioms) -> Identity | None:
        """Return an identity for `goal` from the earliest saturation round that has one."""
        target, first = self._variable_index.to_triplet(goal), self._rounds[0]
        if (
            target not in first.term_filter
            and not {Rule.INTERSECTION, Rule.COMPOSITION} & axioms.rules
        ):
            return None
        self._rounds = []
        for current in (
            iter_rounds(first, axioms)
            if len(self._variable_index) <= MAX_VARIABLES_FOR_SATURATION
            else [first]
        ):
            self._rounds.append(current)
            if target in current.term_filter:
                try:
                    identity = self._solve_identity(target, current, current.term_filter)
                except _NoIdentityError:
                    continue
                return replace(identity, lemmas=tuple(self._lemmas.values()))
        return None

    def prove_lemmas(self, statements: Iterable[Statement]) -> tuple[Lemma, ...] | None:
        """Return lemmas for those of `statements` that are no premises. Saturation proves each."""
        self._rounds = list(iter_rounds(self._rounds[0], SEMIGRAPHOID))
        try:
            for statement in statements:
                self._add_identity_lemma(self._variable_index.to_triplet(statement))
        except _NoIdentityError:
            return None
        return tuple(self._lemmas.values())

    def _solve_identity(
        self, target: Triplet, saturation_round: SaturationRound, candidates: Iterable[Triplet]
    ) -> Identity:
        terms = list(islice(candidates, MAX_TERMS + 1))
        if len(terms) > MAX_TERMS:
            raise _NoIdentityError
        conditions = {
            i: min(pairs, key=self._count_non_premises)
            for i, pairs in saturation_round.ingleton.items()
        }
        vectors = [
            build_information_vector(triplet, -1)
            for triplet in (*saturation_round.premises, *saturation_round.concluded)
        ]
        vectors += [
            *map(build_information_vector, terms),
            *(instance.to_vector() for instance in conditions),
        ]
        costs = [1.0] * len(saturation_round.premises) + [_LEMMA_COST] * len(
            saturation_round.concluded
        )
        costs += [_TERM_COST] * len(terms)
        costs += [1 + _LEMMA_COST * self._count_non_premises(pair) for pair in conditions.values()]
        solution = find_min_cost_combination(vectors, costs, build_information_vector(target, -1))
        if solution is None:
            raise _NoIdentityError
        weights = iter(solution)
        cited = [
            Term(self._premises[t], w) for t in saturation_round.premises if (w := next(weights))
        ]
        slack_terms = [term for premise in cited for term in self._iter_out_of_scope_terms(premise)]
        cited += [
            Term(self._add_rule_lemma(t, saturation_round), w)
            for t in saturation_round.concluded
            if (w := next(weights))
        ]
        slack_terms += [
            Term(self._variable_index.to_statement(t), w) for t in terms if (w := next(weights))
        ]
        ingleton = []
        for (instance, pair), weight in zip(conditions.items(), weights, strict=True):
            if weight:
                for triplet in pair:
                    self._add_identity_lemma(triplet)
                a, b, c, d, z = map(self._variable_index.to_names, instance)
                ingleton.append(Ingleton(a, b, c, d, z, weight))
        return Identity(
            tuple(cited),
            _merge_terms(slack_terms, self._variable_index.to_names(target[0])),
            tuple(ingleton),
        )

    def _count_non_premises(self, pair: tuple[Triplet, Triplet]) -> int:
        return sum(
            self._variable_index.to_statement(triplet) not in self._premise_by_form
            for triplet in pair
        )

    def _iter_out_of_scope_terms(self, premise: Term) -> Iterator[Term]:
        """Yield the chain-rule terms of `premise` beyond its restriction to the variable index."""
        x, y, z = premise.statement.x, premise.statement.y, premise.statement.given
        if out_of_scope := y - self._scope:
            yield Term(Statement(x=x, y=out_of_scope, given=z | (y & self._scope)), premise.weight)
        if out_of_scope := x - self._scope:
            given = z | (x & self._scope)
            yield Term(Statement(x=out_of_scope, y=y & self._scope, given=given), premise.weight)

    def _add_identity_lemma(self, triplet: Triplet) -> Statement:
        """Return `triplet` as a statement, adding a lemma for it unless it is already known."""
        statement = self._variable_index.to_statement(triplet)
        if not any(
            s in self._premise_by_form or s in self._lemmas
            for s in (statement, statement.swapped())
        ):
            saturation_round = next(
                earlier for earlier in self._rounds if earlier.can_prove(triplet)
            )
            identity = self._solve_identity(triplet, saturation_round, saturation_round.term_filter)
            self._lemmas.setdefault(statement, Lemma(statement, identity))
        return statement

    def _add_rule_lemma(self, triplet: Triplet, saturation_round: SaturationRound) -> Statement:
        """Add a lemma for `triplet`, a conclusion of intersection or composition, and return it."""
        rule, *sources = saturation_round.concluded[triplet]
        steps = [Step(self._add_identity_lemma(source), Rule.PREMISE) for source in sources]
        statement = self._variable_index.to_statement(triplet)
        proof = (*steps, Step(statement, rule, (1, 2)))
        self._lemmas.setdefault(statement, Lemma(statement, proof))
        return statement


def _merge_terms(terms: Iterable[Term], leading: Names) -> tuple[Term, ...]:
    """Merge `terms` by the chain rule I(x; y | z) + I(x; w | yz) = I(x; yw | z)."""
    merged: list[Term] = []
    worklist = list(terms)[::-1]
    while worklist:
        term = worklist.pop()
        for other in merged:
            if other.weight == term.weight and (
                combined := _apply_chain_rule(other.statement, term.statement)
            ):
                merged.remove(other)
                worklist.append(Term(combined, term.weight))
                break
        else:
            merged.append(term)
    # Terms read best with the variables of the goal's first side in front.
    return tuple(
        Term(t.statement.swapped(), t.weight) if t.statement.y & leading else t for t in merged
    )


def _apply_chain_rule(one: Statement, other: Statement) -> Statement | None:
    first, second = sorted((one, other), key=lambda statement: len(statement.given))
    for s, t in product((first, first.swapped()), (second, second.swapped())):
        if s.x == t.x and t.given == s.given | s.y:
            return Statement(x=s.x, y=s.y | t.y, given=s.given)
    return None

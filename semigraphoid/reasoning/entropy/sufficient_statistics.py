"""Searches for identities that introduce a minimal sufficient statistic as a further variable.

The statistic P(X | U) adds information if X ⊥ U − S | S holds for two minimal sets S, since it is
then a function of both. It replaces intersection where probabilities can be zero.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, count
from typing import NamedTuple

from semigraphoid.core.names import Names
from semigraphoid.core.rules import SEMIGRAPHOID
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.chase import Chase, Join
from semigraphoid.kernel.entropy import Extension, Identity
from semigraphoid.kernel.sufficient_statistic import SufficientStatistic
from semigraphoid.reasoning.entropy.chase import Tableau
from semigraphoid.reasoning.entropy.identities import ShannonProver
from semigraphoid.reasoning.entropy.ingleton import expand_elementary
from semigraphoid.reasoning.entropy.saturation import compute_consequences
from semigraphoid.reasoning.triplets import VariableIndex
from semigraphoid.util.bitset import Triplet, split_bits

# On fewer variables no statistic is needed, and on more each one takes seconds.
_VARIABLE_COUNTS = (5, 6)
MAX_STATISTICS = 8


class _Candidate(NamedTuple):
    """The statistic P(`of` | `given`), and the minimal subsets of `given` that determine it."""

    of: int
    given: int
    conditions: frozenset[int]

    def is_subsumed_by(self, other: _Candidate) -> bool:
        """Return whether `other` is a different candidate that includes each part of this one."""
        return (
            self != other
            and not (self.of & ~other.of or self.given & ~other.given)
            and self.conditions <= other.conditions
        )


def iter_identities_with_statistic(
    premises: Sequence[Statement], goal: Statement, reserved_names: Names
) -> Iterator[Identity]:
    """Yield unchecked identities for `goal`, whose statistic has none of `reserved_names`."""
    index = VariableIndex.from_statements([goal, *premises])
    index = index.restrict_to_relevant(premises, goal.variables)
    if len(index) in _VARIABLE_COUNTS:
        names = chain(["W"], (f"W{number}" for number in count(1)))
        name = next(name for name in names if name not in reserved_names)
        yield from _StatisticSearch(index, premises, goal, name).iter_identities()


class _StatisticSearch:
    """Tries the statistics over `index` in turn, each as the variable `name`."""

    def __init__(
        self, index: VariableIndex, premises: Sequence[Statement], goal: Statement, name: str
    ) -> None:
        self._index, self._premises, self._goal, self._name = index, premises, goal, name
        self._extended_index = VariableIndex([*index.blocks, [name]])
        self._full_mask = (1 << len(index)) - 1
        triplets = tuple(index.to_triplets(premises))
        elementary = compute_consequences(len(index), triplets, SEMIGRAPHOID)
        self._known = expand_elementary(set(elementary), self._full_mask)
        # Premises come first, because a join by a premise needs no lemma.
        join_triplets = [*triplets, *_list_maximal_triplets(self._known, self._full_mask)]
        self._get_tableau = cache(partial(Tableau, self._full_mask, join_triplets))

    def iter_identities(self) -> Iterator[Identity]:
        """Yield an identity for each statistic that has one, without redundant chases."""
        for candidate in _list_candidates(self._known)[:MAX_STATISTICS]:
            statistic = self._build_statistic(candidate)
            if (identity := self._prove_goal(statistic)) is None:
                continue
            for chase in statistic.chases:
                smaller = replace(
                    statistic, chases=tuple(c for c in statistic.chases if c != chase)
                )
                if shorter_identity := self._prove_goal(smaller):
                    statistic, identity = smaller, shorter_identity
            sources = [
                *map(statistic.get_source, statistic.statements),
                *(join.statement for chase in statistic.chases for join in chase.joins),
            ]
            lemmas = ShannonProver(self._index, self._premises).prove_lemmas(sources)
            if lemmas is not None:
                yield replace(identity, extension=Extension(lemmas, statistic))

    def _prove_goal(self, statistic: SufficientStatistic) -> Identity | None:
        prover = ShannonProver(self._extended_index, [*self._premises, *statistic.conclusions])
        return prover.prove_by_saturation(self._goal, SEMIGRAPHOID)

    def _build_statistic(self, candidate: _Candidate) -> SufficientStatistic:
        """Return the statistic of `candidate`, with a chase for each further minimal condition."""
        conditions, chases = sorted(candidate.conditions), []
        statements = tuple(map(self._build_conclusion, conditions))
        # In ascending order, a set follows its subsets.
        for mask in range(self._full_mask):
            if all(condition & ~mask for condition in conditions) and (
                result := self._get_tableau(mask).find_path(candidate.conditions)
            ):
                joins = tuple(Join(self._index.to_statement(t), i, j) for t, i, j in result[0])
                chases.append(Chase(self._build_conclusion(mask), joins, tuple(result[1])))
                conditions.append(mask)
        of, given = map(self._index.to_names, (candidate.of, candidate.given))
        return SufficientStatistic(self._name, of, given, statements, tuple(chases))

    def _build_conclusion(self, condition: int) -> Statement:
        """Return that the statistic is independent of all other variables, given `condition`."""
        triplet = self._full_mask + 1, self._full_mask ^ condition, condition
        return self._extended_index.to_statement(triplet)


def _list_maximal_triplets(known: Collection[Triplet], full_mask: int) -> list[Triplet]:
    """Return one form of each of `known` that no other gives by decomposition or weak union."""
    return [
        (x, y, z)
        for x, y, z in known
        if x < y
        and not any(
            (x | bit, y, z & ~bit) in known or (x, y | bit, z & ~bit) in known
            for bit in split_bits(full_mask ^ x ^ y)
        )
    ]


def _list_candidates(known: Collection[Triplet]) -> list[_Candidate]:
    """Return the maximal statistics that at least two minimal sets determine."""
    conditions_by_sides: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for x, y, z in known:
        conditions_by_sides[x, y | z].append(z)
    candidates = []
    for (of, given), conditions in conditions_by_sides.items():
        minimal = [z for z in conditions if all(other & ~z for other in conditions if other != z)]
        if len(minimal) > 1:
            candidates.append(_Candidate(of, given, frozenset(minimal)))
    return [c for c in candidates if not any(map(c.is_subsumed_by, candidates))]

"""Finds the instances of Ingleton's expression that known statements make non-negative."""

from collections import Counter
from collections.abc import Iterator, Set
from itertools import islice
from typing import NamedTuple

from semigraphoid.kernel.entropy import INGLETON_CONDITIONS, INGLETON_PARTS
from semigraphoid.reasoning.entropy.linear_program import Vector, build_information_vector
from semigraphoid.reasoning.entropy.term_filter import TermFilter
from semigraphoid.reasoning.triplets import iter_elementary_triplets
from semigraphoid.util.bitset import Triplet, iter_submasks, split_bits

MAX_STATEMENTS = 4_000
MAX_CANDIDATES = 40_000


class IngletonInstance(NamedTuple):
    """Four disjoint sets, and the condition that they share."""

    a: int
    b: int
    c: int
    d: int
    z: int

    def instantiate_pattern(self, pattern: str) -> Triplet:
        """Return the triplet that `pattern`, such as "abc", stands for."""
        x, y, *given = (getattr(self, role) for role in pattern)
        return x, y, self.z | sum(given)

    def to_vector(self) -> Vector:
        """Return the expression as a linear combination of entropies."""
        total: Counter[int] = Counter()
        for pattern, sign in INGLETON_PARTS:
            total.update(build_information_vector(self.instantiate_pattern(pattern), sign))
        return {subset: value for subset, value in total.items() if value}


def find_ingleton_instances(
    elementary: Set[Triplet], term_filter: TermFilter
) -> dict[IngletonInstance, list[tuple[Triplet, Triplet]]]:
    """Map each instance that `term_filter` admits to the known pairs that make it non-negative."""
    known = expand_elementary(elementary, term_filter.full_mask)
    conditions_by_instance: dict[IngletonInstance, list[tuple[Triplet, Triplet]]] = {}
    for instance, (first, second) in islice(
        _iter_candidates(known, term_filter.full_mask), MAX_CANDIDATES
    ):
        pair = instance.instantiate_pattern(first), instance.instantiate_pattern(second)
        if all(triplet in known for triplet in pair) and term_filter.admits_ingleton(*instance):
            # The expression is symmetric in a and b, and in c and d. One form is enough.
            a, b, c, d, z = instance
            forms = (
                IngletonInstance(*ab, *cd, z) for ab in ((a, b), (b, a)) for cd in ((c, d), (d, c))
            )
            if all(form == instance or form not in conditions_by_instance for form in forms):
                conditions_by_instance.setdefault(instance, []).append(pair)
    return conditions_by_instance


def expand_elementary(elementary: Set[Triplet], full_mask: int) -> dict[Triplet, None]:
    """Return the compound triplets that `elementary` implies, in both forms, smallest first."""
    queue = [form for a, b, z in sorted(elementary) for form in ((a, b, z), (b, a, z))]
    known = dict.fromkeys(queue)
    for x, y, z in islice(queue, MAX_STATEMENTS):
        for bit in split_bits(full_mask ^ x ^ y ^ z):
            if (x, y | bit, z) not in known and elementary >= set(
                iter_elementary_triplets((x, bit, y | z))
            ):
                forms = [(x, y | bit, z), (y | bit, x, z)]
                known.update(dict.fromkeys(forms))
                queue += forms
    return known


def _iter_candidates(
    known: dict[Triplet, None], full_mask: int
) -> Iterator[tuple[IngletonInstance, tuple[str, str]]]:
    """Yield (instance, condition) for each match of a `known` triplet to a condition."""
    for x, y, given in known:
        for condition in INGLETON_CONDITIONS:
            roles = max(condition, key=len)
            roles += next(role for role in "abcd" if role not in roles)
            for third in filter(None, iter_submasks(given)):
                for fourth in filter(None, iter_submasks(full_mask ^ x ^ y ^ given)):
                    sets = dict(zip(roles, (x, y, third, fourth), strict=True))
                    yield IngletonInstance(**sets, z=given ^ third), condition

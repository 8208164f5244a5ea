"""Rational numbers modulo a prime. Unequal residues prove that two numbers differ."""

from collections.abc import Iterable
from fractions import Fraction

from semigraphoid.distributions.algebra.scalars import Value

# The product of two residues fits in a 64-bit integer.
PRIME = 2**30 - 35


def convert_to_residues(values: Iterable[Value]) -> list[int] | None:
    """Return `values` modulo `PRIME`; None if one is not rational or has no residue."""
    residues = []
    for value in values:
        if not isinstance(value, (int, Fraction)) or not value.denominator % PRIME:
            return None
        residues.append(value.numerator * pow(value.denominator, -1, PRIME) % PRIME)
    return residues

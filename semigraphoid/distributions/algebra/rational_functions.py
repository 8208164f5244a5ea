"""Rational functions: quotients of polynomials with integer coefficients, in lowest terms.

Lowest terms are unique, so two functions are equal exactly when their numerators and denominators
are. This module imports sympy, so it is loaded only when a model has a symbol.
"""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Any

import sympy
from sympy.polys.rings import PolyRing

from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import sort_names
from semigraphoid.distributions.algebra.polynomials import (
    Polynomial,
    format_polynomial,
    get_leading_sign,
    infer_sign,
)

type Operand = int | Fraction | float | RationalFunction
type Terms = dict[tuple[int, ...], int]

# Pairs of terms in one multiplication; this many take about a second.
MAX_TERM_PRODUCT_COUNT = 1_000_000


class RationalFunction:
    """An expression such as `p*(1 - q)`. A constant result of arithmetic is a plain number."""

    __slots__ = ("denom", "numer")

    def __init__(self, numerator: Polynomial, denominator: Polynomial | None = None) -> None:
        self.numer = numerator
        self.denom = numerator.ring.one if denominator is None else denominator

    @property
    def ring_symbols(self) -> tuple[str, ...]:
        """The symbols of its ring, some of which may not occur."""
        return tuple(symbol.name for symbol in self.numer.ring.symbols)

    @property
    def free_symbols(self) -> list[str]:
        """The symbols that the value depends on."""
        degrees = zip(self.ring_symbols, self.numer.degrees(), self.denom.degrees(), strict=True)
        return [
            name
            for name, numerator_degree, denominator_degree in degrees
            if numerator_degree > 0 or denominator_degree > 0
        ]

    @property
    def numerator(self) -> Operand:
        return _build_value(self.numer, self.numer.ring.one)

    @property
    def denominator(self) -> Operand:
        return _build_value(self.denom, self.numer.ring.one)

    @property
    def term_count(self) -> int:
        """The number of terms."""
        return len(self.numer) + len(self.denom)

    @property
    def degree(self) -> int:
        """The highest degree of a term."""
        return int(max(map(sum, [*self.numer, *self.denom])))

    def evaluate_at(self, point: Callable[[str], int | Fraction]) -> Operand:
        """Return the value at `point`, which maps the name of a symbol to its value."""
        values = list(map(point, self.ring_symbols))
        numerator, denominator = (
            sum(
                int(weight) * prod(v**p for v, p in zip(values, powers, strict=True) if p)
                for powers, weight in part.items()
            )
            for part in (self.numer, self.denom)
        )
        return Fraction(numerator, denominator)

    def __add__(self, other: Operand) -> Operand:
        # Henrici's algorithm: only a common factor of the denominators can cancel.
        (a, b), (c, d) = to_common_ring([self, other])
        shared, b, d = _compute_cofactors(b, d)
        _, numerator, shared = _compute_cofactors(
            _multiply_polynomials(a, d) + _multiply_polynomials(c, b), shared
        )
        return _build_value(numerator, _multiply_polynomials(_multiply_polynomials(b, d), shared))

    def __mul__(self, other: Operand) -> Operand:
        (a, b), (c, d) = to_common_ring([self, other])
        (_, a, d), (_, c, b) = _compute_cofactors(a, d), _compute_cofactors(c, b)
        return _build_value(_multiply_polynomials(a, c), _multiply_polynomials(b, d))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> RationalFunction:
        return RationalFunction(-self.numer, self.denom)

    def __sub__(self, other: Operand) -> Operand:
        return self + -other

    def __rsub__(self, other: Operand) -> Operand:
        return -self + other

    def __truediv__(self, other: Operand) -> Operand:
        return self * (Fraction(1, other) if isinstance(other, int) else 1 / other)

    def __rtruediv__(self, other: Operand) -> Operand:
        return _build_value(self.denom, self.numer) * other

    def __floordiv__(self, other: Operand) -> Operand:
        """Return the exact quotient of two polynomials, without a gcd. `other` must divide."""
        (a, one), (c, _) = to_common_ring([self, other])
        return _build_value(a if c == one else a.exquo(c), one)

    def __rfloordiv__(self, other: Operand) -> Operand:
        return other / self

    def __float__(self) -> float:
        raise InputError(f"{self} holds symbols, so it cannot be converted to a float.")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RationalFunction):
            return False
        first, second = to_common_ring([self, other])
        return first == second

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Callable[..., RationalFunction], tuple[object, ...]]:
        return _unpickle_rational_function, (self.ring_symbols, dict(self.numer), dict(self.denom))

    def is_negative(self) -> bool:
        """Return whether the signs of the terms show that the value is never positive."""
        return infer_sign(self.numer) * infer_sign(self.denom) < 0

    def get_display_polynomials(self) -> tuple[Polynomial, Polynomial]:
        """Return the numerator and the denominator, whose first printed term is made positive."""
        is_positive = get_leading_sign(self.denom) > 0
        return (self.numer, self.denom) if is_positive else (-self.numer, -self.denom)

    def __str__(self) -> str:
        if self.denom == 1:
            return format_polynomial(self.numer)
        numerator, denominator = map(format_polynomial, self.get_display_polynomials())
        if len(self.numer) > 1:
            numerator = f"({numerator})"
        if " " in denominator or "*" in denominator:
            denominator = f"({denominator})"
        return f"{numerator}/{denominator}"

    __repr__ = __str__


def create_symbols(names: Iterable[str]) -> Mapping[str, RationalFunction]:
    """Return a symbol for each of `names`, in one ring so that arithmetic needs no conversion."""
    names = tuple(sort_names(set(names)))
    return dict(zip(names, map(RationalFunction, _get_ring(names).gens), strict=True))


def to_common_ring(values: list[Operand]) -> list[tuple[Polynomial, Polynomial]]:
    """Return the numerator and denominator of each of `values`. At least one must be symbolic."""
    symbolic = [value for value in values if isinstance(value, RationalFunction)]
    ring = symbolic[0].numer.ring
    if any(value.numer.ring is not ring for value in symbolic):
        ring = _get_ring(
            tuple(sort_names({name for value in symbolic for name in value.ring_symbols}))
        )
    return [_split_in_ring(value, ring) for value in values]


def _split_in_ring(value: Operand, ring: Any) -> tuple[Polynomial, Polynomial]:
    if not isinstance(value, RationalFunction):
        numerator, denominator = value.as_integer_ratio()
        return ring.ground_new(numerator), ring.ground_new(denominator)
    if value.numer.ring is ring:
        return value.numer, value.denom
    return value.numer.set_ring(ring), value.denom.set_ring(ring)


@lru_cache(maxsize=64)
def _get_ring(names: tuple[str, ...]) -> Any:
    # `sympy.Symbol` takes a name literally, whereas `PolyRing` would parse a string.
    return PolyRing([sympy.Symbol(name) for name in names], sympy.ZZ)


def _unpickle_rational_function(
    names: tuple[str, ...], numerator: Terms, denominator: Terms
) -> RationalFunction:
    return RationalFunction(
        _get_ring(names).from_dict(numerator), _get_ring(names).from_dict(denominator)
    )


def _check_product_size(first: Polynomial, second: Polynomial) -> None:
    check_deadline()
    if len(first) * len(second) > MAX_TERM_PRODUCT_COUNT:
        raise LimitError(
            f"A polynomial product exceeds the limit of {MAX_TERM_PRODUCT_COUNT:,} terms. "
            "Substitute numbers for some symbols."
        )


def _multiply_polynomials(first: Polynomial, second: Polynomial) -> Polynomial:
    if second == 1:
        return first
    _check_product_size(first, second)
    return first * second


def _compute_cofactors(
    first: Polynomial, second: Polynomial
) -> tuple[Polynomial, Polynomial, Polynomial]:
    """Return the greatest common divisor, and the quotients of `first` and `second` by it."""
    if first == 1 or second == 1:
        return first if first == 1 else second, first, second
    if first == second:
        return first, first.ring.one, first.ring.one
    _check_product_size(first, second)
    common, first, second = first.cofactors(second)
    return common, first, second


def _build_value(numerator: Polynomial, denominator: Polynomial) -> Operand:
    """Return the quotient of the coprime polynomials `numerator` and `denominator`."""
    if denominator.LC < 0:
        numerator, denominator = -numerator, -denominator
    if not numerator or (numerator.is_ground and denominator.is_ground):
        return (
            int(numerator.LC)
            if denominator == 1
            else Fraction(int(numerator.LC), int(denominator.LC))
        )
    return RationalFunction(numerator, denominator)

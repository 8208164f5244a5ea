"""Arithmetic and plain text for the scalars of a distribution: exact, symbolic or floats."""

from collections.abc import Collection
from fractions import Fraction
from math import lcm
from typing import TypeGuard

from semigraphoid.core.errors import LimitError
from semigraphoid.core.limits import MAX_DIGIT_COUNT
from semigraphoid.distributions.algebra.polynomials import format_rational
lazy from semigraphoid.distributions.algebra.rational_functions import RationalFunction

type Value = int | Fraction | float | RationalFunction

_NUMERIC_TYPES = (int, float, Fraction)


def is_symbolic(value: Value) -> TypeGuard[RationalFunction]:
    """Return whether `value` holds a symbol, without importing sympy."""
    return not isinstance(value, _NUMERIC_TYPES)


def is_negative(value: Value) -> bool:
    """Return whether `value` is negative or, if symbolic, never positive by sign analysis."""
    return value < 0 if isinstance(value, _NUMERIC_TYPES) else value.is_negative()


def divide_values(numerator: Value, denominator: Value) -> Value:
    """Return `numerator` / `denominator`, which is exact for two integers."""
    if isinstance(numerator, int) and isinstance(denominator, int):
        return Fraction(numerator, denominator)
    return numerator / denominator


def clear_denominators(values: Collection[Value]) -> tuple[list[Value], Value]:
    """Return `values` as integers or polynomials, and their least common denominator."""
    parts = list(map(_split_fraction, values))
    denominators = dict.fromkeys(denominator for _, denominator in parts)
    common: Value = 1
    for denominator in denominators:
        if isinstance(common, int) and isinstance(denominator, int):
            check_digit_count((common := lcm(common, denominator)).bit_length())
        else:
            common *= _split_fraction(divide_values(common, denominator))[1]
    scales = {denominator: common // denominator for denominator in denominators}
    return [numerator * scales[denominator] for numerator, denominator in parts], common


def _split_fraction(value: Value) -> tuple[Value, Value]:
    if isinstance(value, float):
        return value.as_integer_ratio()
    return value.numerator, value.denominator


def check_digit_count(bit_count: float) -> None:
    """Raise `LimitError` if a number of `bit_count` bits exceeds `MAX_DIGIT_COUNT` digits."""
    if bit_count * 0.3 > MAX_DIGIT_COUNT:
        raise LimitError(f"A number is too large: the limit is {MAX_DIGIT_COUNT:,} digits.")


def format_scalar(value: Value) -> str:
    """Return an exact `value` in script syntax, or a float to six significant digits."""
    if isinstance(value, float):
        return f"{value:.6g}"
    return format_rational(value) if isinstance(value, (int, Fraction)) else str(value)

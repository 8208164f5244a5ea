"""The exact value of a loaded or fitted float, and the comparison of two computed ones."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import ceil, isqrt, log10, ulp
from typing import NamedTuple

from semigraphoid.distributions.algebra.scalars import Value

# Inference only adds and multiplies non-negative numbers, so the relative error of a result is
# at most 1e-16 times the number of operations on one path to it: far below this tolerance.
_RELATIVE_TOLERANCE = 1e-8
# Underflow causes an absolute error, which the relative tolerance does not cover.
_ABSOLUTE_TOLERANCE = 1e-40
# With a larger denominator, nearly any float is the rounding of some fraction.
_MAX_DENOMINATOR = 10**7
# Only a program writes this many significant digits, and its last ones may be rounding error.
_MIN_COMPUTED_DIGIT_COUNT = 15
# One rounding of a probability, as in `1 - p`, and the share of a value that it may account for.
_MAX_ABSOLUTE_NOISE = 2**-52
_MAX_RELATIVE_NOISE = 1e-11
# Within that noise, hardly any other float has a fraction or a decimal as short as these.
_MAX_NOISY_DENOMINATOR = 10**5
_MAX_NOISY_DIGIT_COUNT = 8
# Cancellation in `1 - p` leaves a product with this many digits or more.
_MIN_NOISY_PROBABILITY_DIGIT_COUNT = 13
# The probability that `find_short_fraction` finds a fraction for an arbitrary float.
_MAX_COINCIDENCE_PROBABILITY = 1e-5
_MAX_ULP_COUNT = 8
# A sum of probabilities that differs from 1 by less than this suggests rounded floats.
_MAX_SUM_ERROR = Fraction(1, 10**9)


class FloatFormat(NamedTuple):
    """The precision of a type of float, and the digit counts that tell its origin."""

    epsilon: float
    max_asymmetry: float
    """The largest difference of two mirrored correlations that rounding error explains."""
    min_computed_digit_count: int
    """One float with this many significant digits shows that a matrix was computed."""
    max_typed_digit_count: int
    """In such a matrix, a float with at most this many has no rounding error."""


DOUBLE_PRECISION = FloatFormat(2**-52, 1e-9, _MIN_COMPUTED_DIGIT_COUNT, 11)
SINGLE_PRECISION = FloatFormat(2**-23, 1e-4, 7, 4)


@lru_cache(maxsize=2**16)
def convert_to_fraction(value: float) -> Fraction:
    """Return the decimal that `value` prints as, or a shorter fraction that it was computed from.

    The second case recovers a ratio of counts, and discards rounding error in the last digits.

    >>> [str(convert_to_fraction(value)) for value in (0.3333, 1 / 3, 1 - 1 / 3, 0.1 + 0.2)]
    ['3333/10000', '1/3', '2/3', '3/10']
    """
    printed = Decimal(repr(value))
    decimal = Fraction(printed)
    shorter = decimal.limit_denominator(min(isqrt(decimal.denominator), _MAX_DENOMINATOR))
    if float(shorter) == value:
        return shorter
    if len(printed.as_tuple().digits) >= _MIN_COMPUTED_DIGIT_COUNT:
        return _discard_noise(value) or decimal
    return decimal


def _discard_noise(value: float) -> Fraction | None:
    """Return a short decimal or fraction that is one rounding away from `value`, or None."""
    size = abs(value)
    tolerance = min(_MAX_ABSOLUTE_NOISE * max(size, 1), _MAX_RELATIVE_NOISE * size)
    candidates = (
        Fraction(f"{value:.{_MAX_NOISY_DIGIT_COUNT}g}"),
        Fraction(repr(value)).limit_denominator(_MAX_NOISY_DENOMINATOR),
    )
    return next((c for c in candidates if abs(float(c) - value) <= tolerance), None)


def count_significant_digits(value: float) -> int:
    """Return the number of digits that `value` prints with, without leading and trailing zeros."""
    return len(repr(value).partition("e")[0].replace(".", "").strip("-0"))


def recover_exact_value(value: float) -> Fraction | None:
    """Return the short decimal or fraction that `value` rounds, or None if it has none."""
    value = float(value)
    fraction, digit_count = convert_to_fraction(value), count_significant_digits(value)
    if digit_count < _MIN_NOISY_PROBABILITY_DIGIT_COUNT or fraction != Fraction(repr(value)):
        return fraction
    return _discard_noise(value) or (fraction if digit_count < _MIN_COMPUTED_DIGIT_COUNT else None)


def find_short_fraction(
    value: float, error: float, epsilon: float = DOUBLE_PRECISION.epsilon
) -> Fraction | None:
    """Return a number within `error` of `value` that is too short to be a coincidence, or None.

    `epsilon` is the machine epsilon of the type in which `value` was computed.

    >>> [str(find_short_fraction(value, 1e-13)) for value in (2.70000000000001, 3e-17 / 7**0.5)]
    ['27/10', '0']
    """
    exact = Fraction(value)
    for tolerance in (error, _MAX_ULP_COUNT * epsilon * abs(value)):
        # An interval of width w holds about w·q² fractions with a denominator up to q.
        max_count = Fraction(_MAX_COINCIDENCE_PROBABILITY) / Fraction(tolerance or ulp(0))
        if max_count >= 1:
            decimal = round(exact, ceil(log10(int(max_count))) - 1)
            for candidate in (exact.limit_denominator(isqrt(int(max_count))), decimal):
                if candidate and abs(candidate - exact) <= tolerance:
                    return candidate
    return Fraction(0) if abs(value) <= error else None


def format_sum_advice(total: Value) -> str:
    """Return a sentence on rounding if the sum of probabilities `total` is nearly 1, or ""."""
    if not isinstance(total, Fraction) or abs(total - 1) > _MAX_SUM_ERROR:
        return ""
    return " The entries seem rounded, but are taken as exact: write fractions, such as '1/3'."


def exceeds_float_error(first: Value, second: Value) -> bool:
    """Return whether rounding cannot explain the difference of two computed probabilities."""
    smaller, larger = sorted((float(first), float(second)))
    return larger - smaller > _RELATIVE_TOLERANCE * larger + _ABSOLUTE_TOLERANCE


def format_difference(first: Value, second: Value) -> str:
    """Return |`first` − `second`| to three digits, even if it is below the range of a float."""
    difference = first - second
    assert isinstance(difference, (int, float, Fraction))
    numerator, denominator = difference.as_integer_ratio()
    return f"{Decimal(abs(numerator)) / denominator:.3g}"

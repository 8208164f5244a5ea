"""The canonical spelling of a variable's value that is a number."""

import re
from fractions import Fraction

# A leading zero, as in 01, makes a value a label.
_NUMERAL = (
    r"([-+−–]?)((?:0|[1-9][0-9]{0,99})/[1-9][0-9]{0,99}"
    r"|(?:(?:0|[1-9][0-9]{0,99})(?:\.[0-9]{0,99})?|\.[0-9]{1,99})(?:[eE][-+]?[0-9]{1,2})?)"
)


def normalize_numeral(value: str) -> str:
    """Return 1 for `+1` or `1.0`, and 1/2 for `.5`. A `value` that is no number is unchanged."""
    if not (match := re.fullmatch(_NUMERAL, value)):
        return value
    sign, digits = match.groups()
    magnitude = Fraction(digits)
    # An unreduced fraction is a label, as in the genotypes 0/1, 1/1 and 2/2.
    if "/" in digits and str(magnitude) != digits:
        return value
    return str(magnitude if sign in ("", "+") else -magnitude)

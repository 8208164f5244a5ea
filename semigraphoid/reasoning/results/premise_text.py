"""Words the assumptions that a counterexample satisfies."""

from collections.abc import Sequence

from semigraphoid.core.statement import Determination, Statement
from semigraphoid.document import InlineContent, Paragraph, join_series

# Above this limit, premises are counted instead of listed.
_MAX_LISTED_PREMISES = 2
# Above this limit, dependences are counted instead of explained.
MAX_DISPLAYED_DEPENDENCES = 3


def describe_premises(premises: Sequence[Statement]) -> InlineContent:
    """Return a clause which says that `premises` hold."""
    if len(premises) > _MAX_LISTED_PREMISES:
        has_function = any(isinstance(premise, Determination) for premise in premises)
        noun = "assumptions" if has_function else "assumed independences"
        return f"all {len(premises):,} {noun} hold"
    return join_series(premises), " hold" if len(premises) > 1 else " holds"


def summarize_dependences(dependences: Sequence[Statement]) -> Paragraph:
    """Return a sentence which says that the counterexample has all `dependences`."""
    return Paragraph(f"All {len(dependences)} assumed dependences are there too.")

"""Converts the text arguments of the Python API to claims and statements."""

from collections.abc import Collection, Mapping

from semigraphoid.core.claim import Claim
from semigraphoid.core.errors import InputError
from semigraphoid.core.names import Names
from semigraphoid.core.statement import Statement
from semigraphoid.util.string_escapes import reject_escaped_commands
lazy from semigraphoid.notation.parsing import parse_claim


def to_claim(
    claim: Claim | str,
    variables: Collection[str] | None = None,
    allow_new: bool = True,
    folded: Mapping[str, str] | None = None,
) -> Claim:
    """Return `claim`, parsed as by `parse_claim` if it is text."""
    if isinstance(claim, Claim):
        return claim
    if not isinstance(claim, str):
        raise InputError(f"Expected a Statement, or text such as 'A ⊥ B | C', not {claim!r}.")
    reject_escaped_commands(claim)
    return parse_claim(claim, variables, allow_new=allow_new, folded=folded)


def to_statement(statement: Statement | str, variables: Names | None = None) -> Statement:
    """Return `statement`, parsed if it is text. Raise `InputError` for any other kind of claim."""
    claim = to_claim(statement, variables, allow_new=False)
    if not isinstance(claim, Statement):
        raise InputError(f"Expected one statement of independence, not: {statement}")
    return claim

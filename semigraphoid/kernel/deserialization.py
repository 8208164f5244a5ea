"""Deserializes the parts of saved evidence, which is untrusted JSON."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.rules import InferenceRule
from semigraphoid.core.statement import Determination, Statement

# No exponents: a few characters must not stand for a number that fills the memory.
_NUMBER_PATTERN = re.compile(r"-?[0-9]+([./][0-9]+)?")


@contextmanager
def reject_malformed(evidence_name: str) -> Iterator[None]:
    """Convert a missing key or an invalid value in the block into an `EvidenceError`."""
    try:
        yield
    except KeyError as error:
        raise EvidenceError(f"The {evidence_name} lacks the key {error}.") from error
    except (TypeError, ValueError, AttributeError, ZeroDivisionError, RecursionError) as error:
        raise EvidenceError(f"The {evidence_name} is malformed: {error}") from error


def read_list(data: Any, *types: type) -> tuple[Any, ...]:
    """Return the list `data` as a tuple, checking that each item has one of `types`."""
    if isinstance(data, list):
        for item in data:
            if type(item) not in types:
                break
        else:
            return tuple(data)
    raise TypeError(f"expected a list of {' or '.join(kind.__name__ for kind in types)}.")


def read_number(data: Any) -> Fraction:
    """Parse `data`, such as 1, "1/4" or "0.25", as an exact number."""
    if not _NUMBER_PATTERN.fullmatch(str(data)):
        raise ValueError("expected a number such as 1/4.")
    return Fraction(str(data))


def read_statement(data: Any) -> Statement:
    """Deserialize the output of `Statement.to_json`."""
    if data["x"] and data["x"] == data["y"]:
        return Determination(x=read_list(data["x"], str), given=read_list(data["z"], str))
    return read_independence(data)


def read_independence(data: Any) -> Statement:
    """Deserialize a statement whose sides are disjoint, and which is therefore no function."""
    x, y, z = read_list(data["x"], str), read_list(data["y"], str), read_list(data["z"], str)
    return Statement(x=frozenset(x), y=frozenset(y), given=frozenset(z))


def read_rule(data: Any) -> InferenceRule:
    """Deserialize the output of `InferenceRule.to_json`."""
    is_disjunctive = "then_any" in data
    premises, conclusions = (
        tuple(map(read_independence, read_list(data[key], dict)))
        for key in ("if", "then_any" if is_disjunctive else "then")
    )
    [name], single = read_list([data["name"]], str), frozenset(read_list(data["single"], str))
    return InferenceRule.define(name, premises, conclusions, single, is_disjunctive=is_disjunctive)

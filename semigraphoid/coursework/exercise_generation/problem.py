"""A generated problem: its models and the command that it asks."""

from collections.abc import Mapping
from typing import NamedTuple

from semigraphoid.core.names import Pair
from semigraphoid.core.statement import Statement

# G and H name the graphs, I and P start statements, and O resembles a digit.
VARIABLE_NAMES = tuple("ABCDEFJKLMNQRSTUVWXYZ")


class Problem(NamedTuple):
    """The text of a `command` about `premises`, or about DAGs without isolated nodes."""

    command: str
    premises: tuple[Statement, ...] = ()
    arcs_by_graph: Mapping[str, tuple[Pair, ...]] = {}

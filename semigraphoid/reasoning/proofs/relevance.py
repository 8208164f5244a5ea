"""Restricts a problem to the premises and variables that are relevant to its goal.

Deleting a variable from every line of a proof leaves a proof that is no longer, from premises
that have lost it too. So a premise is of no use if the deletion empties one of its sides, and
variables that always occur together can be treated as one.
"""

from collections.abc import Sequence

from semigraphoid.core.names import Names, get_name_sort_key
from semigraphoid.core.statement import Statement
from semigraphoid.reasoning.premise_log import PremiseLog


def select_relevant_premises(
    log: PremiseLog, goal: Statement, max_groups: int
) -> list[Statement] | None:
    """Return the premises that a shortest proof may use; `None` if they exceed `max_groups`."""
    reached = goal.variables
    # Each round but the last brings in a new group of variables.
    for _ in range(max_groups):
        selected_premises = log.select_premises(reached)
        extended = reached.union(*[part for p in selected_premises for part in (p.x, p.y, p.given)])
        if len(extended) == len(reached):
            return selected_premises
        reached = extended
    return None


def partition_variables(statements: Sequence[Statement], max_groups: int) -> list[Names] | None:
    """Return the groups of variables that no statement splits; `None` if over `max_groups`."""
    groups: list[Names] = []
    seen: Names = frozenset()
    for part in {part for s in statements for part in (s.x, s.y, s.given)}:
        for index, group in enumerate(groups):
            if not (group <= part or group.isdisjoint(part)):
                groups[index] = group & part
                groups.append(group - part)
        if not part <= seen:
            groups.append(part - seen)
            seen |= part
        if len(groups) > max_groups:
            return None
    return sorted(groups, key=lambda group: min(map(get_name_sort_key, group)))

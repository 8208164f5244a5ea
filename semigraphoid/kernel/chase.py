"""Checks a chase: an argument about which outcomes have positive probability.

If X ⊥ Y | Z, and two such outcomes agree on Z, then a third has X and Z as in the first, and Y as
in the second. A chase starts from outcomes 1 and 2, and links them by a path of such outcomes.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.names import Names
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.deserialization import read_independence, read_list


@dataclass(frozen=True, slots=True)
class Join:
    """The outcome that `statement` combines from the outcomes numbered `first` and `second`."""

    statement: Statement
    first: int
    second: int

    def to_json(self) -> dict[str, object]:
        """Serialize the join for `--format json`."""
        return {"statement": self.statement.to_json(), "outcomes": [self.first, self.second]}


@dataclass(frozen=True, slots=True)
class Chase:
    """Outcomes 1 and 2 agree on the condition of `statement`, and `joins` are numbered from 3."""

    statement: Statement
    joins: tuple[Join, ...]
    path: tuple[int, ...]

    def check(self, known: Collection[Statement], conditions: Sequence[Names]) -> list[Names]:
        """Return, for each edge of `path`, one of `conditions` on which its outcomes agree."""
        # The value of a variable is the number of the first outcome that is known to have it.
        outcomes: dict[int, dict[str, int]] = {1: {}, 2: dict.fromkeys(self.statement.given, 1)}

        def get_values(number: int, names: Names) -> dict[str, int]:
            if number not in outcomes:
                raise EvidenceError(f"The chase cites outcome {number} before it exists.")
            return {name: outcomes[number].get(name, number) for name in names}

        def find_shared_condition(first: int, second: int, candidates: Sequence[Names]) -> Names:
            for names in candidates:
                if get_values(first, names) == get_values(second, names):
                    return names
            raise EvidenceError(f"Outcomes {first} and {second} of the chase need not agree.")

        for number, join in enumerate(self.joins, 3):
            if join.statement not in known:
                raise EvidenceError(f"The chase cites {join.statement}, which is not a premise.")
            x, y, z = join.statement.x, join.statement.y, join.statement.given
            find_shared_condition(join.first, join.second, [z])
            outcomes[number] = get_values(join.first, x | z) | get_values(join.second, y)
        if self.path[:1] + self.path[-1:] != (1, 2):
            raise EvidenceError("The path of the chase does not lead from outcome 1 to outcome 2.")
        return [find_shared_condition(*edge, conditions) for edge in pairwise(self.path)]

    def to_json(self) -> dict[str, object]:
        """Serialize the chase for `--format json`."""
        joins = [join.to_json() for join in self.joins]
        return {"statement": self.statement.to_json(), "joins": joins, "path": list(self.path)}


def read_chase(data: Any) -> Chase:
    """Deserialize the output of `Chase.to_json`. Call it inside `reject_malformed`."""
    joins = tuple(
        Join(read_independence(join["statement"]), *read_list(join["outcomes"], int))
        for join in read_list(data["joins"], dict)
    )
    return Chase(read_independence(data["statement"]), joins, read_list(data["path"], int))

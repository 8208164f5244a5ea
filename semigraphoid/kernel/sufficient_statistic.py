"""Checks the independences of a minimal sufficient statistic, which an identity may introduce.

The distribution P(X | U) is itself a discrete variable W, and X ⊥ U | W. If X ⊥ U − S | S for a
subset S of U, then W = P(X | S) is a function of S, so that W ⊥ Y | S for any Y.
The same holds for a set T if a chase links any two outcomes with equal T by steps with equal S.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from semigraphoid.core.errors import EvidenceError
from semigraphoid.core.names import Names, sort_names
from semigraphoid.core.statement import Statement
from semigraphoid.kernel.chase import Chase, read_chase
from semigraphoid.kernel.deserialization import read_independence, read_list


@dataclass(frozen=True, slots=True)
class SufficientStatistic:
    """The new `variable` P(`of` | `given`), with `statements` W ⊥ Y | S and `chases` about it."""

    variable: str
    of: Names
    given: Names
    statements: tuple[Statement, ...]
    chases: tuple[Chase, ...] = ()

    @property
    def sufficiency(self) -> Statement:
        """The statement X ⊥ U | W, which holds by definition."""
        return Statement(x=self.of, y=self.given, given=frozenset([self.variable]))

    @property
    def conclusions(self) -> tuple[Statement, ...]:
        """The statements that count as premises once `check` has passed."""
        return self.sufficiency, *self.statements, *(chase.statement for chase in self.chases)

    @property
    def conditions(self) -> list[Names]:
        """The sets S of `statements`, each of which determines `variable`."""
        return [statement.given for statement in self.statements]

    def get_source(self, statement: Statement) -> Statement:
        """Return X ⊥ U − S | S, for the condition S of `statement`."""
        return Statement(x=self.of, y=self.given, given=statement.given)

    def check(self, goal: Statement, known: Collection[Statement]) -> None:
        """Check that `variable` is new, and that `known` gives `conclusions`."""
        if self.variable in self.of.union(self.given, *(s.variables for s in (goal, *known))):
            raise EvidenceError(f"The statistic {self.variable} is not a new variable.")
        if any(statement.x != {self.variable} for statement in self.conclusions[1:]):
            raise EvidenceError(f"A statement of the statistic is not about {self.variable}.")
        for statement in self.statements:
            if not (statement.given <= self.given and self.get_source(statement) in known):
                raise EvidenceError(f"No premise gives {statement} for the statistic.")
        for chase in self.chases:
            chase.check(known, self.conditions)

    def to_json(self) -> dict[str, object]:
        """Serialize the statistic for `--format json`."""
        return {
            "variable": self.variable,
            "of": sort_names(self.of),
            "given": sort_names(self.given),
            "statements": [statement.to_json() for statement in self.statements],
            "chases": [chase.to_json() for chase in self.chases],
        }


def read_statistic(data: Any) -> SufficientStatistic:
    """Deserialize the output of `SufficientStatistic.to_json`, inside `reject_malformed`."""
    [variable] = read_list([data["variable"]], str)
    of, given = (frozenset(read_list(data[key], str)) for key in ("of", "given"))
    if of & given:
        raise ValueError("`of` and `given` of the statistic overlap.")
    statements = tuple(map(read_independence, read_list(data["statements"], dict)))
    chases = tuple(map(read_chase, read_list(data["chases"], dict)))
    return SufficientStatistic(variable, of, given, statements, chases)

"""Events: values of variables, combined by `and`, `or` and `not`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Equals:
    """`A = 1`. A value of None is the bare `A`, which stands for 1 or `true`."""

    variable: str
    value: str | None = None
    #: Whether `value` was typed in quotes.
    is_quoted: bool = field(default=False, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Comparison:
    """`A + B > 1.5`, with the text of each side. `operator` is one of < ≤ > ≥ = ≠.

    A distribution resolves it: `rows` then holds the values of `variables` for which it occurs.
    """

    left: str
    operator: str
    right: str
    variables: tuple[str, ...] = ()
    rows: frozenset[tuple[str, ...]] = frozenset()

    def __str__(self) -> str:
        return f"{self.left} {self.operator} {self.right}"


@dataclass(frozen=True, slots=True)
class Not:
    """`not E`."""

    event: Event


@dataclass(frozen=True, slots=True)
class And:
    """`E and E`. With no events it is the certain event."""

    events: tuple[Event, ...]


@dataclass(frozen=True, slots=True)
class Or:
    """`E or E`."""

    events: tuple[Event, ...]


Event = Equals | Comparison | Not | And | Or


def iter_subevents(event: Event) -> Iterator[Event]:
    """Return an iterator over the nodes of `event` in post-order."""
    nodes, stack = [], [event]
    while stack:
        nodes.append(node := stack.pop())
        if isinstance(node, Not):
            stack.append(node.event)
        elif isinstance(node, (And, Or)):
            stack += node.events
    return reversed(nodes)


def fold_event[Result](event: Event, combine: Callable[[Event, list[Result]], Result]) -> Result:
    """Fold `event` bottom-up. `combine` receives each node and the results of its operands."""
    results: list[Result] = []
    for node in iter_subevents(event):
        arity = len(node.events) if isinstance(node, (And, Or)) else int(isinstance(node, Not))
        start = len(results) - arity
        results[start:] = [combine(node, results[start:])]
    return results[0]

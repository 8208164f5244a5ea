"""Statements of conditional independence, of dependence and of determination."""

from dataclasses import dataclass

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import (
    Names,
    NamesLike,
    get_name_sort_key,
    quote_name,
    sort_names,
    to_name_set,
    to_shared_name_set,
)
from semigraphoid.core.text_parsers import TEXT_PARSERS


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Statement:
    """`x` is independent of `y`, given `given`.

    The sides are ordered, because symmetry is a step in a proof. A variable of the condition is
    dropped from either side. A statement with an empty side is trivially true.
    """

    x: Names
    y: Names
    given: Names

    def __init__(self, *, x: NamesLike, y: NamesLike, given: NamesLike = frozenset()) -> None:
        # The searches construct very many statements, from sets that need no conversion.
        if not (type(x) is frozenset and type(y) is frozenset and type(given) is frozenset):
            given, x, y = to_shared_name_set(given), to_shared_name_set(x), to_shared_name_set(y)
        if not (x.isdisjoint(given) and y.isdisjoint(given)):
            x, y = _subtract_condition(x, given), _subtract_condition(y, given)
        if not x.isdisjoint(y):
            raise InputError(f"{_format_names(x & y)} cannot be on both sides of a statement.")
        _set_x(self, x)
        _set_y(self, y)
        _set_given(self, given)

    @staticmethod
    def parse(text: str) -> Statement:
        """Parse one statement of independence, in any notation."""
        statement: Statement = TEXT_PARSERS["statement"](text)
        return statement

    @property
    def variables(self) -> Names:
        """Every name in the statement."""
        return self.x | self.y | self.given

    @property
    def trivial(self) -> bool:
        """Whether a side is empty, which makes the statement true in every model."""
        return not (self.x and self.y)

    def swapped(self) -> Statement:
        """Return the symmetric form."""
        return Statement(x=self.y, y=self.x, given=self.given)

    def canonical(self) -> Statement:
        """Return the representative that both symmetric forms share."""
        first, second = (min(map(get_name_sort_key, side), default="") for side in (self.x, self.y))
        return self if first <= second else self.swapped()

    def to_json(self) -> dict[str, list[str]]:
        """Serialize the statement for `--format json`."""
        return {"x": sort_names(self.x), "y": sort_names(self.y), "z": sort_names(self.given)}

    def __str__(self) -> str:
        sides = f"{_format_names(self.x) or '∅'} ⊥ {_format_names(self.y) or '∅'}"
        return f"{sides} | {_format_names(self.given)}" if self.given else sides

    def __repr__(self) -> str:
        x, y, given = map(sort_names, (self.x, self.y, self.given))
        return f"Statement(x={x}, y={y}, given={given})"


# The slots' own setters bypass `frozen` in half the time of `object.__setattr__`.
_set_x, _set_y, _set_given = (vars(Statement)[slot].__set__ for slot in ("x", "y", "given"))


class Determination(Statement):
    """The variables `x` are functions of `given`, as in `U = f(X)`.

    This is the statement U ⊥ U | X, so `y` equals `x`. It is the only statement whose sides
    overlap, and an algorithm that needs disjoint sides must not receive it.

    >>> print(Determination(x="U", given=["X", "Z"]))
    X, Z determine U
    """

    __slots__ = ()

    def __init__(self, *, x: NamesLike, given: NamesLike = frozenset()) -> None:
        given = to_name_set(given)
        x = to_name_set(x) - given
        for field, names in (("x", x), ("y", x), ("given", given)):
            object.__setattr__(self, field, names)

    @property
    def verb(self) -> str:
        """The form of "determine" that agrees with `given`."""
        return "determine" if len(self.given) > 1 else "determines"

    def swapped(self) -> Statement:
        return self

    def __str__(self) -> str:
        return f"{_format_names(self.given) or '∅'} {self.verb} {_format_names(self.x) or '∅'}"

    def __repr__(self) -> str:
        return f"Determination(x={sort_names(self.x)}, given={sort_names(self.given)})"


@dataclass(frozen=True, slots=True)
class Dependence:
    """The negation of a statement."""

    statement: Statement

    @property
    def variables(self) -> Names:
        """Every name in the statement."""
        return self.statement.variables

    def to_json(self) -> dict[str, object]:
        """Serialize the dependence for `--format json`."""
        return {"not": self.statement.to_json()}

    def __str__(self) -> str:
        return f"not {self.statement}"


Fact = Statement | Dependence


def _subtract_condition(side: Names, given: Names) -> Names:
    if side.isdisjoint(given):
        return side
    if side <= given:
        raise InputError(
            f"{_format_names(side)} is in the condition too, which leaves nothing on that side."
        )
    return side - given


def _format_names(names: Names) -> str:
    return ", ".join(map(quote_name, sort_names(names)))

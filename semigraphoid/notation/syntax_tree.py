"""The syntax tree of a claim, before name resolution."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.notation.printing import Form


class Word(NamedTuple):
    """A name and its position. `spelling` is its source without fonts, or "" if it is quoted.

    A `spaced` word follows another with no comma, which only `notation letters` allows.
    """

    name: str
    spelling: str
    font: str
    line: int
    column: int
    spaced: bool = False

    def build_error(self, message: str) -> InputError:
        """Return an error located at this word."""
        return InputError(message, line=self.line, column=self.column)


type Words = tuple[Word, ...]


@dataclass(frozen=True, slots=True)
class WrittenNames:
    """A set or a sequence of names, outside a statement."""

    words: Words


@dataclass(frozen=True, slots=True)
class Triple:
    """One statement. In the forms with three arguments, `given` is the middle one.

    If `is_function`, it says that `given` determines `x`, and `y` is empty.
    """

    form: Form
    x: Words
    y: Words
    given: Words = ()
    subscripts: tuple[str, ...] = ()
    is_function: bool = False


class Factor(NamedTuple):
    """`P(head | given)`, or the potential `φ(head)`. `is_density` marks a potential named f.

    `values` holds the pairs such as X = x. `head_union` and `given_union` are the first word
    after a ∪ on each side of the bar, if that ∪ could also join events.
    """

    head: Words
    given: Words
    subscripts: tuple[str, ...] = ()
    is_potential: bool = False
    is_density: bool = False
    is_divisor: bool = False
    values: tuple[tuple[Word, Word], ...] = ()
    head_union: Word | None = None
    given_union: Word | None = None


@dataclass(frozen=True, slots=True)
class Identity:
    """An equation between two products or quotients of probabilities."""

    left: tuple[Factor, ...]
    right: tuple[Factor, ...]
    subscripts: tuple[str, ...] = ()
    is_proportional: bool = False


@dataclass(frozen=True, slots=True)
class Compound:
    """A connective and its parts. "if" has the premises and the conclusion."""

    connective: Literal["not", "and", "or", "if", "iff"]
    parts: tuple[Written, ...]


@dataclass(frozen=True, slots=True)
class Quantified:
    """A `claim` followed by `for all` and `names`."""

    claim: Written
    names: Words


Written = Triple | Identity | Compound | Quantified


def iter_statements(written: Written) -> Iterator[Triple | Identity]:
    """Yield the statements of `written` from left to right."""
    if isinstance(written, Compound):
        for part in written.parts:
            yield from iter_statements(part)
    elif isinstance(written, Quantified):
        yield from iter_statements(written.claim)
    else:
        yield written


def iter_subscripts(written: Written) -> Iterator[str]:
    """Yield the subscripts and superscripts of `written` from left to right: G in `A ⊥_G B`."""
    for statement in iter_statements(written):
        yield from statement.subscripts

"""The entry points for parsing a claim, an expression or an event."""

from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import cast

from semigraphoid.core.claim import Claim
from semigraphoid.core.statement import Fact
from semigraphoid.notation.name_resolution import (
    NameResolver,
    ResolvedClaim,
    extract_facts,
    suppose_functions,
)
from semigraphoid.notation.printing import Notation
from semigraphoid.notation.statement_builder import StatementBuilder
from semigraphoid.notation.subscripts import validate_subscripts
from semigraphoid.parser.lexer import Parser
from semigraphoid.util.disjoint_union import DisjointUnion
lazy from semigraphoid.core.event import Event
lazy from semigraphoid.core.expression import Expression


def parse_claim(
    text: str,
    variables: Collection[str] | None = None,
    notation: Notation = Notation(),  # noqa: B008
    *,
    allow_new: bool = False,
    folded: Mapping[str, str] | None = None,
) -> Claim:
    """Parse the claim `text`, in any notation.

    A name outside `variables`, if given, is an error. With `allow_new` it is an error only if it is
    ambiguous beside them, as rain is beside Rain. A new h(X) adds `if X determines h(X)`.
    `folded` is an optional index of `variables`, as in `NameValidator`.
    """
    is_closed = variables is not None and not allow_new
    reader = NameResolver(
        notation, variables or frozenset(), is_closed, folded, allows_functions=not is_closed
    )
    reading = _read_claim(text, reader)
    new_functions = [f for f in reading.functions if not f.variables.issubset(reader.known)]
    return suppose_functions(new_functions, reading.claim)


def read_assumptions(
    items: Iterable[Fact | str], variables: Collection[str], folded: Mapping[str, str]
) -> Iterator[Fact]:
    """Yield the facts of `items`, resolving each text against `variables` and earlier names.

    `folded` maps the casefold of each of `variables` to that name.
    """
    new_names: set[str] = set()
    new_folded: dict[str, str] = {}
    known = DisjointUnion([variables, new_names]) if variables else new_names
    index = ChainMap(cast("dict[str, str]", folded), new_folded) if variables else new_folded
    reader = NameResolver(Notation(), known, declared=False, folded=index)
    for item in items:
        facts = (
            _read_claim(item, reader, is_assumed=True).extract_facts()
            if isinstance(item, str)
            else extract_facts(item)
        )
        for fact in facts:
            for name in sorted([name for name in fact.variables if name not in known]):
                new_names.add(name)
                new_folded.setdefault(name.casefold(), name)
            yield fact


def parse_expression(text: str) -> Expression:
    """Parse `text` as arithmetic on numbers and symbols, such as `p*(1-q)`."""
    return cast("Expression", _load_statement_parser().parse(text, "expression"))


def parse_event(text: str) -> Event:
    """Parse `text` as an event, such as `A = 1 and not B`."""
    return cast("Event", _load_statement_parser().parse(text, "event"))


def _read_claim(text: str, reader: NameResolver, is_assumed: bool = False) -> ResolvedClaim:
    written = _load_statement_parser().parse(text, "claim", reader.notation.letters)
    reading = reader.resolve_claim(written, is_assumed)
    validate_subscripts(written, reading.claim, reader.known)
    return reading


@cache
def _load_statement_parser() -> Parser:
    return Parser(["statement.lark"], ["claim", "expression", "event"], StatementBuilder())

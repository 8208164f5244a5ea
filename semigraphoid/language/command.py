"""A parsed command, and the types of its arguments."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import Any, Literal, NamedTuple

from semigraphoid.core.errors import InputError
from semigraphoid.core.event import Event
from semigraphoid.core.expression import Expression
from semigraphoid.core.names import Pair
from semigraphoid.graphs.attributes import NODE_MARKS, GraphType, Position
from semigraphoid.notation.syntax_tree import Written, WrittenNames


@dataclass(frozen=True, slots=True)
class Command:
    """One command. `name` is its grammar rule, whose comment lists the `arguments`."""

    name: str
    arguments: tuple[Any, ...]
    line: int
    column: int
    text: str
    expectation: Value | None = None


class GraphBlock(NamedTuple):
    """A written graph. `nodes` holds every node, in order of first mention.

    `graph_types` holds the values of `type="…"`, and `quoted_nodes` the nodes typed in quotes.
    """

    nodes: tuple[str, ...] = ()
    arcs: tuple[Pair, ...] = ()
    edges: tuple[Pair, ...] = ()
    bidirected: tuple[Pair, ...] = ()
    latent: tuple[str, ...] = ()
    selected: tuple[str, ...] = ()
    exposure: tuple[str, ...] = ()
    outcome: tuple[str, ...] = ()
    deterministic: tuple[str, ...] = ()
    graph_types: tuple[GraphType, ...] = ()
    quoted_nodes: tuple[str, ...] = ()
    positions: tuple[tuple[str, Position], ...] = ()
    #: The comma-separated chains of which this block is the union, for a list of paths.
    chains: tuple[GraphBlock, ...] = ()

    @property
    def marks(self) -> dict[str, tuple[str, ...]]:
        """The nodes that have each mark, keyed by the graph constructors' parameter names."""
        return {mark: getattr(self, mark) for mark in NODE_MARKS}

    @property
    def graph_type(self) -> GraphType | None:
        """The declared type. Raises `InputError` if the block declares two."""
        if len(self.graph_types) > 1:
            raise InputError('A graph has one type: keep either type="mag" or type="pag".')
        return self.graph_types[0] if self.graph_types else None

    @staticmethod
    def union(blocks: Sequence[GraphBlock]) -> GraphBlock:
        """Return the union of `blocks`, field by field and without duplicates."""
        fields = list(zip(*blocks, strict=True))[: GraphBlock._fields.index("chains")]
        return GraphBlock(*(tuple(dict.fromkeys(chain.from_iterable(field))) for field in fields))


class SearchOptions(NamedTuple):
    """The clauses of `find`. `required` follows `with`, and `forbidden` follows `without`."""

    model: str | None = None
    order: WrittenNames | None = None
    required: GraphBlock = GraphBlock()
    forbidden: GraphBlock = GraphBlock()
    up_to_equivalence: bool = False


class WrittenTable(NamedTuple):
    """`(A, B) { 0 1: 1/4; … }`. Each row has one value for each variable, and none is repeated."""

    variables: tuple[str, ...]
    rows: tuple[tuple[tuple[str, ...], Expression], ...]


class WrittenMatrix(NamedTuple):
    """`covariance (A, B) { 2 1; 1 2 }`. `kind` may be "precision", and `variables` may be None."""

    kind: Literal["covariance", "precision"]
    variables: tuple[str, ...] | None
    rows: tuple[tuple[str, ...], ...]


class WrittenFactor(NamedTuple):
    """`P(B | A) { 1 | 0: 0.1; … }`. A row is the value, the parents' values and the entry."""

    variable: str
    parents: tuple[str, ...]
    rows: tuple[tuple[str, tuple[str, ...], Expression], ...]


class WrittenStep(NamedTuple):
    """One parsed proof step. `number`, `rule` and `sources` are optional in the text.

    A `chained` step follows an arrow, so it uses the step before it.
    """

    statement: Written
    number: int | None = None
    rule: str | None = None
    sources: tuple[int, ...] = ()
    chained: bool = False
    #: The case that the step opens, as (1, 2) for `Case 1.2:`.
    case: tuple[int, ...] | None = None
    #: The text from which `rule` and `sources` were read.
    reason: str = ""


class WrittenProof(NamedTuple):
    """`{ 1. S by premise; … }`."""

    steps: tuple[WrittenStep, ...]


class Flag(NamedTuple):
    """A `word` of an answer, as typed. `affirmed` is False after `not`."""

    word: str
    affirmed: bool = True


class Flags(NamedTuple):
    """`derivable`, `none`, `imap, not dmap`; also a lone symbol, and names without braces."""

    flags: tuple[Flag, ...]


class Braces(NamedTuple):
    """`{ … }` in an answer. The question decides whether it is a set, a list or a graph."""

    items: tuple[str | Braces | Written | GraphBlock | Expression, ...]

    @property
    def pair(self) -> Pair | None:
        """The `items`, if they are two names."""
        match self.items:
            case (str(first), str(second)):
                return first, second
        return None

    def to_graph_block(self, keyword: str) -> GraphBlock:
        """Return the union of `items`. Raises `InputError` unless all are nodes or links.

        A pair is the link that it is in a block that starts with `keyword`, such as `dag`.
        """
        blocks = []
        for item in self.items:
            pair = item.pair if isinstance(item, Braces) else None
            if isinstance(item, (str, GraphBlock)):
                blocks.append(GraphBlock((item,)) if isinstance(item, str) else item)
            elif pair and keyword != "graph" and isinstance(item, OrderedBraces):
                blocks.append(GraphBlock(pair, arcs=(pair,)))
            elif pair and keyword != "dag":
                blocks.append(GraphBlock(pair, edges=(pair,)))
            else:
                raise InputError("The answer must be a graph, such as { A -> B; C }.")
        return GraphBlock.union(blocks)


class OrderedBraces(Braces):
    """`items` in round or angled brackets, as the ends of an arc are."""

    __slots__ = ()


class EquationSystem(NamedTuple):
    """`a = 0 or b = 0, c = 1`. Each clause lists alternative equations by their two sides."""

    clauses: tuple[tuple[tuple[Expression, Expression], ...], ...]


class ProbabilityLabel(NamedTuple):
    """`P(event | given, do(do))` before the number in an answer."""

    event: Event
    given: Event | None
    do: Event | None


class NumberChain(NamedTuple):
    """`P(A = 1) = 9/35 ≈ 0.26` or `1/8 (0.125)`: several `numbers` for one probability.

    Each has a flag that says whether it is written as an approximation of an earlier one.
    """

    label: ProbabilityLabel | None
    numbers: tuple[tuple[Value, bool], ...]


# An integer, or a fraction of two numbers, is a Fraction. Other arithmetic is an Expression.
type Value = (
    Flags
    | Fraction
    | Expression
    | Braces
    | EquationSystem
    | NumberChain
    | WrittenProof
    | WrittenTable
    | WrittenMatrix
)

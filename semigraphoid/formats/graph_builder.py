"""Accumulates and validates the nodes and links of a graph file, with their line numbers."""

import re
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, pairwise
from unicodedata import normalize

from semigraphoid.core.errors import InputError, LimitError, find_intended_word, format_suggestion
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import Pair, fold_name, quote_name
from semigraphoid.document import InlineContent, join_names
from semigraphoid.graphs.attributes import (
    NODE_MARKS,
    GraphType,
    Position,
    parse_node_attribute,
    parse_node_attributes,
    parse_position,
)
from semigraphoid.graphs.kinds import DAG_KIND, GraphKind, infer_graph_kind
from semigraphoid.util.invisible_characters import remove_invisible_characters
from semigraphoid.util.topological_sort import CycleError, format_cycle
lazy from semigraphoid.graphs.model import Graph, build_graph
lazy from semigraphoid.graphs.separation.maximal_ancestral import find_almost_directed_cycle

MAX_LINK_COUNT = 2_000_000

CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f]")

_SEMANTIC_ATTRIBUTES = frozenset({*NODE_MARKS, "observed", "unobserved"})
OPERATOR_BY_ARROWHEADS = {
    (False, False): "--",
    (False, True): "->",
    (True, False): "<-",
    (True, True): "<->",
}
_OPERATORS = {
    operator: canonical_operator
    for canonical_operator, spellings in {
        "->": "-> --> → > directed",
        "<-": "<- <-- ← <",
        "--": "-- --- - – — − undirected",
        "<->": "<-> <--> ↔ bidirected bidirectional bi-directed",
    }.items()
    for operator in spellings.split()
}
_CIRCLE_OPERATOR = re.compile(r"[o@]-+[>o@-]?|[<-]?-+[o@]")
_UNKNOWN_OPERATOR = re.compile(
    r"(?i)\w *+(?:[-=.]*+[~<>|⊣←-⇿][-=~<>|]*+|-[*x](?= )) *+\w"
    r"|\w (?:causes|affects|influences|inhibits|activates|leads to|depends on) \w"
)
_LEADING_ARTICLE = re.compile(r"\AA (?=[a-z]++ \w{3})")
# Values of a link type that denote something other than an arc.
_OTHER_LINK_KIND = re.compile(
    r"(?i)both|back(?:ward)?|reversed?|from|none|absent|mutual|symmetric|latent"
    r"|(?:confound|correlat|covar)\w*"
)
_PLACEHOLDER_NAMES = frozenset(
    {"none", "(none)", "<none>", "null", "nan", "n/a", "n.a.", "#n/a", "<na>", "\\n", "no parent"}
    | {"no parents", "-", "--", "–", "—", "−", "∅", "{}", "[]", "?", "."}
)
_MAX_TITLE_LENGTH = 500
_ZERO = re.compile(r"(?i)[-+−]?(?:0+(?:[.,]0*)?|[.,]0+)(?:e[-+]?[0-9]+)?|false|no")


def is_link_operator(text: str) -> bool:
    """Return whether `text` is a link operator of any known tool, supported or not."""
    return text.lower() in _OPERATORS or _CIRCLE_OPERATOR.fullmatch(text) is not None


@lru_cache(maxsize=1024)
def find_intended_keyword(word: str, keywords: tuple[str, ...]) -> str | None:
    """Return the member of `keywords` that `word` misspells, or None."""
    return None if word in keywords else find_intended_word(word.lower(), keywords)


def is_other_link_kind(text: str) -> bool:
    """Return whether `text`, which is no operator, may say that a link is not an arc."""
    keyword = find_intended_keyword(text.lower(), ("directed", "undirected", "bidirected"))
    return keyword not in (None, "directed") or _OTHER_LINK_KIND.fullmatch(text) is not None


@dataclass
class GraphBuilder:
    """The nodes and links read so far, each mapped to its line number for error messages.

    `kind` is the kind that the file declares. If it is None, it is inferred from the links.
    """

    kind: GraphKind | None = None
    graph_type: GraphType | None = None
    nodes: dict[str, int | None] = field(default_factory=dict)
    latent: set[str] = field(default_factory=set)
    selected: set[str] = field(default_factory=set)
    exposure: set[str] = field(default_factory=set)
    outcome: set[str] = field(default_factory=set)
    deterministic: set[str] = field(default_factory=set)
    arcs: dict[Pair, int | None] = field(default_factory=dict)
    edges: dict[Pair, int | None] = field(default_factory=dict)
    bidirected: dict[Pair, int | None] = field(default_factory=dict)
    positions: dict[str, Position] = field(default_factory=dict)
    ignored_keys: dict[str, None] = field(default_factory=dict)

    def add_node(self, name: str, line: int | None) -> None:
        """Add the node `name`, first seen on `line`, unless it exists."""
        if name not in self.nodes:
            if not name or CONTROL_CHARACTER.search(name):
                raise InputError(f"{name[:40]!r} cannot be the name of a node.", line=line)
            self.nodes[name] = line

    @property
    def marks(self) -> dict[str, set[str]]:
        """The nodes that have each mark."""
        return {mark: getattr(self, mark) for mark in NODE_MARKS}

    def add_known_attributes(
        self, name: str, attributes: Mapping[str, str], line: int | None
    ) -> None:
        """As `add_attributes`, but record the key of a custom attribute in `ignored_keys`."""
        known_attributes = {}
        for key, value in attributes.items():
            if _is_custom_attribute(key, value):
                self.ignored_keys[key] = None
            else:
                known_attributes[key] = value
        self.add_attributes(name, known_attributes, line)

    def add_attributes(
        self, name: str, attributes: Mapping[str, str | None], line: int | None
    ) -> None:
        """Set the marks and the position of the node `name`. An unknown attribute is an error."""
        if position := parse_position(attributes):
            self.positions[name] = position
        try:
            for mark in parse_node_attributes(attributes):
                self.marks[mark].add(name)
        except InputError as error:
            raise InputError(f"{quote_name(name)}: {error.message}", line=line) from None

    def find_isolated_nodes(self) -> list[str]:
        """Return the nodes without links."""
        linked = set(chain.from_iterable(chain(self.arcs, self.edges, self.bidirected)))
        return [node for node in self.nodes if node not in linked]

    def describe_isolated_nodes(self) -> list[InlineContent]:
        """Return a message that lists the nodes without links, if there are any."""
        isolated = self.find_isolated_nodes()
        return [("Nodes without links: ", join_names(isolated), ".")] if isolated else []

    def require_node(self, name: str, description: str, line: int | None) -> None:
        """Raise `InputError` with `description` unless the node `name` exists."""
        if name not in self.nodes:
            hint = format_suggestion(name, self.nodes)
            raise InputError(f"{quote_name(name)} {description}.{hint}", line=line)

    def add_link(self, a: str, operator: str, b: str, line: int | None) -> None:
        """Add the nodes `a` and `b` and their link. `operator` may have any known spelling."""
        check_deadline()
        self.add_node(a, line)
        self.add_node(b, line)
        canonical_operator = _OPERATORS.get(operator.lower())
        if canonical_operator is None or a == b:
            raise InputError(
                f"{quote_name(a)} {operator} {quote_name(b)} {_describe_invalid_link(operator)}",
                line=line,
            )
        if canonical_operator == "->":
            self.arcs.setdefault((a, b), line)
        elif canonical_operator == "<-":
            self.arcs.setdefault((b, a), line)
        else:
            links = self.edges if canonical_operator == "--" else self.bidirected
            links.setdefault((min(a, b), max(a, b)), line)
        if len(self.arcs) + len(self.edges) + len(self.bidirected) > MAX_LINK_COUNT:
            raise LimitError(f"The graph has more than the limit of {MAX_LINK_COUNT:,} links.")

    def build_graph(self) -> Graph:
        """Return the graph. A cycle or an unsupported mix of links is an `InputError`."""
        self._reject_mixed_links()
        try:
            return build_graph(
                infer_graph_kind(self, self.kind),
                self.nodes,
                arcs=self.arcs,
                edges=self.edges,
                bidirected=self.bidirected,
                graph_type=self.graph_type,
                positions=self.positions,
                **self.marks,
            )
        except CycleError as error:
            raise create_cycle_error(error.cycle, self.arcs) from None

    def _reject_mixed_links(self) -> None:
        for (a, b), line in self.edges.items():
            if self.bidirected:
                message = "cannot share a graph with <-> links"
            elif self.graph_type and self.kind in (None, DAG_KIND):
                message = f"stands for selection bias in a {self.graph_type.upper()}: unsupported"
            elif (a, b) in self.arcs or (b, a) in self.arcs:
                message = "joins two nodes that an arc joins too"
            else:
                continue
            raise InputError(
                f"The undirected edge {quote_name(a)} -- {quote_name(b)} {message}.", line=line
            )


def is_ancestral(builder: GraphBuilder) -> bool:
    """Return whether no bidirected edge of `builder` joins a node to one of its ancestors."""
    return find_almost_directed_cycle(builder.build_graph().extension) is None


@lru_cache(maxsize=1024)
def _is_custom_attribute(key: str, value: str) -> bool:
    """Return whether `key=value` is custom data, which DOT and GraphML allow, and not a mark."""
    if key.lower() in _SEMANTIC_ATTRIBUTES:
        return False
    try:
        mark = parse_node_attribute(key, value)
    except InputError:
        # A misspelt mark is not custom, so that the graph builder reports it.
        is_flag = value.lower() in ("true", "yes")
        return not (is_flag and (key.lower() == "hidden" or format_suggestion(key, NODE_MARKS)))
    # A short spelling of a mark, such as `s`, is more likely to be data if its value is a number.
    return mark is not None and value.isdigit()


def create_cycle_error(cycle: Sequence[str], line_by_arc: Mapping[Pair, int | None]) -> InputError:
    """Return the error for the directed `cycle`, at the last line with one of its arcs."""
    lines = [line_by_arc[arc] for arc in pairwise([cycle[-1], *cycle])]
    start = max(range(len(cycle)), key=lambda index: lines[index] or 0)
    subject = "This line closes" if lines[start] else "The graph has"
    message = f"{subject} the cycle {format_cycle([*cycle[start:], *cycle[:start]], '->')}."
    if len(cycle) == 2:
        message += " If the direction is open, list the two nodes once, as an undirected edge."
    return InputError(message, line=lines[start])


def find_similar_names(names: Iterable[str]) -> Iterator[Pair]:
    """Yield each of `names` that nearly equals an earlier one, paired as (earlier, later).

    They differ only in spelling (`fold_name`), whitespace, invisible characters, character width
    or trailing punctuation.
    """
    name_by_key: dict[str, str] = {}
    for name in names:
        visible_name = remove_invisible_characters(name)
        key = fold_name("".join(normalize("NFKC", visible_name).split())).rstrip(".,:;")
        if (earlier_name := name_by_key.setdefault(key, name)) != name:
            yield earlier_name, name


def find_placeholder_name(names: Collection[str]) -> str | None:
    """Return the first of `names` that could stand for a missing end of a link, or None."""
    # Beside other numbers, 0 and -1 are identifiers.
    numbers = [name for name in ("0", "-1") if name in names]
    if len(numbers) == 1 and not any(name.isdecimal() for name in names if name != numbers[0]):
        return numbers[0]
    return next((name for name in names if name.casefold() in _PLACEHOLDER_NAMES), None)


def reject_link_as_title(text: str, nodes: Container[str], line: int) -> None:
    """Raise `InputError` if `text`, a supposed title, has an operator or one of `nodes`."""
    words = re.findall(r"[\w.'-]*\w'*", _LEADING_ARTICLE.sub("", text[:_MAX_TITLE_LENGTH]))
    phrases = (
        " ".join(words[start : start + count]) for start in range(len(words)) for count in (1, 2, 3)
    )
    has_node = any(phrase in nodes and not phrase.isdigit() for phrase in phrases)
    if has_node or _UNKNOWN_OPERATOR.search(text):
        raise InputError(
            "This line could be a title or a link of an unknown kind. Write a link with ->, <-, "
            "<-> or --, and start a title with #.",
            line=line,
        )


def is_zero(value: str) -> bool:
    """Return whether `value` is a spelling of zero or false."""
    return _ZERO.fullmatch(value) is not None


def reject_absent_link(attribute: str, value: str, line: int) -> None:
    """Raise `InputError` if `value`, the `attribute` of a link, is zero or false."""
    if is_zero(value):
        raise InputError(
            f"This link has the {attribute} {value}, which may mean that it is absent. Remove such "
            "rows, or add `as edges` to keep them as links.",
            line=line,
        )


def _describe_invalid_link(operator: str) -> str:
    if operator.lower() in _OPERATORS:
        return "joins a node to itself, which is a cycle."
    if is_link_operator(operator):
        return "has a circle mark, as in a PAG. Only ->, -- and <-> are supported."
    return "is no known kind of link. Only ->, -- and <-> are supported."

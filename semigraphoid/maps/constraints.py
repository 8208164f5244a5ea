"""The constraints of `find` on the links of a graph: `with`, `without` and `order`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from semigraphoid.core.errors import InputError, require_known_names
from semigraphoid.core.names import Names, Pair, quote_name
from semigraphoid.graphs.kinds import GraphKind
from semigraphoid.maps.links import BidirectedEdge, Links, iter_arcs, normalize_edge

type Link = tuple[str, Literal["->", "<-", "--", "<->"], str]


@dataclass(frozen=True)
class LinkConstraint:
    """Requires `link` to be `present` or absent. It is present if any of `orientations` is."""

    link: Link
    orientations: tuple[Pair, ...]
    present: bool

    @staticmethod
    def from_link(link: Link, present: bool, variables: Names, kind: GraphKind) -> LinkConstraint:
        """Validate the user's `link` against `variables` and `kind`, and return its constraint."""
        if isinstance(link, str) or len(link) != 3 or link[1] not in ("->", "<-", "--", "<->"):
            raise InputError(f'A link is a triple such as ("A", "->", "B"), not {link!r}.')
        a, arrow, b = link
        require_known_names((a, b), variables)
        if a == b:
            raise InputError(f"A link needs two different ends, but both are {quote_name(a)}.")
        if not kind.is_directed and arrow != "--":
            raise InputError(
                f"An undirected graph has no arcs: write {quote_name(a)} -- {quote_name(b)}."
            )
        if arrow == "<->" and not kind.has_bidirected_search:
            raise InputError("A constraint with `<->` needs `admg` in place of `dag`.")
        edge: list[Pair] = [BidirectedEdge(normalize_edge(a, b))] * kind.has_bidirected_search
        arc, reverse = (a, b), (b, a)
        links_by_arrow = {"->": [arc], "<-": [reverse], "--": [arc, reverse, *edge], "<->": edge}
        orientations = links_by_arrow[arrow]
        if not kind.is_directed:
            orientations = [normalize_edge(a, b)]
        return LinkConstraint((a, arrow, b), tuple(orientations), present)

    def is_satisfied_by(self, links: Links) -> bool:
        """Return whether the graph with `links` satisfies the constraint."""
        return links.isdisjoint(self.orientations) != self.present

    def to_json(self) -> dict[str, list[str]]:
        """Return the JSON form of the constraint."""
        return {"with" if self.present else "without": list(self.link)}


@dataclass(frozen=True)
class OrderConstraint:
    """Requires each arc between two of `names` to point forward. Other arcs are free."""

    names: tuple[str, ...]

    @staticmethod
    def from_names(names: Iterable[str], variables: Names, kind: GraphKind) -> OrderConstraint:
        """Validate `names` against `variables` and `kind`, and return their constraint."""
        names = (names,) if isinstance(names, str) else tuple(names)
        if not kind.is_directed:
            raise InputError("An order directs arcs, and an undirected graph has none.")
        require_known_names(names, variables)
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f"The order names {quote_name(repeated[0])} more than once.")
        return OrderConstraint(names)

    @cached_property
    def _index_by_name(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    def allows_arc(self, tail: str, head: str) -> bool:
        """Return whether the order permits the arc from `tail` to `head`."""
        return self._index_by_name.get(tail, -1) < self._index_by_name.get(head, len(self.names))

    def is_satisfied_by(self, links: Links) -> bool:
        """Return whether the graph with `links` satisfies the constraint."""
        return all(self.allows_arc(*arc) for arc in iter_arcs(links))

    def to_json(self) -> dict[str, list[str]]:
        """Return the JSON form of the constraint."""
        return {"order": list(self.names)}


type Constraint = LinkConstraint | OrderConstraint


class ConstraintSet:
    """Distinct constraints in the order given, with indexes for the searches."""

    def __init__(self, constraints: Iterable[Constraint] = ()) -> None:
        self._constraints = tuple(dict.fromkeys(constraints))
        link_constraints = [c for c in self if isinstance(c, LinkConstraint)]
        self.order = next((c for c in self if isinstance(c, OrderConstraint)), OrderConstraint(()))
        self.required_links = tuple(c for c in link_constraints if c.present)
        #: The required links that have only one orientation.
        self.required_arcs = tuple(
            c.orientations[0] for c in self.required_links if len(c.orientations) == 1
        )
        self._forbidden_links = frozenset(
            link for c in link_constraints if not c.present for link in c.orientations
        )

    def __iter__(self) -> Iterator[Constraint]:
        return iter(self._constraints)

    def __len__(self) -> int:
        return len(self._constraints)

    def allows_link(self, link: Pair) -> bool:
        """Return whether `link` is neither forbidden nor against the order."""
        return link not in self._forbidden_links and self.order.allows_arc(*link)

    def find_violated(self, links: Links) -> Constraint | None:
        """Return the first constraint that `links` violates, or None."""
        return next((c for c in self._constraints if not c.is_satisfied_by(links)), None)

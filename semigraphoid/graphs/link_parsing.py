"""Converts the links that are passed to a graph's constructor to pairs of names."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any
lazy import reprlib

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import Pair, sort_names

_UNORDERED_TYPES = (set, frozenset)


def parse_links(links: list[Any], directed: bool) -> list[Pair]:
    """Return `links` as pairs of names. If they are such pairs already, no Python loop runs."""
    link_types = set(map(type, links))
    are_tuples = link_types <= {tuple} and set(map(len, links)) <= {2}
    if are_tuples and set(map(type, chain.from_iterable(links))) <= {str}:
        return links
    # Each type is checked once, which is far quicker than a check of each link.
    if not any(issubclass(t, (str, Mapping, *_UNORDERED_TYPES)) for t in link_types):
        with suppress(TypeError, ValueError):
            pairs = links if are_tuples else [(a, b) for a, b in links]
            if all(map(_is_name_type, set(map(type, chain.from_iterable(pairs))))):
                return [(str(a), str(b)) for a, b in pairs]
            links = pairs
    return [_parse_link(link, directed) for link in links]


def _is_name_type(end_type: type) -> bool:
    """Return whether every value of `end_type` can stand for a name. A float may be NaN."""
    return issubclass(end_type, str) or not issubclass(end_type, (Collection, float, type(None)))


def _parse_link(link: Any, directed: bool) -> Pair:
    try:
        a, b = [] if isinstance(link, (str, Mapping)) else list(link)
    except TypeError, ValueError:
        raise InputError(f"A link is a pair of nodes, such as ('A', 'B'), not {link!r}.") from None
    # Two tuples are nodes of one kind, such as the coordinates of a grid.
    for end in () if isinstance(a, tuple) and isinstance(b, tuple) else (a, b):
        if isinstance(end, Collection) and not isinstance(end, str):
            raise InputError(
                f"Each end of a link is one name, but {reprlib.repr(link)} has a "
                f"{type(end).__name__}. For a dict of children, write "
                "[(a, b) for a in children for b in children[a]]."
            )
        if end is None or (isinstance(end, float) and end != end):
            raise InputError(f"The link {link!r} lacks an end. List an isolated node in `nodes`.")
    if not isinstance(link, _UNORDERED_TYPES):
        return str(a), str(b)
    first, second = sort_names((str(a), str(b)))
    if directed:
        raise InputError(f"A set gives an arc no direction. Write a tuple: {(first, second)}.")
    return first, second

"""The entries of a graph block that have no arrow: lists of nodes, and links written as pairs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeIs

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import Pair, quote_name
from semigraphoid.language.command import GraphBlock
from semigraphoid.notation.name_resolution import build_missing_comma_error
from semigraphoid.notation.related_names import is_consecutive, split_possible_list
from semigraphoid.notation.set_builder import Group, Term, flatten_terms
from semigraphoid.notation.syntax_tree import Words


class RoundGroup(Group):
    """A group in round brackets, whose order matters in a graph."""

    __slots__ = ()


class NodeList(NamedTuple):
    """The `terms` of an entry without arrows. `is_link_set` is True after `E =`."""

    terms: Sequence[Term]
    is_link_set: bool = False


class _Tuple(NamedTuple):
    """Two or more `words` that are written together, and may stand for a link."""

    words: Words
    is_bracketed: bool
    is_ordered: bool = False
    #: Whether it is one of several members of a set, or follows `E =`.
    is_member: bool = False


def extract_literal_names(terms: Iterable[Term]) -> tuple[str, ...]:
    """Return the names in `terms`, independently of the notation settings."""
    words = flatten_terms(terms)
    for word in words:
        if word.spaced:
            raise build_missing_comma_error(word)
    return tuple([word.name for word in words])


def build_node_block(terms: Sequence[Term]) -> GraphBlock:
    """Return the nodes in `terms`. As in dagitty, spaces separate nodes if no comma does."""
    items = terms[0].items if len(terms) == 1 and _is_bracketed(terms[0]) else terms
    words = flatten_terms(items)
    for word in words:
        if word.name.endswith("(latent)") and word.spelling:
            message = "An attribute goes in square brackets, as in `U [latent]`."
            raise word.build_error(message)
    nodes = extract_literal_names(items) if len(items) > 1 else tuple([word.name for word in words])
    return GraphBlock(nodes, quoted_nodes=tuple([word.name for word in words if not word.spelling]))


def resolve_node_lists(entries: Sequence[GraphBlock | NodeList], keyword: str) -> GraphBlock:
    """Return the union of `entries`, in a block that starts with `keyword`, such as `dag`.

    Other entries can make an entry an error, but never change its meaning, so the graph editor
    can read each entry alone.
    """
    blocks: list[GraphBlock] = []
    pairs: list[_Tuple] = []
    node_tuples: list[_Tuple] = []
    for entry in entries:
        if isinstance(entry, GraphBlock):
            blocks.append(entry)
            continue
        block = build_node_block(entry.terms)
        arcs: list[Pair] = []
        edges: list[Pair] = []
        for item in _iter_tuples(entry.terms, entry.is_link_set):
            is_directed = item.is_ordered and keyword != "graph"
            if len(item.words) == 2 and item.is_bracketed and (is_directed or keyword != "dag"):
                pairs.append(item)
                (arcs if is_directed else edges).append((item.words[0].name, item.words[1].name))
            elif item.is_member or item.is_ordered or entry.is_link_set:
                raise _build_tuple_error(item, keyword)
            else:
                node_tuples.append(item)
        blocks.append(block._replace(arcs=tuple(arcs), edges=tuple(edges)))
    has_arrows = any(
        isinstance(entry, GraphBlock) and (entry.arcs or entry.edges or entry.bidirected)
        for entry in entries
    )
    if ambiguous_tuple := _find_ambiguous_tuple(node_tuples, pairs, has_arrows):
        raise _build_tuple_error(ambiguous_tuple, keyword)
    if not (has_arrows or pairs):
        for item in node_tuples:
            _reject_joined_nodes(item.words, keyword)
    return GraphBlock.union(blocks)


def _reject_joined_nodes(words: Words, keyword: str) -> None:
    """Raise `InputError` if the list `words` could be links without signs, as in AB, BC, CD."""
    parts_by_word = {
        w: parts for w in words if w.spelling and (parts := split_possible_list(w.name))
    }
    counts = Counter(part for parts in parts_by_word.values() for part in set(parts))
    other_names = {word.name for word in words if word not in parts_by_word}
    if max(counts.values(), default=0) < 2 or any(len(name) > 1 for name in other_names):
        return
    # Acronyms share letters by chance, as in SBP, DBP or WA, NT, SA.
    are_adjacent_links = all(
        len(parts) == len(set(parts)) == 2 and any(counts[part] > 1 for part in parts)
        for parts in parts_by_word.values()
    )
    if not (are_adjacent_links or is_consecutive(counts)):
        return
    word, parts = next(iter(parts_by_word.items()))
    link = _format_link(parts, keyword)
    raise word.build_error(
        f"{word.name} has two readings: one node, or a link. Write `{link}` for a link. For nodes "
        "without links, put semicolons between them."
    )


def _format_link(names: Sequence[str], keyword: str) -> str:
    """Return the link of the first two `names`, in a block that starts with `keyword`."""
    return f"{names[0]} {'--' if keyword == 'graph' else '->'} {names[1]}"


def _is_bracketed(term: Term) -> TypeIs[Group]:
    return isinstance(term, Group) and bool(term.bracket)


def _is_flat(group: Group) -> bool:
    return not any(map(_is_bracketed, group.items))


def _iter_tuples(terms: Sequence[Term], is_link_set: bool) -> Iterator[_Tuple]:
    """Yield the innermost groups of `terms`, or `terms` itself if it has no brackets."""
    groups = [term for term in terms if _is_bracketed(term)]
    if not groups:
        words = flatten_terms(terms)
        # A range such as x_1, …, x_9 is never a link.
        if len(words) == len(terms) > 1 or any(word.spaced for word in words) or is_link_set:
            yield _Tuple(words, is_bracketed=False)
    if len(groups) == 2 and all(map(_is_bracketed, groups[1].items)) and _is_flat(groups[0]):
        # In the pair (V, E), the first set holds the nodes.
        groups, is_link_set = groups[1:] if groups[1].items else [], True
    for group in groups:
        is_ordered = isinstance(group, RoundGroup) or group.bracket == "<"
        words = flatten_terms(group.items)
        if _is_flat(group):
            if len(words) > 1:
                yield _Tuple(words, True, is_ordered, is_link_set or len(groups) > 1)
        elif is_ordered and words and not all(map(_is_bracketed, group.items)):
            raise words[0].build_error("A pair holds two nodes. For several, write A -> {B, C}.")
        else:
            yield from _iter_tuples(group.items, is_link_set)


def _find_ambiguous_tuple(
    node_tuples: Sequence[_Tuple], pairs: Sequence[_Tuple], has_arrows: bool
) -> _Tuple | None:
    """Return one of `node_tuples` that may be links, or one of `pairs` that may be two nodes."""
    # Whoever declares nodes lists each once.
    counts = Counter(name for item in node_tuples for name in {word.name for word in item.words})
    linked_nodes = [word.name for item in pairs for word in item.words]
    for item in node_tuples:
        is_plain_list = not item.is_bracketed and not item.words[-1].spaced
        if any(counts[word.name] > 1 for word in item.words):
            return item
        if len(node_tuples) > 1 and not (has_arrows or pairs or is_plain_list):
            return item
        if item.is_bracketed and not all(map(counts.__contains__, linked_nodes)):
            return item
    if has_arrows and len(set(linked_nodes)) == len(linked_nodes):
        return next((item for item in pairs if not (item.is_ordered or item.is_member)), None)
    return None


def _build_tuple_error(item: _Tuple, keyword: str) -> InputError:
    names = [quote_name(word.name) for word in item.words[:3]] + ["…"] * (len(item.words) > 3)
    if len(names) == 1:
        return item.words[0].build_error("A link is a pair in brackets: E = {(A, B), (B, C)}.")
    link = _format_link(names, keyword)
    is_clique = len(names) > 2 and keyword == "graph"
    cliques = " Cliques are written `graph U = φ(A, B, C) φ(C, D)`." * is_clique
    return item.words[0].build_error(
        f"The list {', '.join(names)} has two readings here: nodes with links between them, or "
        f"without. Write `{link}` for a link, or `{'; '.join(names)}` for nodes.{cliques}"
    )

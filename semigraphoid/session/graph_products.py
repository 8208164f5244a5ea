"""Reads the graph of a factorisation, such as P(A) P(B | A) or φ(A, B) φ(B, C)."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import Pair, fold_name, quote_name, to_quoted_literal
from semigraphoid.language.chains import MAX_LINK_COUNT
from semigraphoid.language.command import GraphBlock
from semigraphoid.notation.name_resolution import NameResolver
from semigraphoid.notation.related_names import is_consecutive, split_possible_list
from semigraphoid.notation.syntax_tree import Factor, Word


def build_directed_block(factors: Sequence[Factor], resolver: NameResolver) -> GraphBlock:
    """Return the graph with an arc from each condition of a factor to its variable."""
    heads: dict[str, Word] = {}
    conditions: list[tuple[Word, str]] = []
    for factor in factors:
        words = resolver.split_words(factor.head)
        if factor.is_potential:
            raise InputError(
                "A potential gives no directions. Use `graph`, or factors such as P(B | A)."
            )
        if len(words) != 1:
            raise InputError(
                "Each factor of a DAG has one variable before the bar. P(A, B) has two readings: "
                "write P(A) P(B | A) or P(B) P(A | B)."
            )
        if (name := words[0].name) in heads:
            raise words[0].build_error(f"{quote_name(name)} stands before the bar in two factors.")
        heads[name] = words[0]
        conditions += ((parent, name) for parent in resolver.split_words(factor.given))
    for parent, _ in conditions:
        if parent.name not in heads:
            if (parts := _split_word(parent, resolver)) and heads.keys() >= set(parts):
                raise _build_joined_error(parent, parts)
            name = quote_name(parent.name)
            raise parent.build_error(
                f"{name} is a condition, but has no factor of its own, such as P({name})."
            )
    if all(len(factor.given) < 2 for factor in factors):
        _reject_joined_heads(list(heads.values()), resolver)
    arcs = tuple(dict.fromkeys((parent.name, child) for parent, child in conditions))
    return _build_node_block(list(heads.values()))._replace(arcs=arcs)


def _reject_joined_heads(heads: Sequence[Word], resolver: NameResolver) -> None:
    """Raise `InputError` for AB in P(AB) P(C | AB), but not for an acronym such as BP."""
    parts_by_word = {word: _split_word(word, resolver) or (word.name,) for word in heads}
    names = [name for parts in parts_by_word.values() for name in parts]
    # A list before the bar has no variable that another factor has there.
    if len(set(names)) < len(names) or any(map(_is_word, names)):
        return
    if not (is_consecutive(names) or all(map(_is_ascending_series, parts_by_word.values()))):
        return
    for word, parts in parts_by_word.items():
        if len(parts) > 1:
            factors = f"P({parts[0]}) P({parts[1]} | {parts[0]})"
            raise _build_joined_error(word, parts, f"give each node a factor, as in {factors}")


def _is_ascending_series(names: Sequence[str]) -> bool:
    return is_consecutive(names) and list(names) == sorted(set(names))


def _is_word(name: str) -> bool:
    """Return whether `name` starts with several letters, other than the name of a Greek letter."""
    match = re.match(r"[^\W\d_]+", name)
    return match is not None and len(fold_name(match[0])) > 1


def build_undirected_block(factors: Sequence[Factor], resolver: NameResolver) -> GraphBlock:
    """Return the graph that joins the variables of each factor."""
    scopes = [resolver.split_words(factor.head + factor.given) for factor in factors]
    if sum(len(scope) * (len(scope) - 1) // 2 for scope in scopes) > MAX_LINK_COUNT:
        raise InputError(f"A product may stand for {MAX_LINK_COUNT:,} links at most.")
    _reject_joined_names(factors, resolver)
    edges: dict[frozenset[str], Pair] = {}
    for scope in scopes:
        for pair in combinations(dict.fromkeys(word.name for word in scope), 2):
            edges.setdefault(frozenset(pair), pair)
    block = _build_node_block([word for scope in scopes for word in scope])
    return block._replace(edges=tuple(edges.values()))


def _reject_joined_names(factors: Sequence[Factor], resolver: NameResolver) -> None:
    """Raise `InputError` for a name that could be a list without commas, as in φ(AB) φ(BC)."""
    sides = [side for factor in factors for side in (factor.head, factor.given)]
    names = {word.name for side in sides for word in side}
    listed_names = {word.name for side in sides if len(side) > 1 for word in side}
    linked_names = listed_names.union(w.name for f in factors if f.given for w in f.head + f.given)
    words = {word.name: word for side in sides for word in side if word.spelling}
    parts_by_name = {
        name: parts
        for name, word in words.items()
        if name not in listed_names and (parts := _split_word(word, resolver))
    }
    plain_names = names - parts_by_name.keys()
    # Beside Age, or in φ(BP) φ(HR, CO), a name of several letters is expected.
    has_word = any(map(_is_word, plain_names))
    counts = Counter(chain(plain_names, *map(set, parts_by_name.values())))
    is_series = bool(parts_by_name) and is_consecutive(counts)
    for name, parts in parts_by_name.items():
        if names.issuperset(parts):
            is_list = True
        elif has_word:
            is_list = False
        elif name in linked_names:
            is_list = not name.islower() and not names.isdisjoint(parts)
        else:
            # If other factors have commas, one shared letter of three is no evidence.
            new_part_count = sum(counts[part] == 1 for part in parts)
            is_shared = new_part_count < (2 if listed_names else len(parts))
            is_list = is_shared or is_series or _is_ascending_series(parts)
        if is_list:
            raise _build_joined_error(words[name], parts)


def _split_word(word: Word, resolver: NameResolver) -> tuple[str, ...]:
    """Return the names that `word` could list, or () if it is quoted, known or a plain name."""
    if resolver.notation.letters or not word.spelling or word.name in resolver.known:
        return ()
    return split_possible_list(word.name)


def _build_joined_error(word: Word, parts: Sequence[str], advice: str = "") -> InputError:
    """Return the error for `word`. `advice` says how to write `parts`, by default with commas."""
    alternative = ", or say `notation letters` first" if "".join(parts) == word.name else ""
    advice = advice or f"write commas{alternative}"
    return word.build_error(
        f"{word.name} has two readings: one node, or the nodes {', '.join(parts)}. For the first, "
        f"write {to_quoted_literal(word.name)} in quotes; for the second, {advice}."
    )


def _build_node_block(words: Sequence[Word]) -> GraphBlock:
    nodes = tuple(dict.fromkeys(word.name for word in words))
    return GraphBlock(nodes, quoted_nodes=tuple(word.name for word in words if not word.spelling))

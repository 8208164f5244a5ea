"""Reads the XDSL files of GeNIe and SMILE. Nodes and states are named by their identifiers."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise, product
from math import prod
from xml.etree.ElementTree import Element

from semigraphoid.core.errors import InputError
from semigraphoid.core.limits import check_deadline
from semigraphoid.document import InlineContent, join_names
from semigraphoid.formats.graph_builder import find_intended_keyword
from semigraphoid.formats.networks.bif_numbers import Probabilities
from semigraphoid.formats.networks.flat_tables import (
    FlatTableBuilder,
    NameTuple,
    describe_unsupported_node,
)
from semigraphoid.formats.read_result import ReadResult
from semigraphoid.formats.xml_document import XmlDocument

type _Builder = FlatTableBuilder[Element]

_NODE_TAGS = ("cpt", "deterministic", "noisymax")
_CHILD_TAGS = ("state", "parents", "probabilities", "resultingstates", "strengths", "parameters")
_AGRUM_APPLICATION = re.compile(r"aGrUM ([0-9]{1,9})\.([0-9]{1,9})")
# Up to this version, aGrUM is known to write tables in which the first parent varies fastest.
_LAST_VERIFIED_AGRUM_VERSION = (3, 3)


def read_xdsl(text: str, *, allow_ambiguity: bool = False) -> ReadResult:
    """Return the network of `text`, with deterministic and noisy-max nodes expanded to tables."""
    document = XmlDocument(text, "smile")
    nodes = [node for section in document.root.findall("nodes") for node in section]
    for node in document.root.findall("dynamic/*"):
        message = describe_unsupported_node(node.get("id", ""), f"dynamic {node.tag}")
        raise document.create_error(message, node)
    builder = FlatTableBuilder(document.get_line, allow_ambiguity=allow_ambiguity)
    for node in nodes:
        _validate_node(document, node)
        states = tuple([state.get("id", "") for state in node.findall("state")])
        builder.add_variable(node.get("id", ""), states, node)
    has_reversed_parents = _has_reversed_parents(document, nodes)
    for node in nodes:
        name, parents = node.attrib["id"], tuple(_split_text(node, "parents"))
        if node.tag == "cpt":
            parents = parents[::-1] if has_reversed_parents else parents
            builder.add_table(name, parents, _split_text(node, "probabilities"), node)
            continue
        expand = _expand_noisy_max if node.tag == "noisymax" else _expand_deterministic
        try:
            builder.add_generated_table(name, parents, expand(builder, node, parents), node)
        except InputError as error:
            raise document.create_error(error.message, node) from None
    messages: list[InlineContent] = []
    if has_reversed_parents:
        messages.append("pyAgrum wrote this file, so each table's first parent changes fastest.")
    if names := [node.attrib["id"] for node in nodes if node.tag == "noisymax"]:
        messages.append(("Noisy-max nodes were expanded to tables: ", join_names(names), "."))
    return builder.build_result(messages)


def _has_reversed_parents(document: XmlDocument, nodes: Sequence[Element]) -> bool:
    """Return whether aGrUM wrote `document`, and the order of parents affects one of `nodes`."""
    extension = document.root.find("extensions/genie")
    match = None if extension is None else _AGRUM_APPLICATION.match(extension.get("app", ""))
    if not match or all(len(_split_text(node, "parents")) < 2 for node in nodes):
        return False
    if (int(match[1]), int(match[2])) > _LAST_VERIFIED_AGRUM_VERSION:
        raise InputError(
            f"{match[0]} wrote this file. Earlier versions reverse the order of parents in XDSL, "
            "and this one may too. Save the network from pyAgrum as .bif, .bifxml or .net."
        )
    return True


def _validate_node(document: XmlDocument, node: Element) -> None:
    name = node.get("id", "")
    if node.tag not in _NODE_TAGS or node.get("dynamic"):
        node_type = f"dynamic {node.tag}" if node.get("dynamic") else node.tag
        raise document.create_error(describe_unsupported_node(name, node_type), node)
    for child in node:
        if child.tag not in _CHILD_TAGS and (tag := find_intended_keyword(child.tag, _CHILD_TAGS)):
            message = f"<{child.tag}> is not an element of XDSL. Did you mean <{tag}>?"
            raise document.create_error(message, child)


def _split_text(node: Element, tag: str) -> list[str]:
    return " ".join(text for child in node.findall(tag) for text in child.itertext()).split()


def _expand_deterministic(
    builder: _Builder, node: Element, parents: NameTuple
) -> Iterator[Probabilities]:
    name, results = node.attrib["id"], _split_text(node, "resultingstates")
    states, row_count = builder.states[name], builder.count_rows(name, parents, node)
    if len(results) != row_count or not set(results) <= set(states):
        raise InputError(f"<resultingstates> must list {row_count:,} states of {name}.")
    for result in results:
        yield tuple(float(state == result) for state in states)


def _expand_noisy_max(
    builder: _Builder, node: Element, parents: NameTuple
) -> Iterator[Probabilities]:
    """Yield the distribution of the strongest of independent effects: each parent's and a leak.

    The node's states run from strongest to absent. `strengths` permutes each parent's states
    likewise, and `parameters` has the effect of each in that order, followed by the leak.
    """
    name, sizes = node.attrib["id"], [len(builder.states[parent]) for parent in parents]
    cells, strengths = _split_text(node, "parameters"), _split_text(node, "strengths")
    cell_count = (sum(sizes) + 1) * len(builder.states[name])
    if len(cells) != cell_count or len(strengths) != sum(sizes):
        raise InputError(
            f"The noisy-max {name} needs {sum(sizes)} strengths and {cell_count} parameters."
        )
    effects = builder.parse_rows(name, cells, node)
    if not all(effects):
        raise InputError(f"The noisy-max {name} has a parameter that is not a number.")
    tails = [_compute_tail_probabilities(effect) for effect in effects]
    pairs = zip(strengths, tails, strict=False)
    tails_by_parent = []
    for parent, size in zip(parents, sizes, strict=True):
        tail_by_index = dict(islice(pairs, size))
        indices = list(map(str, range(size)))
        if set(tail_by_index) != set(indices) or list(tail_by_index.values())[-1][-2] != 1:
            raise InputError(
                f"In the noisy-max {name}, the strengths of {parent} must list each state index "
                "once, and the last must have no effect."
            )
        tails_by_parent.append([tail_by_index[index] for index in indices])
    for selected_tails in product(*tails_by_parent, tails[-1:]):
        check_deadline()
        joint_tail = map(prod, zip(*selected_tails, strict=True))
        yield tuple(upper - lower for upper, lower in pairwise(joint_tail))


def _compute_tail_probabilities(row: Sequence[float]) -> list[float]:
    """Return P(state index ≥ i) for i from 0 to the length of `row`, normalized to start at 1."""
    sums = list(accumulate(reversed(row), initial=0.0))
    return [partial_sum / sums[-1] for partial_sum in reversed(sums)]

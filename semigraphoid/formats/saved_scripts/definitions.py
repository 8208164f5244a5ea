"""Generates the script commands that define a model."""

import json
from collections.abc import Collection, Iterable, Mapping
from itertools import chain

from semigraphoid.core.errors import InputError
from semigraphoid.core.event import And, Comparison, Equals, Event, Not, fold_event
from semigraphoid.core.names import quote_name, to_quoted_literal
from semigraphoid.distributions.model.conditioned_network import ConditionedNetwork
from semigraphoid.distributions.model.distribution import Distribution
from semigraphoid.distributions.model.gaussian import Gaussian
from semigraphoid.distributions.model.network import Network
from semigraphoid.document import iter_links
from semigraphoid.document.text import TextWriter
from semigraphoid.formats.saved_scripts.embedding import encode_network
from semigraphoid.formats.saved_scripts.quoting import quote_definition, quote_model_names
from semigraphoid.formats.saved_scripts.versions import SCRIPT_HEADER
from semigraphoid.graphs.model import Graph


def join_script(commands: Iterable[str]) -> str:
    """Return a script with the format version header, followed by `commands`."""
    return quote_model_names("\n".join([SCRIPT_HEADER, *commands, ""]))


def format_definition(name: str, model: object) -> str:
    """Return self-contained commands that define the graph or distribution `model` as `name`."""
    if isinstance(model, ConditionedNetwork):
        condition = _format_event(model.event, model.states)
        selection = f"let {to_quoted_literal(name)} = {to_quoted_literal(name)} given {condition}"
        return f"{format_definition(name, model.network)}\n{selection}"
    if isinstance(model, (Network, Gaussian)) and not model.exact:
        return format_restore(name, encode_network(model))
    if isinstance(model, Distribution):
        return quote_definition(model.format_definition(name))
    if not isinstance(model, Graph):
        raise InputError(
            f"{quote_name(name)} is no graph or distribution, so it has no definition."
        )
    return quote_definition(f"{model.kind.keyword} {quote_name(name)} {_format_graph_block(model)}")


def format_restore(name: str, record: Mapping[str, object]) -> str:
    """Return the `restore` command that defines `name` from `record`."""
    return f"restore {quote_name(name)} {json.dumps(record)}"


def _format_graph_block(graph: Graph) -> str:
    block = TextWriter().format_graph(graph, with_positions=True)
    # The order of first mention is the order of the nodes, which breaks ties in many answers.
    linked = tuple(dict.fromkeys(chain.from_iterable(ends for ends, _ in iter_links(graph))))
    if linked == graph.nodes[: len(linked)]:
        return block
    return "{" + "".join(f" {quote_name(node)};" for node in graph.nodes) + "\n " + block[1:]


def _format_comparison(comparison: Comparison, states: Mapping[str, Collection[str]]) -> str:
    left, operator, right = comparison.left, comparison.operator, comparison.right
    is_between_variables = right in states and right not in states.get(left, [right])
    is_difference = left.startswith("(") and right == "0"
    if operator not in "=≠" or is_difference or (is_between_variables and operator == "="):
        return str(comparison)
    # A difference makes `A = B` a comparison, even if B is also a value of A.
    return f"({left}) - ({right}) {operator} 0"


def _format_event(event: Event, states: Mapping[str, Collection[str]]) -> str:
    def format_node(node: Event, operands: list[str]) -> str:
        if isinstance(node, Equals):
            return f"{to_quoted_literal(node.variable)} = {to_quoted_literal(str(node.value))}"
        if isinstance(node, Comparison):
            return _format_comparison(node, states)
        if isinstance(node, Not):
            return f"not {operands[0]}"
        if operands:
            return "(" + (" and " if isinstance(node, And) else " or ").join(operands) + ")"
        # A variable with the same spelling would hide the constant.
        constant = "true" if isinstance(node, And) else "false"
        spellings = (constant, constant.title(), constant.upper())
        return next((word for word in spellings if word not in states), constant.swapcase())

    return fold_event(event, format_node)

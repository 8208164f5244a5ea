"""Writes a discrete network as BIF or XMLBIF."""

import re
from collections.abc import Iterable
from itertools import chain, product

from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.distributions.discrete.factor import Factor
from semigraphoid.distributions.model.network import Network
from semigraphoid.document import InlineContent, join_names
from semigraphoid.formats.networks.bif_numbers import format_probabilities
from semigraphoid.formats.serializers.serialization import (
    Serialization,
    format_block,
    require_printable,
)
from semigraphoid.formats.xml_document import XML_DECLARATION, escape_xml

_MAX_MISSING_ROW_COUNT = 2_000_000
_BIF_KEYWORDS = (
    "network",
    "variable",
    "probability",
    "property",
    "type",
    "discrete",
    "table",
    "default",
)
_BIF_NAME = re.compile(r"[0-9]*[A-Za-z_][A-Za-z0-9_.%-]*")


def serialize_bif(network: Network) -> Serialization:
    """Return `network` as BIF, with full-precision numbers."""
    _, messages = _validate_network(network, "BIF")
    labels = [state for states in network.states.values() for state in states]
    blocks = [format_block("network unknown", [])]
    for variable, states in network.states.items():
        declaration = f"type discrete [ {len(states)} ] {{ {_format_bif_states(states)} }};"
        blocks.append(format_block(f"variable {_quote_bif_name(variable)}", [declaration]))
    # pyAgrum refuses an empty block, which a variable without arcs can do without.
    linked = network.graph.adjacent
    blocks += (_format_bif_table(f) for f in network.factors if f.rows or linked[f.variable])
    if incomplete_variables := network.list_incomplete_variables():
        effect = " lack rows. Other tools will read zeros there; fit with a prior to fill them."
        messages.append(("The tables of ", join_names(incomplete_variables), effect))
    quoted_names = [name for name in network.variables if _quote_bif_name(name) != name]
    quoted_names += (state for state in labels if _format_bif_states([state]) != state)
    if quoted_names:
        names = join_names(dict.fromkeys(quoted_names))
        messages.append(("Names such as ", names, " need quotes, which pyAgrum does not read."))
    return Serialization("".join(blocks), tuple(messages))


def serialize_xmlbif(network: Network) -> Serialization:
    """Return `network` as XMLBIF 0.3, with full-precision numbers and NaN for a missing row."""
    names, messages = _validate_network(network, "XMLBIF")
    if padded_name := next((name for name in names if name != name.strip()), None):
        raise InputError(f"XMLBIF cannot hold the name {padded_name!r}: it has outer spaces.")
    if sum(f.count_missing_rows(network.states) for f in network.factors) > _MAX_MISSING_ROW_COUNT:
        raise LimitError(
            f"XMLBIF lists every row, and more than the limit of {_MAX_MISSING_ROW_COUNT:,} are "
            "missing. Save the network as .bif."
        )
    lines = [XML_DECLARATION, '<BIF VERSION="0.3">', "<NETWORK>", "<NAME>unknown</NAME>"]
    for variable, states in network.states.items():
        lines += ['<VARIABLE TYPE="nature">', *_format_elements("NAME", [variable])]
        lines += [*_format_elements("OUTCOME", states), "</VARIABLE>"]
    for factor in network.factors:
        lines += ["<DEFINITION>", *_format_elements("FOR", [factor.variable])]
        lines += [*_format_elements("GIVEN", factor.parents), "  <TABLE>"]
        for key in product(*(network.states[parent] for parent in factor.parents)):
            cells = _format_row(factor, key) if key in factor.rows else []
            lines.append("    " + " ".join(cells or ["NaN"] * len(factor.states)))
        lines += ["  </TABLE>", "</DEFINITION>"]
    if incomplete_variables := network.list_incomplete_variables():
        effect = " lack rows. They are written as NaN; fit with a prior to fill them."
        messages.append(("The tables of ", join_names(incomplete_variables), effect))
    return Serialization("\n".join([*lines, "</NETWORK>", "</BIF>", ""]), tuple(messages))


NETWORK_SERIALIZERS = frozendict(bif=serialize_bif, xmlbif=serialize_xmlbif)


def _validate_network(network: Network, format: str) -> tuple[list[str], list[InlineContent]]:
    """Return the names of all variables and states, and messages, if `format` can hold them."""
    if network.symbolic:
        raise InputError(
            f"{format} holds only numbers, and this network has symbols. Save it as .sg."
        )
    names = [*network.variables, *chain.from_iterable(network.states.values())]
    require_printable(names, format)
    message = f"{format} holds decimals, so the network will load with rounded numbers."
    return names, [message] if network.exact else []


def _format_elements(tag: str, texts: Iterable[str]) -> list[str]:
    return [f"  <{tag}>{escape_xml(text)}</{tag}>" for text in texts]


def _format_row(factor: Factor, key: tuple[str, ...]) -> list[str]:
    try:
        return format_probabilities(tuple(map(float, factor.rows[key])))
    except InputError as error:
        message = f"{factor.format_row_name(key)} would not load back, since {error.message}"
        raise InputError(f"{message} Save the network as .sg.") from None


def _format_bif_table(factor: Factor) -> str:
    parents = " | " + ", ".join(map(_quote_bif_name, factor.parents)) if factor.parents else ""
    lines = []
    for values in factor.rows:
        label = f"({_format_bif_states(values)})" if values else "table"
        lines.append(f"{label} {', '.join(_format_row(factor, values))};")
    return format_block(f"probability ( {_quote_bif_name(factor.variable)}{parents} )", lines)


def _format_bif_states(states: Iterable[str]) -> str:
    return ", ".join(s if s.isascii() and s.isdigit() else _quote_bif_name(s) for s in states)


def _quote_bif_name(name: str) -> str:
    if _BIF_NAME.fullmatch(name) and name not in _BIF_KEYWORDS:
        return name
    return '"' + re.sub(r'["\\]', r"\\\g<0>", name) + '"'

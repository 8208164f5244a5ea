"""Reads XMLBIF 0.3, as JavaBayes, Weka, AIspace, pgmpy and pyAgrum write it."""

from xml.etree.ElementTree import Element

from semigraphoid.formats.networks.bif_numbers import split_numbers
from semigraphoid.formats.networks.flat_tables import FlatTableBuilder, describe_unsupported_node
from semigraphoid.formats.read_result import ReadResult
from semigraphoid.formats.xml_document import XmlDocument

_CHANCE_TYPES = ("nature", "chance", "discrete")
_CHILD_TAGS = {
    "NETWORK": {"NAME", "PROPERTY", "VARIABLE", "DEFINITION", "PROBABILITY"},
    "VARIABLE": {"NAME", "PROPERTY", "OUTCOME", "VALUE", "TYPE", "OBS", "OBSERVED"},
    "DEFINITION": {"FOR", "GIVEN", "TABLE", "PROPERTY"},
    "PROBABILITY": {"FOR", "GIVEN", "TABLE", "PROPERTY"},
}


def read_xmlbif(text: str, *, allow_ambiguity: bool = False) -> ReadResult:
    """Return the network of `text`."""
    document = XmlDocument(text, "BIF")
    network = _get_network(document)
    builder = FlatTableBuilder(document.get_line, allow_ambiguity=allow_ambiguity)
    for variable in network.findall("VARIABLE"):
        name = _get_single_text(document, variable, "NAME")
        node_type = variable.get("TYPE") or variable.get("type") or variable.findtext("TYPE")
        if node_type and node_type.strip().lower() not in _CHANCE_TYPES:
            raise document.create_error(describe_unsupported_node(name, node_type), variable)
        states = _get_texts(variable, "OUTCOME") or _get_texts(variable, "VALUE")
        builder.add_variable(name, states, variable)
    tables = network.findall("PROBABILITY")
    if tables and document.root.get("VERSION") != "0.3":
        raise document.create_error(
            "<PROBABILITY> is from XMLBIF before version 0.3, whose tables may have another "
            "order. Export the network as XMLBIF 0.3 or as BIF.",
            tables[0],
        )
    for table in tables + network.findall("DEFINITION"):
        name = _get_single_text(document, table, "FOR")
        cells = split_numbers(
            " ".join(text for child in table.findall("TABLE") for text in child.itertext())
        )
        builder.add_table(name, _get_texts(table, "GIVEN"), cells, table)
    has_observations = any(network.findall(f"VARIABLE/{tag}") for tag in ("OBS", "OBSERVED"))
    return builder.build_result(
        ["Observed values in <OBS> or <OBSERVED> were ignored."] * has_observations
    )


def _get_network(document: XmlDocument) -> Element:
    """Return the only `NETWORK`, with tags in upper case. An unknown element is an error."""
    elements = list(document.root.iter())
    if not all(tag.isupper() and "}" not in tag for tag in {element.tag for element in elements}):
        for element in elements:
            element.tag = element.tag.rpartition("}")[2].upper()
    networks = document.root.findall("NETWORK")
    if len(networks) != 1:
        message = f"Expected one <NETWORK>, but found {len(networks)}."
        raise document.create_error(message, document.root)
    for parent in (networks[0], *networks[0]):
        for child in parent if parent.tag in _CHILD_TAGS else ():
            if child.tag not in _CHILD_TAGS[parent.tag]:
                message = f"<{child.tag}> is not an element of <{parent.tag}> in XMLBIF 0.3."
                raise document.create_error(message, child)
    return networks[0]


def _get_texts(parent: Element, tag: str) -> tuple[str, ...]:
    return tuple([(child.text or "").strip() for child in parent.findall(tag)])


def _get_single_text(document: XmlDocument, parent: Element, tag: str) -> str:
    if len(texts := _get_texts(parent, tag)) != 1:
        message = f"Expected one <{tag}> in <{parent.tag}>, but found {len(texts)}."
        raise document.create_error(message, parent)
    return texts[0]

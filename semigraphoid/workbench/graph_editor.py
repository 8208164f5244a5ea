"""The protocol's methods that list, create and edit graphs."""

from collections.abc import Collection, Iterator, Mapping
from itertools import count
from string import ascii_uppercase
from typing import Any

from semigraphoid.core.errors import InputError, LimitError, require_known_names
from semigraphoid.core.names import fold_name, quote_name
from semigraphoid.graphs.attributes import NODE_MARKS
from semigraphoid.graphs.kinds import ARROW_BY_LINK_TYPE, KIND_BY_KEYWORD
from semigraphoid.graphs.model import Graph
from semigraphoid.language.command import Command, SearchOptions
from semigraphoid.workbench import graph_operations as operations
from semigraphoid.workbench.graph_lookup import (
    ScriptGraph,
    collect_graphs,
    compute_positions,
    find_graph,
)
from semigraphoid.workbench.graph_source import GraphSource, Link, list_links
from semigraphoid.workbench.markup import build_node_labels
from semigraphoid.workbench.parsed_script import ParsedScript, TextEdit, parse_located_script
from semigraphoid.workbench.runner import Runner, is_question


def get_graphs(runner: Runner, script: str) -> list[dict[str, object]]:
    """Return the `GraphData` of each graph in `script`."""
    parsed = parse_located_script(script)
    return [_encode_graph(parsed, entry) for entry in collect_graphs(runner, parsed).values()]


def create_graph(runner: Runner, script: str, kind: str) -> dict[str, object]:
    """Return an unused name, and the edit that appends an empty graph of `kind` to `script`."""
    require_known_names([kind], KIND_BY_KEYWORD, "graph kind")
    parsed = parse_located_script(script)
    state = runner.run_definitions(parsed).snapshot.state
    name = _generate_name("GH", {*state.definitions, *state.collect_variables()})
    separator = "\n" if script and not script.endswith("\n") else ""
    edit = TextEdit(len(script), len(script), f"{separator}{kind} {name} {{\n}}\n")
    return {"name": name, "edits": [parsed.encode_edit(edit)]}


def edit_graph(
    runner: Runner, script: str, graph: str, operation: Mapping[str, Any]
) -> list[dict[str, object]]:
    """Return the edits of `script` that apply `operation` to `graph`.

    Raises `InputError` if the resulting graph is invalid, as with a directed cycle.
    """
    parsed = parse_located_script(script)
    entry = find_graph(runner, parsed, graph)
    if not entry.is_editable(parsed):
        raise InputError(f"{quote_name(graph)} is not defined by a block, so it cannot be edited.")
    command, start, _ = entry.located
    text = _apply_operation(GraphSource(command.text), entry.graph, operation).text
    if error := runner.run_fragment(text, entry.checkpoint).error:
        raise InputError(error.message)
    edits = [_compute_edit(start, command.text, text)]
    if operation["type"] == "renameNode":
        edits += _iter_question_edits(
            parsed, entry, operation["name"], operation["newName"].strip()
        )
    return [parsed.encode_edit(edit) for edit in edits if edit.insert or edit.start < edit.end]


def _encode_graph(script: ParsedScript, entry: ScriptGraph) -> dict[str, object]:
    graph = entry.graph
    header = {
        **script.encode_range(entry.located.start, entry.located.end),
        "name": entry.name,
        "kind": graph.kind.keyword,
        "edgeKinds": [ARROW_BY_LINK_TYPE[link_type] for link_type in graph.kind.link_types],
    }
    try:
        positions = compute_positions(graph)
    except LimitError as error:
        return {**header, "error": error.message, "isEditable": False, "nodes": [], "edges": []}
    labels = build_node_labels(graph.nodes)
    return {
        **header,
        "error": None,
        "isEditable": entry.is_editable(script),
        "nodes": [
            {
                "name": node,
                "label": labels[node],
                "x": positions[node][0],
                "y": positions[node][1],
                "marks": [mark for mark in NODE_MARKS if node in graph.marks.get(mark, ())],
            }
            for node in graph.nodes
        ],
        "edges": [link._asdict() for link in list_links(graph)],
    }


def _apply_operation(
    source: GraphSource, graph: Graph, operation: Mapping[str, Any]
) -> GraphSource:
    _validate_nodes(graph, operation)
    match operation:
        case {"type": "addNode", "x": x, "y": y}:
            name = operation.get("name") or _generate_name(ascii_uppercase, graph.nodes)
            new_position = {_validate_new_name(name, graph): (x, y)}
            return operations.set_positions(source, _pin_positions(graph) | new_position)
        case {"type": "moveNodes", "positions": positions}:
            new_positions = {node["name"]: (node["x"], node["y"]) for node in positions}
            return operations.set_positions(source, _pin_positions(graph) | new_positions)
        case {"type": "clearPositions"}:
            return operations.set_positions(source, dict.fromkeys(graph.positions))
        case {"type": "renameNode", "name": name, "newName": new_name}:
            new_name = name if new_name.strip() == name else _validate_new_name(new_name, graph)
            return operations.rename_node(source, name, new_name)
        case {"type": "deleteNode", "name": name}:
            return operations.delete_node(source, name)
        case {"type": "setMark", "name": name, "mark": mark, "isSet": is_set}:
            return operations.set_mark(source, name, mark, is_set)
        case {"type": "addEdge", "edge": edge}:
            return operations.add_link(source, Link(**edge))
        case {"type": "deleteEdge" | "replaceEdge", "edge": edge}:
            new_link = Link(**operation["newEdge"]) if "newEdge" in operation else None
            return operations.replace_link(source, Link(**edge), new_link)
    raise InputError(f"There is no graph operation {operation.get('type')!r}.")


def _validate_nodes(graph: Graph, operation: Mapping[str, Any]) -> None:
    """Raise `InputError` if `operation` refers to a node that `graph` lacks."""
    edges = [operation[key] for key in ("edge", "newEdge") if key in operation]
    names = [edge[end] for edge in edges for end in ("source", "target")]
    names += [position["name"] for position in operation.get("positions", ())]
    if "name" in operation and operation["type"] != "addNode":
        names.append(operation["name"])
    require_known_names(names, graph.nodes, "node")


def _pin_positions(graph: Graph) -> dict[str, Any]:
    """Return the automatic positions, which must be stored so that only the edited node moves."""
    positions = compute_positions(graph)
    return {node: positions[node] for node in graph.nodes if node not in graph.positions}


def _validate_new_name(name: str, graph: Graph) -> str:
    name = name.strip()
    if not name:
        raise InputError("The name of a node cannot be empty.")
    if name in graph.nodes:
        raise InputError(f"There is already a node named {quote_name(name)}.")
    return name


def _generate_name(letters: str, used_names: Collection[str]) -> str:
    folded_names = set(map(fold_name, used_names))
    # I and P start statements.
    names = (f"{letter}{n or ''}" for n in count() for letter in letters if letter not in "IP")
    return next(name for name in names if fold_name(name) not in folded_names)


def _compute_edit(start: int, old_text: str, new_text: str) -> TextEdit:
    """Return the smallest single edit that changes `old_text`, at offset `start`, to `new_text`."""
    prefix_length = _count_common_prefix(old_text, new_text)
    old_text, new_text = old_text[prefix_length:], new_text[prefix_length:]
    suffix_length = _count_common_prefix(old_text[::-1], new_text[::-1])
    start += prefix_length
    end = start + len(old_text) - suffix_length
    return TextEdit(start, end, new_text[: len(new_text) - suffix_length])


def _count_common_prefix(first: str, second: str) -> int:
    mismatches = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(mismatches, min(len(first), len(second)))


def _iter_question_edits(
    script: ParsedScript, entry: ScriptGraph, name: str, new_name: str
) -> Iterator[TextEdit]:
    """Yield the edits that rename the node `name` in the later questions about its graph."""
    is_default_model = False
    for command, start, end in script.commands:
        if command.name == "use":
            is_default_model = command.arguments == (entry.name,)
        is_verbatim = script.text[start:end] == command.text
        if start < entry.located.end or not is_verbatim or name == entry.name:
            continue
        if _refers_to_model(command, entry.name) or (
            is_default_model and is_question(command) and not _list_name_arguments(command)
        ):
            text = operations.replace_name(command.text, name, new_name)
            # A node may be spelt like a keyword of the command.
            if [located.command.name for located in ParsedScript(text).commands] == [command.name]:
                yield _compute_edit(start, command.text, text)


def _refers_to_model(command: Command, name: str) -> bool:
    subcommands = [argument for argument in command.arguments if isinstance(argument, Command)]
    if subcommands:
        return any(_refers_to_model(subcommand, name) for subcommand in subcommands)
    return is_question(command) and name in _list_name_arguments(command)


def _list_name_arguments(command: Command) -> list[str]:
    arguments = (
        argument.model if isinstance(argument, SearchOptions) else argument
        for argument in command.arguments
    )
    return [argument for argument in arguments if isinstance(argument, str)]

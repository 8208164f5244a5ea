"""Answers the graph editor's query for the selected nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from semigraphoid.core.names import quote_name
from semigraphoid.document import Figure
from semigraphoid.graphs.model import Graph
from semigraphoid.graphs.results.path_status import PathClassifier
from semigraphoid.graphs.results.separation import GraphExplanation
from semigraphoid.workbench.graph_lookup import ScriptGraph, find_graph
from semigraphoid.workbench.graph_source import Link, list_links
from semigraphoid.workbench.markup import format_html
from semigraphoid.workbench.parsed_script import parse_located_script
from semigraphoid.workbench.runner import Execution, Runner

# The side panel shows the start of a long list; the command in a script shows all of it.
_MAX_PANEL_LIST_LENGTH = 50


def query_graph(
    runner: Runner,
    script: str,
    graph: str,
    x: Sequence[str],
    y: Sequence[str],
    given: Sequence[str],
) -> dict[str, object]:
    """Return the `GraphQueryResult` for `x` and `y` given `given` in `graph`."""
    entry = find_graph(runner, parse_located_script(script), graph)
    model_clause, marks = f"in {quote_name(graph)}", entry.graph.marks
    adjustment_command = None
    if entry.graph.kind.is_directed and x and y:
        adjustment_command = f"adjust {_format_set(x)} -> {_format_set(y)} {model_clause}"
    elif entry.graph.kind.is_directed and marks.get("exposure") and marks.get("outcome"):
        adjustment_command = f"adjust {model_clause}"
    independences_command = f"independences minimal {model_clause}"
    return {
        "separation": _query_separation(runner, entry, x, y, given) if x and y else None,
        "independencesHtml": _format_listing(runner, entry, independences_command),
        "adjustmentHtml": _format_listing(runner, entry, adjustment_command),
    }


def _query_separation(
    runner: Runner, entry: ScriptGraph, x: Sequence[str], y: Sequence[str], given: Sequence[str]
) -> dict[str, object]:
    condition = f" | {_format_names(given)}" if given else ""
    command = (
        f"holds {_format_names(x)} ⊥ {_format_names(y)}{condition} in {quote_name(entry.name)}"
    )
    execution = runner.run_fragment(command, entry.checkpoint)
    if execution.error:
        raise execution.error
    explanation = execution.outcomes[0].answer
    assert isinstance(explanation, GraphExplanation)
    return {
        "command": command,
        "holds": explanation.holds,
        "html": _format_without_figures(execution),
        "openPath": explanation.path,
        "openEdges": [link._asdict() for link in _iter_path_links(entry.graph, explanation)],
        "blockers": list(explanation.blockers),
    }


def _iter_path_links(graph: Graph, explanation: GraphExplanation) -> Iterator[Link]:
    """Yield the links of `graph` along the open path. Of parallel links, the walk selects one."""
    links = list_links(graph)
    classifier = PathClassifier(explanation.graph, explanation.statement.given)
    arrows = classifier.classify_open_path(explanation.path).walk.arrows if explanation.path else ()
    for ends, arrow in zip(pairwise(explanation.path), arrows, strict=True):
        parallel_links = [link for link in links if {link.source, link.target} == set(ends)]
        yield min(parallel_links, key=lambda link: (link.kind == "<->") != (arrow == "<->"))


def _format_listing(runner: Runner, entry: ScriptGraph, command: str | None) -> str:
    if command is None:
        return ""
    checkpoint = replace(
        entry.checkpoint, key=f"{entry.checkpoint.key} panel", list_limit=_MAX_PANEL_LIST_LENGTH
    )
    return _format_without_figures(runner.run_fragment(command, checkpoint))


def _format_without_figures(execution: Execution) -> str:
    """Return the HTML of `execution` without pictures, since the editor displays the graph."""
    if execution.error:
        return execution.html
    outcome = execution.outcomes[0]
    blocks = [block for block in outcome.to_document() if not isinstance(block, Figure)]
    return format_html(blocks, outcome.notation)


def _format_names(names: Sequence[str]) -> str:
    return ", ".join(map(quote_name, names))


def _format_set(names: Sequence[str]) -> str:
    return _format_names(names) if len(names) == 1 else f"{{{_format_names(names)}}}"

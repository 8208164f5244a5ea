"""A truncated or misspelt graph file is refused, and not read as a different graph."""

import pytest

from semigraphoid import DAG, UndirectedGraph, load, save

GML_NODES = "node [ id 0 ] node [ id 1 ]"
GML_LINK = "[ source 0 target 1 ]"
GRAPHML = (
    '<graphml><key id="type" for="edge"/><graph edgedefault="directed"><node id="A"/><node id="B"/>'
    '<edge source="A" target="B"><data key="type">{}</data></edge></graph></graphml>'
)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("[('A', 'B'),\n ('B', 'C'),\n", "line 2: The list has no closing bracket"),
        ("edges = {('A', 'B')", "no closing bracket"),
        (f"graph [ drected 1 {GML_NODES} edge {GML_LINK} ]", "Did you mean directed?"),
        (f"graph [ Directed 1 {GML_NODES} edge {GML_LINK} ]", "Did you mean directed?"),
        (f"graph [ {GML_NODES} egde {GML_LINK} egde {GML_LINK} ]", "Did you mean edge?"),
        (f"graph [ {GML_NODES} Node [ id 2 ] ]", "Did you mean node?"),
        ("digraph { A -> B [dr=both] }", "Did you mean dir=both?"),
        ("digraph { edge [Dir=back]; A -> B }", "Did you mean dir=back?"),
        ("digraph { A -> B [direction=none] }", "Did you mean dir=none?"),
        ("digraph { A -> B [arrowhaed=none] }", "Did you mean arrowhead=none?"),
        (GRAPHML.format("bdirected"), "has the type bdirected"),
        (GRAPHML.format("confounded"), "has the type confounded"),
        ("from,to,type\nA,B,undirectd\n", "With the type undirectd"),
        ("Rain E\nWet U\nSlip O\n\nRain Wet\nWt Slip\n", "line 6: Wt is not in the list"),
    ],
)
def test_corrupt_file_is_refused_with_its_cause(files, content, expected):
    assert expected in files.get_error(content)


@pytest.mark.parametrize(
    "content",
    [
        "('A', 'B')\n",
        'graph [ directed 1 name "g" style [ x 1 ] node [ id "A" ] node [ id "B" ] '
        'edge [ source "A" target "B" ] ]',
        "digraph { A -> B [color=none, arrowsize=2, direction=up] }",
        GRAPHML.format("direct"),
        GRAPHML.format("indirect"),
        GRAPHML.format("Directed"),
    ],
)
def test_custom_data_is_no_misspelling(files, content):
    assert files.load(content) == DAG([("A", "B")])


def test_explicit_format_ignores_an_unknown_link_type(files):
    assert files.load(GRAPHML.format("confounded"), "graphml") == DAG([("A", "B")])


@pytest.mark.parametrize("arcs", [[("0", "2"), ("3", "0")], [("0", "1"), ("2", "0")]])
def test_saved_edge_list_of_numbered_nodes_is_no_matrix(tmp_path, arcs):
    save(DAG(arcs), tmp_path / "g.csv")
    assert load(tmp_path / "g.csv") == DAG(arcs)


def test_matrix_may_have_nodes_named_like_endpoint_headings(files):
    assert files.load("source,target\n0,1\n0,0\n") == DAG([("source", "target")])


def test_oversized_character_reference_in_a_label_stays_text(files):
    label = f"&#{'9' * 5000};"
    assert files.load(f'digraph {{ 1 [label="{label}"] }}').nodes == (label,)


def test_saved_undirected_dagitty_keeps_similar_names(tmp_path):
    graph = UndirectedGraph([("a", "A")])
    save(graph, tmp_path / "g.dagitty")
    assert load(tmp_path / "g.dagitty") == graph

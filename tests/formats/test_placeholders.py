"""Cells that stand for a missing end, a missing value or a count."""

from pathlib import Path

import pytest

from semigraphoid import DAG, InputError, fit, load, save

RELEASED = Path(__file__).parent.parent / "session" / "released"
PARENTS = "child,parent\nA,@\nB,@\nC,A\nC,B\n"


def write_file(directory, text):
    path = directory / "input.csv"
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize("name", ["none", "None", "NULL", "N/A", "-", "∅", "nan", "0"])
def test_placeholder_is_a_node_only_if_the_format_is_explicit(name, tmp_path):
    path = write_file(tmp_path, PARENTS.replace("@", name))
    with pytest.raises(InputError, match=r"line 2: .* missing end"):
        load(path)
    assert (name, "A") in load(path, "edges").arcs


@pytest.mark.parametrize(
    "text",
    ["from,to\nA,B\nB,none\nC,none\n", "[(None, 'A'), ('A', 'B')]", "parent,child\nNA,A\nA,B\n"],
)
def test_placeholder_in_other_layouts_is_an_error(text, tmp_path):
    with pytest.raises(InputError, match="could be a node"):
        load(write_file(tmp_path, text))


@pytest.mark.parametrize("cell", ["", "NA"])
def test_child_without_a_parent_is_a_root(cell, tmp_path):
    graph = load(write_file(tmp_path, PARENTS.replace("@", cell) + f"D,{cell}\n"))
    assert (set(graph.nodes), set(graph.arcs)) == (set("ABCD"), {("A", "C"), ("B", "C")})


@pytest.mark.parametrize("text", ["to,from\nNA,A\nB,A\n", "from,to\nA,NA\nA,B\n"])
def test_na_as_head_is_a_missing_end_in_either_column(text, tmp_path):
    assert load(write_file(tmp_path, text)) == DAG([("A", "B")])


def test_na_as_tail_after_its_head_is_a_node_only_if_the_format_is_explicit(tmp_path):
    path = write_file(tmp_path, "target,source\nA,NA\nB,NA\nC,B\n")
    with pytest.raises(InputError, match="NA could be a node"):
        load(path)
    assert set(load(path, "edges").arcs) == {("NA", "A"), ("NA", "B"), ("B", "C")}


def test_released_edge_list_keeps_placeholder_names():
    arcs = {("x₁", "x_1"), ("x_1", "none"), ("-", "none")}
    assert set(load(RELEASED / "placeholders-3.csv").arcs) == arcs


def test_row_of_counts_is_a_link_only_if_the_format_is_explicit(tmp_path):
    path = write_file(tmp_path, "5 3\n1 2\n2 3\n4 5\n")
    with pytest.raises(InputError, match="5 nodes and 3 links"):
        load(path)
    assert len(load(path, "edges").arcs) == 4


@pytest.mark.parametrize("text", ["1 3\n1 2\n2 3\n4 5\n", "5 1\n1 2\n2 3\n0 5\n"])
def test_first_row_that_cannot_hold_counts_is_a_link(text, tmp_path):
    assert len(load(write_file(tmp_path, text)).arcs) == 4


@pytest.mark.parametrize(
    "marker", ["#N/B", "#N/D", "#I/T", "#Н/Д", "#¡DIV/0!", "#¿NOMBRE?", "#NAAM?", "#ДЕЛ/0!", "#YOK"]
)
def test_translated_excel_error_is_a_missing_value(marker, tmp_path):
    path = write_file(tmp_path, f"A;B\nja;ja\nnee;ja\nja;nee\n{marker};ja\n")
    with pytest.raises(InputError, match="missing"):
        fit(DAG([("A", "B")]), load(path, "data"))


def test_saved_header_above_mostly_numeric_nodes_is_not_a_title(tmp_path):
    graph = DAG([("A", "B"), ("3", "5")], nodes=["1", "2", "4"])
    save(graph, tmp_path / "graph.csv")
    assert load(tmp_path / "graph.csv") == graph

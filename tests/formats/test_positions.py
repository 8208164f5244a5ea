"""Node positions are read, drawn and saved."""

import pytest

from semigraphoid import DAG, InputError, load, save
from semigraphoid.document import Figure
from semigraphoid.render.pictures import lay_out_graph

POSITIONS = {"U": (0.1, -2.0), "a b": (1e-7, 300.0), "X": (0.0, 0.0)}
GRAPH = DAG([("U", "X"), ("X", "a b"), ("X", "Y")], latent="U").with_positions(POSITIONS)


@pytest.mark.parametrize("graph", [GRAPH, GRAPH.skeleton()], ids=["directed", "undirected"])
@pytest.mark.parametrize("name", ["g.dagitty", "g.dag.gz", "g.dot"])
def test_positions_round_trip(tmp_path, name, graph):
    save(graph, tmp_path / name)
    assert save(graph, tmp_path / name).replaced
    assert load(tmp_path / name).positions == POSITIONS


def test_saved_script_has_positions_and_is_replaceable(tmp_path):
    save(GRAPH, tmp_path / "g.sg")
    assert save(GRAPH, tmp_path / "g.sg").replaced
    assert 'U [latent, pos="0.1,-2"]' in (tmp_path / "g.sg").read_text()


def test_dot_y_axis_points_upwards(tmp_path):
    (tmp_path / "g.dot").write_text('digraph { A [pos="27,90!"]; B [pos="nan,1"]; A -> B }')
    assert load(tmp_path / "g.dot").positions == {"A": (27, -90)}


def test_positions_are_inherited_and_ignored_by_equality():
    assert GRAPH.moral().positions == POSITIONS
    assert GRAPH.with_positions({}) == GRAPH


@pytest.mark.parametrize("positions", [{"Q": (0, 0)}, {"X": (0,)}, {"X": "12"}, {"X": (0, 1e999)}])
def test_invalid_positions_are_rejected(positions):
    with pytest.raises(InputError):
        GRAPH.with_positions(positions)


@pytest.mark.parametrize("unit", [1e-320, 1e-3, 1, 500, 5e307])
def test_layout_keeps_relative_positions(unit):
    positions = {"A": (0, 2 * unit), "B": (unit, 0), "C": (3 * unit, 2 * unit), "D": (unit, 0)}
    graph = DAG([("A", "B"), ("B", "C"), ("C", "D"), ("C", "E")]).with_positions(positions)
    picture = lay_out_graph(Figure(graph))
    a, b, c, d, _ = (complex(*map(float, n.attr["pos"].split(","))) for n in picture.nodes())
    assert (b - a) / (c - a) == pytest.approx((1 + 2j) / 3, abs=0.01)
    assert abs(b - a) > 50
    assert abs(b - d) > 20

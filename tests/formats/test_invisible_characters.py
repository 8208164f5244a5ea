import json
from hashlib import sha256

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semigraphoid import DAG, Data, fit, load, save
from semigraphoid.console.roster import read_roster
from semigraphoid.data.arrow_arrays import remove_invisible_from_cells
from semigraphoid.formats.json_records import read_records
from semigraphoid.formats.loading import read
from semigraphoid.formats.saved_scripts.versions import SCRIPT_HEADER
from semigraphoid.formats.tables import tabular_data
from semigraphoid.util.invisible_characters import remove_invisible_characters
from tests.session.helpers import get_json_answers

CHARACTERS = "\u200b\ufeff\u2060\u00ad\u200e\u200f\u202a\u202c\u2069\u200c\u200d"
GRAPH_TEMPLATES = [
    "from,to\nA,B\nB@,C\n",
    "@from@,to\nA,B\n@B,C\n",
    "A -> B\nB@ -> C\n",
    ",A,B@,C\nA,0,1@,0\nB,0,0,1\nC,0,0,0\n",
    'digraph { A -> B; "B@" -> C }',
    "dag { A -> B\nB@ -> C }",
    "[A][B@|A][C|B]",
    "[('A', 'B'), ('B@', 'C')]",
    "Graph Nodes:\nA;B;C\n\nGraph Edges:\n1. A --> B@\n2. B --> C\n",
]
SHAPED_WORDS = [
    "نامه\u200cای",
    "نامهای",
    "क्\u200dष",
    "क्ष",
    "അവന്\u200d",
    "അവന്",
    "👩\u200d🔬",
    "👩🔬",
    "❤\ufe0f\u200d🔥",
]


@pytest.mark.parametrize("template", GRAPH_TEMPLATES)
def test_invisible_character_makes_no_second_node(files, template):
    for character in CHARACTERS:
        graph = files.load(template.replace("@", character))
        assert (set(graph.nodes), set(graph.arcs)) == ({*"ABC"}, {("A", "B"), ("B", "C")})


@pytest.mark.parametrize("character", CHARACTERS)
def test_invisible_character_makes_no_second_label(files, character):
    text = 'A@,B,C\nyes,1,u\nyes@,@2,NA@\ny@es,1@,u\n@"yes",2,v\nno,2,v\n'
    columns = files.load(text.replace("@", character).replace(f'{character}"', '\ufeff"')).columns
    assert [(column.name, column.kind, column.states) for column in columns] == [
        ("A", "labels", ("no", "yes")),
        ("B", "whole numbers", ("1", "2")),
        ("C", "labels", ("u", "v")),
    ]
    assert columns[2].first_missing == 2
    assert Data({"A": ["yes", f"yes{character}"]}).columns[0].states == ("yes",)


def test_invisible_characters_in_late_blocks_are_removed(files, monkeypatch):
    monkeypatch.setattr(tabular_data, "_BLOCK_BYTES", 2**12)
    rows = [f"{index}.5,yes" for index in range(5000)]
    rows[4000] = "\u200e4000.5,yes\u200b"
    data = files.load("\n".join(["X,A", *rows, "\ufeff"]))
    numbers, labels = data.columns
    assert data.decode_column(numbers, numbers.decode_numbers).tolist() == [
        index + 0.5 for index in range(5000)
    ]
    assert labels.states == ("yes",)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
@pytest.mark.parametrize("header", ["A,B", '"A","B"'])
@pytest.mark.parametrize("rows", ["yes,yes\nno,no\nyes,no\nno,yes\n", "1.5,2\n3,4\n5,1\n2,2\n"])
def test_byte_order_mark_does_not_hide_a_repeated_header(files, encoding, header, rows):
    expected = files.get_error(f"{header}\n{rows}" * 2)
    assert files.get_error((f"\ufeff{header}\n{rows}" * 2).encode(encoding)) == expected


@pytest.mark.parametrize("header", ["from,to", '"from","to"', "source,target"])
def test_concatenated_edge_lists_have_no_header_arc(files, header):
    graph = files.load(f"\ufeff{header}\nA,B\n\ufeff{header}\nB,C\n")
    assert set(graph.arcs) == {("A", "B"), ("B", "C")}


def test_repeated_header_in_the_layout_of_save(files):
    header = '"from","to","type"\n'
    assert len(files.load(f'{header}"A","B","directed"\n{header}"B","C","directed"\n').arcs) == 2
    assert "Line 3 equals the header" in files.get_report('"from","to"\n"A","B"\n"from","to"\n')


def test_joiners_that_affect_shaping_are_kept(files):
    assert set(files.load("A\n" + "\n".join(SHAPED_WORDS * 3)).columns[0].states) == {*SHAPED_WORDS}
    graph = files.load("from,to\n" + "".join(f"A,{word}\n" for word in SHAPED_WORDS))
    assert set(graph.nodes) == {"A", *SHAPED_WORDS}
    assert remove_invisible_characters("نامه\u200c,نامه\u200c") == "نامه,نامه"


@given(st.lists(st.text(CHARACTERS + "aé ,نक👩", max_size=6), min_size=1))
def test_arrow_and_python_remove_the_same_characters(texts):
    expected = list(map(remove_invisible_characters, texts))
    assert remove_invisible_from_cells(pa.array(texts)).to_pylist() == expected


@pytest.mark.parametrize("suffix", ["csv", "dot", "dagitty", "graphml", "bif", "xmlbif"])
def test_saved_file_keeps_invisible_characters(tmp_path, suffix):
    graph = DAG([("B", "B\u200b"), ("B\u200b", "\ufeffC\u200d")])
    is_network = suffix.endswith("bif")
    model = fit(graph, dict.fromkeys(graph.nodes, ("u", "v")), 1) if is_network else graph
    save(model, tmp_path / f"model.{suffix}")
    loaded = load(tmp_path / f"model.{suffix}")
    assert set((loaded.graph if is_network else loaded).arcs) == set(graph.arcs)


def test_escaped_invisible_character_is_a_similar_name(files):
    text = '<graphml><graph edgedefault="directed"><node id="B"/><node id="B&#8203;"/></graph>'
    assert "differ only" in files.get_error(text + "</graphml>")


def test_version_1_data_keep_invisible_characters(tmp_path):
    (path := tmp_path / "data.csv").write_text("A\u200b,B\nyes,u\nyes\u200b,v\n", "utf-8")
    column = read(path, "data", is_version_1=True).model.columns[0]
    assert (column.name, column.states) == ("A\u200b", ("yes", "yes\u200b"))


def test_concatenated_rosters_and_json_records(tmp_path):
    (path := tmp_path / "input.txt").write_text("\ufeffAda\n\ufeffBo\u200e\n", "utf-8")
    assert read_roster(path) == ("Ada", "Bo")
    path.write_text('\ufeff{"a": 1}\n\ufeff{"a": 2}\n', "utf-8")
    assert list(read_records(path)) == [{"a": 1}, {"a": 2}]


def test_session_opens_with_data_whose_header_repeats_after_a_byte_order_mark(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    content = "\ufeffA,B\nyes,yes\nno,no\nyes,no\nno,yes\n".encode() * 2
    (tmp_path / "both.csv").write_bytes(content)
    record = {"file": "both.csv", "format": "data", "sha256": sha256(content).hexdigest()}
    (tmp_path / "old.sg").write_text(f"{SCRIPT_HEADER}\nrestore D {json.dumps(record)}\n")
    assert get_json_answers('run "old.sg"\nshow D')[0]["rows"] == 9

import pytest

MATRIX = '"{}",A,B,C\nA,0,0,0\nB,1,0,0\nC,0,1,0\n'
ROW_TO_COLUMN = {("B", "A"), ("C", "B")}
COLUMN_TO_ROW = {("A", "B"), ("B", "C")}


@pytest.mark.parametrize(
    "label",
    [
        *("to\\from", "child/parent", "Target \\ Source", "effect | cause", "to_from", "ToFrom"),
        *("from → / to ↓", "↓ to, → from", "rows: children", "columns = parents", "to <- from"),
        *("column -> row", "col → row", "row <- column", "column to row", "from column to row"),
    ],
)
def test_corner_label_transposes_the_matrix(files, label):
    for format in (None, "matrix", "transposed matrix"):
        assert set(files.load(MATRIX.format(label), format).arcs) == COLUMN_TO_ROW
    assert "corner label" in files.get_report(MATRIX.format(label))


@pytest.mark.parametrize(
    "label",
    [
        *("", "node", "from", "from\\to", "parent/child", "from → to", "to → / from ↓"),
        *("row\\column", "row -> column", "row → col", "row to column", "total", "Unnamed: 0"),
    ],
)
def test_other_corner_labels_keep_the_default_direction(files, label):
    assert set(files.load(MATRIX.format(label)).arcs) == ROW_TO_COLUMN


@pytest.mark.parametrize("label", ["to", "Child", "target node"])
def test_lone_head_word_needs_an_explicit_format(files, label):
    text = MATRIX.format(label)
    assert "rows or the columns" in files.get_error(text)
    assert set(files.load(text, "matrix").arcs) == ROW_TO_COLUMN
    assert set(files.load(text, "transposed matrix").arcs) == COLUMN_TO_ROW


def test_symmetric_matrix_needs_no_direction(files):
    assert len(files.load("to,A,B,C\nA,0,1,0\nB,1,0,1\nC,0,1,0\n").edges) == 2

"""Data in a session of format version 1 reopen with the header and the rows that they had."""

import pytest

from tests.session.helpers import get_json_answers

NUMBERS = "".join(f"{150 + index},{50 + index * index}\n" for index in range(8))
SESSION = """# semigraphoid script, format version 1
notation words; notation condition middle
load D "table.csv" as data
"""


# The expected values are what release 0.1.0 shows.
@pytest.mark.parametrize(
    ("content", "row_count", "names"),
    [
        (f"A,B\ncm,cm\n{NUMBERS}", 9, ["A", "B"]),
        ("A,B\ncm,kg\n150,50\n160,60\n", 3, ["A", "B"]),
        (f"A,B\ncm,kg\n{NUMBERS}", 8, ["cm", "kg"]),
        (f"A,B\n{NUMBERS}Total,540\n", 9, ["A", "B"]),
        ("A,B\nother,none\n" + "y,u\nn,v\n" * 10, 20, ["other", "none"]),
    ],
)
def test_data_keep_their_rows_when_reopened_and_saved_again(
    tmp_path, monkeypatch, content, row_count, names
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text(content)
    (tmp_path / "old.sg").write_text(SESSION)
    answers = get_json_answers('run "old.sg"\nshow D\nsave "new.sg"\nreset\nrun "new.sg"\nshow D')
    assert [(answer["rows"], list(answer["columns"])) for answer in answers] == [
        (row_count, names)
    ] * 2


def test_fit_counts_a_row_of_units_as_it_did(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text("A,B\ncm,cm\n1,2\n1,3\n2,2\n")
    (tmp_path / "old.sg").write_text(SESSION + "dag G { A -> B }\nlet N = fit G to D\n")
    assert get_json_answers('run "old.sg"\nP(A = 1) in N') == [pytest.approx(0.5)]

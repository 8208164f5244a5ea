from itertools import product

import pytest

BODY = "".join(f"{150.5 + index},{50.5 + index * index}\n" for index in range(8))


@pytest.mark.parametrize("header", ["Height,Weight", "Body height,Body weight"])
@pytest.mark.parametrize(
    "units", ["cm,kg", "s,K", "cm,cm", "[a.u.],(score)", ",mg/dL", "-,kg/m²", "-,-", ",-"]
)
def test_units_row_is_skipped(files, header, units):
    content = f"{header}\n{units}\n{BODY}"
    expected = {"rows": 8, "columns": dict.fromkeys(header.split(","), "numbers")}
    assert files.load(content).answer == expected
    assert "Line 2 holds units" in files.get_report(content)


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (f"Height,Weight\nfurlongs,stone\n{BODY}", 2),
        (f"Height of the participant,Weight of the participant\nhands,stone\n{BODY}", 2),
        (f"Pre,Post\nMean,Mean\n{BODY}", 2),
        ("Patient,Lab\nsex,glucose\nm,5.5\nf,6.1\nm,4.9\n", 2),
        ("some,loose,notes\nmore,,\nName,Age,Born\nAl,60,1950-01-02\nBo,70,1940-03-04\n", 3),
    ],
)
def test_second_header_is_rejected_unless_format_is_explicit(files, content, line):
    assert f"line {line}: This row has text above columns of numbers" in files.get_error(content)
    assert files.load(content, "data").rows == content.count("\n") - 1


@pytest.mark.parametrize(
    "body",
    [
        f"NA,NA\n{BODY}",
        f"none,none\n{BODY}",
        f"<5,<0.1\n{BODY}",
        "m,NA\nf,1.5\nf,2.5\n",
        "x,several\ny,1\ny,2\n",
        "x,low\ny,1.5\nx,2.5\n",
    ],
)
def test_first_observation_with_labels_is_kept(files, body):
    assert files.load(f"A,B\n{body}").rows == body.count("\n")


@pytest.mark.parametrize(("tail", "head"), [("-1", "1"), ("2", "3"), ("1", "0")])
@pytest.mark.parametrize("corrupt_cell", ["x", "NA", "#REF!"])
def test_corrupt_matrix_cell_is_reported(files, tail, head, corrupt_cell):
    for row, column in product(range(3), repeat=2):
        cells = [["0", tail, "0"], [head, "0", tail], ["0", head, "0"]]
        cells[row][column] = corrupt_cell
        message = files.get_error("\n".join(map(",".join, ["ABC", *cells])))
        assert f"line {row + 2}:" in message
        assert f"entry {column + 1} of this row is {corrupt_cell!r}" in message


@pytest.mark.parametrize("body", ["0,2,0\n3,2,2\n0,3,0\n", "0,2,0\n3,0,\n0,3,0\n"])
def test_nonzero_diagonal_or_empty_endpoint_is_reported(files, body):
    assert "line 3: This looks like an adjacency matrix" in files.get_error(f"A,B,C\n{body}")
    assert files.load(f"A,B,C\n{body}", "data").rows == 3


@pytest.mark.parametrize("body", ["0,1,0\n1,1,0\n0,0,0\n", "0,2,3\n0,1,2\n0,0,0\n"])
def test_square_observations_are_data(files, body):
    assert files.load(f"A,B,C\n{body}").rows == 3


LABELS = "yes,mild\nno,severe\nno,mild\nyes,severe\n" * 2


@pytest.mark.parametrize(
    "content",
    [
        f"Smoker,Cough\nstatus,grade\n{LABELS}",
        f"Smoker,Cough\nResponse,Response\n{LABELS}",
        f"Smoker,Cough\n(yes/no),(mild/severe)\n{LABELS}",
        f"Q1,Q2\nDo you smoke?,How is your cough?\nQID1,QID2\n{LABELS * 3}",
        "sex,smoker\nWhat is your sex?,Do you smoke?\nm,yes\nf,no\nm,no\n",
        "Smoker,Children\nstatus,count\n" + "yes,0\nno,1\n" * 5,
        "Smoker,Cough\n,(grade)\n" + LABELS * 15,
        "Id,Cough\ncode,grade\n" + "".join(f"P{i},mild\nQ{i},severe\n" for i in range(9)),
        "Children\ncount\n" + "0\n1\n" * 60,
    ],
)
def test_second_header_above_labels_is_rejected_unless_format_is_explicit(files, content):
    assert "line 2: This row has only labels that never recur" in files.get_error(content)
    assert files.load(content, "data").rows == content.count("\n") - 1


@pytest.mark.parametrize(
    "body",
    [
        f"former,mild\n{LABELS * 20}",
        f"former,chronic\n{LABELS * 40}former,mild\n",
        "former,chronic\nyes,mild\nno,severe\nno,mild\n",
        "P0,lupus\n" + "".join(f"P{i}1,flu\nP{i}2,cold\n" for i in range(100)),
        "Ada,lupus\n"
        + "".join(f"B{a}{b},flu\nC{a}{b},cold\n" for a, b in product("aeiou", "lmnrs")),
        "lupus,yes\n" + "flu,no\ncold,no\n" * 60,
        f"former,\n{LABELS * 20}",
        "Neither agree nor disagree,Daily\n" + "Agree,Often\nDisagree,Rarely\n" * 2,
        "red,round\n" + "green,long\n" * 20,
        "low,high\n" + "mid,top\nbottom,mid\n" * 10,
        "".join(f"name{index},town{index}\n" for index in range(50)),
    ],
)
def test_rare_labels_in_the_first_observation_are_kept(files, body):
    assert files.load(f"A,B\n{body}").rows == body.count("\n")


@pytest.mark.parametrize("content", [f"A,B\n{BODY}", "A\n" + "x\ny\n" * 4])
def test_data_in_a_code_fence_are_read(files, content):
    assert files.load(f"```csv\n{content}```\n").rows == 8


@pytest.mark.parametrize("spelling", ["mild.", "Mild;", "ｍｉｌｄ"])
def test_punctuation_and_character_width_make_no_new_state(files, spelling):
    data = files.load(f"A,B\nyes,{spelling}\n{LABELS}")
    assert data.columns[1].states == ("mild", "severe")
    assert data.columns[1].merged_labels == {spelling: "mild"}


def test_signs_and_abbreviations_stay_different_states(files):
    labels = ["A", "A+", "A-", "A.", "m2", "m²"]
    data = files.load("X,Y\n" + "".join(f"{label},1\n" for label in labels * 2))
    assert sorted(data.columns[0].states) == sorted(labels)

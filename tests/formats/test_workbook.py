"""Workbooks give the same result as their cells in CSV."""

import pickle
from contextlib import suppress
from io import BytesIO
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from semigraphoid import DAG, fit
from semigraphoid.core.errors import LimitError, SemigraphoidError
from semigraphoid.formats.tables import workbook

ROWS = [["Rain", "Mud"], *[["yes", 1], ["no", 0], ["yes", 0.0], ["no; dry", 1], ["no", 0]] * 2]


def build_workbook(**rows_by_name):
    book = Workbook()
    for name, rows in rows_by_name.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    "sheets",
    [
        {"Data": ROWS},
        {"Data": [[], [], *([None, *row] for row in ROWS)]},
        {"Data": [["A survey of farms"], [], *ROWS[:4], [], *ROWS[4:]]},
        {"Notes": [["Collected in May."], ["Unchecked."]], "Data": ROWS, "Old": ROWS[:3]},
    ],
)
def test_fits_equal_those_from_csv(files, sheets):
    graph = DAG([("Rain", "Mud")])
    text = "".join(f"{rain},{mud}\n" for rain, mud in ROWS).replace("0.0", "0")
    expected = fit(graph, files.load(text)).factors
    data = pickle.loads(pickle.dumps(files.load(build_workbook(**sheets))))
    assert fit(graph, data).factors == expected


def test_other_worksheets_are_reported(files):
    assert "New was read, and not Old" in files.get_report(build_workbook(New=ROWS, Old=ROWS))


def test_a_worksheet_may_hold_a_graph(files):
    edges = build_workbook(Links=[["from", "to"], ["A", "B"], ["B", "C"]])
    assert set(files.load(edges).arcs) == {("A", "B"), ("B", "C")}
    matrix = build_workbook(Links=[[None, "A", "B"], ["A", 0, 1], ["B", None, 0]])
    assert set(files.load(matrix, "transposed matrix").arcs) == {("B", "A")}
    assert "cannot be read as dot" in files.get_error(edges, "dot")


def test_limits_apply_before_cells_are_allocated(files, monkeypatch):
    book = Workbook()
    book.active["A1"] = book.active["XFD5000"] = 1
    book.save(content := BytesIO())
    with pytest.raises(LimitError, match="cells"):
        files.load(content.getvalue())
    monkeypatch.setattr(workbook, "MAX_WORKBOOK_BYTES", len(content.getvalue()) + 1)
    with pytest.raises(LimitError, match="unzips"):
        files.load(content.getvalue())


def test_other_archives_are_refused(files):
    with ZipFile(content := BytesIO(), "w") as archive:
        archive.writestr("data.csv", "A,B\n")
    assert "no .xlsx workbook" in files.get_error(content.getvalue())
    assert ".xls or" in files.get_error(b"\xd0\xcf\x11\xe0\0")
    assert "no visible worksheet" in files.get_error(build_workbook())


CONTENT = build_workbook(Data=ROWS)


@given(st.integers(0, len(CONTENT) - 1), st.binary(min_size=1, max_size=2))
def test_damaged_workbooks_raise_only_package_errors(files, offset, replacement):
    with suppress(SemigraphoidError):
        assert files.load(
            CONTENT[:offset] + replacement + CONTENT[offset + len(replacement) :]
        ).rows


@pytest.mark.parametrize(
    ("signature", "offset", "value", "expected"),
    [(b"PK\x05\x06", 18, 255, "damaged"), (b"PK\x01\x02", 10, 12, "no .xlsx workbook")],
    ids=["directory offset", "compression method"],
)
def test_corrupt_archive_header_is_refused(files, signature, offset, value, expected):
    content = bytearray(build_workbook(Data=ROWS))
    content[content.rindex(signature) + offset] = value
    assert expected in files.get_error(bytes(content))

"""Blocks that are parsed in threads must give the same data as Arrow's streaming parser."""

import gzip
import random

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semigraphoid.core.errors import InputError
from semigraphoid.data import column_types
from semigraphoid.data.dataset import Source
from semigraphoid.formats.tables import cell_spans, tabular_data
from semigraphoid.formats.tables.regular_blocks import parse_regular_block

LABEL_SETS = [
    ["0", "1"],
    ["a", "ab", ""],
    ["no", "yes", "NA"],
    ["LOW", "NORMAL", "größer", "12345678"],
    ["strongly agree", "strongly disagree", "strongly"],
]
IRREGULAR_CELLS = [
    *("", "NA", " NA", "?", "nan", "inf", "1e999", "5%", "−1.5", " 1.5 ", "1.234", "1,5", "2.5e-3"),
    *("-", ".", "+4", "\ufeffx", "x" * 30, '""', '"', '"a""b"', '"a;b"', '"a"b', '5" disk', ' "a"'),
    *('"a\nb"', '"a\n;\n"', "a;b", "a\rb", "a\n", "\u00a0"),
]


def generate_table(rng):
    mark, quote = rng.choice(".,"), rng.choice(["", '"'])
    label_sets = rng.choices(LABEL_SETS + [None] * rng.choice([1, 5]), k=rng.randint(4, 7))
    rows = [
        [
            quote + rng.choice(labels) + quote
            if labels
            else f"{rng.gauss():.5f}".replace(".", mark)
            for labels in label_sets
        ]
        for _ in range(400)
    ]
    for _ in range(rng.randint(0, 3)):
        rng.choice(rows[50:])[rng.randrange(len(label_sets))] = rng.choice(IRREGULAR_CELLS)
    for _ in range(rng.choice([0, 0, 1, 2])):
        row = [rng.choice(["", " ", "NA"])] * len(label_sets)
        rows.insert(rng.randint(50, 400), rng.choice([row, []]))
    rows.insert(0, [rng.choice(["", "V0"]), *(f"V{index}" for index in range(1, len(label_sets)))])
    line_ending = rng.choice(["\n", "\r\n"])
    return line_ending.join(map(";".join, rows)) + rng.choice(["", line_ending])


def load_all_cells(files, content):
    try:
        data = files.load(content, "data")
    except InputError as error:
        return str(error)
    cells = [
        data.decode_column(
            column, column.decode_indices if column.states else column.decode_numbers
        )
        for column in data.columns
        if column.states or not column.first_label
    ]
    summaries = [
        (c.name, c.kind, c.states, c.first_missing, c.first_label, c.missing_marker, c.ambiguity)
        for c in data.columns
    ]
    return data.rows, summaries, data.last_rows[-1], [repr(array.tolist()) for array in cells]


@pytest.mark.parametrize("seed", range(60))
def test_blocks_agree_with_the_streaming_parser(files, monkeypatch, seed):
    rng = random.Random(seed)
    content = rng.choice([bytes, gzip.compress])(generate_table(rng).encode())
    monkeypatch.setattr(tabular_data, "_BLOCK_BYTES", 1200)
    monkeypatch.setattr(cell_spans, "_SEGMENT_BYTES", 900)
    monkeypatch.setattr(column_types, "MAX_STATE_COUNT", 10)
    actual = load_all_cells(files, content)
    monkeypatch.setattr(tabular_data._CsvSource, "map_batches", Source.map_batches)
    assert actual == load_all_cells(files, content)


def test_regular_block_is_dictionary_encoded():
    text = b'\n"yes";1,5\r\nno;NA\r\n"yes";"1,5"\r\n;\r\n'
    columns = parse_regular_block(pa.py_buffer(text), ";", 2, [], ".")
    assert [(c.dictionary.to_pylist(), c.indices.tolist()) for c in columns] == [
        (["yes", "no", ""], [0, 1, 0, 2]),
        (["1,5", "NA", ""], [0, 1, 0, 2]),
    ]


@pytest.mark.parametrize("row", ["a", "a,b,c", "", '"a,b"', 'a,"b""c"', "a,b\rc", "a,\0"])
def test_irregular_block_is_left_to_arrow(row):
    with pytest.raises(cell_spans.IrregularTextError):
        parse_regular_block(pa.py_buffer(f"\na,b\n{row}\na,b\n".encode()), ",", 2, [], ".")


def parse_decimals(cells, decimal_mark="."):
    text = "".join(f"\n{cell};{cell}" for cell in cells) + "\n"
    first, second = parse_regular_block(pa.py_buffer(text.encode()), ";", 2, [0, 1], decimal_mark)
    assert repr(first.to_pylist()) == repr(second.to_pylist())
    return first.to_pylist()


NUMBERS = st.from_regex(
    r" ?[-+]?([0-9]{1,9}(\.[0-9]{0,9})?|\.[0-9]{1,9})(e-?[0-9]{1,2})?", fullmatch=True
)


@given(st.lists(NUMBERS | st.sampled_from(["", "NA"]), min_size=1), st.sampled_from(".,"))
def test_decimals_equal_those_of_float(cells, decimal_mark):
    expected = [float("nan" if cell in ("", "NA") else cell) for cell in cells]
    actual = parse_decimals([cell.replace(".", decimal_mark) for cell in cells], decimal_mark)
    assert repr(actual) == repr(expected)


@pytest.mark.parametrize("digit_count", [3, 7, 17])
def test_decimals_are_exact_across_segments(monkeypatch, digit_count):
    monkeypatch.setattr(cell_spans, "_SEGMENT_BYTES", 4000)
    rng = random.Random(digit_count)
    cells = [f"{rng.gauss() * 10 ** rng.randint(-5, 5):.{digit_count}g}" for _ in range(5000)]
    assert parse_decimals(cells) == list(map(float, cells))


@pytest.mark.parametrize(
    "cell",
    [
        *(".", "-", "-.", "--1", "1-", "1.2.3", "1..", "1,5", "1 5", "1/2", "1:2", "N", "é"),
        *("nan", "inf", "1e999", "x" * 256 + "1", "1" + "x" * 256),
    ],
)
def test_cell_that_is_no_finite_decimal_is_left_to_arrow(cell):
    with pytest.raises(cell_spans.IrregularTextError):
        parse_decimals(["1.5"] * 300 + [cell])


def test_point_is_no_decimal_mark_beside_commas():
    with pytest.raises(cell_spans.IrregularTextError):
        parse_decimals(["1,5"] * 300 + ["1.500"], ",")


def test_total_after_many_blocks_is_quoted_as_written(files, monkeypatch):
    monkeypatch.setattr(tabular_data, "_BLOCK_BYTES", 4000)
    rows = "".join(f"a,{index}.50\n" for index in range(4000))
    assert "Total, 8000000.00." in files.get_report(f"A,X\n{rows}Total,8000000.00\n")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_encoding_is_detected_at_the_first_non_ascii_block(files, encoding):
    # In Windows-1252, the first of these rows is valid UTF-8 by accident.
    rows = "yes,no\n" * 700_000
    data = files.load(f"A,B\n{rows}groß“,no\n{rows}café,no\n".encode(encoding))
    assert (data.rows, data.columns[0].states) == (1_400_002, ("café", "groß“", "yes"))

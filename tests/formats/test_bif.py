import gzip
from itertools import product

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from semigraphoid.core.errors import InputError, LimitError

HEAD = """network farm {
}
variable rain { type discrete [ 2 ] { dry, wet }; }
variable hose { type discrete [ 2 ] { off, on }; }
variable lawn { type discrete [ 2 ] { brown, green }; }
probability ( rain ) { table 0.7, 0.3; }
probability ( hose ) { table 0.6, 0.4; }
"""
LAWN = {
    ("dry", "off"): (0.9, 0.1),
    ("dry", "on"): (0.2, 0.8),
    ("wet", "off"): (0.3, 0.7),
    ("wet", "on"): (0.3, 0.7),
}
ROWS = "(dry, off) 0.9, 0.1; (wet, off) 0.3, 0.7;\n(dry, on) 0.2, 0.8; (wet, on) 0.3, 0.7;"


def build_sprinkler_bif(body=ROWS, family="lawn | rain, hose"):
    return f"{HEAD}probability ( {family} ) {{\n{body}\n}}\n"


def build_single_variable_bif(numbers):
    size = len(numbers.split())
    states = ", ".join(map(str, range(size)))
    declaration = f"variable A {{ type discrete [{size}] {{{states}}}; }}"
    return f"{declaration} probability (A) {{ table {numbers}; }}"


@pytest.mark.parametrize(
    "content",
    [
        build_sprinkler_bif(),
        gzip.compress(build_sprinkler_bif().encode()),
        "\ufeff" + build_sprinkler_bif().replace("\n", "\r\n"),
        build_sprinkler_bif().replace(",", " "),
        build_sprinkler_bif("table 0.9 0.2 0.3 0.3 0.1 0.8 0.7 0.7;"),
        build_sprinkler_bif("(dry, off) 9e-1, .1; default 0.3 0.7; (dry, on) 0.2, 0.8;"),
        build_sprinkler_bif(family='"lawn" "rain" "hose"'),
        build_sprinkler_bif(family="LAWN | Rain, hose"),
        "// a farm\n/* of { one\n field */"
        + build_sprinkler_bif().replace("0.9,", "0.9, /* or so */"),
        build_sprinkler_bif('property note = "a; b // c" ;\nproperty weight = {1: 2}\n' + ROWS),
        build_sprinkler_bif().replace("{ type", "{ property position = (1, 2);\n type"),
        build_sprinkler_bif().replace(
            "network farm {", 'network "A farm" { // ours\n property see http://x;\n'
        ),
        build_sprinkler_bif().replace("farm {", "farm\n{"),
        build_sprinkler_bif()[len(HEAD) :] + HEAD,
        build_sprinkler_bif().replace(
            "farm {", "farm { property author = A. Smith,\n  table editor\n (2020);"
        ),
        build_sprinkler_bif().replace("farm {", 'farm { property "first;\n second" ;'),
        build_sprinkler_bif().replace("farm {", "farm { property author = unterminated"),
        build_sprinkler_bif().replace("{ type", "{ property shape = {'a': {'b':\n 1}\n};\n type"),
        build_sprinkler_bif()
        .replace("{ type", '{ property diameter = 5"; type')
        .replace("off", '"off"'),
        build_sprinkler_bif().replace("; }", "; property url = http://x/*.csv; }") + "/* end */",
        build_sprinkler_bif("property position =\n (1, 2);\nproperty function max\n" + ROWS),
        build_sprinkler_bif().replace("; }", " }"),
        build_sprinkler_bif().replace("}\n", "};\n"),
        build_sprinkler_bif().replace("table", "default"),
        build_sprinkler_bif(
            "(dry | off) 0.9 | 0.1;; default 0.3 0.7; (dry on) 0.2 0.8", "lawn | rain | hose"
        ),
        build_sprinkler_bif().replace(
            "\nprobability", "\nA table follows (see the paper).\nprobability"
        ),
    ],
)
def test_dialects_parse_to_equal_networks(files, content):
    loaded = files.read(content)
    assert loaded.format == "bif"
    assert not loaded.model.exact
    assert loaded.model.factors[2].parents == ("rain", "hose")
    assert loaded.model.factors[2].rows == LAWN
    assert loaded.model.factors[0].rows == {(): (0.7, 0.3)}


@pytest.mark.parametrize(
    "state", ["<5", ">=7.5", "12+", "a/b", "very dry", "(0_5]", "[1_2)", "table", "größe", "4_5"]
)
def test_state_names_accept_special_characters(files, state):
    network = files.load(build_sprinkler_bif().replace("dry", state))
    assert network.factors[2].rows[state, "on"] == (0.2, 0.8)


@pytest.mark.parametrize(
    "states",
    [
        ("(0.0, 40.0]", "(40.0, 90.0]"),
        ("[0,1)", "[1,Inf]"),
        ("(-inf, -1e3)", "(-1e3, inf)"),
        ("]0, 1[", "[1, 2["),
        ("[0.5;1.5[", "[1.5;2.5]"),
        ("low (a, b)", "very high"),
        ("a)", "b]"),
        ('5"', '6"'),
    ],
)
def test_unquoted_states_can_contain_delimiters(files, states):
    content = build_sprinkler_bif().replace("dry", states[0]).replace("wet", states[1])
    network = files.load(content)
    assert network.states["rain"] == states
    assert network.factors[2].rows[states[0], "on"] == (0.2, 0.8)
    assert network.factors[2].rows[states[1], "off"] == (0.3, 0.7)


@pytest.mark.parametrize(
    "name", ["heavy rain", "property", "variable", "rain-1.a", "rain(t)", "rain?", "雨"]
)
def test_variable_names_accept_special_characters(files, name):
    assert files.load(build_sprinkler_bif().replace("rain", name)).graph.parents("lawn") == {
        name,
        "hose",
    }


@pytest.mark.parametrize(
    "numbers",
    ["0.33 0.33 0.33", "0.3 0.3 0.3", "0.667 0.167 0.167", "0.99999988 0.0", "0.9999 1.234e-04"],
)
def test_rounded_rows_are_kept_as_printed(files, numbers):
    assert files.load(build_single_variable_bif(numbers)).factors[0].rows[()] == tuple(
        map(float, numbers.split())
    )


@pytest.mark.parametrize(
    "numbers",
    [
        "0.5 0.4",
        "0.9 0.05",
        "0.330 0.330 0.330",
        "1 1",
        "0 0",
        "1.5 -0.5",
        "nan 1",
        "0.5 1e-99999999999999999999",
        "x y",
    ],
)
def test_rows_outside_rounding_tolerance_are_rejected(files, numbers):
    assert "line 1: In the table of A" in files.get_error(build_single_variable_bif(numbers))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            build_sprinkler_bif(ROWS.replace("wet, on", "wett, on")),
            "line 10: In the table of lawn, wett is not",
        ),
        (
            build_sprinkler_bif(ROWS + "\n(dry, on) 0.5, 0.5;"),
            "line 11: In the table of lawn, a row is given twice",
        ),
        (build_sprinkler_bif("(dry) 0.5, 0.5;"), "one value for each parent"),
        (build_sprinkler_bif("(dry, on) 0.5, 0.25, 0.25;"), "3 numbers where 2"),
        (build_sprinkler_bif("table 0.5 0.5;"), "2 numbers where 8"),
        (
            build_sprinkler_bif(family="lawn | rain, hoes"),
            "line 8: No variable hoes is declared. Did you mean hose",
        ),
        (build_sprinkler_bif(family="lawn | rain, rain"), "each once"),
        (build_sprinkler_bif(family="rain"), "second probability block"),
        (
            build_sprinkler_bif().replace("[ 2 ] { off", "[ 3 ] { off"),
            "line 4: hose is declared with 3",
        ),
        (
            build_sprinkler_bif().replace("variable hose", "variable rain"),
            "line 4: rain is declared twice",
        ),
        (
            build_sprinkler_bif().replace("probability ( hose )", "//"),
            "line 4: hose has no probability block",
        ),
        (
            build_sprinkler_bif().replace("( rain ) { table", "( rain | lawn ) { default"),
            "line 8: This line closes",
        ),
        (build_sprinkler_bif().replace("discrete [ 2 ] { dry, wet }", "continuous"), "line 3"),
        (build_sprinkler_bif()[:-3], "line 10"),
        (
            build_sprinkler_bif().replace("probability ( lawn", "/* probability ( lawn"),
            "line 8: This comment",
        ),
        (
            build_sprinkler_bif().replace("probability ( lawn", "probabilty ( lawn"),
            "line 8: Expected a network",
        ),
        (
            build_sprinkler_bif(ROWS.replace("0.7;\n", "0.7\n")),
            "line 9: In the table of lawn, a row does not",
        ),
        (
            build_sprinkler_bif(ROWS.replace("0.2, 0.8", "0.2, nan")),
            "line 10: In the table of lawn",
        ),
        (
            build_sprinkler_bif(ROWS.replace("0.2, 0.8", "1.2, -0.2")),
            "line 10: In the table of lawn",
        ),
        (
            build_sprinkler_bif("(dry, on) 0.5;\n(wet, on) 0.5, 0.5, 0.5;"),
            "line 9: In the table of lawn, a row",
        ),
        (
            build_sprinkler_bif(family="lawn, rain | hose"),
            "line 8: ( lawn, rain | hose ) must name a variable",
        ),
        ("network empty { }", "no variable block"),
    ],
)
def test_errors_report_line_and_cause(files, content, cause):
    assert cause in files.get_error(content)


@pytest.mark.parametrize("rest", ["", "(wet, on) NaN, NaN;", "(wet, on) NA, NA;"])
def test_absent_rows_stay_unknown(files, rest):
    content = build_sprinkler_bif("property function max;\n(dry, off) 0.9, 0.1;" + rest)
    assert "Rows are missing from the tables of lawn" in files.get_report(content)
    with pytest.raises(InputError, match="lawn"):
        files.load(content).probability("lawn = green")


def test_a_quoted_label_differs_from_a_state_that_contains_quotes(files):
    content = build_sprinkler_bif("(dry, on) 0.2, 0.8;").replace("wet", r'"\"dry\""')
    network = files.load(content.replace("(dry,", '("dry",'))
    assert network.states["rain"] == ("dry", '"dry"')
    assert network.factors[2].rows == {("dry", "on"): (0.2, 0.8)}


def test_text_between_blocks_is_reported(files):
    assert "skipped, first on line 8" in files.get_report(HEAD + "End of file")


@st.composite
def generate_networks(draw):
    """BIF text in a random dialect, and the parents and rows that it encodes for each variable."""
    spelling = draw(st.sampled_from(["s{}", "{}", "very high {}", "({}, 9]", "<{}", "x/{}"]))
    quote = draw(st.sampled_from(["", '"']))
    separator = draw(st.sampled_from([", ", ",", " "] if quote else [", ", ","]))

    def join_names(names):
        return separator.join(f"{quote}{name}{quote}" for name in names)

    states, expected, blocks = {}, {}, []
    for name in ["A", "b.1", "C c", "table"]:
        parents = tuple(draw(st.permutations(list(states)))[: draw(st.integers(0, 3))])
        size = draw(st.integers(1, 3))
        states[name] = [spelling.format(index) for index in range(size)]
        rows = {}
        for key in product(*(states[parent] for parent in parents)):
            weights = draw(st.lists(st.integers(1, 9), min_size=size, max_size=size))
            rows[key] = tuple(weight / sum(weights) for weight in weights)
        entries = [f"({join_names(key)}) {separator.join(map(str, rows[key]))};" for key in rows]
        layout = draw(st.sampled_from(["rows", "table", "default"]))
        if layout == "table":
            cells = (str(row[index]) for index in range(size) for row in rows.values())
            entries = [f"table {separator.join(cells)};"]
        elif layout == "default":
            entries[0] = f"default {separator.join(map(str, next(iter(rows.values()))))};"
        body = "\n".join(draw(st.permutations(entries)))
        family = join_names([name]) + f" | {join_names(parents)}" * bool(parents)
        declaration = f"type discrete [ {size} ] {{ {join_names(states[name])} }};"
        blocks.append(f"variable {join_names([name])} {{\n{declaration}\n}}")
        blocks.append(f"probability ( {family} ) {{\n{body}\n}}")
        expected[name] = parents, rows
    return "\n".join(draw(st.permutations(blocks))), expected


@seed(1)
@settings(max_examples=60, deadline=None)
@given(generate_networks())
def test_generated_networks_are_read_exactly(files, generated):
    content, expected = generated
    network = files.load(content, "bif")
    assert {f.variable: (f.parents, f.rows) for f in network.factors} == expected


def test_an_unused_variable_needs_no_table(files):
    assert "no probability block for lawn" in files.get_report(HEAD)


def test_default_row_expansion_is_limited(files):
    names = [f"V{number}" for number in range(40)]
    declared = "".join(f"variable {name} {{ type discrete [2] {{a, b}}; }}\n" for name in names)
    with pytest.raises(LimitError):
        files.read(declared + f"probability ({' '.join(names)}) {{ default 0.5, 0.5; }}")


@pytest.mark.parametrize(
    "entry",
    [
        "(dry, off) 0.9, 0.1;",
        '("dry", "off")\n 9e-1 .1 ;',
        "(dry, off) 1, 0",
        "(dry, off) NaN, NaN;",
        "default 0.9, 0.1;",
        "table 0.9 0.2 0.3 0.3 0.1 0.8 0.7 0.7;",
    ],
)
@pytest.mark.parametrize("text", ["note", 'note = "a"', "position = (1, 2)"])
def test_property_without_a_semicolon_does_not_absorb_a_row(files, text, entry):
    content = build_sprinkler_bif(f"(wet, on) 0.3, 0.7; property {text} {entry}")
    assert "line 9: This property ends in probabilities" in files.get_error(content)


@pytest.mark.parametrize(
    "text", ['"(dry, off) 0.5, 0.5"', "see table 1", "see table 10", "(Smith) 2001, 10", "(0, 1)"]
)
def test_property_that_is_no_row_is_skipped(files, text):
    network = files.load(build_sprinkler_bif(f"property note = {text}; {ROWS}"))
    assert network.factors[-1].rows == LAWN

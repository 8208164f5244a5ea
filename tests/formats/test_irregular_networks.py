import pytest

BIF = """variable A { type discrete [ 3 ] { x, y, z }; }
variable B { type discrete [ 3 ] { a, b, c }; }
probability ( A ) { table 0.2, 0.3, 0.5; }
probability ( B | A ) { table CELLS; }
"""
XMLBIF = """<BIF VERSION="0.3"><NETWORK>
<VARIABLE><NAME>A</NAME><OUTCOME>x</OUTCOME><OUTCOME>y</OUTCOME><OUTCOME>z</OUTCOME></VARIABLE>
<VARIABLE><NAME>B</NAME><OUTCOME>a</OUTCOME><OUTCOME>b</OUTCOME><OUTCOME>c</OUTCOME></VARIABLE>
<DEFINITION><FOR>A</FOR><TABLE>0.2 0.3 0.5</TABLE></DEFINITION>
<DEFINITION><FOR>B</FOR><GIVEN>A</GIVEN><TABLE>CELLS</TABLE></DEFINITION>
</NETWORK></BIF>"""
XDSL = """<smile><nodes>
<cpt id="A"><state id="x"/><state id="y"/><state id="z"/>
<probabilities>0.2 0.3 0.5</probabilities></cpt>
<cpt id="B"><state id="a"/><state id="b"/><state id="c"/><property id="unit">none</property>
<parents>A</parents><probabilities>CELLS</probabilities></cpt>
</nodes></smile>"""
NET = """net {}
node A { states = ("x" "y" "z"); }
node B { states = ("a" "b" "c"); }
potential (A) { data = (0.2 0.3 0.5); }
potential (B | A) { data = (CELLS); }
"""
ROW_MAJOR = "0.6 0.3 0.1 0.2 0.5 0.3 0.1 0.3 0.6"
COLUMN_MAJOR = "0.6 0.2 0.1 0.3 0.5 0.3 0.1 0.3 0.6"
ROWS = {("x",): (0.6, 0.3, 0.1), ("y",): (0.2, 0.5, 0.3), ("z",): (0.1, 0.3, 0.6)}


@pytest.mark.parametrize(
    ("format", "template"), [("bif", BIF), ("xmlbif", XMLBIF), ("xdsl", XDSL), ("net", NET)]
)
def test_transposed_table_does_not_pass_as_rounded(files, format, template):
    standard, opposite = (COLUMN_MAJOR, ROW_MAJOR) if format == "bif" else (ROW_MAJOR, COLUMN_MAJOR)
    assert files.load(template.replace("CELLS", standard)).factors[1].rows == ROWS
    transposed_text = template.replace("CELLS", opposite)
    assert "table of B, the rows sum to 1 only if" in files.get_error(transposed_text)
    assert "tables of B" in files.get_report(transposed_text, format)


@pytest.mark.parametrize("template", [BIF, XMLBIF, XDSL])
def test_sum_far_from_1_is_reported(files, template):
    assert "far from 1" in files.get_report(template.replace("CELLS", "0.3 " * 9))
    assert "far from 1" not in files.get_report(template.replace("CELLS", "0.33 " * 9))


@pytest.mark.parametrize("states", ["a, # first\n b, c", "a,\n b,\n c % last\n"])
def test_foreign_comment_among_states_is_rejected(files, states):
    text = BIF.replace("CELLS", COLUMN_MAJOR)
    assert "could be a comment" in files.get_error(text.replace("a, b, c", states))
    network = files.load(text.replace("a, b, c", '"a # b",\n 5 %,\n 10 %\n'))
    assert network.states["B"] == ("a # b", "5 %", "10 %")


def test_nested_elements_are_read(files):
    cells = "<ROW>0.6 0.3 0.1</ROW><ROW>0.2 0.5 0.3</ROW><ROW>0.1 0.3 0.6</ROW>"
    assert files.load(XMLBIF.replace("CELLS", cells)).factors[1].rows == ROWS
    text = XDSL.replace("CELLS", "").replace(">A<", "><parent>A</parent><")
    assert files.load(text).factors[1].parents == ("A",)


def test_xdsl_does_not_lose_arcs(files):
    text = XDSL.replace("CELLS", "0.2 0.3 0.5").replace("parents>", "parent>")
    assert "Did you mean <parents>" in files.get_error(text)
    section = '</nodes><dynamic><cpt id="A" order="1"><parents>B</parents></cpt></dynamic>'
    text = XDSL.replace("CELLS", ROW_MAJOR).replace("</nodes>", section)
    assert "A is a node of type dynamic cpt" in files.get_error(text)


def test_initial_table_beside_an_expression_is_rejected(files):
    text = NET.replace("data = (CELLS)", "model_data = (Distribution(6, 3, 1)); data = (CELLS)")
    assert "model_data" in files.get_error(text.replace("CELLS", "1 " * 9))
    assert files.load(text.replace("CELLS", ROW_MAJOR)).factors[1].rows == ROWS


def test_xdsl_from_pyagrum_has_the_first_parent_varying_fastest(files):
    states = '<state id="0"/><state id="1"/>'
    roots = [f'<cpt id="{n}">{states}<probabilities>0.5 0.5</probabilities></cpt>' for n in "AB"]
    template = (
        f'<smile><nodes>{"".join(roots)}<cpt id="C">{states}<parents>A B</parents>'
        "<probabilities>0.1 0.9 0.2 0.8 0.3 0.7 0.4 0.6</probabilities></cpt></nodes>"
        '<extensions><genie app="APPLICATION"/></extensions></smile>'
    )
    for application, expected in (("GeNIe 4.1", (0.3, 0.7)), ("aGrUM 3.3.1", (0.2, 0.8))):
        factor = files.load(template.replace("APPLICATION", application)).factors[2]
        assert factor.rows[tuple({"A": "1", "B": "0"}[n] for n in factor.parents)] == expected
    assert "pyAgrum wrote" in files.get_report(template.replace("APPLICATION", "aGrUM 1.9.0"))
    assert "order of parents" in files.get_error(template.replace("APPLICATION", "aGrUM 4.0.0"))


def test_net_from_pyagrum_has_unquoted_intervals(files):
    text = NET.replace("CELLS", ROW_MAJOR).replace('"a" "b" "c"', "[-1;0.5[ [0.5;1.5[ [1.5;4] ")
    assert files.load(text).states["B"] == ("[-1;0.5[", "[0.5;1.5[", "[1.5;4]")

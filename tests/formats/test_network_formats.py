"""XMLBIF, XDSL and Hugin's NET."""

from itertools import product
from math import prod

import pytest

from benchmarks.files import generate_network
from benchmarks.network_formats import WRITERS
from semigraphoid import load, save
from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.distributions.discrete.factor import Factor
from semigraphoid.distributions.model.network import Network

XMLBIF = """<?xml version="1.0"?>
<!DOCTYPE BIF [ <!-- it's [a] DTD --> <!ATTLIST VARIABLE TYPE (nature|decision) "nature"> ]>
<BIF VERSION="0.3"><NETWORK><NAME>farm</NAME>
<VARIABLE><NAME>Rain</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME></VARIABLE>
<VARIABLE TYPE="nature"><NAME> Mud </NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME></VARIABLE>
<DEFINITION><FOR>Rain</FOR><TABLE>0.2 0.8</TABLE></DEFINITION>
<DEFINITION><FOR>Mud</FOR><GIVEN>Rain</GIVEN><TABLE>0.7 0.3 <!-- no --> 0.1 0.9</TABLE></DEFINITION>
</NETWORK></BIF>"""
XDSL = """<smile version="1.0" id="farm"><nodes>
<cpt id="Rain"><state id="yes"/><state id="no"/><probabilities>0.2 0.8</probabilities></cpt>
<cpt id="Mud"><state id="yes"/><state id="no"/><parents>Rain</parents>
<probabilities>0.7 0.3 0.1 0.9</probabilities></cpt>
</nodes><extensions><genie><node id="Mud"><name>Mud?</name></node></genie></extensions></smile>"""
NET = """% A farm's "net
net { node_size = (80 40); }
node Rain { label = "50% {wet}; \\"x\\""; states = ("yes" "no"); }
discrete node Mud { states = (yes no); }
potential (Rain |) { data = (0.2 0.8); }
potential (Mud | Rain) { data = ((0.7 0.3) % Rain=yes
  (0.1 0.9)); experience = (1 1); }
"""
NET_CLASS = "class farm {\n inputs = ();\n" + NET.split("\n", 2)[2] + "} % class farm\n"


def replace_leaf_node(markup):
    return XDSL.partition('<cpt id="Mud">')[0] + markup + "</nodes></smile>"


@pytest.mark.parametrize(
    "text", [XMLBIF, "\n " + XMLBIF.replace("<BIF ", '<BIF xmlns="urn:bif" '), XDSL, NET, NET_CLASS]
)
def test_each_format_gives_the_same_tables(files, text):
    assert files.load(text).factors == (
        Factor("Rain", (), ("yes", "no"), {(): (0.2, 0.8)}),
        Factor("Mud", ("Rain",), ("yes", "no"), {("yes",): (0.7, 0.3), ("no",): (0.1, 0.9)}),
    )


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("seed", range(3))
def test_random_networks_are_read_unchanged(tmp_path, format, seed):
    network = generate_network(12, seed)
    WRITERS[format](network, tmp_path / "network")
    assert load(tmp_path / "network").factors == network.factors


@pytest.mark.parametrize("suffix", ["bifxml", "net", "xdsl"])
def test_marginals_agree_with_pyagrum(tmp_path, suffix):
    pyagrum = pytest.importorskip("pyagrum")
    pyagrum.initRandom(1)
    path = str(tmp_path / f"network.{suffix}")
    pyagrum.saveBN(pyagrum.fastBN("A[3]->C[4]<-B[2]->D[3]<-C;A->D"), path)
    save(network := load(path), tmp_path / "saved.bifxml")
    for peer_path in (path, str(tmp_path / "saved.bifxml")):
        inference = pyagrum.LazyPropagation(peer := pyagrum.loadBN(peer_path))
        for name in peer.names():
            marginal = network.compute_conditional(name, ()).rows[()]
            assert marginal == pytest.approx(inference.posterior(name).tolist(), abs=1e-5)


def test_a_deterministic_node_is_expanded(files):
    text = replace_leaf_node(
        '<deterministic id="Mud"><state id="a"/><state id="b"/><parents>Rain</parents>'
        "<resultingstates>b a</resultingstates></deterministic>"
    )
    assert files.load(text).factors[1].rows == {("yes",): (0, 1), ("no",): (1, 0)}


def test_a_noisy_max_equals_the_enumeration_of_its_effects(files):
    text = replace_leaf_node(
        '<cpt id="Hose"><state id="off"/><state id="high"/><state id="low"/>'
        "<probabilities>0.5 0.3 0.2</probabilities></cpt>"
        '<noisymax id="Mud"><state id="deep"/><state id="thin"/><state id="none"/>'
        "<parents>Rain Hose</parents><strengths>0 1 1 2 0</strengths><parameters>"
        ".5 .3 .2  0 0 1  .6 .3 .1  .1 .4 .5  0 0 1  .01 .04 .95</parameters></noisymax>"
    )
    effects = {"yes": (0.5, 0.3, 0.2), "high": (0.6, 0.3, 0.1), "low": (0.1, 0.4, 0.5)}
    rows = files.load(text).factors[2].rows
    assert len(rows) == 6
    for key, row in rows.items():
        causes = [(0.01, 0.04, 0.95), *(effects[state] for state in key if state in effects)]
        expected = [0, 0, 0]
        for indices in product(range(3), repeat=len(causes)):
            expected[min(indices)] += prod(map(tuple.__getitem__, causes, indices, strict=True))
        assert row == pytest.approx(expected)


def test_the_expansion_of_a_noisy_max_is_limited(files):
    states, names = '<state id="y"/><state id="n"/>', [f"P{index}" for index in range(40)]
    roots = "".join(f'<cpt id="{name}">{states}</cpt>' for name in names)
    node = f'<noisymax id="M">{states}<parents>{" ".join(names)}</parents></noisymax>'
    with pytest.raises(LimitError, match="With M"):
        files.load(replace_leaf_node(roots + node))


@pytest.mark.parametrize(
    ("declaration", "expected"),
    [
        ('states = ("" ""); subtype = boolean;', ("false", "true")),
        ('states = ("" ""); subtype = number; state_values = (2 5);', ("2", "5")),
        ('states = ("" ""); subtype = interval; state_values = (0 1 5);', ("0 - 1", "1 - 5")),
    ],
)
def test_hugin_subtypes_name_blank_states(files, declaration, expected):
    assert files.load(NET.replace("states = (yes no);", declaration)).states["Mud"] == expected


def test_hugin_weights_are_normalized_and_absent_data_stay_unknown(files):
    assert files.load(NET.replace("0.2 0.8", "1 3")).factors[0].rows == {(): (0.25, 0.75)}
    assert "normalized in the tables of Rain" in files.get_report(NET.replace("0.8", "0.6"))
    assert "between 0 and 1" in files.get_error(NET.replace("0.2 0.8", "-1 3"))
    assert "unknown in the tables of Rain" in files.get_report(NET.replace("data = (0.2 0.8);", ""))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (XMLBIF.replace('E TYPE="nature"', 'E TYPE="decision"'), "5: Mud is a node of type decis"),
        (XMLBIF.replace("0.1 0.9", "0.1"), "line 7: The table of Mud has 3 numbers where 4"),
        (XMLBIF.replace("0.1 0.9", "0.1 0.5"), "sums to 0.6"),
        (XMLBIF.replace("GIVEN", "GIVN"), "<GIVN> is not an element"),
        (XMLBIF.replace("<GIVEN>Rain", "<GIVEN>Rian"), "No variable 'Rian'"),
        (XMLBIF.replace("<FOR>Mud", "<FOR>Rain"), "Rain has a second table"),
        (XMLBIF.replace("<TABLE>0.2 0.8", "<GIVEN>Mud</GIVEN><TABLE>1 0 0 1"), "cycle"),
        (XMLBIF.replace("DEFINITION", "PROBABILITY").replace('"0.3"', '"0.2"'), "before version"),
        (XMLBIF[:-10], "line 8: This is not well-formed XML"),
        (XMLBIF.replace("<!ATT", '<!ENTITY a "b"><!ATT'), "line 2: This declares an XML entity"),
        (XMLBIF.replace("<!ATT", '<!ENTITY a SYSTEM "other.txt"><!ATT'), "never expanded"),
        (XMLBIF.replace("farm", "&a;"), "undefined entity"),
        (replace_leaf_node('<equation id="Mud"/>'), "Mud is a node of type equation"),
        (replace_leaf_node('<utility id="Gain"/>'), "Gain is a node of type utility"),
        (XDSL.replace('id="Mud">', 'id="Mud" dynamic="plate">'), "type dynamic cpt"),
        (XDSL.replace('"no"', '"yes"'), "a distinct name for each"),
        (NET.replace("discrete node", "continuous node"), "4: Mud is a node of type continuous"),
        (NET.replace("discrete node", "decision"), "Mud is a node of type decision"),
        (NET + "instance Barn : barn ();", "Barn is a node of type instance"),
        (NET.replace("data = (0.2 0.8)", "model_data = (A == 1)"), "type expression"),
        (NET.replace("0.9));", "0.9))"), "line 6: Expected 'name = value;'"),
        (NET.partition("potential (Mud")[0], "Mud has no table"),
        (NET_CLASS * 2, "after one class"),
    ],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_errors_name_their_cause(files, text, cause):
    assert cause in files.get_error(text)


def test_xml_nesting_is_limited(files):
    with pytest.raises(LimitError, match="nested"):
        files.load("<smile>" + "<a>" * 5000 + "</a>" * 5000 + "</smile>")


def test_saved_xmlbif_preserves_markup_in_names_and_missing_rows(tmp_path):
    states = ("<5", 'a & "é"')
    factors = (
        Factor("</NAME>", (), states, {(): (1 / 3, 2 / 3)}),
        Factor("B", ("</NAME>",), states, {("<5",): (1e-20, 1.0)}),
    )
    save(Network(factors, exact=False), tmp_path / "n.xmlbif")
    assert load(tmp_path / "n.xmlbif").factors == factors


def test_only_unedited_xmlbif_is_replaced(tmp_path):
    path = tmp_path / "n.xml"
    save(generate_network(3, 0), path)
    network = generate_network(4, 1)
    assert save(network, path).replaced
    path.write_text(path.read_text() + "<!-- NAME -->")
    with pytest.raises(InputError, match="not replaced"):
        save(network, path)


def test_xmlbif_observed_element_is_ignored(files):
    report = files.get_report(
        '<BIF VERSION="0.3"><NETWORK><VARIABLE><NAME>A</NAME><OUTCOME>x</OUTCOME>'
        "<OUTCOME>y</OUTCOME><OBSERVED>x</OBSERVED></VARIABLE>"
        "<DEFINITION><FOR>A</FOR><TABLE>0.25 0.75</TABLE></DEFINITION></NETWORK></BIF>"
    )
    assert "Observed values" in report


def test_net_weights_within_printed_precision_are_normalized(files):
    content = 'node A { states = ("w" "x" "y" "z"); } potential (A) { data = (0.4 0.4 0.2 0.1); }'
    assert files.load(content).factors[0].rows[()] == pytest.approx([n / 11 for n in (4, 4, 2, 1)])
    assert "normalized" in files.get_report(content)

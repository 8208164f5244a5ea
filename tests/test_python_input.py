"""Arguments of the Python API that have a plausible wrong reading."""

from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from semigraphoid import (
    DAG,
    PDAG,
    Gaussian,
    InputError,
    Network,
    Relation,
    Session,
    Statement,
    Table,
    UndirectedGraph,
    find,
    fit,
    isomorph,
)

CONFOUNDED = [("U", "X"), ("U", "Y"), ("V", "X"), ("Income", "Y"), ("X", "Y")]
GRAPH = DAG.parse("D -> G <- I; I -> S; G -> L")
XOR = Table(["A", "B", "C"], {(a, b, a ^ b): 1 for a in (0, 1) for b in (0, 1)})
FRAME = pd.DataFrame({"A": [0, 0, 1, 1, 1, 1], "B": [0, 1, 0, 1, 1, 1], "C": [3, 1, 4, 1, 5, 9]})


@pytest.mark.parametrize("graph_class", [DAG, PDAG, UndirectedGraph])
@pytest.mark.parametrize("mark", ["latent", "selected", "exposure", "outcome"])
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("u", "Did you mean U"),
        ("Incme", "Did you mean Income"),
        ("UV", r"\['U', 'V'\]"),
        ("U, Income", r"\['U', 'Income'\]"),
        ("U1 U2", r"\['U1', 'U2'\]"),
        ("", r"\[\]"),
    ],
)
def test_mark_that_resembles_nodes_must_be_declared(graph_class, mark, name, message):
    with pytest.raises(InputError, match=message):
        graph_class(CONFOUNDED, **{mark: name})
    assert graph_class(CONFOUNDED, nodes=[name], **{mark: name}).marks[mark] == {name}


def test_unrelated_mark_adds_an_isolated_node():
    assert DAG([("V1", "V2")], latent=["V10", "H"]).nodes == ("V1", "V2", "H", "V10")


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ({"A": ["B"], "B": ["C"]}.items(), "dict of children"),
        ([("A", ["B", "C"])], "has a list"),
        ([("A", ("B", "C"))], "has a tuple"),
        ([iter(["A", {"B"}])], "has a set"),
        ([{"source": "A", "target": "B"}], "pair of nodes"),
        ([{"A", "B"}], "no direction"),
        ([("A", None)], "lacks an end"),
        ([["A", float("nan")]], "lacks an end"),
    ],
)
def test_malformed_link_is_refused(links, message):
    with pytest.raises(InputError, match=message):
        DAG(links)


def test_unambiguous_links_are_read():
    assert UndirectedGraph([{"B", "A"}]).edges == (("A", "B"),)
    assert DAG(np.array([[1, 2]])).arcs == DAG([[1, "2"]]).arcs == (("1", "2"),)
    assert DAG([((0, 0), (0, 1))]).arcs == (("(0, 0)", "(0, 1)"),)
    assert DAG.from_networkx(nx.DiGraph([("U", (0, 1))])).arcs == (("U", "(0, 1)"),)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: find(GRAPH, "minimal imap", "dag", order=set("LSGID")), "no order"),
        (lambda: GRAPH.markov("ordered", set("LSGID")), "no order"),
        (lambda: GRAPH.blocked({"D", "G", "I"}), "no order"),
        (lambda: Table({"A", "B"}, {(0, 1): 1}), "no order"),
        (lambda: XOR.marginal({"A", "B"}), "no order"),
        (lambda: Network.written([("C", {"A", "B"}, [])]), "no order"),
        (lambda: XOR.distribution("A", given={"B": 1}), "pass `event`"),
        (lambda: DAG(CONFOUNDED, latent={"U": True, "V": False}), "truth values"),
        (lambda: DAG(nodes="A, B"), r"\['A', 'B'\]"),
        (lambda: Relation({"A ⊥ B": True, "A ⊥ C": False}), "not A ⊥ C"),
        (lambda: Relation().assuming({"A ⊥ C": False}), "truth values"),
        (lambda: Relation(variables="A B"), r"\['A', 'B'\]"),
        (lambda: Relation(["X ⊥ Y | \theta"]), r'r"\\theta"'),
        (lambda: Relation(["X ⊥ Y | \nu"]), r'r"\\nu"'),
        (lambda: Relation().prove("\rho_1 ⊥ Y"), r'r"\\rho"'),
        (lambda: Statement.parse("X \bot Y"), r'r"\\bot"'),
        (lambda: DAG.parse("A -> \tau"), "raw string"),
        (lambda: Gaussian.written(["X", "Y"], {"Y": "\theta*X"}), "raw string"),
        (lambda: Table(["A", "B"], FRAME), "value_counts"),
        (lambda: Table(["A", "C"], FRAME[["A", "B"]].value_counts()), "index levels are A, B"),
        (lambda: Gaussian.from_precision(["A", "B"], FRAME.cov()), "same names"),
        (lambda: fit(DAG(nodes="A"), {"A": {0: 1}, "B": [1]}), "Column B must map"),
        (lambda: fit(DAG(nodes="A"), {"A": {0, 1}}), "must be a list"),
        (lambda: fit(DAG(nodes="A"), FRAME.value_counts()), "is a Series"),
        (lambda: Network.written([("A", [], [(v, [], 0.3333333333) for v in "abc"])]), "rounded"),
    ],
)
def test_error_names_the_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("name", ["", "∅", "C,D", "{C, D}"])
def test_name_that_is_written_like_a_set_must_be_declared(name):
    statement = Statement(x="A", y="B", given=name)
    with pytest.raises(InputError, match="A string is one name"):
        Relation([statement])
    with pytest.raises(InputError, match="A string is one name"):
        Relation("A ⊥ B").prove(statement)
    assert Relation([statement], variables=[name]).prove(statement).verdict == "derivable"


def test_script_takes_a_quoted_name_as_written():
    script = 'relation R { A ⊥ "C D" | "{B}" }; holds A ⊥ "C D" | "{B}" in R; prove A ⊥ B | "B,C"'
    assert [answer.answer for answer in Session().run("assume A ⊥ B; " + script)] == [
        True,
        "refuted",
    ]


def test_names_with_punctuation_and_layout_are_read():
    names = ["Income, net", "X(1,2)", "blood pressure"]
    assert Relation(Statement(x="A", y=names)).variable_set == {"A", *names}
    assert Relation('A ⊥ "B,C"').variables == ("A", "B,C")
    assert DAG.parse("a -> u\nu -> v\n\tv -> w") == DAG(zip("auv", "uvw", strict=True))


@pytest.mark.parametrize(
    "answer", [isomorph(XOR), GRAPH.classify(GRAPH), XOR.when("A ⊥ B | C")], ids=type
)
def test_answer_with_several_parts_has_no_truth_value(answer):
    with pytest.raises(TypeError):
        bool(answer)


def test_answer_equals_its_bare_value():
    assert GRAPH.blanket("D") == {"G", "I"} != GRAPH.blanket("L")
    assert GRAPH.ball("D") == {"G", "L"}
    assert GRAPH.relatives("G", "parents") == {"D", "I"}
    assert [GRAPH.explain("D ⊥ I"), XOR.explain("A ⊥ B | C")] == [True, False]
    assert GRAPH.explain("D ⊥ I") == GRAPH.explain("D ⊥ I") != GRAPH.explain("D ⊥ S")
    assert XOR.probability("A = 1")
    assert not XOR.probability("A = 1 and B = 1 and C = 1")


def test_results_with_one_bare_value_have_distinct_hashes():
    statements = list(GRAPH.independences())
    hashes = {hash(GRAPH.explain(statement)) for statement in statements * 2}
    assert len(hashes) == len(statements)


@pytest.mark.parametrize(
    "text", ["\nu -> x\nu -> op\n", "\nu -> x\nu -> op", "\n\tu -> x\n\top <- u\n"]
)
def test_layout_is_not_taken_for_a_latex_command(text):
    assert DAG.parse(text) == DAG([("u", "x"), ("u", "op")])
    assert Relation("\nu ⊥ v | w\n").variables == ("u", "v", "w")


@pytest.mark.parametrize("text", ["\nu ⊥ v", "X ⊥ A,\nu", "\nX ⊥ Y | \nu\n", "\n\theta ⊥ Y\n"])
def test_latex_command_in_a_plain_string_is_refused(text):
    with pytest.raises(InputError, match="raw string"):
        Relation(text)


def test_name_with_a_space_is_one_name_unless_its_parts_are_variables():
    graph = DAG([("X t", "Y"), ("Y", "Z")])
    assert Relation(graph.markov("local")).holds(Statement(x="X t", y="Z", given="Y"))
    statement = Statement(x="Gene A", y="Gene B", given="Gene")
    assert Relation([statement]).prove(statement).verdict == "derivable"
    with pytest.raises(InputError, match="A string is one name"):
        Relation(["A ⊥ B", Statement(x="C", y="A B")])


def test_dict_of_dicts_is_aligned_on_its_row_names():
    columns = FRAME[["A", "B"]].to_dict()
    columns["B"] = dict(reversed(columns["B"].items()))
    network = fit(DAG([("A", "B")]), columns)
    assert network.probability("B = 1", given="A = 1") == 0.75


def test_unnamed_counts_of_groupby_are_not_ignored():
    counts, graph = FRAME.groupby(["A", "B"]).size().reset_index(), DAG([("A", "B")])
    with pytest.raises(InputError, match="weights='0'"):
        fit(graph, counts)
    for weights in ("0", 0):
        assert float(fit(graph, counts, weights=weights).probability("A")) == pytest.approx(2 / 3)


@pytest.mark.parametrize("normalize", [False, True])
def test_value_counts_are_matched_with_the_variables(normalize):
    frame = FRAME[["A", "B"]].iloc[1:].assign(B=list("xyyyx"))
    table = Table(["B", "A"], frame.value_counts(normalize=normalize))
    assert table.rows["y", "1"] == Fraction(3, 5)
    assert Table("A", frame["A"].value_counts()).probability("A = 1") == "4/5"


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_matrix_and_frame_are_read():
    model = Gaussian.from_covariance(["A", "B"], np.matrix([[2, 1], [1, 3]]))
    assert model.covariance().rows == [[2, 1], [1, 3]]
    rows = Gaussian.from_covariance(["C", "A", "B"], FRAME.cov()).covariance().rows
    assert np.allclose(np.array(rows, float), FRAME[["C", "A", "B"]].cov())


def test_complement_of_a_float_is_exact():
    network = Network.written([("A", [], [(1, (), 0.9999), (0, (), 1 - 0.9999)])])
    assert network.probability("A = 0") == Fraction(1, 10**4)
    table = Table(["A", "B"], np.ndenumerate(np.outer([0.999, 1 - 0.999], [1 - 0.9999, 0.9999])))
    assert table.holds("A ⊥ B")
    assert table.rows["1", "0"] == Fraction(1, 10**7)

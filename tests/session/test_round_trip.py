"""Every saved session reopens as it was, and so does each session of a released format."""

import shutil
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from semigraphoid import InputError, Session, fit, save
from semigraphoid.core.names import to_quoted_literal
from semigraphoid.distributions.model.conditioned_network import ConditionedNetwork
from semigraphoid.formats.saved_scripts.versions import migrate_script
from semigraphoid.graphs.model import DAG
from semigraphoid.session.views import build_view
from tests.session.helpers import render_text

RELEASED = Path(__file__).parent / "released"

EDGE_CASE_WORDS = r"""
    U u X x x^0 x^1 X^* X' X_1 X1 x_{t-1} \hat{X} Y(0) Y^{A=1} e(X) h(X) do(X) AB A B no No NO
    0 1 01 23 1.0 1.10 -1 1e3 5% true False in not and given by type latent bb noise P I p
    theta θ phi größe 雨 ∅ ø ⊥ _ a.b a:b 1:3 a;b a,b a|b #a {a} [a] -> restore replace moral
"""
EDGE_CASE_NAMES = [
    *EDGE_CASE_WORDS.split(),
    "a b",
    " a",
    'a"; b: c',
    "a\\",
    "a\nb",
    "“a”",
    "e\u0301",
]
COLLIDING_NAMES = ["U", "u", "X", "x", "x^0", "AB", "A", "23", "e(X)", "no", "No"]
names = (
    st.sampled_from(EDGE_CASE_NAMES)
    | st.sampled_from(COLLIDING_NAMES)
    | st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=3)
)


def distinct_names(minimum, maximum):
    return st.lists(names.map(to_quoted_literal), min_size=minimum, max_size=maximum, unique=True)


@st.composite
def graph_commands(draw, name):
    nodes = draw(distinct_names(1, 4))
    keyword = draw(st.sampled_from(["dag", "graph", "pdag"]))
    signs = {"dag": ["->", "<->"], "graph": ["--"], "pdag": ["->", "--"]}[keyword]
    entries = list(draw(st.permutations(nodes)))
    for tail, head in combinations(nodes, 2):
        if sign := draw(st.sampled_from([None, *signs])):
            entries.append(f"{tail} {sign} {head}")
    for node in nodes:
        marks = ["latent", "selected", "exposure", "outcome", "latent, exposure"]
        if mark := draw(st.none() | st.sampled_from(marks)):
            entries.append(f"{node} [{mark}]")
    if keyword == "dag":
        entries += draw(st.sampled_from([[], [], ['type="mag"'], ['type="pag"']]))
    command = f"{keyword} {name} {{ {'; '.join(entries)} }}"
    derivation = draw(st.none() | st.sampled_from(["moral", "skeleton", "cpdag", "triangulate"]))
    return [command, *([f"let {name} = {derivation} {name}"] if derivation else [])]


@st.composite
def table_commands(draw, name):
    variables = draw(distinct_names(1, 2))
    rows = list(product(*(draw(distinct_names(2, 3)) for _ in variables)))
    entries = draw(
        st.lists(st.integers(0, 3), min_size=len(rows), max_size=len(rows)).filter(any)
        | st.just(["p", "1 - p"])
    )
    body = "; ".join(f"{' '.join(row)}: {entry}" for row, entry in zip(rows, entries, strict=False))
    conditioning = [f"let {name} = {name} given {variables[0]} = {rows[0][0]}"]
    return [f"table {name} ({', '.join(variables)}) {{ {body} }}"] + conditioning * draw(
        st.booleans()
    )


@st.composite
def network_commands(draw, name):
    parent, child = draw(distinct_names(2, 2))
    first, second = draw(distinct_names(2, 2))
    p = draw(st.sampled_from(["1/3", "0", "q"]) | names.map(to_quoted_literal))
    return [
        f"network {name} {{ P({parent}) {{ {first}: {p}; {second}: 1 - {p} }}; "
        f"P({child} | {parent}) {{ {first} | {first}: 1; {second} | {second}: 1 }} }}"
    ]


@st.composite
def gaussian_commands(draw, name):
    parent, child, symbol = draw(distinct_names(3, 3))
    weight = draw(st.sampled_from(["0", "1", "-2/3", symbol, f"({symbol}^2 - 1)"]))
    equation = f"{child} = {symbol} + {weight}*{parent} + noise(var=2)"
    return [f"gaussian {name} ({child}, {parent}) {{ {equation} }}"]


@st.composite
def statement_texts(draw):
    x, y, *condition = draw(distinct_names(2, 4))
    condition = ", ".join(condition)
    bar = f" | {condition}" if condition else ""
    forms = [
        f"{x} ⊥ {y}{bar}",
        f"not {x} ⊥ {y}{bar}",
        f"I({x}, {{{condition}}}, {y})",
        f"I(<{x}>,<{condition}>,<{y}>)",
        f"I({x}; {y}{bar}) = 0",
        f"I({x}; {y}{bar}) > 0",
        f"⟨{x} | {condition or '∅'} | {y}⟩",
        f"P({x} | {y}) = P({x})",
    ]
    return draw(st.sampled_from(forms))


@st.composite
def session_commands(draw):
    commands = []
    for name in draw(distinct_names(0, 3)):
        relation = st.lists(statement_texts(), max_size=3).map(
            lambda statements, name=name: [f"relation {name} {{ {'; '.join(statements)} }}"]
        )
        strategies = (graph_commands, table_commands, network_commands, gaussian_commands)
        commands += draw(st.one_of(relation, *(strategy(name) for strategy in strategies)))
        commands += [f"use {name}"] * draw(st.booleans())
    if draw(st.booleans()):
        commands.append(f"variables {', '.join(draw(distinct_names(1, 5)))}")
    commands += [
        f"assume {statement}" for statement in draw(st.lists(statement_texts(), max_size=3))
    ]
    options = ["axioms graphoid", "axioms none", "assume positive", "assume binary"]
    options += [f"notation {choice}" for choice in ("letters", "pearl", "condition last")]
    return commands + draw(st.lists(st.sampled_from(options), max_size=3))


def describe_model(model):
    if getattr(model, "is_graph", False):
        return model, model.nodes, model.arcs, model.graph_type
    states = {name: set(values) for name, values in getattr(model, "states", {}).items()}
    return build_view(model).record(), str(build_view(model)), states, getattr(model, "exact", None)


def describe_session(session):
    state = session.snapshot.state
    models = [(name, describe_model(session[name])) for name in state.definitions]
    options = (
        state.is_declared,
        state.axioms,
        state.model_class,
        state.default_model_name,
    )
    notation = state.notation.letters, state.notation.condition_last, state.is_form_fixed
    return list(state.facts), set(state.names), options, notation, models


def reopen_session(session, directory):
    session.run('save "saved.sg" replace', directory)
    reopened = Session()
    reopened.run('run "saved.sg"', directory)
    return reopened


@settings(max_examples=150)
@given(commands=session_commands())
def test_any_session_reopens_as_it_was(tmp_path_factory, commands):
    session = Session()
    for command in commands:
        # A refused command, such as an event of probability zero, leaves the session unchanged.
        render_text(command, session)
    reopened = reopen_session(session, tmp_path_factory.mktemp("session"))
    assert describe_session(reopened) == describe_session(session)


@given(variables=st.lists(names, min_size=2, max_size=2, unique=True), data=st.data())
def test_any_fitted_network_reopens_from_a_python_save(tmp_path_factory, variables, data):
    parent, child = variables
    columns = data.draw(
        st.sampled_from(
            [
                (["Y(0)", "a b", "Y(0)"], ['"', "größe", "größe"]),
                ([0.1, 0.7, 1.9, 2.3], [1e-9, 3.3, 0.25, 7e5]),
            ]
        )
    )
    try:
        network = fit(DAG([(parent, child)]), dict(zip(variables, columns, strict=True)))
    except InputError:
        reject()
    directory = tmp_path_factory.mktemp("network")
    save(network, directory / "n.sg", name=child)
    session = Session()
    session.run('run "n.sg"', directory)
    assert describe_model(session[child]) == describe_model(network)


@pytest.fixture
def file_session(tmp_path):
    """A session whose networks come from files."""
    (tmp_path / "d.csv").write_text("A,B,C,n\nx,u,p,2\nx,v,q,1\ny,v,p,4\n")
    (tmp_path / "g.csv").write_text("X,Y\n0.1,1.5\n0.7,2.25\n1.9,2.5\n2.2,4.75\n")
    session = Session()
    session.run(
        """
        load D "d.csv"; load E "g.csv"; dag G { A -> C <- B }; dag H { X -> Y }
        let F = fit G to D weights n; let P = fit G to D weights none prior 1
        let M = fit H to E
        save P "n.bif"; load N "n.bif"
        let Q = N given A = x or not (B = u and C = p); let R = Q given true, B = v
        """,
        tmp_path,
    )
    return session


def test_loaded_and_fitted_networks_reopen(file_session, tmp_path):
    reopened = reopen_session(file_session, tmp_path)
    assert describe_session(reopened) == describe_session(file_session)


@pytest.mark.parametrize("change", [Path.unlink, lambda path: path.write_text("A,B\nk,l\nm,n\n")])
def test_networks_do_not_depend_on_their_files(file_session, tmp_path, change):
    file_session.run('save "saved.sg"', tmp_path)
    for name in ("d.csv", "g.csv", "n.bif"):
        change(tmp_path / name)
    reopened = Session()
    assert "D is not restored" in render_text('run "saved.sg"', reopened, directory=tmp_path)
    for name in "FPMNQR":
        assert describe_model(reopened[name]) == describe_model(file_session[name])
    with pytest.raises(InputError, match="D"):
        reopened.run("fit G to D")


def test_data_whose_file_changed_are_not_saved(file_session, tmp_path):
    (tmp_path / "d.csv").write_text("A,B\nk,l\nm,n\n")
    assert "D cannot be saved" in render_text('save "saved.sg"', file_session, directory=tmp_path)
    assert "d.csv" not in (tmp_path / "saved.sg").read_text()
    with pytest.raises(InputError, match="has changed"):
        file_session.run('save D "d.sg"', tmp_path)


def test_a_large_conditioned_network_is_not_expanded(tmp_path):
    factors = "; ".join(f"P(V{index}) {{ 0: 1/3; 1: 2/3 }}" for index in range(40))
    session = Session()
    session.run(f"network N {{ {factors} }}; let Q = N given V1 = 0 or V2 = 0")
    reopened = reopen_session(session, tmp_path)
    assert isinstance(reopened["Q"], ConditionedNetwork)
    assert reopened["Q"].probability("V1 = 0").value == Fraction(3, 5)


@pytest.mark.parametrize("record", ['{"factors": 1}', '{"a": 1}', '{"file": 1}', '{"factors": ['])
def test_a_malformed_record_is_an_input_error(record):
    with pytest.raises(InputError, match="malformed"):
        Session().run(f"restore N {record}")


# The expected answers are those of the release that wrote format 1.
AMBIGUOUS_ANSWERS = {
    "holds u ⊥ X | x^0 in G": True,
    "holds u ⊥ X in G": False,
    "holds U ⊥ u in H": False,
    "holds U ⊥ W | u in K": True,
    "holds X ⊥ x^0 | Z in R": True,
    "holds 23 ⊥ AB in L": True,
    "probability A = no in T": Fraction(1, 8),
    "probability A = No in T": Fraction(1, 4),
    "probability B = 1 in N": Fraction(1, 2),
    "holds X ⊥ Y in M": False,
    "probability Wet = yes in F": pytest.approx(17 / 30),
    "probability Rain = yes in Q": pytest.approx(8 / 17),
    "prove x^0 ⊥ x | 23": "derivable",
    "prove x^0 ⊥ x": "refuted",
}
EVENT_ANSWERS = {
    "probability A = true, B = true in N1": pytest.approx(0.5),
    "probability A = true, B = false in N2": pytest.approx(1),
    "probability A = true in N3": pytest.approx(3 / 17),
    "probability A = true in N4": pytest.approx(1),
}


@pytest.mark.parametrize(
    ("file", "expected_answers"),
    [
        ("ambiguous-1.sg", AMBIGUOUS_ANSWERS),
        ("ambiguous-2.sg", AMBIGUOUS_ANSWERS),
        ("declared-1.sg", {"prove X ⊥ x^0 | 23": "derivable", "prove U ⊥ u": "refuted"}),
        ("decorated-1.sg", {"prove x^0 ⊥ X | Y, Z": "derivable"}),
        ("equations-1.sg", {"holds x^0 ⊥ Y in M": False, "holds X ⊥ Y in M": True}),
        ("graph_1.sg", {"holds U ⊥ u in graph_1": False, "holds U ⊥ W | u in graph_1": True}),
        ("table_1.sg", {"probability A = No in table_1": Fraction(3, 4)}),
        ("values-1.sg", {'probability A = "Y(0)" in V': Fraction(1, 4)}),
        (
            "variants-2.sg",
            {
                "holds X1 ⊥ theta1 | X_1 in G": True,
                "holds Y1 ⊥ Y_1 in T": False,
                "holds X2X3 ⊥ X2 in Q": True,
                "holds X_BD ⊥ X_B in S": True,
                "prove V_1 ⊥ V1 | W": "derivable",
            },
        ),
        (
            "near-misses-3.sg",
            {
                "holds X ⊥ Y in N": True,
                "holds X ⊥ Z in N": False,
                "probability B = yse in T": Fraction(3, 10),
                "probability B = yse in W": Fraction(13, 25),
                "probability Y = 10 in C": Fraction(1, 3),
                "holds AB ⊥ BC in U": True,
                "probability A = a in L": pytest.approx(1 / 3),
                'prove "X_1" ⊥ "X1" | "X_B"': "derivable",
                'prove "X_{B,D}" ⊥ X_B': "derivable",
            },
        ),
        ("events-1.sg", {**EVENT_ANSWERS, "probability A = true in N5": pytest.approx(3 / 17)}),
        (
            "two-readings-3.sg",
            {
                **EVENT_ANSWERS,
                "probability A = 1 in M1": pytest.approx(0.7),
                "holds AB ⊥ CD in R": True,
                "holds BA ⊥ CD in R": False,
                "holds AB ⊥ BC, CD in E": True,
                "holds 12 ⊥ 23, 34 in F": True,
                "holds AB ⊥ C in G": False,
                'holds "x₁" ⊥ none | x_1 in H': True,
                'probability B = "¬b" in V': Fraction(1, 3),
                "prove X ⊥ YW | Z and Q ⊥ WY and X ⊥ U": "derivable",
                "prove Q ⊥ YW": "refuted",
            },
        ),
    ],
)
def test_a_released_session_answers_as_before(tmp_path, file, expected_answers):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    session = Session()
    session.run(f'run "{file}"; notation words', tmp_path)
    reopened = reopen_session(session, tmp_path)
    assert describe_session(reopened) == describe_session(session)
    for opened, (question, expected) in product((session, reopened), expected_answers.items()):
        assert opened.run(question)[0].answer == expected, question


@pytest.mark.parametrize(
    "commands",
    [
        "assume \\theta ⊥ X_{1} | x^0",
        "assume V1..V3 ⊥ x^0",
        "assume A_||_x^0",
        "assume A ⊥ x^0; count",
        "assume positive",
        "notation letters\nassume AB ⊥ x^0",
        "dag G { \\alpha -> {U, V_{1}} }",
    ],
)
def test_migration_keeps_lines_that_were_edited_by_hand(commands):
    script = f"# semigraphoid script, format version 1\n{commands}\n"
    assert migrate_script(script) == script


def test_a_typed_definition_is_not_migrated(tmp_path):
    (tmp_path / "homework.sg").write_text("dag G { U -> A; u -> B }\n")
    with pytest.raises(InputError, match="differ only in case"):
        Session().run('run "homework.sg"', tmp_path)


def test_let_refuses_an_empty_name():
    with pytest.raises(InputError, match="cannot be empty"):
        Session().run('dag G { A -> B }; let "" = moral G')


def test_a_later_format_is_refused():
    with pytest.raises(InputError, match="format version 4"):
        Session().run("# semigraphoid script, format version 4\nassume A ⊥ B")

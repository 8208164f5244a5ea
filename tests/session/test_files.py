"""`run`, and `save` to a script that loads back the same."""

import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semigraphoid import InputError, LimitError, Session
from semigraphoid.notation.printing import Notation, format_claim
from semigraphoid.session.saving import format_script
from semigraphoid.session.views import build_view
from tests.console.helpers import ENVIRONMENT, build_command_line
from tests.oracles import statements
from tests.session.helpers import collect_results, render_text

RELEASED = Path(__file__).parent / "released"


def describe_model(model):
    return model if getattr(model, "is_graph", False) else build_view(model).record()


def describe_session(session):
    state = session.snapshot.state
    models = {name: describe_model(session[name]) for name in state.definitions}
    settings = (
        state.is_declared,
        state.axioms,
        state.model_class,
        state.default_model_name,
    )
    return list(state.facts), set(state.names), settings, state.notation, models


def reload_session(session, directory):
    session.run('save "saved.sg"', directory)
    fresh = Session()
    fresh.run('notation letters; notation condition last; run "saved.sg"', directory)
    return fresh


@pytest.mark.parametrize(
    "script",
    [
        "",
        "I(A, C, B); not A ⊥ B; assume positive; assume binary; axioms graphoid + composition",
        "variables A, a, AB, Idle; A ⊥ a | AB; notation pearl; notation condition last",
        "notation letters; x ⊥ X | YZ; axioms symmetry, weak union",
        'A ⊥ "AB" | "a b"; "in" ⊥ "x\\"y"; axioms none',
        "dag G { A -> B; C }; assume markov local in G; dag H { A -> B }; assume markov local in H",
        "dag G { P -> Q }; assume markov local in G",
        'dag "my graph" { A -> B; U [latent]; U -> A; B <-> C }; use "my graph"',
        "graph U { A - B - C - D - A }; let T = triangulate U; pdag C { A -> B -- D }",
        "variables A, B, C; relation R { A ⊥ B; not A ⊥ B | C }; relation S { A ⊥ B }",
        "table T (A, B) { 0 0: p; yes 1: 1 - p }; let Q = T given B = 1",
        "network N { P(A) { 0: 0.7; 1: 0.3 } }; gaussian M (X, Y) { Y = 2 + a*X + noise(sd=2) }",
    ],
)
def test_saved_session_round_trips(script, tmp_path):
    session = Session()
    session.run(script)
    assert describe_session(reload_session(session, tmp_path)) == describe_session(session)


@given(st.lists(statements(["A", "a", "AB", "in", "x y", "1", "größe"]), max_size=4))
def test_assumptions_round_trip(premises):
    session, fresh = Session(), Session()
    lines = [format_claim(premise, Notation(letters=True)) for premise in premises]
    session.run("\n".join(["notation letters", *lines, "notation words"]))
    fresh.run(format_script(session.snapshot.state, Path()))
    assert describe_session(fresh) == describe_session(session)


def test_a_fitted_network_reopens_from_another_directory(tmp_path):
    (tmp_path / "d.csv").write_text("A,B\nx,u\nx,v\ny,v\n")
    session = Session()
    session.run('load D "d.csv"; dag G { A -> B }; let N = fit G to D prior 1', tmp_path)
    session.run("let Q = N given B = v; dag G { B -> A }; dag N { A }", tmp_path)
    (tmp_path / "elsewhere").mkdir()
    fresh = reload_session(session, tmp_path / "elsewhere")
    assert describe_session(fresh) == describe_session(session)
    assert '"file": "../d.csv"' in (tmp_path / "elsewhere/saved.sg").read_text()


def test_files_of_each_released_format_still_open():
    session = Session()
    session.run('run "session-1.sg"', RELEASED)
    actual = session.run('prove A ⊥ B | C, D; holds A ⊥ B in G; verify "answers-1.json"', RELEASED)
    assert [answer.answer for answer in actual] == ["derivable", True, True]
    assert actual[2].verified == 4


def test_rules_marks_and_evidence_of_release_0_2_still_open():
    script = """
        run "features-2.sg"
        prove U ⊥ B | C; check splitting in D; holds F ⊥ H | A, B in D
        holds X ⊥ Z in N; adjust in G; verify "answers-2.json"
    """
    session = Session()
    proved, checked, determined, uncorrelated, adjustment, verification = session.run(
        script, RELEASED
    )
    assert proved.verdict == "derivable"
    assert (checked.answer, determined.answer, uncorrelated.answer) == (False, True, True)
    assert list(adjustment) == []
    assert session["G"].positions == {"Z": (1, 2)}
    assert (verification.answer, verification.verified) == (True, 12)


def test_run_is_relative_to_the_script_and_undone_as_one(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/outer.sg").write_text('A _||_ B\nrun "inner.sg"\ncount')
    (tmp_path / "sub/inner.sg").write_text("A _||_ D\nundo\nA _||_ C | B")
    actual = Session().run('X ⊥ Y; run "sub/outer.sg"; undo; count', tmp_path)
    assert [answer.answer for answer in actual] == [5, 1]


def test_an_error_names_the_script_that_holds_it(tmp_path):
    (tmp_path / "bad.sg").write_text("count\nprove I(A,")
    assert "bad.sg, line 2" in render_text('run "bad.sg"', directory=tmp_path)


def test_a_script_that_runs_itself_is_stopped(tmp_path):
    (tmp_path / "loop.sg").write_text('run "loop.sg"')
    with pytest.raises(LimitError, match="itself"):
        Session().run('run "loop.sg"', tmp_path)


def test_a_session_is_not_saved_under_the_suffix_of_a_graph(tmp_path):
    with pytest.raises(InputError, match="For one model"):
        Session().run('dag G { A }; save "g.dot"', tmp_path)


@pytest.mark.parametrize(
    "command",
    [
        'load G "f"',
        'save "f.sg"',
        'save G "f.dot"',
        'run "f"',
        'draw G "f.svg"',
        'verify "f"',
        'let H = verify "f"',
    ],
)
def test_script_without_file_permission_accesses_no_file(command, tmp_path):
    *_, failure = collect_results(
        f"dag G {{ A }}\n{command}", directory=tmp_path, can_access_files=False
    )
    assert "cannot read or write files" in failure.error.message
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("one", "other"), [("theta", "θ"), ("e(X)", "X"), ("AB", "A"), ("a", "A")])
def test_colliding_names_round_trip(one, other, tmp_path):
    saved, loaded = Session(), Session()
    saved.run(f'"{one}" ⊥ q; "{other}" ⊥ r; save "s.sg"', tmp_path)
    loaded.run('run "s.sg"', tmp_path)
    assert loaded["assumptions"] == saved["assumptions"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("arguments", [(), ("-i",)])
def test_a_piped_script_is_read_in_each_encoding(tmp_path, encoding, arguments):
    path = tmp_path / "script"
    path.write_bytes("assume Café _||_ Thé, Lait\r\nprove Thé _||_ Café\r\n".encode(encoding))
    with path.open("rb") as stream:
        output = subprocess.check_output(
            build_command_line(*arguments), stdin=stream, env=ENVIRONMENT
        )
    assert "3. Thé ⊥ Café" in output.decode()


@pytest.mark.parametrize("can_access_files", [True, False])
@pytest.mark.parametrize("can_set_questions", [True, False])
def test_file_and_question_permissions_are_independent(
    can_access_files, can_set_questions, tmp_path
):
    (tmp_path / "sheet.sg").write_text("question a: count")
    permissions = {"can_access_files": can_access_files, "can_set_questions": can_set_questions}
    for script, is_allowed in [
        ('save "work.sg"', can_access_files),
        ("question a: count", can_set_questions),
        ('run "sheet.sg"', can_access_files and can_set_questions),
    ]:
        *_, result = collect_results(script, directory=tmp_path, **permissions)
        assert (result.status == 0) is is_allowed
        assert is_allowed or "This script cannot" in result.error.message


def test_format_1_session_reports_only_the_rows_that_it_fits(tmp_path):
    (tmp_path / "d.csv").write_text("A,B,Freq\nx,u,1\nx,v,2\ny,u,4\nTotal,Total,7\n")
    (tmp_path / "old.sg").write_text(
        '# semigraphoid script, format version 1\nload D "d.csv" as data\n'
        "dag G { A -> B }\nlet N = fit G to D prior 1\n"
    )
    output = render_text('run "old.sg"', directory=tmp_path)
    assert "4 rows" in output and "3 rows" not in output and "not be fitted" not in output

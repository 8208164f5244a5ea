"""Handouts, rosters, weighted marks and the quiz on the command line."""

import shutil
import subprocess
from pathlib import Path

import pytest

from semigraphoid import InputError, Session
from semigraphoid.console.roster import read_roster
from semigraphoid.console.worker import WARM_UP_SCRIPTS
from semigraphoid.formats.marks_table import is_marks_table
from tests.console.helpers import parse_records, run_cli

SHEET = """text "50% of <b> & $x_1$"
dag G { A -> C <- B }
question a (2.5 points): holds A ⊥ B in G
question b: random map
question c (3 points): random derivation
"""
ROSTER_OPTIONS = ("--roster", "names.txt", "--output", "out")


@pytest.fixture(autouse=True)
def course_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sheet.sg").write_text(SHEET, "utf-8")
    Path("names.txt").write_text("Ada\nZoë Ng\n", "utf-8")


def test_keys_earn_full_marks_only_under_their_own_name():
    assert run_cli("sheet.sg", "--answer-key", "--seed", 7, *ROSTER_OPTIONS).returncode == 0
    shutil.copy("out/Ada.sg", "out/Copier.sg")
    marking = ("sheet.sg", "--seed", 7, "--each", "out", "--marks", "marks.csv")
    record = parse_records(run_cli(*marking, "--format", "json"))[-1]
    assert (record["points"], record["maximum"]) == (
        {"Ada": 6.5, "Copier": 2.5, "Zoë Ng": 6.5},
        6.5,
    )
    assert Path("marks.csv").read_text("utf-8").splitlines()[:3] == [
        "student,a,b,c,total,maximum,note",
        "Ada,2.5,1,3,6.5,6.5,",
        "Copier,2.5,0,0,2.5,6.5,code of another sheet",
    ]
    assert "Replaced" in run_cli(*marking).stderr
    assert "'Copier.sg' is named after nobody" in run_cli(*marking, "--roster", "names.txt").stderr


def test_marking_with_another_seed_is_reported():
    handout = run_cli("sheet.sg", "--handout", "--seed", 7, "--student", "Ada").stdout
    # The code is pinned, because a sheet may be marked by a later release.
    assert "`# sheet code d16330`" in handout
    Path("out").mkdir()
    Path("out/ada.sg").write_text("# Sheet code: D16330\nanswer a: true\n", "utf-8")
    Path("out/Bob.sg").write_text("answer a: true\n", "utf-8")
    marking = ("sheet.sg", "--each", "out", "--format", "json", "--seed")
    assert "Warning" not in run_cli(*marking, 7).stderr
    result = run_cli(*marking, 8)
    assert "give the same --seed" in result.stderr
    assert parse_records(result)[-1]["notes"] == {"ada": "code of another sheet"}


def test_wrong_seed_gives_no_marks():
    run_cli("sheet.sg", "--answer-key", "--seed", 7, *ROSTER_OPTIONS)
    process = run_cli("sheet.sg", "--seed", 8, "--each", "out", "--marks", "marks.csv")
    assert process.returncode == 2 and "random questions of --seed 8" in process.stderr
    assert "Marks of" not in process.stdout and not Path("marks.csv").exists()


def test_swapped_scripts_confirm_the_seed():
    run_cli("sheet.sg", "--answer-key", *ROSTER_OPTIONS)
    assert run_cli("sheet.sg", "--each", "out").stderr == ""
    paths = list(Path("out").iterdir())
    for path, content in zip(paths, [path.read_bytes() for path in paths[::-1]], strict=True):
        path.write_bytes(content)
    process = run_cli("sheet.sg", "--each", "out")
    assert "Marks of 2" in process.stdout and "named after another student" in process.stderr


def test_seed_without_any_sheet_code_is_reported_as_unchecked():
    Path("out").mkdir()
    Path("out/Bob.sg").write_text("answer a: true\n", "utf-8")
    stderr = run_cli("sheet.sg", "--seed", 8, "--each", "out").stderr
    assert "cannot be checked" in stderr and "handouts had --seed 8" in stderr


@pytest.mark.parametrize(
    ("rows", "is_generated"),
    [
        ("x,2,3,5,5,\ny,0,3,3,5,", True),
        ("x,2,0,2,5,error in answer b", True),
        ("x,2,3,5,5,\ny,1,3,4,5,", False),
        ("x,1,3,4,5,", False),
        ("x,2,3,5,5,late", False),
        ("x,2,0,5,5,", False),
    ],
)
def test_weighted_marks_are_recognised_only_if_unedited(rows, is_generated):
    assert is_marks_table(f"student,a,b,total,maximum,note\n{rows}\n") == is_generated


@pytest.mark.parametrize("output_format", ["text", "json", "latex", "markdown", "html"])
def test_roster_replaces_only_its_unedited_pages(output_format):
    arguments = ("sheet.sg", "--handout", "--format", output_format)
    run_cli(*arguments, *ROSTER_OPTIONS)
    first, second = sorted(Path("out").iterdir())
    assert first.read_text("utf-8") == run_cli(*arguments, "--student", "Ada").stdout
    assert "Replaced 2" in run_cli(*arguments, *ROSTER_OPTIONS, "--seed", 1).stderr
    second.write_text("edited\n" + second.read_text("utf-8"), "utf-8")
    first.unlink()
    assert run_cli(*arguments, *ROSTER_OPTIONS).returncode == 2
    assert not first.exists() and second.read_text("utf-8").startswith("edited")


def test_solutions_do_not_replace_handouts():
    run_cli("sheet.sg", "--handout", *ROSTER_OPTIONS)
    assert "nothing was written" in run_cli("sheet.sg", "--solutions", *ROSTER_OPTIONS).stderr


def test_html_handout_escapes_text_and_draws_graphs():
    page = run_cli("sheet.sg", "--handout", "--format", "html").stdout
    assert "50% of &lt;b&gt; &amp;" in page and page.count("<svg") == 2


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("flag", ["--handout", "--solutions", "--answer-key"])
def test_latex_compiles(flag):
    page = run_cli("sheet.sg", flag, "--student", "Zoë_Ng", "--format", "latex").stdout
    Path("page.tex").write_text(page, "utf-8")
    process = subprocess.run(["pdflatex", "-halt-on-error", "page"], input=b"", capture_output=True)
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--handout", "--solutions"), "only one of"),
        (("--handout", "--roster", "names.txt"), "needs --output"),
        (ROSTER_OPTIONS, "--output needs --handout"),
        (("--handout", "--student", "../x", "--output", "out"), "cannot name a file"),
        (("--handout", *ROSTER_OPTIONS, "-c", "question z (any): count in G"), "needs a list"),
    ],
)
def test_bad_option_writes_nothing(arguments, message):
    process = run_cli("sheet.sg", *arguments)
    assert (process.returncode, process.stdout) == (2, "")
    assert message in process.stderr and not Path("out").exists()


@pytest.mark.parametrize(
    "data",
    [
        "Ada\n\n# late\n Zoë Ng ".encode(),
        "Name\r\nAda\r\nZoë Ng\r\n".encode("utf-8-sig"),
        "id;Student;mail\n1;Ada;a@x\n2;Zoë Ng;\n;;\n".encode("utf-16"),
        "sep=;\nid;name\n1;Ada\n2;Zoë Ng\n".encode(),
        "Students,,\nTerm 1, 2027\n\nid,name,role\n1,Ada,student\n2,Zoë Ng,student\n".encode(),
        ",name,role\n0,Ada,student\n1,Zoë Ng,student\n".encode(),
    ],
)
def test_roster_is_read_as_spreadsheets_save_it(data):
    Path("roster.csv").write_bytes(data)
    assert read_roster(Path("roster.csv")) == ("Ada", "Zoë Ng")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "no names"),
        ("Ada\nada", "line 2: 'ada' is a duplicate of line 1"),
        ("a/b", "contains '/'"),
        ("..", "hidden or reserved"),
        ("CON", "hidden or reserved"),
        ("Ng, Zoë", "several columns"),
        ("Class of 2027\nName\nAda", "line 2: 'Name' looks like a heading"),
        ("id,name\n1,", "line 2: the name is empty"),
    ],
)
def test_bad_roster_names_its_cause(text, message):
    Path("roster.csv").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        read_roster(Path("roster.csv"))


def test_quiz_reads_bare_answers_and_commands():
    lines = (
        "quiz\ntrue\nproof {\n1. A ⊥ B by premise\n}\nmaybe\nskip\nA -> B; B -> C\nstop\nA ⊥ B\n"
    )
    process = run_cli("-i", "--seed", 1, input=lines)
    for text in ("The path D <- B -> E is open", "Step 1 is wrong", "0 of 4 right.", "Assumed"):
        assert text in process.stdout
    assert process.stderr.count("Error") == 1


@pytest.mark.parametrize("script", WARM_UP_SCRIPTS)
def test_warm_up_script_raises_no_error(script):
    session = Session(seed=0)
    session.run(script)
    assert session.snapshot.sheet.quiz.number == 2


def test_roster_name_may_contain_a_zero_width_non_joiner():
    name = "علی\u200cرضا"
    Path("roster.csv").write_text(name, "utf-8")
    assert read_roster(Path("roster.csv")) == (name,)

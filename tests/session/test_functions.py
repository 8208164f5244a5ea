"""Functions of variables in scripts."""

import subprocess
import sys

import pytest

import semigraphoid as sg
from tests.session.helpers import get_json_answers, render_text


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("U = f(X, Z); U ⊥ Y | X, Z?", ["derivable"]),
        (r"assume U := \phi(X); prove X determines U", ["derivable"]),
        (
            "assume X, Z determine U, V; prove U ⊥ V | X, Z; prove U ⊥ V | X",
            ["derivable", "refuted"],
        ),
        ("assume U = f(); prove U ⊥ X", ["derivable"]),
        ("prove X determines X; prove X determines Y", ["derivable", "refuted"]),
        ("assume U = f(X); prove U ⊥ X iff ∅ determines U", ["derivable"]),
        ("prove if I(X, Z, Y) then I(h(X), Z, θ(Y, Z))", ["derivable"]),
        ("prove if X ⊥ Y then g(h(X)) ⊥ Y", ["derivable"]),
        ('prove if X ⊥ Y then "h(X)" ⊥ Y', ["refuted"]),
        ("variables X, Y; prove if X ⊥ Y then h(X) ⊥ Y", ["derivable"]),
        ("assume h(X) ⊥ Y; prove X determines h(X)", ["derivable"]),
        ("assume X ⊥ Y; holds h(X) ⊥ Y; holds h(X) ⊥ X", [True, False]),
        ("relation R { X ⊥ Y; h(X) ⊥ Z }; holds h(X) ⊥ Y in R", [True]),
        ("notation letters; prove if XZ determine U then U ⊥ Y | XZ", ["derivable"]),
        ("assume U = f(X); retract X determines U; prove U ⊥ Y | X", ["refuted"]),
        ("assume determines ⊥ determine; prove determine ⊥ determines", ["derivable"]),
        ("assume positive; assume U = f(X); prove U ⊥ X", ["derivable"]),
        ("gaussian N (X, Y) { Y = 2*X }; holds X determines Y in N", [False]),
        (
            "dag G { X -> E -> {T, Y}; E [deterministic] }; assume markov local in G; "
            "prove T ⊥ Y | X",
            ["derivable"],
        ),
    ],
)
def test_script_with_functions_gives_the_expected_answers(script, expected):
    assert get_json_answers(script) == expected


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("assume U = f(U, X)", "both sides of the equation"),
        ("prove Y(A) ⊥ A", "two readings"),
        ("prove y(A) ⊥ A, Y", "two readings"),
        ("dag G { X -> Y }; holds h(X) ⊥ Y in G", "only its own variables"),
        ("graph G { X -- E; E [deterministic] }", "does not specify the parents"),
        ("axioms symmetry; assume U = f(X); prove U ⊥ Y | X", "all four semigraphoid axioms"),
        ("assume U = f(X); prove U ⊥ X for gaussian", "positive conditional variances"),
        ("assume U = f(X); assume gaussian; holds U ⊥ X", "positive conditional variances"),
        ("assume U = f(X); assume gaussian; closure", "positive conditional variances"),
        ("assume U = f(X); assume gaussian; consistent", "positive conditional variances"),
        ("prove X determines U for dag", "no separation"),
        ("assume not X determines U; count relations", "only independences"),
        ("rule copy: if X determines Y then X ⊥ Y", "relates independences"),
        ("rule copy: if X ⊥ Y then h(X) ⊥ Y", "relates independences"),
    ],
)
def test_invalid_use_of_a_function_names_its_cause(script, message):
    with pytest.raises(sg.InputError, match=message):
        sg.Session().run(script)


@pytest.mark.parametrize(
    ("script", "phrase"),
    [
        ("assume positive; assume U = f(X)", "U is constant"),
        ("assume U = f(X); assume positive", "U is constant"),
        ("assume gaussian; assume U = f(X)", "none of its variables is a function"),
        ("assume U = f(X); hint U ⊥ Y | X", "Apply function to X determines U"),
        ("assume U = f(X); proof U ⊥ Y { U ⊥ Y by function }", "function does not give it"),
        ("assume h(X) ⊥ X; show", "X determines h(X)"),
    ],
)
def test_output_explains_the_use_of_a_function(script, phrase):
    assert phrase in render_text(script)


def test_retracting_a_function_leaves_no_symmetric_form():
    assert "symmetric" not in render_text("assume U = f(X); retract U = f(X)")


def test_a_counterexample_is_marked_against_the_function():
    text = render_text(
        "assume U = f(X); question a: prove X ⊥ U\n"
        "answer a: table (U, X) { 0 0: 2; 0 1: 1; 1 1: 1 }"
    )
    assert "X determines U is assumed, but fails" in text


def test_saved_session_keeps_functions_and_plain_names(tmp_path):
    path = tmp_path / "session.sg"
    sg.Session().run(
        'assume h(X) ⊥ X and "g(X)" ⊥ Y and not Y determines X and "positive" = f(Y)\n'
        f'dag G {{ X -> E; E [deterministic] }}\nsave "{path.as_posix()}"'
    )
    questions = 'holds X determines "h(X)"; holds X determines "g(X)"; holds X determines E in G'
    assert get_json_answers(f"{path.read_text('utf-8')}\n{questions}") == [True, False, True]


def test_python_text_defines_functions():
    assert sg.Relation("X ⊥ Y").prove("g(h(X)) ⊥ Y").verdict == "derivable"
    assert sg.Determination(x="h(X)", given="X") in sg.Relation("h(X) ⊥ Y | X").facts


def test_a_claim_without_functions_imports_none_of_their_modules():
    program = (
        "import sys, semigraphoid\n"
        "print(*semigraphoid.Session().run('assume A ⊥ B, C; prove B ⊥ A; prove B ⊥ C'))\n"
        "sys.exit([m for m in sys.modules if m.startswith('semigraphoid') and 'function' in m "
        "and 'algebra' not in m] or 0)"
    )
    result = subprocess.run([sys.executable, "-X", "utf8", "-c", program], capture_output=True)
    assert result.returncode == 0, result.stderr

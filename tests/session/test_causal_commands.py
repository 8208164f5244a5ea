"""The causal commands and the subscripts of mutilated graphs, as typed in a script."""

import pytest

from semigraphoid import InputError, Session, verify

GRAPH = "dag G { X <- Z -> W -> Y; X -> M -> Y; X [exposure]; Y [outcome] }\n"


def run_script(script):
    return Session().run(GRAPH + script)[-1]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("adjust by {Z} in G", True),
        ("adjust X -> Y by ∅ in G", False),
        ("adjust X → Y by Z, W in G", True),
        ("adjust all with {W} in G", [["W"], ["W", "Z"]]),
        ("use G; adjust X -> Y without Z", [["W"]]),
        ("separators all X, Y with {Z} without {W} in G", [["M", "Z"]]),
        ("holds X ⊥ W | Z in G by moral", True),
        ("holds X ⊥ W | Z, Y or X ⊥ W in G by moral", False),
        ("let H = mutilate G into X; holds X ⊥ Z in H", True),
        ("let H = ancestral X, W in G; holds X ⊥ W | Z in H", True),
        ("let H = project G onto X, M, Y; adjust X -> Y in H", []),
        ("let H = find pmap admg for G with X <-> Z; equivalent G, H", True),
        ("dag K { all -> with; project -> all }; adjust all -> with in K", [[]]),
        ("dag K { all -> with -> by }; separators all, by in K", [["with"]]),
    ],
)
def test_causal_command_gives_the_expected_answer(command, expected):
    assert run_script(command).record()["answer"] == expected


@pytest.mark.parametrize(
    ("subscript", "into", "out_of"),
    [
        (r"G_{\overline{X}}", "X", ""),
        (r"G_\underline{X}", "", "X"),
        (r"G_{\bar X \underbar{W}}", "X", "W"),
        (r"\mathcal{G}_{\overline{\mathbf{X}},\underline{W}}", "X", "W"),
        (r"G_{\overline{XW}}", "XW", ""),
        (r"G_{\overline{X, W}}", "XW", ""),
        (r"G_{\overline{X \cup W}}", "XW", ""),
        ("G_{X̄W̲}", "X", "W"),
        (r"G_{\overline{X}\,\overline{W(M)}}", "XW", ""),
        (r"G_{\overline{X(M)}}", "", ""),
        (r"G_{\overline{W(Y)}\overline{Y}}", "WY", ""),
    ],
)
def test_subscript_denotes_the_mutilated_graph(subscript, into, out_of):
    expected = run_script("ancestral Y in G").mutilate(list(into), list(out_of))
    for suffix in ("", " in G"):
        assert run_script(f"holds (Y ⊥ X)_{{{subscript}}}{suffix}").graph == expected


def test_conventional_letter_denotes_the_graph_in_question():
    script = r"dag Study { A -> B }; holds (A ⊥ B)_{G_{\overline{B}}} in Study"
    assert Session().run(script)[-1].answer is True


def test_mutilated_graph_can_follow_in():
    assert len(run_script(r"paths X, Y in G_{\overline{X}}")) == 1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (r"holds (Y ⊥ X)_{G_{\overline{Q}}}", "no node named Q"),
        (r"holds (Y ⊥ X)_{G_{\overline{X}}} and Y ⊥ Z", "only some statements"),
        (r"holds (Y ⊥ X)_{G_{\overline{X}}} and (Y ⊥ Z)_G", "one model"),
        (r"dag H { X -> Y }; holds (Y ⊥ X)_{G_{\overline{X}}} in H", "one model"),
        (r"holds (Y ⊥ X)_{G_{\underline{X(M)}}}", "only under an overline"),
        (r"holds (Y ⊥ X)_{G_{\overline{X}Z}} in G", "mutilated"),
        (r"holds (Y ⊥ X)_{G2_{\overline{X}}} in G", "resembles"),
        ("holds P_{do(X)}(Y | Z) = P_{do(X)}(Y) in G", "intervention"),
    ],
)
def test_unclear_subscript_is_refused(command, message):
    with pytest.raises(InputError, match=message):
        run_script(command)


def test_open_path_of_the_moral_method_is_verifiable():
    assert verify([run_script("holds X ⊥ W in G by moral").record()]).answer is True

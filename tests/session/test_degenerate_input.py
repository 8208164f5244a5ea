"""Empty models, corrupt saved records, and other inputs at the boundary of a command."""

import json
from pathlib import Path

import jsonschema
import pytest

from semigraphoid import InputError, Session, Sheet, load, save
from semigraphoid.language.script import parse_script
from semigraphoid.parser.lexer import Scanner
from semigraphoid.session.output_formatter import OutputFormatter
from tests.session.helpers import collect_results, get_json_answers

FACTOR = {"variable": "A", "parents": [], "states": ["0", "1"], "rows": [[[], [0.7, 0.3]]]}
EQUATION = {"variable": "A", "intercept": 0, "coefficients": {}, "variance": 1}
REPORT = {
    "kind": "discrete",
    "reason": "",
    "rows": 3,
    "scores": {"A": [-1, 1, []]},
    "prior": 0,
    "notes": [],
}


def test_find_model_admg_without_variables_gives_the_empty_graph():
    ((graph,),) = get_json_answers("find all model admg")
    assert graph["nodes"] == []


def test_question_with_a_lazy_solution_fails_when_it_is_set():
    session = Session()
    session.run("pdag K { A -- B -- C -- D -- A }")
    with pytest.raises(InputError, match="no consistent extension"):
        session.run("question a (any): find minimal imap dag for K without B -- A")


def test_answer_may_state_the_graph_type():
    sheet = Sheet.parse('dag M { type="pag"; A -> B }; question a: show M')
    assert 'type="pag"' in sheet.format_answer_key()
    assert not sheet["a"].mark('{ type="mag"; A -> B }')


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"factors": [FACTOR | {"rows": [[[], [0.7, "x"]]]}]}, 'finite number, not "x"'),
        ({"factors": [FACTOR | {"rows": FACTOR["rows"] * 2}]}, "a row twice"),
        ({"factors": [FACTOR | {"states": "01"}]}, 'a list, not "01"'),
        ({"factors": [{"variable": "A"}]}, "lacks the key 'rows'"),
        ({"equations": [EQUATION | {"intercept": float("nan")}]}, "finite number, not NaN"),
        ({"factors": [FACTOR], "report": REPORT | {"scores": {}}}, "one score for each"),
        ({"factors": [FACTOR], "report": REPORT | {"rows": None}}, "an integer, not null"),
        ({"factors": [FACTOR], "report": REPORT | {"weights": "n"}}, "finite number, not null"),
    ],
)
def test_corrupt_saved_record_is_refused_with_its_cause(record, expected):
    with pytest.raises(InputError, match=expected):
        Session().run(f"restore N {json.dumps(record)}")


def test_deeply_nested_saved_record_is_refused():
    with pytest.raises(InputError, match="malformed"):
        Session().run('restore N {"factors": ' + "[" * 10**6)


@pytest.mark.parametrize("suffix", ["bif", "xmlbif"])
@pytest.mark.parametrize("row", ["1.00, 0.004, 0", "0.500, 0.500, 0.0004", "0.33, 0.33, 0.33"])
def test_rounded_row_loads_back(tmp_path, row, suffix):
    (tmp_path / "in.bif").write_text(
        f"variable A {{ type discrete [3] {{ a, b, c }}; }} probability (A) {{ table {row}; }}"
    )
    network = load(tmp_path / "in.bif")
    save(network, tmp_path / f"out.{suffix}")
    assert load(tmp_path / f"out.{suffix}").factors == network.factors


def test_row_that_would_not_load_back_is_not_saved(tmp_path):
    record = json.dumps({"factors": [FACTOR | {"rows": [[[], [0.33, 0.6]]]}]})
    with pytest.raises(InputError, match="would not load back"):
        Session().run(f'restore N {record}\nsave N "n.bif"', tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("event", ["A = B", "A + B = 1", "A != B"])
def test_saved_comparison_does_not_grow(tmp_path, event):
    factors = [FACTOR, FACTOR | {"variable": "B"}]
    script = f"restore N {json.dumps({'factors': factors})}\nlet M = N given {event}\n"
    Session().run(script + 'save "1.sg"; reset; run "1.sg"; save "2.sg"', tmp_path)
    assert (tmp_path / "1.sg").read_text() == (tmp_path / "2.sg").read_text()


def test_name_above_the_unquoted_limit_reopens(tmp_path):
    name, session = "p" * 600, Session()
    session.run(f'dag G {{ "{name}" -> B }}; assume "{name}" ⊥ B; save "s.sg"', tmp_path)
    session.run('reset; run "s.sg"', tmp_path)
    assert name in session["G"].nodes and name in session["assumptions"].variables


def test_leading_line_breaks_are_skipped_in_one_step(monkeypatch):
    """Otherwise error recovery, which pads each fragment with them, takes quadratic time."""
    positions, match_terminal = [], Scanner._match_terminal

    def record_position(scanner, position):
        positions.append(position)
        return match_terminal(scanner, position)

    monkeypatch.setattr(Scanner, "_match_terminal", record_position)
    (command,) = parse_script("\n" * 1000 + "  show")
    assert (command.line, command.column) == (1001, 3)
    assert len(positions) < 10


def test_expectation_of_empty_marks_names_its_only_answer():
    with pytest.raises(InputError, match="the only answer is `none`"):
        Session().run("marks expect true")


def test_dependence_in_a_gaussian_matches_the_schema():
    schema = json.loads((Path(__file__).parents[2] / "docs/schema.json").read_bytes())
    *_, outcome = collect_results("gaussian N (A, B) { B = 2*A }; holds A ⊥ B in N")
    assert outcome.to_record()["covariance"]["value"] == 2
    jsonschema.validate(outcome.to_record(), schema)


@pytest.mark.parametrize("use_colour", [False, True])
def test_surrogate_in_saved_json_does_not_become_an_escape_sequence(tmp_path, use_colour):
    (tmp_path / "a.json").write_text(json.dumps({"command": "\ud800[2J", "answer": True}))
    (outcome,) = collect_results('verify "a.json"', directory=tmp_path)
    (chunk,) = OutputFormatter(use_colour=use_colour).format_result(outcome)
    assert "\x1b[2J" not in chunk.text
    assert ("\x1b[0m" in chunk.text) == use_colour

from pathlib import Path

import pytest

from semigraphoid import Session, Sheet, generate_exercise
from semigraphoid.session.sheets.sheet_code import find_sheet_code
from semigraphoid.workbench.sheets import PRACTICE_KINDS

SHEET = (Path(__file__).parents[2] / "examples/coursework/sheet.sg").read_text(encoding="utf-8")


def build_request(*steps, goal="B ⊥ A"):
    entries = [{"statement": statement, "reason": reason} for statement, reason in steps]
    return {"script": "assume A ⊥ B, C", "goal": goal, "steps": entries}


def list_statuses(check):
    return [step["status"] for step in check["steps"]]


def test_complete_proof_with_a_blank_step(client):
    steps = ("A ⊥ B, C", "premise"), ("", ""), ("A ⊥ B", "decomposition 1"), ("B ⊥ A", "symmetry 3")
    check = client.call("checkProof", **build_request(*steps))
    assert list_statuses(check) == ["right", "unchecked", "right", "right"]
    assert check["isComplete"]
    assert check["premises"] == ["A ⊥ B, C"]
    assert Session().run(f"assume A ⊥ B, C\n{check['command']}")[0]


@pytest.mark.parametrize("step", [("B ⊥ C", ""), ("A ⊥ B", "symmetry 1"), ("A ⊥", ""), ("}", "")])
def test_wrong_step_is_explained(client, step):
    check = client.call("checkProof", **build_request(("A ⊥ B, C", "premise"), step, ("A ⊥ B", "")))
    assert list_statuses(check) == ["right", "wrong", "unchecked"]
    assert check["steps"][1]["html"]
    assert not check["isComplete"]


def test_hint_continues_from_the_written_steps(client):
    assert "decomposition" in client.call("getHint", **build_request(goal="A ⊥ B"))["html"]
    request = build_request(("A ⊥ B, C", "premise"), ("A ⊥ B", ""))
    assert "Apply symmetry" in client.call("getHint", **request)["html"]


@pytest.mark.parametrize("kind", PRACTICE_KINDS)
def test_practice_accepts_the_key_of_the_same_variant(client, kind):
    sheet = client.call("createPractice", kind=kind, seed=3)
    assert client.call("getSheet", **sheet)["items"][-1]["label"] == "a"
    key = generate_exercise(kind, student=sheet["student"]).key
    assert client.call("markAnswer", **sheet, label="a", answer=key)["status"] == "right"
    assert client.call("markAnswer", **sheet, label="a", answer="{")["status"] == "error"
    assert client.call("getSolution", **sheet, label="a")["html"]


def test_submission_earns_the_marks_of_the_form(client):
    script = "dag G { A -> C <- B }\nquestion a: holds A ⊥ B in G\nquestion b: cpdag G"
    sheet = {"script": script, "student": "Ada/L."}
    questions = [
        item for item in client.call("getSheet", **sheet)["items"] if item["type"] == "question"
    ]
    assert [question["choices"] for question in questions] == [["true", "false"], []]
    answers = {"a": "false", "b": "A -> C; B -> C"}
    marks = [
        client.call("markAnswer", **sheet, label=label, answer=answers[label]) for label in answers
    ]
    assert [mark["status"] for mark in marks] == ["wrong", "right"]
    submission = client.call("exportSubmission", **sheet, answers=answers)
    assert submission["filename"] == "Ada L.sg"
    assert list(map(bool, Session().run(f"{script}\n{submission['text']}"))) == [False, True]


def test_submission_states_the_code_of_its_generated_questions(client):
    script = "question a: random separation"
    text = client.call("exportSubmission", script=script, student="Ada", answers={})["text"]
    assert find_sheet_code(text) == Sheet.parse(script, student="Ada").code
    assert find_sheet_code(text) != Sheet.parse(script, seed=7, student="Ada").code


def test_example_sheet_opens_as_a_form(client):
    sheet = client.call("getSheet", script=SHEET, student="")
    assert "practice" in sheet["notice"]
    assert sum(item["type"] == "question" for item in sheet["items"]) == SHEET.count("\nquestion ")

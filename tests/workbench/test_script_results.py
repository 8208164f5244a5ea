from pathlib import Path

import pytest

from semigraphoid.solvers import availability
from semigraphoid.workbench import capabilities
from semigraphoid.workbench.catalog import build_catalog


def slice_range(script, source_range):
    units = script.encode("utf-16-le")
    return units[2 * source_range["from"] : 2 * source_range["to"]].decode("utf-16-le")


def list_executed_commands(client, script):
    client.run_script(script)
    return [slice_range(script, event["range"]) for event in client.get_events("commandStart")]


def test_errors_end_only_their_own_command(client):
    script = "# 𝒳\ndag G { A -> B }\nprove A ⊥ ⊥\nholds A ⊥ Q in G; holds A ⊥ B in G"
    results = client.run_script(script)
    assert [(slice_range(script, result), result["status"]) for result in results] == [
        ("dag G { A -> B }", "done"),
        ("prove A ⊥ ⊥", "error"),
        ("holds A ⊥ Q in G", "error"),
        ("holds A ⊥ B in G", "done"),
    ]
    assert [slice_range(script, result["error"]) for result in results[1:3]] == ["⊥", "Q"]
    assert results[3]["tone"] == "no"
    assert "<svg" in results[3]["html"]
    assert client.summary == {"variables": ["A", "B"], "models": ["G"], "isSheet": False}


def test_only_changed_and_dependent_commands_run_again(client):
    script = "assume A ⊥ B, C\nprove A ⊥ B\nprove A ⊥ C"
    client.run_script(script)
    assert list_executed_commands(client, "# note\n" + script) == []
    edited = script.replace("prove A ⊥ B", "prove B ⊥ A")
    assert list_executed_commands(client, edited) == ["prove B ⊥ A"]
    results = client.run_script(script.replace("B, C", "B"))
    assert [result["tone"] for result in results[1:]] == ["yes", "no"]


def test_cached_output_follows_a_moved_command(client):
    script = "dag G { A -> B }\nholds A ⊥ B in G expect true\nholds A ⊥ Q in G"
    client.run_script(script)
    _, unmet, failed = client.run_script("\n\n" + script)
    assert "line 4" in unmet["html"]
    assert slice_range("\n\n" + script, failed["error"]) == "Q"


def test_interrupted_command_is_skipped(client):
    script = "assume A ⊥ B\nclosure\nprove B ⊥ A"
    client.run_script(script)
    client.interruptions = {client.get_events("commandStart")[1]["key"]: "stopped"}
    assert [result["status"] for result in client.run_script(script)] == ["done", "stopped", "done"]


def test_timeout_is_a_limit(client, monkeypatch):
    client.run_script("variables A, B, C, D, E")
    monkeypatch.setattr(capabilities, "TIMEOUT_SECONDS", 1e-9)
    assert client.run_script("variables A, B, C, D, E\nclosure")[1]["status"] == "limit"


def test_undo_and_quit(client):
    results = client.run_script("assume A ⊥ B\nundo\nprove A ⊥ B\nquit\nprove A ⊥ B")
    assert [result["name"] for result in results] == ["assume", "undo", "prove", "quit"]
    assert results[2]["tone"] == "no"


def test_names_are_escaped(client):
    name = '"<img src=x>"'
    results = client.run_script(f"dag G {{ {name} -> B }}\nholds {name} ⊥ B in G\nshow {name}")
    assert all("<img" not in result["html"] for result in results)
    assert "&lt;img" in results[1]["html"]


def test_saved_files_are_downloads_inside_the_workspace(client, tmp_path):
    script = f'dag G {{ A -> B }}\nsave G "{tmp_path}/g.dot"\nload H "g.dot"\nequivalent G, H'
    _, saved, _, compared = client.run_script(script)
    assert [download["filename"] for download in saved["downloads"]] == ["g.dot"]
    assert compared["tone"] == "yes"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "command", ['load D "data.csv"', 'draw G "g.png"', "variables A, B, C, D, E; count relations"]
)
def test_unsupported_commands_name_the_command_line(client, monkeypatch, command):
    monkeypatch.setattr(availability, "is_available", lambda library: library != "oxidd")
    result = client.run_script(f"dag G {{ A -> B }}\n{command}")[-1]
    assert result["status"] == "unsupported"
    assert "semigraphoid script.sg" in result["html"]


def test_oversized_script_is_rejected(client):
    with pytest.raises(client.error_type, match=r"limit: .*500,000"):
        client.run_script("#" * 500_001)


def test_catalog_has_help_and_valid_symbols(client):
    catalog = build_catalog(Path(__file__).parents[2] / "examples")
    assert {"prove", "dag"} <= {entry["keyword"] for entry in catalog["commands"]}
    assert catalog["examples"][0]["name"] == "demo"
    assert all(
        entry["summary"] and "\nload " not in entry["script"] for entry in catalog["examples"]
    )

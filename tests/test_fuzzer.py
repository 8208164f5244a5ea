"""A short, seeded run of each target of `python -m fuzz`."""

from random import Random

import pytest

from fuzz.engine import Fuzzer
from fuzz.targets import TARGETS, Target, run_script

INPUT_COUNT = 60


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_inputs_give_no_finding(name, tmp_path):
    fuzzer = Fuzzer(TARGETS[name], tmp_path, Random(0))
    fuzzer.corpus = fuzzer.list_seeds()
    for _ in range(INPUT_COUNT):
        fuzzer.run_input(fuzzer.create_input())
    assert fuzzer.findings == {}


def test_finding_keeps_its_shortest_input(tmp_path):
    fuzzer = Fuzzer(Target(lambda data, _: int(data), lambda _: []), tmp_path, Random(0))
    for data in (b"1", b"1 + 1", b"x", b"xy"):
        fuzzer.run_input(data)
    assert [data for data, _ in fuzzer.findings.values()] == [b"x"]


def test_script_writes_only_in_its_directory(tmp_path):
    (directory := tmp_path / "scratch").mkdir()
    script = f'dag G {{ A -> B }}; save G "../a.dot"; save G "{tmp_path.as_posix()}/b.dot"'
    run_script(script.encode(), directory)
    assert list(tmp_path.iterdir()) == [directory]
    assert (directory / "a.dot").exists() and (directory / "b.dot").exists()

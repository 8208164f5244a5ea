"""The search for the reason why there is no map is bounded, also after its session has returned."""

from itertools import count

import pytest

from semigraphoid import Session, time_limit
from semigraphoid.core import limits
from semigraphoid.maps import infeasibility

SCRIPT = "dag G { A -> C <- B }; find pmap undirected for G"


@pytest.fixture
def elapsed_seconds(monkeypatch):
    """Replace the core search by an endless one, in which each step takes a simulated second."""
    clock = [0]

    def search_endlessly(_):
        for clock[0] in count():
            assert clock[0] < 1_000
            limits.check_deadline()

    monkeypatch.setattr(limits, "monotonic", lambda: clock[0])
    monkeypatch.setattr(infeasibility, "_find_core", search_endlessly)
    return clock


def test_text_keeps_the_answer_when_the_reason_times_out(elapsed_seconds):
    (result,) = Session().run(SCRIPT)
    text = str(result)
    assert "There is no undirected perfect map" in text and "reached the time limit" in text
    assert elapsed_seconds[0] < limits.DEFAULT_TIMEOUT_SECONDS


def test_explicit_time_limit_replaces_the_default(elapsed_seconds):
    (result,) = Session().run(SCRIPT)
    with time_limit(200):
        assert result.record()["answer"] == []
    assert limits.DEFAULT_TIMEOUT_SECONDS < elapsed_seconds[0] < 200

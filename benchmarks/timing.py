"""Timing and reporting functions that all benchmarks share."""

import gc
import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

WITH_PEERS = "--no-peers" not in sys.argv
USE_CPU_TIME = "--cpu" in sys.argv


@dataclass(frozen=True)
class Row:
    """One measurement. A row without a `peer` has only a `goal`.

    `key` identifies the row across runs, and is needed only if `label` contains a measurement.
    """

    label: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    goal: str = ""
    key: str = ""


def read_clock() -> float:
    """Return wall time, or under `--cpu` the CPU time of this process and its exited children."""
    if not USE_CPU_TIME:
        return time.perf_counter()
    import resource  # Unix only, and tests import this module on any platform.

    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure_best_time[Result](
    function: Callable[[], Result], repeats: int = 3, clock: Callable[[], float] = read_clock
) -> tuple[float, Result]:
    """Return the minimum time of `repeats` calls of `function`, and the last result."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = clock()
        result = function()
        times.append(clock() - start)
    return min(times), result


def format_duration(seconds: float) -> str:
    """Format `seconds` with a unit, to three significant figures."""
    for unit, size in (("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s"


def format_table_line(row: Row) -> str:
    """Format `row` as a line of a Markdown table."""
    peer_time = ratio = ""
    if row.peer_seconds is not None:
        quotient = row.peer_seconds / row.seconds
        peer_time = format_duration(row.peer_seconds)
        ratio = f"{quotient:,.{1 if quotient >= 0.1 else 2}f}x"
    peer = row.peer if peer_time else ""
    cells = row.label, format_duration(row.seconds), peer, peer_time, ratio, row.goal
    return f"| {' | '.join(cells)} |"


def print_time(key: str, seconds: float) -> None:
    """Under `--json`, print one of our times as a JSON line."""
    if "--json" in sys.argv:
        print(json.dumps({"key": key, "seconds": seconds}), flush=True)


def print_row(row: Row) -> None:
    print(format_table_line(row), flush=True)
    print_time(row.key or row.label, row.seconds)

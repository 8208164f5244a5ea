"""Benchmarks closure and counting against a compiled byte-array fixpoint and pgmpy."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from benchmarks.external_peers import run_external_peer, time_numba_closure, time_pgmpy_closure
from benchmarks.premises import (
    generate_chain_premises,
    generate_dag_and_extra_premises,
    generate_dag_premises,
    generate_long_premises,
    generate_names,
    generate_short_premises,
    to_triples,
)
from benchmarks.timing import Row, measure_best_time, print_row
from semigraphoid.core.rules import SEMIGRAPHOID
from semigraphoid.core.statement import Statement
from semigraphoid.reasoning.closure.decision_procedure import clear_caches
from semigraphoid.reasoning.closure.engine import Closure
from semigraphoid.reasoning.closure.representation_selection import select_representations
from semigraphoid.reasoning.closure.variable_order import collect_variables
from semigraphoid.reasoning.model import Relation

BASELINE = "numba byte sweep"


def count_closure(premises: list[Statement]) -> int:
    """Return the count through the public API, with cold caches."""
    clear_caches()
    return Relation(premises).count()


def count_by_fixpoint(premises: list[Statement]) -> int:
    """Return the count without the shortcut that recognises a Markov basis."""
    key = frozenset(premises)
    plan = select_representations(key, len(collect_variables(key)))
    return Closure(key, SEMIGRAPHOID, plan).compute_families().count_statements()


def time_both_sides(
    method: Callable[[list[Statement]], int], premises: list[Statement], size: int, repeats: int
) -> tuple[float, float]:
    """Return the least of `repeats` times of `method` and of the baseline, or 0 without peers."""
    method(premises)  # Imports are not timed, like the baseline's compilation.
    seconds, actual = measure_best_time(partial(method, premises), repeats)
    peer_seconds, expected = run_external_peer(
        time_numba_closure, to_triples(premises), generate_names(size), repeats
    )
    assert expected in (actual, None), (actual, expected)
    return seconds, peer_seconds or 0


def measure_with_baseline() -> Iterator[Row]:
    workloads = [
        ("Markov statements of a DAG", generate_dag_premises, count_closure),
        ("Markov statements of a DAG, fixpoint only", generate_dag_premises, count_by_fixpoint),
        ("Markov statements and 3 others", generate_dag_and_extra_premises, count_closure),
        ("60 short random statements", generate_short_premises, count_closure),
        ("60 long random statements", generate_long_premises, count_closure),
    ]
    for count in (3_000, 10_000):
        generate_premises = partial(generate_short_premises, number=count)
        workloads.append((f"{count:,} short random statements", generate_premises, count_closure))
    for size, seeds, round_count, repeats in ((16, 3, 5, 3), (18, 3, 1, 2), (20, 1, 1, 1)):
        for label, generate, method in workloads:
            premise_lists = [generate(size, Random(seed)) for seed in range(seeds)]
            # The two sides alternate, so that a slow period of the machine affects both.
            rounds = [
                [time_both_sides(method, premises, size, repeats) for premises in premise_lists]
                for _ in range(round_count)
            ]
            times = [
                (min(ours for ours, _ in pairs), min(peer for _, peer in pairs) or None)
                for pairs in zip(*rounds, strict=True)
            ]
            # The worst list has the lowest ratio or, without a peer, our longest time.
            seconds, peer_seconds = min(times, key=lambda pair: (pair[1] or 1) / pair[0])
            suffix = f", worst of {seeds} lists" if seeds > 1 else ""
            title = f"Close and count: {label}, {size} variables{suffix}"
            yield Row(title, seconds, BASELINE, peer_seconds, "5x")


def measure_large_inputs() -> Iterator[Row]:
    workloads = {"a chain of 50": generate_chain_premises(50, Random(0))}
    workloads |= {
        f"sparse DAG {seed} of 30": generate_dag_premises(30, Random(seed)) for seed in (1, 2, 3)
    }
    counts = {}
    for label, premises in workloads.items():
        direct, counts[label] = measure_best_time(partial(count_closure, premises))
        general, actual = measure_best_time(partial(count_by_fixpoint, premises), 1)
        assert actual == counts[label], label
        yield Row(f"Close and count: {label}", direct, goal="under 10 s")
        yield Row(f"Close and count: {label}, fixpoint only", general, goal="under 10 s")
    # A pair with d nodes between is separated by the sets that hold one of those.
    assert counts["a chain of 50"] == sum((49 - d) * (2**d - 1) * 2 ** (48 - d) for d in range(49))


def measure_with_pgmpy() -> Iterator[Row]:
    for size in (5, 6):
        premises = generate_chain_premises(size, Random(size))
        seconds, _ = measure_best_time(partial(count_closure, premises))
        peer_seconds, closure = run_external_peer(time_pgmpy_closure, to_triples(premises))
        actual = {
            Statement(x=x, y=y, given=given).canonical()
            for x, y, given in closure or ()
            if len(x) == len(y) == 1
        }
        agrees = actual == set(Relation(premises).iter_elementary_statements())
        peer = "pgmpy" if agrees else "pgmpy (its closure is wrong)"
        yield Row(
            f"Close: Markov statements of a chain, {size} variables", seconds, peer, peer_seconds
        )


def iter_rows() -> Iterator[Row]:
    yield from measure_with_baseline()
    yield from measure_large_inputs()
    yield from measure_with_pgmpy()


if __name__ == "__main__":
    for row in iter_rows():
        print_row(row)

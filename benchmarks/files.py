"""Benchmarks reading and fitting data against pyAgrum, and networks against pgmpy and pyAgrum."""

import random
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.external_peers import run_external_peer, time_pgmpy_loading
from benchmarks.network_formats import WRITERS
from benchmarks.timing import USE_CPU_TIME, WITH_PEERS, Row, measure_best_time, print_row
from semigraphoid import fit, load, save
from semigraphoid.distributions.discrete.factor import Factor
from semigraphoid.distributions.model.network import Network

STATES = ("LOW", "NORMAL", "HIGH", "ZERO")
ROW_COUNT = 1_000_000
DISTINCT_ROW_COUNT = 100_000

LOAD_AND_FIT = """
import sys, time, psutil, threading
from semigraphoid import fit, load
work = threading.Thread(target=lambda: print(fit(load(sys.argv[1]), load(sys.argv[2])).report.rows))
clock = getattr(time, sys.argv[3])
start, peak = clock(), 0
work.start()
while work.is_alive():
    peak = max(peak, psutil.Process().memory_info().rss)
    work.join(0.05)
print(clock() - start, peak)
"""

PEER_LOAD_AND_FIT = """
import sys, pyagrum
template = pyagrum.loadBN(sys.argv[1])
pyagrum.BNLearner(sys.argv[2], template).learnParameters(template.dag())
"""


def generate_network(size: int, seed: int) -> Network:
    """Return a network with up to 3 parents and 4 states per node, and mostly distinct rows."""
    rng = random.Random(seed)
    states: dict[str, tuple[str, ...]] = {}
    factors = []
    for name in (f"V{number}" for number in range(size)):
        parents = tuple(rng.sample(list(states), min(len(states), rng.choice([0, 1, 1, 2, 2, 3]))))
        states[name] = STATES[: rng.randint(2, 4)]
        rows = {}
        for values in product(*(states[parent] for parent in parents)):
            cuts = [0, *sorted(rng.sample(range(1, 1000), len(states[name]) - 1)), 1000]
            rows[values] = tuple((np.diff(cuts) / 1000).tolist())
        factors.append(Factor(name, parents, states[name], rows))
    return Network(factors, exact=False)


def write_data(network: Network, path: Path, row_count: int) -> None:
    rng = random.Random(0)
    columns = {
        name: rng.choices(states, k=DISTINCT_ROW_COUNT) for name, states in network.states.items()
    }
    write_rows(path, columns, list(zip(*columns.values(), strict=True)), row_count)


def write_rows(
    path: Path, names: Iterable[str], distinct_rows: Sequence[Iterable[str]], row_count: int
) -> None:
    """Write a CSV file that repeats `distinct_rows` up to `row_count` rows."""
    body = "".join(",".join(row) + "\n" for row in distinct_rows)
    with path.open("w", encoding="utf-8") as file:
        file.write(",".join(names) + "\n")
        file.writelines([body] * (row_count // len(distinct_rows)))


def require_agreement(network: Network, peer_network) -> None:
    for factor in network.factors:
        table = peer_network.cpt(factor.variable)
        for values, row in factor.rows.items():
            given = dict(zip(factor.parents, values, strict=True))
            cells = [table[given | {factor.variable: state}] for state in factor.states]
            if not np.allclose(row, cells, atol=1e-6):
                raise AssertionError(f"pyAgrum disagrees about {factor.format_row_name(values)}")


def time_process(*arguments: str | Path) -> float:
    command = [sys.executable, *arguments]
    return measure_best_time(lambda: subprocess.check_output(command), repeats=2)[0]


def measure_fitting(directory: Path) -> Iterator[Row]:
    network, bif, csv = generate_network(37, seed=1), directory / "fit.bif", directory / "data.csv"
    save(network, bif)
    write_data(network, csv, ROW_COUNT)
    own_seconds, fitted = measure_best_time(lambda: fit(network, load(csv)))
    peer_seconds = None
    if WITH_PEERS:
        import pyagrum

        template = pyagrum.loadBN(str(bif))
        peer_seconds, learned = measure_best_time(
            lambda: pyagrum.BNLearner(str(csv), template).learnParameters(template.dag()), repeats=2
        )
        require_agreement(fitted, learned)
    yield Row(
        "Read and fit a CSV of 1,000,000 rows and 37 columns",
        own_seconds,
        "pyAgrum",
        peer_seconds,
        "3x",
    )

    yield Row(
        "The same as a whole process, from the command line",
        time_process("-m", "semigraphoid", bif, csv, "-c", "fit fit to data"),
        "pyAgrum",
        time_process("-c", PEER_LOAD_AND_FIT, bif, csv) if WITH_PEERS else None,
        "3x",
    )

    write_data(network, csv, 10 * ROW_COUNT)
    clock_name = "process_time" if USE_CPU_TIME else "perf_counter"
    command = [sys.executable, "-c", LOAD_AND_FIT, bif, csv, clock_name]
    _, seconds, peak = map(float, subprocess.check_output(command).split())
    key = "The same with ten times the rows"
    goal = f"about 10 times as long (is {seconds / own_seconds:.1f}), under 2 GiB"
    yield Row(f"{key}, in {peak / 2**30:.2f} GiB", seconds, goal=goal, key=key)


def measure_regression(directory: Path) -> Iterator[Row]:
    graph, csv = generate_network(37, seed=1).graph, directory / "numbers.csv"
    numbers = np.random.default_rng(0).normal(size=(DISTINCT_ROW_COUNT // 10, 37)).round(6)
    write_rows(csv, graph.nodes, numbers.astype(str), ROW_COUNT)
    label = "Read and regress 1,000,000 rows of 37 decimals"
    own_seconds, fitted = measure_best_time(lambda: fit(graph, load(csv)), repeats=1)
    if not WITH_PEERS:
        yield Row(label, own_seconds)
        return
    import pandas as pd

    def fit_least_squares() -> dict[str, float]:
        frame = pd.read_csv(csv)
        designs = (
            (n, np.c_[np.ones(ROW_COUNT), frame[list(graph.parents(n))]]) for n in graph.nodes
        )
        return {node: np.linalg.lstsq(design, frame[node])[0][0] for node, design in designs}

    peer_seconds, intercepts = measure_best_time(fit_least_squares, repeats=1)
    # The two sides alternate, so that a slow period of the machine affects both.
    for _ in range(4):
        own_seconds = min(own_seconds, measure_best_time(lambda: fit(graph, load(csv)), 1)[0])
        peer_seconds = min(peer_seconds, measure_best_time(fit_least_squares, 1)[0])
    if not all(np.isclose(e.intercept, intercepts[e.variable]) for e in fitted.equations):
        raise AssertionError("numpy disagrees about an intercept")
    yield Row(label, own_seconds, "pandas and numpy", peer_seconds, "2x")


def measure_loading(directory: Path) -> Iterator[Row]:
    path, label = str(directory / "large.bif"), "Load a BIF file of 400 nodes with its tables"
    save(generate_network(400, seed=2), path)
    own_seconds, network = measure_best_time(lambda: load(path), repeats=7)
    if not WITH_PEERS:
        yield Row(label, own_seconds)
        return
    import pyagrum

    peer_seconds, arcs = run_external_peer(time_pgmpy_loading, path)
    if arcs != set(network.graph.arcs):
        raise AssertionError("pgmpy disagrees about the arcs")
    yield Row(label, own_seconds, "pgmpy", peer_seconds, "2x")
    peer_seconds, model = measure_best_time(lambda: pyagrum.loadBN(path), repeats=7)
    require_agreement(network, model)
    yield Row(label, own_seconds, "pyAgrum", peer_seconds)


def measure_network_formats(directory: Path) -> Iterator[Row]:
    network = generate_network(400, seed=2)
    for suffix, write in WRITERS.items():
        write(network, path := directory / f"large.{suffix}")
        label = f"Load a .{suffix} file of 400 nodes with its tables"
        own_seconds, loaded = measure_best_time(partial(load, path), repeats=15)
        if loaded.factors != network.factors:
            raise AssertionError(f"The tables in {path.name} were misread")
        if not WITH_PEERS:
            yield Row(label, own_seconds)
            continue
        import pyagrum

        peer_seconds, model = measure_best_time(partial(pyagrum.loadBN, str(path)), repeats=15)
        # pyAgrum orders the parents in an XDSL table differently from GeNIe.
        if suffix != "xdsl":
            require_agreement(loaded, model)
        yield Row(label, own_seconds, "pyAgrum", peer_seconds, "1x")


def iter_rows() -> Iterator[Row]:
    with TemporaryDirectory() as directory:
        yield from measure_loading(Path(directory))
        yield from measure_network_formats(Path(directory))
        yield from measure_fitting(Path(directory))
        yield from measure_regression(Path(directory))


if __name__ == "__main__":
    for row in iter_rows():
        print_row(row)

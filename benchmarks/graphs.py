"""Benchmarks separation, CPDAGs and graph comparison against ciflypy, pyAgrum and others.

Each peer's graph, and ciflypy's rule table, is built before the timing, and both sides have the
same number of repeats. So is the separation index, whose cost is in the label, except for the first
queries on a new graph. Up to half of the separated queries are random; the others condition on a
node's parents, or on an intermediate layer. ciflypy has no early exit: it returns all reachable
nodes.
"""

import random
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.external_peers import (
    run_external_peer,
    time_ciflypy_construction,
    time_ciflypy_separation,
    time_graphical_models_cpdag,
)
from benchmarks.timing import (
    WITH_PEERS,
    Row,
    format_duration,
    measure_best_time,
    print_row,
    print_time,
)
from semigraphoid.graphs.model import DAG

Arcs = list[tuple[int, int]]
Query = tuple[int, int, list[int]]

LAYER_WIDTH = 20


def generate_sparse_arcs(size: int, rng: random.Random) -> Arcs:
    """Return about 2 * `size` arcs between random pairs."""
    pairs = (sorted(rng.sample(range(size), 2)) for _ in range(2 * size))
    return sorted({(a, b) for a, b in pairs})


def generate_scale_free_arcs(size: int, rng: random.Random) -> Arcs:
    """Return arcs by preferential attachment, with up to two parents per node."""
    arcs, ends = [], [0]
    for node in range(1, size):
        for parent in sorted({rng.choice(ends), rng.choice(ends)}):
            arcs.append((parent, node))
            ends += [parent, node]
    return arcs


def generate_chain_arcs(size: int, rng: random.Random) -> Arcs:
    """Return the arcs of one directed path."""
    return [(node - 1, node) for node in range(1, size)]


def generate_narrow_band_arcs(size: int, rng: random.Random) -> Arcs:
    """Return arcs to each node from one or both of its two predecessors."""
    return _generate_banded_arcs(size, rng, span=2, picks=(1, 2))


def generate_fragmented_arcs(size: int, rng: random.Random) -> Arcs:
    """Return a banded DAG with many small connected components."""
    return _generate_banded_arcs(size, rng, span=3, picks=(0, 1, 2, 3))


def _generate_banded_arcs(size: int, rng: random.Random, span: int, picks: tuple[int, ...]) -> Arcs:
    nodes = (node for node in range(1, size) for _ in range(rng.choice(picks)))
    return sorted({(rng.randrange(max(0, node - span), node), node) for node in nodes})


def generate_layered_arcs(size: int, rng: random.Random) -> Arcs:
    """Return layers of `LAYER_WIDTH` nodes, each with three parents in the previous layer."""
    return [
        ((node // LAYER_WIDTH - 1) * LAYER_WIDTH + index, node)
        for node in range(LAYER_WIDTH, size)
        for index in rng.sample(range(LAYER_WIDTH), 3)
    ]


def generate_dense_arcs(size: int, rng: random.Random) -> Arcs:
    """Return an arc for each pair with probability 0.1."""
    return [(a, b) for b in range(size) for a in range(b) if rng.random() < 0.1]


def get_shape_label(shape: Callable[[int, random.Random], Arcs]) -> str:
    """Return the label of an arc generator in the tables, such as "scale-free"."""
    return shape.__name__.removeprefix("generate_").removesuffix("_arcs").replace("_", "-")


class Case:
    """One generated graph, as a `DAG` and as the numbered arcs that ciflypy takes."""

    def __init__(self, shape: Callable[[int, random.Random], Arcs], size: int) -> None:
        self.shape, self.size, self.rng = shape, size, random.Random(size)
        self.label = f"{get_shape_label(shape)} DAG of {size:,} nodes"
        self.arcs = shape(size, self.rng)
        self.names = [f"V{node}" for node in range(size)]
        self.dag = build_named_dag(self.arcs, size)

    def compare_with_ciflypy(
        self, queries: list[Query], answers: list[bool], repeats: int = 3
    ) -> float | None:
        """Check `answers` against ciflypy's, and return its seconds per query."""
        if not WITH_PEERS:
            return None
        seconds, expected = run_external_peer(time_ciflypy_separation, self.arcs, queries, repeats)
        assert_agreement(answers, expected, self.label)
        return seconds / len(queries)

    def to_named_queries(self, queries: list[Query]) -> list[tuple[str, str, list[str]]]:
        """Return `queries` with each node number replaced by its name."""
        names = self.names
        return [(names[x], names[y], [names[z] for z in given]) for x, y, given in queries]

    def generate_queries(self, count: int) -> list[Query]:
        """Return `count` queries on two random nodes, given up to five others."""
        picks = (self.rng.sample(range(self.size), self.rng.randint(2, 7)) for _ in range(count))
        return [(x, y, given) for x, y, *given in picks]

    def generate_queries_by_answer(self, count: int) -> dict[str, list[Query]]:
        """Return `count` connected queries and `count` separated ones."""
        queries_by_answer: dict[bool, list[Query]] = {False: [], True: []}
        while len(queries_by_answer[False]) < count:
            queries = self.generate_queries(2_000)
            answers = self.dag.separated_many(self.to_named_queries(queries))
            for query, answer in zip(queries, answers, strict=True):
                queries_by_answer[answer].append(query)
        separated = queries_by_answer[True][: count // 2]
        while len(separated) < count:
            separated += self._generate_separated_query()
        return {"connected": queries_by_answer[False][:count], "separated": separated}

    def _generate_separated_query(self) -> list[Query]:
        early, late = sorted(self.rng.sample(range(self.size), 2))
        given = sorted(int(name[1:]) for name in self.dag.parents(self.names[late]))
        if self.shape is generate_layered_arcs and self.rng.random() < 0.5:
            layer = (early + late) // 2 // LAYER_WIDTH
            given = list(range(layer * LAYER_WIDTH, (layer + 1) * LAYER_WIDTH))
        x, y = self.rng.sample([early, late], 2)
        return [] if {x, y} & set(given) else [(x, y, given)]


def build_named_dag(arcs: Arcs, size: int) -> DAG:
    """Return the `DAG` of `arcs`, with its nodes declared in random order."""
    names = [f"V{node}" for node in range(size)]
    shuffled = random.Random(0).sample(names, size)
    return DAG([(names[a], names[b]) for a, b in arcs], nodes=shuffled)


def assert_agreement(actual: object, expected: object, label: str) -> None:
    """Raise `AssertionError` with `label` if `actual` differs from `expected`."""
    if actual != expected:
        raise AssertionError(f"The answers differ: {label}")


def run_single_queries(dag: DAG, queries: list[tuple[str, str, list[str]]]) -> list[bool]:
    """Return the answers to `queries`, with one call for each."""
    return [dag.separated(x, y, given) for x, y, given in queries]


def measure_construction(case: Case) -> Row:
    """Time the constructor. Ours takes names, checks for cycles and finds each node's roots."""
    arcs = [(case.names[a], case.names[b]) for a, b in case.arcs]
    own_seconds, _ = measure_best_time(lambda: DAG(arcs, nodes=case.names))
    peer_seconds, _ = run_external_peer(time_ciflypy_construction, case.arcs)
    return Row(f"Build a {case.label}", own_seconds, "ciflypy, from numbers", peer_seconds)


def measure_first_queries(case: Case) -> Row:
    """Time the first queries on a new graph, including any index that they build."""
    queries = case.generate_queries(100)
    label = f"Each of the first 100 random queries, {case.label}"
    own_seconds, actual = measure_best_time(
        partial(run_single_queries, case.dag, case.to_named_queries(queries)), repeats=1
    )
    peer_seconds = case.compare_with_ciflypy(queries, actual, repeats=1)
    return Row(label, own_seconds / len(queries), "ciflypy", peer_seconds)


def measure_single_queries(case: Case) -> Iterator[Row]:
    """Time connected and separated queries on a graph with an index."""
    count = 400 if case.size <= 10_000 else 40
    case.dag = build_named_dag(case.arcs, case.size)
    index_seconds, _ = measure_best_time(case.dag.build_index, repeats=1)
    print_time(f"Index, {case.label}", index_seconds)
    goal = "2x" if case.shape in (generate_sparse_arcs, generate_scale_free_arcs) else "1x"
    for answer, queries in case.generate_queries_by_answer(count).items():
        key = f"One {answer} query, {case.label}"
        label = f"{key} (index {format_duration(index_seconds)})"
        own_seconds, actual = measure_best_time(
            partial(run_single_queries, case.dag, case.to_named_queries(queries))
        )
        peer_seconds = case.compare_with_ciflypy(queries, actual)
        yield Row(label, own_seconds / len(queries), "ciflypy", peer_seconds, goal, key)


def measure_batch(case: Case) -> Row:
    """Time a batch of queries. ciflypy is timed on a sample of them."""
    queries = case.generate_queries(10_000)
    sample = queries[: 2_000_000 // max(case.size, len(case.arcs))]
    label = f"Each of 10,000 queries, {case.label}"
    own_seconds, actual = measure_best_time(
        partial(case.dag.separated_many, case.to_named_queries(queries))
    )
    peer_seconds = case.compare_with_ciflypy(sample, actual[: len(sample)])
    return Row(label, own_seconds / len(queries), "ciflypy", peer_seconds, "5x")


def measure_other_peers(case: Case) -> Iterator[Row]:
    """Time random queries against networkx and pyAgrum."""
    queries = case.generate_queries(100)
    label = f"One random query, {case.label}"
    own_seconds, actual = measure_best_time(
        partial(run_single_queries, case.dag, case.to_named_queries(queries))
    )
    if not WITH_PEERS:
        yield Row(label, own_seconds / len(queries))
        return
    import networkx as nx
    import pyagrum

    digraph, agrum = nx.DiGraph(case.arcs), pyagrum.DAG()
    digraph.add_nodes_from(range(case.size))
    agrum.addNodes(case.size)
    for a, b in case.arcs:
        agrum.addArc(a, b)
    peers = {
        "networkx": lambda: [nx.is_d_separator(digraph, x, y, set(z)) for x, y, z in queries],
        "pyAgrum": lambda: [agrum.dSeparation(x, y, set(z)) for x, y, z in queries],
    }
    for peer, answers in peers.items():
        peer_seconds, expected = measure_best_time(answers)
        assert_agreement(actual, expected, label)
        yield Row(label, own_seconds / len(queries), peer, peer_seconds / len(queries))


def measure_cpdag(shape: Callable[[int, random.Random], Arcs]) -> Row:
    """Time the CPDAG of an existing graph."""
    size = 10_000
    arcs = shape(size, random.Random(1))
    label = f"CPDAG, {get_shape_label(shape)} DAG of {size:,} nodes"
    own_seconds, actual = measure_best_time(build_named_dag(arcs, size).cpdag)
    if not WITH_PEERS:
        return Row(label, own_seconds)
    peer_seconds, expected = run_external_peer(time_graphical_models_cpdag, size, arcs)
    assert_agreement(set(actual.arcs), {(f"V{a}", f"V{b}") for a, b in expected}, label)
    return Row(label, own_seconds, "graphical-models", peer_seconds, "2x")


def measure_comparisons() -> Iterator[Row]:
    """Time graph comparisons. An I-map is the worst case, as it has no early exit."""
    for shape in (generate_sparse_arcs, generate_chain_arcs, generate_dense_arcs):
        arcs = shape(1_000, random.Random(2))
        first, second = build_named_dag(arcs, 1_000), build_named_dag(arcs[:-1], 1_000)
        label = f"`classify`, two {get_shape_label(shape)} DAGs of 1,000 nodes"
        # A subgraph is recognised at once; an equivalent DAG with reversed arcs needs the sweep.
        members = build_named_dag(arcs[:-1], 1_000).members()
        reoriented = next(member for member in members if {*member.arcs} != {*second.arcs})
        for suffix, model in (("", second), (", with reversed arcs", reoriented)):
            seconds, result = measure_best_time(partial(first.classify, model), repeats=1)
            assert_agreement(
                (result.imap, result.dmap, result.minimal), (True, False, False), "classify"
            )
            yield Row(label + suffix, seconds, goal="under 2 s")
    first = build_named_dag(generate_sparse_arcs(100_000, random.Random(2)), 100_000)
    second = DAG(first.cpdag().members()[1].arcs, first.nodes)
    seconds, same = measure_best_time(partial(first.equivalent, second), repeats=1)
    assert_agreement(same.answer, True, "equivalent")
    yield Row("`equivalent`, two sparse DAGs of 100,000 nodes", seconds)
    seconds, _ = measure_best_time(partial(DAG, first.arcs, first.nodes), repeats=1)
    yield Row("Building a sparse DAG of 100,000 nodes", seconds)


def iter_rows() -> Iterator[Row]:
    """Yield all measurements."""
    sizes = (1_000, 10_000, 100_000)
    cases = [
        (shape, size)
        for shape in (
            generate_sparse_arcs,
            generate_scale_free_arcs,
            generate_chain_arcs,
            generate_layered_arcs,
        )
        for size in sizes
    ]
    cases += [
        (shape, size)
        for shape in (generate_narrow_band_arcs, generate_fragmented_arcs)
        for size in sizes[:2]
    ]
    for shape, size in [*cases, (generate_dense_arcs, 1_000)]:
        case = Case(shape, size)
        yield measure_first_queries(case)
        yield measure_construction(case)
        yield from measure_single_queries(case)
        yield measure_batch(case)
        if shape in (generate_sparse_arcs, generate_scale_free_arcs) and size == 1_000:
            yield from measure_other_peers(case)
    yield from map(measure_cpdag, (generate_sparse_arcs, generate_scale_free_arcs))
    yield from measure_comparisons()


if __name__ == "__main__":
    for row in iter_rows():
        print_row(row)

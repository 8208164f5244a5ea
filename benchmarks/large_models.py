"""Benchmarks whole-model questions on networks of the size that users load or write."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from random import Random

from benchmarks.premises import generate_names
from benchmarks.timing import Row, measure_best_time, print_row
from semigraphoid import DAG, Gaussian, LimitError, Network, Relation, Session, find, isomorph
from semigraphoid.distributions.discrete.factor import Factor

measure_once = partial(measure_best_time, repeats=1)


def generate_dag(size: int) -> DAG:
    """Return a DAG in which each node has two random earlier nodes as parents."""
    names, random = generate_names(size), Random(size)
    return DAG(
        (parent, node)
        for index, node in enumerate(names)
        for parent in random.sample(names[:index], min(index, 2))
    )


def generate_gaussian(dag: DAG, random: Random) -> Gaussian:
    equations = {
        node: " + ".join(f"{random.randint(2, 999)}*{parent}" for parent in parents)
        for node in dag.nodes
        if (parents := sorted(dag.parents(node)))
    }
    return Gaussian.written(dag.nodes, equations)


def generate_network(dag: DAG, random: Random) -> Network:
    def generate_factor(node: str) -> Factor:
        parents = tuple(sorted(dag.parents(node)))
        keys = product("01", repeat=len(parents))
        entries = {key: Fraction(random.randint(1, 999), 1000) for key in keys}
        return Factor(node, parents, ("0", "1"), {key: (p, 1 - p) for key, p in entries.items()})

    return Network(map(generate_factor, dag.nodes))


def require_count_refusal(dag: DAG) -> None:
    try:
        dag.count()
    except LimitError:
        return
    raise SystemExit("`count` was expected to reach its size limit.")


def iter_rows() -> Iterator[Row]:
    for size, generate in product((16, 20), (generate_network, generate_gaussian)):
        model = generate(dag := generate_dag(size), Random(size))
        seconds, result = measure_once(partial(dag.classify, model))
        assert result.pmap
        label = f"`classify` a written {type(model).__name__} of {size} nodes against its DAG"
        yield Row(label, seconds, goal="under 10 s")

    large = generate_dag(441)
    seconds, _ = measure_once(lambda: find(large, "maximal dmap", "undirected")[0])
    yield Row("`find maximal dmap undirected`, a DAG of 441 nodes", seconds, goal="under 5 s")
    seconds, _ = measure_once(lambda: str(large.independences()))
    yield Row("`independences` as text, a DAG of 441 nodes", seconds)
    seconds, _ = measure_once(partial(require_count_refusal, large))
    yield Row("`count` refuses a DAG of 441 nodes with many cycles", seconds)

    relation = Relation(generate_dag(20).markov("pairwise"))
    seconds, _ = measure_once(lambda: str(isomorph(relation)))
    yield Row("`isomorph`, pairwise Markov statements of 20 nodes", seconds, goal="under 10 s")

    for size in (1_000, 10_000):
        script = "\n".join(f"assume A{n} ⊥ B{n}, A{n + 1}; prove A{n} ⊥ B{n}" for n in range(size))
        seconds, _ = measure_once(partial(Session().run, script))
        yield Row(f"{size:,} alternating `assume` and `prove`", seconds, goal="linear")


if __name__ == "__main__":
    for row in iter_rows():
        print_row(row)

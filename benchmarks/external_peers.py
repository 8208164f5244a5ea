"""Peers whose latest release does not install beside the Python and numpy versions we require.

`run_external_peer` calls a function of this module in a subprocess, under the interpreter named by
the environment variable PEERS_INTERPRETER. That environment does not contain semigraphoid, so
arguments and results are built-in values. Each function returns `(seconds, result)`, timed in the
subprocess, without imports and serialisation. This module and `timing` must remain valid syntax
for that interpreter (PEERS_PYTHON in the Makefile).
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from benchmarks.timing import WITH_PEERS, measure_best_time

BAYES_BALL = """
EDGES --> <--
SETS X, Z
START <-- AT X
OUTPUT ...
--> | <-- | current in Z
... | ... | current not in Z
"""


def run_external_peer(function: Callable[..., Any], *arguments: object) -> tuple[Any, Any]:
    """Return `function(*arguments)`, or `(None, None)` under `--no-peers`."""
    if not WITH_PEERS:
        return None, None
    if "PEERS_INTERPRETER" not in os.environ:
        raise SystemExit("PEERS_INTERPRETER is not set: run `make bench`, or pass --no-peers.")
    # Not resolved: a virtual environment's interpreter is a symbolic link.
    interpreter = Path(os.environ["PEERS_INTERPRETER"]).absolute()
    output = subprocess.check_output(
        [interpreter, "-m", __name__, *sys.argv[1:]],
        input=pickle.dumps((function.__name__, arguments)),
        cwd=Path(__file__).parent.parent,
    )
    return pickle.loads(output)


def time_ciflypy_separation(arcs: list, queries: list, repeats: int) -> tuple[float, list[bool]]:
    from ciflypy import Graph, Ruletable, reach

    table = Ruletable(BAYES_BALL, table_as_string=True)
    graph = Graph({"-->": arcs}, table)
    return measure_best_time(
        lambda: [y not in reach(graph, {"X": x, "Z": given}, table) for x, y, given in queries],
        repeats,
    )


def time_ciflypy_construction(arcs: list) -> tuple[float, None]:
    from ciflypy import Graph, Ruletable

    table = Ruletable(BAYES_BALL, table_as_string=True)
    return measure_best_time(lambda: Graph({"-->": arcs}, table))[0], None


def time_cadical_claims(claims: list, repeats: int) -> tuple[float, list[bool]]:
    """Return the time to encode and solve all `claims`, and whether each is derivable."""
    import pysat.solvers  # noqa: F401

    from benchmarks.rules_baseline import decide_claim

    return measure_best_time(lambda: [decide_claim(*claim) for claim in claims], repeats)


def time_ciflypy_adjustment(arcs: list, queries: list) -> tuple[float, list[bool]]:
    from ciflypy import Graph, Ruletable, reach

    header = "EDGES --> <--\nSETS X, Z, C\nSTART {} AT X\nOUTPUT ...\n"
    ancestors, descendants, back_door = (
        Ruletable(header.format(start) + rules, table_as_string=True)
        for start, rules in (
            ("<--", "... | <-- | next not in Z"),
            ("-->", "... | --> | true"),
            (
                "<--",
                "--> | <-- | current in Z\n"
                "... | --> | current not in Z and (current not in X or next not in C)\n"
                "<-- | <-- | current not in Z",
            ),
        )
    )
    graph = Graph({"-->": arcs}, back_door)

    def search(table: Ruletable, sources: object, members: object = (), causal: object = ()) -> set:
        return set(reach(graph, {"X": sources, "Z": members, "C": causal}, table))

    def check_set(x: int, y: int, members: list[int]) -> bool:
        causal = list(search(ancestors, y, x) & search(descendants, x))
        is_allowed = search(descendants, causal).isdisjoint(members)
        return is_allowed and y not in search(back_door, x, members, causal)

    return measure_best_time(lambda: [check_set(*query) for query in queries])


def time_pgmpy_adjustment(
    node_count: int, arcs: list, queries: list, checks_set: bool
) -> tuple[float, list]:
    """Check the set of each query or, unless `checks_set`, find a minimal one."""
    from pgmpy.base import DAG
    from pgmpy.identification import Adjustment

    graphs = []
    for x, y, members in queries:
        graph = DAG([(str(a), str(b)) for a, b in arcs])
        graph.add_nodes_from(map(str, range(node_count)))
        roles = {"exposures": [x], "outcomes": [y], "adjustment": members * checks_set}
        for role, nodes in roles.items():
            graph.with_role(role, list(map(str, nodes)), inplace=True)
        graphs.append(graph)
    method = Adjustment("minimal")
    run = method.validate if checks_set else lambda graph: method.identify(graph)[1]
    return measure_best_time(lambda: list(map(run, graphs)), repeats=2)


def time_graphical_models_cpdag(node_count: int, arcs: list) -> tuple[float, set]:
    from graphical_models import DAG

    seconds, cpdag = measure_best_time(DAG(nodes=set(range(node_count)), arcs=set(arcs)).cpdag)
    return seconds, set(cpdag.arcs)


def time_numba_closure(premises: list, variables: list[str], repeats: int) -> tuple[float, int]:
    from benchmarks.closure_baseline import count_by_sweeps

    count_by_sweeps([(["A"], ["B"], ["C"])], "ABC")  # Compilation is not timed.
    return measure_best_time(lambda: count_by_sweeps(premises, variables), repeats)


def time_pgmpy_closure(premises: list) -> tuple[float, list]:
    from pgmpy.independencies import Independencies

    seconds, closure = measure_best_time(Independencies(*premises).closure, 1)
    return seconds, [(s.event1, s.event2, s.event3) for s in closure.get_assertions()]


def time_pgmpy_entailment(premises: list, goal: list, call_count: int) -> tuple[float, bool]:
    from pgmpy.independencies import Independencies

    return measure_best_time(
        lambda: all(
            Independencies(*premises).entails(Independencies(goal)) for _ in range(call_count)
        ),
        repeats=3 if call_count > 1 else 1,
    )


def time_pgmpy_inference(states: dict, factors: list, queries: list) -> tuple[float, list[float]]:
    """Each of `factors` is `(variable, parents, rows)`."""
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteBayesianNetwork

    net = DiscreteBayesianNetwork([(p, child) for child, parents, _ in factors for p in parents])
    net.add_nodes_from(states)
    for variable, parents, rows in factors:
        labels = {name: list(states[name]) for name in (variable, *parents)}
        sizes = [len(labels[parent]) for parent in parents]
        columns = list(zip(*rows, strict=True))
        net.add_cpds(TabularCPD(variable, len(columns), columns, parents, sizes, labels))
    engine = VariableElimination(net)

    def get_probability(target: str, value: str, given: dict[str, str]) -> float:
        posterior = engine.query([target], given, show_progress=False)
        return float(posterior.get_value(**{target: value}))

    return measure_best_time(lambda: [get_probability(*query) for query in queries], repeats=1)


def time_pgmpy_loading(path: str) -> tuple[float, set]:
    import pgmpy.models  # noqa: F401  (imported here so that `get_model` does not, while timed)
    from pgmpy.readwrite import BIFReader

    seconds, model = measure_best_time(lambda: BIFReader(path).get_model(), repeats=1)
    return seconds, set(model.edges)


def time_psitip_cycle(name_lists: list[list[str]]) -> tuple[float, bool]:
    """Prove Studený's cycle once for each list in `name_lists`."""
    from psitip import I, PsiOpts, alland, rv

    PsiOpts.setting(solver="ortools.GLOP")

    def prove_cycle() -> bool:
        centre, *ring = map(rv, name_lists.pop())
        premises = alland([I(centre & ring[i - 1] | name) == 0 for i, name in enumerate(ring)])
        return bool(premises.implies(I(centre & ring[1] | ring[0]) == 0))

    return measure_best_time(prove_cycle, len(name_lists))


if __name__ == "__main__":
    function_name, arguments = pickle.load(sys.stdin.buffer)
    with redirect_stdout(sys.stderr):
        result = globals()[function_name](*arguments)
    pickle.dump(result, sys.stdout.buffer)

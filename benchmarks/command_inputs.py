"""Generates the scripts and files that define the models of `benchmarks.command_suites`."""

import csv
import random
from itertools import combinations, pairwise, product
from pathlib import Path

import networkx as nx
from openpyxl import Workbook

import semigraphoid as sg
from benchmarks.network_formats import WRITERS

SLIDING_RULE = "if X ⊥ Y | Z then X ⊥ Y | Z, W"


def generate_arcs(rng: random.Random, names: list[str]) -> list[tuple[str, str]]:
    """Return a connected DAG in which each node has 1 or 2 parents among its 20 predecessors."""
    return [
        (parent, name)
        for index, name in enumerate(names)
        for parent in rng.sample(
            names[max(index - 20, 0) : index], min(index, rng.choice((1, 1, 2)))
        )
    ]


def generate_dag_script(rng: random.Random, names: list[str], directory: Path) -> str:
    block = "; ".join(f"{a} -> {b}" for a, b in generate_arcs(rng, names))
    return f"dag G {{ {block} }}\ndag H {{ {block} }}"


def generate_premise_script(rng: random.Random, names: list[str], directory: Path) -> str:
    """Return a DAG's Markov statements, each split in two so that they are not recognised."""
    lines = [f"variables {', '.join(names)}"]
    for statement in sg.DAG(generate_arcs(rng, names), names).markov("ordered", names):
        first, *rest = sorted(statement.y)
        lines.append(str(sg.Statement(x=statement.x, y=first, given=statement.given)))
        lines.append(str(sg.Statement(x=statement.x, y=rest, given=statement.given | {first})))
    return "\n".join(lines)


def generate_table_script(rng: random.Random, names: list[str], directory: Path) -> str:
    rows = (f"{' '.join(row)}: {rng.randint(1, 9)}" for row in product("01", repeat=len(names)))
    complete = "; ".join(f"{a} -> {b}" for a, b in combinations(names, 2))
    return f"table T ({', '.join(names)}) {{ {'; '.join(rows)} }}\ndag G {{ {complete} }}"


def generate_gaussian_script(rng: random.Random, names: list[str], directory: Path) -> str:
    terms: dict[str, list[str]] = {}
    for parent, name in generate_arcs(rng, names):
        terms.setdefault(name, []).append(f"{rng.choice(('a', 'b', 2, 3))}*{parent}")
    equations = "; ".join(f"{name} = {' + '.join(parts)}" for name, parts in terms.items())
    return f"gaussian N ({', '.join(names)}) {{ {equations} }}"


def generate_data_script(rng: random.Random, names: list[str], directory: Path) -> str:
    rows = (",".join(rng.choices("xyz", k=len(names))) for _ in range(250 * len(names) ** 2))
    (directory / "data.csv").write_text("\n".join([",".join(names), *rows]))
    return generate_dag_script(rng, names, directory) + '\nload D "data.csv"'


def generate_markov_script(rng: random.Random, names: list[str], directory: Path) -> str:
    return generate_dag_script(rng, names, directory) + "\nassume markov local in G"


def generate_gaussoid_script(rng: random.Random, names: list[str], directory: Path) -> str:
    return generate_markov_script(rng, names, directory) + "\naxioms gaussoid"


def generate_rule_script(rng: random.Random, names: list[str], directory: Path) -> str:
    rule_lines = f"\nrule sliding: {SLIDING_RULE}\naxioms graphoid + sliding"
    return generate_markov_script(rng, names, directory) + rule_lines


def generate_counting_script(rng: random.Random, names: list[str], directory: Path) -> str:
    """Return Pearl and Paz's axioms, whose relations are the undirected graphs.

    One name is left out, because five variables are both the small size and the most that fit.
    """
    return f"variables {', '.join(names[1:])}\naxioms graphoid + strong union + transitivity"


def generate_function_script(rng: random.Random, names: list[str], directory: Path) -> str:
    """Return a tree of functions of the first variable, which is independent of W."""
    functions = {name: parent for parent, name in generate_arcs(rng, names)}
    lines = [f"assume {name} = f({parent})" for name, parent in functions.items()]
    return "\n".join([*lines, f"assume {names[0]} ⊥ W"])


def generate_marked_dag_script(rng: random.Random, names: list[str], directory: Path) -> str:
    """Return one DAG with deterministic nodes, as G, and with latent nodes, as H."""
    block = "; ".join(f"{a} -> {b}" for a, b in generate_arcs(rng, names))
    return "\n".join(
        f"dag {graph} {{ {block}; {'; '.join(f'{name} [{mark}]' for name in names[1:-1:4])} }}"
        for graph, mark in (("G", "deterministic"), ("H", "latent"))
    )


def group_parents(rng: random.Random, names: list[str]) -> dict[str, list[str]]:
    parents: dict[str, list[str]] = {name: [] for name in names}
    for parent, name in generate_arcs(rng, names):
        parents[name].append(parent)
    return parents


def format_factor(name: str, parents: list[str]) -> str:
    return f"P({name} | {', '.join(parents)})" if parents else f"P({name})"


def generate_product_scripts(rng: random.Random, names: list[str], directory: Path) -> str:
    """Write a script for each use of a product. Parsing is most of its work, so `run` is timed."""
    parents = group_parents(rng, names)
    factors = " ".join(format_factor(*family) for family in parents.items())
    potentials = " ".join(f"φ({a}, {b})" for a, b in pairwise(names))
    (directory / "factors.sg").write_text(f"dag F = {factors}", "utf-8")
    (directory / "potentials.sg").write_text(f"graph U = {potentials}", "utf-8")
    (directory / "assumption.sg").write_text(f"p({', '.join(names)}) ∝ {potentials}", "utf-8")
    return ""


def generate_matrix(size: int) -> list[list[int]]:
    """Return a dense, symmetric matrix that is positive definite by diagonal dominance."""
    return [
        [
            3 * size if row == column else (row * column + row + column) % 7 - 3
            for column in range(size)
        ]
        for row in range(size)
    ]


def generate_matrix_script(rng: random.Random, names: list[str], directory: Path) -> str:
    """Write a script for each kind of matrix, and return the one for a covariance matrix."""
    rows = "; ".join(" ".join(map(str, row)) for row in generate_matrix(len(names)))
    for kind in ("covariance", "precision"):
        script = f"gaussian N ({', '.join(names)}) {kind} {{ {rows} }}"
        (directory / f"{kind}.sg").write_text(script)
    return ""


def generate_matrix_model_script(rng: random.Random, names: list[str], directory: Path) -> str:
    generate_matrix_script(rng, names, directory)
    return 'run "covariance.sg"'


def generate_network_script(rng: random.Random, names: list[str], directory: Path) -> str:
    """Write a binary network in every format, and load it as N, with its graph as G."""
    tables = []
    for name, parents in group_parents(rng, names).items():
        rows = (
            f"1{' | ' * bool(parents)}{' '.join(values)}: 0.{rng.randint(10, 90)}"
            for values in product("01", repeat=len(parents))
        )
        tables.append(f"{format_factor(name, parents)} {{ {'; '.join(rows)} }}")
    session = sg.Session()
    session.run(f'network N {{ {"; ".join(tables)} }}\nsave N "network.bif" replace', directory)
    for suffix, write_network in WRITERS.items():
        (directory / f"network.{suffix}").unlink(missing_ok=True)
        write_network(sg.load(directory / "network.bif"), directory / f"network.{suffix}")
    return 'load N "network.bif"\ndag G = N'


def generate_graph_files(rng: random.Random, names: list[str], directory: Path) -> str:
    """Write a DAG as GraphML, GML and a transposed matrix, and load it as G."""
    graph = nx.DiGraph(generate_arcs(rng, names))
    nx.write_graphml(graph, directory / "graph.graphml")
    nx.write_gml(graph, directory / "graph.gml")
    rows = ([child, *(int(a in graph.pred[child]) for a in names)] for child in names)
    with (directory / "matrix.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["", *names], *rows])
    return 'load G "graph.graphml"'


def generate_weighted_data_script(rng: random.Random, names: list[str], directory: Path) -> str:
    """Write rows with a frequency column as CSV and as a workbook, and load the CSV as D."""
    rows: list[list[object]] = [[*names, "Freq"]]
    rows += (
        [*rng.choices("xyz", k=len(names)), rng.randint(1, 9)] for _ in range(100 * len(names))
    )
    with (directory / "weighted.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    workbook = Workbook(write_only=True)
    worksheet = workbook.create_sheet()
    for row in rows:
        worksheet.append(row)
    workbook.save(directory / "weighted.xlsx")
    return generate_dag_script(rng, names, directory) + '\nload D "weighted.csv"'


def generate_sheet_script(rng: random.Random, names: list[str], directory: Path) -> str:
    """Return a sheet with one question for each name."""
    graph = generate_dag_script(rng, names[:10], directory)
    questions = (
        f"question q{index} (2 points): holds {' ⊥ '.join(rng.sample(names[:10], 2))} in G"
        for index in range(len(names))
    )
    return "\n".join([graph, *questions])


def generate_empty_script(rng: random.Random, names: list[str], directory: Path) -> str:
    return ""

"""The commands that `benchmarks.commands` times, each with its Python call."""

from collections.abc import Callable
from types import SimpleNamespace

import semigraphoid as sg
from benchmarks.command_inputs import (
    SLIDING_RULE,
    generate_counting_script,
    generate_dag_script,
    generate_data_script,
    generate_empty_script,
    generate_function_script,
    generate_gaussian_script,
    generate_gaussoid_script,
    generate_graph_files,
    generate_marked_dag_script,
    generate_markov_script,
    generate_matrix,
    generate_matrix_model_script,
    generate_matrix_script,
    generate_network_script,
    generate_premise_script,
    generate_product_scripts,
    generate_rule_script,
    generate_sheet_script,
    generate_table_script,
    generate_weighted_data_script,
)
from benchmarks.network_formats import WRITERS
from semigraphoid.language.question_options import SIZE_RANGE_BY_KIND

Call = Callable[[SimpleNamespace], object]


def build_load_call(filename: str, file_format: str | None = None) -> Call:
    return lambda names: sg.load(names.directory / filename, file_format)


# A script generator, its large size, and its commands. {a} and {z} are the first and last
# variables, {m} is the middle one, and {rest} are the inner ones. The Python calls read them and
# the models from one namespace. The command is the key of its row, so a comment distinguishes equal
# commands. None means that there is no Python call, and an option has no session command.
SUITES: list[tuple[Callable[..., str], int, dict[str, Call | None]]] = [
    (generate_premise_script, 12, {
        "prove {a} ⊥ {z} | {rest}": lambda n: n.R.prove(f"{n.a} ⊥ {n.z} | {n.rest}"),
        "prove {a} ⊥ {z}": lambda n: n.R.prove(f"{n.a} ⊥ {n.z}"),
        "hint {a} ⊥ {z} | {rest}": lambda n: sg.hint(n.R, f"{n.a} ⊥ {n.z} | {n.rest}"),
        "closure": lambda n: n.R.closure(),
        "count": lambda n: n.R.count(),
        "basis": lambda n: n.R.basis(),
        "closed": lambda n: n.R.closed(),
        "consistent": lambda n: n.R.consistent(),
        "blanket {m}": lambda n: n.R.blanket(n.m),
        "isomorph": lambda n: sg.isomorph(n.R).answer,
        "find minimal imap dag": lambda n: sg.find(n.R, "minimal imap", "dag"),
        "find smallest imap undirected": lambda n: sg.find(n.R, "smallest imap", "undirected"),
    }),
    (generate_dag_script, 100_000, {
        "holds {a} ⊥ {z} | {m} in G": lambda n: n.G.separated(n.a, n.z, n.m),
        "ball {a} given {m} in G": lambda n: n.G.ball(n.a, n.m),
        "blanket {m} in G": lambda n: n.G.blanket(n.m),
        "describe G": lambda n: n.G.describe(),
        "factorise G": lambda n: n.G.factorise(),
        "cpdag G": lambda n: n.G.cpdag(),
        "count members G": lambda n: n.G.count_members(),
        "moral G": lambda n: n.G.moral(),
        "skeleton G": lambda n: n.G.skeleton(),
        "chordal G": lambda n: n.G.chordal(),
        "equivalent G, H": lambda n: n.G.equivalent(n.H),
        "classify G for H": lambda n: n.G.classify(n.H),
    }),
    (generate_dag_script, 200, {
        "paths {a}, {z} in G": lambda n: n.G.paths(n.a, n.z),
        "separators {a}, {z} in G": lambda n: n.G.separators(n.a, n.z),
        "adjust {m} -> {z} in G": lambda n: n.G.adjust(n.m, n.z),
        "independences in G": lambda n: n.G.independences(),
        "markov local in G": lambda n: n.G.markov("local"),
        "members G": lambda n: n.G.members(),
        "triangulate G": lambda n: n.G.triangulate(),
        "isomorphic G, H": lambda n: sg.isomorphic(n.G, n.H),
        'draw G "picture.svg"': lambda n: sg.draw(n.G, n.directory / "picture.svg"),
        'save G "graph.dot"': lambda n: sg.save(n.G, n.directory / "graph.dot"),
    }),
    (generate_table_script, 14, {
        "holds {a} ⊥ {z} | {m} in T": lambda n: n.T.holds(f"{n.a} ⊥ {n.z} | {n.m}"),
        "probability {a} given {z} in T": lambda n: n.T.probability(n.a, given=n.z),
        "independent {a} of {z} in T": lambda n: n.T.independent(n.a, n.z),
        "factorise G for T": lambda n: n.T.factorise(n.G),
    }),
    (generate_gaussian_script, 40, {
        "covariance N": lambda n: n.N.covariance(),
        "when {a} ⊥ {z} | {m} in N": lambda n: n.N.when(f"{n.a} ⊥ {n.z} | {n.m}"),
    }),
    (generate_data_script, 20, {
        'load E "data.csv"': lambda n: sg.load(n.directory / "data.csv"),
        "fit G to D": lambda n: sg.fit(n.G, n.D),
    }),
    (generate_gaussoid_script, 9, {
        "prove {a} ⊥ {z} | {rest}  # gaussoid": lambda n: n.R.prove(f"{n.a} ⊥ {n.z} | {n.rest}"),
        "prove {a} ⊥ {z}  # gaussoid": lambda n: n.R.prove(f"{n.a} ⊥ {n.z}"),
        "count  # gaussoid": lambda n: n.R.count(),
        "check gaussoid in G": lambda n: n.G.check_rule("gaussoid"),
        "check strong union in G": lambda n: n.G.check_rule("strong union"),
    }),
    (generate_rule_script, 9, {
        "prove {a} ⊥ {z} | {rest}  # own rule": lambda n: n.R.prove(f"{n.a} ⊥ {n.z} | {n.rest}"),
        f"rule shifting: {SLIDING_RULE}":
            lambda n: sg.InferenceRule.parse("shifting", SLIDING_RULE),
    }),
    (generate_counting_script, 6, {
        "count relations": lambda n: n.R.count_relations(),
        "count relations up to symmetry": lambda n: n.R.count_relations(up_to_symmetry=True),
    }),
    (generate_markov_script, 12, {
        "closure maximal": lambda n: n.R.closure(maximal=True),
        "prove {a} ⊥ {z} | {rest} by definition":
            lambda n: n.R.prove(f"{n.a} ⊥ {n.z} | {n.rest}", by_definition=True).calculations,
        **{
            f"prove {{a}} ⊥ {{z}} for {name}":
                lambda n, name=name: n.R.prove(f"{n.a} ⊥ {n.z}", model_class=name)
            for name in ("positive", "binary", "gaussian", "undirected", "dag")
        },
        "find model admg": lambda n: sg.find(n.R, "model", "admg"),
    }),
    (generate_function_script, 50, {
        "prove {a} determines {z}": lambda n: n.R.prove(f"{n.a} determines {n.z}"),
        "prove {z} ⊥ W": lambda n: n.R.prove(f"{n.z} ⊥ W"),
        "prove {z} determines {a}": lambda n: n.R.prove(f"{n.z} determines {n.a}"),
    }),
    (generate_dag_script, 10_000, {
        "adjust {m} -> {z} by {{{a}}} in G": lambda n: n.G.check_adjustment(n.m, n.z, by=n.a),
        "mutilate G into {z} out of {m}": lambda n: n.G.mutilate(n.z, n.m),
        r"holds {a} ⊥ {z} in G_{{\overline{{{m}}}}}":
            lambda n: n.G.mutilate(n.m).separated(n.a, n.z),
        "ancestral {m}, {z} in G": lambda n: n.G.ancestral([n.m, n.z]),
        "project G onto {a}, {m}, {z}": lambda n: n.G.project([n.a, n.m, n.z]),
        "holds {a} ⊥ {z} | {m} in G by moral":
            lambda n: n.G.explain_by_moral_graph(f"{n.a} ⊥ {n.z} | {n.m}"),
        "descendants {m} in G": lambda n: n.G.descendants(n.m),
    }),
    (generate_dag_script, 200, {
        "adjust all {m} -> {z} in G": lambda n: n.G.adjust(n.m, n.z, all=True),
        "adjust {m} -> {z} with {{{a}}} in G": lambda n: n.G.adjust(n.m, n.z, required=n.a),
        "separators all {a}, {z} in G": lambda n: n.G.separators(n.a, n.z, all=True),
        "separators {a}, {z} without {{{m}}} in G":
            lambda n: n.G.separators(n.a, n.z, excluded=n.m),
    }),
    (generate_marked_dag_script, 10_000, {
        "holds {a} ⊥ {z} | {m} in G  # deterministic": lambda n: n.G.separated(n.a, n.z, n.m),
        "holds {a} determines {z} in G": lambda n: n.G.holds(f"{n.a} determines {n.z}"),
        "project H": lambda n: n.H.project(),
    }),
    (generate_marked_dag_script, 30, {
        "find pmap admg for H": lambda n: sg.find(n.H, "pmap", "admg"),
    }),
    (generate_product_scripts, 100, {
        'run "factors.sg"': None,
        'run "potentials.sg"': None,
        'run "assumption.sg"':
            lambda n: sg.Relation([(n.directory / "assumption.sg").read_text("utf-8")]),
    }),
    (generate_matrix_script, 50, {
        'run "covariance.sg"':
            lambda n: sg.Gaussian.from_covariance(n.names, generate_matrix(len(n.names))),
        'run "precision.sg"':
            lambda n: sg.Gaussian.from_precision(n.names, generate_matrix(len(n.names))),
    }),
    (generate_matrix_model_script, 30, {
        "holds {a} ⊥ {z} | {m} in N  # matrix": lambda n: n.N.holds(f"{n.a} ⊥ {n.z} | {n.m}"),
    }),
    (generate_table_script, 12, {
        "distribution {a}, {m} given {z} in T": lambda n: n.T.distribution([n.a, n.m], n.z),
        "probability {z} given {a} + {m} > 0.5 in T":
            lambda n: n.T.probability(n.z, given=f"{n.a} + {n.m} > 0.5"),
    }),
    (generate_network_script, 200, {
        "holds {a} ⊥ {z} | {m} in N": lambda n: n.N.holds(f"{n.a} ⊥ {n.z} | {n.m}"),
        "distribution {a}, {m} given {z} in N": lambda n: n.N.distribution([n.a, n.m], n.z),
        "classify G for N": lambda n: n.G.classify(n.N),
        'save N "saved.xmlbif" replace':
            lambda n: sg.save(n.N, n.directory / "saved.xmlbif", replace=True),
        **{f'load M "network.{key}"': build_load_call(f"network.{key}") for key in WRITERS},
    }),
    (generate_graph_files, 1_000, {
        'load H "graph.graphml"': build_load_call("graph.graphml"),
        'load H "graph.gml"': build_load_call("graph.gml"),
        'load H "matrix.csv" as transposed matrix':
            build_load_call("matrix.csv", "transposed matrix"),
        'save G "saved.graphml" replace':
            lambda n: sg.save(n.G, n.directory / "saved.graphml", replace=True),
    }),
    (generate_weighted_data_script, 30, {
        'load E "weighted.xlsx"': build_load_call("weighted.xlsx"),
        "fit G to D weights Freq": lambda n: sg.fit(n.G, n.D, weights="Freq"),
    }),
    (generate_empty_script, 10, {
        f"question q: random {kind} size {{size}}":
            lambda n, kind=kind: sg.generate_exercise(kind, n.a, size=n.size)
        for kind in SIZE_RANGE_BY_KIND
    }),
    (generate_sheet_script, 500, {
        "--handout": lambda n: str(sg.Sheet(n.session).build_handout()),
        "--solutions": lambda n: str(sg.Sheet(n.session).build_handout(solutions=True)),
        "--answer-key": lambda n: sg.Sheet(n.session).format_answer_key(),
    }),
]  # fmt: skip

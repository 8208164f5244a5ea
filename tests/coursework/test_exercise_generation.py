"""Generated problems: their stability, and their properties according to independent oracles."""

import os
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import networkx as nx
import pytest

from semigraphoid import InputError, Relation, generate_exercise
from semigraphoid.coursework.exercise_generation.generator import generate_problem
from semigraphoid.language.question_options import SIZE_RANGE_BY_KIND, RandomQuestion

PINNED_PATH = Path(__file__).with_name("pinned_problems.txt")
SEEDS = range(100)


def format_setup(problem):
    lines = [f"assume {premise}\n" for premise in problem.premises]
    for name, arcs in problem.arcs_by_graph.items():
        lines.append(f"dag {name} {{ {'; '.join(map(' -> '.join, arcs))} }}\n")
    return "".join(lines)


def format_pinned_problems():
    lines = []
    for kind, sizes in SIZE_RANGE_BY_KIND.items():
        for size in (None, sizes.minimum, 7, sizes.maximum):
            for key in [
                ("0", "", "a"),
                ("7", "Ada", "b"),
                ("spring", "Zoë Ng", "3"),
                ("7", "Bo", "b"),
            ]:
                problem = generate_problem(RandomQuestion.from_arguments(kind, size), *key)
                lines.append(f"# {kind} {size} {key}\n{format_setup(problem)}{problem.command}\n")
    return "".join(lines)


def build_digraph(exercise, name="G"):
    return nx.DiGraph(list(exercise[name].arcs))


def test_problems_match_the_pinned_file_under_any_hash_seed():
    """Handouts have been printed from these seeds, so the file must never be regenerated."""
    code = f"import {__name__} as module; print(module.format_pinned_problems(), end='')"
    for hash_seed in "12":
        output = subprocess.check_output(
            [sys.executable, "-X", "utf8", "-c", code],
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
            cwd=Path(__file__).parents[2],
            encoding="utf-8",
        )
        assert output == PINNED_PATH.read_text("utf-8")


def test_seed_student_and_label_each_change_the_problem():
    arguments = [{}, {"seed": 1}, {"student": "Ada"}, {"label": "b"}]
    graphs = {generate_exercise("separation", **keywords)["G"] for keywords in arguments}
    assert len(graphs) == 4


def test_file_name_spellings_of_a_student_give_one_problem():
    names = ["Zoë Ng", "zoe\u0308_ng", " ZOË  NG"]
    assert len({str(generate_exercise("map", student=name)) for name in names}) == 1


@pytest.mark.parametrize("kind", SIZE_RANGE_BY_KIND)
def test_key_is_right_at_every_size(kind):
    sizes = SIZE_RANGE_BY_KIND[kind]
    options = "evidence" if kind in ("separation", "claim") else ""
    for size in range(sizes.minimum, sizes.maximum + 1):
        for seed in range(3):
            exercise = generate_exercise(kind, seed, size=size, options=options)
            assert exercise.mark(exercise.key)
            model = exercise["assumptions" if kind in ("claim", "derivation") else "G"]
            assert len(model.variables) == size


def test_separations_are_balanced_and_often_turn_on_a_collider():
    true_count = collider_count = descendant_count = 0
    for seed in SEEDS:
        exercise = generate_exercise("separation", seed)
        graph, statement = build_digraph(exercise), exercise.solution.statement
        (x,), (y,), given = statement.x, statement.y, set(statement.given)
        is_separated = nx.is_d_separator(graph, x, y, given)
        assert bool(exercise.mark(is_separated)) and not exercise.mark(not is_separated)
        true_count += is_separated
        remainder = graph.subgraph(set(graph) - given)
        if is_separated:
            collider_count += nx.has_path(remainder.to_undirected(), x, y)
        else:
            collider_count += nx.is_d_separator(remainder, x, y, set())
            descendant_count += not any(
                all(
                    (node in given) == (graph.has_edge(a, node) and graph.has_edge(b, node))
                    for a, node, b in zip(path, path[1:], path[2:], strict=False)
                )
                for path in nx.all_simple_paths(graph.to_undirected(), x, y)
            )
    assert 35 <= true_count <= 65
    assert collider_count >= 60
    assert descendant_count >= 6


def test_equivalences_are_balanced_and_need_the_v_structures():
    true_count = 0
    for seed in SEEDS:
        exercise = generate_exercise("equivalence", seed)
        first, second = build_digraph(exercise), build_digraph(exercise, "H")
        assert set(map(frozenset, first.edges)) == set(map(frozenset, second.edges))
        assert len(set(first.edges) - set(second.edges)) == 2
        first_structures, second_structures = (
            {(frozenset((a, b)), node) for a, node, b in nx.dag.v_structures(graph)}
            for graph in (first, second)
        )
        assert exercise.mark(first_structures == second_structures)
        true_count += first_structures == second_structures
    assert 35 <= true_count <= 65


def test_claims_are_balanced_between_derivable_and_refuted():
    verdicts = [generate_exercise("claim", seed).solution.verdict for seed in SEEDS]
    assert set(verdicts) == {"derivable", "refuted"}
    assert 35 <= verdicts.count("derivable") <= 65


def test_derivations_need_every_premise_and_grow_with_size():
    mean_lengths = []
    for size in (3, 5, 7):
        judgements = [generate_exercise("derivation", s, size=size).solution for s in range(15)]
        for judgement in judgements:
            premises = judgement.relation.premises
            assert len(judgement.proof) - len(premises) >= 3
            for subset in combinations(premises, len(premises) - 1):
                relation = Relation(subset, variables=judgement.relation.variables)
                assert not relation.holds(judgement.claim)
        mean_lengths.append(sum(len(judgement.proof) for judgement in judgements) / 15)
    assert mean_lengths[0] + 2 < mean_lengths[1] < mean_lengths[2] - 2


def test_constant_guesses_do_not_answer_derivations_or_maps():
    for seed in range(20):
        assert not generate_exercise("derivation", seed).mark("derivable")
        exercise = generate_exercise("map", seed)
        order = exercise.command.partition("order ")[2].split(", ")
        for arcs in ([], exercise["G"].arcs, combinations(order, 2)):
            assert not exercise.mark("{" + "; ".join(map(" -> ".join, arcs)) + "}")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"kind": "seperation"}, "Did you mean separation"),
        ({"kind": "map", "size": 99}, "from 3 to 12"),
        ({"kind": "map", "size": "4"}, "from 3 to 12"),
        ({"kind": "map", "seed": 1.5}, "seed"),
        ({"kind": None}, "must be strings"),
        ({"kind": "map", "options": "evidence"}, "`evidence` needs"),
    ],
)
def test_bad_argument_names_its_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        generate_exercise(**arguments)

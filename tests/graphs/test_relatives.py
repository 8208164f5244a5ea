"""The relatives that all consistent extensions of a partly directed graph share."""

from itertools import combinations
from random import Random

import networkx as nx
import pytest

from semigraphoid import DAG, PDAG, Session


def test_ancestor_without_a_shared_directed_path():
    script = "pdag P { B -- A -- C; B -> D <- C; D -> E }; ancestors D in P; descendants A in P"
    assert [result.answer for result in Session().run(script)] == [set("ABC"), set("DE")]


@pytest.mark.parametrize("seed", range(40))
def test_relatives_are_the_intersection_over_all_extensions(seed):
    random = Random(seed)
    nodes = random.sample("ABCDEFG", 7)
    dag = DAG([arc for arc in combinations(nodes, 2) if random.random() < 0.45], nodes=nodes)
    edges = [edge for edge in dag.cpdag().edges if random.random() < 0.9]
    arcs = [arc for arc in dag.arcs if arc not in edges and arc[::-1] not in edges]
    graph = PDAG(arcs=arcs, edges=edges, nodes=nodes)
    members = [member.to_networkx() for member in graph.members()]
    for node in nodes:
        for relation, find_nodes in (
            ("ancestors", nx.ancestors),
            ("descendants", nx.descendants),
        ):
            expected = set.intersection(*(find_nodes(member, node) for member in members))
            assert graph.relatives(node, relation).answer == expected

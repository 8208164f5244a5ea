"""The rules that `check` accepts by a theorem, against an enumeration of their instances."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semigraphoid import DAG, UndirectedGraph
from semigraphoid.core.rules import BUILTIN_RULES
from semigraphoid.kernel.instances import find_rule_violation

NODES = "ABCDEF"


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.sampled_from([DAG, UndirectedGraph]),
    st.lists(st.sampled_from(list(combinations(NODES, 2))), unique=True),
    st.dictionaries(st.sampled_from(NODES), st.sampled_from(["latent", "selected"]), max_size=2),
)
def test_check_matches_enumeration(graph_type, links, mark_by_node):
    marks = {
        mark: [node for node, other in mark_by_node.items() if other == mark]
        for mark in ("latent", "selected")
    }
    graph = graph_type(links, list(NODES), **marks)
    for rule in BUILTIN_RULES[4:]:
        violation = find_rule_violation(rule, graph.variables, graph.satisfies)
        assert bool(graph.check_rule(rule)) == (violation is None)


def test_selection_can_break_chordality():
    graph = DAG.parse("B <- A -> C; B -> D; C -> S <- D; S [selected]")
    assert not graph.check_rule("chordality")


@pytest.mark.parametrize(
    ("graph_type", "rules"),
    [(DAG, "gaussoid + chordality"), (UndirectedGraph, "gaussoid + strong union + transitivity")],
)
def test_large_graph_is_checked(graph_type, rules):
    links = [(f"V{index}", f"V{index + step}") for index in range(40) for step in (1, 3)]
    assert graph_type(links).check_rule(rules)

"""Every open path in an answer passes the kernel, at a cost that is local to the path."""

from itertools import pairwise

import pytest
from hypothesis import given

from semigraphoid import DAG
from semigraphoid.core.errors import EvidenceError
from semigraphoid.graphs.results import path_status
from semigraphoid.graphs.separation.bayes_ball import Condition
from semigraphoid.kernel.path import check_open_paths
from tests.graphs.samples import build_dag, randoms, sample_graph

COLLIDER = build_dag("AC BC CD")
CONFOUNDED = build_dag("UX UY XY UZ", latent="U")


@pytest.fixture
def kernel_calls(monkeypatch):
    calls = []

    def record_call(paths, condition, **links):
        calls.extend(("".join(path), links) for path in paths)
        check_open_paths(paths, condition, **links)

    monkeypatch.setattr(path_status, "check_open_paths", record_call)
    return calls


@pytest.mark.parametrize(
    ("build_answer", "expected_path"),
    [
        (lambda: COLLIDER.explain("A ⊥ B | D"), "ACB"),
        (lambda: COLLIDER.explain("not A ⊥ B | D"), "ACB"),
        (lambda: COLLIDER.paths("A", "B", "D"), "ACB"),
        (lambda: build_dag("AC BC AD DB").paths("A", "B").cut(1), "ADB"),
        (lambda: COLLIDER.blocked(list("ACB"), "D"), "ACB"),
        (lambda: CONFOUNDED.adjust("X", "Y"), "XUY"),
        (lambda: CONFOUNDED.separators("X", "Z"), "XUZ"),
        (lambda: CONFOUNDED.blanket("X"), "XUZ"),
        (lambda: build_dag("AB BC").equivalent(build_dag("AB CB")), "ABC"),
        (lambda: build_dag("AB BC").classify(build_dag("AB CB")), "ABC"),
    ],
)
def test_displayed_open_path_passes_the_kernel(kernel_calls, build_answer, expected_path):
    build_answer().document()
    assert {expected_path, expected_path[::-1]} & {path for path, _ in kernel_calls}


def test_kernel_rejects_a_path_that_the_classifier_wrongly_opens(monkeypatch):
    monkeypatch.setattr(Condition, "is_open_at", lambda *_: True)
    with pytest.raises(EvidenceError, match="blocked at C"):
        COLLIDER.paths("A", "D", "C").record()


def test_kernel_checks_each_path_of_a_batch():
    with pytest.raises(EvidenceError, match="blocked at C"):
        check_open_paths(["AC", "ACD", "ACB"], (), arcs=COLLIDER.arcs)


def test_kernel_receives_only_the_links_of_the_evidence(kernel_calls):
    unrelated_arcs = pairwise(f"V{index}" for index in range(500))
    assert not DAG([*COLLIDER.arcs, *unrelated_arcs]).blocked(list("ACB"), ["D", "V499"])
    ((_, links),) = kernel_calls
    assert sorted(links["arcs"]) == sorted(COLLIDER.arcs)


def test_blanket_path_is_not_opened_by_its_own_end():
    graph = build_dag("AU VU VM UW WX XM", latent=list("UVWX"))
    assert "A -> U -> W -> X -> M" in str(graph.blanket("A"))


@given(randoms)
def test_every_blanket_member_has_a_checked_description(rng):
    graph = sample_graph(rng, 7)
    blanket = graph.blanket(rng.choice(graph.variables))
    assert all(f"  {member} " in str(blanket) for member in blanket)

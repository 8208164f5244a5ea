from itertools import product

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from semigraphoid.core.errors import LimitError
from semigraphoid.core.limits import time_limit
from semigraphoid.reasoning.counterexamples import numerical_search, strategies
from semigraphoid.reasoning.counterexamples.backtracking import StepBudget
from semigraphoid.reasoning.counterexamples.least_squares import list_strata
from semigraphoid.reasoning.counterexamples.rationalisation import find_exact_weights
from semigraphoid.reasoning.model import Relation
from semigraphoid.reasoning.triplets import VariableIndex
from tests.reasoning.oracles import build_studeny_cycle, holds_in_table, parse_statements


def find_tables(premises, goal):
    index = VariableIndex.from_statements([goal, *premises], grouped=False)
    hold, (fail,) = index.to_triplets(premises), index.to_triplets([goal])
    return numerical_search.find_numerical_tables(index, hold, fail)


def assert_refutes(table, premises, goal):
    assert min(table.probabilities) > 0
    assert all(holds_in_table(table, premise) for premise in premises)
    assert not holds_in_table(table, goal)


@pytest.mark.parametrize(
    "claim",
    [
        "B,D|C C,D|BE A,C|E A,D|BE B,E|D A,C|BDE A,E A,C|D",
        "B,C|AD A,C|E A,E|BC A,D|CE B,E C,D|E A,D|C",
        "A,C|DEF B,D|C B,F|ACDE A,E|DF A,D|F A,F|B B,E|ACD B,E|CF",
    ],
)
def test_refutes_claims_that_no_other_strategy_refutes(monkeypatch, claim):
    monkeypatch.setattr(numerical_search, "MAX_TABLES", 1)
    *premises, goal = parse_statements(claim)
    judgement = Relation(premises).prove(goal)
    assert judgement.verdict == "refuted"
    assert_refutes(judgement.refutation.distribution, premises, goal)


def test_rounding_avoids_values_that_determine_an_irrational_one(monkeypatch):
    monkeypatch.setattr(numerical_search, "MAX_TABLES", 1)
    *premises, goal = parse_statements("A,C|BE B,E|A B,C C,D|AE A,D|C B,E|CD C,D|E")
    [table] = find_tables(premises, goal)
    assert_refutes(table.to_distribution("ABCDE"), premises, goal)


def test_search_runs_with_one_blas_thread(monkeypatch):
    thread_counts = []

    def iter_no_tables(*_):
        thread_counts.extend(p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas")
        yield from ()

    monkeypatch.setattr(numerical_search, "_iter_tables", iter_no_tables)
    find_tables(*build_studeny_cycle(5))
    assert set(thread_counts) <= {1}


def test_tables_for_compound_statements_are_exact_and_sorted_by_total_weight():
    *premises, goal = parse_statements("A,BC|D B,C A,BD")
    tables = find_tables(premises, goal)
    totals = [sum(table.weights) for table in tables]
    assert len(tables) == numerical_search.MAX_TABLES
    assert totals == sorted(totals)
    for table in tables:
        assert_refutes(table.to_distribution("ABCD"), premises, goal)


def test_valid_claim_exhausts_step_budget_without_table(monkeypatch):
    monkeypatch.setattr(numerical_search, "MAX_STEPS", 500)
    assert find_tables(*build_studeny_cycle(5)) == []


def test_valid_claim_does_not_run_numerical_search(monkeypatch):
    monkeypatch.setattr(strategies, "find_numerical_tables", lambda *_: pytest.fail("Searched."))
    premises, goal = build_studeny_cycle(5)
    assert Relation(premises).prove(goal).verdict == "valid"


def test_search_respects_time_limit():
    with time_limit(-1), pytest.raises(LimitError):
        find_tables(*build_studeny_cycle(5))


def test_irrational_table_is_rounded_to_exact_independence():
    # Z is A xor B, where A and B are independent with irrational probabilities.
    outcomes = np.array([(a, b, a ^ b) for a, b in product(range(2), repeat=2)])
    amplitudes = np.sqrt(np.outer([1, np.pi], [1, np.e]).ravel())
    premises, goal = list_strata(outcomes, [(1, 2, 0)]), list_strata(outcomes, [(1, 2, 4)])
    weights = find_exact_weights(amplitudes, premises, goal, 0.01, StepBudget(1_000))
    assert min(weights) > 0
    assert weights[0] * weights[3] == weights[1] * weights[2]

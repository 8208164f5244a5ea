import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semigraphoid import DAG, fit
from semigraphoid.core.errors import InputError

GRAPH = DAG([("A", "B")])
CELLS = {"A": ["no", "yes", "no", "yes"], "B": ["no", "no", "yes", "yes"]}
COUNTS = [70, 4, 10, 16]


@given(
    st.lists(
        st.tuples(st.sampled_from("xyz"), st.sampled_from("uv"), st.sampled_from([0.5, 1, 2, 30])),
        min_size=1,
        max_size=20,
    ),
    st.sampled_from([0, 1]),
)
def test_weighted_tables_agree_with_pandas(rows, prior):
    frame = pd.DataFrame(rows, columns=["A", "B", "W"])
    counts = frame.pivot_table("W", "A", "B", aggfunc="sum", fill_value=0)
    expected = (counts + prior).div((counts + prior).sum(axis=1), axis=0)
    network = fit(GRAPH, frame, prior, weights="W")
    assert network.factors[1].rows == {
        (state,): pytest.approx(tuple(row)) for state, row in expected.iterrows()
    }
    log_likelihood = sum(weight * np.log(expected.loc[a, b]) for a, b, weight in rows)
    assert network.report.scores["B"].log_likelihood == pytest.approx(log_likelihood)


@pytest.mark.parametrize("row_count", [30, 70_000])
def test_weighted_regression_agrees_with_numpy_on_repeated_rows(row_count):
    generator = np.random.default_rng(1)
    a, noise = generator.normal(size=(2, row_count))
    b, weights = 3 + 2 * a + noise, generator.integers(0, 5, row_count)
    repeated_a, repeated_b = a.repeat(weights), b.repeat(weights)
    slope, intercept = np.polyfit(repeated_a, repeated_b, 1)
    residuals = repeated_b - intercept - slope * repeated_a
    variance = np.mean(residuals**2)
    b[weights == 0] = 1e200
    network = fit(GRAPH, {"A": a, "B": b, "W": weights}, weights="W")
    equation = network.to_json()["B"]
    actual = equation["intercept"], equation["coefficients"]["A"], equation["variance"]
    assert actual == pytest.approx((intercept, slope, variance), rel=1e-9)
    log_densities = -(residuals**2) / (2 * variance) - np.log(2 * np.pi * variance) / 2
    assert network.report.scores["B"].log_likelihood == pytest.approx(log_densities.sum())


def test_weights_count_towards_the_choice_of_kind():
    network = fit(DAG(nodes="A"), {"A": range(1, 7), "n": [5, 5, 10, 0, 20, 10]}, weights="n")
    assert network.factors[0].rows[()] == pytest.approx((0.1, 0.1, 0.2, 0, 0.4, 0.2))


@pytest.mark.parametrize("name", ["Freq", "count", "n", "size", "weight", "Patients"])
def test_undeclared_counts_are_rejected(name):
    frame = CELLS | {name: COUNTS}
    with pytest.raises(InputError, match=f"weights {name}.*weights none"):
        fit(GRAPH, frame)
    assert fit(GRAPH, frame, weights=name).factors[1].rows["yes",] == (0.2, 0.8)
    assert fit(GRAPH, frame, weights=False).factors[1].rows["yes",] == (0.5, 0.5)


PROBABILITY_HEADINGS = [
    *("P(A,B)", "Pr", "p(a, b)", "Pr(A,B)", "Joint probability", "joint", "pmf", "P[A=a, B=b]"),
    *("f(a,b)", "p_{AB}(a,b)", "joint_prob", "Probabilities", "Wahrscheinlichkeit"),
]


@pytest.mark.parametrize(
    "name",
    [
        *PROBABILITY_HEADINGS,
        *("n(A,B)", "#", "%", "Count (n)", "No. of cases", "Relative frequency", "frecuencia"),
    ],
)
def test_heading_of_counts_or_probabilities_is_detected(name):
    with pytest.raises(InputError, match="weights none"):
        fit(GRAPH, CELLS | {name: [3, 1, 2, 2]})


@pytest.mark.parametrize("name", ["P(A,B)", "value"])
@pytest.mark.parametrize(
    "cells",
    [
        [0.45, 0.1, 0.15, 0.3],
        [0.445, 0.1, 0.15, 0.3],
        [45.5, 10, 14.5, 30],
        ["45%", "10%", "15%", "30%"],
        ["9/20", "1/10", "3/20", "3/10"],
        ["½", "1/8", "0", "0.375"],
    ],
)
def test_distribution_is_detected_under_any_heading(name, cells):
    frame = CELLS | {name: cells}
    with pytest.raises(InputError, match="weights none"):
        fit(GRAPH, frame)
    assert fit(GRAPH, frame, weights=name).factors[1].rows["yes",] == pytest.approx((0.25, 0.75))


@pytest.mark.parametrize(
    "frame",
    [
        {"A": [0.5, 1.5, 0.5, 2.5], "B": [0.5, 1.0, 3.5, 2.0], "pmf": [0.45, 0.1, 0.15, 0.3]},
        {
            "A": list("abcdefghijklmnopqrst"),
            "B": list("abcdefghijklmnopqrst"),
            "value": [0.04, 0.06] * 10,
        },
        {"A": list("xxy"), "B": list("uuv"), "C": list("stt"), "Pr": [0.5, 0.2, 0.3]},
        CELLS | {"P(A,B)": ["p", "q", "q", "1-p-2q"]},
        CELLS | {"value": [0.5, None, 0.2, 0.3]},
    ],
    ids=["decimal states", "sparse", "omitted column", "symbols", "blank for zero"],
)
def test_irregular_distribution_is_detected(frame):
    with pytest.raises(InputError, match="weights none"):
        fit(GRAPH, frame)


def test_counts_are_detected_when_the_graph_omits_a_column():
    with pytest.raises(InputError, match="weights n"):
        fit(DAG(nodes="A"), CELLS | {"n": COUNTS})


@pytest.mark.parametrize(
    "frame",
    [
        CELLS | {"id": [1, 2, 3, 4]},
        CELLS | {"id": [101, 102, 103, 104]},
        CELLS | {"#": [1, 2, 3, 4]},
        CELLS | {"No.": [1, 2, 3, 4]},
        CELLS | {"F": [0, 1, 1, 0]},
        CELLS | {"count": [1] * 4},
        CELLS | {"yield": [0.5, 0.7, 0.2, 0.4]},
        CELLS | {"is_control": [1, 0, 0, 0]},
        CELLS | {"date": ["1/2", "1/3", "2/3", "3/4"]},
        {name: cells * 3 for name, cells in CELLS.items()} | {"P(B)": [0.2, 0.7, 0.4] * 4},
        CELLS | {"frequency": ["daily", "weekly"] * 2},
        {name: cells * 3 for name, cells in CELLS.items()} | {"weight": range(60, 72)},
    ],
)
def test_other_columns_are_not_suspected(frame):
    assert fit(GRAPH, frame).factors[0].rows[()] == (0.5, 0.5)


@pytest.mark.parametrize(
    ("values", "weights", "message"),
    [
        ([1, -2, 3, 4], "W", "negative weight -2 in row 2"),
        ([1, None, 3, 4], "W", "missing value in row 2"),
        (["1", "many", "3", "4"], "W", "'many' in row 2"),
        (["1,200", "1", "3", "4"], "W", "thousands"),
        ([0] * 4, "W", "sum above 0"),
        ([1e308] * 4, "W", "at most"),
        (COUNTS, "w", "Did you mean W"),
        (COUNTS, "A", "both a node and the weights"),
        (COUNTS, COUNTS, "name of a column"),
    ],
)
def test_invalid_weights_are_rejected(values, weights, message):
    with pytest.raises(InputError, match=message):
        fit(GRAPH, CELLS | {"W": values}, weights=weights)


def test_rows_of_weight_zero_do_not_support_a_regression():
    frame = {"A": [0.5, 1.5, 2.0, 7.0], "B": [1.0, 4.5, 2.0, 3.0], "W": [5, 0, 0, 5]}
    with pytest.raises(InputError, match="no noise"):
        fit(GRAPH, frame, weights="W")


def test_counts_under_any_name_are_detected_when_the_graph_omits_a_column():
    with pytest.raises(InputError, match="weights patients"):
        fit(DAG(nodes="A"), CELLS | {"patients": COUNTS})

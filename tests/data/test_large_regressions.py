"""Regressions on enough rows for Gram matrices must be as accurate as a QR decomposition."""

import numpy as np
import pytest

from semigraphoid import DAG, fit
from semigraphoid.core.errors import InputError

ROW_COUNT = 70_000
COLLIDER = DAG([("A", "Y"), ("B", "Y")])


def fit_child(columns, **options):
    return next(e for e in fit(COLLIDER, columns, **options).equations if e.variable == "Y")


@pytest.mark.parametrize("scale", [1, 1e-120, 1e120])
@pytest.mark.parametrize("spread", [1, 0.1, 1e-6])
def test_coefficients_agree_with_lstsq(spread, scale):
    rng = np.random.default_rng(0)
    a, noise, error = rng.normal(size=(3, ROW_COUNT))
    b, weights = a + spread * noise, rng.integers(0, 4, ROW_COUNT)
    y = 3 + 2 * a - b + error
    columns = {"A": a * scale, "B": b * scale, "Y": y * scale, "W": weights}
    equation = fit_child(columns, weights="W")
    design = np.c_[np.ones(ROW_COUNT), a, b].repeat(weights, axis=0)
    coefficients, (square_sum,), *_ = np.linalg.lstsq(design, y.repeat(weights))
    actual = [equation.intercept / scale, *equation.coefficients.values()]
    assert actual == pytest.approx(coefficients, rel=1e-12 / spread)
    assert equation.variance / scale**2 == pytest.approx(square_sum / weights.sum(), rel=1e-9)


def test_balanced_design_gives_an_exact_zero():
    a, b, error = (
        np.tile(np.repeat([0.1, 0.7], size), ROW_COUNT // (2 * size)) for size in (1, 2, 4)
    )
    equation = fit_child({"A": a, "B": b, "Y": 0.3 * a + error})
    assert equation.coefficients == {"A": pytest.approx(0.3), "B": 0.0}


def test_collinear_parents_are_rejected():
    a, y = np.random.default_rng(0).normal(size=(2, ROW_COUNT))
    with pytest.raises(InputError, match="collinear"):
        fit(COLLIDER, {"A": a, "B": 0.3 * a + 1, "Y": y})

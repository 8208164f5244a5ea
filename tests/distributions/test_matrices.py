"""Gaussians from a covariance or precision matrix, against sympy's inverse."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from semigraphoid import Gaussian
from semigraphoid.core.errors import InputError, LimitError
from tests.oracles import list_all_statements
from tests.session.helpers import get_json_answers

NAMES = ["A", "B", "C", "D"]


def convert_to_fractions(matrix):
    return [[Fraction(str(entry)) for entry in row] for row in matrix.tolist()]


@given(st.lists(st.integers(-2, 2), min_size=16, max_size=16), st.integers(-2, 2))
def test_matrix_is_reproduced_or_rejected(entries, shift):
    factor = sympy.Matrix(4, 4, entries)
    matrix = factor * factor.T + shift * sympy.eye(4)
    rows = convert_to_fractions(matrix)
    for build, is_inverse in ((Gaussian.from_covariance, False), (Gaussian.from_precision, True)):
        if not matrix.is_positive_definite:
            with pytest.raises(InputError, match="not positive definite"):
                build(NAMES, rows)
            continue
        moments = Gaussian(build(NAMES, rows).equations).moments
        actual = [[moments.compute_covariance_column(a)[b] for b in NAMES] for a in NAMES]
        assert actual == convert_to_fractions(matrix.inv() if is_inverse else matrix)


@settings(max_examples=30, deadline=None)
@given(st.lists(st.sampled_from([0, 0, 1, -1]), min_size=16, max_size=16), st.booleans())
def test_statements_and_blankets_match_minors_of_the_covariance(entries, is_precision):
    factor = sympy.Matrix(4, 4, entries)
    matrix = (factor * factor.T + sympy.eye(4)) / 3
    covariance = matrix.inv() if is_precision else matrix
    build = Gaussian.from_precision if is_precision else Gaussian.from_covariance
    model = build(NAMES, convert_to_fractions(matrix))
    for statement in list_all_statements(NAMES):
        x, y, z = (
            sorted(map(NAMES.index, names)) for names in (statement.x, statement.y, statement.given)
        )
        minors = [covariance.extract([*z, a], [*z, b]).det() for a in x for b in y]
        assert model.holds(statement) == (not any(minors))
        partial = model.moments.compute_partial_covariances(
            *([NAMES[index] for index in indices] for indices in (x, y, z))
        )
        assert partial.get_entry(0, 0) == minors[0] / covariance.extract(z, z).det()
    for name, row in zip(NAMES, covariance.inv().tolist(), strict=True):
        expected = {other for other, entry in zip(NAMES, row, strict=True) if entry} - {name}
        assert set(model.blanket(name)) == expected


def test_large_gaussian_obeys_the_gaussoid_rules():
    names = [f"V{index}" for index in range(12)]
    assert Gaussian.from_covariance(names, np.eye(12) + 1).check_rule("gaussoid")


@pytest.mark.parametrize("dtype", [np.int64, np.float64, np.float32])
def test_numpy_array_is_accepted(dtype):
    matrix = np.array([[3, 2, 1], [2, 4, 2], [1, 2, 3]], dtype)
    for scaled_matrix in (matrix, matrix / 10):
        model = Gaussian.from_covariance(np.array(NAMES[:3]), scaled_matrix)
        assert model.holds("A ⊥ C | B")
        assert not model.holds("A ⊥ C")


def test_rounding_error_of_an_inverse_is_discarded():
    covariance = np.array([[0.6 ** abs(i - j) for j in range(4)] for i in range(4)])
    assert Gaussian.from_precision(NAMES, np.linalg.inv(covariance)).holds("A ⊥ C, D | B")


def test_independence_is_explained_by_the_partial_covariance():
    model = Gaussian.from_covariance(NAMES[:3], [[3, 2, 1], [2, 4, 2], [1, 2, 3]])
    assert "Cov(A, C | B) = 0, which" in str(model.explain("A ⊥ C | B"))


def test_small_typed_entry_is_kept():
    assert not Gaussian.from_covariance(NAMES[:2], [[1.0, 1e-20], [1e-20, 1.0]]).holds("A ⊥ B")


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, 2], [2, 1]], "variance of B given A would be -3"),
        ([[1, 1], [1, 1]], "singular"),
        ([[1, 0], [0, 0]], "diagonal entry for B is 0"),
        ([[2, 1], [0, 2]], "not symmetric"),
        ([[1, 0]], "one row for each variable"),
        ([[1, 0], [0]], "not square"),
        ([[1, float("nan")], [0, 1]], "finite"),
        ([[1, None], [None, 1]], "None"),
        ([1, 0], "list of rows"),
        ("1 0; 0 1", "list of rows"),
    ],
)
def test_invalid_matrix_error_names_the_cause(matrix, message):
    with pytest.raises(InputError, match=message):
        Gaussian.from_covariance(NAMES[:2], matrix)


def test_matrix_size_is_limited():
    with pytest.raises(LimitError):
        Gaussian.from_covariance([f"X{index}" for index in range(201)], np.eye(201))


@pytest.mark.parametrize(
    "matrix",
    [
        "{ 2 -1/2; -0.5 1 }",
        "{\n  2, -1/2\n  -1/2, 1\n}",
        "{ 2; -1/2 1 }",
        "= [[2, -0.5],\n [-0.5, 1]]",
        "[2 -0.5; (1/2 - 1) 1]",
        r"{ \begin{pmatrix} 2 & -\frac{1}{2} \\ -0.5 & 1 \end{pmatrix} }",
    ],
)
def test_matrix_spellings_are_equivalent(matrix):
    expected = get_json_answers(
        "gaussian N (X, Y) { X = noise(var=2); Y = -X/4 + noise(var=7/8) }\ncovariance N"
    )
    assert get_json_answers(f"gaussian N (X, Y) covariance {matrix}\ncovariance N") == expected


def test_spaced_operator_is_rejected():
    with pytest.raises(InputError, match="Spaces separate"):
        get_json_answers("gaussian N (X, Y) covariance { 2 - 1; - 1 2 }")


@pytest.mark.parametrize(
    "question",
    ["separators X, Y in N", "paths X, Y given Z in N", "holds X ⊥ Y | Z in N by moral"],
)
def test_separation_is_not_asked_of_a_regression_that_is_no_perfect_map(question):
    with pytest.raises(InputError, match=r"lacks its independence . ⊥ . \| Z"):
        get_json_answers(f"gaussian N (X, Y, Z) precision {{ 2 0 1; 0 2 1; 1 1 2 }}; {question}")


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("(X, Z, Y) precision { 2; 1 2; 0 1 2 }; use N", [["Z"]]),
        ("(X, Y, Z) precision { 2; 0 2; 1 1 2 }; dag G = N; use G", []),
        (
            "(X, Y, Z) precision { 2; 0 2; 1 1 2 }; let G = find pmap undirected for N; use G",
            [["Z"]],
        ),
    ],
)
def test_separators_of_a_matrix_come_from_a_perfect_map_or_a_named_graph(script, expected):
    assert get_json_answers(f"gaussian N {script}; separators X, Y") == [expected]


def build_banded_script(size, extra_pair):
    names = ", ".join(f"V{index}" for index in range(size))
    rows = (
        " ".join(
            str(9 if i == j else int(i - j == 1 or (j, i) == extra_pair)) for j in range(i + 1)
        )
        for i in range(size)
    )
    return f"gaussian N ({names}) precision {{ {'; '.join(rows)} }}; separators V0, V5 in N"


@pytest.mark.parametrize("size", [8, 23])
def test_separators_of_a_large_matrix_are_refused_only_for_a_violation(size):
    assert get_json_answers(build_banded_script(size, (0, 2))) == [[["V2"], ["V3"], ["V4"]]]
    with pytest.raises(InputError, match="lacks its independence"):
        get_json_answers(build_banded_script(size, (0, 4)))

from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest

from semigraphoid import DAG, Gaussian, InputError, Session, UndirectedGraph, save

NAMES = list("ABCDE")
CHAIN = UndirectedGraph.parse("A -- B -- C -- D -- E")
CYCLE = UndirectedGraph.parse("A -- B -- C -- D -- E -- A")
COLLIDERS = DAG.parse("A -> C <- B; C -> D -> E; B -> E")


def generate_precision(graph, generator, digit_count):
    matrix = np.diag(generator.uniform(1, 3, len(NAMES)))
    for a, b in graph.edges:
        i, j = NAMES.index(a), NAMES.index(b)
        matrix[i, j] = matrix[j, i] = -generator.uniform(0.1, 0.4)
    return matrix.round(digit_count)


def generate_covariance(graph, generator):
    weights = np.zeros((len(NAMES), len(NAMES)))
    for a, b in graph.arcs:
        weights[NAMES.index(b), NAMES.index(a)] = generator.uniform(0.5, 2)
    effects = np.linalg.inv(np.eye(len(NAMES)) - weights)
    return effects @ np.diag(generator.uniform(0.5, 2, len(NAMES))) @ effects.T


@pytest.mark.parametrize("graph", [CHAIN, CYCLE])
@pytest.mark.parametrize("digit_count", [3, 17])
@pytest.mark.parametrize("scale", [1, 1e-9, 1e12])
def test_inverse_has_the_independences_of_the_precision(graph, digit_count, scale):
    generator = np.random.default_rng(0)
    for _ in range(4):
        covariance = np.linalg.inv(generate_precision(graph, generator, digit_count)) * scale
        deviations = np.sqrt(covariance.diagonal())
        for model in (
            Gaussian.from_covariance(NAMES, covariance),
            Gaussian.from_covariance(NAMES, covariance / np.outer(deviations, deviations)),
            Gaussian.from_precision(NAMES, np.linalg.inv(covariance)),
        ):
            assert model.equivalent(graph)
            assert model.blanket("C") == {"B", "D"}


def test_short_precision_is_recovered_exactly():
    precision = [[2.7, -0.1, 0, 0], [-0.1, 1.3, -0.1, 0], [0, -0.1, 2.5, -0.1], [0, 0, -0.1, 2.9]]
    model = Gaussian.from_covariance(NAMES[:4], np.linalg.inv(precision))
    assert model.explain("A ⊥ C | B")
    assert model.equations == Gaussian.from_precision(NAMES[:4], precision).equations


def test_covariance_of_random_equations_has_the_independences_of_their_graph():
    generator = np.random.default_rng(0)
    for _ in range(10):
        covariance = generate_covariance(COLLIDERS, generator)
        model = Gaussian.from_covariance(NAMES, covariance)
        assert model.equivalent(COLLIDERS)
        assert np.allclose(np.array(model.covariance().rows, float), covariance, 1e-11, 1e-11)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_rounding_error_never_refutes_a_statement(dtype):
    covariance = generate_covariance(COLLIDERS, np.random.default_rng(0)).astype(dtype)
    model = Gaussian.from_covariance(NAMES[::-1], covariance[::-1, ::-1])
    errors = []
    for statement in COLLIDERS.independences():
        for decide in (model.holds, model.explain):
            try:
                assert decide(statement)
            except InputError as error:
                errors.append(str(error))
    assert errors
    assert all("within the rounding error" in error for error in errors)
    assert not model.holds("A ⊥ B | C")


@pytest.mark.parametrize("rho", [0.1, 0.037, 0.1 / 2**0.5])
def test_distant_variables_of_a_chain_stay_dependent(rho):
    names = [f"V{index}" for index in range(20)]
    model = Gaussian.from_covariance(names, rho ** abs(np.subtract.outer(range(20), range(20))))
    assert model.holds("V0 ⊥ V19 | V18")
    assert not model.holds("V0 ⊥ V19")


@pytest.mark.parametrize("build", [Gaussian.from_covariance, Gaussian.from_precision])
def test_small_typed_entry_counts_beside_computed_ones(build):
    assert not build(NAMES[:2], [[2**0.5, 1e-20], [1e-20, np.pi]]).explain("A ⊥ B")


def test_small_typed_partial_covariance_counts():
    model = Gaussian.from_covariance(NAMES[:3], [[1], [0.5, 1], [0.25000000000001, 0.5, 1]])
    assert f"Cov(A, C | B) = {Fraction(1, 10**14)}" in str(model.explain("A ⊥ C | B"))


def test_sample_covariance_has_no_independence():
    sample = np.random.default_rng(0).normal(size=(5, 1000))
    assert Gaussian.from_covariance(NAMES, np.cov(sample)).count() == 0


def test_computed_matrix_that_is_indefinite_is_refused():
    with pytest.raises(InputError, match="not positive definite"):
        Gaussian.from_covariance(NAMES[:2], [[2**0.5, np.pi], [np.pi, 2**0.5]])


@pytest.mark.parametrize("convert", [str, Fraction])
@pytest.mark.parametrize("variance", [4 / 3, 2**0.5])
def test_exact_entries_stay_exact_beside_a_computed_float(convert, variance):
    half, entry = convert("1/2"), convert("0.25000000000000000001")
    rows = [[1], [half, 1], [entry, half, variance]]
    model = Gaussian.from_covariance(NAMES[:3], rows)
    assert f"Cov(A, C | B) = {Fraction(1, 10**20)}" in str(model.explain("A ⊥ C | B"))
    assert not model.holds("A ⊥ C | B")
    assert not Gaussian.from_precision(NAMES[:3], rows).holds("A ⊥ C")


def test_collinear_block_does_not_erase_another_dependence():
    rows = [[1], [1e-9 / 7, 1], [0, 0, 1], [0, 0, 0.9999, 1]]
    assert not Gaussian.from_covariance(NAMES[:4], rows).holds("A ⊥ B")


@pytest.mark.parametrize(("deviation", "dtype"), [(1e-2, np.float32), (1e-7, np.float64)])
def test_collinear_sample_has_its_marginal_dependences(deviation, dtype):
    a, b, c, d = np.random.default_rng(0).normal(size=(500, 4)).T
    covariance = np.cov([a, b, a + b + deviation * c, d + 0.3 * a]).astype(dtype)
    model = Gaussian.from_covariance(NAMES[:4], covariance)
    assert not any(map(model.holds, ["A ⊥ D", "A ⊥ C", "A ⊥ B | C"]))


def test_product_of_weak_dependences_is_not_discarded():
    weight = 2**0.5 * 1e-8
    model = Gaussian.from_precision(list("ACB"), [[1], [-weight, 1], [weight**2, -weight, 1]])
    assert not model.holds("A ⊥ B | C")


def test_nearly_singular_condition_does_not_refute_a_statement():
    effects = np.tril(np.outer(scales := np.cumprod([1, 50.7, 1.67, 1842.3, 12.85]), 1 / scales))
    model = Gaussian.from_covariance(NAMES, effects @ effects.T)
    for statement in CHAIN.independences():
        with suppress(InputError):
            assert model.holds(statement)
    assert not model.holds("A ⊥ B")


def test_large_banded_precision_is_compared_with_its_graph():
    generator, names = np.random.default_rng(0), [f"V{index}" for index in range(17)]
    upper = 3 * np.eye(17) + sum(np.diag(generator.uniform(0.2, 1, 17 - k), k) for k in (1, 2))
    model = Gaussian.from_precision(names, upper + upper.T)
    assert model.graph.classify(model).answer == dict.fromkeys(
        ["imap", "dmap", "pmap", "minimal"], True
    )


def test_saved_model_keeps_a_weak_dependence(tmp_path):
    model = Gaussian.from_covariance(NAMES[:3], [[1], [1e-12 / 3, 1], [0, 0, 1]])
    assert not model.holds("A ⊥ B")
    save(model, tmp_path / "N.sg")
    (answer,) = Session().run((tmp_path / "N.sg").read_text() + "holds A ⊥ B in N")
    assert answer.answer is False


def test_model_with_an_undecided_statement_is_not_saved(tmp_path):
    covariance = generate_covariance(COLLIDERS, np.random.default_rng(0)).astype(np.float32)
    model = Gaussian.from_covariance(NAMES, covariance)
    with pytest.raises(InputError, match="within the rounding error"):
        save(model, tmp_path / "N.sg")
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("variance", ["1e-400", "1e400", 5e-324, 1e308])
@pytest.mark.parametrize("build", [Gaussian.from_covariance, Gaussian.from_precision])
def test_variance_at_the_limits_of_the_float_range_is_read(variance, build):
    model = build(NAMES[:3], [[variance], [0, 1], [0, 2**-0.5, 1]])
    assert model.holds("A ⊥ B, C")
    assert not model.holds("B ⊥ C")


def test_two_cancellations_do_not_refute_a_statement():
    graph, generator = DAG.parse("A -> B <- C -> D <- E"), np.random.default_rng(0)
    for _ in range(50):
        factor = np.diag(generator.uniform(0.5, 2, 5))
        factor[[1, 1, 3, 3], [0, 2, 2, 4]] = generator.uniform(0.5, 2, 4)
        model = Gaussian.from_precision(NAMES, factor.T @ factor)
        for statement in graph.independences():
            with suppress(InputError):
                assert model.holds(statement)
        assert not model.holds("A ⊥ E | B, D")

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from sklearn.preprocessing import normalize

from hdarepro.methods import MMDT
from hdarepro.methods.mmdt import MapStep, one_vs_rest, with_ones
from tests.problems import blobs


def map_problem(width):
    rng = np.random.default_rng(0)
    return rng.normal(size=(6, 5)), rng.normal(size=(3, width)), 2 * np.eye(3)[[0, 1, 2] * 2] - 1


@pytest.mark.parametrize("width", [4, 5], ids=["unequal", "equal"])
def test_the_exact_multipliers_give_the_minimiser_of_the_primal(width):
    (X, W, signs), gamma = map_problem(width), 3.0
    a = MapStep(X, W, signs, gamma).exact()
    X, W = normalize(X), normalize(W)
    start = np.eye(5, width) if width == 5 else 0

    def primal(change):
        hinge = np.maximum(1 - signs * (X @ (start + change.reshape(5, width)) @ W.T), 0)
        return (change @ change + gamma * np.sum(hinge**2)) / 2

    best = minimize(primal, np.zeros(5 * width)).x.reshape(5, width)
    assert_allclose(X.T @ (a * signs) @ W, best, atol=1e-3)


def test_the_released_solver_overshoots_only_for_equal_widths_and_stays_finite():
    def ratios(width):
        released, exact = (MapStep(*map_problem(width), 1e-4) for _ in range(2))
        return released.released().max() / exact.exact().max()

    assert ratios(4) == pytest.approx(1, abs=0.01)
    assert 7 < ratios(5) < 1e5


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("width", [3, 50])
def test_the_weights_are_stationary_for_the_weighted_squared_hinge(n_classes, width):
    data, _ = blobs((width, width), n_classes, noise=2.0)
    X, y = data["X_source"], data["y_source"]
    costs, signs = np.linspace(0.05, 1, len(y)), 2 * np.eye(n_classes)[y] - 1
    W = one_vs_rest(X, y, costs)
    hinge = np.maximum(1 - signs * (X @ W.T), 0)
    assert_allclose(W, 2 * (costs[:, None] * signs * hinge).T @ X, atol=1e-7)


@pytest.mark.parametrize("widths", [(9, 12), (12, 9)])
def test_target_rows_are_mapped_by_the_rectangular_identity_plus_the_shift(widths):
    data, _ = blobs(widths)
    model, X = MMDT(gamma=0.01).fit(**data), data["X_unlabeled"]
    A = np.eye(widths[1] + 1, widths[0] + 1) + model.shift_ @ model.weights_
    assert_allclose(model.class_scores(X), with_ones(X) @ A @ model.weights_.T)

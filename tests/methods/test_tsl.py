import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist, pdist

from hdarepro.methods.tsl import BLOCK_ROWS, TSL, Objective, descend
from hdarepro.numerics.subspaces import (
    class_scatter,
    discriminant_directions,
    principal_directions,
)
from tests.problems import blobs

DATA, _ = blobs(per_class=(20, 0, BLOCK_ROWS // 2))  # Rows for more than two strips.
Xs, ys, Xt = DATA["X_source"], DATA["y_source"], DATA["X_unlabeled"]
X = np.vstack([Xs, Xt])


def literal_objective(W, start, weight):
    means = np.array([Xs[ys == label].mean(axis=0) for label in ys])
    within, between = (Xs - means).T @ (Xs - means), len(Xs) * np.cov(means.T, bias=True)
    within += np.trace(within) / len(within) * np.eye(len(within))
    c = np.r_[np.full(len(Xs), 1 / len(Xs)), np.full(len(Xt), -1 / len(Xt))]
    m = np.median(pdist(X @ start, "sqeuclidean"))

    def terms(W):
        kernel = np.exp(-cdist(X @ W, X @ W, "sqeuclidean") / m)
        return np.array([np.trace(W.T @ within @ W) / np.trace(W.T @ between @ W), c @ kernel @ c])

    return terms(W) / terms(start) @ [1, weight]


def test_value_and_gradient_match_the_definition():
    start, W = np.linalg.qr(np.random.default_rng(0).normal(size=(2, 12, 3)))[0]
    value, gradient = Objective(X, class_scatter(Xs, ys, 12), start, 0.7)(W)
    assert_allclose(value, literal_objective(W, start, 0.7))
    steps = 1e-6 * np.eye(W.size).reshape(-1, *W.shape)
    rises = [
        literal_objective(W + h, start, 0.7) - literal_objective(W - h, start, 0.7) for h in steps
    ]
    assert_allclose(gradient.ravel(), np.array(rises) / 2e-6, atol=1e-6)


@pytest.mark.parametrize("precision", ["single", "double"])
@pytest.mark.parametrize("dim", [1, 4])
def test_the_objective_falls_from_the_stated_start_over_orthonormal_bases(dim, precision):
    model = TSL(dim=dim, divergence_weight=0.5, precision=precision).fit(**DATA)
    lda, _ = discriminant_directions(Xs, ys)
    start = np.hstack([lda, principal_directions(X - X @ lda @ lda.T, 2)])[:, :dim]
    W, values = model.target_projection_, model.objectives_
    assert_allclose(W.T @ W, np.eye(dim), atol=1e-5)
    assert_allclose([values[0], values[-1]], [1.5, literal_objective(W, start, 0.5)], rtol=1e-4)
    assert np.all(np.diff(values) < 0)
    assert values[-1] < 1.4


def test_it_stops_after_three_small_decreases_in_a_row_or_at_the_last_step():
    values = np.array(TSL(dim=4, tol=1e-3).fit(**DATA).objectives_)
    pattern = "".join(np.where(-np.diff(values) / values[:-1] <= 1e-3, "s", "L"))
    assert pattern.index("sss") == len(pattern) - 3
    assert TSL(dim=4, max_iter=3).fit(**DATA).n_iter_ == 3


def test_the_descent_finds_the_least_eigenvalues_of_an_ill_conditioned_matrix():
    spectrum = np.geomspace(1, 1000, 40)
    start = np.linalg.qr(np.random.default_rng(0).normal(size=(40, 3)))[0]

    def trace(W):
        return np.vdot(W, spectrum[:, None] * W), 2 * spectrum[:, None] * W

    _, values = descend(trace, start, 300, 1e-7)
    assert values[-1] == pytest.approx(spectrum[:3].sum(), rel=1e-4)


def test_identical_domains_leave_only_the_fisher_term():
    values = TSL(dim=4).fit(Xs, ys, Xs).objectives_
    assert values[0] == pytest.approx(1, abs=0.02)
    assert 0 < values[-1] < values[0]

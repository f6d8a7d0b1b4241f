import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from benchmarks.literal.jda import mmd_matrix
from hdarepro.methods import MEDA
from hdarepro.methods.meda import balance, domain_distance, graph_laplacian
from tests.methods.geometry import overlapping


def literal_scores(Z, y, lam, rho, eta, mu, neighbors, rounds=10):
    """The target's scores, with every matrix in full and a fresh solve in each round."""
    n, n_source, K = len(Z), len(y), y.max() + 1
    distances, W = cdist(Z, Z), np.zeros((n, n))
    for i, nearest in enumerate(np.argsort(distances, axis=1)[:, : neighbors + 1]):
        W[i, nearest] = Z[nearest] @ Z[i]
    W = np.maximum(W, W.T)
    L = np.eye(n) - W / np.sqrt(np.outer(W.sum(axis=1), W.sum(axis=1)))
    G, J, Y = np.exp(-(distances**2) / 2), np.diag(np.arange(n) < n_source), np.zeros((n, K))
    Y[np.arange(n_source), y] = 1
    labels = y[distances[n_source:, :n_source].argmin(axis=1)]
    for _ in range(rounds):
        M = mmd_matrix(y, labels, K * (1 - mu), mu)
        system = (J + lam * M / np.linalg.norm(M) + rho * L) @ G + eta * np.eye(n)
        scores = G[n_source:] @ np.linalg.solve(system, Y)
        labels = scores.argmax(axis=1)
    return scores


@pytest.mark.parametrize(("lam", "rho", "mu"), [(10, 1, 0.5), (3, 0.2, 1), (0, 0, 0)])
def test_its_scores_solve_the_full_system(lam, rho, mu):
    Xs, ys, Xt = overlapping()
    params = {"lam": lam, "rho": rho, "eta": 0.3, "mu": mu, "neighbors": 4}
    model = MEDA(dim=4, **params).fit(Xs, ys, Xt)
    Z = np.vstack(model.embed(Xs, Xt)[0])
    assert_allclose(model.class_scores(Xt), literal_scores(Z, ys, **params), atol=1e-9)


def test_tied_neighbours_go_to_the_earlier_rows():
    linked = graph_laplacian(np.ones((4, 1)), neighbors=1).toarray() != 0
    assert_array_equal(linked[3], [True, True, False, True])


def test_opposite_and_zero_rows_leave_the_laplacian_semidefinite():
    L = graph_laplacian(np.array([[1.0], [-1], [-1], [0]]), neighbors=10).toarray()
    assert np.linalg.eigvalsh(L).min() > -1e-12


def test_domain_distance_runs_from_equal_to_separable_domains():
    X = np.random.default_rng(0).normal(size=(20, 2))
    assert domain_distance(X, X) == 0
    assert domain_distance(X, X + 20) == domain_distance(X, X[:0]) == 2


def test_mu_is_the_classes_share_of_the_distance():
    distances = [(0.5, 1.5), (-0.1, 1), (2, 0.001), (0, 0)]
    assert [balance(*pair) for pair in distances] == [0.75, 1, 0, 0.5]

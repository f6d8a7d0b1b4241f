import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import eigh
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from hdarepro.methods import SPL
from hdarepro.methods.spl import k_means, most_confident
from tests.methods.geometry import overlapping


def literal_scores(Xs, ys, Xt, dim, alpha, rounds):
    """With the n x n graph, the eigenproblem, and scikit-learn's PCA and k-means."""
    X = normalize(np.vstack([Xs, Xt]))
    X = normalize(X @ PCA(dim).fit(X).components_.T)
    known, y = np.arange(len(X)) < len(ys), np.r_[ys, np.zeros(len(Xt), int)]
    for number in range(1, rounds + 2):
        rows, W = X[known], 1.0 * (y[known, None] == y[known])
        D = np.diag(W.sum(axis=1))
        Z = X @ eigh(rows.T @ D @ rows, rows.T @ (D - W) @ rows + alpha * np.eye(dim))[1]
        Zs, Zt = np.split(normalize(Z - Z.mean(axis=0)), [len(ys)])
        means = normalize([Zs[ys == label].mean(axis=0) for label in np.unique(ys)])
        centres = normalize(
            KMeans(len(means), init=means, n_init=1, tol=0).fit(Zt).cluster_centers_
        )
        scores = np.maximum(*(softmax(-cdist(Zt, each), axis=1) for each in (means, centres)))
        y[len(ys) :], confidence = scores.argmax(axis=1), scores.max(axis=1)
        for row, label in enumerate(y[len(ys) :]):
            ranked = sorted(confidence[y[len(ys) :] == label])
            rank = int(len(ranked) * max(1 - number / rounds, 0))
            known[len(ys) + row] = confidence[row] > ranked[rank]
    return scores


@pytest.mark.parametrize(("alpha", "rounds"), [(1.0, 10), (0.1, 3)])
def test_it_equals_the_literal_form(alpha, rounds):
    Xs, ys, Xt = overlapping()
    scores = SPL(dim=6, alpha=alpha, rounds=rounds).fit(Xs, ys, Xt).class_scores(Xt)
    assert_allclose(scores, literal_scores(Xs, ys, Xt, 6, alpha, rounds), atol=1e-9)


def test_an_emptied_cluster_keeps_its_centre():
    assert_allclose(k_means(np.array([[0.0], [2.0]]), np.array([[0.5], [9.0]])), [[1], [9]])


def test_the_least_confident_row_of_a_class_is_never_selected():
    scores = np.array([[0.9, 0.1], [0.6, 0.4], [0.7, 0.3], [0.2, 0.8]])
    assert_array_equal(most_confident(scores, left_out=0), [0, 2])
    assert_array_equal(most_confident(scores, left_out=0.5), [0])

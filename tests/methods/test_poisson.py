"""Poisson learning against a dense form written from its description."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from hdarepro.errors import InputError
from hdarepro.methods import Poisson
from hdarepro.methods.poisson import NeighborGraph, spread_labels
from tests.problems import blobs

pytestmark = pytest.mark.filterwarnings("error")


def dense_edges(distances, k):
    reach = np.sort(distances, axis=1)[:, [k - 1]]
    return np.where(distances <= reach, np.exp(-4 * distances**2 / reach**2), 0)


def dense_scores(X, y, new, components=50, neighbors=10, steps=30, ridge=1, linear_weight=0.5):
    """The scores of X, whose first rows have the labels y, and then of the new rows."""
    both, n = np.vstack([X, new]), len(X)
    Z = normalize(PCA(components, svd_solver="full").fit(X).transform(both))
    distances = cdist(Z, Z[:n])
    W = dense_edges(distances[:n] + np.diag(np.full(n, np.inf)), neighbors)
    W = (W + W.T) / 2
    Y = np.eye(y.max() + 1)[y]
    B = np.vstack([Y - Y.mean(axis=0), np.zeros((n - len(y), Y.shape[1]))])
    u, D = np.zeros_like(B), np.diag(W.sum(axis=1))
    for _ in range(steps):
        u += np.linalg.solve(D, B - (D - W) @ u)
    graph = normalize(dense_edges(distances, neighbors), "l1") @ u
    centred = both - X.mean(axis=0)
    L = centred[: len(y)]
    linear = centred @ np.linalg.solve(L.T @ L + ridge * np.eye(X.shape[1]), L.T @ B[: len(y)])
    graph, linear = (part - part.mean(axis=1, keepdims=True) for part in (graph, linear))
    return graph / graph[:n].std() + linear_weight * linear / linear[:n].std()


@pytest.mark.parametrize(
    "settings", [{}, {"components": 5, "neighbors": 4, "steps": 3, "ridge": 30, "linear_weight": 2}]
)
def test_fitted_and_new_rows_get_the_scores_of_the_dense_form(settings):
    data, _ = blobs(widths=(3, 60), n_classes=4, per_class=(2, 3, 25), noise=3)
    data["X_labeled"], data["y_labeled"] = data["X_labeled"][2:], data["y_labeled"][2:]
    data["X_unlabeled"], new = np.split(data["X_unlabeled"], [80])
    X = np.vstack([data["X_labeled"], data["X_unlabeled"]])
    scores = Poisson(**settings).fit(**data).class_scores(np.vstack([X, new]))
    assert_allclose(scores, dense_scores(X, data["y_labeled"], new, **settings), atol=1e-8)


def test_a_shared_graph_gives_each_fold_what_a_fit_of_its_own_would():
    data, y = blobs(noise=2)
    X = data["X_unlabeled"]
    graph = NeighborGraph(X)
    for labeled in np.arange(35, 5, -3), np.arange(1, 30, 2):
        scorer, scores = spread_labels(graph, X, labeled, y[labeled], 3)
        alone = Poisson().fit(X[:0], y[:0], np.delete(X, labeled, 0), X[labeled], y[labeled])
        assert_allclose(scores, alone.class_scores(X), atol=1e-6)
        assert_allclose(scores, scorer.scores(X), atol=1e-12)


def test_a_class_with_no_labeled_row_scores_zero():
    X = blobs()[0]["X_unlabeled"]
    _, scores = spread_labels(NeighborGraph(X), X, np.arange(4), np.array([0, 2, 2, 0]), 3)
    assert_array_equal(scores[:, 1], 0)
    assert set(scores.argmax(axis=1)) == {0, 2}


def test_rows_with_many_copies_are_joined_to_others_and_not_to_themselves():
    X = np.repeat(np.random.default_rng(0).normal(size=(3, 5)), 25, axis=0)
    W = NeighborGraph(X).weights.toarray()
    assert not W.diagonal().any()
    assert_allclose(W.sum(), 75 * 10, rtol=0.01)
    model = Poisson().fit(X[:0], [], X, X[::25], [0, 1, 2])
    assert_array_equal(model.predict(X), np.repeat([0, 1, 2], 25))


def test_two_rows_are_enough_if_they_differ():
    X = np.eye(2)
    assert_array_equal(Poisson().fit(X[:0], [], None, X, [0, 1]).predict(X), [0, 1])
    with pytest.raises(InputError, match="all the same"):
        Poisson().fit(X[:0], [], None, np.ones((2, 2)), [0, 1])


def test_memory_is_linear_in_the_rows():
    data, _ = blobs(widths=(30, 30), per_class=(1, 3, 1500))
    tracemalloc.start()
    try:
        Poisson().fit(**data).predict(data["X_unlabeled"])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 15 * data["X_unlabeled"].nbytes  # One n x n matrix would be 150.

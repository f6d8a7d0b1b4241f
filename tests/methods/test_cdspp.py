import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import block_diag, eigh
from sklearn.preprocessing import normalize

from hdarepro.methods.cdspp import CDSPP, most_confident, projections
from tests.problems import blobs

ALPHA = 3.0


def dense_pencil(Xs, ys, Xt, yt):
    W_S, W_T, W_C = (1.0 * (a[:, None] == b) for a, b in [(ys, ys), (yt, yt), (ys, yt)])
    A_S, A_T = (
        X.T @ (np.diag(W.sum(axis=1) + across / 2) - W) @ X + ALPHA * np.eye(X.shape[1])
        for X, W, across in [(Xs, W_S, W_C.sum(axis=1)), (Xt, W_T, W_C.sum(axis=0))]
    )
    cross = Xs.T @ W_C @ Xt
    return np.block([[0 * A_S, cross], [cross.T, 0 * A_T]]), block_diag(A_S, A_T)


def dense_cosines(Xs, ys, Xt, yt, X):
    P_S, P_T = np.split(eigh(*dense_pencil(Xs, ys, Xt, yt))[1][:, -3:], [Xs.shape[1]])
    Z, y = np.vstack([Xs @ P_S, Xt @ P_T]), np.r_[ys, yt]
    centre = Z.mean(axis=0)
    means = [normalize(Z - centre)[y == label].mean(axis=0) for label in range(3)]
    return normalize(X @ P_T - centre) @ normalize(means).T


@pytest.mark.parametrize("widths", [(6, 8), (50, 40)])
@pytest.mark.parametrize(("centred", "rank"), [(False, 3), (True, 2)])
def test_projections_are_the_leading_solutions_of_the_eigenproblem(widths, centred, rank):
    data, _ = blobs(widths)
    Xs, ys, Xt, yt = (data[name] for name in ("X_source", "y_source", "X_labeled", "y_labeled"))
    Xs, ys = Xs[4:] - centred * Xs[4:].mean(axis=0), ys[4:]  # Classes of unequal size.
    P, (A, B) = np.vstack(projections(Xs, ys, Xt, yt, ALPHA)), dense_pencil(Xs, ys, Xt, yt)
    assert_allclose(P.T @ B @ P, np.eye(rank), atol=1e-10)
    assert_allclose(A @ P, B @ P * eigh(A, B)[0][::-1][:rank], atol=1e-9)


@pytest.mark.parametrize("widths", [(6, 8), (50, 60)])
def test_every_round_matches_the_dense_form(widths):
    data, _ = blobs(widths, noise=2)
    Xs, ys, Xu, Xl, yl = data.values()
    model, cosines = CDSPP(alpha=ALPHA, rounds=3).fit(**data), dense_cosines(Xs, ys, Xl, yl, Xu)
    for number, stage, labels in zip(
        [1, 2, 3], model.stages_, model.staged_predict(Xu), strict=True
    ):
        rows, guesses = most_confident(cosines, number, 3)
        cosines = dense_cosines(Xs, ys, np.vstack([Xl, Xu[rows]]), np.r_[yl, guesses], Xu)
        assert_allclose(stage.cosines(Xu), cosines, atol=1e-8)
        assert_array_equal(labels, cosines.argmax(axis=1))


def test_selection_takes_the_nearest_share_of_each_predicted_class():
    cosines = np.array([[0.5, 0, 0], [0.9, 0, 0], [0, 0, 0.1], [0.7, 0, 0], [0.6, 0, 0]])
    assert_array_equal(most_confident(cosines, 2, 5), [[1, 3, 2], [0, 0, 2]])
    assert sorted(most_confident(cosines, 5, 5)[0]) == [0, 1, 2, 3, 4]

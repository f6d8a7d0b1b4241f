import numpy as np
from numpy.testing import assert_allclose
from scipy.linalg import block_diag
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from hdarepro.methods import HFA
from tests.problems import blobs

DATA, _ = blobs((5, 7), n_classes=2, per_class=(5, 3, 4), noise=1.5)
SIGNS = 2.0 * np.r_[DATA["y_source"], DATA["y_labeled"]] - 1


def kernel(X, rows):
    return np.exp(-cdist(X, rows, "sqeuclidean") / cdist(rows, rows, "sqeuclidean").mean())


G = block_diag(*(kernel(DATA[name], DATA[name]) for name in ("X_source", "X_labeled")))


def test_it_reaches_the_value_of_the_minimax_problem():
    """For a given α the best H has rank one, which leaves Σα − ½(1 + λ) aᵀGa to maximise."""
    lam, Q = 5.0, G * np.outer(SIGNS, SIGNS)
    best = minimize(
        lambda alpha: (1 + lam) * (alpha @ Q @ alpha) / 2 - alpha.sum(),
        np.zeros(len(G)),
        bounds=[(0, 1)] * len(G),
        constraints={"type": "eq", "fun": lambda alpha: alpha @ SIGNS},
    )
    model = HFA(lam=lam, tol=1e-4).fit(**DATA)
    objectives = model.objectives_[1]
    assert objectives[0] > -1.5 * best.fun
    assert_allclose(objectives[-1], -best.fun, rtol=0.02)
    # At the saddle point, the kernel adds λa to a.
    expected = kernel(DATA["X_unlabeled"], DATA["X_labeled"]) @ ((1 + lam) * best.x * SIGNS)[-6:]
    scores = model.class_scores(DATA["X_unlabeled"])[:, 1] - model.intercept_[1]
    assert_allclose(scores, expected, atol=0.1)


def test_without_a_common_space_it_is_an_svm_on_the_two_kernels():
    to_rows = np.hstack([np.zeros((8, 10)), kernel(DATA["X_unlabeled"], DATA["X_labeled"])])
    expected = SVC(C=3, kernel="precomputed").fit(G, SIGNS).decision_function(to_rows)
    scores = HFA(C=3, lam=1e-9).fit(**DATA).class_scores(DATA["X_unlabeled"])
    assert_allclose(scores, np.column_stack([-expected, expected]), atol=5e-3)

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import eigvalsh
from scipy.spatial.distance import cdist

from benchmarks.literal.tca import pencil, tca_embedding
from hdarepro.methods.sstca import SSTCA
from hdarepro.methods.tca import TCA
from tests.problems import blobs

DIM, MU = 4, 0.3


@pytest.fixture(params=["tall", "wide", "deficient", "rbf"])
def case(request):
    """`fit`'s arguments, the kernel's name and its matrix."""
    width = 80 if request.param == "wide" else 12
    data, _ = blobs(widths=(width, width), per_class=(7, 0, 9))
    for X in data["X_source"], data["X_unlabeled"]:
        X += 1
        if request.param == "deficient":
            X[:, 0], X[:, 1], X[:, 2] = 0, 5, X[:, 3]
    X = np.vstack([data["X_source"], data["X_unlabeled"]])
    if request.param != "rbf":
        return data, "linear", X @ X.T
    distances = cdist(X, X, "sqeuclidean")
    return data, "rbf", np.exp(-distances / (2 * distances.mean()))


def embedding(data, kernel, gamma):
    settings = {"dim": DIM, "mu": MU, "kernel": kernel, "bandwidth": 2}
    model = SSTCA(gamma=gamma, **settings) if gamma else TCA(**settings)
    return np.vstack(model.fit(**data).embed(data["X_source"], data["X_unlabeled"])[0])


@pytest.mark.parametrize("gamma", [0, 0.3])
def test_components_are_the_leading_solutions_of_the_eigen_equation(case, gamma):
    data, kernel, G = case
    W = np.linalg.lstsq(G, embedding(data, kernel, gamma), rcond=1e-10)[0]
    A, B = pencil(G, data["y_source"], MU, gamma)
    values = eigvalsh(A, B)[::-1][:DIM]
    assert_allclose(A @ W, B @ W * values, atol=1e-7 * np.abs(A @ W).max())


@pytest.mark.parametrize("gamma", [0, 0.3])
def test_embedding_matches_the_n_by_n_form(case, gamma):
    data, kernel, G = case
    Z, expected = embedding(data, kernel, gamma), tca_embedding(G, data["y_source"], DIM, MU, gamma)
    assert_allclose(Z * np.sign(np.sum(Z * expected, axis=0)), expected, atol=1e-7)

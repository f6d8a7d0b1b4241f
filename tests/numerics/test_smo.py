import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from hdarepro.numerics import smo
from hdarepro.numerics.smo import Kernel, solve_svm

y = np.tile([1.0, -1.0, -1.0], 10)
X = np.random.default_rng(0).normal(size=(30, 3)) + y[:, None] / 2


@pytest.mark.parametrize("C", [0.001, 1.0, 50.0])
@pytest.mark.parametrize("warm", [False, True])
def test_it_finds_libsvms_machine(C, warm):
    K, start = X @ X.T + rbf_kernel(X), np.zeros(30)
    if warm:
        start = solve_svm(Kernel(X, X), y, C, start)[0]
    a, intercept = solve_svm(Kernel(X, X, rbf_kernel(X)), y, C, start)
    expected = SVC(C=C, kernel="precomputed", tol=1e-8).fit(K, y).decision_function(K)
    assert_allclose(a @ K + intercept, expected, atol=0.01)


def test_running_out_of_steps_warns(monkeypatch):
    monkeypatch.setattr(smo, "MAX_STEPS", 2)
    with pytest.warns(ConvergenceWarning):
        solve_svm(Kernel(X, X), y, 1.0, np.zeros(30))

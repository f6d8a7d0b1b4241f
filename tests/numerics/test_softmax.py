import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from hdarepro.methods.dca import newton
from hdarepro.methods.dca.newton import Hessian, fit_augmented_softmax
from hdarepro.numerics import softmax as softmax_module
from hdarepro.numerics.softmax import cross_entropy, fit_softmax, softmax_objective
from tests.problems import blobs

DATA, _ = blobs(widths=(6, 6), n_classes=4, per_class=(80, 0, 0), noise=1.5)  # Several blocks.
X, y = DATA["X_source"], DATA["y_source"]
W = np.random.default_rng(0).normal(size=(4, 6))


def scikit_learn(X, C):
    model = LogisticRegression(C=C, fit_intercept=False, solver="newton-cholesky", tol=1e-12)
    return model.fit(X, y).coef_


def test_the_gradient_is_that_of_the_stated_objective():
    def stated(w):
        shares = softmax(X @ w.reshape(4, 6).T, axis=1)
        return -0.3 * np.log(shares[np.arange(len(y)), y]).sum() + w @ w / 2

    value, gradient = softmax_objective(X, y, 0.3)(W.ravel())
    assert_allclose(value, stated(W.ravel()))
    assert_allclose(gradient, approx_fprime(W.ravel(), stated, 1e-7), atol=1e-4)


@pytest.mark.filterwarnings("error")
def test_huge_scores_do_not_overflow():
    loss, slope = cross_entropy(np.array([[1e6, 1e6], [-1e6, -1e6]]), np.array([0, 1]))
    assert loss == 2e6
    assert_allclose(slope, [[0, 1], [0, -1]])


def test_the_hessian_is_the_derivative_of_the_gradient():
    objective = softmax_objective(X, y, 0.3)
    expected = approx_fprime(W.ravel(), lambda w: objective(w)[1], 1e-7)
    hessian = Hessian(X, 2, softmax(W @ X.T, axis=0), 0.3, 1.0)
    assert_allclose(
        [hessian.times(v).ravel() for v in np.eye(24).reshape(24, 4, 6)], expected, 0, 1e-4
    )


def test_the_preconditioner_is_exact_when_all_features_are_large():
    hessian = Hessian(X, 6, softmax(W @ X.T, axis=0), 0.3, 1.0)
    assert_allclose(hessian.solve(hessian.times(W)), W, atol=1e-8)


@pytest.mark.parametrize("C", [0.01, 1, 30])
def test_both_solvers_reach_the_weights_of_scikit_learn(C):
    expected = scikit_learn(X, C)
    least = softmax_objective(X, y, C)(expected.ravel())[0]
    for w, value in fit_softmax(X, y, C, W), fit_augmented_softmax(X, 2, y, C, W):
        # The loss ignores a shift common to all classes, so only the penalty settles that.
        assert_allclose(w - w.mean(axis=0), expected, atol=1e-3)
        assert_allclose(value, least, rtol=1e-6)


@pytest.mark.filterwarnings("error")
def test_newton_is_exact_when_large_features_separate_some_rows():
    """As in DCA: z is 0 on some rows, and huge and decisive on the others."""
    rng = np.random.default_rng(0)
    Z = 1e4 * (np.eye(4)[y] + 0.3 * rng.normal(size=(len(y), 4)))
    Z[::3] = 0
    augmented = np.hstack([X, Z])
    w, value = fit_augmented_softmax(augmented, 4, y, 1.0, rng.normal(size=(4, 10)))
    objective = softmax_objective(augmented, y, 1.0)
    assert_allclose(value, objective(w.ravel())[0])
    assert_allclose(value, objective(scikit_learn(augmented, 1.0).ravel())[0], rtol=1e-7)


def test_too_many_large_weights_are_left_to_lbfgs(monkeypatch):
    monkeypatch.setattr(newton, "MAX_FACTORED", 7)
    assert_allclose(fit_augmented_softmax(X, 2, y, 1.0, W)[0], fit_softmax(X, y, 1.0, W)[0], 0, 0)


def test_running_out_of_steps_warns(monkeypatch):
    monkeypatch.setattr(softmax_module, "MAX_STEPS", 2)
    monkeypatch.setattr(newton, "MAX_NEWTON_STEPS", 2)
    with pytest.warns(ConvergenceWarning, match="2 steps"):
        fit_softmax(X, y, 1.0, W)
    with pytest.warns(ConvergenceWarning, match="2 steps"):
        fit_augmented_softmax(X, 2, y, 1.0, W)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import nnls
from sklearn.exceptions import ConvergenceWarning

from hdarepro.methods.shfa import simplex_qp
from hdarepro.methods.shfa.simplex_qp import SplitMatrix, solve_simplex_qp

pytestmark = pytest.mark.filterwarnings("error")


def matrix(seed, n_head, n_tail, tail_ridge=100.0):
    """Positive definite, with rows correlated enough that many bounds hold at the minimum."""
    rng = np.random.default_rng(seed)
    F = rng.normal(size=(n_head + n_tail, 6)) + 0.7
    return F @ F.T + np.diag(np.repeat([0.1, tail_ridge], [n_head, n_tail]))


def split(Q, k, tail_scale=100.0):
    return SplitMatrix(
        Q[:k, :k].copy(),
        lambda u: Q[:k, k:] @ u,
        lambda x, u: Q[k:, :k] @ x + Q[k:, k:] @ u,
        tail_scale,
    )


def assert_optimal(Q, alpha, rho):
    assert alpha.min() >= 0
    assert_allclose([alpha.sum(), alpha @ Q @ alpha / rho], 1, atol=2e-6)
    slack = Q @ alpha / rho - 1
    assert slack.min() >= -1e-6
    assert np.abs(slack[alpha > 0]).max() <= 1e-6


@given(
    seed=st.integers(0, 999),
    n_head=st.integers(1, 60),
    n_tail=st.integers(0, 40),
    tail_ridge=st.sampled_from([0.5, 100.0]),
    start_size=st.sampled_from([0, 1, 100]),
)
def test_the_result_meets_the_optimality_conditions(seed, n_head, n_tail, tail_ridge, start_size):
    Q = matrix(seed, n_head, n_tail, tail_ridge)
    start = start_size * np.random.default_rng(seed).normal(size=len(Q))
    assert_optimal(Q, *solve_simplex_qp(split(Q, n_head, tail_ridge), start))


def test_it_agrees_with_non_negative_least_squares():
    Q = matrix(0, 40, 30)
    L = np.linalg.cholesky(Q)
    a, _ = nnls(L.T, np.linalg.solve(L, np.ones(70)))
    for part in a[:40], a[40:]:
        assert 0 < np.count_nonzero(part) < len(part)
    for form in split(Q, 40), SplitMatrix.whole(Q):
        alpha, rho = solve_simplex_qp(form, np.zeros(70), tol=1e-10)
        assert_allclose(alpha / rho, a, atol=1e-8)


def test_the_cautious_pivots_alone_reach_the_minimum(monkeypatch):
    monkeypatch.setattr(simplex_qp, "_BOLD_PIVOTS", 0)
    monkeypatch.setattr(simplex_qp, "_pivot", simplex_qp._pivot.py_func)
    Q = matrix(1, 50, 0)
    assert_optimal(Q, *solve_simplex_qp(SplitMatrix.whole(Q), np.ones(50)))


def test_a_head_may_be_left_without_weight():
    Q = np.array([[9.0, 2.0], [2.0, 1.0]])
    alpha, rho = solve_simplex_qp(split(Q, 1, 1.0), np.ones(2))
    assert_allclose([*alpha, rho], [0, 1, 1], atol=1e-6)


def test_the_start_is_left_as_it_was():
    start = np.ones(30)
    solve_simplex_qp(split(matrix(2, 20, 10), 20), start)
    assert_array_equal(start, 1)


def test_running_out_of_steps_warns_and_stays_on_the_simplex():
    with pytest.warns(ConvergenceWarning, match="simplex QP did not converge"):
        alpha, _ = solve_simplex_qp(split(matrix(0, 5, 40), 5), np.zeros(45), max_steps=1)
    assert alpha.min() >= 0
    assert alpha.sum() == pytest.approx(1)


@pytest.mark.parametrize("start", [0.0, 1.0])
def test_an_indefinite_head_is_refused(start):
    """From zeros the whole factor is made at once; from ones its last row is added later."""
    Q = np.eye(8)
    Q[0, 7] = Q[7, 0] = -2
    with pytest.raises(np.linalg.LinAlgError):
        solve_simplex_qp(SplitMatrix.whole(Q), np.r_[np.full(7, start), 0])

"""SHFA's compiled solver against its matrices written out."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.linalg import block_diag
from scipy.optimize import nnls

from hdarepro.methods.shfa import active_set
from hdarepro.methods.shfa.active_set import Head, minimise, start_at
from hdarepro.methods.shfa.pseudo_labels import label_top
from hdarepro.methods.shfa.simplex_qp import solve_simplex_qp
from hdarepro.methods.shfa.working_set import WorkingSet, coupling, forms, tail_rows
from hdarepro.numerics.distances import rbf_kernel

pytestmark = pytest.mark.filterwarnings("error")


def programme(seed, k, n_tail, positives, C_unlabeled=0.01):
    """A combination of four pairs on k labeled rows, its matrix, and each pair's."""
    rng = np.random.default_rng(seed)
    source, target = rng.normal(size=(k - 3, 3)), rng.normal(size=(3 + n_tail, 2))
    G = block_diag(rbf_kernel(source, source, 0.1), rbf_kernel(target, target, 0.3))
    known = np.where(np.r_[source[:, 0], target[:3, 0]] + rng.normal(size=k) / 4 > 0, 1.0, -1.0)
    pairs, Qs = WorkingSet(G, k - 3, known, (10.0, C_unlabeled), 6, positives), []
    for m in range(4):
        tail = label_top(rng.normal(size=n_tail), max(positives - m % 2, 0))
        Rh, y = rng.normal(size=len(G)), np.r_[known, tail]
        pairs.add(Rh, y)
        Qs.append((G + 1 + np.outer(Rh, Rh)) * np.outer(y, y))
    d = rng.random(4)
    D = np.diag(np.repeat([0.1, 1 / C_unlabeled], [k, n_tail]))
    return pairs.combine(d), np.tensordot(d, Qs, 1) + D, Qs


def head(seed, k):
    """A head and its matrix, with rows correlated enough that many bounds hold at the minimum."""
    rng = np.random.default_rng(seed)
    F, W, d = rng.normal(size=(k, 6)) + 0.7, rng.normal(size=(3, k)), rng.random(3)
    return Head(F @ F.T, W, d, 0.1), d.sum() * F @ F.T + (W.T * d) @ W + 0.1 * np.eye(k)


def assert_optimal(Q, a, b=1, tol=1e-6):
    slack = Q @ a - b
    assert a.min() >= 0
    assert slack.min() >= -tol
    assert np.abs(slack[a > 0]).max(initial=0) <= tol


@pytest.mark.parametrize(
    ("n_tail", "positives"), [(12, 3), (64, 9), (75, 9), (13, 11), (40, 30), (5, 0), (0, 0)]
)
def test_the_working_set_multiplies_as_the_dense_matrices_do(n_tail, positives):
    combined, Q, Qs = programme(0, 8, n_tail, positives)
    for a in np.random.default_rng(1).random((3, len(Q))):  # Each product builds on the last.
        x, u = a[:8], a[8:]
        assert_allclose(coupling(combined, u, combined.W @ u), Q[:8, 8:] @ u)
        assert_allclose(tail_rows(combined, x, u, combined.W @ u), Q[8:] @ a, rtol=1e-6)
        assert_allclose(forms(combined, x), [a @ Q_m @ a for Q_m in Qs], rtol=1e-6)


@settings(deadline=None)
@given(
    seed=st.integers(0, 999),
    k=st.integers(4, 60),
    n_tail=st.integers(0, 40),
    C_unlabeled=st.sampled_from([2.0, 0.01]),
    start_size=st.sampled_from([0, 0.01, 1, 100]),
)
def test_the_result_meets_the_optimality_conditions(seed, k, n_tail, C_unlabeled, start_size):
    combined, Q, _ = programme(seed, k, n_tail, n_tail // 4, C_unlabeled)
    # A start in single precision is rounded in proportion to its size, and SHFA's are of C's.
    if combined.K.rest.dtype == np.float32:
        start_size = min(start_size, C_unlabeled)
    a = start_size * np.random.default_rng(seed).normal(size=len(Q))
    assert solve_simplex_qp(combined, a, 1e-7, 10_000)
    assert_optimal(Q, a)


@pytest.mark.parametrize(("C_unlabeled", "precision"), [(0.01, 1e-7), (1.0, 1e-9)])
def test_it_agrees_with_non_negative_least_squares(C_unlabeled, precision):
    """The tolerance is far below single precision's rounding, which must not stall the steps."""
    combined, Q, _ = programme(0, 40, 70, 7, C_unlabeled)
    L = np.linalg.cholesky(Q)
    expected, _ = nnls(L.T, np.linalg.solve(L, np.ones(len(Q))), maxiter=10_000)
    assert 0 < np.count_nonzero(expected[:40]) < 40
    a = np.zeros(len(Q))
    assert solve_simplex_qp(combined, a, 1e-11, 10_000)
    assert_allclose(a, expected, atol=precision, rtol=0)


def test_running_out_of_steps_is_reported_and_stays_feasible():
    combined, Q, _ = programme(0, 5, 40, 4)
    a = np.zeros(len(Q))
    assert not solve_simplex_qp(combined, a, 1e-6, 1)
    assert a.min() >= 0 < a.sum()


@pytest.mark.parametrize("seed", range(3))
def test_the_factor_follows_the_free_variables_from_one_minimum_to_the_next(seed):
    (H, matrix), rng = head(seed, 50), np.random.default_rng(seed)
    state = start_at(H, rng.random(50))
    for b in [*(1 + rng.normal(size=(4, 50)) / 4), -np.ones(50), np.ones(50)]:
        assert minimise(H, b, state, 1e-6)
        assert_optimal(matrix, state.x, b)
        free = state.free[: state.size[0]]
        L = np.tril(state.L[: len(free), : len(free)])
        assert_allclose(L @ L.T, matrix[np.ix_(free, free)], atol=1e-10)


def test_the_cautious_pivots_alone_reach_the_minimum(monkeypatch):
    monkeypatch.setattr(active_set, "_BOLD_PIVOTS", 0)
    H, matrix = head(1, 50)
    state = start_at(H, np.ones(50))
    assert minimise.py_func(H, np.ones(50), state, 1e-6)
    assert_optimal(matrix, state.x)


@pytest.mark.parametrize("start", [0.0, 1.0])
def test_an_indefinite_head_is_refused(start):
    """From ones the whole factor is made at once; from zeros it grows a row at a time."""
    A = np.eye(8)
    A[0, 7] = A[7, 0] = -2
    H = Head(A, np.zeros((1, 8)), np.ones(1), 0.0)
    with pytest.raises(np.linalg.LinAlgError):
        minimise(H, np.ones(8), start_at(H, np.full(8, start)), 1e-6)

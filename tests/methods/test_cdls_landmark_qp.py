import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import LinearConstraint, minimize
from sklearn.exceptions import ConvergenceWarning

from benchmarks.kernels import without_numba
from hdarepro.methods.cdls import landmark_qp
from hdarepro.methods.cdls.landmark_qp import GroupedGram, solve_landmark_qp

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")


def programme(seed, n, shift=0.0):
    """H, whose groups' numbers have gaps, and f. A `shift` makes H indefinite."""
    rng = np.random.default_rng(seed)
    U, groups = rng.normal(size=(n, 2 * n)) / np.sqrt(n), rng.choice([0, 1, 4], n)
    coupling = 1 + np.diag([1 - shift, 1, 1, 1, 2 - shift])
    return GroupedGram(U, groups, coupling), rng.normal(size=n)


@given(
    seed=st.integers(0, 999),
    n=st.integers(1, 40),
    shift=st.sampled_from([0.0, 1.0, 10.0]),
    share=st.sampled_from([0.1, 0.5, 0.9]),
)
def test_the_result_meets_the_optimality_conditions(seed, n, shift, share):
    grouped, f = programme(seed, n, shift)
    H, groups = grouped.written_out(), grouped.groups
    w, start = solve_landmark_qp(grouped, f, share), np.full(n, share)
    assert 0 <= w.min() <= w.max() <= 1
    assert w @ (H @ w / 2 + f) <= start @ (H @ start / 2 + f) + 1e-12
    gradient = H @ w + f
    for group in np.unique(groups):
        inside = groups == group
        assert w[inside].mean() == pytest.approx(share)
        # The group's multiplier lies between these two.
        assert gradient[inside & (w > 0)].max() <= gradient[inside & (w < 1)].min() + 1e-6


def test_a_convex_programme_agrees_with_another_solver():
    grouped, f = programme(0, 25)
    H, groups = grouped.written_out(), grouped.groups
    members = (np.unique(groups)[:, None] == groups).astype(float)
    sums = 0.5 * members.sum(axis=1)
    expected = minimize(
        lambda w: (w @ (H @ w / 2 + f), H @ w + f),
        np.full(25, 0.5),
        jac=True,
        method="SLSQP",
        bounds=[(0, 1)] * 25,
        constraints=LinearConstraint(members, sums, sums),
        options={"ftol": 1e-14},
    ).x
    assert_allclose(solve_landmark_qp(grouped, f, 0.5), expected, atol=1e-5)


@pytest.mark.parametrize("copies", [1, 3], ids=["distinct rows", "tied rows"])
def test_screening_takes_the_steps_of_a_scan_of_every_row(copies):
    """H is indefinite, so another pair at any step would lead to another stationary point."""
    rng, rows = np.random.default_rng(0), np.arange(300) % (300 // copies)
    U = rng.normal(size=(300, 4)) * rng.lognormal(size=(300, 1))
    H = GroupedGram(U[rows], rng.choice(3, 300)[rows], 1 - 1.5 * np.eye(3))
    f = 30 * rng.normal(size=300)[rows]
    screened = solve_landmark_qp(H, f, 0.4)
    with without_numba([landmark_qp]):
        assert_allclose(screened, solve_landmark_qp(H, f, 0.4), atol=1e-9)


def test_a_linear_programme_picks_the_cheapest_members():
    f, groups = np.array([3.0, 1, 2, 9, 8, 7]), np.array([0, 0, 0, 1, 1, 1])
    H = GroupedGram(np.zeros((6, 1)), groups, np.eye(2))
    assert_allclose(solve_landmark_qp(H, f, 0.5), [0, 1, 0.5, 0, 0.5, 1])


def test_a_share_of_one_leaves_nothing_to_move():
    assert_array_equal(solve_landmark_qp(*programme(0, 10), 1.0), 1)


def test_running_out_of_steps_warns_and_stays_feasible():
    with pytest.warns(ConvergenceWarning, match="did not converge in 2 steps"):
        w = solve_landmark_qp(*programme(0, 30), 0.5, max_steps=2)
    assert w.mean() == pytest.approx(0.5)

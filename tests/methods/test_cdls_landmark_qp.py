import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import LinearConstraint, minimize
from sklearn.exceptions import ConvergenceWarning

from hdarepro.methods.cdls.landmark_qp import solve_landmark_qp

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")


def programme(seed, n, shift=0.0):
    """H, f and groups, whose numbers have gaps. A `shift` makes H indefinite."""
    rng = np.random.default_rng(seed)
    F = rng.normal(size=(n, 2 * n))
    return F @ F.T / n - shift * np.eye(n), rng.normal(size=n), rng.choice([0, 1, 4], n)


@given(
    seed=st.integers(0, 999),
    n=st.integers(1, 40),
    shift=st.sampled_from([0.0, 1.0, 10.0]),
    share=st.sampled_from([0.1, 0.5, 0.9]),
)
def test_the_result_meets_the_optimality_conditions(seed, n, shift, share):
    H, f, groups = programme(seed, n, shift)
    w, start = solve_landmark_qp(H, f, groups, share), np.full(n, share)
    assert 0 <= w.min() <= w.max() <= 1
    assert w @ (H @ w / 2 + f) <= start @ (H @ start / 2 + f) + 1e-12
    gradient = H @ w + f
    for group in np.unique(groups):
        inside = groups == group
        assert w[inside].mean() == pytest.approx(share)
        # The group's multiplier lies between these two.
        assert gradient[inside & (w > 0)].max() <= gradient[inside & (w < 1)].min() + 1e-6


def test_a_convex_programme_agrees_with_another_solver():
    H, f, groups = programme(0, 25)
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
    assert_allclose(solve_landmark_qp(H, f, groups, 0.5), expected, atol=1e-5)


def test_a_linear_programme_picks_the_cheapest_members():
    f, groups = np.array([3.0, 1, 2, 9, 8, 7]), np.array([0, 0, 0, 1, 1, 1])
    assert_allclose(solve_landmark_qp(np.zeros((6, 6)), f, groups, 0.5), [0, 1, 0.5, 0, 0.5, 1])


def test_a_share_of_one_leaves_nothing_to_move():
    assert_array_equal(solve_landmark_qp(*programme(0, 10), 1.0), 1)


def test_running_out_of_steps_warns_and_stays_feasible():
    with pytest.warns(ConvergenceWarning, match="did not converge in 2 steps"):
        w = solve_landmark_qp(*programme(0, 30), 0.5, max_steps=2)
    assert w.mean() == pytest.approx(0.5)

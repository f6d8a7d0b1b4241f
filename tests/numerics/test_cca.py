import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import eigh, subspace_angles
from scipy.stats import ortho_group

from hdarepro.errors import RankError
from hdarepro.numerics.cca import solve_cca

DIM = 3


def paired_rows(n, target_width, source_width, rank=None):
    rng = np.random.default_rng(0)
    X_target, X_source = rng.normal(size=(n, target_width)), rng.normal(size=(n, source_width))
    if rank:
        X_target = X_target[:, :rank] @ rng.normal(size=(rank, target_width))
    return X_target, X_source


@pytest.mark.parametrize("shape", [(40, 7, 5), (8, 20, 15), (10, 20, 4), (30, 9, 6, 5)])
@pytest.mark.parametrize("seed", range(3))
def test_any_orthogonal_theta_and_any_phi_give_an_optimal_solution(shape, seed):
    X_target, X_source = paired_rows(*shape)
    cca, rng = solve_cca(X_target, X_source, DIM), np.random.default_rng(seed)
    free = X_target.shape[1] - np.linalg.matrix_rank(X_target)
    theta, phi = ortho_group.rvs(DIM, random_state=rng), 100 * rng.normal(size=(free, DIM))
    XP = X_target @ (cca.A_target @ theta + cca.B_target @ phi)
    XQ = X_source @ cca.A_source @ theta
    assert_allclose([XP.T @ XP, XQ.T @ XQ], [np.eye(DIM)] * 2, atol=1e-9)
    assert_allclose(cca.B_target.T @ cca.B_target, np.eye(free), atol=1e-12)
    best = np.cos(subspace_angles(X_target, X_source))[::-1][:DIM]
    assert_allclose(cca.correlations, best)
    assert_allclose(np.trace(XP.T @ XQ), best.sum())


def test_ties_are_broken_as_by_a_vanishing_ridge():
    X_target, X_source = paired_rows(8, 20, 15)
    cca = solve_cca(X_target, X_source, DIM)
    assert_allclose(cca.correlations, 1)

    def distance_from_ridge_cca(ridge):
        rows = np.hstack([X_target, X_source])
        is_target = np.arange(35) < 20
        within = (rows.T @ rows) * (is_target[:, None] == is_target)
        vectors = eigh(rows.T @ rows - within, within + ridge * np.eye(35))[1]
        expected = np.sqrt(2) * vectors[:, : -DIM - 1 : -1]
        found = np.vstack([cca.A_target, cca.A_source])
        return np.abs(found * np.sign(np.sum(found * expected, axis=0)) - expected).max()

    assert distance_from_ridge_cca(1e-4) < 1e-5 < distance_from_ridge_cca(1e-1)


def test_a_dimension_above_the_rank_is_refused():
    with pytest.raises(RankError, match="paired rows, which is 2"):
        solve_cca(*paired_rows(30, 9, 6, rank=2), DIM)


def test_ties_on_the_target_are_the_limit_of_a_ridge_on_the_target_alone():
    X_target, X_source = paired_rows(10, 20, 6)  # Every correlation is 1, in 6 of 10 directions.
    onto_source = X_source @ np.linalg.pinv(X_source)
    ridged = X_target.T @ X_target + 1e-5 * np.eye(20)
    leading = eigh(X_target.T @ onto_source @ X_target, ridged)[1][:, -DIM:]
    found = solve_cca(X_target, X_source, DIM, "target").A_target
    assert subspace_angles(found, leading).max() < 1e-4


@pytest.mark.parametrize("shape", [(40, 7, 5), (8, 8, 8), (8, 8, 5)])
def test_the_shortcuts_for_well_conditioned_rows_change_no_direction(shape, monkeypatch):
    quick = solve_cca(*paired_rows(*shape), DIM)
    monkeypatch.setattr("hdarepro.numerics.cca.WELL_CONDITIONED", 0)
    by_svd = solve_cca(*paired_rows(*shape), DIM)
    signs = np.sign(np.sum(quick.A_target * by_svd.A_target, axis=0))
    assert_allclose(quick.A_target * signs, by_svd.A_target, atol=1e-9)
    assert_allclose(quick.A_source * signs, by_svd.A_source, atol=1e-9)

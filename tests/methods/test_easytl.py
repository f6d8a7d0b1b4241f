import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.neighbors import NearestCentroid

from hdarepro.methods import EasyTL
from hdarepro.methods.easytl import covering_assignment
from tests.methods.geometry import overlapping


@pytest.mark.parametrize("seed", range(5))
def test_the_assignment_solves_the_papers_linear_programme(seed):
    n, K = 7, 5
    costs = np.random.default_rng(seed).random((n, K)) + np.arange(K) / 3
    by_row, by_class = np.kron(np.eye(n), np.ones(K)), np.tile(np.eye(K), n)
    best = linprog(costs.ravel(), -by_class, -np.ones(K), by_row, np.ones(n))
    labels = covering_assignment(costs)
    assert set(labels) == set(range(K))
    assert_allclose(costs[np.arange(n), labels].sum(), best.fun)


@pytest.mark.parametrize("coral", [True, False])
def test_it_is_the_nearest_mean_of_the_mapped_source(coral):
    Xs, ys, Xt = overlapping()
    model = EasyTL(coral=coral).fit(Xs, ys, 3 * Xt)
    [(mapped, _)] = model.embed(Xs, Xt)
    assert np.allclose(mapped, Xs) != coral
    assert_array_equal(model.predict(3 * Xt), NearestCentroid().fit(mapped, ys).predict(3 * Xt))


def test_the_constraint_binds_only_the_rows_given_to_fit():
    model = EasyTL(coral=False).fit([[0], [10]], ["near", "far"], [[1], [2], [3]])
    assert list(model.predict([[1], [2], [3], [4]])) == ["near", "near", "far", "near"]


def test_the_constraint_lapses_with_fewer_rows_than_classes():
    assert_array_equal(covering_assignment(np.array([[0.0, 1, 2], [0, 1, 2]])), [0, 0])

import numpy as np
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from hdarepro.numerics.distances import mean_squared_distance, rbf_kernel, squared_distances

A, B = np.random.default_rng(0).normal(size=(2, 9, 4))


def test_distances_stay_accurate_far_from_the_origin():
    assert_allclose(squared_distances(A + 1e7, B + 1e7), cdist(A, B, "sqeuclidean"), rtol=1e-6)


def test_distances_are_never_negative():
    assert squared_distances(1e3 * A, 1e3 * A).min() >= 0


def test_rbf_kernel():
    assert_allclose(rbf_kernel(A, B[:5], 0.3), np.exp(-0.3 * cdist(A, B[:5], "sqeuclidean")))


def test_mean_squared_distance_counts_the_diagonal():
    assert_allclose(mean_squared_distance(A), cdist(A, A, "sqeuclidean").mean())

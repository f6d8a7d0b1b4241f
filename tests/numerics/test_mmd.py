import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.literal.jda import mmd_directions, mmd_matrix
from hdarepro.numerics.mmd import NO_LABEL, MMDEmbedding, mmd_factor, search_space

Y_SOURCE = np.arange(90) % 3
Y_TARGET = np.tile([0, 1, NO_LABEL], 30)  # No row takes class 2.
E = mmd_factor(Y_SOURCE, Y_TARGET, 3, marginal=3, conditional=0.5)


def test_the_factor_gives_the_matrix_of_unit_norm():
    M = mmd_matrix(Y_SOURCE, Y_TARGET, 3, 0.5)
    assert_allclose(E @ E.T, M / np.linalg.norm(M), atol=1e-15)


@pytest.mark.parametrize("lam", [1e-3, 1.0])
@pytest.mark.parametrize("width", [120, 250], ids=["tall", "wide"])
@pytest.mark.parametrize("decay", [0.9, 0.99])
def test_a_smaller_search_space_loses_no_accuracy(decay, width, lam):
    F = np.random.default_rng(0).normal(size=(180, width)) * decay ** np.arange(width)
    embedding = MMDEmbedding(F)
    assert search_space(embedding.variances, embedding.axes.T @ F.T @ E, 8).shape[1] < 0.8 * width
    A, expected = (
        embedding.directions(E, lam, 8, "unit"),
        mmd_directions(F, E @ E.T, lam, 8, "unit"),
    )
    assert_allclose(A * np.sign(np.sum(A * expected, axis=0)), expected, atol=1e-9)


def test_equal_variances_leave_the_whole_space():
    assert search_space(np.ones(100), np.ones((100, 3)), 5).shape == (100, 100)

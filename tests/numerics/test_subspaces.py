import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import eigh, orth

from hdarepro.numerics.subspaces import discriminant_directions, principal_directions


@pytest.mark.parametrize("shape", [(8, 30), (30, 8), (8, 8)])
def test_principal_directions_are_the_singular_vectors_with_fixed_signs(shape):
    X = np.random.default_rng(0).normal(size=shape) + 3
    expected = np.linalg.svd(X - X.mean(axis=0))[2][:5].T
    expected *= np.sign(expected[np.abs(expected).argmax(axis=0), range(5)])
    assert_allclose(principal_directions(X, 5), expected, atol=1e-10)


@pytest.mark.parametrize("shape", [(8, 30), (30, 8)])
def test_principal_directions_stop_at_the_rank(shape):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(shape[0], 3)) @ rng.normal(size=(3, shape[1])) + 100
    assert principal_directions(X, 6).shape == (shape[1], 3)
    assert principal_directions(np.full(shape, 0.1), 6).shape == (shape[1], 0)


def test_remembered_decompositions_follow_the_content_of_the_rows():
    X = np.random.default_rng(0).normal(size=(30, 4)) * [9, 1, 1, 1]
    principal_directions(X, 1)[:] = 0
    assert principal_directions(X, 1)[0, 0] > 0.9
    X[:, 2] *= 100
    assert principal_directions(X, 1)[2, 0] > 0.9


@pytest.mark.parametrize("width", [6, 40])
def test_lda_basis_spans_the_leading_generalised_eigenvectors_in_order(width):
    rng = np.random.default_rng(0)
    y = np.repeat(range(4), [3, 5, 7, 4])
    X = rng.normal(size=(4, width))[y] + rng.normal(size=(len(y), width))
    span = orth((X - X.mean(axis=0)).T)
    Z = (X - X.mean(axis=0)) @ span
    means = np.array([Z[y == label].mean(axis=0) for label in y])
    within = (Z - means).T @ (Z - means)
    ridge = np.linalg.eigvalsh(within).mean()
    vectors = span @ eigh(means.T @ means, within + ridge * np.eye(len(within)))[1][:, :-4:-1]

    basis, found_ridge = discriminant_directions(X, y)
    assert_allclose(found_ridge, ridge)
    assert_allclose(np.abs(basis.T @ np.linalg.qr(vectors)[0]), np.eye(3), atol=1e-8)


def test_lda_of_single_rows_is_their_pca():
    X = np.random.default_rng(0).normal(size=(4, 9))
    basis, _ = discriminant_directions(X, np.arange(4))
    assert_allclose(basis, principal_directions(X, 9), atol=1e-10)

import numpy as np
import pytest
from numpy.testing import assert_allclose

from hdarepro.numerics.rowspace import RowSpace


@pytest.mark.parametrize("shape", [(5, 30), (6, 6), (30, 5), (1, 4)])
@pytest.mark.parametrize("deficient", [False, True])
def test_coordinates_keep_inner_products_and_lift_back(shape, deficient):
    X = np.random.default_rng(0).normal(size=shape)
    if deficient:
        X[0], X[-1] = 0, X[len(X) // 2]
    space = RowSpace(X)
    basis = space.lift(np.eye(min(shape)))
    assert_allclose(basis.T @ basis, np.eye(min(shape)), atol=1e-12)
    assert_allclose(space.coordinates, X @ basis, atol=1e-12)
    assert_allclose(space.lift(space.coordinates.T).T, X, atol=1e-12)

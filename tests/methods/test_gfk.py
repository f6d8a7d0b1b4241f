import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad_vec
from scipy.linalg import expm, logm, null_space

from hdarepro.methods.gfk import GFK, geodesic_flow_factor
from hdarepro.numerics.subspaces import principal_directions
from tests.conftest import REFERENCE
from tests.problems import blobs


def kernel(S, T):
    factor = geodesic_flow_factor(S, T)
    return factor @ factor.T


def integrated_kernel(S, T):
    """The product of the reflections in S and in T rotates twice as far as the geodesic does."""
    P, Q, identity = S @ S.T, T @ T.T, np.eye(len(S))
    generator = logm((2 * Q - identity) @ (2 * P - identity)).real / 2
    return quad_vec(lambda t: expm(t * generator) @ P @ expm(-t * generator), 0, 1)[0]


def random_bases(width, dim):
    return np.linalg.qr(np.random.default_rng(0).normal(size=(2, width, dim)))[0]


@pytest.mark.parametrize(("width", "dim"), [(12, 3), (6, 3), (7, 5), (4, 4)])
def test_kernel_is_the_integral_along_the_geodesic(width, dim):
    S, T = random_bases(width, dim)
    assert_allclose(kernel(S, T), integrated_kernel(S, T), atol=1e-10)


@pytest.mark.parametrize("angle", [0, 1e-12, 1e-8, 1e-4])
def test_kernel_at_and_near_angle_zero(angle):
    S, _ = random_bases(9, 3)
    angles = np.array([0, angle, 0.7])
    T = S * np.cos(angles) + null_space(S.T)[:, :3] * np.sin(angles)
    assert_allclose(kernel(S, T), integrated_kernel(S, T), atol=1e-10)


def test_kernel_of_one_subspace_is_its_projector():
    S = np.eye(5, 2)
    assert_allclose(kernel(S, S), S @ S.T, atol=1e-15)


def test_kernel_equals_that_of_the_authors_program():
    reference = json.loads((REFERENCE / "gfk.json").read_text())
    S, T, G = (np.array(reference[key]) for key in ("Ps", "Pt", "G"))
    assert_allclose(kernel(S, T), G, atol=1e-9)


def test_the_embedding_has_the_kernel_as_its_inner_product():
    data, _ = blobs(per_class=(10, 0, 12))
    Xs, Xt = data["X_source"], data["X_unlabeled"]
    [(Zs, Zt)] = GFK(dim=4, source_basis="pca").fit(**data).embed(Xs, Xt)
    G = integrated_kernel(principal_directions(Xs, 4), principal_directions(Xt, 4))
    assert_allclose(Zs @ Zt.T, Xs @ G @ Xt.T, atol=1e-8)

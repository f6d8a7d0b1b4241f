"""Helpers for the tests of methods that learn an embedding."""

import numpy as np
from numpy.testing import assert_allclose

from tests.problems import blobs


def overlapping(width=12, n_classes=3, per_class=(10, 0, 12), seed=0):
    """Source rows, their labels and target rows, noisy enough that pseudo-labels keep changing."""
    data, _ = blobs((width, width), n_classes, per_class, noise=0.5 * np.sqrt(width), seed=seed)
    return data["X_source"], data["y_source"], data["X_unlabeled"]


def assert_same_geometry(model, X_source, X_target, expected):
    """The embeddings have the same inner products: signs and rotations are arbitrary."""
    Z = np.vstack(model.embed(X_source, X_target)[0])
    assert_allclose(Z @ Z.T, expected @ expected.T, atol=1e-7)

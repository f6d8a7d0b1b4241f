"""Orthonormal bases of subspaces, as the columns of a D x d matrix."""

import numpy as np
from scipy.linalg import eigh

from hdarepro.arrays import Floats

EPSILON = float(np.finfo(float).eps)


def principal_directions(X: Floats, dim: int) -> Floats:
    """The min(dim, rank) leading principal directions of the centred rows of X."""
    centred = X - X.mean(axis=0)
    n, width = X.shape
    scatter = centred @ centred.T if n < width else centred.T @ centred
    size = len(scatter)
    values, vectors = eigh(scatter, subset_by_index=(max(size - dim, 0), size - 1))
    # The second term is what centring leaves of a constant column.
    noise = max(n, width) * EPSILON * (values[-1] + n * EPSILON * np.vdot(X, X))
    vectors = vectors[:, values > noise][:, ::-1]
    return with_fixed_signs(np.linalg.qr(centred.T @ vectors)[0] if n < width else vectors)


def with_fixed_signs(basis: Floats) -> Floats:
    """Make each column's largest entry positive: an eigensolver's signs are arbitrary."""
    largest = basis[np.abs(basis).argmax(axis=0), np.arange(basis.shape[1])]
    return np.ascontiguousarray(basis * np.where(largest < 0, -1.0, 1.0))

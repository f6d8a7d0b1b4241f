"""Distances between rows, and the Gaussian kernel."""

import numpy as np

from hdarepro.arrays import Floats


def squared_distances(A: Floats, B: Floats) -> Floats:
    """‖a − b‖² for each row a of A and each row b of B."""
    if len(B):
        # Far from the origin, ‖a‖² − 2aᵀb + ‖b‖² would cancel to noise.
        centre = B.mean(axis=0)
        A, B = A - centre, B - centre
    distances = A @ (-2.0 * B.T)
    distances += np.einsum("ij,ij->i", A, A)[:, None]
    distances += np.einsum("ij,ij->i", B, B)
    return np.maximum(distances, 0, out=distances)


def rbf_kernel(A: Floats, B: Floats, gamma: float) -> Floats:
    """exp(−γ‖a − b‖²) for each row a of A and each row b of B."""
    kernel = squared_distances(A, B)
    kernel *= -gamma
    return np.exp(kernel, out=kernel)


def mean_squared_distance(X: Floats) -> float:
    """The mean of ‖x − x′‖² over all n² pairs of rows, a row paired with itself included."""
    return float(2 * X.var(axis=0).sum())

"""TCA and SSTCA as their paper writes them, with every n x n matrix in full."""

import numpy as np
from scipy.linalg import eigh

from hdarepro.arrays import Floats, Ints


def pencil(G: Floats, y_source: Ints, mu: float = 0.1, gamma: float = 0.0) -> tuple[Floats, Floats]:
    """GHYHG and GLG + μI, for the kernel matrix G of all rows, source first. γ = 0 gives TCA."""
    n, n_source = len(G), len(y_source)
    e = np.where(np.arange(n) < n_source, 1 / n_source, -1 / (n - n_source))
    L, H = np.outer(e, e), np.eye(n) - 1 / n
    if gamma:
        Y = (1 - gamma) * np.eye(n)
        Y[:n_source, :n_source] += gamma * (y_source[:, None] == y_source)
        H = H @ Y @ H
    return G @ H @ G, G @ L @ G + mu * np.eye(n)


def tca_embedding(
    G: Floats, y_source: Ints, dim: int, mu: float = 0.1, gamma: float = 0.0
) -> Floats:
    """GW for the `dim` leading unit solutions, scaled to a mean squared norm of 1."""
    W = eigh(*pencil(G, y_source, mu, gamma))[1][:, ::-1][:, :dim]
    Z = G @ (W / np.linalg.norm(W, axis=0))
    return Z / np.sqrt(np.sum(Z**2) / len(Z))

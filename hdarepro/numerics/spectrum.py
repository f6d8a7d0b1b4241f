"""Eigenvectors and singular vectors, without those that only rounding has made."""

import numpy as np
from scipy.linalg import eigh

from hdarepro.arrays import Floats
from hdarepro.numerics.subspaces import EPSILON, with_fixed_signs


def rounding_level(scatter: Floats, X: Floats) -> float:
    """The size below which an eigenvalue of `scatter`, made from the rows X, stands for zero."""
    # The second term is what centring leaves of a constant column.
    return float(8 * EPSILON * (np.trace(scatter) + len(X) ** 2 * EPSILON * np.vdot(X, X)))


def leading_eigenpairs(M: Floats, dim: int, noise: float) -> tuple[Floats, Floats]:
    """Up to `dim` eigenvalues above `noise` of the symmetric M, largest first, with vectors."""
    size = len(M)
    if 4 * dim < size:
        values, vectors = eigh(M, subset_by_index=(size - dim, size - 1), check_finite=False)
    else:  # Finding many vectors one by one is slower than finding them all.
        values, vectors = eigh(M, driver="evd", check_finite=False)
    kept = np.flatnonzero(values > noise)[::-1][:dim]
    return values[kept], with_fixed_signs(vectors[:, kept])


def right_singular_pairs(X: Floats) -> tuple[Floats, Floats]:
    """σ > 0 and V of the thin SVD X = U diag(σ) Vᵀ, from the smaller of XᵀX and XXᵀ."""
    wide = len(X) < X.shape[1]
    gram = X @ X.T if wide else X.T @ X
    squares, vectors = leading_eigenpairs(gram, len(gram), rounding_level(gram, X))
    sigma = np.sqrt(squares)
    return sigma, X.T @ (vectors / sigma) if wide else vectors

"""Orthonormal bases of subspaces, as the columns of a D x d matrix, and how many columns to keep.

Directions that only rounding has made are left out.
"""

from hashlib import sha256
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh, solve

from hdarepro.arrays import Floats, Ints
from hdarepro.errors import RankError

EPSILON = float(np.finfo(float).eps)

# Both folds of a search and its final fit ask about the same target rows, so the latest few
# decompositions are kept, under a digest of their rows.
_SPECTRA_KEPT = 3
_spectra: dict[tuple[object, ...], Floats] = {}


class DefaultDim(int):
    """A `dim` that the user did not state. It is that number, but gives way to a lower rank."""


def usable_dim(dim: int, rank: int, of: str) -> int:
    """`dim`, or the rank if a default is above it. A stated `dim` above it is a RankError."""
    if isinstance(dim, DefaultDim):
        dim = max(1, min(dim, rank))
    RankError.check(dim, rank, of)
    return int(dim)


def principal_directions(X: Floats, dim: int) -> Floats:
    """The min(dim, rank) leading principal directions of the centred rows of X."""
    X = np.ascontiguousarray(X, dtype=float)
    key = X.shape, sha256(X.data).digest()
    if (vectors := _spectra.pop(key, None)) is None:
        vectors = _scatter_eigenvectors(X)
    _spectra[key] = vectors
    for stale in list(_spectra)[:-_SPECTRA_KEPT]:
        _spectra.pop(stale, None)
    if len(X) >= X.shape[1]:
        return with_fixed_signs(vectors[:, :dim])
    return orthonormalised((X - X.mean(axis=0)).T @ vectors[:, :dim])


def forget_spectra() -> None:
    """Drop the kept decompositions, so that a measurement starts cold."""
    _spectra.clear()


def _scatter_eigenvectors(X: Floats) -> Floats:
    """Those of the smaller of XᵀX and XXᵀ, for centred X: leading first, without null ones."""
    centred = X - X.mean(axis=0)
    n, width = X.shape
    values, vectors = eigh(centred @ centred.T if n < width else centred.T @ centred, driver="evd")
    # The second term is what centring leaves of a constant column.
    noise = max(n, width) * EPSILON * (values[-1] + n * EPSILON * np.vdot(X, X))
    return vectors[:, values > noise][:, ::-1]


class Scatter(NamedTuple):
    """Fisher's two scatter matrices, by their factors: S_w = withinᵀ within, and so for S_b."""

    within: Floats
    between: Floats
    ridge: float


def class_scatter(X: Floats, y: Ints, rank: int) -> Scatter:
    """The scatter of labeled rows that span `rank` directions; the ridge is S_w's mean eigenvalue.

    If each class is a single point, S_w vanishes, and S_b's mean eigenvalue stands in.
    """
    _, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
    centred = X - X.mean(axis=0)
    means = np.array([centred[codes == code].mean(axis=0) for code in range(len(counts))])
    within, between = centred - means[codes], np.sqrt(counts)[:, None] * means
    inside, outside = float(np.vdot(within, within)), float(np.vdot(between, between))
    return Scatter(within, between, (inside if inside > EPSILON * outside else outside) / rank)


def discriminant_directions(X: Floats, y: Ints) -> tuple[Floats, float]:
    """The LDA basis, orthonormalised in order, and its ridge μ.

    It spans the solutions of S_b v = λ (S_w + μI) v with λ > 0, of which there are at most K − 1,
    within the span of the centred rows.
    """
    span = principal_directions(X, X.shape[1])
    rank = span.shape[1]
    if not rank:
        return span, 0.0
    within, between, ridge = class_scatter(X @ span, y, rank)
    # With S_b = BᵀB, every solution is (S_w + μI)⁻¹Bᵀa for an eigenvector a of a K x K matrix.
    solved = solve(within.T @ within + ridge * np.eye(rank), between.T, assume_a="pos")
    values, vectors = eigh(between @ solved)
    vectors = vectors[:, values > max(X.shape) * EPSILON * max(values[-1], 1)][:, ::-1]
    return orthonormalised(span @ (solved @ vectors[:, : min(len(between) - 1, rank)])), ridge


def orthonormalised(columns: Floats) -> Floats:
    """Gram–Schmidt: the first k columns keep their span, for every k."""
    return with_fixed_signs(np.linalg.qr(columns)[0])


def with_fixed_signs(basis: Floats) -> Floats:
    """Make each column's largest entry positive: an eigensolver's signs are arbitrary."""
    largest = basis[np.abs(basis).argmax(axis=0), np.arange(basis.shape[1])]
    return np.ascontiguousarray(basis * np.where(largest < 0, -1.0, 1.0))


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

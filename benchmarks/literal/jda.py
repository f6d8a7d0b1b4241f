"""JDA and G-JDA as their programs have them: M and H in full, and a dense eigenproblem a round."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import block_diag, eigh
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from hdarepro.arrays import Floats, Ints


def contrast(in_source: NDArray[Any], in_target: NDArray[Any]) -> Floats:
    """e, for the rows that two masks pick."""
    return np.r_[in_source / max(in_source.sum(), 1), in_target / -max(in_target.sum(), 1)]


def mmd_matrix(y_source: Ints, y_target: Ints, marginal: float, conditional: float) -> Floats:
    """The n x n matrix M, not yet scaled. A target label of −1 is none."""
    e = contrast(np.ones(len(y_source)), np.ones(len(y_target)))
    M = marginal * np.outer(e, e)
    for label in np.unique(y_source):
        e = contrast(y_source == label, y_target == label)
        M += conditional * np.outer(e, e)
    return M


def mmd_directions(F: Floats, M: Floats, lam: float, dim: int, scaling: str) -> Floats:
    """The solutions of (FᵀMF + λI) a = φ FᵀHF a with the least φ, for M scaled to norm 1."""
    n, width = F.shape
    H = np.eye(n) - 1 / n
    left = F.T @ (M / np.linalg.norm(M)) @ F + lam * np.eye(width)
    inverse_phi, A = eigh(F.T @ H @ F, left, subset_by_index=(width - dim, width - 1))
    A /= np.linalg.norm(A, axis=0) if scaling == "unit" else np.sqrt(inverse_phi)
    return A[:, ::-1]


def jda(
    X_source: Floats,
    y_source: Ints,
    X_target: Floats,
    dim: int = 100,
    lam: float = 1.0,
    mu: float = 0.5,
    kernel: str = "linear",
    scaling: str = "unit",
    rounds: int = 10,
) -> tuple[Floats, Ints]:
    """The embedding of all rows, source first, and the target's labels."""
    X, K = normalize(np.vstack([X_source, X_target])), len(np.unique(y_source))
    F = X @ X.T if kernel == "linear" else X
    labels, weights = np.full(len(X_target), -1), (1.0, 0.0)
    for _ in range(rounds):
        M = mmd_matrix(y_source, labels, *weights)
        Z = normalize(F @ mmd_directions(F, M, lam, dim, scaling))
        labels = y_source[pairwise_distances_argmin(Z[len(y_source) :], Z[: len(y_source)])]
        weights = K * (1 - mu), mu
    return Z, labels


def gjda(
    X_source: Floats,
    y_source: Ints,
    X_unlabeled: Floats,
    X_labeled: Floats,
    y_labeled: Ints,
    dim: int = 80,
    lam: float = 1.0,
    scaling: str = "unit",
    rounds: int = 10,
) -> tuple[Floats, Ints]:
    """The embedding of the source, labeled and unlabeled rows, and the labels of the last."""
    rows = block_diag(X_source, np.vstack([X_labeled, X_unlabeled]))
    F, y = normalize(rows), np.r_[y_source, y_labeled]

    def classify(Z: Floats) -> Ints:
        return SVC(kernel="linear").fit(Z[: len(y)], y).predict(Z[len(y) :])

    labels = np.full(len(X_unlabeled), -1)
    for _ in range(rounds):
        M = mmd_matrix(y_source, np.r_[y_labeled, labels], 1, 1)
        A = mmd_directions(F, M, lam, dim, scaling)
        labels = classify(normalize(F @ A))
    return rows @ A, classify(rows @ A)

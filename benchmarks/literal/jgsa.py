"""JGSA as its program has it: a dense eigenproblem of twice the features' size in each round."""

import numpy as np
from scipy.linalg import block_diag, eigh
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import normalize

from benchmarks.literal.jda import mmd_matrix
from hdarepro.arrays import Floats, Ints


def scatter(X: Floats) -> Floats:
    return X.T @ (np.eye(len(X)) - 1 / len(X)) @ X


def jgsa(
    X_source: Floats,
    y_source: Ints,
    X_target: Floats,
    dim: int = 30,
    beta: float = 0.1,
    lam: float = 1.0,
    mu: float = 1.0,
    scaling: str = "unit",
    rounds: int = 10,
) -> tuple[Floats, Ints]:
    """The embedding of all rows, source first, and the target's labels."""
    Xs, Xt, classes = normalize(X_source), normalize(X_target), np.unique(y_source)
    F, K, identity = block_diag(Xs, Xt), len(classes), np.eye(Xs.shape[1])
    within = sum(scatter(Xs[y_source == label]) for label in classes)
    numerator = block_diag(beta * (scatter(Xs) - within), mu * scatter(Xt))
    N = np.block(
        [
            [beta * within + lam * identity, -lam * identity],
            [-lam * identity, (lam + mu) * identity],
        ]
    )
    labels = y_source[pairwise_distances_argmin(Xt, Xs)]
    for _ in range(rounds):
        M = mmd_matrix(y_source, labels, K, 1) / (K * (1 / len(Xs) + 1 / len(Xt)))
        W = eigh(numerator, N + F.T @ M @ F, subset_by_index=(len(N) - dim, len(N) - 1))[1][:, ::-1]
        Z = F @ (W / np.linalg.norm(W, axis=0) if scaling == "unit" else W)
        labels = y_source[pairwise_distances_argmin(Z[len(Xs) :], Z[: len(Xs)])]
    return Z, labels

"""JCSL's Algorithm 1 line by line: one class and one candidate at a time, with V in full."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.jcsl import starting_basis
from hdarepro.methods.jcsl.sgd import draw_batches
from hdarepro.numerics.subspaces import principal_directions


def algorithm_1(
    X: Floats,
    y: Floats,
    S: Floats,
    T: Floats,
    batches: Ints,
    alpha: float,
    beta: float,
    eta: float = 0.1,
    averaged: bool = False,
) -> tuple[Floats, Floats]:
    """V and w for labels ±1: the last iterates, or the mean of their second half."""
    V, w = S, np.zeros(T.shape[1])  # Line 1
    V_sum, w_sum, count = np.zeros_like(V), np.zeros_like(w), 0
    for k, batch in enumerate(batches, start=1):  # Lines 2 and 3
        violators = batch[y[batch] * (X[batch] @ (V @ w)) < 1]
        g = y[violators] @ X[violators]
        dG_dV = 2 * alpha * (V - T) - beta * np.outer(g, w)  # Line 4
        dG_dw = 2 * w - beta * (g @ V)
        w = w - eta * dG_dw  # Line 5
        V = V - eta * dG_dV  # Line 6
        if averaged and k > len(batches) // 2:
            V_sum, w_sum, count = V_sum + V, w_sum + w, count + 1
    return (V_sum / count, w_sum / count) if averaged else (V, w)


def jcsl_grid(
    X_source: Floats,
    y_source: Ints,
    X_target: Floats,
    candidates: Iterable[Mapping[str, Any]],
    averaged: bool = False,
    seed: int = 0,
) -> list[Floats]:
    """For each candidate's dim, alpha and beta: w, in one row for each class.

    The bases and the batches are the library's, found once, so only the descent is compared.
    """
    batches = draw_batches(len(X_source), steps=100, batch_size=10, seed=seed)
    source, target = (principal_directions(X, X.shape[1]) for X in (X_source, X_target))
    signs = [np.where(y_source == label, 1.0, -1.0) for label in np.unique(y_source)]
    weights = []
    for candidate in candidates:
        T = target[:, : candidate["dim"]].copy()
        settings = starting_basis(source, T), T, batches, candidate["alpha"], candidate["beta"]
        with np.errstate(over="ignore", invalid="ignore"):  # Large steps diverge.
            runs = [algorithm_1(X_source, y, *settings, averaged=averaged) for y in signs]
        weights.append(np.array([w for _, w in runs]))
    return weights

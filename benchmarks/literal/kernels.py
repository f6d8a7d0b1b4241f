"""The innermost Numba kernels as NumPy and SciPy would have them, with the same arguments."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import cho_solve, cholesky

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.cdls import landmark_qp
from hdarepro.methods.jcsl import dual_svm, released
from hdarepro.methods.shfa import simplex_qp, working_set
from hdarepro.numerics import svm

STAND_INS: dict[Callable[..., Any], Callable[..., Any]] = {}


def instead_of(kernel: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return lambda function: STAND_INS.setdefault(kernel.py_func, function)


@instead_of(simplex_qp._pivot)
def pivot(
    A: Floats, b: Floats, x: Floats, free: Ints, size: int, L: Floats, factored: int, tol: float
) -> tuple[int, bool]:
    """Only the bold steps, which drop every negative variable at once."""
    for _ in range(len(x)):
        rows = free[:size]
        if factored < size:
            L[:size, :size] = cholesky(A[np.ix_(rows, rows)], lower=True, check_finite=False)
        x[:] = 0
        if size:  # SciPy before 1.14 refuses an empty system
            x[rows] = np.maximum(cho_solve((L[:size, :size], True), b[rows], check_finite=False), 0)
        kept = rows[x[rows] > 0]
        if len(kept) == size:
            kept = np.r_[kept, np.flatnonzero((x == 0) & (A @ x < b - tol))]
            if len(kept) == size:
                return size, True
        size, factored = len(kept), 0
        free[:size] = kept
    return size, False


@instead_of(simplex_qp._violation)
def violation(u: Floats, gradient: Floats) -> float:
    return float(np.where(u > 0, np.abs(gradient), -gradient).max(initial=0))


@instead_of(working_set._add_scaled)
def add_scaled(total: Floats, A: Floats, scale: float, ridge: float) -> None:
    total += scale * A
    total.flat[:: len(A) + 1] += ridge


@instead_of(working_set._kernel_product)
def kernel_product(
    u: Floats, d: Floats, y_sum: Floats, K: Floats, rows: Ints, blocks: Floats
) -> Floats:
    rows, blocks = rows[: len(d)], blocks[: len(d)]
    images = 4 * d[:, None] * np.einsum("mij,mj->mi", blocks, u[rows])
    Ku, K_marked = np.array([u, (y_sum + d.sum()) * u]) @ K
    return np.bincount(rows.ravel(), images.ravel(), len(u)) - y_sum * Ku - K_marked


@instead_of(working_set._product)
def product(K: Floats, u: Floats) -> Floats:
    return K @ u


@instead_of(working_set._block_forms)
def block_forms(u: Floats, rows: Ints, blocks: Floats) -> Floats:
    return np.sum(u[rows] * np.einsum("mij,mj->mi", blocks[: len(rows)], u[rows]), axis=1)


@instead_of(landmark_qp._descend)
def descend(
    U: Floats,
    f: Floats,
    coupling: Floats,
    edges: Ints,
    pulls: Floats,
    w: Floats,
    slope: float,
    max_steps: int,
) -> bool:
    for _ in range(max_steps):
        moved = False
        for group, rows in enumerate(map(slice, edges[:-1], edges[1:])):
            gradient, weights = U[rows] @ pulls[group] + f[rows], w[rows]
            up = np.where(weights < 1, gradient, np.inf).argmin()
            down = np.where(weights > 0, gradient, -np.inf).argmax()
            if (gap := gradient[down] - gradient[up]) > slope:
                difference = U[rows][up] - U[rows][down]
                curvature = coupling[group, group] * (difference @ difference)
                step = min(1 - weights[up], weights[down])
                if gap < step * curvature:
                    step = gap / curvature
                weights[up], weights[down], moved = weights[up] + step, weights[down] - step, True
                pulls += np.outer(step * coupling[group], difference)
        if not moved:
            return True
    return False


@instead_of(dual_svm._move)
def move(gram: Floats, c: Floats, scores: Floats, i: int, value: float) -> None:
    if value != c[i]:
        scores += (value - c[i]) * gram[i]
        c[i] = value


@instead_of(dual_svm._solve_with_ridge)
def solve_with_ridge(A: Floats, ridge: float, b: Floats) -> Floats:
    return np.linalg.solve(A + ridge * np.eye(len(b)), b)


@instead_of(released._score)
def score(XT: Floats, E: Floats, w: Floats, i: int) -> float:
    return float((XT[i] + E[i]) @ w)


@instead_of(svm._votes)
def votes(
    kernel: Floats, starts: Ints, dual: Floats, intercepts: Floats, sum_margins: bool
) -> tuple[Ints, Floats]:
    """A class at a time, against all later ones."""
    pulls = np.array([dual[:, own] @ kernel[own] for own in map(slice, starts, starts[1:])])
    counts, margins = np.zeros(pulls[:, 0].shape, int), np.zeros(pulls[:, 0].shape)
    for first, own in enumerate(np.split(intercepts, np.cumsum(range(len(pulls) - 1, 1, -1)))):
        scores = pulls[first, first:] + pulls[first + 1 :, first] + own[:, None]
        counts[first] += np.sum(scores > 0, axis=0)
        counts[first + 1 :] += scores <= 0
        if sum_margins:
            margins[first] += scores.sum(axis=0)
            margins[first + 1 :] -= scores
    return counts, margins

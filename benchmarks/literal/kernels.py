"""Numba kernels as NumPy and SciPy would have them, with the same arguments."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from hdarepro.arrays import Floats, Ints
from hdarepro.methods import stn
from hdarepro.methods.cdls import landmark_qp
from hdarepro.methods.jcsl import exact, released, row_products
from hdarepro.methods.shfa import kernel_weights
from hdarepro.methods.shfa.working_set import Combination
from hdarepro.numerics import svm

STAND_INS: dict[Callable[..., Any], Callable[..., Any]] = {}


def instead_of(kernel: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return lambda function: STAND_INS.setdefault(kernel.py_func, function)


@instead_of(kernel_weights.learn_weights)
def learn_weights(
    Q: Combination, p: float, tol: float, last_path: Floats, path: Floats, qp_tol: float, limit: int
) -> tuple[int, bool, bool]:
    d, k, rho = Q.head.d, len(Q.known), 0.0
    for step, a in enumerate(path):
        a[:] = path[step - 1] if step else last_path[0]
        if 0 < step < len(last_path):
            a += last_path[step] - last_path[step - 1]
        a[:], images = _simplex_qp(Q, np.maximum(a, 0), qp_tol, limit)
        previous, rho = rho, 1 / a.sum()
        if len(d) == 1 or abs(rho - previous) <= tol * rho:
            return step + 1, True, True
        x, u = a[:k], a[k:]
        pull = x[k - len(Q.cross) :] @ Q.cross + Q.known @ x
        forms = x @ Q.head.A @ x + (2 * Q.Y * pull + images) @ u + (Q.head.W @ x + Q.W @ u) ** 2
        d[:] = (d * np.sqrt(forms)) ** (2 / (p + 1))
        d /= np.linalg.norm(d, p)
    return len(path), False, True


def _simplex_qp(Q: Combination, a: Floats, tol: float, limit: int) -> tuple[Floats, Floats]:
    """The minimiser, and each (K ∘ y_m y_mᵀ)u at it. No step is halved."""
    (A, W_head, d, ridge), k = Q.head, len(Q.known)
    x, u = a[:k], a[k:]
    K = Q.K.rest[: len(u), : len(u)].astype(float) + Q.K.mean
    head = d.sum() * A + (W_head.T * d) @ W_head + ridge * np.eye(k)
    coupling = np.outer(Q.known, d @ Q.Y) + (W_head.T * d) @ Q.W
    coupling[k - len(Q.cross) :] += Q.cross * (d @ Q.Y)
    last_u, last_gradient, length = u, np.zeros(len(u)), 1 / Q.ridge
    for _ in range(limit):
        x = _bold_pivots(head, 1 - coupling @ u, x, tol)
        images = Q.Y * ((Q.Y * u) @ K)
        gradient = x @ coupling + d @ images + (d * (Q.W @ u)) @ Q.W + Q.ridge * u - 1
        if np.where(u > 0, np.abs(gradient), -gradient).max(initial=0) <= tol:
            break
        if (curvature := (u - last_u) @ (gradient - last_gradient)) > 0:
            length = float((u - last_u) @ (u - last_u) / curvature)
        last_u, last_gradient, u = u, gradient, np.maximum(u - length * gradient, 0)
    return np.concatenate([x, u]), images


def _bold_pivots(A: Floats, b: Floats, start: Floats, tol: float) -> Floats:
    """The active-set steps that drop every negative variable at once."""
    free = start > 0
    for _ in range(10 * len(b)):
        x = np.zeros(len(b))
        if free.any():  # SciPy before 1.14 refuses an empty system
            factor = cho_factor(A[free][:, free], check_finite=False)
            x[free] = cho_solve(factor, b[free], check_finite=False)
        if (x < 0).any():
            free = x > 0
        elif (wanted := ~free & (A @ x < b - tol)).any():
            free |= wanted
        else:
            break
    return x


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


@instead_of(row_products.dot_rows)
def dot_rows(M: Floats, rows: Ints, count: int, width: int, x: Floats, out: Floats) -> None:
    out[:count] = M[rows[:count], :width] @ x[:width]


@instead_of(row_products.sum_rows)
def sum_rows(M: Floats, rows: Ints, count: int, width: int, x: Floats, out: Floats) -> None:
    out[:width] = x[:count] @ M[rows[:count], :width]


@instead_of(exact._move)
def move(gram: Floats, c: Floats, scores: Floats, i: int, value: float) -> None:
    if value != c[i]:
        scores += (value - c[i]) * gram[i]
        c[i] = value


@instead_of(exact._solve_with_ridge)
def solve_with_ridge(A: Floats, ridge: float, b: Floats) -> Floats:
    return np.linalg.solve(A + ridge * np.eye(len(b)), b)


@instead_of(released._score)
def score(XT: Floats, E: Floats, w: Floats, i: int) -> float:
    return float((XT[i] + E[i]) @ w)


@instead_of(stn._update)
def update(
    w: Floats, slope: Floats, mean: Floats, mean_square: Floats, tau: float, rate: float
) -> bool:
    """A part at a time, which stays in the processor's cache."""
    for start in range(0, len(w), 2**15):
        part = slice(start, start + 2**15)
        g = slope[part] + tau * w[part]
        mean[part] += 0.1 * (g - mean[part])
        mean_square[part] += 0.001 * (g * g - mean_square[part])
        w[part] -= rate * mean[part] / (np.sqrt(mean_square[part]) + 1e-8)
    return True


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

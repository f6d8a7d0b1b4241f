"""CDLS with its energy written out class by class, and the map solved at the source's width.

The landmark QP is indefinite, so another solver could stop at another point. This one takes the
library's steps, compiled too, but scans every row of H written out.
"""

from itertools import combinations

import numpy as np
from numba import njit
from scipy.linalg import cho_factor, cho_solve
from sklearn.svm import NuSVC

from hdarepro.arrays import Floats, Ints, Labels


def cdls(
    X_source: Floats,
    y_source: Labels,
    X_unlabeled: Floats,
    X_labeled: Floats,
    y_labeled: Labels,
    *,
    dim: int = 100,
    delta: float = 0.5,
    rounds: int = 5,
    cross_class_cost: bool = True,
) -> tuple[list[Labels], Floats, Floats]:
    """The unlabeled rows' labels after each round, the last map A and the last weights.

    `dim` must not be above the rank of the centred target rows.
    """
    X, X_target = X_source, np.vstack([X_labeled, X_unlabeled])
    directions = np.linalg.svd(X_target - X_target.mean(axis=0), full_matrices=False).Vh[:dim]
    Z = X_target @ directions.T
    role = np.repeat([0, 1, 2], [len(X), len(X_labeled), len(X_unlabeled)])
    S, L, U = (role == part for part in range(3))
    classes, codes = np.unique(np.r_[y_source, y_labeled], return_inverse=True)
    y, w = np.r_[codes, np.full(len(X_unlabeled), -1)], np.ones(len(role))

    stages = []
    for round_ in range(1, rounds + 1):
        inner, norms = _coefficients(w, y, role, cross_class_cost=False)
        energy = inner * np.outer(w, w) + np.diag(w * (norms @ w))
        system = X.T @ (energy[np.ix_(S, S)] @ X)
        system[np.diag_indices(len(system))] += 0.5
        factor = cho_factor(system.T, overwrite_a=True, check_finite=False)
        A = cho_solve(factor, X.T @ (-energy[np.ix_(S, ~S)] @ Z), check_finite=False)
        rows = np.vstack([X @ A, Z])

        train, weights = ~U & (w > 0), np.where(S, w * L.sum() / S.sum(), 1)
        machine = NuSVC(nu=0.5, kernel="linear").fit(rows[train], y[train], weights[train])
        y[U] = machine.predict(rows[U])
        stages.append(classes[y[U]])
        if round_ == rounds:
            break

        inner, norms = _coefficients(np.where(L, 1, delta), y, role, cross_class_cost)
        gram = rows @ rows.T
        norms *= np.diag(gram)[:, None]
        H = 2 * inner * gram + norms + norms.T
        f = H[np.ix_(~L, L)].sum(axis=1)
        w[~L] = landmark_weights(H[np.ix_(~L, ~L)], f, (2 * y + S)[~L], delta)
    return stages, A, w


@njit
def landmark_weights(H: Floats, f: Floats, groups: Ints, share: float) -> Floats:
    """Move weight within each group in turn, from its dearest member to its cheapest."""
    w = np.full(len(f), share)
    gradient = H @ w + f
    slope, moved = 1e-8 * np.abs(gradient).max(), True
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    while moved:
        moved = False
        for rows in members:
            rising, falling = rows[w[rows] < 1], rows[w[rows] > 0]
            if not len(rising):
                continue
            up, down = rising[gradient[rising].argmin()], falling[gradient[falling].argmax()]
            gap, curvature = gradient[down] - gradient[up], H[up, up] + H[down, down]
            curvature -= 2 * H[up, down]
            if gap > slope:
                step = min(1 - w[up], w[down])
                if gap < step * curvature:
                    step = gap / curvature
                w[up], w[down], moved = min(w[up] + step, 1.0), w[down] - step, True
                for i in range(len(w)):
                    gradient[i] += step * (H[up, i] - H[down, i])
    return w


def _coefficients(w: Floats, y: Ints, role: Ints, cross_class_cost: bool) -> tuple[Floats, Floats]:
    """E = Σ_ij w_i w_j (inner_ij u_i · u_j + norms_ij ‖u_i‖²), its denominators taken at `w`."""
    n, source = len(w), role == 0
    inner, norms = np.zeros((n, n)), np.zeros((n, n))
    members = [y == label for label in range(y.max() + 1)]
    for rows in [np.ones(n, bool), *members]:
        left, right = w[rows & source].sum(), w[rows & ~source].sum()
        if left and right:
            difference = np.where(source[rows], 1 / left, -1 / right)
            inner[np.ix_(rows, rows)] += np.outer(difference, difference)
    for rows in members:
        totals = [w[rows & (role == part)].sum() for part in range(3)]
        if pairs := sum(a * b for a, b in combinations(totals, 2)):
            for part in range(3):
                own, others = rows & (role == part), role != part
                inner[np.ix_(own, others & rows)] -= 1 / pairs
                norms[np.ix_(own, others if cross_class_cost else others & rows)] += 1 / pairs
    return inner, norms

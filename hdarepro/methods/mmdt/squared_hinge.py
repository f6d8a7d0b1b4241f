"""The step of MMDT that finds its classifiers.

    minimise  ½‖w‖² + Σᵢ cᵢ max(1 − yᵢ xᵢᵀw, 0)²  over w

This is LIBLINEAR's problem. Its solvers crawl on z-scored wide rows, where Newton's method ends in
a few steps: for a fixed set of rows inside the margin, the problem is ridge regression.
"""

import warnings

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from sklearn.exceptions import ConvergenceWarning

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.rowspace import RowSpace
from hdarepro.numerics.subspaces import EPSILON

MAX_NEWTON_STEPS = 500
BISECTIONS = 30
SETTLED = 1e-14  # The squared length of a step, against that of w.


def one_vs_rest(X: Floats, y: Ints, costs: Floats) -> Floats:
    """Classes x features, with a cost cᵢ for each row."""
    span = RowSpace(X)
    signs = (np.where(y == label, 1.0, -1.0) for label in np.unique(y))
    weights = [_newton(span.coordinates * each[:, None], costs) for each in signs]
    return span.lift(np.column_stack(weights)).T


def _newton(signed_rows: Floats, costs: Floats) -> Floats:
    w = np.zeros(signed_rows.shape[1])
    for _ in range(MAX_NEWTON_STEPS):
        shortfalls = 1 - signed_rows @ w
        inside = shortfalls > 0
        step = _ridge(signed_rows[inside], 2 * costs[inside]) - w if inside.any() else -w
        gains = signed_rows @ step

        # The objective is convex along the step: bisect for the point where its slope is 0.
        short, long = 0.0, 1.0
        for _ in range(BISECTIONS):
            length = (short + long) / 2
            hinges = np.maximum(shortfalls - length * gains, 0)
            if (w + length * step) @ step < 2 * (costs * hinges) @ gains:
                short = length
            else:
                long = length
        w = w + long * step
        if step @ step <= SETTLED * (w @ w) or short == 0:
            return w
    message = f"MMDT's SVM did not converge in {MAX_NEWTON_STEPS} steps; scale the features"
    warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return w


def _ridge(rows: Floats, weights: Floats) -> Floats:
    """The w that minimises ‖w‖² + Σᵢ weightᵢ (1 − rowᵢᵀw)², by the smaller of its two systems."""
    roots = np.sqrt(weights)
    A = rows * roots[:, None]
    wide = len(A) < A.shape[1]
    gram = A @ A.T if wide else A.T @ A
    # On very long rows, rounding would otherwise outweigh the ridge.
    gram[np.diag_indices_from(gram)] += 1 + 8 * EPSILON * np.trace(gram)
    factor = cho_factor(gram, check_finite=False)
    return A.T @ cho_solve(factor, roots) if wide else cho_solve(factor, roots @ A)

"""Softmax regression on rows [x, z], where the few features z may dwarf x: Newton's method.

The objective is that of `softmax`. In DCA's (20), z = Pᵀx can be 10⁴ times as long as x, and L-BFGS
then needs thousands of steps. Here each Newton equation is solved by conjugate gradients, with the
exact Hessian of z's weights as the preconditioner, so that the scale of z does not matter.
"""

import warnings

import numpy as np
from scipy.linalg import cho_factor, cho_solve, svd
from sklearn.exceptions import ConvergenceWarning

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.softmax import RELATIVE_DECREASE, cross_entropy, fit_softmax

BLOCK_ROWS = 320  # Few enough to stay in the processor's cache.

MAX_NEWTON_STEPS = 1000
MAX_CG_STEPS = 200
MAX_TRIAL_LENGTHS = 50
MAX_FACTORED = 2000  # Weights of z. With more, factoring their Hessian costs more than it saves.
LEFT_OVER = 0.1  # The share of its residual, or slope, that an inner search may leave.
NEGLIGIBLE = 1e-3  # A row's curvature, against the penalty's 1.
SAMPLE_ROWS = 2000  # About as many as the preconditioner reads.


def row_blocks(n_rows: int) -> list[slice]:
    return [slice(start, start + BLOCK_ROWS) for start in range(0, n_rows, BLOCK_ROWS)]


def fit_with_projection(
    X: Floats, P: Floats, y: Ints, C: float, start: Floats
) -> tuple[Floats, float]:
    """The optimal classes x features weights on the rows [x, Pᵀx], and the objective.

    Pᵀx repeats part of x, and the repeat leaves directions so flat that they slow the solver. With
    P = UΣVᵀ, the rows [x − UUᵀx, (I + Σ²)^½ Uᵀx] have the same inner products without it.
    """
    U, sigma, Vt = svd(P, full_matrices=False)
    width, stretch = len(P), np.hypot(1, sigma)
    rows = np.empty((len(X), width + len(sigma)))
    for block in row_blocks(len(X)):
        along = X[block] @ U
        rows[block, :width] = X[block] - along @ U.T
        rows[block, width:] = along * stretch

    w_x, w_z = np.split(start, [width], axis=1)
    start = np.hstack([w_x - w_x @ U @ U.T, (w_x @ U + w_z @ Vt.T * sigma) / stretch])
    w, objective = fit_augmented_softmax(rows, len(sigma), y, C, start)

    across, within = w[:, :width], w[:, width:] / stretch
    across = across - across @ U @ U.T
    return np.hstack([across + within @ U.T, within * sigma @ Vt]), objective


def fit_augmented_softmax(
    X: Floats, z_width: int, y: Ints, C: float, start: Floats
) -> tuple[Floats, float]:
    """The optimal classes x features weights, and the objective. z is X's last columns."""
    if len(start) * z_width > MAX_FACTORED:
        return fit_softmax(X, y, C, start)
    squared_norms = np.einsum("ij,ij->i", X, X)
    x_mean_squares = np.einsum("ij,ij->i", X[:, :-z_width], X[:, :-z_width]) / X.shape[1]
    X_single = X.astype(np.float32)  # Enough for a direction; the gradient decides where it ends.
    point = Point(start, start @ X.T, y, C)
    for _ in range(MAX_NEWTON_STEPS):
        gradient, shares = C * point.slope @ X + point.w, point.shares()
        curvatures = C * (1 - np.sum(shares**2, axis=0))
        # Rows that are classified beyond doubt, often most, count in the gradient only.
        curved = curvatures * squared_norms > NEGLIGIBLE
        rows = slice(None) if curved.all() else curved
        x_diagonal = 1 + _dot(curvatures, x_mean_squares) / len(start)
        step = Hessian(X_single[rows], z_width, shares[:, rows], C, x_diagonal).solve(-gradient)
        promised, before = -_dot(gradient, step), point
        point = _line_search(point, step, step @ X.T, promised)
        if promised <= RELATIVE_DECREASE * point.value or point is before:
            break
    else:
        message = f"softmax did not converge in {MAX_NEWTON_STEPS} steps; scale the features"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return point.w, point.value


class Point:
    """Weights, their scores, the objective, and the loss's `slope` in the scores."""

    def __init__(self, w: Floats, scores: Floats, y: Ints, C: float) -> None:
        self.w, self.scores, self.y, self.C = w, scores, y, C
        loss, self.slope = cross_entropy(scores, y)
        self.value = C * loss + 0.5 * _dot(w, w)

    def shares(self) -> Floats:
        """Each row's class probabilities p; classes x rows."""
        return self.slope + (np.arange(len(self.w))[:, None] == self.y)


class Hessian:
    """I + C Σᵢ (diag pᵢ − pᵢpᵢᵀ) ⊗ xᵢxᵢᵀ, of which only the block of z's weights is formed.

    For x's weights, the preconditioner has only the mean of the diagonal, `x_diagonal`.
    """

    def __init__(
        self, X: Floats, z_width: int, shares: Floats, C: float, x_diagonal: float
    ) -> None:
        self.X, self.z_width, self.shares, self.C = X, z_width, shares, C
        self.x_diagonal = x_diagonal
        size = len(shares) * z_width
        block, within_class = np.zeros((size, size)), np.zeros((size, z_width))
        stride = max(1, len(X) // SAMPLE_ROWS)
        Z_sample, shares_sample = np.sqrt(stride) * X[::stride, -z_width:], shares[:, ::stride]
        for rows in row_blocks(len(Z_sample)):
            Z = Z_sample[rows].astype(float)
            weighted = shares_sample[:, None, rows] * np.ascontiguousarray(Z.T)
            weighted = weighted.reshape(size, -1)
            block -= weighted @ weighted.T
            within_class += weighted @ Z
        for start in range(0, size, z_width):
            own = slice(start, start + z_width)
            block[own, own] += within_class[own]
        # The two sums nearly cancel, and their round-off must not make the block indefinite.
        round_off = 1e-12 * np.abs(within_class).max()
        block[np.diag_indices(size)] += 1 / C + round_off
        self._factor = cho_factor(C * block, overwrite_a=True, check_finite=False)

    def times(self, v: Floats) -> Floats:
        product, columns = v.copy(), np.ascontiguousarray(v.T, self.X.dtype)
        for rows in row_blocks(len(self.X)):
            X, shares = self.X[rows], self.shares[:, rows]
            moved = shares * (X @ columns).T
            moved -= shares * moved.sum(axis=0)
            product += self.C * (moved.astype(X.dtype) @ X)
        return product

    def solve(self, right_side: Floats) -> Floats:
        """Preconditioned conjugate gradients, from zero."""
        solution, residual = np.zeros_like(right_side), right_side.copy()
        direction = self._precondition(residual)
        size = first_size = _dot(residual, direction)
        for _ in range(MAX_CG_STEPS):
            if size <= LEFT_OVER**2 * first_size:
                break
            product = self.times(direction)
            length = size / _dot(direction, product)
            solution += length * direction
            residual -= length * product
            preconditioned = self._precondition(residual)
            size, last_size = _dot(residual, preconditioned), size
            direction = preconditioned + size / last_size * direction
        return solution

    def _precondition(self, residual: Floats) -> Floats:
        in_x, in_z = np.split(residual, [-self.z_width], axis=1)
        solved = cho_solve(self._factor, in_z.ravel(), check_finite=False)
        return np.hstack([in_x / self.x_diagonal, solved.reshape(in_z.shape)])


def _line_search(start: Point, step: Floats, score_step: Floats, promised: float) -> Point:
    """Bisect for a point near the minimum along `step`, whose slope at `start` is −`promised`.

    The Hessian does not see a saturated row coming, so the best length can be far below 1.
    """
    best, short, long, length = start, 0.0, np.inf, 1.0
    for _ in range(MAX_TRIAL_LENGTHS):
        point = Point(start.w + length * step, start.scores + length * score_step, start.y, start.C)
        slope = start.C * _dot(point.slope, score_step) + _dot(point.w, step)
        if point.value < best.value:
            best = point
        unseen = length * promised <= np.finfo(float).eps * start.value
        if unseen or (abs(slope) <= LEFT_OVER * promised and best is not start):
            break
        short, long = (length, long) if slope < 0 else (short, length)
        length = 2 * length if long == np.inf else (short + long) / 2
    return best


def _dot(A: Floats, B: Floats) -> float:
    return float(np.vdot(A, B))

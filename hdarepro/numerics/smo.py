"""A two-class SVM by LIBSVM's steps, for what LIBSVM cannot take: a start, or a factored kernel.

    maximise  aᵀy − ½ aᵀKa  over a = α ∘ y,  subject to 0 ≤ α ≤ C and Σa = 0

The machine's value at training row j is Σᵢ aᵢ K[i, j] + b.
"""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from hdarepro.arrays import Floats
from hdarepro.numerics.compiled import compiled

MAX_STEPS = 200_000
TOLERANCE = 1e-3  # LIBSVM's

NO_MATRIX = np.empty((0, 0))


class Kernel(NamedTuple):
    """K = left rightᵀ, plus `matrix` if there is one. Only a row of K at a time is formed."""

    left: Floats
    right: Floats
    matrix: Floats = NO_MATRIX


def solve_svm(kernel: Kernel, y: Floats, C: float, start: Floats) -> tuple[Floats, float]:
    """a and b for labels y of ±1, from any `start` that meets the constraints."""
    left, right, matrix = map(np.ascontiguousarray, kernel)
    a = start.copy()
    diagonal, residuals = np.einsum("ij,ij->i", left, right), y - right @ (a @ left)
    if matrix.size:
        diagonal += matrix.diagonal()
        residuals -= a @ matrix
    lower, upper = np.minimum(C * y, 0), np.maximum(C * y, 0)
    if not _ascend(left, right, matrix, diagonal, lower, upper, a, residuals, MAX_STEPS):
        message = f"the SVM did not converge in {MAX_STEPS} steps; lower C or scale the features"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return a, float(residuals[a < upper].max() + residuals[a > lower].min()) / 2


@compiled()
def _ascend(
    left: Floats,
    right: Floats,
    matrix: Floats,
    diagonal: Floats,
    lower: Floats,
    upper: Floats,
    a: Floats,
    residuals: Floats,
    max_steps: int,
) -> bool:
    """Move weight from a row j to a row i, updating `a` and `residuals`, until no pair gains.

    i has the largest residual among the rows that can rise, and j gives the largest gain with it.
    """
    for _ in range(max_steps):
        i, highest, lowest = 0, -np.inf, np.inf
        for k in range(len(a)):
            if a[k] < upper[k] and residuals[k] > highest:
                i, highest = k, residuals[k]
            if a[k] > lower[k]:
                lowest = min(lowest, residuals[k])
        if highest - lowest < TOLERANCE:
            return True

        row_i = _row(left, right, matrix, i)
        j, gain, step = 0, 0.0, 0.0
        for k in range(len(a)):
            gap = highest - residuals[k]
            if a[k] > lower[k] and gap > 0:
                best_step = gap / max(diagonal[i] + diagonal[k] - 2 * row_i[k], 1e-12)
                if gap * best_step > gain:
                    j, gain, step = k, gap * best_step, best_step

        step = min(step, upper[i] - a[i], a[j] - lower[j])
        a[i], a[j] = min(a[i] + step, upper[i]), max(a[j] - step, lower[j])
        residuals -= step * (row_i - _row(left, right, matrix, j))
    return False


@compiled()
def _row(left: Floats, right: Floats, matrix: Floats, i: int) -> Floats:
    row = right @ left[i]
    if matrix.size:
        row += matrix[i]
    return row

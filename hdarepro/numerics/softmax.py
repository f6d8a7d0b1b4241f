"""Softmax regression without a bias: minimise C Σᵢ cross-entropy(xᵢᵀW, yᵢ) + ½‖W‖²."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning

from hdarepro.arrays import Floats, Ints

Objective = Callable[[Floats], tuple[float, Floats]]

MAX_STEPS = 5000
RELATIVE_DECREASE = 1e-9


def cross_entropy(scores: Floats, y: Ints) -> tuple[float, Floats]:
    """The summed loss, and its gradient in the scores. Both matrices are classes x rows."""
    rows = np.arange(len(y))
    shifted = scores - scores.max(axis=0)
    shares = np.exp(shifted)
    totals = shares.sum(axis=0)
    shares /= totals
    shares[y, rows] -= 1
    return float(np.log(totals).sum() - shifted[y, rows].sum()), shares


def softmax_objective(X: Floats, y: Ints, C: float) -> Objective:
    """The objective and its gradient, as a function of the flattened classes x features weights."""

    def objective(w: Floats) -> tuple[float, Floats]:
        loss, slope = cross_entropy(w.reshape(-1, X.shape[1]) @ X.T, y)
        return C * loss + 0.5 * float(w @ w), C * (slope @ X).ravel() + w

    return objective


def lbfgs(objective: Objective, start: Floats, max_steps: int) -> tuple[Floats, float, bool]:
    """The last iterate, its value, and whether it was reached before `max_steps`.

    SciPy's gradient test uses the maximum norm, so it would stop at a point that depends on the
    basis. Only the test on the decrease is used.
    """
    options = {"maxiter": max_steps, "ftol": RELATIVE_DECREASE, "gtol": 0.0}
    result = minimize(objective, start.ravel(), jac=True, method="L-BFGS-B", options=options)
    return result.x.reshape(start.shape), float(result.fun), result.status != 1


def fit_softmax(X: Floats, y: Ints, C: float, start: Floats) -> tuple[Floats, float]:
    """The optimal classes x features weights, found from `start`, and the objective there."""
    weights, value, converged = lbfgs(softmax_objective(X, y, C), start, MAX_STEPS)
    if not converged:
        message = f"softmax did not converge in {MAX_STEPS} steps; scale the features"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return weights, value

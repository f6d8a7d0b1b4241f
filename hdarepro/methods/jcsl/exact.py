"""JCSL's objective (3), minimised over w and over V in turn.

For fixed V, it is an SVM without intercept on the rows XV. For fixed w, the loss sees V only
through Vw = Tw + u, and the nearest such V to T is T + uwᵀ/‖w‖². That leaves

    (α/‖w‖²) ‖u‖² + β Σ_i max(0, (1 − y_i x_iᵀTw) − y_i x_iᵀu),

an SVM on the rows X, each with a margin of its own. The result is optimal in w and in V separately;
(3) is not convex, so it need not be the joint minimum.
"""

import numpy as np

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.jcsl.dual_svm import is_unscaled, solve_svm, warn_of_stall
from hdarepro.numerics.compiled import REORDER_SUMS, compiled


class Alternation:
    """The rounds from V = S, for any α and β."""

    def __init__(self, X: Floats, y: Ints, S: Floats, T: Floats, max_iter: int, tol: float) -> None:
        self.X, self.S, self.T, self.max_iter, self.tol = X.copy(), S, T, max_iter, float(tol)
        self.signs = np.where(np.arange(y.max() + 1)[:, None] == y, 1.0, -1.0)
        self.XS, self.XT = X @ S, X @ T
        self.grams = X @ X.T, self.XS @ self.XS.T, self.XT @ self.XT.T
        self._first_steps: dict[tuple[int, float], Floats] = {}

    def weights(self, alpha: float, beta: float) -> tuple[Floats, int, bool]:
        """w for each class, the most rounds that a class took, and False: it cannot diverge."""
        runs = [self._run(code, alpha, beta) for code in range(len(self.signs))]
        return np.array([w for w, _, _ in runs]), max(rounds for _, _, rounds in runs), False

    def bases(self, alpha: float, beta: float) -> list[Floats]:
        """V for each class."""
        runs = (self._run(code, alpha, beta) for code in range(len(self.signs)))
        return [self.T + np.outer(self.X.T @ c, w / (w @ w or 1)) for w, c, _ in runs]

    def _run(self, code: int, alpha: float, beta: float) -> tuple[Floats, Floats, int]:
        y, (gram, gram_S, gram_T) = self.signs[code], self.grams
        unscaled = is_unscaled(gram)
        if (code, beta) not in self._first_steps:  # The first w, on V = S, is the same for every α.
            first = self._first_steps[code, beta] = np.zeros(len(y))
            solve_svm(gram_S, y, np.ones(len(y)), beta / 2, first, self.tol, unscaled)
        c = self._first_steps[code, beta].copy()
        w = self.XS.T @ c
        settings = alpha, beta, self.max_iter, self.tol, unscaled
        last_w, last_c, rounds, stalled = _alternate(gram, gram_T, self.XT, y, w, c, *settings)
        if stalled:
            warn_of_stall()
        return last_w, last_c, rounds


@compiled(fastmath=REORDER_SUMS)
def _alternate(
    gram: Floats,
    gram_T: Floats,
    XT: Floats,
    y: Floats,
    w: Floats,
    dual_w: Floats,
    alpha: float,
    beta: float,
    max_iter: int,
    tol: float,
    unscaled: bool,
) -> tuple[Floats, Floats, int, bool]:
    """From the first w: the last w, the c of its u = Xᵀc, the rounds, and if an SVM stalled."""
    n, u_stalled, w_stalled = len(y), False, False
    dual_u, gram_V = np.zeros(n), np.empty((n, n))
    best, best_w, best_u, cost = np.inf, w, dual_u.copy(), np.inf
    for rounds in range(1, max_iter + 1):
        length = float(w @ w)
        if not length:
            break
        # V for this w. The last round's multipliers are the start; those on the bound follow it.
        XTw = XT @ w
        margins = 1 - y * XTw
        old_cost, cost = cost, beta * length / (2 * alpha)
        dual_u[:] = y * np.where(y * dual_u < old_cost, np.minimum(y * dual_u, cost), cost)
        Xu, u_stalled = solve_svm(gram, y, margins, cost, dual_u, tol, unscaled)
        loss = np.maximum(0, margins - y * Xu).sum()
        value = length + alpha / length * (dual_u @ Xu) + beta * loss  # (3)
        gain = best - value
        if gain > 0:  # The two problems are solved to a tolerance, so the last round may not gain.
            best, best_w, best_u = value, w, dual_u.copy()
        if gain <= tol * value or rounds == max_iter or u_stalled or w_stalled:
            break
        # w for this V. XV = XT + zwᵀ, so its Gram matrix is that of XT plus zpᵀ + pzᵀ.
        z = Xu / length
        p = XTw + Xu / 2
        for i in range(n):
            for j in range(n):
                gram_V[i, j] = gram_T[i, j] + z[i] * p[j] + p[i] * z[j]
        _, w_stalled = solve_svm(gram_V, y, np.ones(n), beta / 2, dual_w, tol, unscaled)
        w = dual_w @ XT + (dual_w @ z) * w
    return best_w, best_u, rounds, u_stalled or w_stalled

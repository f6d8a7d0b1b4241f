"""JCSL's objective (3), minimised over w and over V in turn.

For fixed V, it is an SVM without intercept on the rows XV. For fixed w, the loss sees V only
through Vw = Tw + u, and the nearest such V to T is T + uwᵀ/‖w‖². That leaves

    (α/‖w‖²) ‖u‖² + β Σ_i max(0, (1 − y_i x_iᵀTw) − y_i x_iᵀu),

an SVM on the rows X, each with a margin of its own. The result is optimal in w and in V separately;
(3) is not convex, so it need not be the joint minimum.
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.compiled import REORDER_SUMS, compiled

MAX_SWEEPS, UNSCALED_SWEEPS = 10_000, 1000
UNSCALED = 1e6  # The rows' mean squared length.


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


def is_unscaled(gram: Floats) -> bool:
    """Whether the rows are so long that the solver is likely to stall."""
    return bool(gram.diagonal().mean() > UNSCALED)


def warn_of_stall() -> None:
    warnings.warn(
        "JCSL's SVM stalled and was stopped, so its predictions may be poor; scale the features",
        ConvergenceWarning,
        stacklevel=2,
    )


@compiled(fastmath=REORDER_SUMS)
def solve_svm(
    gram: Floats, y: Floats, margins: Floats, cost: float, c: Floats, tol: float, unscaled: bool
) -> tuple[Floats, bool]:
    """Minimise ½‖v‖² + cost Σ max(0, margin_i − y_i f_iᵀv) over v = Σ c_i f_i; return each f_iᵀv.

    It works on the dual, in which 0 ≤ y_i c_i ≤ cost, starting from c and overwriting it, until the
    duality gap is below `tol` of the objective. Sweeps of coordinate descent find the multipliers
    that lie off their bounds, but settle them slowly; Newton steps do that.

    On `unscaled` rows the gap may never close, so it gives up early. The second result says so.
    """
    n = len(y)
    scores = gram @ c
    # Credit keeps the time in Newton steps, which is cubic, in proportion to the sweeps'. It starts
    # in debt, as the first few sweeps move many multipliers onto their bounds at little cost.
    credit = -150.0 * n * n
    for _ in range(UNSCALED_SWEEPS if unscaled else MAX_SWEEPS):
        credit += 30 * n * n
        while credit > 0:
            n_free, blocked = _newton_step(gram, y, margins, cost, c, scores)
            credit -= n_free**3 / 3 + n * n
            if not blocked:
                break
        for i in range(n):
            shortfall = margins[i] - y[i] * scores[i]
            wanted = y[i] * c[i] + shortfall / gram[i, i] if gram[i, i] > 0 else cost
            _move(gram, c, scores, i, y[i] * min(max(wanted, 0.0), cost))
        if _is_solved(y, margins, cost, c, scores, tol):
            return scores, False
    return scores, unscaled


@compiled(fastmath=REORDER_SUMS)
def _newton_step(
    gram: Floats, y: Floats, margins: Floats, cost: float, c: Floats, scores: Floats
) -> tuple[int, bool]:
    """Put the free multipliers' rows on their margins. Their count, and if a bound cut it short."""
    free = np.flatnonzero((y * c > 0) & (y * c < cost))
    if not len(free):
        return 0, False
    block = np.empty((len(free), len(free)))
    for row, i in enumerate(free):
        for column, j in enumerate(free):
            block[row, column] = gram[i, j]
    ridge = 1e-10 * (np.trace(block) or 1.0)  # Where it is singular, the step runs on to a bound.
    step = _solve_with_ridge(block, ridge, (y * margins - scores)[free])
    length = 1.0
    for row, i in enumerate(free):
        room = cost - y[i] * c[i] if y[i] * step[row] > 0 else y[i] * c[i]
        if room < length * abs(step[row]):
            length = room / abs(step[row])
    for row, i in enumerate(free):
        # The overshoot puts a blocking multiplier exactly on its bound.
        wanted = y[i] * (c[i] + (1 + 1e-12) * length * step[row])
        _move(gram, c, scores, int(i), y[i] * min(max(wanted, 0.0), cost))
    return len(free), length < 1


@compiled(fastmath=REORDER_SUMS)
def _solve_with_ridge(A: Floats, ridge: float, b: Floats) -> Floats:
    """(A + ridge I)⁻¹b for semi-definite A, overwriting both. At these sizes LAPACK is slower.

    A's lower triangle becomes the Cholesky factor, with its diagonal inverted.
    """
    for i in range(len(b)):
        for j in range(i + 1):
            entry = A[i, j]
            for k in range(j):
                entry -= A[i, k] * A[j, k]
            A[i, j] = entry * A[j, j] if j < i else max(entry + ridge, ridge) ** -0.5
        for k in range(i):
            b[i] -= A[i, k] * b[k]
        b[i] *= A[i, i]
    for i in range(len(b) - 1, -1, -1):
        b[i] *= A[i, i]
        for k in range(i):
            b[k] -= A[i, k] * b[i]
    return b


@compiled(fastmath=REORDER_SUMS)
def _move(gram: Floats, c: Floats, scores: Floats, i: int, value: float) -> None:
    """Set c_i, and keep scores = gram @ c."""
    change, c[i] = value - c[i], value
    if change != 0:
        for j in range(len(c)):
            scores[j] += change * gram[i, j]


@compiled(fastmath=REORDER_SUMS)
def _is_solved(
    y: Floats, margins: Floats, cost: float, c: Floats, scores: Floats, tol: float
) -> bool:
    primal = gap = 0.0
    for i in range(len(y)):
        shortfall = margins[i] - y[i] * scores[i]
        # `cost` can be large enough to magnify a shortfall that is only round-off.
        loss = cost * shortfall if shortfall > 1e-12 else 0.0
        primal += c[i] * scores[i] / 2 + loss
        gap += loss - y[i] * c[i] * shortfall
    return gap <= tol * primal

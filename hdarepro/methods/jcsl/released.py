"""The update of the authors' released program, which is not the paper's Algorithm 1.

Each class starts from V₀ and from the w of an SVM on the rows V₀ᵀx. An epoch cuts a new order of
the rows into batches. In a batch, let A be the m rows with y xᵀVw < 1, and j the last of them:

    w ← w − η (2w − (β/m) Σ_A y Vᵀx),        V ← V − η (2α(V − T) + (β/m) y_j x_j wᵀ).

V's step is no gradient of (3): it has one row, and the sign that raises the loss. If m = 0, both
repeat their last step. The run ends after an epoch that leaves

    J = ‖w‖² + β mean hinge + α‖V − T‖

no lower than it was at the very start, so nearly every run takes one epoch or all of them.

V is not formed. A step needs only E = X(V − T), and J needs N = ‖V − T‖² as well.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import pinv

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.jcsl.exact import is_unscaled, solve_svm, warn_of_stall
from hdarepro.numerics.compiled import REORDER_SUMS, compiled

LEAST_GAIN = 1e-6
START_GAP = 1e-8  # The duality gap, as a share of its objective, at which the first SVM is solved.
OVERFLOW = 1e100  # Steps have diverged once ‖w‖² or N would pass this.


class Run(NamedTuple):
    """Where one class ended. V − T is `decay` times V₀ − T, plus a part in the span of the rows."""

    w: Floats
    E: Floats
    decay: float
    epochs: int
    diverged: bool


class ReleasedDescent:
    """The epochs from V = S, for any α and β."""

    def __init__(
        self,
        X: Floats,
        y: Ints,
        S: Floats,
        T: Floats,
        epochs: int,
        batch_size: int,
        step_size: float,
        seed: int,
    ) -> None:
        self.X, self.T, self.shift = X.copy(), T, S - T
        self.epochs, self.batch_size, self.step_size = epochs, batch_size, float(step_size)
        self.seed = seed
        self.signs = np.where(np.arange(y.max() + 1)[:, None] == y, 1.0, -1.0)
        self.gram, self.XS, self.XT, self.X_shift = X @ X.T, X @ S, X @ T, X @ self.shift
        self._starts: dict[float, list[Floats]] = {}

    def weights(self, alpha: float, beta: float) -> tuple[Floats, int, bool]:
        """w for each class, the most epochs that a class took, and whether any diverged."""
        runs = list(self._runs(alpha, beta))
        weights = np.array([run.w for run in runs])
        return weights, max(run.epochs for run in runs), any(run.diverged for run in runs)

    def bases(self, alpha: float, beta: float) -> list[Floats]:
        """V for each class."""
        return [self.basis(run) for run in self._runs(alpha, beta)]

    def basis(self, run: Run) -> Floats:
        """The V at which a run ended."""
        in_span = self._inverse @ (run.E - run.decay * self.X_shift)
        return self.T + run.decay * self.shift + in_span

    def starts(self, beta: float) -> list[Floats]:
        """Each class's w of the least (β/2)(‖w‖² + b²) + mean hinge, on the rows Sᵀx."""
        if beta not in self._starts:
            n, gram = len(self.X), self.XS @ self.XS.T + 1  # The 1 is b's constant feature.
            duals, cost, unscaled = np.zeros_like(self.signs), 1 / (beta * n), is_unscaled(gram)
            for y, dual in zip(self.signs, duals, strict=True):
                _, stalled = solve_svm(gram, y, np.ones(n), cost, dual, START_GAP, unscaled)
                if stalled:
                    warn_of_stall()
            self._starts[beta] = list(duals @ self.XS)
        return self._starts[beta]

    def run(self, code: int, w: Floats, orders: Ints, alpha: float, beta: float) -> Run:
        """One class, from this w, with one row of `orders` for each epoch."""
        N = float(np.vdot(self.shift, self.shift))
        data = self.gram, self.XT, self.signs[code], orders
        settings = self.batch_size, alpha, beta, self.step_size
        return Run(*_epochs(*data, w, self.X_shift.copy(), N, *settings))

    def _runs(self, alpha: float, beta: float) -> Iterator[Run]:
        for code, orders in enumerate(self._orders(alpha, beta)):
            yield self.run(code, self.starts(beta)[code], orders, alpha, beta)

    def _orders(self, alpha: float, beta: float) -> Iterator[Ints]:
        """For each class. As in separate calls of the program, each point of a grid has its own."""
        point = np.array([self.T.shape[1], alpha, beta]).view(np.uint64).tolist()
        rng = np.random.default_rng([self.seed, *point])
        in_order = np.tile(np.arange(len(self.X)), (self.epochs, 1))
        return (rng.permuted(in_order, axis=1) for _ in self.signs)

    @cached_property
    def _inverse(self) -> Floats:
        return pinv(self.X)


@compiled(fastmath=REORDER_SUMS)
def _epochs(
    gram: Floats,
    XT: Floats,
    y: Floats,
    orders: Ints,
    w: Floats,
    E: Floats,
    N: float,
    batch_size: int,
    alpha: float,
    beta: float,
    eta: float,
) -> tuple[Floats, Floats, float, int, bool]:
    """The fields of a `Run`. Overwrites E."""
    n, dim = E.shape
    at_start, shrink, decay = _monitored(XT, E, N, y, w, alpha, beta), 2 * eta * alpha, 1.0
    pull = np.empty(dim)  # Σ_A y Vᵀx

    # The latest step, kept for a batch with m = 0. With Δ the step of V, N gains 2 along + length.
    w_step, E_step, decay_step = np.zeros(dim), np.zeros((n, dim)), 0.0
    along = length = 0.0  # ⟨V − T, Δ⟩ and ‖Δ‖²

    for epoch, order in enumerate(orders):
        for first in range(0, n, batch_size):
            pull[:], m, j = 0, 0, 0
            for i in order[first : first + batch_size]:
                if y[i] * _score(XT, E, w, i) < 1:
                    m, j = m + 1, i
                    for c in range(dim):
                        pull[c] += y[i] * (XT[i, c] + E[i, c])
            if m:  # Δ = −shrink (V − T) − k x_j wᵀ
                k, Ew = eta * beta / m * y[j], E[j] @ w
                along = -shrink * N - k * Ew
                length = shrink**2 * N + 2 * shrink * k * Ew + k**2 * gram[j, j] * (w @ w)
                for i in range(n):
                    for c in range(dim):
                        E_step[i, c] = -shrink * E[i, c] - k * gram[j, i] * w[c]
                w_step[:], decay_step = eta * (beta / m * pull - 2 * w), -shrink * decay

            next_w, N = w + w_step, max(N + 2 * along + length, 0.0)
            if not (next_w @ next_w < OVERFLOW and N < OVERFLOW):
                return w, E, decay, epoch + 1, True
            w, decay, along = next_w, decay + decay_step, along + length
            for i in range(n):
                for c in range(dim):
                    E[i, c] += E_step[i, c]
        if at_start - _monitored(XT, E, N, y, w, alpha, beta) < LEAST_GAIN:
            return w, E, decay, epoch + 1, False
    return w, E, decay, len(orders), False


@compiled(fastmath=REORDER_SUMS)
def _monitored(
    XT: Floats, E: Floats, N: float, y: Floats, w: Floats, alpha: float, beta: float
) -> float:
    """J."""
    hinge = 0.0
    for i in range(len(y)):
        hinge += max(0.0, 1 - y[i] * _score(XT, E, w, i))
    return float(w @ w) + beta * hinge / len(y) + alpha * np.sqrt(N)


@compiled(fastmath=REORDER_SUMS)
def _score(XT: Floats, E: Floats, w: Floats, i: int) -> float:
    """x_iᵀVw."""
    score = 0.0
    for c in range(len(w)):
        score += (XT[i, c] + E[i, c]) * w[c]
    return score

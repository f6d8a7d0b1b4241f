"""JCSL's Algorithm 1, without ever forming V.

Let g_k = Σ y_i x_i over the rows of batch k whose margin is below 1, and ρ = 1 − 2ηα. Lines 4 to 6
then read

    w_(k+1) = (1 − 2η) w_k + ηβ V_kᵀ g_k,         V_(k+1) − T = ρ (V_k − T) + ηβ g_k w_kᵀ,

so that V_k = T + ρᵏ (S − T) + Σ_(j<k) ηβ ρ^(k−1−j) g_j w_jᵀ. A step needs V only through xᵀV for
the rows of its batch, which follows from XT, X(S − T), XXᵀ and the earlier g and w. Its cost does
not depend on the number of features, and those three products serve every class, α and β.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from hdarepro.arrays import Floats, Ints

# G(T, 0) = βn, so every minimiser has ‖w‖² ≤ βn. Steps have diverged once w is this many times
# longer than that, or S − T has grown as many times.
RUNAWAY = 1e6


def draw_batches(n_rows: int, steps: int, batch_size: int, seed: int | None) -> Ints:
    """For each step, `batch_size` different rows; all of them, if there are fewer."""
    rng, size = np.random.default_rng(seed), min(batch_size, n_rows)
    return np.array([rng.choice(n_rows, size, replace=False) for _ in range(steps)])


class Draws(NamedTuple):
    """The source rows that some batch holds, and the batches as indices into them."""

    X: Floats
    y: Ints
    gram: Floats
    batches: Ints
    n_source: int
    n_classes: int

    @classmethod
    def of(cls, X: Floats, y: Ints, batches: Ints) -> "Draws":
        drawn, indices = np.unique(batches, return_inverse=True)
        rows, indices = X[drawn], indices.reshape(batches.shape)
        return cls(rows, y[drawn], rows @ rows.T, indices, len(X), int(y.max()) + 1)


class Descent:
    """The steps from V = S and w = 0, for any α and β."""

    def __init__(
        self, draws: Draws, S: Floats, T: Floats, step_size: float, *, averaged: bool
    ) -> None:
        self.draws, self.S, self.T, self.step_size = draws, S, T, float(step_size)
        self.XT, self.X_shift = draws.X @ T, draws.X @ (S - T)
        steps = len(draws.batches)
        self.first_kept = steps // 2 + 1 if averaged else steps

    def weights(self, alpha: float, beta: float) -> tuple[Floats, int, bool]:
        """w for each class, the most steps that a class took, and whether any diverged."""
        runs = [self._run(code, alpha, beta) for code in range(self.draws.n_classes)]
        weights = np.array([iterates[self._kept(iterates)].mean(axis=0) for iterates, _ in runs])
        steps = [len(iterates) - 1 for iterates, _ in runs]
        return weights, max(steps), min(steps) < len(self.draws.batches)

    def bases(self, alpha: float, beta: float) -> list[Floats]:
        """V for each class, averaged over the same iterates as its w."""
        rho, bases = 1 - 2 * self.step_size * alpha, []
        for code in range(self.draws.n_classes):
            iterates, signs = self._run(code, alpha, beta)
            steps = len(signs)
            kept = np.arange(steps + 1)[self._kept(iterates)]
            ages = kept[:, None] - 1 - np.arange(steps)
            decay = np.where(ages >= 0, rho ** np.maximum(ages, 0), 0).mean(axis=0)
            g = np.einsum("kb,kbf->kf", signs, self.draws.X[self.draws.batches[:steps]])
            updates = self.step_size * beta * (g.T * decay) @ iterates[:-1]
            bases.append(self.T + np.mean(rho**kept) * (self.S - self.T) + updates)
        return bases

    def _kept(self, iterates: Floats) -> slice:
        """The iterates to average: only the last one, of a run that was cut short."""
        return slice(self.first_kept if len(iterates) > len(self.draws.batches) else -1, None)

    def _run(self, code: int, alpha: float, beta: float) -> tuple[Floats, Floats]:
        _, y, gram, batches, n_source, _ = self.draws
        limit = RUNAWAY**2 * beta * n_source
        y = np.where(y == code, 1.0, -1.0)
        return _steps(self.XT, self.X_shift, gram, y, batches, alpha, beta, self.step_size, limit)


@njit(cache=True, fastmath={"reassoc", "contract"})
def _steps(
    XT: Floats,
    X_shift: Floats,
    gram: Floats,
    y: Floats,
    batches: Ints,
    alpha: float,
    beta: float,
    eta: float,
    limit: float,
) -> tuple[Floats, Floats]:
    """The iterates w_0, w_1 …, and each batch row's weight in g (0 or ±1), until ‖w‖² > limit."""
    (n, dim), (steps, batch_size) = XT.shape, batches.shape
    iterates, signs = np.zeros((steps + 1, dim)), np.zeros((steps, batch_size))
    rho, shift_decay = 1 - 2 * eta * alpha, 1.0

    # The rank-one terms of V, one for each earlier step j with g_j ≠ 0.
    n_terms = 0
    step_of = np.empty(steps, np.int64)
    Xg = np.empty((n, steps))  # X g_j
    decay = np.empty(steps)  # ηβ ρ^(k−1−j)
    pull = np.empty(steps)  # decay_j w_jᵀw
    overlap = np.empty(steps)  # g_jᵀg
    Xg_now = np.empty(n)

    for k in range(steps):
        # Line 4: the rows with y xᵀVw < 1.
        violated = False
        for b in range(batch_size):
            i, score = batches[k, b], 0.0
            for c in range(dim):
                score += (XT[i, c] + shift_decay * X_shift[i, c]) * iterates[k, c]
            for j in range(n_terms):
                score += Xg[i, j] * pull[j]
            if y[i] * score < 1:
                signs[k, b], violated = y[i], True

        # Line 5: w ← (1 − 2η) w + ηβ Vᵀg.
        w = iterates[k + 1]
        for c in range(dim):
            w[c] = (1 - 2 * eta) * iterates[k, c]
        if violated:
            overlap[:n_terms] = 0
            Xg_now[:] = 0
            for b in range(batch_size):
                i, sign = batches[k, b], signs[k, b]
                if sign != 0:
                    for c in range(dim):
                        w[c] += eta * beta * sign * (XT[i, c] + shift_decay * X_shift[i, c])
                    for j in range(n_terms):
                        overlap[j] += sign * Xg[i, j]
                    for row in range(n):
                        Xg_now[row] += sign * gram[i, row]
            for j in range(n_terms):
                weight, earlier = eta * beta * decay[j] * overlap[j], step_of[j]
                for c in range(dim):
                    w[c] += weight * iterates[earlier, c]

        # Line 6: V − T ← ρ (V − T) + ηβ g wᵀ, with the w of before line 5.
        shift_decay *= rho
        for j in range(n_terms):
            decay[j] *= rho
            pull[j] *= rho * (1 - 2 * eta)
        if violated:
            step_of[n_terms], decay[n_terms] = k, eta * beta
            for row in range(n):
                Xg[row, n_terms] = Xg_now[row]
            n_terms += 1
            for j in range(n_terms):
                product, earlier = 0.0, step_of[j]
                for c in range(dim):
                    product += iterates[earlier, c] * w[c]
                pull[j] = decay[j] * product

        squared_norm = 0.0
        for c in range(dim):
            squared_norm += w[c] * w[c]
        if not (squared_norm <= limit and abs(shift_decay) <= RUNAWAY):
            return iterates[: k + 1], signs[:k]
    return iterates, signs

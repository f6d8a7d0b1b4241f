"""JCSL's Algorithm 1, without ever forming V.

Let g_k = Σ y_i x_i over the rows of batch k whose margin is below 1, and ρ = 1 − 2ηα. Lines 4 to 6
then read

    w_(k+1) = (1 − 2η) w_k + ηβ V_kᵀ g_k,         V_(k+1) − T = ρ (V_k − T) + ηβ g_k w_kᵀ,

so that V_k = T + ρᵏ (S − T) + Σ_(j<k) ηβ ρ^(k−1−j) g_j w_jᵀ. A step needs V only through xᵀV for
the rows of its batch, which follows from XT, X(S − T), XXᵀ and the earlier g and w. Its cost does
not depend on the number of features, and those three products serve every class, α and β.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import Seed, random_generator
from hdarepro.numerics.compiled import REORDER_SUMS, compiled

# G(T, 0) = βn, so every minimiser has ‖w‖² ≤ βn. Steps have diverged once w is this many times
# longer than that, or S − T has grown as many times.
RUNAWAY = 1e6


def draw_batches(n_rows: int, steps: int, batch_size: int, seed: Seed) -> Ints:
    """For each step, `batch_size` different rows; all of them, if there are fewer."""
    rng, size = random_generator(seed), min(batch_size, n_rows)
    return np.array([rng.choice(n_rows, size, replace=False) for _ in range(steps)])


class Draws(NamedTuple):
    """The source rows that some batch holds, and the batches as indices into them."""

    X: Floats
    labels: Floats  # ±1, in one row for each class
    gram: Floats
    batches: Ints
    n_source: int

    @classmethod
    def of(cls, X: Floats, y: Ints, batches: Ints) -> "Draws":
        drawn, indices = np.unique(batches, return_inverse=True)
        rows, indices = X[drawn], indices.reshape(batches.shape)
        labels = np.where(np.arange(y.max() + 1)[:, None] == y[drawn], 1.0, -1.0)
        return cls(rows, labels, rows @ rows.T, indices, len(X))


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
        weights, steps = [], []
        for iterates, _ in self._runs(alpha, beta):
            kept = iterates[self._kept(iterates)]
            weights.append(np.add.reduce(kept) / len(kept))
            steps.append(len(iterates) - 1)
        return np.array(weights), max(steps), min(steps) < len(self.draws.batches)

    def bases(self, alpha: float, beta: float) -> list[Floats]:
        """V for each class, averaged over the same iterates as its w."""
        rho, bases = 1 - 2 * self.step_size * alpha, []
        for iterates, signs in self._runs(alpha, beta):
            steps = len(signs)
            kept = np.arange(steps + 1)[self._kept(iterates)]
            ages = kept[:, None] - 1 - np.arange(steps)
            decay = np.where(ages >= 0, rho ** np.maximum(ages, 0), 0).mean(axis=0)
            g = np.empty((steps, len(self.T)))
            for k in range(steps):  # One at a time, as a batch may be the whole source.
                g[k] = np.einsum("b,bf->f", signs[k], self.draws.X[self.draws.batches[k]])
            updates = self.step_size * beta * (g.T * decay) @ iterates[:-1]
            bases.append(self.T + np.mean(rho**kept) * (self.S - self.T) + updates)
        return bases

    def _kept(self, iterates: Floats) -> slice:
        """The iterates to average: only the last one, of a run that was cut short."""
        return slice(self.first_kept if len(iterates) > len(self.draws.batches) else -1, None)

    def _runs(self, alpha: float, beta: float) -> Iterator[tuple[Floats, Floats]]:
        _, labels, gram, batches, n_source = self.draws
        limit = min(RUNAWAY**2 * beta * n_source, 1e100)  # The cap keeps (3) from overflowing.
        settings = alpha, beta, self.step_size, limit
        for y in labels:
            yield _steps(self.XT, self.X_shift, gram, y, batches, *settings)


@compiled(fastmath=REORDER_SUMS)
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
    w, Xg, Vg = np.zeros(dim), np.empty(n), np.empty(dim)
    rho, shift_decay = 1 - 2 * eta * alpha, 1.0

    # The m rank-one terms of V, one for each earlier step j with g_j ≠ 0.
    m = 0
    past_w = np.empty((steps, dim))  # w_j
    past_Xg = np.empty((n, steps))  # X g_j
    decay = np.empty(steps)  # ηβ ρ^(k−1−j)
    pull = np.empty(steps)  # decay_j w_jᵀw
    overlap = np.empty(steps)  # decay_j g_jᵀg

    for k in range(steps):
        # Line 4: the rows with y xᵀVw < 1 make up g, of which Xg and Vᵀg are needed.
        violated = False
        for b in range(batch_size):
            i, score = batches[k, b], 0.0
            for c in range(dim):
                score += (XT[i, c] + shift_decay * X_shift[i, c]) * w[c]
            for j in range(m):
                score += past_Xg[i, j] * pull[j]
            if y[i] * score < 1:
                signs[k, b], violated = y[i], True
        Vg[:] = 0
        if violated:
            Xg[:], overlap[:m] = 0, 0
            for b in range(batch_size):
                i, sign = batches[k, b], signs[k, b]
                if sign != 0:
                    for row in range(n):
                        Xg[row] += sign * gram[i, row]
                    for j in range(m):
                        overlap[j] += sign * decay[j] * past_Xg[i, j]
                    for c in range(dim):
                        Vg[c] += sign * (XT[i, c] + shift_decay * X_shift[i, c])
            if m:
                Vg += overlap[:m] @ past_w[:m]

        # Line 6: V − T ← ρ (V − T) + ηβ g wᵀ. It comes first, as it takes the old w.
        shift_decay *= rho
        for j in range(m):
            decay[j] *= rho
            pull[j] *= rho * (1 - 2 * eta)
        if violated:
            decay[m] = eta * beta
            for c in range(dim):
                past_w[m, c] = w[c]
            for row in range(n):
                past_Xg[row, m] = Xg[row]
            m += 1

        # Line 5: w ← (1 − 2η) w + ηβ Vᵀg.
        squared_norm = 0.0
        for c in range(dim):
            w[c] = iterates[k + 1, c] = (1 - 2 * eta) * w[c] + eta * beta * Vg[c]
            squared_norm += w[c] * w[c]
        if not (squared_norm <= limit and abs(shift_decay) <= RUNAWAY):
            return iterates[: k + 1], signs[:k]
        if violated:
            np.dot(past_w[:m], w, pull[:m])
            for j in range(m):
                pull[j] *= decay[j]
    return iterates, signs

"""JCSL's Algorithm 1, without ever forming V.

Let g_k = Σ y_i x_i over the rows of batch k whose margin is below 1, and ρ = 1 − 2ηα. Lines 4 to 6
then read

    w_(k+1) = (1 − 2η) w_k + ηβ V_kᵀ g_k,         V_(k+1) − T = ρ (V_k − T) + ηβ g_k w_kᵀ,

so that V_k = T + ρᵏ (S − T) + Σ_(j<k) ηβ ρ^(k−1−j) g_j w_jᵀ. A step needs V only through xᵀV for
the rows of its batch, which follows from the earlier w and from the rows of the table

    Z = [XT, X(S − T), Xg_0, Xg_1, …].

So its cost does not depend on the number of features. One table serves every class, α and β. Runs
with near α and β often find the same g_k, and its column is then left as it is.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import Seed, random_generator
from hdarepro.methods.jcsl.row_products import dot_rows, padded, padded_zeros, sum_rows
from hdarepro.numerics.compiled import REORDER_SUMS, compiled

# G(T, 0) = βn, so every minimiser has ‖w‖² ≤ βn. Steps have diverged once w is this many times
# longer than that, or S − T has grown as many times.
RUNAWAY = 1e6

Point = tuple[float, float]  # α and β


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

    def grid_weights(self, points: Sequence[Point]) -> dict[Point, tuple[Floats, int, bool]]:
        """For each point: w for each class, the most steps of a class, and whether any diverged.

        Among several points, one that diverges has lost. Its later classes keep w = 0.
        """
        running = sorted(set(points), key=lambda point: point[::-1])  # β matters most to g.
        weights = {point: np.zeros((len(self.draws.labels), self.T.shape[1])) for point in running}
        steps, diverged, run = dict.fromkeys(running, 0), set(), self._runner()
        for code, y in enumerate(self.draws.labels):
            for point in running:
                iterates, signs = run(y, *point)
                kept = iterates[self._kept(iterates)]
                weights[point][code] = np.add.reduce(kept) / len(kept)
                steps[point] = max(steps[point], len(signs))
                if len(signs) < len(self.draws.batches):
                    diverged.add(point)
            if len(weights) > 1:
                running = [point for point in running if point not in diverged]
        return {point: (w, steps[point], point in diverged) for point, w in weights.items()}

    def bases(self, alpha: float, beta: float) -> list[Floats]:
        """V for each class, averaged over the same iterates as its w."""
        rho, bases, run = 1 - 2 * self.step_size * alpha, [], self._runner()
        for y in self.draws.labels:
            iterates, signs = run(y, alpha, beta)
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

    def _runner(self) -> Callable[[Floats, float, float], tuple[Floats, Floats]]:
        """The steps for one class's labels, α and β. Its calls share one table Z."""
        _, _, gram, batches, n_source = self.draws
        dim = self.T.shape[1]
        Z, Z_signs = padded_zeros(len(gram), 2 * dim + len(batches)), np.zeros(batches.shape)
        Z[:, :dim], Z[:, dim : 2 * dim] = self.XT, self.X_shift

        def run(y: Floats, alpha: float, beta: float) -> tuple[Floats, Floats]:
            limit = min(RUNAWAY**2 * beta * n_source, 1e100)  # The cap keeps (3) finite.
            return _steps(Z, Z_signs, gram, y, batches, dim, alpha, beta, self.step_size, limit)

        return run


@compiled(fastmath=REORDER_SUMS)
def _steps(
    Z: Floats,
    Z_signs: Floats,
    gram: Floats,
    y: Floats,
    batches: Ints,
    dim: int,
    alpha: float,
    beta: float,
    eta: float,
    limit: float,
) -> tuple[Floats, Floats]:
    """The iterates w_0, w_1 …, and each batch row's weight in g (0 or ±1), until ‖w‖² > limit.

    `Z_signs` holds the weights from which Z's columns Xg were made, and changes with them.
    """
    steps, batch_size = batches.shape
    iterates, signs = padded_zeros(steps + 1, dim), np.zeros((steps, batch_size))
    rho, shift_decay = 1 - 2 * eta * alpha, 1.0
    decay = np.empty(steps)  # ηβ ρ^(k−1−j)

    # XVw = Zv, where v = [w, ρᵏw, pull] and pull_j = decay_j w_jᵀw.
    v, Zg = padded_zeros(1, Z.shape[1])[0], padded_zeros(1, Z.shape[1])[0]
    pull, overlap = v[2 * dim :], Zg[2 * dim :]  # overlap_j = g_jᵀg
    scores, Xg, Vg = np.empty(batch_size), np.empty(len(Z)), padded_zeros(1, dim)[0]
    earlier = np.arange(steps)
    violators, labels = np.empty(batch_size, np.int64), np.empty(batch_size)

    for k in range(steps):
        w, width = iterates[k], padded(2 * dim + k)

        # Line 4: the rows with y xᵀVw < 1 make up g, of which Xg and Vᵀg are needed.
        for c in range(dim):
            v[c], v[dim + c] = w[c], shift_decay * w[c]
        dot_rows(Z, batches[k], batch_size, width, v, scores)
        count, changed = 0, False  # This loop has no branch, as a violation is hard to foresee.
        for b in range(batch_size):
            i = batches[k, b]
            violated = y[i] * scores[b] < 1
            violators[count], labels[count] = i, y[i]
            count += violated
            signs[k, b] = y[i] * violated
            changed |= signs[k, b] != Z_signs[k, b]
            Z_signs[k, b] = signs[k, b]
        if changed:
            sum_rows(gram, violators, count, len(Xg), labels, Xg)
            for i in range(len(Xg)):
                Z[i, 2 * dim + k] = Xg[i]
        sum_rows(Z, violators, count, width, labels, Zg)
        for j in range(k):
            overlap[j] *= decay[j]
        sum_rows(iterates, earlier, k, len(Vg), overlap, Vg)

        # Line 5: w ← (1 − 2η) w + ηβ Vᵀg.
        squared_norm = 0.0
        for c in range(dim):
            moved = (1 - 2 * eta) * w[c] + eta * beta * (Zg[c] + shift_decay * Zg[dim + c] + Vg[c])
            iterates[k + 1, c] = moved
            squared_norm += moved * moved

        # Line 6: V − T ← ρ (V − T) + ηβ g wᵀ, with the old w.
        shift_decay *= rho
        if not (squared_norm <= limit and abs(shift_decay) <= RUNAWAY):
            return iterates[: k + 1, :dim], signs[:k]
        dot_rows(iterates, earlier, k + 1, len(Vg), iterates[k + 1], pull)
        for j in range(k):
            decay[j] *= rho
            pull[j] *= decay[j]
        decay[k] = eta * beta
        pull[k] *= decay[k]
    return iterates[:, :dim], signs

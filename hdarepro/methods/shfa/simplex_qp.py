"""The minimum of αᵀQα on the simplex, for a positive definite Q with a well-conditioned tail.

The minimiser is that of ½aᵀQa − 1ᵀa over a ≥ 0, divided by its sum. Split a into a head x and a
tail u. For each u an active-set method finds the best x exactly. What remains is a convex function
of u, whose Hessian is a Schur complement of Q: where the tail has a heavy diagonal, that is nearly
a multiple of the identity, and a few projected gradient steps converge. Only the head's block of Q
is ever formed.
"""

import warnings
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.compiled import REORDER_SUMS, compiled

_BOLD_PIVOTS = 12


class SplitMatrix(NamedTuple):
    """Q = [A, B; Bᵀ, C]."""

    head: Floats  # A
    coupling: Callable[[Floats], Floats]  # u → Bu
    tail: Callable[[Floats, Floats], Floats]  # x, u → Bᵀx + Cu
    tail_scale: float  # about the size of C's diagonal

    @classmethod
    def whole(cls, Q: Floats) -> "SplitMatrix":
        """A matrix that is all head."""
        return cls(Q, lambda u: np.zeros(len(Q)), lambda x, u: u, 1.0)


def solve_simplex_qp(
    Q: SplitMatrix, start: Floats, tol: float = 1e-6, max_steps: int = 10_000
) -> tuple[Floats, float]:
    """α and ρ = αᵀQα, such that (Qα)_i / ρ is 1 where α_i > 0 and no less elsewhere, within `tol`.

    `start` is a guess at α/ρ; zeros will do. The steps have Barzilai–Borwein lengths, and are
    halved until they improve on the worst of the last ten values. Raises LinAlgError if the head
    turns out not to be positive definite.
    """
    start = np.maximum(start, 0)
    x, u = start[: len(Q.head)], start[len(Q.head) :]
    head = _ActiveSet(Q.head, x)

    def evaluate(u: Floats) -> tuple[Floats, float]:
        b = 1 - Q.coupling(u)
        x = head.minimise(b, tol)
        gradient = Q.tail(x, u) - 1
        return gradient, (u @ (gradient - 1) - x.sum()) / 2

    gradient, value = evaluate(u)
    recent, length = deque([value], maxlen=10), 1 / Q.tail_scale
    for step in range(max_steps + 1):
        converged = _violation(u, gradient) <= tol
        if converged or step == max_steps:
            break
        trial = np.maximum(u - length * gradient, 0)
        trial_gradient, value = evaluate(trial)
        move = trial - u
        if value > max(recent) + 1e-4 * (gradient @ move) + 1e-13 * abs(value):
            length /= 2
            continue
        if (curvature := move @ (trial_gradient - gradient)) > 0:
            length = float(move @ move / curvature)
        u, gradient = trial, trial_gradient
        recent.append(value)
    if not (converged and head.converged):
        warnings.warn("the simplex QP did not converge", ConvergenceWarning, stacklevel=2)
    a = np.concatenate([head.x, u])
    rho = 1 / a.sum()
    return a * rho, float(rho)


class _ActiveSet:
    """Minimises ½xᵀAx − bᵀx over x ≥ 0 for one b after another, keeping its Cholesky factor."""

    def __init__(self, A: Floats, x: Floats) -> None:
        self.A, self.x, self.converged = A, x, False
        # Dropping a variable spoils the factor from its row on, so the likeliest to go come last.
        self.free = np.argsort(-x)
        self.size, self.factored = int(np.count_nonzero(x)), 0
        self.L = np.empty_like(A)

    def minimise(self, b: Floats, tol: float) -> Floats:
        self.size, self.converged = _pivot(
            self.A, b, self.x, self.free, self.size, self.L, self.factored, tol
        )
        self.factored = self.size if self.converged else 0
        return self.x


@compiled(fastmath=REORDER_SUMS)
def _pivot(
    A: Floats, b: Floats, x: Floats, free: Ints, size: int, L: Floats, factored: int, tol: float
) -> tuple[int, bool]:
    """Update x, the list `free[:size]` and its factor L, whose first `factored` rows are valid."""
    for attempt in range(10 * len(x) + 2 * _BOLD_PIVOTS):
        _extend_cholesky(A, free, L, factored, size)
        factored = size
        goal = _solve_cholesky(L, b[free[:size]])

        # Walk towards the free variables' unconstrained minimum. Going all the way drops many at
        # once but can cycle, so later walks stop at the first bound.
        reach = np.full(size, np.inf)
        for k in range(size):
            if goal[k] < 0:
                reach[k] = x[free[k]] / (x[free[k]] - goal[k])
        step = min(reach.min(), 1.0) if size and attempt >= _BOLD_PIVOTS else 1.0
        kept = 0
        for k in range(size):
            i = free[k]
            if reach[k] <= step:
                x[i], factored = 0, min(factored, k)
            else:
                x[i] = max(x[i] + step * (goal[k] - x[i]), 0.0)
                free[kept] = i
                kept += 1

        if kept == size:
            held = np.ones(len(x), np.bool_)
            held[free[:size]] = False
            for i in range(len(x)):
                if held[i] and _dot(A[i], x, len(x)) < b[i] - tol:
                    free[kept] = i
                    kept += 1
            if kept == size:
                return size, True
        size = kept
    return size, False


@compiled(fastmath=REORDER_SUMS, error_model="numpy")
def _extend_cholesky(A: Floats, free: Ints, L: Floats, start: int, stop: int) -> None:
    """Rows `start` to `stop` of the factor of A[free, free], with its diagonal stored inverted."""
    if start < 0.7 * stop:  # Most of the work is left, and LAPACK does it faster.
        block = np.empty((stop, stop))  # Only its lower triangle is read.
        for i in range(stop):
            for j in range(i + 1):
                block[i, j] = A[free[i], free[j]]
        factor = np.linalg.cholesky(block)
        for i in range(stop):
            for j in range(i):
                L[i, j] = factor[i, j]
            L[i, i] = 1 / factor[i, i]
        return
    for j in range(stop):
        if j >= start:
            pivot = A[free[j], free[j]] - _dot(L[j], L[j], j)
            if not pivot > 0:
                raise np.linalg.LinAlgError("Matrix is not positive definite.")
            L[j, j] = 1 / np.sqrt(pivot)
        for i in range(max(start, j + 1), stop):
            L[i, j] = (A[free[j], free[i]] - _dot(L[i], L[j], j)) * L[j, j]


@compiled(fastmath=REORDER_SUMS)
def _solve_cholesky(L: Floats, z: Floats) -> Floats:
    """Overwrite z with (LLᵀ)⁻¹z."""
    for i in range(len(z)):
        z[i] = (z[i] - _dot(L[i], z, i)) * L[i, i]
    for i in range(len(z) - 1, -1, -1):
        z[i] = solved = z[i] * L[i, i]
        for j in range(i):
            z[j] -= solved * L[i, j]
    return z


@compiled(fastmath=REORDER_SUMS, inline="always")
def _dot(a: Floats, b: Floats, length: int) -> float:
    total = 0.0
    for i in range(length):
        total += a[i] * b[i]
    return total


@compiled()
def _violation(u: Floats, gradient: Floats) -> float:
    worst = 0.0
    for i in range(len(u)):
        worst = np.maximum(worst, abs(gradient[i]) if u[i] > 0 else -gradient[i])
    return worst

"""A quadratic programme that shares out a fixed weight among the members of each group."""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.compiled import REORDER_SUMS, compiled


class GroupedGram(NamedTuple):
    """The symmetric H_ij = coupling[groups_i, groups_j] uᵢᵀuⱼ, which need never be formed."""

    U: Floats
    groups: Ints
    coupling: Floats

    def written_out(self) -> Floats:
        return self.coupling[np.ix_(self.groups, self.groups)] * (self.U @ self.U.T)


def solve_landmark_qp(
    H: GroupedGram, f: Floats, share: float, tol: float = 1e-8, max_steps: int = 1_000_000
) -> Floats:
    """Minimise ½wᵀHw + fᵀw over w in [0, 1] whose mean in each group is `share`.

    From w = `share`, each step moves weight between two members of a group, by an exact line
    search. The objective never rises, so H may be indefinite; the result is then a stationary
    point, and need not be the global minimum. It is reached when no such move has a slope steeper
    than `tol` times the largest starting gradient.
    """
    order = np.argsort(H.groups, kind="stable")
    U, f, groups = H.U[order], f[order], H.groups[order]
    edges = np.searchsorted(groups, np.arange(len(H.coupling) + 1))
    w = np.full(len(f), float(share))
    sums = np.array([share * rows.sum(axis=0) for rows in np.split(U, edges[1:-1])])
    pulls = H.coupling @ sums
    slope = tol * np.abs(np.sum(U * pulls[groups], axis=1) + f).max(initial=0)
    if not _descend(U, f, H.coupling, edges, pulls, w, slope, max_steps):
        message = f"the landmark weights did not converge in {max_steps} steps"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return w[np.argsort(order)]


@compiled(fastmath=REORDER_SUMS)
def _descend(
    U: Floats,
    f: Floats,
    coupling: Floats,
    edges: Ints,
    pulls: Floats,
    w: Floats,
    slope: float,
    max_steps: int,
) -> bool:
    """Visit the groups in turn, updating `w` and `pulls`. True if a whole pass moves nothing.

    Group g has the rows edges[g] : edges[g + 1], and the gradient of each is uᵢᵀpulls[g] + fᵢ.
    """
    steps = 0
    while steps < max_steps:
        steps_before = steps
        for group in range(len(coupling)):
            rows = slice(edges[group], edges[group + 1])
            up, down, gap = _steepest_pair(U[rows], f[rows], w[rows], pulls[group])
            if gap <= slope:
                continue
            up, down = edges[group] + up, edges[group] + down
            difference = U[up] - U[down]
            curvature = coupling[group, group] * np.sum(difference**2)
            step = min(1 - w[up], w[down])
            if gap < step * curvature:
                step = gap / curvature
            w[up] = min(w[up] + step, 1.0)
            w[down] -= step
            for other in range(len(coupling)):
                for k in range(len(difference)):
                    pulls[other, k] += step * coupling[group, other] * difference[k]
            steps += 1
        if steps == steps_before:
            return True
    return False


@compiled(fastmath=REORDER_SUMS)
def _steepest_pair(U: Floats, f: Floats, w: Floats, pull: Floats) -> tuple[int, int, float]:
    """The cheapest member that can gain weight, the dearest that can lose it, and their gap."""
    up, down, lowest, highest = 0, 0, np.inf, -np.inf
    for i in range(len(w)):
        gradient = f[i]
        for k in range(len(pull)):
            gradient += U[i, k] * pull[k]
        if w[i] < 1 and gradient < lowest:
            up, lowest = i, gradient
        if w[i] > 0 and gradient > highest:
            down, highest = i, gradient
    return up, down, highest - lowest

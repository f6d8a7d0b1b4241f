"""A quadratic programme that shares out a fixed weight among the members of each group."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.compiled import compiled


def solve_landmark_qp(
    H: Floats,
    f: Floats,
    groups: Ints,
    share: float,
    tol: float = 1e-8,
    max_steps: int = 1_000_000,
) -> Floats:
    """Minimise ½wᵀHw + fᵀw over w in [0, 1] whose mean in each group is `share`.

    From w = `share`, each step moves weight between two members of a group, by an exact line
    search. The objective never rises, so the symmetric H may be indefinite; the result is then a
    stationary point, and need not be the global minimum. It is reached when no such move has a
    slope steeper than `tol` times the largest starting gradient.
    """
    w = np.full(len(f), float(share))
    gradient = H @ w + f
    members = np.argsort(groups, kind="stable")
    edges = np.r_[0, np.cumsum(np.bincount(groups))]
    slope = tol * np.abs(gradient).max(initial=0)
    if not _descend(np.ascontiguousarray(H), gradient, w, members, edges, slope, max_steps):
        message = f"the landmark weights did not converge in {max_steps} steps"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return w


@compiled()
def _descend(
    H: Floats, gradient: Floats, w: Floats, members: Ints, edges: Ints, slope: float, max_steps: int
) -> bool:
    """Visit the groups in turn, updating `w` and `gradient`. True if a whole pass moves nothing."""
    steps = 0
    while steps < max_steps:
        steps_before = steps
        for group in range(len(edges) - 1):
            up, down = _steepest_pair(gradient, w, members[edges[group] : edges[group + 1]])
            gap = gradient[down] - gradient[up]
            if min(up, down) < 0 or gap <= slope:
                continue
            curvature = H[up, up] + H[down, down] - 2 * H[up, down]
            step = min(1 - w[up], w[down])
            if gap < step * curvature:
                step = gap / curvature
            w[up] = min(w[up] + step, 1.0)
            w[down] -= step
            for i in range(len(w)):
                gradient[i] += step * (H[up, i] - H[down, i])
            steps += 1
        if steps == steps_before:
            return True
    return False


@compiled()
def _steepest_pair(gradient: Floats, w: Floats, members: Ints) -> tuple[int, int]:
    """The cheapest member that can gain weight and the dearest that can lose it; −1 for none."""
    up = down = -1
    for i in members:
        if w[i] < 1 and (up < 0 or gradient[i] < gradient[up]):
            up = i
        if w[i] > 0 and (down < 0 or gradient[i] > gradient[down]):
            down = i
    return up, down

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
    A step changes the pulls little. So a group's rows are kept sorted by their gradients at an
    earlier pull, and only those near either end are evaluated again.
    """
    order, earlier, earlier_pulls = np.empty(len(f), np.int64), np.empty(len(f)), pulls.copy()
    longest = np.zeros(len(coupling))  # each group's largest ‖u‖
    credit = np.zeros(len(coupling), np.int64)  # the evaluations left before it is sorted again
    steps = 0
    while steps < max_steps:
        steps_before = steps
        for group in range(len(coupling)):
            start, stop, pull = edges[group], edges[group + 1], pulls[group]
            if credit[group] <= 0:
                longest[group] = _sort_rows(U, f, pull, start, stop, order, earlier)
                credit[group] = 2 * (stop - start)
                for k in range(len(pull)):
                    earlier_pulls[group, k] = pull[k]
            drift = longest[group] * _distance(pull, earlier_pulls[group])
            rows = order[start:stop]
            up, lowest, tried_up = _best_row(U, f, w, pull, rows, earlier, drift, 1.0)
            down, highest, tried_down = _best_row(U, f, w, pull, rows, earlier, drift, -1.0)
            credit[group] -= tried_up + tried_down
            gap = highest - lowest
            if gap <= slope:
                continue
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
def _sort_rows(
    U: Floats, f: Floats, pull: Floats, start: int, stop: int, order: Ints, gradients: Floats
) -> float:
    """Fill a group's part of `gradients`, and of their rising `order`. Returns its largest ‖u‖."""
    longest = 0.0
    for i in range(start, stop):
        gradients[i] = _dot(U[i], pull, f[i])
        longest = max(longest, _dot(U[i], U[i], 0.0))
    for place, i in enumerate(np.argsort(gradients[start:stop])):
        order[start + place] = start + i
    return np.sqrt(longest)


@compiled(fastmath=REORDER_SUMS)
def _best_row(
    U: Floats,
    f: Floats,
    w: Floats,
    pull: Floats,
    rows: Ints,
    earlier: Floats,
    drift: float,
    sign: float,
) -> tuple[int, float, int]:
    """The cheapest row that can gain weight if `sign` is 1, or the dearest that can lose it if −1.

    Returns it, its gradient and the number of rows evaluated; ties go to the first row. `rows` rise
    by their `earlier` gradients, from which none has moved by more than `drift`.
    """
    best, lowest, tried = 0, np.inf, 0
    for place in range(len(rows)):
        i = rows[place if sign > 0 else len(rows) - 1 - place]
        if w[i] < 1 if sign > 0 else w[i] > 0:
            if sign * earlier[i] - drift > lowest:
                break
            cost = sign * _dot(U[i], pull, f[i])
            tried += 1
            if cost < lowest or (cost == lowest and i < best):
                best, lowest = i, cost
    return best, sign * lowest, tried


@compiled(fastmath=REORDER_SUMS)
def _dot(a: Floats, b: Floats, total: float) -> float:
    """total + aᵀb."""
    for k in range(len(a)):
        total += a[k] * b[k]
    return total


@compiled(fastmath=REORDER_SUMS)
def _distance(a: Floats, b: Floats) -> float:
    total = 0.0
    for k in range(len(a)):
        total += (a[k] - b[k]) ** 2
    return np.sqrt(total)

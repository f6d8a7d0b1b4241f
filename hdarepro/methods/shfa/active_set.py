"""The minimum of ½xᵀHx − bᵀx over x ≥ 0, for one b after another, by an active-set method.

The variables above 0 are called free. H is formed on those alone, and its Cholesky factor is kept
from one b to the next: it gains a row when a variable is freed, and loses one when it falls to 0.
"""

from typing import NamedTuple

import numpy as np

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.compiled import REORDER_SUMS, compiled

_BOLD_PIVOTS = 12


class Head(NamedTuple):
    """H = Σ d_m (A + w_m w_mᵀ) + ridge I, where w_m is row m of W."""

    A: Floats
    W: Floats
    d: Floats
    ridge: float


class ActiveSet(NamedTuple):
    """x, its free variables `free[:size[0]]`, and the lower Cholesky factor L of H on those."""

    x: Floats
    free: Ints
    size: Ints  # an array, so that kernels can change it
    L: Floats


@compiled()
def start_at(H: Head, x: Floats) -> ActiveSet:
    """The state at an x ≥ 0, which `minimise` will overwrite."""
    # Dropping a variable changes the factor from its row on, so an insertion sort puts the
    # smallest, which are the likeliest to go, last.
    free, size = np.empty(len(x), np.uint32), 0
    for i in range(len(x)):
        if x[i] > 0:
            place = size
            while place and x[free[place - 1]] < x[i]:
                free[place] = free[place - 1]
                place -= 1
            free[place] = i
            size += 1
    L = np.empty(H.A.shape)
    _factorise(H, free[:size], L)
    return ActiveSet(x, free, np.full(1, size), L)


@compiled(fastmath=REORDER_SUMS, error_model="numpy")
def minimise(H: Head, b: Floats, state: ActiveSet, tol: float) -> bool:
    """Move `state` to the minimum. True once no variable at 0 has a slope below −`tol`.

    Raises LinAlgError if H turns out not to be positive definite.
    """
    x, free, L = state.x, state.free, state.L
    for attempt in range(10 * len(x) + 2 * _BOLD_PIVOTS):
        size = state.size[0]
        goal = np.empty(size)
        for k in range(size):
            goal[k] = b[free[k]]
        _solve_lower(L, goal)
        _solve_upper(L, goal)

        # Walk towards the free variables' unconstrained minimum. Going all the way drops many at
        # once but can cycle, so later walks stop at the first bound.
        reach, step = np.empty(size), 1.0
        for k in range(size):
            reach[k] = x[free[k]] / (x[free[k]] - goal[k]) if goal[k] < 0 else np.inf
            if attempt >= _BOLD_PIVOTS:
                step = min(step, reach[k])
        for k in range(size - 1, -1, -1):
            i = free[k]
            if reach[k] <= step:
                x[i] = 0
                _drop(state, k)
            else:
                x[i] = max(x[i] + step * (goal[k] - x[i]), 0.0)
        if state.size[0] < size:
            continue

        Hx = _product(H, x)  # Its ridge is left out, as only variables at 0 are looked at.
        for k in range(size):
            Hx[free[k]] = np.inf
        for i in range(len(x)):
            if Hx[i] < b[i] - tol:
                _add(H, state, i)
        if state.size[0] == size:
            return True
    return False


@compiled(fastmath=REORDER_SUMS)
def _product(H: Head, x: Floats) -> Floats:
    """(H − ridge I) x."""
    return H.d.sum() * (H.A @ x) + (H.d * (H.W @ x)) @ H.W


@compiled(fastmath=REORDER_SUMS)
def _factorise(H: Head, free: Ints, L: Floats) -> None:
    """Write the factor of H[free, free] into the corner of L."""
    if not len(free):
        return
    W = np.empty((len(H.d), len(free)))
    for m in range(len(H.d)):
        root = np.sqrt(H.d[m])
        for i in range(len(free)):
            W[m, i] = root * H.W[m, free[i]]
    block, scale = W.T @ W, H.d.sum()
    for i in range(len(free)):  # LAPACK reads only the lower triangle.
        row = H.A[free[i]]
        for j in range(i + 1):
            block[i, j] += scale * row[free[j]]
        block[i, i] += H.ridge
    factor = np.linalg.cholesky(block)
    for i in range(len(free)):
        for j in range(i + 1):
            L[i, j] = factor[i, j]


@compiled(fastmath=REORDER_SUMS)
def _add(H: Head, state: ActiveSet, i: int) -> None:
    """Free variable i, which gives the factor a new last row."""
    size, scale = state.size[0], H.d.sum()
    state.free[size] = i
    row = state.L[size]
    for k in range(size + 1):
        row[k] = scale * H.A[i, state.free[k]]
    for m in range(len(H.d)):
        weight = H.d[m] * H.W[m, i]
        for k in range(size + 1):
            row[k] += weight * H.W[m, state.free[k]]
    _solve_lower(state.L, row[:size])
    pivot = row[size] + H.ridge
    for k in range(size):
        pivot -= row[k] * row[k]
    if not pivot > 0:
        raise np.linalg.LinAlgError("Matrix is not positive definite.")
    row[size] = np.sqrt(pivot)
    state.size[0] += 1


@compiled(fastmath=REORDER_SUMS, error_model="numpy")
def _drop(state: ActiveSet, place: int) -> None:
    """Delete `free[place]`. Later rows move up, and Givens rotations restore the triangle."""
    state.size[0] -= 1
    cos, sin = np.empty(state.size[0]), np.empty(state.size[0])
    for i in range(place, state.size[0]):
        state.free[i] = state.free[i + 1]
        new, old = state.L[i], state.L[i + 1]
        for j in range(place):
            new[j] = old[j]
        carried = old[place]
        for j in range(place, i):
            new[j] = cos[j] * carried + sin[j] * old[j + 1]
            carried = cos[j] * old[j + 1] - sin[j] * carried
        new[i] = np.sqrt(carried**2 + old[i + 1] ** 2)
        cos[i], sin[i] = carried / new[i], old[i + 1] / new[i]


@compiled(fastmath=REORDER_SUMS, error_model="numpy")
def _solve_lower(L: Floats, z: Floats) -> None:
    """Overwrite z with L⁻¹z, for the corner of L that is as long as z."""
    for i in range(len(z)):
        rest = z[i]
        for j in range(i):
            rest -= L[i, j] * z[j]
        z[i] = rest / L[i, i]


@compiled(fastmath=REORDER_SUMS, error_model="numpy")
def _solve_upper(L: Floats, z: Floats) -> None:
    """Overwrite z with L⁻ᵀz, likewise."""
    for i in range(len(z) - 1, -1, -1):
        z[i] = solved = z[i] / L[i, i]
        for j in range(i):
            z[j] -= solved * L[i, j]

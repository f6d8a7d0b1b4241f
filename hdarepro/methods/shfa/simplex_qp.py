"""The minimum of αᵀQα on the simplex, for a positive definite Q with a well-conditioned tail.

The minimiser is that of ½aᵀQa − 1ᵀa over a ≥ 0, divided by its sum. Split a into a head x and a
tail u. For each u an active-set method finds the best x exactly. What remains is a convex function
of u, whose Hessian is a Schur complement of Q: where the tail has a heavy diagonal, that is nearly
a multiple of the identity, and a few projected gradient steps converge.
"""

import numpy as np

from hdarepro.arrays import Floats
from hdarepro.methods.shfa.active_set import minimise, start_at
from hdarepro.methods.shfa.working_set import Combination, coupling, tail_rows
from hdarepro.numerics.compiled import REORDER_SUMS, compiled


@compiled(fastmath=REORDER_SUMS, error_model="numpy")
def solve_simplex_qp(Q: Combination, a: Floats, tol: float, max_steps: int) -> bool:
    """Overwrite the guess `a` with the minimiser. On the simplex, ρ = 1/Σa and α = ρa.

    True once (Qa)_i is 1 where a_i > 0 and no less elsewhere, within `tol`. Steps have
    Barzilai–Borwein lengths, and are halved until they improve on the worst of the last ten values.
    Raises LinAlgError if the head turns out not to be positive definite.
    """
    for i in range(len(a)):
        a[i] = max(a[i], 0.0)
    head, u = start_at(Q.head, a[: len(Q.known)]), a[len(Q.known) :]
    last_u: Floats = np.zeros(len(u))
    last_gradient: Floats = np.zeros(len(u))
    recent, accepted, length = np.full(10, -np.inf), 0, 1 / Q.ridge
    for step in range(max_steps + 1):
        if step:
            for i in range(len(u)):
                u[i] = max(last_u[i] - length * last_gradient[i], 0.0)
        Wu = Q.W @ u
        head_solved = minimise(Q.head, 1 - coupling(Q, u, Wu), head, tol)
        gradient = tail_rows(Q, head.x, u, Wu)

        value = -head.x.sum() / 2
        slope = curvature = squared_move = 0.0
        violations = 0
        for i in range(len(u)):
            gradient[i] -= 1
            value += u[i] * (gradient[i] - 1) / 2
            move = u[i] - last_u[i]
            slope += move * last_gradient[i]
            curvature += move * (gradient[i] - last_gradient[i])
            squared_move += move * move
            violations += not (abs(gradient[i]) if u[i] > 0 else -gradient[i]) <= tol

        if step and value > max(recent) + 1e-4 * slope + 1e-13 * abs(value):
            length /= 2
            continue
        if not violations:
            return head_solved
        if step and curvature > 0:
            length = squared_move / curvature
        last_u, last_gradient = u.copy(), gradient
        recent[accepted % len(recent)] = value
        accepted += 1
    return False

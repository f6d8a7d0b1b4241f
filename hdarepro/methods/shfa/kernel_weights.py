"""SHFA's kernel weights d for a fixed working set, by alternation with α."""

import numpy as np

from hdarepro.arrays import Floats
from hdarepro.methods.shfa.simplex_qp import solve_simplex_qp
from hdarepro.methods.shfa.working_set import Combination, forms
from hdarepro.numerics.compiled import REORDER_SUMS, compiled


@compiled(fastmath=REORDER_SUMS, error_model="numpy")
def learn_weights(
    Q: Combination, p: float, tol: float, last_path: Floats, path: Floats, qp_tol: float, limit: int
) -> tuple[int, bool, bool]:
    """Alternate until ρ changes by less than the fraction `tol`, and leave the weights in Q.

    Each step writes its α/ρ into a row of `path`. One more pair changes that path little, so
    `last_path` says where to start each QP; `qp_tol` and `limit` say where to stop it. Returns the
    number of steps, whether ρ settled before `path` was full, and whether every QP converged.
    """
    d, rho, converged = Q.head.d, 0.0, True
    for step in range(len(path)):
        a = path[step]
        for i in range(len(a)):
            a[i] = path[step - 1, i] if step else last_path[0, i]
            if 0 < step < len(last_path):
                a[i] += last_path[step, i] - last_path[step - 1, i]
        converged &= solve_simplex_qp(Q, a, qp_tol, limit)
        previous, rho = rho, 1 / a.sum()
        if len(d) == 1 or (step > 0 and abs(rho - previous) <= tol * rho):
            return step + 1, True, converged
        if step + 1 < len(path):
            _reweigh(Q, forms(Q, a[: len(Q.known)]), p)
    return len(path), False, converged


@compiled(error_model="numpy")
def _reweigh(Q: Combination, forms: Floats, p: float) -> None:
    """d_m ← (d_m √(αᵀQ_mα))^(2/(p+1)), scaled to ‖d‖_p = 1."""
    d, total = Q.head.d, 0.0
    for m in range(len(d)):
        d[m] = (d[m] * np.sqrt(forms[m])) ** (2 / (p + 1))
        total += d[m] ** p
    for m in range(len(d)):
        d[m] /= total ** (1 / p)
    np.dot(d, Q.Y, Q.y_sum)

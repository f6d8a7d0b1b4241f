"""All the solutions of canonical correlation analysis: Theorem 1 of Yan et al. (2017)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.linalg import eigh, norm, qr, svd
from scipy.linalg.lapack import dtrtri

from hdarepro.arrays import Floats
from hdarepro.numerics.subspaces import usable_dim

TIE = 1e-8
WELL_CONDITIONED = 1e8  # A condition number that leaves half of the digits.

Ties = Literal["both", "target"]


@dataclass(frozen=True)
class CCA:
    """P = A_target Θ + B_target Φ and Q = A_source Θ are optimal for orthogonal Θ and any Φ."""

    A_target: Floats
    B_target: Floats
    A_source: Floats
    correlations: Floats


def solve_cca(X_target: Floats, X_source: Floats, dim: int, ties: Ties = "both") -> CCA:
    """Maximise tr(PᵀX_TᵀX_S Q) subject to PᵀX_TᵀX_T P = QᵀX_SᵀX_S Q = I, for paired rows.

    With fewer pairs than features every correlation is 1, and round-off alone would pick the
    directions. Among tied ones this takes those of least ‖p‖² + ‖q‖², the limit of ridge CCA, or
    with `ties` = "target" those of least ‖p‖², the limit of a ridge on the target alone.

    B_target is as wide as the target: pass wide rows as `RowSpace` coordinates.
    """
    V_T, whiten_T, B_target = _whiten(X_target, complete=True)  # (8)
    V_S, whiten_S, _ = _whiten(X_source, complete=False)  # (9)
    dim = usable_dim(dim, min(V_T.shape[1], V_S.shape[1]), "the paired rows")

    # (10). Rows that are independent can match any values of their partners exactly.
    if V_T.shape[1] == len(X_target):
        A_target, A_source = whiten_T @ (V_T.T @ V_S), whiten_S
        correlations = np.ones(V_S.shape[1])
    else:
        Z_1, correlations, Z_2t = svd(V_T.T @ V_S, full_matrices=False, lapack_driver="gesvd")
        A_target, A_source = whiten_T @ Z_1, whiten_S @ Z_2t.T

    breaks = np.flatnonzero(-np.diff(correlations) > TIE) + 1
    for tied in np.split(np.arange(len(correlations)), breaks):
        if len(tied) > 1 and tied[0] < dim:
            measured = A_target[:, tied]
            if ties == "both":
                measured = np.vstack([measured, A_source[:, tied]])
            kept = tied[tied < dim]
            shortest = _shortest_combinations(measured, len(kept))
            A_target[:, kept] = A_target[:, tied] @ shortest
            A_source[:, kept] = A_source[:, tied] @ shortest
    return CCA(A_target[:, :dim], B_target, A_source[:, :dim], correlations[:dim])


def _whiten(X: Floats, *, complete: bool) -> tuple[Floats, Floats, Floats]:
    """V, U₁Σ⁻¹ and U₂ of Xᵀ = U₁ΣVᵀ; U₂ only if `complete`.

    A rotation of the first two changes no solution. So where X has full rank, the much cheaper
    X = VR serves as well, with R⁻¹ for U₁Σ⁻¹.
    """
    n, width = X.shape
    if n >= width:
        V, R = qr(X, mode="economic", check_finite=False)
        inverse, singular = dtrtri(R)
        if not singular and _length(R) * _length(inverse) < WELL_CONDITIONED:
            return V, inverse, np.empty((width, 0))
    U, sigma, Vt = svd(X.T, full_matrices=complete and n < width)
    rank = int(np.sum(sigma > sigma[0] * max(X.shape) * np.finfo(float).eps))
    return Vt[:rank].T, U[:, :rank] / sigma[:rank], U[:, rank:]


def _shortest_combinations(M: Floats, count: int) -> Floats:
    """The `count` orthonormal v of least ‖Mv‖, shortest first."""
    gram = M.T @ M
    squares, vectors = eigh(gram, subset_by_index=(0, count - 1), check_finite=False)
    if np.trace(gram) < WELL_CONDITIONED * squares[0]:
        return vectors
    # Beside the longest, the squared lengths of the shortest are lost to round-off.
    return svd(M, full_matrices=False)[2][::-1][:count].T


def _length(M: Floats) -> float:
    """The Frobenius norm, by a routine that does not overflow on the way."""
    return float(norm(M.ravel(order="K"), check_finite=False))

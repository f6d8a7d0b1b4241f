"""The maximum mean discrepancy (MMD) between two domains, and the embedding that shrinks it.

With the rows of both domains stacked in F, source first, ‖Fᵀe₀‖² is the squared distance between
the domains' means, and ‖Fᵀe_c‖² that between their means of class c. The papers sum these through
an n x n matrix M. Here M = EEᵀ is never formed: its factor E has K + 1 columns.
"""

from typing import Literal

import numpy as np

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.rows import mean_weights
from hdarepro.numerics.spectrum import leading_eigenpairs, rounding_level

NO_LABEL = -1

Scaling = Literal["unit", "constraint"]


def mean_contrasts(y_source: Ints, y_target: Ints, n_classes: int) -> Floats:
    """[e₀, e₁ … e_K]. A target row with NO_LABEL counts in e₀ only.

    If one domain has no row of class c, e_c keeps the other's part, as in the authors' programs.
    """

    def averages(y: Ints) -> Floats:
        return np.column_stack([np.full(len(y), 1 / len(y)), mean_weights(y, n_classes)])

    return np.vstack([averages(y_source), -averages(y_target)])


def mmd_factor(
    y_source: Ints, y_target: Ints, n_classes: int, marginal: float, conditional: float
) -> Floats:
    """E, where EEᵀ is marginal · e₀e₀ᵀ + conditional · Σ e_c e_cᵀ, scaled to Frobenius norm 1."""
    E = mean_contrasts(y_source, y_target, n_classes)
    E[:, 0] *= np.sqrt(marginal)
    E[:, 1:] *= np.sqrt(conditional)
    return E / np.sqrt(np.linalg.norm(E.T @ E))


class MMDEmbedding:
    """Directions in which the rows F vary much and the domains' means differ little.

    They are the solutions of (FᵀMF + λI) a = φ Ba with the least φ, where B is the scatter of F.
    B may be singular, so the problem is turned round: with T = (I + FᵀMF/λ)^−½, a = Tv for the
    leading eigenvectors v of TBT. T differs from I in only K + 1 directions.
    """

    def __init__(self, F: Floats) -> None:
        centred = F - F.mean(axis=0)
        self.F, self.B = F, centred.T @ centred
        self.noise = rounding_level(self.B, F)

    def directions(self, E: Floats, lam: float, dim: int, scaling: Scaling) -> Floats:
        """min(dim, rank of B) columns a, with aᵀa = 1 ("unit") or aᵀBa = 1 ("constraint")."""
        if not self.B.any():
            return np.empty((len(self.B), 0))
        Q, s, _ = np.linalg.svd(self.F.T @ E, full_matrices=False)
        shrink = Q * (1 - (1 + s**2 / lam) ** -0.5)  # T = I − shrink Qᵀ
        BQ = self.B @ Q
        half = BQ - shrink @ (Q.T @ BQ) / 2
        TBT = self.B - np.hstack([shrink, half]) @ np.hstack([half, shrink]).T
        variances, V = leading_eigenpairs(TBT, dim, self.noise)
        A = V - shrink @ (Q.T @ V)
        return A / (np.linalg.norm(A, axis=0) if scaling == "unit" else np.sqrt(variances))

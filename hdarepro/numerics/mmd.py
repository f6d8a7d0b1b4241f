"""The maximum mean discrepancy (MMD) between two domains, and the embedding that shrinks it.

With the rows of both domains stacked in F, source first, ‖Fᵀe₀‖² is the squared distance between
the domains' means, and ‖Fᵀe_c‖² that between their means of class c. The papers sum these through
an n x n matrix M. Here M = EEᵀ is never formed: its factor E has K + 1 columns.
"""

from typing import Literal

import numpy as np
from numpy.polynomial.chebyshev import chebvander
from scipy.linalg import block_diag

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.rows import mean_weights
from hdarepro.numerics.subspaces import leading_eigenpairs, rounding_level, with_fixed_signs

NO_LABEL = -1
ACCURACY = 1e-12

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
    B may be singular, so the problem is turned round. Along B's own axes, B is a diagonal Λ, and
    with P = FᵀE/√λ the leading solutions of Λa = ψ (I + PPᵀ) a are sought.
    """

    def __init__(self, F: Floats) -> None:
        centred = F - F.mean(axis=0)
        B = centred.T @ centred
        variances, axes = np.linalg.eigh(B)
        self.F, self.axes = F, np.ascontiguousarray(axes[:, ::-1])
        self.variances = np.where(variances > rounding_level(B, F), variances, 0)[::-1]
        self.rank = int(np.count_nonzero(self.variances))

    def directions(self, E: Floats, lam: float, dim: int, scaling: Scaling) -> Floats:
        """`dim` columns a, at most `rank`, with aᵀa = 1 ("unit") or aᵀBa = 1 ("constraint")."""
        P = self.axes.T @ (self.F.T @ E) / np.sqrt(lam)
        basis = search_space(self.variances, P, dim)
        # With T = (I + PPᵀ)^−½, a = Tv for the leading eigenvectors v of TΛT.
        Q, s, _ = np.linalg.svd(basis.T @ P, full_matrices=False)
        shrink = Q.T * (1 - (1 + s**2) ** -0.5)[:, None]
        T = basis - basis @ Q @ shrink
        deviations = np.sqrt(self.variances)[:, None]
        root = deviations * T
        A = T @ leading_eigenpairs(root.T @ root, dim, noise=-np.inf)[1]
        A /= np.linalg.norm(A if scaling == "unit" else deviations * A, axis=0)
        return with_fixed_signs(self.axes @ A)


def search_space(variances: Floats, P: Floats, dim: int) -> Floats:
    """An orthonormal basis that holds the `dim` leading solutions to within ACCURACY.

    Entry j of a solution is (Pc)ⱼ / (1 − Λⱼ/ψ), for some c. As P has few columns, ψ is at least
    the variance at place dim + their number. Along the axes whose variance is well below that,
    1 / (1 − Λⱼ/ψ) is a polynomial of low degree in Λⱼ. So the basis keeps the leading axes whole,
    and of the rest only P times such polynomials. The cut is placed to make it smallest.
    """
    size, n_columns = P.shape
    cuts = np.arange(dim + n_columns, size)
    if not len(cuts) or variances[cuts[0]] == 0:
        return np.eye(size)
    ratios = np.clip(variances[cuts] / variances[cuts[0] - 1], 1e-9, 1 - 1e-9)
    # Each further Chebyshev term divides the error by exp(arccosh(2/ratio − 1)).
    terms = np.ceil(-np.log(ACCURACY) / np.arccosh(2 / ratios - 1)).astype(int)
    best = np.argmin(cuts + terms * n_columns)
    cut = cuts[best]
    if cut + terms[best] * n_columns >= size:
        return np.eye(size)
    polynomials = chebvander(2 * variances[cut:] / (variances[cut] or 1) - 1, terms[best] - 1)
    products = polynomials[:, :, None] * P[cut:, None, :]
    return block_diag(np.eye(cut), np.linalg.qr(products.reshape(size - cut, -1))[0])

"""CDLS's energy E, as a quadratic in the source map and as one in the landmark weights.

The map is found by a solve as large as the source's rows or its width, whichever is less.
"""

import numpy as np

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.cdls.landmark_qp import GroupedGram

NO_CLASS = -1  # an unlabeled row before its first pseudo-label
SOURCE, LABELED, UNLABELED = range(3)


def map_energy(Z: Floats, w: Floats, y: Ints, role: Ints) -> tuple[Floats, Floats, Floats]:
    """V, m and NZ such that E = tr(UᵀMU) − 2 tr(UᵀNZ) + const, for U = XA and M = VVᵀ + diag m."""
    source = role == SOURCE
    member, totals, e = _class_totals(w, y, role)
    means = w[:, None] * _mean_coefficients(w, member, role)
    V, W = means[source], -means[~source]
    weighted = w[:, None] * member
    pull = weighted[source] * e
    m = pull @ (totals[LABELED] + totals[UNLABELED])
    return V, m, V @ (W.T @ Z) + pull @ (weighted[~source].T @ Z)


def weight_energy(
    U: Floats, y: Ints, role: Ints, delta: float, cross_class_cost: bool
) -> tuple[Floats, Floats]:
    """`grouped_weight_energy`, with H written out."""
    H, f = grouped_weight_energy(U, y, role, delta, cross_class_cost)
    return H.written_out(), f


def grouped_weight_energy(
    U: Floats, y: Ints, role: Ints, delta: float, cross_class_cost: bool
) -> tuple[GroupedGram, Floats]:
    """H and f such that E = ½wᵀHw + fᵀw + const, for feasible source and unlabeled weights w.

    The constraints fix every class's total weight, and with it each denominator of E.
    """
    free = role != LABELED
    w = np.where(free, delta, 1.0)
    member, totals, e = _class_totals(w, y, role)
    means = _mean_coefficients(w, member, role)

    # Inner products: E holds Σ_ij w_i w_j (left_i · right_j) (u_i · u_j).
    same_role = [member * (role == part)[:, None] for part in range(3)]
    left = np.hstack([means, *(-e * part for part in same_role)])
    right = np.hstack([means, *(member - part for part in same_role)])
    # The rows of one class and role form a group, and share their `left` and `right`.
    kinds = 2 * y[free] + (role[free] == SOURCE)
    _, first, groups = np.unique(kinds, return_index=True, return_inverse=True)
    H = GroupedGram(U[free], groups, 2 * left[free][first] @ right[free][first].T)
    f = 2 * np.sum(left[free] @ (right[~free].T @ U[~free]) * U[free], axis=1)

    # Squared norms: a row pays e_c ‖u‖² for each unit of weight that it is paired with.
    partners = totals.sum(axis=0) - totals
    paired = partners.sum(axis=1)[role] if cross_class_cost else partners[role, y]
    return H, f + (e[y] * paired * np.sum(U**2, axis=1))[free]


def _class_totals(w: Floats, y: Ints, role: Ints) -> tuple[Floats, Floats, Floats]:
    """Class indicators (rows x classes), total weights (roles x classes) and e."""
    member = (y[:, None] == np.arange(y.max() + 1)).astype(float)
    totals = (w * (role == np.arange(3)[:, None])) @ member
    source, labeled, unlabeled = totals
    return member, totals, _reciprocal(source * labeled + (source + labeled) * unlabeled)


def _mean_coefficients(w: Floats, member: Floats, role: Ints) -> Floats:
    """Columns k with Σ_i k_i w_i u_i = μ_S − μ_T: for the whole domains, then for each class."""
    sets = np.c_[np.ones(len(w)), member]
    source = sets * (role == SOURCE)[:, None]
    target = sets - source
    in_both = (w @ source > 0) & (w @ target > 0)
    return in_both * (source * _reciprocal(w @ source) - target * _reciprocal(w @ target))


def _reciprocal(x: Floats) -> Floats:
    return np.divide(1, x, out=np.zeros_like(x), where=x > 0)


class SourceMap:
    """The A that minimises tr(AᵀXᵀMXA) − 2 tr(AᵀXᵀNZ) + ridge ‖A‖², for one M after another."""

    def __init__(self, X: Floats, ridge: float) -> None:
        self.X, self.ridge = X, ridge
        self.gram = X @ X.T if len(X) <= X.shape[1] else None

    def fit(self, V: Floats, m: Floats, NZ: Floats) -> Floats:
        """Find A for M = VVᵀ + diag m, and return the mapped rows XA."""
        X = self.X
        if self.gram is None:  # A = (XᵀMX + ridge I)⁻¹XᵀNZ
            XV = X.T @ V
            self._A = self._solve(XV @ XV.T + (X.T * m) @ X, X.T @ NZ)
            return X @ self._A

        # A = Xᵀ(MXXᵀ + ridge I)⁻¹NZ, in which the rows without weight take no part.
        used = V.any(axis=1) | (m != 0)
        V, system = V[used], self.gram[used].compress(used, axis=1)
        between_means = V @ (V.T @ system)
        system *= m[used, None]
        system += between_means
        self._dual = np.zeros_like(NZ)
        self._dual[used] = self._solve(system, NZ[used])
        return self.gram @ self._dual

    def matrix(self) -> Floats:
        """The last A."""
        return self._A if self.gram is None else self.X.T @ self._dual

    def _solve(self, system: Floats, right_side: Floats) -> Floats:
        system[np.diag_indices(len(system))] += self.ridge
        return np.linalg.solve(system, right_side)

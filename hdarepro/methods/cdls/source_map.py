"""CDLS's map of the source, by a solve as large as its rows or its width, whichever is less."""

import numpy as np

from hdarepro.arrays import Floats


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

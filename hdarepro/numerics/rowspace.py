"""Coordinates in the span of a few wide rows."""

import numpy as np
from scipy.linalg import qr

from hdarepro.arrays import Floats


class RowSpace:
    """An orthonormal basis that spans the rows of X, and their `coordinates` in it.

    Inner products are unchanged, so a rotation-invariant problem whose solution lies in the span
    can be solved in min(rows, features) dimensions, and lifted back.
    """

    def __init__(self, X: Floats) -> None:
        self._basis: Floats | None = None
        self.coordinates = X
        if X.shape[0] < X.shape[1]:
            self._basis, triangle = qr(X.T, mode="economic", check_finite=False)
            self.coordinates = np.ascontiguousarray(triangle.T)

    def lift(self, directions: Floats) -> Floats:
        """Columns given in these coordinates, as vectors of the original features."""
        return directions if self._basis is None else self._basis @ directions

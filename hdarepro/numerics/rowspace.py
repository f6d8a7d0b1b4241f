"""Coordinates in the span of a few wide rows."""

import numpy as np
from scipy.linalg.lapack import dgemqrt, dgeqrt

from hdarepro.arrays import Floats

BLOCK = 128  # The reflections that LAPACK applies at once.


class RowSpace:
    """An orthonormal basis that spans the rows of X, and their `coordinates` in it.

    Inner products are unchanged, so a rotation-invariant problem whose solution lies in the span
    can be solved in min(rows, features) dimensions, and lifted back.

    The basis is Q of Xᵀ = QR. It is kept as LAPACK's reflections: forming it would double the work.
    """

    def __init__(self, X: Floats) -> None:
        self._reflections: tuple[Floats, Floats] | None = None
        self.coordinates = X
        if 0 < X.shape[0] < X.shape[1]:
            packed, blocks, _ = dgeqrt(min(BLOCK, len(X)), X.T)
            self._reflections = packed, blocks
            self.coordinates = np.tril(packed[: len(X)].T)

    def lift(self, directions: Floats) -> Floats:
        """Columns given in these coordinates, as vectors of the original features."""
        if self._reflections is None:
            return directions
        packed, blocks = self._reflections
        padded = np.zeros((len(packed), directions.shape[1]), order="F")
        padded[: len(directions)] = directions
        if not padded.size:
            return padded
        return np.ascontiguousarray(dgemqrt(packed, blocks, padded, overwrite_c=True)[0])

"""Distances between rows, the Gaussian kernel, and the nearest-neighbour classifier."""

from collections.abc import Iterator

import numpy as np

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.rows import row_blocks


def squared_distances(A: Floats, B: Floats) -> Floats:
    """‖a − b‖² for each row a of A and each row b of B."""
    if len(B):
        # Far from the origin, ‖a‖² − 2aᵀb + ‖b‖² would cancel to noise.
        centre = B.mean(axis=0)
        A, B = A - centre, B - centre
    distances = A @ (-2.0 * B.T)
    distances += np.einsum("ij,ij->i", A, A)[:, None]
    distances += np.einsum("ij,ij->i", B, B)
    return np.maximum(distances, 0, out=distances)


def rbf_kernel(A: Floats, B: Floats, gamma: float) -> Floats:
    """exp(−γ‖a − b‖²) for each row a of A and each row b of B."""
    kernel = squared_distances(A, B)
    kernel *= -gamma
    return np.exp(kernel, out=kernel)


def mean_squared_distance(X: Floats) -> float:
    """The mean of ‖x − x′‖² over all n² pairs of rows, a row paired with itself included."""
    return float(2 * X.var(axis=0).sum())


class NearestRow:
    """1-NN by Euclidean distance. A tie goes to the first row. Labels 0 … K − 1 all occur."""

    def __init__(self, X: Floats, y: Ints) -> None:
        # Far from the origin, inner products would cancel to noise. Shifting by a row, unlike by
        # the mean, keeps whole numbers whole, and so their ties exact.
        self.origin = X[0].copy()
        self.rows, self.y = X - self.origin, y

    def predict(self, X: Floats) -> Ints:
        codes = np.empty(len(X), np.intp)
        for block, excess in self._compare(X):
            codes[block] = self.y[excess.argmin(axis=1)]
        return codes

    def scores(self, X: Floats) -> Floats:
        """Rows x classes: minus the distance to the class's nearest row."""
        order = np.argsort(self.y, kind="stable")
        starts = np.unique(self.y[order], return_index=True)[1]
        scores = np.empty((len(X), len(starts)))
        for block, excess in self._compare(X):
            squares = np.minimum.reduceat(excess[:, order], starts, axis=1)
            squares += np.sum((X[block] - self.origin) ** 2, axis=1, keepdims=True)
            found = -np.sqrt(np.maximum(squares, 0))
            # The least possible step makes the winner of a tie the arg max.
            winners = np.arange(len(found)), self.y[excess.argmin(axis=1)]
            found[winners] = np.nextafter(found[winners], np.inf)
            scores[block] = found
        return scores

    def _compare(self, X: Floats) -> Iterator[tuple[slice, Floats]]:
        """‖x − r‖² − ‖x‖², for a block of rows x at a time and each stored row r."""
        squares = np.einsum("ij,ij->i", self.rows, self.rows)
        for block in row_blocks(len(X)):
            excess = (-2 * (X[block] - self.origin)) @ self.rows.T
            excess += squares
            yield block, excess

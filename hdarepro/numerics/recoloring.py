"""CORAL's map, which gives the source the target's covariance."""

import warnings

from hdarepro.arrays import Floats
from hdarepro.numerics.subspaces import right_singular_pairs

# Z-scored rows have a variance of at least 1 in some direction, and unit rows far less.
SMALL_VARIANCE = 0.5


class CovariancePower:
    """x ↦ x (C + I)^q, for the covariance C of some rows.

    With C = V diag(variances) Vᵀ, the power is I + V diag((1 + variances)^q − 1) Vᵀ, so wide rows
    need no D x D matrix.
    """

    def __init__(self, X: Floats, q: float) -> None:
        sigma, self.V = right_singular_pairs(X - X.mean(axis=0))
        self.variances = sigma**2 / max(len(X) - 1, 1)
        self.gains = (1 + self.variances) ** q - 1

    def __call__(self, X: Floats) -> Floats:
        return X + (X @ self.V * self.gains) @ self.V.T


class Recoloring:
    """x ↦ xA, with A = (C_S + I)^−½ (C_T + I)^½ for the two domains' covariances."""

    def __init__(self, X_source: Floats, X_target: Floats) -> None:
        self.whiten, self.color = CovariancePower(X_source, -0.5), CovariancePower(X_target, 0.5)
        if (
            max(part.variances.max(initial=0) for part in (self.whiten, self.color))
            < SMALL_VARIANCE
        ):
            warnings.warn(
                "CORAL's map barely moves rows whose variance is far below its ridge of 1; "
                "end the preprocessing with zscore",
                stacklevel=2,
            )

    def __call__(self, X: Floats) -> Floats:
        return self.color(self.whiten(X))

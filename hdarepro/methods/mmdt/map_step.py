"""The step of MMDT that finds its map."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from hdarepro.arrays import Floats
from hdarepro.numerics.rows import unit_rows

MAX_STEPS = 1_000_000
RELEASED_TOLERANCE = 0.01
EXACT_TOLERANCE = 1e-5
RUNAWAY = 1e4  # In units of γ, which is about the size of an optimal multiplier.


class MapStep:
    """The dual of A's problem, in multipliers a ≥ 0 for each row and class, with Λ = a ∘ signs:

        minimise  ½⟨Λ, G_X Λ G_W⟩ + ‖a‖²/2γ − ⟨a, 1 − signs ∘ F₀⟩

    G_X and G_W hold the cosines among the rows of X and of W, and F₀ those between them, or zeros
    if the widths differ. Both solvers change one multiplier at a time.
    """

    def __init__(self, X: Floats, W: Floats, signs: Floats, gamma: float) -> None:
        self.X, W = unit_rows(X), unit_rows(W)
        self.G_W, self.signs, self.gamma = W @ W.T, signs, gamma
        self.equal_widths = X.shape[1] == W.shape[1]
        self.scores = self.X @ W.T if self.equal_widths else np.zeros_like(signs)
        self.a = np.zeros_like(signs)

    def exact(self) -> Floats:
        for _ in range(MAX_STEPS):
            slopes = self._downhill()
            violations = np.where(self.a > 0, np.abs(slopes), slopes)
            entry = _largest(violations)
            if violations[entry] < EXACT_TOLERANCE:
                return self.a
            self._move(entry, slopes[entry])
        return self._unfinished()

    def released(self) -> Floats:
        """Its step adds a/γ where `exact` subtracts it, so each revisit about doubles a multiplier.

        With equal widths it looks for convergence only at every thousandth step. Few rows and
        classes would be revisited until they overflowed, so it also ends when one has run away.
        """
        for number in range(1, MAX_STEPS + 1):
            slopes = self._downhill()
            entry = _largest(slopes)
            looks = not self.equal_widths or number % 1000 == 0
            if looks and slopes[entry] < RELEASED_TOLERANCE:
                return self.a
            if self.a[entry] > RUNAWAY * self.gamma:
                return self.a
            self._move(entry, slopes[entry] + 2 * self.a[entry] / self.gamma)
        return self._unfinished()

    def _downhill(self) -> Floats:
        """Minus the gradient."""
        return 1 - self.signs * self.scores - self.a / self.gamma

    def _move(self, entry: tuple[int, int], slope: float) -> None:
        row, label = entry
        change = max(slope / (1 + 1 / self.gamma), -self.a[entry])
        self.a[entry] += change
        self.scores += np.outer(self.X @ self.X[row], change * self.signs[entry] * self.G_W[label])

    def _unfinished(self) -> Floats:
        message = f"MMDT's map did not converge in {MAX_STEPS} steps; lower gamma"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self.a


def _largest(values: Floats) -> tuple[int, int]:
    """(row, class) of the largest entry. A tie goes to the lowest class, then the lowest row."""
    label, row = divmod(int(values.T.argmax()), len(values))
    return row, label

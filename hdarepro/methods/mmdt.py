"""Max-margin domain transforms, as its authors' program computes them."""

import warnings
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from sklearn.exceptions import ConvergenceWarning

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import (
    Count,
    Embedding,
    Grid,
    Positive,
    Problem,
    Setting,
    Sizes,
    dense_bytes,
)
from hdarepro.numerics.rows import one_hot, unit_rows
from hdarepro.numerics.rowspace import RowSpace
from hdarepro.numerics.subspaces import EPSILON

BIBTEX = """\
@inproceedings{hoffman2013efficient,
  author = {Hoffman, Judy and Rodner, Erik and Donahue, Jeff and Darrell, Trevor and Saenko, Kate},
  title = {Efficient Learning of Domain-invariant Image Representations},
  booktitle = {International Conference on Learning Representations},
  year = {2013},
}"""

MAX_NEWTON_STEPS = 500
BISECTIONS = 30
SETTLED = 1e-14  # The squared length of a step, against that of w.

MAX_STEPS = 1_000_000
RELEASED_TOLERANCE = 0.01
EXACT_TOLERANCE = 1e-5
RUNAWAY = 1e4  # In units of γ, which is about the size of an optimal multiplier.


@dataclass(eq=False, repr=False)
class MMDT(Embedding):
    """Max-margin domain transforms: SVMs, and a map of target rows into the source's space.

    It alternates between the one-against-the-rest SVMs W and the map A:

        W minimises  ½‖W‖² + C_S Σ_source ξ(xWᵀ)² + C_T Σ_target ξ(xAWᵀ)²
        A minimises  ½‖A − I‖² + ½γ Σ_target ξ(xAWᵀ)²

    ξ is the hinge loss of each class's score. Rows have a 1 appended, and unlabeled rows are not
    used. I cuts a row or pads it with zeros, and A = I + XᵀΛW for the labeled target rows X. The
    authors find Λ for unit rows of X and W, without I's term if the widths differ, and then apply
    it to the rows as they are. So the two steps share no single objective.

    Parameters
    ----------
    C_source : float, default=0.05
        C_S, the cost of the source rows' loss.
    C_target : float, default=1.0
        C_T, the cost of the labeled target rows' loss.
    gamma : float, default=0.0001
        γ, the weight of the loss in finding A. At the default, A stays close to I.
    solver : {"released", "exact"}, default="exact"
        "exact" finds the optimal Λ. "released" keeps a sign error of the authors' solver, which
        overshoots when the widths are equal.
    rounds : int, default=2
        How many times W and then A are found.

    Attributes
    ----------
    weights_ : ndarray
        The SVMs' weights W.

    References
    ----------
    Hoffman, Rodner, Donahue, Darrell and Saenko, "Efficient Learning of Domain-invariant Image
    Representations", International Conference on Learning Representations, 2013.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:50] / 16, X[100:200, :48] / 16  # other features
    >>> model = MMDT().fit(source, y[:50], target[40:], target[:40], y[100:140])
    >>> model.score(target[40:], y[140:200]) > 0.5  # of ten classes
    True
    """

    C_source: Positive = 0.05
    C_target: Positive = 1.0
    gamma: Positive = 1e-4
    solver: Literal["released", "exact"] = "exact"
    rounds: Count = 2

    id = "mmdt"
    heading = "MMDT"
    setting = Setting.HETEROGENEOUS
    citation = "Hoffman, Rodner, Donahue, Darrell and Saenko, ICLR 2013"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"C_source": [0.05, 0.005, 0.5], "C_target": [1.0, 10.0]}
    requires = frozenset({"labeled_target"})

    def memory_needed(self, sizes: Sizes) -> int:
        return dense_bytes(sizes._replace(n_unlabeled=0), copies=7, squares=3)

    def _fit(self, problem: Problem) -> None:
        X_source, X = with_ones(problem.X_source), with_ones(problem.X_labeled)
        y = np.concatenate([problem.y_source, problem.y_labeled])
        costs = np.repeat([self.C_source, self.C_target], [len(X_source), len(X)])
        signs = 2 * one_hot(problem.y_labeled, problem.n_classes) - 1
        mapped = resized(X, X_source.shape[1])

        for _ in range(self.rounds):
            self.weights_ = one_vs_rest(np.vstack([X_source, mapped]), y, costs)
            step = MapStep(X, self.weights_, signs, self.gamma)
            multipliers = step.released() if self.solver == "released" else step.exact()
            self.shift_ = X.T @ (multipliers * signs)  # A = I + shift W, which is never formed.
            mapped = self._project(problem.X_labeled, source=False)

    def _project(self, X: Floats, *, source: bool) -> Floats:
        X, W = with_ones(X), self.weights_
        return X if source else resized(X, W.shape[1]) + X @ self.shift_ @ W

    def _scores(self, X: Floats) -> Floats:
        return self._project(X, source=False) @ self.weights_.T


def with_ones(X: Floats) -> Floats:
    return np.column_stack([X, np.ones(len(X))])


def resized(X: Floats, width: int) -> Floats:
    """X times the rectangular identity."""
    return np.pad(X[:, :width], [(0, 0), (0, max(width - X.shape[1], 0))])


def one_vs_rest(X: Floats, y: Ints, costs: Floats) -> Floats:
    """Classes x features, with a cost cᵢ for each row.

        minimise  ½‖w‖² + Σᵢ cᵢ max(1 − yᵢ xᵢᵀw, 0)²  over w

    This is LIBLINEAR's problem. Its solvers crawl on z-scored wide rows, where Newton's method ends
    in a few steps: for a fixed set of rows inside the margin, the problem is ridge regression.
    """
    span = RowSpace(X)
    signs = (np.where(y == label, 1.0, -1.0) for label in np.unique(y))
    weights = [_newton(span.coordinates * each[:, None], costs) for each in signs]
    return span.lift(np.column_stack(weights)).T


def _newton(signed_rows: Floats, costs: Floats) -> Floats:
    w = np.zeros(signed_rows.shape[1])
    for _ in range(MAX_NEWTON_STEPS):
        shortfalls = 1 - signed_rows @ w
        inside = shortfalls > 0
        step = _ridge(signed_rows[inside], 2 * costs[inside]) - w if inside.any() else -w
        gains = signed_rows @ step

        # The objective is convex along the step: bisect for the point where its slope is 0.
        short, long = 0.0, 1.0
        for _ in range(BISECTIONS):
            length = (short + long) / 2
            hinges = np.maximum(shortfalls - length * gains, 0)
            if (w + length * step) @ step < 2 * (costs * hinges) @ gains:
                short = length
            else:
                long = length
        w = w + long * step
        if step @ step <= SETTLED * (w @ w) or short == 0:
            return w
    message = f"MMDT's SVM did not converge in {MAX_NEWTON_STEPS} steps; scale the features"
    warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return w


def _ridge(rows: Floats, weights: Floats) -> Floats:
    """The w that minimises ‖w‖² + Σᵢ weightᵢ (1 − rowᵢᵀw)², by the smaller of its two systems."""
    roots = np.sqrt(weights)
    A = rows * roots[:, None]
    wide = len(A) < A.shape[1]
    gram = A @ A.T if wide else A.T @ A
    # On very long rows, rounding would otherwise outweigh the ridge.
    gram[np.diag_indices_from(gram)] += 1 + 8 * EPSILON * np.trace(gram)
    factor = cho_factor(gram, check_finite=False)
    return A.T @ cho_solve(factor, roots) if wide else cho_solve(factor, roots @ A)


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

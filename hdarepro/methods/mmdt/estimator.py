"""Max-margin domain transforms, as its authors' program computes them."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from hdarepro.arrays import Floats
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
from hdarepro.methods.mmdt.map_step import MapStep
from hdarepro.methods.mmdt.squared_hinge import one_vs_rest
from hdarepro.numerics.rows import one_hot

BIBTEX = """\
@inproceedings{hoffman2013efficient,
  author = {Hoffman, Judy and Rodner, Erik and Donahue, Jeff and Darrell, Trevor and Saenko, Kate},
  title = {Efficient Learning of Domain-invariant Image Representations},
  booktitle = {International Conference on Learning Representations},
  year = {2013},
}"""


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

"""Heterogeneous feature augmentation, by Algorithm 1 of Li, Duan, Xu and Tsang (2014)."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.linalg import block_diag

from hdarepro.arrays import Floats
from hdarepro.methods.base import (
    COSTS,
    Count,
    Grid,
    Method,
    Positive,
    Problem,
    Setting,
    Sizes,
    dense_bytes,
)
from hdarepro.numerics.distances import mean_squared_distance, rbf_kernel
from hdarepro.numerics.rows import row_blocks
from hdarepro.numerics.smo import Kernel, solve_svm
from hdarepro.numerics.subspaces import EPSILON, leading_eigenpairs

MAX_FITS = 100

BIBTEX = """\
@inproceedings{duan2012learning,
  author = {Duan, Lixin and Xu, Dong and Tsang, Ivor W.},
  title = {Learning with Augmented Features for Heterogeneous Domain Adaptation},
  booktitle = {International Conference on Machine Learning},
  year = {2012},
}"""


class Machine(NamedTuple):
    """An SVM on the kernel G + Σ dₘ vₘvₘᵀ: a = α ∘ y, its intercept, d, and the dual's value."""

    a: Floats
    intercept: float
    d: Floats
    objective: float


@dataclass(eq=False, repr=False)
class HFA(Method):
    """Heterogeneous feature augmentation: SVMs on each domain's features and a common space.

        minimise over H ⪰ 0, tr H ≤ λ  the maximum over α of  Σα − ½ aᵀG^½(H + I)G^½a

    a = α ∘ y, with 0 ≤ α ≤ C and Σa = 0, runs over the source and labeled target rows; unlabeled
    rows are not used. G = blockdiag(G_S, G_T) holds each domain's Gaussian kernel, whose bandwidth
    is the mean squared distance of those rows. H grows one rank at a time: G^½HG^½ = Σ dₘ vₘvₘᵀ,
    with vₘ = Guₘ and weights d that sum to 1. The method holds a few n x n matrices.

    Parameters
    ----------
    C : float, default=1.0
        The cost of the SVMs.
    lam : float, default=100.0
        λ, the bound on the common space.
    rounds : int, default=50
        The most rounds, each of which adds one vector uₘ to a class.
    tol : float, default=0.001
        The relative change of the objective that ends the search for d, and for more vectors.

    Attributes
    ----------
    objectives_ : list
        Each class's objective after each vector.

    References
    ----------
    Duan, Xu and Tsang, "Learning with Augmented Features for Heterogeneous Domain Adaptation",
    International Conference on Machine Learning, 2012.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:50] / 16, X[100:200, :48] / 16  # other features
    >>> model = HFA().fit(source, y[:50], target[40:], target[:40], y[100:140])
    >>> model.score(target[40:], y[140:200]) > 0.5  # of ten classes
    True
    """

    C: Positive = 1.0
    lam: Positive = 100.0
    rounds: Count = 50
    tol: Positive = 1e-3

    id = "hfa"
    heading = "HFA"
    setting = Setting.HETEROGENEOUS
    citation = "Duan, Xu and Tsang, ICML 2012"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"C": COSTS}
    requires = frozenset({"labeled_target"})

    def growth(self) -> str:
        return "memory grows as the square of the labeled rows, and time up to their cube"

    def memory_needed(self, sizes: Sizes) -> int:
        kernels = 6 * 8 * (sizes.n_source + sizes.n_labeled) ** 2
        return kernels + dense_bytes(sizes._replace(n_unlabeled=0), copies=3, squares=0)

    def _fit(self, problem: Problem) -> None:
        X_source, self.rows_ = problem.X_source, problem.X_labeled.copy()
        self.gamma_ = _gamma(self.rows_)
        blocks = [rbf_kernel(X, X, _gamma(X)) for X in (X_source, self.rows_)]
        G, y = block_diag(*blocks), np.concatenate([problem.y_source, problem.y_labeled])
        first = np.sqrt(self.lam / len(G)) * np.concatenate([_inverse_root_sums(B) for B in blocks])

        self.dual_coef_ = np.empty((len(self.rows_), problem.n_classes))
        self.intercept_, self.objectives_ = np.empty(problem.n_classes), []
        for label in range(problem.n_classes):
            U, machine, objectives = self._add_vectors(G, np.where(y == label, 1.0, -1.0), first)
            coef = machine.a + U @ (machine.d * (machine.a @ G @ U))
            self.dual_coef_[:, label] = coef[len(X_source) :]
            self.intercept_[label] = machine.intercept
            self.objectives_.append(objectives)

    def _add_vectors(
        self, G: Floats, signs: Floats, first: Floats
    ) -> tuple[Floats, Machine, list[float]]:
        """The outer loop. The next u is the one that would lower the objective most at this a."""
        U, a, objectives = first[:, None], np.zeros_like(first), list[float]()
        while True:
            machine = self._weigh_vectors(G, G @ U, signs, start=a)
            a = machine.a
            objectives.append(machine.objective)
            size = a @ G @ a
            if self._settled(objectives) or len(objectives) == self.rounds or size <= 0:
                return U, machine, objectives
            U = np.column_stack([U, a * np.sqrt(self.lam / size)])

    def _weigh_vectors(self, G: Floats, V: Floats, signs: Floats, start: Floats) -> Machine:
        """The inner loop: multiple kernel learning, alternating between a and d."""
        a, d, objectives = start, np.full(V.shape[1], 1 / V.shape[1]), list[float]()
        while True:
            a, intercept = solve_svm(Kernel(V * d, V, G), signs, self.C, start=a)
            reach = np.abs(a @ V)
            objectives.append(float(np.abs(a).sum() - (a @ G @ a + d @ reach**2) / 2))
            if self._settled(objectives) or len(objectives) == MAX_FITS or d @ reach == 0:
                return Machine(a, intercept, d, objectives[-1])
            d = d * reach / (d @ reach)

    def _settled(self, objectives: list[float]) -> bool:
        if len(objectives) < 2:
            return False
        before, now = objectives[-2:]
        return abs(now - before) <= self.tol * abs(now)

    def _scores(self, X: Floats) -> Floats:
        blocks = (rbf_kernel(X[block], self.rows_, self.gamma_) for block in row_blocks(len(X)))
        return np.vstack([kernel @ self.dual_coef_ for kernel in blocks]) + self.intercept_


def _gamma(X: Floats) -> float:
    """Rows that are all equal have no distance to go by, only rounding."""
    return 1 / mean_squared_distance(X) if np.ptp(X, axis=0).any() else 1.0


def _inverse_root_sums(G: Floats) -> Floats:
    """G^−½ 1, by the pseudo-inverse."""
    values, vectors = leading_eigenpairs(G, len(G), noise=8 * EPSILON * np.trace(G))
    return vectors @ (vectors.sum(axis=0) / np.sqrt(values))

"""Semi-supervised Heterogeneous Feature Augmentation (Li, Duan, Xu and Tsang, TPAMI 2014)."""

import math
import warnings
from dataclasses import dataclass
from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from pydantic import Field, SkipValidation
from scipy.linalg.blas import dsymv
from sklearn.exceptions import ConvergenceWarning

from hdarepro.arrays import Floats
from hdarepro.errors import InputError
from hdarepro.methods.base import (
    CUBIC_GROWTH,
    Count,
    Grid,
    Method,
    Positive,
    Problem,
    Setting,
    Sizes,
)
from hdarepro.methods.shfa.active_set import Head, minimise, start_at
from hdarepro.methods.shfa.kernel_weights import learn_weights
from hdarepro.methods.shfa.kernels import Kernels, kernel_gamma, shared_kernels
from hdarepro.methods.shfa.pseudo_labels import (
    Prior,
    checked_shares,
    class_shares,
    label_top,
    most_violated_labels,
    skewed_shares,
)
from hdarepro.methods.shfa.working_set import WorkingSet
from hdarepro.numerics.distances import rbf_kernel

MAX_KERNEL_STEPS = 200
MAX_QP_STEPS = 10_000
QP_TOLERANCE = 1e-6

BIBTEX = """\
@article{li2014learning,
  author = {Li, Wen and Duan, Lixin and Xu, Dong and Tsang, Ivor W.},
  title = {Learning with Augmented Features for Supervised and Semi-Supervised Heterogeneous
    Domain Adaptation},
  journal = {IEEE Transactions on Pattern Analysis and Machine Intelligence},
  volume = {36},
  number = {6},
  pages = {1134--1148},
  year = {2014},
}"""


class _Machine(NamedTuple):
    """One class against the rest: its score is g(x)ᵀ`coef` + `intercept`."""

    coef: Floats
    intercept: float
    objectives: list[float]  # ρ after each pair
    first_scores: Floats  # of the unlabeled rows, from the labeled target rows alone


@dataclass(eq=False, repr=False)
class SHFA(Method):
    """One-vs-rest SVMs that learn a feature space common to both domains, and the missing labels.

    G = blockdiag(G_S, G_T) holds each domain's Gaussian kernel, with γ = 1 / its mean squared
    distance, and R = G^½. D is diagonal: 1/`C` for labeled rows, 1/`C_unlabeled` for the others. A
    vector h with ‖h‖² = λ (`lam`) links the domains, and y labels all rows ±1. A pair of them gives

        Q_m = (G + 11ᵀ + R h_m h_mᵀ R) ∘ y_m y_mᵀ,

    and each class solves the ℓp multiple kernel problem

        ρ = max_d min_α αᵀ(Σ d_m Q_m + D)α,   d ≥ 0, ‖d‖_p = 1,   α ≥ 0, 1ᵀα = 1,

    over a working set that gains the most violated pair at each step (cutting planes). It stops
    at `max_pairs`, the usual end, or when ρ changes by less than the fraction `tol`. With g(x) the
    kernel from x to the target rows, the class's score is

        (1/ρ) Σ d_m [g(x)ᵀ(α∘y_m)_T + 1ᵀ(α∘y_m) + (g(x)ᵀ G_T^-½ h_m,T)(h_mᵀ R (α∘y_m))].

    Parameters
    ----------
    C : float, default=1.0
        The cost of the squared hinge loss on labeled rows.
    C_unlabeled : float, default=0.001
        Its cost on unlabeled rows.
    lam : float, default=100.0
        λ, the strength of the link between the domains.
    p : float, default=1.5
        The norm of the kernel weights d; at least 1.
    max_pairs : int, default=50
        The most pairs in the working set.
    tol : float, default=0.001
        The relative change in ρ that ends the search, for pairs and for d alike.
    class_prior : mapping or sequence of float, default=None
        The share of the unlabeled rows that each y labels +1, by label or in sorted label order.
        By default the shares are those of the labeled target rows or, where a first guess at the
        unlabeled rows is over 20 points off those, that guess's. The authors' program takes them
        from the test labels.

    Attributes
    ----------
    class_prior_ : ndarray of shape (n_classes,)
        The shares that were used.
    objectives_ : list of ndarray
        For each class, ρ after each pair.
    n_iter_ : int
        The most pairs that a class took.

    References
    ----------
    Li, Duan, Xu and Tsang, "Learning with Augmented Features for Supervised and Semi-supervised
    Heterogeneous Domain Adaptation", IEEE TPAMI 36(6), 2014.

    Examples
    --------
    The source has four features. The target has two, and labels for 15 of its rows.

    >>> from sklearn.datasets import load_iris
    >>> from hdarepro.methods import SHFA
    >>> X, y = load_iris(return_X_y=True)
    >>> petals = X[:, 2:]
    >>> model = SHFA().fit(X[::2], y[::2], petals[3::10], petals[1::10], y[1::10])
    >>> model.predict(petals[[3, 53, 103]])
    array([0, 1, 2])
    """

    C: Positive = 1.0
    C_unlabeled: Positive = 0.001
    lam: Positive = 100.0
    p: Annotated[float, Field(ge=1, allow_inf_nan=False)] = 1.5
    max_pairs: Count = 50
    tol: Positive = 0.001
    class_prior: Annotated[Prior | None, SkipValidation] = None

    id = "shfa"
    heading = "SHFA"
    setting = Setting.HETEROGENEOUS
    citation = (
        "Li, Duan, Xu and Tsang, Learning with Augmented Features for Supervised and "
        "Semi-supervised Heterogeneous Domain Adaptation, TPAMI 2014"
    )
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"C": [1.0, 0.1, 10.0]}
    requires = frozenset({"labeled_target"})

    def growth(self) -> str:
        return CUBIC_GROWTH

    def memory_needed(self, sizes: Sizes) -> int:
        n_target = sizes.n_labeled + sizes.n_unlabeled
        n = sizes.n_source + n_target
        rows = 3 * sizes.n_source * sizes.source_width + 4 * n_target * sizes.target_width
        return 8 * (7 * n**2 + (8 * self.max_pairs + MAX_KERNEL_STEPS) * n + rows)

    def check_params(self) -> None:
        super().check_params()
        if self.class_prior is not None:
            checked_shares(self.class_prior)

    def _fit(self, problem: Problem) -> None:
        self.class_prior_ = class_shares(self.class_prior, self.classes_, problem.y_labeled)
        X, self.X_fit_ = problem.X_source, problem.X_target
        self.gamma_ = kernel_gamma(self.X_fit_, "target")
        kernels = shared_kernels(
            rbf_kernel(X, X, kernel_gamma(X, "source")),
            rbf_kernel(self.X_fit_, self.X_fit_, self.gamma_),
            len(X) + len(problem.X_labeled),
            self.lam,
        )
        machines = self._fit_classes(kernels, problem)
        first_guesses = np.argmax([machine.first_scores for machine in machines], axis=0)
        shares = skewed_shares(self.class_prior_, first_guesses)
        if self.class_prior is None and shares is not None:
            self.class_prior_ = shares
            machines = self._fit_classes(kernels, problem)
        self.coef_ = np.column_stack([machine.coef for machine in machines])
        self.intercept_ = np.array([machine.intercept for machine in machines])
        self.objectives_ = [np.array(machine.objectives) for machine in machines]
        self.n_iter_ = max(map(len, self.objectives_))

    def _fit_classes(self, kernels: Kernels, problem: Problem) -> list[_Machine]:
        labels = np.r_[problem.y_source, problem.y_labeled]
        # Rounded, or a count such as 0.1 x 30 would pass for more than 3.
        counts = np.round(self.class_prior_ * len(problem.X_unlabeled), 9)
        try:
            return [
                self._fit_class(kernels, np.where(labels == label, 1.0, -1.0), counts[label])
                for label in range(problem.n_classes)
            ]
        except np.linalg.LinAlgError:
            raise InputError(
                f"SHFA's matrix is singular at C = {self.C:g} and lam = {self.lam:g}; lower them"
            ) from None

    def _scores(self, X: Floats) -> Floats:
        return rbf_kernel(X, self.X_fit_, self.gamma_) @ self.coef_ + self.intercept_

    def _fit_class(self, kernels: Kernels, known: Floats, count: float) -> _Machine:
        """Cutting planes, for the ±1 labels `known` and about `count` positives among the rest."""
        G, target = kernels.G, slice(kernels.n_source, None)
        costs = self.C, self.C_unlabeled
        pairs = WorkingSet(G, kernels.n_source, known, costs, self.max_pairs, math.ceil(count))
        first_scores = self._supervised_scores(kernels, known)
        y = np.r_[known, label_top(first_scores, count)]
        Rh, c = kernels.first_Rh, kernels.first_c
        added = []
        path: Floats = np.zeros((1, len(G)))
        objectives: list[float] = []
        while True:
            pairs.add(Rh, y)
            added.append((y, Rh, c))
            alpha, d, rho, path = self._learn_weights(pairs, path)
            objectives.append(rho)
            if pairs.size == self.max_pairs or self._settled(objectives):
                break
            y = most_violated_labels(kernels.F, kernels.F_magnitude, alpha, known, count)
            # h is R(α∘y), scaled: so Rh and G^-½ h need no matrix root.
            Rh = dsymv(1.0, G.T, alpha * y)  # It reads half of G.
            scale = np.sqrt(self.lam / max(float((alpha * y) @ Rh), 1e-12))
            Rh, c = scale * Rh, scale * (alpha * y)[target]

        Y, RH, Cs = (np.array(part) for part in zip(*added, strict=True))
        signed = alpha * Y
        coef = d @ (signed[:, target] + Cs * np.sum(RH * signed, axis=1, keepdims=True))
        return _Machine(coef / rho, d @ signed.sum(axis=1) / rho, objectives, first_scores)

    def _supervised_scores(self, kernels: Kernels, known: Floats) -> Floats:
        """The unlabeled rows' scores from the same machine on the labeled target rows alone."""
        y = known[kernels.n_source :]
        K = kernels.G[kernels.n_source :, kernels.n_source : len(known)] + 1
        Q = Head(K[: len(y)] * np.outer(y, y), np.zeros((1, len(y))), np.ones(1), 1 / self.C)
        solution = start_at(Q, np.zeros(len(y)))
        if not minimise(Q, np.ones(len(y)), solution, QP_TOLERANCE):
            _warn("the simplex QP did not converge")
        return K[len(y) :] @ (solution.x / solution.x.sum() * y)

    def _learn_weights(
        self, pairs: WorkingSet, last_path: Floats
    ) -> tuple[Floats, Floats, float, Floats]:
        """α, d and ρ by alternation from uniform d, and the path that α/ρ took."""
        Q = pairs.combine(np.full(pairs.size, pairs.size ** (-1 / self.p)))
        path = np.empty((MAX_KERNEL_STEPS, last_path.shape[1]))
        steps, settled, converged = learn_weights(
            Q, float(self.p), float(self.tol), last_path, path, QP_TOLERANCE, MAX_QP_STEPS
        )
        if not converged:
            _warn("the simplex QP did not converge")
        if not settled:
            _warn(f"SHFA's kernel weights did not converge in {steps} steps; raise tol")
        rho = float(1 / path[steps - 1].sum())
        return rho * path[steps - 1], Q.head.d, rho, path[:steps].copy()

    def _settled(self, objectives: list[float]) -> bool:
        return len(objectives) > 1 and (
            abs(objectives[-1] - objectives[-2]) <= self.tol * objectives[-1]
        )


def _warn(message: str) -> None:
    warnings.warn(message, ConvergenceWarning, stacklevel=3)

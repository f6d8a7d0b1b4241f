"""Semi-supervised Heterogeneous Feature Augmentation (Li, Duan, Xu and Tsang, TPAMI 2014)."""

import math
import warnings
from dataclasses import dataclass
from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from pydantic import Field, SkipValidation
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
from hdarepro.methods.shfa.kernels import Kernels, kernel_gamma, shared_kernels
from hdarepro.methods.shfa.labels import label_top, most_violated_labels
from hdarepro.methods.shfa.prior import Prior, checked_shares, class_shares, warn_of_skew
from hdarepro.methods.shfa.simplex_qp import SplitMatrix, solve_simplex_qp
from hdarepro.methods.shfa.working_set import WorkingSet, symmetric_product
from hdarepro.numerics.kernels import rbf_kernel

MAX_KERNEL_STEPS = 200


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
    C, C_unlabeled : the costs of the squared hinge loss, on labeled rows and on the others.
    lam : λ, the strength of the link between the domains.
    p : the norm of the kernel weights d.
    max_pairs : the most pairs in the working set.
    tol : the relative change in ρ that ends the search, for pairs and for d alike.
    class_prior : the share of the unlabeled rows that each y labels +1, as a mapping from label to
        share or a sequence in sorted label order. By default the shares are those of the labeled
        target rows; the authors' program takes them from the test labels.

    Attributes
    ----------
    class_prior_ : the shares that were used.
    objectives_ : for each class, ρ after each pair.
    n_iter_ : the most pairs that a class took.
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
        return 8 * (7 * n**2 + 8 * self.max_pairs * n + rows)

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
        labels = np.r_[problem.y_source, problem.y_labeled]
        # Rounded, or a count such as 0.1 x 30 would pass for more than 3.
        counts = np.round(self.class_prior_ * len(problem.X_unlabeled), 9)
        try:
            machines = [
                self._fit_class(kernels, np.where(labels == label, 1.0, -1.0), counts[label])
                for label in range(problem.n_classes)
            ]
        except np.linalg.LinAlgError:
            raise InputError(
                f"SHFA's matrix is singular at C = {self.C:g} and lam = {self.lam:g}; lower them"
            ) from None
        self.coef_ = np.column_stack([machine.coef for machine in machines])
        self.intercept_ = np.array([machine.intercept for machine in machines])
        self.objectives_ = [np.array(machine.objectives) for machine in machines]
        self.n_iter_ = max(map(len, self.objectives_))
        if self.class_prior is None:
            first_scores = np.column_stack([machine.first_scores for machine in machines])
            warn_of_skew(self.class_prior_, first_scores.argmax(axis=1), self.classes_)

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
        path: list[Floats] = [np.zeros(len(G))]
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
            Rh = symmetric_product(G, alpha * y)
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
        Q = K[: len(y)] * np.outer(y, y) + np.eye(len(y)) / self.C
        alpha, _ = solve_simplex_qp(SplitMatrix.whole(Q), np.zeros(len(y)))
        return K[len(y) :] @ (alpha * y)

    def _learn_weights(
        self, pairs: WorkingSet, last_path: list[Floats]
    ) -> tuple[Floats, Floats, float, list[Floats]]:
        """α, d and ρ by alternation from uniform d, and the path that α/ρ took.

        One more pair changes that path little, so the last one says where to start each solve.
        """
        d = np.full(pairs.size, pairs.size ** (-1 / self.p))
        start, path, objectives = last_path[0], [], []
        for step in range(1, MAX_KERNEL_STEPS + 1):
            alpha, rho = solve_simplex_qp(pairs.combine(d), start)
            path.append(alpha / rho)
            objectives.append(rho)
            if pairs.size == 1 or self._settled(objectives):
                break
            if step == MAX_KERNEL_STEPS:
                message = f"SHFA's kernel weights did not converge in {step} steps; raise tol"
                warnings.warn(message, ConvergenceWarning, stacklevel=2)
                break
            d = (d * np.sqrt(pairs.forms(alpha))) ** (2 / (self.p + 1))
            d /= np.linalg.norm(d, self.p)
            start = path[-1]
            if step < len(last_path):
                start = start + last_path[step] - last_path[step - 1]
        return alpha, d, rho, path

    def _settled(self, objectives: list[float]) -> bool:
        return len(objectives) > 1 and (
            abs(objectives[-1] - objectives[-2]) <= self.tol * objectives[-1]
        )

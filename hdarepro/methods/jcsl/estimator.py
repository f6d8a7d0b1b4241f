"""Joint cross-domain classification and subspace learning (Fernando, Tommasi and Tuytelaars, 2015).

With T the target's principal directions, each class y has its own one-vs-all problem,

    G(V, w) = ‖w‖² + α ‖V − T‖² + β Σ_i max(0, 1 − y_i x_iᵀVw),                             (3)

over the source rows x_i, with y_i = ±1. A target row x goes to the class with the largest xᵀTw.
The solvers are in `sgd` (Algorithm 1) and `exact`.
"""

import warnings
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.methods.base import (
    Count,
    DefaultDim,
    Grid,
    NonNegative,
    Positive,
    Problem,
    Seed,
    Sizes,
)
from hdarepro.methods.jcsl.exact import Alternation
from hdarepro.methods.jcsl.sgd import Descent, Draws, draw_batches
from hdarepro.methods.references import FERNANDO_2015
from hdarepro.methods.unsupervised import SharedWork, UnsupervisedMethod, source_pca


@dataclass(eq=False, repr=False)
class JCSL(UnsupervisedMethod):
    """JCSL: learn a source basis V, near the target's T, together with the classifier on it.

    Parameters
    ----------
    dim : d, the columns of V and T.
    alpha : α, the pull of V towards T.
    beta : β, the weight of the hinge loss.
    solver : "sgd" is Algorithm 1 as printed. Each of its steps multiplies w by 1 − 2η, so its last
        iterate remembers only a few batches. "averaged" takes the same steps, and averages their
        second half. "exact" solves for w and for V in turn.
    max_iter : the steps of "sgd" and "averaged"; the most rounds of "exact".
    step_size, batch_size : η and γ of Algorithm 1.
    tol : "exact" stops once a round lowers the objective by less than this share.
    random_state : the seed of the batches, which all classes share.

    Attributes
    ----------
    target_basis_ : T.
    weights_ : w, in one row for each class.
    diverged_ : whether some class's steps ran away. That class keeps its last iterate in range.
    n_iter_ : the most steps or rounds that a class took.
    """

    dim: Count = 10
    alpha: Positive = 0.1
    beta: Positive = 0.1
    solver: Literal["sgd", "averaged", "exact"] = "averaged"
    max_iter: Count = 100
    step_size: Positive = 0.1
    batch_size: Count = 10
    tol: NonNegative = 1e-5
    random_state: Seed = None

    id = "jcsl"
    heading = "JCSL"
    citation = "Fernando, Tommasi and Tuytelaars, Pattern Recognition Letters 2015"
    bibtex = FERNANDO_2015
    default_grid: ClassVar[Grid] = {
        "dim": [DefaultDim(10), 30, 100],
        "alpha": [0.1, 0.01, 1.0],
        "beta": [0.1, 0.01, 1.0],
    }
    _batched = ("alpha", "beta")

    def predict_source(self, X: ArrayLike) -> Labels:
        """The labels of held-out source rows. They are scored with T, as target rows are."""
        return self.predict(X)

    def embed(self, X_source: ArrayLike, X_target: ArrayLike) -> list[tuple[Floats, Floats]]:
        """For each class, the source rows on its V and the target rows on T."""
        Xs, Z_target = self._rows(X_source, source=True), self._rows(X_target) @ self.target_basis_
        return [(Xs @ V, Z_target) for V in self.source_bases()]

    def source_bases(self) -> list[Floats]:
        """V for each class. Prediction has no use for them, so they are formed only on request."""
        return self._form_bases()

    def memory_needed(self, sizes: Sizes) -> int:
        if self.solver == "exact":
            return 4 * 8 * sizes.n_source**2
        drawn = min(sizes.n_source, self.max_iter * self.batch_size)
        return 8 * drawn * (drawn + self.max_iter)

    @classmethod
    def _fit_group(cls, models: list[Self], work: SharedWork) -> None:
        first = models[0]
        T = work.target_basis(first.dim)
        S = starting_basis(work.once(source_pca), T)
        solver: Alternation | Descent
        if first.solver == "exact":
            solver = Alternation(work.X_source, work.y_source, S, T, first.max_iter, first.tol)
        else:
            draws = work.once(_draws, first.max_iter, first.batch_size, first.random_state)
            solver = Descent(draws, S, T, first.step_size, averaged=first.solver == "averaged")
        for model in models:
            alpha, beta = float(model.alpha), float(model.beta)
            model.weights_, model.n_iter_, model.diverged_ = solver.weights(alpha, beta)
            model.target_basis_, model._form_bases = T, partial(solver.bases, alpha, beta)
            model.diagnostics_ = []

    def _fit(self, problem: Problem) -> None:
        super()._fit(problem)
        self.diagnostics_ = [(0, "objective", self._objective(problem.X_source, problem.y_source))]
        if self.diverged_:
            warnings.warn(
                f"JCSL's steps diverged at alpha = {self.alpha}, beta = {self.beta}; "
                "lower these or step_size, scale the features down, or use solver='exact'",
                ConvergenceWarning,
                stacklevel=3,
            )

    def _objective(self, X: Floats, y: Ints) -> float:
        """(3), summed over the classes."""
        total = 0.0
        for code, (V, w) in enumerate(zip(self.source_bases(), self.weights_, strict=True)):
            hinge = np.maximum(0, 1 - np.where(y == code, 1, -1) * (X @ (V @ w)))
            shift = V - self.target_basis_
            total += w @ w + self.alpha * np.vdot(shift, shift) + self.beta * hinge.sum()
        return float(total)

    def _predict(self, X: Floats) -> Ints:
        return np.linalg.multi_dot([X, self.target_basis_, self.weights_.T]).argmax(axis=1)


def starting_basis(source_directions: Floats, T: Floats) -> Floats:
    """S: the source's principal directions, signed to agree with T's, and T's beyond their rank."""
    known = source_directions[:, : T.shape[1]]
    shared, rest = np.split(T, [known.shape[1]], axis=1)
    return np.hstack([known * np.where(np.sum(known * shared, axis=0) < 0, -1, 1), rest])


def _draws(work: SharedWork, steps: int, batch_size: int, seed: Seed) -> Draws:
    batches = draw_batches(len(work.X_source), steps, batch_size, seed)
    return Draws.of(work.X_source, work.y_source, batches)

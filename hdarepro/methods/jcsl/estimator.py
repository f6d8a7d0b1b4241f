"""Joint cross-domain classification and subspace learning (Fernando, Tommasi and Tuytelaars, 2015).

The solvers are in `sgd` (Algorithm 1), `exact` and `released`.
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
    random_generator,
)
from hdarepro.methods.base.references import FERNANDO_2015
from hdarepro.methods.base.unsupervised import SharedWork, UnsupervisedMethod, source_pca
from hdarepro.methods.jcsl.exact import Alternation
from hdarepro.methods.jcsl.released import ReleasedDescent
from hdarepro.methods.jcsl.sgd import Descent, Draws, draw_batches

DEFAULT_DIM = DefaultDim(10)


@dataclass(eq=False, repr=False)
class JCSL(UnsupervisedMethod):
    """Learn a source basis V, near the target's principal directions T, with the classifier on it.

    Each class y has its own one-vs-all problem over the source rows x_i, with y_i = ±1:

        G(V, w) = ‖w‖² + α ‖V − T‖² + β Σ_i max(0, 1 − y_i x_iᵀVw).                         (3)

    A target row x goes to the class with the largest xᵀTw.

    Parameters
    ----------
    dim : int, default=10
        d, the columns of V and T.
    alpha : float, default=0.1
        α, the pull of V towards T.
    beta : float, default=0.1
        β, the weight of the hinge loss.
    solver : {"averaged", "sgd", "exact", "released"}, default="averaged"
        "sgd" is Algorithm 1 as printed. Each step multiplies w by 1 − 2η, which is 0.8 by default,
        so its last iterate remembers about 50 rows and never converges. "averaged" takes the same
        steps, and averages their second half. "exact" solves for w and for V in turn, without
        batches. "released" is the update of the authors' program, which has `batch_size` 25 and
        `max_iter` 1000. It departs from the paper: its step for V uses one row, with the sign that
        raises the loss.
    max_iter : int, default=100
        The steps of "sgd" and "averaged"; the most rounds of "exact", or epochs of "released".
    step_size : float, default=0.1
        η of Algorithm 1.
    batch_size : int or "all", default=10
        γ of Algorithm 1. "all" is the whole source, which suits many small classes: a batch of 10
        rarely holds a row of such a class.
    tol : float, default=1e-5
        "exact" stops once a round lowers the objective by less than this share.
    random_state : int or RandomState, default=None
        The seed of the batches.
    scores : {"raw", "unit", "standard"}, default="raw"
        How the classes' scores xᵀTw, which share no scale, are compared. "raw" is the paper's
        rule. "unit" divides each by its ‖w‖. "standard" z-scores each over the fitted target.
    start : {"source", "target"}, default="source"
        V starts at this domain's principal directions: S or T.

    Attributes
    ----------
    target_basis_ : ndarray of shape (n_features, dim_)
        T.
    weights_ : ndarray of shape (n_classes, dim_)
        w, in one row for each class.
    diverged_ : bool
        Whether some class's steps ran away. That class keeps its last iterate in range. In
        `fit_grid` such a candidate has lost, and its later classes are not fitted.
    n_iter_ : int
        The most steps, rounds or epochs that a class took.

    References
    ----------
    Fernando, Tommasi and Tuytelaars, "Joint Cross-Domain Classification and Subspace Learning for
    Unsupervised Adaptation", Pattern Recognition Letters 65, 2015.

    Examples
    --------
    The target has the source's features on other scales, and no labels.

    >>> from sklearn.datasets import load_wine
    >>> from sklearn.preprocessing import scale
    >>> from hdarepro.methods import JCSL
    >>> X, y = load_wine(return_X_y=True)
    >>> X_source, X_target = scale(X[::2]), scale(X[1::2] ** 2)
    >>> model = JCSL(dim=3, random_state=0).fit(X_source, y[::2], X_target)
    >>> model.predict(X_target[[0, 40, 80]])
    array([0, 1, 2])
    """

    dim: Count = DEFAULT_DIM
    alpha: Positive = 0.1
    beta: Positive = 0.1
    solver: Literal["sgd", "averaged", "exact", "released"] = "averaged"
    max_iter: Count = 100
    step_size: Positive = 0.1
    batch_size: Count | Literal["all"] = 10
    tol: NonNegative = 1e-5
    random_state: Seed = None
    scores: Literal["raw", "unit", "standard"] = "raw"
    start: Literal["source", "target"] = "source"

    id = "jcsl"
    heading = "JCSL"
    citation = "Fernando, Tommasi and Tuytelaars, Pattern Recognition Letters 2015"
    bibtex = FERNANDO_2015
    default_grid: ClassVar[Grid] = {
        "dim": [DEFAULT_DIM, 30, 100],
        "alpha": [0.1, 0.01, 1.0],
        "beta": [0.1, 0.01, 1.0],
    }
    _batched = ("alpha", "beta", "scores")

    def predict_source(self, X: ArrayLike) -> Labels:
        """Return the labels of held-out source rows. They are scored with T, as target rows are."""
        codes = self._predict(self._rows(X, source=True))
        return self.classes_[codes]

    def embed(self, X_source: ArrayLike, X_target: ArrayLike) -> list[tuple[Floats, Floats]]:
        """Return, for each class, the source rows on its V and the target rows on T."""
        Xs, Z_target = self._rows(X_source, source=True), self._rows(X_target) @ self.target_basis_
        return [(Xs @ V, Z_target) for V in self.source_bases()]

    def source_bases(self) -> list[Floats]:
        """Return V for each class. Prediction has no use for them, so they are formed anew."""
        return self._form_bases()

    def memory_needed(self, sizes: Sizes) -> int:
        if self.solver == "exact":
            return 4 * 8 * sizes.n_source**2
        if self.solver == "released":
            return 8 * sizes.n_source * (3 * sizes.n_source + 2 * self.max_iter)
        drawn = min(sizes.n_source, self.max_iter * self._batch_rows(sizes.n_source))
        return 8 * drawn * (drawn + self.max_iter)

    @classmethod
    def _fit_group(cls, models: list[Self], work: SharedWork) -> None:
        first = models[0]
        T = work.target_basis(first.dim)
        solver = first._solver(work, T)
        points = [(float(model.alpha), float(model.beta)) for model in models]
        if isinstance(solver, Descent):  # Its runs share work from one point to the next.
            fits = solver.grid_weights(points)
        else:
            fits = {point: solver.weights(*point) for point in set(points)}
        for model, point in zip(models, points, strict=True):
            model.weights_, model.n_iter_, model.diverged_ = fits[point]
            model.target_basis_, model._form_bases = T, partial(solver.bases, *point)
            model.dim_, model.diagnostics_ = T.shape[1], []
            model._set_score_scale(work)

    def _solver(self, work: SharedWork, T: Floats) -> Alternation | Descent | ReleasedDescent:
        X, y, S = work.X_source, work.y_source, T
        if self.start == "source":
            S = starting_basis(work.once(source_pca), T, match_signs=self.solver != "released")
        if self.solver == "exact":
            return Alternation(X, y, S, T, self.max_iter, self.tol)
        batch_size = self._batch_rows(len(X))
        if self.solver == "released":
            seed = work.once(_drawn_seed, self.random_state)
            return ReleasedDescent(X, y, S, T, self.max_iter, batch_size, self.step_size, seed)
        draws = work.once(_draws, self.max_iter, batch_size, self.random_state)
        return Descent(draws, S, T, self.step_size, averaged=self.solver == "averaged")

    def _batch_rows(self, n_source: int) -> int:
        return n_source if self.batch_size == "all" else min(int(self.batch_size), n_source)

    def _set_score_scale(self, work: SharedWork) -> None:
        """A class whose w is zero keeps the score 0 under every rule."""
        centre, spread = np.zeros(work.n_classes), np.ones(work.n_classes)
        if self.scores == "unit":
            spread = np.linalg.norm(self.weights_, axis=1)
        elif self.scores == "standard":
            raw = self._raw_scores(work.X_target)
            centre, spread = raw.mean(axis=0), raw.std(axis=0)
        self._centre, self._spread = centre, np.where(spread > 0, spread, 1)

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

    def _scores(self, X: Floats) -> Floats:
        return (self._raw_scores(X) - self._centre) / self._spread

    def _raw_scores(self, X: Floats) -> Floats:
        return np.linalg.multi_dot([X, self.target_basis_, self.weights_.T])


def starting_basis(source_directions: Floats, T: Floats, *, match_signs: bool = True) -> Floats:
    """S: the source's principal directions, signed to agree with T's, and T's beyond their rank."""
    known = source_directions[:, : T.shape[1]]
    shared, rest = np.split(T, [known.shape[1]], axis=1)
    if match_signs:
        known = known * np.where(np.sum(known * shared, axis=0) < 0, -1, 1)
    return np.hstack([known, rest])


def _drawn_seed(work: SharedWork, random_state: Seed) -> int:
    return int(random_generator(random_state).integers(2**63))


def _draws(work: SharedWork, steps: int, batch_size: int, seed: Seed) -> Draws:
    batches = draw_batches(len(work.X_source), steps, batch_size, seed)
    return Draws.of(work.X_source, work.y_source, batches)

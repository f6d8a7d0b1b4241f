"""Transfer subspace learning with Fisher's discriminant (Si, Tao and Geng, 2010).

Over orthonormal W, minimise F(W)/F(W₀) + λ D(W)/D(W₀), where

    F(W) = tr(Wᵀ(S_w + μI)W) / tr(WᵀS_bW)          on the source, with LDA's ridge μ,
    D(W) = Σ c_i c_j exp(−‖Wᵀ(x_i − x_j)‖² / m)     over all pairs of rows.

With c = 1/n_S on source rows and −1/n_T on target rows, D is, up to a factor, the squared distance
between Gaussian kernel estimates of the two projected densities. That factor vanishes as the
dimension grows, so each term is measured against its value at the start, W₀. The bandwidth m is the
median squared distance under W₀.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

import numpy as np
from scipy.linalg.lapack import get_lapack_funcs

from hdarepro.arrays import Floats
from hdarepro.errors import RankError
from hdarepro.methods.base import (
    COSTS,
    Count,
    DefaultDim,
    Grid,
    NonNegative,
    Positive,
    Sizes,
    usable_dim,
)
from hdarepro.methods.base.unsupervised import ProjectedSVM, SharedWork
from hdarepro.numerics.distances import squared_distances
from hdarepro.numerics.subspaces import (
    EPSILON,
    Scatter,
    class_scatter,
    discriminant_directions,
    principal_directions,
)

DEFAULT_DIM = DefaultDim(10)

BLOCK_ROWS = 96
REMEMBERED_STEPS = 5
SMALL_STEPS_TO_STOP = 3  # One short step can fall far from any minimum.
MIN_DIVERGENCE = 1e-5  # Domains that agree at the start must not blow round-off up to size 1.


BIBTEX = """\
@article{si2010bregman,
  author = {Si, Si and Tao, Dacheng and Geng, Bo},
  title = {{Bregman} Divergence-Based Regularization for Transfer Subspace Learning},
  journal = {IEEE Transactions on Knowledge and Data Engineering},
  volume = {22},
  pages = {929--942},
  year = {2010},
}"""


@dataclass(eq=False, repr=False)
class TSL(ProjectedSVM):
    """Transfer subspace learning: separate the source's classes, and match the domains' densities.

    Parameters
    ----------
    dim : int, default=10
        The columns of the projection W. The default shrinks to the number that the data span.
    C : float, default=1.0
        The cost of the linear SVM: the higher, the weaker its penalty.
    divergence_weight : float, default=1.0
        λ, the weight of the distance between the densities.
    max_iter : int, default=50
        The most steps of the descent.
    tol : float, default=1e-05
        Stop once three steps in a row each lower the objective by less than this share.
    precision : {"single", "double"}, default="single"
        That of the objective and its gradient. "double" takes twice the time.

    Attributes
    ----------
    source_projection_, target_projection_ : ndarray of shape (n_features, dim_)
        The map of each domain into the common space.
    dim_ : int
        The dimension that was used.
    objectives_ : list of float
        The objective along the descent.

    References
    ----------
    Si, Tao and Geng, "Bregman Divergence-Based Regularization for Transfer Subspace Learning", IEEE
    Transactions on Knowledge and Data Engineering, 2010.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:100] / 16, X[1000:1100] / 16
    >>> model = TSL().fit(source, y[:100], X_unlabeled=target)
    >>> model.score(target, y[1000:1100]) > 0.5  # of ten classes
    True
    """

    dim: Count = DEFAULT_DIM
    C: Positive = 1.0
    divergence_weight: NonNegative = 1.0
    max_iter: Count = 50
    tol: NonNegative = 1e-5
    precision: Literal["single", "double"] = "single"

    id = "tsl"
    heading = "TSL"
    citation = "Si, Tao and Geng, IEEE Transactions on Knowledge and Data Engineering 2010"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"dim": [DEFAULT_DIM, 30], "C": COSTS}

    def growth(self) -> str:
        return "time and memory grow as the square of the rows"

    def memory_needed(self, sizes: Sizes) -> int:
        return 14 * (sizes.n_source + sizes.n_labeled + sizes.n_unlabeled) ** 2  # For the median.

    def _adapt(self, work: SharedWork) -> None:
        basis, X, scatter = work.once(_coordinates, self.precision)
        self.dim_ = usable_dim(self.dim, basis.shape[1], "the centred rows of both domains")
        start = np.eye(basis.shape[1], self.dim_, dtype=X.dtype)
        objective = Objective(X, scatter, start, self.divergence_weight)
        W, self.objectives_ = descend(objective, start, self.max_iter, self.tol)
        self.n_iter_ = len(self.objectives_) - 1
        self.source_projection_ = self.target_projection_ = basis @ W


class Coordinates(NamedTuple):
    """A basis of the span of all rows; in it, the rows (source first) and the source's scatter."""

    basis: Floats
    X: Floats
    scatter: Scatter


def _coordinates(work: SharedWork, precision: str) -> Coordinates:
    """The LDA basis, then the principal directions of what it leaves: W₀ is the first columns.

    No gradient leaves the span of the rows, so nothing is lost by working in it.
    """
    lda, ridge = discriminant_directions(work.X_source, work.y_source)
    RankError.check(1, lda.shape[1], "the source's between-class scatter")
    X = np.vstack([work.X_source, work.X_target])
    X -= X.mean(axis=0)
    rest = X - (X @ lda) @ lda.T
    directions = principal_directions(rest, X.shape[1])
    rest = rest @ directions
    real = np.sum(rest**2, axis=0) > EPSILON * np.vdot(X, X)  # LDA may have left only round-off.
    # The objective is the same at any scale; this one is safe in single precision.
    scale = np.sqrt(np.vdot(X, X) / len(X))
    X = np.hstack([X @ lda, rest[:, real]]) / scale
    within, between, _ = class_scatter(X[: len(work.X_source)], work.y_source, X.shape[1])
    scatter = Scatter(within.astype(precision), between.astype(precision), float(ridge / scale**2))
    return Coordinates(np.hstack([lda, directions[:, real]]), X.astype(precision), scatter)


class Objective:
    """W ↦ the value of F(W)/F(W₀) + λ D(W)/D(W₀), and its gradient."""

    def __init__(self, X: Floats, scatter: Scatter, start: Floats, weight: float) -> None:
        n, n_source = len(X), len(scatter.within)
        self.scatter = scatter
        self.c = np.where(np.arange(n) < n_source, 1 / n_source, -1 / (n - n_source))
        self.X = X / _median_squared_distance(X @ start) ** 0.5
        self.fisher_weight = 1 / fisher_ratio(scatter, start)[0]
        self.divergence_weight = weight / max(divergence(self.X @ start, self.c)[0], MIN_DIVERGENCE)

    def __call__(self, W: Floats) -> tuple[float, Floats]:
        F, dF_dW = fisher_ratio(self.scatter, W)
        D, dD_dZ = divergence(self.X @ W, self.c)
        a, b = self.fisher_weight, self.divergence_weight
        return a * F + b * D, a * dF_dW + self.X.T @ (b * dD_dZ)


def fisher_ratio(scatter: Scatter, W: Floats) -> tuple[float, Floats]:
    """F(W) and its gradient."""
    within, between = scatter.within @ W, scatter.between @ W
    denominator = _dot(between, between)
    F = (_dot(within, within) + scatter.ridge * _dot(W, W)) / denominator
    gradient = scatter.within.T @ within + scatter.ridge * W - scatter.between.T @ (F * between)
    return F, 2 / denominator * gradient


def divergence(Z: Floats, c: Floats) -> tuple[float, Floats]:
    """D = Σ c_i c_j k_ij for k_ij = exp(−‖z_i − z_j‖²), and ∂D/∂z_i = 4 c_i Σ c_j k_ij (z_j − z_i).

    Both follow from K [cZ, c]. K is symmetric, so only its upper blocks are formed, one strip at a
    time, while they fit in the processor's cache.
    """
    norms, ones = np.einsum("ij,ij->i", Z, Z), np.ones(len(Z), Z.dtype)
    left, right = np.column_stack([2 * Z, -norms, -ones]), np.column_stack([Z, ones, norms])
    weights = c.astype(Z.dtype)[:, None]
    weighted = weights * right[:, :-1]
    sums = np.zeros_like(weighted)
    for start in range(0, len(Z), BLOCK_ROWS):
        stop = start + BLOCK_ROWS
        strip = right[start:] @ left[start:stop].T
        np.exp(strip, out=strip)
        sums[start:stop] += strip.T @ weighted[start:]
        sums[stop:] += strip[BLOCK_ROWS:] @ weighted[start:stop]
    return float(c @ sums[:, -1]), 4 * weights * (sums[:, :-1] - sums[:, -1:] * Z)


class Step(NamedTuple):
    """What one step shows of the objective's curvature."""

    move: Floats  # of W
    change: Floats  # of the gradient
    curvature: float  # their product


def descend(
    objective: Callable[[Floats], tuple[float, Floats]], W: Floats, max_iter: int, tol: float
) -> tuple[Floats, list[float]]:
    """L-BFGS over orthonormal W: the last W, and the objective at each step.

    Each step is halved until it meets Armijo's condition.
    """
    value, gradient = objective(W)
    gradient, values = _tangent(W, gradient), [value]
    steps, n_small = deque[Step](maxlen=REMEMBERED_STEPS), 0
    while len(values) <= max_iter and n_small < SMALL_STEPS_TO_STOP:
        direction = _tangent(W, _newton_direction(gradient, steps))
        if (slope := _dot(direction, gradient)) <= 0:  # Only where the gradient is round-off.
            break
        longest = _dot(direction, direction) ** -0.5  # It turns W by 45 degrees.
        length = min(longest, 1) if steps else longest
        while True:
            if length * slope <= np.finfo(W.dtype).eps * value:  # No decrease could be seen.
                return W, values
            W_next = _retract(W - length * direction)
            value_next, gradient_next = objective(W_next)
            if value_next <= value - 1e-4 * length * slope:
                break
            length /= 2
        gradient_next = _tangent(W_next, gradient_next)
        move, change = W_next - W, gradient_next - gradient
        if (curvature := _dot(move, change)) > 0:
            steps.append(Step(move, change, curvature))
        n_small = n_small + 1 if value - value_next <= tol * value else 0
        W, value, gradient = W_next, value_next, gradient_next
        values.append(value)
    return W, values


def _newton_direction(gradient: Floats, steps: Sequence[Step]) -> Floats:
    """H⁻¹ times the gradient, for the Hessian H that the steps imply (Nocedal, 1980)."""
    direction, weights = gradient.copy(), []
    for step in reversed(steps):
        weights.append(_dot(step.move, direction) / step.curvature)
        direction -= weights[-1] * step.change
    if steps:
        direction *= steps[-1].curvature / _dot(steps[-1].change, steps[-1].change)
    for step, weight in zip(steps, reversed(weights), strict=True):
        direction += (weight - _dot(step.change, direction) / step.curvature) * step.move
    return direction


def _tangent(W: Floats, gradient: Floats) -> Floats:
    """The objective depends on the span of W alone, so WᵀG is symmetric and this projects G."""
    return gradient - W @ (W.T @ gradient)


def _retract(A: Floats) -> Floats:
    """Q of A = QR, by Cholesky: a step of length up to 1 keeps AᵀA's eigenvalues within [1, 2]."""
    cholesky, invert = get_lapack_funcs(("potrf", "trtri"), (A,))
    return A @ invert(cholesky(A.T @ A)[0])[0]


def _median_squared_distance(Z: Floats) -> float:
    """Over pairs of different rows; the mean, if most of them coincide."""
    distances = squared_distances(Z, Z)[~np.tri(len(Z), dtype=bool)]
    median, mean = float(np.median(distances)), float(distances.mean())
    return median if median > 1e-4 * mean else mean


def _dot(A: Floats, B: Floats) -> float:
    return float(np.vdot(A, B))

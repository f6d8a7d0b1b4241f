"""Joint geometrical and statistical alignment, in the primal form of its authors' program."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.linalg import block_diag, cho_factor, cho_solve, solve

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import Count, DefaultDim, Grid, Positive, Sizes, dense_bytes, usable_dim
from hdarepro.methods.base.unsupervised import EmbeddingScorer, SharedWork
from hdarepro.numerics.distances import NearestRow
from hdarepro.numerics.mmd import Scaling, mean_contrasts
from hdarepro.numerics.rows import unit_rows
from hdarepro.numerics.rowspace import RowSpace
from hdarepro.numerics.subspaces import EPSILON, class_scatter, leading_eigenpairs

DEFAULT_DIM = DefaultDim(30)

BIBTEX = """\
@inproceedings{zhang2017joint,
  author = {Zhang, Jing and Li, Wanqing and Ogunbona, Philip},
  title = {Joint Geometrical and Statistical Alignment for Visual Domain Adaptation},
  booktitle = {IEEE Conference on Computer Vision and Pattern Recognition},
  year = {2017},
}"""


@dataclass(eq=False, repr=False)
class JGSA(EmbeddingScorer):
    """Joint geometrical and statistical alignment: two nearby maps that align the domains' means.

    A maps the source and B the target:

                       β aᵀS_b a + μ bᵀS_t b
        maximise  ───────────────────────────────────────────   over each pair of columns w = [a; b]
                  ‖Uᵀw‖² + λ‖a − b‖² + β aᵀS_w a + μ‖b‖²

    Rows have unit length. S_b and S_w are the source's scatter between and within its classes, and
    S_t is the target's scatter. Uᵀw holds the gaps between the mapped domains' means, overall and
    by class. The target's classes are pseudo-labels, from 1-NN on the last round's mapped rows.

    Parameters
    ----------
    dim : int, default=30
        The columns of A and B. The default shrinks to the number that the rows span, since
        further solutions are those in which a and b differ most.
    beta : float, default=0.1
        β, the weight of the source's classes.
    lam : float, default=1.0
        λ, the penalty on the difference between the maps.
    mu : float, default=1.0
        μ, the weight of the target's variance.
    scaling : {"unit", "constraint"}, default="unit"
        "unit" gives each w length 1, which the published figures need. "constraint" makes the
        denominator 1.
    rounds : int, default=10
        The most rounds. They end once the pseudo-labels repeat, as nothing would change.

    Attributes
    ----------
    source_projection_, target_projection_ : ndarray of shape (n_features, dim_)
        The map of each domain into the common space.
    dim_ : int
        The dimension that was used.
    n_iter_ : int
        The rounds that were run.

    References
    ----------
    Zhang, Li and Ogunbona, "Joint Geometrical and Statistical Alignment for Visual Domain
    Adaptation", IEEE Conference on Computer Vision and Pattern Recognition, 2017.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:100] / 16, X[1000:1100] / 16
    >>> model = JGSA().fit(source, y[:100], X_unlabeled=target)
    >>> model.score(target, y[1000:1100]) > 0.5  # of ten classes
    True
    """

    dim: Count = DEFAULT_DIM
    beta: Positive = 0.1
    lam: Positive = 1.0
    mu: Positive = 1.0
    scaling: Scaling = "unit"
    rounds: Count = 10

    id = "jgsa"
    heading = "JGSA"
    citation = "Zhang, Li and Ogunbona, CVPR 2017"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"beta": [0.1, 0.01, 1.0]}
    scales_each_domain = True

    def memory_needed(self, sizes: Sizes) -> int:
        return dense_bytes(sizes, copies=6, squares=12, blocks=4)

    def _adapt(self, work: SharedWork) -> None:
        y, K = work.y_source, work.n_classes
        span = RowSpace(unit_rows(np.vstack([work.X_source, work.X_target])))
        X_source, X_target = np.split(span.coordinates, [len(y)])
        quotient = Quotient(X_source, y, X_target, self.beta, self.lam, self.mu)
        pseudo_labels = NearestRow(X_source, y).predict(X_target)
        dim = self.dim
        if isinstance(dim, DefaultDim):
            dim = DefaultDim(min(dim, X_source.shape[1]))

        for number in range(1, self.rounds + 1):
            U = mean_gaps(X_source, y, X_target, pseudo_labels, K)
            W = quotient.maximisers(U, dim, self.scaling)
            self.dim_ = usable_dim(
                dim, W.shape[1], "the source's class means and the target's scatter"
            )
            A, B = np.split(W, 2)
            self.neighbors_, self.n_iter_ = NearestRow(X_source @ A, y), number
            previous, pseudo_labels = pseudo_labels, self.neighbors_.predict(X_target @ B)
            if np.array_equal(previous, pseudo_labels):
                break

        self.source_projection_, self.target_projection_ = span.lift(A), span.lift(B)

    def _project(self, X: Floats, *, source: bool) -> Floats:
        return unit_rows(X) @ (self.source_projection_ if source else self.target_projection_)

    def _classify(self, Z: Floats) -> Floats:
        return self.neighbors_.scores(Z)


def mean_gaps(X_source: Floats, y_source: Ints, X_target: Floats, y_target: Ints, K: int) -> Floats:
    """U. The overall gap weighs K, and all are divided by its norm alone, unlike in JDA."""
    E = mean_contrasts(y_source, y_target, K)
    E[:, 0] *= np.sqrt(K)
    E_source, E_target = np.split(E / np.linalg.norm(E[:, 0]), [len(y_source)])
    return np.vstack([X_source.T @ E_source, X_target.T @ E_target])


class Quotient:
    """The objective, as wᵀFFᵀw / wᵀ(N + UUᵀ)w. Only U, of K + 1 columns, changes between rounds.

    F has at most K + min(n_T, D) columns, and N = [[βS_w + λI, −λI], [−λI, (λ + μ)I]].
    """

    def __init__(
        self, X_source: Floats, y: Ints, X_target: Floats, beta: float, lam: float, mu: float
    ) -> None:
        width = X_source.shape[1]
        within, between, _ = class_scatter(X_source, y, width)
        spread = X_target - X_target.mean(axis=0)
        if len(spread) > width:
            spread = np.linalg.qr(spread, mode="r")  # Fewer rows, with the same scatter.
        self.F = block_diag(np.sqrt(beta) * between.T, np.sqrt(mu) * spread.T)

        self.lam, self.mu = lam, mu
        schur = beta * (within.T @ within) + lam * mu / (lam + mu) * np.eye(width)
        self.cholesky = cho_factor(schur, check_finite=False)
        self.solved_F = self._solve(self.F)
        self.core = self.F.T @ self.solved_F
        # The rows have unit length, so rounding in the centring is on the scale of their number.
        n_rows = len(X_source) + len(X_target)
        self.noise = 8 * EPSILON * (np.trace(self.core) + n_rows)

    def maximisers(self, U: Floats, dim: int, scaling: Scaling) -> Floats:
        """Up to `dim` columns w = (N + UUᵀ)⁻¹Fv, for leading eigenvectors v of Fᵀ(N + UUᵀ)⁻¹F."""
        solved_U = self._solve(U)
        cross = solved_U.T @ self.F
        woodbury = solve(np.eye(U.shape[1]) + U.T @ solved_U, cross, assume_a="pos")
        values, V = leading_eigenpairs(self.core - cross.T @ woodbury, dim, self.noise)
        W = self.solved_F @ V - solved_U @ (woodbury @ V)
        return W / (np.linalg.norm(W, axis=0) if scaling == "unit" else np.sqrt(values))

    def _solve(self, columns: Floats) -> Floats:
        """N⁻¹ columns, by eliminating the target's half."""
        r, s = np.split(columns, 2)
        s = s / (self.lam + self.mu)
        x = cho_solve(self.cholesky, r + self.lam * s, check_finite=False)
        return np.vstack([x, self.lam / (self.lam + self.mu) * x + s])

"""Transfer component analysis, and its semi-supervised form (Pan, Tsang, Kwok and Yang, 2011).

With G the kernel matrix of all n rows, source first, the components are the leading solutions of

    G H Y H G w = λ (G L G + μI) w,

and the rows' embedding is GW. H centres. L = eeᵀ, with e = 1/n_S on source rows and −1/n_T on
target rows, measures the distance between the domains' means. Y = I in TCA, and
γ [same source label] + (1 − γ) I in SSTCA.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.linalg.blas import dtrmm
from scipy.linalg.lapack import dpstrf

from hdarepro.arrays import Floats
from hdarepro.errors import RankError
from hdarepro.methods.base import (
    COSTS,
    CUBIC_GROWTH,
    Count,
    DefaultDim,
    Grid,
    Positive,
    Sizes,
    usable_dim,
)
from hdarepro.methods.base.unsupervised import ProjectedSVM, SharedWork
from hdarepro.numerics.distances import mean_squared_distance, rbf_kernel
from hdarepro.numerics.subspaces import EPSILON, with_fixed_signs

DEFAULT_DIM = DefaultDim(10)

BIBTEX = """\
@article{pan2011domain,
  author = {Pan, Sinno Jialin and Tsang, Ivor W. and Kwok, James T. and Yang, Qiang},
  title = {Domain Adaptation via Transfer Component Analysis},
  journal = {IEEE Transactions on Neural Networks},
  volume = {22},
  number = {2},
  pages = {199--210},
  year = {2011},
}"""


@dataclass(eq=False, repr=False)
class TCA(ProjectedSVM):
    """Transfer component analysis: keep the variance, and bring the domains' means together.

    Each w has unit length, and the embedding is scaled to a mean squared norm of 1.

    Parameters
    ----------
    dim : int, default=10
        The number of components. The default shrinks to the number that the data span.
    C : float, default=1.0
        The cost of the linear SVM: the higher, the weaker its penalty.
    mu : float, default=0.1
        μ, the penalty on ‖w‖².
    kernel : {"linear", "rbf"}, default="linear"
        "linear" costs in proportion to the rows; "rbf" holds n x n matrices.
    bandwidth : float, default=1.0
        B in the rbf kernel exp(−‖x − x′‖² / bm), where m is the rows' mean squared distance.

    Attributes
    ----------
    dim_ : int
        The dimension that was used.

    References
    ----------
    Pan, Tsang, Kwok and Yang, "Domain Adaptation via Transfer Component Analysis", IEEE
    Transactions on Neural Networks, 2011.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:100] / 16, X[1000:1100] / 16
    >>> model = TCA(C=10).fit(source, y[:100], X_unlabeled=target)
    >>> model.score(target, y[1000:1100]) > 0.5  # of ten classes
    True
    """

    dim: Count = DEFAULT_DIM
    C: Positive = 1.0
    mu: Positive = 0.1
    kernel: Literal["linear", "rbf"] = "linear"
    bandwidth: Positive = 1.0

    id = "tca"
    heading = "TCA"
    citation = "Pan, Tsang, Kwok and Yang, IEEE Transactions on Neural Networks 2011"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"dim": [DEFAULT_DIM, 30, 100], "C": COSTS}

    def growth(self) -> str:
        return CUBIC_GROWTH if self.kernel == "rbf" else ""

    def memory_needed(self, sizes: Sizes) -> int:
        n = sizes.n_source + sizes.n_labeled + sizes.n_unlabeled
        return 5 * 8 * n**2 if self.kernel == "rbf" else 0

    def _label_weight(self) -> float:
        return 0.0

    def _adapt(self, work: SharedWork) -> None:
        found = work.once(_components, self.kernel, self.bandwidth, self.mu, self._label_weight())
        if not len(found.mean_squares):
            raise RankError(
                "no dim fits the rank of the centred kernel matrix, which is 0: the rows are all "
                "equal, or one feature dwarfs the others and needs scaling"
            )
        self.dim_ = usable_dim(self.dim, len(found.mean_squares), "the centred kernel matrix")
        self.features_ = found.features
        scale = np.sqrt(found.mean_squares[: self.dim_].sum())
        self.projection_ = found.projection[:, : self.dim_] / scale

    def _project(self, X: Floats, *, source: bool) -> Floats:
        if self.features_ is None:
            return X @ self.projection_
        blocks = np.array_split(X, 1 + len(X) // 1024)
        return np.vstack([self.features_(block) @ self.projection_ for block in blocks])


class KernelFeatures(NamedTuple):
    """x ↦ its rbf kernel to each training row."""

    rows: Floats
    gamma: float

    def __call__(self, X: Floats) -> Floats:
        return rbf_kernel(X, self.rows, self.gamma)


class Components(NamedTuple):
    """The embedding is features(X) @ projection, or X @ projection without `features`."""

    features: KernelFeatures | None
    projection: Floats
    mean_squares: Floats


def _components(
    work: SharedWork, kernel: str, bandwidth: float, mu: float, label_weight: float
) -> Components:
    """Up to `work.max_dim` components, from a problem of size min(n, D) if the kernel is linear."""
    X = np.vstack([work.X_source, work.X_target])
    features = None
    if kernel == "rbf":
        features = KernelFeatures(X, 1 / (bandwidth * (mean_squared_distance(X) or 1.0)))
        X = features(X)
        projection = _leading_solutions(Moments.of(X, work), label_weight, mu, work.max_dim)
    elif len(X) <= X.shape[1]:
        W = _leading_solutions(Moments.of(X @ X.T, work), label_weight, mu, work.max_dim)
        projection = X.T @ W
    else:
        # Write X = QMᵀ with orthonormal Q. Each solution is w = Qa, so that ‖w‖ = ‖a‖ and
        # Gw = XMa: the same equation holds for a, with the n x D matrix XM in the place of G.
        moments, M = Moments.of(X, work).times_own_factor()
        projection = M @ _leading_solutions(moments, label_weight, mu, work.max_dim)
    return Components(features, with_fixed_signs(projection), np.mean((X @ projection) ** 2, 0))


class Moments(NamedTuple):
    """All that the eigen-equation needs of a matrix F, which has one row for each sample."""

    n: int
    mean: Floats
    scatter: Floats  # FᵀHF
    class_sums: Floats  # The rows of HF, summed over each source class.
    gap: Floats  # Fᵀe

    @classmethod
    def of(cls, F: Floats, work: SharedWork) -> "Moments":
        mean = F.mean(axis=0)
        centred = F - mean
        source, target = np.split(centred, [len(work.X_source)])
        class_sums = (np.arange(work.n_classes)[:, None] == work.y_source) @ source
        gap = source.mean(axis=0) - target.mean(axis=0)
        return cls(len(F), mean, centred.T @ centred, class_sums, gap)

    def times_own_factor(self) -> tuple["Moments", Floats]:
        """The moments of FM, and M: the pivoted Cholesky factor with MMᵀ = FᵀF."""
        factor, pivots, rank, _ = dpstrf(self.scatter + self.n * np.outer(self.mean, self.mean))
        upper, order = np.triu(factor), pivots - 1
        upper[rank:] = 0
        scatter = dtrmm(1.0, upper, self.scatter[order][:, order])
        scatter = dtrmm(1.0, upper, scatter, side=1, trans_a=1, overwrite_b=1)
        M = upper.T[np.argsort(order)]
        return Moments(self.n, self.mean @ M, scatter, self.class_sums @ M, self.gap @ M), M


def _leading_solutions(moments: Moments, label_weight: float, mu: float, dim: int) -> Floats:
    """Up to `dim` unit solutions of A w = λ (ggᵀ + μI) w with λ > 0, for A = FᵀHYHF and g = Fᵀe.

    Up to a factor, (ggᵀ + μI)^-½ is P = I − kggᵀ, which leaves the symmetric problem PAP v = λv.
    """
    n, mean, A, class_sums, g = moments
    if label_weight:
        A = (1 - label_weight) * A + label_weight * (class_sums.T @ class_sums)
    size = len(A)
    # The second term is what centring leaves of a constant column.
    noise = 8 * EPSILON * (np.trace(A) + n**3 * EPSILON * (mean @ mean))
    root = np.sqrt(mu + g @ g)
    k = 1 / (root * (root + np.sqrt(mu)))
    h = k * (A @ g)
    h -= k / 2 * (g @ h) * g
    PAP = A - np.column_stack([g, h]) @ np.vstack([h, g])
    leading = max(size - dim, 0), size - 1
    values, V = eigh(PAP.T, subset_by_index=leading, overwrite_a=True)
    V = V[:, values > noise][:, ::-1]
    W = V - np.outer(k * g, g @ V)
    return W / np.linalg.norm(W, axis=0)

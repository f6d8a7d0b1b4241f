"""Manifold embedded distribution alignment, as its authors' program computes it."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from scipy.linalg import lu_factor, lu_solve
from scipy.sparse import csr_array, diags_array, eye_array, vstack

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import (
    CUBIC_GROWTH,
    Count,
    DefaultDim,
    Grid,
    NonNegative,
    Positive,
    Sizes,
    dense_bytes,
    usable_dim,
)
from hdarepro.methods.base.unsupervised import EmbeddingScorer, Share, SharedWork
from hdarepro.methods.gfk import geodesic_flow_factor
from hdarepro.numerics.distances import NearestRow
from hdarepro.numerics.mmd import mmd_factor
from hdarepro.numerics.rows import one_hot, row_blocks, unit_rows
from hdarepro.numerics.subspaces import principal_directions
from hdarepro.numerics.svm import linear_svms

DEFAULT_DIM = DefaultDim(20)
LEAST_MU = 1e-3

BIBTEX = """\
@inproceedings{wang2018visual,
  author = {Wang, Jindong and Feng, Wenjie and Chen, Yiqiang and Yu, Han and Huang, Meiyu and Yu,
    Philip S.},
  title = {Visual Domain Adaptation with Manifold Embedded Distribution Alignment},
  booktitle = {ACM International Conference on Multimedia},
  year = {2018},
}"""


@dataclass(eq=False, repr=False)
class MEDA(EmbeddingScorer):
    """Manifold embedded distribution alignment: a kernel classifier that treats both domains alike.

    It is kernel least squares on the source, kept smooth along a graph of all the rows:

        minimise  ‖J(Y − Gβ)‖² + η tr βᵀGβ + tr (Gβ)ᵀ(λM + ρL)(Gβ)  over β

    Rows are first mapped by the geodesic flow between the domains' principal subspaces, and scaled
    to unit length. G is their kernel matrix exp(zᵀz′ − 1), L the normalised Laplacian of their
    neighbour graph, Y the one-hot labels, and J picks the source rows. M is JDA's matrix, under the
    last round's pseudo-labels. The class scores are Gβ. The method holds two n x n matrices.

    Parameters
    ----------
    dim : int, default=20
        The dimension of the two subspaces. The default shrinks to the number that the data span.
    lam : float, default=10.0
        λ, the weight of the distance between the domains.
    rho : float, default=1.0
        ρ, the weight of the graph.
    eta : float, default=0.1
        η, the penalty on the classifier's norm.
    neighbors : int, default=10
        How many other rows each row is linked to.
    mu : float or "auto", default="auto"
        μ, the share of the class means in M. "auto" estimates it in each round.
    rounds : int, default=10
        The most rounds. They end once the pseudo-labels repeat, as nothing would change.

    Attributes
    ----------
    dim_ : int
        The dimension that was used.
    mu_ : float
        The last round's μ.
    n_iter_ : int
        The rounds that were run.

    References
    ----------
    Wang, Feng, Chen, Yu, Huang and Yu, "Visual Domain Adaptation with Manifold Embedded
    Distribution Alignment", ACM International Conference on Multimedia, 2018.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:100] / 16, X[1000:1100] / 16
    >>> model = MEDA().fit(source, y[:100], X_unlabeled=target)
    >>> model.score(target, y[1000:1100]) > 0.5  # of ten classes
    True
    """

    dim: Count = DEFAULT_DIM
    lam: NonNegative = 10.0
    rho: NonNegative = 1.0
    eta: Positive = 0.1
    neighbors: Count = 10
    mu: Share | Literal["auto"] = "auto"
    rounds: Count = 10

    id = "meda"
    heading = "MEDA"
    citation = "Wang, Feng, Chen, Yu, Huang and Yu, ACM Multimedia 2018"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"eta": [0.1, 0.01, 1.0]}

    def growth(self) -> str:
        return CUBIC_GROWTH

    def memory_needed(self, sizes: Sizes) -> int:
        n = sizes.n_source + sizes.n_labeled + sizes.n_unlabeled
        return 2 * 8 * n**2 + dense_bytes(sizes, copies=3, squares=5, blocks=10)

    def _adapt(self, work: SharedWork) -> None:
        y, K = work.y_source, work.n_classes
        self.projection_ = self._geodesic_flow(work.X_source, work.X_target)
        source, target = work.X_source @ self.projection_, work.X_target @ self.projection_
        self.rows_ = Z = unit_rows(np.vstack([source, target]))
        pseudo_labels = NearestRow(Z[: len(y)], y).predict(Z[len(y) :])

        # Only M changes between rounds, and it has rank K + 1: factor the rest of the system once.
        G = kernel(Z, Z)
        J = diags_array(np.repeat([1.0, 0.0], [len(source), len(target)]))
        system = csr_array(J + self.rho * graph_laplacian(Z, self.neighbors)) @ G
        system[np.diag_indices_from(system)] += self.eta
        factor = lu_factor(system.T, overwrite_a=True, check_finite=False)  # Transposed: no copy.
        Y = np.vstack([one_hot(y, K), np.zeros((len(target), K))])
        unaligned = lu_solve(factor, Y, trans=1, check_finite=False)
        overall = domain_distance(source, target) if self.mu == "auto" else 0.0

        for number in range(1, self.rounds + 1):
            if self.mu == "auto":
                by_class = [
                    domain_distance(source[y == c], target[pseudo_labels == c]) for c in range(K)
                ]
                self.mu_ = balance(overall, float(np.mean(by_class)))
            else:
                self.mu_ = self.mu
            E = np.sqrt(self.lam) * mmd_factor(y, pseudo_labels, K, K * (1 - self.mu_), self.mu_)
            solved, gaps = lu_solve(factor, E, trans=1, check_finite=False), E.T @ G
            woodbury = np.linalg.solve(np.eye(K + 1) + gaps @ solved, gaps @ unaligned)
            self.dual_coef_, self.n_iter_ = unaligned - solved @ woodbury, number
            previous, pseudo_labels = pseudo_labels, (G[len(y) :] @ self.dual_coef_).argmax(axis=1)
            if np.array_equal(previous, pseudo_labels):
                break

    def _geodesic_flow(self, X_source: Floats, X_target: Floats) -> Floats:
        S, T = (principal_directions(X, self.dim) for X in (X_source, X_target))
        self.dim_ = min(
            usable_dim(self.dim, S.shape[1], "the centred source rows"),
            usable_dim(self.dim, T.shape[1], "the centred target rows"),
        )
        return geodesic_flow_factor(S[:, : self.dim_], T[:, : self.dim_])

    def _project(self, X: Floats, *, source: bool) -> Floats:
        return unit_rows(X @ self.projection_)

    def _classify(self, Z: Floats) -> Floats:
        scores = np.empty((len(Z), len(self.classes_)))
        for block in row_blocks(len(Z)):
            scores[block] = kernel(Z[block], self.rows_) @ self.dual_coef_
        return scores


def kernel(A: Floats, B: Floats) -> Floats:
    """exp(aᵀb − 1), which for unit rows is the Gaussian kernel exp(−‖a − b‖²/2)."""
    G = A @ B.T
    G -= 1
    return np.exp(G, out=G)


def graph_laplacian(Z: Floats, neighbors: int) -> csr_array:
    """I − D^−½ W D^−½, where W links each row to itself and its nearest rows, by their cosine.

    A tie goes to the earlier row. A negative cosine makes no link, so that no degree is negative.
    """
    count, parts = min(neighbors + 1, len(Z)), []
    for block in row_blocks(len(Z)):
        cosines = Z[block] @ Z.T
        cut = np.partition(cosines, -count, axis=1)[:, [-count]]
        nearer, tied = cosines > cut, cosines == cut
        places_left = count - nearer.sum(axis=1, keepdims=True)
        linked = nearer | (tied & (tied.cumsum(axis=1) <= places_left))
        parts.append(csr_array(np.where(linked & (cosines > 0), cosines, 0)))
    W = vstack(parts, format="csr")
    W = W.maximum(W.T)
    degrees = W.sum(axis=1)
    scale = diags_array(np.where(degrees > 0, degrees, 1) ** -0.5)
    return eye_array(len(Z)) - scale @ W @ scale


def domain_distance(source: Floats, target: Floats) -> float:
    """2(1 − 2ε), where ε is the training error of a linear SVM that tells the two sets apart."""
    if not len(target):
        return 2.0
    X = np.vstack([source, target])
    domains: Ints = np.repeat([0, 1], [len(source), len(target)])
    [(_, svm)] = linear_svms(X, domains, [1.0])
    return 2 * (1 - 2 * float(np.mean(svm.predict(X) != domains)))


def balance(overall: float, by_class: float) -> float:
    """μ: the classes' share of the distance between the domains. Without any distance, a half."""
    if overall + by_class <= 0:
        return 0.5
    mu = min(by_class / (overall + by_class), 1.0)
    return mu if mu >= LEAST_MU else 0.0

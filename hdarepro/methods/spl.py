"""Selective pseudo-labelling, as its authors' program computes it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.special import softmax

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import Count, DefaultDim, Grid, Positive, Sizes, dense_bytes, usable_dim
from hdarepro.methods.base.unsupervised import EmbeddingScorer, SharedWork
from hdarepro.numerics.distances import squared_distances
from hdarepro.numerics.rows import class_means, one_hot, unit_rows
from hdarepro.numerics.subspaces import principal_directions

DEFAULT_DIM = DefaultDim(128)
MAX_LLOYD_STEPS = 100

BIBTEX = """\
@inproceedings{wang2020unsupervised,
  author = {Wang, Qian and Breckon, Toby P.},
  title = {Unsupervised Domain Adaptation via Structured Prediction Based Selective
    Pseudo-Labeling},
  booktitle = {AAAI Conference on Artificial Intelligence},
  year = {2020},
}"""


@dataclass(eq=False, repr=False)
class SPL(EmbeddingScorer):
    """Selective pseudo-labelling: pull each class together, with more confident guesses each round.

        maximise  pᵀS_D p / pᵀS_L p  over each column p of P,  scaled so that pᵀS_L p = 1

    Over the source rows and the selected target rows, S_L is αI plus the scatter of the differences
    between rows of one class, and S_D is their scatter about 0, weighted by the class's size. The
    rows are unit rows after a PCA. The authors keep every column, so P only whitens by S_L.

    A projected row is scored against the source's class means, and against the centres that k-means
    finds in the target when it starts from them. Its score for a class is the larger of the two.

    Parameters
    ----------
    dim : int, default=128
        The dimension of the PCA. The default shrinks to the number that the data span.
    alpha : float, default=1.0
        α, the ridge.
    rounds : int, default=10
        The number of selections. Selection t takes the share t / rounds of each class.

    Attributes
    ----------
    dim_ : int
        The dimension that was used.

    References
    ----------
    Wang and Breckon, "Unsupervised Domain Adaptation via Structured Prediction Based Selective
    Pseudo-Labeling", AAAI Conference on Artificial Intelligence, 2020.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:100] / 16, X[1000:1100] / 16
    >>> model = SPL().fit(source, y[:100], X_unlabeled=target)
    >>> model.score(target, y[1000:1100]) > 0.5  # of ten classes
    True
    """

    dim: Count = DEFAULT_DIM
    alpha: Positive = 1.0
    rounds: Count = 10

    id = "spl"
    heading = "SPL"
    citation = "Wang and Breckon, AAAI 2020"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"alpha": [1.0, 0.1, 10.0]}
    scales_each_domain = True

    def memory_needed(self, sizes: Sizes) -> int:
        return dense_bytes(sizes, copies=8, squares=5)

    def _adapt(self, work: SharedWork) -> None:
        y, K = work.y_source, work.n_classes
        X = unit_rows(np.vstack([work.X_source, work.X_target]))
        self.pca_ = principal_directions(X, self.dim)
        self.dim_ = usable_dim(self.dim, self.pca_.shape[1], "the centred unit rows")
        X = unit_rows(X @ self.pca_)
        X_source, X_target = np.split(X, [len(y)])

        def learn(rows: Floats, labels: Ints) -> Floats:
            """Fit to these labeled rows, and score the target."""
            self.projection_ = class_whitening(rows, labels, K, self.alpha)
            self.centre_ = X.mean(axis=0)
            Z_source, Z_target = np.split(self._whiten(X), [len(y)])
            self.means_ = unit_rows(class_means(Z_source, y, K))
            self.clusters_ = unit_rows(k_means(Z_target, self.means_))
            return self._classify(Z_target)

        scores = learn(X_source, y)
        for number in range(1, self.rounds + 1):
            chosen = most_confident(scores, left_out=1 - number / self.rounds)
            pseudo_labels = scores[chosen].argmax(axis=1)
            scores = learn(np.vstack([X_source, X_target[chosen]]), np.append(y, pseudo_labels))

    def _whiten(self, X: Floats) -> Floats:
        return unit_rows((X - self.centre_) @ self.projection_)

    def _project(self, X: Floats, *, source: bool) -> Floats:
        return self._whiten(unit_rows(X @ self.pca_))

    def _classify(self, Z: Floats) -> Floats:
        by_mean, by_cluster = (
            softmax(-np.sqrt(squared_distances(Z, prototypes)), axis=1)
            for prototypes in (self.means_, self.clusters_)
        )
        return np.maximum(by_mean, by_cluster)


def class_whitening(X: Floats, y: Ints, n_classes: int, alpha: float) -> Floats:
    """A square P with PᵀS_L P = I. It differs from the eigenvectors by a rotation only.

    The differences within a class of m rows have m times the scatter about its mean.
    """
    weighted = (X - class_means(X, y, n_classes)[y]) * np.sqrt(np.bincount(y))[y, None]
    identity = np.eye(X.shape[1])
    return solve_triangular(cholesky(weighted.T @ weighted + alpha * identity), identity)


def k_means(Z: Floats, start: Floats) -> Floats:
    """Lloyd's centres. Each keeps the class of its start, and one that loses its rows stays put."""
    centres, labels = start.copy(), np.full(len(Z), -1)
    for _ in range(MAX_LLOYD_STEPS):
        previous, labels = (
            labels,
            np.argmin(np.sum(centres**2, axis=1) - 2 * (Z @ centres.T), axis=1),
        )
        if np.array_equal(previous, labels):
            break
        members = one_hot(labels, len(centres))
        counts = members.sum(axis=0)[:, None]
        np.divide(members.T @ Z, counts, out=centres, where=counts > 0)
    return centres


def most_confident(scores: Floats, left_out: float) -> Ints:
    """The rows whose top score is strictly above the `left_out` quantile of their class's."""
    labels, confidence = scores.argmax(axis=1), scores.max(axis=1)
    thresholds = np.zeros(scores.shape[1])
    for label in np.unique(labels):
        ranked = np.sort(confidence[labels == label])
        thresholds[label] = ranked[int(len(ranked) * left_out)]
    return np.flatnonzero(confidence > thresholds[labels])

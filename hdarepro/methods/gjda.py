"""Generalised joint distribution adaptation, as its authors' program computes it."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from scipy.linalg import block_diag

from hdarepro.arrays import Floats
from hdarepro.methods.base import (
    Count,
    DefaultDim,
    Embedding,
    Grid,
    Positive,
    Problem,
    Setting,
    Sizes,
    usable_dim,
)
from hdarepro.numerics.mmd import NO_LABEL, MMDEmbedding, Scaling, mmd_factor
from hdarepro.numerics.rows import unit_rows
from hdarepro.numerics.rowspace import RowSpace
from hdarepro.numerics.svm import MAX_GRAM_ROWS, linear_svms

DEFAULT_DIM = DefaultDim(80)

BIBTEX = """\
@inproceedings{hsieh2016recognizing,
  author = {Hsieh, Yuan-Ting and Tao, Shih-Yen and Tsai, Yao-Hung Hubert and Yeh, Yi-Ren and
    Wang, Yu-Chiang Frank},
  title = {Recognizing Heterogeneous Cross-Domain Data via Generalized Joint Distribution
    Adaptation},
  booktitle = {IEEE International Conference on Multimedia and Expo},
  year = {2016},
}"""


@dataclass(eq=False, repr=False)
class GJDA(Embedding):
    """Generalised joint distribution adaptation: JDA with a map for each domain's own features.

        minimise  tr AᵀFᵀMFA + λ‖A‖²  over A = [A_S; A_T],  subject to AᵀFᵀHFA = I

    F = blockdiag(X_S, X_T) holds the unit rows, and H centres. M sums the squared distances between
    the domains' means, overall and by class. Unlabeled rows take pseudo-labels from a linear SVM
    on the last round's unit rows of FA, and have none in the first round.

    Parameters
    ----------
    dim : int, default=80
        The columns of A. The default shrinks to the number that the data span.
    lam : float, default=1.0
        λ, the penalty on A.
    C : float, default=1.0
        The cost of the linear SVM: the higher, the weaker its penalty.
    scaling : {"unit", "constraint"}, default="unit"
        "unit" rescales each column of A to length 1, which the published figures need. "constraint"
        leaves it as the constraint has it.
    classifier : {"released", "last_round"}, default="released"
        "released" trains one more SVM, on the rows as given and mapped by A, with no scaling to
        unit length. "last_round" keeps the last round's SVM, as the paper does.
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
    Hsieh, Tao, Tsai, Yeh and Wang, "Recognizing Heterogeneous Cross-Domain Data via Generalized
    Joint Distribution Adaptation", IEEE International Conference on Multimedia and Expo, 2016.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:50] / 16, X[100:200, :48] / 16  # other features
    >>> model = GJDA().fit(source, y[:50], target[40:], target[:40], y[100:140])
    >>> model.score(target[40:], y[140:200]) > 0.5  # of ten classes
    True
    """

    dim: Count = DEFAULT_DIM
    lam: Positive = 1.0
    C: Positive = 1.0
    scaling: Scaling = "unit"
    classifier: Literal["released", "last_round"] = "released"
    rounds: Count = 10

    id = "gjda"
    heading = "G-JDA"
    setting = Setting.HETEROGENEOUS
    citation = "Hsieh, Tao, Tsai, Yeh and Wang, ICME 2016"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"lam": [1.0, 0.1, 10.0]}
    requires = frozenset({"labeled_target"})

    def memory_needed(self, sizes: Sizes) -> int:
        n_source, n_target = sizes.n_source, sizes.n_labeled + sizes.n_unlabeled
        span = min(n_source, sizes.source_width) + min(n_target, sizes.target_width)
        rows = n_source * sizes.source_width + n_target * sizes.target_width
        in_span = (n_source + n_target) * (span + sizes.n_classes)
        gram = min(n_source + sizes.n_labeled, MAX_GRAM_ROWS) ** 2
        return 8 * (4 * rows + 4 * in_span + 7 * span**2 + gram)

    def _fit(self, problem: Problem) -> None:
        source, target = (RowSpace(unit_rows(X)) for X in (problem.X_source, problem.X_target))
        embedding = MMDEmbedding(block_diag(source.coordinates, target.coordinates))
        self.dim_ = usable_dim(self.dim, embedding.rank, "the centred unit rows of both domains")
        y = np.concatenate([problem.y_source, problem.y_labeled])
        pseudo_labels = np.full(len(problem.X_unlabeled), NO_LABEL)

        for number in range(1, self.rounds + 1):
            y_target = np.concatenate([problem.y_labeled, pseudo_labels])
            E = mmd_factor(problem.y_source, y_target, problem.n_classes, marginal=1, conditional=1)
            A = embedding.directions(E, self.lam, self.dim_, self.scaling)
            Z_known, Z_unlabeled = np.split(unit_rows(embedding.F @ A), [len(y)])
            [(_, self.svm_)], self.n_iter_ = linear_svms(Z_known, y, [self.C]), number
            previous, pseudo_labels = pseudo_labels, self.svm_.predict(Z_unlabeled)
            if np.array_equal(previous, pseudo_labels):
                break

        A_source, A_target = np.split(A, [source.coordinates.shape[1]])
        self.source_projection_ = source.lift(A_source)
        self.target_projection_ = target.lift(A_target)
        if self.classifier == "released":
            Z_source = self._project(problem.X_source, source=True)
            Z_labeled = self._project(problem.X_labeled, source=False)
            [(_, self.svm_)] = linear_svms(np.vstack([Z_source, Z_labeled]), y, [self.C])

    def _project(self, X: Floats, *, source: bool) -> Floats:
        Z = X @ (self.source_projection_ if source else self.target_projection_)
        return Z if self.classifier == "released" else unit_rows(Z)

    def _scores(self, X: Floats) -> Floats:
        return self.svm_.scores(self._project(X, source=False))

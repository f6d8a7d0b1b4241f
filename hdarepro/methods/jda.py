"""Joint distribution adaptation, and its balanced form, as their authors' programs compute them."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from hdarepro.arrays import Floats
from hdarepro.methods.base import Count, DefaultDim, Grid, Positive, Sizes, dense_bytes, usable_dim
from hdarepro.methods.base.unsupervised import EmbeddingScorer, Share, SharedWork
from hdarepro.numerics.distances import NearestRow
from hdarepro.numerics.mmd import NO_LABEL, MMDEmbedding, Scaling, mmd_factor
from hdarepro.numerics.rows import unit_rows
from hdarepro.numerics.rowspace import RowSpace

DEFAULT_DIM = DefaultDim(100)

BIBTEX = """\
@inproceedings{long2013transfer,
  author = {Long, Mingsheng and Wang, Jianmin and Ding, Guiguang and Sun, Jiaguang and Yu, Philip
    S.},
  title = {Transfer Feature Learning with Joint Distribution Adaptation},
  booktitle = {IEEE International Conference on Computer Vision},
  year = {2013},
}"""


@dataclass(eq=False, repr=False)
class JDA(EmbeddingScorer):
    """Joint distribution adaptation: bring the domains' means together, overall and by class.

        minimise  tr AᵀFᵀMFA + λ‖A‖²  over A,  subject to AᵀFᵀHFA = I

    F holds the unit rows of both domains, or their kernel matrix, and H centres. M weighs the
    distance between the domains' means by K(1 − μ), and that between their means of each of the K
    classes by μ. The target's classes are pseudo-labels: those that 1-NN gave on the last round's
    unit rows of FA. The first round has none, and matches the overall means only.

    Parameters
    ----------
    dim : int, default=100
        The columns of A. The default shrinks to the number that the data span.
    lam : float, default=1.0
        λ, the penalty on A.
    mu : float, default=0.5
        μ. 0.5 gives JDA, and other values give BDA (Wang et al., ICDM 2017).
    kernel : {"linear", "primal"}, default="linear"
        "linear" takes the rows' inner products as F, and "primal" the rows themselves.
    scaling : {"unit", "constraint"}, default="unit"
        "unit" rescales each column of A to length 1, which the published figures need. "constraint"
        leaves it as the constraint has it.
    rounds : int, default=10
        The most rounds. They end once the pseudo-labels repeat, as nothing would change.

    Attributes
    ----------
    dim_ : int
        The dimension that was used.
    n_iter_ : int
        The rounds that were run.

    References
    ----------
    Long, Wang, Ding, Sun and Yu, "Transfer Feature Learning with Joint Distribution Adaptation",
    IEEE International Conference on Computer Vision, 2013.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:100] / 16, X[1000:1100] / 16
    >>> model = JDA().fit(source, y[:100], X_unlabeled=target)
    >>> model.score(target, y[1000:1100]) > 0.5  # of ten classes
    True
    """

    dim: Count = DEFAULT_DIM
    lam: Positive = 1.0
    mu: Share = 0.5
    kernel: Literal["linear", "primal"] = "linear"
    scaling: Scaling = "unit"
    rounds: Count = 10

    id = "jda"
    heading = "JDA"
    citation = "Long, Wang, Ding, Sun and Yu, ICCV 2013"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"lam": [1.0, 0.1, 10.0]}
    scales_each_domain = True

    def memory_needed(self, sizes: Sizes) -> int:
        return dense_bytes(sizes, copies=5, squares=8, blocks=4)

    def _adapt(self, work: SharedWork) -> None:
        basis, embedding = work.once(_in_span, self.kernel)
        self.dim_ = usable_dim(self.dim, embedding.rank, "the centred unit rows")
        y, K = work.y_source, work.n_classes
        pseudo_labels = np.full(len(work.X_target), NO_LABEL)
        E = mmd_factor(y, pseudo_labels, K, marginal=1, conditional=0)

        for number in range(1, self.rounds + 1):
            A = embedding.directions(E, self.lam, self.dim_, self.scaling)
            Z_source, Z_target = np.split(unit_rows(embedding.F @ A), [len(y)])
            self.neighbors_, self.n_iter_ = NearestRow(Z_source, y), number
            previous, pseudo_labels = pseudo_labels, self.neighbors_.predict(Z_target)
            if np.array_equal(previous, pseudo_labels):
                break
            E = mmd_factor(y, pseudo_labels, K, marginal=K * (1 - self.mu), conditional=self.mu)

        self.projection_ = basis @ A

    def _project(self, X: Floats, *, source: bool) -> Floats:
        return unit_rows(X @ self.projection_)

    def _classify(self, Z: Floats) -> Floats:
        return self.neighbors_.scores(Z)


def _in_span(work: SharedWork, kernel: str) -> tuple[Floats, MMDEmbedding]:
    """The problem in at most min(n, D) dimensions, and the map from rows to its F.

    The solutions lie in the span of F's rows. With X = QR for orthonormal Q, those for F = XXᵀ are
    Qa, which have the length of a and embed the rows as XRᵀa.
    """
    span = RowSpace(unit_rows(np.vstack([work.X_source, work.X_target])))
    X = span.coordinates
    if kernel == "primal":
        return span.lift(np.eye(X.shape[1])), MMDEmbedding(X)
    R = np.asarray(np.linalg.qr(X, mode="r"))
    return span.lift(R.T), MMDEmbedding(X @ R.T)

"""Cross-Domain Structure Preserving Projection."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cholesky, qr, solve_triangular, svd
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.errors import InputError
from hdarepro.methods.base import Count, Grid, Method, Positive, Problem, Setting
from hdarepro.numerics.rowspace import RowSpace

BIBTEX = """\
@article{wang2022cross,
  author = {Wang, Qian and Breckon, Toby P.},
  title = {Cross-Domain Structure Preserving Projection for Heterogeneous Domain Adaptation},
  journal = {Pattern Recognition},
  volume = {123},
  pages = {108362},
  year = {2022},
}"""


class NearestMean(NamedTuple):
    """Classify a target row by the cosine of its centred projection with each class mean."""

    source_projection: Floats
    projection: Floats
    centre: Floats
    means: Floats

    def cosines(self, X: Floats) -> Floats:
        Z = X @ self.projection - self.centre
        return (normalize(Z) if len(Z) else Z) @ self.means.T


@dataclass(eq=False, repr=False)
class CDSPP(Method):
    """Cross-Domain Structure Preserving Projection: map both domains so that each class is close.

    W_S, W_T and W_C mark the same-class pairs in the source, in the labeled target, and across.
    Each domain has L = diag(W1) − W + ½ diag(its sums of W_C) and A = XᵀLX + αI. The projections
    are the leading solutions p = [p_S; p_T], one a class, of

        [0, X_SᵀW_C X_T; transpose, 0] p = λ blockdiag(A_S, A_T) p.

    Round t adds the t/`rounds` of each predicted class nearest its mean to the labeled rows, and
    solves again.

    Parameters
    ----------
    alpha : float, default=10.0
        α, the ridge. It suits rows of unit length.
    rounds : int, default=5
        The rounds of pseudo-labeling.

    Attributes
    ----------
    stages_ : list
        The projections and the class means after each round.
    n_iter_ : int
        The rounds that were run.

    References
    ----------
    Wang and Breckon, "Cross-Domain Structure Preserving Projection for Heterogeneous Domain
    Adaptation", Pattern Recognition, 2022.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:50] / 16, X[100:200, :48] / 16  # other features
    >>> model = CDSPP().fit(source, y[:50], target[40:], target[:40], y[100:140])
    >>> model.score(target[40:], y[140:200]) > 0.5  # of ten classes
    True
    """

    alpha: Positive = 10.0
    rounds: Count = 5

    id = "cdspp"
    heading = "CDSPP"
    setting = Setting.HETEROGENEOUS
    citation = (
        "Wang and Breckon, Cross-domain structure preserving projection for heterogeneous "
        "domain adaptation, Pattern Recognition 123, 2022"
    )
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"alpha": [10.0, 1.0, 100.0]}
    requires = frozenset({"labeled_target"})

    def _fit(self, problem: Problem) -> None:
        # Constant columns would match across the domains for nothing, and use up a direction.
        source, target = (
            RowSpace(X * (np.ptp(X, axis=0) > 0)) for X in (problem.X_source, problem.X_target)
        )
        X_source = source.coordinates
        X_labeled, X_unlabeled = np.split(target.coordinates, [len(problem.y_labeled)])

        def learn(rows: Ints, pseudo_labels: Ints) -> NearestMean:
            X = np.vstack([X_labeled, X_unlabeled[rows]])
            y = np.concatenate([problem.y_labeled, pseudo_labels])
            P_S, P_T = projections(X_source, problem.y_source, X, y, self.alpha)
            Z = np.vstack([X_source @ P_S, X @ P_T])
            centre, labels = Z.mean(axis=0), np.concatenate([problem.y_source, y])
            sums = _class_sums(normalize(Z - centre), labels, problem.n_classes)
            return NearestMean(P_S, P_T, centre, normalize(sums))

        stage = learn(np.empty(0, int), np.empty(0, int))
        self.stages_ = []
        for number in range(1, self.rounds + 1):
            stage = learn(*most_confident(stage.cosines(X_unlabeled), number, self.rounds))
            P_S, P_T = source.lift(stage.source_projection), target.lift(stage.projection)
            self.stages_.append(NearestMean(P_S, P_T, stage.centre, stage.means))
        self.n_iter_ = self.rounds

    def _scores(self, X: Floats) -> Floats:
        return self.stages_[-1].cosines(X)

    def embed(self, X_source: ArrayLike, X_target: ArrayLike) -> list[tuple[Floats, Floats]]:
        """Rows of both domains, projected and centred: a list of one pair."""
        Xs, Xt = self._rows(X_source, source=True), self._rows(X_target)
        P_S, P_T, centre, _ = self.stages_[-1]
        return [(Xs @ P_S - centre, Xt @ P_T - centre)]

    def staged_predict(self, X: ArrayLike) -> Iterator[Labels]:
        """The predictions after each round."""
        rows = self._rows(X)
        return (self.classes_[np.argmax(stage.cosines(rows), axis=1)] for stage in self.stages_)


def projections(
    X_source: Floats, y_source: Ints, X_target: Floats, y_target: Ints, alpha: float
) -> tuple[Floats, Floats]:
    """P_S and P_T, scaled so that pᵀ blockdiag(A_S, A_T) p = 1. No n x n matrix is formed.

    With M the class sums of a domain, XᵀWX = MᵀM and the cross block is M_SᵀM_T. Whitening each
    side by the Cholesky factor of its A turns the problem into an SVD of size classes x classes.
    """
    n_classes = int(max(y_source.max(), y_target.max())) + 1

    def whitened(X: Floats, y: Ints, y_other: Ints) -> tuple[Floats, Floats, Floats]:
        own, other = (np.bincount(labels, minlength=n_classes) for labels in (y, y_other))
        M, weighted = _class_sums(X, y, n_classes), X * np.sqrt(own + other / 2)[y, None]
        factor = cholesky(weighted.T @ weighted - M.T @ M + alpha * np.eye(X.shape[1]))
        basis, triangle = qr(solve_triangular(factor, M.T, trans="T"), mode="economic")
        return factor, basis, triangle

    factor_S, basis_S, triangle_S = whitened(X_source, y_source, y_target)
    factor_T, basis_T, triangle_T = whitened(X_target, y_target, y_source)
    U, values, Vt = svd(triangle_S @ triangle_T.T, full_matrices=False)
    kept = values > 1e-10 * values[0]  # centred rows leave a null direction
    if not kept.any():
        raise InputError("CDSPP needs a class with non-zero rows in both domains")
    P_S = solve_triangular(factor_S, basis_S @ U[:, kept])
    P_T = solve_triangular(factor_T, basis_T @ Vt[kept].T)
    return P_S / np.sqrt(2), P_T / np.sqrt(2)


def most_confident(cosines: Floats, number: int, rounds: int) -> tuple[Ints, Ints]:
    """The `number`/`rounds` (rounded up) of each predicted class nearest its mean, with labels."""
    predicted, chosen = np.argmax(cosines, axis=1), []
    for label in range(cosines.shape[1]):
        rows = np.flatnonzero(predicted == label)
        nearest_first = rows[np.argsort(-cosines[rows, label], kind="stable")]
        chosen.append(nearest_first[: math.ceil(len(rows) * number / rounds)])
    rows = np.concatenate(chosen)
    return rows, predicted[rows]


def _class_sums(X: Floats, y: Ints, n_classes: int) -> Floats:
    return csr_array((np.ones(len(y)), (y, np.arange(len(y)))), (n_classes, len(y))) @ X

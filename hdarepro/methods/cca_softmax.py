"""CCA+Softmax: the baseline of Yan et al. (2017), and the point that DCA starts from."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import (
    COSTS,
    Count,
    DefaultDim,
    Grid,
    Linear,
    Positive,
    Problem,
    Seed,
    Setting,
    random_generator,
)
from hdarepro.methods.base.references import YAN_2017
from hdarepro.numerics.cca import CCA, Ties, solve_cca
from hdarepro.numerics.rowspace import RowSpace
from hdarepro.numerics.softmax import fit_softmax

DEFAULT_DIM = DefaultDim(20)

Pairing = Literal["random", "by_class"]


def pair_rows(problem: Problem, pairing: Pairing, random_state: Seed) -> tuple[Ints, Ints]:
    """n = min(n_S, n_T) target rows and the source rows paired with them.

    The labeled target rows come first, then random unlabeled ones; the source is in random order.
    `by_class` gives each labeled target row a source row of its class, while these last.
    """
    rng = random_generator(random_state)
    n_source, n_labeled, n_unlabeled = problem.sizes[:3]
    n = min(n_source, n_labeled + n_unlabeled)
    target = np.concatenate([np.arange(n_labeled), n_labeled + rng.permutation(n_unlabeled)])[:n]
    shuffled = rng.permutation(n_source)
    source = np.full(n, -1)
    if pairing == "by_class":
        for label in range(problem.n_classes):
            places = np.flatnonzero(problem.y_labeled[:n] == label)
            partners = shuffled[problem.y_source[shuffled] == label][: len(places)]
            source[places[: len(partners)]] = partners
    unpaired = source < 0
    source[unpaired] = shuffled[~np.isin(shuffled, source)][: unpaired.sum()]
    return target, source


class CorrelationSubspace(Linear):
    """What CCA+Softmax and DCA share: steps 1 and 2 of Algorithm 1."""

    dim: int
    C: float
    pairing: Pairing
    random_state: Seed
    ties: Ties

    setting = Setting.HETEROGENEOUS
    requires = frozenset({"labeled_target"})

    @property
    def ignores(self) -> frozenset[str]:  # type: ignore[override]
        return frozenset({"source_labels"} if self.pairing == "random" else ())

    def embed(self, X_source: ArrayLike, X_target: ArrayLike) -> list[tuple[Floats, Floats]]:
        """Source rows on Q and target rows on P: a list of one pair."""
        return [(self._rows(X_source, source=True) @ self.Q_, self._rows(X_target) @ self.P_)]

    def _start(self, problem: Problem) -> tuple[RowSpace, CCA, Floats]:
        """The target's row space, CCA in it, and w fitted on the labeled rows [x, A_Tᵀx]."""
        self.pairs_ = target_rows, source_rows = pair_rows(problem, self.pairing, self.random_state)
        target, source = RowSpace(problem.X_target), RowSpace(problem.X_source[source_rows])
        cca = solve_cca(target.coordinates[target_rows], source.coordinates, self.dim, self.ties)
        self.dim_ = len(cca.correlations)
        self.P_, self.Q_ = target.lift(cca.A_target), source.lift(cca.A_source)
        self.correlations_ = cca.correlations
        self.diagnostics_ = [(0, "least_correlation", float(cca.correlations[-1]))]

        X = target.coordinates[: len(problem.y_labeled)]
        augmented = np.hstack([X, X @ cca.A_target])
        start = np.zeros((problem.n_classes, augmented.shape[1]))
        return target, cca, fit_softmax(augmented, problem.y_labeled, self.C, start)[0]


def fold_projection(w: Floats, P: Floats) -> Floats:
    """The weights on x alone that give the same scores as w on [x, Pᵀx]; features x classes."""
    return w[:, : len(P)].T + P @ w[:, len(P) :].T


@dataclass(eq=False, repr=False)
class CCASoftmax(CorrelationSubspace):
    """Softmax regression on target rows, extended by their canonical correlation projection.

    Canonical correlation analysis (CCA) finds the projection P under which target rows agree most
    with the source rows paired to them. Each labeled target row x becomes [x, Pᵀx].

    Parameters
    ----------
    dim : int, default=20
        The columns of P. The default shrinks to the number that the data span.
    C : float, default=1.0
        The weight of the cross-entropy against the penalty ½‖w‖².
    pairing : {"random", "by_class"}, default="random"
        CCA needs its rows in pairs. "random" reads no source label; "by_class" gives each labeled
        target row a source row of its class.
    random_state : int, RandomState or None, default=None
        The seed of the pairing.
    ties : {"both", "target"}, default="both"
        Which of equally correlated directions CCA keeps: those whose projections are shortest in
        "both" domains, or in the "target" alone. With fewer pairs than features all are tied, and
        "target" then keeps the target's own principal directions, whatever the source holds.

    Attributes
    ----------
    P_, Q_ : ndarray of shape (n_features, dim_)
        The projections of the target and of the source.
    coef_ : ndarray of shape (n_classes, n_target_features)
        The weights of each class.
    dim_ : int
        The dimension that was used.

    References
    ----------
    Yan, Li, Ng, Tan, Wu, Min and Wu, "Learning Discriminative Correlation Subspace for
    Heterogeneous Domain Adaptation", International Joint Conference on Artificial Intelligence,
    2017.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:50] / 16, X[100:200, :48] / 16  # other features
    >>> model = CCASoftmax(random_state=0).fit(source, y[:50], target[40:], target[:40], y[100:140])
    >>> model.score(target[40:], y[140:200]) > 0.5  # of ten classes
    True
    """

    dim: Count = DEFAULT_DIM
    C: Positive = 1.0
    pairing: Pairing = "random"
    random_state: Seed = None
    ties: Ties = "both"

    id = "cca_softmax"
    heading = "CCA+Softmax"
    citation = "Baseline of Yan et al., IJCAI 2017"
    bibtex = YAN_2017
    default_grid: ClassVar[Grid] = {"C": COSTS}

    def _fit(self, problem: Problem) -> None:
        target, cca, w = self._start(problem)
        self.coef_ = target.lift(fold_projection(w, cca.A_target)).T

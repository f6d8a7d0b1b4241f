"""Self-training: what the unlabeled target rows give without any source."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from hdarepro.arrays import Floats
from hdarepro.methods.base import COSTS, Count, Grid, Positive, Problem, StagedLinear, TargetOnly
from hdarepro.methods.base.references import YAN_2017
from hdarepro.numerics.rowspace import RowSpace
from hdarepro.numerics.softmax import fit_softmax


@dataclass(eq=False, repr=False)
class SelfTraining(TargetOnly, StagedLinear):
    """Softmax regression, refitted on all target rows under its own guesses at their labels.

    This is DCA without the correlation subspace, and so without the source.

    Parameters
    ----------
    C : float, default=1.0
        The weight of the cross-entropy against the penalty ½‖w‖².
    rounds : int, default=10
        The number of refits.

    Attributes
    ----------
    coef_ : ndarray of shape (n_classes, n_target_features)
        The weights of each class.
    n_iter_ : int
        The rounds that were run.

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
    >>> model = SelfTraining().fit(source, y[:50], target[40:], target[:40], y[100:140])
    >>> model.score(target[40:], y[140:200]) > 0.5  # of ten classes
    True
    """

    C: Positive = 1.0
    rounds: Count = 10

    id = "self_training"
    heading = "Self-training"
    citation = "A control for Yan et al., IJCAI 2017: their (7) without the projection"
    bibtex = YAN_2017
    default_grid: ClassVar[Grid] = {"C": COSTS}

    def _fit(self, problem: Problem) -> None:
        space, n_labeled = RowSpace(problem.X_target), len(problem.y_labeled)
        X = space.coordinates
        w: Floats = np.zeros((problem.n_classes, X.shape[1]))
        w, _ = fit_softmax(X[:n_labeled], problem.y_labeled, self.C, w)
        self.staged_coef_ = []
        for _ in range(self.rounds):
            y = np.concatenate([problem.y_labeled, np.argmax(X[n_labeled:] @ w.T, axis=1)])
            w, _ = fit_softmax(X, y, self.C, w)
            self.staged_coef_.append(space.lift(w.T).T)
        self.coef_, self.n_iter_ = self.staged_coef_[-1], self.rounds

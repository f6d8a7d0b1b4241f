"""Softmax regression on the labeled target rows."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from hdarepro.methods.base import COSTS, Grid, Linear, Positive, Problem, TargetOnly
from hdarepro.methods.base.references import YAN_2017
from hdarepro.numerics.rowspace import RowSpace
from hdarepro.numerics.softmax import fit_softmax


@dataclass(eq=False, repr=False)
class Softmax(TargetOnly, Linear):
    """Softmax regression on the labeled target rows alone.

        minimise  C Σ cross-entropy + ½‖w‖²,  with no bias

    Parameters
    ----------
    C : float, default=1.0
        The weight of the cross-entropy against the penalty ½‖w‖².

    Attributes
    ----------
    coef_ : ndarray of shape (n_classes, n_target_features)
        The weights of each class.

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
    >>> model = Softmax().fit(source, y[:50], target[40:], target[:40], y[100:140])
    >>> model.score(target[40:], y[140:200]) > 0.5  # of ten classes
    True
    """

    C: Positive = 1.0

    id = "softmax"
    heading = "Softmax"
    citation = "Baseline of Yan et al., IJCAI 2017"
    bibtex = YAN_2017
    default_grid: ClassVar[Grid] = {"C": COSTS}

    def _fit(self, problem: Problem) -> None:
        space = RowSpace(problem.X_labeled)
        start = np.zeros((problem.n_classes, space.coordinates.shape[1]))
        w, _ = fit_softmax(space.coordinates, problem.y_labeled, self.C, start)
        self.coef_ = space.lift(w.T).T

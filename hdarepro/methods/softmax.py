"""Softmax regression on the labeled target rows."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from hdarepro.methods.base import COSTS, Grid, Positive, Problem
from hdarepro.methods.base.linear import Linear
from hdarepro.methods.base.references import YAN_2017
from hdarepro.methods.base.target_only import TargetOnly
from hdarepro.numerics.rowspace import RowSpace
from hdarepro.numerics.softmax import fit_softmax


@dataclass(eq=False, repr=False)
class Softmax(TargetOnly, Linear):
    """Minimise C Σ cross-entropy + ½‖w‖², with no bias, on the labeled target rows.

    Parameters
    ----------
    C : the weight of the cross-entropy.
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

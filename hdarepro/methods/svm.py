"""A linear SVM on the labeled target rows."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from sklearn.svm import SVC

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import COSTS, Grid, Positive, Problem
from hdarepro.methods.base.target_only import TargetOnly
from hdarepro.numerics.svm import svc_scores, train_svc

BIBTEX = """\
@article{chang2011libsvm,
  author = {Chang, Chih-Chung and Lin, Chih-Jen},
  title = {{LIBSVM}: A Library for Support Vector Machines},
  journal = {ACM Transactions on Intelligent Systems and Technology},
  volume = {2},
  number = {3},
  year = {2011},
}"""


@dataclass(eq=False, repr=False)
class SVM(TargetOnly):
    """LIBSVM's linear C-SVC, one against one, on the labeled target rows.

    Parameters
    ----------
    C : the cost of the hinge loss.
    """

    C: Positive = 1.0

    id = "svm"
    heading = "SVM"
    citation = "Chang and Lin, LIBSVM: a library for support vector machines, ACM TIST 2011"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"C": COSTS}

    def _fit(self, problem: Problem) -> None:
        self.svc_ = train_svc(SVC(kernel="linear", C=self.C), problem.X_labeled, problem.y_labeled)

    def _scores(self, X: Floats) -> Floats:
        return svc_scores(self.svc_, X)

    def _predict(self, X: Floats) -> Ints:
        return self.svc_.predict(X) if len(X) else np.empty(0, int)

"""A linear SVM on the labeled target rows."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from sklearn.svm import SVC

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import COSTS, Grid, Positive, Problem, TargetOnly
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
    """A linear SVM on the labeled target rows alone.

    It is LIBSVM's C-SVC, one class against one.

    Parameters
    ----------
    C : float, default=1.0
        The cost of the linear SVM: the higher, the weaker its penalty.

    Attributes
    ----------
    svc_ : sklearn.svm.SVC
        The fitted SVM, on labels coded from 0.

    References
    ----------
    Chang and Lin, "LIBSVM: A Library for Support Vector Machines", ACM Transactions on Intelligent
    Systems and Technology, 2011.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:50] / 16, X[100:200, :48] / 16  # other features
    >>> model = SVM().fit(source, y[:50], target[40:], target[:40], y[100:140])
    >>> model.score(target[40:], y[140:200]) > 0.5  # of ten classes
    True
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

"""Baselines that never see the source: what adaptation has to beat."""

from dataclasses import dataclass

import numpy as np
from sklearn.svm import SVC

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import Count, Method, Positive, Problem
from hdarepro.methods.linear import Linear, StagedLinear
from hdarepro.numerics.rowspace import RowSpace
from hdarepro.numerics.softmax import fit_softmax


class TargetOnly(Method):
    requires = frozenset({"labeled_target"})
    ignores = frozenset({"source", "source_labels"})


@dataclass(eq=False, repr=False)
class SVM(TargetOnly):
    """LIBSVM's linear C-SVC, one against one, on the labeled target rows."""

    C: Positive = 1.0

    citation = "Chang and Lin, LIBSVM: a library for support vector machines, ACM TIST 2011"

    def _fit(self, problem: Problem) -> None:
        self.svc_ = SVC(kernel="linear", C=self.C).fit(problem.X_labeled, problem.y_labeled)

    def _predict(self, X: Floats) -> Ints:
        return self.svc_.predict(X) if len(X) else np.empty(0, int)


@dataclass(eq=False, repr=False)
class Softmax(TargetOnly, Linear):
    """Minimise C Σ cross-entropy + ½‖w‖², with no bias, on the labeled target rows."""

    C: Positive = 1.0

    citation = "Baseline of Yan et al., IJCAI 2017"

    def _fit(self, problem: Problem) -> None:
        space = RowSpace(problem.X_labeled)
        start = np.zeros((problem.n_classes, space.coordinates.shape[1]))
        w, _ = fit_softmax(space.coordinates, problem.y_labeled, self.C, start)
        self.coef_ = space.lift(w.T).T


@dataclass(eq=False, repr=False)
class SelfTraining(TargetOnly, StagedLinear):
    """Softmax, refitted `rounds` times on all target rows under its own pseudo-labels.

    This is DCA without the correlation subspace, and so without the source.
    """

    C: Positive = 1.0
    rounds: Count = 10

    citation = "A control for Yan et al., IJCAI 2017: their (7) without the projection"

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

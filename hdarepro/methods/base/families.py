"""Kinds of method that several estimators belong to: linear, embedding and target-only."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.methods.base.method import Method, Setting


class Linear(Method):
    """A softmax model: the probabilities are the softmax of `coef_` x."""

    coef_: Floats  # classes x target features

    probabilistic = True

    def _scores(self, X: Floats) -> Floats:
        return softmax(X @ self.coef_.T, axis=1)

    def _predict(self, X: Floats) -> Ints:
        return np.argmax(X @ self.coef_.T, axis=1)


class StagedLinear(Linear):
    """A softmax model that keeps its weights after each round."""

    staged_coef_: list[Floats]

    def staged_predict(self, X: ArrayLike) -> Iterator[Labels]:
        """The predictions after each round."""
        rows = self._rows(X)
        return (self.classes_[np.argmax(rows @ coef.T, axis=1)] for coef in self.staged_coef_)


class Embedding(Method):
    """A method with a learned map for each domain. A subclass writes `_project`."""

    def embed(self, X_source: ArrayLike, X_target: ArrayLike) -> list[tuple[Floats, Floats]]:
        """Rows of both domains as the classifier sees them: a list of one pair."""
        Z_source = self._project(self._rows(X_source, source=True), source=True)
        return [(Z_source, self._project(self._rows(X_target), source=False))]

    def _project(self, X: Floats, *, source: bool) -> Floats:
        raise NotImplementedError


class TargetOnly(Method):
    """A method that learns from the target alone: what adaptation has to beat."""

    setting = Setting.TARGET_ONLY
    requires = frozenset({"labeled_target"})
    ignores = frozenset({"source", "source_labels"})

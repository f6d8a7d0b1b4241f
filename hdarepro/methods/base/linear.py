"""Prediction for the methods that end as one weight vector a class."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.methods.base import Method


class Linear(Method):
    """A softmax model: the probabilities are the softmax of `coef_` x."""

    coef_: Floats  # classes x target features

    probabilistic = True

    def _scores(self, X: Floats) -> Floats:
        return softmax(X @ self.coef_.T, axis=1)

    def _predict(self, X: Floats) -> Ints:
        return np.argmax(X @ self.coef_.T, axis=1)


class StagedLinear(Linear):
    staged_coef_: list[Floats]

    def staged_predict(self, X: ArrayLike) -> Iterator[Labels]:
        """The predictions after each round."""
        rows = self._rows(X)
        return (self.classes_[np.argmax(rows @ coef.T, axis=1)] for coef in self.staged_coef_)

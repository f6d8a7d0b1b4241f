"""An example method. Any class with these `fit` and `predict` methods will do."""

from typing import Self

import numpy as np


class NearestCentroid:
    """Class centroids of the labeled target rows, moved towards the unlabeled rows they attract."""

    requires = frozenset({"labeled_target"})  # optional: checked before any work starts
    ignores = frozenset({"source", "source_labels"})  # optional: delete it once you use the source

    def __init__(self, rounds: int = 1) -> None:
        """`params` and `tune` set these. Add `random_state` to get each trial's seed."""
        self.rounds = rounds

    def fit(
        self,
        X_source: np.ndarray,
        y_source: np.ndarray,
        X_unlabeled: np.ndarray,
        X_labeled: np.ndarray,
        y_labeled: np.ndarray,
    ) -> Self:
        self.classes_ = np.unique(y_labeled)
        X, y = X_labeled, y_labeled
        for _ in range(self.rounds + 1):
            self.centroids_ = np.array([X[y == label].mean(axis=0) for label in self.classes_])
            X = np.vstack([X_labeled, X_unlabeled])
            y = np.concatenate([y_labeled, self.predict(X_unlabeled)])
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        closeness = X @ self.centroids_.T - (self.centroids_**2).sum(axis=1) / 2
        return self.classes_[closeness.argmax(axis=1)]

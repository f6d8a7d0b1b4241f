"""A fitted method with all that stands between raw rows and the user's own labels."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.metaestimators import available_if

from hdarepro.arrays import Floats, Labels
from hdarepro.datasets.own.coding import FeatureCoding
from hdarepro.datasets.preprocess import Preprocessing
from hdarepro.usercode.adapters import PlainClassifier
from hdarepro.usercode.output_checks import checked_labels


def _scores_by(name: str) -> Any:
    return available_if(lambda model: hasattr(model._scorer, name))


@dataclass(eq=False, repr=False)
class Model:
    """What `hdarepro.fit` returns. It takes raw target rows, and pickles within one version.

    Attributes
    ----------
    name : the method, in words.
    method : the fitted estimator, which takes preprocessed rows.
    notes : sentences on what was chosen and done, and on the estimated accuracy.
    validation : each contender's `accuracy` on held-out labeled target rows, in percent, with
        its 95% interval from `low` to `high`. Empty if nothing could be validated.
    embedding : the source's and the target's rows as the method maps them: a list of one pair
        for most methods, and an empty one where the method learns no embedding.
    predictions : the target's rows: `row` (from 1), `prediction`, any given label and any ids.
    """

    name: str
    method: Any
    coding: FeatureCoding
    preprocessing: Preprocessing
    spellings: dict[Any, Any]
    notes: list[str] = field(default_factory=list)
    validation: pd.DataFrame = field(default_factory=pd.DataFrame)
    embedding: list[tuple[Floats, Floats]] = field(default_factory=list)
    predictions: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def classes_(self) -> Labels:
        """The labels that it can give, in the order of the scores' columns."""
        return np.sort(self._scored_classes)

    def predict(self, X: Any) -> Labels:
        return self.predict_coded(self.coding.code(X))

    def predict_coded(self, X: Floats) -> Labels:
        """`predict`, for rows that are numbers in the order of the fitted features."""
        labels = self.method.predict(self.preprocessing.transform(X))
        return self.spelled(checked_labels(labels, len(X), np.array(list(self.spellings))))

    @_scores_by("predict_proba")
    def predict_proba(self, X: Any) -> Floats:
        return self._in_order(self._scorer.predict_proba(self._rows(X)))

    @_scores_by("decision_function")
    def decision_function(self, X: Any) -> Floats:
        """A column for each class. With two classes, one score that favours the second."""
        return self._in_order(self._scorer.decision_function(self._rows(X)))

    def class_scores(self, X: Floats) -> pd.DataFrame | None:
        """A column for each class, for rows as `predict_coded` takes them; None if it has none."""
        for function, prefix in (("predict_proba", "probability"), ("decision_function", "score")):
            if hasattr(self._scorer, function):
                rows = self.preprocessing.transform(X)
                scores = self._in_order(getattr(self._scorer, function)(rows))
                if scores.ndim == 1:
                    scores = np.column_stack([-scores, scores])
                return pd.DataFrame(scores, columns=[f"{prefix}_{c}" for c in self.classes_])
        return None

    def spelled(self, labels: Labels) -> Labels:
        return np.array([self.spellings[label] for label in labels.tolist()])

    def __repr__(self) -> str:
        return "\n".join(self.notes)

    @property
    def _scorer(self) -> Any:
        return self.method.classifier if isinstance(self.method, PlainClassifier) else self.method

    @property
    def _scored_classes(self) -> Labels:
        return self.spelled(np.asarray(getattr(self.method, "classes_", list(self.spellings))))

    def _rows(self, X: Any) -> Floats:
        return self.preprocessing.transform(self.coding.code(X))

    def _in_order(self, scores: Floats) -> Floats:
        """The user's spellings may sort otherwise than the labels that the method saw."""
        order = np.argsort(self._scored_classes)
        if scores.ndim == 1:
            return scores if order[0] == 0 else -scores
        return scores[:, order]

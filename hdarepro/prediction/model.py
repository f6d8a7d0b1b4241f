"""A fitted method, with all that stands between raw rows and the user's own labels."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd
from sklearn.utils.metaestimators import available_if

from hdarepro.arrays import Floats, Labels
from hdarepro.datasets.own.features import FeatureCoding
from hdarepro.prediction.estimate import validation_table
from hdarepro.prediction.preparation import Preparation
from hdarepro.usercode.adapters import PlainClassifier, checked_predictions

# Called as each step of a fit starts, with the number of steps.
OnStep = Callable[[int], object]


@dataclass(frozen=True)
class Fitted:
    """What each of the three ways of fitting returns, before it is put in the user's terms."""

    name: str
    method: Any
    preparation: Preparation
    labels: Labels  # for the target's rows
    notes: list[str]
    validation: pd.DataFrame = field(default_factory=lambda: validation_table({}, {}))


def _if_the_method_has(name: str) -> Any:
    return available_if(lambda model: hasattr(model._scorer, name))


@dataclass(eq=False, repr=False)
class Model:
    """A model that labels raw target rows, as `hdarepro.fit` returns it.

    It holds its own preprocessing, and pickles within one version of hdarepro. Printing it shows
    what was read and used, and how good it seems.

    Attributes
    ----------
    predictions : DataFrame
        A row for each of the target's: `row` (from 1), `prediction`, any `given_label`, any
        scores and any ids. It has the index of a target that was a DataFrame.
    classes_ : ndarray
        The labels that it can give, in the order of the scores' columns.
    notes : list of str
        The sentences that printing it shows.
    validation : DataFrame
        The `accuracy` of the blend, then of each member, on `rows` held-out labeled rows, in
        percent; its 95% interval from `low` to `high`; the `balanced_accuracy`; and the `weight`
        in the blend. Empty if nothing was estimated.
    name : str
        The method, in words.
    method : estimator
        The fitted method. It takes rows from `preprocessing.transform(coding.code(X))`.

    Examples
    --------
    >>> import hdarepro
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = hdarepro.fit((X[::2], y[::2]), X[1::2], method="nn")
    >>> model.predict([[5.0, 3.4, 1.5, 0.2], [7.5, 3.0, 6.5, 2.1]])
    array([0, 2])
    """

    name: str
    method: Any
    coding: FeatureCoding
    preprocessing: Preparation
    spellings: dict[Any, Any]  # for each label that the method knows, the user's value
    notes: list[str] = field(default_factory=list)
    validation: pd.DataFrame = field(default_factory=pd.DataFrame)
    predictions: pd.DataFrame = field(default_factory=pd.DataFrame)
    written: dict[Any, str] = field(default_factory=dict)  # for each value, its text in the files

    @property
    def classes_(self) -> Labels:
        """The labels that it can give, in the order of the scores' columns."""
        return np.sort(self._scored_classes)

    def predict(self, X: Any) -> Labels:
        """Label raw target rows.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            A DataFrame's columns are found by name. Gaps are filled as in `fit`, and a category
            that `fit` did not see gives a warning.

        Returns
        -------
        ndarray of shape (n_rows,)
            The labels, in the type that pandas reads them as.
        """
        return self.predict_coded(self.coding.code(X))

    @_if_the_method_has("predict_proba")
    def predict_proba(self, X: Any) -> Floats:
        """Give each class's probability. The default has this, but not every named method.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            Raw target rows, as for `predict`.

        Returns
        -------
        ndarray of shape (n_rows, n_classes)
            The columns follow `classes_`.
        """
        return self._scores("predict_proba", self.coding.code(X))

    @_if_the_method_has("decision_function")
    def decision_function(self, X: Any) -> Floats:
        """Give each class's score, where a named method has scores and no probabilities.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            Raw target rows, as for `predict`.

        Returns
        -------
        ndarray of shape (n_rows, n_classes), or (n_rows,)
            The columns follow `classes_`. With two classes, one score that favours the second.
        """
        return self._scores("decision_function", self.coding.code(X))

    def predict_coded(self, X: Floats) -> Labels:
        """`predict`, for rows that are numbers in the order of the fitted features."""
        labels = self.method.predict(self.preprocessing.transform(X))
        return self.spelled(checked_predictions(labels, len(X), np.array(list(self.spellings))))

    def class_scores(self, X: Floats) -> pd.DataFrame | None:
        """A column for each class, for rows as `predict_coded` takes them; None if it has none."""
        for function, prefix in (("predict_proba", "probability"), ("decision_function", "score")):
            if hasattr(self._scorer, function):
                scores = self._scores(function, X)
                if scores.ndim == 1:
                    scores = np.column_stack([-scores, scores])
                texts = [self.written.get(label, label) for label in self.classes_.tolist()]
                return pd.DataFrame(scores, columns=[f"{prefix}_{text}" for text in texts])
        return None

    def spelled(self, labels: Labels) -> Labels:
        """The user's own values for labels that the method gave."""
        return np.array([self.spellings[label] for label in labels.tolist()])

    def __repr__(self) -> str:
        return "\n".join(self.notes)

    def __getstate__(self) -> dict[str, Any]:
        """A method from the user's own file cannot be imported later, so its code goes along."""
        return vars(self) | {"method": cloudpickle.dumps(self.method)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, method=cloudpickle.loads(state["method"]))

    @property
    def _scorer(self) -> Any:
        return self.method.classifier if isinstance(self.method, PlainClassifier) else self.method

    @property
    def _scored_classes(self) -> Labels:
        return self.spelled(np.asarray(getattr(self.method, "classes_", list(self.spellings))))

    def _scores(self, function: str, X: Floats) -> Floats:
        scores = getattr(self._scorer, function)(self.preprocessing.transform(X))
        order = np.argsort(self._scored_classes)  # the user's values may sort in another way
        if scores.ndim == 1:
            return scores if order[0] == 0 else -scores
        return scores[:, order]

"""`Method`, the scikit-learn classifier from which every built-in method derives, and its kinds."""

from collections.abc import Iterator, Sequence
from copy import copy
from enum import StrEnum
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.metaestimators import available_if

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.methods.base.inputs import are_text, check_arguments
from hdarepro.methods.base.parameters import (
    Candidate,
    Grid,
    check_parameter,
    left_out_above_the_rank,
)
from hdarepro.methods.base.problem import Problem, Sizes, check_memory, explained_memory_errors

CUBIC_GROWTH = "memory grows as the square of the rows, and time up to their cube"


class Setting(StrEnum):
    """The kind of problem that a method is for."""

    TARGET_ONLY = "target only"
    HETEROGENEOUS = "heterogeneous, semi-supervised"
    HOMOGENEOUS = "homogeneous, unsupervised"


def _has_scores(model: "Method") -> bool:
    return type(model)._scores is not Method._scores


class Method(ClassifierMixin, BaseEstimator):
    """Base of the built-in methods. A subclass writes `_fit` and `_scores`, on coded labels.

    Its parameters are checked against their annotations. It declares:

    - `id`, its name in a config, and `heading`, its name in a table;
    - `setting`, `citation` and `bibtex`;
    - `default_grid`, for `tune: auto`. Each list starts with the default, which wins a tie;
    - `requires`: any of "equal_widths", "labeled_target" and "unlabeled_target";
    - `ignores`: "source_labels", and "source" too if it never reads a source row;
    - `probabilistic`, if `_scores` gives probabilities;
    - `reads_target_labels`: if not, labeled target rows count as unlabeled ones;
    - `scales_each_domain`, if domains on different scales need no warning.
    """

    id: ClassVar[str] = ""
    heading: ClassVar[str] = ""
    setting: ClassVar[str] = ""
    citation: ClassVar[str] = ""
    bibtex: ClassVar[str] = ""
    default_grid: ClassVar[Grid] = {}
    requires: ClassVar[frozenset[str]] = frozenset()
    ignores: ClassVar[frozenset[str]] = frozenset()
    probabilistic: ClassVar[bool] = False
    reads_target_labels: ClassVar[bool] = True
    scales_each_domain: ClassVar[bool] = False

    def fit(
        self,
        X_source: ArrayLike,
        y_source: ArrayLike,
        X_unlabeled: ArrayLike | None = None,
        X_labeled: ArrayLike | None = None,
        y_labeled: ArrayLike | None = None,
    ) -> Self:
        """Learn from labeled source rows and from target rows, some of which may be labeled.

        Parameters
        ----------
        X_source : array-like of shape (n_source, n_source_features)
            The source's rows.
        y_source : array-like of shape (n_source,)
            Their labels, of any type.
        X_unlabeled : array-like of shape (n_unlabeled, n_target_features), default=None
            The target rows that have no label.
        X_labeled : array-like of shape (n_labeled, n_target_features), default=None
            The target rows that have one.
        y_labeled : array-like of shape (n_labeled,), default=None
            Their labels.

        Returns
        -------
        self
            The fitted estimator. After an error it is unfitted, even if it was fitted before.
        """
        try:
            with explained_memory_errors(self):
                self._fit(self._prepare(X_source, y_source, X_unlabeled, X_labeled, y_labeled))
        except BaseException:
            for name in [name for name in vars(self) if name.endswith("_")]:
                delattr(self, name)
            raise
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """Label target rows, whether `fit` has seen them or not.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_target_features)
            The rows, preprocessed as those given to `fit`.

        Returns
        -------
        ndarray of shape (n_rows,)
            One of `classes_` for each row.
        """
        codes = self._predict(self._rows(X))
        return self.classes_[codes]

    @available_if(_has_scores)
    def class_scores(self, X: ArrayLike) -> Floats:
        """Score each row for each of `classes_`. A row's highest score is its prediction."""
        rows = self._rows(X)
        return self._scores(rows) if len(rows) else np.empty((0, len(self.classes_)))

    @available_if(lambda model: _has_scores(model) and model.probabilistic)
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's probability under the model: rows x classes."""
        return self.class_scores(X)

    @available_if(lambda model: _has_scores(model) and not model.probabilistic)
    def decision_function(self, X: ArrayLike) -> Floats:
        """`class_scores`; for two classes, one value a row, positive for `classes_[1]`."""
        scores = self.class_scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def fit_grid(
        self, candidates: Sequence[Candidate], *data: Any, **named: Any
    ) -> Iterator[tuple[int, Self]]:
        """Fit a copy for each setting of the parameters, and share what work can be shared.

        Parameters
        ----------
        candidates : sequence of dict
            Each maps parameters to values. One whose `dim` is above the data's rank is left out,
            with a GridWarning.
        *data, **named
            The arguments of `fit`.

        Yields
        ------
        index : int
            The candidate's position. They come in any order.
        model : estimator
            Its fitted copy.
        """
        template = copy(self)
        with explained_memory_errors(self):
            problem = template._prepare(*data, **named)
        models = {}
        for index, candidate in enumerate(candidates):
            models[index] = model = copy(template)
            for name, value in candidate.items():
                check_parameter(type(self), name, value)
                setattr(model, name, value)

        def fitted() -> Iterator[tuple[int, Self]]:
            with explained_memory_errors(self):
                yield from self._fit_many(models, problem)

        return fitted()

    def check_params(self) -> None:
        """Raise InputError for a parameter outside its range."""
        for name in self._get_param_names():
            check_parameter(type(self), name, getattr(self, name))

    def growth(self) -> str:
        """How the cost grows with the target's rows; nothing, where it is about linear."""
        return ""

    def memory_needed(self, sizes: Sizes) -> int:
        """Peak bytes of a fit that holds n x n matrices; 0 where memory is linear in the rows."""
        return 0

    def _fit(self, problem: Problem) -> None:
        raise NotImplementedError

    def _scores(self, X: Floats) -> Floats:
        """Rows x classes, for one row or more."""
        raise NotImplementedError

    def _predict(self, X: Floats) -> Ints:
        return self._scores(X).argmax(axis=1) if len(X) else np.empty(0, int)

    @classmethod
    def _fit_many(cls, models: dict[int, Self], problem: Problem) -> Iterator[tuple[int, Self]]:
        """Fit copies that differ in their parameters. Override this to share work among them."""
        while models:
            index, model = models.popitem()
            with left_out_above_the_rank():
                model._fit(problem)
                yield index, model

    def _prepare(
        self,
        X_source: ArrayLike,
        y_source: ArrayLike,
        X_unlabeled: ArrayLike | None = None,
        X_labeled: ArrayLike | None = None,
        y_labeled: ArrayLike | None = None,
    ) -> Problem:
        """Check the parameters and the data, and note the classes and the columns."""
        self.check_params()
        data = X_source, y_source, X_unlabeled, X_labeled, y_labeled
        problem, self.classes_, self._source, self._target = check_arguments(self, *data)
        check_memory(self, problem.sizes)
        self.n_source_features_, self.n_features_in_ = self._source.width, self._target.width
        self.__dict__.pop("feature_names_in_", None)
        if are_text(self._target.names):
            self.feature_names_in_ = np.array(self._target.names, object)
        return problem

    def _rows(self, X: ArrayLike, *, source: bool = False) -> Floats:
        """Checked rows of the target domain, or of the source, for a fitted model."""
        if not hasattr(self, "classes_"):
            raise NotFittedError(f"call {type(self).__name__}.fit first")
        return (self._source if source else self._target).read(X)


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

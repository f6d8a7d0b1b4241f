"""What the built-in methods share: checked parameters, checked arrays and label coding."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, NamedTuple, Self, get_type_hints

import numpy as np
import psutil
from numpy.typing import ArrayLike
from pydantic import Field, TypeAdapter, ValidationError
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.errors import InputError, RankError

Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
NonNegative = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Fraction = Annotated[float, Field(gt=0, le=1)]
Seed = Annotated[int, Field(ge=0)] | None

Candidate = Mapping[str, Any]


class Sizes(NamedTuple):
    """The shape of a problem: enough to estimate its memory before any row is touched."""

    n_source: int
    n_labeled: int
    n_unlabeled: int
    source_width: int
    target_width: int
    n_classes: int


@dataclass(frozen=True)
class Problem:
    """Checked training data: finite float64 rows, and labels coded 0 … n_classes − 1.

    An absent part is an array of no rows. The arrays may be the caller's: never write to them.
    """

    X_source: Floats
    y_source: Ints
    X_labeled: Floats
    y_labeled: Ints
    X_unlabeled: Floats
    n_classes: int

    @property
    def X_target(self) -> Floats:
        """All target rows, the labeled ones first."""
        return np.vstack([self.X_labeled, self.X_unlabeled])

    @property
    def sizes(self) -> Sizes:
        rows = len(self.X_source), len(self.X_labeled), len(self.X_unlabeled)
        return Sizes(*rows, self.X_source.shape[1], self.X_labeled.shape[1], self.n_classes)


class Method(BaseEstimator):
    """Base of the built-in methods. A subclass writes `_fit` and `_predict`, on coded labels.

    Its parameters are checked against their annotations. It declares:

    - `requires`: any of "equal_widths", "labeled_target" and "unlabeled_target";
    - `ignores`: "source_labels", and "source" too if it never reads a source row;
    - `citation`.
    """

    requires: ClassVar[frozenset[str]] = frozenset()
    ignores: ClassVar[frozenset[str]] = frozenset()
    citation: ClassVar[str] = ""

    def fit(
        self,
        X_source: ArrayLike,
        y_source: ArrayLike,
        X_unlabeled: ArrayLike | None = None,
        X_labeled: ArrayLike | None = None,
        y_labeled: ArrayLike | None = None,
    ) -> Self:
        """Learn from labeled source rows and from target rows, some of which may be labeled."""
        self._fit(self._prepare(X_source, y_source, X_unlabeled, X_labeled, y_labeled))
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """The labels of target rows, seen in `fit` or not."""
        codes = self._predict(self._rows(X))
        return self.classes_[codes]

    def fit_grid(
        self, candidates: Sequence[Candidate], *data: Any, **named: Any
    ) -> Iterator[tuple[int, Self]]:
        """Yield (index, fitted copy) for each candidate, in any order. Takes `fit`'s arguments.

        A candidate whose `dim` is above the rank is left out.
        """
        template = copy(self)
        problem = template._prepare(*data, **named)
        models = {}
        for index, candidate in enumerate(candidates):
            models[index] = model = copy(template)
            for name, value in candidate.items():
                model._check_param(name, value)
                setattr(model, name, value)
        return self._fit_many(models, problem)

    def check_params(self) -> None:
        """Raise InputError for a parameter outside its range."""
        for name in _validators(type(self)):  # type: ignore[arg-type]
            self._check_param(name, getattr(self, name))

    def memory_needed(self, sizes: Sizes) -> int:
        """Peak bytes of a fit that holds n x n matrices; 0 where memory is linear in the rows."""
        return 0

    def _fit(self, problem: Problem) -> None:
        raise NotImplementedError

    def _predict(self, X: Floats) -> Ints:
        raise NotImplementedError

    @classmethod
    def _fit_many(cls, models: dict[int, Self], problem: Problem) -> Iterator[tuple[int, Self]]:
        """Fit copies that differ in their parameters. Override this to share work among them."""
        while models:
            index, model = models.popitem()
            try:
                model._fit(problem)
            except RankError:
                continue
            yield index, model

    def _check_param(self, name: str, value: Any) -> None:
        validators = _validators(type(self))  # type: ignore[arg-type]
        if name not in validators:
            raise InputError(f"{type(self).__name__} has no parameter '{name}'")
        try:
            plain = value.item() if isinstance(value, np.generic) else value
            validators[name].validate_python(plain, strict=True)
        except ValidationError as error:
            reason = error.errors()[0]["msg"].removeprefix("Input ")
            raise InputError(f"{type(self).__name__}: {name} {reason}, not {value!r}") from None

    def _prepare(
        self,
        X_source: ArrayLike,
        y_source: ArrayLike,
        X_unlabeled: ArrayLike | None = None,
        X_labeled: ArrayLike | None = None,
        y_labeled: ArrayLike | None = None,
    ) -> Problem:
        """Check the parameters and the data, and set `classes_` and the two widths."""
        self.check_params()
        Xs = _matrix(X_source, "X_source")
        Xl, Xu = _matrix(X_labeled, "X_labeled"), _matrix(X_unlabeled, "X_unlabeled")
        if len(Xl) and len(Xu) and Xl.shape[1] != Xu.shape[1]:
            raise InputError(f"X_labeled has {Xl.shape[1]} features, but X_unlabeled {Xu.shape[1]}")
        width = Xl.shape[1] or Xu.shape[1] or Xs.shape[1]
        Xl, Xu = Xl.reshape(len(Xl), width), Xu.reshape(len(Xu), width)
        self._check_requirements(Xs, Xl, Xu)

        yl = _labels(y_labeled, len(Xl), "y_labeled")
        # A method that ignores source labels gets none, so that they cannot even add a class.
        ys = yl[:0] if "source_labels" in self.ignores else _labels(y_source, len(Xs), "y_source")
        known = np.concatenate([y for y in (ys, yl) if len(y)])
        self.classes_, codes = np.unique(known, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError(
                f"{type(self).__name__} needs two classes or more; the labels hold one"
            )
        self.n_source_features_, self.n_features_in_ = Xs.shape[1], width
        problem = Problem(Xs, codes[: len(ys)], Xl, codes[len(ys) :], Xu, len(self.classes_))
        check_memory(self, problem.sizes)
        return problem

    def _check_requirements(self, Xs: Floats, Xl: Floats, Xu: Floats) -> None:
        unmet = unmet_requirement(
            self, Sizes(len(Xs), len(Xl), len(Xu), Xs.shape[1], Xl.shape[1], 0)
        )
        if unmet:
            raise InputError(f"{type(self).__name__} needs {unmet}")

    def _rows(self, X: ArrayLike, *, source: bool = False) -> Floats:
        """Checked rows of the target domain, or of the source, for a fitted model."""
        if not hasattr(self, "classes_"):
            raise NotFittedError(f"call {type(self).__name__}.fit first")
        rows, width = _matrix(X, "X"), self.n_source_features_ if source else self.n_features_in_
        if len(rows) and rows.shape[1] != width:
            raise InputError(f"X has {rows.shape[1]} features, but the model was fitted on {width}")
        return rows.reshape(len(rows), width)


def unmet_requirement(method: Any, sizes: Sizes) -> str | None:
    """What a method, built in or not, declares that it needs and this problem lacks."""
    requires = getattr(method, "requires", ())
    if not sizes.n_source and "source" not in getattr(method, "ignores", ()):
        return "source rows, and there are none"
    if "equal_widths" in requires and sizes.source_width != sizes.target_width:
        return (
            f"equal feature widths, but the source has {sizes.source_width} "
            f"and the target {sizes.target_width}"
        )
    if "labeled_target" in requires and not sizes.n_labeled:
        return "labeled target rows, and there are none"
    if "unlabeled_target" in requires and not sizes.n_unlabeled:
        return "unlabeled target rows, and there are none"
    return None


def check_memory(method: Any, sizes: Sizes) -> int:
    """The bytes that a method says it will need. Refuses a fit that this machine cannot hold."""
    needed = int(method.memory_needed(sizes)) if hasattr(method, "memory_needed") else 0
    if needed and needed > (total := psutil.virtual_memory().total):
        raise InputError(
            f"{type(method).__name__} needs about {needed / 1e9:.0f} GB for "
            f"{sum(sizes[:3]):,} rows, and this machine has {total / 1e9:.0f} GB; use fewer rows "
            "(source.per_class, target.subset), or a method that is linear in the rows: "
            "dca, cdspp, jcsl, sa, or tca with the linear kernel"
        )
    return needed


@cache
def _validators(cls: type[Method]) -> dict[str, TypeAdapter[Any]]:
    hints = get_type_hints(cls.__init__, include_extras=True)
    return {name: TypeAdapter(hints.get(name, Any)) for name in cls._get_param_names()}


def _matrix(X: Any, name: str) -> Floats:
    if X is None:
        return np.empty((0, 0))
    try:
        rows = np.asarray(X.toarray() if issparse(X) else X).astype(float, "C", copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not a matrix of numbers: {error}") from None
    if rows.shape[:1] == (0,):
        return np.empty((0, rows.shape[1] if rows.ndim == 2 else 0))
    if rows.ndim != 2 or not rows.size:
        raise InputError(f"{name} must have shape (rows, features), not {rows.shape}")
    if not np.isfinite(rows).all():
        row, column = np.argwhere(~np.isfinite(rows))[0]
        raise InputError(f"{name}[{row}, {column}] is {rows[row, column]}")
    return rows


def _labels(y: ArrayLike | None, n_rows: int, name: str) -> Labels:
    labels = np.empty(0, int) if y is None else np.ravel(y)
    if len(labels) != n_rows:
        raise InputError(f"{name} holds {len(labels)} labels for {n_rows} rows")
    return labels

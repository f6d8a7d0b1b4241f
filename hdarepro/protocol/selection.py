"""Choosing a method's parameters from a grid."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.errors import RankError
from hdarepro.protocol.training import Training

Candidate = dict[str, Any]
Make = Callable[[Candidate], Any]  # a fresh method with these parameters
Scores = dict[int, float]  # by candidate; one that is above the rank has none

DIVERGED = -np.inf


def candidates_of(grid: Mapping[str, Sequence[Any]]) -> list[Candidate]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def stratified_folds(y: Labels, n_folds: int) -> Ints:
    """Each row's fold. Rows are dealt out in turn, class by class, so one row a class is enough."""
    folds = np.empty(len(y), int)
    folds[np.argsort(y, kind="stable")] = np.arange(len(y)) % n_folds
    return folds


def cross_validate(
    make: Make, candidates: list[Candidate], data: Training, on_source: bool, n_folds: int
) -> Scores:
    """Accuracy on held-out rows of the source, or of the labeled target."""
    X, y = (data.X_source, data.y_source) if on_source else (data.X_labeled, data.y_labeled)
    folds, correct = stratified_folds(y, n_folds), dict.fromkeys(range(len(candidates)), 0.0)
    for fold in np.unique(folds):
        held = folds == fold
        if on_source:
            rest = replace(data, X_source=X[~held], y_source=y[~held])
        else:  # held-out rows join the unlabeled pool, as the test rows do
            pool = np.vstack([data.X_unlabeled, X[held]])
            rest = replace(data, X_labeled=X[~held], y_labeled=y[~held], X_unlabeled=pool)
        counts = _count_correct(make, candidates, rest, X[held], y[held], on_source)
        correct = {index: correct[index] + counts[index] for index in correct if index in counts}
    return {index: 100 * count / len(y) for index, count in correct.items()}


def score_on_test(
    make: Make, candidates: list[Candidate], data: Training, X_test: Floats, y_test: Labels
) -> Scores:
    counts = _count_correct(make, candidates, data, X_test, y_test, on_source=False)
    return {index: 100 * count / len(y_test) for index, count in counts.items()}


def best_first(scores: Scores) -> list[int]:
    """The candidates that did not diverge. A tie goes to the earlier one."""
    usable = [index for index in sorted(scores) if scores[index] != DIVERGED]
    return sorted(usable, key=lambda index: -scores[index])


def _count_correct(
    make: Make, candidates: list[Candidate], data: Training, X: Floats, y: Labels, on_source: bool
) -> Scores:
    counts = {}
    for index, model in _fit_each(make, candidates, data):
        if getattr(model, "diverged_", False):
            counts[index] = DIVERGED
        else:
            predict = getattr(model, "predict_source" if on_source else "predict", model.predict)
            counts[index] = float(np.sum(np.ravel(predict(X.copy())) == y))
    return counts


def _fit_each(make: Make, candidates: list[Candidate], data: Training) -> Iterator[tuple[int, Any]]:
    template = make(candidates[0])
    if hasattr(template, "fit_grid"):  # the hook through which candidates share work
        yield from data.call(template.fit_grid, candidates)
        return
    for index, candidate in enumerate(candidates):
        model = make(candidate)
        try:
            data.call(model.fit)
        except RankError:
            continue
        yield index, model

"""Choosing a method's parameters from a grid."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.errors import InputError, RankError
from hdarepro.methods.base.grid import GridWarning
from hdarepro.protocol.scores import classification_scores
from hdarepro.protocol.training import Training
from hdarepro.usercode.output_checks import checked_labels

Candidate = dict[str, Any]
Make = Callable[[Candidate], Any]  # a fresh method with these parameters
Ranking = dict[int, float]  # each candidate's score; one that could not be fitted has none

DIVERGED = -np.inf


class Search(NamedTuple):
    by: str
    grid: dict[str, list[Any]]
    folds: int = 2
    record_grid: bool = False


def candidates_of(grid: Mapping[str, Sequence[Any]]) -> list[Candidate]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def stratified_folds(y: Labels, n_folds: int) -> Ints:
    """Each row's fold. Rows are dealt out in turn, class by class, so one row a class is enough."""
    folds = np.empty(len(y), int)
    folds[np.argsort(y, kind="stable")] = np.arange(len(y)) % n_folds
    return folds


def held_out_rows(y: Labels, n_folds: int, on_source: bool) -> list[Ints]:
    """The rows of each fold.

    A row that is alone in its class stays in training if it is one of the target's few labels, or
    if the source would be left with one class.
    """
    folds = stratified_folds(y, n_folds)
    _, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
    if not on_source or any(len(np.unique(y[folds != fold])) < 2 for fold in np.unique(folds)):
        folds[counts[codes] == 1] = -1
    return [np.flatnonzero(folds == fold) for fold in np.unique(folds[folds >= 0])]


def best_first(scores: Ranking) -> list[int]:
    """The candidates that did not diverge. A tie goes to the earlier one."""
    usable = [index for index in sorted(scores) if scores[index] != DIVERGED]
    return sorted(usable, key=lambda index: -scores[index])


@dataclass
class Selection:
    """A grid's candidates on one trial's data."""

    make: Make
    candidates: list[Candidate]
    data: Training
    metric: str = "accuracy"
    causes: list[str] = field(default_factory=list)  # why candidates were left out

    def cross_validate(self, on_source: bool, n_folds: int) -> Ranking:
        """The metric on held-out rows of the source, or of the labeled target."""
        data = self.data
        X, y = (data.X_source, data.y_source) if on_source else (data.X_labeled, data.y_labeled)
        folds, by_fold = held_out_rows(y, n_folds, on_source), []
        for held in folds:
            X_rest, y_rest = np.delete(X, held, axis=0), np.delete(y, held)
            if on_source:
                rest = replace(data, X_source=X_rest, y_source=y_rest)
            else:  # held-out rows join the unlabeled pool, as the test rows do
                pool = np.vstack([data.X_unlabeled, X[held]])
                rest = replace(data, X_labeled=X_rest, y_labeled=y_rest, X_unlabeled=pool)
            by_fold.append(self._predictions(rest, X[held], on_source))
        return self._scores(by_fold, y[np.concatenate(folds)]) if folds else {}

    def score_on(self, X: Floats, y: Labels) -> Ranking:
        """The metric on some target rows, of candidates fitted on all the data."""
        return self._scores([self._predictions(self.data, X, on_source=False)], y)

    def fit_best(self, scores: Ranking) -> tuple[int, Any]:
        """The best candidate that can be fitted on all the data; without scores, the first."""
        order = best_first(scores) if scores else range(len(self.candidates))
        for index in order:
            try:
                with warnings.catch_warnings(record=True) as caught:
                    self.data.call((model := self.make(self.candidates[index])).fit)
            except RankError:
                continue
            if not getattr(model, "diverged_", False):  # steps may run away only on all the rows
                for warning in caught:
                    warnings.warn(warning.message, stacklevel=1)
                self._warn_of_gaps(scores, index)
                return index, model
        if scores:
            raise InputError("every candidate of the grid diverged; scale the features down")
        raise RankError("every `dim` of the grid is above the rank of the data; add lower ones")

    def _warn_of_gaps(self, scores: Ranking, chosen: int) -> None:
        missing = [index for index in range(len(self.candidates)) if index not in scores]
        if not missing:
            return
        if scores:
            text = f"{len(missing)} of the grid's {len(self.candidates)} candidates were left out"
        else:
            text = f"no candidate could be validated, so the first that fits, number {chosen + 1}, "
            text += "was taken"
        cause = self.causes[0] if self.causes else "the folds may have too few rows a class"
        warnings.warn(f"{text}: {cause}", stacklevel=1)

    def _scores(self, by_fold: list[dict[int, Labels | None]], truth: Labels) -> Ranking:
        scores = {}
        for index in sorted(set.intersection(*map(set, by_fold))):
            parts = [labels for fold in by_fold if (labels := fold[index]) is not None]
            if len(parts) < len(by_fold):
                scores[index] = DIVERGED
            else:
                scores[index] = classification_scores(truth, np.concatenate(parts))[self.metric]
        return scores

    def _predictions(self, data: Training, X: Floats, on_source: bool) -> dict[int, Labels | None]:
        """Each candidate's labels for these rows; None for one that diverged."""
        predictions: dict[int, Labels | None] = {}
        classes = self.data.classes
        # Of the warnings, only the chosen fit's matter, and those on what is left out.
        with warnings.catch_warnings(record=True, action="ignore") as caught:
            warnings.simplefilter("always", GridWarning)
            for index, model in self._fit_each(data):
                if getattr(model, "diverged_", False):
                    predictions[index] = None
                    continue
                name = (
                    "predict_source"
                    if on_source and hasattr(model, "predict_source")
                    else "predict"
                )
                labels = getattr(model, name)(X.copy())
                predictions[index] = checked_labels(labels, len(X), classes, name)
        self.causes += [str(each.message).removeprefix("left out of the grid: ") for each in caught]
        return predictions

    def _fit_each(self, data: Training) -> Iterator[tuple[int, Any]]:
        """A ValueError is how a fit turns down its data, and a fold has less than the whole."""
        indices, done = range(len(self.candidates)), set()
        template = self.make(self.candidates[0])
        if hasattr(template, "fit_grid"):  # the hook through which candidates share work
            try:
                for index, model in data.call(template.fit_grid, self.candidates):
                    if index not in indices or index in done:
                        raise IndexError(f"fit_grid yielded {index!r}: unknown, or twice")
                    done.add(index)
                    yield index, model
                return
            except ValueError:
                pass  # one at a time, below, finds which candidates are at fault
        for index in indices:
            if index in done:
                continue
            model = self.make(self.candidates[index])
            try:
                data.call(model.fit)
            except ValueError as error:
                self.causes.append(str(error))
            else:
                yield index, model

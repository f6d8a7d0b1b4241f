"""What a method is given, and choosing its parameters from a grid."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.errors import InputError, RankError
from hdarepro.methods.base.parameters import GridWarning
from hdarepro.protocol.scores import classification_scores
from hdarepro.usercode.adapters import accepts, checked_predictions

Candidate = dict[str, Any]
Make = Callable[[Candidate], Any]  # a fresh method with these parameters
CandidateScores = dict[int, float]  # by position in the grid; none for one that cannot be fitted
CandidateLabels = dict[int, Labels | None]  # each candidate's predictions; None if it diverged

DIVERGED = -np.inf


@dataclass(frozen=True)
class Training:
    """Everything that a method may see. It has no place for a test label."""

    X_source: Floats
    y_source: Labels
    X_unlabeled: Floats
    X_labeled: Floats
    y_labeled: Labels
    groups: tuple[Ints, Ints] | None = None  # for the folds: the source's, and the labeled rows'

    @classmethod
    def without_target_labels(
        cls, X_source: Floats, y_source: Labels, X_target: Floats
    ) -> "Training":
        return cls(X_source, y_source, X_target, X_target[:0], y_source[:0])

    @property
    def classes(self) -> Labels:
        return np.union1d(self.y_source, self.y_labeled)

    def call(self, fit: Any, *first: Any) -> Any:
        """Call `fit` or `fit_grid` on copies, so that a method that writes to them harms none."""
        named = {"X_unlabeled": self.X_unlabeled.copy()}
        if len(self.y_labeled) and accepts(fit, "X_labeled"):
            named |= {"X_labeled": self.X_labeled.copy(), "y_labeled": self.y_labeled.copy()}
        return fit(*first, self.X_source.copy(), self.y_source.copy(), **named)

    def under_control(self, control: str | None, rng: np.random.Generator) -> "Training":
        """Return the data with the source spoiled as the control says."""
        if control == "noise_source":
            scale = np.sqrt(np.mean(self.X_source**2))  # keeps penalties as strong as they were
            return replace(self, X_source=scale * rng.standard_normal(self.X_source.shape))
        if control == "shuffled_labels":
            return replace(self, y_source=rng.permutation(self.y_source))
        return self


def control_applies(control: str | None, model: Any) -> bool:
    """Whether the method reads what the control spoils."""
    spoiled = {"noise_source": "source", "shuffled_labels": "source_labels"}
    return control is None or spoiled[control] not in getattr(model, "ignores", ())


class Search(NamedTuple):
    """A column's `tune`, with its grid written out."""

    by: str
    grid: dict[str, list[Any]]
    folds: int = 2
    record_grid: bool = False


def fit_selected(
    make: Make, search: Search | None, data: Training, metric: str = "accuracy"
) -> tuple[Candidate, Any]:
    """Choose parameters by cross-validation, and return them with the method fitted on all rows.

    Without a search, the method is fitted as it is made. The search cannot be an oracle.
    """
    if search is None:
        model = make({})
        data.call(model.fit)
        return {}, model
    selection = Selection(make, candidates_of(search.grid), data, metric)
    chosen, model = selection.fit_best(selection.validate(search))
    return selection.candidates[chosen], model


def candidates_of(grid: Mapping[str, Sequence[Any]]) -> list[Candidate]:
    """Return every combination of the grid's values. The last parameter changes fastest."""
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def stratified_folds(y: Labels, n_folds: int) -> Ints:
    """Each row's fold. Rows are dealt out in turn, class by class, so one row a class is enough."""
    folds = np.empty(len(y), int)
    folds[np.argsort(y, kind="stable")] = np.arange(len(y)) % n_folds
    return folds


def held_out_rows(
    y: Labels, n_folds: int, keeps_lone: bool, groups: Ints | None = None
) -> list[Ints]:
    """The rows of each fold. A group's rows are held out together.

    A class that has one row, or one group, stays in training with `keeps_lone`, which suits the
    target's few labels, or if training would be left with one class.
    """
    groups = np.arange(len(y)) if groups is None else groups
    _, firsts, group_of_row = np.unique(groups, return_index=True, return_inverse=True)
    in_order = np.argsort(firsts)
    fold_of_group = np.empty(len(firsts), int)
    fold_of_group[in_order] = stratified_folds(y[firsts[in_order]], n_folds)
    folds = fold_of_group[group_of_row]
    if keeps_lone or any(len(np.unique(y[folds != fold])) < 2 for fold in np.unique(folds)):
        for label in np.unique(y):
            if len(own := np.unique(groups[y == label])) == 1:
                folds[groups == own[0]] = -1
    return [np.flatnonzero(folds == fold) for fold in np.unique(folds[folds >= 0])]


def best_first(scores: CandidateScores) -> list[int]:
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

    def validate(self, search: Search) -> CandidateScores:
        """Score each candidate by the search's kind of cross-validation."""
        if search.by == "reverse_cv":
            return self.reverse_validate(search.folds)
        on_source = {"source_cv": True, "target_cv": False}[search.by]
        return self.cross_validate(on_source, search.folds)

    def cross_validate(self, on_source: bool, n_folds: int) -> CandidateScores:
        """Score each candidate on held-out rows of the source, or of the labeled target."""
        data = self.data
        X, y = (data.X_source, data.y_source) if on_source else (data.X_labeled, data.y_labeled)
        groups = data.groups[not on_source] if data.groups else None
        folds, by_fold = held_out_rows(y, n_folds, not on_source, groups), []
        for held in folds:
            X_rest, y_rest = np.delete(X, held, axis=0), np.delete(y, held)
            if on_source:
                rest = replace(data, X_source=X_rest, y_source=y_rest)
            else:  # held-out rows join the unlabeled pool, as the test rows do
                pool = np.vstack([data.X_unlabeled, X[held]])
                rest = replace(data, X_labeled=X_rest, y_labeled=y_rest, X_unlabeled=pool)
            by_fold.append(self._predictions(rest, X[held], on_source))
        return self._scores(by_fold, y[np.concatenate(folds)]) if folds else {}

    def reverse_validate(self, n_folds: int) -> CandidateScores:
        """Score each candidate by how well its labels for the target lead back to the source's.

        A candidate is fitted without one fold of the source, and labels the target. It is then
        fitted the other way round, from those labels, and is scored on that fold. Labeled target
        rows count as unlabeled ones throughout.
        """
        data = self.data
        X, y = data.X_source, data.y_source
        X_target = np.vstack([data.X_labeled, data.X_unlabeled])
        folds, by_fold = (
            held_out_rows(y, n_folds, False, data.groups[0] if data.groups else None),
            [],
        )
        for held in folds:
            X_rest, y_rest = np.delete(X, held, axis=0), np.delete(y, held)
            forward = Training.without_target_labels(X_rest, y_rest, X_target)
            predictions: CandidateLabels = {}
            for index, y_target in self._predictions(forward, X_target, on_source=False).items():
                try:
                    predictions[index] = self._predict_back(index, X_target, y_target, held)
                except ValueError as error:
                    self.causes.append(f"trained back from the target, {error}")
            by_fold.append(predictions)
        return self._scores(by_fold, y[np.concatenate(folds)]) if folds else {}

    def _predict_back(
        self, index: int, X_target: Floats, y_target: Labels | None, held: Ints
    ) -> Labels | None:
        """Return a candidate's labels for the held-out source rows, learned from the target's."""
        if y_target is None:
            return None
        if len(np.unique(y_target)) == 1:  # no method fits one class, and all would predict it
            return np.repeat(y_target[:1], len(held))
        X_source, model = self.data.X_source, self.make(self.candidates[index])
        with warnings.catch_warnings(action="ignore"):
            Training.without_target_labels(X_target, y_target, X_source).call(model.fit)
            return self._labels(model, "predict", X_source[held])

    def score_on(self, X: Floats, y: Labels) -> CandidateScores:
        """Fit each candidate on all the data, and score it on these target rows."""
        return self._scores([self._predictions(self.data, X, on_source=False)], y)

    def fit_best(self, scores: CandidateScores) -> tuple[int, Any]:
        """Fit the best candidate that takes all the data, and return its position and its fit.

        Without scores, the candidates are tried in the grid's order.
        """
        order = best_first(scores) if scores else range(len(self.candidates))
        for index in order:
            try:
                with warnings.catch_warnings(record=True) as caught:
                    model = self.make(self.candidates[index])
                    self.data.call(model.fit)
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

    def _warn_of_gaps(self, scores: CandidateScores, chosen: int) -> None:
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

    def _scores(self, by_fold: list[CandidateLabels], truth: Labels) -> CandidateScores:
        """Score the candidates that were fitted in every fold, on all the folds together."""
        scores = {}
        for index in sorted(set.intersection(*map(set, by_fold))):
            parts = [labels for fold in by_fold if (labels := fold[index]) is not None]
            if len(parts) < len(by_fold):
                scores[index] = DIVERGED
            else:
                scores[index] = classification_scores(truth, np.concatenate(parts))[self.metric]
        return scores

    def _predictions(self, data: Training, X: Floats, on_source: bool) -> CandidateLabels:
        """Fit each candidate on `data`, and return its labels for the rows X."""
        predictions: CandidateLabels = {}
        # Of the warnings, only the chosen fit's matter, and those on what is left out.
        with warnings.catch_warnings(record=True, action="ignore") as caught:
            warnings.simplefilter("always", GridWarning)
            for index, model in self._fit_each(data):
                has_source_side = on_source and hasattr(model, "predict_source")
                function = "predict_source" if has_source_side else "predict"
                predictions[index] = self._labels(model, function, X)
        self.causes += [str(each.message).removeprefix("left out of the grid: ") for each in caught]
        return predictions

    def _labels(self, model: Any, function: str, X: Floats) -> Labels | None:
        if getattr(model, "diverged_", False):
            return None
        returned = getattr(model, function)(X.copy())
        return checked_predictions(returned, len(X), self.data.classes, function)

    def _fit_each(self, data: Training) -> Iterator[tuple[int, Any]]:
        """Yield each candidate's position and fit, but for those that refuse these rows.

        A fit refuses with a ValueError, as when a fold has too few rows for its `dim`.
        """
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

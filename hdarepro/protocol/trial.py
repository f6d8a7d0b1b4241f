"""One trial of one method: select, fit, predict, score."""

import random
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from hdarepro.arrays import Floats, Labels
from hdarepro.errors import InputError, RankError
from hdarepro.protocol.scores import classification_scores, divergence
from hdarepro.protocol.seeds import generator
from hdarepro.protocol.selection import (
    Candidate,
    Make,
    best_first,
    candidates_of,
    cross_validate,
    score_on_test,
)
from hdarepro.protocol.training import Training, checked_labels

Diagnostic = tuple[int, str, float]


class Search(NamedTuple):
    by: str
    grid: dict[str, list[Any]]
    folds: int = 2
    record_grid: bool = False


@dataclass
class Measurement:
    predictions: list[Any] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)
    selected: Candidate = field(default_factory=dict)
    searched: dict[str, list[Any]] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)


def run_trial(
    make: Make,
    data: Training,
    X_test: Floats,
    y_test: Labels,
    seed: int,
    *,
    search: Search | None = None,
    control: str | None = None,
    measure_divergence: bool = False,
) -> Measurement:
    random.seed(seed)  # for methods that draw from the global generators
    np.random.seed(seed)
    data = data.under_control(control, generator(seed, "control"))
    found = Measurement()
    if search is None:
        data.call((model := make({})).fit)
    else:
        model = _select(make, data, X_test, y_test, search, found)

    classes = np.union1d(data.y_source, np.union1d(data.y_labeled, y_test))
    predictions = checked_labels(model.predict(X_test.copy()), len(y_test), classes)
    found.predictions = predictions.tolist()
    if len(set(found.predictions)) == 1 and len(predictions) >= 2 * len(classes):
        warnings.warn("every test row was given the same class", stacklevel=1)
    found.scores = classification_scores(y_test, predictions)
    found.diagnostics += _diagnostics(model, X_test, y_test)
    if measure_divergence:
        embeddings = model.embed(data.X_source, X_test)
        found.scores["divergence"] = divergence(embeddings, generator(seed, "divergence"))
    return found


def _select(
    make: Make, data: Training, X_test: Floats, y_test: Labels, search: Search, found: Measurement
) -> Any:
    """The best candidate, fitted on all the data. Notes in `found` what was searched."""
    candidates = candidates_of(search.grid)
    with warnings.catch_warnings(action="ignore"):  # only the chosen fit's warnings matter
        on_test = {}
        if search.by == "oracle" or search.record_grid:
            on_test = score_on_test(make, candidates, data, X_test, y_test)
        scores = on_test
        if search.by != "oracle":
            scores = cross_validate(make, candidates, data, search.by == "source_cv", search.folds)
    if not scores:
        raise RankError("every `dim` of the grid is above the rank of the data; add lower ones")
    found.searched = {
        name: [value for value in values if any(candidates[i][name] == value for i in scores)]
        for name, values in search.grid.items()
    }
    for index in best_first(scores):
        with warnings.catch_warnings(record=True) as caught:
            data.call((model := make(candidates[index])).fit)
        if not getattr(model, "diverged_", False):  # steps can run away on all rows, if not on half
            break
    else:
        raise InputError("every candidate of the grid diverged; scale the features down")
    for warning in caught:
        warnings.warn(warning.message, stacklevel=1)
    found.selected = candidates[index]
    if search.record_grid:
        found.diagnostics.append((0, "chosen_candidate", index + 1))
        for other in sorted(set(best_first(scores)) & set(best_first(on_test))):
            found.diagnostics.append((other + 1, "candidate_validation", scores[other]))
            found.diagnostics.append((other + 1, "candidate_test", on_test[other]))
    return model


def _diagnostics(model: Any, X_test: Floats, y_test: Labels) -> Iterator[Diagnostic]:
    for step, metric, value in getattr(model, "diagnostics_", ()):
        yield int(step), str(metric), float(value)
    stages = model.staged_predict(X_test.copy()) if hasattr(model, "staged_predict") else ()
    for number, labels in enumerate(stages, 1):
        yield number, "accuracy", float(100 * np.mean(np.ravel(labels) == y_test))

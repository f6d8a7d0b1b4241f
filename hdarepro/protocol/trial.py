"""One trial of one method: select, fit, predict, score.

The test labels serve only to score, except in an `oracle` search, which selects by them.
"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hdarepro.arrays import Floats, Labels
from hdarepro.numerics.rank import DefaultDim
from hdarepro.protocol.scores import chance_divergence, classification_scores, divergence
from hdarepro.protocol.seeds import generator
from hdarepro.protocol.selection import (
    Candidate,
    Make,
    Search,
    Selection,
    best_first,
    candidates_of,
    fit_selected,
)
from hdarepro.protocol.training import Training
from hdarepro.usercode.output_checks import (
    Diagnostic,
    checked_diagnostics,
    checked_embeddings,
    checked_predictions,
)

OnFit = Callable[[Any, Training], object]  # gets the fitted method, and the rows that it saw


@dataclass
class Measurement:
    """What one trial found."""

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
    metric: str = "accuracy",
    divergence_sizes: str | None = None,
    on_fit: OnFit | None = None,
) -> Measurement:
    """Fit a method on `data`, with a search and a control if given, and score it on X_test."""
    data = data.under_control(control, generator(seed, "control"))
    found = Measurement()
    if search is None:
        _, model = fit_selected(make, None, data)
    else:
        selection = Selection(make, candidates_of(search.grid), data, metric)
        model = _select(selection, search, X_test, y_test, found)
    if on_fit:
        on_fit(model, data)

    classes = np.union1d(data.classes, y_test)
    predictions = checked_predictions(model.predict(X_test.copy()), len(y_test), classes)
    found.predictions = predictions.tolist()
    if len(set(found.predictions)) == 1 and len(predictions) >= 2 * len(classes):
        warnings.warn("every test row was given the same class", stacklevel=1)
    found.scores = classification_scores(y_test, predictions)
    found.diagnostics += checked_diagnostics(model)
    found.selected |= _shrunk_dim(model)
    found.diagnostics += _scores_by_round(model, X_test, y_test, classes, metric)
    if divergence_sizes:
        sizes, equal = (len(data.X_source), len(X_test)), divergence_sizes == "equal"
        embeddings = checked_embeddings(model.embed(data.X_source.copy(), X_test.copy()), *sizes)
        found.scores["divergence"] = divergence(embeddings, generator(seed, "divergence"), equal)
        if not equal:
            found.diagnostics.append((0, "chance", chance_divergence(sizes)))
    return found


def _select(
    selection: Selection, search: Search, X_test: Floats, y_test: Labels, found: Measurement
) -> Any:
    """Return the best candidate, fitted on all the data, and note the search in `found`."""
    on_test = {}
    if search.by == "oracle" or search.record_grid:
        on_test = selection.score_on(X_test, y_test)
    scores = on_test if search.by == "oracle" else selection.validate(search)
    chosen, model = selection.fit_best(scores)

    searched = [selection.candidates[index] for index in scores or [chosen]]
    found.selected = dict(selection.candidates[chosen])
    for name, values in search.grid.items():
        used = {id(candidate[name]) for candidate in searched}  # a value may be any object
        found.searched[name] = [value for value in values if id(value) in used]
    if search.record_grid:
        found.diagnostics.append((0, "chosen_candidate", chosen + 1))
        for index in sorted(set(best_first(scores)) & set(best_first(on_test))):
            found.diagnostics.append((index + 1, "candidate_validation", scores[index]))
            found.diagnostics.append((index + 1, "candidate_test", on_test[index]))
    return model


def _shrunk_dim(model: Any) -> Candidate:
    """Return the `dim` that was used, if the data allowed less than the default."""
    default = getattr(model, "dim", None)
    if isinstance(default, DefaultDim) and getattr(model, "dim_", default) != default:
        return {"dim": int(model.dim_)}
    return {}


def _scores_by_round(
    model: Any, X_test: Floats, y_test: Labels, classes: Labels, metric: str
) -> Iterator[Diagnostic]:
    stages = model.staged_predict(X_test.copy()) if hasattr(model, "staged_predict") else ()
    for number, returned in enumerate(stages, 1):
        labels = checked_predictions(returned, len(y_test), classes, "staged_predict")
        scores = classification_scores(y_test, labels)
        for name in dict.fromkeys(["accuracy", metric]):
            yield number, name, scores[name]

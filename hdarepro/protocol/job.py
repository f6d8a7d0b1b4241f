"""The unit of work and of caching: one method on one split, selected, fitted and scored.

The test labels serve only to score, except in an `oracle` search, which selects by them.
"""

import json
import os
import pickle
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any, Literal, NamedTuple

import cloudpickle
import numpy as np

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.datasets.domain import Domain
from hdarepro.datasets.preprocess import preprocess
from hdarepro.errors import printable
from hdarepro.numerics.subspaces import DefaultDim
from hdarepro.protocol.draws import Split, generator, seeded_globals
from hdarepro.protocol.scores import chance_divergence, classification_scores, divergence
from hdarepro.protocol.selection import (
    Candidate,
    Make,
    Search,
    Selection,
    Training,
    best_first,
    candidates_of,
    fit_selected,
)
from hdarepro.usercode.adapters import (
    Diagnostic,
    OnEmbedding,
    build,
    checked_diagnostics,
    checked_embeddings,
    checked_predictions,
    fresh,
)
from hdarepro.usercode.factory import Factory, describe
from hdarepro.usercode.watching import files_read, fresh_imports

OnFit = Callable[[Any, Training], object]  # gets the fitted method, and the rows that it saw

DomainsByDigest = Mapping[str, Domain]

MAX_WARNINGS = 3
_WEIGH_CLASSES = (
    "; to weigh the classes equally, give the column `classifier: {use: sklearn.svm:LinearSVC, "
    "params: {class_weight: balanced}}`"
)


@dataclass(frozen=True)
class Recipe:
    """All that a column's config says about its method, in a form that can be sent to a worker."""

    factory: Factory
    params: dict[str, Any]
    train_on: str | None
    search: Search | None
    control: str | None
    classifier: tuple[Factory, dict[str, Any]] | None = None  # with its parameters

    def make(self, candidate: Mapping[str, Any], seed: int) -> Any:
        """Return an unfitted method with the fixed parameters and a grid candidate's."""
        method = build(self.factory.load(), {**self.params, **candidate}, self.train_on, seed)
        if self.classifier is None:
            return method
        factory, params = self.classifier
        return OnEmbedding(method, fresh(factory.load(), dict(params), seed))

    def first_candidate(self) -> Any:
        """Return an unfitted method, to ask what it is and what it needs."""
        grid = self.search.grid if self.search else {}
        model = self.make({name: values[0] for name, values in grid.items()}, seed=0)
        return model.method if self.classifier else model

    def texts(self) -> list[str]:
        """Return the parameters' values that are text, and so may name a file."""
        grid = self.search.grid.values() if self.search else ()
        values = [*self.params.values(), *(value for row in grid for value in row)]
        return [value for value in values if isinstance(value, str)]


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
        advice = _WEIGH_CLASSES if metric != "accuracy" else "; are the features centred?"
        warnings.warn(f"every test row was given the same class{advice}", stacklevel=1)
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


class PackedJob(NamedTuple):
    """A pickled job. Only the process that computes it unpickles it, as that runs users' code."""

    domains: tuple[str, str]
    content: bytes


@dataclass(frozen=True)
class Job:
    """One method on one trial, with all that decides its outcome."""

    source: str  # the domains' digests: their rows travel apart, once
    target: str
    source_steps: tuple[str, ...]
    target_steps: tuple[str, ...]
    split: Split
    seed: int
    recipe: Recipe
    metric: str  # what tuning maximises
    divergence_sizes: str | None  # None: HΔH is not measured
    groups: tuple[Ints, Ints] | None = None  # of the split's source rows, and of its labeled ones

    def packed(self) -> PackedJob:
        """Pickle the job, with any classes that a notebook or a script defines."""
        return PackedJob((self.source, self.target), cloudpickle.dumps(self))


@dataclass(frozen=True)
class Outcome:
    """What became of a job. This is what the cache holds."""

    status: Literal["ok", "failed", "not_applicable"]
    message: str = ""  # why it has no score, or else its warnings
    seconds: float = 0.0  # processor time
    found: Measurement = field(default_factory=Measurement)
    files: dict[str, str] = field(default_factory=dict)  # that a user's method read, with checksums


def compute(packed: PackedJob, domains: DomainsByDigest) -> Outcome:
    """Run a job. Whatever goes wrong becomes a failed outcome."""
    try:
        with fresh_imports(), files_read() as read:
            job: Job = pickle.loads(packed.content)
            with job.recipe.factory.importable():
                outcome = _outcome(job, domains[job.source], domains[job.target])
            if job.recipe.factory.is_built_in:
                return outcome
            return replace(outcome, files=read.checksums(job.recipe.texts()))
    except (Exception, SystemExit) as error:  # a user's method may raise anything
        return Outcome("failed", f"error: {describe(error)}")


def _outcome(job: Job, source: Domain, target: Domain) -> Outcome:
    with seeded_globals(job.seed):  # a module may draw from them as it is imported
        job.recipe.factory.load()  # an import's time and warnings are not this job's
    start = _processor_time()
    with warnings.catch_warnings(record=True, action="always") as caught:
        for category in (DeprecationWarning, FutureWarning, ImportWarning, ResourceWarning):
            warnings.simplefilter("ignore", category)
        found = measure(job, source, target)
    seconds = _processor_time() - start
    found.selected, found.searched = _as_json(found.selected), _as_json(found.searched)
    return Outcome("ok", _one_message(caught), seconds, found)


def _processor_time() -> float:
    """Return the processor seconds of this process, and of its child processes that have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _one_message(caught: list[warnings.WarningMessage]) -> str:
    lines = {" ".join(str(warning.message).split()) for warning in caught}
    texts = sorted({printable(line[:400]) for line in lines})
    return "; ".join(f"warning: {text}" for text in texts[:MAX_WARNINGS])


def _as_json(values: dict[str, Any]) -> dict[str, Any]:
    """Return the values as JSON data, since a grid that is given in Python may hold objects."""
    return json.loads(json.dumps(values, default=repr))


def training_of(job: Job, source: Domain, target: Domain) -> tuple[Training, Floats, Labels]:
    """Return what the method may see, then the test rows and their labels."""
    split = job.split
    X_source = preprocessed(source, job.source_steps, ())
    X_target = preprocessed(target, job.target_steps, tuple(split.unseen.tolist()))
    data = Training(
        X_source[split.source],
        source.y[split.source],
        X_target[split.unlabeled],
        X_target[split.labeled],
        target.y[split.labeled],
        job.groups,
    )
    return data, X_target[split.test], target.y[split.test]


def measure(job: Job, source: Domain, target: Domain, on_fit: OnFit | None = None) -> Measurement:
    """Run a job's trial in this process."""
    recipe = job.recipe
    with seeded_globals(job.seed):
        return run_trial(
            partial(recipe.make, seed=job.seed),
            *training_of(job, source, target),
            job.seed,
            search=recipe.search,
            control=recipe.control,
            metric=job.metric,
            divergence_sizes=job.divergence_sizes,
            on_fit=on_fit,
        )


@lru_cache(maxsize=8)
def preprocessed(domain: Domain, steps: tuple[str, ...], unseen: tuple[int, ...]) -> Floats:
    """Return a domain's features after these steps, which learn nothing from the `unseen` rows."""
    return preprocess(domain.X, steps, np.array(unseen) if unseen else None, domain.categories)

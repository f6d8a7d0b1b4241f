"""The sentences in which a model says what was read and used, how good it seems, and what next."""

import shlex
from collections.abc import Iterator, Mapping

import numpy as np

from hdarepro.datasets.own.domains import SourceAndTarget
from hdarepro.names import listing
from hdarepro.planning.leaks import leak_warnings
from hdarepro.prediction.estimate import Estimate
from hdarepro.prediction.model import Fitted
from hdarepro.prediction.preparation import FEW_ROWS, Preparation
from hdarepro.prediction.request import Request

MOST_CLASSES_NAMED = 5
WIDE_INTERVAL = 20  # points

NO_LABELS = (
    "Accuracy cannot be estimated without target labels. Next: label 20 target rows, chosen at "
    "random, and run this again."
)
NOT_THE_DEFAULT = "Accuracy was not estimated. Leave out --method for the default, which does that."
BALANCED = "For balanced accuracy, the classes are treated as equally common."
_SIMILAR_SHARES = "z-scored by its own mean, which assumes similar shares of the classes in both"
OWN_SCALE = f"Each domain is {_SIMILAR_SHARES}. If they differ, pass --scale source."
OWN_SCALE_OF_VOTE = f"Each domain is {_SIMILAR_SHARES}. If they differ, leave out --method."


def what_was_read(request: Request, preparation: Preparation) -> Iterator[str]:
    """The domains' sizes, their columns, and what was done to them."""
    data = request.data
    source, target = data.source, data.target
    yield (
        f"Source: {len(source.X):,} rows of {source.X.shape[1]:,} features, in "
        f"{len(np.unique(source.y))} classes. Target: {len(target.X):,} rows of "
        f"{target.X.shape[1]:,} features, {len(target.y):,} of them labeled."
    )
    columns = [data.columns.summary]
    if not set(data.columns.own) <= set(preparation.columns):
        columns.append("Only the shared ones are used.")
    yield " ".join([*columns, *other_pairing(data)])

    gaps = np.isnan(source.X).sum(), np.isnan(target.X[:, preparation.columns]).sum()
    if any(gaps):
        yield f"Imputed: {gaps[0]:,} missing values in the source, and {gaps[1]:,} in the target."
    if categorical := [at for at in preparation.columns if at in target.categories]:
        names = [target.columns[at] if target.columns else at + 1 for at in categorical]
        yield f"One-hot encoded: {listing(names, limit=4)}."
    for role, steps in (("source", request.source_steps), ("target", request.target_steps)):
        if steps is not None:
            yield f"The {role}'s preprocessing, from the config: {', '.join(steps) or 'none'}."


def nothing_shared(data: SourceAndTarget) -> str:
    """Why a target with no label and no shared column is refused."""
    refusal = (
        "the features differ, and no target row has a label, so nothing ties the target's columns "
        "to the classes. Label a few target rows of each class, or give the features that both "
        "domains have the same names."
    )
    return " ".join([refusal, data.columns.summary, *other_pairing(data)])


def other_pairing(data: SourceAndTarget) -> list[str]:
    way = data.columns.alternative
    return (
        [f"If columns of the same {way} are the same feature, pass --pair-by {way}."] if way else []
    )


def blend_of(weights: Mapping[str, float], metric: str) -> str:
    members = ", ".join(f"{name} {weight:.0%}" for name, weight in weights.items())
    sentence = f"Method: a blend of {members}."
    return f"{sentence} {BALANCED}" if metric == "balanced_accuracy" else sentence


def on_source_scale(request: Request) -> str:
    if request.scale == "source":
        return "The target is put on the source's scale, as asked."
    return (
        f"With fewer than {FEW_ROWS} rows, the target is put on the source's scale; if it is "
        "measured differently, pass --scale own."
    )


def two_explanations(n_disputed: int, n_rows: int) -> str:
    return (
        f"In doubt: the labels of {n_disputed:,} of the {n_rows:,} rows depend on why the target "
        "differs from the source. If it only has other shares of the classes, pass --scale source. "
        "If it is measured differently, and has similar shares, pass --scale own."
    )


def no_random_sample(data: SourceAndTarget, has_shared: bool) -> str:
    """The first note, where too much of the source is of classes that no labeled row has."""
    outcome = "They may still be predicted" if has_shared else "They can never be predicted"
    return (
        f"Caution: no labeled target row has the classes {_classes_without_label(data)}. Either "
        "the labeled rows are no random sample, or the target lacks those classes, so accuracy "
        f"cannot be estimated. {outcome}. Next: label rows chosen at random; or, if the target "
        "lacks the classes, set `classes: shared` in a config."
    )


def accuracy(request: Request, estimate: Estimate | None, has_shared: bool) -> Iterator[str]:
    """How good the blend seems on held-out rows, and what would tell more."""
    data = request.data
    if estimate is None:
        needed = "two labeled rows of one class" if data.groups is None else "two labeled groups"
        yield f"Accuracy was not estimated. That needs labels of two classes, and {needed}."
    else:
        yield from _estimated(request, estimate)
    if classes := _classes_without_label(data):
        effect = "nothing shows how well they are found" if has_shared else "none is predicted"
        yield f"No labeled target row has the classes {classes}, so {effect}."
    if estimate and not data.labeled.all():
        low, high = estimate.interval
        advice = " Next: label more of them, to narrow the interval." * (high - low > WIDE_INTERVAL)
        yield f"The estimate holds only if the labeled rows were chosen at random.{advice}"


def _estimated(request: Request, estimate: Estimate) -> Iterator[str]:
    scores, (low, high) = estimate.scores, estimate.interval
    groups = f" of {estimate.n_groups:,} groups" if estimate.n_groups else ""
    f1 = f", and macro F1 {scores['macro_f1']:.0f}%" if request.metric == "macro_f1" else ""
    yield (
        f"Estimated accuracy: {scores['accuracy']:.0f}% (95% interval {low:.0f}% to {high:.0f}%), "
        f"from {len(estimate.truth):,} held-out labeled rows{groups}. Balanced accuracy is "
        f"{scores['balanced_accuracy']:.0f}%{f1}. Always naming the commonest class would get "
        f"{estimate.commonest_share:.0f}%."
    )
    if not (missed := estimate.mostly_missed):
        return
    data = request.data
    texts = [data.written[label] for label in np.union1d(data.source.y, data.target.y).tolist()]
    named = [
        f"{listing([texts[at]])} ({found} of {total} found)"
        for at, found, total in missed[:MOST_CLASSES_NAMED]
    ]
    if len(missed) > len(named):
        named.append(f"and {len(missed) - len(named)} more")
    sentence = f"Mostly missed: {', '.join(named)}."
    if (
        request.metric != "balanced_accuracy"
        and scores["balanced_accuracy"] < scores["accuracy"] - 5
    ):
        sentence += " To find more of the rare classes, pass --metric balanced_accuracy."
    yield sentence


def _classes_without_label(data: SourceAndTarget) -> str:
    lacking = np.setdiff1d(data.source.y, data.target.y).tolist()
    return listing([data.written[label] for label in lacking])


def doubts(data: SourceAndTarget, fitted: Fitted) -> Iterator[str]:
    """Warnings on what may be wrong with the data or the predictions, but could be intended."""
    yield from data.source.warnings
    yield from data.target.warnings
    yield from leak_warnings(("source", "target"), data.source, data.target, data.labeled)

    if data.groups is None and not fitted.validation.empty:
        for name, ids in data.ids[data.labeled].items():
            if ids[ids != ""].dropna().duplicated().any():
                yield (
                    f"{name!r} repeats among the labeled rows. If rows that share it are alike, "
                    f"the estimate is too high; pass --group {shlex.quote(str(name))} to hold "
                    "them out together"
                )
    if len(fitted.labels) > 1 and len(np.unique(fitted.labels)) == 1:
        label = listing([data.written[fitted.labels[0].item()]])
        yield f"every row got the same class, {label}; check that this is plausible"

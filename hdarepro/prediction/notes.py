"""The sentences in which a model says what was read and used, how good it seems, and what next."""

from collections.abc import Iterator, Mapping

import numpy as np

from hdarepro.datasets.domain import Domain
from hdarepro.datasets.groups import Groups
from hdarepro.datasets.own.domains import SourceAndTarget
from hdarepro.errors import ChoiceError, option
from hdarepro.names import listing
from hdarepro.prediction.estimate import Estimate
from hdarepro.prediction.preparation import FEW_ROWS, Preparation, wild_values
from hdarepro.prediction.request import Request

MOST_CLASSES_NAMED = 5
WIDE_INTERVAL = 20  # points

NO_LABELS = (
    "Accuracy cannot be estimated without target labels. Next: label 20 target rows, chosen at "
    "random, and run this again."
)
LIE_TOGETHER = (
    "Accuracy was not estimated, since the labeled rows lie together in the file, and neighbours "
    "tend to be alike. Next: label rows chosen at random from the whole file."
)
AVOID_CLASSES = (
    "Accuracy was not estimated, since the labeled rows lack classes that the others may have. "
    "Next: label rows chosen at random; or, if the target does lack those classes, set "
    "`classes: shared` in a config."
)
BALANCED = "For balanced accuracy, the classes are treated as equally common."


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
    for role, domain in (("source", source), ("target", target)):
        yield from _far_out(role, domain) if not request.has_steps else ()
    if categorical := [at for at in preparation.columns if at in target.categories]:
        names = [target.columns[at] if target.columns else at + 1 for at in categorical]
        yield f"One-hot encoded: {listing(names, limit=4)}."
    for role, steps in (("source", request.source_steps), ("target", request.target_steps)):
        if steps is not None:
            yield f"The {role}'s preprocessing, from the config: {', '.join(steps) or 'none'}."


def _far_out(role: str, domain: Domain) -> Iterator[str]:
    numbers = (at for at in range(domain.X.shape[1]) if at not in domain.categories)
    wild = {at: wild_values(domain.X[~np.isnan(domain.X[:, at]), at]) for at in numbers}
    if at_fault := [at for at in wild if len(wild[at])]:
        at = max(at_fault, key=lambda at: np.abs(wild[at]).max())
        name, count = domain.columns[at] if domain.columns else at + 1, sum(map(len, wild.values()))
        yield (
            f"Far from the {role}'s other values, and so kept out of its scale: {count:,}, such as "
            f"{max(wild[at], key=abs):g} in column {listing([name])}."
        )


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
        [f"If columns of the same {way} are the same feature, pass {option('pair_by', way)}."]
        if way
        else []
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
        f"measured differently, pass {option('scale', 'own')}."
    )


def on_own_scale() -> str:
    return (
        "Each domain is z-scored by its own mean, which assumes similar shares of the classes in "
        f"both. If they differ, pass {option('scale', 'source')}, or leave out {option('method')}."
    )


def similar_shares() -> str:
    return f"If the classes' shares are far from the source's, give them with {option('shares')}."


def not_the_default() -> str:
    return f"Accuracy was not estimated. Leave out {option('method')} for the default, which does."


def question_of_shares(data: SourceAndTarget, n_in_doubt: int) -> ChoiceError:
    """The refusal to guess why a target without labels differs from the source."""
    classes, counts = np.unique(data.source.y, return_counts=True)
    shares = {
        data.written[classes[at].item()]: round(float(counts[at] / counts.sum()), 2)
        for at in np.argsort(-counts, kind="stable")[:MOST_CLASSES_NAMED]
    }
    named = ", ".join(f"{share:.0%} {name[:40]}" for name, share in shares.items())
    rarest = dict([shares.popitem()])
    ways = {
        option("shares", rarest): "with the target's own rough share of one class or more",
        option("scale", "own"): "if its shares are about the source's",
        option("scale", "source"): "if it is measured just as the source is",
    }
    return ChoiceError(
        f"the labels of {n_in_doubt:,} of the {len(data.target.X):,} rows depend on how common "
        "each class is in the target, which its rows cannot show.",
        f"The source has {named}{', and so on' * (len(classes) > MOST_CLASSES_NAMED)}. Add one of:",
        *(f"  {way:{max(map(len, ways))}}  {meaning}" for way, meaning in ways.items()),
        "Or label a few target rows, chosen at random.",
    )


def too_few_labels(groups: Groups) -> str:
    if groups.in_source.all():
        return f"Accuracy was not estimated: every labeled row has {groups.ties} as a source row."
    apart = f", of which no two have {groups.ties}" if groups.ties else ""
    return (
        f"Accuracy was not estimated. That needs more labeled rows, of two classes or more{apart}."
    )


def classes_without_label(data: SourceAndTarget, has_shared: bool) -> str:
    lacking = [data.written[label] for label in np.setdiff1d(data.source.y, data.target.y).tolist()]
    effect = "only the source shows how to find them" if has_shared else "none is predicted"
    return (
        f"No labeled target row has the classes {listing(lacking)}, so {effect}." if lacking else ""
    )


def accuracy(request: Request, estimate: Estimate) -> Iterator[str]:
    """How good the blend seems on held-out rows, and what would tell more."""
    scores, (low, high) = estimate.scores, estimate.interval
    groups = ""
    if estimate.n_groups < len(estimate.truth):
        groups = f", in {estimate.n_groups:,} groups that have {request.groups.ties}"
    f1 = f", and macro F1 {scores['macro_f1']:.0f}%" if request.metric == "macro_f1" else ""
    yield (
        f"Estimated accuracy: {scores['accuracy']:.0f}% (95% interval {low:.0f}% to {high:.0f}%), "
        f"from {len(estimate.truth):,} held-out labeled rows{groups}. Balanced accuracy is "
        f"{scores['balanced_accuracy']:.0f}%{f1}. Always naming the commonest class would get "
        f"{estimate.commonest_share:.0f}%."
    )
    if n_held := request.groups.in_source.sum():
        yield f"Labeled rows that the source holds too, and that were not counted: {n_held:,}."
    if high - low > WIDE_INTERVAL and not request.data.labeled.all():
        yield "Next: label more rows, chosen at random, to narrow the interval."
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
        sentence += (
            f" To find more of the rare classes, pass {option('metric', 'balanced_accuracy')}."
        )
    yield sentence

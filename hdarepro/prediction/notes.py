"""What a fitted model says about itself."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from hdarepro.datasets.files.names import listing
from hdarepro.datasets.own.domains import SourceAndTarget
from hdarepro.datasets.preprocess import CLEANING_STEPS, missing_steps
from hdarepro.prediction.choice import Estimate
from hdarepro.prediction.model import Model

_CLEANING = {
    "impute": "Imputed with each column's median or commonest category",
    "onehot": "One-hot encoded",
}


def validation_table(estimates: Mapping[str, Estimate]) -> pd.DataFrame:
    rows = [(name, each.accuracy, *each.interval, each.n_rows) for name, each in estimates.items()]
    return pd.DataFrame(rows, columns=["method", "accuracy", "low", "high", "rows"])


def fit_notes(model: Model, reason: str, data: SourceAndTarget) -> list[str]:
    source, target = data.source, data.target
    notes = [
        f"Source: {len(source.X):,} rows of {source.X.shape[1]:,} features, in "
        f"{len(np.unique(source.y))} classes. Target: {len(target.X):,} rows of "
        f"{target.X.shape[1]:,} features, {len(target.y):,} of them labeled.",
        *_preprocessing(model, data),
        f"Method: {model.name}, {reason}.",
        getattr(model.method, "note_", None),
        *_accuracy(model, data),
    ]
    return [note for note in notes if note]


def _preprocessing(model: Model, data: SourceAndTarget) -> Iterator[str]:
    for role, domain in (("source", data.source), ("target", data.target)):
        for step, reason in missing_steps(domain, ()).items():
            yield f"{_CLEANING[step]}: the {role}'s {reason}."
    if steps := [step for step in model.preprocessing.steps if step not in CLEANING_STEPS]:
        yield f"Preprocessing, within each domain: {', '.join(steps)}."


def _accuracy(model: Model, data: SourceAndTarget) -> Iterator[str]:
    if not data.labeled.any():
        yield "Accuracy cannot be estimated without target labels. A few a class would do."
        return
    table = model.validation
    if table.empty:
        yield (
            "Accuracy was not estimated. That needs the automatic choice, labels of two classes, "
            "and two or more labeled target rows in a class."
        )
    else:
        best = table[table.method == model.name].iloc[0]
        yield (
            f"Estimated accuracy: {best.accuracy:.0f}%, from {best.rows} held-out labeled rows. "
            f"That is rough: its 95% interval is {best.low:.0f}% to {best.high:.0f}%, the best of "
            "several tends to look too good, and it holds only for rows like the labeled ones."
        )
        others = table[table.method != model.name].itertuples()
        if scores := [f"{other.method} {other.accuracy:.0f}%" for other in others]:
            yield f"The others: {'; '.join(scores)}."
    unlabeled = model.spelled(np.setdiff1d(data.source.y, data.target.y)).tolist()
    if unlabeled:
        is_known = set(unlabeled) <= set(model.classes_.tolist())
        effect = "nothing shows how well it finds them" if is_known else "it never predicts them"
        yield f"No labeled target row has the classes {listing(unlabeled)}, so {effect}."

"""Check the labels that an estimator is given, and code them as 0, 1, 2, ..."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from hdarepro.arrays import Ints, Labels
from hdarepro.errors import InputError
from hdarepro.labels import (
    are_continuous,
    looks_missing,
    minus_one_may_mean_unlabeled,
)

UNLABELED_ADVICE = "leave out source rows without a label, and pass such target rows as X_unlabeled"


def one_label_a_row(y: Any, n_rows: int, name: str) -> Labels:
    """The labels as a vector, whatever their values."""
    if y is None:
        y = np.empty(0, int)
    try:
        labels = np.asarray(y.toarray() if issparse(y) else y)
    except ValueError:
        raise InputError(f"{name} must hold one label a row, not lists of labels") from None
    if labels.ndim == 2 and min(labels.shape) > 1:
        raise InputError(
            f"{name} has shape {labels.shape}, but must hold one label a row; "
            f"for one-hot rows, pass {name}.argmax(axis=1)"
        )
    if labels.size != n_rows:
        raise InputError(f"{name} holds {labels.size} labels for {n_rows} rows")
    return labels.ravel()


def checked_labels(y: Any, n_rows: int, name: str) -> Labels:
    """The labels as a vector, of which none is missing."""
    labels = one_label_a_row(y, n_rows, name)
    if not n_rows:
        return labels
    # Among text, NumPy would have turned a NaN into the word "nan".
    missing = pd.isna(labels if issparse(y) else np.asarray(y, object).ravel())
    if np.ma.isMaskedArray(y):
        missing |= np.ma.getmaskarray(y).ravel()
    if missing.any():
        raise InputError(f"{name}[{missing.argmax()}] is missing (NaN or None); {UNLABELED_ADVICE}")
    return labels


def coded_labels(y_source: Labels, y_labeled: Labels) -> tuple[Labels, Ints, Ints]:
    """The sorted classes, and both sets of labels as indices into them. One set may be empty."""
    try:
        known = np.concatenate([y for y in (y_source, y_labeled) if len(y)])
        classes, codes = np.unique(known, return_inverse=True)
    except TypeError:
        raise InputError("the labels mix types, such as numbers and text; give them one") from None
    # A caller who gives numbers as text means them as names.
    if classes.dtype.kind not in "US" and are_continuous(classes.tolist(), len(known)):
        raise InputError(
            f"the labels look continuous, with {len(classes):,} values in {len(known):,} rows; "
            "these methods classify, so cut the values into classes first"
        )
    source, labeled = np.split(codes, [len(y_source)])
    if len(source) and len(labeled):
        _check_new_labels(classes, np.setdiff1d(labeled, source), len(np.unique(labeled)))
    return classes, source, labeled


def _check_new_labels(classes: Labels, new: Ints, n_in_target: int) -> None:
    """Refuse labels that only the target has, if they are all it has, or may mean no label."""
    if len(new) == n_in_target:
        raise InputError("y_source and y_labeled have no label in common; spell each class alike")
    for label in classes[new].tolist():
        if looks_missing(label) or (label == -1 and minus_one_may_mean_unlabeled(classes.tolist())):
            raise InputError(f"y_labeled has {label!r}, which the source lacks; {UNLABELED_ADVICE}")

"""Check the labels that an estimator is given, and code them as 0, 1, 2, ..."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from hdarepro.arrays import Ints, Labels
from hdarepro.errors import InputError
from hdarepro.labels import (
    MANY_CLASSES,
    are_continuous,
    have_fractions,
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
    _check_discrete(classes, len(known))
    if missing := list(filter(looks_missing, classes.tolist())):
        _warn(
            f"the label {missing[0]!r} is taken for a class; if it means none, {UNLABELED_ADVICE}"
        )
    source, labeled = np.split(codes, [len(y_source)])
    if len(source) and len(labeled) and not np.isin(labeled, source).any():
        _warn("y_source and y_labeled have no label in common; spell each class alike in both")
    return classes, source, labeled


def warn_of_mask(classes: Labels, y_source: Any, y_labeled: Any) -> None:
    """Warn that -1 is a class here, if it may be meant as scikit-learn's mark for no label.

    There is no doubt if both domains have it. The labels are the caller's own, used or not.
    """
    if classes.dtype.kind not in "ifO" or classes[0] != -1:
        return
    source, target = (
        set(pd.Series(np.asarray(y, object).ravel()).dropna()) for y in (y_source, y_labeled)
    )
    if -1 not in source & target and minus_one_may_mean_unlabeled(source | target):
        _warn(f"the label -1 is taken for a class; if it means none, {UNLABELED_ADVICE}")


def _check_discrete(classes: Labels, n_rows: int) -> None:
    labels = classes.tolist()
    # A caller who gives numbers as text means them as names.
    if any(isinstance(label, str) for label in labels) or not have_fractions(labels):
        return
    message = (
        f"the labels look continuous, with {len(classes):,} values in {n_rows:,} rows; "
        "these methods classify, so cut the values into classes first"
    )
    if are_continuous(labels, n_rows):
        raise InputError(message)
    if len(labels) > min(MANY_CLASSES, n_rows / 2):
        _warn(message)


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=3)

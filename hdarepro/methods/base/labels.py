"""A caller's labels, checked to be classes."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from hdarepro.arrays import Ints, Labels
from hdarepro.errors import InputError

MISSING_AS_TEXT = {"", "?", "NA", "<NA>", "nan", "NaN"}
FEW_CLASSES = 10  # So many fractional labels may well be doses or grades.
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
    if missing := sorted(MISSING_AS_TEXT.intersection(classes.tolist())):
        _warn(
            f"the label {missing[0]!r} is taken for a class; if it means none, {UNLABELED_ADVICE}"
        )
    source, labeled = np.split(codes, [len(y_source)])
    if len(source) and len(labeled) and not np.isin(labeled, source).any():
        _warn("y_source and y_labeled have no label in common; spell each class alike in both")
    return classes, source, labeled


def warn_of_mask(classes: Labels, y_source: Any, y_labeled: Any) -> None:
    """scikit-learn marks an unlabeled row with −1. Here it is a class, so say so if in doubt.

    There is none if both domains have it, if other classes are negative too, or if the only other
    class is +1 and no domain says otherwise. The labels are the caller's own, used or not.
    """
    if classes.dtype.kind not in "ifO" or classes[0] != -1 or classes[1] < 0:
        return
    domains = [pd.Series(np.asarray(y, object).ravel()) for y in (y_source, y_labeled)]
    domains = [labels.dropna() for labels in domains if labels.notna().any()]
    in_both = sum(labels.isin([-1]).any() for labels in domains) == 2
    signs = all(labels.isin([-1, 1]).all() for labels in domains)
    if not (in_both or signs):
        _warn(f"the label -1 is taken for a class; if it means none, {UNLABELED_ADVICE}")


def _check_discrete(classes: Labels, n_rows: int) -> None:
    if not any(isinstance(label, float) and not label.is_integer() for label in classes.tolist()):
        return
    message = (
        f"the labels look continuous, with {len(classes):,} values in {n_rows:,} rows; "
        "these methods classify, so cut the values into classes first"
    )
    many, mostly_single = len(classes) > FEW_CLASSES, len(classes) > n_rows / 2
    if many and mostly_single:
        raise InputError(message)
    if many or mostly_single:
        _warn(message)


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=3)

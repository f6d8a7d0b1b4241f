"""From `fit`'s arguments to a Problem: rows, labels, and what is refused."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.errors import InputError
from hdarepro.labels import (
    are_continuous,
    looks_missing,
    minus_one_may_mean_unlabeled,
)
from hdarepro.methods.base.problem import Problem, Sizes, unmet_requirement
from hdarepro.names import match_names

Names = tuple[Hashable, ...] | None
Order = list[int] | slice  # Indexes the columns of a matrix.

AS_GIVEN = slice(None)

# Typical rows whose lengths differ by more than this factor were not scaled alike.
SCALE_GAP = 5
ROWS_TO_JUDGE_SCALE = 10

UNLABELED_ADVICE = "leave out source rows without a label, and pass such target rows as X_unlabeled"


def names_of(X: Any) -> Names:
    """The column names of a data frame; None for an array."""
    return tuple(X.columns) if len(getattr(X, "columns", ())) else None


def are_text(names: Names) -> bool:
    """Whether there are names, and none is a number or another object."""
    return names is not None and all(isinstance(name, str) for name in names)


def column_order(names: Names, wanted: Names, of: str, wanted_by: str) -> Order:
    """The order that turns `names` into `wanted`. Unlike names are refused."""
    if names is None or wanted is None or names == wanted or len(names) != len(wanted):
        return AS_GIVEN
    matches = match_names(list(map(str, wanted)), list(map(str, names)))
    if len(matches) == len(wanted):
        return [matches[at] for at in range(len(wanted))]
    if are_text(names) and are_text(wanted):  # Other numbers are only another file's positions.
        differing = [pair for pair in zip(names, wanted, strict=True) if pair[0] != pair[1]]
        raise InputError(
            f"{of} has the column {differing[0][0]!r} where {wanted_by} has {differing[0][1]!r} "
            f"({len(differing)} of {len(names)} names differ); give the same feature the same "
            "name, in any order, or pass arrays to pair the columns by position"
        )
    return AS_GIVEN


@dataclass(frozen=True)
class Layout:
    """How one domain's rows were given to `fit`, so that later rows can be read the same way."""

    width: int
    names: Names
    row_length: float
    order: Order  # From the caller's columns to the model's.

    def read(self, X: Any) -> Floats:
        """Check new rows of this domain, and put their columns in the model's order."""
        rows = checked_matrix(X, "X")
        if not len(rows):
            return np.empty((0, self.width))
        if rows.shape[1] != self.width:
            raise InputError(
                f"X has {rows.shape[1]} features, but the model was fitted on {self.width}"
            )
        if len(rows) >= ROWS_TO_JUDGE_SCALE:
            warn_of_scale(_row_length(rows), self.row_length, "X", "its domain in fit")
        rows = rows[:, column_order(names_of(X), self.names, "X", "the data given to fit")]
        return np.ascontiguousarray(rows[:, self.order])


def lined_up(
    X_source: Any, X_labeled: Any, X_unlabeled: Any, *, one_space: bool
) -> tuple[Floats, Floats, Floats, Layout, Layout]:
    """Check the three matrices, and return them with the layouts of the source and the target.

    With `one_space`, the target's columns are put in the source's order.
    """
    Xs = checked_matrix(X_source, "X_source")
    Xl, Xu = checked_matrix(X_labeled, "X_labeled"), checked_matrix(X_unlabeled, "X_unlabeled")
    if len(Xl) and len(Xu) and Xl.shape[1] != Xu.shape[1]:
        raise InputError(f"X_labeled has {Xl.shape[1]} features, but X_unlabeled {Xu.shape[1]}")
    width = Xl.shape[1] or Xu.shape[1] or Xs.shape[1]
    Xl, Xu = Xl.reshape(len(Xl), width), Xu.reshape(len(Xu), width)

    source_names, target_names = names_of(X_source), names_of(X_labeled) or names_of(X_unlabeled)
    Xu = Xu[:, column_order(names_of(X_unlabeled), target_names, "X_unlabeled", "X_labeled")]
    order: Order = AS_GIVEN
    if one_space:
        order = column_order(target_names, source_names, "the target", "the source")
        source_names, target_names = source_names or target_names, target_names or source_names
    Xl, Xu = np.ascontiguousarray(Xl[:, order]), np.ascontiguousarray(Xu[:, order])

    source = Layout(Xs.shape[1], source_names, _row_length(Xs), AS_GIVEN)
    target = Layout(width, target_names, _row_length(Xl, Xu), order)
    return Xs, Xl, Xu, source, target


def checked_matrix(X: Any, name: str) -> Floats:
    """The rows as a dense matrix of finite floats. None gives one of no rows."""
    if X is None:
        return np.empty((0, 0))
    try:
        rows = np.asarray(X.toarray() if issparse(X) else X).astype(float, "C", copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not a matrix of numbers: {error}") from None
    if rows.shape[:1] == (0,):
        return np.empty((0, rows.shape[1] if rows.ndim == 2 else 0))
    if rows.ndim != 2 or not rows.size:
        raise InputError(f"{name} must have shape (rows, features), not {rows.shape}")
    if not np.isfinite(rows).all():
        row, column = np.argwhere(~np.isfinite(rows))[0]
        raise InputError(f"{name}[{row}, {column}] is {rows[row, column]}")
    return rows


def warn_of_scale(length: float, other_length: float, of: str, other: str) -> None:
    """Warn if the typical rows of two sets are far apart in length. A length of 0 is unknown."""
    shorter, longer = sorted([length, other_length])
    if shorter > 0 and longer > SCALE_GAP * shorter:
        relation = "longer" if length > other_length else "shorter"
        warnings.warn(
            f"the rows of {of} are over {SCALE_GAP} times {relation} than those of {other}; scale "
            "them alike (a Pipeline scales X_unlabeled and X_labeled only with transform_input)",
            stacklevel=2,
        )


def _row_length(*parts: Floats) -> float:
    """The median over all their rows; 0 if there are none."""
    squares = np.concatenate([np.einsum("ij,ij->i", X, X) for X in parts])
    return float(np.sqrt(np.median(squares))) if len(squares) else 0.0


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


def check_arguments(
    method: Any, X_source: Any, y_source: Any, X_unlabeled: Any, X_labeled: Any, y_labeled: Any
) -> tuple[Problem, Labels, Layout, Layout]:
    """Check the data for a method, and return it with the classes and each domain's layout.

    Labels that the method ignores are dropped, so they add no class.
    """
    one_space = "equal_widths" in method.requires
    Xs, Xl, Xu, source, target = lined_up(X_source, X_labeled, X_unlabeled, one_space=one_space)
    sizes = Sizes(len(Xs), len(Xl), len(Xu), source.width, target.width, n_classes=0)
    if unmet := unmet_requirement(method, sizes):
        raise InputError(f"{type(method).__name__} needs {unmet}")

    ys = yl = np.empty(0, int)
    if method.reads_target_labels:
        yl = checked_labels(y_labeled, len(Xl), "y_labeled")
    elif len(one_label_a_row(y_labeled, len(Xl), "y_labeled")):
        Xl, Xu = Xl[:0], np.vstack([Xl, Xu])
    if "source_labels" not in method.ignores:
        ys = checked_labels(y_source, len(Xs), "y_source")
    classes, source_codes, labeled_codes = coded_labels(ys, yl)
    if len(classes) < 2:
        raise InputError(f"{type(method).__name__} needs two classes or more; the labels hold one")

    if one_space and not method.scales_each_domain:
        warn_of_scale(target.row_length, source.row_length, "the target", "the source")
    return Problem(Xs, source_codes, Xl, labeled_codes, Xu, len(classes)), classes, source, target

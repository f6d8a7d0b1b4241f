"""A caller's rows, as checked matrices whose columns line up."""

import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse

from hdarepro.arrays import Floats
from hdarepro.errors import InputError
from hdarepro.methods.base.feature_names import AS_GIVEN, Names, Order, column_order, names_of

# Typical rows whose lengths differ by more than this factor were not scaled alike.
SCALE_GAP = 5
ROWS_TO_JUDGE_SCALE = 10


@dataclass(frozen=True)
class Layout:
    """How one domain's rows were given to `fit`, so that later rows can be read the same way."""

    width: int
    names: Names
    row_length: float
    order: Order  # From the caller's columns to the model's.

    def read(self, X: Any) -> Floats:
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


class TrainingRows(NamedTuple):
    """The three matrices that `fit` takes, and the layouts of the two domains."""

    X_source: Floats
    X_labeled: Floats
    X_unlabeled: Floats
    source: Layout
    target: Layout


def training_rows(
    X_source: Any, X_labeled: Any, X_unlabeled: Any, *, one_space: bool
) -> TrainingRows:
    """With `one_space`, the target's columns are put in the source's order."""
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
    return TrainingRows(Xs, Xl, Xu, source, Layout(width, target_names, _row_length(Xl, Xu), order))


def checked_matrix(X: Any, name: str) -> Floats:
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

"""A caller's rows and labels, as checked arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse

from hdarepro.arrays import Floats, Labels
from hdarepro.errors import InputError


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


def checked_labels(y: ArrayLike | None, n_rows: int, name: str) -> Labels:
    labels = np.empty(0, int) if y is None else np.ravel(y)
    if len(labels) != n_rows:
        raise InputError(f"{name} holds {len(labels)} labels for {n_rows} rows")
    return labels

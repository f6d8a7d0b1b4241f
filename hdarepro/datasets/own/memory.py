"""Arrays, sparse matrices, lists, DataFrames and Series as a sheet, like a file's."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hdarepro.datasets.files.entries import Entries
from hdarepro.datasets.files.frames import sheet_of_frame, values_of
from hdarepro.datasets.files.labels import label_entries
from hdarepro.datasets.files.sheet import Sheet, dense
from hdarepro.errors import InputError


def index_of(data: Any) -> pd.Index | None:
    """The index of a domain that is a DataFrame, or a pair whose X is one."""
    X = data[0] if isinstance(data, tuple | list) else data
    return X.index if isinstance(X, pd.DataFrame | pd.Series) else None


def sheet_of_pair(origin: str, pair: Any) -> Sheet:
    """The sheet of (X, y). It has no labels if y is None."""
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"{origin} is a {type(pair).__name__}; give a file or a pair (X, y)")
    X, y = pair
    sheet = sheet_of_rows(origin, X)
    if y is None:
        return sheet
    if _are_in_different_order(X, y):
        raise InputError(
            f"{origin}: X and y have the same index in different orders; give y.loc[X.index] to "
            "pair them by index, or y.to_numpy() to pair them by position"
        )
    return replace(sheet, labels=_labels(f"{origin}: y", y))


def sheet_of_rows(origin: str, X: Any) -> Sheet:
    """The sheet of a table or a matrix, with a row for each sample."""
    if isinstance(X, pd.DataFrame | pd.Series):
        return sheet_of_frame(origin, pd.DataFrame(X))
    if isinstance(X, list) and X and all(isinstance(row, dict) for row in X):
        return sheet_of_frame(origin, pd.DataFrame(X))
    rows = _array(dense(X, f"{origin}: X"), f"{origin}: X")
    if rows.dtype.names:
        return sheet_of_frame(origin, pd.DataFrame(rows.ravel()))
    if rows.ndim != 2 or not rows.size or rows.dtype.kind not in "biufUSTO":
        raise InputError(
            f"{origin}: X has the shape {rows.shape} and the type {rows.dtype}; give a matrix of "
            "real numbers or categories, with a row for each sample"
        )
    return Sheet(origin, rows.T)


def _labels(where: str, y: Any) -> Entries:
    if isinstance(y, pd.DataFrame) and y.shape[1] > 1:  # one-hot, as from pandas.get_dummies
        positions = label_entries(y.to_numpy(), where)
        return replace(positions, values=y.columns.to_numpy(dtype=object)[positions.values])
    if isinstance(y, pd.Series | pd.Index | pd.Categorical):
        is_declared = isinstance(y.dtype, pd.CategoricalDtype)
        return replace(label_entries(values_of(pd.Series(y)), where), is_declared=is_declared)
    return label_entries(y if sparse.issparse(y) else _array(y, where), where)


def _array(values: Any, where: str) -> Any:
    if np.ma.is_masked(values):
        return np.where(values.mask, None, values.data.astype(object))
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{where} has rows of different lengths") from None
    # Beside text, NumPy would turn a list's NaN into the word "nan", and its 1 into "1".
    return np.array(values, dtype=object) if array.dtype.kind == "U" else array


def _are_in_different_order(X: Any, y: Any) -> bool:
    if not all(isinstance(part, pd.DataFrame | pd.Series) for part in (X, y)):
        return False
    return not X.index.equals(y.index) and set(X.index) == set(y.index)

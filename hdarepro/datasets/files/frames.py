"""DataFrames, in memory or in Parquet files."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hdarepro.datasets.files.opening import opened
from hdarepro.datasets.files.sheet import Sheet
from hdarepro.errors import InputError


def sheet_of_frame(origin: str, frame: pd.DataFrame) -> Sheet:
    """A DataFrame's columns, without its index."""
    if frame.empty:
        raise InputError(f"{origin} has {len(frame)} rows of {frame.shape[1]} columns")
    declared = [isinstance(dtype, pd.CategoricalDtype) for dtype in frame.dtypes]
    return Sheet(
        origin,
        [values_of(column) for _, column in frame.items()],
        names=[str(name).strip() for name in frame.columns],
        categorical=frozenset(np.flatnonzero(declared).tolist()),
    )


def values_of(column: pd.Series) -> NDArray[Any]:
    """A column as NumPy's numbers if it is stored so, or else as Python objects."""
    is_plain = isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf"
    return column.to_numpy(dtype=None if is_plain else object)


def read_parquet(path: Path) -> Sheet:
    """The table in a Parquet file."""
    with opened(path, "a Parquet file") as stream:
        frame = pd.read_parquet(stream)
    # pandas restores a named index, such as the samples' ids, outside the columns.
    named = [name for name in frame.index.names if name is not None and name not in frame]
    return sheet_of_frame(str(path), frame.reset_index(named) if named else frame)

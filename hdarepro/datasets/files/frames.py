"""DataFrames, and the formats that pandas and SciPy read: xlsx, Parquet and ARFF."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.io import arff

from hdarepro.datasets.files.names import listing
from hdarepro.datasets.files.opening import opened, read_lines
from hdarepro.datasets.files.records import Record, sheet_of_records
from hdarepro.datasets.files.sheet import Sheet
from hdarepro.datasets.files.spec import DataFile
from hdarepro.errors import InputError

__all__ = ["read_arff", "read_parquet", "read_xlsx", "sheet_of_frame", "values_of"]


def sheet_of_frame(origin: str, frame: pd.DataFrame) -> Sheet:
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
    is_plain = isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf"
    return column.to_numpy(dtype=None if is_plain else object)


def read_parquet(path: Path) -> Sheet:
    with opened(path, "a Parquet file") as stream:
        frame = pd.read_parquet(stream)
    # pandas restores a named index, such as the samples' ids, outside the columns.
    named = [name for name in frame.index.names if name is not None and name not in frame]
    return sheet_of_frame(str(path), frame.reset_index(named) if named else frame)


def read_arff(path: Path, encoding: str) -> Sheet:
    text = "".join(read_lines(path, encoding))
    with opened(path, "a dense ARFF file with ASCII values and no string attribute"):
        data, attributes = arff.loadarff(StringIO(text))
    sheet = sheet_of_frame(str(path), pd.DataFrame(data))
    # Weka declares a column of zeros and ones as nominal too; as numbers it means the same.
    nominal = [
        at
        for at, name in enumerate(attributes)
        if attributes[name][0] == "nominal" and set(attributes[name][1]) != {"0", "1"}
    ]
    return replace(sheet, categorical=frozenset(nominal))


def read_xlsx(path: Path, spec: DataFile) -> Sheet:
    # openpyxl warns of each style and extension that it drops.
    with opened(path, "an .xlsx file") as stream, warnings.catch_warnings(action="ignore"):
        book = pd.read_excel(
            stream, None, header=None, dtype=object, keep_default_na=False, engine="openpyxl"
        )
    if spec.sheet is None:
        chosen = [name for name, frame in book.items() if min(frame.shape) > 1] or list(book)[:1]
    else:
        chosen = [name for name in book if name == str(spec.sheet)]
        chosen = chosen or [name for number, name in enumerate(book, 1) if number == spec.sheet]
    if len(chosen) != 1:
        raise InputError(f"{path}: set `sheet` to one of {listing(list(book))}")
    return sheet_of_records(str(path), _records(book[chosen[0]], spec.header or 1), spec)


def _records(worksheet: pd.DataFrame, first_line: int) -> Iterator[Record]:
    for line, values in enumerate(worksheet.to_numpy().tolist(), 1):
        entries = [str(value) for value in values]
        if line >= first_line and any(entry.strip() for entry in entries):
            yield line, entries

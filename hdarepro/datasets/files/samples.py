"""What every reader returns, and the rules that features obey in every format."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from hdarepro.arrays import Floats, Labels
from hdarepro.datasets.files.spec import Column, DataFile
from hdarepro.errors import InputError

__all__ = ["DomainFile", "check_size", "checked_features", "counters", "dense", "index_error"]

MAX_DENSE_CELLS = 500_000_000


@dataclass(frozen=True, eq=False)
class DomainFile:
    """`X` is finite, C-ordered float64 with a row a sample; `y` is int64 or str."""

    X: Floats
    y: Labels
    columns: tuple[str, ...] | None = None


def check_size(rows: int, columns: int, where: str) -> None:
    """Refuse a sparse matrix that is too large to make dense."""
    if rows * columns > MAX_DENSE_CELLS:
        raise InputError(
            f"{where} is {rows:,} x {columns:,}, above the limit of {MAX_DENSE_CELLS:,} cells "
            f"({MAX_DENSE_CELLS * 8 / 1e9:g} GB) for sparse data, which is made dense; "
            "select or project its features first"
        )


def dense(matrix: Any, where: str) -> Any:
    if not sparse.issparse(matrix):
        return matrix
    check_size(matrix.shape[0], matrix.shape[1], where)
    return matrix.toarray()


def counters(X: Floats) -> list[int]:
    """The columns that number the rows: in order, shuffled, or rising with gaps."""
    n = len(X)
    found = []
    for column in np.flatnonzero(X.max(axis=0) >= X.min(axis=0) + n - 1):
        values = X[:, column]
        if np.abs(values).max() > 2**63 or (values != np.round(values)).any():
            continue
        # The weaker the pattern, the more rows it takes to tell it from chance.
        in_order = n >= 3 and (np.diff(values) == 1).all()
        shuffled = n >= 10 and np.ptp(values) == n - 1 and len(np.unique(values)) == n
        with_gaps = n >= 10 and (np.diff(values) > 0).all()
        if in_order or shuffled or with_gaps:
            found.append(int(column))
    return found


def index_error(where: str, sign: str, column: Column) -> InputError:
    return InputError(
        f"{where} looks like an id or an index ({sign}); add {column!r} to the list `ignore`, "
        "or to `keep` if it is a feature"
    )


def checked_features(X: Floats, spec: DataFile, where: str) -> Floats:
    """Features that have numbers but no names, less those ignored: all finite, and none an id."""
    width = X.shape[1]
    for key in ("ignore", "keep"):
        for column in getattr(spec, key):
            if isinstance(column, str) or column > width:
                raise InputError(
                    f"{where} has no feature {column!r} for `{key}`; its features are numbered "
                    f"1 to {width}"
                )
    numbers = np.setdiff1d(np.arange(1, width + 1), np.array(spec.ignore, dtype=int))
    if not len(numbers):
        raise InputError(f"{where}: `ignore` leaves no features")
    X = np.ascontiguousarray(X[:, numbers - 1] if spec.ignore else X)
    if not np.isfinite(X).all():
        sample, feature = np.argwhere(~np.isfinite(X))[0]
        raise InputError(
            f"{where} is {X[sample, feature]} at sample {sample + 1}, feature {numbers[feature]} "
            "(counting from 1); correct it, or list the feature in `ignore`"
        )
    for number in numbers[counters(X)].tolist():
        if number not in spec.keep:
            raise index_error(f"{where}: feature {number}", "it counts the samples", number)
    return X

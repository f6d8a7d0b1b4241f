"""Matching the columns of DataFrames by their names."""

import warnings
from collections.abc import Hashable
from typing import Any

from hdarepro.names import match_names

Names = tuple[Hashable, ...] | None
Order = list[int] | slice  # Indexes the columns of a matrix.

AS_GIVEN = slice(None)


def names_of(X: Any) -> Names:
    """The column names of a data frame; None for an array."""
    return tuple(X.columns) if len(getattr(X, "columns", ())) else None


def are_text(names: Names) -> bool:
    """Whether there are names, and none is a number or another object."""
    return names is not None and all(isinstance(name, str) for name in names)


def column_order(names: Names, wanted: Names, of: str, wanted_by: str) -> Order:
    """The order that turns `names` into `wanted`. Warns if there is none, and changes nothing."""
    if names is None or wanted is None or names == wanted or len(names) != len(wanted):
        return AS_GIVEN
    matches = match_names(list(map(str, wanted)), list(map(str, names)))
    if len(matches) == len(wanted):
        return [matches[at] for at in range(len(wanted))]
    if are_text(names) and are_text(wanted):  # Other numbers are only another file's positions.
        differing = [pair for pair in zip(names, wanted, strict=True) if pair[0] != pair[1]]
        warnings.warn(
            f"{of} has the column {differing[0][0]!r} where {wanted_by} has {differing[0][1]!r} "
            f"({len(differing)} of {len(names)} names differ), and they are paired by position; "
            "give the same feature the same name, and any order will do",
            stacklevel=2,
        )
    return AS_GIVEN

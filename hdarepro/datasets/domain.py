"""One domain in memory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.storage import checksum

# For each categorical column's position, its categories. X holds an index into them.
Categories = Mapping[int, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class Domain:
    """A domain's features and labels, and where they came from."""

    X: Floats  # a row a sample; NaN where a value is missing
    y: Labels
    rows: Ints  # each sample's number in its file, from 1, ascending
    files: dict[str, str]  # the SHA-256 of each file read
    is_fallback: bool = False
    columns: tuple[str, ...] | None = None
    categories: Categories = field(default_factory=dict)
    # For each id that ties rows together, by its name: each row's value, or "" for none.
    ids: Mapping[str, Labels] = field(default_factory=dict)
    trials: Sequence[Mapping[str, Ints]] = ()  # that its file holds: values of `rows`, by role
    is_published: bool = False  # a shipped benchmark, which is taken as its makers gave it

    def as_fallback(self) -> "Domain":
        """A copy that is marked as a stand-in for data that was not available."""
        return replace(self, is_fallback=True)

    def take(self, positions: Ints) -> "Domain":
        """The samples at these positions."""
        ids = {name: values[positions] for name, values in self.ids.items()}
        X, y, rows = self.X[positions], self.y[positions], self.rows[positions]
        return replace(self, X=X, y=y, rows=rows, ids=ids)

    @cached_property
    def row_hashes(self) -> Ints:
        """Equal for rows that are equal in single precision, as one file may store them."""
        with np.errstate(over="ignore"):
            rows = (row.astype(np.float32) + 0 for row in self.X)  # adding makes -0.0 into 0.0
            return np.array([hash(row.tobytes()) for row in rows], dtype=np.int64)

    def ids_named(self, name: str) -> Labels:
        return self.ids.get(name, np.full(len(self.X), ""))

    @cached_property
    def digest(self) -> str:
        """A checksum of all that decides a score: X, y and the categories, but not the names."""
        described = self.X.shape, self.y.tolist(), sorted(self.categories.items())
        return checksum(repr(described), np.ascontiguousarray(self.X).data)


def whole_file(X: Floats, y: Labels, files: dict[str, Path]) -> Domain:
    """A domain of all the samples in these files."""
    checksums = {name: checksum(path) for name, path in files.items()}
    return Domain(np.ascontiguousarray(X, float), y, np.arange(1, len(y) + 1), checksums)


def half_of_each_class(labels: Labels, half: str) -> Ints:
    """The positions of the first or the second half of the rows that have each label."""
    classes = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return np.sort(np.concatenate([np.array_split(rows, 2)[half != "first"] for rows in classes]))

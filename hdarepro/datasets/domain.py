"""One domain in memory."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from hdarepro.arrays import Floats, Ints, Labels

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
    notes: tuple[str, ...] = ()  # what was skipped, for the log
    warnings: tuple[str, ...] = ()  # what may be wrong, but could be intended

    def as_fallback(self) -> "Domain":
        """A copy that is marked as a stand-in for data that was not available."""
        return replace(self, is_fallback=True)

    def take(self, positions: Ints) -> "Domain":
        """The samples at these positions."""
        return replace(self, X=self.X[positions], y=self.y[positions], rows=self.rows[positions])

    @cached_property
    def digest(self) -> str:
        """A checksum of all that decides a score: X, y and the categories, but not the names."""
        described = self.X.shape, self.y.tolist(), sorted(self.categories.items())
        content = hashlib.sha256(repr(described).encode())
        content.update(np.ascontiguousarray(self.X).data)
        return content.hexdigest()


def whole_file(X: Floats, y: Labels, files: dict[str, Path]) -> Domain:
    """A domain of all the samples in these files."""
    checksums = {name: file_checksum(path) for name, path in files.items()}
    return Domain(np.ascontiguousarray(X, float), y, np.arange(1, len(y) + 1), checksums)


def file_checksum(path: Path) -> str:
    """A file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

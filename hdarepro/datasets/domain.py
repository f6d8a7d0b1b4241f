"""One domain in memory."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from hdarepro.arrays import Floats, Ints, Labels


@dataclass(frozen=True, eq=False)
class Domain:
    X: Floats
    y: Labels
    rows: Ints  # each sample's number in its file, from 1
    files: dict[str, str]  # the SHA-256 of each file read
    is_fallback: bool = False

    def as_fallback(self) -> "Domain":
        return replace(self, is_fallback=True)

    @cached_property
    def digest(self) -> str:
        content = hashlib.sha256(repr((self.X.shape, self.y.tolist())).encode())
        content.update(np.ascontiguousarray(self.X).data)
        return content.hexdigest()


def whole_file(X: Floats, y: Labels, files: dict[str, Path]) -> Domain:
    checksums = {name: file_checksum(path) for name, path in files.items()}
    return Domain(np.ascontiguousarray(X, float), y, np.arange(1, len(y) + 1), checksums)


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

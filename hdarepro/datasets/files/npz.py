"""NumPy archives, without running their pickles."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.npyio import NpzFile

from hdarepro.datasets.files.mat import Unreadable
from hdarepro.datasets.files.opening import parsing

__all__ = ["read_npz"]

_PICKLED = Unreadable(
    "a pickle, which is never loaded: save it with .astype(str), .astype(float) or .toarray()"
)


def read_npz(path: Path) -> dict[str, Any]:
    """The archive's arrays, with `Unreadable` in place of each array of Python objects."""
    with parsing(path, ".npz"), path.open("rb") as file, NpzFile(file) as archive:
        return {name: _member(archive, name) for name in archive}


def _member(archive: NpzFile, name: str) -> Any:
    try:
        return np.asarray(archive[name])
    except ValueError as error:
        if "allow_pickle" in str(error):
            return _PICKLED
        raise

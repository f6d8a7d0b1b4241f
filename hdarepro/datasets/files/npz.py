"""Read NumPy's files and SciPy's sparse ones, without running their pickles."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.npyio import NpzFile
from scipy import sparse

from hdarepro.datasets.files.mat import Unreadable
from hdarepro.datasets.files.opening import opened

_PICKLED = Unreadable(
    "a pickle, which is never loaded: save it with .astype(str), .astype(float) or .toarray()"
)


def read_npz(path: Path) -> dict[str, Any]:
    """The archive's arrays, with `Unreadable` in place of each array of Python objects."""
    with opened(path, "an .npz file") as stream, NpzFile(stream) as archive:
        if {"format", "shape", "data"} <= set(archive):  # as scipy.sparse.save_npz writes it
            stream.seek(0)
            return {"array": _checked(sparse.load_npz(stream))}
        return {name: _unless_pickled(partial(archive.get, name)) for name in archive}


def read_npy(path: Path) -> dict[str, Any]:
    """The file's one array, as a variable."""
    with opened(path, "an .npy file") as stream:
        return {"array": _unless_pickled(partial(np.lib.format.read_array, stream))}


def _checked(matrix: Any) -> Any:
    if hasattr(matrix, "check_format"):  # a damaged index would be written out of bounds
        matrix.check_format(full_check=True)
    return matrix


def _unless_pickled(load: Callable[[], Any]) -> Any:
    try:
        return np.asarray(load())
    except ValueError as error:
        if "allow_pickle" in str(error):
            return _PICKLED
        raise

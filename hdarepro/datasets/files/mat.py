"""MATLAB files of either layout, v5 or v7.3, as the same plain Python values."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.io import matlab

from hdarepro.datasets.files.opening import opened


@dataclass(frozen=True)
class Unreadable:
    """Stands for a variable that only the program that wrote it can load."""

    what: str


_OBJECT = Unreadable(
    "a MATLAB object, such as a string, categorical or table: save it with cellstr or double"
)


def read_mat(path: Path) -> dict[str, Any]:
    """The file's variables, in MATLAB's orientation. Nothing is squeezed.

    numeric, logical   float64 array of two or more dimensions (64-bit integers and complex
                       numbers keep their type), or a `scipy.sparse.csc_array`
    char               1-D array of str, one for each row
    cell               object array of the cell's shape
    struct             dict; a struct array is an object array of dicts
    anything else      `Unreadable`
    """
    with opened(path, "a MATLAB v5 or v7.3 file") as stream:
        if matlab.matfile_version(stream)[0] == 2:
            with h5py.File(stream, "r") as file:
                return {name: _from_hdf5(file[name]) for name in file if not name.startswith("#")}
        with warnings.catch_warnings():
            # SciPy gives every object the name "None", and warns of the duplicates.
            warnings.simplefilter("ignore", matlab.MatReadWarning)
            variables = matlab.loadmat(stream)
        return {
            _name(name, value): _from_v5(value)
            for name, value in variables.items()
            if not name.startswith("__")
        }


def _name(name: str, value: Any) -> str:
    if isinstance(value, matlab.MatlabOpaque) and name == "None":
        return str(value[0][0].decode())
    return name


def _from_v5(value: Any) -> Any:
    if sparse.issparse(value):
        return _checked(sparse.csc_array(value))
    if type(value) is not np.ndarray:
        return _OBJECT
    if fields := value.dtype.names:
        structs = _each(value, lambda item: {name: _from_v5(item[name]) for name in fields})
        return structs.item() if structs.size == 1 else structs
    if value.dtype.kind == "O":
        return _each(value, _from_v5)
    return value if value.dtype.kind == "U" else _widened(value)


def _from_hdf5(node: Any) -> Any:
    kind = np.asarray(node.attrs.get("MATLAB_class", "")).astype(str).item()
    if "MATLAB_sparse" in node.attrs:
        starts = node["jc"][()].astype(np.int64)
        # A matrix of zeros is stored without values or row indices.
        values, rows = (node[name][()] if name in node else np.empty(0) for name in ("data", "ir"))
        shape = (int(node.attrs["MATLAB_sparse"]), len(starts) - 1)
        return _checked(sparse.csc_array((_widened(values), rows.astype(np.int64), starts), shape))
    if "MATLAB_object_decode" in node.attrs:
        return _OBJECT
    if isinstance(node, h5py.Group):
        return _struct_from_hdf5(node)
    if node.attrs.get("MATLAB_empty"):  # the data set holds the shape instead
        if kind == "char":
            return np.empty(0, dtype=str)
        return np.empty(tuple(node[()]), dtype=object if kind in ("cell", "struct") else float)

    array = node[()].T  # MATLAB is column-major, so HDF5 sees the axes reversed
    if array.dtype.kind == "O":
        return _each(array, lambda reference: _from_hdf5(node.file[reference]))
    if kind == "char":
        return np.array([row.astype("<u2").tobytes().decode("utf-16-le") for row in array])
    return _widened(array)


def _struct_from_hdf5(group: Any) -> Any:
    fields = {name: _from_hdf5(node) for name, node in group.items()}
    # Each field of a struct array is an array of references with no class of its own.
    if not fields or any("MATLAB_class" in node.attrs for node in group.values()):
        return fields
    shape = next(iter(fields.values())).shape
    positions = np.arange(np.prod(shape)).reshape(shape)
    return _each(positions, lambda at: {name: field.flat[at] for name, field in fields.items()})


def _widened(array: NDArray[Any]) -> NDArray[Any]:
    """v5 stores whole doubles in the smallest integer type, in which arithmetic would overflow."""
    if array.dtype.names:
        return np.asarray(array["real"] + 1j * array["imag"])
    narrow = array.dtype.kind != "c" and array.dtype.itemsize < 8
    return array.astype(np.float64) if narrow else array


def _checked(matrix: Any) -> Any:
    matrix.check_format(full_check=True)  # a damaged index would be written out of bounds
    matrix.data = _widened(matrix.data)
    return matrix


def _each(array: NDArray[Any], convert: Callable[[Any], Any]) -> NDArray[Any]:
    converted = np.empty(array.shape, dtype=object)
    for index in np.ndindex(array.shape):
        converted[index] = convert(array[index])
    return converted

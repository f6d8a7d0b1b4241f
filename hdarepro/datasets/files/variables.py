"""A domain from the variables of a .npz or .mat file: which two, and which way round."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from hdarepro.arrays import Floats, Labels
from hdarepro.datasets.files.labels import as_labels
from hdarepro.datasets.files.mat import Unreadable
from hdarepro.datasets.files.samples import DomainFile, checked_features, dense
from hdarepro.datasets.files.spec import DataFile
from hdarepro.errors import InputError

__all__ = ["from_variables"]

_USUAL_NAMES = {
    "x": {"x", "features", "fts", "fea", "feas", "data"},
    "y": {"y", "labels", "label", "gnd"},
}


def from_variables(path: Path, variables: Mapping[str, Any], spec: DataFile) -> DomainFile:
    variables = dict(_flattened(variables))
    x_name, y_name = _choose(path, variables, spec)
    for name in (x_name, y_name):
        if isinstance(variables[name], Unreadable):
            raise InputError(f"{path}: {name!r} is {variables[name].what}")
    y = _labels(variables[y_name], f"{path}: {y_name!r}")
    where = f"{path}: {x_name!r}"
    X = _matrix(variables[x_name], len(y), spec, where)
    return DomainFile(checked_features(X, spec, where), y)


def _flattened(variables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _choose(path: Path, variables: dict[str, Any], spec: DataFile) -> tuple[str, str]:
    """Each variable by its key, else by a usual name, else as the only one whose shape fits."""
    holds = "it holds " + (", ".join(_describe(*item) for item in variables.items()) or "nothing")
    named = {}
    for key, given in (("x", spec.x), ("y", spec.y)):
        if given is not None and given not in variables:
            raise InputError(f"{path} has no variable {given!r} for `{key}`; {holds}")
        usual = [name for name in variables if name.split(".")[-1].lower() in _USUAL_NAMES[key]]
        named[key] = [given] if given else usual
    if len(named["x"]) == len(named["y"]) == 1 and named["x"] != named["y"]:
        return named["x"][0], named["y"][0]

    # An unreadable variable has no known shape, so it could be either.
    if not any(isinstance(value, Unreadable) for value in variables.values()):
        matrices = [name for name in named["x"] or variables if len(_sides(variables[name])) == 2]
        vectors = [name for name in named["y"] or variables if len(_sides(variables[name])) == 1]
        pairs = [
            (x, y)
            for x in matrices
            for y in vectors
            if _sides(variables[y])[0] in _sides(variables[x])
        ]
        if len(pairs) == 1:
            return pairs[0]
    raise InputError(f"{path}: set `x` and `y` to its features and their labels; {holds}")


def _labels(value: Any, where: str) -> Labels:
    sides = _sides(value)
    if len(sides) > 1:
        raise InputError(
            f"{where} is {_shape(value)}, not a vector of labels; set `y` to one, or if it is "
            "one-hot, save each sample's class instead (the argmax)"
        )
    labels = np.ravel(dense(value, where))
    if labels.dtype.kind == "O":
        labels = np.array([_cell(cell, f"{where}, cell {n}") for n, cell in enumerate(labels, 1)])
    if labels.dtype.kind not in "biufUS" or not labels.size:
        raise InputError(f"{where} holds no real numbers or text; set `y` to the labels")
    return as_labels(labels, lambda index: f"{where}, label {index + 1} (counting from 1)")


def _cell(cell: Any, where: str) -> str:
    if not isinstance(cell, np.ndarray) or cell.size > 1 or cell.dtype.kind not in "iufU":
        raise InputError(f"{where} is not one number or one text; set `y` to the labels")
    # MATLAB's spreadsheet readers put NaN in an empty cell.
    empty = not cell.size or (cell.dtype.kind == "f" and np.isnan(cell).all())
    return "" if empty else str(cell.item())


def _matrix(value: Any, n_labels: int, spec: DataFile, where: str) -> Floats:
    if value.dtype.kind not in "biuf" or 0 in value.shape:
        raise InputError(f"{where} holds no real numbers; set `x` to the features")
    if value.ndim not in (1, 2):
        raise InputError(
            f"{where} is {_shape(value)}, not a matrix; set `x` to one, or flatten each sample"
        )
    if value.ndim == 1:
        value = value[np.newaxis] if spec.samples == "columns" else value[:, np.newaxis]
    counts = dict(zip(("rows", "columns"), value.shape, strict=True))
    allowed = [spec.samples] if spec.samples else list(counts)
    fitting = [side for side in allowed if counts[side] == n_labels]
    if not fitting:
        raise InputError(
            f"{where} is {_shape(value)}, but there are {n_labels} labels for its "
            f"{' or '.join(allowed)}; check `x`, `y` and `samples`"
        )
    if len(fitting) > 1:
        raise InputError(f"{where} is square ({_shape(value)}); set `samples` to rows or columns")
    return np.asarray(dense(value if fitting == ["rows"] else value.T, where), dtype=np.float64)


def _sides(value: Any) -> list[int]:
    """The shape without its ones, since MATLAB has no vectors."""
    return [side for side in value.shape if side != 1]


def _shape(value: Any) -> str:
    return " x ".join(map(str, value.shape)) or "a scalar"


def _describe(name: str, value: Any) -> str:
    return f"{name!r} ({value.what if isinstance(value, Unreadable) else _shape(value)})"

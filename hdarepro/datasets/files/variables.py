"""Find the features and the labels among a NumPy or MATLAB file's variables."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hdarepro.datasets.files.frames import sheet_of_frame
from hdarepro.datasets.files.label_columns import FLATTEN_PIXELS, label_entries
from hdarepro.datasets.files.mat import Unreadable
from hdarepro.datasets.files.sheet import Entries, Sheet, dense, names_labels
from hdarepro.datasets.files.spec import DataFile
from hdarepro.errors import InputError

log = logging.getLogger(__name__)

_USUAL_NAMES = {
    "x": {"x", "features", "fts", "fea", "feas", "data"},
    "y": {"y", "labels", "label", "gnd"},
}
# The cell arrays in which the files of G-JDA, STN and CWAN hold a target's trials.
_KINDS = ("x", "features"), ("y", "labels")
_CELLS = {f"{part}_{name}{{1}}" for part in ("training", "testing") for _, name in _KINDS}


class Variables:
    """A file's arrays by the names that MATLAB would use: X, data.X, X{2} or data(2).X."""

    def __init__(self, path: Path, stored: Mapping[str, Any]) -> None:
        self._path = path
        self._values = dict(item for name in stored for item in _flattened(name, stored[name]))
        # One of several domains, or a split beside them, is read only when a key names it.
        self._unindexed = [name for name in self._values if not re.search("[{(]", name)]

    def sheet(self, spec: DataFile, labels: Entries | None, needs_labels: bool) -> Sheet:
        """The matrix of features, its labels, and the other vectors that fit it.

        `labels` are those of another file, if they are there. Only where labels are needed may a
        vector be taken for them by its shape.
        """
        if labels is None and spec.x is None and set(self._values) >= _CELLS:
            return self._sheet_of_trials(spec)
        if labels is None and spec.label in self._values:  # a variable, and not a column
            spec = spec.model_copy(update={"y": spec.label, "label": None})
        y = None
        are_elsewhere = labels is not None or spec.label is not None
        must_be_here = needs_labels and len(self._values) != 1
        if not are_elsewhere and (must_be_here or self._named("y", spec.y)):
            x, y = self._pair(spec)
            labels = self._entries(y)
            if spec.y is None and not names_labels(y):
                log.warning("%s: took %r for the labels, as the only one that fits", self._path, y)
        else:
            pairs = [] if are_elsewhere else self._fitting_pairs(spec)
            x = pairs[0][0] if len(pairs) == 1 else self._only("x", spec.x)
        where, matrix = f"{self._path}: {x!r}", self._readable(x)
        if matrix.dtype.names:
            return replace(sheet_of_frame(where, pd.DataFrame(matrix.ravel())), labels=labels)
        rows = _samples_as_rows(matrix, None if labels is None else len(labels.values), spec, where)
        vectors = self._vectors(x, spec)
        if y and labels:
            vectors[y] = labels
        return Sheet(where, rows.T, labels=labels, vectors=vectors)

    def _sheet_of_trials(self, spec: DataFile) -> Sheet:
        """The rows of a target that has a cell for each trial. One that trials share comes once."""
        numbers: dict[tuple[bytes, Any, int], int] = {}
        rows, labels, trials = [], [], []
        for cell in takewhile(lambda n: f"training_features{{{n}}}" in self._values, count(1)):
            trial: dict[str, list[int]] = {"labeled": [], "test": []}
            copies = Counter[tuple[bytes, Any]]()
            for role, part in zip(trial, ("training", "testing"), strict=True):
                x, y = (self._only(key, f"{part}_{name}{{{cell}}}") for key, name in _KINDS)
                own = self._entries(y).values.tolist()
                X = _samples_as_rows(self._readable(x), len(own), spec, f"{self._path}: {x!r}")
                for row, label in zip(X, own, strict=True):
                    copies[key := (row.tobytes(), label)] += 1
                    if (*key, copies[key]) not in numbers:
                        rows.append(row)
                        labels.append(label)
                    trial[role].append(numbers.setdefault((*key, copies[key]), len(rows)))
            trials.append({role: np.array(listed) for role, listed in trial.items()})
        if len(set(map(len, rows))) > 1:
            raise InputError(f"{self._path}: its trials differ in width; set `x` and `y` to one")
        entries = label_entries(np.array(labels), f"{self._path}: its labels")
        return Sheet(str(self._path), np.transpose(rows), labels=entries, trials=trials)

    def labels(self, name: str | None) -> Entries:
        """The labels of a file that holds those of another."""
        return self._entries(self._only("y", name))

    def _entries(self, name: str) -> Entries:
        first_class = 1 if ".mat" in self._path.name.lower() else 0
        return label_entries(self._readable(name), f"{self._path}: {name!r}", first_class)

    def _vectors(self, x: str, spec: DataFile) -> dict[str, Entries]:
        """Those that `where` names, and those as long as a side of the matrix `x`."""
        vectors = {name: self._entries(name) for name in spec.where or () if name in self._values}
        for name in self._shaped("y", []):
            if name != x and _sides(self._values[name])[0] in _sides(self._values[x]):
                with suppress(InputError):  # it holds neither numbers nor text
                    vectors[name] = self._entries(name)
        return vectors

    def _only(self, key: str, given: str | None) -> str:
        """The variable by its key, else by a usual name, else as the only one of its shape."""
        found = self._named(key, given) or self._shaped(key, [])
        if len(self._values) == 1:
            found = list(self._values)
        if len(found) != 1:
            role = "features" if key == "x" else "labels"
            raise InputError(f"{self._path}: set `{key}` to its {role}; {self._holds()}")
        return found[0]

    def _pair(self, spec: DataFile) -> tuple[str, str]:
        xs, ys = self._named("x", spec.x), self._named("y", spec.y)
        if len(xs) == len(ys) == 1 and xs != ys:
            return xs[0], ys[0]
        # An unreadable variable has no known shape, so it could be either.
        all_known = not any(isinstance(value, Unreadable) for value in self._values.values())
        if all_known and len(pairs := self._fitting_pairs(spec)) == 1:
            return pairs[0]
        raise InputError(
            f"{self._path}: set `x` and `y` to its features and their labels; {self._holds()}"
        )

    def _fitting_pairs(self, spec: DataFile) -> list[tuple[str, str]]:
        """Each matrix with each vector as long as one of its sides, but for those of `where`."""
        return [
            (x, y)
            for x in self._shaped("x", self._named("x", spec.x))
            for y in self._shaped("y", self._named("y", spec.y))
            if _sides(self._values[y])[0] in _sides(self._values[x])
            and (y not in (spec.where or ()) or self._named("y", spec.y))
        ]

    def _named(self, key: str, given: str | None) -> list[str]:
        if given is None:
            return [
                name for name in self._unindexed if name.split(".")[-1].lower() in _USUAL_NAMES[key]
            ]
        if given not in self._values:
            advice = "; set `label_file` if the labels are in another file" if key == "y" else ""
            raise InputError(
                f"{self._path} has no variable {given!r} for `{key}`; {self._holds()}{advice}"
            )
        return [given]

    def _shaped(self, key: str, among: list[str]) -> list[str]:
        n_sides = 2 if key == "x" else 1
        return [
            name for name in among or self._unindexed if len(_sides(self._values[name])) == n_sides
        ]

    def _readable(self, name: str) -> Any:
        if isinstance(self._values[name], Unreadable):
            raise InputError(f"{self._path}: {name!r} is {self._values[name].what}")
        return self._values[name]

    def _holds(self) -> str:
        described = [
            f"{name!r} ({value.what if isinstance(value, Unreadable) else _shape(value)})"
            for name, value in self._values.items()
        ]
        more = ", ..." if len(described) > 20 else ""
        return f"it holds {', '.join(described[:20]) or 'nothing'}{more}"


def _flattened(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for field, item in value.items():
            yield from _flattened(f"{name}.{field}", item)
    elif _holds_arrays(value):
        for number, item in enumerate(value.ravel(order="F"), 1):
            index = f"({number})" if isinstance(item, dict) else f"{{{number}}}"
            yield from _flattened(name + index, item)
    else:
        yield name, value


def _holds_arrays(value: Any) -> bool:
    """Whether this is a struct array or a cell array of domains, and not one of labels."""
    if not isinstance(value, np.ndarray) or value.dtype.kind != "O" or not value.size:
        return False
    return all(isinstance(item, dict) or _sides(item) for item in value.flat)


def _samples_as_rows(value: Any, n_labels: int | None, spec: DataFile, where: str) -> Any:
    if value.dtype.kind not in "biuf" or 0 in value.shape:
        raise InputError(f"{where} holds no real numbers; set `x` to the features")
    if value.ndim > 2 and len(_sides(value)) in (1, 2):
        value = np.squeeze(value)
    if value.ndim not in (1, 2):
        raise InputError(
            f"{where} is {_shape(value)}, not a matrix; set `x` to one, or reshape it. If each of "
            f"its {len(value):,} entries is a sample, save X.reshape(len(X), -1). If it is one "
            f"image of height x width x bands, {FLATTEN_PIXELS}"
        )
    if value.ndim == 1:
        value = value[np.newaxis] if spec.samples == "columns" else value[:, np.newaxis]
    counts = dict(zip(("rows", "columns"), value.shape, strict=True))
    allowed = [spec.samples] if spec.samples else list(counts)
    fitting = (
        allowed[:1] if n_labels is None else [side for side in allowed if counts[side] == n_labels]
    )
    if not fitting:
        raise InputError(
            f"{where} is {_shape(value)}, but there are {n_labels} labels for its "
            f"{' or '.join(allowed)}; check `x`, `y` and `samples`"
        )
    if len(fitting) > 1:
        raise InputError(f"{where} is square ({_shape(value)}); set `samples` to rows or columns")
    return dense(value if fitting == ["rows"] else value.T, where)


def _sides(value: Any) -> list[int]:
    """The shape without its ones, since MATLAB has no vectors."""
    return [side for side in getattr(value, "shape", ()) if side != 1]


def _shape(value: Any) -> str:
    return " x ".join(map(str, value.shape)) or "a scalar"

"""A domain from LIBSVM text: `label index:value index:value ...` on each line."""

import math
from pathlib import Path

import numpy as np

from hdarepro.arrays import Floats, Ints
from hdarepro.datasets.files.labels import as_labels
from hdarepro.datasets.files.opening import read_lines
from hdarepro.datasets.files.samples import DomainFile, check_size, checked_features
from hdarepro.datasets.files.spec import DataFile
from hdarepro.errors import InputError

__all__ = ["read_libsvm"]


def read_libsvm(path: Path, spec: DataFile) -> DomainFile:
    # scikit-learn's parser would do, but its errors do not say which line is wrong.
    lines, labels, rows = [], [], []
    for line, text in enumerate(read_lines(path, spec.encoding), 1):
        if tokens := text.partition("#")[0].split():
            label, *pairs = tokens
            if ":" in label or "," in label:
                raise InputError(
                    f"{path}, line {line} starts with {label[:40]!r}, not with one label; "
                    "correct it, or set `format`"
                )
            lines.append(line)
            labels.append(label)
            rows.append(_row(pairs, spec, f"{path}, line {line}"))

    used = max((int(columns.max()) + 1 for columns, _ in rows if len(columns)), default=0)
    if not used:
        raise InputError(f"{path} has no index:value pairs; set `format` if it is not LIBSVM text")
    width = spec.width or used
    check_size(len(rows), width, str(path))
    X = np.zeros((len(rows), width))
    for sample, (columns, values) in zip(X, rows, strict=True):
        sample[columns] = values
    y = as_labels(labels, lambda index: f"{path}, line {lines[index]}: the label")
    return DomainFile(checked_features(X, spec, str(path)), y)


def _row(pairs: list[str], spec: DataFile, where: str) -> tuple[Ints, Floats]:
    first = 1 if spec.first_index is None else spec.first_index
    row: dict[int, float] = {}
    for pair in pairs:
        key, _, text = pair.partition(":")
        if key == "qid":
            continue
        try:
            column, value = int(key) - first, float(text)
        except ValueError:
            column, value = 0, math.nan
        if not math.isfinite(value) or not -first <= column < 2**63:
            raise InputError(
                f"{where}: {pair[:40]!r} is not an index and a finite number, such as 3:0.5; "
                "correct it, or set `format`"
            )
        if column < 0:
            raise InputError(f"{where} has index 0; set `first_index: 0` if indices start there")
        if spec.width and column >= spec.width:
            raise InputError(f"{where} has index {key}, beyond `width: {spec.width}`")
        if column in row:
            raise InputError(f"{where} has index {key} twice")
        row[column] = value
    return np.fromiter(row, np.int64), np.fromiter(row.values(), np.float64)

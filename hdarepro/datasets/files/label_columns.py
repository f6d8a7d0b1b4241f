"""Read labels that lie outside a table of features: in a vector, one-hot, or in another file."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from hdarepro.arrays import Labels
from hdarepro.datasets.files.mat import Unreadable
from hdarepro.datasets.files.sheet import ID_NAME, NUMBER, Entries, Sheet, canonical, dense
from hdarepro.datasets.files.spec import ColumnKey
from hdarepro.errors import InputError
from hdarepro.names import fold, match_names

FLATTEN_PIXELS = (
    "flatten the pixels of every image and map, and save them again: X.reshape(-1, X.shape[2]) "
    "and y.ravel() in NumPy, or reshape(X, [], size(X, 3)) and y(:) in MATLAB"
)

_NOT_FINITE = re.compile(r"[+-]?(nan|inf|infinity)", re.IGNORECASE)


def as_labels(
    values: ArrayLike, place: Callable[[int], str] = lambda index: f"label {index + 1}"
) -> Labels:
    """The values as 1-D int64 if all are whole numbers, however stored; else as stripped str.

    1, 1.0 and "1e0" are one label, also among words. A missing value is refused, and so is NaN or
    infinity among numbers; `place` turns its 0-based index into the start of the message.

    Examples
    --------
    >>> as_labels(["1", "2.0"]).tolist(), as_labels([1.0, "other"]).tolist()
    ([1, 2], ['1', 'other'])
    """
    words = Entries(np.ravel(values), place).words()
    texts = {word for word in set(words) if word and not NUMBER.fullmatch(word)}
    missing = {"", *texts} if all(map(_NOT_FINITE.fullmatch, texts)) else {""}
    if missing.intersection(words):
        at = next(at for at, word in enumerate(words) if word in missing)
        raise InputError(f"{place(at)} is {words[at] or 'missing'}; every sample needs a label")
    whole = all(isinstance(canonical(word), int) for word in set(words))
    return np.array(words, dtype=np.int64 if whole else str)


def label_entries(value: Any, where: str, first_class: int = 0) -> Entries:
    """A vector of labels in any orientation, or one-hot rows as the numbers of their columns."""
    if sparse.issparse(value) and value.shape[0] < value.shape[-1]:
        value = value.T  # a row for each sample, as the limit on sparse data expects
    labels = np.squeeze(dense(value, where))
    if labels.ndim > 1 and labels.size:
        labels = _hot_positions(labels, where) + first_class
    labels = np.ravel(labels)
    if labels.dtype.kind == "O":
        labels = np.array([_single(item, where, at) for at, item in enumerate(labels)], object)
    if labels.dtype.kind not in "biufUSTO" or not labels.size:
        raise InputError(f"{where} holds no real numbers or text, so it is not the labels")
    return Entries(labels, lambda at: f"{where}, label {at + 1} (counting from 1)")


def labels_in_table(
    read: Callable[[bool], Sheet], key: ColumnKey | None, samples: Sheet | None
) -> Entries:
    """The labels in a table of their own.

    `read` gives that table with a header or without. `samples` is the features' table.
    """
    table = read(True)
    names = table.names or ()
    column = table.label_column(key)
    if column is None:
        others = [at for at, name in enumerate(names) if not ID_NAME.fullmatch(name)]
        if len(others) != 1:
            raise table.unknown_label_column()
        column = others[0]
    if table.header_line and not isinstance(key, str) and _starts_with_a_label(table, column):
        return read(False).entries(column)
    if samples is not None:
        _check_same_order(samples, table)
    return table.entries(column)


def _starts_with_a_label(table: Sheet, column: int) -> bool:
    """Whether the first line is a label. If this errs, the count of labels is refused later."""
    names = table.names or ()
    if "" in names:  # pandas' index, beside which an unnamed column is headed 0
        return False
    recurs = fold(names[column]) in map(fold, table.entries(column).words())
    return recurs or bool(NUMBER.fullmatch(names[column]))


def _check_same_order(samples: Sheet, table: Sheet) -> None:
    names = samples.names or ()
    for ours, theirs in match_names(names, table.names or ()).items():
        is_id = ID_NAME.fullmatch(names[ours])
        if is_id and samples.entries(ours).words() != table.entries(theirs).words():
            raise InputError(
                f"{samples.origin} and {table.origin} differ in {samples.title(ours)}; put the "
                "labels in the order of the samples"
            )


def _hot_positions(matrix: Any, where: str) -> Any:
    if matrix.ndim == 2 and matrix.dtype.kind in "biuf" and np.isin(matrix, (0, 1)).all():
        # There are more samples than classes, whichever way round they are stored.
        rows = matrix if len(matrix) >= matrix.shape[1] else matrix.T
        if (rows.sum(axis=1) == 1).all():
            return rows.argmax(axis=1)
    shape = " x ".join(map(str, matrix.shape))
    raise InputError(
        f"{where} is {shape}, neither a vector of labels nor one-hot with a single 1 for "
        f"each sample; give each sample's class. If it has a label for each pixel, {FLATTEN_PIXELS}"
    )


def _single(item: Any, where: str, at: int) -> Any:
    """What an element of a MATLAB cell array holds, or any other Python object as it is."""
    if isinstance(item, dict | list | tuple | set | Unreadable) or np.size(item) > 1:
        raise InputError(f"{where}, label {at + 1} is not one number or one text")
    if isinstance(item, np.ndarray):
        return item.item() if item.size else None
    return item

"""One spelling for each label, whatever stored it."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hdarepro.arrays import Labels
from hdarepro.datasets.files.entries import NUMBER, Entries, canonical
from hdarepro.datasets.files.mat import Unreadable
from hdarepro.datasets.files.sheet import dense
from hdarepro.errors import InputError

__all__ = ["as_labels", "label_entries"]

_NOT_FINITE = re.compile(r"[+-]?(nan|inf|infinity)", re.IGNORECASE)


def as_labels(
    values: ArrayLike, place: Callable[[int], str] = lambda index: f"label {index + 1}"
) -> Labels:
    """The values as 1-D int64 if all are whole numbers, however stored; else as stripped str.

    1, 1.0 and "1e0" are one label, also among words. A missing value is refused, and so is NaN or
    infinity among numbers; `place` turns its 0-based index into the start of the message.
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
    labels = np.squeeze(dense(value, where))
    if labels.ndim > 1 and labels.size:
        labels = _hot_positions(labels, where) + first_class
    labels = np.ravel(labels)
    if labels.dtype.kind == "O":
        labels = np.array([_single(item, where, at) for at, item in enumerate(labels)], object)
    if labels.dtype.kind not in "biufUSTO" or not labels.size:
        raise InputError(f"{where} holds no real numbers or text, so it is not the labels")
    return Entries(labels, lambda at: f"{where}, label {at + 1} (counting from 1)")


def _hot_positions(matrix: Any, where: str) -> Any:
    if matrix.ndim == 2 and matrix.dtype.kind in "biuf" and np.isin(matrix, (0, 1)).all():
        # There are more samples than classes, whichever way round they are stored.
        rows = matrix if len(matrix) >= matrix.shape[1] else matrix.T
        if (rows.sum(axis=1) == 1).all():
            return rows.argmax(axis=1)
    shape = " x ".join(map(str, matrix.shape))
    raise InputError(
        f"{where} is {shape}, neither a vector of labels nor one-hot with a single 1 for "
        "each sample; give each sample's class"
    )


def _single(item: Any, where: str, at: int) -> Any:
    """What an element of a MATLAB cell array holds, or any other Python object as it is."""
    if isinstance(item, dict | list | tuple | set | Unreadable) or np.size(item) > 1:
        raise InputError(f"{where}, label {at + 1} is not one number or one text")
    if isinstance(item, np.ndarray):
        return item.item() if item.size else None
    return item

"""One spelling for each label, whatever stored it."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike

from hdarepro.arrays import Labels
from hdarepro.errors import InputError

__all__ = ["NUMBER", "as_labels"]

NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?", re.IGNORECASE | re.ASCII)
_NOT_FINITE = re.compile(r"[+-]?(nan|inf|infinity)", re.IGNORECASE)


def as_labels(
    values: ArrayLike, place: Callable[[int], str] = lambda index: f"label {index + 1}"
) -> Labels:
    """The values as 1-D int64 if all are whole numbers, however stored; else as stripped str.

    1, 1.0 and "1e0" are one label, also among words. An empty value is refused, and so is NaN or
    infinity among numbers; `place` turns its 0-based index into the start of the message.
    """
    array = np.ravel(values)
    if array.dtype.kind == "b":
        array = array.astype(np.int64)
    elif array.dtype.kind == "S":
        array = np.char.decode(array, "utf-8", "backslashreplace")
    spellings, first, codes = np.unique(array.astype(str), return_index=True, return_inverse=True)
    labels = [_canonical(text.strip()) for text in spellings.tolist()]

    words = {str(label) for label in labels if label and not NUMBER.fullmatch(str(label))}
    missing = {"", *words} if all(map(_NOT_FINITE.fullmatch, words)) else {""}
    gaps = [(int(at), label) for at, label in zip(first, labels, strict=True) if label in missing]
    if gaps:
        index, label = min(gaps)
        raise InputError(f"{place(index)} is {label or 'empty'}; every sample needs a label")

    whole = all(isinstance(label, int) for label in labels)
    return np.array(labels, dtype=np.int64 if whole else str)[codes]


def _canonical(text: str) -> int | str:
    if not NUMBER.fullmatch(text):
        return unicodedata.normalize("NFC", text)  # macOS may store an accent on its own
    number = Decimal(text)  # exact, where a float would merge labels above 2^53
    return int(number) if abs(number) < 2**63 and number == int(number) else text

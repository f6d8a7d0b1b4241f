"""One column's entries, as numbers or as words."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hdarepro.arrays import Floats, Ints
from hdarepro.datasets.files.numerals import (
    BOOLEANS,
    GAPS,
    GROUPED,
    NUMBER,
    Notation,
    measurements,
    parse_number,
    plain_numbers,
    with_point,
)
from hdarepro.errors import InputError

__all__ = [
    "BOOLEANS",
    "GAPS",
    "LARGEST",
    "NUMBER",
    "Entries",
    "Uncalculated",
    "canonical",
    "comparable",
]

LARGEST = 1e150  # sums of squares of larger values overflow


class Uncalculated(str):
    """A workbook's formula that was saved without its result."""


@dataclass(frozen=True, eq=False)
class Entries:
    """A column's values as they were stored, and where each one stands in its file."""

    values: NDArray[Any]
    place: Callable[[int], str]  # from a position in `values` to the start of a message
    notation: Notation = field(default_factory=Notation)
    is_declared: bool = False  # the format lists the column's values, so NA is one of them

    def take(self, rows: Ints) -> "Entries":
        """The entries at these ascending positions."""
        if len(rows) == len(self.values):
            return self
        values = self.values if self._are_numbers else self.values.astype(object, copy=False)
        return replace(self, values=values[rows], place=lambda at: self.place(int(rows[at])))

    def words(self) -> list[str]:
        """Each entry in one spelling: 1, 1.0 and True in memory are all "1", and None is ""."""
        texts, decimal = self._texts(), self.notation.decimal
        spelled = {text: str(canonical(with_point(text.strip(), decimal))) for text in set(texts)}
        return [spelled[text] for text in texts]

    def numbers(self) -> Floats:
        """The entries as numbers, with NaN for a missing one. Anything else is refused."""
        numbers = self.numbers_unless_words()
        if numbers is None:
            raise self._not_a_number()
        return numbers

    def numbers_unless_words(self) -> Floats | None:
        """As `numbers`, but None for a column that cannot be a measurement."""
        numbers = self.values.astype(float) if self._are_numbers else self._parsed()
        if numbers is not None and (huge := np.abs(numbers) > LARGEST).any():
            at = int(huge.argmax())
            size = "infinite" if np.isinf(numbers[at]) else f"{numbers[at]:g}, beyond ±{LARGEST:g}"
            raise InputError(
                f"{self.place(at)} is {size}; correct it, leave it empty if it marks a missing "
                "value, or list the column in `ignore`"
            )
        return numbers

    @property
    def _are_numbers(self) -> bool:
        return self.values.dtype.kind in "biuf"

    def _parsed(self) -> Floats | None:
        self._refuse_vectors()
        texts = self._texts()
        numbers = plain_numbers(texts, self.notation.decimal)
        if numbers is not None:
            return numbers
        distinct = set(texts)
        if all(parse_number(text, self.notation) is not None for text in distinct):
            parsed = {text: parse_number(text, self.notation) for text in distinct}
            return np.array([parsed[text] for text in texts], dtype=float)
        # Counting the different values too finds the few numbers among many "ND".
        counts = Counter(text.strip() for text in texts if text.strip().lower() not in GAPS)
        measured = measurements(counts)
        n_measured = sum(counts[text] for text in measured)
        if 2 * len(measured) >= len(counts) or 2 * n_measured >= counts.total():
            raise self._not_a_number()
        return None

    def _texts(self) -> list[str]:
        items = self.values.tolist()
        if self.values.dtype.kind in "UT":
            return items
        return [
            item if type(item) is str else self._text(item, at) for at, item in enumerate(items)
        ]

    def _text(self, value: Any, at: int) -> str:
        if isinstance(value, Uncalculated):
            raise InputError(
                f"{self.place(at)} is the formula {value[:40]!r}, saved without its result; "
                "recalculate and save the file in Excel or LibreOffice, or list the column in "
                "`ignore`"
            )
        if isinstance(value, bytes):
            return value.decode("utf-8", "backslashreplace")
        if isinstance(value, bool | np.bool_):
            return str(int(value))
        if pd.isna(value) is True:
            return ""
        # A stored number is spelled in the column's notation, so that it is read back unchanged.
        is_float = isinstance(value, float)
        return str(value).replace(".", self.notation.decimal) if is_float else str(value)

    def _refuse_vectors(self) -> None:
        if self.values.dtype.kind != "O":
            return
        for at, item in enumerate(self.values):
            is_vector = isinstance(item, list | tuple) or getattr(item, "ndim", 0) > 0
            if is_vector and not all(isinstance(part, str) for part in item):
                raise InputError(
                    f"{self.place(at)} holds a vector; give each of its numbers a column, as "
                    "pandas.DataFrame(column.tolist()) does, or list the column in `ignore`"
                )

    def _not_a_number(self) -> InputError:
        texts = enumerate(self._texts())
        at, text = next(item for item in texts if parse_number(item[1], self.notation) is None)
        advice = (
            "write one number without a unit, or nothing if it is missing; or list the column in "
            "`ignore`, or in `categorical` if it has categories"
        )
        if any(parse_number(text, notation) is not None for notation in GROUPED.values()):
            advice = (
                "set `decimal` to ',' or '.', and rewrite or list in `ignore` any column that has "
                "the other decimal mark"
            )
        return InputError(f"{self.place(at)} is {text.strip()[:40]!r}, not a number; {advice}")


def canonical(text: str) -> int | str:
    """A whole number however it is written, or else the text."""
    if not NUMBER.fullmatch(text):
        # macOS may store an accent on its own, and a no-break space looks like any other.
        return unicodedata.normalize("NFC", text).replace("\xa0", " ")
    number = Decimal(text)  # exact, where a float would merge labels above 2^53
    return int(number) if abs(number) < 2**63 and number == int(number) else text


def comparable(word: str) -> str:
    """A value as it is compared between a config and a file, where TRUE, true and 1 are one."""
    word = BOOLEANS.get(word.strip().lower(), str(canonical(word.strip())))
    return str(Decimal(word).normalize()) if NUMBER.fullmatch(word) else word

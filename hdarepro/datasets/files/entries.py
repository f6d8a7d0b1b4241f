"""One column's entries, as numbers or as words."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hdarepro.arrays import Floats, Ints
from hdarepro.errors import InputError

__all__ = [
    "BOOLEANS",
    "GAPS",
    "NUMBER",
    "Entries",
    "canonical",
    "comparable",
    "is_number",
    "is_word",
    "shown_decimal",
]

NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?", re.IGNORECASE | re.ASCII)
# How programs write a missing value, in lower case. Among words, `none` is usually meant.
GAPS = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"})
BOOLEANS = {"true": "1", "false": "0"}

_SPREADSHEET_ERRORS = "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"
_WORDS_AMONG_NUMBERS = dict.fromkeys([*GAPS, *_SPREADSHEET_ERRORS, "NA", "none"], "nan") | BOOLEANS
_TO_ASCII = str.maketrans("−－＋．，", "--+.,")  # Python reads full-width digits, but not these
_ACCOUNTANTS_MINUS = re.compile(r"\((\d.*)\)|(\d.*)-")
_OTHER_MARK = {".": ",", ",": "."}
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{other}'’\s]\d{{3}})+([{mark}]\d*)?")
    for mark, other in _OTHER_MARK.items()
}
# A number in any notation, also with a sign of currency or a unit: no category, if unreadable.
_MEASUREMENT = re.compile(
    r"[(<>~$€£¥+−-]*\s?\d+([.,'’\s]\d{3})*([.,]\d+[a-z]*)?(\s?[%$€£¥)-]|\s[^\W\d]+)?", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class Entries:
    values: NDArray[Any]
    place: Callable[[int], str]  # from a position in `values` to the start of a message
    decimal: str | None = None  # None where nothing shows it; a point is then assumed

    def take(self, rows: Ints) -> "Entries":
        """The entries at these ascending positions."""
        if len(rows) == len(self.values):
            return self
        values = self.values if self._are_numbers else self.values.astype(object)
        return replace(self, values=values[rows], place=lambda at: self.place(int(rows[at])))

    def words(self) -> list[str]:
        """Each entry in one spelling: 1, 1.0 and True in memory are all "1", and None is ""."""
        texts = self._texts()
        spelled = {text: str(canonical(self._with_point(text.strip()))) for text in set(texts)}
        return [spelled[text] for text in texts]

    def numbers(self) -> Floats:
        """The entries as numbers, with NaN for a missing one."""
        numbers = self.numbers_unless_words()
        if numbers is None:
            raise self._not_a_number()
        return numbers

    def numbers_unless_words(self) -> Floats | None:
        """As `numbers`, but None for a column that is mostly words."""
        if self._are_numbers:
            return self.values.astype(float)
        texts = self._texts()
        numbers = _all_at_once(texts, self.decimal)
        if numbers is not None:
            return numbers
        parsed = {text: _number(text, self.decimal) for text in set(texts)}
        if None not in parsed.values():
            return np.array([parsed[text] for text in texts], dtype=float)
        filled = [text.strip() for text in texts if text.strip().lower() not in GAPS]
        if 2 * sum(map(is_number, filled)) >= len(filled):
            raise self._not_a_number()
        return None

    @property
    def _are_numbers(self) -> bool:
        return self.values.dtype.kind in "biuf"

    def _texts(self) -> list[str]:
        return [item if isinstance(item, str) else _text(item) for item in self.values.tolist()]

    def _with_point(self, text: str) -> str:
        number = text.replace(self.decimal or ".", ".").translate(_TO_ASCII)
        return number if NUMBER.fullmatch(number) else text

    def _not_a_number(self) -> InputError:
        texts = enumerate(self._texts())
        at, text = next((at, text) for at, text in texts if _number(text, self.decimal) is None)
        advice = (
            "correct it, or list the column in `ignore`, or in `categorical` if it has categories"
        )
        if any(_number(text, mark) is not None for mark in _OTHER_MARK):
            advice = "set `decimal` to ',' or '.', whichever is the decimal mark of every column"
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


def is_number(text: str) -> bool:
    """Whether people would take the text for a number."""
    text = text.strip().translate(_TO_ASCII)
    return bool(NUMBER.fullmatch(text.replace(",", ".")) or _MEASUREMENT.fullmatch(text))


def is_word(text: str) -> bool:
    """Whether the text could not stand in a column of numbers, even as a gap."""
    return not is_number(text) and _number(text, None) is None


def shown_decimal(texts: Iterable[str]) -> str | None:
    """The decimal mark that these entries prove. 1,234 proves none; 0,234 and 1,23 do."""
    marked = {text.strip() for text in texts if "." in text or "," in text}
    for mark, other in _OTHER_MARK.items():
        if any(_number(text, mark) is not None and _number(text, other) is None for text in marked):
            return mark
    return None


def _text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    return "" if pd.isna(value) is True else str(value)


def _all_at_once(texts: list[str], decimal: str | None) -> Floats | None:
    """The quick way, for a column of plain numbers and the commonest gaps."""
    joined = "".join(texts)
    # Python would read 1_2 as 12; and beside a decimal comma, 1.234 means 1234.
    if "_" in joined or (decimal == "," and "." in joined):
        return None
    if decimal == ",":
        texts = [text.replace(",", ".") for text in texts]
    try:
        return np.array([_WORDS_AMONG_NUMBERS.get(text, text) for text in texts], dtype=float)
    except ValueError:
        return None


def _number(text: str, decimal: str | None) -> float | None:
    text = text.strip().lower().translate(_TO_ASCII)
    if negative := _ACCOUNTANTS_MINUS.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    mark = decimal or "."
    if _GROUPED[mark].fullmatch(text) and (decimal or "," not in text):
        text = re.sub(rf"[^\d{mark}+-]", "", text)
    numbers = _all_at_once([text], decimal)
    return None if numbers is None else float(numbers[0])

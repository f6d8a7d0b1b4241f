"""How numbers are written as text: decimal marks, gaps, and measurements with units."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hdarepro.arrays import Floats
from hdarepro.labels import GAPS

NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?", re.IGNORECASE | re.ASCII)
BOOLEANS = {"true": "1", "false": "0"}


class Notation(NamedTuple):
    """How one column writes its numbers."""

    decimal: str = "."
    thousands: str = ""  # the point or comma between thousands, where that is certain


# For each decimal mark, the notation in which the other mark separates thousands.
GROUPED = {".": Notation(".", ","), ",": Notation(",", ".")}

_SPREADSHEET_ERRORS = "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"
_WORDS_AMONG_NUMBERS = dict.fromkeys([*GAPS, *_SPREADSHEET_ERRORS, "NA", "none"], "nan") | BOOLEANS
_TO_ASCII = str.maketrans("−－＋．，", "--+.,")  # Python reads full-width digits, but not these
_ACCOUNTANTS_MINUS = re.compile(r"\((\d.*)\)|(\d.*)-")
_THOUSANDS = {
    notation: re.compile(
        rf"[+-]?[1-9]\d{{0,2}}([{notation.thousands}'’\s]\d{{3}})+([{notation.decimal}]\d*)?"
    )
    for notation in (Notation("."), Notation(","), *GROUPED.values())
}
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # readable with either mark
# A number in any notation, perhaps with a currency or one word after it: $1,200 or 3 kg.
_QUANTITY = re.compile(
    r"[(<>~$€£¥+−-]*\s?\d+([.,'’\s]\d{3})*([.,]\d+[a-z]*)?(\s?[%$€£¥)-]|\s[^\W\d]+)?", re.IGNORECASE
)
# Any other unit, as in 81kg or 5.3 mg/L. Ordinals and dates have none.
_WITH_UNIT = re.compile(
    r"[<>≤≥=~≈+−-]*\s?(?P<number>[.,]?\d+([.,]\d+)*)\s*(?!(st|nd|rd|th)\b)"
    r"(?P<unit>([^\W\d_]|[°℃℉%‰'\"′″]|/\D)(\D|\d(?!\d)){0,15})"
)
_NUMBERS_IN_TEXT = re.compile(
    r"""(?<![\w.,:/-])-?\d+[.,]\d++(?![._/]\w)      # a fraction on its own: pH 7.1, 5.3 ± 0.2
    | ^\w*[\[({]+\s*-?\d+[\s,;.\])].*(?<=[\])}])$   # [3, 0, 1]
    | ^-?\d+([\s,;|]+-?\d+)+$                       # 3 0 1
    | ^\d{1,3}\s?[/x×±]\s?\d{1,3}$                  # 120/80
    | ^-?\d+\ days?,?\ [+\d]                        # a duration, as pandas writes it
    """,
    re.VERBOSE | re.DOTALL,
)
_MANY_VALUES = 10


def plain_numbers(texts: list[str], decimal: str) -> Floats | None:
    """Convert a column at once, or give None unless it has only plain numbers and usual gaps."""
    if _misleads_float("".join(texts), decimal):
        return None
    if decimal == ",":
        texts = [text.replace(",", ".") for text in texts]
    try:
        return np.array([_WORDS_AMONG_NUMBERS.get(text, text) for text in texts], dtype=float)
    except ValueError:
        return None


def parse_number(text: str, notation: Notation) -> float | None:
    """The number that a text spells in this notation, NaN for a gap, or else None."""
    text = text.strip().lower().translate(_TO_ASCII)
    if negative := _ACCOUNTANTS_MINUS.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    if _THOUSANDS[notation].fullmatch(text):
        text = re.sub(rf"[^\d{notation.decimal}+-]", "", text)
    if _misleads_float(text, notation.decimal):
        return None
    try:
        return float(_WORDS_AMONG_NUMBERS.get(text, text).replace(notation.decimal, "."))
    except ValueError:
        return None


def with_point(text: str, decimal: str) -> str:
    """A number spelled with a decimal point. Any other text stays as it is."""
    number = text.replace(decimal, ".").translate(_TO_ASCII)
    return number if NUMBER.fullmatch(number) else text


def proved_decimal(values: Iterable[object]) -> str | None:
    """The decimal mark that a column's texts prove. 1,234 proves none; 0,234 and 1,23 do."""
    for text in values:
        if isinstance(text, str) and ("." in text or "," in text) and not _EITHER.fullmatch(text):
            marks = [mark for mark in GROUPED if parse_number(text, GROUPED[mark]) is not None]
            if len(marks) == 1:
                return marks[0]
    return None


def is_number(text: str) -> bool:
    """Whether people would take the text for a number."""
    text = text.strip().translate(_TO_ASCII)
    return bool(NUMBER.fullmatch(text.replace(",", ".")) or _QUANTITY.fullmatch(text))


def is_word(text: str) -> bool:
    """Whether the text could not stand in a column of numbers, even as a gap."""
    return not is_number(text) and parse_number(text, Notation()) is None


def measurements(texts: Counter[str]) -> set[str]:
    """Those of a column's different texts that could be measurements, readable or not."""
    found = set(filter(is_number, texts))
    # 2b and 4wd name categories, but one unit after most of the values makes them numbers.
    matches = [match for text in texts if (match := _WITH_UNIT.fullmatch(text))]
    units = Counter(unit for _, unit in {match.group("number", "unit") for match in matches})
    found |= {match[0] for match in matches if units[match["unit"]] > max(len(texts) / 2, 1)}
    # A few recurring values such as 1/2 or "Android 4.4" are categories too.
    if len(texts) >= min(_MANY_VALUES, max(texts.total(), 3)):
        found |= set(filter(_NUMBERS_IN_TEXT.search, texts))
    return found


def _misleads_float(text: str, decimal: str) -> bool:
    """Python would read 1_2 as 12, and any point as a decimal mark."""
    return "_" in text or (decimal == "," and "." in text)

"""What every reader returns: columns as they were stored, before any has a role."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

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
from hdarepro.datasets.files.spec import ColumnKey
from hdarepro.errors import InputError
from hdarepro.names import fold, listing, match_names

# Not `y` or `target`: these are as likely to be a feature, or a label in a headerless file.
LABEL_NAMES = ("label", "labels", "class")
# Joined tables repeat their rows' numbers, so only the other ids tell which rows belong together.
ROW_NAME = re.compile(
    r"(?i:|idx|index|row|row[ _.]?(id|names?|number)|nr\.?|no\.|#|unnamed: \d+(\.\d+)?|level_0)"
)
ID_ENDING = re.compile(r"(?<=\w\w)[ _.-]?(id|no|nr|nbr|num|number|#)$")
ID_NAME = re.compile(
    rf"{ROW_NAME.pattern}|(?i:id|(.*[ _.-])id|id[ _.-].*|(sample|user|record)id"
    rf"|pid|(subj|subject|patient|participant|speaker)({ID_ENDING.pattern})?)|.*[a-z]I[Dd]"
)
# Tables that differ in no more columns are meant to have the same features. Beyond that, as with
# f1 to f40 beside f1 to f64, they have different features that were numbered alike.
FEW_COLUMNS = 3

_LABEL_VARIABLE = re.compile(
    r"""(.*[_.])?y([_.].*|\d*|[stlu]|t[aer]|src|tar|tgt|source|target|train|test)
    | .*(label|gnd|class).*""",
    re.IGNORECASE | re.VERBOSE,
)

LARGEST = 1e150  # sums of squares of larger values overflow

MAX_DENSE_ENTRIES = 500_000_000
MAX_DENSE_COLUMNS = 200_000


def names_labels(variable: str) -> bool:
    """Whether a variable's name says that it holds labels, as Yt, y_test and gnd2 do."""
    return bool(_LABEL_VARIABLE.fullmatch(variable))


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


@dataclass(frozen=True, eq=False)
class Sheet:
    """A file's columns and their names. Positions count from 0 here, and from 1 for users."""

    origin: str  # the file or domain, for messages
    columns: Sequence[NDArray[Any]] | NDArray[Any]  # of numbers, text or Python objects
    names: Sequence[str] | None = None
    labels: Entries | None = None  # where they lie outside the columns
    default_label: int | None = None  # the labels' column, where no name shows it
    vectors: dict[str, Entries] = field(default_factory=dict)  # further variables, for `where`
    categorical: frozenset[int] = frozenset()  # the columns that the format declares so
    lines: Sequence[int] | None = None  # text: each row's line
    header_line: int | None = None
    is_text: bool = False  # the format stores numbers as text too
    notations: Sequence[Notation] | None = None  # text: how each column writes numbers
    first_index: int | None = None  # LIBSVM
    trials: Sequence[Mapping[str, Ints]] = ()  # that the file holds: row numbers, by role

    def __len__(self) -> int:
        return len(self.columns[0])

    @property
    def width(self) -> int:
        return len(self.columns)

    def entries(self, column: int) -> Entries:
        notation = self.notations[column] if self.notations else Notation()
        place = partial(self.place, column=column)
        return Entries(self.columns[column], place, notation, column in self.categorical)

    def has(self, name: str) -> bool:
        """Whether a column has this name, in any case."""
        return bool(self._named(name))

    def find(self, column: ColumnKey, key: str = "") -> int:
        """Where the column with this name or number is. `key` is the config key that asks."""
        asked = f" for `{key}`" if key else ""
        if isinstance(column, int):
            found = [column - 1] if column <= self.width else []
        else:
            found = self._named(column)
        if not found:
            raise InputError(f"{self.origin} has no column {column!r}{asked}; {self.describe()}")
        return self._only(found, column)

    def label_column(self, key: ColumnKey | None) -> int | None:
        """The column that `label` names or, without that key, the one with a usual name."""
        if key is not None:
            return self.find(key, "label")
        folded = set(map(fold, self.names or ()))
        usual = [name for name in LABEL_NAMES if name in folded]
        if len(usual) > 1:
            raise self.unknown_label_column()
        if not usual:
            return self.default_label
        found = [at for at, name in enumerate(self.names or ()) if fold(name) == usual[0]]
        return self._only(found, usual[0])

    def unknown_label_column(self) -> InputError:
        return InputError(
            f"{self.origin}: set `label` to the column of labels, or `label_file` if they are in "
            f"another file; {self.describe()}"
        )

    def describe(self) -> str:
        """The end of a message about a missing column: what there is, and what to set."""
        if self.names is None:
            return f"its columns are numbered 1 to {self.width}"
        if self.header_line is None:
            return f"its columns are {listing(self.names)}"
        return (
            f"line {self.header_line} names {self.width}: {listing(self.names)} (if these are not "
            "its columns, set `separator`, or `header` to the right line's number or to false)"
        )

    def place(self, row: int, column: int) -> str:
        """The start of a message about one entry."""
        position = f"sample {row + 1}" if self.lines is None else f"line {self.lines[row]}"
        return f"{self.origin}, {position}, {self.title(column)}"

    def title(self, column: int) -> str:
        """A column's number and name, for messages."""
        name = f" ({self.names[column][:40]!r})" if self.names and self.names[column] else ""
        return f"column {column + 1}{name}"

    def _only(self, found: list[int], name: ColumnKey) -> int:
        if len(found) > 1:
            raise InputError(
                f"{self.origin}: columns {found[0] + 1} and {found[1] + 1} are both named "
                f"{name!r}; rename one, or give its number"
            )
        return found[0]

    def _named(self, name: str) -> list[int]:
        if self.names is None:  # a quoted number, as the keys of `where` all are
            is_position = name.isdecimal() and len(name) < 10 and 1 <= int(name) <= self.width
            return [int(name) - 1] if is_position else []
        exact = [at for at, other in enumerate(self.names) if other == name]
        found = exact or [at for at, other in enumerate(self.names) if fold(other) == fold(name)]
        return found or list(match_names([name], self.names).values())


def check_size(rows: int, columns: int, where: str) -> None:
    """Refuse a sparse matrix that is too large to make dense."""
    if rows * columns > MAX_DENSE_ENTRIES or columns > MAX_DENSE_COLUMNS:
        raise InputError(
            f"{where} is {rows:,} x {columns:,}, above the limit of {MAX_DENSE_ENTRIES:,} entries "
            f"({MAX_DENSE_ENTRIES * 8 / 1e9:g} GB) or {MAX_DENSE_COLUMNS:,} columns for sparse "
            "data, which is made dense; select or project its features first, as with "
            "scikit-learn's TruncatedSVD"
        )


def dense(matrix: Any, where: str) -> Any:
    """A sparse matrix as an array, unless it is too large. Anything else stays as it is."""
    if not sparse.issparse(matrix):
        return matrix
    check_size(matrix.shape[0], matrix.shape[-1] if matrix.ndim > 1 else 1, where)
    return matrix.toarray()

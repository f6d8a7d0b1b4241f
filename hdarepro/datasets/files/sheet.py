"""What every reader returns: columns as they were stored, before any has a role."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from numpy.typing import NDArray
from scipy import sparse

from hdarepro.datasets.files.entries import Entries
from hdarepro.datasets.files.names import LABEL_NAMES
from hdarepro.datasets.files.numerals import Notation
from hdarepro.datasets.files.spec import ColumnKey
from hdarepro.errors import InputError
from hdarepro.names import fold, listing, match_names

__all__ = ["Sheet", "check_size", "dense"]

MAX_DENSE_ENTRIES = 500_000_000
MAX_DENSE_COLUMNS = 200_000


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

"""Delimited text as a header and numbered rows of cells."""

import csv
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from hdarepro.datasets.files.labels import NUMBER
from hdarepro.datasets.files.opening import read_lines
from hdarepro.datasets.files.spec import Column, TextOptions
from hdarepro.errors import InputError

__all__ = ["Table", "fold", "read_columns", "used_width"]

_DEFAULTS = TextOptions()


def read_columns(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    options: TextOptions = _DEFAULTS,
) -> pd.DataFrame:
    """The asked-for columns as stripped strings, indexed by 1-based line number in the file.

    Names match ignoring case and outer spaces. An optional column that the file lacks is left
    out. With `header: false`, the file's columns are the required ones, then the optional ones.
    """
    table = Table(path, options)
    wanted = [*required, *optional]
    if options.header is False:
        if not len(required) <= (width := used_width(table.names)) <= len(wanted):
            raise InputError(
                f"{table.place(table.top)} has {width} cells, but with `header: false` the "
                f"columns are: {', '.join(wanted)}"
            )
        table.names[:width] = wanted[:width]
    present = [name for name in wanted if name in required or table.has(name)]
    columns = [table.find(name) for name in present]

    rows = {}
    for line, cells in table.rows():
        for column in columns[: len(required)]:
            if not cells[column].strip():
                raise InputError(f"{table.place(line, column)} is empty")
        rows[line] = [table.text(cells[column]) for column in columns]
    return pd.DataFrame(list(rows.values()), index=pd.Index(rows, name="line"), columns=present)


class Table:
    """A text file's column `names` and its rows. Columns count from 0 here, from 1 for users.

    Without a header, a column's name is its number. One that is blank on the `top` line (the
    header, or else the first row) has the name "".
    """

    def __init__(self, path: Path, options: TextOptions) -> None:
        self.path, self.options = path, options
        self._lines = read_lines(path, options.encoding)
        self._skip = max(int(options.header or 0) - 1, 0)
        self.separator = options.separator or self._find_separator()

        records = self._records(self.separator)
        self.top, cells = next(records, (0, []))
        self.names = [cell.strip() for cell in cells]
        self.first_row = cells
        if options.header is False:
            self.names = [name and str(number) for number, name in enumerate(self.names, 1)]
        else:
            _, self.first_row = next(records, (0, []))
        if not self.first_row:
            below = "" if options.header is False else " below a `header` line"
            raise InputError(f"{path} has no rows of data{below}")

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row of data that is not blank: its line number, and a cell for every column."""
        named, width = used_width(self.names), len(self.names)
        for line, cells in self._records(self.separator):
            if line == self.top and self.options.header is not False:
                continue
            if len(cells) < named or used_width(cells) > width:
                raise InputError(
                    f"{self.place(line)} has {used_width(cells)} cells, but line {self.top} has "
                    f"{named}; complete or remove the line, or set `separator` or `header`"
                )
            yield line, cells + [""] * (width - len(cells))

    def has(self, name: str) -> bool:
        return fold(name) in map(fold, self.names)

    def find(self, column: Column, key: str = "") -> int:
        """Where the column with this name or number is. `key` is the config key that asks."""
        asked = f" for `{key}`" if key else ""
        if isinstance(column, int):
            found = [column - 1] if column <= len(self.names) else []
        else:
            found = [at for at, name in enumerate(self.names) if fold(name) == fold(column)]
        if not found:
            raise InputError(f"{self.path} has no column {column!r}{asked}; {self.describe()}")
        if len(found) > 1:
            raise InputError(
                f"{self.path}: columns {found[0] + 1} and {found[1] + 1} are both named "
                f"{column!r}; rename one{asked and ', or give a number' + asked}"
            )
        return found[0]

    def describe(self) -> str:
        """The end of a message about a missing column: what there is, and what to set."""
        width = used_width(self.names)
        if self.options.header is False:
            return f"with `header: false` its columns are numbered 1 to {width} (see `separator`)"
        shown = self.names[:width]
        if width > 10:
            shown = [*shown[:6], "...", *shown[-3:]]
        listing = ", ".join(repr(name[:40]) for name in shown)
        return (
            f"line {self.top} names {width}: {listing} (if these are not its columns, set "
            "`separator`, or `header` to the right line's number or to false)"
        )

    def place(self, line: int, column: int | None = None) -> str:
        where = f"{self.path}, line {line}"
        return where if column is None else f"{where}, {self.title(column)}"

    def title(self, column: int) -> str:
        named = self.names[column] and self.options.header is not False
        return f"column {column + 1}" + (f" ({self.names[column]!r})" if named else "")

    def text(self, cell: str) -> str:
        """The cell stripped and, if it is a number, with a point as its decimal mark."""
        number = cell.strip().replace(self.options.decimal, ".")
        return number if NUMBER.fullmatch(number) else cell.strip()

    def _find_separator(self) -> str:
        # The comma comes last because it is also a decimal mark.
        for separator in "\t;":
            _, cells = next(self._records(separator, strict=False), (0, []))
            if used_width(cells) > 1:
                return separator
        return ","

    def _records(self, separator: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
        lines = self._lines[self._skip :]
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
        line = self._skip + 1
        try:
            for cells in reader:
                if any(cell.strip() for cell in cells):
                    yield line, cells
                line = self._skip + reader.line_num + 1
        except csv.Error as error:
            if strict:
                raise InputError(
                    f"{self.place(line)} cannot be split into cells ({error}); mend its quotes, "
                    "or set `separator`"
                ) from None


def fold(name: str) -> str:
    """A column's name as it is compared."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def used_width(cells: Sequence[str]) -> int:
    """The number of cells, not counting blank ones at the end."""
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)

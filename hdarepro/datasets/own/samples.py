"""One of a user's domains, once its rows and labels are known, and before its features are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hdarepro.arrays import Ints
from hdarepro.datasets.files.sheet import Entries, Sheet
from hdarepro.datasets.files.spec import ColumnKey, DataFile
from hdarepro.datasets.own.classes import Classes


@dataclass(frozen=True, eq=False)
class Samples:
    """A sheet, the rows of it that make a domain, and their classes."""

    origin: str  # the file or the domain's name, for messages
    spec: DataFile
    sheet: Sheet
    rows: Ints  # positions in the sheet
    classes: Classes
    files: dict[str, str]
    label_column: int | None
    label_name: str | None  # of the labels' column or variable
    listed: dict[str, set[int]]  # the columns of `ignore`, `keep`, `categorical`, `group`, `where`
    flagged: dict[ColumnKey, int]  # the column of each name or number that was given for all
    group_vector: str | None  # the variable that `group` names
    is_target: bool  # of `predict`, whose labels may be missing

    @property
    def header(self) -> Sequence[str]:
        """The names of all its columns, if they have any."""
        return self.sheet.names or ()

    @property
    def columns(self) -> list[int]:
        """All its columns but that of the labels."""
        return [at for at in range(self.sheet.width) if at != self.label_column]

    @property
    def spellings(self) -> dict[str, Any]:
        return self.classes.spellings

    def entries(self, column: int) -> Entries:
        return self.sheet.entries(column).take(self.rows)

    def name(self, column: int) -> str:
        """A column's name or, without one, its number."""
        return (self.header[column] or "index") if self.header else self.sheet.title(column)

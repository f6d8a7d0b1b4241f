"""How a domain's columns became its features, so that new rows can follow."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hdarepro.arrays import Floats
from hdarepro.datasets.domain import Categories
from hdarepro.datasets.files.entries import GAPS, Entries
from hdarepro.datasets.files.names import listing, match_names
from hdarepro.datasets.files.sheet import Sheet
from hdarepro.datasets.own.memory import sheet_of_rows
from hdarepro.errors import InputError

__all__ = ["FeatureCoding", "category_codes"]

UNKNOWN_CATEGORY = -1


@dataclass(frozen=True)
class FeatureCoding:
    names: tuple[str, ...] | None  # of the features, in X's order
    categories: Categories
    positions: tuple[int, ...]  # each feature's place among the user's columns, less the label's
    width: int  # the number of those columns

    def code(self, rows: Any) -> Floats:
        """Raw rows as features: a DataFrame's columns by name, an array's in the user's order."""
        sheet = sheet_of_rows("the new rows", rows)
        X = np.empty((len(sheet), len(self.positions)))
        for feature, column in enumerate(self._columns_in(sheet)):
            entries = sheet.entries(column)
            if feature in self.categories:
                X[:, feature] = category_codes(entries, self.categories[feature])
            else:
                X[:, feature] = entries.numbers()
            if np.isinf(X[:, feature]).any():
                raise InputError(
                    f"{entries.place(int(np.isinf(X[:, feature]).argmax()))} is infinite"
                )
        return X

    def _columns_in(self, sheet: Sheet) -> list[int]:
        if self.names and sheet.names:
            matches = match_names(self.names, sheet.names)
            lacking = [name for at, name in enumerate(self.names) if at not in matches]
            if not lacking:
                return [matches[at] for at in range(len(self.names))]
            has_own_names = list(sheet.names) != [str(at) for at in range(sheet.width)]
            if has_own_names:
                raise InputError(
                    f"the new rows lack the columns {listing(lacking)}; {sheet.describe()}"
                )
        if sheet.width == self.width:
            return list(self.positions)
        if sheet.width == len(self.positions):  # the skipped columns are left out
            return list(np.argsort(np.argsort(self.positions)))
        raise InputError(
            f"the new rows have {sheet.width} columns, but the model takes {len(self.positions)}"
        )


def category_codes(entries: Entries, categories: tuple[str, ...]) -> Floats:
    """Each entry's position in `categories`, or NaN where it is missing."""
    codes = {category: code for code, category in enumerate(categories)}
    words = entries.words()
    return np.array(
        [np.nan if word.lower() in GAPS else codes.get(word, UNKNOWN_CATEGORY) for word in words],
        dtype=float,
    )

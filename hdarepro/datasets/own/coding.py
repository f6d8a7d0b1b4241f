"""How a domain's columns became its features, so that new rows can follow."""

import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hdarepro.arrays import Floats
from hdarepro.datasets.domain import Categories
from hdarepro.datasets.files.entries import Entries
from hdarepro.datasets.files.sheet import Sheet
from hdarepro.datasets.own.classes import plain
from hdarepro.datasets.own.memory import sheet_of_rows
from hdarepro.errors import InputError
from hdarepro.labels import looks_missing
from hdarepro.names import listing, match_names

UNKNOWN_CATEGORY = -1


@dataclass(frozen=True)
class FeatureCoding:
    """Which of a user's columns are features, in which order, and with which categories."""

    names: tuple[str, ...] | None  # of the features, in X's order
    categories: Categories
    positions: tuple[int, ...]  # each feature's place among the user's columns, less the label's
    width: int  # the number of those columns
    unread: frozenset[int] = frozenset()  # the features that new rows need not have

    def needing_only(self, features: Collection[int]) -> "FeatureCoding":
        """A coding that reads only these features of new rows, and leaves the others missing."""
        return replace(self, unread=frozenset(range(len(self.positions))) - set(features))

    def code(self, rows: Any) -> Floats:
        """Turn raw rows into features: a DataFrame's columns by name, an array's by position.

        A category that the fitted rows lacked gives a warning.
        """
        sheet = sheet_of_rows("the new rows", rows)
        X = np.full((len(sheet), len(self.positions)), np.nan)
        for feature, column in self._columns_in(sheet).items():
            entries = sheet.entries(column)
            if feature in self.categories:
                X[:, feature] = category_codes(entries, self.categories[feature])
                _warn_of_unseen(sheet, column, X[:, feature], self.categories[feature])
            else:
                X[:, feature] = entries.numbers()
        return X

    def _columns_in(self, sheet: Sheet) -> dict[int, int]:
        """The sheet's column of each feature that is read."""
        needed = [at for at in range(len(self.positions)) if at not in self.unread]
        if self.names and sheet.names:
            matches = match_names(self.names, sheet.names)
            lacking = [self.names[at] for at in needed if at not in matches]
            if not lacking:
                return {at: matches[at] for at in needed}
            has_own_names = list(sheet.names) != [str(at) for at in range(sheet.width)]
            if has_own_names:
                raise InputError(
                    f"the new rows lack the columns {listing(lacking)}; {sheet.describe()}"
                )
        if sheet.width == self.width:
            return {at: self.positions[at] for at in needed}
        # Rows without the skipped columns have the others in the user's order.
        for present in (range(len(self.positions)), needed):
            if sheet.width == len(present):
                in_order = sorted(present, key=lambda at: self.positions[at])
                return {at: column for column, at in enumerate(in_order) if at not in self.unread}
        raise InputError(
            f"the new rows have {sheet.width} columns, but the model takes {len(needed)}"
        )


def _warn_of_unseen(sheet: Sheet, column: int, codes: Floats, known: tuple[str, ...]) -> None:
    rows = np.flatnonzero(codes == UNKNOWN_CATEGORY)
    if len(rows):
        unseen = sorted(set(sheet.entries(column).take(rows).words()))
        warnings.warn(
            f"{len(rows):,} of the new rows have a category in {sheet.title(column)} that the "
            f"model has not seen ({listing(unseen, 4)}), and count as having none; it knows "
            f"{listing(known)}",
            stacklevel=4,
        )


def categories_of(entries: Entries) -> tuple[str, ...]:
    """A column's categories. Unless the format declares them, NA is a gap, and Yes is yes."""
    words = sorted(set(entries.words()) - {""})
    if entries.is_declared:
        return tuple(words)
    return merged_categories([[word] for word in words if not looks_missing(word)])


def merged_categories(lists: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """The categories of all the lists, each in one spelling, unless a list itself has two."""
    words = sorted({word for each in lists for word in each})
    if any(len(set(map(plain, each))) < len(each) for each in lists):
        return tuple(words)
    return tuple(sorted({plain(word): word for word in reversed(words)}.values()))


def places_among(words: Iterable[str], categories: tuple[str, ...]) -> list[float]:
    """Each word's position among the categories, or NaN where it is a gap."""
    exact = {category: code for code, category in enumerate(categories)}
    loose = {plain(category): code for category, code in exact.items()}
    return [
        exact.get(word, np.nan if looks_missing(word) else loose.get(plain(word), UNKNOWN_CATEGORY))
        for word in words
    ]


def category_codes(entries: Entries, categories: tuple[str, ...]) -> Floats:
    distinct, codes = np.unique(np.array(entries.words(), dtype=object), return_inverse=True)
    return np.array(places_among(distinct, categories), dtype=float)[codes]

"""Turn a sheet's columns into features: numbers or categories.

A column is skipped only if it cannot be a measurement, and a note then names it.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hdarepro.arrays import Floats, Ints
from hdarepro.datasets.files.entries import GAPS, LARGEST
from hdarepro.datasets.files.names import ID_NAME
from hdarepro.datasets.files.sheet import Sheet
from hdarepro.datasets.files.spec import DataFile
from hdarepro.datasets.own.coding import FeatureCoding, category_codes
from hdarepro.datasets.own.ids import (
    counters,
    doubt_of_named_id,
    id_table,
    names_the_rows,
    numbers_the_rows,
)
from hdarepro.errors import InputError
from hdarepro.names import match_names

__all__ = ["Features", "read_features"]

MAX_CATEGORIES = 1000
_ENCODE = "turn text or images into features first, as docs/encoders.md shows"

CategoriesByColumn = dict[int, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class Features:
    """A domain's matrix, how its columns were coded, and the ids that were set aside."""

    X: Floats
    coding: FeatureCoding
    ids: pd.DataFrame
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class _Roles:
    """What the keys, the names and another domain say of the columns, before any is read."""

    left_out: set[int]
    kept: set[int]  # features, however much they look like ids
    categorical: set[int]
    named_ids: set[int]


def read_features(
    sheet: Sheet,
    spec: DataFile | None,
    rows: Ints,
    label: int | None,
    unwanted: Collection[int] = (),
    like: Features | None = None,
) -> Features:
    """The features of these rows. `spec` is None for data in memory, which has no keys.

    The `unwanted` columns are left out unless a key keeps them. A column that `like` has too gets
    the same role.
    """
    roles = _roles(sheet, spec, unwanted, like)
    columns = [at for at in range(sheet.width) if at != label and at not in roles.left_out]
    suspects = sorted(roles.named_ids.intersection(columns) - roles.kept)
    doubts = {at: sign for at in suspects if (sign := doubt_of_named_id(sheet, at, rows))}
    ids = set(suspects) - set(doubts)
    columns = [at for at in columns if at not in ids]

    X, categories = _values(sheet, columns, rows, roles.categorical)
    filled = ~np.isnan(X).all(axis=1)  # an empty row has no id either
    counting = set(counters(X if filled.all() else X[filled]))
    for feature, at in enumerate(columns):
        if at in roles.kept:
            continue
        if at in categories:
            if names_the_rows(X[:, feature]):
                ids.add(at)
        elif feature in counting:
            if spec and numbers_the_rows(X[filled, feature], rows[filled]):
                ids.add(at)
            else:
                doubts[at] = "it counts the samples"
    warnings = _refuse_or_warn(sheet, doubts, has_keys=spec is not None)

    used = [feature for feature, at in enumerate(columns) if at not in ids]
    X = np.ascontiguousarray(X if len(used) == len(columns) else X[:, used])
    if not used and ids & set(categories):
        raise InputError(
            f"{sheet.origin}: {_titles(sheet, ids & set(categories))} has a different text in "
            f"nearly every row, and no other column is a feature; {_ENCODE}"
        )
    coding = _coding(sheet, [columns[feature] for feature in used], categories, label)
    prose = {at for at in ids if _is_prose(categories.get(at, ()))}
    notes: tuple[str, ...] = ()
    if ids - prose:
        notes = (f"{sheet.origin}: skipped {_titles(sheet, ids - prose)} as an id or an index",)
    if prose:
        notes += (
            f"{sheet.origin}: skipped the text in {_titles(sheet, prose)}; to use it, {_ENCODE}",
        )
    ignored_ids = {at for at in roles.named_ids & roles.left_out if (sheet.names or ())[at]}
    table = id_table(sheet, sorted(ids | ignored_ids), rows)
    return Features(X, coding, table, notes, warnings)


def _titles(sheet: Sheet, columns: Collection[int]) -> str:
    return ", ".join(map(sheet.title, sorted(columns)))


def _is_prose(texts: Collection[str]) -> bool:
    """Whether the texts average more than four words."""
    return sum(len(text.split()) for text in texts) > 4 * len(texts)


def _roles(
    sheet: Sheet, spec: DataFile | None, unwanted: Collection[int], like: Features | None
) -> _Roles:
    ignored, kept, categorical = (
        {sheet.find(column, key) for column in getattr(spec, key, ())}
        for key in ("ignore", "keep", "categorical")
    )
    names = sheet.names or ()
    named_ids = {at for at, name in enumerate(names) if not name or ID_NAME.fullmatch(name)}
    if like:
        named_ids |= set(match_names(list(like.ids.columns), names).values())
        matches = match_names(like.coding.names or (), names)
        kept |= set(matches.values())
        if len(matches) == len(like.coding.positions):
            categorical |= {matches[feature] for feature in like.coding.categories}
    kept |= categorical
    left_out = {*ignored, *(set(unwanted) - kept), *_blank_columns(sheet)}
    return _Roles(left_out, kept, categorical | sheet.categorical, named_ids)


def _refuse_or_warn(sheet: Sheet, doubts: dict[int, str], has_keys: bool) -> tuple[str, ...]:
    """A key can settle a doubt about a file's column. In memory, the column is taken as given."""
    lines = {
        at: f"{sheet.origin}: {sheet.title(at)} looks like an id or an index ({sign})"
        for at, sign in doubts.items()
    }
    if lines and has_keys:
        at = min(lines)
        raise InputError(
            f"{lines[at]}; add {at + 1} to the list `ignore`, or to `keep` if it is a feature"
        )
    return tuple(f"{line}, but is used as a feature" for line in lines.values())


def _blank_columns(sheet: Sheet) -> list[int]:
    """The columns without a name or an entry, which spreadsheets leave around a table."""
    if sheet.names is None and sheet.notations is None:  # an array has no margins
        return []
    unnamed = [at for at in range(sheet.width) if not (sheet.names and sheet.names[at])]
    return [at for at in unnamed if not any(str(entry).strip() for entry in sheet.columns[at])]


def _values(
    sheet: Sheet, columns: list[int], rows: Ints, categorical: Collection[int]
) -> tuple[Floats, CategoriesByColumn]:
    """These columns as numbers, in which a category is its position among its column's."""
    categories: CategoriesByColumn = {}
    is_matrix = isinstance(sheet.columns, np.ndarray) and sheet.columns.dtype.kind in "biuf"
    if is_matrix and not categorical:
        X = np.transpose(sheet.columns)[np.ix_(rows, np.array(columns, dtype=int))]
        X = X.astype(float, copy=False)
        if not ((X > LARGEST) | (X < -LARGEST)).any():  # or the loop below says where
            return X, categories
    X = np.empty((len(rows), len(columns)))
    for feature, at in enumerate(columns):
        entries = sheet.entries(at).take(rows)
        numbers = None if at in categorical else entries.numbers_unless_words()
        if numbers is None:
            found = sorted(word for word in set(entries.words()) if word.lower() not in GAPS)
            numbers = category_codes(entries, tuple(found))
            if found:
                categories[at] = tuple(found)
        X[:, feature] = numbers
    return X, categories


def _coding(
    sheet: Sheet, columns: list[int], categories: CategoriesByColumn, label: int | None
) -> FeatureCoding:
    """Where these features stand among the user's columns, once they are known to be usable."""
    if not columns:
        raise InputError(f"{sheet.origin} has no column of features left; {sheet.describe()}")
    seen: dict[str, int] = {}
    for at in columns:
        where = f"{sheet.origin}: {sheet.title(at)}"
        if sheet.names and sheet.names[at] and seen.setdefault(sheet.names[at], at) != at:
            raise InputError(
                f"{where} has the name of column {seen[sheet.names[at]] + 1}; rename it, or add "
                f"{at + 1} to the list `ignore`"
            )
        if len(categories.get(at, ())) > MAX_CATEGORIES:
            advice = _ENCODE if _is_prose(categories[at]) else "merge some"
            raise InputError(
                f"{where} has {len(categories[at]):,} categories, above the limit of "
                f"{MAX_CATEGORIES:,}; {advice}, or add {at + 1} to the list `ignore`"
            )
    places = {at: place for place, at in enumerate(at for at in range(sheet.width) if at != label)}
    return FeatureCoding(
        names=None if sheet.names is None else tuple(sheet.names[at] for at in columns),
        categories={
            feature: categories[at] for feature, at in enumerate(columns) if at in categories
        },
        positions=tuple(places[at] for at in columns),
        width=len(places),
    )

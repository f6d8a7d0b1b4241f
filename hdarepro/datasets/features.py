"""Which of a sheet's columns are features, which are ids, and which hold categories."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hdarepro.arrays import Floats, Ints
from hdarepro.datasets.coding import FeatureCoding, category_codes
from hdarepro.datasets.files.entries import GAPS, NUMBER, canonical
from hdarepro.datasets.files.names import ID_NAME, match_names
from hdarepro.datasets.files.sheet import Sheet
from hdarepro.datasets.files.spec import DataFile
from hdarepro.errors import InputError

__all__ = ["Features", "read_features"]

MAX_CATEGORIES = 1000
_ENOUGH_ROWS = 10  # to tell a pattern from chance

CategoriesByColumn = dict[int, tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class Features:
    X: Floats
    coding: FeatureCoding
    ids: pd.DataFrame
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def read_features(
    sheet: Sheet,
    spec: DataFile | None,
    rows: Ints,
    label: int | None,
    selectors: Collection[int] = (),
    like: Features | None = None,
) -> Features:
    """The features of these rows. `spec` is None for data in memory, which has no keys.

    `selectors` are the columns of `where`. A column that `like` has too gets the same role.
    """
    ignored, kept, declared = (
        {sheet.find(column, key) for column in getattr(spec, key, ())}
        for key in ("ignore", "keep", "categorical")
    )
    named_ids = {at for at, name in enumerate(sheet.names or ()) if ID_NAME.fullmatch(name)}
    if like and sheet.names:
        matches = match_names(like.coding.names or (), sheet.names)
        kept |= set(matches.values())
        declared |= {at for feature, at in matches.items() if feature in like.coding.categories}
        named_ids |= set(match_names(list(like.ids.columns), sheet.names).values())
    kept |= declared
    left_out = {label, *ignored, *(set(selectors) - kept), *_blank_columns(sheet)}
    columns = [at for at in range(sheet.width) if at not in left_out]

    ids = [at for at in columns if at not in kept and _is_index(sheet, at, rows, named_ids)]
    columns = [at for at in columns if at not in ids]
    X, categories = _values(sheet, columns, rows, declared | sheet.categorical)
    ids += [at for at in categories if at not in kept and _names_rows(X[:, columns.index(at)])]
    warnings = []
    for feature in _counters(X):
        if (at := columns[feature]) in kept or at in categories:
            continue
        if spec is None:
            warnings.append(
                f"{sheet.origin}: {sheet.title(at)} counts the samples, and is used as a feature; "
                "remove it if it is an id"
            )
        elif _numbers_rows(X[:, feature], rows):
            ids.append(at)
        else:
            raise _doubtful_id(sheet, at, "it counts the samples")

    used = [feature for feature, at in enumerate(columns) if at not in ids]
    X = np.ascontiguousarray(X if len(used) == len(columns) else X[:, used])
    coding = _coding(sheet, [columns[feature] for feature in used], categories, label)
    skipped = ", ".join(map(sheet.title, sorted(ids)))
    note = f"{sheet.origin}: skipped {skipped} as an id or an index; list a feature in `keep`"
    if spec is None:
        note = f"{sheet.origin}: skipped {skipped} as an id or an index"
    id_table = _id_table(sheet, sorted({*ids, *(named_ids & ignored)}), rows)
    return Features(X, coding, id_table, (note,) if ids else (), tuple(warnings))


def _blank_columns(sheet: Sheet) -> list[int]:
    """Those without a name or an entry, which spreadsheets leave around a table."""
    if sheet.names is None and sheet.columns[0].dtype.kind != "T":
        return []
    unnamed = [at for at in range(sheet.width) if not (sheet.names and sheet.names[at])]
    return [at for at in unnamed if not any(str(entry).strip() for entry in sheet.columns[at])]


def _is_index(sheet: Sheet, column: int, rows: Ints, named_ids: set[int]) -> bool:
    """Whether the column is an id by its name, or by having none as pandas' and R's index."""
    if sheet.names is None or (sheet.names[column] and column not in named_ids):
        return False
    if not sheet.names[column] and any(sheet.names[:column]):
        raise _doubtful_id(sheet, column, "it has no name")
    words = set(sheet.entries(column).take(rows).words()) - {""}
    if all(map(NUMBER.fullmatch, words)) and any(float(word) % 1 for word in words):
        raise _doubtful_id(sheet, column, "by its name, though it holds fractions")
    return True


def _doubtful_id(sheet: Sheet, column: int, sign: str) -> InputError:
    return InputError(
        f"{sheet.origin}: {sheet.title(column)} looks like an id or an index ({sign}); add "
        f"{column + 1} to the list `ignore`, or to `keep` if it is a feature"
    )


def _values(
    sheet: Sheet, columns: list[int], rows: Ints, categorical: Collection[int]
) -> tuple[Floats, CategoriesByColumn]:
    categories: CategoriesByColumn = {}
    if (
        isinstance(sheet.columns, np.ndarray)
        and sheet.columns.dtype.kind in "biuf"
        and not categorical
    ):
        X = sheet.columns.T[np.ix_(rows, np.array(columns, dtype=int))].astype(float, copy=False)
    else:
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
    if np.isinf(X).any():
        row, feature = np.argwhere(np.isinf(X))[0]
        raise InputError(
            f"{sheet.place(rows[row], columns[feature])} is infinite; correct it, or list the "
            "column in `ignore`"
        )
    return X, categories


def _names_rows(codes: Floats) -> bool:
    """Whether nearly every row has a word of its own, as with names, files and times."""
    present = codes[~np.isnan(codes)]
    return len(present) >= _ENOUGH_ROWS and len(np.unique(present)) >= 0.9 * len(present)


def _counters(X: Floats) -> list[int]:
    """The columns that count the rows: in order, shuffled, or rising with gaps."""
    n = len(X)
    found = []
    for column in np.flatnonzero(X.max(axis=0) >= X.min(axis=0) + n - 1):
        values = X[:, column]
        if np.abs(values).max() > 2**63 or (values != np.round(values)).any():
            continue
        # The weaker the pattern, the more rows it takes to tell it from chance.
        in_order = n >= 3 and (np.diff(values) == 1).all()
        shuffled = np.ptp(values) == n - 1 and len(np.unique(values)) == n
        if in_order or (n >= _ENOUGH_ROWS and (shuffled or (np.diff(values) > 0).all())):
            found.append(int(column))
    return found


def _numbers_rows(counter: Floats, rows: Ints) -> bool:
    """Whether a counter is the rows' numbers from 0 or 1, where another may be a year or an age."""
    numberings = (rows, rows + 1, np.arange(len(rows)), np.arange(len(rows)) + 1)
    is_one = any(np.array_equal(np.sort(counter), numbers) for numbers in numberings)
    return is_one and len(rows) >= _ENOUGH_ROWS


def _coding(
    sheet: Sheet, columns: list[int], categories: CategoriesByColumn, label: int | None
) -> FeatureCoding:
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
            raise InputError(
                f"{where} has {len(categories[at]):,} categories, above the limit of "
                f"{MAX_CATEGORIES:,}; merge some, or add {at + 1} to the list `ignore`"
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


def _id_table(sheet: Sheet, columns: list[int], rows: Ints) -> pd.DataFrame:
    table = {}
    for at in columns:
        name = (sheet.names[at] or "index") if sheet.names else sheet.title(at)
        values = sheet.entries(at).take(rows).values
        if values.dtype.kind == "f":  # a matrix holds its ids as floats
            values = np.array([canonical(str(value)) for value in values.tolist()], dtype=object)
        table[sheet.title(at) if name in table else name] = values
    return pd.DataFrame(table, index=range(len(rows)))

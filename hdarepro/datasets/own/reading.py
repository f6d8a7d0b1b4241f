"""Reading a user's files and arrays, and finding the rows and the labels of each domain."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hdarepro.arrays import Ints
from hdarepro.datasets.domain import half_of_each_class
from hdarepro.datasets.files.formats import paths_of, read_sheet
from hdarepro.datasets.files.frames import sheet_of_frame, values_of
from hdarepro.datasets.files.label_columns import label_entries
from hdarepro.datasets.files.sheet import Entries, Sheet, comparable, dense
from hdarepro.datasets.files.spec import ColumnKey, DataFile, Given, InMemory
from hdarepro.datasets.own import roles
from hdarepro.datasets.own.classes import read_classes
from hdarepro.datasets.own.samples import Samples
from hdarepro.errors import InputError
from hdarepro.names import listing
from hdarepro.storage import checksum

log = logging.getLogger(__name__)

# For `ignore`, `keep`, `categorical` and `group`: columns of whichever domain has them.
Flags = Mapping[str, Sequence[ColumnKey]]


def index_of(data: Any) -> pd.Index | None:
    """The index of a domain that is a DataFrame, or a pair whose X is one."""
    X = data[0] if isinstance(data, tuple | list) else data
    return X.index if isinstance(X, pd.DataFrame | pd.Series) else None


def sheet_of_pair(origin: str, pair: Any) -> Sheet:
    """The sheet of (X, y). It has no labels if y is None."""
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"{origin} is a {type(pair).__name__}; give a file or a pair (X, y)")
    X, y = pair
    sheet = sheet_of_rows(origin, X)
    if y is None:
        return sheet
    if _are_in_different_order(X, y):
        raise InputError(
            f"{origin}: X and y have the same index in different orders; give y.loc[X.index] to "
            "pair them by index, or y.to_numpy() to pair them by position"
        )
    return replace(sheet, labels=_labels(f"{origin}: y", y))


def sheet_of_rows(origin: str, X: Any) -> Sheet:
    """The sheet of a table or a matrix, with a row for each sample."""
    if isinstance(X, pd.DataFrame | pd.Series):
        return sheet_of_frame(origin, pd.DataFrame(X))
    if isinstance(X, list) and X and all(isinstance(row, dict) for row in X):
        return sheet_of_frame(origin, pd.DataFrame(X))
    rows = _array(dense(X, f"{origin}: X"), f"{origin}: X")
    if rows.dtype.names:
        return sheet_of_frame(origin, pd.DataFrame(rows.ravel()))
    if rows.ndim != 2 or not rows.size or rows.dtype.kind not in "biufUSTO":
        raise InputError(
            f"{origin}: X has the shape {rows.shape} and the type {rows.dtype}; give a matrix of "
            "real numbers or categories, with a row for each sample"
        )
    return Sheet(origin, rows.T)


def _labels(where: str, y: Any) -> Entries:
    if isinstance(y, pd.DataFrame) and y.shape[1] > 1:  # one-hot, as from pandas.get_dummies
        positions = label_entries(y.to_numpy(), where)
        return replace(positions, values=y.columns.to_numpy(dtype=object)[positions.values])
    if isinstance(y, pd.Series | pd.Index | pd.Categorical):
        is_declared = isinstance(y.dtype, pd.CategoricalDtype)
        return replace(label_entries(values_of(pd.Series(y)), where), is_declared=is_declared)
    return label_entries(y if sparse.issparse(y) else _array(y, where), where)


def _array(values: Any, where: str) -> Any:
    if np.ma.is_masked(values):
        return np.where(values.mask, None, values.data.astype(object))
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{where} has rows of different lengths") from None
    # Beside text, NumPy would turn a list's NaN into the word "nan", and its 1 into "1".
    return np.array(values, dtype=object) if array.dtype.kind == "U" else array


def _are_in_different_order(X: Any, y: Any) -> bool:
    if not all(isinstance(part, pd.DataFrame | pd.Series) for part in (X, y)):
        return False
    return not X.index.equals(y.index) and set(X.index) == set(y.index)


class Reader:
    """Reads domains. A file that holds several of them is parsed once."""

    def __init__(self, folder: Path, flags: Flags | None = None) -> None:
        self._folder, self._flags = folder, flags or {}
        self._sheets: dict[str, Sheet] = {}
        self._checksum, self._rows_by_value = cache(checksum), cache(_rows_by_value)

    def samples(self, name: str, given: Given, source: Samples | None = None) -> Samples:
        """With a `source`, this is a target to be predicted, whose labels may be missing."""
        if isinstance(given, InMemory):
            is_table = isinstance(given.data, pd.DataFrame)
            sheet = (sheet_of_rows if is_table else sheet_of_pair)(name, given.data)
            spec, paths, origin = given.keys, {}, name
        else:
            spec, sheet = self._target(given, source) if source else (given, self._sheet(given))
            paths, is_table = paths_of(spec, self._folder), True
            origin = str(paths[spec.path])
        label = None
        if is_table and sheet.labels is None:
            label = roles.label_column(sheet, spec, source)
        flagged = roles.flagged_columns(sheet, self._flags, label, source)
        listed, group_vector = self._listed(sheet, spec, flagged)

        labels = sheet.labels if label is None else sheet.entries(label)
        if labels is None:
            if source is None:
                raise InputError(f"{name}: y is None, but only the target of `fit` may lack labels")
            labels = Entries(np.full(len(sheet), ""), str)
            hint = roles.overlooked_labels(sheet, source, set(flagged.values()), group_vector)
            log.warning("%s has no labels, so every sample is unlabeled%s", origin, hint)
        _check_label_count(origin, sheet, len(labels.values))

        rows = self._selected_rows(sheet, spec)
        if spec.half:
            rows = rows[half_of_each_class(np.array(labels.take(rows).words()), spec.half)]
        known, is_libsvm = source.spellings if source else None, sheet.first_index is not None
        classes = read_classes(labels.take(rows), spec, origin, known, needs_placeholder=is_libsvm)
        return Samples(
            origin,
            spec,
            sheet,
            rows[classes.kept],
            classes,
            files={file: self._checksum(path) for file, path in paths.items()},
            label_column=label,
            label_name=_label_name(sheet, label),
            listed=listed,
            flagged=flagged,
            group_vector=group_vector,
            is_target=source is not None,
        )

    def _sheet(self, spec: DataFile) -> Sheet:
        """The whole file, as every domain that differs only in its rows reads it."""
        key = repr([spec.model_dump(exclude={"where", "rows", "half"}), list(spec.where or ())])
        if key not in self._sheets:
            sheet = read_sheet(spec, self._folder)
            if spec.where or spec.rows:  # NumPy is slow to pick rows of its own type of text
                columns = [_as_objects(column) for column in sheet.columns]
                sheet = replace(sheet, columns=columns) if sheet.notations else sheet
            self._sheets[key] = sheet
        return self._sheets[key]

    def _target(self, spec: DataFile, source: Samples) -> tuple[DataFile, Sheet]:
        """A target's sheet. Where it is a bare matrix, the source shows how to read it."""
        sheet = read_sheet(spec, self._folder, False, source.header)
        is_bare = sheet.labels is None and sheet.names is None and sheet.lines is None
        if not is_bare or roles.label_column(sheet, spec, source) is not None:
            return spec, sheet
        if variable := roles.label_variable(sheet, source):
            log.warning("%s: took %r for the labels", sheet.origin, variable)
            spec = spec.model_copy(update={"y": variable, "label": None})
            return spec, read_sheet(spec, self._folder, False)
        widths = len(source.columns), len(set(source.columns) - source.listed["ignore"])
        if spec.samples or len(sheet) not in widths:
            return spec, sheet
        if sheet.width in widths:
            raise InputError(
                f"{sheet.origin} fits the source either way round; set `samples` to rows or columns"
            )
        log.warning(
            "%s: took the columns for the samples, as the source's width shows", sheet.origin
        )
        return spec, replace(sheet, columns=np.transpose(sheet.columns))

    def _listed(
        self, sheet: Sheet, spec: DataFile, flagged: dict[ColumnKey, int]
    ) -> tuple[dict[str, set[int]], str | None]:
        """The columns that each key or flag lists, and the variable that is the group."""
        keys = {key: getattr(spec, key) for key in ("ignore", "keep", "categorical")}
        keys |= {"group": [spec.group] if spec.group else [], "where": list(spec.where or ())}
        listed = {}
        for key, columns in keys.items():
            own = (roles.column_key(sheet, each) for each in columns if each not in sheet.vectors)
            listed[key] = {sheet.find(column, key) for column in own}
            listed[key] |= {flagged[each] for each in self._flags.get(key, ()) if each in flagged}
        groups = map(str, [*keys["group"], *self._flags.get("group", ())])
        vectors = {name for name, each in sheet.vectors.items() if len(each.values) == len(sheet)}
        return listed, next((name for name in groups if name in vectors), None)

    def _selected_rows(self, sheet: Sheet, spec: DataFile) -> Ints:
        """The positions of the rows that `rows` and `where` take."""
        taken = np.full(len(sheet), spec.rows is None)
        for first, last in spec.rows or ():
            if last > len(sheet):
                raise InputError(
                    f"{sheet.origin} has {len(sheet):,} samples, but `rows` ends at {last:,}"
                )
            taken[first - 1 : last] = True
        for name, wanted in (spec.where or {}).items():
            rows, has_value = self._rows_by_value(sheet, name), np.zeros(len(sheet), bool)
            for value in wanted:
                if comparable(value) not in rows:
                    raise InputError(
                        f"{sheet.origin}: no sample has {value!r} in {name!r}, as `where` asks; it "
                        f"holds {listing(sorted(set(_selector(sheet, name).words())))}"
                    )
                has_value[rows[comparable(value)]] = True
            taken &= has_value
        if not taken.any():
            raise InputError(f"{sheet.origin}: `rows` and `where` leave no samples")
        return np.flatnonzero(taken)


def _as_objects(column: np.ndarray) -> np.ndarray:
    return column.astype(object, copy=False)


def _selector(sheet: Sheet, name: str) -> Entries:
    if name in sheet.vectors:
        return sheet.vectors[name]
    return sheet.entries(sheet.find(roles.column_key(sheet, name), "where"))


def _rows_by_value(sheet: Sheet, name: str) -> dict[str, list[int]]:
    words, rows = _selector(sheet, name).words(), dict[str, list[int]]()
    if len(words) != len(sheet):
        raise InputError(
            f"{sheet.origin} has {len(sheet):,} samples, but {name!r} has {len(words):,}"
        )
    forms = {word: comparable(word) for word in set(words)}
    for at, word in enumerate(words):
        rows.setdefault(forms[word], []).append(at)
    return rows


def _label_name(sheet: Sheet, label: int | None) -> str | None:
    if label is not None:
        return sheet.names[label] if sheet.names else None
    return next((name for name, vector in sheet.vectors.items() if vector is sheet.labels), None)


def _check_label_count(origin: str, sheet: Sheet, n_labels: int) -> None:
    if n_labels == len(sheet):
        return
    message = f"{origin} has {len(sheet):,} samples, but {n_labels:,} labels"
    if n_labels in (sheet.width, sheet.width - 1):  # the first column may name the features
        recipe = "X.T"
        if sheet.lines is not None:
            options = "" if sheet.names else ", header=None"
            options += ", index_col=0" if n_labels < sheet.width else ""
            recipe = f"pandas.read_csv({origin!r}{options}).T.to_csv('by_sample.csv')"
        message += (
            f"; if it has a column for each sample, transpose it and any other domain like it, "
            f"as with {recipe}"
        )
    raise InputError(message)

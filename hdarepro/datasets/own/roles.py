"""Which column or variable holds a domain's labels, and which columns the user sets aside.

The labels are those that a key names, or else those with a usual name. A target to be predicted
may have none, so it also follows the source's name for them, and nothing is taken on its shape
alone. What looks like labels and is not taken gives a warning.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from hdarepro.datasets.files.entries import Entries, comparable
from hdarepro.datasets.files.names import LABEL_NAMES, names_labels
from hdarepro.datasets.files.sheet import Sheet
from hdarepro.datasets.files.spec import ColumnKey, DataFile
from hdarepro.labels import looks_missing
from hdarepro.names import fold, listing, match_names

if TYPE_CHECKING:
    from hdarepro.datasets.own.samples import Samples

__all__ = [
    "column_key",
    "is_last_by_default",
    "label_variable",
    "overlooked_labels",
    "same_column",
    "target_label_column",
]

_FIRST_ROWS = 20  # enough to see that most columns hold no classes


def column_key(sheet: Sheet, key: ColumnKey) -> ColumnKey:
    """A key as a name or a number: "4" is the column of that name, or else the fourth."""
    if isinstance(key, int) or (sheet.names and sheet.has(key)):
        return key
    return int(key) if key.isdecimal() and len(key) < 10 and int(key) else key


def is_last_by_default(sheet: Sheet, column: int) -> bool:
    """Whether only Weka's rule, that the class comes last, speaks for this column."""
    return column == sheet.default_label and fold((sheet.names or ())[column]) not in LABEL_NAMES


def target_label_column(sheet: Sheet, spec: DataFile, source: Samples) -> int | None:
    """The column of labels in a target that may lack one."""
    is_sources_key = spec.label is not None and str(spec.label) == str(source.spec.label)
    if spec.label is not None and not is_sources_key:
        if (column := _column(sheet, column_key(sheet, spec.label))) is not None:
            return column
    elif source.label_name and sheet.names and sheet.has(source.label_name):
        return sheet.find(source.label_name, "label")
    elif is_sources_key and isinstance(source.label_key, int):
        column = _column(sheet, source.label_key)
        # A target that is only as wide as the source's features lacks the labels' column.
        lacks_it = sheet.width == source.features.coding.width
        if column is not None and not lacks_it and column in _extra_columns(sheet, source):
            return column

    column = sheet.label_column(None)
    if column is None or column not in _extra_columns(sheet, source):
        return None
    if not is_last_by_default(sheet, column) or spec.relabel or spec.threshold is not None:
        return column
    held, classes = _values(sheet.entries(column)), _classes(source)
    return column if held <= classes or (column in sheet.categorical and held & classes) else None


def label_variable(sheet: Sheet, source: Samples) -> str | None:
    """The vector beside a target's matrix whose name shows that it holds the labels."""
    if source.label_name in sheet.vectors:
        return source.label_name
    named = [name for name in sheet.vectors if names_labels(name)]
    return named[0] if len(named) == 1 else None


def overlooked_labels(sheet: Sheet, source: Samples, aside: list[int], group: object) -> str | None:
    """A warning, if a target that was read without labels has something that may be them."""
    vectors = [
        name
        for name, entries in sheet.vectors.items()
        if name != group and len(entries.values) == len(sheet)
    ]
    if vectors:
        return (
            f"{sheet.origin} is read without labels; if they are in {listing(vectors)}, set `y` "
            "or `label` to that variable"
        )
    classes, first_rows = _classes(source), np.arange(min(len(sheet), _FIRST_ROWS))
    for column in sorted(_extra_columns(sheet, source) - set(aside)) if sheet.names else ():
        entries = sheet.entries(column)
        is_weka_class = column == sheet.default_label and column in sheet.categorical
        may_hold_classes = _values(entries.take(first_rows)) <= classes
        if is_weka_class or (may_hold_classes and set() < _values(entries) <= classes):
            return (
                f"{sheet.origin} is read without labels; if they are in {sheet.title(column)}, "
                "give it the name that the source's labels have, or set this file's `label`"
            )
    return None


def same_column(
    sheet: Sheet, key: ColumnKey, label: int | None, source: Samples | None
) -> int | None:
    """The column that a key for both domains means in this one. A number counts the source's."""
    if source is None or key not in source.aside:
        return _column(sheet, column_key(sheet, key))
    there = source.aside[key]
    if source.header and sheet.names:
        return _column(sheet, source.header[there])
    if label is None and source.label_column is not None and source.label_column < there:
        there -= 1
    return _column(sheet, there + 1) if str(key).isdecimal() else None


def _column(sheet: Sheet, key: ColumnKey) -> int | None:
    is_there = 1 <= key <= sheet.width if isinstance(key, int) else sheet.has(key)
    return sheet.find(key) if is_there else None


def _extra_columns(sheet: Sheet, source: Samples) -> set[int]:
    """The columns that are not named like any of the source's, other than its labels."""
    others = [name for at, name in enumerate(source.header) if at != source.label_column]
    return set(range(sheet.width)) - set(match_names(others, sheet.names or ()).values())


def _values(entries: Entries) -> set[str]:
    return {comparable(word) for word in set(entries.words()) if not looks_missing(word)}


def _classes(source: Samples) -> set[str]:
    return set(map(comparable, source.spellings))

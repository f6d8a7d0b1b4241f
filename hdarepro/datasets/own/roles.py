"""Which column or variable holds a domain's labels, and which columns the user sets aside.

The labels are those that a key names, or else those with a usual name. A target to be predicted
may have none. It also follows the source's name for them, and what only its place or its length
suggests must hold the source's classes too.
"""

import logging
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from hdarepro.datasets.files.sheet import LABEL_NAMES, Entries, Sheet, comparable, names_labels
from hdarepro.datasets.files.spec import ColumnKey, DataFile
from hdarepro.datasets.own.samples import Samples
from hdarepro.errors import InputError, option
from hdarepro.labels import MANY_CLASSES, have_fractions, looks_missing
from hdarepro.names import fold, listing, match_names

log = logging.getLogger(__name__)

_FIRST_ROWS = 20  # enough to see that most columns hold no classes


def column_key(sheet: Sheet, key: ColumnKey) -> ColumnKey:
    """A key as a name or a number: "4" is the column of that name, or else the fourth."""
    if isinstance(key, int) or (sheet.names and sheet.has(key)):
        return key
    return int(key) if key.isdecimal() and len(key) < 10 and int(key) else key


def label_column(sheet: Sheet, spec: DataFile, source: Samples | None) -> int | None:
    """The column of labels. Only the target of a `source` may lack one."""
    if source is not None:
        column = _target_label_column(sheet, spec, source)
    elif (column := sheet.label_column(spec.label and column_key(sheet, spec.label))) is None:
        raise sheet.unknown_label_column()
    if column is not None and spec.label is None and _is_last_by_default(sheet, column):
        log.warning(
            "%s: took the last attribute, %s, for the labels", sheet.origin, sheet.title(column)
        )
    return column


def _is_last_by_default(sheet: Sheet, column: int) -> bool:
    """Whether only Weka's rule, that the class comes last, speaks for this column."""
    return column == sheet.default_label and fold((sheet.names or ())[column]) not in LABEL_NAMES


def _target_label_column(sheet: Sheet, spec: DataFile, source: Samples) -> int | None:
    column = _column_by_key(sheet, spec, source)
    if column is not None:
        return column
    column = sheet.label_column(None)
    if column is None or column not in _extra_columns(sheet, source):
        return None
    if not _is_last_by_default(sheet, column) or _changes_labels(spec):
        return column
    held, classes = _values(sheet.entries(column)), _classes(source)
    is_nominal_with_a_class = column in sheet.categorical and held & classes
    return column if held <= classes or is_nominal_with_a_class else None


def label_variable(sheet: Sheet, source: Samples) -> str | None:
    """The vector beside a target's matrix that holds its labels.

    Its name must say so, or it must have the source's classes and gaps, as no list of subjects has.
    """
    if source.label_name in sheet.vectors:
        return source.label_name
    found = [name for name in sheet.vectors if names_labels(name)]
    if not found:
        found = [name for name in sheet.vectors if _are_a_few_labels(sheet.vectors[name], source)]
    return found[0] if len(found) == 1 else None


def overlooked_labels(sheet: Sheet, source: Samples, aside: Collection[int], group: object) -> str:
    """The end of the note on a target without labels, if it has something that may be them."""
    vectors = [
        name
        for name, entries in sheet.vectors.items()
        if name != group and len(entries.values) == len(sheet)
    ]
    if vectors:
        return f"; if they are in {listing(vectors)}, set `y` or `label` to that variable"
    classes, first_rows = _classes(source), np.arange(min(len(sheet), _FIRST_ROWS))
    extra = _extra_columns(sheet, source)
    if not sheet.names:  # labels would stand first or last
        extra = set() if _is_as_wide_as_the_features(sheet, source) else {0, sheet.width - 1}
    for column in sorted(extra - set(aside)):
        entries = sheet.entries(column)
        is_weka_class = column == sheet.default_label and column in sheet.categorical
        may_hold_classes = _values(entries.take(first_rows)) <= classes
        if is_weka_class or (may_hold_classes and set() < _values(entries) <= classes):
            return (
                f"; if they are in {sheet.title(column)}, "
                "give it the name or the number that the source's labels have, or set its `label`"
            )
    return ""


def flagged_columns(
    sheet: Sheet,
    flags: Mapping[str, Sequence[ColumnKey]],
    label: int | None,
    source: Samples | None,
) -> dict[ColumnKey, int]:
    """The column of each name or number that was given for all domains, if this one has it."""
    found = {}
    for key, columns in flags.items():
        for each in columns:
            if (column := _same_column(sheet, each, label, source)) is None:
                continue
            if column == label:
                raise InputError(
                    f"{sheet.origin}: {sheet.title(column)} holds the labels; give "
                    f"{option(key)} another column"
                )
            found[each] = column
    return found


def _same_column(
    sheet: Sheet, key: ColumnKey, label: int | None, source: Samples | None
) -> int | None:
    """The column that a key for both domains means in this one. A number counts the source's."""
    if source is None or key not in source.flagged:
        return _column(sheet, column_key(sheet, key))
    there = source.flagged[key]
    if source.header and sheet.names:
        return _column(sheet, source.header[there])
    if label is None and source.label_column is not None and source.label_column < there:
        there -= 1
    return _column(sheet, there + 1) if str(key).isdecimal() else None


def _column_by_key(sheet: Sheet, spec: DataFile, source: Samples) -> int | None:
    """The target's labels by its own `label`, or by the name or the number of the source's."""
    if spec.label is not None and str(spec.label) != str(source.spec.label):
        return _column(sheet, column_key(sheet, spec.label))
    if source.label_name and sheet.names and sheet.has(source.label_name):
        return sheet.find(source.label_name, "label")
    column = source.label_column
    if spec.label is None or column is None or column_key(source.sheet, spec.label) != column + 1:
        return None
    if _is_as_wide_as_the_features(sheet, source) or column not in _extra_columns(sheet, source):
        return None
    if _changes_labels(spec) or not _are_measurements(sheet.entries(column), source):
        return column
    return None


def _is_as_wide_as_the_features(sheet: Sheet, source: Samples) -> bool:
    """Whether a target has as many columns as the source has beside its labels."""
    return sheet.width == len(source.columns)


def _changes_labels(spec: DataFile) -> bool:
    """Whether keys show that a file has labels, which need not look like classes yet."""
    return bool(spec.relabel or spec.label_part) or spec.threshold is not None


def _are_measurements(entries: Entries, source: Samples) -> bool:
    unknown = _values(entries) - _classes(source)
    return have_fractions(unknown) or len(unknown) > max(MANY_CLASSES, len(source.spellings))


def _are_a_few_labels(vector: Entries, source: Samples) -> bool:
    words, classes = set(vector.words()), _classes(source)
    gaps = {word for word in words - classes if looks_missing(word) or word == "-1"}
    return bool(gaps) and set() < set(map(comparable, words - gaps)) <= classes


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

"""Reading one of a user's domains, before it is set beside the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from hdarepro.arrays import Ints, Labels
from hdarepro.datasets.domain import Domain, file_checksum
from hdarepro.datasets.files.entries import Entries, comparable
from hdarepro.datasets.files.formats import paths_of, read_sheet
from hdarepro.datasets.files.sheet import Sheet
from hdarepro.datasets.files.spec import ColumnKey, DataFile
from hdarepro.datasets.own import roles
from hdarepro.datasets.own.classes import read_classes
from hdarepro.datasets.own.features import Features, read_features
from hdarepro.datasets.own.memory import LabeledTable, sheet_of_pair, sheet_of_rows
from hdarepro.errors import InputError
from hdarepro.names import listing

__all__ = ["Given", "Samples", "read_samples"]

Given = DataFile | LabeledTable | tuple[Any, Any]


@dataclass(frozen=True, eq=False)
class Samples:
    """A domain, with what is needed to make it agree with others."""

    origin: str  # the file or the domain's name, for messages
    spec: DataFile  # with every default, for data in memory
    features: Features
    labeled: Ints  # the positions of the rows that have a label
    y: Labels  # one for each of those
    spellings: dict[str, Any]  # for each class as text, how the user wrote it
    are_labels_text: bool  # whether the format stores numbers as text too
    rows: Ints  # each row's number in its file, from 1
    files: dict[str, str]
    header: Sequence[str]  # the names of all its columns, if they have any
    label_key: ColumnKey | None  # `label`, once it is known to be a name or a number
    label_column: int | None
    label_name: str | None  # of the labels' column or variable
    aside: dict[ColumnKey, int]  # the column of each key to set aside that this domain has
    group: Entries | None
    first_index: int | None  # of a LIBSVM file
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    @property
    def names(self) -> Sequence[str]:
        """The features' names, if they have any."""
        return self.features.coding.names or ()

    @property
    def width(self) -> int:
        """The number of features."""
        return int(self.features.X.shape[1])

    def warned(self, *warnings: str) -> "Samples":
        """A copy with further warnings."""
        return replace(self, warnings=(*self.warnings, *warnings))

    def domain(self) -> Domain:
        """The part that methods and results need."""
        coding = self.features.coding
        return Domain(
            self.features.X,
            self.y,
            self.rows,
            self.files,
            columns=coding.names,
            categories=coding.categories,
            notes=self.notes,
            warnings=self.warnings,
        )


def read_samples(
    name: str,
    given: Given,
    folder: Path,
    source: Samples | None = None,
    ignore: Sequence[ColumnKey] = (),
    group: ColumnKey | None = None,
) -> Samples:
    """Read a file or data in memory, and find its labels and its features.

    With a `source`, this is a target to be predicted, whose labels may be missing. The columns
    `ignore` and `group` are set aside where this domain has them.
    """
    spec, sheet = _sheet(name, given, folder, source)
    paths = paths_of(spec, folder) if isinstance(given, DataFile) else {}
    origin = str(paths[spec.path]) if paths else name
    label_key = None if spec.label is None else roles.column_key(sheet, spec.label)
    label = None
    if sheet.labels is None and isinstance(given, DataFile | LabeledTable):
        label = _label_column(sheet, spec, label_key, source)
    keys = [*ignore] if group is None else [*ignore, group]
    aside = _set_aside(sheet, keys, label, source)
    notes, warnings = list(sheet.notes), list(sheet.warnings)

    labels = sheet.labels if label is None else sheet.entries(label)
    if label is not None and spec.label is None and roles.is_last_by_default(sheet, label):
        notes.append(f"{origin}: took the last attribute, {sheet.title(label)}, for the labels")
    if labels is None:
        if source is None:
            raise InputError(f"{name}: y is None, but only the target of `fit` may lack labels")
        labels = Entries(np.full(len(sheet), ""), str)
        notes.append(f"{origin} has no labels, so every sample is unlabeled")
        if doubt := roles.overlooked_labels(sheet, source, list(aside.values()), group):
            warnings.append(doubt)
    _check_label_count(origin, sheet, len(labels.values))

    rows, selectors = _selected_rows(sheet, spec)
    classes = read_classes(
        labels.take(rows),
        spec,
        origin,
        source.spellings if source else None,
        needs_placeholder=sheet.first_index is not None,
    )
    rows = rows[classes.kept]
    unwanted = [*selectors, *aside.values()]
    like = source.features if source else None
    features = read_features(sheet, spec if paths else None, rows, label, unwanted, like)
    groups = None
    if group is not None and source is not None:
        groups, features = _with_group(sheet, group, aside.get(group), rows, features)
    return Samples(
        origin,
        spec,
        features,
        classes.labeled,
        classes.y,
        classes.spellings,
        are_labels_text=sheet.lines is not None or labels.values.dtype.kind == "T",
        rows=rows + 1,
        files={file: file_checksum(path) for file, path in paths.items()},
        header=sheet.names or (),
        label_key=label_key,
        label_column=label,
        label_name=_label_name(sheet, label),
        aside=aside,
        group=groups,
        first_index=sheet.first_index,
        notes=tuple(dict.fromkeys([*notes, *classes.notes, *features.notes])),
        warnings=(*warnings, *classes.warnings, *features.warnings),
    )


def _sheet(name: str, given: Given, folder: Path, source: Samples | None) -> tuple[DataFile, Sheet]:
    if isinstance(given, LabeledTable):
        return DataFile(path=name, label=given.label), sheet_of_rows(name, given.table)
    if not isinstance(given, DataFile):
        return DataFile(path=name), sheet_of_pair(name, given)
    if source is None:
        return given, read_sheet(given, folder)

    sheet = read_sheet(given, folder, False, source.names)
    is_bare_matrix = sheet.labels is None and sheet.names is None and sheet.lines is None
    if not is_bare_matrix or roles.target_label_column(sheet, given, source) is not None:
        return given, sheet
    if variable := roles.label_variable(sheet, source):
        given = given.model_copy(update={"y": variable, "label": None})
        sheet = read_sheet(given, folder, False)
        return given, replace(sheet, notes=(f"{sheet.origin}: took {variable!r} for the labels",))
    # No labels show which way round the matrix is stored, but the source's width may.
    widths = source.width, source.features.coding.width
    if given.samples is None and len(sheet) in widths:
        if sheet.width in widths:
            doubt = (
                f"{sheet.origin} fits the source either way round, and is read with a "
                "row for each sample; set `samples` to rows or columns"
            )
            return given, replace(sheet, warnings=(*sheet.warnings, doubt))
        note = f"{sheet.origin}: took the columns for the samples, to match the source's features"
        turned = np.transpose(sheet.columns)
        return given, replace(sheet, columns=turned, notes=(*sheet.notes, note))
    return given, sheet


def _label_column(
    sheet: Sheet, spec: DataFile, key: ColumnKey | None, source: Samples | None
) -> int | None:
    if source is not None:
        return roles.target_label_column(sheet, spec, source)
    column = sheet.label_column(key)
    if column is None:
        raise sheet.unknown_label_column()
    return column


def _label_name(sheet: Sheet, label: int | None) -> str | None:
    if label is not None:
        return sheet.names[label] if sheet.names else None
    return next((name for name, vector in sheet.vectors.items() if vector is sheet.labels), None)


def _set_aside(
    sheet: Sheet, keys: Sequence[ColumnKey], label: int | None, source: Samples | None
) -> dict[ColumnKey, int]:
    aside = {}
    for key in keys:
        if (column := roles.same_column(sheet, key, label, source)) is None:
            continue
        if column == label:
            raise InputError(
                f"{sheet.origin}: {sheet.title(column)} holds the labels, so it can be neither "
                "ignored nor the group; choose another column"
            )
        aside[key] = column
    return aside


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


def _with_group(
    sheet: Sheet, key: ColumnKey, column: int | None, rows: Ints, features: Features
) -> tuple[Entries, Features]:
    """The group of each of these rows, and the features with that column among their ids."""
    vector = sheet.vectors.get(str(key))
    if column is not None:
        entries = sheet.entries(column)
        name = sheet.names[column] if sheet.names else sheet.title(column)
    elif vector is not None and len(vector.values) == len(sheet):
        entries, name = vector, str(key)
    else:
        raise InputError(f"{sheet.origin} has no column {key!r} to group by; {sheet.describe()}")
    entries = entries.take(rows)
    if name not in features.ids:
        values = entries.words() if entries.values.dtype.kind == "f" else entries.values.tolist()
        ids = features.ids.copy()
        ids[name] = values
        features = replace(features, ids=ids)
    return entries, features


def _selected_rows(sheet: Sheet, spec: DataFile) -> tuple[Ints, list[int]]:
    """The positions of the rows that `rows` and `where` take, and the columns that it reads."""
    taken = np.full(len(sheet), spec.rows is None)
    for first, last in spec.rows or ():
        if last > len(sheet):
            raise InputError(
                f"{sheet.origin} has {len(sheet):,} samples, but `rows` ends at {last:,}"
            )
        taken[first - 1 : last] = True
    selectors = []
    for name, wanted in (spec.where or {}).items():
        if name in sheet.vectors:
            words = sheet.vectors[name].words()
        else:
            selectors.append(sheet.find(roles.column_key(sheet, name), "where"))
            words = sheet.entries(selectors[-1]).words()
        if len(words) != len(sheet):
            raise InputError(
                f"{sheet.origin} has {len(sheet):,} samples, but {name!r} has {len(words):,}"
            )
        forms = {word: comparable(word) for word in set(words)}
        if absent := [value for value in wanted if comparable(value) not in forms.values()]:
            raise InputError(
                f"{sheet.origin}: no sample has {absent[0]!r} in {name!r}, as `where` asks; it "
                f"holds {listing(sorted(forms))}"
            )
        wanted_forms = set(map(comparable, wanted))
        taken &= [forms[word] in wanted_forms for word in words]
    if not taken.any():
        raise InputError(f"{sheet.origin}: `rows` and `where` leave no samples")
    return np.flatnonzero(taken), selectors

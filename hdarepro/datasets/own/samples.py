"""One domain of a user's, read but not yet set beside the others."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from hdarepro.arrays import Ints, Labels
from hdarepro.datasets.domain import Domain, file_checksum
from hdarepro.datasets.files.entries import Entries, comparable
from hdarepro.datasets.files.formats import paths_of, read_sheet
from hdarepro.datasets.files.names import FEW_COLUMNS, listing, match_names
from hdarepro.datasets.files.sheet import Sheet
from hdarepro.datasets.files.spec import DataFile
from hdarepro.datasets.own.classes import read_classes
from hdarepro.datasets.own.features import Features, read_features
from hdarepro.datasets.own.memory import sheet_of_pair
from hdarepro.errors import InputError

__all__ = ["Given", "Samples", "read_samples"]

Given = DataFile | tuple[Any, Any]


@dataclass(frozen=True, eq=False)
class Samples:
    origin: str  # the file or the domain's name, for messages
    spec: DataFile  # with every default, for data in memory
    features: Features
    labeled: Ints  # the positions of the rows that have a label
    y: Labels  # one for each of those
    spellings: dict[str, Any]  # for each class as text, how the user wrote it
    rows: Ints  # each row's number in its file, from 1
    files: dict[str, str]
    label_name: str | None
    first_index: int | None  # of a LIBSVM file
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    def warned(self, warning: str) -> "Samples":
        return replace(self, warnings=(*self.warnings, warning))

    def domain(self) -> Domain:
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


def read_samples(name: str, given: Given, folder: Path, source: Samples | None = None) -> Samples:
    """With a `source`, this is a target to be predicted, whose labels may be missing."""
    if isinstance(given, DataFile):
        spec, paths = given, paths_of(given, folder)
        known_names = (source.features.coding.names or ()) if source else ()
        sheet, origin = read_sheet(spec, folder, source is None, known_names), str(paths[spec.path])
        label = None if sheet.labels else _label_column(sheet, spec, source)
    else:
        spec, paths = DataFile(path=name), {}
        sheet, origin, label = sheet_of_pair(name, given), name, None
        if sheet.labels is None and source is None:
            raise InputError(f"{name}: y is None, but only the target of `fit` may lack labels")
    labels, notes = sheet.labels if label is None else sheet.entries(label), sheet.notes
    if labels is None:
        labels = Entries(np.full(len(sheet), ""), str)
        notes += (f"{origin} has no labels, so every sample is unlabeled",)
    if len(labels.values) != len(sheet):
        raise InputError(f"{origin} has {len(sheet):,} samples, but {len(labels.values):,} labels")

    rows, unwanted = _selected_rows(sheet, spec)
    classes = read_classes(labels.take(rows), spec, origin, source.spellings if source else None)
    rows = rows[classes.kept]
    like = source.features if source else None
    keys = spec if paths else None
    features = read_features(sheet, keys, rows, label, unwanted, like)
    if like and not len(classes.labeled) and (extra := _extra_names(features, like)):
        # Without a labeled row, nothing can be learned about a column that the source lacks.
        unwanted += [list(sheet.names or ()).index(name) for name in extra]
        features = read_features(sheet, keys, rows, label, unwanted, like)
        notes += (f"{origin}: skipped {listing(extra)}, which the source lacks",)
    return Samples(
        origin,
        spec,
        features,
        classes.labeled,
        classes.y,
        classes.spellings,
        rows + 1,
        files={file: file_checksum(path) for file, path in paths.items()},
        label_name=sheet.names[label] if sheet.names and label is not None else None,
        first_index=sheet.first_index,
        notes=notes + classes.notes + features.notes,
        warnings=sheet.warnings + classes.warnings + features.warnings,
    )


def _extra_names(target: Features, source: Features) -> list[str]:
    """The few features that a target has beside all of the source's."""
    wanted, names = source.coding.names or (), target.coding.names or ()
    shared = set(match_names(wanted, names).values())
    extra = [name for at, name in enumerate(names) if at not in shared]
    is_few = len(extra) <= min(FEW_COLUMNS, len(shared))
    return extra if len(shared) == len(wanted) and is_few else []


def _label_column(sheet: Sheet, spec: DataFile, source: Samples | None) -> int | None:
    if source is None:
        column = sheet.label_column(spec.label)
        if column is None:
            raise sheet.unknown_label_column()
        return column
    key = source.label_name if spec.label is None else spec.label
    if isinstance(key, int):
        # A target that is only as wide as the source's features lacks the labels' column.
        lacks_it = key == source.spec.label and sheet.width == source.features.coding.width
        return None if lacks_it or key > sheet.width else sheet.find(key, "label")
    if key and sheet.names and sheet.has(key):
        return sheet.find(key, "label")
    features = source.features.coding.names or ()
    column = sheet.label_column(None)
    return None if column is None or (sheet.names or ())[column] in features else column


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
            is_position = name.isdecimal() and len(name) < 10 and int(name) and not sheet.has(name)
            selectors.append(sheet.find(int(name) if is_position else name, "where"))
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

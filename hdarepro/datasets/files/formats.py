"""Read a data file with the reader for its format, and its labels if another file has them."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import get_args

from hdarepro.datasets.files.arff import read_arff
from hdarepro.datasets.files.frames import read_parquet
from hdarepro.datasets.files.label_columns import labels_in_table
from hdarepro.datasets.files.libsvm import is_libsvm, read_libsvm
from hdarepro.datasets.files.mat import read_mat
from hdarepro.datasets.files.npz import read_npy, read_npz
from hdarepro.datasets.files.opening import plain_suffix, read_lines
from hdarepro.datasets.files.sheet import LABEL_NAMES, Entries, Sheet
from hdarepro.datasets.files.spec import DataFile, Format
from hdarepro.datasets.files.text import read_text
from hdarepro.datasets.files.variables import Variables
from hdarepro.datasets.files.xlsx import read_xlsx
from hdarepro.errors import InputError

_SUFFIXES: dict[str, Format] = {f".{name}": name for name in get_args(Format)} | {
    ".tab": "tsv",
    ".xlsm": "xlsx",
    ".pq": "parquet",
    ".svm": "libsvm",
    ".svmlight": "libsvm",
}
_TEXT_SUFFIXES = (".txt", ".dat", ".data", ".list")
_VARIABLE_READERS = {"npy": read_npy, "npz": read_npz, "mat": read_mat}
_FORMATS_OF_KEY = {
    "label": tuple(name for name in get_args(Format) if name != "libsvm"),
    **dict.fromkeys(("header", "decimal"), ("csv", "tsv", "xlsx")),
    "separator": ("csv", "tsv"),
    "encoding": ("csv", "tsv", "arff", "libsvm"),
    "sheet": ("xlsx",),
    **dict.fromkeys(("x", "y"), ("npz", "mat")),
    "samples": ("npy", "npz", "mat"),
    **dict.fromkeys(("width", "first_index"), ("libsvm",)),
}
_HARMLESS = {"decimal": "."}  # true of every format
_DATA_ENTRY = re.compile(r"[+-]?([\d.,]+(e[+-]?\d+)?|inf|nan|na|\?)", re.IGNORECASE)


def paths_of(spec: DataFile, folder: Path) -> dict[str, Path]:
    """Where the names in `path` and `label_file` lead."""
    names = filter(None, (spec.path, spec.label_file))
    return {name: folder / Path(name).expanduser() for name in names}


def takes_key(key: str, spec: DataFile, folder: Path) -> bool:
    """Whether a key applies to this file's format."""
    kind = _format(paths_of(spec, folder)[spec.path], spec)
    return key not in _FORMATS_OF_KEY or kind in _FORMATS_OF_KEY[key]


def read_sheet(
    spec: DataFile, folder: Path, needs_labels: bool = True, known_names: Collection[str] = ()
) -> Sheet:
    """A file's samples, before any column has a role.

    Only the target of `predict` does without `needs_labels`; its empty rows are then samples too.
    `known_names` are another domain's columns, which show a line of numbers to be a header.
    """
    paths = paths_of(spec, folder)
    path, kind = paths[spec.path], _format(paths[spec.path], spec)
    label_kind = _format(paths[spec.label_file], _label_keys(spec)) if spec.label_file else kind
    _check_keys(path, spec, kind, label_kind)
    # `rows` counts a file's samples in one way, whichever domain takes them.
    skips_empty = needs_labels or spec.rows is not None

    def other_labels(samples: Sheet | None) -> Entries:
        label_path = paths[str(spec.label_file)]
        if label_kind in _VARIABLE_READERS:
            return Variables(label_path, _VARIABLE_READERS[label_kind](label_path)).labels(spec.y)
        return labels_in_table(
            lambda header: _table(label_path, _label_keys(spec, header), label_kind, skips_empty),
            spec.label,
            samples,
        )

    if kind in _VARIABLE_READERS:
        labels = other_labels(None) if spec.label_file else None
        return Variables(path, _VARIABLE_READERS[kind](path)).sheet(spec, labels, needs_labels)

    sheet = _table(path, spec, kind, skips_empty)
    if sheet.header_line and spec.header is None:
        _check_header(sheet, spec, known_names)
    if spec.label_file:
        return replace(sheet, labels=other_labels(sheet))
    if kind == "arff":
        return replace(sheet, default_label=sheet.width - 1)  # Weka's rule
    return sheet


def _label_keys(spec: DataFile, header: bool = True) -> DataFile:
    return DataFile(path=str(spec.label_file), encoding=spec.encoding, header=header)


def _format(path: Path, spec: DataFile) -> Format:
    suffix = plain_suffix(spec.path)
    if kind := spec.format or _SUFFIXES.get(suffix):
        return kind
    if suffix in _TEXT_SUFFIXES:
        return "libsvm" if is_libsvm(read_lines(path, spec.encoding)) else "csv"
    raise InputError(
        f"{path}: its suffix names no known format; set `format` to one of "
        f"{', '.join(get_args(Format))}, or save it as one"
    )


def _check_keys(path: Path, spec: DataFile, kind: Format, label_kind: Format) -> None:
    if spec.samples == "columns" and kind in _FORMATS_OF_KEY["header"]:
        raise InputError(
            f"{path}: a table needs a row for each sample; transpose it, as with "
            "pandas.read_csv('a.csv', index_col=0).T.to_csv('by_sample.csv'), and drop `samples`"
        )
    kinds_of_key = {"label": {label_kind}, "y": {label_kind}, "encoding": {kind, label_kind}}
    for key, formats in _FORMATS_OF_KEY.items():
        is_set = getattr(spec, key) not in (DataFile.model_fields[key].default, _HARMLESS.get(key))
        if is_set and kinds_of_key.get(key, {kind}).isdisjoint(formats):
            usable = [f"`{other}`" for other, of in _FORMATS_OF_KEY.items() if kind in of]
            raise InputError(
                f"{path}: `{key}` does not apply to {kind} files, which take {', '.join(usable)}"
            )
    if spec.label is not None and spec.y is not None:
        raise InputError(f"{path}: `label` and `y` both name the labels; keep one")


def _table(path: Path, spec: DataFile, kind: Format, needs_labels: bool) -> Sheet:
    match kind:
        case "xlsx":
            return read_xlsx(path, spec, needs_labels)
        case "parquet":
            return read_parquet(path)
        case "arff":
            return read_arff(path, spec.encoding)
        case "libsvm":
            return read_libsvm(path, spec)
        case _:
            return read_text(path, spec, needs_labels)


def _check_header(sheet: Sheet, spec: DataFile, known_names: Collection[str]) -> None:
    """Refuse a header that could be a sample, unless something shows that it names the columns."""
    ignored = {sheet.find(column, "ignore") for column in spec.ignore}
    names = {at: name for at, name in enumerate(sheet.names or ()) if at not in ignored}
    data = [name for name in names.values() if _DATA_ENTRY.fullmatch(name)]
    if not data:  # a sample of categories has the same words as other samples
        starts = {at: map(str.strip, map(str, sheet.columns[at][:200].tolist())) for at in names}
        data = [name for at, name in names.items() if name and name in starts[at]]
        if 2 * len(data) <= len(names):
            return
    label_names = LABEL_NAMES if spec.label is None else [str(spec.label)]
    names_the_label = any(
        sheet.has(name) for name in label_names if not _DATA_ENTRY.fullmatch(name)
    )
    are_positions = len(data) > 2 and data == [str(at) for at in range(len(data))]
    if not (names_the_label or are_positions or set(data) <= set(known_names)):
        raise InputError(
            f"{sheet.origin}, line {sheet.header_line} looks like data; set `header: false` if it "
            "is, or `header: true` if it names the columns"
        )

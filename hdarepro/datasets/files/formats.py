"""From a file's keys to its sheet: the reader for its format, and labels from another file."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import get_args

from hdarepro.datasets.files.entries import Entries
from hdarepro.datasets.files.frames import read_arff, read_parquet, read_xlsx
from hdarepro.datasets.files.label_file import labels_in_table
from hdarepro.datasets.files.mat import read_mat
from hdarepro.datasets.files.names import LABEL_NAMES
from hdarepro.datasets.files.npz import read_npy, read_npz
from hdarepro.datasets.files.opening import plain_suffix, read_lines
from hdarepro.datasets.files.sheet import Sheet
from hdarepro.datasets.files.spec import DataFile, Format
from hdarepro.datasets.files.text import read_text
from hdarepro.datasets.files.variables import Variables
from hdarepro.errors import InputError

__all__ = ["paths_of", "read_sheet"]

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
    "header": ("csv", "tsv", "xlsx"),
    **dict.fromkeys(("separator", "decimal"), ("csv", "tsv")),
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


def read_sheet(
    spec: DataFile, folder: Path, needs_labels: bool = True, known_names: Collection[str] = ()
) -> Sheet:
    """`known_names` are another domain's, which show a line of numbers to be a header."""
    paths = paths_of(spec, folder)
    path, kind = paths[spec.path], _format(paths[spec.path], spec)
    label_kind = _format(paths[spec.label_file], _label_keys(spec)) if spec.label_file else kind
    _check_keys(path, spec, kind, label_kind)
    if kind in _VARIABLE_READERS:
        labels = _other_file(paths[spec.label_file], spec, label_kind) if spec.label_file else None
        return Variables(path, _VARIABLE_READERS[kind](path)).sheet(spec, labels, needs_labels)

    sheet = _table(path, spec, kind)
    if sheet.header_line and spec.header is None:
        _check_header(sheet, spec, known_names)
    if spec.label_file:
        return replace(sheet, labels=_other_file(paths[spec.label_file], spec, label_kind, sheet))
    if kind == "arff" and needs_labels and sheet.label_column(spec.label) is None:
        last = sheet.width - 1  # Weka's rule
        note = f"{path}: took the last attribute, {sheet.title(last)}, for the labels"
        return replace(sheet, default_label=last, notes=(note,))
    return sheet


def _label_keys(spec: DataFile, header: bool = True) -> DataFile:
    return DataFile(path=str(spec.label_file), encoding=spec.encoding, header=header)


def _other_file(path: Path, spec: DataFile, kind: Format, samples: Sheet | None = None) -> Entries:
    if kind in _VARIABLE_READERS:
        return Variables(path, _VARIABLE_READERS[kind](path)).labels(spec.y)
    return labels_in_table(
        lambda header: _table(path, _label_keys(spec, header), kind), spec.label, samples
    )


def _format(path: Path, spec: DataFile) -> Format:
    suffix = plain_suffix(spec.path)
    if kind := spec.format or _SUFFIXES.get(suffix):
        return kind
    if suffix in _TEXT_SUFFIXES:
        start = "".join(read_lines(path, spec.encoding)[:20])
        return (
            "libsvm" if re.search(r"^[^\s,]+( +(qid|\d+):[\d.e+-]+)+\s*$", start, re.M) else "csv"
        )
    raise InputError(
        f"{path}: its suffix names no known format; set `format` to one of "
        f"{', '.join(get_args(Format))}, or save it as one"
    )


def _check_keys(path: Path, spec: DataFile, kind: Format, label_kind: Format) -> None:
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


def _table(path: Path, spec: DataFile, kind: Format) -> Sheet:
    match kind:
        case "xlsx":
            return read_xlsx(path, spec)
        case "parquet":
            return read_parquet(path)
        case "arff":
            return read_arff(path, spec.encoding)
        case "libsvm":
            from hdarepro.datasets.files.libsvm import read_libsvm  # scikit-learn is slow to import

            return read_libsvm(path, spec)
        case _:
            return read_text(path, spec)


def _check_header(sheet: Sheet, spec: DataFile, known_names: Collection[str]) -> None:
    """Numbers may name columns, but then something must show that the line is a header."""
    ignored = {sheet.find(column, "ignore") for column in spec.ignore}
    names = [name for at, name in enumerate(sheet.names or ()) if at not in ignored]
    numbers = [name for name in names if _DATA_ENTRY.fullmatch(name)]
    if not numbers:
        return
    label_names = LABEL_NAMES if spec.label is None else [str(spec.label)]
    names_the_label = any(
        sheet.has(name) for name in label_names if not _DATA_ENTRY.fullmatch(name)
    )
    are_positions = len(numbers) > 2 and numbers == [str(at) for at in range(len(numbers))]
    if not (names_the_label or are_positions or set(numbers) <= set(known_names)):
        raise InputError(
            f"{sheet.origin}, line {sheet.header_line} looks like data; set `header: false` if it "
            "is, or `header: true` if it names the columns"
        )

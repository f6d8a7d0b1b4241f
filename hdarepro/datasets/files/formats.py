"""From a file's keys to its sheet: the reader for its format, and labels from another file."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import get_args

from hdarepro.datasets.files.entries import NUMBER, Entries
from hdarepro.datasets.files.frames import read_arff, read_parquet, read_xlsx
from hdarepro.datasets.files.mat import read_mat
from hdarepro.datasets.files.names import ID_NAME, fold, match_names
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
# What every format took before the mark was read from the numbers.
_HARMLESS = {"decimal": "."}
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
    label_path = paths[spec.label_file] if spec.label_file else None
    label_spec = DataFile(path=str(label_path), encoding=spec.encoding, label=spec.label, y=spec.y)
    label_kind = _format(label_path, label_spec) if label_path else kind
    _check_keys(path, spec, kind, label_kind)

    labels, label_sheet = None, None
    if label_path and label_kind in _VARIABLE_READERS:
        labels = Variables(label_path, _VARIABLE_READERS[label_kind](label_path)).labels(spec.y)
    elif label_path:
        label_sheet, column = _label_table(label_path, label_spec, label_kind)
        labels = label_sheet.entries(column)
    if kind in _VARIABLE_READERS:
        return Variables(path, _VARIABLE_READERS[kind](path)).sheet(spec, labels, needs_labels)

    sheet = _table(path, spec, kind)
    if sheet.header_line and spec.header is None:
        _check_header(sheet, spec, known_names)
    if label_sheet:
        _check_same_order(sheet, label_sheet)
    if (
        kind == "arff"
        and needs_labels
        and labels is None
        and sheet.label_column(spec.label) is None
    ):
        return _last_column_as_labels(sheet)
    return sheet if labels is None else replace(sheet, labels=labels)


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
    names = list(sheet.names or ())
    ignored = {sheet.find(column, "ignore") for column in spec.ignore}
    numbers = [
        name for at, name in enumerate(names) if at not in ignored and _DATA_ENTRY.fullmatch(name)
    ]
    label = spec.label if isinstance(spec.label, str) else None
    names_the_label = label and sheet.has(label) and not _DATA_ENTRY.fullmatch(label)
    if (
        not numbers
        or names_the_label
        or (spec.label is None and sheet.label_column(None) is not None)
    ):
        return
    are_positions = len(numbers) > 2 and numbers == [str(at) for at in range(len(numbers))]
    if not are_positions and not set(numbers) <= set(known_names):
        raise InputError(
            f"{sheet.origin}, line {sheet.header_line} looks like data; set `header: false` if it "
            "is, or `header: true` if it names the columns"
        )


def _last_column_as_labels(sheet: Sheet) -> Sheet:
    """Weka's rule, where no attribute is named class."""
    last, names = sheet.width - 1, list(sheet.names or ())
    note = f"{sheet.origin}: took the last attribute, {names[last]!r}, for the labels"
    labels: Entries = sheet.entries(last)
    return replace(
        sheet, columns=sheet.columns[:last], names=names[:last], labels=labels, notes=(note,)
    )


def _label_table(path: Path, spec: DataFile, kind: Format) -> tuple[Sheet, int]:
    """A table of labels, with or without a header, and the column that holds them."""
    sheet = _table(path, spec.model_copy(update={"header": True}), kind)
    column = sheet.label_column(spec.label)
    if column is None:
        names = enumerate(sheet.names or ())
        others = [at for at, name in names if name and not ID_NAME.fullmatch(name)]
        if len(others) != 1:
            raise sheet.unknown_label_column()
        column = others[0]
    if sheet.header_line and sheet.names and not isinstance(spec.label, str):
        first = sheet.names[column]
        recurs = fold(first) in {fold(text) for text in sheet.columns[column].tolist()}
        # pandas heads an unnamed column with 0, beside the unnamed index.
        if "" not in sheet.names and (recurs or NUMBER.fullmatch(first)):
            sheet = _table(path, spec.model_copy(update={"header": False}), kind)
    return sheet, column


def _check_same_order(sheet: Sheet, label_sheet: Sheet) -> None:
    names = list(sheet.names or ())
    for ours, theirs in match_names(names, label_sheet.names or ()).items():
        is_id = not names[ours] or ID_NAME.fullmatch(names[ours])
        if is_id and sheet.entries(ours).words() != label_sheet.entries(theirs).words():
            raise InputError(
                f"{sheet.origin} and {label_sheet.origin} differ in {sheet.title(ours)}; put the "
                "labels in the order of the samples"
            )

"""A domain from a CSV or TSV file: which column is the label, and which are features."""

import re
from pathlib import Path

import numpy as np

from hdarepro.arrays import Floats
from hdarepro.datasets.files.labels import as_labels
from hdarepro.datasets.files.samples import DomainFile, counters, index_error
from hdarepro.datasets.files.spec import DataFile
from hdarepro.datasets.files.text import Table, fold, used_width
from hdarepro.errors import InputError

__all__ = ["read_delimited"]

# Not `y` or `target`: these are as likely to be a feature, or a label in a headerless file.
_LABEL_NAMES = ("label", "labels", "class")
_ID_NAME = re.compile(
    r"(?i:id|idx|index|row|row[ _.]?(id|names?|number)|nr\.?|no\.|#|(.*[ _.-])id|id[ _.-].*"
    r"|(sample|subject|patient|user|record)id|unnamed: \d+(\.\d+)?|level_0)|.*[a-z]I[Dd]"
)
_DATA_CELL = re.compile(r"[+-]?([\d.,]+(e[+-]?\d+)?|inf|nan|na|\?)", re.IGNORECASE)
_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}


def read_delimited(path: Path, spec: DataFile) -> DomainFile:
    table = Table(path, spec)
    _allow_for_row_names(table, spec)
    label = _label_column(table, spec)
    ignored = {table.find(column, "ignore") for column in spec.ignore}
    kept = {table.find(column, "keep") for column in spec.keep}
    others = [at for at in range(len(table.names)) if at != label and at not in ignored]
    features = [at for at in others if table.names[at] or at in kept]
    unnamed = sorted(set(others) - set(features))
    _check_header(table, spec, label, features, kept)

    lines, rows, labels = [], [], []
    for line, cells in table.rows():
        for column in unnamed:
            if cells[column].strip():
                raise _unnamed_error(table, column)
        lines.append(line)
        rows.append(_numbers(table, line, cells, features))
        labels.append(table.text(cells[label]))

    if fold(labels[-1]) in _SUMMARIES and labels.count(labels[-1]) == 1:
        raise InputError(f"{table.place(lines[-1])} is a summary ({labels[-1]!r}); remove it")
    X = np.array(rows)
    for column in (features[at] for at in counters(X)):
        if column not in kept:
            raise index_error(f"{path}: {table.title(column)}", "it counts the rows", column + 1)
    y = as_labels(labels, lambda index: table.place(lines[index], label))
    columns = None if spec.header is False else tuple(table.names[at] for at in features)
    return DomainFile(X, y, columns)


def _allow_for_row_names(table: Table, spec: DataFile) -> None:
    """R's write.table starts each row with its name, and gives the header no cell for it."""
    if used_width(table.first_row) != len(table.names) + 1:
        return
    if 1 not in spec.ignore:
        raise InputError(
            f"{table.place(table.top)} has one cell fewer than the next row; if rows start with "
            "their names, as R writes them, add 1 to the list `ignore`; if not, set `header` or "
            "`separator`"
        )
    table.names.insert(0, "")


def _label_column(table: Table, spec: DataFile) -> int:
    if spec.label is not None:
        return table.find(spec.label, "label")
    usual = [name for name in _LABEL_NAMES if table.has(name)]
    if len(usual) != 1:
        raise InputError(f"{table.path}: set `label` to the column of labels; {table.describe()}")
    return table.find(usual[0], "label")


def _check_header(
    table: Table, spec: DataFile, label: int, features: list[int], kept: set[int]
) -> None:
    names = table.names
    # Finding the label's column by a word shows that the line is a header.
    proven = not isinstance(spec.label, int) and not _DATA_CELL.fullmatch(names[label])
    looks_like_data = any(_DATA_CELL.fullmatch(names[at]) for at in [label, *features])
    if spec.header is None and looks_like_data and not proven:
        raise InputError(
            f"{table.place(table.top)} looks like data; set `header: false` if it is, or "
            "`header: true` if it names the columns"
        )
    if not features:
        raise InputError(f"{table.path} has no column of features; {table.describe()}")
    seen: dict[str, int] = {}
    for column in features:
        name, where = names[column], f"{table.path}: {table.title(column)}"
        if column not in kept and _ID_NAME.fullmatch(name):
            raise index_error(where, "by its name", name)
        if name and seen.setdefault(name, column) != column:
            raise InputError(
                f"{where} has the name of column {seen[name] + 1}; rename it, or add "
                f"{column + 1} to the list `ignore`"
            )


def _unnamed_error(table: Table, column: int) -> InputError:
    if table.options.header is False:
        return _cell_error(table, table.top, column, "")
    sign = f"it has no name on line {table.top}, the `header`"
    return index_error(f"{table.path}: {table.title(column)}", sign, column + 1)


def _numbers(table: Table, line: int, cells: list[str], features: list[int]) -> Floats:
    texts = [cells[column] for column in features]
    decimal = table.options.decimal
    row = _parse(texts, decimal)
    if row is None:
        column = next(at for at in features if _parse([cells[at]], decimal) is None)
        raise _cell_error(table, line, column, cells[column].strip())
    return row


def _parse(texts: list[str], decimal: str) -> Floats | None:
    """The cells as finite numbers, or None."""
    joined = "".join(texts)
    # Python would read 1_2 as 12; and beside a decimal comma, 1.234 may mean 1234.
    if "_" in joined or (decimal == "," and "." in joined):
        return None
    if decimal == ",":
        texts = [text.replace(",", ".") for text in texts]
    try:
        row = np.array(texts, dtype=np.float64)
    except ValueError:
        return None
    return row if np.isfinite(row).all() else None


def _cell_error(table: Table, line: int, column: int, cell: str) -> InputError:
    other = "," if table.options.decimal == "." else "."
    if _parse([cell], other) is not None:
        advice = f"set `decimal: '{other}'` if that is the decimal mark, not a thousands separator"
    else:
        advice = "correct it, or list the column in `ignore`"
    what = f"{cell[:40]!r}, not a finite number" if cell else "empty"
    return InputError(f"{table.place(line, column)} is {what}; {advice}")

"""CSV, TSV and other delimited text."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pandas as pd

from hdarepro.datasets.files.entries import NUMBER
from hdarepro.datasets.files.opening import read_lines
from hdarepro.datasets.files.records import LOOK_AHEAD, Record, find_header, sheet_of_records
from hdarepro.datasets.files.sheet import Sheet
from hdarepro.datasets.files.spec import TextOptions
from hdarepro.errors import InputError

__all__ = ["read_columns", "read_text"]

_DEFAULTS = TextOptions()
# The comma follows the semicolon because it is also a decimal mark.
_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?[,;\t]*\s*', re.IGNORECASE)


def read_text(path: Path, options: TextOptions) -> Sheet:
    lines = read_lines(path, options.encoding)
    skip = max(int(options.header or 0) - 1, 0)
    separator = options.separator
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        skip, separator = max(skip, 1), separator or hint[1]
    separator = separator or _find_separator(path, lines, skip)
    return sheet_of_records(str(path), _records(path, lines, skip, separator), options)


def read_columns(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    options: TextOptions = _DEFAULTS,
) -> pd.DataFrame:
    """The asked-for columns as stripped strings, indexed by 1-based line number in the file.

    Names match ignoring case and outer spaces. An optional column that the file lacks is left
    out. With `header: false`, the file's columns are the required ones, then the optional ones.
    """
    sheet, wanted = read_text(path, options), [*required, *optional]
    if sheet.names is None:
        width = max(at + 1 for at in range(sheet.width) if any(sheet.entries(at).words()))
        if not len(required) <= width <= len(wanted):
            raise InputError(
                f"{path} has {width} columns, but with `header: false` the columns are: "
                f"{', '.join(wanted)}"
            )
        sheet = replace(sheet, names=wanted[:width])
    columns = {}
    for name in wanted:
        if name in required or sheet.has(name):
            entries = sheet.entries(sheet.find(name))
            columns[name] = [_with_point(text, sheet.decimal) for text in entries.values.tolist()]
            if name in required and "" in columns[name]:
                raise InputError(f"{entries.place(columns[name].index(''))} is empty")
    return pd.DataFrame(columns, index=pd.Index(list(sheet.lines or ()), name="line"))


def _with_point(text: str, decimal: str | None) -> str:
    number = text.strip().replace(decimal or ".", ".")
    return number if NUMBER.fullmatch(number) else text.strip()


def _find_separator(path: Path, lines: list[str], skip: int) -> str:
    """The one under which a table starts soonest; else the first that splits the first line."""
    heads = {
        separator: list(islice(_records(path, lines, skip, separator, strict=False), LOOK_AHEAD))
        for separator in _SEPARATORS + " "
    }
    headers = {separator: find_header(heads[separator]) for separator in _SEPARATORS}
    tops = {key: heads[key][at][0] for key, at in headers.items() if at is not None}
    if tops:
        return min(tops, key=lambda separator: tops[separator])
    for separator in _SEPARATORS:
        if any(len(entries) > 1 for _, entries in heads[separator][:1]):
            return separator
    # Spaces also occur within words, so they separate only where there are numbers between them.
    spaced = heads[" "]
    if find_header(spaced) is not None and any(map(NUMBER.fullmatch, spaced[-1][1])):
        return " "
    return ","


def _records(
    path: Path, lines: list[str], skip: int, separator: str, strict: bool = True
) -> Iterator[Record]:
    reader = csv.reader(lines[skip:], delimiter=separator, skipinitialspace=True, strict=strict)
    line = skip + 1
    try:
        for entries in reader:
            if any(entry.strip() for entry in entries):
                yield line, entries
            line = skip + reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(
                f"{path}, line {line} cannot be split into entries ({error}); mend its quotes, "
                "or set `separator` or `header`"
            ) from None

"""CSV, TSV and other delimited text."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from hdarepro.datasets.files.numerals import NUMBER, with_point
from hdarepro.datasets.files.opening import read_lines
from hdarepro.datasets.files.records import (
    Record,
    note_lines,
    sheet_of_records,
    with_marks,
)
from hdarepro.datasets.files.sheet import Sheet
from hdarepro.datasets.files.spec import TextOptions
from hdarepro.errors import InputError

_DEFAULTS = TextOptions()
_SEPARATORS = "\t;,|"
_SAMPLE_LINES, _SAMPLE_LETTERS = 20, 2000
_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?[,;\t]*\s*', re.IGNORECASE)

csv.field_size_limit(2**31 - 1)  # a column may hold whole documents


def read_text(path: Path, options: TextOptions, needs_labels: bool = True) -> Sheet:
    """The table in a text file, with the separator and the decimal marks that it shows."""
    lines = read_lines(path, options.encoding)
    skip = max(int(options.header or 0) - 1, 0)
    separator = options.separator
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        skip, separator = max(skip, 1), separator or hint[1]
    separator = separator or _find_separator(lines[skip:])
    records = _records(path, lines, skip, separator)
    sheet = sheet_of_records(str(path), records, options, needs_labels)
    above = [line for line, text in enumerate(lines[:skip], 1) if text.strip()]
    note_lines(f"{path}: skipped the text above the table", above)
    return with_marks(replace(sheet, is_text=True), options.decimal, separator)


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
            decimal = entries.notation.decimal
            columns[name] = [with_point(text.strip(), decimal) for text in entries.values.tolist()]
            if name in required and "" in columns[name]:
                raise InputError(f"{entries.place(columns[name].index(''))} is empty")
    return pd.DataFrame(columns, index=pd.Index(list(sheet.lines or ()), name="line"))


def _find_separator(lines: list[str]) -> str:
    """Spaces also occur within words, so they separate only numbers, where nothing else does."""
    head = [line.rstrip("\n") for line in lines[:_SAMPLE_LINES]]
    below_titles = "\n".join(head[len(head) // 2 :])
    if not any(mark in below_titles for mark in _SEPARATORS):
        return " " if any(map(NUMBER.fullmatch, below_titles.split())) else ","
    marks = [mark for mark in _SEPARATORS if mark in head[0] + below_titles]
    if len(marks) > 1:
        from clevercsv import Detector  # slow to import

        dialect = Detector().detect("\n".join(line[:_SAMPLE_LETTERS] for line in head), marks)
        if dialect and dialect.delimiter:
            return dialect.delimiter
    return marks[0]


def _records(path: Path, lines: list[str], skip: int, separator: str) -> Iterator[Record]:
    reader = csv.reader(lines[skip:], delimiter=separator, skipinitialspace=True, strict=True)
    line = skip + 1
    try:
        for entries in reader:
            yield line, entries
            line = skip + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line} cannot be split into entries ({error}); mend its quotes, or set "
            "`separator` or `header`"
        ) from None

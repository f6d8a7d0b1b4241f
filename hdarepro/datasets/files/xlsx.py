"""Excel workbooks: a worksheet's table, with its stored numbers, merged cells and formulas."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from hdarepro.datasets.files.opening import opened
from hdarepro.datasets.files.records import sheet_of_records, with_marks
from hdarepro.datasets.files.sheet import Sheet, Uncalculated
from hdarepro.datasets.files.spec import ColumnKey, DataFile
from hdarepro.errors import InputError
from hdarepro.names import listing


def read_xlsx(path: Path, spec: DataFile, needs_labels: bool) -> Sheet:
    """The table in a workbook. Every cell of a merged range has the range's value."""
    # openpyxl warns of each style and extension that it drops.
    with opened(path, "an .xlsx file") as stream, warnings.catch_warnings(action="ignore"):
        from openpyxl import load_workbook  # an optional dependency

        if _mentions(stream, b"purl.oclc.org/ooxml", "workbook.xml"):
            raise InputError(
                f"{path} is a Strict Open XML workbook; save it as an ordinary Excel Workbook"
            )
        worksheet = _chosen(path, load_workbook(stream, read_only=True).worksheets, spec.sheet)
        cells = [cell for cell in _cells(worksheet) if cell.value not in (None, "")]
        values = {cell.coordinate: _value(cell) for cell in cells}
        if formulas := [cell for cell in cells if cell.data_type == "f"]:
            results = load_workbook(stream, read_only=True, data_only=True)[worksheet.title]
            is_pending = _mentions(stream, b'fullCalcOnLoad="1"', "workbook.xml")
            values |= _results(formulas, results, is_pending)
        merged = []
        if _mentions(stream, b"mergeCell ", ".xml"):  # only the slow way of loading shows them
            merged = load_workbook(stream)[worksheet.title].merged_cells.ranges
    grid = np.full(_extent(cells), "", dtype=object)
    for cell in cells:
        grid[cell.row - 1, cell.column - 1] = values[cell.coordinate]

    # The layout shows before the merged ranges are filled, when a wide title is still one entry.
    margin = min((cell.row for cell in cells), default=1) - 1
    records = ((at + 1, list(map(str, grid[at]))) for at in range(margin, len(grid)))
    sheet = sheet_of_records(str(path), records, spec, needs_labels)
    _fill_merged(grid, merged)
    return with_marks(replace(sheet, columns=grid[np.array(sheet.lines) - 1].T), spec.decimal)


def _chosen(path: Path, worksheets: list[Any], key: ColumnKey | None) -> Any:
    """The worksheet that `sheet` names or, without that key, the only one with a table."""
    if key is None:
        chosen = [one for one in worksheets if _has_a_table(one)]
        chosen = chosen or worksheets[:1]
    else:
        chosen = [one for one in worksheets if one.title == str(key)]
        chosen = chosen or [one for number, one in enumerate(worksheets, 1) if number == key]
    if len(chosen) != 1:
        titles = [one.title for one in worksheets]
        raise InputError(f"{path}: set `sheet` to one of {listing(titles)}")
    return chosen[0]


def _cells(worksheet: Any) -> Iterator[Any]:
    """The cells that are stored. The stated size may be wrong, or reach a million rows down."""
    worksheet.reset_dimensions()
    return (cell for row in worksheet.iter_rows() for cell in row if hasattr(cell, "coordinate"))


def _has_a_table(worksheet: Any) -> bool:
    """Whether its values reach beyond the first row, and beyond the first column."""
    filled = (cell for cell in _cells(worksheet) if cell.value not in (None, ""))
    return any(cell.row > 1 and cell.column > 1 for cell in filled)


def _extent(cells: list[Any]) -> tuple[int, int]:
    rows, columns = [cell.row for cell in cells], [cell.column for cell in cells]
    return max(rows, default=0), max(columns, default=0)


def _value(cell: Any) -> Any:
    """What is stored, in its own type. A time without a date is a duration, in days."""
    value = cell.value
    if value is None or cell.data_type == "e":  # an error, such as #DIV/0!
        return ""
    if isinstance(value, time):
        value = datetime.combine(date.min, value) - datetime.min
    if isinstance(value, timedelta):
        value = value / timedelta(days=1)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _results(formulas: list[Any], results: Any, awaits_calculation: bool) -> dict[str, Any]:
    """Each formula's saved result. Libraries that write workbooks save none, or 0 for all."""
    places = {cell.coordinate for cell in formulas}
    saved = {cell.coordinate: cell for cell in _cells(results) if cell.coordinate in places}
    are_stand_ins = awaits_calculation and not any(cell.value for cell in saved.values())
    values: dict[str, Any] = {}
    for formula in formulas:
        result = saved[formula.coordinate]
        is_missing = result.value is None and result.data_type != "str"  # "str": an empty text
        text = Uncalculated(getattr(formula.value, "text", formula.value))
        values[formula.coordinate] = text if is_missing or are_stand_ins else _value(result)
    return values


def _mentions(stream: Any, text: bytes, ending: str) -> bool:
    """Whether a part of the workbook with this ending holds a text that openpyxl does not show."""
    with ZipFile(stream) as archive:
        parts = [name for name in archive.namelist() if name.endswith(ending)]
        return any(text in archive.read(name) for name in parts)


def _fill_merged(grid: NDArray[Any], ranges: Iterable[Any]) -> None:
    for merged in ranges:
        block = grid[merged.min_row - 1 : merged.max_row, merged.min_col - 1 : merged.max_col]
        if block.size:
            block.fill(block[0, 0])

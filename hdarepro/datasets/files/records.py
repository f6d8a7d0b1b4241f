"""Find the table among the lines of a text file or a worksheet.

Every line below the header is a sample, unless it cannot be one. A note names the skipped lines.
"""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, tee
from statistics import median_high
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hdarepro.datasets.files.numerals import (
    GROUPED,
    Notation,
    is_number,
    is_word,
    parse_number,
    proved_decimal,
)
from hdarepro.datasets.files.sheet import LABEL_NAMES, Sheet
from hdarepro.datasets.files.spec import TextOptions
from hdarepro.errors import InputError
from hdarepro.names import fold

log = logging.getLogger(__name__)

Record = tuple[int, list[str]]  # a line's number, and its entries
Rows = list[NDArray[Any]]

_LOOK_AHEAD = 100  # records that show the layout
_TOTALS = {"total", "totals", "grand total", "sum"}
_SYMBOL = r"([kcdmnuµμMG]?(g|m|s|[lL]|V|A|W|Hz|Pa|N|J|K|mol|Hg)|h|min|ha)[23²³]?"
_UNIT = re.compile(
    rf"[(\[].+[)\]]|°.*|[%‰$€£]|{_SYMBOL}|.+/{_SYMBOL}|mmHg|pp[mb]|[br]pm|dB|years?|days?|counts?"
)


def sheet_of_records(
    origin: str, records: Iterator[Record], options: TextOptions, needs_labels: bool
) -> Sheet:
    """The samples among a file's records, as text.

    Where every sample `needs_labels`, a row of empty entries is none, and is skipped.
    """
    records, ahead = tee(records)
    head = _first_filled(ahead, options.header or 1)
    del ahead  # or `tee` would hold every record
    start = (_find_header(head) or 0) if options.header is None else 0
    has_header = options.header is not False
    if len(head) <= start + has_header:
        below = " below a `header` line" if has_header else ""
        raise InputError(f"{origin} has no rows of data{below}")
    top, names = head[start][0], [entry.strip() for entry in head[start][1]]
    # R's write.table gives the header no entry for the rows' names.
    has_row_names = _used_width(head[start + has_header][1]) == len(names) + 1
    if has_row_names:
        names.insert(0, "")
    n_named = _used_width(names)
    # People who type a few labels into the last column leave the other lines without its comma.
    labels = {fold(str(getattr(options, "label", None) or name)) for name in LABEL_NAMES}
    ends_in_label = bool(labels & {fold(names[n_named - 1]), str(n_named)})
    fewest = n_named - (ends_in_label and not needs_labels)

    rows: Rows = []
    ragged: dict[int, int] = {}  # the width of each row that has too few or too many entries
    lines, skipped, empty = [], [], []
    for line, entries in records:
        width = _used_width(entries)
        if has_header and line <= top:
            if width and line < top:
                skipped.append(line)
        elif not width and (needs_labels or len(entries) < fewest):
            empty.append(line)
        else:
            if len(entries) < fewest or width > len(names):
                ragged[len(rows)] = width
            padded = entries[: len(names)] + [""] * (len(names) - len(entries))
            # Half the memory of Python's strings, and no entry loses its spelling.
            rows.append(np.array(padded, dtype=np.dtypes.StringDType()))
            lines.append(line)

    first = int(has_header and _is_units(rows, needs_labels))
    end = first + _count_above_footer(rows[first:], needs_labels, {at - first for at in ragged})
    if wrong := [at for at in ragged if first <= at < end]:
        raise InputError(
            f"{origin}, line {lines[wrong[0]]} has {ragged[wrong[0]]} entries, but line {top} has "
            f"{n_named}; complete or remove the line, or set `separator` or `header`"
        )
    columns = np.stack(rows[first:end]).T
    if has_row_names and len(set(columns[0].tolist())) < end - first:
        raise InputError(
            f"{origin}, line {top} has one entry fewer than the next row; name every column, or "
            "set `header` or `separator`"
        )

    valueless = [lines[at] for at in range(first, end) if not _used_width(rows[at])]
    note_lines(
        f"{origin}: skipped the text around the table", skipped + lines[:first] + lines[end:]
    )
    note_lines(f"{origin}: skipped empty lines", [at for at in empty if at < lines[-1]])
    note_lines(f"{origin}: took empty rows for samples without values", valueless)
    return Sheet(
        origin,
        columns,
        names=names if has_header else None,
        lines=lines[first:end],
        header_line=top if has_header else None,
    )


def with_marks(sheet: Sheet, decimal: str | None, separator: str = "") -> Sheet:
    """The sheet with each column's decimal mark and thousands separator.

    1,234 and 1.234 can be read in two ways. In a column whose own entries prove no mark, each
    has one reading, which the other columns can only allow or rule out.
    """
    if decimal:
        return replace(sheet, notations=[GROUPED[decimal]] * sheet.width)
    proved = [proved_decimal(column.tolist()) for column in sheet.columns]
    mark = "," if "," in proved and "." not in proved else "."
    notations = []
    for at, own in enumerate(proved):
        if own == mark:
            notations.append(GROUPED[mark])
        elif own or separator != "," or not (example := _grouped_number(sheet.columns[at])):
            notations.append(Notation(mark))
        elif "." in proved and "," not in proved:  # as Excel writes thousands in a CSV file
            notations.append(GROUPED["."])
            note = "%s: took the comma of %r in %s to separate thousands, beside decimal points"
            log.warning(note, sheet.origin, example, sheet.title(at))
        else:
            notations.append(Notation("."))
    return replace(sheet, notations=notations)


def _first_filled(records: Iterator[Record], first_line: int) -> list[Record]:
    """The first records that hold anything: enough to show the layout."""
    filled = (record for record in records if record[0] >= first_line and _used_width(record[1]))
    return list(islice(filled, _LOOK_AHEAD))


def _find_header(records: Sequence[Record]) -> int | None:
    """The position of the first record that is as wide as the table, unless data comes first."""
    last = [entries for _, entries in records[-_LOOK_AHEAD // 2 :]]
    for at, (_, entries) in enumerate(records[:-1]):
        below = last[-(len(records) - at - 1) :]
        width, following = _used_width(entries), records[at + 1][1]
        most, usual = median_high(map(len, below)), median_high(map(_used_width, below))
        lacks_row_names = width == usual - 1 and _has_numbers(following)
        is_wide = usual <= width <= min(most, len(following))
        is_wide |= lacks_row_names and not _has_label(following)
        is_data = 2 * sum(map(is_number, entries)) > max(width, 2) and not _has_label(entries)
        if is_wide and width > 1 and not _is_title(entries, following) and not (at and is_data):
            return at
        if is_data:
            break
    return None


def note_lines(text: str, lines: Sequence[int]) -> None:
    """Log a note that ends in these lines' numbers, if there are any."""
    runs = []
    for _, run in groupby(enumerate(lines), key=lambda item: item[1] - item[0]):
        first, *others = (line for _, line in run)
        runs.append(f"{first} to {others[-1]}" if others else str(first))
    more = f" and more, {len(lines):,} in all" if len(runs) > 20 else ""
    if lines:
        log.warning("%s (line %s%s)", text, ", ".join(runs[:20]), more)


def _used_width(entries: Sequence[str] | NDArray[Any]) -> int:
    """The number of entries, not counting blank ones at the end."""
    return next((width for width in range(len(entries), 0, -1) if entries[width - 1].strip()), 0)


def _has_numbers(entries: list[str]) -> bool:
    return any(map(is_number, entries))


def _has_label(entries: list[str]) -> bool:
    return any(fold(entry) in LABEL_NAMES for entry in entries)


def _is_title(entries: list[str], following: list[str]) -> bool:
    """A title may happen to be as wide as the table, but the labels' name is then below it."""
    return _has_label(following) and not _has_numbers(following) and not _has_label(entries)


def _is_numeric(rows: Rows, column: int) -> bool:
    """Whether most of the column's first values are numbers."""
    values = [row[column] for row in rows[:_LOOK_AHEAD]]
    return sum(map(is_number, values)) > sum(map(is_word, values))


def _recurs(entry: str, rows: Rows, column: int) -> bool:
    return any(row[column].strip() == entry.strip() for row in rows)


def _is_units(rows: Rows, needs_labels: bool) -> bool:
    """Whether the first row is a second line of the header. A row of "ND" is a sample."""
    entries, below = [entry.strip() for entry in rows[0].tolist()], rows[1:]
    if not below or _has_numbers(entries):
        return False
    units = []
    for column, entry in enumerate(entries):
        if is_word(entry) and _is_numeric(below, column):
            units.append(entry)
        elif is_word(entry) and _recurs(entry, below, column):  # a class or a category
            return False
    if any(map(_UNIT.fullmatch, units)) or len(set(units)) > 3:
        return True
    # Without a known class, the row is no labeled sample. A target's row needs none.
    return needs_labels and len(units) > 1 and ("" in entries or len(set(units)) > 1)


def _count_above_footer(rows: Rows, needs_labels: bool, ragged: set[int]) -> int:
    """The number of rows above a last row of totals and any remarks."""
    end = len(rows)
    while end > 1 and _may_be_remark(rows[end - 1]):
        end -= 1
    if end > 1 and _is_total(rows[end - 1], rows[: end - 1], needs_labels):
        return end - 1
    # A word alone in its row may also be a sample's name or class, with every value missing.
    is_foreign = len(rows[0]) > 2 and (needs_labels or _is_numeric(rows[:end], 0))
    count = len(rows)
    for at in reversed(range(end, len(rows))):
        word = rows[at][0]
        if is_word(word) and (is_foreign or at in ragged) and not _recurs(word, rows[:end], 0):
            count = at
        elif word.strip():
            break
    return count


def _may_be_remark(row: NDArray[Any]) -> bool:
    return _used_width(row) <= 1 and not is_number(row[0]) and not _says_total(row[0])


def _says_total(entry: str) -> bool:
    return fold(entry).rstrip(":") in _TOTALS


def _is_total(row: NDArray[Any], above: Rows, needs_labels: bool) -> bool:
    """Whether a row that starts with Total cannot be a sample of that name."""
    name, *values = row.tolist()
    if not _says_total(name) or _recurs(name, above, 0):
        return False
    if any(value.strip() and not is_number(value) and value[0] != "=" for value in values):
        return False
    if _is_numeric(above, 0) or (needs_labels and not all(map(str.strip, values))):
        return True
    return any(_is_sum(row[at], [other[at] for other in above]) for at in range(1, len(row)))


def _is_sum(total: str, parts: list[str]) -> bool:
    for notation in GROUPED.values():
        numbers = np.array([parse_number(text, notation) for text in (total, *parts)], float)
        if numbers[0] and np.isclose(np.nansum(numbers[1:]), numbers[0], rtol=1e-3, atol=0):
            return True
    return False


def _grouped_number(column: NDArray[Any]) -> str | None:
    """The first entry with a comma, if it is one such as 1,234."""
    text = next((text for text in column.tolist() if "," in text), None)
    return text if text and parse_number(text, GROUPED["."]) is not None else None

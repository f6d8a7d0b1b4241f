"""The table among the lines of a text file or a worksheet: below titles, above totals."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import median_high

import numpy as np

from hdarepro.datasets.files.entries import is_number, is_word, shown_decimal
from hdarepro.datasets.files.names import LABEL_NAMES, fold
from hdarepro.datasets.files.sheet import Sheet
from hdarepro.datasets.files.spec import TextOptions
from hdarepro.errors import InputError

__all__ = ["LOOK_AHEAD", "Record", "find_header", "sheet_of_records", "used_width"]

Record = tuple[int, list[str]]  # a line's number, and its entries; never all blank

LOOK_AHEAD = 100  # records that show the layout and the decimal mark
_TOTALS = {"total", "totals", "grand total", "sum"}
_MAX_FOOTER = 5


def find_header(records: Sequence[Record]) -> int | None:
    """The position of the first record that is as wide as the table, unless data comes first."""
    last = [entries for _, entries in records[-LOOK_AHEAD // 2 :]]
    for at, (_, entries) in enumerate(records[:-1]):
        below = last[-(len(records) - at - 1) :]
        width, following = used_width(entries), records[at + 1][1]
        most, usual = median_high(map(len, below)), median_high(map(used_width, below))
        # R's write.table gives the header no entry for the rows' names.
        lacks_one = width == usual - 1 and _has_numbers(following) and not _has_label(following)
        is_wide = usual <= width <= min(most, len(following)) or lacks_one
        n_numbers = sum(map(is_number, entries))
        is_data = 2 * n_numbers > max(width, 2) and not _has_label(entries)
        if is_wide and width > 1 and not _is_title(entries, following) and not (at and is_data):
            return at
        if is_data:
            break
    return None


def sheet_of_records(origin: str, records: Iterator[Record], options: TextOptions) -> Sheet:
    head = list(islice(records, LOOK_AHEAD))
    start = (find_header(head) or 0) if options.header is None else 0
    skipped = [line for line, _ in head[:start]]
    data = head[start:] if options.header is False else head[start + 1 :]
    if not data:
        below = "" if options.header is False else " below a `header` line"
        raise InputError(f"{origin} has no rows of data{below}")
    if options.header is not False and len(data) > 2 and _is_units(data[0][1], data[1][1]):
        skipped.append(data.pop(0)[0])
    top, names = head[start][0], [entry.strip() for entry in head[start][1]]
    has_row_names = used_width(data[0][1]) == len(names) + 1
    if has_row_names:
        names.insert(0, "")

    lines, rows, named = [], [], used_width(names)
    for line, entries in _without_footer(chain(data, records), named, skipped):
        if len(entries) < named or used_width(entries) > len(names):
            raise InputError(
                f"{origin}, line {line} has {used_width(entries)} entries, but line {top} has "
                f"{named}; complete or remove the line, or set `separator` or `header`"
            )
        lines.append(line)
        padded = entries[: len(names)] + [""] * (len(names) - len(entries))
        # Half the memory of Python's strings, and no entry loses its spelling.
        rows.append(np.array(padded, dtype=np.dtypes.StringDType()))
    columns = np.stack(rows).T
    if has_row_names and len(set(columns[0].tolist())) < len(lines):
        raise InputError(
            f"{origin}, line {top} has one entry fewer than the next row; name every column, or "
            "set `header` or `separator`"
        )

    numbers = ", ".join(map(str, skipped))
    return Sheet(
        origin,
        columns,
        names=None if options.header is False else names,
        lines=lines,
        header_line=None if options.header is False else top,
        decimal=options.decimal or shown_decimal(entry for _, row in data for entry in row[:1000]),
        notes=(f"{origin}: skipped the text around the table (line {numbers})",) if skipped else (),
    )


def used_width(entries: Sequence[str]) -> int:
    """The number of entries, not counting blank ones at the end."""
    return next((width for width in range(len(entries), 0, -1) if entries[width - 1].strip()), 0)


def _has_numbers(entries: list[str]) -> bool:
    return any(map(is_number, entries))


def _has_label(entries: list[str]) -> bool:
    return any(fold(entry) in LABEL_NAMES for entry in entries)


def _is_title(entries: list[str], following: list[str]) -> bool:
    """A title may happen to be as wide as the table, but the labels' name is then below it."""
    return _has_label(following) and not _has_numbers(following) and not _has_label(entries)


def _is_units(entries: list[str], following: list[str]) -> bool:
    """Whether this is a second line of the header: no numbers, and words above several."""
    pairs = zip(entries, following, strict=False)
    n_words = sum(is_word(entry) and is_number(below) for entry, below in pairs)
    return n_words > 1 and not _has_numbers(entries)


def _without_footer(records: Iterator[Record], width: int, skipped: list[int]) -> Iterator[Record]:
    """All but a last row of totals and the remarks below it, whose lines join `skipped`."""
    held = deque([next(records)])
    for record in records:
        held.append(record)
        if len(held) > _MAX_FOOTER:
            yield held.popleft()
    end = len(held)
    while end > 1 and width > 2 and _is_remark(held[end - 1][1]):
        end -= 1
    if end > 1 and _is_total(held[end - 1][1]) and not _is_total(held[end - 2][1]):
        end -= 1
    skipped.extend(line for line, _ in islice(held, end, None))
    yield from islice(held, end)


def _is_remark(entries: list[str]) -> bool:
    return used_width(entries) == 1 and not is_number(entries[0])


def _is_total(entries: list[str]) -> bool:
    words = [fold(entry) for entry in entries if entry.strip() and not is_number(entry)]
    return len(words) == 1 and words[0].rstrip(":") in _TOTALS and fold(entries[0]) in words

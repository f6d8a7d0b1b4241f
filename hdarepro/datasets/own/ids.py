"""Columns that name or number the rows. As features they would often give the label away."""

from collections import Counter

import numpy as np
import pandas as pd

from hdarepro.arrays import Floats, Ints
from hdarepro.datasets.files.entries import GAPS, NUMBER, canonical
from hdarepro.datasets.files.numerals import measurements
from hdarepro.datasets.files.sheet import Sheet

_ENOUGH_ROWS = 10  # to tell a pattern from chance


def doubt_of_named_id(sheet: Sheet, column: int, rows: Ints) -> str | None:
    """Why a column with an id's name, or with none, may be a feature all the same."""
    names = sheet.names or ()
    if not names[column] and any(names[:column]):  # pandas and R put their index first
        return "it has no name"
    words = [word for word in sheet.entries(column).take(rows).words() if word.lower() not in GAPS]
    distinct = Counter(words)
    numbers = [float(word) for word in words if NUMBER.fullmatch(word)]
    if 2 * len(measurements(distinct)) >= len(distinct) and any(number % 1 for number in numbers):
        return "by its name, though it holds fractions"
    # These also name scores and places. Joined tables repeat their index, but still count up.
    if names[column].lower() in ("index", "row") and len(distinct) < 0.5 * len(numbers):
        counts_up = np.median(np.diff(numbers)) == 1
        return None if counts_up else "by its name, though its numbers repeat"
    return None


def names_the_rows(codes: Floats) -> bool:
    """Whether nearly every row has a category of its own, as with names, files and times."""
    present = codes[~np.isnan(codes)]
    return len(present) >= _ENOUGH_ROWS and len(np.unique(present)) >= 0.9 * len(present)


def counters(X: Floats) -> list[int]:
    """The columns that count the rows: in order, shuffled, or rising with gaps."""
    n = len(X)
    if not n:
        return []
    found = []
    for column in np.flatnonzero(X.max(axis=0) >= X.min(axis=0) + n - 1):
        values = X[:, column]
        if np.abs(values).max() > 2**63 or (values != np.round(values)).any():
            continue
        # The weaker the pattern, the more rows it takes to tell it from chance.
        in_order = n >= 3 and (np.diff(values) == 1).all()
        shuffled = np.ptp(values) == n - 1 and len(np.unique(values)) == n
        if in_order or (n >= _ENOUGH_ROWS and (shuffled or (np.diff(values) > 0).all())):
            found.append(int(column))
    return found


def numbers_the_rows(counter: Floats, rows: Ints) -> bool:
    """Whether a counter is the rows' numbers from 0 or 1, where another may be a year or an age."""
    numberings = (rows, rows + 1, np.arange(len(rows)), np.arange(len(rows)) + 1)
    is_one = any(np.array_equal(np.sort(counter), numbers) for numbers in numberings)
    return is_one and len(rows) >= _ENOUGH_ROWS


def id_table(sheet: Sheet, columns: list[int], rows: Ints) -> pd.DataFrame:
    """These columns as they were written."""
    table = {}
    for at in columns:
        name = (sheet.names[at] or "index") if sheet.names else sheet.title(at)
        values = sheet.entries(at).take(rows).values
        if values.dtype.kind == "f":  # a matrix holds its ids as floats
            values = np.array([canonical(str(value)) for value in values.tolist()], dtype=object)
        table[sheet.title(at) if name in table else name] = values
    return pd.DataFrame(table, index=range(len(rows)))

"""The signs that a column cannot be a feature: it names the rows, or gives their labels away.

Each function returns its columns with the reason, as it stands in a note.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.datasets.files.numerals import measurements
from hdarepro.datasets.files.sheet import GAPS, ID_NAME, NUMBER
from hdarepro.datasets.own.samples import Samples

Reasons = dict[int, str]

ID, EMPTY = "an id", "empty in the rows to be labeled"
TEXT = "text, which an encoder can turn into features, as docs/own-data.md shows"
NAMING = ID, TEXT, "dates", "a row counter"  # such columns go with the predictions
# A column with one of these reasons may be a feature all the same, so the user is asked.
DOUBTS = NO_NAME, FRACTIONS, REPEATS, RISES = (
    "it has no name",
    "by its name, though it holds fractions",
    "by its name, though its numbers repeat",
    "its whole numbers only rise",
)

ENOUGH_ROWS = 10  # to tell a pattern from chance
MOST = 0.9
FILLS = np.array([99, 99.9, 99.99, 999, 999.9, 9999, 9999.9, 99999, 999999])  # with either sign
HUGE = 1e20
FAR = 4  # times as far from the median as any other value

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"""( \d{{4}} [-/.] \d\d? [-/.] \d\d? | \d\d? [-/.] \d\d? [-/.] (\d\d){{1,2}}
         | (19|20)\d\d - [01]\d
         | (\w+,\ )? ( \d\d?\.? [-/\ ]? {_MONTH} | {_MONTH} (\ \d\d?,?)? ) [-/\ ]? (\d\d){{1,2}}
         ) ( [T,\ ]+ \d\d?:\d\d .* )?""",
    re.IGNORECASE | re.VERBOSE,
)
_DIGITS_OF_A_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])\.0")


def by_name(samples: Samples, columns: Iterable[int]) -> Reasons:
    """The columns that have an id's name, or none."""
    names = samples.header
    return {
        at: _id_or_doubt(samples, at) for at in columns if names and ID_NAME.fullmatch(names[at])
    }


def by_values(samples: Samples, X: Floats, categories: Mapping[int, Sequence[str]]) -> Reasons:
    """The columns of X that are dates, names, counters or copies of the label."""
    is_filled = ~np.isnan(X).all(axis=1)  # an empty row has no id either
    filled = X if is_filled.all() else X[is_filled]
    reasons = _counters(filled, samples.rows[is_filled]) if len(filled) >= ENOUGH_ROWS else {}
    if len(reasons) == X.shape[1]:  # nothing else is there, so they are measurements in order
        reasons = {}
    for at, words in categories.items():
        reasons.pop(at, None)
        codes = X[~np.isnan(X[:, at]), at]
        if words and sum(bool(_DATE.fullmatch(word)) for word in words) >= MOST * len(words):
            reasons[at] = "dates"
        elif len(codes) >= ENOUGH_ROWS and len(np.unique(codes)) >= MOST * len(codes):
            reasons[at] = TEXT if is_prose(words) else ID
    for at in np.flatnonzero(np.fmin.reduce(X) >= 19000101).tolist():
        if all(_DIGITS_OF_A_DATE.fullmatch(str(day)) or day != day for day in X[:, at].tolist()):
            reasons[at] = "dates"
    copies = label_copies(X[samples.classes.labeled], samples.classes.y)
    return reasons | dict.fromkeys(copies, "a copy of the label")


def by_gaps(samples: Samples, X: Floats) -> Reasons:
    """The columns that the rows to be labeled lack, such as one that was noted with the label."""
    gaps, labeled = np.isnan(X), samples.classes.labeled
    unlabeled = np.delete(gaps, labeled, axis=0) if len(labeled) < len(X) else gaps
    is_empty = unlabeled.all(axis=0)
    if len(labeled):
        is_empty |= (unlabeled.mean(axis=0) >= MOST) & (gaps[labeled].mean(axis=0) < 0.5)
    return dict.fromkeys(np.flatnonzero(is_empty).tolist(), EMPTY)


def label_copies(X: Floats, y: Labels) -> list[int]:
    """The columns that have a value of their own for each class, or are its one-hot coding."""
    order = np.argsort(y, kind="stable")
    _, starts, counts = np.unique(y[order], return_index=True, return_counts=True)
    repeats = counts - 1  # the rows that could have told a column from the label, and did not
    if not len(y) or repeats.sum() - repeats.max() < ENOUGH_ROWS:
        return []
    by_class = X[order]
    values = np.fmin.reduceat(by_class, starts)
    is_fixed = (values == np.fmax.reduceat(by_class, starts)).all(axis=0)
    copies, marks = [], {}
    for at in np.flatnonzero(is_fixed & (np.isnan(X).mean(axis=0) < 0.5)).tolist():
        if len(np.unique(values[:, at])) == len(values):
            copies.append(at)
        elif values[:, at].sum() == values[:, at].max() == 1:
            marks[at] = values[:, at].argmax()
    return [*copies, *marks] if len(set(marks.values())) == len(values) else copies


def fill_values(column: Floats) -> Floats:
    """A column's marks for a gap: nines, or huge numbers, that lie far from all its others."""
    is_mark = np.isin(np.abs(column), FILLS) | (np.abs(column) >= HUGE)
    marks, others = np.unique(column[is_mark]), column[~is_mark & ~np.isnan(column)]
    if not len(marks) or len(others) < ENOUGH_ROWS or not np.ptp(others):
        return marks[:0]
    median = np.median(others)
    return marks[np.abs(marks - median) > FAR * np.abs(others - median).max()]


def name_the_same_objects(domains: Sequence[tuple[Labels, Labels]]) -> bool:
    """Whether the ids that several domains have come with the same labels, and not by design.

    Each domain gives its ids and their labels. Files that are sorted by class, or that take the
    classes in turn, agree anyway: there each label follows from the one before it.
    """
    first_labels: dict[str, str] = {}
    pairs = []
    for ids, y in domains:
        own = dict(zip(ids[ids != ""].tolist(), y[ids != ""].astype(str).tolist(), strict=True))
        pairs += [(first_labels[name], own[name]) for name in own if name in first_labels]
        first_labels = own | first_labels
    agreed = [label for label, other in pairs if label == other]
    usual_next = {label: n for (label, _), n in Counter(pairwise(agreed)).most_common()[::-1]}
    n_surprises = len(agreed) - 1 - sum(usual_next.values()) - len(usual_next)
    return len(agreed) >= 0.97 * len(pairs) and n_surprises >= max(
        ENOUGH_ROWS / 2, 0.1 * len(agreed)
    )


def is_prose(texts: Sequence[str]) -> bool:
    """Whether the texts average more than four words."""
    return sum(len(text.split()) for text in texts) > 4 * len(texts)


def _id_or_doubt(samples: Samples, column: int) -> str:
    names = samples.header
    if not names[column] and any(names[:column]):  # pandas and R put their index first
        return NO_NAME
    words = [word for word in samples.entries(column).words() if word.lower() not in GAPS]
    distinct = Counter(words)
    numbers = [float(word) for word in words if NUMBER.fullmatch(word)]
    if any(number % 1 for number in numbers) and 2 * len(measurements(distinct)) >= len(distinct):
        return FRACTIONS
    # These also name scores and places. Joined tables repeat their index, but still count up.
    if names[column].lower() in ("index", "row") and len(distinct) < 0.5 * len(numbers):
        return ID if np.median(np.diff(numbers)) == 1 else REPEATS
    return ID


def _counters(X: Floats, rows: Ints) -> Reasons:
    """The columns that count the rows, in any order, or that rise as a counter with gaps would."""
    reasons = {}
    for at in np.flatnonzero(np.fmax.reduce(X) - np.fmin.reduce(X) >= MOST * len(X) - 1).tolist():
        is_filled = ~np.isnan(X[:, at])
        values = X[is_filled, at]
        are_whole = np.abs(values).max() <= 2**63 and (values == np.round(values)).all()
        if not are_whole or is_filled.mean() < MOST:
            continue
        steps = np.diff(values)
        if (np.diff(np.sort(values)) == 1).all() or np.array_equal(steps, np.diff(rows[is_filled])):
            reasons[at] = "a row counter"
        elif (steps > 0).all():
            reasons[at] = RISES
    return reasons

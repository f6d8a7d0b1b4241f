"""Which labels may be no classes. The readers and the estimators both go by these rules.

A label here is a number or a text, and the text "-1" counts as the number.
"""

from collections.abc import Collection
from math import isfinite, nan

# How programs write a missing value, in lower case. Among words, `none` is usually meant.
GAPS = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"})
MANY_CLASSES = 10  # up to so many fractional labels may well be doses or grades


def looks_missing(label: object) -> bool:
    """Whether a label is a text such as NA, which may be a gap or North America."""
    return isinstance(label, str) and label.lower() in GAPS


def minus_one_may_mean_unlabeled(classes: Collection[object]) -> bool:
    """Whether -1 may be scikit-learn's mark for an unlabeled row.

    It is a class beside other negative labels, and where the only other label is 1.

    Examples
    --------
    >>> minus_one_may_mean_unlabeled([-1, 0, 1]), minus_one_may_mean_unlabeled([-1, 1])
    (True, False)
    """
    numbers = [_number(label) for label in classes]
    negative = {number for number in numbers if number < 0}
    return negative == {-1} and set(numbers) != {-1, 1}


def have_fractions(classes: Collection[object]) -> bool:
    """Whether all labels are numbers, and some are not whole."""
    numbers = [_number(label) for label in classes]
    return all(map(isfinite, numbers)) and any(number % 1 for number in numbers)


def are_continuous(classes: Collection[object], n_rows: int) -> bool:
    """Whether the labels are measurements: many fractions, most of them on a single row."""
    return len(classes) > max(MANY_CLASSES, n_rows / 2) and have_fractions(classes)


def _number(label: object) -> float:
    try:
        return float(str(label))
    except ValueError:
        return nan

"""Preprocessing steps, which fit and transform. None of them reads a label."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import Self

import numpy as np

from hdarepro.arrays import Floats, Ints
from hdarepro.datasets.domain import Categories, Domain
from hdarepro.errors import InputError, check_known

# These make a table into plain numbers, so they come before the others.
CLEANING_STEPS = ("impute", "onehot")
STEPS = (
    *CLEANING_STEPS,
    "l1",
    "l2",
    "zscore",
    "zscore_rows",
    "center",
    "binarize",
    "bias",
    "pca:N",
)

# A row's length is one of its dimensions, so rows of fewer features lose too much with it.
FEWEST_FOR_UNIT_ROWS = 20
OWN_AXES = "the step pca gives each domain its own"  # why there is no one feature space
UNLIKE_UNITS = 100  # Counts of words, which share a unit, differ by less.

MAX_VALUE = 1e150  # its square is still a number
MAX_ONE_HOT_ENTRIES = 100_000_000  # 0.8 GB, which the steps and the methods copy several times

Transform = Callable[[Floats], Floats]


class Preprocessing:
    """Named steps and, once fitted, their statistics. `categories` is that of the `Domain`."""

    def __init__(self, steps: Sequence[str], categories: Categories | None = None) -> None:
        self.steps = tuple(map(check_step, steps))
        self.categories = dict(categories or {})

    def fit(self, X: Floats) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Floats, unseen: Ints | None = None) -> Floats:
        """Transform all rows. The `unseen` ones stay out of the column statistics."""
        self._check_rows(X)
        _check_fitting(len(X) - (0 if unseen is None else len(unseen)), self.steps, self.categories)
        self.transforms_: list[Transform] = []
        categories = self.categories
        for step in self.steps:
            seen = X if unseen is None else np.delete(X, unseen, axis=0)
            self.transforms_.append(_fitted(step, seen, categories))
            X = self.transforms_[-1](X)
            if step == "onehot":
                categories = {}
        return X

    def transform(self, X: Floats) -> Floats:
        self._check_rows(X)
        for transform in self.transforms_:
            X = transform(X)
        return X

    def _check_rows(self, X: Floats) -> None:
        _check_magnitudes(X)
        if lacking := _lacking(X, self.categories, self.steps):
            step, reason = next(iter(lacking.items()))
            raise InputError(f"the data has {reason}; start `preprocess` with the step {step}")


def preprocess(
    X: Floats,
    steps: Sequence[str],
    unseen: Ints | None = None,
    categories: Categories | None = None,
) -> Floats:
    """Apply the steps to a whole domain. The `unseen` rows stay out of the column statistics."""
    return Preprocessing(steps, categories).fit_transform(X, unseen)


def check_step(step: str) -> str:
    if not re.fullmatch(r"pca:([1-9][0-9]{0,8}|0\.[0-9]*[1-9][0-9]*)", step):
        if step.startswith("pca"):
            raise InputError(
                f"write '{step}' with its number of directions or its share of the variance, such "
                "as pca:50 or pca:0.6"
            )
        check_known("step", step, STEPS)
    return step


def missing_steps(domain: Domain, steps: Sequence[str]) -> dict[str, str]:
    """Return the steps that must come before these, each with what in the domain needs it."""
    return _lacking(domain.X, domain.categories, steps, domain.columns)


def width_after(domain: Domain, steps: Sequence[str]) -> int:
    """Return the number of features that a method gets, or refuse steps that cannot be fitted."""
    n_rows, width = domain.X.shape
    _check_magnitudes(domain.X, domain.columns)
    _check_fitting(n_rows, steps, domain.categories, domain.columns)
    if "onehot" in steps:
        width += sum(len(names) - 1 for names in domain.categories.values())
    for step in steps:
        if step.startswith("pca:0."):  # only the data can tell
            return preprocess(domain.X, steps, categories=domain.categories).shape[1]
        if step.startswith("pca:") and int(step[4:]) > min(n_rows - 1, width):
            raise InputError(
                f"{step} is above the rank of {n_rows} centred rows of {width} features"
            )
        width = int(step[4:]) if step.startswith("pca:") else width + (step == "bias")
    return width


def has_pca(steps: Sequence[str]) -> bool:
    """Whether these steps give a domain axes of its own."""
    return any(step.startswith("pca:") for step in steps)


def standard_steps(width: int) -> tuple[str, ...]:
    """The steps that suit the methods' defaults, for a table of this many features."""
    return ("zscore", "l2") if width >= FEWEST_FOR_UNIT_ROWS else ("zscore",)


def unlike_units(*domains: Domain) -> str | None:
    """Name two columns of these domains whose spreads are wildly different, if there are any."""
    spreads = np.concatenate([np.ptp(domain.X, axis=0) for domain in domains])
    names = [_feature(at, each.columns) for each in domains for at in range(each.X.shape[1])]
    varying = [at for at in np.argsort(spreads) if spreads[at] > 0]
    if not varying:
        return None
    narrow, wide = varying[(len(varying) - 1) // 4], varying[-1]  # a few columns barely vary
    if spreads[wide] < UNLIKE_UNITS * spreads[narrow]:
        return None
    return (
        f"{names[wide]} spans {spreads[wide]:.3g}, and {names[narrow]} only {spreads[narrow]:.3g}"
    )


def _feature(at: int, names: Sequence[str] | None) -> str:
    return f"column {names[at]!r}" if names else f"feature {at + 1}"


def _check_magnitudes(X: Floats, names: Sequence[str] | None = None) -> None:
    is_huge = (X > MAX_VALUE) | (X < -MAX_VALUE)
    if is_huge.any():
        row, column = np.unravel_index(is_huge.argmax(), X.shape)
        raise InputError(
            f"{_feature(int(column), names)} holds {X[row, column]:.3g}, which is too large to "
            "compute with; if it stands for a missing value, leave that entry empty"
        )


def _check_fitting(
    n_rows: int, steps: Sequence[str], categories: Categories, names: Sequence[str] | None = None
) -> None:
    """Refuse steps that would turn one row into zeros, or many rows into gigabytes."""
    for step in steps:
        if n_rows == 1 and step.partition(":")[0] in ("center", "zscore", "pca"):
            raise InputError(
                f"the step {step} would turn a single row into zeros; give more rows, or a "
                "`preprocess` without it"
            )
    n_entries = n_rows * sum(map(len, categories.values()))
    if "onehot" in steps and n_entries > MAX_ONE_HOT_ENTRIES:
        widest = max(categories, key=lambda at: len(categories[at]))
        raise InputError(
            f"{_feature(widest, names)} has {len(categories[widest]):,} categories, so one-hot "
            f"coding {n_rows:,} rows makes {n_entries:,} entries, over the limit of "
            f"{MAX_ONE_HOT_ENTRIES:,}; leave the column out with `ignore`, or merge its rare "
            "categories"
        )


def _lacking(
    X: Floats, categories: Categories, steps: Sequence[str], names: Sequence[str] | None = None
) -> dict[str, str]:
    leading = set(takewhile(lambda step: step in CLEANING_STEPS, steps))
    lacking = {}
    if "impute" not in leading and (gaps := np.isnan(X)).any():
        first = _feature(int(gaps.any(axis=0).argmax()), names)
        lacking["impute"] = f"missing values ({gaps.sum():,} in all, some in {first})"
    if "onehot" not in leading and categories:
        at = min(categories)
        example = f"{_feature(at, names)}, with {categories[at][0][:40]!r}"
        lacking["onehot"] = f"categorical columns ({len(categories)} in all, such as {example})"
    return lacking


def _fitted(step: str, seen: Floats, categories: Categories) -> Transform:
    """Return a step as a function of rows, with the statistics of the `seen` ones."""
    match step:
        case "impute":
            return partial(_fill, _typical_values(seen, categories))
        case "onehot":
            return partial(_one_hot, categories)
        case "l1" | "l2":
            return partial(_unit_rows, int(step[1]))
        case "binarize":
            return _binarize
        case "bias":
            return partial(_with_constant, float(np.sqrt(np.mean(seen**2))) or 1.0)
        case "center":
            return partial(_shift_and_scale, seen.mean(axis=0), 1.0)
        case "zscore":
            return partial(_shift_and_scale, seen.mean(axis=0), _deviations(seen))
        case "zscore_rows":
            return _zscore_rows
        case _:
            mean = seen.mean(axis=0)
            return partial(_project, mean, _directions(seen - mean, float(step[4:])))


def _typical_values(seen: Floats, categories: Categories) -> Floats:
    """Each column's median, or its commonest category; 0 for a column with no value at all."""
    from sklearn.impute import SimpleImputer  # slow to import, and configs import this module

    values = np.zeros(seen.shape[1])
    is_categorical = np.isin(np.arange(len(values)), list(categories))
    for strategy, columns in (("median", ~is_categorical), ("most_frequent", is_categorical)):
        if columns.any():
            imputer = SimpleImputer(strategy=strategy, keep_empty_features=True)
            values[columns] = imputer.fit(seen[:, columns]).statistics_
    return values


def _fill(values: Floats, X: Floats) -> Floats:
    return np.where(np.isnan(X), values, X)


def _one_hot(categories: Categories, X: Floats) -> Floats:
    """The numeric columns, then a column for each category. An unknown one gives only zeros."""
    if not categories:
        return X
    start = X.shape[1] - len(categories)
    coded = np.zeros((len(X), start + sum(map(len, categories.values()))))
    coded[:, :start] = np.delete(X, list(categories), axis=1)
    for at, names in sorted(categories.items()):
        rows = np.flatnonzero(np.isin(X[:, at], np.arange(len(names))))
        coded[rows, start + X[rows, at].astype(int)] = 1
        start += len(names)
    return coded


def _unit_rows(order: int, X: Floats) -> Floats:
    norms = np.linalg.norm(X, ord=order, axis=1, keepdims=True)
    return X / np.where(norms > 0, norms, 1)


def _binarize(X: Floats) -> Floats:
    return (X > 0).astype(float)


def _with_constant(value: float, X: Floats) -> Floats:
    return np.column_stack([X, np.full(len(X), value)])


def _shift_and_scale(mean: Floats, scale: Floats | float, X: Floats) -> Floats:
    return (X - mean) / scale


def _deviations(X: Floats) -> Floats:
    # The deviation of a constant column is round-off, not zero: test its range.
    return np.where(np.ptp(X, axis=0) > 0, X.std(axis=0, ddof=1), np.inf)


def _zscore_rows(X: Floats) -> Floats:
    if X.shape[1] == 1:
        raise InputError("the step zscore_rows would turn a single feature into zeros; use zscore")
    return (X - X.mean(axis=1, keepdims=True)) / _deviations(X.T)[:, np.newaxis]


def _project(mean: Floats, directions: Floats, X: Floats) -> Floats:
    return (X - mean) @ directions


def _directions(centred: Floats, size: float) -> Floats:
    """So many principal directions or, below 1, the fewest that hold that share of the variance."""
    _, sigma, Vt = np.linalg.svd(centred, full_matrices=False)
    rank = int(np.sum(sigma > sigma[0] * max(centred.shape) * np.finfo(float).eps))
    held = np.cumsum(sigma**2)
    count = int(size) if size >= 1 else 1 + int(np.searchsorted(held, size * held[-1]))
    if count > rank:
        raise InputError(f"pca:{size:g} is above the rank of the domain, which is {rank}")
    leading = Vt[:count].T
    return leading * np.sign(leading[np.abs(leading).argmax(axis=0), np.arange(count)])

"""Labels for SHFA's unlabeled rows, and how many each class gets."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.errors import InputError

Prior = Mapping[Any, float] | Sequence[float]

SUM_SLACK = 0.02  # Shares are typed to two decimals: 0.33, 0.33, 0.33.
SKEW = 0.2  # A class's estimated share may be this far from the assumed one by chance.
ROWS_TO_JUDGE_SKEW = 30


def label_top(scores: Floats, count: float) -> Floats:
    """+1 for the `count` highest scores and −1 for the others; ties go to the earlier row.

    The count is rounded down if more scores than that are positive, and up otherwise.
    """
    keep = math.floor(count) if np.count_nonzero(scores > 0) > count else math.ceil(count)
    y = np.full(len(scores), -1.0)
    if keep:
        cut = np.partition(scores, -keep)[-keep]
        above = scores > cut
        y[above] = 1
        y[np.flatnonzero(scores == cut)[: keep - np.count_nonzero(above)]] = 1
    return y


def most_violated_labels(
    F: Floats, F_magnitude: Floats, alpha: Floats, known: Floats, count: float
) -> Floats:
    """The y with the largest |Σ_i α_i y_i F_ij|, where F = ((1 + λ)G + 11ᵀ)^½.

    Each column j and sign s proposes a y, from the scores s α_i F_ij. No y can beat the one in
    which every unlabeled term has the same sign, and that bound rules out nearly every column.
    """
    k = len(known)
    fixed = (alpha[:k] * known) @ F[:k]
    # Single precision is enough for a bound, with slack for the worst rounding of its sum.
    slack = 1 + (len(alpha) - k + 2) * np.finfo(np.float32).eps
    bounds = np.abs(fixed) + slack * (F_magnitude @ alpha[k:].astype(np.float32))
    best = -1.0
    best_y: Floats = np.empty(0)
    while bounds[j := bounds.argmax()] > best:
        bounds[j] = -np.inf
        terms = alpha[k:] * F[j, k:]
        for y in label_top(terms, count), label_top(-terms, count):
            if (value := abs(fixed[j] + terms @ y)) > best:
                best, best_y = value, y
    return np.concatenate([known, best_y])


def class_shares(prior: Prior | None, classes: Labels, y_labeled: Ints) -> Floats:
    """The shares in the order of `classes`; without a prior, those of the coded `y_labeled`."""
    if prior is None:
        return np.bincount(y_labeled, minlength=len(classes)) / len(y_labeled)
    shares = checked_shares(prior)
    if isinstance(prior, Mapping):
        keys, labels = list(map(_text, prior)), list(map(_text, classes.tolist()))
        if sorted(keys) != sorted(labels):
            raise InputError(
                f"SHFA: class_prior has the labels {', '.join(keys)}, "
                f"but the data has {', '.join(labels)}"
            )
        return shares[[keys.index(label) for label in labels]]
    if len(shares) != len(classes):
        raise InputError(f"SHFA: class_prior has {len(shares)} shares for {len(classes)} classes")
    return shares


def checked_shares(prior: Prior) -> Floats:
    """The shares in the prior's own order, scaled to sum to exactly 1."""
    try:
        shares = np.array(list(prior.values()) if isinstance(prior, Mapping) else prior, float)
    except (TypeError, ValueError):
        shares = None
    if shares is None or shares.ndim != 1:
        raise InputError(f"SHFA: class_prior must be a mapping or a list of numbers, not {prior!r}")
    if not ((shares >= 0).all() and abs(shares.sum() - 1) <= SUM_SLACK):
        raise InputError(f"SHFA: class_prior must be non-negative and sum to 1, not {prior!r}")
    return shares / shares.sum()


def skewed_shares(assumed: Floats, guessed: Ints) -> Floats | None:
    """The shares of the unlabeled rows' guessed labels, if they are far from those assumed."""
    if len(guessed) < ROWS_TO_JUDGE_SKEW:
        return None
    counts = np.bincount(guessed, minlength=len(assumed)) + 1  # No class is ruled out.
    shares = counts / counts.sum()
    return shares if np.abs(shares - assumed).max() > SKEW else None


def _text(label: object) -> str:
    """One spelling for 1, 1.0 and "1": YAML, JSON and MAT files disagree on a label's type."""
    whole = isinstance(label, float) and label.is_integer()
    return f"{label:.0f}" if whole else str(label)

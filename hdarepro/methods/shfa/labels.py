"""SHFA's inference of ±1 labels for the unlabeled rows, with a fixed number of positives."""

import math

import numpy as np

from hdarepro.arrays import Floats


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

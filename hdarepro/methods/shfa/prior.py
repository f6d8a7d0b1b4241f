"""SHFA's `class_prior`: each class's share of the unlabeled rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.errors import InputError

Prior = Mapping[Any, float] | Sequence[float]

SUM_SLACK = 0.02  # Shares are typed to two decimals: 0.33, 0.33, 0.33.
SKEW = 0.2  # A class's estimated share may be this far from the assumed one by chance.
ROWS_TO_JUDGE_SKEW = 30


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

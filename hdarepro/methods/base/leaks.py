"""Signs that a result will be too good. Each check gives a message, or None."""

from collections.abc import Sequence

import numpy as np

from hdarepro.arrays import Floats, Labels

LEAST_EVIDENCE = 10  # Rows that could have told a feature from the label, and did not.
COARSE = 0.1  # Where a domain repeats this share of its own rows, equal rows are mere chance.


class LeakWarning(UserWarning):
    """The data give the answers away."""


def copied_label(X: Floats, y: Labels, names: Sequence[object] | None = None) -> str | None:
    """Names a feature that has one value for each class, under any coding or scaling."""
    _, first_rows, codes, counts = np.unique(
        y, return_index=True, return_inverse=True, return_counts=True
    )
    repeats = counts - 1
    if not len(y) or repeats.sum() - repeats.max() < LEAST_EVIDENCE:
        return None
    values = X[first_rows]  # Classes x features: what each feature would have to be.
    sample = np.setdiff1d(np.arange(len(y)), first_rows)[:: 1 + len(y) // 32]
    suspects = (X[sample] == values[codes[sample]]).all(axis=0) & (np.ptp(values, axis=0) > 0)
    for column in np.flatnonzero(suspects).tolist():
        distinct = len(np.unique(values[:, column])) == len(values)
        if distinct and np.array_equal(X[:, column], values[codes, column]):
            feature = f"{column + 1} (counted from 1)" if names is None else f"'{names[column]}'"
            return f"feature {feature} is a copy of the label, with one value a class; leave it out"
    return None


def shared_rows(X_source: Floats, X_target: Floats) -> str | None:
    """Counts the target rows that the source holds too. Rows of zeros do not count."""
    if X_source.shape[1] != X_target.shape[1]:
        return None
    source, target = _row_hashes(X_source), _row_hashes(X_target)
    shared = np.count_nonzero(np.isin(target, source))
    coarse = any(len(set(rows)) < (1 - COARSE) * len(rows) for rows in (source, target))
    if not shared or (coarse and sorted(source) != sorted(target)):
        return None
    return (
        f"the source holds {shared:,} of the {len(X_target):,} target rows too, so accuracy on "
        "them says nothing of adaptation; keep each row in one domain"
    )


def _row_hashes(X: Floats) -> list[int]:
    # Adding 0.0 makes -0.0 the same bytes as 0.0.
    return [hash((row + 0.0).tobytes()) for row in np.asarray(X, float) if row.any()]

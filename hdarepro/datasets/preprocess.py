"""Preprocessing steps. None of them reads a label."""

import re
from collections.abc import Sequence

import numpy as np

from hdarepro.arrays import Floats, Ints
from hdarepro.errors import InputError, check_known

STEPS = ("l1", "l2", "zscore", "center", "binarize", "pca:N")


def check_step(step: str) -> str:
    if not re.fullmatch("pca:[1-9][0-9]{0,8}", step):
        if step.startswith("pca"):
            raise InputError(f"write '{step}' with its number of directions, such as pca:50")
        check_known("step", step, STEPS)
    return step


def pca_width(steps: Sequence[str]) -> int | None:
    """The width that these steps reduce the rows to, if they do."""
    return min((int(step[4:]) for step in steps if step.startswith("pca:")), default=None)


def preprocess(X: Floats, steps: Sequence[str], unseen: Ints | None = None) -> Floats:
    """Apply the steps to a whole domain. The `unseen` rows stay out of the column statistics."""
    for step in steps:
        seen = X if unseen is None else np.delete(X, unseen, axis=0)
        match step:
            case "l1" | "l2":
                norms = np.linalg.norm(X, ord=int(step[1]), axis=1, keepdims=True)
                X = X / np.where(norms > 0, norms, 1)
            case "binarize":
                X = (X > 0).astype(float)
            case "center":
                X = X - seen.mean(axis=0)
            case "zscore":
                # The deviation of a constant column is round-off, not zero: test its range.
                varies = np.ptp(seen, axis=0) > 0
                X = (X - seen.mean(axis=0)) / np.where(varies, seen.std(axis=0, ddof=1), np.inf)
            case _:
                mean = seen.mean(axis=0)
                X = (X - mean) @ _directions(seen - mean, int(step[4:]))
    return X


def _directions(centred: Floats, count: int) -> Floats:
    _, sigma, Vt = np.linalg.svd(centred, full_matrices=False)
    rank = int(np.sum(sigma > sigma[0] * max(centred.shape) * np.finfo(float).eps))
    if count > rank:
        raise InputError(f"pca:{count} is above the rank of the domain, which is {rank}")
    leading = Vt[:count].T
    return leading * np.sign(leading[np.abs(leading).argmax(axis=0), np.arange(count)])

"""Small operations on the rows of a matrix."""

from collections.abc import Iterator

import numpy as np

from hdarepro.arrays import Floats, Ints

BLOCK_ROWS = 256


def unit_rows(X: Floats) -> Floats:
    """Each row divided by its length. A zero row stays zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", X, X))
    return X / np.where(lengths > 0, lengths, 1)[:, None]


def one_hot(y: Ints, n_classes: int) -> Floats:
    """Rows x classes, with 1 in each row's class. A negative label gives a row of zeros."""
    return (y[:, None] == np.arange(n_classes)).astype(float)


def mean_weights(y: Ints, n_classes: int) -> Floats:
    """Rows x classes: column c averages the rows of class c, and is zero if there are none."""
    members = one_hot(y, n_classes)
    return members / np.maximum(members.sum(axis=0), 1)


def class_means(X: Floats, y: Ints, n_classes: int) -> Floats:
    """Classes x features. A class with no row has a mean of zero."""
    return mean_weights(y, n_classes).T @ X


def row_blocks(n_rows: int) -> Iterator[slice]:
    """A few rows at a time, so that comparing them with n others takes memory linear in n."""
    for start in range(0, n_rows, BLOCK_ROWS):
        yield slice(start, start + BLOCK_ROWS)

"""LIBSVM's linear one-vs-one classifier, trained for many values of C at once."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.compiled import compiled

MAX_GRAM_ROWS = 4096  # Beyond this, LIBSVM's own kernel cache keeps memory linear in the rows.
BLOCK_ROWS = 512


@dataclass(frozen=True, eq=False)
class LinearSVM:
    """A trained machine, in LIBSVM's layout.

    Class c owns the support vectors starts[c] : starts[c + 1]. Row k of `dual` weighs each support
    vector against the k-th class other than its own. A positive score votes for a pair's first.
    """

    centre: Floats
    support: Floats
    starts: Ints
    dual: Floats
    intercepts: Floats

    def predict(self, X: Floats) -> Ints:
        """The class with the most votes; the first, on a tie."""
        codes = np.empty(len(X), np.intp)
        for start in range(0, len(X), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
            kernel = self.support @ (X[block] - self.centre).T
            codes[block] = _votes(kernel, self.starts, self.dual, self.intercepts).argmax(axis=0)
        return codes


def linear_svms(X: Floats, y: Ints, costs: Iterable[float]) -> Iterator[tuple[float, LinearSVM]]:
    """Yield (C, machine) for each distinct cost. The labels are 0 … K − 1, and all occur.

    The machines share one Gram matrix. Once no multiplier reaches C, the solution meets LIBSVM's
    stopping rule for every larger C too, and is not sought again.
    """
    # The intercept absorbs a shift, and LIBSVM caches its kernel in single precision.
    centre = X.mean(axis=0)
    X = X - centre
    kernel, data = ("precomputed", X @ X.T) if len(X) <= MAX_GRAM_ROWS else ("linear", X)
    at_bound = True
    for C in sorted(set(costs)):
        if at_bound:
            svc = _train(SVC(C=C, kernel=kernel, gamma=1.0, random_state=0), data, y)
            sign = -1.0 if len(svc.classes_) == 2 else 1.0  # scikit-learn flips binary machines.
            starts = np.concatenate([[0], np.cumsum(svc.n_support_)])
            machine = LinearSVM(
                centre, X[svc.support_], starts, sign * svc.dual_coef_, sign * svc.intercept_
            )
            at_bound = np.abs(machine.dual).max() >= C
        yield C, machine


def _train(svc: SVC, data: Floats, y: Ints) -> SVC:
    with config_context(skip_parameter_validation=True), warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "The number of unique classes"
        )  # One row a class is fine.
        return svc.fit(data, y)


@compiled()
def _votes(kernel: Floats, starts: Ints, dual: Floats, intercepts: Floats) -> Ints:
    """Classes x rows. LIBSVM takes a row at a time; a pair at a time vectorises over the rows."""
    n_classes, n_rows = len(starts) - 1, kernel.shape[1]
    votes = np.zeros((n_classes, n_rows), np.int64)
    scores = np.empty(n_rows)
    pair = 0
    for first in range(n_classes):
        for second in range(first + 1, n_classes):
            scores[:] = intercepts[pair]
            for own, other in ((first, second - 1), (second, first)):
                for vector in range(starts[own], starts[own + 1]):
                    weight = dual[other, vector]
                    if weight != 0:
                        for row in range(n_rows):
                            scores[row] += weight * kernel[vector, row]
            for row in range(n_rows):
                votes[first, row] += 1 if scores[row] > 0 else 0
            for row in range(n_rows):
                votes[second, row] += 0 if scores[row] > 0 else 1
            pair += 1
    return votes
